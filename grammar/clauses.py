"""What a sentence means once its words are resolved: nothing but the vocabulary's own phrases."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from typing import Any

from engine.sentences import Event, Landmark, Measure, State
from grammar.extensions import Extension
from grammar.mistakes import Place

OURS, THEIRS = 0, 1  # a side: the team that runs the play, or its opponents


@dataclass(frozen=True)
class Role:
    """One that is not `named` stands for somebody, who may also have a role."""

    name: str
    side: int = OURS
    named: bool = True
    keeper: bool = False


@dataclass(frozen=True)
class Amount:
    figure: float
    unit: str  # m, strides, m/s, % or none


@dataclass(frozen=True)
class Mark:
    landmark: Landmark
    side: int  # who says "our" and "their"


@dataclass(frozen=True)
class Spot:
    """From the anchor, or else from the side's own goal line and left touchline."""

    x: Amount
    y: Amount
    anchor: "Position | None"
    side: int


@dataclass(frozen=True)
class Area:
    """Measured as a `Spot` is. A range that is left out takes in everything."""

    x: tuple[Amount, Amount] | None
    y: tuple[Amount, Amount] | None
    anchor: "Position | None"
    side: int


Position = Role | Mark | Spot
Zone = tuple[Area, ...]  # any of them


@dataclass(frozen=True)
class Fact:
    """A phrase with its slots filled, as `side` sees the pitch."""

    phrase: Event | State | Measure | Extension
    arguments: tuple[Any, ...]
    side: int

    @property
    def parts(self) -> tuple[Any, ...]:
        return self.phrase, *self.arguments


@dataclass(frozen=True)
class Not:
    body: "Formula"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Count:
    """How many players the body holds for. A bound is a number, or a share of the team."""

    who: Role
    body: "Formula"
    least: Amount | None
    most: Amount | None


@dataclass(frozen=True)
class Outnumber:
    more: Count
    fewer: Count


class Timing(StrEnum):
    AT_END = auto()
    LATELY = auto()  # at some time just before: a starting picture
    THROUGHOUT = auto()


@dataclass(frozen=True)
class Timed:
    timing: Timing
    body: "Formula"


Formula = Fact | Not | AllOf | AnyOf | Count | Outnumber | Timed


def parts_of(value: object) -> list[object]:
    """A formula and all that is in it, down to its roles and amounts."""
    parts, waiting = [], [value]
    while waiting:
        parts.append(part := waiting.pop())
        if isinstance(part, tuple):
            waiting += part[::-1]
        elif hasattr(part, "__dataclass_fields__"):  # quicker than `is_dataclass`
            waiting += reversed(vars(part).values())
    return parts


def free_roles(formula: Formula) -> tuple[Role, ...]:
    parts = parts_of(formula)
    counted = {part.who for part in parts if isinstance(part, Count)}
    return tuple(dict.fromkeys(part for part in parts if isinstance(part, Role) and part not in counted))


@dataclass(frozen=True)
class Clause:
    """What earns one credit."""

    formula: Formula
    text: str  # in the author's words
    place: Place = field(repr=False)

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        return free_roles(self.formula)

    @cached_property
    def parts(self) -> list[object]:
        return parts_of(self.formula)

    @cached_property
    def facts(self) -> list[Fact]:
        return [part for part in self.parts if isinstance(part, Fact)]

    @property
    def event(self) -> Event | None:
        """What must happen, if that is what the clause says."""
        formula = self.formula
        return formula.phrase if isinstance(formula, Fact) and isinstance(formula.phrase, Event) else None
