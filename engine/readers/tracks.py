"""Samples at any rate, brought onto the 10 Hz clock."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from engine import limits
from engine.arrays import Bools, Floats, Ints, norm, or_zero, stretches
from engine.league import League
from engine.match import RATE

MAX_GAP = 0.6  # seconds between samples; across a longer gap the track is unseen
HOUR = 3600
TOLERANCE = 1e-3
PERIOD_SPAN = 1e6  # seconds


def moments(period: Ints | int, time: Floats) -> Floats:
    """Periods and times as one number that never goes back, though a clock may start again."""
    return np.asarray(period * PERIOD_SPAN + time.astype(np.float64))


def period_and_time(stamps: Floats) -> tuple[Ints, Floats]:
    period = np.round(stamps / PERIOD_SPAN)
    return period.astype(np.int64), np.round(stamps - period * PERIOD_SPAN, 6)


@dataclass(frozen=True, eq=False)
class Track:
    """Where something was seen, in order of time."""

    times: Floats  # (sample,)
    places: Floats  # (sample, xy), or with a height after them

    @staticmethod
    def of(times: Floats, places: Floats) -> "Track":
        """From samples in any order, some of them NaN."""
        track = Track(times, places).where(np.isfinite(places[:, 0] + places[:, 1]))
        in_order = (np.diff(track.times) >= 0).all()
        return track if in_order else track.where(np.argsort(track.times, kind="stable"))

    def where(self, wanted: Bools | Ints | slice) -> "Track":
        return Track(self.times[wanted], self.places[wanted])

    def __len__(self) -> int:
        return len(self.times)


def split_tracks(owners: Ints, times: Floats, places: Floats) -> dict[int, Track]:
    """A track for each owner."""
    order = np.argsort(owners, kind="stable")
    groups = (order[first : last + 1] for first, last in stretches(owners[order]))
    return {int(owners[rows[0]]): Track.of(times[rows], places[rows]) for rows in groups}


def ticks(spans: list[tuple[float, float]]) -> Floats:
    """The clock's ticks from the first to the last time of each span."""
    limits.HOURS.check(sum(last - first for first, last in spans) / HOUR)
    counts = (np.arange(ceil((a - TOLERANCE) * RATE), floor((b + TOLERANCE) * RATE) + 1) for a, b in spans)
    clock: Floats = np.concatenate(list(counts)) / RATE
    return clock


def hide_strays(places: Floats, league: League) -> Floats:
    """Places far from the pitch are a tracker's way to say unseen, such as -999."""
    near = (np.abs(places[..., 0]) < league.length) & (np.abs(places[..., 1]) < league.width)
    return np.where(near[..., None], places, np.nan)


def resample(track: Track, clock: Floats, league: League) -> Floats:
    """`(tick, xy)`, NaN where the track has a gap. Nothing passes through the places that it jumped over."""
    times, places = track.times, track.places
    resampled = np.full((len(clock), places.shape[1]), np.nan, np.float32)
    if len(times) == 0:
        return resampled
    before = np.maximum(np.searchsorted(times, clock + TOLERANCE) - 1, 0)
    since = clock - times[before]
    near = np.flatnonzero((since >= -TOLERANCE) & (since <= MAX_GAP + TOLERANCE))
    before, since = before[near], since[near]
    after = np.minimum(before + 1, len(times) - 1)
    gap, here = times[after] - times[before], places.take(before, axis=0)
    step, on_sample = places.take(after, axis=0) - here, since <= TOLERANCE
    bridged = (since > 0) & (gap > 0) & (gap <= MAX_GAP + TOLERANCE)
    moved = bridged & ~on_sample & (norm(step) <= league.fastest_ball * gap)
    share = np.where(moved, since / np.maximum(gap, TOLERANCE), np.where(on_sample | bridged, 0, np.nan))
    resampled[near] = here + share[:, None] * or_zero(step)
    return resampled
