"""A `.play` file as it was written, with the place of every word."""

from dataclasses import dataclass
from pathlib import Path

from engine.errors import PlayscribeError


@dataclass(frozen=True)
class Place:
    path: Path
    line: int
    column: int

    def error(self, message: str) -> PlayscribeError:
        return PlayscribeError(f"{self.path}, line {self.line}: {message}")


@dataclass(frozen=True)
class Word:
    text: str
    place: Place

    @property
    def key(self) -> str:
        """Letter case never tells two words apart."""
        return self.text.casefold()


@dataclass(frozen=True)
class Quantity(Word):
    amount: float
    unit: str


Sentence = tuple[Word, ...]


def spell(sentence: Sentence) -> str:
    return " ".join(word.text for word in sentence)


@dataclass(frozen=True)
class Extent:
    axis: Word
    low: float
    high: float


@dataclass(frozen=True)
class ZoneDefinition:
    name: Word
    extents: tuple[Extent, ...]


@dataclass(frozen=True, eq=False)
class Definition:
    """A condition or a tactic."""

    is_tactic: bool
    heading: Sentence
    body: tuple[Sentence, ...]


@dataclass(frozen=True)
class StepDefinition:
    name: Word
    optional: bool
    within: Quantity | None
    body: tuple[Sentence, ...]


@dataclass(frozen=True)
class PlayDefinition:
    name: Word
    title: Word | None
    roles: tuple[Word, ...]
    when: tuple[Word, ...]
    steps: tuple[StepDefinition, ...]
    say: tuple[Word, ...]


@dataclass(frozen=True, eq=False)
class PlayFile:
    zones: tuple[ZoneDefinition, ...]
    definitions: tuple[Definition, ...]
    plays: tuple[PlayDefinition, ...]
