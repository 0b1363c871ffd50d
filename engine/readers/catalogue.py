"""The logs among files and folders as people really keep them, and the year of each."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from glob import glob
from pathlib import Path

from engine.errors import PlayscribeError
from engine.files import LogFile, naming
from engine.readers.formats import FORMATS, TABLE
from engine.readers.locate import listing, locate, natural_order

PACKED = r"(\.(gz|xz|bz2))?$"
COMPANION = re.compile(
    rf"(?i)\.(rcl|md|txt|toml|play|ply|(intentions|event|player_types)\.csv){PACKED}|^licen[cs]e"
)
GAME_2D = re.compile(rf"(?i)\.(rcg|tracking\.csv){PACKED}")
DATA = re.compile(rf"(?i)^[^.].*\.(csv|tsv|jsonl?|xml|dat|mat|zip|parquet){PACKED}")
# In a file's or a folder's name, and in a provider's metadata.
NAMED_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(?:0[1-9]|1[0-2])[-_.]?(?:[0-2]\d|3[01])(?:\d{4}|\d{6})?(?!\d)"
)
STATED_DATE = re.compile(rb'(?i)(?:date_time|KickoffTime|dtDate|"date"|localDate)\W{1,5}((?:19|20)\d\d)-')


def find_logs(paths: Sequence[Path]) -> list[Path]:
    """One path for each game. A path that leads to none is kept, so that reading it says what is wrong."""
    found: dict[Path, Path] = {}
    for path in (each for given in paths for each in _matching(given)):
        logs = list(_in_tree(path)) if path.is_dir() else []
        is_beside = len(paths) > 1 and COMPANION.search(path.name) and _kind(path) in (None, TABLE.name)
        for log in logs or [path] * (not is_beside):
            found.setdefault(_main_file(log), log)
    # A 2D game's table is the same game again, and says less.
    games = {(log.parent, GAME_2D.sub("", log.name)) for log in found if ".rcg" in log.name.lower()}
    is_copy = (
        ".tracking." in main.name and (main.parent, GAME_2D.sub("", main.name)) in games for main in found
    )
    return [log for log, copy in zip(found.values(), is_copy, strict=True) if not copy] or list(paths)


def _matching(path: Path) -> list[Path]:
    """Not every shell expands a pattern, and Python does not."""
    names = [] if os.path.lexists(path) else glob(str(path), recursive=True)  # noqa: PTH207 (it may be absolute)
    found = [Path(name) for name in sorted(names, key=natural_order)]
    return [each for each in found if not COMPANION.search(each.name)] or found or [path]


def _kind(path: Path) -> str | None:
    with suppress(PlayscribeError), naming(path):
        return locate(path)[0].name if path.is_file() else None
    return None


def _main_file(log: Path) -> Path:
    """The same for every file of a provider's log."""
    if log.exists() and not log.is_fifo() and not GAME_2D.search(log.name):
        with suppress(PlayscribeError), naming(log):
            return next(iter(locate(log)[1].roles.values()))[0].path.resolve()
    return log.resolve()


def _in_tree(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted((name for name in folders if not name.startswith(".")), key=natural_order)
        # A 2D log is known by its name, so that a broken one is reported and not passed over.
        by_name = [Path(folder, name) for name in names if GAME_2D.search(name) and not name.startswith(".")]
        yield from sorted(by_name, key=lambda path: natural_order(path.name))
        with naming(folder):
            files = listing(Path(folder), skip=lambda name: bool(GAME_2D.search(name)))
        readable = {file.path.name for file in files}
        broken = [Path(folder, name) for name in sorted(names) if name not in readable and DATA.search(name)]
        yield from (path for path in broken if path not in by_name and not COMPANION.search(path.name))
        logs = list(_among(files))
        # A provider's files have the same names for every game, so their folder names it.
        is_one_game = len(files) > 1 and not by_name and len({_main_file(log) for log in logs}) == 1
        yield from (
            [Path(folder)]
            if is_one_game
            and _main_file(Path(folder)) == _main_file(logs[0])
            and _kind(logs[0]) != TABLE.name
            else logs
        )


def _among(files: Sequence[LogFile]) -> Iterator[Path]:
    others = [part for kind in FORMATS for part in kind.parts[1:]]
    for file in (file for file in files if file.head):
        is_table = TABLE.parts[0].fits(file.head, file.path) and not COMPANION.search(file.path.name)
        if any(kind.parts[0].fits(file.head, file.path) for kind in FORMATS) or (
            is_table and not any(part.fits(file.head, file.path) for part in others)
        ):
            yield file.path


def year_of(log: Path) -> str | None:
    """From a date in its name, in its files' first lines, or in its folder's name."""
    heads: list[bytes] = []
    with suppress(PlayscribeError), naming(log):
        files = locate(log)[1].roles.values() if log.is_dir() or log.is_file() else ()
        heads = [group[0].head for group in files]
    stated = (year.decode() for head in heads for year in STATED_DATE.findall(head))
    zipped = (head[30:60].decode("ascii", "ignore") for head in heads if head.startswith(b"PK"))
    named, *later = (
        next((found[1] for name in names if (found := NAMED_DATE.search(name))), None)
        for names in ([log.name, *zipped], [log.resolve().parent.name])
    )
    return named or next(stated, None) or later[0]
