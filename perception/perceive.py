"""From a model's outputs to a `Timeline`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, norm
from engine.cache import code_version, digest, keep, look_up
from engine.episodes import Episode, find_episodes
from engine.match import Match
from engine.sparse import Sparse
from engine.timeline import POOR_MOVEMENT, Ratings, Timeline
from engine.vocabulary import BALL_ACTIONS
from perception.heads import movements, sprint_length
from perception.model import Model
from perception.scene import HORIZON, build_scene
from perception.tagging import UNTAGGED, chain_features
from perception.values import advantage, options
from perception.windows import Window, run_windows

LEAST_HALF = np.float32(np.finfo(np.float16).smallest_normal)
BY_FRAME = ("on_ball", "threat", "chance", "recall")
BY_PLAYER = ("receive", "receive_value", "attention", "advantage")
PAIRS = ("threat", "chance", "recall", "forecast", "alternative")
CELL = "cell"

# What the model made of some frames: a row for each `frame`, or for each `CELL` in which a player was seen.
Stretch = dict[str, NDArray[Any]]


def perceive_once(match: Match, episodes: tuple[Episode, ...], model: Model) -> Timeline:
    """Of a match that will not be seen again, and so is not cached."""
    return join(match, episodes, model, _begun(match, episodes, model))


def _begun(match: Match, episodes: tuple[Episode, ...], model: Model) -> Iterator[Stretch]:
    model.warm_up()
    return interpret(match, model, run_windows(build_scene(match, episodes), match.spells, model))


@dataclass(frozen=True, eq=False)
class Perception:
    """A model's view of a match, from the cache if it is there."""

    match: Match
    model: Model

    @cached_property
    def episodes(self) -> tuple[Episode, ...]:
        return find_episodes(self.match)

    @cached_property
    def _version(self) -> bytes:
        code = code_version("engine"), code_version("perception", "numpy", "onnxruntime")
        return digest((*code, self.match, self.model.version))

    @cached_property
    def _coming(self) -> Stretch | Iterator[Stretch]:
        return look_up(Stretch, [self._version]) or _begun(self.match, self.episodes, self.model)

    def begin(self) -> None:
        """Set the network going on other threads, while the caller does other work."""
        _ = self._coming

    @cached_property
    def timeline(self) -> Timeline:
        coming = self._coming
        del vars(self)["_coming"]  # if this is interrupted, the next try must start afresh
        whole = coming if isinstance(coming, dict) else _in_one(coming, self.model)
        if whole is not coming:
            keep(Stretch, [self._version], whole)
        return replace(_timeline(self.match, self.episodes, self.model, whole), version=self._version)


def interpret(match: Match, model: Model, windows: Iterable[Window]) -> Iterator[Stretch]:
    made = movements(match)
    stride = sprint_length(match) * match.signs[:, None]
    for window in windows:
        frames, players, scene, heads = window
        seen = np.flatnonzero(match.seen[frames, players])
        gained, ours = advantage(heads, made[frames, players]), scene.possession[:, None] > 0
        intentions = model.chain.marginals(chain_features(heads, scene))
        # No log labels a keeper's intentions, so the tagger knows nothing of them.
        is_tagged = ~match.keepers[players] & match.ball_seen[frames, None]
        by_player = {
            CELL: np.arange(frames.start, frames.stop)[:, None] * len(match.players) + players,
            "ball_actions": heads.ball_actions,
            "receive": heads.receive,
            "receive_value": heads.receive_value,
            "forecast": match.positions[frames, players] + heads.forecast * stride[players],
            "attention": np.where(ours, heads.attention[:, 0], heads.attention[:, 1]),
            "advantage": gained,
            "alternative": _alternatives(match, window, stride, gained),
            "tags": np.where(is_tagged, model.chain.choose(intentions, model.words), UNTAGGED),
            # Rounded, because numpy is many times slower to make halves of numbers too small for them.
            "intentions": np.rint(intentions * (is_tagged[..., None] / LEAST_HALF)) * LEAST_HALF,
        }
        rows = {
            name: each.reshape(-1, *each.shape[2:]).take(seen, axis=0) for name, each in by_player.items()
        }
        yield rows | {
            "intentions": rows["intentions"].astype(np.float16),
            "frame": np.arange(frames.start, frames.stop),
            "on_ball": (scene.possession < 0).astype(np.float32),
            "threat": heads.threat,
            "chance": heads.chance,
            "recall": heads.recall,
        }


def _alternatives(match: Match, window: Window, stride: Floats, gained: Floats) -> Floats:
    """Only for the poor movements, which are few, taken together as if they were one frame's.

    Running upfield goes with having won the ball, and so always rates well. So an alternative must also
    end nearer to where the ball went.
    """
    rows, columns = poor = np.nonzero(gained <= POOR_MOVEMENT)
    frames, players, heads = window.frames.start + rows, window.players[columns], window.heads
    mixtures = {name: getattr(heads, name)[poor][None] for name in ("weights", "means", "spreads", "values")}
    here, ball = match.positions[frames, players], match.ball[frames + HORIZON]
    destinations, gains, possible = options(heads._replace(**mixtures), here, stride[players], match.league)
    possible &= norm(destinations - ball[:, None]) < match.ball_gaps[frames + HORIZON, players][:, None]
    possible &= gains >= gained[poor][:, None] - POOR_MOVEMENT
    best = destinations[np.arange(len(rows)), np.where(possible, gains, -np.inf).argmax(axis=1)]
    alternatives = np.full((*gained.shape, 2), np.nan, np.float32)
    alternatives[poor] = np.where(possible.any(axis=1, keepdims=True), best, np.nan)
    return alternatives


def join(match: Match, episodes: tuple[Episode, ...], model: Model, stretches: Iterable[Stretch]) -> Timeline:
    return _timeline(match, episodes, model, _in_one(stretches, model))


def _in_one(stretches: Iterable[Stretch], model: Model) -> Stretch:
    """The first row stands for every frame and cell that the model did not rate."""
    shapes = (
        dict.fromkeys([*BY_PLAYER, "on_ball"], ())
        | dict.fromkeys(PAIRS, (2,))
        | {"ball_actions": (len(BALL_ACTIONS),)}
    )
    blank: Stretch = {name: np.full((1, *shape), np.nan, np.float32) for name, shape in shapes.items()}
    blank |= {
        "intentions": np.zeros((1, len(model.words)), np.float16),
        "tags": np.array([UNTAGGED], np.int8),
    }
    parts = [blank | dict.fromkeys(("frame", CELL), np.empty(0, int)), *stretches]
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def _timeline(match: Match, episodes: tuple[Episode, ...], model: Model, whole: Stretch) -> Timeline:
    frames, cells = np.zeros(len(match.time), np.int32), np.zeros(match.seen.shape, np.int32)
    for rows, places in ((frames, whole["frame"]), (cells, whole[CELL])):
        rows.reshape(-1)[places] = np.arange(1, len(places) + 1)
    ratings: dict[str, Any] = {name: whole[name][frames] for name in BY_FRAME}
    ratings |= {name: whole[name].take(cells) for name in BY_PLAYER}
    ratings |= {name: Sparse(cells, whole[name]) for name in ("ball_actions", "forecast", "alternative")}
    intentions, tags = Sparse(cells, whole["intentions"]), whole["tags"].take(cells)
    return Timeline(match, episodes, intentions, tags, model.words, Ratings(**ratings))
