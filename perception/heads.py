"""What the network puts out."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, shifted
from engine.match import RATE, Match
from perception.scene import HORIZON


class Heads(NamedTuple):
    """Movements are over `HORIZON`, as the player's own team sees the pitch, in sprints of that length.

    A reward is the threat's or the chance's. Only `recall` and `tags` draw on later frames.
    """

    moves: Floats  # (frame, player, MOVES) probabilities
    ball_actions: Floats  # (frame, player, BALL_ACTIONS) probabilities
    directions: Floats  # (frame, player, DIRECTIONS) probabilities, if the player next passes or shoots
    lengths: Floats  # (frame, player, LENGTHS) likewise
    receive: Floats  # (frame, player) probabilities within each team
    receive_value: Floats  # (frame, player) the team's chance, if it is this player who gets the ball
    forecast: Floats  # (frame, player, xy) the movement with the least expected error
    weights: Floats  # (frame, player, component) of the mixture of movements
    means: Floats  # (frame, player, component, xy)
    spreads: Floats  # (frame, player, component) standard deviations
    values: Floats  # (frame, player, component, reward) what moving so adds to the team's worth
    threat: Floats  # (frame, team)
    chance: Floats  # (frame, team)
    outlook: Floats  # (frame, team, OUTLOOK) only an aid to training
    attention: Floats  # (frame, team, player)
    recall: Floats  # (frame, team) the weight that later frames give this one; 1 is an even share
    tags: Floats  # (frame, player, word) log-probabilities


def sprint_length(match: Match) -> float:
    return match.league.sprint_speed * HORIZON / RATE


def movements(match: Match) -> Floats:
    """`(frame, player, xy)` where each player went next, in the heads' units. NaN if play stopped first."""
    made = (shifted(match.positions, HORIZON) - match.positions) * match.signs[:, None] / sprint_length(match)
    stays_live = np.zeros(len(match.time), bool)
    for spell in match.spells:
        stays_live[spell.start : max(spell.end + 1 - HORIZON, 0)] = True
    return np.where(stays_live[:, None, None], made, np.nan)
