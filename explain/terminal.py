"""Pieces for rich to print. Text from logs and plays stays text: no markup, no control characters."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from io import StringIO
from textwrap import shorten
from typing import Self, TypeVar

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from engine.errors import PlayscribeError, printable

Item = TypeVar("Item")
UNWRAPPED = 100_000  # columns
SCHEMA = 1
VIEWS = "_views"


class Result:
    """Prints itself in colour through rich, as plain text through `str`, as JSON, and in a notebook."""

    def __init_subclass__(cls) -> None:
        """The `repr` that a dataclass would make fills many screens."""
        cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {shorten(str(self)[:500], 100)}>"

    def __rich__(self) -> RenderableType:
        raise NotImplementedError

    def __str__(self) -> str:
        return plain(self.__rich__())

    def to_json(self) -> str:
        return json.dumps(
            {"schema": SCHEMA, **_public(self)}, default=_public, allow_nan=False, check_circular=False
        )

    def _repr_html_(self) -> str:
        return f'{self._view("picture", "")}<pre style="white-space: pre-wrap">{escape(str(self))}</pre>'

    def showing(self, **views: Callable[[], str]) -> Self:
        """With ways to make its pictures, which need the log and so are no part of its data."""
        vars(self)[VIEWS] = views
        return self

    def _view(self, name: str, otherwise: str | None = None) -> str:
        if name in vars(self).get(VIEWS, {}):
            return str(vars(self)[VIEWS][name]())
        if otherwise is None:
            raise PlayscribeError("this is a copy of a result, without the log that its pictures need")
        return otherwise

    def __getstate__(self) -> dict[str, object]:
        return _public(self)


def _public(result: object) -> dict[str, object]:
    fields = vars(result)
    return {name: value for name, value in fields.items() if name != VIEWS} if VIEWS in fields else fields


def framed(page: str) -> str:
    """A whole page in a notebook's cell, where it can neither reach the notebook nor restyle it."""
    style = "width: 100%; height: 46em; border: 0"
    return f'<iframe sandbox="allow-scripts" srcdoc="{escape(page)}" style="{style}"></iframe>'


def many(count: int, noun: str) -> str:
    return f"{count} {noun}{('es' if noun.endswith('s') else 's') * (count != 1)}"


def line(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    grid = Table(box=None, header_style="bold", pad_edge=False, show_header=any(headings))
    for heading in headings:
        grid.add_column(heading, overflow="fold")
    for row in rows:
        grid.add_row(*(line(cell) for cell in row))
    return grid


def by_log(headings: Sequence[str], rows: Sequence[Sequence[str]], if_empty: str) -> RenderableType:
    """A table whose first column, the log, is shown only if there are several."""
    if not rows:
        return line(if_empty)
    first = int(len({row[0] for row in rows}) == 1)
    return table(("Log", *headings)[first:], (row[first:] for row in rows))


def plain(renderable: RenderableType) -> str:
    """Without colour or wrapping, for a pipe or a file."""
    output = StringIO()
    Console(file=output, width=UNWRAPPED, color_system=None, force_jupyter=False).print(renderable)
    return "\n".join(row.rstrip() for row in output.getvalue().splitlines())


def noted(notes: Iterable[str]) -> list[RenderableType]:
    return [line(f"Note: {note}", "yellow") for note in notes]


def with_progress(items: Iterable[Item], total: int, doing: str = "Reading logs") -> Iterator[Item]:
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.progress import track

    yield from track(items, doing, total, console=Console(stderr=True), transient=True)
