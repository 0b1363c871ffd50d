"""Each player's situation in plain figures, as that player's own team sees the pitch.

This is part of the network's graph, so the exported model needs nothing but a `Scene`.
Shapes are `(batch, time, player, ...)`; `others` adds a second player axis.
"""

from typing import NamedTuple

import torch
from torch import Tensor

FAR = 4.0  # beyond any distance on the pitch
SPRINT = 0.19  # pitch half-lengths a second, on a full-size pitch
LOOK_AHEAD = (0.2, 0.5, 0.9, 1.4, 2.2)  # seconds
ROLL = 1.67  # seconds' worth of its speed that a ball rolls before it stops
LEAD = 0.15  # pitch half-lengths
OPPONENTS_PACE = 0.3  # as a share of a pass's
FEATURE_COUNT = 54


class Inputs(NamedTuple):
    """A batch of `Scene`s."""

    place: Tensor
    velocity: Tensor
    home: Tensor
    seen: Tensor
    holder: Tensor
    side: Tensor
    keeper: Tensor
    ball: Tensor
    ball_velocity: Tensor
    possession: Tensor
    possession_age: Tensor
    reach: Tensor


class Pairs(NamedTuple):
    """`(batch, time, player, other)`; the last two are 1 where the other is seen and on that side."""

    distance: Tensor
    mates: Tensor
    opponents: Tensor


def length(x: Tensor, y: Tensor) -> Tensor:
    return (x * x + y * y + 1e-8).sqrt()


def find_pairs(scene: Inputs) -> Pairs:
    x, y = scene.place.unbind(-1)
    same_side = (1 + scene.side[..., None] * scene.side[..., None, :]) / 2
    seen = scene.seen[..., None, :]
    return Pairs(length(_to_others(x), _to_others(y)), same_side * seen, (1 - same_side) * seen)


def _to_others(values: Tensor) -> Tensor:
    return values[..., None, :] - values[..., None]


def _least(values: Tensor, among: Tensor) -> Tensor:
    return (values + FAR * (1 - among)).amin(-1).clamp(max=2)


def describe(scene: Inputs, pairs: Pairs) -> Tensor:
    """`(batch, time, player, FEATURE_COUNT)`"""
    side = scene.side
    x, y = (scene.place * side[..., None]).unbind(-1)
    vx, vy = (scene.velocity * side[..., None]).unbind(-1)
    ball_x, ball_y = (scene.ball[:, :, None] * side[..., None]).unbind(-1)
    ball_vx, ball_vy = (scene.ball_velocity[:, :, None] * side[..., None]).unbind(-1)
    dx, dy = ball_x - x, ball_y - y
    to_ball, reach = length(dx, dy), scene.reach[..., None]
    ux, uy = dx / to_ball, dy / to_ball

    own = [
        x,
        y,
        y.abs(),
        vx,
        vy,
        length(vx, vy),
        scene.keeper,
        scene.holder,
        length(1 - x, y),
        length(1 + x, y),
    ]
    ball = [
        *(ball_x, ball_y, length(1 - ball_x, ball_y), ball_vx, ball_vy, length(ball_vx, ball_vy)),
        *(
            2 * dx,
            2 * dy,
            ux,
            uy,
            2 * to_ball,
            (-to_ball / (4 * reach)).exp(),
            (6 - 6 * to_ball / reach).sigmoid(),
        ),
        *(vx * ux + vy * uy, ball_vx * ux + ball_vy * uy, (ball_vx * uy - ball_vy * ux).abs()),
        side * scene.possession[..., None],
        (-scene.possession_age[..., None] / 20).exp() * scene.seen,
    ]
    race = _race_for_ball(dx, dy, ball_vx, ball_vy, pairs)
    lane = _open_lane(scene, pairs, to_ball)
    return torch.stack([*own, *ball, *race, *lane, *_among_others(scene, pairs, x, y, to_ball)], dim=-1)


