"""The network, top to bottom: CNN, attention over players, GRU, attention over frames, heads.

Shapes are `(batch, time, player, feature)`. It knows players only by place and side, so it takes any
number of them in any order, and swapping the teams swaps its answers.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from engine.vocabulary import BALL_ACTIONS, INTENTION_WORDS, MOVES
from perception.scene import HALF_WIDTH
from perception.training.geometry import FEATURE_COUNT, Inputs, Pairs, describe, find_pairs

HIDDEN = -1e4  # an attention score that gets no weight


@dataclass(frozen=True)
class Config:
    width: int = 64
    heads: int = 4
    components: int = 6  # of the mixture of movements
    grid: tuple[int, int] = (24, 16)  # cells along and across the pitch
    channels: int = 24
    memory: int = 48  # frames that the attention over time looks back
    dropout: float = 0.1


class PitchCnn(nn.Module):
    """Convolutions over a raster of the pitch as the team on the ball sees it, read out at each player."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.grid = config.grid
        self.layers = nn.Sequential(
            nn.Conv2d(9, config.channels, 4, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(config.channels, config.channels, 3, padding=1),
            nn.ReLU(),
        )

    def forward(self, scene: Inputs) -> Tensor:
        turn = scene.possession[..., None, None]
        place = torch.cat([scene.place, scene.ball[:, :, None]], dim=2) * turn
        velocity = torch.cat([scene.velocity, scene.ball_velocity[:, :, None] / 2], dim=2) * turn
        attacks = (1 + scene.side * scene.possession[..., None]) / 2
        teams = torch.stack([attacks, 1 - attacks, 0 * attacks], dim=-1) * scene.seen[..., None]
        ball = torch.zeros_like(teams[:, :, :1]) + torch.tensor([0.0, 0.0, 1.0])
        kinds = torch.cat([teams, ball], dim=2)
        paint = torch.cat([kinds, kinds * velocity[..., :1], kinds * velocity[..., 1:]], dim=-1)
        columns, rows = self.grid
        raster = (paint.transpose(2, 3) @ _cell_shares(place, columns, rows)).reshape(-1, 9, rows, columns)
        read_at = _cell_shares(place[:, :, :-1], columns // 2, rows // 2).flatten(0, 1)
        around: Tensor = read_at @ self.layers(raster).flatten(2).transpose(1, 2)
        return around.reshape(*scene.seen.shape, -1)


def _cell_shares(place: Tensor, columns: int, rows: int) -> Tensor:
    """`(..., rows * columns)` each place shared out among the four cells around it."""

    def along(coordinate: Tensor, cells: int) -> Tensor:
        return (1 - ((coordinate[..., None] + 1) * (cells - 1) / 2 - torch.arange(cells)).abs()).relu()

    shares = along(place[..., 1] / HALF_WIDTH, rows)[..., None] * along(place[..., 0], columns)[..., None, :]
    return shares.flatten(3)


class PlayerAttention(nn.Module):
    """Each player attends to the others, and learns where those are from its own point of view."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        width, self.heads = config.width, config.heads
        self.norm, self.mixed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.by_distance = nn.Parameter(torch.linspace(0, -2, self.heads)[:, None, None])
        self.by_side = nn.Parameter((torch.arange(self.heads) % 2 - 0.5)[:, None, None])
        self.merge = nn.Linear(width + 4 * self.heads, width)
        self.mix = _mlp(width, width, width)

    def forward(self, players: Tensor, scene: Inputs, pairs: Pairs) -> Tensor:
        batch, time, count, _ = players.shape
        projected = self.project(self.norm(players)).reshape(batch, time, count, 3 * self.heads, -1)
        query, key, value = projected.transpose(2, 3).split(self.heads, dim=2)
        scores = query @ key.transpose(3, 4) / 4 + HIDDEN * (1 - scene.seen[:, :, None, None])
        scores = scores + 4 * (
            self.by_distance * pairs.distance[:, :, None] + self.by_side * pairs.mates[:, :, None]
        )
        weights = scores.softmax(-1)
        motion = torch.cat([4 * scene.place, scene.velocity], dim=-1)[:, :, None]
        relative = (weights @ motion - motion) * scene.side[:, :, None, :, None]
        players = players + self.merge(
            torch.cat([weights @ value, relative], dim=-1).transpose(2, 3).flatten(3)
        )
        mixed: Tensor = players + self.mix(self.mixed_norm(players))
        return mixed


class EpisodeAttention(nn.Module):
    """The hierarchy: for each team, weigh the players of a frame, then the possession's frames so far."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.memory = config.memory
        self.views = nn.Linear(config.width, 2 * (config.width + 1))  # as a team-mate, and as an opponent
        self.norm = nn.LayerNorm(config.width)
        self.project = nn.Linear(config.width, 3 * config.width)
        self.by_age = nn.Parameter(torch.tensor(-0.1))

    def forward(self, players: Tensor, scene: Inputs, member: Tensor) -> tuple[Tensor, Tensor]:
        """`(batch, time, team, feature)`, and the weights `(batch, time, team, player)`."""
        as_mate, as_opponent = self.views(players).chunk(2, dim=-1)
        scores = member * as_mate[:, :, None, :, 0] + (1 - member) * as_opponent[:, :, None, :, 0]
        weights = (scores + HIDDEN * (1 - scene.seen[:, :, None])).softmax(-1)
        frames = (weights * member) @ as_mate[..., 1:] + (weights * (1 - member)) @ as_opponent[..., 1:]
        query, key, value = self.project(self.norm(frames)).transpose(1, 2).chunk(3, dim=-1)
        clock = torch.ones_like(scene.possession).cumsum(1)
        age = clock[:, :, None] - clock[:, None, :]
        outside = (age < 0) | (age > scene.possession_age.clamp(max=self.memory)[..., None])
        bias = (self.by_age * age).masked_fill(outside, HIDDEN)[:, None]
        return frames + ((query @ key.transpose(2, 3) / 8 + bias).softmax(-1) @ value).transpose(
            1, 2
        ), weights


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def _over_time(gru: nn.GRU, players: Tensor) -> Tensor:
    batch, time, count, _ = players.shape
    states: Tensor = gru(players.transpose(0, 1).flatten(1, 2))[0]
    return states.reshape(time, batch, count, -1).transpose(0, 1)


class Network(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config.width
        self.sizes = [len(MOVES), len(BALL_ACTIONS), 1, *(config.components * n for n in (1, 2, 1, 1))]
        self.cnn = PitchCnn(config)
        self.embed = _mlp(FEATURE_COUNT + config.channels, width, width)
        self.early, self.late = PlayerAttention(config), PlayerAttention(config)
        self.gru, self.hindsight = nn.GRU(width, width), nn.GRU(width, width // 2)
        self.norm = nn.LayerNorm(width)
        self.episode = EpisodeAttention(config)
        self.dropout = nn.Dropout(config.dropout)
        self.team_heads = _mlp(width, width // 2, 2)
        self.context = nn.Linear(width, width)
        self.player_heads = _mlp(width, 2 * width, sum(self.sizes))
        self.tagger = _mlp(width + width // 2, width, len(INTENTION_WORDS))

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        """From the fields of a batch of `Scene`s to those of `Heads`."""
        scene = Inputs(*inputs)
        pairs = find_pairs(scene)
        players = self.embed(torch.cat([describe(scene, pairs), self.cnn(scene)], dim=-1))
        players = self.early(players, scene, pairs)
        players = self.norm(self.late(players + _over_time(self.gru, players), scene, pairs))

        member = (1 + torch.stack([scene.side, -scene.side], dim=2)) / 2  # (batch, time, team, player)
        teams, attention = self.episode(players, scene, member)
        threat, chance = (self.team_heads(self.dropout(teams)) - 2).sigmoid().unbind(-1)
        players = players + member.transpose(2, 3) @ self.context(self.dropout(teams))
        moves, actions, receive, weights, means, spreads, values = self.player_heads(players).split(
            self.sizes, -1
        )
        receive = receive.transpose(2, 3) + HIDDEN * (1 - member * scene.seen[:, :, None])
        later = _over_time(self.hindsight, players.flip(1)).flip(1)
        return (
            moves.softmax(-1),
            actions.softmax(-1),
            (receive.softmax(-1) * member).sum(2),
            weights.softmax(-1),
            means.reshape(*weights.shape, 2) / 2,
            0.02 + 0.2 * spreads.clamp(max=2).exp(),
            values / 10,
            threat,
            chance,
            attention,
            self.tagger(torch.cat([players, later], dim=-1)).log_softmax(-1),
        )
