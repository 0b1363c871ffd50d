"""How wrong each head is on a batch."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from engine.arrays import Ints
from engine.readers.labels import UNLABELLED
from engine.vocabulary import INTENTION_WORDS
from perception.heads import Heads
from perception.scene import HORIZON

WEIGHTS = {
    "moves": 0.5,
    "ball_actions": 2,
    "receive": 0.25,
    "movement": 1,
    "ratings": 1,
    "values": 3,
    "tags": 3,
}
BOOTSTRAP = 0.6  # how much of a rating's target is the network's own later rating, which is less noisy
RAREST = 1e-3  # a word with a smaller share of the labels gets no more weight for it
TINY = 1e-7


def weigh_words(tags: Ints) -> Tensor:
    """Rare words count for more, or keeping shape would drown them. The CRF restores their true odds."""
    counts = np.bincount(tags[tags != UNLABELLED], minlength=len(INTENTION_WORDS))
    weights = np.maximum(counts / counts.sum(), RAREST) ** -0.35
    return torch.tensor(weights * counts.sum() / (weights @ counts), dtype=torch.float32)


def losses(
    outputs: tuple[Tensor, ...], wanted: dict[str, Tensor], side: Tensor, word_weights: Tensor
) -> dict[str, Tensor]:
    heads = dict(zip(Heads._fields, outputs, strict=True))
    ratings = torch.stack([heads["threat"], heads["chance"]], dim=-1)
    taught = ~wanted["rewards"].isnan()
    returns = _returns(ratings.detach(), wanted["rewards"].nan_to_num(), wanted["continues"])

    moved = ~wanted["movement"][..., 0].isnan()
    miss = (wanted["movement"].nan_to_num()[..., None, :] - heads["means"]).square().sum(-1)
    joint = (
        (heads["weights"] + TINY).log() - miss / (2 * heads["spreads"].square()) - 2 * heads["spreads"].log()
    )
    # The Bellman error: Q is the components' values under their posterior, on top of the state's worth.
    gain = (returns - ratings.detach()).mean(-1)
    own_gain = (gain[..., 0] - gain[..., 1])[..., None] * side
    bellman = ((joint.detach().softmax(-1) * heads["values"]).sum(-1) - own_gain).square()
    return {
        "moves": _log_loss((heads["moves"] + TINY).log(), wanted["moves"]),
        "ball_actions": _log_loss((heads["ball_actions"] + TINY).log(), wanted["ball_actions"]),
        "receive": _mean(-(heads["receive"] + TINY).log(), wanted["receives"] > 0),
        "movement": _mean(-joint.logsumexp(-1), moved),
        "ratings": _mean(functional.binary_cross_entropy(ratings, returns, reduction="none"), taught),
        "values": _mean(bellman, moved),
        "tags": _log_loss(heads["tags"] * word_weights, wanted["tags"]),
    }


def _returns(ratings: Tensor, rewards: Tensor, continues: Tensor) -> Tensor:
    """What came of each frame, blended with the rating `HORIZON` later where nothing was settled by then."""
    now, later = slice(None, -HORIZON), slice(HORIZON, None)
    unsettled = continues[:, now, None, None] * (rewards[:, now] == rewards[:, later])
    returns = rewards.clone()
    returns[:, now] = rewards[:, now].lerp(ratings[:, later], BOOTSTRAP * unsettled)
    return returns


def _mean(values: Tensor, where: Tensor) -> Tensor:
    return (values * where).sum() / where.sum().clamp(min=1)


def _log_loss(log_probabilities: Tensor, classes: Tensor) -> Tensor:
    return _mean(
        -log_probabilities.gather(-1, classes.clamp(min=0)[..., None])[..., 0], classes != UNLABELLED
    )
