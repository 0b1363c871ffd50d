"""The ratings paper's closed forms over a player's mixture of movements."""

import numpy as np

from engine.arrays import Bools, Floats, norm
from engine.league import League
from perception.heads import Heads

REALISTIC = 0.05  # the least weight of a movement that a player could be expected to make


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


def options(heads: Heads, here: Floats, stride: Floats, league: League) -> tuple[Floats, Floats, Bools]:
    """For one frame: each component's destination, its advantage, and whether it is within reach."""
    destinations = here[:, None] + heads.means[0] * stride[:, None]
    gains = np.stack([advantage(heads, means)[0] for means in np.moveaxis(heads.means, 2, 0)], axis=1)
    on_pitch = (np.abs(destinations) <= league.half_size + league.reach).all(axis=2)
    possible = (heads.weights[0] >= REALISTIC) & (norm(heads.means[0]) <= 1.05) & on_pitch
    possible[np.arange(len(here)), heads.weights[0].argmax(axis=1)] |= possible.sum(axis=1) == 0
    return destinations, gains, possible
