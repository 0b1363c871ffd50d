"""One description that fits all of a routine's instances, with tolerances taken from how they differ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress
from math import ceil

import numpy as np

from engine.arrays import Bools, Ints, Places
from engine.league import FOOTBALL
from engine.match import RATE
from engine.vocabulary import Opening
from playbook.discovery.legs import AT_END, AT_KICK, KICKERS, NO_RESTART, OPENINGS, OTHERS, Kind, Legs
from playbook.discovery.mining import Routine, mirrored
from playbook.geometry import length

SPREAD = 3.5  # standard deviations on each side
LEAST_ROOM = 4.5  # metres on each side, on a full-size pitch
ONE_OFF_ROOM = 6 + 6j  # on each side of a place that was seen only once
CARRY = 10.0  # metres; a longer one says where the next kick is from
RUN = 7.0
MOSTLY, OFTEN = 0.85, 0.7
ALIKE = 7.5  # metres within which two players off the ball are in the same place
# An off-ball role is kept if it holds in under this share of the other times that the ball is there.
TELLING = 0.5
MOST_EXTRAS = 2


@dataclass(frozen=True)
class Box:
    """In metres on a full-size pitch, as the play's team sees it."""

    centre: complex
    half: complex

    def holds(self, places: Places) -> Bools:
        offsets = places - self.centre
        inside: Bools = (np.abs(offsets.real) <= self.half.real) & (np.abs(offsets.imag) <= self.half.imag)
        return inside

    def __str__(self) -> str:
        x, y = 50 + 100 * self.centre.real / FOOTBALL.length, 50 - 100 * self.centre.imag / FOOTBALL.width
        ranges = (x, 100 * self.half.real / FOOTBALL.length), (y, 100 * self.half.imag / FOOTBALL.width)
        (x0, x1), (y0, y1) = (
            (_share(middle - half, 0, 95), _share(middle + half, 5, 100)) for middle, half in ranges
        )
        return f"x {x0}%..{x1}%, y {y0}%..{y1}%"


def _share(figure: float, least: int, most: int) -> int:
    """One that is nearly on the pitch's edge is put on it, where it is no bound."""
    return (
        0
        if figure < 2 and not least
        else 100
        if figure > 98 and most == 100
        else min(max(round(figure), least), most)
    )


@dataclass(frozen=True)
class Kick:
    kind: Kind
    player: int | None  # a role's number; None for whoever it is
    to: int | None
    origin: Box
    target: Box | None  # None if it may go anywhere
    within: float | None  # seconds after the kick before
    tells_origin: bool


@dataclass(frozen=True)
class Extra:
    """A player off the ball."""

    start: Box
    end: Box | None  # if he runs, where to: by the end of the last kick

    def is_met(self, starts: Places, ends: Places) -> Bools:
        """From `(instance, slot)` places."""
        return np.asarray(
            (self.start.holds(starts) & (self.end.holds(ends) if self.end else True)).any(axis=1)
        )


@dataclass(frozen=True)
class Draft:
    opening: Opening | None  # None for open play
    kicks: tuple[Kick, ...]
    extras: tuple[Extra, ...]
    defending: bool = False

    @property
    def restart(self) -> int:
        """As in `Legs`."""
        return NO_RESTART if self.opening is None else OPENINGS.index(self.opening)

    @property
    def is_trap(self) -> bool:
        return self.defending and self.opening is None


def draft_routine(legs: Legs, routine: Routine, rivals: Legs, is_habit: bool = False) -> Draft:
    """`rivals` are other teams' kicks, from which the players off the ball should tell the routine apart."""
    rows, turn = routine.legs, -1 if routine.defending else 1
    mirrors = routine.mirrors * _to_the_left(
        turn * mirrored((legs.origin if routine.is_picture else legs.target)[rows], routine.mirrors)
    )
    origins, targets = (turn * mirrored(places[rows], mirrors) for places in (legs.origin, legs.target))
    spread = _spread(np.column_stack([origins[:, :1], targets[:, legs.kind[rows[0]] == Kind.PASS]]))

    def box(places: Places) -> Box:
        return _box(places, spread, most=1.25 * routine.radius + 1)

    waits = (legs.start[rows[:, 1:]] - legs.end[rows[:, :-1]]) / RATE
    restart = int(legs.restart[rows[0, 0]]) if routine.is_picture or not routine.defending else NO_RESTART
    roles = _roles(np.column_stack([legs.player[rows[:, 0]], legs.to[rows]]))
    kicks = tuple(
        Kick(
            Kind(legs.kind[rows[0, index]]),
            roles[index],
            roles[index + 1],
            box(origins[:, index]),
            box(targets[:, index]),
            _limit(float(np.quantile(waits[:, index - 1], 0.95))) if index else None,
            tells_origin=not index or abs((origins[:, index] - targets[:, index - 1]).mean()) > CARRY,
        )
        for index in range(routine.length)
    )
    if routine.is_picture:
        kicks = (
            replace(
                kicks[0],
                kind=Kind.ASTRAY,
                to=None,
                origin=_box(origins[:, 0], 1, routine.radius),
                target=None,
            ),
        )
    draft = Draft(None if restart == NO_RESTART else OPENINGS[restart], kicks, (), routine.defending)
    return replace(draft, extras=tuple(_extras(legs, rows, mirrors, draft, rivals, is_habit)))


