"""Fit the chain over the network's outputs: a CRF where there are labels, an HMM where there are none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from hmmlearn.hmm import GaussianHMM
from sklearn_crfsuite import CRF

from engine.arrays import Floats, Ints, runs
from engine.readers.labels import UNLABELLED
from perception.model import Model
from perception.tagging import Chain, chain_features, feature_names
from perception.training.games import Game
from perception.windows import run_windows

MAX_TOKENS = 400_000
FEWEST_TOKENS = 20  # of a word, to learn it from
NEVER = -30.0  # the weight of a word that no label showed
EMPHASIS = 0.12  # a word's odds count for its share of the labels to the minus this
RIDGE = 0.01
ALIKE = 7  # frames in a row that say about as much as one
EM_ROUNDS = 3


@dataclass(frozen=True)
class Tracks:
    """Stretches of single players' features, each with its labels."""

    words: Sequence[str]
    features: list[Floats]
    tags: list[Ints]

    @property
    def counts(self) -> Ints:
        return np.bincount(np.concatenate(self.tags), minlength=len(self.words))

    @property
    def emphasis(self) -> Floats:
        """Choosing the likeliest word would hardly ever name a rare one, though it is often right."""
        shares: Floats = np.maximum(self.counts / self.counts.sum(), 1e-3).astype(np.float32)
        return shares**-EMPHASIS

    @property
    def unlearned(self) -> Floats:
        return (self.counts < FEWEST_TOKENS).astype(np.float32)


def gather_tracks(games: Sequence[Game], model: Model, seed: int) -> Tracks:
    rng = np.random.default_rng(seed)
    counts = [np.count_nonzero(game.targets.tags[game.used] != UNLABELLED) for game in games]
    tracks = Tracks(model.words, [], [])
    for game in (game for game, count in zip(games, counts, strict=True) if count):
        for frames, players, scene, heads in run_windows(game.scene, game.spells, model):
            features, tags = chain_features(heads, scene), game.targets.tags[frames, players]
            for player in np.flatnonzero(rng.random(len(players)) < MAX_TOKENS / sum(counts)):
                for first, last in runs(tags[:, player] != UNLABELLED):
                    tracks.features.append(features[first : last + 1, player].copy())
                    tracks.tags.append(tags[first : last + 1, player])
    return tracks


def fit_crf(tracks: Tracks) -> CRF:
    tokens = (as_tokens(features, tracks.words) for features in tracks.features)
    labels = ([tracks.words[tag] for tag in tags] for tags in tracks.tags)
    return CRF(c2=1.0, max_iterations=120, all_possible_transitions=True).fit(tokens, labels)


def as_tokens(features: Floats, words: Sequence[str]) -> list[dict[str, float]]:
    names = feature_names(words)
    return [
        {name: value for name, value in zip(names, row, strict=True) if value} for row in features.tolist()
    ]


def crf_chain(fitted: CRF, tracks: Tracks) -> Chain:
    words, names = tracks.words, feature_names(tracks.words)
    states = np.zeros((len(names), len(words)), np.float32)
    transitions = np.zeros((len(words), len(words)), np.float32)
    for (feature, word), weight in fitted.state_features_.items():
        states[names.index(feature), words.index(word)] = weight
    for (word, following), weight in fitted.transition_features_.items():
        transitions[words.index(word), words.index(following)] = weight
    states[-1, [word not in fitted.classes_ for word in words]] = NEVER
    return Chain(states, transitions, tracks.emphasis, tracks.unlearned)


def fit_hmm(tracks: Tracks) -> tuple[GaussianHMM, Ints]:
    """The HMM, and the word of each of its states. Tags only start it off, so guessed ones will do.

    Baum-Welch then learns how long this team's intentions last. The means stay, or the states would drift
    away from their words.
    """
    features = np.concatenate(tracks.features)[:, : len(tracks.words)].astype(float)
    shown, states = np.unique(np.concatenate(tracks.tags), return_inverse=True)
    hmm = GaussianHMM(len(shown), "tied", transmat_prior=1.1, n_iter=EM_ROUNDS, params="t", init_params="")
    hmm.n_features = features.shape[1]
    hmm.startprob_ = np.full(len(shown), 1 / len(shown))
    hmm.means_ = np.stack([features[states == state].mean(axis=0) for state in range(len(shown))])
    scatter = np.cov((features - hmm.means_[states]).T, bias=True)
    hmm.covars_ = ALIKE * (scatter + RIDGE * np.eye(features.shape[1]))
    steps = np.full((len(shown), len(shown)), 0.1)
    np.add.at(steps, (states[:-1], states[1:]), 1)
    hmm.transmat_ = steps / steps.sum(axis=1, keepdims=True)
    return hmm.fit(features, [len(each) for each in tracks.features]), shown


def hmm_chain(hmm: GaussianHMM, shown: Ints, tracks: Tracks) -> Chain:
    """With one covariance for all states, what tells them apart is linear in the features."""
    count = len(tracks.words)
    slopes = np.linalg.solve(hmm.covars_[0], hmm.means_.T)
    states = np.zeros((len(feature_names(tracks.words)), count), np.float32)
    states[-1] = 100 * NEVER
    states[:count, shown], states[-1, shown] = slopes, -(hmm.means_.T * slopes).sum(axis=0) / 2
    transitions = np.full((count, count), NEVER, np.float32)
    transitions[np.ix_(shown, shown)] = np.log(hmm.transmat_).clip(min=NEVER / 2)
    return Chain(states, transitions, np.ones(count, np.float32), tracks.unlearned)
