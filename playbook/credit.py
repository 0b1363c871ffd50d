"""How well a clause holds, from 0 to 1. Every bound is soft, and earns half credit exactly on it."""

from collections.abc import Sequence
from math import sqrt, tanh

import numpy as np

from engine.arrays import Floats, norm, sigmoid
from engine.league import League
from engine.match import RATE, attack_sign
from engine.timeline import Timeline
from engine.vocabulary import State
from grammar.plays import Clause, Zone

SIGHTING = 0.5
SINKS = 0.25  # a clause below this puts `score` under SIGHTING, however well the others fit
UNSEEN = 0.5  # neither true nor false
SOFTNESS = 0.07  # of a bound on time or distance, as a share of that bound
PLACE_SOFTNESS = 0.008  # of a line on the pitch, as a share of the pitch


def score(credits: Sequence[float]) -> float:
    """The geometric mean of the worst clause and the average one, so a play's length does not matter."""
    return sqrt(min(credits) * sum(credits) / len(credits))


def time_credit(frames: int, within: float) -> float:
    return 0.5 + 0.5 * tanh((within - frames / RATE) / max(SOFTNESS * within, 0.02) / 2)


def state_credit(
    timeline: Timeline, clause: Clause, players: Sequence[int], frames: slice, mirrored: bool
) -> Floats:
    """`(frame,)` for a state about these players."""
    match, player = timeline.match, players[0]
    if clause.sentence is State.KEEPER:
        return np.full(frames.stop - frames.start, float(match.players[player].keeper))
    if clause.sentence is State.TRIES_TO:
        probability = timeline.probability(clause.intention, player, frames)
        return np.where(match.seen[frames, player] & match.ball_seen[frames], probability, UNSEEN)
    credit = sigmoid(_margin(timeline, clause, players, frames, mirrored))
    return np.where(np.isnan(credit), UNSEEN, credit)


def _margin(
    timeline: Timeline, clause: Clause, players: Sequence[int], frames: slice, mirrored: bool
) -> Floats:
    """How far inside its bound the clause is, in units of the bound's softness."""
    match = timeline.match
    league, team = match.league, match.players[players[0]].team
    here, there = (
        attack_sign(team) * match.positions[frames, player] for player in (players[0], players[-1])
    )
    limit = clause.distance.metres(league)
    blur, line_blur = max(SOFTNESS * limit, 0.01), PLACE_SOFTNESS * league.length
    margin: Floats
    match clause.sentence:
        case State.IN_ZONE:
            margin = zone_margin(clause.zone, here * (1, -1) if mirrored else here, league) / PLACE_SOFTNESS
        case State.NEAR | State.FAR:
            margin = (limit - norm(here - there)) / blur
        case State.AHEAD | State.BEHIND:
            margin = (here[:, 0] - there[:, 0]) / line_blur
        case State.OUTSIDE:
            margin = (here[:, 1] - there[:, 1]) * np.sign(there[:, 1]) / line_blur
        case State.BEYOND_DEFENCE:
            margin = (here[:, 0] - match.defensive_line(1 - team, frames)) / line_blur
        case _:
            opponents = attack_sign(team) * match.positions[frames, match.squad(1 - team)]
            margin = (limit - np.fmin.reduce(norm(opponents - here[:, None]), axis=1, initial=np.nan)) / blur
    return -margin if clause.sentence in (State.FAR, State.BEHIND, State.FREE) else margin


def zone_margin(zone: Zone, places: Floats, league: League) -> Floats:
    """How far inside the zone each `(place, xy)` is, as a share of the pitch.

    An edge on the pitch's own line is no bound: a player just off the pitch is still on the wing.
    """
    x, y = 0.5 + places[:, 0] / league.length, 0.5 - places[:, 1] / league.width
    margin: Floats = x * 0 + 1  # NaN where unseen
    for share, (low, high) in ((x, zone.x), (y, zone.y)):
        if low > 0:
            margin = np.minimum(margin, share - low)
        if high < 1:
            margin = np.minimum(margin, high - share)
    return margin
