"""How far each draft of a plan falls short of the play, of physics, of the laws and of safety."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from engine.arrays import Floats, Places, as_xy, heading_of, shortened
from engine.match import RATE, attack_sign
from engine.simulation import referee, skills
from engine.simulation.motion import CARRYING
from engine.simulation.starts import usual_places
from engine.simulation.world import Call
from engine.vocabulary import Opening
from grammar.clauses import parts_of
from playbook.execution.drafting import Drafting, Motion
from playbook.execution.margins import Drafts, margins
from playbook.execution.script import Demand
from playbook.geometry import SPEED_SPAN, Moments

# Strides by which a clause should hold, each with a weight: some margin matters much, and more a little.
MARGINS = ((0.4, 1.0), (1.2, 0.4), (3.5, 0.12))
COMFORT, HABIT = 0.15, 0.02  # the weights of safety and of playing as usual
TOLERATED = 0.3  # strides by which a plan may ask too much of the players
EFFORT, PUSH = 0.85, 0.6  # the shares of the top speed and acceleration that a plan may count on
LONG_PASS = 15  # strides; a longer one is less exact
IN_TIME = 0.75  # of a time limit


class Appraisal(Drafting):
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
            *(0.5 * np.maximum(each + 1, 0) for each in self._understudies(at)),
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
        found = _margins_of(self.script.demands[index], at)
        return np.column_stack([np.empty((len(at.frame), 0)), *found])

    def _understudies(self, at: Drafts) -> Iterator[Floats]:
        """How well the others would do in each role off the ball. A rehearsal leaves no doubt whose it is."""
        named = [player for role, player in self.cast.items() if role.named]
        for role in () if self.setting.fixture.contested else self.script.off_ball:
            each = at.for_each(role)
            own = (demand for demand in self.script.demands if role in parts_of(demand.what))
            if found := [margin for demand in own for margin in _margins_of(demand, each)]:
                yield np.where(np.isin(each.players[role], named), -np.inf, reduce(np.minimum, found))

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
        if (
            self.script.restart is Opening.FREE_KICK and self.setting.is_staged
        ):  # in the area, it would be a penalty
            spot = fixture.signs[self.opener] * motion.ball[:, 0]
            outside = np.maximum(
                league.length / 2 - league.box_depth - spot.real, np.abs(spot.imag) - league.box_width / 2
            )
            yield outside / league.stride - 1
        if self.call is not Call.PLAY_ON:
            for key in range(self.script.acts[0].start + 1):
                places = motion.places[:, key]
                yield (
                    -np.abs(self.allowed(motion.ball[:, key], places) - places)[:, self.steered]
                    / league.stride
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
                run = (
                    skills.FEARED
                    * fixture.physics.top_speed
                    * motion.seconds[:, since + 1 : key + 1].sum(axis=1)
                )
                closed = shortened(
                    way - shortened(way, fixture.control), run[:, None] * bool(index or not self.call)
                )
                rivals = rivals + closed * (np.abs(way) == np.abs(way).min(axis=1, keepdims=True))
                kick = motion.ball[:, key], kicks[:, [index]], metres[:, [index]]
                yield (
                    skills.room_for(fixture, *kick, rivals, 0 * rivals, skills.FEARED)[:, 0]
                    / fixture.league.stride
                )

    def _safe(self, motion: Motion) -> Iterator[Floats]:
        """Passes beyond the opponents' reach, none straight back the way it came, and nobody in the way."""
        fixture = self.setting.fixture
        yield from (3 * (room - 1.5) for room in self.rooms(motion))
        ways = motion.ball[:, self.passes + 1] - motion.ball[:, self.passes]
        turned = ways[:, 1:] * heading_of(ways[:, :-1]).conj() / fixture.league.reach
        yield 2 * (np.abs(turned.imag) + np.maximum(turned.real, 0) - 3)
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
        yield np.maximum(metres / stride - LONG_PASS, 0)
        if self.setting.is_staged:
            yield as_xy(motion.ball[:, 0] - self.spot) / stride / 2
            usual = usual_places(
                fixture.league, self.setting.styles, motion.ball[:, 0], fixture.team_of[self.opener]
            )
            yield as_xy(usual[:, self.opener] - motion.ball[:, 0]) / stride * (self.call is Call.PLAY_ON)


def _margins_of(demand: Demand, at: Moments) -> list[Floats]:
    start = at.frame + demand.start
    return margins(demand.what, replace(at, frame=start, start=start, end=at.frame + demand.end))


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
