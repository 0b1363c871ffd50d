"""The state of play around the ball: the MSL paper's Table 4."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints, norm
from engine.match import Match
from engine.situation.phases import around_ball

SHADOW = 0.1  # metres that an opponent's reach grows for each metre that the ball has to travel
AIM_POINTS = np.array([-0.4, 0, 0.4])  # goal widths from the middle


@dataclass(frozen=True)
class Features:
    """For some moments, each seen by one player. Only players who were seen count."""

    ball: Floats  # (moment, xy) as the player's team sees the pitch
    goal_distance: Floats
    free_path_to_goal: Bools  # no outfield opponent is in the way to some part of the goal
    nearest_team_mate: Floats  # from the ball; infinite if none is seen
    free_team_mates: Bools  # (moment, player) no opponent is in the way
    team_mates_near: Ints
    opponents_near: Ints
    opponents_seen: Ints


def features_at(match: Match, frames: Ints, players: Ints) -> Features:
    league = match.league
    sign = match.signs[players][:, None]
    ball = sign * match.ball[frames]
    offsets = sign[:, None] * match.positions[frames] - ball[:, None]
    gaps = match.ball_gaps[frames]
    opponents = (match.team_of != match.team_of[players][:, None]) & match.seen[frames]
    mates = (match.team_of == match.team_of[players][:, None]) & match.seen[frames]
    mates[np.arange(len(players)), players] = False
    goal = league.goal + AIM_POINTS[:, None] * (0, league.goal_width)
    to_goal = _free(goal - ball[:, None], offsets, opponents & ~match.keepers, league.reach)
    near = gaps <= around_ball(league)
    return Features(
        ball=ball,
        goal_distance=norm(league.goal - ball),
        free_path_to_goal=to_goal.sum(axis=1) > 0,
        nearest_team_mate=np.where(mates, gaps, np.inf).min(axis=1),
        free_team_mates=_free(offsets, offsets, opponents, league.reach) & mates,
        team_mates_near=(near & mates).sum(axis=1),
        opponents_near=(near & opponents).sum(axis=1),
        opponents_seen=opponents.sum(axis=1),
    )


def _free(targets: Floats, offsets: Floats, blockers: Bools, reach: float) -> Bools:
    """`(moment, target)` from `(moment, target, xy)` and `(moment, player, xy)`, measured from the ball."""
    length = norm(targets)[..., None]
    heading = targets / np.maximum(length, 1e-6)
    along = heading @ offsets.swapaxes(1, 2)
    aside = np.abs((heading[..., ::-1] * np.array([-1, 1], heading.dtype)) @ offsets.swapaxes(1, 2))
    in_the_way = (along > 0) & (along < length) & (aside < reach / 2 + SHADOW * along) & blockers[:, None]
    return np.asarray(~in_the_way.any(axis=2))
