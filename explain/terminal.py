"""Pieces for rich to print. Text from logs and plays stays text: no markup, no control characters."""

from collections.abc import Iterable, Sequence
from io import StringIO

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from engine.errors import printable

UNWRAPPED = 100_000  # columns


def line(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    grid = Table(box=None, header_style="bold", pad_edge=False, show_header=any(headings))
    for heading in headings:
        grid.add_column(heading, overflow="fold")
    for row in rows:
        grid.add_row(*(line(cell) for cell in row))
    return grid


def plain(renderable: RenderableType) -> str:
    """Without colour or wrapping, for a pipe or a file."""
    output = StringIO()
    Console(file=output, width=UNWRAPPED, color_system=None, force_jupyter=False).print(renderable)
    return "\n".join(row.rstrip() for row in output.getvalue().splitlines())


def noted(notes: Iterable[str]) -> list[RenderableType]:
    return [line(f"Note: {note}", "yellow") for note in notes]


def inert(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
