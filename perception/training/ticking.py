"""The network one tick at a time, from plain positions: what a simulator runs.

`Senses` is `build_scene` as a graph that carries its own state, so that other languages need no code of
ours. A test holds the two equal. The inputs and outputs are listed in `perception/live.py`.
"""

from math import exp

import torch
from torch import Tensor, nn

from engine.contacts import DRAG, STRUCK
from engine.match import RATE
from perception.hindsight import FACTS, SPANS
from perception.live import Answer
from perception.scene import (
    FASTEST_BALL,
    FASTEST_PLAYER,
    HALF_WIDTH,
    HORIZON,
    KICK_FADES,
    RESTART_FADES,
    SETTLED,
    UNDER_CONTROL,
)
from perception.training.geometry import Inputs
from perception.training.network import Config, Memory, Network

TRAIL = RATE + 1  # places, the latest first
FAR = 1e4  # metres
BY_PLAYER = {"trail": 2 * TRAIL, "offsets": 2, "counted": 1, "holder": 1}
BY_GAME = {"trail": 2 * TRAIL, "ball": 2, "played": 3} | dict.fromkeys(
    ("begun", "live", "possession", "age", "restarted", "struck"), 1
)
State = dict[str, Tensor]


def _known(values: Tensor, otherwise: Tensor | float = 0.0) -> Tensor:
    return torch.where(values.isnan(), otherwise, values)


def _size(vectors: Tensor) -> Tensor:
    return vectors.square().sum(-1, keepdim=True).sqrt()


class Senses:
    """One tick. Shapes are `(batch, player, ...)`, with one "player" for the ball and the game's figures."""

    def __init__(self, league: Tensor, side: Tensor, each: State, game: State) -> None:
        self.length, self.width, self.reach, self.sprint, self.firm, self.blur = league[:6].unbind()
        self.constants, self.side, self.each, self.game = league[6:], side, each, game
        self.stretch = torch.stack([2 / self.length, 2 * HALF_WIDTH / self.width])

    def follow(self, state: State, places: Tensor) -> Tensor:
        """`(batch, player, TRAIL, xy)`. Before the first tick, everything stood still."""
        moved = torch.cat([places, state["trail"][..., :-2]], dim=-1)
        state["trail"] = torch.where(self.game["begun"] > 0, moved, places.repeat(1, 1, TRAIL))
        return state["trail"].reshape(*places.shape[:2], TRAIL, 2)

    def ago(self, trail: Tensor, frames: Tensor) -> Tensor:
        return trail.index_select(2, frames.long().reshape(1))[:, :, 0]

    def velocity(self, trail: Tensor, ago: Tensor) -> Tensor:
        return (self.ago(trail, ago) - self.ago(trail, ago + self.blur)) * (RATE / self.blur)

    def pace(self, velocity: Tensor, most: float = FASTEST_PLAYER) -> Tensor:
        return (velocity / self.sprint).clamp(-most, most)

    def nearest(self, players: Tensor, ball: Tensor) -> tuple[Tensor, Tensor]:
        """The player nearest the ball as a one among zeros, and the same only if it is in reach."""
        gaps = _known(_size(players - ball), FAR)
        first = (torch.ones_like(gaps).cumsum(1) - 1 == gaps.argmin(1, keepdim=True)).float()
        return first, first * (gaps <= self.reach)

    def possession(self, players: Tensor, ball: Tensor, restart: Tensor, starts: Tensor) -> None:
        game, now = self.game, 0 * self.blur
        after, before = self.velocity(ball, now), self.velocity(ball, self.blur)
        is_struck = _known(_size(after - before) - DRAG * _size(before)) > STRUCK * self.firm
        kicker = self.nearest(self.ago(players, self.blur), self.ago(ball, self.blur))[1] * is_struck
        nearest, in_reach = self.nearest(players[:, :, 0], ball[:, :, 0])
        has_it = in_reach * (_known(_size(after)) < UNDER_CONTROL * self.firm)
        claim = torch.where(has_it.amax(1, keepdim=True) > 0, has_it, kicker)
        self.each["holder"] = torch.where(claim.amax(1, keepdim=True) > 0, claim, self.each["holder"])
        side = (nearest * self.side).sum(1, keepdim=True)
        for better in (game["possession"], (claim * self.side).sum(1, keepdim=True), restart * starts):
            side = torch.where(better != 0, better, side)
        game["age"] = (game["age"] + 1) * (side == game["possession"]) * (1 - starts)
        game["possession"] = side
        game["struck"] = torch.maximum(_faded(game["struck"], KICK_FADES), kicker.amax(1, keepdim=True))

    def usual_places(self, places: Tensor, counted: Tensor) -> Tensor:
        mates = (self.side == self.side.transpose(1, 2)) * counted.transpose(1, 2)
        middle = mates @ _known(places) / mates.sum(-1, keepdim=True).clamp(min=1)
        self.each["offsets"] = self.each["offsets"] + counted * (_known(places) - middle)
        self.each["counted"] = self.each["counted"] + counted
        return self.each["offsets"] / self.each["counted"].clamp(min=1)

    def scene(
        self, places: Tensor, ball: Tensor, keeper: Tensor, home: Tensor, live: Tensor, restart: Tensor
    ) -> tuple[Inputs, Tensor]:
        """And whether play has just begun again, which the network meets with a clear mind."""
        game, now, starts = self.game, 0 * self.blur, live * (1 - self.game["live"])
        trail, ball_trail = self.follow(self.each, places), self.follow(game, ball)
        self.possession(trail, ball_trail, restart, starts)
        is_restart = starts * torch.maximum(game["begun"], restart.abs())
        game["restarted"] = torch.maximum(_faded(game["restarted"], RESTART_FADES), is_restart)
        game["ball"] = _known(ball * self.stretch, game["ball"])
        game["played"] = game["played"] + live * torch.cat(
            [game["ball"][..., :1], game["possession"], live], -1
        )
        game["begun"], game["live"] = torch.ones_like(live), live
        seen, ones = 1 - places[..., :1].isnan().float(), torch.ones_like(live[..., 0])
        velocity = self.pace(self.velocity(trail, now))
        by_player = {
            "place": _known(places * self.stretch),
            "velocity": _known(velocity),
            "push": _known(velocity - self.pace(self.velocity(trail, 2 * self.blur - 1))),
            "drift": _known(self.pace(trail[:, :, 0] - trail[:, :, RATE])),
            "home": _known(home, self.usual_places(places, seen * live)) * self.stretch,
            "seen": seen[..., 0],
            "holder": self.each["holder"][..., 0],
            "side": self.side[..., 0],
            "keeper": keeper,
            "coming": (0 * seen[..., None]).repeat(1, 1, len(SPANS), 2),
            "facts": (0 * seen).repeat(1, 1, len(FACTS)),
        }
        scene = Inputs(
            ball=game["ball"],
            ball_velocity=_known(self.pace(self.velocity(ball_trail, now), FASTEST_BALL)),
            possession=game["possession"][..., 0],
            possession_age=game["age"][..., 0],
            context=torch.cat([self.constants * ones[..., None], game["restarted"], game["struck"]], -1),
            balance=game["played"][..., :2] / (game["played"][..., 2:] + SETTLED),
            reach=ones * self.reach * self.stretch[0],
            sprint=ones * self.sprint * self.stretch[0],
            **{name: values[:, None] for name, values in by_player.items()},
        )
        return scene, starts


