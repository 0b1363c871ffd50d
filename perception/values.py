"""The ratings paper's closed forms over a player's mixture of movements."""

import numpy as np

from engine.arrays import Floats, norm
from perception.heads import Heads


def log_densities(heads: Heads, movement: Floats) -> Floats:
    """`(frame, player, component)` each one's weight times its density at `(frame, player, xy)`."""
    miss = norm(movement[:, :, None] - heads.means) / heads.spreads
    logs: Floats = np.log(heads.weights + 1e-12) - 0.5 * miss**2 - np.log(2 * np.pi * heads.spreads**2)
    return logs


def advantages(heads: Heads, movement: Floats) -> Floats:
    """`(frame, player, reward)` Q - V, for the player's own team.

    Q weighs the components' values by how well each explains the movement, and V by their weights alone.
    """
    logs = log_densities(heads, movement)
    posterior = np.exp(logs - logs.max(axis=2, keepdims=True))
    posterior /= posterior.sum(axis=2, keepdims=True)
    gains: Floats = np.einsum("fpc,fpcr->fpr", posterior - heads.weights, heads.values)
    return gains


def advantage(heads: Heads, movement: Floats) -> Floats:
    """`(frame, player)` the mean over both rewards: the paper's alone is used up inside the box."""
    both: Floats = advantages(heads, movement).mean(axis=2)
    return both


def worth(heads: Heads, side: Floats) -> Floats:
    """`(frame, player)` V: how much better the player's own team stands than the other, in both rewards."""
    lead: Floats = ((heads.threat + heads.chance) @ np.array([0.5, -0.5], np.float32))[:, None] * side
    return lead
