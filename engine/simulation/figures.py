"""The figures by which a simulated team is set against a real one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import norm
from engine.episodes import Episode
from engine.match import RATE, Match
from engine.vocabulary import ActionKind

Side = tuple[Match, Sequence[Episode], int]  # a game, and which of its teams is meant


@dataclass(frozen=True)
class Figures:
    """Over live play, in metres and seconds. Speed and shape are the outfield players'."""

    live: float
    with_ball: float  # of that time
    passes: int  # completed
    shots: int
    speed: float
    length: float
    width: float
    pass_length: float
    possession: float  # how long one lasts

    @property
    def passes_a_minute(self) -> float:
        return 60 * self.passes / max(self.live, 1)

    @property
    def tempo(self) -> float:
        """Passes a minute with the ball."""
        return 60 * self.passes / max(self.with_ball, 1)


def measure(sides: Sequence[Side]) -> Figures:
    speeds, extents, passes, possessions, shots = [], [], [], [], 0
    for match, episodes, team in sides:
        places = match.positions[:, (match.team_of == team) & ~match.keepers]
        speeds.append(norm(np.diff(places, axis=0)[match.live[1:] & match.live[:-1]]).ravel() * RATE)
        low, high = (end.reduce(places[match.live], axis=1, initial=np.nan) for end in (np.fmin, np.fmax))
        extents.append(high - low)
        for episode in (episode for episode in episodes if episode.team == team):
            possessions.append((episode.end + 1 - episode.start) / RATE)
            shots += len(episode.own(ActionKind.SHOT))
            completed = (each for each in episode.own(ActionKind.PASS) if each.completed)
            passes += [norm(match.ball[each.end] - match.ball[each.start]) for each in completed]
    live = sum(int(match.live.sum()) for match, _, _ in sides) / RATE
    samples = (np.concatenate(speeds), *np.concatenate(extents).T, np.array(passes), np.array(possessions))
    means = (np.nansum(each, dtype=float) / max(np.count_nonzero(~np.isnan(each)), 1) for each in samples)
    return Figures(live, round(sum(possessions), 1), len(passes), shots, *(round(float(m), 2) for m in means))
