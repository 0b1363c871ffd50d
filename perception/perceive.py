"""Run a model over a match's live play."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields

import numpy as np

from engine.arrays import Floats, Ints
from engine.cache import cached, code_version, digest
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


@dataclass(frozen=True)
class Stretch:
    """What the model made of some frames in a row, for the players who were seen in them."""

    start: int
    players: Ints
    ratings: Ratings
    intentions: Floats


def perceive(match: Match, episodes: tuple[Episode, ...], model: Model) -> Timeline:
    versions = code_version("engine"), code_version("perception", "numpy", "onnxruntime")
    depends_on = (*versions, digest(match), digest((model.onnx, model.crf)))
    stretches = cached(list[Stretch], depends_on, lambda: list(_stretches(match, model)))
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
    for stretch in stretches:
        frames = slice(stretch.start, stretch.start + len(stretch.intentions))
        intentions[frames, stretch.players] = stretch.intentions
        for name in (field.name for field in fields(Ratings)):
            columns = slice(None) if name in ("threat", "chance") else stretch.players
            getattr(ratings, name)[frames, columns] = getattr(stretch.ratings, name)
    return Timeline(match, episodes, intentions, ratings=ratings)


def _stretches(match: Match, model: Model) -> Iterator[Stretch]:
    made = movements(match)
    stride = sprint_length(match) * match.signs[:, None]
    for frames, players, scene, heads in run_windows(match, model):
        intentions = model.crf.marginals(crf_features(heads, scene)).astype(np.float16)
        ratings = Ratings(
            threat=heads.threat,
            chance=heads.chance,
            moves=heads.moves,
            ball_actions=heads.ball_actions,
            receive=heads.receive,
            forecast=match.positions[frames, players] + expected_movement(heads) * stride[players],
            attention=np.where(scene.possession[:, None] > 0, heads.attention[:, 0], heads.attention[:, 1]),
            advantage=advantage(heads, made[frames, players]),
        )
        unseen = ~match.seen[frames, players]
        for values in (ratings.moves, ratings.ball_actions, ratings.receive, ratings.attention):
            values[unseen] = np.nan
        # No log labels a keeper's intentions, so the tagger knows nothing of them.
        intentions[unseen | match.keepers[players] | ~match.ball_seen[frames, None]] = 0
        yield Stretch(frames.start, players, ratings, intentions)


def run_windows(match: Match, model: Model) -> Iterator[tuple[slice, Ints, Scene, Heads]]:
    """The network's output for all live play and the players in view, a spell or part of one at a time."""
    whole = build_scene(match)
    windows = [
        (max(start - WARM_UP, spell.start), start, min(start + WINDOW, spell.end + 1))
        for spell in match.spells
        for start in range(spell.start, spell.end + 1, WINDOW)
    ]

    def run(window: tuple[int, int, int]) -> tuple[slice, Ints, Scene, Heads]:
        first, start, stop = window
        in_view = match.seen[first:stop].any(axis=0)
        players = np.flatnonzero(in_view) if in_view.any() else np.arange(1)
        scene = whole.at(np.arange(first, stop)).of(players)
        heads = Heads(*(values[start - first :] for values in model.run(scene)))
        return slice(start, stop), players, scene.at(np.arange(start - first, stop - first)), heads

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as threads:
        for batch in range(0, len(windows), IN_FLIGHT):
            yield from threads.map(run, windows[batch : batch + IN_FLIGHT])
