"""Plays' names and titles: making them from any text, finding them in a file, and changing them."""

import re
from collections.abc import Container
from itertools import count

from engine.errors import printable
from grammar.mistakes import Mistakes
from grammar.outline import Line, outline
from grammar.parser import read_lines
from grammar.syntax import PlayItem, key_of


def slug(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", text.casefold().replace("'", "")))


def quoted(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def unused_name(wanted: str, taken: Container[str]) -> str:
    """`taken` holds keys."""
    return next(name for n in count(1) if key_of(name := wanted if n == 1 else f"{wanted}_{n}") not in taken)


def _headings(text: str) -> list[tuple[Line, PlayItem]]:
    margin = [line for line in outline(text, "the play", Mistakes()) if line.code and not line.depth]
    return [(line, item) for line, _, item in read_lines(margin, Mistakes()) if isinstance(item, PlayItem)]


def play_names(text: str) -> list[str]:
    """Whatever mistakes the rest of it has."""
    return [item.name.text for _, item in _headings(text)]


def is_name(name: str) -> bool:
    return play_names(f"play {name}:") == [name]


def renamed(text: str, name: str, title: str | None = None) -> str:
    """Its first play gets that name, and keeps its title unless one is given."""
    (line, item), *_ = _headings(text)
    title = title or (item.text.text if item.text else None)
    rows = text.split("\n")
    heading = f"{' ' * line.indent}play {name}{f' {quoted(title)}' if title else ''}:"
    rows[line.place.line - 1] = f"{heading}  {line.comment}".rstrip()
    return "\n".join(rows)
