"""The kind of a restart and who took it, from where play stopped and how it resumed."""

import numpy as np

from engine.arrays import Floats, distance, norm, or_far, or_zero
from engine.match import RATE, Match, frames_in
from engine.stoppages import is_cut
from engine.vocabulary import Opening

LOOK_BACK = frames_in(1)
STAND_OFF = 4.5  # metres; in 2D a free kick beside the goal leaves defenders that near
WALKING = 0.2  # sprints
SET_PIECE_PAUSE = frames_in(8)
JUST_BEFORE = frames_in(4)


def name_restart(match: Match, start: int, stopped: int | None) -> tuple[Opening, int | None]:
    """`stopped` is the last frame of the play before, or None at the start of a period."""
    league = match.league
    place, taker = _taken_from(match, start)
    team = match.players[taker].team
    if (kicking_off := _kick_off_team(match, start, stopped or 0, place)) is not None:
        return Opening.KICK_OFF, kicking_off
    end_owner = int(place[0] > 0)  # the team whose goal is at this end
    from_goal_line, from_touchline = league.half_size - np.abs(place)
    near = max(league.scaled(2.5), league.reach)
    at_their_flag = max(from_goal_line, from_touchline) < near and team != end_owner
    if stopped is None:  # a clip may begin with the ball lying at the flag
        waited = start >= LOOK_BACK and match.period[start - LOOK_BACK] == match.period[start]
        is_corner = at_their_flag and waited and distance(match.ball[start - LOOK_BACK], place) < near
        return (Opening.CORNER, team) if is_corner else (Opening.OPEN_PLAY, None)
    over_goal_line, over_touchline = _left_by(match, stopped, start)
    at_that_end = over_goal_line and match.ball[stopped, 0] * place[0] > 0
    in_box = bool(league.in_box(np.abs(place), near))
    in_play = abs(match.ball[stopped, 0]) < league.length / 2
    caught = in_play and _is_with_keeper(match, min(stopped + 3, start))
    if caught and match.players[taker].keeper and match.ball_seen[stopped:start].all():
        return Opening.KEEPER_BALL, team
    if at_that_end and max(from_goal_line, from_touchline) < 4 * near:
        return Opening.CORNER, 1 - end_owner
    if at_that_end and in_box and (team == end_owner or from_goal_line < league.box_depth / 2):
        return Opening.GOAL_KICK, end_owner
    if over_touchline and from_touchline < 2 * near:
        return Opening.THROW_IN, team
    if not _play_had_stopped(match, start, stopped, team):
        return Opening.OPEN_PLAY, None
    # Where the log leaves stoppages out, it has the ball's path to the end; elsewhere it may be lost early.
    exact = is_cut(match, slice(stopped, stopped + 3)).any()
    if at_their_flag and not exact:
        return Opening.CORNER, team
    if from_touchline < (0.05 * league.reach if exact else 0.7 * near):
        return Opening.THROW_IN, team
    if in_box and team == end_owner and from_goal_line < league.box_depth / 2 and not exact:
        return Opening.GOAL_KICK, team
    in_the_box = league.in_box(np.sign(place[0]) * match.positions[start], -league.reach).sum()
    if (
        in_box
        and team != end_owner
        and abs(place[1]) < near
        and in_the_box <= 2
        and from_goal_line > league.box_depth / 2
    ):
        return Opening.PENALTY, team
    return Opening.FREE_KICK, team


def _kick_off_team(match: Match, start: int, stopped: int, place: Floats) -> int | None:
    """The teams stand in their own halves, around a ball on the centre spot or one that has just left it."""
    league = match.league
    found_again = start > 0 and not distance(match.ball[start - 1], match.ball[start]) < league.scaled(4)
    on_the_spot = min(norm(place), norm(match.ball[start])) < league.scaled(4)
    if not on_the_spot and not (found_again and norm(place) < league.scaled(25)):
        return None
    for frame in range(start, max(start - JUST_BEFORE, min(stopped, start - 1)), -2):
        if match.period[frame] == match.period[start] and in_own_halves(match, frame):
            return (
                match.players[or_far(norm(match.positions[frame])).argmin()].team
                if on_the_spot
                else int(place[0] > 0)
            )
    return None


def in_own_halves(match: Match, frame: int, strays: int = 1) -> bool:
    depth = match.positions[frame, :, 0] * match.signs
    both_seen = len(set(match.team_of[match.seen[frame]].tolist())) == 2
    return both_seen and int(np.count_nonzero(depth > match.league.scaled(3))) <= strays


def _taken_from(match: Match, start: int) -> tuple[Floats, int]:
    """The place and the taker. Tracking often resumes only when the ball is already on its way."""
    ball = match.ball
    if match.ball_gaps[start].min() <= match.league.reach:
        return ball[start], int(match.ball_gaps[start].argmin())
    velocity = or_zero(ball[min(start + 2, len(ball) - 1)] - ball[start]) / 2
    ago = np.arange(frames_in(0.6))
    path = ball[start] - ago[:, None] * velocity
    gaps = or_far(norm(match.positions[start] - path[:, None])) + ago[:, None] * match.league.reach / RATE
    moment, taker = np.unravel_index(gaps.argmin(), gaps.shape)
    return path[moment], int(taker)


def _left_by(match: Match, stopped: int, start: int) -> tuple[bool, bool]:
    """Whether the ball went over a goal line, or a touchline, as play stopped."""
    ball = match.ball
    step = or_zero(ball[stopped] - ball[max(stopped - 1, 0)])
    unseen_steps = max(match.sample_step * RATE, 1) * (1 if match.ball_seen[min(stopped + 1, start)] else 2)
    beyond = np.abs(ball[stopped] + step * unseen_steps) - match.league.half_size
    out = beyond.max() > -0.1 * match.league.reach
    return bool(out and beyond[0] > beyond[1]), bool(out and beyond[0] <= beyond[1])


def _play_had_stopped(match: Match, start: int, stopped: int, team: int) -> bool:
    """The ball lay dead, or opponents stand off it after a cut, or all halted while it was unseen."""
    if match.ball_seen[max(stopped + 1, start - LOOK_BACK) : start].sum() >= 0.8 * LOOK_BACK:
        return True
    gaps = match.ball_gaps[start]
    if match.ball_seen[stopped:start].all() and gaps.min() <= match.league.reach:
        return bool(gaps[match.team_of != team].min(initial=np.inf) > match.league.scaled(STAND_OFF))
    before = max(start - LOOK_BACK, 0)
    speeds = norm(match.positions[start] - match.positions[before]) * RATE / LOOK_BACK
    speeds = speeds[~np.isnan(speeds)]
    halted = len(speeds) > 0 and np.median(speeds) < WALKING * match.league.sprint_speed
    return bool(halted and start - stopped >= SET_PIECE_PAUSE and not _is_with_keeper(match, stopped))


def _is_with_keeper(match: Match, frame: int) -> bool:
    """Whether the ball is on the pitch, in the hands or at the feet of a keeper in his own box."""
    league, ball = match.league, match.ball[frame]
    holders = np.flatnonzero(match.keepers & (match.ball_gaps[frame] <= league.reach))
    in_own_box = any(league.in_box(-match.signs[keeper] * ball, league.reach) for keeper in holders)
    return in_own_box and abs(ball[0]) < league.length / 2
