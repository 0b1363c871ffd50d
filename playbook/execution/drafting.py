"""Drafts of a plan as rows of numbers.

A draft is each key's time, and each steered player's velocity at it. Places follow from those, so that any
draft is one that players could roughly run.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints, Places, heading_of
from engine.simulation import referee
from engine.simulation.starts import usual_places
from engine.simulation.style import Style
from engine.simulation.world import RESTART_CALLS, Call, Fixture
from engine.vocabulary import Opening
from grammar.clauses import OURS, Role
from playbook.execution.script import Script

RUN_UP = 1.0  # seconds for each part of it, where opponents are closing in


@dataclass(frozen=True)
class Setting:
    """Where a play is to be run."""

    fixture: Fixture
    styles: tuple[Style, Style]
    team: int
    places: Places | None = None  # (player,) as they stand; None to set the scene as the play needs it
    velocities: Places | None = None
    holder: int | None = None

    @property
    def is_staged(self) -> bool:
        return self.places is None


class Motion(NamedTuple):
    """`(draft, key, ...)`"""

    seconds: Floats  # since the key before
    places: Places
    velocities: Places
    ball: Places
    strayed: Places  # (draft, player) from the usual starting place


@dataclass(frozen=True, eq=False)
class Drafting:
    script: Script
    setting: Setting
    cast: Mapping[Role, int]
    mirror: int
    spot: complex  # where a staged play would begin, if it did not mind where
    roaming: bool = False  # those with a role may start anywhere, to show who should have it

    @cached_property
    def actors(self) -> Ints:
        return np.array(list(dict.fromkeys(self.cast.values())))

    @cached_property
    def steered(self) -> Bools:
        """`(player,)`"""
        fixture, crowds = self.setting.fixture, self.script.crowds
        sides = (
            crowds & {OURS} if fixture.contested else crowds | {role.side for role in self.script.off_ball}
        )
        steered = np.isin(fixture.team_of ^ self.setting.team, list(sides)) & ~fixture.keepers
        steered[self.actors] = True
        return steered

    @cached_property
    def extras(self) -> Ints:
        """They run in a straight line."""
        return np.setdiff1d(np.flatnonzero(self.steered), self.actors)

    @cached_property
    def placed(self) -> Ints:
        """Those whose starting place is the plan's to choose."""
        free = (
            np.flatnonzero(self.steered)
            if self.setting.is_staged
            else self.actors[: len(self.actors) * self.roaming]
        )
        return np.setdiff1d(free, self.opener)

    @cached_property
    def opener(self) -> int:
        return self.cast[self.script.opener]

    @cached_property
    def holders(self) -> Ints:
        return np.array([self.cast[key.holder] if key.holder else -1 for key in self.script.keys])

    @cached_property
    def call(self) -> Call:
        return RESTART_CALLS[self.script.restart] if self.script.restart else Call.PLAY_ON

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        least, most = (np.array(each, float) for each in list(zip(*self.script.keys, strict=True))[1:])
        if self.call is Call.PLAY_ON and self.setting.fixture.contested:
            most[1 : self.script.acts[0].start + 1].clip(
                max=RUN_UP, out=most[1 : self.script.acts[0].start + 1]
            )
        return least, np.maximum(least, most)

    def pack(self, seconds: Floats, ball: complex, offsets: Places, runs: Places) -> Floats:
        """`offsets` is by player, and `runs` by key and player."""
        league = self.setting.fixture.league
        lengths = np.concatenate(
            [[ball], offsets[self.placed], runs[:, self.actors].ravel(), runs[-1, self.extras]]
        )
        return np.concatenate([4 * seconds, lengths.real / league.stride, lengths.imag / league.stride])

    def unpack(self, drafts: Floats) -> Motion:
        setting, fixture, keys = self.setting, self.setting.fixture, len(self.script.keys)
        seconds = np.clip(drafts[:, :keys] / 4, *self.bounds)
        x, y = np.split(drafts[:, keys:] * fixture.league.stride, 2, axis=1)
        ball, offsets, runs, drifts = np.split(
            x + 1j * y, np.cumsum([1, len(self.placed), keys * len(self.actors)]), axis=1
        )
        velocities = np.zeros((len(drafts), keys, len(fixture.players)), complex)
        velocities[:, :, self.actors], velocities[:, :, self.extras] = (
            runs.reshape(len(drafts), keys, -1),
            drifts[:, None],
        )
        strayed = np.zeros_like(velocities[:, 0])
        strayed[:, self.placed] = offsets
        start = self._usual_start(ball[:, 0]) + strayed
        if setting.velocities is not None and not self.roaming:
            velocities[:, 0, self.actors] = setting.velocities[self.actors]
        if self.call is not Call.PLAY_ON:
            velocities[:, : self.script.acts[0].start + 1, self.opener] = 0
        steps = (velocities + np.roll(velocities, 1, axis=1)) / 2 * seconds[..., None]
        places = start[:, None] + steps.cumsum(axis=1)
        goals = fixture.signs[np.roll(self.holders, 1)] * fixture.league.length / 2
        at_feet = places[:, np.arange(keys), self.holders]
        # A pass is taken as soon as it is within reach.
        at_feet[:, self.passes + 1] -= (
            0.6 * fixture.control * heading_of(np.diff(at_feet, axis=1)[:, self.passes])
        )
        return Motion(seconds, places, velocities, np.where(self.holders < 0, goals, at_feet), strayed)

    def _usual_start(self, ball: Places) -> Places:
        setting, fixture = self.setting, self.setting.fixture
        if setting.places is not None:
            return setting.places[None]
        sign, team = fixture.signs[self.opener], fixture.team_of[self.opener]
        call = Call.GOAL_KICK if self.script.restart is Opening.KEEPER_BALL else self.call
        ball = sign * referee.restart_spot(fixture.league, call, sign * ball)
        places = usual_places(fixture.league, setting.styles, ball, team)
        places[:, self.opener] = ball
        return self.allowed(ball, places)

    def allowed(self, ball: Places, places: Places) -> Places:
        fixture = self.setting.fixture
        who = np.array(self.call), fixture.team_of[self.opener], ball[:, None], np.array(self.opener)
        return referee.allowed_at(fixture, *who, places)

    @cached_property
    def passes(self) -> Ints:
        """The keys from which the ball is played to a player."""
        return np.array(
            [k for k in range(len(self.holders)) if self.script.is_kick(k) and self.holders[k + 1] >= 0], int
        )