def _faded(value: Tensor, frames: int) -> Tensor:
    return value * exp(-1 / frames)


class Tick(nn.Module):
    def __init__(self, network: Network, config: Config) -> None:
        super().__init__()
        self.network, self.config = network, config
        self.by_player = BY_PLAYER | {"memory": config.width}
        self.by_game = BY_GAME | {"memory": 2 * config.memory * 2 * config.width}
        self.player_size, self.game_size = sum(self.by_player.values()), sum(self.by_game.values())

    def forward(
        self,
        players: Tensor,
        ball: Tensor,
        side: Tensor,
        keeper: Tensor,
        home: Tensor,
        live: Tensor,
        restart: Tensor,
        league: Tensor,
        player_state: Tensor,
        game_state: Tensor,
    ) -> tuple[Tensor, ...]:
        each, game = (
            dict(zip(sizes, torch.split(state, list(sizes.values()), -1), strict=True))
            for sizes, state in ((self.by_player, player_state), (self.by_game, game_state[:, None]))
        )
        senses = Senses(league, side[..., None], each, game)
        scene, starts = senses.scene(
            players, ball[:, None], keeper, home, live[:, None, None], restart[:, None, None]
        )
        teams = game["memory"].reshape(-1, 2, self.config.memory, 2 * self.config.width)
        heads, memory = self.network.think(scene, Memory((each["memory"] * (1 - starts))[:, None], teams))
        each["memory"], game["memory"] = memory.players[:, 0], memory.teams[:, :, 1:].flatten(1)[:, None]
        now = {name: values[:, 0] for name, values in heads.items()}
        metres = senses.sprint * HORIZON / RATE
        now |= {
            "forecast": now["forecast"] * side[..., None] * metres,
            "means": now["means"] * side[..., None, None] * metres,
            "spreads": now["spreads"] * metres,
            "intentions": now["live_tags"].exp(),
        }
        return (
            *(now[name] for name in Answer._fields),
            torch.cat(list(each.values()), -1),
            torch.cat(list(game.values()), -1)[:, 0],
        )
