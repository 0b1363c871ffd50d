"""A match as the network sees it: in units that fit every league, and from the past alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints, as_places, as_xy, latest, norm, or_zero, shifted
from engine.contacts import is_struck
from engine.episodes import Episode
from engine.match import RATE, Match, attack_sign, frames_in
from perception.hindsight import coming_facts, coming_movements

HALF_WIDTH = 68 / 105  # every pitch is stretched to x in -1..1 and y in -HALF_WIDTH..HALF_WIDTH
HORIZON = frames_in(3)  # of a forecast, and of the movement that is rated
SETTLED = frames_in(60)  # of play, before the balance of a match counts for half
FASTEST_PLAYER, FASTEST_BALL = 1.5, 3.5  # sprints
RESTART_FADES, KICK_FADES = frames_in(2), frames_in(0.5)
UNDER_CONTROL = 0.5  # of a firm pass; a slower ball belongs to whoever can reach it


class Scene(NamedTuple):
    """The network's inputs, all float32. Velocities are in sprints, and unseen values are zero.

    Only the last two look ahead, and only the tagging head reads them.
    """

    ball: Floats  # (frame, xy) where it was last seen
    ball_velocity: Floats  # (frame, xy)
    possession: Floats  # (frame,) the holder's side
    possession_age: Floats  # (frame,) frames since that changed, or since the restart
    context: Floats  # (frame, 4) people, noisy tracking, just restarted, the ball just struck
    balance: Floats  # (frame, 2) the ball's mean x so far, and the mean of `possession`
    reach: Floats  # (frame,) in the units of `place`
    sprint: Floats  # (frame,) in those units a second
    place: Floats  # (frame, player, xy)
    velocity: Floats  # (frame, player, xy)
    push: Floats  # (frame, player, xy) the latest change in velocity
    drift: Floats  # (frame, player, xy) the mean velocity over a second
    home: Floats  # (frame, player, xy) the usual place so far, from the middle of the team: a role
    seen: Floats  # (frame, player)
    holder: Floats  # (frame, player) a running guess at who played the ball last
    side: Floats  # (frame, player) the sign of the x that the player attacks
    keeper: Floats  # (frame, player)
    coming: Floats  # (frame, player, span, xy)
    facts: Floats  # (frame, player, fact)

    def at(self, frames: Ints | slice) -> "Scene":
        return Scene(*(values[frames] for values in self))

    def of(self, players: Ints) -> "Scene":
        return self._replace(**{name: getattr(self, name).take(players, axis=1) for name in BY_PLAYER})


BY_PLAYER = Scene._fields[Scene._fields.index("place") :]
VECTORS = ("ball", "ball_velocity", "place", "velocity", "push", "drift", "home", "coming")


def build_scene(match: Match, episodes: Sequence[Episode]) -> Scene:
    league, (frame_count, player_count) = match.league, match.seen.shape
    stretch = np.array([2 / league.length, 2 * HALF_WIDTH / league.width], np.float32)
    ball = or_zero(match.ball[np.maximum(latest(match.ball_seen), 0)]) * stretch
    each_stretched = np.tile(stretch, (player_count, 1))  # numpy is slow to broadcast a pair
    holder, possession, struck = _running_possession(match)
    frames = np.arange(frame_count)
    restarted = np.isin(frames, [spell.start for spell in match.spells if spell.opening.is_restart])
    fresh = (possession != shifted(possession, -1)) | np.isin(frames, [0, *(s.start for s in match.spells)])

    def fading(happened: Bools, span: int) -> Floats:
        last = latest(happened)
        return np.where(last < 0, 0, np.exp((last - frames) / span))

    def pace(places: Floats, span: int, most: float) -> Floats:
        sprints: Floats = (places - shifted(places, -span)) * (RATE / span / league.sprint_speed)
        return sprints.clip(-most, most)

    velocity = pace(match.positions, league.ball_blur, FASTEST_PLAYER)
    constants = np.broadcast_to([league.people, not match.touches_exact], (frame_count, 2))
    played = np.column_stack([ball[:, 0], possession]) * match.live[:, None]
    scene = Scene(
        ball=ball,
        ball_velocity=pace(match.ball, league.ball_blur, FASTEST_BALL),
        possession=possession,
        possession_age=(frames - latest(fresh)).astype(np.float32),
        context=np.column_stack([constants, fading(restarted, RESTART_FADES), fading(struck, KICK_FADES)]),
        balance=played.cumsum(axis=0) / (match.live.cumsum()[:, None] + SETTLED),
        reach=np.full(frame_count, league.reach * stretch[0]),
        sprint=np.full(frame_count, league.sprint_speed * stretch[0]),
        place=match.positions * each_stretched,
        velocity=velocity,
        push=velocity - shifted(velocity, 1 - 2 * league.ball_blur),
        drift=pace(match.positions, RATE, FASTEST_PLAYER),
        home=usual_offsets(match) * each_stretched,
        seen=match.seen.astype(np.float32),
        holder=(holder[:, None] == np.arange(player_count)).astype(np.float32),
        side=np.tile(match.signs, (frame_count, 1)),
        keeper=np.tile(match.keepers, (frame_count, 1)).astype(np.float32),
        coming=coming_movements(match),
        facts=coming_facts(match, episodes),
    )
    scene = Scene(*(values.astype(np.float32, copy=False) for values in scene))
    for values in scene:
        values[np.isnan(values)] = 0
    return scene


def usual_offsets(match: Match, frames: int | None = None) -> Floats:
    """`(frame, player, xy)` the mean place so far from the middle of the team, up to that frame."""
    counted = np.ascontiguousarray(
        (match.seen & match.live[:, None])[:frames].T
    )  # sums run fastest along rows
    offsets = np.where(counted, as_places(match.positions[:frames]).T, 0)
    for squad in map(match.squad, (0, 1)):
        count = np.maximum(counted[squad].sum(axis=0, dtype=np.float32), 1)
        offsets[squad] -= counted[squad] * (offsets[squad].sum(axis=0) / count)
    so_far = np.maximum(counted.cumsum(axis=1, dtype=np.float32), 1)
    return as_xy((offsets.cumsum(axis=1) * (1 / so_far)).T)


def _running_possession(match: Match) -> tuple[Ints, Floats, Bools]:
    """The last player known to have had the ball (or -1), that player's side, and when a kick showed."""
    league, blur = match.league, match.league.ball_blur
    gaps = match.ball_gaps
    in_reach = np.where(gaps.min(axis=1) <= league.reach, gaps.argmin(axis=1), -1)
    speed = or_zero(norm(match.ball - shifted(match.ball, -blur))) * RATE / blur
    slow = speed < UNDER_CONTROL * league.pass_speed
    # A touch shows only once the ball has left.
    just_struck = shifted(np.where(is_struck(match), in_reach, -1), -blur)
    just_struck[:blur] = -1
    claim = np.where(slow & (in_reach >= 0), in_reach, just_struck)
    side = np.where(claim >= 0, match.signs[claim], 0)
    for spell in match.spells:
        if spell.team is not None:
            side[spell.start] = attack_sign(spell.team)
    side[0] = side[0] or match.signs[gaps[0].argmin()]
    return claim[np.maximum(latest(claim >= 0), 0)], side[latest(side != 0)], just_struck >= 0
