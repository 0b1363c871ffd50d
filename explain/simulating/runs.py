"""Run one play many times, and find it again in what happened."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from engine.arrays import Ints
from engine.episodes import Episode, find_episodes
from engine.match import Match, frames_in
from engine.simulation.game import Film, Game, as_match, side_by_side
from engine.simulation.starts import LEAD_IN, Start, arriving, under_way
from engine.simulation.world import Call, Orders, World
from engine.vocabulary import Opening
from explain.simulating.sides import Pitch
from grammar.plays import Play
from perception.perceive import perceive_once
from perception.team import learned_teams
from playbook.board import Board
from playbook.endings import AFTERMATH
from playbook.execution.drafting import Setting
from playbook.execution.performing import Performance, stand_still
from playbook.execution.planning import Plan, make_plan
from playbook.execution.script import UnexecutableError, check_league, write_script
from playbook.matcher import find_play
from playbook.sightings import Sighting

RUNS_A_PLAN, PLANS_A_BATCH = 10, 5
TRIES = 4
SLACK = frames_in(1)
UNSOUND = -3.0  # strides; a plan that falls shorter of a clause is not worth running


@dataclass(frozen=True)
class Run:
    plan: Plan
    film: Film
    key: int  # the last that was reached
    stop: int


@dataclass(frozen=True)
class Runs:
    """Each is a period of one match."""

    pitch: Pitch
    play: Play
    runs: list[Run]

    @cached_property
    def match(self) -> Match:
        return as_match(self.pitch.fixture, [run.film for run in self.runs], LEAD_IN)

    @cached_property
    def board(self) -> Board:
        return Board(perceive_once(self.match, find_episodes(self.match), self.pitch.models[self.team]))

    @property
    def team(self) -> int:
        return self.runs[0].plan.team

    @cached_property
    def windows(self) -> Ints:
        """`(run, 2)` the frames in which the play was meant to begin and to end."""
        opens = np.searchsorted(self.match.period, np.arange(len(self.runs)) + 1) + LEAD_IN
        keys = ((run.plan.script.acts[0].start, run.plan.script.acts[-1].end) for run in self.runs)
        planned = [
            [frames_in(run.plan.seconds[: key + 1].sum()) for key in both]
            for run, both in zip(self.runs, keys, strict=True)
        ]
        late = [
            (run.film.call[LEAD_IN:] == Call.PLAY_ON).argmax() - at[0]
            for run, at in zip(self.runs, planned, strict=True)
        ]
        windows = (opens + np.maximum(late, 0))[:, None] + planned
        return np.asarray(windows.clip(max=len(self.match.time) - 1 - SLACK))

    def episodes(self, run: int) -> list[Episode]:
        return self._episodes.get(run, [])

    @cached_property
    def _episodes(self) -> dict[int, list[Episode]]:
        found: dict[int, list[Episode]] = {}
        for episode in self.board.timeline.episodes:
            found.setdefault(int(self.match.period[episode.start]) - 1, []).append(episode)
        return found

    def found(self, play: Play, team: int) -> dict[int, Sighting]:
        """For each run, the best sighting that overlaps the time when ours was planned."""
        found: dict[int, Sighting] = {}
        for each in sorted(find_play(self.board, play), key=lambda sighting: sighting.score):
            first, last = self.windows[run := int(self.match.period[each.start]) - 1]
            if each.team == team and not each.broke_at and each.start <= last and each.end >= first - SLACK:
                found[run] = each
        return found

    @cached_property
    def sightings(self) -> dict[int, Sighting]:
        return self.found(self.play, self.team)


def run_play(pitch: Pitch, play: Play, count: int, seed: int) -> Runs:
    """Every few runs have a plan of their own: another side, other players, another spot."""
    check_league(play, pitch.fixture.league.name)
    start = pitch.start
    restarts = play.when if play.is_set_piece and not start else (pitch.restart,)
    if play.when and (restarts[0] or Opening.OPEN_PLAY) not in play.when:
        raise UnexecutableError(f"`{play.name}` needs {' or '.join(play.when)}, which that moment is not")
    scripts = [write_script(play, restart, after_turnover=bool(start)) for restart in restarts]
    setting = Setting(pitch.fixture, pitch.styles, 0)
    if start:
        if scripts[0].follows_turnover:
            raise UnexecutableError(
                f"`{play.name}` begins as the ball changes sides; try it without a moment"
            )
        world, _ = under_way(pitch.fixture, np.random.default_rng(), [start])
        team = int(pitch.fixture.team_of[start.holder]) ^ scripts[0].opener.side
        setting = Setting(
            pitch.fixture, pitch.styles, team, world.places[0], world.velocities[0], start.holder
        )
    rng = np.random.default_rng(seed)
    plans = [make_plan(scripts[0], setting, rng, 2 * TRIES, mirrors=bool(start))]
    if plans[0].margin < UNSOUND:
        obstacle = (
            f"`{plans[0].hardest}` cannot be made to hold"
            if plans[0].hardest
            else "nobody can get there in time"
        )
        raise UnexecutableError(
            f"`{play.name}` cannot be run {'from there' if start else 'on this pitch'}: {obstacle}"
        )
    plans += [
        make_plan(scripts[n % len(scripts)], setting, rng, TRIES) for n in range(1, ceil(count / RUNS_A_PLAN))
    ]
    plans = [plan if plan.is_sound or not plans[0].is_sound else plans[0] for plan in plans]
    each = [plans[run // RUNS_A_PLAN] for run in range(count)]
    size = RUNS_A_PLAN * min(PLANS_A_BATCH, ceil(len(plans) / 2))
    batches = side_by_side(
        lambda first: _batch(pitch, each[first : first + size], [seed, first]), range(0, count, size)
    )
    return Runs(pitch, play, [run for batch in batches for run in batch])


def _staged(pitch: Pitch, plan: Plan) -> Start:
    holder = int(plan.holders[0])
    return arriving(plan.places[0], plan.velocities[0], holder, plan.call, int(pitch.fixture.team_of[holder]))


def _batch(pitch: Pitch, plans: list[Plan], seed: list[int]) -> list[Run]:
    starts = [pitch.start or _staged(pitch, plan) for plan in plans]
    world, earlier = under_way(pitch.fixture, np.random.default_rng(seed), starts)
    performances = {
        plan: Performance(plan, np.array([each is plan for each in plans]), staged=not pitch.start)
        for plan in plans
    }
    is_rehearsal = not pitch.fixture.contested
    otherwise = (
        (stand_still,) * 2
        if is_rehearsal
        else learned_teams(
            pitch.models, pitch.styles, world, earlier, bool(pitch.start and not pitch.restart)
        )
    )

    def team(world: World, side: int) -> Orders:
        orders = otherwise[side](world, side)
        for performance in performances.values():
            orders = performance.direct(world, side, orders)
        return orders

    timeout = plans[0].script.play.timeout
    aftermath = SLACK if is_rehearsal else max(AFTERMATH, min(frames_in(timeout or 0), 4 * AFTERMATH))
    lengths = [
        frames_in(plan.seconds.sum()) + SLACK * (1 + 2 * plan.script.opener.side) + aftermath
        for plan in plans
    ]
    films = Game(world, (team, team), earlier).play(max(lengths))
    return [
        Run(
            plan,
            film.part(slice(LEAD_IN + length)),
            int(done.key[game]),
            int(done.stop[game]),
        )
        for game, (plan, film, length) in enumerate(zip(plans, films, lengths, strict=True))
        for done in [performances[plan]]
    ]
