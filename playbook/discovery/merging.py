"""Two plays with the same steps as one that takes in both. It works on the text, so that comments survive."""

import re
from dataclasses import dataclass

from engine.errors import PlayscribeError
from grammar.formatter import format_text

RANGE = re.compile(r"([xy]) (\d+(?:\.\d+)?)%\.\.(\d+(?:\.\d+)?)%")
LIMIT = re.compile(r"(within|timeout) (\d+(?:\.\d+)?) s\b")
# A wider zone makes such a line harder to meet, so it stays only if both plays have it as it is.
INVERSE = re.compile(
    r"(?i)\b(not|no|most|fewer|less|exactly|outnumber|more)\b|^(succeeds|fails|aborts|completes) "
)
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
    (our_words, ours), (their_words, theirs) = _lines(first), _lines(second)
    if [code for row in our_words if (code := _code(row))] != [
        code for row in their_words if (code := _code(row))
    ]:
        raise PlayscribeError("these plays' files define different words, so they cannot be merged")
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
    comments = [row for row in their_words if row.startswith("#") and row not in our_words]
    return format_text("\n".join([*our_words, *comments, *_without_idle_roles(kept)]), "the merged play")


def _lines(text: str) -> tuple[list[str], list[_Line]]:
    """The rows outside the play, and its own."""
    every = format_text(text, "the play").splitlines()
    start = next(index for index, row in enumerate(every) if row.startswith("play "))
    stop = next((index for index, row in enumerate(every) if index > start and row[:1].strip()), len(every))
    rows = every[start:stop]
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
        shape = code if INVERSE.search(code) else LIMIT.sub(r"\1", RANGE.sub(r"\1", code))
        shape = re.sub(r"step [\w-]+", "step", shape)
        shape = WORD.sub(lambda word: str(order.index(word[0])) if word[0] in declared else word[0], shape)
        lines.append(_Line(row, None if not code or code.startswith(OWN_LINES) else (step, shape)))
    return [*every[stop:], *every[:start]], lines


def _code(row: str) -> str:
    return row.strip() if row.strip().startswith(OWN_LINES) else row.partition("#")[0].strip()


def _widened(ours: str, theirs: str) -> str:
    ranges, limits = RANGE.finditer(theirs), LIMIT.finditer(theirs)

    def union(found: re.Match[str]) -> str:
        other = next(ranges, found)
        return f"{found[1]} {min(found[2], other[2], key=float)}%..{max(found[3], other[3], key=float)}%"

    return LIMIT.sub(
        lambda found: f"{found[1]} {max(found[2], next(limits, found)[2], key=float)} s",
        RANGE.sub(union, ours),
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