def draft_episode(legs: Legs) -> Draft:
    """One episode's kicks, with its picture and its longest runs."""
    cast = list(
        dict.fromkeys(
            p for pair in zip(legs.player.tolist(), legs.to.tolist(), strict=True) for p in pair if p >= 0
        )
    )
    half = ONE_OFF_ROOM
    kicks = tuple(
        Kick(
            Kind(legs.kind[row]),
            cast.index(legs.player[row]),
            cast.index(legs.to[row]) if legs.to[row] >= 0 else None,
            Box(complex(legs.origin[row]), half),
            Box(complex(legs.target[row]), half),
            _limit((legs.start[row] - legs.end[row - 1]) / RATE) if row else None,
            tells_origin=not row or not abs(legs.origin[row] - legs.target[row - 1]) <= CARRY,
        )
        for row in range(len(legs))
    )
    starts, ends = (each[0] for each in _off_ball(legs, np.arange(len(legs))[None], np.array([1]), KICKERS))
    runs, gaps = (
        np.nan_to_num(length(ends - starts)),
        np.nan_to_num(length(starts - legs.origin[0]), nan=np.inf),
    )
    chosen = [slot for slot in np.argsort(-runs)[:1].tolist() if runs[slot] >= RUN]
    extras = [Extra(Box(complex(starts[slot]), half), Box(complex(ends[slot]), half)) for slot in chosen]
    nearest = [slot for slot in np.argsort(gaps).tolist() if slot not in chosen and np.isfinite(gaps[slot])]
    extras += [Extra(Box(complex(starts[slot]), half), None) for slot in nearest[:MOST_EXTRAS]]
    opening = None if legs.restart[0] == NO_RESTART else OPENINGS[legs.restart[0]]
    return Draft(opening, kicks, tuple(extras[: legs.squads.shape[-1] - len(cast)]))


def _to_the_left(targets: Places) -> int:
    """Plays are written for the left."""
    return 1 if np.nanmean(targets.imag) >= 0 else -1


def _limit(longest: float) -> float:
    """A time limit with room to spare, to the half second."""
    return ceil(2 * (1.3 * longest + 0.7)) / 2


def _spread(places: Places) -> float:
    """The standard deviation of `(member, point)` places along one axis, over all the points."""
    offsets = places - np.nanmean(places, axis=0)
    return float(np.sqrt(np.nansum(length(offsets) ** 2) / (2 * max(len(places) - 1, 1) * places.shape[1])))


def _box(places: Places, pooled: float, most: float) -> Box:
    """A few instances say little about a spread, so each is drawn towards the whole routine's."""
    places = places[np.isfinite(places)]
    centre = places.mean() if len(places) else complex(np.nan, np.nan)
    offsets = np.abs(np.stack([(places - centre).real, (places - centre).imag]))
    deviations = np.sqrt((np.square(offsets).sum(axis=1) + 6 * pooled**2) / (len(places) + 5))
    covering = np.sort(offsets)[:, int(0.95 * len(places) - 0.5)] + 1 if len(places) else 0
    halves = np.maximum(np.minimum(SPREAD * deviations, most), np.maximum(covering, LEAST_ROOM))
    return Box(complex(centre), complex(*halves))


def _roles(players: Ints) -> list[int | None]:
    """From `(member, touch)` players. One who is only sometimes an earlier player has no role."""
    roles: list[int | None] = []
    for touch in range(players.shape[1]):
        again = [(players[:, touch] == players[:, earlier]).mean() for earlier in range(touch)]
        shares = [(share, role) for share, role in zip(again, roles, strict=True) if role is not None]
        share, role = max(shares, default=(0, None))
        fresh = 1 + max((each for each in roles if each is not None), default=-1)
        roles.append(
            None
            if players[0, touch] < 0
            else role
            if share >= MOSTLY
            else fresh
            if share <= 1 - MOSTLY
            else None
        )
    return roles


def _off_ball(legs: Legs, rows: Ints, mirrors: Ints, side: int) -> tuple[Places, Places]:
    """`(member, slot)` places at the first kick and at the end of the last; NaN for those on the ball."""
    first, last = rows[:, 0], rows[:, -1]
    squad = legs.squads[first, side]
    on_ball = (squad[..., None] == np.column_stack([legs.player[rows], legs.to[rows]])[:, None]).any(axis=2)
    same = squad[..., None] == legs.squads[last, side][:, None]
    ends = np.take_along_axis(legs.places[last, AT_END, side], same.argmax(axis=2), axis=1)
    unseen = complex(np.nan, np.nan)
    starts, ends = (
        np.where(on_ball, unseen, legs.places[first, AT_KICK, side]),
        np.where(same.any(axis=2), ends, unseen),
    )
    turn = -1 if side == OTHERS else 1
    return turn * mirrored(starts, mirrors), turn * mirrored(ends, mirrors)


