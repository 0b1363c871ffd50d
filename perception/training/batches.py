"""Random stretches of play, varied so that the network does not learn one league's habits by heart."""

import numpy as np
import torch
from torch import Tensor

from engine.arrays import Bools, Floats, Ints
from engine.readers.labels import UNLABELLED
from engine.vocabulary import DIRECTIONS
from perception.scene import VECTORS, Scene
from perception.training.games import Game
from perception.training.targets import Targets

CROP = 56  # frames
MOST_PLAYERS = 22
THINNED = 0.12  # share of crops that lose players who are off the ball
NOISY = 0.12
MIRROR = np.array([1, -1], np.float32)
# The last entry keeps UNLABELLED as it is.
MIRRORED_DIRECTIONS = np.array([*(-np.arange(len(DIRECTIONS)) % len(DIRECTIONS)), UNLABELLED])
MIRRORED_MOVES = np.array([0, *(MIRRORED_DIRECTIONS[:-1] + 1), UNLABELLED])

Batch = tuple[list[Tensor], dict[str, Tensor]]


class Sampler:
    def __init__(self, games: list[Game]) -> None:
        self.spells = [(game, spell) for game in games for spell in game.spells]
        lengths = np.array([(spell.end + 1 - spell.start) * game.weight for game, spell in self.spells])
        self.frames = int(lengths.sum())
        self.shares = lengths / lengths.sum()
        self.players = min(max(len(game.match.players) for game in games), MOST_PLAYERS)

    def batch(self, size: int, rng: np.random.Generator) -> Batch:
        scenes, targets = zip(*(self._crop(rng) for _ in range(size)), strict=True)
        inputs, wanted = (
            [torch.from_numpy(np.stack(f)) for f in zip(*part, strict=True)] for part in (scenes, targets)
        )
        return inputs, dict(zip(Targets._fields, wanted, strict=True))

    def _crop(self, rng: np.random.Generator) -> tuple[Scene, Targets]:
        game, spell = self.spells[rng.choice(len(self.spells), p=self.shares)]
        # Crops may overhang the spell, so that its first and last frames are seen as often as the others.
        start = rng.integers(spell.start - CROP // 2, max(spell.end - CROP // 2, spell.start) + 1)
        frames = max(int(start), spell.start) + np.arange(CROP)
        inside = np.minimum(frames, spell.end)
        # Games of any size share a batch: the players seen most, padded with copies who count as absent.
        columns = np.resize(np.argsort(-game.match.seen[inside].sum(axis=0), kind="stable"), self.players)
        scene, targets = game.scene.at(inside).of(columns), game.targets.of(inside, columns)
        present = np.arange(self.players) < len(game.match.players)
        if rng.random() < THINNED:
            on_ball = (scene.holder + targets.receives).any(axis=0)
            present &= on_ball | (rng.random(self.players) < rng.uniform(0.3, 0.9))
        scene = scene._replace(seen=scene.seen * present, holder=scene.holder * present)
        if rng.random() < NOISY:
            scene = _blurred(scene, rng)
        targets = _only(targets, frames <= spell.end, present)
        return _mirrored(scene, targets) if rng.random() < 0.5 else (scene, targets)


def _blurred(scene: Scene, rng: np.random.Generator) -> Scene:
    """As from a camera or a robot's own senses."""

    def noisy(values: Floats, spread: float) -> Floats:
        return values + spread * rng.standard_normal(values.shape, np.float32)

    spreads = {
        "place": 0.002,
        "velocity": 0.03,
        "push": 0.05,
        "coming": 0.04,
        "ball": 0.004,
        "ball_velocity": 0.08,
    }
    context = np.maximum(scene.context, np.array([0, 1, 0, 0], np.float32))
    return scene._replace(
        context=context, **{name: noisy(getattr(scene, name), s) for name, s in spreads.items()}
    )


def _only(targets: Targets, frames: Bools, players: Bools) -> Targets:
    taught = frames[:, None] & players

    def labels(indices: Ints) -> Ints:
        return np.where(taught, indices, UNLABELLED).astype(np.int64)

    return targets._replace(
        rewards=np.where(frames[:, None, None], targets.rewards, np.nan),
        outlook=np.where(frames[:, None, None], targets.outlook, np.nan),
        moves=labels(targets.moves),
        ball_actions=labels(targets.ball_actions),
        directions=labels(targets.directions),
        lengths=labels(targets.lengths),
        tags=labels(targets.tags),
        receives=targets.receives * taught,
        movement=np.where(taught[..., None], targets.movement, np.nan),
    )


def _mirrored(scene: Scene, targets: Targets) -> tuple[Scene, Targets]:
    return (
        scene._replace(**{name: getattr(scene, name) * MIRROR for name in VECTORS}),
        targets._replace(
            moves=MIRRORED_MOVES[targets.moves],
            directions=MIRRORED_DIRECTIONS[targets.directions],
            movement=targets.movement * MIRROR,
        ),
    )
