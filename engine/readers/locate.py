"""From the path that a user gave to a log's format and all of its files."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine import limits
from engine.errors import PlayscribeError
from engine.files import Files, LogFile, naming
from engine.readers.formats import FORMATS, TABLE, Format, Part


def locate(path: Path) -> tuple[Format, Files]:
    """`path` is a log's only file, any one of its files, or the folder that holds them."""
    if path.is_dir():
        return _in_folder(listing(path))
    given = LogFile(path)
    kinds = [kind for kind in FORMATS if given.head and _parts_fitting(kind, given)]
    if not kinds or len(kinds[0].parts) == 1:
        kind = (kinds or [TABLE])[0]
        return kind, Files(kind.name, {"log": [given]})
    beside = listing(path.parent)
    # Two providers may share a kind of metadata: it belongs to the one whose tracking is there.
    kind = next((kind for kind in kinds if _candidates(kind, kind.parts[0].role, beside)), kinds[0])
    return kind, _gather(kind, beside, given)


def listing(folder: Path, skip: Callable[[str], bool] = lambda _: False) -> list[LogFile]:
    paths = [path for path in folder.iterdir() if path.is_file() and not path.name.startswith(".")]
    paths = [path for path in paths if not skip(path.name)]
    limits.FILES.check(len(paths))
    files = []
    for file in map(LogFile, sorted(paths, key=lambda path: natural_order(path.name))):
        with suppress(PlayscribeError), naming(file.path):  # an unreadable neighbour is not our concern
            _ = file.head
            files.append(file)
    return files


def natural_order(name: str) -> str:
    """A sort key under which 9 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _parts_fitting(kind: Format, file: LogFile) -> list[Part]:
    return [part for part in kind.parts if part.fits(file.head, file.path)]


def _candidates(kind: Format, role: str, files: list[LogFile]) -> list[LogFile]:
    """The files of the first of the role's alternatives that has any."""
    fitting = ([f for f in files if part.fits(f.head, f.path)] for part in kind.parts if part.role == role)
    return next(filter(None, fitting), [])


def _in_folder(files: list[LogFile]) -> tuple[Format, Files]:
    logs: list[tuple[Format, LogFile]] = []
    for kinds in (FORMATS, (TABLE,)):
        for kind in () if logs else kinds:
            taken = [file for _, file in logs]
            found = [file for file in _candidates(kind, kind.parts[0].role, files) if file not in taken]
            logs += [(kind, file) for file in (found[:1] if kind.parts[0].many else found)]
    if len(logs) != 1:
        names = ", ".join(file.path.name for _, file in logs[:4]) + ", ..." * (len(logs) > 4)
        raise PlayscribeError(
            f"the folder holds {len(logs)} logs ({names}); name one" if logs else "the folder holds no log"
        )
    kind, first = logs[0]
    return kind, _gather(kind, files, first)


def _gather(kind: Format, beside: list[LogFile], given: LogFile) -> Files:
    files: dict[str, list[LogFile]] = {}
    for role, part in {part.role: part for part in kind.parts}.items():
        found = _candidates(kind, role, beside)
        if not part.many and any(each.role == role for each in _parts_fitting(kind, given)):
            found = [given]
        elif not part.many and len(found) > 1:
            found = [_best_named(found, given, f"{kind.name} {role}")]
        if found:
            files[role] = found
        elif part.required:
            raise PlayscribeError(f"this {kind.name} log needs its {role} file in the same folder")
    return Files(kind.name, files)


def _best_named(files: list[LogFile], given: LogFile, what: str) -> LogFile:
    """Of several matches' files in one folder, the one with the same match number or date in its name."""

    def shared_numbers(file: LogFile) -> int:
        ours, theirs = (set(re.findall(r"\d+", each.path.name)) for each in (given, file))
        return len(ours & theirs)

    best, second = sorted(files, key=shared_numbers, reverse=True)[:2]
    if shared_numbers(best) == shared_numbers(second):
        raise PlayscribeError(
            f"both {best.path.name} and {second.path.name} could be its {what} file; "
            "give each match a folder of its own"
        )
    return best
