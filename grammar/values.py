"""From the words in a slot to what they stand for."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from engine.errors import did_you_mean
from engine.sentences import DISTANCES, Measure, Somebody
from engine.situation.lineups import FORMATION_NAMES, POSITIONS
from engine.vocabulary import Phase
from grammar.clauses import OURS, Amount, Area, Fact, Mark, Position, Role, Spot, Zone
from grammar.extensions import Extension
from grammar.mistakes import Place, each
from grammar.patterns import (
    AMOUNT,
    DISTANCE,
    LANDMARKS,
    MEASURE,
    PLACE,
    PLAYER,
    SOMEBODY,
    WAYS,
    ZONE,
    Pattern,
    keyed,
)
from grammar.scope import Scope
from grammar.syntax import Extent, Item, Quantity, Region, Sentence, Word, key_of, place_of, spell

MAX_NESTING = 16
MAX_CLAUSES = 64  # in one step or definition, written out
LENGTH_UNITS = ("m", "strides", "%")
CHOICES: dict[str, Collection[str]] = {
    "{phase}": list(Phase),
    "{formation}": FORMATION_NAMES,
    "{position}": POSITIONS,
}


class TooLongError(Exception):
    """Not a `MistakeError`, so that nothing goes on writing the block out to find more."""


@contextmanager
def limited(place: Place) -> Iterator[None]:
    try:
        yield
    except TooLongError:
        raise place.error(f"written out, this is over the limit of {MAX_CLAUSES} clauses") from None


@dataclass(frozen=True)
class Setting:
    """What words mean where a sentence stands: in a play, or in one use of a definition."""

    scope: Scope
    names: Mapping[str, Any] = field(default_factory=dict)  # roles, or a definition's arguments
    side: int = OURS
    using: tuple[Item, ...] = ()
    # While a definition is learnt, the words of its heading, with the slots that they turn out to be.
    learning: dict[str, str | None] = field(default_factory=dict)
    somebodies: list[Role] = field(default_factory=list)
    uses: list[Item] = field(default_factory=list)  # of definitions, in the whole block

    def within(self, definition: Item, home: Scope) -> "Setting":
        self.uses.append(definition)
        if len(self.uses) > 4 * MAX_CLAUSES:
            raise TooLongError
        name = definition.words if definition.body is not None else definition.words[:1]
        if definition in self.using:
            raise place_of(name).error(f"`{spell(name)}` is defined in terms of itself")
        if len(self.using) >= MAX_NESTING:
            raise place_of(name).error(f"definitions are nested deeper than the limit of {MAX_NESTING}")
        return replace(self, scope=home, names={}, using=(*self.using, definition), learning={})

    def somebody(self, text: str, side: int, keeper: bool = False) -> Role:
        self.somebodies.append(Role(f"{text} {len(self.somebodies)}", side ^ self.side, False, keeper))
        return self.somebodies[-1]

    def arguments(self, pattern: Pattern, fillers: list[Sentence]) -> tuple[Any, ...]:
        return tuple(each(lambda filled: self._value(*filled), zip(pattern.slots, fillers, strict=True)))

    def _value(self, slot: str, words: Sentence) -> Any:
        if slot in WAYS:
            return WAYS[slot][keyed(words)]
        if slot in (PLAYER, PLACE):
            return self.position(words, slot)
        if slot == ZONE:
            return self.zone(words)
        if slot == DISTANCE:
            return self._distance(words[0])
        if slot == AMOUNT and isinstance(words[0], Quantity):
            return Amount(words[0].amount, words[0].unit)
        if slot in (MEASURE, AMOUNT):
            return self._measure(words)
        known = CHOICES.get(slot) or sorted(set().union(*(scope.intentions for scope in self.scope.visible)))
        return choose(words[0], known, f"`{words[0].text}` is no known {slot.strip('{}')}")

    def _is_parameter(self, word: Word, slot: str) -> bool:
        if word.key not in self.learning or (slot != PLAYER and self.scope.place(word)):
            return False
        before = self.learning[word.key] or slot
        if before != slot and {before, slot} != {PLAYER, PLACE}:
            raise word.place.error(f"`{word.text}` cannot be both a {before[1:-1]} and a {slot[1:-1]}")
        self.learning[word.key] = PLAYER if PLAYER in (before, slot) else slot
        return True

    def position(self, words: Sentence, slot: str = PLACE) -> Position:
        keys, word = keyed(words), words[0]
        if noun := SOMEBODY.get(keys):
            theirs = noun in (Somebody.OPPONENT, Somebody.THEIR_KEEPER)
            return self.somebody(noun, theirs, noun in (Somebody.OUR_KEEPER, Somebody.THEIR_KEEPER))
        if keys in LANDMARKS:
            found: Any = Mark(LANDMARKS[keys], self.side)
        elif isinstance(word, Region):
            found = self._spot(word, words)
        elif word.key in self.names:
            found = self.names[word.key]
        elif self._is_parameter(word, slot):
            found = Role(word.text)
        elif named := self.scope.place(word):
            if named[0].keyword.key == "zone":
                raise word.place.error(f"`{word.text}` is a zone, which only `is in` takes")
            found = self.within(*named).named_place(named[0])
        else:
            hint = did_you_mean(word.key, [*self.names, *self.learning, *self._places("spot")])
            hint = f"; did you mean `the {word.key}`?" if ("the", word.key) in LANDMARKS else hint
            declared = "is not in the heading" if self.using else "is not declared"
            raise word.place.error(f"role `{word.text}` {declared}{hint}")
        if not isinstance(found, Role if slot == PLAYER else Position):
            raise place_of(words).error(f"`{spell(words)}` is not a {slot.strip('{}')}")
        return found

    def named_place(self, item: Item) -> Position | Zone:
        slot, meaning = ZONE if item.keyword.key == "zone" else PLACE, item.words[1:]
        if Pattern((slot,), item).fill(meaning) is None:
            example = "x 50%..100%, y 0%..20%" if slot == ZONE else "x 90%, y 50%"
            raise place_of(meaning).error(f"write a {item.keyword.key} like `{example}`")
        return self.zone(meaning) if slot == ZONE else self.position(meaning)

    def zone(self, words: Sentence) -> Zone:
        cuts = [-1, *(index for index, word in enumerate(words) if word.key == "or"), len(words)]
        parts = [words[cut + 1 : end] for cut, end in pairwise(cuts)]
        return tuple(dict.fromkeys(area for zone in each(self._one_zone, parts) for area in zone))

    def _one_zone(self, words: Sentence) -> Zone:
        word = words[0]
        if isinstance(word, Region):
            ranges = {axis: _range(extent, len(words) > 1) for axis, extent in _axes(word).items()}
            return (Area(ranges.get("x"), ranges.get("y"), self._anchor(words), self.side),)
        if isinstance(given := self.names.get(word.key), tuple):
            return given
        if self._is_parameter(word, ZONE):
            return (Area(None, None, None, self.side),)
        named = self.scope.place(word)
        if named and named[0].keyword.key == "spot":
            raise word.place.error(f"`{word.text}` is a spot; write `is within 3 m of {word.text}`")
        if named and isinstance(zone := self.within(*named).named_place(named[0]), tuple):
            return zone
        hint = did_you_mean(word.key, self._places("zone"))
        raise word.place.error(f"the zone `{word.text}` is not defined{hint}")

    def _spot(self, region: Region, words: Sentence) -> Spot:
        axes = _axes(region)
        if len(axes) < 2 or any(extent.high for extent in axes.values()):
            raise region.place.error("a spot has one figure for x and one for y, like `x 90%, y 50%`")
        x, y = (_coordinate(axes[axis].low, len(words) > 1) for axis in "xy")
        return Spot(x, y, self._anchor(words), self.side)

    def _anchor(self, words: Sentence) -> Position | None:
        return self.position(words[2:]) if len(words) > 2 else None

    def _places(self, keyword: str) -> list[str]:
        places = (place for scope in self.scope.visible for place in scope.places.items())
        return [name for name, item in places if item.keyword.key == keyword]

    def _distance(self, word: Word) -> Amount:
        if isinstance(given := self.names.get(word.key), Amount):
            return given
        if self._is_parameter(word, DISTANCE):
            return Amount(1, "m")
        if not isinstance(word, Quantity) or word.unit not in LENGTH_UNITS or word.amount < 0:
            raise word.place.error(
                f"`{word.text}` is not a distance; write it like `3 m`, `3 strides` or `5%`"
            )
        return Amount(word.amount, word.unit)

    def _measure(self, words: Sentence) -> Fact:
        fitted = ((pattern, pattern.fill(words)) for pattern in self.scope.measures)
        pattern, fillers = next((pattern, fillers) for pattern, fillers in fitted if fillers is not None)
        assert not isinstance(pattern.meaning, Item)
        return Fact(pattern.meaning, self.arguments(pattern, fillers), self.side)


def choose(word: Word, known: Collection[str], complaint: str) -> str:
    for choice in known:
        if key_of(choice).replace(" ", "_") == word.key:
            return choice
    hint = did_you_mean(word.text.lower(), known) or f"; there are {', '.join(known)}"
    raise word.place.error(complaint + hint)


def seconds(word: Word) -> float:
    if not isinstance(word, Quantity) or word.unit != "s" or word.amount < 0:
        raise word.place.error(f"`{word.text}` is not a time; write it like `2 s`")
    return word.amount


def units_of(measure: Fact) -> tuple[str, ...]:
    """Those in which a figure can be set against it."""
    if isinstance(measure.phrase, Extension):
        return ("", "m", "m/s", "s", "strides")
    return (
        LENGTH_UNITS
        if measure.phrase in DISTANCES
        else ("m/s", "%")
        if measure.phrase is Measure.SPEED
        else ("", "%")
    )


def _axes(region: Region) -> dict[str, Extent]:
    axes = {extent.axis.key: extent for extent in region.extents}
    if len(axes) < len(region.extents):
        raise region.extents[-1].axis.place.error("give x and y once each")
    return axes


def _coordinate(figure: Quantity, relative: bool) -> Amount:
    if figure.unit not in LENGTH_UNITS:
        raise figure.place.error(f"`{figure.text}` needs a unit of length: `%`, `m` or `strides`")
    if not relative and (figure.amount < 0 or (figure.unit == "%" and figure.amount > 100)):
        raise figure.place.error(f"`{figure.text}` is off the pitch, which runs from 0% to 100%")
    return Amount(figure.amount, figure.unit)


def _range(extent: Extent, relative: bool) -> tuple[Amount, Amount]:
    if extent.high is None:
        raise extent.low.place.error(f"a zone takes a range, like `{extent.axis.key} 50%..100%`")
    ends = replace(extent.low, unit=extent.low.unit or extent.high.unit), extent.high
    low, high = each(lambda end: _coordinate(end, relative), ends)
    if low.unit != high.unit or low.figure >= high.figure:
        raise extent.low.place.through(extent.high.place).error("a range must run upwards, in one unit")
    return low, high
