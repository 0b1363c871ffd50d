"""Drafts of a plan as rows of numbers, and how far each falls short of the play and of physics.

A draft is each key's time, and each steered player's velocity at it. Places follow from those, so that any
draft is one that players could roughly run.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints, Places, as_xy, heading_of, shortened
from engine.match import RATE, attack_sign
from engine.simulation import referee, skills
from engine.simulation.motion import CARRYING
from engine.simulation.starts import usual_places
from engine.simulation.style import Style
from engine.simulation.world import RESTART_CALLS, Call, Fixture
from grammar.clauses import OURS, THEIRS, Role
from playbook.execution.margins import Drafts, margins
from playbook.execution.script import Script
from playbook.geometry import SPEED_SPAN

# Strides by which a clause should hold, each with a weight: some margin matters much, and more a little.
MARGINS = ((0.4, 1.0), (1.2, 0.4), (2.5, 0.1))
COMFORT, HABIT = 0.15, 0.02  # the weights of safety and of playing as usual
TOLERATED = 0.3  # strides by which a plan may ask too much of the players
EFFORT, PUSH = 0.85, 0.6  # the shares of the top speed and acceleration that a plan may count on
RUN_UP = 1.0  # seconds for each part of it, where opponents are closing in
FEARED = 0.8  # the share of their speed that opponents are credited with
IN_TIME = 0.75  # of a time limit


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
        fixture, sides = (
            self.setting.fixture,
            self.script.crowds & {OURS, OURS if self.setting.fixture.contested else THEIRS},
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
        ball = sign * referee.restart_spot(fixture.league, self.call, sign * ball)
        places = usual_places(fixture.league, setting.styles, ball, team)
        places[:, self.opener] = ball
        return self._allowed(ball, places)

    def _allowed(self, ball: Places, places: Places) -> Places:
        fixture = self.setting.fixture
        who = np.array(self.call), fixture.team_of[self.opener], ball[:, None], np.array(self.opener)
        return referee.allowed_at(fixture, *who, places)

    def shortfalls(self, drafts: Floats) -> tuple[Floats, Floats]:
        """`(draft, term)` of all that is wanted, and `(draft, demand)` the margins of the play's clauses."""
        motion = self.unpack(drafts)
        at = self._moments(motion)
        met = [self._meets(at, index) for index in range(len(self.script.demands))]
        clauses = np.concatenate([np.empty((len(drafts), 0)), *met], axis=1)
        needs = np.column_stack([*self._runnable(motion), *self._playable(motion, at), *self._timely(motion)])
        terms = [
            *(weight * np.maximum(margin - clauses, 0) for margin, weight in MARGINS),
            1.5 * np.maximum(-needs, 0),
            *(COMFORT * np.maximum(-each, 0) for each in self._safe(motion)),
            *(HABIT * each for each in self._unusual(motion)),
            np.abs(drafts[:, : motion.seconds.shape[1]] - 4 * motion.seconds),
        ]
        worst = [
            each.min(axis=1, initial=np.inf) for each in (*met, np.where(needs < -TOLERATED, needs, np.inf))
        ]
        return np.column_stack(terms), np.column_stack(worst)

    def _moments(self, motion: Motion) -> Drafts:
        fixture, (count, keys) = self.setting.fixture, motion.ball.shape
        runs = _as_measured(motion)
        drawn = motion.places, runs, motion.ball, runs[:, np.arange(keys), self.holders]
        cast = {**self.cast, **{alias: self.cast[role] for alias, role in self.script.same.items()}}
        return Drafts.drawn(fixture, *drawn, np.arange(count) * keys, self.setting.team, self.mirror, cast)

    def _meets(self, at: Drafts, index: int) -> Floats:
        what, _, start, end = self.script.demands[index]
        found = margins(what, replace(at, frame=at.frame + start, start=at.frame + start, end=at.frame + end))
        return np.column_stack([np.empty((len(at.frame), 0)), *found])

    def _runnable(self, motion: Motion) -> Iterator[Floats]:
        fixture, count = self.setting.fixture, len(motion.ball)
        physics, league = fixture.physics, fixture.league
        runs = motion.velocities[:, :, self.actors]
        top = EFFORT * physics.top_speed * np.where(self.holders[:, None] == self.actors, CARRYING, 1)
        yield ((top - np.abs(runs))[:, int(not self.setting.is_staged) :] / league.stride * 2).reshape(
            count, -1
        )
        yield (EFFORT * physics.top_speed - np.abs(motion.velocities[:, 0, self.extras])) / league.stride * 2
        push = PUSH * physics.acceleration * motion.seconds[:, 1:, None] - np.abs(np.diff(runs, axis=1))
        yield (push / league.stride).reshape(count, -1)
        inside = (league.half_size - np.abs(as_xy(motion.places[:, :, self.steered]))).min(axis=(1, 3))
        yield inside / league.stride - 0.5 * (np.flatnonzero(self.steered) != self.opener)
        if self.call is Call.FREE_KICK and self.setting.is_staged:  # in the area, it would be a penalty
            spot = fixture.signs[self.opener] * motion.ball[:, 0]
            outside = np.maximum(
                league.length / 2 - league.box_depth - spot.real, np.abs(spot.imag) - league.box_width / 2
            )
            yield outside / league.stride - 1
        if self.call is not Call.PLAY_ON:
            for key in range(self.script.acts[0].start + 1):
                places = motion.places[:, key]
                yield (
                    -np.abs(self._allowed(motion.ball[:, key], places) - places)[:, self.steered]
                    / league.stride
                )

    @cached_property
    def passes(self) -> Ints:
        """The keys from which the ball is played to a player."""
        return np.array(
            [k for k in range(len(self.holders)) if self.script.is_kick(k) and self.holders[k + 1] >= 0], int
        )

    def _kicks(self, motion: Motion) -> tuple[Places, Floats]:
        """`(draft, pass)` their velocities and lengths."""
        ways = motion.ball[:, self.passes + 1] - motion.ball[:, self.passes]
        return ways / self.setting.fixture.physics.rolled(motion.seconds[:, self.passes + 1] * RATE), np.abs(
            ways
        )

    def _playable(self, motion: Motion, at: Drafts) -> Iterator[Floats]:
        fixture, league = self.setting.fixture, self.setting.fixture.league
        kicks, metres = self._kicks(motion)
        left = np.abs(kicks) * fixture.physics.ball_keeps ** (motion.seconds[:, self.passes + 1] * RATE)
        yield (0.9 * fixture.physics.hardest_kick - np.abs(kicks)) / league.stride / 2
        yield (left - 0.3 * league.pass_speed) / league.stride / 2
        yield (league.half_size - np.abs(as_xy(motion.ball[:, self.passes + 1]))).min(
            axis=2
        ) / league.stride - 2
        yield (metres - 3.5 * league.reach) / league.stride
        exempt = self.script.acts[0].start if self.call in referee.NO_OFFSIDE else -1
        for key in (key for key in self.passes if league.offside and key != exempt):
            receiver, team = self.holders[key + 1], fixture.team_of[self.holders[key]]
            if fixture.team_of[receiver] == team:
                beyond = motion.places[:, key, receiver].real - at.board.offside_lines[at.frame + key, team]
                yield -attack_sign(team) * beyond / league.stride - 1.5

    def _timely(self, motion: Motion) -> Iterator[Floats]:
        clock, acts, timeout = motion.seconds.cumsum(axis=1), self.script.acts, self.script.play.timeout
        for before, act in pairwise(acts):
            if act.within is not None:
                yield 10 * (IN_TIME * max(act.within - 0.2, 0) - clock[:, act.start] + clock[:, before.end])
        if timeout is not None:
            yield 10 * (IN_TIME * timeout - clock[:, acts[-1].end] + clock[:, acts[0].start])

    def rooms(self, motion: Motion) -> Iterator[Floats]:
        """For each of our passes, the strides by which each opponent falls short of it."""
        fixture, ours = self.setting.fixture, self.setting.team
        kicks, metres = self._kicks(motion)
        for index, key in enumerate(self.passes):
            if fixture.contested and (fixture.team_of[self.holders[key : key + 2]] == ours).all():
                rivals = motion.places[:, key, fixture.squads[1 - ours]]
                # The nearest of them has closed the ball down meanwhile.
                way = motion.ball[:, [key]] - rivals
                since = max([0, *self.passes[:index]])
                run = FEARED * fixture.physics.top_speed * motion.seconds[:, since + 1 : key + 1].sum(axis=1)
                closed = shortened(
                    way - shortened(way, fixture.control), run[:, None] * bool(index or not self.call)
                )
                rivals = rivals + closed * (np.abs(way) == np.abs(way).min(axis=1, keepdims=True))
                kick = motion.ball[:, key], kicks[:, [index]], metres[:, [index]]
                yield (
                    skills.room_for(fixture, *kick, rivals, 0 * rivals, FEARED)[:, 0] / fixture.league.stride
                )

    def _safe(self, motion: Motion) -> Iterator[Floats]:
        """Our passes beyond the opponents' reach, and nobody in another's way."""
        fixture = self.setting.fixture
        yield from (3 * (room - 1.5) for room in self.rooms(motion))
        apart = np.abs(motion.places[:, :, self.actors, None] - motion.places[:, :, None])
        apart[:, :, np.arange(len(self.actors)), self.actors] = np.inf
        yield 4 * (apart.min(axis=(1, 3)) / fixture.league.reach - 1)

    def _unusual(self, motion: Motion) -> Iterator[Floats]:
        """Little running, little time, ordinary passes, and players near their usual places."""
        fixture, count = self.setting.fixture, len(motion.ball)
        stride, (kicks, metres) = fixture.league.stride, self._kicks(motion)
        yield as_xy(motion.strayed[:, self.placed]).reshape(count, -1) / stride
        yield as_xy(motion.velocities[:, :, self.actors]).reshape(count, -1) / stride
        yield as_xy(motion.velocities[:, 0, self.extras]).reshape(count, -1) / stride * 2
        yield (20 if fixture.contested else 6) * motion.seconds
        yield 2 * (np.abs(kicks) - skills.pass_speed(fixture, metres)) / stride
        if self.setting.is_staged:
            yield as_xy(motion.ball[:, 0] - self.spot) / stride / 2
            usual = usual_places(
                fixture.league, self.setting.styles, motion.ball[:, 0], fixture.team_of[self.opener]
            )
            yield as_xy(usual[:, self.opener] - motion.ball[:, 0]) / stride * (self.call is Call.PLAY_ON)


def _as_measured(motion: Motion) -> Places:
    """The velocities at the keys as the matcher takes them: over some frames before and after."""
    clock, span = motion.seconds.cumsum(axis=1), SPEED_SPAN / RATE
    lengths = motion.seconds[:, None, 1:]
    shares = np.zeros((*clock.shape, clock.shape[1]))
    for sign in (1, -1):
        run = np.clip(clock[..., None] + sign * span - clock[:, None, :-1], 0, lengths)
        late = run**2 / np.maximum(2 * lengths, 1e-6)
        shares[..., :-1] += sign * (run - late)
        shares[..., 1:] += sign * late
    runs: Places = shares / np.maximum(shares.sum(axis=2, keepdims=True), 1e-6) @ motion.velocities
    return runs
