"""From text to the syntax tree."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from lark import Token, Transformer, v_args

from grammar.lines import ITEM, PART, SENTENCE, parse_line, unit_of
from grammar.mistakes import Mistakes
from grammar.outline import Line, outline
from grammar.syntax import Extent, Item, PlayFile, PlayItem, Quantity, Region, Sentence, StepItem, Word

ESCAPE = re.compile(r'\\(["\\])')


def parse(text: str, file: str, mistakes: Mistakes) -> PlayFile:
    """As much of the file as can be read."""
    lines = outline(text, file, mistakes)
    items = [read for _, kind, read in read_lines(lines, mistakes) if kind == ITEM and isinstance(read, Item)]
    for item in items:
        item.description = _description(lines, item.keyword.place.line - 1)
    return PlayFile(file, items, _joined(list(takewhile(lambda line: line.comment and not line.code, lines))))


def read_lines(lines: Sequence[Line], mistakes: Mistakes) -> Iterator[tuple[Line, str, Item | Sentence]]:
    """Each line of code with its kind. A block gains its lines as they are read."""
    owners: list[Item | None] = []  # by depth; None where that line could not be read
    blocks: list[Item] = []
    for line in (line for line in lines if line.code):
        del owners[line.depth :]
        owner = owners[-1] if owners else None
        if owners and owner is None:
            owners.append(None)
            continue
        if owner and owner.body is None and not isinstance(owner, PlayItem):
            mistakes.add(line.place, "this line is indented, but the one above it begins no block")
            owner = owners[-2] if len(owners) > 1 else None
        kind = ITEM if owner is None else PART if isinstance(owner, PlayItem) else SENTENCE
        tree = parse_line(line, kind, mistakes)
        read = _Builder(line).transform(tree) if tree else None
        owners.append(owner if kind == SENTENCE else read)
        if read is None:
            blocks = [block for block in blocks if block is not owner]
            continue
        if isinstance(owner, PlayItem):
            owner.parts.append(read)
        elif owner and owner.body is not None:
            owner.body.append(read)
        if isinstance(read, Item) and read.body is not None:
            blocks.append(read)
        yield line, kind, read
    for block in blocks:
        if not block.body:
            mistakes.add(block.keyword.place, f"this {block.keyword.key} needs an indented sentence under it")


def _description(lines: Sequence[Line], index: int) -> str:
    above = takewhile(lambda line: line.comment and not line.code, (lines[i] for i in range(index)[::-1]))
    return _joined([lines[index]] if lines[index].comment else list(above)[::-1])


def _joined(lines: Sequence[Line]) -> str:
    return " ".join(line.comment.lstrip("# ") for line in lines)


def _block(first: Sentence | None) -> list[Sentence]:
    return [first] if first else []


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def __init__(self, line: Line) -> None:
        super().__init__()
        self.line = line

    def __default_token__(self, token: Token) -> Word:
        return Word(str(token), self.line.at(token.start_pos or 0, len(token)))

    def _keyword(self, text: str) -> Word:
        return Word(text, self.line.at(self.line.indent, len(self.line.code.split()[0].rstrip(":"))))

    def STRING(self, token: Token) -> Word:
        text = ESCAPE.sub(r"\1", token[1:-1]) if token[0] == '"' else token[1:-1]
        return Word(text, self.__default_token__(token).place)

    def quantity(self, number: Word, unit: Word | None) -> Quantity:
        name = unit_of(unit.text) if unit else ""
        written = unit.key if unit and name == "strides" else name
        text = number.text + " " * (name not in ("", "%")) + written
        return Quantity(text, number.place.through((unit or number).place), float(number.text), name)

    def extent(self, axis: Word, low: Quantity, high: Quantity | None) -> Extent:
        return Extent(axis, low, high)

    def region(self, *extents: Extent) -> Region:
        text = ", ".join(f"{e.axis.key} {e.low.text}{f'..{e.high.text}' if e.high else ''}" for e in extents)
        last = extents[-1].high or extents[-1].low
        return Region(text, extents[0].axis.place.through(last.place), extents)

    def sentence(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    heading = modifiers = sentence

    def use(self, path: Word) -> Item:
        return Item(self._keyword("use"), text=path)

    def naming(self, keyword: Word, name: Word, meaning: Sentence) -> Item:
        return Item(keyword, (name, *meaning))

    def definition(self, keyword: Word, heading: Sentence, first: Sentence | None) -> Item:
        return Item(keyword, heading, body=_block(first))

    def intention(
        self, player: Word, word: Word, phrase: Word | None, colon: Word | None, first: Sentence | None
    ) -> Item:
        heading = (player, Word("tries", word.place), Word("to", word.place), word)
        return Item(self._keyword("intention"), heading, phrase, _block(first) if colon else None)

    def play(self, name: Word, title: Word | None) -> PlayItem:
        return PlayItem(self._keyword("play"), (name,), title)

    def names(self, keyword: Word, *words: Word) -> Item:
        return Item(keyword, words)

    timeout = modifier = names

    def times(self, *words: Word) -> Item:
        return Item(words[-1], words[:-1])

    def text(self, keyword: Word, text: Word) -> Item:
        return Item(keyword, text=text)

    def when(self, keyword: Word, sentence: Sentence) -> Item:
        return Item(keyword, sentence)

    ending = when

    def picture(self, keyword: Word, first: Sentence | None) -> Item:
        return Item(keyword, body=_block(first))

    def step(
        self, prefix: Word | None, name: Word, modifiers: Sequence[Item], first: Sentence | None
    ) -> StepItem:
        return StepItem(self._keyword("step"), (name,), None, _block(first), "", prefix, modifiers)
