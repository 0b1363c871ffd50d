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
WON_WITHIN = frames_in(3)


@dataclass(frozen=True)
class Routine:
    members: Ints  # the first leg of each instance
    mirrors: Ints  # -1 where an instance is the mirror image of the first
    length: int
    radius: float
    surprise: float  # minus the log of the chance of so many
    tries: int  # how often its beginning came up
    defending: bool = False  # the legs are the opponents': a pass after which the team won it, or a restart
    is_picture: bool = False  # of a restart, wherever the kick then went

    @property
    def legs(self) -> Ints:
        """`(member, kick)`"""
        return self.members[:, None] + np.arange(self.length)


def mirrored(places: Places, mirrors: Ints) -> Places:
    """Along the first axis."""
    return np.asarray((places.real.T + 1j * (places.imag.T * mirrors)).T)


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
    near = _near(legs.origin[rows], radius).any(axis=0) & (legs.restart[rows, None] == legs.restart[rows])
    groups = sorted((rows[members] for members in near if members.sum() >= COMMON), key=len, reverse=True)
    sides = (np.where(legs.origin[members].imag >= -1, 1, -1) for members in groups)
    return distinct(
        [Routine(*each, 1, radius, 0, 0, defending, True) for each in zip(groups, sides, strict=True)]
    )


def _near(places: Places, radius: float) -> Bools:
    """`(mirror, leg, leg)`"""
    x, y = places.real, places.imag
    along = np.square(x[:, None] - x)
    return np.stack([along + np.square(y[:, None] - sign * y) <= radius**2 for sign in (1, -1)])


def _later(table: Bools, kicks: int) -> Bools:
    """`table` for the legs that many rows on."""
    moved = np.zeros_like(table)
    size = table.shape[-1] - kicks
    moved[:, : max(size, 0), : max(size, 0)] = table[:, kicks:, kicks:]
    return moved


def _chains(legs: Legs, radius: float, least: float) -> Iterator[Routine]:
    same_kind = (legs.kind[:, None] == legs.kind) & (legs.kind != Kind.ASTRAY)
    from_there = _near(legs.origin, radius)
    is_shot = (legs.kind == Kind.SHOT)[:, None]
    alike = from_there & same_kind & (_near(legs.target, radius) | is_shot)
    anywhere = np.maximum(
        ((_near(legs.target - legs.origin, radius)[0] | is_shot) & same_kind).mean(axis=1), RAREST
    )
    episodes = np.flatnonzero(np.diff(legs.game * 10**6 + legs.episode, prepend=-1))

    def times(table: Bools) -> Ints:
        """In how many episodes: two players who knock it to and fro have one idea, not twenty."""
        return np.asarray(np.logical_or.reduceat(table.any(axis=0), episodes, axis=1).sum(axis=1))

    starts, kicks = times(from_there), times(alike)
    lengths = travelled = length(legs.target - legs.origin)  # kicks shorter than the radius have no direction

    def otherwise(tried: Ints, done: Ints, rows: Ints) -> Floats:
        """The chance of those legs when the ball came another way, taken on the high side."""
        others = np.maximum(starts[rows] - tried, 0) + PRIOR
        mean = np.minimum((np.maximum(kicks[rows] - done, 0) + PRIOR * anywhere[rows]) / others, 1)
        high: Floats = np.minimum(np.maximum(mean + 0.5 * np.sqrt(mean * (1 - mean) / others), RAREST), 1)
        return high

    fewest_games = min((int(legs.game.max()) + 2) // 2, 3)  # or it may be only an answer to one opponent
    rows, is_restart = np.arange(len(legs)), legs.restart != NO_RESTART
    same_start = from_there & (legs.restart[:, None] == legs.restart)
    chain = alike & same_start
    restarts, count = times(same_start), times(chain)
    # A set-piece is tried at each restart from that place. In open play, the first kick is taken as given.
    tries, chance = (
        np.where(is_restart, restarts, count),
        np.where(is_restart, otherwise(restarts, count, rows), 1),
    )
    for size in range(1, LONGEST + 1):
        if size > 1:
            nexts = np.minimum(rows + size - 1, len(legs) - 1)
            goes_on = chain & _later(from_there & legs.follows & legs.follows[:, None], size - 1)
            chain = goes_on & _later(alike, size - 1)
            count, travelled = times(chain), travelled + lengths[nexts]
            chance = chance * otherwise(times(goes_on), count, nexts)
        surprises = surprise(count - 1, tries - 1, chance)  # the one that is looked for does not count
        is_routine = (count >= FEWEST - is_restart) & (surprises >= least)
        for seed in np.flatnonzero(
            (is_routine | (count >= COMMON)) & (is_restart | (travelled >= size * radius))
        ).tolist():
            members = np.flatnonzero(chain[:, seed].any(axis=0))
            members = members[np.unique(np.searchsorted(episodes, members, "right"), return_index=True)[1]]
            if len(set(legs.game[members].tolist())) < fewest_games:
                continue
            mirrors = _best_mirrors(legs, seed, members, size)
            yield Routine(members, mirrors, size, radius, float(surprises[seed]), int(tries[seed]))


def _best_mirrors(legs: Legs, seed: int, members: Ints, size: int) -> Ints:
    steps = np.arange(size)
    model = np.append(legs.origin[seed], legs.target[seed + steps])
    ways = np.column_stack([legs.origin[members], legs.target[members[:, None] + steps]])
    return np.where(length(ways - model).sum(axis=1) <= length(ways.conjugate() - model).sum(axis=1), 1, -1)


def _traps(ours: Legs, theirs: Legs, radius: float, least: float) -> Iterator[Routine]:
    """Passes after which the opponents lose the ball far more often than elsewhere, or than we do there."""
    arrived, won = theirs.kind == Kind.PASS, (theirs.kind == Kind.PASS) & (theirs.lost_after <= WON_WITHIN)
    alike = _near(theirs.target, radius) & _near(theirs.origin, 2 * radius)
    near = alike[0] | alike[1]
    tries, count = (near & arrived).sum(axis=1), (near & won).sum(axis=1)
    folded = ours.target.real + 1j * np.abs(ours.target.imag)
    there = length(folded - (theirs.target.real + 1j * np.abs(theirs.target.imag))[:, None]) <= 1.5 * radius
    there &= ours.kind == Kind.PASS
    usual = (won.sum() + 1) / (arrived.sum() + 2)
    here = ((there & (ours.lost_after <= WON_WITHIN)).sum(axis=1) + PRIOR * usual) / (
        there.sum(axis=1) + PRIOR
    )
    surprises = surprise(count - 1, tries - 1, np.maximum(usual, here))
    for seed in np.flatnonzero(
        won & (count >= np.maximum(FEWEST, tries / 2)) & (surprises >= least)
    ).tolist():
        members = np.flatnonzero(near[seed] & won)
        mirrors = _best_mirrors(theirs, seed, members, 1)
        yield Routine(members, mirrors, 1, radius, float(surprises[seed]), int(tries[seed]), defending=True)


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