def _race_for_ball(dx: Tensor, dy: Tensor, ball_vx: Tensor, ball_vy: Tensor, pairs: Pairs) -> list[Tensor]:
    """How soon the player could meet the rolling ball, and how much later than the best of each team."""
    seconds = torch.tensor(LOOK_AHEAD)
    rolled = SPRINT * ROLL * (1 - (-seconds / ROLL).exp())
    gap = length(dx[..., None] + ball_vx[..., None] * rolled, dy[..., None] + ball_vy[..., None] * rolled)
    arrival = (SPRINT * seconds + 3 * (gap - SPRINT * seconds).relu()).amin(-1)
    behind = [arrival - _least(arrival[..., None, :], team) for team in (pairs.mates, pairs.opponents)]
    return [arrival, (8 * behind[0]).tanh(), (5 * behind[1]).tanh(), (-60 * behind[0].relu()).exp()]


def _open_lane(scene: Inputs, pairs: Pairs, to_ball: Tensor) -> list[Tensor]:
    """How nearly an opponent stands in the way of a pass to this player, and of one ahead of the player."""
    detour = to_ball[..., None, :] + pairs.distance - to_ball[..., None]
    lanes = [(8 * _least(detour.relu(), pairs.opponents).sqrt() - 1).tanh()]
    from_ball = scene.place - scene.ball[:, :, None]
    for lead in (0.0, LEAD):
        aim = from_ball + lead * torch.stack([scene.side, 0 * scene.side], dim=-1)
        reach = length(*aim.unbind(-1))[..., None]
        along = (aim / reach) @ from_ball.transpose(2, 3)
        met = torch.minimum(along.relu(), reach)  # how far the pass has gone when it is nearest the opponent
        gap = ((to_ball.square()[..., None, :] - 2 * along * met + met.square()).relu() + 1e-8).sqrt()
        lanes.append((12 * _least(gap - OPPONENTS_PACE * met, pairs.opponents)).tanh())
    return lanes


def _among_others(scene: Inputs, pairs: Pairs, x: Tensor, y: Tensor, to_ball: Tensor) -> list[Tensor]:
    other_mates = pairs.mates * (pairs.distance > 2e-4)
    outfield = 1 - scene.keeper[..., None, :]
    offside_line = -_least(x[..., None, :], pairs.opponents * outfield)
    own_line = _least(x[..., None, :], pairs.mates * outfield)
    motion = torch.cat([scene.place, scene.velocity], dim=-1)
    marker = (-200 * (pairs.distance + FAR * (1 - pairs.opponents))).softmax(-1) @ motion
    marker_x, marker_y, marker_vx, marker_vy = ((marker - motion) * scene.side[..., None]).unbind(-1)
    centre = (pairs.mates @ scene.place) / pairs.mates.sum(-1, keepdim=True).clamp(min=1)
    home_x, home_y = (scene.home * scene.side[..., None]).unbind(-1)
    centre_x, centre_y = (centre * scene.side[..., None]).unbind(-1)
    return [
        *((6 * (x - offside_line)).tanh(), (6 * (x - own_line)).tanh(), offside_line, own_line),
        *(3 * (x - centre_x), 3 * (y - centre_y), 3 * home_x, 3 * home_y, 3 * home_y.abs()),
        *(6 * (x - centre_x - home_x), 6 * (y - centre_y - home_y)),
        (pairs.mates * (to_ball[..., None, :] < to_ball[..., None] - 1e-4)).sum(-1).neg().mul(0.5).exp(),
        *((10 * marker_x).tanh(), (10 * marker_y).tanh(), marker_vx, marker_vy),
        (-12 * _least(pairs.distance, pairs.opponents)).exp(),
        (-8 * _least(pairs.distance, other_mates)).exp(),
        (-15 * _least(to_ball[..., None, :], pairs.opponents)).exp(),
    ]