def _extras(
    legs: Legs, rows: Ints, mirrors: Ints, draft: Draft, rivals: Legs, is_habit: bool
) -> Iterator[Extra]:
    """The players off the ball who are nearly always there, and who are not there for other teams."""
    side = OTHERS if draft.defending else KICKERS
    options = list(_regulars(*_off_ball(legs, rows, mirrors, side), share=OFTEN if is_habit else MOSTLY))
    options = [each for each in options if draft.kicks[0].target or not each.end]
    elsewhere = np.ones(len(legs), bool)
    elsewhere[rows] = False
    pools = [
        (rivals, np.ones(len(rivals), bool)),
        *[(legs, elsewhere)] * (not is_habit and not draft.opening),
    ]
    starts, ends = (
        np.concatenate(parts)
        for parts in zip(*(p for pool in pools for p in _from_there(draft, *pool, side)), strict=True)
    )
    met, left = [extra.is_met(starts, ends) for extra in options], np.ones(len(starts), bool)
    for _ in range(MOST_EXTRAS + bool(draft.opening)):
        # With few others to compare, a run is taken to be telling and a standing place is not.
        rates = [
            ((fits & left).sum() + (0.5 if extra.end else 1.5)) / (left.sum() + 2)
            for fits, extra in zip(met, options, strict=True)
        ]
        if not rates or min(rates) >= TELLING:
            return
        best = int(np.argmin(rates))
        extra, left = options[best], left & met[best]
        yield extra
        apart = [abs(each.start.centre - extra.start.centre) > abs(extra.start.half) for each in options]
        options, met = list(compress(options, apart)), list(compress(met, apart))


def _regulars(starts: Places, ends: Places, share: float) -> Iterator[Extra]:
    """From `(member, slot)` places: each player of the first few members with a like in that share."""
    both = np.stack([starts, ends], axis=2)
    for start, end in both[:4][np.isfinite(starts[:4])]:
        for runs in (True, False) if abs(end - start) >= RUN else (False,):
            model, ways = np.array([start, end][: 1 + runs]), both[..., : 1 + runs]
            for _ in range(2):  # the second time, from the middle of those found
                misses = np.fmin(length(ways - model).max(axis=2), np.inf)
                found = misses.min(axis=1) <= ALIKE
                fitted = ways[found, misses.argmin(axis=1)[found]]
                model = fitted.mean(axis=0) if found.any() else model
            if found.mean() >= share and (not runs or abs(model[1] - model[0]) >= RUN):
                spread = _spread(fitted)
                boxes = [_box(places, spread, ALIKE) for places in fitted.T]
                yield Extra(boxes[0], boxes[1] if runs else None)


def _from_there(draft: Draft, pool: Legs, allowed: Bools, side: int) -> Iterator[tuple[Places, Places]]:
    """Where the players off the ball were, at kicks like the draft's first and at the end of as many more."""
    turn, steps = -1 if draft.defending else 1, np.arange(len(draft.kicks))
    for mirror in (1, -1):
        there = draft.kicks[0].origin.holds(turn * mirrored(pool.origin, np.array(mirror))) & allowed
        firsts = np.flatnonzero((there & (pool.restart == draft.restart))[: max(len(pool) - steps[-1], 0)])
        yield _off_ball(pool, firsts[:, None] + steps, np.full(len(firsts), mirror), side)


def occurrences(draft: Draft, legs: Legs) -> int:
    """In how many episodes a draft fits the kicks, near enough as the matcher would find."""
    firsts = np.arange(max(len(legs) + 1 - len(draft.kicks), 0))
    rows = firsts[:, None] + np.arange(len(draft.kicks))
    kinds, turn = np.array([kick.kind for kick in draft.kicks]), -1 if draft.defending else 1
    fits = (legs.restart[firsts] == draft.restart) & legs.follows[rows[:, 1:]].all(axis=1)
    rows, found = rows[fits & ((legs.kind[rows] == kinds) | (kinds == Kind.ASTRAY)).all(axis=1)], []
    for mirrors in (np.full(len(rows), sign) for sign in (1, -1)):
        fits = draft.kicks[0].origin.holds(turn * mirrored(legs.origin[rows[:, 0]], mirrors))
        for kick, targets in zip(draft.kicks, mirrored(legs.target[rows], mirrors).T, strict=True):
            fits &= kick.target.holds(targets) if kick.target and kick.kind is Kind.PASS else True
        starts, ends = _off_ball(legs, rows, mirrors, OTHERS if draft.defending else KICKERS)
        for extra in draft.extras:
            fits &= extra.is_met(starts, ends)
        found += rows[fits, 0].tolist()
    return len({(legs.game[row], legs.episode[row]) for row in found})
