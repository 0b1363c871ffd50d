"""One front door for every kind of log."""

from collections.abc import Callable, Mapping
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from engine.cache import cached, code_version
from engine.files import Files, LogFile, naming, read_bytes
from engine.match import Match
from engine.readers.locate import locate
from engine.reading import SETTINGS_FILE, Reading, make_reading, parse_settings

SAMPLE = Path(__file__).parent.parent / "sample.rcg.xz"
LIBRARIES = ("kloppy", "lap", "msgspec", "numpy", "polars", "scipy")


def read_log(
    log: object, options: Mapping[str, Any] | None = None, if_new: Callable[[], None] = lambda: None
) -> Match:
    """`log` is a path, a kloppy dataset, or a pandas or polars table. `options` are a `Reading`'s.

    `if_new` is called before files are parsed, so that work which will follow can begin meanwhile.
    """
    given = _given(options)
    if isinstance(log, str | PathLike):
        reading = make_reading(_settings(Path(log)) | given)
        with naming(log_name(log)):
            match = _read_files(Path(log), reading, if_new)
    else:
        from engine.readers.in_memory import read_object

        reading = make_reading(given)
        with naming(log_name(log)):
            match = read_object(log, reading)
    if reading.roster is None:
        return match
    from engine.readers.roster import apply_roster

    return apply_roster(match, Path(reading.roster), log_name(log))


def _given(options: Mapping[str, Any] | None) -> dict[str, Any]:
    return {
        name: value for name, value in (options or {}).items() if value is not None and value is not False
    }


def log_version(path: Path, options: Mapping[str, Any]) -> list[bytes] | None:
    """All that reading it depends on, found without reading it; None if some of that is not in files."""
    reading = make_reading(_settings(path) | _given(options))
    with naming(path):
        inputs = _inputs(locate(path)[1], reading)
        roster = [("roster", LogFile(Path(reading.roster)))] if reading.roster else []
        return None if inputs is None else _depends_on([*inputs, *roster], reading)


def log_name(log: object) -> str:
    return str(log) if isinstance(log, str | PathLike) else type(log).__name__


def _settings(log: Path) -> dict[str, Any]:
    path = (log if log.is_dir() else log.parent) / SETTINGS_FILE
    with naming(path):
        return parse_settings(read_bytes(path).decode(), path.parent) if path.is_file() else {}


def _read_files(path: Path, reading: Reading, if_new: Callable[[], None]) -> Match:
    kind, files = locate(path)

    def parse() -> Match:
        if_new()
        match: Match = import_module(f"{__name__}.{kind.reader}").read(files, reading)
        return match

    if (inputs := _inputs(files, reading)) is None:
        return parse()
    versions = [file.version for _, file in inputs]
    return cached(
        Match, _depends_on(inputs, reading), parse, lambda: versions == [file.version for _, file in inputs]
    )


def _inputs(files: Files, reading: Reading) -> list[tuple[str, LogFile]] | None:
    inputs = [(role, file) for role, group in files.roles.items() for file in group]
    if isinstance(reading.events, str | PathLike):
        with naming(str(reading.events)):
            inputs.append(("given events", LogFile(Path(reading.events))))
            _ = inputs[-1][1].head
    elif reading.events is not None:
        return None  # an object in memory has no content to be known by
    return inputs


def _depends_on(inputs: list[tuple[str, LogFile]], reading: Reading) -> list[bytes]:
    return [
        code_version("engine", *LIBRARIES),
        msgspec.msgpack.encode(msgspec.structs.replace(reading, events=None, roster=None)),
        *(role.encode() + file.digest() for role, file in inputs),
    ]
