"""Places that a tracker reports where nothing was: they become unseen."""

import numpy as np

from engine.arrays import Bools, Floats, norm, runs, shifted
from engine.league import League
from engine.match import frames_in
from engine.readers.tracks import MAX_GAP, Track

PLACEHOLDERS = np.array([(0, 0), (-1, -1)], np.float32)  # what logs write for unseen, in their own units
GLITCH = 0.5  # seconds
UNDERGROUND = -1.0  # metres
FASTEST_PLAYER = 2.5  # sprints
BENCHED = frames_in(60)  # beside the pitch for this long, a player is not fetching the ball
FROZEN = frames_in(120)


def is_at(places: Floats, spots: Floats) -> Bools:
    return np.asarray(((places[:, 0] == spots[:, :1]) & (places[:, 1] == spots[:, 1:])).any(axis=0))


def height_in_metres(heights: Floats) -> Floats:
    """Their unit may not be that of x and y. It shows, because a ball is mostly near the ground."""
    above = heights[heights >= 0]
    usual, high = np.quantile(above, [0.3, 0.99]) if len(above) else (0, 0)
    unit = next((unit for unit in (1, 0.01, 0.001) if usual * unit < 3 and high * unit < 40), 0)
    return np.where(heights > 0, heights * unit, heights)


def without_glitches(track: Track, league: League, placeholders: Floats, ball: Track | None = None) -> Track:
    """Without stretches that a track jumps into and out of: brief ones, or ones at a placeholder.

    It is the ball's track, or else a player's and `ball` is given.
    """
    if track.places.shape[1] > 2:
        track = track.where(~(track.places[:, 2] < UNDERGROUND))
    if len(track) < 2:
        return track
    fastest = league.fastest_ball if ball is None else FASTEST_PLAYER * league.sprint_speed
    took, moved = np.diff(track.times), norm(np.diff(track.places, axis=0))
    jumps = moved > np.maximum(fastest * took, 2 * league.reach)
    breaks = np.flatnonzero(jumps | (took > MAX_GAP))
    firsts, lasts = np.append(0, breaks + 1), np.append(breaks, len(track) - 1)
    jumped_in, jumped_out = np.append(False, jumps[breaks]), np.append(jumps[breaks], False)
    brief = jumped_in & jumped_out & (track.times[lasts] - track.times[firsts] < GLITCH)
    held = np.logical_and.reduceat(is_at(track.places, placeholders), firsts)
    if ball is not None and len(ball):  # whoever kicks off may well stand exactly on the centre spot
        then = np.searchsorted(ball.times, track.times[firsts]).clip(max=len(ball) - 1)
        held &= (norm(ball.places[then, :2] - track.places[firsts, :2]) > league.reach) | (len(breaks) == 0)
    return track.where(~np.repeat(brief | held, lasts + 1 - firsts))


def not_playing(track: Floats, league: League) -> Bools:
    """`(frame,)` where a player is tracked on the bench, or is left at the last place after going off."""
    absent = np.zeros(len(track), bool)
    outside = league.beyond_lines(track) > 0
    for first, last in runs(outside):
        absent[first : last + 1] = last - first >= BENCHED or last - first == len(track) - 1
    for first, last in runs(norm(track - shifted(track, -1)) == 0):
        at_an_end = first == 0 or last == len(track) - 1
        absent[first : last + 1] |= at_an_end and last - first >= FROZEN
    return absent
