"""What the network puts out, and the ratings paper's closed forms over it."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, norm, shifted
from engine.match import RATE, Match
from perception.scene import HORIZON


class Heads(NamedTuple):
    """Movements are over `HORIZON`, as the player's own team sees the pitch, in sprints of that length."""

    moves: Floats  # (frame, player, MOVES) probabilities
    ball_actions: Floats  # (frame, player, BALL_ACTIONS) probabilities
    receive: Floats  # (frame, player) probabilities within each team
    weights: Floats  # (frame, player, component) of the mixture of movements
    means: Floats  # (frame, player, component, xy)
    spreads: Floats  # (frame, player, component) standard deviations
    values: Floats  # (frame, player, component) the change in the team's worth if the player moves so
    threat: Floats  # (frame, team)
    chance: Floats  # (frame, team)
    attention: Floats  # (frame, team, player)
    tags: Floats  # (frame, player, word) log-probabilities; the only head with hindsight


def sprint_length(match: Match) -> float:
    return match.league.sprint_speed * HORIZON / RATE


def movements(match: Match) -> Floats:
    """`(frame, player, xy)` where each player went next, in the heads' units. NaN if play stopped first."""
    made = (shifted(match.positions, HORIZON) - match.positions) * match.signs[:, None] / sprint_length(match)
    stays_live = np.zeros(len(match.time), bool)
    for spell in match.spells:
        stays_live[spell.start : max(spell.end + 1 - HORIZON, 0)] = True
    return np.where(stays_live[:, None, None], made, np.nan)


def expected_movement(heads: Heads) -> Floats:
    movement: Floats = np.einsum("fpc,fpcx->fpx", heads.weights, heads.means)
    return movement


def advantage(heads: Heads, made: Floats) -> Floats:
    """Q - V: the components' values weighed by how well each explains the movement, less their prior mean."""
    miss = norm(made[:, :, None] - heads.means) / heads.spreads
    log_posterior = np.log(heads.weights + 1e-12) - 0.5 * miss**2 - 2 * np.log(heads.spreads)
    posterior = np.exp(log_posterior - log_posterior.max(axis=2, keepdims=True))
    posterior /= posterior.sum(axis=2, keepdims=True)
    gain: Floats = np.einsum("fpc,fpc->fp", posterior - heads.weights, heads.values)
    return gain
