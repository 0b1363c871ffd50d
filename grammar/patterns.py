"""The shapes of phrases: fixed words, with slots between them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.sentences import RELATIONS, Direction, Event, Landmark, Measure, Somebody, State
from grammar.extensions import Extension
from grammar.syntax import Item, Quantity, Region, Sentence, Word, key_of

PLAYER, PLACE, ZONE, DISTANCE = "{player}", "{place}", "{zone}", "{distance}"
RELATION, DIRECTION, MEASURE, AMOUNT = "{relation}", "{direction}", "{measure}", "{amount}"
RESERVED = frozenset({"and", "or", "not", "no", "then"})

Keys = tuple[str, ...]


def keys_of(text: str) -> Keys:
    return tuple(key_of(text).split())


def keyed(sentence: Sequence[Word]) -> Keys:
    return tuple(word.key for word in sentence)


SOMEBODY = {keys_of(noun): noun for noun in Somebody} | {
    ("a", "teammate"): Somebody.TEAM_MATE,
    ("the", "keeper"): Somebody.OUR_KEEPER,
}
LANDMARKS = {keys_of(noun): noun for noun in Landmark}
WAYS = {
    RELATION: {keys_of(words): direction for words, direction in RELATIONS.items()},
    DIRECTION: {keys_of(direction): direction for direction in Direction},
}


@dataclass(frozen=True)
class Pattern:
    parts: Keys
    meaning: Event | State | Measure | Extension | Item

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(part for part in self.parts if not is_slot(part))

    @cached_property
    def slots(self) -> Keys:
        return tuple(filter(is_slot, self.parts))

    @cached_property
    def shape(self) -> Keys:
        """Two patterns of one shape cannot be told apart."""
        return tuple(PLACE if part == PLAYER else part for part in self.parts)

    def __str__(self) -> str:
        return " ".join(part.strip("{}").upper() if is_slot(part) else part for part in self.parts)

    def fill(self, sentence: Sentence, measures: Sequence["Pattern"] = ()) -> list[Sentence] | None:
        """The words in each slot, if the sentence has this shape."""
        fitted = _Fitting(sentence, keyed(sentence), measures).along(self.parts, 0)
        return next((fillers for end, fillers in fitted if end == len(sentence)), None)


def is_slot(part: str) -> bool:
    return part.startswith("{")


def patterns_of(phrases: Iterable[Event | State | Measure | Extension]) -> list[Pattern]:
    return [Pattern(keys_of(p.phrase if isinstance(p, Extension) else p), p) for p in phrases]


SENTENCES = patterns_of((*Event, *State))
MEASURES = patterns_of(Measure)


@dataclass(frozen=True)
class _Fitting:
    """Any single word fits where a name can stand, so that a misspelt one is reported as that."""

    sentence: Sentence
    keys: Keys
    measures: Sequence[Pattern]

    def along(self, parts: Keys, start: int) -> Iterator[tuple[int, list[Sentence]]]:
        if not parts:
            yield start, []
        elif start < len(self.keys) and is_slot(parts[0]):
            for end in self._ends(parts[0], start):
                for last, fillers in self.along(parts[1:], end):
                    yield last, [self.sentence[start:end], *fillers]
        elif self.keys[start : start + 1] == parts[:1]:
            yield from self.along(parts[1:], start + 1)

    def _ends(self, slot: str, start: int) -> Iterator[int]:
        word = self.sentence[start]
        if slot in WAYS:
            yield from self._phrases(WAYS[slot], start)
        elif slot in (MEASURE, AMOUNT):
            yield from (end for measure in self.measures for end, _ in self.along(measure.parts, start))
            yield from [start + 1] * (slot == AMOUNT and isinstance(word, Quantity))
        elif slot in (PLAYER, PLACE):
            yield from self._phrases((*SOMEBODY, *LANDMARKS), start)
            yield from self._named(start)
        elif slot == ZONE:
            for end in self._named(start):
                yield end
                yield from self._after("or", ZONE, end)
        elif word.key not in RESERVED:
            yield start + 1

    def _named(self, start: int) -> Iterator[int]:
        word = self.sentence[start]
        if not isinstance(word, Quantity) and word.key not in RESERVED:
            yield start + 1
        if isinstance(word, Region):
            yield from self._after("from", PLACE, start + 1)

    def _after(self, link: str, slot: str, start: int) -> Iterator[int]:
        yield from (end for end, _ in self.along((link, slot), start))

    def _phrases(self, phrases: Iterable[Keys], start: int) -> Iterator[int]:
        return (start + len(keys) for keys in phrases if self.keys[start : start + len(keys)] == keys)
