"""A linear chain over each player's intentions, decoded for many players at once.

CRFsuite's CRF and hmmlearn's HMM both come down to these weights, so running either needs neither library.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, latest, norm
from engine.match import frames_in
from engine.vocabulary import BALL_ACTIONS, intention
from perception.heads import Heads
from perception.scene import Scene

FLOOR = 6.0  # the tagging head's log-probabilities count from -FLOOR, which keeps the features sparse
GEOMETRY = ("in_reach", "team_has_ball", "speed", "always")
SHORTEST_SPAN = frames_in(0.3)
UNTAGGED = -1


def feature_names(words: Sequence[str]) -> list[str]:
    return [*(f"tag:{word}" for word in words), *(f"action:{action}" for action in BALL_ACTIONS), *GEOMETRY]


def chain_features(heads: Heads, scene: Scene) -> Floats:
    """`(frame, player, feature)`, none negative."""
    in_reach = norm(scene.place - scene.ball[:, None]) <= scene.reach[:, None]
    geometry = [
        in_reach,
        scene.side == scene.possession[:, None],
        norm(scene.velocity),
        np.ones_like(scene.seen),
    ]
    return np.concatenate(
        [np.maximum(heads.tags / FLOOR + 1, 0), heads.ball_actions, np.stack(geometry, 2)], 2
    )


@dataclass(frozen=True, eq=False)
class Chain:
    states: Floats  # (feature, word)
    transitions: Floats  # (word, next word)
    emphasis: Floats  # (word,) what each probability is multiplied by when one word must be chosen
    unlearned: Floats  # (word,) 1 where the labels were too few, so the tagging head's probability stands

    def marginals(self, features: Floats) -> Floats:
        """`(frame, player, word)` probabilities, by the forward-backward algorithm."""
        scores = (features.reshape(-1, len(self.states)) @ self.states).reshape(*features.shape[:2], -1)
        emissions = np.exp(np.maximum(scores - scores.max(axis=2, keepdims=True), -30))
        steps = np.exp(self.transitions)
        forward, backward = emissions.copy(), np.ones_like(emissions)
        for frame in range(1, len(emissions)):
            forward[frame] *= _normalised(forward[frame - 1] @ steps)
            backward[-frame - 1] = _normalised((emissions[-frame] * backward[-frame]) @ steps.T)
        learned = _normalised(_normalised(forward) * backward) * (1 - self.unlearned)
        given = _normalised(np.exp(FLOOR * features[..., : len(steps)]) - 1) * self.unlearned
        return _normalised(learned * (1 - given.sum(axis=2, keepdims=True)) + given + 1e-12)

    def choose(self, probabilities: Floats, words: Sequence[str]) -> Ints:
        """`(frame, player)` a word each. One that would only flicker in the middle of another is dropped."""
        tags = (probabilities * self.emphasis).argmax(axis=2).T
        begins = np.diff(tags, axis=1, prepend=UNTAGGED).ravel() != 0
        spans, lengths = tags.ravel()[begins], np.diff(np.flatnonzero(begins), append=tags.size)
        momentary = np.array([intention(word).momentary for word in words])
        before, after = np.roll(spans, 1), np.roll(spans, -1)
        flickers = (lengths < SHORTEST_SPAN) & (before == after) & ~momentary[spans] & ~momentary[before]
        span = (begins.cumsum() - 1).reshape(tags.shape)
        flickers[span[:, [0, -1]]] = False  # their neighbours are another player's
        stays = ~flickers[span]
        steady: Ints = tags.ravel()[latest(stays.ravel())].reshape(tags.shape).T.astype(np.int8)
        return steady


def plain_chain(words: Sequence[str]) -> Chain:
    """It only passes on the tagging head's opinion."""
    count = len(words)
    states, ones = np.zeros((len(feature_names(words)), count), np.float32), np.ones(count, np.float32)
    return Chain(states, np.zeros((count, count), np.float32), emphasis=ones, unlearned=ones)


def _normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
