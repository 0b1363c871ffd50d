"""From text to the syntax tree, with mistakes told in the author's terms."""

from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, Tree, UnexpectedCharacters, UnexpectedToken, v_args
from lark.indenter import DedentError, Indenter

from engine.errors import PlayscribeError, did_you_mean
from engine.readers.files import naming
from grammar.syntax import (
    Definition,
    Extent,
    Place,
    PlayDefinition,
    PlayFile,
    Quantity,
    Sentence,
    StepDefinition,
    Word,
    ZoneDefinition,
)

MAX_CHARACTERS = 200_000
TERMINALS = {
    "WORD": "a word",
    "NUMBER": "a number",
    "UNIT": "a unit (m, s or %)",
    "AXIS": "x or y",
    "STRING": "text in double quotes",
    "_NEWLINE": "the end of the line",
    "_INDENT": "an indented line",
    "_DEDENT": "the end of the block",
    "$END": "the end of the file",
}


class _Blocks(Indenter):
    NL_type, INDENT_type, DEDENT_type, tab_len = "_NEWLINE", "_INDENT", "_DEDENT", 4
    OPEN_PAREN_types = CLOSE_PAREN_types = []  # noqa: RUF012 (Lark's interface)


@cache
def _lark() -> Lark:
    return Lark.open("play.lark", rel_to=__file__, parser="lalr", postlex=_Blocks())


def parse_file(path: Path) -> PlayFile:
    with naming(path), path.open(encoding="utf-8-sig") as file:
        text = file.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise PlayscribeError(f"the file is over the limit of {MAX_CHARACTERS:,} characters")
    parser = _lark().parse_interactive(text + "\n")
    try:
        tree = parser.resume_parse()  # type: ignore[no-untyped-call]
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise _explain(error, path) from None
    except DedentError:
        line = parser.lexer_thread.state.line_ctr.line  # type: ignore[union-attr]
        raise Place(path, line, 1).error("the indentation matches none of the lines above") from None
    parsed: PlayFile = _Builder(path).transform(tree)
    return parsed


def _explain(error: UnexpectedCharacters | UnexpectedToken, path: Path) -> PlayscribeError:
    if isinstance(error, UnexpectedCharacters):
        return Place(path, error.line, error.column).error(f"`{error.char}` does not belong here")
    token = error.token
    names = error.accepts or error.expected
    keywords = [_lark().get_terminal(name).pattern.value for name in names if name not in TERMINALS]
    wanted = sorted(f"`{word}`" for word in keywords) + sorted(TERMINALS[n] for n in names if n in TERMINALS)
    is_layout = token.type in TERMINALS and token.type.startswith(("_", "$"))
    found = TERMINALS[token.type] if is_layout else f"`{token}`"
    line = token.end_line if token.type == "_INDENT" else token.line
    hint = "" if is_layout else did_you_mean(token.lower(), keywords)
    return Place(path, line or 1, token.column or 1).error(
        f"expected {' or '.join(wanted)}, found {found}{hint}"
    )


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path

    def _word(self, token: Token) -> Word:
        return Word(token.strip('"'), Place(self.path, token.line or 1, token.column or 1))

    WORD = STRING = AXIS = NUMBER = _word

    def quantity(self, number: Word, unit: Token) -> Quantity:
        text = number.text + ("%" if unit == "%" else f" {unit.lower()}")
        return Quantity(text, number.place, float(number.text), unit.lower())

    def sentence(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    block = sentence

    def extent(self, axis: Word, low: Word, high: Word) -> Extent:
        return Extent(axis, float(low.text), float(high.text))

    def zone(self, name: Word, *extents: Extent) -> ZoneDefinition:
        return ZoneDefinition(name, extents)

    def condition(self, heading: Sentence, body: tuple[Sentence, ...]) -> Definition:
        return Definition(False, heading, body)

    def tactic(self, heading: Sentence, body: tuple[Sentence, ...]) -> Definition:
        return Definition(True, heading, body)

    def step(
        self, maybe: Token | None, name: Word, within: Quantity | None, body: tuple[Sentence, ...]
    ) -> StepDefinition:
        return StepDefinition(name, maybe is not None, within, body)

    def play(self, name: Word, title: Word | None, *parts: StepDefinition | Tree[Word]) -> PlayDefinition:
        def words(keyword: str) -> tuple[Word, ...]:
            lines = [part for part in parts if isinstance(part, Tree) and part.data == keyword]
            return tuple(word for line in lines for word in line.children if isinstance(word, Word))

        steps = tuple(part for part in parts if isinstance(part, StepDefinition))
        return PlayDefinition(name, title, words("roles"), words("when"), steps, words("say"))

    def start(self, *items: ZoneDefinition | Definition | PlayDefinition) -> PlayFile:
        return PlayFile(
            tuple(item for item in items if isinstance(item, ZoneDefinition)),
            tuple(item for item in items if isinstance(item, Definition)),
            tuple(item for item in items if isinstance(item, PlayDefinition)),
        )
