"""How the ball rolls and how players move, fitted to logs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, norm, shifted
from engine.episodes import Episode
from engine.league import FOOTBALL, MSL_2016, ROBOCUP_2D, League
from engine.match import RATE, Match
from engine.vocabulary import ActionKind

FEWEST_ROLLS = 60  # frames of passes on their way
SMOOTHEST = 0.98  # some providers draw a pass as a line at one speed
EXTREME = 98  # the percentile that stands for a limit; above it is tracking noise


@dataclass(frozen=True)
class Physics:
    ball_keeps: float  # of its speed, each frame
    hardest_kick: float
    top_speed: float
    acceleration: float

    def rolled(self, frames: Floats) -> Floats:
        """How far a ball goes in so many frames, for each metre a second that it starts with."""
        return (1 - self.ball_keeps**frames) / (1 - self.ball_keeps) / RATE

    def frames_to_roll(self, metres: Floats, speed: Floats) -> Floats:
        """Very many, if it stops short."""
        left = 1 - metres * (1 - self.ball_keeps) * RATE / np.maximum(speed, 1e-6)
        frames: Floats = np.log(np.maximum(left, 1e-4)) / np.log(self.ball_keeps)
        return frames


# What `fit_physics` gives for the logs of three leagues; `make simulation` prints it.
FITTED = {
    ROBOCUP_2D: Physics(ball_keeps=0.939, hardest_kick=30, top_speed=9.9, acceleration=57),
    FOOTBALL: Physics(ball_keeps=0.948, hardest_kick=26, top_speed=6.1, acceleration=5.4),
    MSL_2016: Physics(ball_keeps=0.939, hardest_kick=12, top_speed=3.2, acceleration=7.8),
}


def nearest_fitted(league: League) -> League:
    """A league without logs goes by the people or the robots who have them."""
    return ROBOCUP_2D if league.ball_decay else FOOTBALL if league.people else MSL_2016


def usual_physics(league: League) -> Physics:
    like = nearest_fitted(league)
    known, pace = FITTED[like], league.sprint_speed / like.sprint_speed
    kick = known.hardest_kick * league.pass_speed / like.pass_speed
    return Physics(known.ball_keeps, kick, known.top_speed * pace, known.acceleration * pace)


def fit_physics(games: Sequence[tuple[Match, Sequence[Episode]]]) -> Physics:
    """Of games in one league. With too few passes to go by, it is the league's usual one."""
    league, blur = games[0][0].league, games[0][0].league.ball_blur
    rolls, kicks, speeds, pushes = [np.empty((0, 2))], [], [], []
    for match, episodes in games:
        ball = norm(shifted(match.ball, blur) - match.ball) * RATE / blur
        for action in (action for each in episodes for action in each.own(ActionKind.PASS, ActionKind.SHOT)):
            kicks.append(min(ball[action.start : action.start + blur + 1].max(), league.fastest_ball))
            frames = np.arange(action.start + blur, action.end - 2 * blur)
            rolls.append(np.column_stack([ball[frames], ball[frames + 1]]))
        velocity = (shifted(match.positions, blur) - match.positions) * RATE / blur
        steady = (match.live & shifted(match.live, 2 * blur))[:, None] & ~match.keepers
        speeds.append(norm(velocity)[steady])
        pushes.append(norm(shifted(velocity, blur) - velocity)[steady] * RATE / blur)
    before, after = (rolled := np.concatenate(rolls))[~np.isnan(rolled).any(axis=1)].T
    if len(before) < FEWEST_ROLLS:
        return usual_physics(league)
    samples = np.array(kicks), np.concatenate(speeds), np.concatenate(pushes)
    limits = (np.nanpercentile(each, EXTREME) for each in samples)
    return Physics(*(round(float(each), 3) for each in (min(after.sum() / before.sum(), SMOOTHEST), *limits)))
