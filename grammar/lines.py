"""One line through Lark. A mistake is told in the author's terms, and the line is mended if it can be."""

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from engine.errors import did_you_mean
from grammar.mistakes import Mistakes
from grammar.outline import Line

ITEM, PART, SENTENCE = "item", "part", "line"
END = "$END"
TERMINALS = {
    "WORD": "a word",
    "NUMBER": "a number",
    "UNIT": "a unit such as m, s or %",
    "AXIS": "x or y with a figure",
    "STRING": "text in double quotes",
    END: "the end of the line",
}
UNITS = {"me": "m", "se": "s", "st": "strides"}  # by the first letters of their long forms
OFFENDER = re.compile(r"\w[\w-]*|\S")
SALVAGE = 4  # times that a line is cut back to find a part of it that can be read


@cache
def lark() -> Lark:
    return Lark.open("play.lark", rel_to=__file__, parser="lalr", start=[ITEM, PART, SENTENCE])


def unit_of(text: str) -> str:
    return UNITS.get(text[:2].lower(), text.lower())


def tokens_of(line: Line, kind: str) -> list[Token]:
    return lark().parse_interactive(line.code, kind).exhaust_lexer()


def parse_line(line: Line, kind: str, mistakes: Mistakes) -> Tree[Token] | None:
    try:
        return lark().parse(line.code, kind)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == END
        start = len(line.code) if at_end else error.pos_in_stream or 0
        expected = error.accepts if isinstance(error, UnexpectedToken) else error.allowed
    while 0 < start < len(line.code) and line.code[start - 1 : start + 1].isalpha():
        start -= 1  # a keyword matched the first letters of a longer word
    offender = found[0] if (found := OFFENDER.match(line.code, start)) else ""
    keywords = _keywords(line.code[:start], kind) or [name for name in expected if name in TERMINALS]
    message = _complaint(line, kind, start, offender, keywords)
    mistakes.add(line.at(start, len(offender) or 1), message, unreadable=True)
    for code in _mended(line.code, start, offender, keywords):
        with suppress(UnexpectedInput):
            return lark().parse(code, kind)
    return None


def _keywords(before: str, kind: str) -> list[str]:
    """What could follow: keywords as they are typed, and the names of other terminals."""
    parser = lark().parse_interactive(before, kind)
    try:
        parser.exhaust_lexer()
    except UnexpectedInput:
        return []
    names = parser.accepts() - {"FORMATION"}  # type: ignore[no-untyped-call]
    return sorted(name if name in TERMINALS else lark().get_terminal(name).pattern.value for name in names)


def _complaint(line: Line, kind: str, start: int, offender: str, keywords: list[str]) -> str:
    if offender in ('"', "“") and "STRING" in keywords:
        return "these quotes are never closed"
    if re.fullmatch(r"\d,\d", line.code[start - 1 : start + 2]):
        return "write a decimal with a point, like `1.5`"
    if offender.isdigit() and "NUMBER" in keywords:
        return "a number can have at most six digits"
    if offender == "," and line.code.lstrip().lower().startswith("when "):
        return "join these with `or`"
    if start == line.indent:
        first_words = {other: _keywords("", other) for other in (ITEM, PART)}
        if kind == ITEM and offender.lower() in first_words[PART]:
            return f"`{offender}` belongs in a play: indent it under one"
        if kind == PART and offender.lower() in first_words[ITEM]:
            return f"`{offender}` does not belong in a play: start it at the margin"
    if kind == SENTENCE and offender == ":":
        return "a sentence has no `:`; if this line begins a block, indent it less"
    if kind == SENTENCE and offender:
        return f"`{offender}` does not belong here"
    found = f"`{offender}`" if offender else TERMINALS[END]
    if hint := did_you_mean(offender.lower(), [word for word in keywords if word not in TERMINALS]):
        return f"{found} does not belong here{hint}"
    *others, last = [TERMINALS.get(word, f"`{word}`") for word in keywords]
    return f"expected {', '.join(others)}{' or ' * bool(others)}{last}, found {found}"


def _mended(code: str, start: int, offender: str, keywords: list[str]) -> Iterator[str]:
    before, after = code[:start], code[start + len(offender) :]
    keyword = [before + word + after for word in get_close_matches(offender.lower(), keywords, n=1)]
    missing = [before + mark + offender + after for mark in ",=:"]
    for mended in (
        *keyword,
        *missing,
        f"{before} or {after}" * (offender == ","),
        f"{before},{after}",
        f"{before} {after}",
        f"{before}_{offender}{after}",
    ):
        yield from (mended, f"{mended}:") if mended else ()
    for _ in range(SALVAGE):
        yield from (before, before + ":")
        before = before.rstrip().rpartition(" ")[0]
