"""Ways to score answers against the truth."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from engine.arrays import Floats

BINS = 10


def macro_f1(classes: Sequence[int] | None) -> Callable[[Floats, Floats], float]:
    """Over those of the classes that the games show; over all that they show if None."""

    def judge(answers: Floats, truth: Floats) -> float:
        present = np.unique(truth) if classes is None else np.intersect1d(classes, truth)
        return float(f1_score(truth, answers, labels=present, average="macro")) if len(present) else np.nan

    return judge


def banded_auc(ratings: Floats, bands: Floats, succeeded: Floats) -> float:
    """Over the pairs of a success and a failure that share a band."""
    wins = pairs = 0.0
    for band in np.unique(bands):
        outcomes = succeeded[bands == band]
        count = outcomes.sum() * (len(outcomes) - outcomes.sum())
        if count:
            wins, pairs = wins + count * roc_auc_score(outcomes, ratings[bands == band]), pairs + count
    return float(wins / pairs) if pairs else np.nan


def calibration_error(confidence: Floats, right: Floats) -> float:
    """How far, on average, the likeliest answer's probability is from how often it is right."""
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(bins))


def mean(values: Floats) -> float:
    return float(values.mean())
