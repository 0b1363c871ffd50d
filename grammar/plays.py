"""Plays and playbooks, checked and written out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from engine.sentences import KICKS, Ending
from engine.vocabulary import Opening
from grammar.clauses import Clause, Role, Zone
from grammar.syntax import PlayFile

PLACEHOLDER = re.compile(r"\{([\w-]+)\}")
TEAM = "team"  # a placeholder that needs no role


@dataclass(frozen=True)
class Beat:
    """Clauses that hold together. A step has one beat, and one more for each `then`."""

    clauses: tuple[Clause, ...]
    within: float | None = None  # seconds after the end of the beat before

    @cached_property
    def events(self) -> list[Clause]:
        """A kick first, if there is one: it is the moment at which the states are judged."""
        return sorted((c for c in self.clauses if c.event), key=lambda clause: clause.event not in KICKS)

    @cached_property
    def states(self) -> list[Clause]:
        return [clause for clause in self.clauses if not clause.event]


@dataclass(frozen=True)
class Step:
    name: str
    rounds: tuple[tuple[Beat, ...], ...]  # one for each time that it may be repeated
    least: int = 1  # of those rounds
    within: float | None = None
    lasts: float = 0
    after: tuple[int, ...] | None = None  # indices of stages; None for all those above
    during: int | None = None


@dataclass(frozen=True)
class Stage:
    """A step and its alternatives."""

    steps: tuple[Step, ...]
    optional: bool = False


@dataclass(frozen=True)
class Play:
    name: str
    title: str
    about: str
    roles: tuple[Role, ...]
    leagues: tuple[str, ...]  # empty: all
    defending: bool  # it begins while the opponents have the ball
    when: tuple[Opening, ...]  # empty: anywhere
    entry: tuple[Clause, ...]  # judged as the first step starts
    stages: tuple[Stage, ...]
    timeout: float | None
    endings: tuple[tuple[Ending, Clause], ...]
    say: str | None  # with a `PLACEHOLDER` for each role that it names

    def is_for(self, league: str) -> bool:
        return not self.leagues or league in self.leagues

    @property
    def breakers(self) -> list[Clause]:
        return [clause for ending, clause in self.endings if ending.cuts_short]

    @property
    def is_set_piece(self) -> bool:
        return bool(self.when) and all(opening.is_restart for opening in self.when)

    @property
    def first_restart(self) -> Opening | None:
        return self.when[0] if self.is_set_piece else None

    @property
    def clauses(self) -> Iterator[Clause]:
        yield from self.entry
        for step in (step for stage in self.stages for step in stage.steps):
            yield from (clause for beats in step.rounds for beat in beats for clause in beat.clauses)
        yield from (clause for _, clause in self.endings)


@dataclass(frozen=True)
class Playbook:
    plays: tuple[Play, ...]
    zones: Mapping[str, Zone]
    intentions: Mapping[str, str]  # how the files' own intention words are told
    files: tuple[PlayFile, ...]
