"""Players known only by their team: sightings are linked into fragments, and fragments into players."""

from math import isnan

import lap
import numpy as np

from engine.arrays import Floats, distance, norm, stretches
from engine.league import League
from engine.match import RATE, UNIDENTIFIED, Player, frames_in
from engine.readers.tracks import MAX_GAP, TOLERANCE, Track, resample, split_tracks

SHORTEST = 0.3  # seconds; anything briefer is taken for a false sighting
RESUMES_WITHIN = 1.0  # seconds
SPARE = 5  # unidentified players beyond a team's size


def _could_move(seconds: Floats | float, league: League) -> Floats:
    return np.asarray(league.reach + 1.2 * league.sprint_speed * seconds)


def link(glimpses: Track, league: League) -> list[Track]:
    """Follow each of a team's sightings to the nearest one in the next frame."""
    frames = stretches(glimpses.times)
    ticks = np.round(glimpses.times[[first for first, _ in frames]] * RATE)
    owners = np.full(len(glimpses), -1)
    heads = np.empty(0, np.int64)  # each open fragment's latest sighting
    velocity = np.zeros_like(glimpses.places)
    for first, last in (frames[index] for index, _ in stretches(ticks)):
        new = np.arange(first, last + 1)
        heads = heads[glimpses.times[first] - glimpses.times[heads] <= MAX_GAP]
        owners[new] = new
        if len(heads):
            since = (glimpses.times[first] - glimpses.times[heads])[:, None]
            expected = glimpses.places[heads] + velocity[heads] * since
            misses = norm(expected[:, None] - glimpses.places[new])
            cost = np.where(misses > _could_move(since, league), np.inf, misses + league.reach * since)
            limit = 2 * float(_could_move(MAX_GAP, league))
            _, found, _ = lap.lapjv(np.minimum(cost, 2 * limit), extend_cost=True, cost_limit=limit)
            was, now = heads[found >= 0], new[found[found >= 0]]
            owners[now] = owners[was]
            step = (glimpses.places[now] - glimpses.places[was]) / since[found >= 0]
            velocity[now] = (velocity[was] + step) / 2
            heads = heads[found < 0]
        heads = np.append(heads, new)
    kept = glimpses.where(owners >= 0)
    return list(split_tracks(owners[owners >= 0], kept.times, kept.places).values())


def adopt(
    known: dict[Player, Floats], team: int, fragments: list[Track], clock: Floats, league: League
) -> dict[Player, Floats]:
    """One team's `(frame, xy)` tracks with the fragments added.

    A fragment that carries straight on from a player's track, or into it, is that player. The others are
    shared out among as few unidentified players as can be.
    """
    tracks = dict(known)
    last_seen: dict[Player, Floats] = {}  # of the unidentified
    for fragment in sorted(filter(len, fragments), key=lambda fragment: fragment.times[0]):
        first, stop = np.searchsorted(clock, fragment.times[[0, -1]] + (-TOLERANCE, TOLERANCE)).tolist()
        places = resample(fragment, clock[first:stop], league)
        seen = np.flatnonzero(~np.isnan(places[:, 0]))
        if not len(seen):
            continue
        first, stop, places = first + seen[0], first + seen[-1] + 1, places[seen[0] : seen[-1] + 1]
        free = {
            player: _break_between(track, first, places, clock, league)
            for player, track in tracks.items()
            if np.isnan(track[first:stop, 0]).all()
        }
        player = min(free, key=free.__getitem__, default=None)
        if player is None or free[player] > 1:
            if stop - first < frames_in(SHORTEST):
                continue
            away = {each: distance(place, places[0]) for each, place in last_seen.items() if each in free}
            player = min(away, key=away.__getitem__, default=None)
            if player is None or (away[player] > league.length / 4 and len(tracks) < league.team_size):
                if len(last_seen) >= league.team_size + SPARE:
                    continue
                player = Player(team, f"{UNIDENTIFIED}{len(last_seen) + 1}")
                tracks[player] = np.full((len(clock), 2), np.nan, np.float32)
                last_seen[player] = places[-1]
        tracks[player][first:stop] = places
        if player in last_seen:
            last_seen[player] = places[-1]
    return tracks


def _break_between(track: Floats, first: int, places: Floats, clock: Floats, league: League) -> float:
    """The jump between a track and a fragment that would fill its gap, as a share of what is possible."""
    jumps = []
    for edge, place, step in ((first, places[0], -1), (first + len(places) - 1, places[-1], 1)):
        beside = track[edge::step][1 : frames_in(RESUMES_WITHIN) + 1, 0].tolist()
        frame = next((edge + step * ago for ago, x in enumerate(beside, 1) if not isnan(x)), None)
        if frame is not None and (gap := abs(clock[frame] - clock[edge])) <= RESUMES_WITHIN + TOLERANCE:
            jumps.append(distance(track[frame], place) / float(_could_move(gap, league)))
    return max(jumps, default=np.inf)
