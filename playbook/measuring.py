"""What each fact of the vocabulary comes to, at many moments at once. NaN is unseen."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints, sigmoid
from engine.match import frames_in
from engine.sentences import KICKS, Event, Measure, State
from engine.situation.phases import PHASES
from engine.situation.spans import UNKNOWN
from engine.vocabulary import Phase
from grammar.clauses import Amount, Fact, Role
from grammar.extensions import Extension
from playbook.events import EITHER
from playbook.geometry import Moments, X, Y, length
from playbook.python_words import call_extension

SOFTNESS = 0.05  # of a bound on time or distance, as a share of that bound
PLACE_SOFTNESS = 0.004  # of a line on the pitch, as a share of the pitch
LEAST_SOFTNESS = 0.005
RUN_UP = frames_in(1)  # an intention beside an event counts from this long before it
RUNNING = 0.3  # of a sprint
LANE = 2  # strides on each side


class Gauge(NamedTuple):
    """A figure against a soft bound, which it must exceed if `softness` is positive, or else stay under."""

    figure: Floats
    bound: Floats | float
    softness: Floats | float
    unit: str = "m"

    @property
    def credit(self) -> Floats:
        return sigmoid((self.figure - self.bound) / self.softness)


def softness_of(bound: Floats | float) -> Floats:
    return np.maximum(SOFTNESS * np.abs(bound), LEAST_SOFTNESS, dtype=np.float32)


def truth(fact: Fact, at: Moments) -> Floats:
    """From 0 to 1."""
    if isinstance(fact.phrase, Event):
        return _happened(fact.phrase, fact, at)
    if isinstance(fact.phrase, Extension):
        return np.clip(call_extension(fact.phrase, fact, at), 0, 1)
    measured = gauge(fact, at)
    return _categorical(fact, at) if measured is None else measured.credit


def gauge(fact: Fact, at: Moments) -> Gauge | None:
    """None for a state that is no matter of degree."""
    league, side = at.board.league, fact.side
    line, running = PLACE_SOFTNESS * league.length, RUNNING * league.sprint_speed
    match fact.parts:
        case (State.IN_ZONE, who, zone):
            return Gauge(at.depth_in(who, zone), 0, PLACE_SOFTNESS, "")
        case (State.NEAR | State.FAR, who, distance, other):
            softness = softness_of(limit := at.metres(distance))
            return Gauge(at.distance(who, other), limit, -softness if fact.phrase is State.NEAR else softness)
        case (State.BESIDE, who, direction, other):
            return Gauge(at.along(at.offset(who, other), direction, side, other), 0, line)
        case (State.WELL_BESIDE, who, distance, direction, other):
            limit = at.metres(distance)
            return Gauge(at.along(at.offset(who, other), direction, side, other), limit, softness_of(limit))
        case (State.BETWEEN, who, one, other):
            (aside, beyond), lane = at.off_lane(who, one, other), LANE * league.stride
            return Gauge(np.maximum(aside, lane + beyond), lane, -softness_of(lane))
        case (State.CLOSER, who, target, other):
            theirs = at.distance(other, target)
            return Gauge(at.distance(who, target), theirs, -softness_of(theirs / 2))
        case (State.RUNS, who, direction):
            return Gauge(
                at.along(at.velocity(who), direction, side, who), running, softness_of(running), "m/s"
            )
        case (State.RUNS_TOWARDS, who, target):
            way = at.offset(target, who)
            closing = (at.velocity(who) * way.conjugate()).real / np.maximum(length(way), 1e-6)
            return Gauge(closing, running, softness_of(running), "m/s")
        case (State.MOVES | State.MOVES_WAY, who, distance, *directions):
            first, limit = at.at(at.start), at.metres(distance)
            moved = at.at(at.end).place(who) - first.place(who)
            figure = first.along(moved, directions[0], side, who) if directions else length(moved)
            return Gauge(figure, limit, softness_of(limit))
        case (State.ABOVE | State.BELOW, measure, amount):
            figure, unit = _measure(measure, at)
            bound = _figure(amount, unit, at) if isinstance(amount, Amount) else _measure(amount, at)[0]
            return Gauge(figure, bound, softness_of(bound) * (1 if fact.phrase is State.ABOVE else -1), unit)
    return None


def _figure(amount: Amount, unit: str, at: Moments) -> float:
    if amount.unit != "%" or unit == "m":
        return at.metres(amount)
    return amount.figure / 100 * (at.board.league.sprint_speed if unit == "m/s" else 1)


def _team(fact: Fact, at: Moments) -> Ints:
    """The one that the fact is about."""
    return at.team ^ fact.side ^ str(fact.phrase).startswith(("their ", "they have"))


def _measure(fact: Fact, at: Moments) -> tuple[Floats, str]:
    board, frame = at.board, at.frame
    match fact.parts:
        case (Extension() as extension, *_):
            return call_extension(extension, fact, at), ""
        case (Measure.DISTANCE, one, other):
            return at.distance(one, other), "m"
        case (Measure.SPEED, who):
            return length(at.velocity(who)), "m/s"
        case (Measure.OUR_WIDTH | Measure.THEIR_WIDTH,):
            return board.extents[frame, _team(fact, at), Y], "m"
        case (Measure.OUR_LENGTH | Measure.THEIR_LENGTH,):
            return board.extents[frame, _team(fact, at), X], "m"
    if (ratings := board.timeline.ratings) is None:
        return np.full(frame.shape, np.nan), ""
    if fact.arguments:
        by_player = ratings.advantage if fact.phrase is Measure.ADVANTAGE else ratings.receive
        return by_player[frame, at.players[fact.arguments[0]]], ""
    by_team = ratings.threat if fact.phrase in (Measure.THREAT, Measure.THEIR_THREAT) else ratings.chance
    return by_team[frame, _team(fact, at)], ""


def _categorical(fact: Fact, at: Moments) -> Floats:
    board, frame = at.board, at.frame
    match fact.parts:
        case (State.TRIES_TO, who, word):
            return _intention(word, who, at)
        case (State.SEEN, what):
            return np.isfinite(at.place(what)).astype(np.float32)
        case (State.KEEPER, who):
            return board.match.keepers[at.players[who]].astype(np.float32)
        case (State.HAS_BALL, who):
            return np.where(board.match.ball_seen[frame], board.holder[frame] == at.players[who], np.nan)
        case (State.LOOSE_BALL,):
            return np.where(board.match.ball_seen[frame], board.loose[frame], np.nan)
        case (State.OUR_BALL | State.THEIR_BALL,):
            return np.where(board.owner[frame] == UNKNOWN, np.nan, board.owner[frame] == _team(fact, at))
        case (State.OUR_PHASE | State.THEIR_PHASE, phase):
            codes = board.phases[frame, _team(fact, at)]
            return np.where(codes == UNKNOWN, np.nan, codes == PHASES.index(Phase(phase)))
    return _in_formation(fact, at)


def _in_formation(fact: Fact, at: Moments) -> Floats:
    (lineups, indices), word = at.board.lineups, fact.arguments[-1]
    if fact.phrase is not State.PLAYS_AS:
        fits = np.array([*(word in (lineup.name, lineup.nickname) for lineup in lineups), np.nan])
        named: Floats = fits[indices[at.frame, _team(fact, at)]]
        return named

    def make() -> Floats:
        table = np.full((len(lineups) + 1, len(at.board.match.players)), np.nan)
        for index, lineup in enumerate(lineups):
            for player, role in lineup.roles.items():
                table[index, player] = role.removeprefix("left_").removeprefix("right_") == word
        return table

    who = fact.arguments[0]
    table = at.board.table((fact.phrase, word), make)
    return np.asarray(table[indices[at.frame, at.team ^ who.side], at.players[who]])


def _intention(word: str, who: Role, at: Moments) -> Floats:
    table = at.board.intention(word)
    if not at.beside_event:
        return table[at.players[who], at.frame]
    track = at.players[who] % len(table) * np.int64(table.shape[1])
    first, last = np.broadcast_arrays(track + np.maximum(at.frame - RUN_UP, 0), track + at.end)
    # `reduceat` also reduces the gaps between the windows, which add up to little only if they are in order.
    order = np.argsort(first, axis=None)
    edges = np.column_stack([first.ravel()[order], last.ravel()[order]]).ravel()
    best = np.empty(first.size, np.float32)
    best[order] = np.fmax.reduceat(table.ravel(), edges)[::2] if first.size else ()
    return np.fmax(best.reshape(first.shape), table.take(last))


def _happened(event: Event, fact: Fact, at: Moments) -> Floats:
    """Whether it began between the end of the step before and the end of this one."""
    table, board = at.board.occurrences[event], at.board
    players, frames = len(board.match.players) + 1, len(board.ball)

    def key(team: Ints, cast: list[Ints]) -> Ints:
        for player in cast:
            team = team * players + player + 1
        return team * frames

    def make() -> Ints:
        return np.sort(
            (key(table.team, list(table.players[: len(fact.arguments)])) + table.start)[~table.failed]
        )

    team = np.full(at.team.shape, EITHER) if event is Event.GOES_OUT else at.team.astype(np.int64)
    team = team if event is Event.GOES_OUT else team ^ side_of(fact)
    # In the frame in which the step before ended, only a kick or a dribble is anything new.
    since = at.since + (at.follows and event not in (*KICKS, Event.DRIBBLES))
    keys, asked = board.table(event, make), key(team, [at.players[role] for role in fact.arguments])
    return (np.searchsorted(keys, asked + at.end, "right") > np.searchsorted(keys, asked + since)).astype("f")


def side_of(event: Fact) -> int:
    return int(event.arguments[0].side) if event.arguments else event.side
