"""Run a model over a match's live play."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from engine.arrays import Floats
from engine.episodes import Episode
from engine.match import Match, frames_in
from engine.timeline import Ratings, Timeline
from engine.vocabulary import BALL_ACTIONS, INTENTION_WORDS, MOVES
from perception.crf import crf_features
from perception.heads import Heads, advantage, expected_movement, movements, sprint_length
from perception.model import Model
from perception.scene import Scene, build_scene

WINDOW = frames_in(60)  # attention over frames takes memory with the square of this
WARM_UP = frames_in(5)
MAX_THREADS = 4
IN_FLIGHT = 32  # windows whose outputs may wait in memory


def perceive(match: Match, episodes: tuple[Episode, ...], model: Model) -> Timeline:
    frame_count, player_count = match.seen.shape

    def unknown(*shape: int) -> Floats:
        return np.full((frame_count, *shape), np.nan, np.float32)

    ratings = Ratings(
        threat=unknown(2),
        chance=unknown(2),
        moves=unknown(player_count, len(MOVES)),
        ball_actions=unknown(player_count, len(BALL_ACTIONS)),
        receive=unknown(player_count),
        forecast=unknown(player_count, 2),
        attention=unknown(player_count),
        advantage=unknown(player_count),
    )
    intentions = np.zeros((frame_count, player_count, len(INTENTION_WORDS)), np.float16)
    made = movements(match)
    stride = sprint_length(match) * match.signs[:, None]
    for frames, scene, heads in run_windows(match, model):
        ratings.threat[frames], ratings.chance[frames] = heads.threat, heads.chance
        ratings.moves[frames], ratings.ball_actions[frames] = heads.moves, heads.ball_actions
        ratings.receive[frames] = heads.receive
        ratings.forecast[frames] = match.positions[frames] + expected_movement(heads) * stride
        ratings.attention[frames] = np.where(scene.possession[:, None] > 0, *heads.attention.swapaxes(0, 1))
        ratings.advantage[frames] = advantage(heads, made[frames])
        intentions[frames] = model.crf.marginals(crf_features(heads, scene))
    for values in (ratings.moves, ratings.ball_actions, ratings.receive, ratings.attention):
        values[~match.seen] = np.nan
    # No log labels a keeper's intentions, so the tagger knows nothing of them.
    intentions[~match.seen | match.keepers | ~match.ball_seen[:, None]] = 0
    return Timeline(match, episodes, intentions, ratings=ratings)


def run_windows(match: Match, model: Model) -> Iterator[tuple[slice, Scene, Heads]]:
    """The network's output for all live play, a spell at a time. A long spell comes in parts."""
    whole = build_scene(match)
    windows = [
        (max(start - WARM_UP, spell.start), start, min(start + WINDOW, spell.end + 1))
        for spell in match.spells
        for start in range(spell.start, spell.end + 1, WINDOW)
    ]

    def run(window: tuple[int, int, int]) -> tuple[slice, Scene, Heads]:
        first, start, stop = window
        heads = model.run(whole.at(np.arange(first, stop)))
        return (
            slice(start, stop),
            whole.at(np.arange(start, stop)),
            Heads(*(v[start - first :] for v in heads)),
        )

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as threads:
        for batch in range(0, len(windows), IN_FLIGHT):
            yield from threads.map(run, windows[batch : batch + IN_FLIGHT])
