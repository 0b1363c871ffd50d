"""A team that runs a playbook as STP does: it chooses a play that applies, casts it and learns what works."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from engine.episodes import find_episodes
from engine.match import NOBODY, frames_in
from engine.sentences import Ending
from engine.simulation.game import Film, as_match
from engine.simulation.style import Style
from engine.simulation.world import RESTART_CALLS, Call, Orders, Team, World
from engine.timeline import Timeline
from engine.vocabulary import Opening
from grammar.plays import Play
from playbook.board import Board
from playbook.endings import AFTERMATH
from playbook.execution.drafting import Setting
from playbook.execution.performing import Performance
from playbook.execution.planning import Plan, make_plan
from playbook.execution.script import Script, UnexecutableError, write_script
from playbook.matcher import find_play

THINKING = frames_in(2.5)  # between two looks at the playbook, while one player has the ball
TRIED = 2  # plays at one look; planning is what takes the time
BOLDNESS = -1.0  # strides; a plan with less room for its passes is not tried
GREED = 3  # a play is chosen in proportion to this power of its weight
FAVOUR = 2.0  # the successes that one of the user's own plays starts with, where the library's have 1
RECALLED = frames_in(3)  # before a play, for the matcher


@dataclass
class Attempt:
    performance: Performance
    game: int
    began: int
    ended: int | None = None


@dataclass
class PlaybookTeam:
    plays: Sequence[Play]
    favoured: Collection[str]
    styles: tuple[Style, Style]
    otherwise: Team  # it moves the players who have no role, and plays between the plays
    frames: Sequence[Film]  # of the game so far
    words: tuple[str, ...]
    tried: Counter[str] = field(default_factory=Counter)
    seen: Counter[str] = field(default_factory=Counter)  # by the matcher
    succeeded: Counter[str] = field(default_factory=Counter)
    _attempts: list[Attempt] = field(default_factory=list)
    _last_look: dict[int, tuple[int, int, int]] = field(default_factory=dict)  # its frame, holder and call
    _scripts: dict[tuple[Opening | None, bool], list[Script]] = field(default_factory=dict)

    def weight(self, play: str) -> float:
        """Its share of successes, as if it had had one or two and failed once."""
        prior = FAVOUR if play in self.favoured else 1
        return (self.succeeded[play] + prior) / (self.tried[play] + prior + 1)

    def __call__(self, world: World, team: int) -> Orders:
        orders = self.otherwise(world, team)
        busy = {attempt.game for attempt in self._attempts if attempt.ended is None}
        for game in np.flatnonzero(world.holder != NOBODY).tolist():
            if game not in busy and (plan := self._choose(world, team, game)):
                self._attempts.append(
                    Attempt(Performance(plan, world.games == game, False), game, len(self.frames))
                )
        for attempt in list(self._attempts):
            if attempt.ended is None:
                orders = attempt.performance.direct(world, team, orders)
                attempt.ended = None if attempt.performance.running.any() else len(self.frames)
            elif len(self.frames) >= attempt.ended + AFTERMATH:
                self._judge(world, attempt)
                self._attempts.remove(attempt)
        return orders

    def finish(self, world: World) -> None:
        """Judge what the final whistle cut short."""
        while self._attempts:
            self._judge(world, self._attempts.pop())

    def _choose(self, world: World, team: int, game: int) -> Plan | None:
        fixture, holder, call = world.fixture, int(world.holder[game]), Call(world.call[game])
        frame, earlier, earlier_call = self._last_look.get(game, (-THINKING, holder, -1))
        has_waited = call is Call.PLAY_ON and world.frame >= frame + THINKING
        if (holder, call) == (earlier, earlier_call) and not has_waited:
            return None
        self._last_look[game] = world.frame, holder, call
        restarts = (opening for opening, its_call in RESTART_CALLS.items() if its_call is call)
        restart = Opening.KEEPER_BALL if world.caught[game] else next(restarts, None)
        is_turnover = (
            call == earlier_call == Call.PLAY_ON and fixture.team_of[earlier] != fixture.team_of[holder]
        )
        scripts = [
            script
            for script in self._scripts_for(world, restart, bool(is_turnover))
            if team ^ script.opener.side == fixture.team_of[holder]
            and (script.opener in script.keepers) <= fixture.keepers[holder]
        ]
        # What is written for a restart or a turnover has only this one chance.
        odds = [
            GREED * np.log(self.weight(s.play.name)) + 3 * (s.follows_turnover or bool(s.restart))
            for s in scripts
        ]
        setting = Setting(fixture, self.styles, team, world.places[game], world.velocities[game], holder)
        for index in np.argsort(-(odds + world.rng.gumbel(size=len(odds))))[:TRIED]:
            with suppress(UnexecutableError):
                plan = make_plan(scripts[index], setting, world.rng, tries=1)
                if plan.is_sound and plan.room > BOLDNESS:
                    return plan
        return None

    def _scripts_for(self, world: World, restart: Opening | None, is_turnover: bool) -> list[Script]:
        if (restart, is_turnover) not in self._scripts:
            scripts = self._scripts[restart, is_turnover] = []
            for play in (play for play in self.plays if play.is_for(world.fixture.league.name)):
                if not play.when or (restart or Opening.OPEN_PLAY) in play.when:
                    with suppress(UnexecutableError):
                        script = write_script(play, restart, after_turnover=True)
                        scripts += [script] * (is_turnover or not script.follows_turnover)
        return self._scripts[restart, is_turnover]

    def _judge(self, world: World, attempt: Attempt) -> None:
        """By the matcher, as any log would be. It is told no intentions, which so earn half credit."""
        plan, first = attempt.performance.plan, max(attempt.began - RECALLED, 0)
        film = Film(*(np.stack(values)[:, attempt.game] for values in zip(*self.frames[first:], strict=True)))
        match = as_match(world.fixture, [film])
        unknown = np.broadcast_to(np.float16(np.nan), (*match.seen.shape, len(self.words)))
        timeline = Timeline(match, find_episodes(match), unknown, np.full(match.seen.shape, -1), self.words)
        found = [
            sighting
            for sighting in find_play(Board(timeline), plan.script.play)
            if sighting.team == plan.team
            and not sighting.broke_at
            and sighting.end >= attempt.began - first
            and sighting.start <= (attempt.ended or len(self.frames)) - first
        ]
        name = plan.script.play.name
        self.tried[name] += 1
        self.seen[name] += bool(found)
        self.succeeded[name] += any(sighting.ended is Ending.SUCCEEDED for sighting in found)
