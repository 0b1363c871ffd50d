"""The options that the public verbs share."""

from collections.abc import Sequence
from os import PathLike
from typing import TypedDict, get_type_hints

from engine.table_options import TableOptions

Source = str | PathLike[str]


class ReadingOptions(TypedDict, total=False):
    """For tables. Other logs know their own league and pitch."""

    league: str | None
    pitch: tuple[float, float] | None  # length and width in metres
    flip_y: bool  # y grows downwards, seen from above


class Options(ReadingOptions, total=False):
    playbook: Source | Sequence[Source]  # `.play` files, or folders of them
    library: bool  # False leaves the shipped plays out
    model: Source | None


def table_options(options: ReadingOptions) -> TableOptions:
    return TableOptions(options.get("league"), options.get("pitch"), options.get("flip_y", False))


def refuse_unknown(options: ReadingOptions, kind: type) -> None:
    """A misspelt keyword must not pass for the default."""
    if unknown := sorted(options.keys() - get_type_hints(kind).keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
