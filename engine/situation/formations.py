"""Each team's formation and its players' roles, over time, with the ball and without."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import lap
import numpy as np

from engine.arrays import Floats, Ints, or_zero, stretches
from engine.episodes import Episode
from engine.match import Match, attack_sign, frames_in
from engine.situation.shapes import Shape, shapes_for, standardised

WINDOW = frames_in(90)  # of open play
LEAST = frames_in(20)
SETTLING = frames_in(3)  # after a restart
STRIDE = 3  # frames
PRESENT = 0.15  # share of a window in which a player must be seen
IN_FULL_VIEW = 0.9
WORST_FIT = 0.6  # mean squared distance from the roles' places, in standard deviations
CHANGE = 0.25  # the fit that a change of formation must gain, over all the windows for which it lasts
KEEPER = "keeper"


class When(StrEnum):
    ALWAYS = "always"
    WITH_BALL = "with_ball"
    WITHOUT_BALL = "without_ball"


@dataclass(frozen=True)
class Lineup:
    """A formation over some frames, both ends included."""

    start: int
    end: int
    name: str
    nickname: str | None
    roles: dict[int, str]


@dataclass(frozen=True)
class Formation:
    team: int
    when: When
    usual: Lineup
    over_time: tuple[Lineup, ...]

    def at(self, frame: int) -> Lineup | None:
        return next((each for each in self.over_time if each.start <= frame <= each.end), None)


@dataclass(frozen=True)
class Fit:
    """How well each formation suits one window."""

    weight: float
    costs: dict[str, float]
    lineups: dict[str, Lineup]


def find_formations(match: Match, episodes: Sequence[Episode]) -> tuple[Formation, ...]:
    """Those that can be named: a team of which too little is seen, or that keeps no known shape, has none."""
    owner = np.full(len(match.time), -1)
    for episode in episodes:
        owner[episode.start + SETTLING * episode.opening.is_restart : episode.end + 1] = episode.team
    windows = []  # their frames of open play, and all the frames that they stand for
    for first, last in stretches(match.period):
        frames = first + np.flatnonzero(owner[first : last + 1] >= 0)
        parts = np.array_split(frames, max(round(len(frames) / WINDOW), 1)) if len(frames) else []
        edges = [first, *(int(part[0]) for part in parts[1:]), last + 1]
        windows += [(part, edges[index], edges[index + 1] - 1) for index, part in enumerate(parts)]
    formations = []
    for team in (0, 1):
        for when, wanted in zip(When, (owner >= 0, owner == team, owner == 1 - team), strict=True):
            tried = (_fit(match, team, frames[wanted[frames]], start, end) for frames, start, end in windows)
            if fits := [fit for fit in tried if fit]:
                formations.append(Formation(team, when, _usual(fits), _over_time(fits, match.period)))
    return tuple(formations)


def _fit(match: Match, team: int, frames: Ints, start: int, end: int) -> Fit | None:
    if len(frames) < LEAST:
        return None
    weight, frames = len(frames) / WINDOW, frames[::STRIDE]
    share = match.seen[frames].mean(axis=0) * (match.team_of == team)
    ranked = [player for player in np.argsort(-share, kind="stable").tolist() if share[player] >= PRESENT]
    outfield = [player for player in ranked if not match.keepers[player]][: match.league.team_size - 1]
    shapes = shapes_for(match.league.team_size, len(outfield))
    # A team is short of a player only if the others are in view; otherwise he may be off camera.
    short = len(outfield) < match.league.team_size - 1
    if not shapes or (short and share[outfield].min() < IN_FULL_VIEW):
        return None
    places = standardised(_usual_places(attack_sign(team) * match.positions[frames][:, outfield]))
    keeper = dict.fromkeys([player for player in ranked if match.keepers[player]][:1], KEEPER)
    fit = Fit(weight, {}, {})
    for shape in shapes:
        cost, slots = _assign(places, shape)
        if cost < fit.costs.get(shape.name, np.inf):
            roles = keeper | dict(sorted(zip(outfield, (shape.roles[slot] for slot in slots), strict=True)))
            fit.costs[shape.name], fit.lineups[shape.name] = (
                cost,
                Lineup(start, end, shape.name, shape.nickname, roles),
            )
    return fit if min(fit.costs.values()) <= WORST_FIT else None


def _usual_places(positions: Floats) -> Floats:
    """`(player, xy)` from the team's middle: a median, so that a defender's forays leave him a defender.

    A camera shows only some of a team, so the middle is found from where those players usually stand.
    """
    seen = ~np.isnan(positions)
    known, shown = or_zero(positions), seen[..., 0].astype(np.float32)
    in_frame, of_player = np.maximum(shown.sum(axis=1), 1)[:, None], shown.sum(axis=0)[:, None]
    by_frame, by_player, places = known.sum(axis=1), known.sum(axis=0), np.zeros(positions.shape[1:])
    for _ in range(1 if seen.all() else 5):
        middles = (by_frame - shown @ places) / in_frame
        places = (by_player - shown.T @ middles) / of_player
    offsets = positions - middles[:, None]
    ranked = np.sort(offsets, axis=0)  # the unseen come last
    medians: Floats = np.take_along_axis(ranked, seen.sum(axis=0, keepdims=True) // 2, axis=0)[0]
    return medians


def _assign(places: Floats, shape: Shape) -> tuple[float, list[int]]:
    total, slots, _ = lap.lapjv(((places[:, None] - shape.places) ** 2).sum(axis=2))
    return total / len(places), slots.tolist()


def _cost_table(fits: list[Fit]) -> tuple[list[str], Floats]:
    """`(window, formation)`. One for another number of players does not fit at all."""
    names = list(dict.fromkeys(name for fit in fits for name in fit.costs))
    return names, np.array(
        [[fit.weight * fit.costs.get(name, 2 * WORST_FIT) for name in names] for fit in fits]
    )


def _usual(fits: list[Fit]) -> Lineup:
    """The formation that fits best over the whole match, and the role that each player mostly had in it."""
    names, costs = _cost_table(fits)
    name = names[costs.sum(axis=0).argmin()]
    lineups = [fit.lineups[name] for fit in fits if name in fit.lineups]
    held: dict[int, Counter[str]] = defaultdict(Counter)
    for lineup in lineups:
        for player, role in lineup.roles.items():
            held[player][role] += 1
    roles = {player: held[player].most_common(1)[0][0] for player in sorted(held)}
    return replace(lineups[0], end=lineups[-1].end, roles=roles)


def _over_time(fits: list[Fit], period: Ints) -> tuple[Lineup, ...]:
    """The best path through the windows, with a price on each change."""
    names, costs = _cost_table(fits)
    costs[[[name not in fit.costs for name in names] for fit in fits]] = np.inf
    for window in range(1, len(fits)):
        costs[window] += np.minimum(costs[window - 1], costs[window - 1].min() + CHANGE)
    lineups: list[Lineup] = []
    choice = int(costs[-1].argmin())
    for fit, totals in zip(reversed(fits), costs[::-1], strict=True):
        if totals[choice] > totals.min() + CHANGE:
            choice = int(totals.argmin())
        lineup = fit.lineups[names[choice]]
        same = lineups and lineups[-1] == replace(lineup, start=lineup.end + 1, end=lineups[-1].end)
        if same and period[lineup.start] == period[lineups[-1].start]:
            lineup = replace(lineup, end=lineups.pop().end)
        lineups.append(lineup)
    return tuple(reversed(lineups))
