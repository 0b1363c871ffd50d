"""Carry a plan out, in any of a world's games: run its lines, and kick when the ball is really there."""

from enum import IntEnum

import numpy as np

from engine.arrays import Bools, Ints, Places, heading_of
from engine.match import NOBODY, RATE, frames_in
from engine.simulation import referee, skills
from engine.simulation.world import NO_KICK, Orders, World
from playbook.execution.margins import Drafts, is_placed, margins
from playbook.execution.planning import Plan

CATCH_UP = 0.4  # seconds in which a player makes up for being off the line
HOPELESS = -0.6  # strides of room, below which a pass is held back
PATIENCE = frames_in(0.6)
OVERDUE, GIVE_UP = 0.2, 2.5  # seconds after which a receiver goes for the ball, and the play is dropped


class Stop(IntEnum):
    """Why a performance ended before its last step."""

    NONE = 0
    INTERCEPTED = 1
    TACKLED = 2
    WHISTLE = 3
    ASTRAY = 4  # the ball went to another team-mate, or to nobody
    LANE_SHUT = 5
    CALLED_OFF = 6  # by the play's own `aborts when` or `fails when`


class Performance:
    def __init__(self, plan: Plan, games: Bools, staged: bool) -> None:
        """On a stage, the opponents play their part until the play's first step."""
        self.plan, self.running, self.staged = plan, games.copy(), staged
        self.key = np.zeros(len(games), int)  # the last one reached
        self.stop = np.zeros(len(games), int)
        self._seconds = np.zeros(len(games))  # since then
        self._waited = np.zeros(len(games), int)  # frames, for a lane to open
        self._frame = -1
        self._last = len(plan.holders) - 1
        self._following = np.minimum(np.arange(self._last + 1) + 1, self._last)
        self._kicks = plan.holders != plan.holders[self._following]

    @property
    def is_complete(self) -> Bools:
        """Its last step was reached, though the ball may not have been kept after that."""
        complete: Bools = self.key >= self.plan.script.acts[-1].end
        return complete

    def _controls(self, world: World, team: Ints | int) -> Bools:
        setting_up = self.staged & (self.key < self.plan.script.acts[0].start)
        controls: Bools = (team == self.plan.team) | (not world.fixture.contested) | setting_up
        return controls

    def _advance(self, world: World) -> None:
        plan, team_of = self.plan, world.fixture.team_of
        self._seconds += (self._frame >= 0) / RATE
        self._seconds[~world.live & (self.key >= plan.script.acts[0].start)] = (
            0  # the restart is theirs to take
        )
        self._frame = world.frame
        for _ in range(self._last):
            holder, following = plan.holders[self.key], self._following[self.key]
            receiver, due = plan.holders[following], plan.seconds[following]
            is_ours = self._controls(world, team_of[holder])
            arrived = np.where(receiver == NOBODY, world.holder == NOBODY, world.holder == receiver)
            timed = ~self._kicks[self.key] | ~(is_ours | self._controls(world, team_of[receiver]))
            moves = (
                self.running & (self.key < self._last) & np.where(timed, self._seconds > due - 0.05, arrived)
            )
            if not moves.any():
                break
            self._seconds = np.where(moves, np.where(timed, self._seconds - due, 0), self._seconds)
            self.key += moves
        stolen = is_ours & (world.holder != NOBODY) & (world.holder != holder) & (world.holder != receiver)
        stopped = ~world.live & ((world.call != plan.call) | (self.key > plan.script.acts[0].start))
        lost = (
            stolen & (team_of[world.holder] != team_of[holder])
            | (world.owner != team_of[holder]) & is_ours & ~self._kicks[self.key]
        )
        reasons = {
            Stop.WHISTLE: stopped,
            Stop.INTERCEPTED: lost & self._kicks[self.key],
            Stop.TACKLED: lost,
            Stop.ASTRAY: stolen | (self._seconds > due + GIVE_UP),
            Stop.LANE_SHUT: self._waited > PATIENCE,
            Stop.CALLED_OFF: self._is_called_off(world),
        }
        stop = np.select(list(reasons.values()), list(reasons), Stop.NONE)
        self.stop = np.where(self.running & ~self.is_complete, stop, self.stop)
        self.running &= (stop == Stop.NONE) & (self.key < self._last)

    def _is_called_off(self, world: World) -> Bools:
        plan, off = self.plan, np.zeros(len(world.ball), bool)
        for clause in plan.script.play.breakers:
            if not (set(clause.roles) <= plan.cast.keys() and is_placed(clause.formula)):
                continue
            drawn = world.places, world.velocities, world.ball, world.ball_velocity
            at = Drafts.drawn(
                world.fixture, *drawn, world.games, plan.team, -1 if plan.mirrored else 1, plan.cast
            )
            if found := margins(clause.formula, at):
                off |= np.minimum.reduce(found) > 0
        return off & (self.key >= plan.script.acts[0].start)

    def direct(self, world: World, team: int, orders: Orders) -> Orders:
        """Those orders, but for what the plan has to say."""
        if self._frame != world.frame:
            self._advance(world)
        plan, squad = self.plan, world.fixture.squads[team]
        directed = self.running & self._controls(world, team)
        if not directed.any():
            return orders
        steered = plan.steered[squad] | (not world.fixture.contested)
        runs = np.where(directed[:, None] & steered, self._runs(world)[:, squad], orders.runs)
        holder, receiver = plan.holders[self.key], plan.holders[self._following[self.key]]
        has_it = directed & (world.holder == holder)
        kick = np.where(self._kicks[self.key], self._kick(world, team, receiver), NO_KICK)
        if world.fixture.contested and (passing := has_it & np.isfinite(kick) & (receiver != NOBODY)).any():
            shut = passing & world.live & self._is_shut(world, team, kick, receiver)
            self._waited = (self._waited + 1) * shut
            kick = np.where(shut, NO_KICK, kick)
        if plan.script.finishes and team == plan.team:
            shots, room = skills.best_shot(world, world.games, team)
            finishing = self.is_complete & np.isfinite(room)
            kick, receiver = np.where(finishing, shots, kick), np.where(finishing, NOBODY, receiver)
        # A kick that has to wait for the whistle starts its clock when it is struck.
        self._seconds[has_it & self._kicks[self.key]] = 0
        return Orders(runs, np.where(has_it, kick, orders.kick), np.where(has_it, receiver, orders.meant_for))

    def _is_shut(self, world: World, team: int, kick: Places, receiver: Ints) -> Bools:
        fixture, rivals = world.fixture, world.fixture.squads[1 - team]
        metres = np.abs(self.plan.ball[self._following[self.key]] - world.ball)
        threats = world.places[:, rivals], world.velocities[:, rivals]
        room = skills.room_for(
            fixture, world.ball, np.nan_to_num(kick)[:, None], metres[:, None], *threats, skills.FEARED
        )
        shut: Bools = (room.min(axis=(1, 2)) < HOPELESS * fixture.league.stride) & (
            fixture.team_of[receiver] == team
        )
        return shut

    def _lines(self) -> tuple[Places, Places]:
        """`(game, player)` where each should be now, and their velocities for the coming frame."""
        plan, key, following = self.plan, self.key, self._following[self.key]
        span = np.maximum(plan.seconds[following], 1e-3)[:, None]
        seconds = np.minimum(self._seconds[:, None], span)
        start, push = plan.velocities[key], (plan.velocities[following] - plan.velocities[key]) / span
        ahead = np.minimum(seconds + 0.5 / RATE, span)
        return plan.places[key] + start * seconds + push * seconds**2 / 2, start + push * ahead

    def _runs(self, world: World) -> Places:
        plan, fixture, following = self.plan, world.fixture, self._following[self.key]
        places, velocities = self._lines()
        holder, receiver = plan.holders[self.key], plan.holders[following]
        ours = self._controls(world, fixture.team_of[holder])
        # Opponents do not keep to our plan, so a defence moves with their ball.
        places += np.where(ours, 0, world.ball - places[world.games, holder])[:, None]
        left = plan.seconds[following] - self._seconds
        flying = self._kicks[self.key] & (world.holder == NOBODY) & (receiver != NOBODY) & ours
        line = heading_of(world.ball_velocity)
        aside = ((world.ball - plan.places[following, receiver]) * line.conj()).imag * 1j * line
        where = world.games, receiver
        places[where] += flying * aside
        runs = velocities + (places - world.places) / CATCH_UP
        has_passed = ((world.places[where] - world.ball) * line.conj()).real < 0
        if (chases := flying & (has_passed | (left < -OVERDUE))).any():
            frames, _, meeting = skills.meetings(world)
            runs[where] = np.where(chases, skills.meet(world, frames, meeting)[where], runs[where])
        return runs

    def _kick(self, world: World, team: int, receiver: Ints) -> Places:
        following = self._following[self.key]
        # A receiver who is behind the plan will not make all of it up.
        late = (world.places - self.plan.places[self.key])[world.games, receiver] / 2
        way = referee.on_pitch(world, self.plan.places[following, receiver] + late) - world.ball
        passes = way / world.fixture.physics.rolled(np.maximum(self.plan.seconds[following], 0.1) * RATE)
        shoots = self._kicks[self.key] & (receiver == NOBODY)
        return (
            np.where(shoots, skills.best_shot(world, world.games, team)[0], passes)
            if shoots.any()
            else passes
        )


def stand_still(world: World, team: int) -> Orders:
    """The team for a rehearsal, apart from its part in the plan."""
    games = len(world.ball)
    runs = 0j * world.places[:, world.fixture.squads[team]]
    return Orders(runs, np.full(games, NO_KICK), np.full(games, NOBODY))
