"""A play once its words are resolved: nothing but the vocabulary's own sentences, over its roles."""

import re
from dataclasses import dataclass
from functools import cached_property

from engine.league import League
from engine.vocabulary import Event, Opening, State

PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Zone:
    """Shares of the pitch: x from the team's own goal line, y from its left touchline."""

    x: tuple[float, float] = (0, 1)
    y: tuple[float, float] = (0, 1)


@dataclass(frozen=True)
class Distance:
    amount: float
    of_pitch: bool  # per cent of the pitch's length, not metres

    def metres(self, league: League) -> float:
        return self.amount * league.length / 100 if self.of_pitch else self.amount


@dataclass(frozen=True)
class Clause:
    sentence: Event | State
    roles: tuple[str, ...]
    zone: Zone = Zone()
    distance: Distance = Distance(0, of_pitch=False)
    intention: str = ""


@dataclass(frozen=True)
class Beat:
    """Clauses that hold together. A step has one beat, or several if it uses a tactic that has."""

    clauses: tuple[Clause, ...]
    within: float | None = None  # seconds after the end of the beat before

    @cached_property
    def events(self) -> list[Clause]:
        """A kick first, if there is one: it is the moment at which the states are judged."""
        events = [clause for clause in self.clauses if isinstance(clause.sentence, Event)]
        return sorted(events, key=lambda clause: clause.sentence not in KICKS)

    @cached_property
    def states(self) -> list[Clause]:
        return [clause for clause in self.clauses if isinstance(clause.sentence, State)]


KICKS = (Event.PASSES_TO, Event.CROSSES_TO, Event.SHOOTS, Event.SCORES)


@dataclass(frozen=True)
class Step:
    name: str
    optional: bool
    beats: tuple[Beat, ...]


@dataclass(frozen=True)
class Play:
    name: str
    title: str
    roles: tuple[str, ...]
    when: frozenset[Opening]  # empty: anywhere
    steps: tuple[Step, ...]
    say: str | None  # with a `PLACEHOLDER` for each role that it names


@dataclass(frozen=True)
class Playbook:
    plays: tuple[Play, ...]
    zones: dict[str, Zone]
