"""Two plays with the same steps as one that takes in both. It works on the text, so that comments survive."""

import re
from dataclasses import dataclass

from engine.errors import PlayscribeError
from grammar.formatter import format_text

RANGE = re.compile(r"([xy]) (\d+(?:\.\d+)?)%\.\.(\d+(?:\.\d+)?)%")
WITHIN = re.compile(r"within (\d+(?:\.\d+)?) s")
ACTION = re.compile(r"\b(passes|shoots|kicks|wins|dribbles|crosses|receives|touches)\b")
OWN_LINES = ("play ", "about ", "say ", "roles ", "opponents ", "picture:")
WORD = re.compile(r"[\w-]+")


@dataclass(frozen=True)
class _Line:
    text: str
    shape: (
        tuple[int, str] | None
    )  # its step, and its code without figures or names; None if it is not compared


def merged(first: str, second: str) -> str:
    """Zones and time limits are widened, and a clause that only the first has is dropped."""
    ours, theirs = _lines(first), _lines(second)
    skeletons = [
        [
            line.shape
            for line in lines
            if line.shape and (ACTION.search(line.shape[1]) or line.shape[1].startswith(("step", "when")))
        ]
        for lines in (ours, theirs)
    ]
    if skeletons[0] != skeletons[1]:
        raise PlayscribeError(
            "these plays have different steps or begin differently, so they cannot be merged"
        )
    others = {line.shape: line.text for line in theirs}
    kept = [
        _widened(line.text, others[line.shape]) if line.shape else line.text
        for line in ours
        if line.shape in (None, *others)
    ]
    header = [
        line.text
        for line in theirs[: next(i for i, line in enumerate(theirs) if line.text.startswith("play "))]
    ]
    at = next(index for index, line in enumerate(kept) if line.startswith("play "))
    return format_text(
        "\n".join([*kept[:at], *filter(None, header), *_without_idle_roles(kept[at:])]), "the merged play"
    )


def _lines(text: str) -> list[_Line]:
    rows = format_text(text, "the play").splitlines()
    declared = {
        word
        for row in rows
        if row.strip().startswith(("roles ", "opponents "))
        for word in WORD.findall(row)[1:]
    }
    acting = (
        word
        for row in rows
        if ACTION.search(_code(row)) and row.startswith(" " * 8)
        for word in WORD.findall(_code(row))
    )
    order = list(dict.fromkeys([*(word for word in acting if word in declared), *sorted(declared)]))
    lines, step = [], 0
    for row in rows:
        code = _code(row)
        step += bool(re.match(r"((maybe|or) )?step ", code))
        shape = re.sub(r"step [\w-]+", "step", WITHIN.sub("within", RANGE.sub(r"\1", code)))
        shape = WORD.sub(lambda word: str(order.index(word[0])) if word[0] in declared else word[0], shape)
        lines.append(_Line(row, None if not code or code.startswith(OWN_LINES) else (step, shape)))
    return lines


def _code(row: str) -> str:
    return row.strip() if row.strip().startswith(OWN_LINES) else row.partition("#")[0].strip()


def _widened(ours: str, theirs: str) -> str:
    ranges, limits = RANGE.finditer(theirs), WITHIN.finditer(theirs)

    def union(found: re.Match[str]) -> str:
        other = next(ranges, found)
        return f"{found[1]} {min(found[2], other[2], key=float)}%..{max(found[3], other[3], key=float)}%"

    return WITHIN.sub(
        lambda found: f"within {max(found[1], next(limits, found)[1], key=float)} s", RANGE.sub(union, ours)
    )


def _without_idle_roles(rows: list[str]) -> list[str]:
    used = {word for row in rows if not _code(row).startswith(OWN_LINES) for word in WORD.findall(_code(row))}
    kept = []
    for row, following in zip(rows, [*rows[1:], ""], strict=True):
        keyword, *names = WORD.findall(_code(row).partition("#")[0]) or [""]
        if keyword in ("roles", "opponents"):
            kept += [f"    {keyword} {', '.join(n for n in names if n in used)}"] * bool(used & {*names})
        elif _code(row) != "picture:" or following.startswith(" " * 8):
            kept.append(row)
    return kept
