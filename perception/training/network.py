"""The network, top to bottom: CNN, attention over players, GRU, attention over frames, heads.

Shapes are `(batch, time, player, feature)`. It knows players only by place and side, so it takes any
number of them in any order, and swapping the teams swaps its answers.
"""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import torch
from torch import Tensor, nn

from engine.vocabulary import BALL_ACTIONS, DIRECTIONS, INTENTION_WORDS, LENGTHS, MOVES
from perception.heads import Heads
from perception.hindsight import FACTS, SPANS
from perception.training.geometry import FEATURE_COUNT, OPTION_COUNT, Inputs, Pairs, describe, find_pairs
from perception.training.layers import HIDDEN, EpisodeAttention, PitchCnn, PlayerAttention, Recurrent, mlp

OUTLOOK = 6


@dataclass(frozen=True)
class Config:
    width: int = 64
    heads: int = 4
    components: int = 6  # of the mixture of movements
    grid: tuple[int, int] = (24, 16)  # cells along and across the pitch
    convolutions: tuple[tuple[int, int, bool], ...] = ((12, 4, True), (12, 3, False))
    memory: int = 48  # frames that the attention over time looks back
    dropout: float = 0.2
    words: int = len(INTENTION_WORDS)


PRESETS = {
    "default": Config(),
    # The ratings paper's six layers at 1 m cells, with strides where it pools.
    "paper": Config(
        components=5,
        grid=(105, 68),
        convolutions=((32, 5, False), (64, 5, True), (64, 5, False), *((128, 5, True),) * 3),
    ),
}


class Memory(NamedTuple):
    """All that the network keeps of the frames that have gone."""

    players: Tensor  # (batch, 1, player, feature)
    teams: Tensor  # (batch, team, time, feature)


class Movement(nn.Module):
    """A player's next movement: the best guess, and a mixture of Gaussians around it with their values."""

    def __init__(self, inputs: int, components: int) -> None:
        super().__init__()
        self.components = components
        self.sizes = [2, 3, *(components * count for count in (1, 2, 1, 2))]
        self.output = nn.Linear(inputs, sum(self.sizes))

    def forward(self, players: Tensor, lately: list[Tensor]) -> tuple[Tensor, ...]:
        """`lately` is three of the player's own recent velocities, of which the guess is partly made."""
        free, shares, weights, means, spreads, values = self.output(players).float().split(self.sizes, -1)
        carried = (
            share * velocity for share, velocity in zip(shares.split([1] * 3, -1), lately, strict=True)
        )
        forecast = free / 3 + reduce(torch.add, carried) / 2
        return (
            forecast,
            weights.softmax(-1),
            (torch.cat([forecast.detach()] * self.components, -1) + means / 3).reshape(*weights.shape, 2),
            0.01 + 0.15 * spreads.clamp(max=2).exp(),
            values.reshape(*weights.shape, 2) / 10,
        )


