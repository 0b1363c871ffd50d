"""A match as the network sees it: in units that fit every league, and from the past alone."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints, latest, norm, shifted
from engine.contacts import is_struck
from engine.match import RATE, Match, attack_sign, frames_in

HALF_WIDTH = 68 / 105  # every pitch is stretched to x in -1..1 and y in -HALF_WIDTH..HALF_WIDTH
PER_PLAYER = 7  # of the scene's fields, from the first
HORIZON = frames_in(3)  # of a forecast, and of the movement that is rated


class Scene(NamedTuple):
    """The network's inputs, all float32. Velocities are in sprints, and unseen values are zero."""

    place: Floats  # (frame, player, xy)
    velocity: Floats  # (frame, player, xy)
    home: Floats  # (frame, player, xy) the usual place so far, from the middle of the team: a role
    seen: Floats  # (frame, player)
    holder: Floats  # (frame, player) a running guess at who played the ball last
    side: Floats  # (frame, player) the sign of the x that the player attacks
    keeper: Floats  # (frame, player)
    ball: Floats  # (frame, xy) where it was last seen
    ball_velocity: Floats  # (frame, xy)
    possession: Floats  # (frame,) the holder's side
    possession_age: Floats  # (frame,) frames since that changed, or since the restart
    reach: Floats  # (frame,) in the units of `place`

    def at(self, frames: Ints) -> "Scene":
        return Scene(*(values[frames] for values in self))

    def of(self, players: Ints) -> "Scene":
        return self._replace(**{name: getattr(self, name)[:, players] for name in self._fields[:PER_PLAYER]})


def build_scene(match: Match) -> Scene:
    league = match.league
    stretch = np.array([2 / league.length, 2 * HALF_WIDTH / league.width], np.float32)
    ball = np.nan_to_num(match.ball[np.maximum(latest(match.ball_seen), 0)])
    holder, possession = _running_possession(match)
    fresh = possession != shifted(possession, -1)
    fresh[[0, *(spell.start for spell in match.spells)]] = True
    shape = match.seen.shape
    scene = Scene(
        place=np.nan_to_num(match.positions) * stretch,
        velocity=np.clip(_velocity(match.positions, league.ball_blur) / league.sprint_speed, -1.5, 1.5),
        home=_usual_places(match) * stretch,
        seen=match.seen.astype(np.float32),
        holder=(holder[:, None] == np.arange(shape[1])).astype(np.float32),
        side=np.broadcast_to(match.signs, shape),
        keeper=np.broadcast_to(match.keepers.astype(np.float32), shape),
        ball=ball * stretch,
        ball_velocity=np.clip(_velocity(match.ball, league.ball_blur) / league.sprint_speed, -3.5, 3.5),
        possession=possession,
        possession_age=(np.arange(shape[0]) - latest(fresh)).astype(np.float32),
        reach=np.full(shape[0], league.reach * stretch[0]),
    )
    return Scene(*(values.astype(np.float32, copy=False) for values in scene))


def _velocity(places: Floats, frames: int) -> Floats:
    velocity: Floats = np.nan_to_num(places - shifted(places, -frames)) * (RATE / frames)
    return velocity


def _usual_places(match: Match) -> Floats:
    counted = (match.seen & match.live[:, None])[..., None]
    offsets = np.nan_to_num(match.positions) * counted
    for squad in map(match.squad, (0, 1)):
        total, count = (values[:, squad].sum(axis=1, keepdims=True) for values in (offsets, counted))
        offsets[:, squad] -= counted[:, squad] * total / np.maximum(count, 1)
    usual: Floats = offsets.cumsum(axis=0) / np.maximum(counted.cumsum(axis=0), 1)
    return usual


def _running_possession(match: Match) -> tuple[Ints, Floats]:
    """The last player known to have had the ball (-1 before any), and that player's side."""
    league, blur = match.league, match.league.ball_blur
    gaps = match.ball_gaps
    in_reach = np.where(gaps.min(axis=1) <= league.reach, gaps.argmin(axis=1), -1)
    slow = norm(_velocity(match.ball, blur)) < 0.5 * league.pass_speed
    # A touch shows only once the ball has left.
    just_struck = shifted(np.where(is_struck(match), in_reach, -1), -blur)
    just_struck[:blur] = -1
    claim = np.where(slow & (in_reach >= 0), in_reach, just_struck)
    side = np.where(claim >= 0, match.signs[claim], 0)
    for spell in match.spells:
        if spell.team is not None:
            side[spell.start] = attack_sign(spell.team)
    side[0] = side[0] or match.signs[gaps[0].argmin()]
    return claim[np.maximum(latest(claim >= 0), 0)], side[latest(side != 0)]
