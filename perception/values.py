"""The ratings paper's closed forms over a player's mixture of movements."""

import numpy as np

from engine.arrays import Bools, Floats, norm
from engine.league import League
from perception.heads import Heads

REALISTIC = 0.05  # the least weight of a movement that a player could be expected to make


def advantages(heads: Heads, movement: Floats) -> Floats:
    """`(..., frame, player, reward)` Q - V of `(..., frame, player, xy)`, for the player's own team.

    Q weighs the components' values by how well each explains the movement, and V by their weights alone.
    """
    # With the components first, each operation runs over all frames and players in one go.
    weights, spreads = (np.moveaxis(each, 2, 0).copy() for each in (heads.weights, heads.spreads))
    misses = (
        movement[..., None, :, :, axis] - np.moveaxis(heads.means[..., axis], 2, 0).copy() for axis in (0, 1)
    )
    logs = np.log((weights + 1e-12) / spreads**2) - sum(map(np.square, misses)) / (2 * spreads**2)
    posterior = np.exp(np.maximum(logs - logs.max(axis=-3, keepdims=True), -60))
    shift = posterior / posterior.sum(axis=-3, keepdims=True) - weights
    return np.stack([(shift * values).sum(axis=-3) for values in heads.values.transpose(3, 2, 0, 1)], axis=-1)


def advantage(heads: Heads, movement: Floats) -> Floats:
    """`(frame, player)` the mean over both rewards: the paper's alone is used up inside the box."""
    threat, chance = np.moveaxis(advantages(heads, movement), -1, 0)
    both: Floats = (threat + chance) / 2
    return both


def worth(heads: Heads, side: Floats) -> Floats:
    """`(frame, player)` V: how much better the player's own team stands than the other, in both rewards."""
    lead: Floats = ((heads.threat + heads.chance) @ np.array([0.5, -0.5], np.float32))[:, None] * side
    return lead


def options(heads: Heads, here: Floats, stride: Floats, league: League) -> tuple[Floats, Floats, Bools]:
    """For one frame: each component's destination, its advantage, and whether it is within reach."""
    destinations = here[:, None] + heads.means[0] * stride[:, None]
    gains = advantage(heads, np.moveaxis(heads.means, 2, 0))[:, 0].T
    on_pitch = (np.abs(destinations) <= league.half_size + league.reach).all(axis=2)
    possible = (heads.weights[0] >= REALISTIC) & (norm(heads.means[0]) <= 1.05) & on_pitch
    possible[np.arange(len(here)), heads.weights[0].argmax(axis=1)] |= possible.sum(axis=1) == 0
    return destinations, gains, possible
