"""A result's page and pictures, which take libraries that plain text need not wait for."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Protocol, TypeVar

from engine.errors import PlayscribeError
from engine.files import naming, write_whole
from explain.options import Source


class HasPage(Protocol):
    def to_html(self) -> str: ...


Paged = TypeVar("Paged", bound=HasPage)


def check_page(output: Source | None) -> None:
    """`explain --html game.rcg` must not write over the log."""
    if output is not None and Path(output).suffix.lower() not in (".html", ".htm"):
        raise PlayscribeError(f"{output}: name an .html file for the page")


def with_page(result: Paged, output: Source | None) -> Paged:
    if output is not None:
        with naming(Path(output)):
            write_whole(Path(output), result.to_html().encode(errors="replace"))
    return result


def later(view: str, *arguments: object) -> Callable[[], str]:
    """`view` is a function's full name within this package."""
    module, _, name = view.rpartition(".")
    return lambda: getattr(import_module(f"explain.{module}"), name)(*arguments)
