"""Fit the CRF on the trained network's outputs, with CRFsuite."""

import numpy as np
from sklearn_crfsuite import CRF

from engine.arrays import Floats, runs
from engine.readers.labels import UNLABELLED
from engine.vocabulary import INTENTION_WORDS
from perception.crf import FEATURES, Crf, crf_features
from perception.model import Model
from perception.perceive import run_windows
from perception.training.games import Game

MAX_TOKENS = 600_000
NEVER = -30.0  # the weight of a word that no label showed


def fit_crf(games: list[Game], model: Model, seed: int) -> CRF:
    rng = np.random.default_rng(seed)
    share = MAX_TOKENS / sum(np.count_nonzero(game.targets.tags != UNLABELLED) for game in games)
    sequences, words = [], []
    for game in games:
        for frames, players, scene, heads in run_windows(game.match, model):
            features, tags = crf_features(heads, scene), game.targets.tags[frames, players]
            for player in np.flatnonzero(rng.random(tags.shape[1]) < share):
                for first, last in runs(tags[:, player] != UNLABELLED):
                    sequences.append(as_tokens(features[first : last + 1, player]))
                    words.append([INTENTION_WORDS[tag] for tag in tags[first : last + 1, player]])
    return CRF(c2=0.3, max_iterations=150, all_possible_transitions=True).fit(sequences, words)


def as_tokens(features: Floats) -> list[dict[str, float]]:
    return [{name: v for name, v in zip(FEATURES, row, strict=True) if v} for row in features.tolist()]


def crf_weights(fitted: CRF) -> Crf:
    states = np.zeros((len(FEATURES), len(INTENTION_WORDS)), np.float32)
    transitions = np.zeros((len(INTENTION_WORDS),) * 2, np.float32)
    for (feature, word), weight in fitted.state_features_.items():
        states[FEATURES.index(feature), INTENTION_WORDS.index(word)] = weight
    for (word, following), weight in fitted.transition_features_.items():
        transitions[INTENTION_WORDS.index(word), INTENTION_WORDS.index(following)] = weight
    # The ball actions' probabilities add up to one, so their weights act as a bias.
    is_action = [feature.startswith("action:") for feature in FEATURES]
    states[np.ix_(is_action, [word not in fitted.classes_ for word in INTENTION_WORDS])] = NEVER
    return Crf(states, transitions)
