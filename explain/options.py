"""The options that the public verbs share."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, TypedDict, get_type_hints

Source = str | PathLike[str]


class Table(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


class Dataset(Protocol):
    """A kloppy dataset."""

    @property
    def records(self) -> Any: ...


Log = Source | Table | Dataset


class ReadingOptions(TypedDict, total=False):
    """What a log may not say about itself. A string is read as on the command line."""

    league: str | None
    pitch: tuple[float, float] | str | None  # length and width in metres
    corners: tuple[float, float, float, float] | str | None  # x0, y0, x1, y1 in the table's own units
    flip_y: bool  # y grows downwards, seen from above
    rate: float | None  # frames a second, for a table that only numbers them
    columns: Mapping[str, str] | str | None  # our name for a column, and the table's
    direction: Sequence[str] | None  # "left" or "right": the first team's attack in each period
    events: Source | Dataset | None


class PlaybookOptions(TypedDict, total=False):
    playbook: Source | Sequence[Source]  # `.play` files, or folders of them
    library: bool  # False leaves the shipped plays out
    python: Source | Sequence[Source]  # scripts to run first, for the words that they add


class Options(ReadingOptions, PlaybookOptions, total=False):
    roster: Source | None
    model: Source | None


def paths_of(given: Source | Sequence[Source]) -> list[Path]:
    return [Path(path) for path in ([given] if isinstance(given, str | PathLike) else given)]


def for_reader(options: ReadingOptions) -> dict[str, Any]:
    names = {*ReadingOptions.__annotations__, "roster"}
    return {name: value for name, value in options.items() if name in names}


def refuse_unknown(options: Mapping[str, object], kind: type) -> None:
    """A misspelt keyword must not pass for the default."""
    if unknown := sorted(options.keys() - get_type_hints(kind).keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")


def distinct(logs: Sequence[Log]) -> list[Log]:
    """Patterns that overlap name a file twice, and it must not count twice."""
    return list(
        {Path(log).resolve() if isinstance(log, str | PathLike) else id(log): log for log in logs}.values()
    )
