"""A `.play` file as it was written, with the place of every word."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grammar.mistakes import Place


def key_of(text: str) -> str:
    """Letter case never tells two words apart, and nor does a hyphen for an underscore."""
    return text.casefold().replace("-", "_")


@dataclass(frozen=True)
class Word:
    text: str
    place: Place
    key: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", key_of(self.text))


@dataclass(frozen=True)
class Quantity(Word):
    amount: float
    unit: str  # m, m/s, s, strides, % or none


@dataclass(frozen=True)
class Extent:
    axis: Word
    low: Quantity
    high: Quantity | None


@dataclass(frozen=True)
class Region(Word):
    """Coordinates: ranges for a zone, or single figures for a spot."""

    extents: tuple[Extent, ...]


Sentence = tuple[Word, ...]


def spell(sentence: Sequence[Word]) -> str:
    return " ".join(word.text for word in sentence)


def place_of(sentence: Sequence[Word]) -> Place:
    return sentence[0].place.through(sentence[-1].place)


@dataclass(eq=False)
class Item:
    """A line that begins with a keyword, and the block of sentences under it if it has one."""

    keyword: Word
    words: Sentence = ()
    text: Word | None = None  # what stands in quotes
    body: list[Sentence] | None = None
    description: str = ""  # the comment above it or beside it

    @property
    def name(self) -> Word:
        return self.words[0]


@dataclass(eq=False)
class StepItem(Item):
    prefix: Word | None = None  # `maybe` or `or`
    modifiers: Sequence[Item] = ()


@dataclass(eq=False)
class PlayItem(Item):
    parts: list[Item] = field(default_factory=list)

    def lines(self, *keywords: str) -> list[Item]:
        return [part for part in self.parts if part.keyword.key in keywords]


@dataclass(frozen=True, eq=False)
class PlayFile:
    name: str
    items: Sequence[Item]
    description: str

    @cached_property
    def has_words(self) -> bool:
        return len(self.of_kind("play", "use")) < len(self.items)

    def of_kind(self, *keywords: str) -> list[Item]:
        return [item for item in self.items if item.keyword.key in keywords]
