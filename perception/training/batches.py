"""Random stretches of play, varied so that the network does not learn one league's habits by heart."""

import numpy as np
import torch
from torch import Tensor

from engine.arrays import Bools, Floats
from engine.readers.labels import UNLABELLED
from engine.vocabulary import MOVES
from perception.scene import Scene
from perception.training.games import Game
from perception.training.targets import Targets

CROP = 56  # frames
THINNED = 0.12  # share of crops that lose players who are off the ball
NOISY = 0.15
SCENE_BY_PLAYER = ("place", "velocity", "home", "seen", "holder", "side", "keeper")
TARGETS_BY_PLAYER = ("moves", "ball_actions", "receives", "movement", "tags")
MIRROR = np.array([1, -1], np.float32)
# The last entry keeps UNLABELLED as it is.
MIRRORED_MOVES = np.array([0, 1, *range(len(MOVES) - 1, 1, -1), UNLABELLED])


class Sampler:
    def __init__(self, games: list[Game], seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.spells = [(game, spell) for game in games for spell in game.match.spells]
        lengths = np.array([spell.end + 1 - spell.start for _, spell in self.spells])
        self.frames = int(lengths.sum())
        self.shares = lengths / self.frames
        self.players = max(len(game.match.players) for game in games)

    def batch(self, size: int) -> tuple[list[Tensor], dict[str, Tensor]]:
        scenes, targets = zip(*(self._crop() for _ in range(size)), strict=True)
        inputs, wanted = (
            [torch.from_numpy(np.stack(f)) for f in zip(*part, strict=True)] for part in (scenes, targets)
        )
        return inputs, dict(zip(Targets._fields, wanted, strict=True))

    def _crop(self) -> tuple[Scene, Targets]:
        game, spell = self.spells[self.rng.choice(len(self.spells), p=self.shares)]
        # Crops may overhang the spell, so that its first and last frames are seen as often as the others.
        start = self.rng.integers(spell.start - CROP // 2, max(spell.end - CROP // 2, spell.start) + 1)
        frames = max(int(start), spell.start) + np.arange(CROP)
        inside = np.minimum(frames, spell.end)
        scene, targets = game.scene.at(inside), Targets._make(values[inside] for values in game.targets)
        scene, targets = _with_players(scene, targets, self.players)
        present = np.arange(self.players) < len(game.match.players)
        if self.rng.random() < THINNED:
            on_ball = (scene.holder + targets.receives).any(axis=0)
            present &= on_ball | (self.rng.random(self.players) < self.rng.uniform(0.3, 0.9))
        scene = scene._replace(seen=scene.seen * present, holder=scene.holder * present)
        if self.rng.random() < NOISY:
            scene = self._blurred(scene)
        targets = _only(targets, frames <= spell.end, present)
        return _mirrored(scene, targets) if self.rng.random() < 0.5 else (scene, targets)

    def _blurred(self, scene: Scene) -> Scene:
        """As from a camera or a robot's own senses, and with players who do not run flat out."""
        pace = np.float32(self.rng.uniform(0.6, 1))

        def noisy(values: Floats, spread: float) -> Floats:
            return values + spread * self.rng.standard_normal(values.shape, np.float32)

        return scene._replace(
            place=noisy(scene.place, 0.003),
            velocity=noisy(pace * scene.velocity, 0.03),
            ball=noisy(scene.ball, 0.004),
            ball_velocity=noisy(pace * scene.ball_velocity, 0.08),
        )


def _with_players(scene: Scene, targets: Targets, count: int) -> tuple[Scene, Targets]:
    """Padded with copies to `count` players, so that games of any size share a batch."""
    columns = np.arange(count) % scene.seen.shape[1]
    return (
        scene._replace(**{name: getattr(scene, name)[:, columns] for name in SCENE_BY_PLAYER}),
        targets._replace(**{name: getattr(targets, name)[:, columns] for name in TARGETS_BY_PLAYER}),
    )


def _only(targets: Targets, frames: Bools, players: Bools) -> Targets:
    taught = frames[:, None] & players
    return targets._replace(
        moves=np.where(taught, targets.moves, UNLABELLED),
        ball_actions=np.where(taught, targets.ball_actions, UNLABELLED),
        tags=np.where(taught, targets.tags, UNLABELLED),
        receives=targets.receives * taught,
        movement=np.where(taught[..., None], targets.movement, np.nan),
        rewards=np.where(frames[:, None, None], targets.rewards, np.nan),
    )


def _mirrored(scene: Scene, targets: Targets) -> tuple[Scene, Targets]:
    vectors = ("place", "velocity", "home", "ball", "ball_velocity")
    return (
        scene._replace(**{name: getattr(scene, name) * MIRROR for name in vectors}),
        targets._replace(moves=MIRRORED_MOVES[targets.moves], movement=targets.movement * MIRROR),
    )
