"""The state of many games, and what a team may do about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints, Places
from engine.league import League
from engine.match import NOBODY, Player, attack_sign
from engine.simulation.physics import Physics
from engine.vocabulary import Opening

NO_KICK = complex(np.nan, np.nan)


class Call(IntEnum):
    """The referee's, by the 2D server's names. The last three last for a frame, and a restart follows."""

    PLAY_ON = 0
    KICK_OFF = 1
    KICK_IN = 2
    FREE_KICK = 3
    CORNER_KICK = 4
    GOAL_KICK = 5
    PENALTY_KICK = 6
    DROP_BALL = 7
    GOAL = 8
    OFFSIDE = 9
    FOUL_CHARGE = 10


RESTART_CALLS = {
    Opening.KICK_OFF: Call.KICK_OFF,
    Opening.THROW_IN: Call.KICK_IN,
    Opening.FREE_KICK: Call.FREE_KICK,
    Opening.KEEPER_BALL: Call.FREE_KICK,
    Opening.CORNER: Call.CORNER_KICK,
    Opening.GOAL_KICK: Call.GOAL_KICK,
    Opening.PENALTY: Call.PENALTY_KICK,
    Opening.DROPPED_BALL: Call.DROP_BALL,
}


@dataclass(frozen=True, eq=False)
class Fixture:
    """What the games have in common. The first team attacks +x, and its players come first."""

    league: League
    physics: Physics
    teams: tuple[str, str]
    players: tuple[Player, ...]
    grips: tuple[float, float] = (1, 1)  # how many times as hard as usual each team is to tackle
    contested: bool = True  # in a rehearsal, the ball goes only to whom it is meant for

    @cached_property
    def team_of(self) -> Ints:
        return np.array([player.team for player in self.players])

    @cached_property
    def signs(self) -> Floats:
        return np.array([attack_sign(player.team) for player in self.players], float)

    @cached_property
    def keepers(self) -> Bools:
        return np.array([player.keeper for player in self.players])

    @cached_property
    def squads(self) -> tuple[slice, slice]:
        first = int(np.count_nonzero(self.team_of == 0))
        return slice(0, first), slice(first, len(self.players))

    @cached_property
    def control(self) -> float:
        """How near the ball must be. A league's reach also allows for its tracking noise."""
        return self.league.reach * (0.6 if self.league.people else 0.9)

    @cached_property
    def controls(self) -> Floats:
        """`(player,)` the same, with a keeper's dive."""
        return self.control * np.where(self.keepers, 2 if self.league.people else 1.3, 1)


@dataclass(eq=False)
class World:
    """Arrays are `(game,)` or `(game, player)`, in metres and seconds. Only the simulator changes them."""

    fixture: Fixture
    rng: np.random.Generator
    places: Places
    velocities: Places
    ball: Places
    ball_velocity: Places
    holder: Ints  # who has the ball at their feet, or NOBODY
    last: Ints  # who touched it last
    call: Ints
    called_for: Ints  # the team; for an offence, the offender's
    frame: int = 0
    since_call: Ints = field(init=False)  # frames
    since_touch: Ints = field(init=False)  # since the ball was last taken or kicked
    meant_for: Ints = field(init=False)  # the pass on its way, or NOBODY
    restarted: Ints = field(init=False)  # the call that the last restart answered
    caught: Bools = field(init=False)  # the keeper has it in hand
    offside: Bools = field(init=False)  # by player, as the last pass was played
    recovering: Ints = field(init=False)  # by player, frames until they can play the ball again
    touches: Ints = field(init=False)  # by player, this frame's `Contact`
    score: Ints = field(init=False)  # (game, team)

    def __post_init__(self) -> None:
        games = len(self.ball)
        self.since_call, self.since_touch, self.restarted = np.zeros((3, games), int)
        self.meant_for, self.caught = np.full(games, NOBODY), np.zeros(games, bool)
        self.offside, self.recovering = np.zeros(self.places.shape, bool), np.zeros(self.places.shape, int)
        self.touches, self.score = np.zeros(self.places.shape, np.int8), np.zeros((games, 2), int)

    @cached_property
    def games(self) -> Ints:
        return np.arange(len(self.ball))

    @property
    def live(self) -> Bools:
        live: Bools = self.call == Call.PLAY_ON
        return live

    @property
    def owner(self) -> Ints:
        """The team that is to restart, or else that touched the ball last."""
        return np.where(self.live, self.fixture.team_of[self.last], self.called_for)

    def held_by(self, team: int) -> Bools:
        held: Bools = (self.holder != NOBODY) & (self.fixture.team_of[self.holder] == team)
        return held


class Orders(NamedTuple):
    """One team's wishes for a tick. Whoever is near enough takes a loose ball, or tackles, unasked."""

    runs: Places  # (game, the team's player) velocities
    kick: Places  # (game,) the ball's velocity if one of the team has it, or NO_KICK
    meant_for: Ints  # (game,) other team-mates let the pass run; NOBODY for none


Team = Callable[[World, int], Orders]  # it is also told which of the two it is
