"""By how many strides a drawn-up position meets a clause. The matcher's own gauges do the measuring.

What no placing of players decides, such as a phase or a rating, has no margin and is left to chance.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from pathlib import Path

import numpy as np

from engine.arrays import Floats, Ints, Places, as_xy
from engine.match import RATE, Match
from engine.sentences import Event, Measure, State
from engine.simulation.world import Fixture
from engine.timeline import Timeline
from grammar.clauses import AllOf, AnyOf, Count, Fact, Formula, Not, Position, Role, Timed, Timing, parts_of
from grammar.extensions import Extension
from playbook.board import Board
from playbook.credit import count_bounds, counted_players
from playbook.geometry import Moments
from playbook.loading import load_playbook
from playbook.measuring import gauge

ACTING = Path(__file__).with_name("acting.play")
ACTOR = Role("p")
LIMIT, PLENTY = 30.0, 1e3  # strides: for what no run can change, and for a player who is not counted
SPEED_UNIT = 1 / 16  # of a sprint, which counts as a stride
UNPLACED = (
    *(Measure.THREAT, Measure.THEIR_THREAT, Measure.CHANCE, Measure.THEIR_CHANCE, Measure.ADVANTAGE),
    *(Measure.RECEIVING, State.HAS_BALL, State.OUR_BALL, State.THEIR_BALL, State.LOOSE_BALL, State.TRIES_TO),
    *(State.OUR_PHASE, State.THEIR_PHASE, State.OUR_FORMATION, State.THEIR_FORMATION, State.PLAYS_AS),
)


class Drawing(Board):
    """Its frames are the key moments of many drafts of a plan, and everybody is in view."""

    @staticmethod
    def of(fixture: Fixture, places: Places, ball: Places) -> "Drawing":
        frames = np.zeros(ball.size, int)
        positions = as_xy(places.reshape(ball.size, -1))
        match = Match(
            fixture.league,
            fixture.teams,
            fixture.players,
            frames / RATE,
            frames,
            positions,
            as_xy(ball.ravel()),
            (),
            (0, 0),
        )
        return Drawing(Timeline(match, (), np.empty(0), frames))

    @cached_property
    def in_view(self) -> Ints:
        squads = [self.match.squad(team) for team in (0, 1)]
        slots = np.array(
            [np.pad(each, (0, max(map(len, squads)) - len(each)), constant_values=-1) for each in squads]
        )
        return np.broadcast_to(slots, (len(self.ball), *slots.shape))


@dataclass(frozen=True)
class Drafts(Moments):
    later: Board | None = None  # the same a frame on

    @staticmethod
    def drawn(
        fixture: Fixture,
        places: Places,
        velocities: Places,
        ball: Places,
        ball_velocity: Places,
        frames: Ints,
        team: int,
        mirror: int,
        cast: Mapping[Role, int],
    ) -> "Drafts":
        """At those of the drawing's frames."""
        now, later = (
            Drawing.of(fixture, places + t * velocities, ball + t * ball_velocity) for t in (0, 1 / RATE)
        )
        players = {role: np.full(len(frames), player) for role, player in cast.items()}
        teams, mirrors = np.full(len(frames), team), np.full(len(frames), mirror)
        return Drafts(now, teams, mirrors, players, frames, frames, frames, frames, later=later)

    def velocity(self, position: Position) -> Places:
        assert self.later
        return (replace(self, board=self.later).place(position) - self.place(position)) * RATE


@cache
def _acting() -> dict[str, list[Formula]]:
    plays = load_playbook([ACTING], library=False).plays
    return {play.name: [clause.formula for clause in play.clauses] for play in plays}


def margins(what: Formula | tuple[str, Role], at: Moments) -> list[Floats]:
    """It holds where all of them are positive."""
    return list(_margins(what, at))


def _least(formula: Formula, at: Moments) -> Floats | None:
    found = margins(formula, at)
    return reduce(np.minimum, found) if found else None


def _margins(what: Formula | tuple[str, Role], at: Moments) -> Iterator[Floats]:
    match what:
        case (word, who) | Fact(State.TRIES_TO, (who, word)):
            actor = replace(at, team=at.team ^ who.side, players={ACTOR: at.players[who]})
            yield from (each for formula in _acting().get(word, ()) for each in _margins(formula, actor))
        case Fact(State.KEEPER, (who,)):
            yield np.where(at.board.match.keepers[at.players[who]], LIMIT, -LIMIT)
        case Fact():
            yield from _of_fact(what, at)
        case Not():
            yield from [] if (least := _least(what.body, at)) is None else [-least]
        case AllOf():
            yield from (each for part in what.parts for each in _margins(part, at))
        case AnyOf():
            ways = [least for part in what.parts if (least := _least(part, at)) is not None]
            yield from [reduce(np.maximum, ways)] if ways else []
        case Count():
            yield from _of_count(what, at)
        case Timed(Timing.THROUGHOUT):
            keys = range(int((at.end - at.start).max()) + 1)
            yield from (each for key in keys for each in _margins(what.body, at.at(at.start + key)))
        case Timed():
            yield from _margins(what.body, at.at(at.end) if what.timing is Timing.AT_END else at)
        case _:
            more, fewer = _ranked(what.more, at), _ranked(what.fewer, at)
            yield from [] if more is None or fewer is None else [np.minimum(more, -fewer).max(axis=-1)]


def is_placed(formula: Formula) -> bool:
    """Whether the places and speeds of a moment settle all of it."""
    facts = (part for part in parts_of(formula) if isinstance(part, Fact))
    return not any(isinstance(fact.phrase, Extension | Event) or fact.phrase in UNPLACED for fact in facts)


def _of_fact(fact: Fact, at: Moments) -> Iterator[Floats]:
    if is_placed(fact) and (measured := gauge(fact, at)):
        league = at.board.league
        unit = {
            "m": league.stride,
            "m/s": SPEED_UNIT * league.sprint_speed,
            "": league.stride / league.length,
        }
        yield (measured.figure - measured.bound) * np.sign(measured.softness) / unit[measured.unit]


def _ranked(count: Count, at: Moments) -> Floats | None:
    """`(..., slot)` the players' margins, the best first."""
    each, _, counted = counted_players(count, at)
    least = _least(count.body, each)
    return None if least is None else -np.sort(-np.where(counted, least, -PLENTY), axis=-1)


def _of_count(count: Count, at: Moments) -> Iterator[Floats]:
    if (ranked := _ranked(count, at)) is not None:
        least, most = count_bounds(count, at.board.league.team_size)
        yield from np.moveaxis(ranked[..., :least], -1, 0)
        yield from () if most is None else np.moveaxis(-ranked[..., most:], -1, 0)
