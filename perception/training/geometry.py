"""Each player's situation in plain figures, as that player's own team sees the pitch.

This is part of the network's graph, so the exported model needs nothing but a `Scene`.
Shapes are `(batch, time, player, ...)`; `others` adds a second player axis.
"""

from typing import NamedTuple

import torch
from torch import Tensor

FAR = 4.0  # beyond any distance on the pitch
LOOK_AHEAD = (0.2, 0.5, 0.9, 1.4, 2.2)  # seconds
ROLL = 1.67  # seconds' worth of its speed that a ball rolls before it stops
LEADS = (0.0, 0.1, 0.25)  # pitch half-lengths ahead of a player, for which a pass may be meant
OPPONENTS_PACE = 0.35  # as a share of a pass's
OPTION_COUNT = 27  # the last of the features describe the player as the target of a pass
FEATURE_COUNT = 61 + OPTION_COUNT


class Inputs(NamedTuple):
    """A batch of `Scene`s."""

    ball: Tensor
    ball_velocity: Tensor
    possession: Tensor
    possession_age: Tensor
    context: Tensor
    balance: Tensor
    reach: Tensor
    sprint: Tensor
    place: Tensor
    velocity: Tensor
    push: Tensor
    drift: Tensor
    home: Tensor
    seen: Tensor
    holder: Tensor
    side: Tensor
    keeper: Tensor
    coming: Tensor
    facts: Tensor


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
    push_x, push_y = (scene.push * side[..., None]).unbind(-1)
    lately = [2 * push_x, 2 * push_y, *(scene.drift * side[..., None]).unbind(-1)]
    constants = torch.cat([scene.context, 4 * scene.sprint[..., None]], dim=-1)[:, :, None] + 0 * x[..., None]
    balance = 4 * scene.balance[:, :, None] * side[..., None]
    race = _race_for_ball(dx, dy, ball_vx, ball_vy, scene.sprint[..., None, None], pairs)
    others = _among_others(scene, pairs, x, y, to_ball)
    option = [x, y.abs(), ball_x, scene.keeper, others[0], others[-3], *_as_option(scene, pairs, to_ball)]
    figures = torch.stack([*own, *ball, *lately, *race, *others[1:], *option], dim=2).transpose(2, 3)
    return torch.cat([constants, balance, figures], dim=-1)


def _race_for_ball(
    dx: Tensor, dy: Tensor, ball_vx: Tensor, ball_vy: Tensor, sprint: Tensor, pairs: Pairs
) -> list[Tensor]:
    """How soon the player could meet the rolling ball, and how much later than the best of each team."""
    seconds = torch.tensor(LOOK_AHEAD, device=dx.device)
    rolled = sprint * ROLL * (1 - (-seconds / ROLL).exp())
    gap = length(dx[..., None] + ball_vx[..., None] * rolled, dy[..., None] + ball_vy[..., None] * rolled)
    arrival = (sprint * seconds + 3 * (gap - sprint * seconds).relu()).amin(-1)
    behind = [arrival - _least(arrival[..., None, :], team) for team in (pairs.mates, pairs.opponents)]
    return [arrival, (8 * behind[0]).tanh(), (5 * behind[1]).tanh(), (-60 * behind[0].relu()).exp()]


def _as_option(scene: Inputs, pairs: Pairs, to_ball: Tensor) -> list[Tensor]:
    """How open a pass to this player is, and whether he and the one on the ball are shaping for it."""
    from_ball = scene.place - scene.ball[:, :, None]
    heading = from_ball / to_ball[..., None]
    figures = [(-3 * to_ball).exp(), (-12 * to_ball).exp(), heading[..., 0] * scene.side]
    for lead in LEADS:
        aim = from_ball + lead * torch.stack([scene.side, 0 * scene.side], dim=-1)
        reach = length(*aim.unbind(-1))[..., None]
        along = (aim / reach) @ from_ball.transpose(2, 3)
        met = torch.minimum(along.relu(), reach)  # how far the pass has gone when it is nearest the opponent
        squared = to_ball.square()[..., None, :]
        gap = ((squared - 2 * along * met + met.square()).relu() + 1e-8).sqrt()
        figures.append((12 * _least(gap - OPPONENTS_PACE * met, pairs.opponents)).tanh())
        room = _least(squared - 2 * along * reach + reach.square(), pairs.opponents).clamp(min=1e-8).sqrt()
        figures.append((6 * (room - lead)).tanh())
    nearest = (-300 * (to_ball + FAR * (1 - scene.seen))).softmax(-1)[:, :, None]
    kickers = (-nearest @ from_ball / scene.reach[..., None, None]).clamp(-1, 1), nearest @ scene.velocity
    for vector in (*kickers, scene.ball_velocity[:, :, None].tanh(), scene.velocity, 2 * scene.push):
        figures.append((vector * heading).sum(-1))
        figures.append((vector[..., 0] * heading[..., 1] - vector[..., 1] * heading[..., 0]).abs())
    return [*figures, scene.velocity[..., 0] * scene.side, 2 * scene.push[..., 0] * scene.side]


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
