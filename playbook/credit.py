"""How well a clause holds, from 0 to 1. Every bound is soft, and earns half credit exactly on it."""

from dataclasses import replace
from functools import reduce
from math import ceil, floor, log

import numpy as np

from engine.arrays import Bools, Floats, Ints, sigmoid
from engine.match import NOBODY, RATE, frames_in
from grammar.clauses import (
    AllOf,
    Amount,
    AnyOf,
    Count,
    Fact,
    Formula,
    Not,
    Outnumber,
    Timing,
    free_roles,
)
from playbook.geometry import Moments
from playbook.measuring import SOFTNESS, truth

SIGHTING = 0.5
SINKS = 0.25  # a clause below this puts `score` under SIGHTING, however well the others fit
UNSEEN = np.float32(0.5)  # neither true nor false
SAMPLES = frames_in(0.5)  # between the moments at which a lasting state or a picture is judged
PICTURE = frames_in(2)


def score(worst: Floats, mean: Floats) -> Floats:
    """The geometric mean of the worst clause and the average one, so a play's length does not matter."""
    return np.sqrt(worst * mean)


def _time_softness(within: float) -> float:
    return max(SOFTNESS * within, 0.02)


def time_credit(frames: Ints, within: float) -> Floats:
    return sigmoid((within - frames / RATE) / _time_softness(within))


def longest_wait(within: float) -> int:
    """Frames after which a time limit has sunk the play."""
    return ceil(RATE * (within + _time_softness(within) * log(1 / SINKS - 1)))


def credit(formula: Formula, at: Moments) -> Floats:
    match formula:
        case Fact():
            known = truth(formula, at)
            return np.where(np.isnan(known), UNSEEN, known)
        case Not():
            return 1 - credit(formula.body, at)
        case AllOf() | AnyOf():
            join = np.minimum if isinstance(formula, AllOf) else np.maximum
            return reduce(join, (credit(part, at) for part in formula.parts))
        case Count():
            return _count(formula, at)
        case Outnumber():
            more, fewer = (np.sort(each_player(side, at), axis=-1) for side in (formula.more, formula.fewer))
            margins: Floats = np.minimum(more, 1 - fewer).max(axis=-1)
            return margins
    join = np.maximum if formula.timing is Timing.LATELY else np.minimum
    return reduce(join, (credit(formula.body, moment) for moment in moments_of(formula.timing, at)))


def moments_of(timing: Timing, at: Moments) -> list[Moments]:
    if timing is Timing.AT_END:
        return [at.at(at.end)]
    moment = replace(at, beside_event=False)
    if timing is Timing.LATELY:
        return [moment.at(at.frame - before) for before in range(0, PICTURE + 1, SAMPLES)]
    later = range(0, int((at.end - at.start).max(initial=0)) + SAMPLES, SAMPLES)
    return [moment.at(np.minimum(at.start + after, at.end)) for after in later]


def counted_players(count: Count, at: Moments) -> tuple[Moments, Bools, Bools]:
    """The moments with one more axis for the players, which of those are in view, and which are counted."""
    each = at.for_each(count.who)
    players = each.players[count.who]
    in_view = (players != NOBODY) & (at.board.match.keepers[players] if count.who.keeper else True)
    counted = in_view
    for other in (role for role in free_roles(count) if role.side == count.who.side):
        counted = counted & (players != each.players[other])
    return each, in_view, counted


def each_player(count: Count, at: Moments) -> Floats:
    """`(..., slot)` the body's credit for each player who is counted, and 0 for the rest."""
    each, in_view, counted = counted_players(count, at)
    credits: Floats = np.where(counted, credit(count.body, each), np.float32(0))
    return np.where(in_view.any(axis=-1, keepdims=True), credits, UNSEEN)


def count_bounds(count: Count, team_size: int) -> tuple[int, int | None]:
    def players(amount: Amount) -> float:
        return round(amount.figure * (team_size / 100 if amount.unit else 1), 6)

    return ceil(players(count.least)) if count.least else 0, floor(
        players(count.most)
    ) if count.most else None


def _count(count: Count, at: Moments) -> Floats:
    credits, (least, most) = each_player(count, at), count_bounds(count, at.board.league.team_size)

    def at_least(number: int) -> Floats:
        if not 0 < number <= credits.shape[-1]:
            return np.full(credits.shape[:-1], number <= 0, np.float32)
        highest: Floats = credits.max(axis=-1) if number == 1 else np.sort(credits, axis=-1)[..., -number]
        return highest

    return at_least(least) if most is None else np.minimum(at_least(least), 1 - at_least(most + 1))
