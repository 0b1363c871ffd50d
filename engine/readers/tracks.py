"""Samples at any rate, brought onto the 10 Hz clock."""

from math import ceil, floor

import numpy as np

from engine.arrays import Floats, norm
from engine.errors import PlayscribeError
from engine.league import League
from engine.match import RATE

MAX_SECONDS = 4 * 3600
MAX_PLAYERS = 100
MAX_GAP = 0.6  # seconds between samples; across a longer gap the track is unseen
FASTEST = 50.0  # m/s; anything quicker was put there, and did not pass through the places between
FARTHEST = 1e6  # in any unit
TOLERANCE = 1e-3


def check_size(seconds: float, players: int = 0) -> None:
    if seconds > MAX_SECONDS:
        raise PlayscribeError(
            f"it covers {seconds / 3600:.1f} hours, over the limit of {MAX_SECONDS // 3600}; "
            "times must be in seconds"
        )
    if players > MAX_PLAYERS:
        raise PlayscribeError(f"it has {players} players, over the limit of {MAX_PLAYERS}")


def ticks(first: float, last: float) -> Floats:
    """The clock's ticks between two times."""
    check_size(last - first)
    return np.arange(ceil((first - TOLERANCE) * RATE), floor((last + TOLERANCE) * RATE) + 1) / RATE


def hide_strays(places: Floats, league: League) -> Floats:
    """Places far from the pitch are a tracker's way to say unseen, such as -999."""
    return np.where(
        (np.abs(places) < (league.length, league.width)).all(axis=-1, keepdims=True), places, np.nan
    )


def resample(times: Floats, places: Floats, clock: Floats) -> Floats:
    """`(tick, xy)` from samples in order of time."""
    known = (np.abs(places) < FARTHEST).all(axis=1)
    times, places = times[known], places[known]
    track = np.full((len(clock), 2), np.nan, np.float32)
    if len(times) == 0:
        return track
    before = np.maximum(np.searchsorted(times, clock + TOLERANCE) - 1, 0)
    after = np.minimum(before + 1, len(times) - 1)
    since, gap, step = clock - times[before], times[after] - times[before], places[after] - places[before]
    on_sample = np.abs(since) <= TOLERANCE
    bridged = (since > 0) & (gap > 0) & (gap <= MAX_GAP)
    share = np.where(
        bridged & ~on_sample & (norm(step) <= FASTEST * gap), since / np.maximum(gap, TOLERANCE), 0
    )
    seen = on_sample | bridged
    track[seen] = (places[before] + share[:, None] * step)[seen]
    return track
