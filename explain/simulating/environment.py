"""A PettingZoo parallel environment: the agents are one team, and a learned team is the other."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box
from pettingzoo import ParallelEnv

from engine.arrays import Floats, as_places, as_xy
from engine.errors import PlayscribeError
from engine.match import NOBODY
from engine.simulation.game import Game, films_of
from engine.simulation.logs import check_output, write_log
from engine.simulation.starts import at_kick_off
from engine.simulation.world import NO_KICK, Call, Orders
from explain.options import Source
from explain.simulating.sides import Side, choose_league, frames_of_game, fresh_pitch
from perception.team import learned_teams

LEAST_KICK = 0.1  # of the hardest; a softer wish keeps the ball
BOUND = 4.0  # of any figure that is observed
Agents = dict[str, Any]


class Environment(ParallelEnv):  # type: ignore[misc]
    """The agents attack +x. Their spaces and rewards are in docs/opponent.md."""

    metadata: ClassVar[dict[str, Any]] = {"name": "playscribe_v0", "render_modes": []}
    render_mode = None

    def __init__(self, against: Source | None, league: str | None, seconds: float, shaping: float) -> None:
        rival = Side.of(against)
        chosen = choose_league(league, [rival])
        self._pitch = fresh_pitch(chosen, (rival, rival), ("Agents", rival.name(chosen, "Away")))
        self._frames, self._shaping, self._rng = frames_of_game(seconds), shaping, np.random.default_rng()
        fixture = self._pitch.fixture
        self.possible_agents = [f"player_{each.id}" for each in fixture.players if each.team == 0]
        self.agents: list[str] = []
        size = 4 * (len(fixture.players) + 2) + 6
        self.observation_spaces = {
            name: Box(-BOUND, BOUND, (size,), np.float32) for name in self.possible_agents
        }
        self.action_spaces = {name: Box(-1, 1, (4,), np.float32) for name in self.possible_agents}

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Agents, Agents]:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        pitch = self._pitch
        world = at_kick_off(pitch.fixture, pitch.styles, self._rng)
        self._rival = learned_teams(pitch.models, pitch.styles, world)[1]
        self._game = Game(world, (lambda *_: self._orders, self._rival))
        self.agents = list(self.possible_agents)
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Floats]) -> tuple[Agents, Agents, Agents, Agents, Agents]:
        if not self.agents:
            raise PlayscribeError("the game is over, or has not begun; call reset()")
        for name in (name for name in actions if name not in self.agents or np.shape(actions[name]) != (4,)):
            raise PlayscribeError(f"`{name}` must be one of the agents, and its action four figures")
        world, before = self._game.world, self._standing()
        wishes = np.nan_to_num(
            np.array([actions.get(name, np.zeros(4)) for name in self.agents], float)
        ).clip(-1, 1)
        runs, kicks = as_places(wishes[:, :2]), as_places(wishes[:, 2:])
        kick = kicks[world.holder[0]] if world.held_by(0)[0] else 0
        physics = world.fixture.physics
        struck = kick * physics.hardest_kick if abs(kick) >= LEAST_KICK else NO_KICK
        self._orders = Orders(runs[None] * physics.top_speed, np.array([struck]), np.array([NOBODY]))
        self._game.tick()
        is_over = world.frame >= self._frames
        rewards, ended, cut = (
            dict.fromkeys(self.agents, each) for each in (self._standing() - before, False, is_over)
        )
        seen, infos = self._observations(), self._infos()
        self.agents = [] if is_over else self.agents
        return seen, rewards, ended, cut, infos

    def save(self, output: Source) -> None:
        """The game so far, as a log."""
        if not (hasattr(self, "_game") and self._game.frames):
            raise PlayscribeError("nothing has been played yet")
        check_output(Path(output), self._pitch.fixture, 1)
        write_log(Path(output), self._pitch.fixture, films_of(self._game.frames), 0)

    def _standing(self) -> float:
        world = self._game.world
        lead = world.score[0] + self._shaping * self._rival.mind(world).threat[0]
        return float(lead[0] - lead[1])

    def _infos(self) -> Agents:
        world = self._game.world
        return {
            name: {"score": world.score[0].tolist(), "call": Call(world.call[0]).name.lower()}
            for name in self.agents
        }

    def _observations(self) -> Agents:
        world, league = self._game.world, self._pitch.fixture.league
        places = as_xy(np.append(world.ball, world.places)) / league.half_size
        things = np.hstack(
            [places, as_xy(np.append(world.ball_velocity, world.velocities)) / league.sprint_speed]
        )
        dead = ~world.live & (world.called_for == [[0], [1]])
        shared = [
            *things.ravel(),
            *world.held_by(0),
            *world.held_by(1),
            *dead[:, 0],
            world.frame / self._frames,
        ]
        return {
            name: np.array([*things[index + 1], world.holder[0] == index, *shared], np.float32).clip(
                -BOUND, BOUND
            )
            for index, name in enumerate(self.agents)
        }
