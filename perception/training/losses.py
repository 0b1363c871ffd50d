"""How wrong each head is on a batch."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from engine.arrays import Ints
from engine.readers.labels import UNLABELLED
from perception.scene import HORIZON

WEIGHTS = {
    "moves": 0.5,
    "ball_actions": 1.5,
    "directions": 0.03,
    "lengths": 0.03,
    "receive": 0.3,
    "receive_value": 0.1,
    "forecast": 12,
    "movement": 0.5,
    "ratings": 0.6,
    "outlook": 0.15,
    "values": 3,
    "tags": 4,
    "live_tags": 1,
}
BOOTSTRAP = 0.7  # how much of a rating's target is the network's own later rating, which is less noisy
RAREST = 3e-4  # a word with a smaller share of the labels gets no more weight for it
TINY = 1e-7


def weigh_words(tags: Ints, words: int) -> Tensor:
    """Rare words count for more, or keeping shape would drown them. The CRF restores their true odds."""
    counts = np.bincount(tags[tags != UNLABELLED], minlength=words)
    weights = np.maximum(counts / counts.sum(), RAREST) ** -0.35
    return torch.tensor(weights * counts.sum() / (weights @ counts), dtype=torch.float32)


def losses(
    heads: dict[str, Tensor], wanted: dict[str, Tensor], side: Tensor, word_weights: Tensor
) -> dict[str, Tensor]:
    ratings = torch.stack([heads["threat"], heads["chance"]], dim=-1)
    returns = _returns(ratings.detach(), wanted["rewards"].nan_to_num(), wanted["continues"])
    own_chance = torch.where(side > 0, returns[..., :1, 1], returns[..., 1:, 1])
    gain = returns - ratings.detach()
    own_gain = (gain[..., 0, :] - gain[..., 1, :])[:, :, None] * side[..., None]
    moved, made = ~wanted["movement"][..., 0].isnan(), wanted["movement"].nan_to_num()
    mixture = heads["weights"], heads["means"], heads["spreads"], heads["values"]
    surprise, bellman = mixture_losses(*mixture, made, own_gain)
    outlook = functional.smooth_l1_loss(heads["outlook"], wanted["outlook"].nan_to_num(), reduction="none")
    choices = ("moves", "ball_actions", "directions", "lengths")
    return {
        **{name: _log_loss((heads[name] + TINY).log(), wanted[name]) for name in choices},
        "receive": mean(-(heads["receive"] + TINY).log(), wanted["receives"]),
        "receive_value": mean(_cross_entropy(heads["receive_value"], own_chance), wanted["receives"] > 0),
        "forecast": mean(((heads["forecast"] - made).square().sum(-1) + TINY).sqrt(), moved),
        "movement": mean(surprise, moved),
        "ratings": mean(_cross_entropy(ratings, returns), ~wanted["rewards"].isnan()),
        "outlook": mean(outlook, ~wanted["outlook"].isnan()),
        "values": mean(bellman, moved),
        "tags": _log_loss(heads["tags"] * word_weights, wanted["tags"]),
        "live_tags": _log_loss(heads["live_tags"], wanted["tags"]),
    }


def mixture_losses(
    weights: Tensor, means: Tensor, spreads: Tensor, values: Tensor, made: Tensor, gain: Tensor
) -> tuple[Tensor, Tensor]:
    """The ratings paper's two objectives: the movement's negative log-likelihood, and the Bellman error.

    `gain` is the reward and the next state's value less this state's, so it is set against Q - V.
    """
    likelihood, advantage = mixture_advantage(weights, means, spreads, values, made)
    return -likelihood, (advantage - gain).square().mean(-1)


def mixture_advantage(
    weights: Tensor, means: Tensor, spreads: Tensor, values: Tensor, made: Tensor
) -> tuple[Tensor, Tensor]:
    """The movement's log-likelihood, and its Q - V for each reward."""
    miss = (made[..., None, :] - means).square().sum(-1)
    joint = (weights + TINY).log() - miss / (2 * spreads.square()) - 2 * spreads.log()
    return joint.logsumexp(-1), ((joint.softmax(-1) - weights).detach()[..., None] * values).sum(-2)


def _returns(ratings: Tensor, rewards: Tensor, continues: Tensor) -> Tensor:
    """What came of each frame, blended with the rating `HORIZON` later where nothing was settled by then."""
    now, later = slice(None, -HORIZON), slice(HORIZON, None)
    unsettled = continues[:, now, None, None] * (rewards[:, now] == rewards[:, later])
    blended = rewards[:, now].lerp(ratings[:, later], BOOTSTRAP * unsettled)
    return torch.cat([blended, rewards[:, -HORIZON:]], dim=1)


def mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def _cross_entropy(probabilities: Tensor, truth: Tensor) -> Tensor:
    return -truth * (probabilities + TINY).log() - (1 - truth) * (1 - probabilities + TINY).log()


def _log_loss(log_probabilities: Tensor, classes: Tensor) -> Tensor:
    return mean(-log_probabilities.gather(-1, classes.clamp(min=0)[..., None])[..., 0], classes != UNLABELLED)
