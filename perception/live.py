"""The network during a game: it is shown one tick after another, and so looks only back."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.league import League
from perception.model import Model


class Glance(NamedTuple):
    """One tick of a batch of games. Places are metres from the centre spot, and NaN where unseen."""

    players: Floats  # (batch, player, xy)
    ball: Floats  # (batch, xy)
    side: Floats  # (batch, player) the sign of the x that the player attacks
    keeper: Floats  # (batch, player)
    home: Floats  # (batch, player, xy) the usual place from the middle of the team; NaN to have it worked out
    live: Floats  # (batch,) 1 from a restart's kick to the next stoppage
    restart: Floats  # (batch,) in the first live tick, the side that restarts; otherwise 0


class Answer(NamedTuple):
    """As `Heads`, but movements are in metres along the pitch's own axes."""

    forecast: Floats
    weights: Floats
    means: Floats
    spreads: Floats
    moves: Floats
    ball_actions: Floats
    directions: Floats
    lengths: Floats
    receive: Floats
    receive_value: Floats
    intentions: Floats  # (batch, player, word) probabilities
    threat: Floats  # (batch, team) first for the team that attacks +x
    chance: Floats


STATES = ("player_state", "game_state")
INPUTS = (*Glance._fields, "league", *STATES)
OUTPUTS = (*Answer._fields, *(f"next_{name}" for name in STATES))


def league_figures(league: League, noisy: bool) -> Floats:
    sizes = league.length, league.width, league.reach, league.sprint_speed, league.pass_speed
    return np.array([*sizes, league.ball_blur, league.people, noisy], np.float32)


class Watcher:
    """Holds what the network remembers of a batch of games."""

    def __init__(self, model: Model, league: League, batch: int, players: int) -> None:
        self._session = model.live_session
        self._league = league_figures(league, noisy=league.ball_decay is None)
        sizes = [each.shape[-1] for each in self._session.get_inputs()[-len(STATES) :]]
        self.states = [
            np.zeros(shape, np.float32) for shape in ((batch, players, sizes[0]), (batch, sizes[1]))
        ]

    def see(self, glance: Glance) -> Answer:
        inputs = [*(np.asarray(values, np.float32) for values in glance), self._league, *self.states]
        outputs = self._session.run(None, dict(zip(INPUTS, inputs, strict=True)))
        self.states = outputs[-len(STATES) :]
        return Answer(*outputs[: -len(STATES)])
