"""A fitted linear-chain CRF, decoded for many players at once without CRFsuite."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, norm
from engine.vocabulary import BALL_ACTIONS, INTENTION_WORDS
from perception.heads import Heads
from perception.scene import Scene

FLOOR = 6.0  # the tagging head's log-probabilities count from -FLOOR, which keeps the features sparse
FEATURES = (
    *(f"tag:{word}" for word in INTENTION_WORDS),
    *(f"action:{action}" for action in BALL_ACTIONS),
    "in_reach",
    "team_has_ball",
    "speed",
)


def crf_features(heads: Heads, scene: Scene) -> Floats:
    """`(frame, player, FEATURES)`, none negative."""
    in_reach = norm(scene.place - scene.ball[:, None]) <= scene.reach[:, None]
    geometry = np.stack([in_reach, scene.side == scene.possession[:, None], norm(scene.velocity)], axis=2)
    return np.concatenate([np.maximum(heads.tags / FLOOR + 1, 0), heads.ball_actions, geometry], axis=2)


@dataclass(frozen=True, eq=False)
class Crf:
    states: Floats  # (feature, word)
    transitions: Floats  # (word, next word)

    def marginals(self, features: Floats) -> Floats:
        """`(frame, player, word)` probabilities, by the forward-backward algorithm."""
        scores = (features.reshape(-1, len(self.states)) @ self.states).reshape(*features.shape[:2], -1)
        emissions = np.exp(scores - scores.max(axis=2, keepdims=True))
        steps = np.exp(self.transitions)
        forward, backward = emissions.copy(), np.ones_like(emissions)
        for frame in range(1, len(emissions)):
            forward[frame] *= _normalised(forward[frame - 1] @ steps)
            backward[-frame - 1] = _normalised((emissions[-frame] * backward[-frame]) @ steps.T)
        return _normalised(forward * backward)


def _normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
