"""The wording around a known sentence: `and`, `or`, `not`, counts and `at the end`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches

from grammar.clauses import OURS, THEIRS, Amount
from grammar.mistakes import MistakeError
from grammar.patterns import LANDMARKS, RESERVED, SOMEBODY, WAYS, Keys, keyed
from grammar.scope import Reading, Scope
from grammar.syntax import Quantity, Sentence, Word, place_of, spell

MAX_WORDS = 64
AT_THE_END = ("at", "the", "end")
GROUPS = {
    f"{noun}{plural}": side
    for noun, side in (("team_mate", OURS), ("teammate", OURS), ("opponent", THEIRS))
    for plural in ("", "s")
}
ONE, NONE = Amount(1, ""), Amount(0, "")
BOUNDS: dict[Keys, tuple[Amount | None, Amount | None]] = {
    ("a",): (ONE, None),
    ("an",): (ONE, None),
    ("no",): (None, NONE),
}
COUNTS = {("at", "least"): (True, False), ("at", "most"): (False, True), ("exactly",): (True, True)}
IRREGULAR = {"are": "is", "have": "has", "do": "does"}
SLIPS = {
    r"^\d+ (opponent|team_?mate)": "a count begins with `at least`, `at most` or `exactly`",
    r" is (at most|less than) \S+( \w+)? (from|of) ": "write `is within 3 m of`",
    r" is in the \w+$": "a zone has no `the`, as in `is in box`",
}
SMALL_WORDS = {
    *RESERVED,
    *AT_THE_END,
    *GROUPS,
    "least",
    "most",
    "exactly",
    "more",
    "than",
    "does",
    "are",
    "try",
}
SMALL_WORDS.update(*SOMEBODY, *LANDMARKS, *(keys for ways in WAYS.values() for keys in ways))


@dataclass(frozen=True)
class Negated:
    form: "Form"


@dataclass(frozen=True)
class AtEnd:
    form: "Form"


@dataclass(frozen=True)
class Counted:
    """`subject` stands in the form for each player of a side in turn."""

    subject: Word
    side: int
    form: "Form"
    least: Amount | None = None
    most: Amount | None = None
    outnumbers: bool = False  # more of them than of the other side


Form = Reading | Negated | AtEnd | Counted


def alternatives(sentence: Sentence, scope: Scope) -> list[list[tuple[Form, Sentence]]]:
    """A line cut at each `or`, and those parts at each `and`, unless a known sentence has the word in it."""
    if len(sentence) > MAX_WORDS:
        raise place_of(sentence).error(f"a sentence can have at most {MAX_WORDS} words")
    found: list[list[tuple[Form, Sentence]]] = [[]]
    while True:
        cuts = [index for index, word in enumerate(sentence) if word.key in ("and", "or") and index]
        forms = ((cut, _form(sentence[:cut], scope)) for cut in (len(sentence), *reversed(cuts)))
        cut, form = next(((cut, form) for cut, form in forms if form), (0, None))
        if form is None:
            raise _unknown(sentence, [*cuts, len(sentence)], scope)
        found[-1].append((form, sentence[:cut]))
        if cut == len(sentence):
            return found
        if cut == len(sentence) - 1:
            raise sentence[cut].place.error(f"`{sentence[cut].text}` needs a sentence after it")
        found += [[]] * (sentence[cut].key == "or")
        sentence = sentence[cut + 1 :]


def _form(sentence: Sentence, scope: Scope, negated: bool = False) -> Form | None:
    if not sentence:
        return None
    if reading := scope.read(sentence):
        return reading
    keys = keyed(sentence)
    if keys[-3:] == AT_THE_END and keys[-6:-3] != AT_THE_END:
        return AtEnd(form) if (form := _form(sentence[:-3], scope, negated)) else None
    if counted := _counted(sentence, scope, negated):
        return counted
    if "not" in keys and not negated:
        at = keys.index("not")
        before, after = sentence[:at], sentence[at + 1 :]
        helped = keys[at - 1 : at] in (("do",), ("does",)) and after
        wordings = [(*before[:-1], verb, *after[1:]) for verb in _singulars(after[0])] if helped else []
        for wording in wordings or [before + after]:
            if form := _form(wording, scope, negated=True):
                return Negated(form)
    return None


def _counted(sentence: Sentence, scope: Scope, negated: bool) -> Counted | None:
    keys = keyed(sentence)
    at = next((index for index, key in enumerate(keys[:-1]) if key in GROUPS), 0)
    head, number = keys[:at], None
    if figures := [word for word in sentence[:at] if isinstance(word, Quantity)]:
        head, number = tuple(key for key in head if key not in (figures[0].key, "of", "the")), figures[0]
    outnumbers = head == ("more",) and keys[at + 1] == "than" and len(keys) > at + 3
    if outnumbers and GROUPS.get(keys[at + 2]) == 1 - GROUPS[keys[at]]:
        bounds: tuple[Amount | None, ...] = (None, None)
    elif number and head in COUNTS:
        bounds = tuple(_count(number) if bounded else None for bounded in COUNTS[head])
    elif head in BOUNDS and not number:
        bounds = BOUNDS[head]
    else:
        return None
    subject, rest = Word(f"that {keys[at]}", sentence[at].place), sentence[at + 1 + 2 * outnumbers :]
    for verb in _singulars(rest[0]):
        if form := _form((subject, verb, *rest[1:]), scope, negated):
            return Counted(subject, GROUPS[keys[at]], form, bounds[0], bounds[1], outnumbers)
    return None


def _count(number: Quantity) -> Amount:
    whole = not number.unit and number.amount.is_integer() and number.amount >= 0
    if not whole and not (number.unit == "%" and 0 <= number.amount <= 100):
        raise number.place.error(f"`{number.text}` is not a count; write it like `3` or `60% of`")
    return Amount(number.amount, number.unit)


def _singulars(verb: Word) -> Iterator[Word]:
    """The verb as it might be for one player."""
    key = verb.key
    first, link, rest = key.partition("_")
    endings = [f"{first}s", f"{first}es", f"{first[:-1]}ies"]
    for text in (IRREGULAR.get(key, key), *(ending + link + rest for ending in endings)):
        yield Word(text, verb.place)


def _unknown(sentence: Sentence, cuts: list[int], scope: Scope) -> MistakeError:
    """Point at the one word that would make it a known sentence, or else name the nearest of those."""
    patterns = [pattern for each in scope.visible for pattern in each.patterns]
    known = sorted(SMALL_WORDS.union(*(pattern.words for pattern in (*patterns, *scope.measures))))
    whole = sentence[: cuts[0]] if "between" not in keyed(sentence) else sentence[: cuts[:2][-1]]
    message = f"`{spell(whole)}` is not a known sentence"
    for slip, advice in SLIPS.items():
        if re.search(slip, " ".join(keyed(whole))):
            return place_of(whole).error(f"{message}; {advice}")
    for index, word in sorted(enumerate(whole), key=lambda each: each[1].key in known):
        for guess in get_close_matches(word.key, known, n=4):
            with suppress(MistakeError):
                if _form((*whole[:index], Word(guess, word.place), *whole[index + 1 :]), scope):
                    return word.place.error(f"{message}; did you mean `{guess}`?")
    typed = " ".join(word.key if word.key in known or len(word.key) > 3 else "_" for word in whole[1:])
    shapes = {" ".join(p if p in each.words else "_" for p in each.parts[1:]): each for each in patterns}
    close = get_close_matches(typed, shapes, n=1, cutoff=0.5)
    hint = f"did you mean `{shapes[close[0]]}`?" if close else "`playscribe words` lists them"
    return place_of(whole).error(f"{message}; {hint}")
