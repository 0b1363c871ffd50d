"""Which robots are really there. Teams go on listing robots that were taken off."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, norm, or_far
from engine.league import League
from engine.match import RATE, Spell
from engine.readers.tracks import Track

PARKED = 0.4  # metres that a robot's own fix wanders while it stands
IN_VIEW = 4.0  # metres within which a robot's camera does not miss another
SAME_ROBOT = 0.7  # metres between a robot's own fix and an opponent's sighting of it
RELIABLE = 0.65  # share of the robots in view that a team's obstacles must show to be a witness
PHANTOM = 0.25
ENOUGH = RATE  # frames in view, in a spell


def on_pitch(track: Floats, engaged: Ints, spells: tuple[Spell, ...], league: League) -> Bools:
    """The live frames in which a robot is seen, and does not idle on or beyond the touchline throughout."""
    playing = np.zeros(len(track), bool)
    for spell in spells:
        frames = slice(spell.start, spell.end + 1)
        seen = ~np.isnan(track[frames, 0])
        if not seen.any():
            continue
        home = np.median(track[frames][seen], axis=0)
        parked = np.quantile(norm(track[frames][seen] - home), 0.9) < PARKED
        if engaged[frames].any() or not (parked and abs(home[1]) > league.width / 2 - PARKED):
            playing[frames] = seen
    return playing


def nearest_frames(times: Floats, clock: Floats) -> tuple[Ints, Bools]:
    """The frame nearest to each time, and whether there is one within half a tick."""
    frames = np.searchsorted(clock, times - 0.5 / RATE).clip(max=len(clock) - 1)
    return frames, np.abs(clock[frames] - times) <= 0.5 / RATE + 1e-6


def find_phantoms(
    robots: Floats,
    witnesses: Floats,
    obstacles: Track,
    clock: Floats,
    spells: tuple[Spell, ...],
    period: Ints,
) -> Bools:
    """`(frame, robot)` where the opponents look at a robot's reported place, and see nothing there.

    A spell in which nobody looked is judged as the nearest one of its period in which somebody did.
    """
    frames, in_time = nearest_frames(obstacles.times, clock)
    frames, sightings = frames[in_time], obstacles.places[in_time]
    confirmed = np.zeros(robots.shape[:2], bool)
    np.logical_or.at(confirmed, frames, norm(robots[frames] - sightings[:, None]) < SAME_ROBOT)
    in_view = or_far(norm(robots[:, :, None] - witnesses[:, None])).min(axis=2, initial=np.inf) < IN_VIEW
    in_view &= np.isin(np.arange(len(clock)), frames)[:, None]
    phantoms = np.zeros_like(confirmed)
    if not in_view.any() or confirmed[in_view].mean() < RELIABLE:
        return phantoms
    spans = [slice(spell.start, spell.end + 1) for spell in spells]
    for robot in range(robots.shape[1]):
        judged = [span for span in spans if in_view[span, robot].sum() >= ENOUGH]
        for span in spans:
            peers = [other for other in judged if period[other.start] == period[span.start]]
            if evidence := min(peers, key=lambda other: abs(other.start - span.start), default=None):
                phantoms[span, robot] = confirmed[evidence, robot][in_view[evidence, robot]].mean() < PHANTOM
    return phantoms
