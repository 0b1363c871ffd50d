"""Space Occupation Gain, after Fernández and Bornn (2018), to set beside the network's ratings.

They learn the value of a place from defenders' positions; here it depends only on the ball and the goal.
"""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, norm, or_zero, shifted
from engine.episodes import Episode
from engine.match import RATE, Match, attack_sign, frames_in

STEP = frames_in(1)
WITHIN = 3  # steps
LEAST_GAIN = 0.02
RADIUS = (4.0, 10.0)  # metres of influence on a full-size pitch, at the ball and far from it
FAR_FROM_BALL = 18.0


def space_gains(match: Match, episodes: Sequence[Episode]) -> Floats:
    """`(player,)` each one's summed gains in the quality of the space held, while the team had the ball."""
    velocity = or_zero(shifted(match.positions, 2) - shifted(match.positions, -2)) * RATE / 4
    gains = np.zeros(len(match.players))
    for episode in episodes:
        frames = np.arange(episode.start, episode.end + 1, STEP)
        if len(frames) > WITHIN:
            quality = _quality(
                match, episode.team, match.positions[frames], velocity[frames], match.ball[frames]
            )
            later = (
                sum(quality[ahead : len(frames) - WITHIN + ahead] for ahead in range(1, WITHIN + 1)) / WITHIN
            )
            gained = or_zero(later - quality[:-WITHIN]) * (match.team_of == episode.team)
            gains += np.where(gained >= LEAST_GAIN, gained, 0).sum(axis=0)
    return gains


def _quality(match: Match, team: int, places: Floats, velocity: Floats, ball: Floats) -> Floats:
    """`(frame, player)` the team's control of the place where each player stands, times its value."""
    league = match.league
    to_ball = norm(places - ball[:, None]) / league.scaled(1)
    radius = league.scaled(1) * np.interp((to_ball / FAR_FROM_BALL) ** 3, (0, 1), RADIUS)
    speed = norm(velocity)
    stretch = np.minimum(speed / (1.6 * league.sprint_speed), 0.9) ** 2
    heading = np.where(speed[..., None] > 0, velocity / np.maximum(speed, 1e-6)[..., None], (1, 0))
    offsets = places[:, :, None] - (places + velocity / 2)[:, None]  # (frame, place, player, xy)
    along = (offsets * heading[:, None]).sum(axis=3) / (radius * (1 + stretch) / 2)[:, None]
    across = (offsets[..., ::-1] * (1, -1) * heading[:, None]).sum(axis=3) / (radius * (1 - stretch) / 2)[
        :, None
    ]
    influence = or_zero(np.exp(-(along**2 + across**2) / 2))
    control = 1 / (1 + np.exp(-influence @ np.where(match.team_of == team, 1, -1)))
    nearness = 1 - norm(attack_sign(team) * places - league.goal) / np.hypot(league.length, league.width / 2)
    quality: Floats = control * nearness * np.exp(-to_ball / 40)
    return quality
