"""Find the runs of kicks that recur more often than chance would have it.

A *routine* is a run whose later kicks are far commoner after its first than from the same places otherwise. A
*habit* is any common run; it is a play only if other teams do not do it too, which takes a draft to tell.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import log

import numpy as np

from engine.arrays import Bools, Floats, Ints, Places
from engine.match import frames_in
from playbook.discovery.legs import NO_RESTART, Kind, Legs
from playbook.geometry import length

RADII = (4.5, 7.0, 10.5)  # metres on a full-size pitch, within which two places are alike
LONGEST = 5  # kicks
FEWEST = 4  # times that a routine must be seen, or 3 for a set-piece, of which there are few
PRIOR = 4.0  # kicks' worth of weight for how often a kick goes that way from anywhere
RAREST = 0.08  # no choice of receiver is taken to be less likely
FALSE_ALARMS = 1.0  # expected over all the runs that are tried, were each try independent
SHARED = 0.5  # of its kicks, with a better routine, make it the same one
COMMON = 5  # times, for a habit
MOST_HABITS = 25  # of each length and radius
BLOCK = 128  # legs that are set against all the others at once
WON_WITHIN = frames_in(3)


@dataclass(frozen=True)
class Routine:
    members: Ints  # the first leg of each instance
    mirrors: Ints  # -1 where an instance is the mirror image of the first
    length: int
    radius: float
    surprise: float  # minus the log of the chance of so many
    defending: bool = False  # the legs are the opponents': a pass after which the team won it, or a restart
    is_picture: bool = False  # of a restart, wherever the kick then went

    @property
    def legs(self) -> Ints:
        """`(member, kick)`"""
        return self.members[:, None] + np.arange(self.length)


def mirrored(places: Places, mirrors: Ints) -> Places:
    """Along the first axis."""
    return np.asarray((places.real.T + 1j * (places.imag.T * mirrors)).T)


def folded(places: Places) -> Places:
    """With left and right as one."""
    return np.asarray(places.real + 1j * np.abs(places.imag))


def surprise(successes: Ints, tries: Ints, chance: Floats) -> Floats:
    """Minus the log of the binomial tail."""
    from scipy.special import bdtrc

    tail: Floats = bdtrc(
        np.maximum(successes - 1, -1), np.maximum(tries, successes), np.clip(chance, 1e-9, 1)
    )
    return -np.log(np.maximum(tail, 1e-300))


def find_runs(ours: Legs, theirs: Legs) -> tuple[list[Routine], list[Routine]]:
    """The routines, the most surprising first, and the habits that are no part of one."""
    if not len(ours):
        return [], []
    least = log(len(ours) / FALSE_ALARMS)
    runs = [each for radius in RADII for each in _chains(ours, radius, least)]
    traps = [each for radius in RADII for each in _traps(ours, theirs, radius, least)] if len(theirs) else []
    routines = sorted((each for each in runs if each.surprise >= least), key=lambda each: -each.surprise)
    traps.sort(key=lambda each: -each.surprise)
    chosen = sorted([*distinct(routines), *distinct(traps)], key=lambda each: -each.surprise)
    common = sorted((each for each in runs if each.surprise < least), key=lambda each: -len(each.members))
    kinds = sorted({(each.length, each.radius) for each in common})
    groups = ([each for each in common if (each.length, each.radius) == kind] for kind in kinds)
    habits = [each for group in groups for each in islice(distinct(group, but=chosen), MOST_HABITS)]
    return chosen, [*habits, *_pictures(ours, defending=False), *_pictures(theirs, defending=True)]


def _pictures(legs: Legs, defending: bool) -> Iterator[Routine]:
    """Restarts of one kind from one place."""
    rows, radius = np.flatnonzero(legs.restart != NO_RESTART), RADII[-1]
    near = _near(legs.origin[rows], slice(None), radius).any(axis=0) & (
        legs.restart[rows, None] == legs.restart[rows]
    )
    groups = sorted((rows[members] for members in near if members.sum() >= COMMON), key=len, reverse=True)
    sides = (np.where(legs.origin[members].imag >= -1, 1, -1) for members in groups)
    return distinct(
        [Routine(*each, 1, radius, 0, defending, True) for each in zip(groups, sides, strict=True)]
    )


def _near(places: Places, seeds: slice, radius: float) -> Bools:
    """`(mirror, seed, leg)`"""
    x, y = np.ascontiguousarray(places.real), np.ascontiguousarray(places.imag)
    along = np.square(x[seeds, None] - x)
    return np.stack([along + np.square(y[seeds, None] - sign * y) <= radius**2 for sign in (1, -1)])


def _later(table: Bools, kicks: int) -> Bools:
    """`table` for the seeds and the legs that many rows on."""
    moved = np.zeros_like(table)
    moved[:, :-kicks, :-kicks] = table[:, kicks:, kicks:]
    return moved


def _chains(legs: Legs, radius: float, least: float) -> list[Routine]:
    found = (
        each for first in range(0, len(legs), BLOCK) for each in _chains_from(legs, first, radius, least)
    )
    return sorted(found, key=lambda each: each.length)


def _chains_from(legs: Legs, first: int, radius: float, least: float) -> Iterator[Routine]:
    """The runs like those that begin with a `BLOCK` of legs. Tables also have the legs that follow it."""
    seeds = slice(first, first + BLOCK + LONGEST)
    same_kind = (legs.kind[seeds, None] == legs.kind) & (legs.kind != Kind.ASTRAY)
    from_there, is_shot = _near(legs.origin, seeds, radius), (legs.kind[seeds] == Kind.SHOT)[:, None]
    alike = from_there & same_kind & (_near(legs.target, seeds, radius) | is_shot)
    same_way = (_near(legs.target - legs.origin, seeds, radius)[0] | is_shot) & same_kind
    anywhere = np.maximum(np.count_nonzero(same_way, axis=1) / len(legs), RAREST)
    episode_of = np.cumsum(np.diff(legs.game * 10**6 + legs.episode, prepend=-1) != 0)

    def times(table: Bools) -> Ints:
        """In how many episodes: two players who knock it to and fro have one idea, not twenty."""
        seed, leg = np.divmod(np.flatnonzero(table[0] | table[1]), len(legs))
        is_new = np.diff(seed * (len(legs) + 1) + episode_of[leg], prepend=-1) != 0
        return np.bincount(seed[is_new], minlength=table.shape[1])

    starts, kicks = times(from_there), times(alike)
    # Kicks shorter than the radius have no direction.
    lengths = travelled = length((legs.target - legs.origin)[seeds])

    def otherwise(tried: Ints, done: Ints, rows: Ints) -> Floats:
        """The chance of those legs when the ball came another way, taken on the high side."""
        others = np.maximum(starts[rows] - tried, 0) + PRIOR
        mean = np.minimum((np.maximum(kicks[rows] - done, 0) + PRIOR * anywhere[rows]) / others, 1)
        high: Floats = np.minimum(np.maximum(mean + 0.5 * np.sqrt(mean * (1 - mean) / others), RAREST), 1)
        return high

    fewest_games = min((int(legs.game.max()) + 2) // 2, 3)  # or it may be only an answer to one opponent
    rows, is_restart = np.arange(len(starts)), legs.restart[seeds] != NO_RESTART
    same_start = from_there & (legs.restart[seeds, None] == legs.restart)
    chain, goes_on_there = alike & same_start, from_there & legs.follows & legs.follows[seeds, None]
    restarts, count = times(same_start), times(chain)
    # A set-piece is tried at each restart from that place. In open play, the first kick is taken as given.
    tries = np.where(is_restart, restarts, count)
    chance = np.where(is_restart, otherwise(restarts, count, rows), 1)
    for size in range(1, LONGEST + 1):
        if size > 1:
            nexts = np.minimum(rows + size - 1, len(rows) - 1)
            goes_on = chain & _later(goes_on_there, size - 1)
            chain = goes_on & _later(alike, size - 1)
            count, travelled = times(chain), travelled + lengths[nexts]
            chance = chance * otherwise(times(goes_on), count, nexts)
        surprises = surprise(count - 1, tries - 1, chance)  # the one that is looked for does not count
        is_routine = (count >= FEWEST - is_restart) & (surprises >= least)
        is_wanted = (is_routine | (count >= COMMON)) & (is_restart | (travelled >= size * radius))
        for row in np.flatnonzero(is_wanted[:BLOCK]).tolist():
            members = np.flatnonzero(chain[0, row] | chain[1, row])
            members = members[np.unique(episode_of[members], return_index=True)[1]]
            if len(set(legs.game[members].tolist())) >= fewest_games:
                mirrors = _best_mirrors(legs, first + row, members, size)
                yield Routine(members, mirrors, size, radius, float(surprises[row]))


def _best_mirrors(legs: Legs, seed: int, members: Ints, size: int) -> Ints:
    steps = np.arange(size)
    model = np.append(legs.origin[seed], legs.target[seed + steps])
    ways = np.column_stack([legs.origin[members], legs.target[members[:, None] + steps]])
    return np.where(length(ways - model).sum(axis=1) <= length(ways.conjugate() - model).sum(axis=1), 1, -1)


def _traps(ours: Legs, theirs: Legs, radius: float, least: float) -> Iterator[Routine]:
    """Passes after which the opponents lose the ball far more often than elsewhere, or than we do there."""
    arrived, won = theirs.kind == Kind.PASS, (theirs.kind == Kind.PASS) & (theirs.lost_after <= WON_WITHIN)
    usual = (won.sum() + 1) / (arrived.sum() + 2)
    own_passes = ours.take(ours.kind == Kind.PASS)
    targets, was_lost = folded(own_passes.target), own_passes.lost_after <= WON_WITHIN
    for seed in np.flatnonzero(won).tolist():
        only = slice(seed, seed + 1)
        near = (_near(theirs.target, only, radius) & _near(theirs.origin, only, 2 * radius)).any(axis=(0, 1))
        members, tries = np.flatnonzero(near & won), (near & arrived).sum()
        if len(members) < max(FEWEST, tries / 2):
            continue
        there = length(targets - folded(theirs.target[only])) <= 1.5 * radius
        here = ((there & was_lost).sum() + PRIOR * usual) / (there.sum() + PRIOR)
        if (odds := float(surprise(np.array(len(members) - 1), tries - 1, np.maximum(usual, here)))) >= least:
            yield Routine(members, _best_mirrors(theirs, seed, members, 1), 1, radius, odds, defending=True)


def distinct(routines: Sequence[Routine], but: Sequence[Routine] = ()) -> Iterator[Routine]:
    """Those that do not share most of their kicks with earlier ones."""
    claimed = {leg for routine in but for leg in _leg_names(routine)}
    for routine in routines:
        legs = _leg_names(routine)
        if len(legs & claimed) < SHARED * len(legs):
            claimed |= legs
            yield routine


def _leg_names(routine: Routine) -> set[tuple[bool, int]]:
    return {(routine.defending, leg) for leg in routine.legs.ravel().tolist()}
