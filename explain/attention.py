"""The players and moments on which the network's rating of an episode rests."""

import numpy as np

from engine.arrays import or_zero
from engine.episodes import Episode
from engine.match import frames_in
from engine.timeline import Timeline

PLAYERS = 3
MOMENTS = 2
APART = frames_in(2)


def key_players(timeline: Timeline, episode: Episode) -> list[tuple[int, float]]:
    """Of either team, each with his mean share of the attention, the largest first."""
    shares = or_zero(timeline.rated.attention[episode.frames]).mean(axis=0)
    ranked = np.argsort(-shares, kind="stable")[:PLAYERS].tolist()
    return [(player, float(shares[player])) for player in ranked if shares[player] > 0]


def key_moments(timeline: Timeline, episode: Episode) -> list[int]:
    """The frames that later ratings look back to most, in order of time."""
    recall = timeline.rated.recall[episode.frames, episode.team].copy()
    frames: list[int] = []
    while len(frames) < MOMENTS and recall.max() > 1:
        peak = int(recall.argmax())
        frames.append(episode.start + peak)
        recall[max(peak - APART, 0) : peak + APART + 1] = 0
    return sorted(frames)
