"""One layout for every `.play` file. Only spacing, keywords' case and units' spelling change."""

from collections.abc import Sequence

from lark import Token

from grammar.lines import ITEM, tokens_of, unit_of
from grammar.mistakes import Mistakes
from grammar.outline import Line, outline
from grammar.parser import read_lines
from grammar.syntax import Item, PlayItem

INDENT = "    "
AS_TYPED = ("WORD", "STRING", "NUMBER", "FORMATION")
NO_SPACE_BEFORE = (",", ":", "..", "%")


def format_text(text: str, file: str) -> str:
    """Raises `MistakeError` if a line cannot be read. Unknown words are no obstacle."""
    mistakes = Mistakes()
    lines = outline(text, file, mistakes)
    read = list(read_lines(lines, mistakes))
    mistakes.refuse()
    output: list[str] = []
    done, in_block, above = 0, False, None
    for line, kind, item in read:
        depth = 0 if kind == ITEM else 1 + (isinstance(above, PlayItem) and not isinstance(item, Item))
        is_block = isinstance(item, PlayItem) or (isinstance(item, Item) and item.body is not None)
        between = lines[done : line.place.line - 1]
        trailing = _trailing(between, line.indent) if _depth_of(output) > depth else 0
        output += _comments(between[:trailing], _depth_of(output))
        output += [""] * (kind == ITEM and (is_block or in_block))
        output += _comments(between[trailing:], depth)
        output.append(INDENT * depth + _spaced(tokens_of(line, kind)) + f"  {line.comment}".rstrip())
        done = line.place.line
        if kind == ITEM:
            in_block, above = is_block, item
    trailing = _trailing(lines[done:], read[0][0].indent) if read else 0
    output += _comments(lines[done : done + trailing], _depth_of(output))
    output += _comments(lines[done + trailing :], 0)
    kept = [row for row, before in zip(output, ["", *output], strict=False) if row or before]
    return "".join(f"{row}\n" for row in "\n".join(kept).rstrip().split("\n")) if kept else ""


def _trailing(between: Sequence[Line], next_indent: int) -> int:
    """How many of the lines between two of code belong to the block above: those indented like it."""
    count = 0
    for index, line in enumerate(between):
        if line.comment and line.indent <= next_indent:
            break
        count = index + 1 if line.comment else count
    return count


def _depth_of(output: Sequence[str]) -> int:
    return (len(output[-1]) - len(output[-1].lstrip())) // len(INDENT) if output else 0


def _comments(lines: Sequence[Line], depth: int) -> list[str]:
    return [INDENT * depth + line.comment if line.comment else "" for line in lines]


def _spaced(tokens: Sequence[Token]) -> str:
    text = ""
    for token in tokens:
        word = token if token.type in AS_TYPED else token.lower()
        if token.type == "UNIT" and not word.startswith("stride"):
            word = unit_of(word)
        text += word if not text or word in NO_SPACE_BEFORE or text.endswith("..") else f" {word}"
    return text
