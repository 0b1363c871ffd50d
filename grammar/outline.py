"""A file's lines, with their comments and how deep each is indented."""

import re
from bisect import bisect
from dataclasses import dataclass, replace
from pathlib import Path
from unicodedata import normalize

from engine.errors import PlayscribeError
from engine.files import naming
from grammar.mistakes import Mistakes, Place

MAX_CHARACTERS = 200_000
MAX_LINE = 500  # characters before the comment
TAB = 4
CODE = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|“[^“”]*+”|[^#])*+')


@dataclass(frozen=True)
class Line:
    place: Place
    code: str  # with its indentation, so that columns are the file's; empty if there is none
    comment: str  # from the `#` on
    indent: int
    depth: int = 0

    def at(self, offset: int, length: int) -> Place:
        place = self.place
        return Place(place.file, place.line, offset + 1, length, place.source)


def read_text(path: Path) -> str:
    with naming(path), path.open(encoding="utf-8-sig") as file:
        text = file.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise PlayscribeError(f"the file is over the limit of {MAX_CHARACTERS:,} characters")
    return normalize("NFC", text)  # some systems save an accent apart from its letter


def outline(text: str, file: str, mistakes: Mistakes) -> list[Line]:
    lines: list[Line] = []
    indents: list[int] = []
    for number, written in enumerate(text.split("\n"), 1):
        line = _split(written.expandtabs(TAB).rstrip(), Place(file, number), mistakes)
        if line.code:
            if not indents or line.indent > indents[-1]:
                indents.append(line.indent)
            elif line.indent in indents:
                del indents[indents.index(line.indent) + 1 :]
            else:
                mistakes.add(line.place, "the indentation matches none of the lines above")
                del indents[
                    bisect(indents, line.indent) + 1 :
                ]  # it is taken for the deeper of its neighbours
            line = replace(line, depth=len(indents) - 1)
        lines.append(line)
    return lines


def _split(source: str, place: Place, mistakes: Mistakes) -> Line:
    found = CODE.match(source[: MAX_LINE + 1])
    end, indent = found.end() if found else 0, len(source) - len(source.lstrip())
    if end > MAX_LINE:
        mistakes.add(place, f"the line is over the limit of {MAX_LINE} characters")
        return Line(place, "", "", 0)
    code = source[:end].rstrip()
    whole = replace(place, column=indent + 1, length=max(len(code) - indent, 1), source=source[:MAX_LINE])
    return Line(whole, code, source[end:], indent)