class Tagger(nn.Module):
    """Intentions with hindsight. Nothing else reads it, or the inputs that look ahead."""

    def __init__(self, width: int, words: int) -> None:
        super().__init__()
        self.embed = nn.Linear(width + 3 * len(SPANS) + len(FACTS), width)
        self.backwards = Recurrent(width, width // 2)
        self.team = nn.Linear(width, width // 2)
        self.hidden = nn.Linear(2 * width, width)
        self.output = nn.Linear(width, words)

    def forward(self, players: Tensor, scene: Inputs, pairs: Pairs) -> Tensor:
        coming = scene.coming.flatten(3) * scene.side[..., None]
        to_ball = (scene.ball[:, :, None] - scene.place) * scene.side[..., None]
        towards = to_ball / (to_ball.norm(dim=-1, keepdim=True) + 1e-4)
        closing = coming[..., 0::2] * towards[..., :1] + coming[..., 1::2] * towards[..., 1:]
        now = self.embed(torch.cat([players, 2 * coming, 2 * closing, 3 * scene.facts], -1)).relu()
        later = self.backwards(now.flip(1)).flip(1)
        nearby = pairs.mates * (-4 * pairs.distance).exp()
        together = nearby @ self.team(now) / (nearby.sum(-1, keepdim=True) + 0.1)
        scores: Tensor = self.output(self.hidden(torch.cat([now, later, together], dim=-1)).relu())
        return scores.float().log_softmax(-1)


class Network(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config.width
        self.sizes = [len(MOVES), len(BALL_ACTIONS), len(DIRECTIONS), len(LENGTHS), 1]
        self.cnn = PitchCnn(config.grid, config.convolutions)
        self.embed = mlp(FEATURE_COUNT + self.cnn.channels, 3 * width // 2, width)
        self.early, self.late = PlayerAttention(width, config.heads), PlayerAttention(width, config.heads)
        self.gru = Recurrent(width, width)
        self.norm = nn.LayerNorm(width)
        self.episode = EpisodeAttention(width, config.memory)
        self.dropout = nn.Dropout(config.dropout)
        self.team_heads = mlp(width, width // 2, 2 + OUTLOOK)
        self.context = nn.Linear(width, width)
        self.player = nn.Linear(width, 3 * width // 2)
        self.actions = nn.Linear(3 * width // 2, sum(self.sizes))
        self.movement = Movement(3 * width // 2, config.components)
        # There are few passes to learn from, so the receiver is judged on a few figures by a small head.
        self.receiver = nn.Sequential(
            mlp(OPTION_COUNT, width // 2, width // 2), nn.ReLU(), nn.Linear(width // 2, 1)
        )
        self.tagger = Tagger(width, config.words)
        self.live_tagger = mlp(5 * width // 2 + FEATURE_COUNT, 2 * width, config.words)

    def pairs(self, scene: Inputs) -> Pairs:
        return find_pairs(scene)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        """From the fields of a batch of `Scene`s to those of `Heads`."""
        heads, _ = self.think(Inputs(*inputs))
        return tuple(heads[name] for name in Heads._fields)

    def think(self, scene: Inputs, earlier: Memory | None = None) -> tuple[dict[str, Tensor], Memory]:
        """The fields of `Heads`, and `live_tags`, which are the intentions without hindsight."""
        with torch.autocast("cpu", enabled=False):  # small differences of places need full precision
            pairs = self.pairs(scene)
            figures = describe(scene, pairs)
        players = self.early(self.embed(torch.cat([figures, self.cnn(scene)], dim=-1)).float(), scene, pairs)
        recurrent = self.gru(players, earlier.players if earlier else None)
        players = self.norm(self.late(players + recurrent, scene, pairs))

        member = (1 + torch.stack([scene.side, -scene.side], dim=2)) / 2  # (batch, time, team, player)
        teams, attention, recall, past = self.episode(
            players, scene, member, earlier.teams if earlier else None
        )
        rated = self.team_heads(self.dropout(teams)).float()
        players = players + member.transpose(2, 3) @ self.context(self.dropout(teams))
        state = self.player(players).relu()
        *choices, receive_value = self.actions(state).float().split(self.sizes, -1)
        lately = [each * scene.side[..., None] for each in (scene.velocity, scene.drift, 2 * scene.push)]
        receive = self.receiver(figures[..., -OPTION_COUNT:]).float().transpose(2, 3)
        receive = receive + HIDDEN * (1 - member * scene.seen[:, :, None])
        outputs = (
            *(choice.softmax(-1) for choice in choices),
            (receive.softmax(-1) * member).sum(2),
            (receive_value[..., 0] - 2).sigmoid(),
            *self.movement(state, lately),
            *(rated[..., :2] - 2).sigmoid().unbind(-1),
            rated[..., 2:],
            attention,
            recall,
            self.tagger(players, scene, pairs),
        )
        # Detached, so that a head which only live play needs takes nothing from the others.
        live = self.live_tagger(torch.cat([players, state, figures], dim=-1).detach())
        heads = dict(zip(Heads._fields, outputs, strict=True), live_tags=live.float().log_softmax(-1))
        return heads, Memory(recurrent[:, -1:], past)
