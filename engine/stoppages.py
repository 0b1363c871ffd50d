"""When the ball was in play, from positions alone."""

import numpy as np

from engine.arrays import Bools, Floats, norm, runs, shifted
from engine.match import RATE, Match, frames_in

STILL = 0.02  # share of a firm pass's speed
FROZEN = 0.002  # reaches in a frame: no tracked ball is so still, unless it is no longer tracked
DEAD_AFTER = frames_in(2)  # a ball that is unseen or lies unattended for this long is not in play...
FROZEN_FOR = frames_in(1.3)
STOOD_OVER = frames_in(6)  # ...nor one that a player stands over for this long
SHORTEST_SPELL = frames_in(0.7)
LEAP = 2.5  # sprints


def live_spans(match: Match, frames: slice, alive: Bools | None) -> list[tuple[int, int]]:
    """The first and last frame of each spell of one period. `alive` is the provider's ball state."""
    seen, ball = match.ball_seen[frames], match.ball[frames]
    step = norm(shifted(ball, 1) - ball)
    cut = is_cut(match, frames)
    dead = _dead(match, frames, step, cut) if alive is None else ~alive[frames]
    for first, last in runs(~seen):
        dead[first : last + 1] |= last - first >= DEAD_AFTER
    # The last frame before a cut is already dead if the ball has been put in its place.
    dead |= cut & ~(step > match.league.reach)
    # A tracker keeps a dead ball where it stopped, until it picks it up somewhere else.
    deserted = match.ball_gaps[frames].min(axis=1) > match.league.reach
    stale = shifted(dead & seen, -1) & (deserted | (step * RATE > match.league.fastest_ball))
    spans = []
    for first, last in runs(~dead):
        for part in np.split(np.arange(first, last + 1), np.flatnonzero(cut[first:last]) + 1):
            shown = part[seen[part]]
            if len(shown) > 1 and stale[shown[0]]:
                shown = shown[1:]
            if len(shown) and _is_play(match, ball[shown]):
                spans.append((frames.start + int(shown[0]), frames.start + int(shown[-1])))
    return spans


def _leaps(match: Match, frames: slice) -> Bools:
    """`(frame, player)` who is somewhere else in the next frame than running could explain."""
    positions = match.positions[frames]
    return norm(shifted(positions, 1) - positions) * RATE > LEAP * match.league.sprint_speed


def is_cut(match: Match, frames: slice) -> Bools:
    """Frames after which a good many players are suddenly elsewhere: the log has left out a stoppage."""
    cut: Bools = _leaps(match, frames).sum(axis=1) >= np.maximum(match.seen[frames].sum(axis=1) / 8, 2)
    return cut


def _is_play(match: Match, ball: Floats) -> bool:
    league = match.league
    on_pitch = league.beyond_lines(ball) <= 0
    scores = abs(ball[-1, 0]) > league.length / 2 and abs(ball[-1, 1]) < league.goal_width / 2
    return bool(on_pitch.any() and (len(ball) > SHORTEST_SPELL or scores))


def _dead(match: Match, frames: slice, step: Floats, cut: Bools) -> Bools:
    league, ball = match.league, match.ball[frames]
    moved = cut | (step * RATE > league.fastest_ball)
    attended = match.ball_gaps[frames].min(axis=1) <= league.reach
    beyond = league.beyond_lines(ball)
    dead = _held_by_keeper(match, frames, step)
    for first, last in runs((step * RATE <= STILL * league.pass_speed) | _only_jitters(ball, step)):
        resting = slice(first, last + 1)
        frozen = (step[resting] < FROZEN * league.reach).mean() > 0.8
        on_a_mark = abs(beyond[last]) < 0.05 * league.reach or norm(ball[last]) < league.scaled(1)
        placed = first == 0 or moved[first - 1 : first + 1].any() or (frozen and on_a_mark and last > first)
        patience = FROZEN_FOR if frozen else STOOD_OVER if attended[resting].mean() > 0.8 else DEAD_AFTER
        rolled_out = beyond[first] > 0 and not placed  # where it came to rest is then the end of the play
        dead[first + rolled_out : last + 1] |= placed or last - first >= patience
    # Tracking error puts a ball that runs along the line just over it, so it must be clearly out, and on its
    # way out: a throw-in starts from beyond the line. The first such frame still belongs to the play.
    out = (beyond > league.reach / 2) & ~(shifted(beyond, 1) < beyond - 0.1 * league.reach)
    dead |= out & ~(shifted(beyond, -1) <= league.reach / 2)
    return dead


def _only_jitters(ball: Floats, step: Floats) -> Bools:
    """Where the ball moves by no more than the tracker's noise, and is in the same place a second on."""
    bends = norm(np.diff(ball, 2, axis=0))
    noise = 2 * np.median(bends[np.isfinite(bends)]) if np.isfinite(bends).any() else 0
    stays = np.fmin(*(norm(shifted(ball, frames) - ball) for frames in (RATE, -RATE))) < noise
    return np.asarray((step < noise) & stays)


def _held_by_keeper(match: Match, frames: slice, step: Floats) -> Bools:
    """A simulated keeper who has caught the ball is moved with it, and restarts when he likes."""
    held = np.zeros(len(step), bool)
    leaps = _leaps(match, frames)
    for keeper in np.flatnonzero(match.keepers):
        for first, last in runs(match.ball_gaps[frames, keeper] <= 1.5 * match.league.reach):
            if leaps[first:last, keeper].any() and last - first > DEAD_AFTER:
                still = first + np.flatnonzero(step[first:last] * RATE <= STILL * match.league.pass_speed)
                held[still.min(initial=last) + 1 : still.max(initial=first) + 1] = True
    return held
