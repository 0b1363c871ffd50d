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
        # Words come before players here: sums along a short last axis are several times as slow.
        by_frame = features.swapaxes(1, 2)
        scores = self.states.T @ by_frame
        emissions = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
        learned = _normalised(_both_ways(emissions, np.exp(self.transitions)))
        rare = np.flatnonzero(self.unlearned)
        given = _normalised(np.exp(FLOOR * np.ascontiguousarray(by_frame[:, : len(self.transitions)])) - 1)[
            :, rare
        ]
        learned *= 1 - given.sum(axis=1, keepdims=True)
        learned[:, rare] = given
        return _normalised(learned + 1e-12).swapaxes(1, 2)

    def choose(self, probabilities: Floats, words: Sequence[str]) -> Ints:
        """`(frame, player)` a word each. One that would only flicker in the middle of another is dropped."""
        tags = np.ascontiguousarray((probabilities * self.emphasis).argmax(axis=2).T)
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


def _both_ways(emissions: Floats, steps: Floats) -> Floats:
    """`(frame, word, player)` forward times backward weights. One product a frame serves both."""
    evidence, reached = (
        np.stack([emissions, emissions[::-1]], axis=1),
        np.ones((len(emissions), 2, *emissions.shape[1:]), np.float32),
    )
    ways = np.stack([steps.T, steps])
    ways = np.concatenate([ways, ways.sum(axis=1, keepdims=True)], axis=1)  # the last row gives the total
    for before, seen, now in zip(reached, evidence, reached[1:], strict=False):
        stepped = ways @ (before * seen)
        np.divide(stepped[:, :-1], stepped[:, -1:], out=now)
    weights: Floats = reached[:, 0] * emissions * reached[::-1, 1]
    return weights


def _normalised(weights: Floats) -> Floats:
    """Over the words of `(..., word, player)`."""
    shares: Floats = weights * (1 / (np.ones((1, weights.shape[-2]), np.float32) @ weights))
    return shares
