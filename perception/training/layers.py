"""The network's layers. Shapes are `(batch, time, player, feature)`."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from perception.scene import HALF_WIDTH
from perception.training.geometry import Inputs, Pairs

HIDDEN = -1e4  # an attention score that gets no weight


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class PitchCnn(nn.Module):
    """Convolutions over a raster of the pitch as the team on the ball sees it, read out at each player.

    Each layer is its channels, its kernel's size, and whether it halves the grid.
    """

    def __init__(self, grid: tuple[int, int], layers: tuple[tuple[int, int, bool], ...]) -> None:
        super().__init__()
        self.grid, self.channels = grid, sum(channels for channels, _, _ in layers)
        inputs = (9, *(channels for channels, _, _ in layers))
        self.layers = nn.ModuleList(
            nn.Conv2d(before, channels, kernel, stride=1 + halves, padding=(kernel - 1) // 2)
            for before, (channels, kernel, halves) in zip(inputs, layers, strict=False)
        )

    def forward(self, scene: Inputs) -> Tensor:
        turn = scene.possession[..., None, None]
        place = torch.cat([scene.place, scene.ball[:, :, None]], dim=2) * turn
        velocity = torch.cat([scene.velocity, scene.ball_velocity[:, :, None] / 2], dim=2) * turn
        attacks = (1 + scene.side * scene.possession[..., None]) / 2
        teams = torch.stack([attacks, 1 - attacks, 0 * attacks], dim=-1) * scene.seen[..., None]
        ball = torch.zeros_like(teams[:, :, :1]) + torch.tensor([0.0, 0.0, 1.0], device=turn.device)
        kinds = torch.cat([teams, ball], dim=2)
        paint = torch.cat([kinds, kinds * velocity[..., :1], kinds * velocity[..., 1:]], dim=-1)
        across, along = _cell_shares(place.flatten(0, 1), *self.grid)
        image = (paint.flatten(0, 1)[..., None] * across[:, :, None]).flatten(2).transpose(1, 2) @ along
        image = image.reshape(-1, 9, self.grid[1], self.grid[0])
        read = []
        for layer in self.layers:
            image = layer(image).relu()
            across, along = _cell_shares(
                place[:, :, :-1].flatten(0, 1), int(image.shape[3]), int(image.shape[2])
            )
            read.append((across[..., None] * along[:, :, None]).flatten(2) @ image.flatten(2).transpose(1, 2))
        return torch.cat(read, dim=-1).reshape(*scene.seen.shape, -1)


def _cell_shares(place: Tensor, columns: int, rows: int) -> tuple[Tensor, Tensor]:
    """Each place shared out between the two rows, and the two columns, around it."""

    def shares(coordinate: Tensor, cells: int) -> Tensor:
        centres = torch.arange(cells, device=coordinate.device)
        return (1 - ((coordinate[..., None] + 1) * (cells - 1) / 2 - centres).abs()).relu()

    return shares(place[..., 1] / HALF_WIDTH, rows), shares(place[..., 0], columns)


class PlayerAttention(nn.Module):
    """Each player attends to the others, and learns where those are from its own point of view."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm, self.mixed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.by_distance = nn.Parameter(torch.linspace(0, -2, heads)[:, None, None])
        self.by_side = nn.Parameter((torch.arange(heads) % 2 - 0.5)[:, None, None])
        self.merge = nn.Linear(width + 4 * heads, width)
        self.mix = mlp(width, width, width)

    def forward(self, players: Tensor, scene: Inputs, pairs: Pairs) -> Tensor:
        batch, time, count, _ = players.shape
        projected = self.project(self.norm(players)).reshape(batch, time, count, 3 * self.heads, -1)
        query, key, value = projected.transpose(2, 3).split(self.heads, dim=2)
        unseen = HIDDEN * (1 - pairs.mates - pairs.opponents)[:, :, None]
        bias = 4 * self.by_distance * pairs.distance[:, :, None] + 4 * self.by_side * pairs.mates[:, :, None]
        weights = ((query / 4) @ key.transpose(3, 4) + bias + unseen).softmax(-1)
        motion = torch.cat([4 * scene.place, scene.velocity], dim=-1)[:, :, None]
        relative = (weights @ motion - motion) * scene.side[:, :, None, :, None]
        players = players + self.merge(torch.cat([weights @ value, relative], -1).transpose(2, 3).flatten(3))
        mixed: Tensor = players + self.mix(self.mixed_norm(players))
        return mixed


class Recurrent(nn.Module):
    """A GRU over each player's frames."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, width)

    def forward(self, players: Tensor, earlier: Tensor | None = None) -> Tensor:
        """`earlier` is its output for the frame before these."""
        batch, time, count, _ = players.shape
        start = None if earlier is None else earlier.flatten(0, 2)[None]
        states: Tensor = self.gru(players.float().transpose(0, 1).flatten(1, 2), start)[0]
        return states.reshape(time, batch, count, -1).transpose(0, 1)


class EpisodeAttention(nn.Module):
    """The hierarchy: for each team, weigh the players of a frame, then the possession's frames so far."""

    def __init__(self, width: int, memory: int) -> None:
        super().__init__()
        self.width, self.memory = width, memory
        self.views = nn.Linear(width, 2 * (width + 1))  # as a team-mate, and as an opponent
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.by_age = nn.Parameter(torch.tensor(-0.1))

    def forward(
        self, players: Tensor, scene: Inputs, member: Tensor, earlier: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """`(batch, time, team, feature)`, the players' weights, and each frame's from the later ones.

        Last comes `(batch, team, time, feature)`, all that it attended to, which begins with `earlier`.
        """
        # The views are linear, so the players are weighed first, and only their sum is looked at.
        views, offsets = self.views.weight.reshape(2, -1, self.width), self.views.bias.reshape(2, -1)
        as_mate, as_opponent = linear(players, views[:, 0], offsets[:, 0])[:, :, None].unbind(-1)
        scores = member * as_mate + (1 - member) * as_opponent
        weights = (scores + HIDDEN * (1 - scene.seen[:, :, None])).softmax(-1)
        mates, opponents = (
            linear(share @ players, views[view, 1:]) + share.sum(-1, keepdim=True) * offsets[view, 1:]
            for view, share in enumerate([weights * member, weights * (1 - member)])
        )
        frames = mates + opponents

        projected = self.project(self.norm(frames)).transpose(1, 2)
        query, past = projected.split([self.width, 2 * self.width], dim=-1)
        past = past if earlier is None else torch.cat([earlier, past], dim=2)
        key, value = past.chunk(2, dim=-1)
        now, then = (torch.ones_like(each[:, 0, :, 0].float()).cumsum(1) for each in (query, key))
        age = (now - now[:, -1:])[:, :, None] - (then - then[:, -1:])[:, None, :]
        outside = (age < 0) | (age > scene.possession_age.clamp(max=self.memory)[..., None])
        bias = (self.by_age * age).masked_fill(outside, HIDDEN)[:, None]
        over_time = (query @ key.transpose(2, 3) / 8 + bias).softmax(-1)
        recall = over_time.sum(2) / bias.softmax(-1).sum(2)
        return frames + (over_time @ value).transpose(1, 2), weights, recall.transpose(1, 2), past
