"""Which play a team runs next, from what it did in like places."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from engine.arrays import Floats, Ints, Places
from engine.league import FOOTBALL
from explain.scouting.games import Game
from explain.scouting.records import GameRecord, Seen
from explain.scouting.results import NextPlay
from grammar.clauses import Amount, Zone
from playbook.geometry import length

NEARBY = 12.0  # metres on a full-size pitch
ZONE_EDGE = 2.0
OTHER_START = 0.05  # the weight of a moment that is another kind of restart, or none
# Moments' worth of weight for the overall frequencies, which say little of a restart.
PRIOR, RESTART_PRIOR = 10.0, 1.5
SCORED = 1500  # moments, evenly taken

Region = Callable[[Places], Floats]  # how far each place counts as being there


def next_play(record: GameRecord, row: int, defending: bool = False) -> Seen | None:
    """The first leading play that begins in the possession, at that kick or later."""
    episode, time = record.legs.episode[row], record.legs.time[row]
    first = bisect_left(record.seen, episode, key=lambda seen: seen.episode)
    within = takewhile(lambda seen: seen.episode == episode, islice(record.seen, first, None))
    return next((s for s in within if s.leads and s.time >= time and s.defending == defending), None)


def around(place: complex) -> Region:
    centre = complex(place.real, abs(place.imag))
    return lambda places: np.exp(-0.5 * (length(places - centre) / NEARBY) ** 2)


def inside(zone: Zone) -> Region:
    """Its areas are in shares of the pitch."""

    def beyond(places: Floats, ends: tuple[Amount, Amount] | None, size: float) -> Floats:
        low, high = ((end.figure / 100 - 0.5) * size for end in ends) if ends else (-np.inf, np.inf)
        return np.asarray(np.maximum(np.maximum(low - places, places - high), 0))

    def weigh(places: Places) -> Floats:
        gaps = (
            np.hypot(
                beyond(places.real, area.x, FOOTBALL.length),
                beyond(side * places.imag, area.y, FOOTBALL.width),
            )
            for area in zone
            for side in (1, -1)
        )
        return np.asarray(np.exp(-0.5 * (np.minimum.reduce(list(gaps)) / ZONE_EDGE) ** 2))

    return weigh


@dataclass(frozen=True)
class Habits:
    """Each of a team's kicks, and the play that came next. Left and right are one."""

    places: Places
    restarts: Ints
    games: Ints
    labels: Ints
    plays: list[tuple[str | None, str]]

    @classmethod
    def of(cls, games: Sequence[Game]) -> "Habits":
        plays: dict[tuple[str | None, str], int] = {(None, "No play"): 0}
        rows = []
        for index, game in enumerate(games):
            legs = game.record.legs
            for row in np.flatnonzero((legs.team == game.side) & np.isfinite(legs.origin)).tolist():
                seen = next_play(game.record, row)
                label = plays.setdefault((seen.play, seen.title), len(plays)) if seen else 0
                rows.append(
                    (legs.origin[row].real, abs(legs.origin[row].imag), legs.restart[row], index, label)
                )
        x, y, *numbers = np.array(rows, float).reshape(-1, 5).T
        restarts, indices, labels = (each.astype(int) for each in numbers)
        return cls(x + 1j * y, restarts, indices, labels, list(plays))

    def weights(self, region: Region | None, restart: int) -> Floats:
        near = 1 if region is None else region(self.places)
        return np.asarray(near * np.where(self.restarts == restart, 1, OTHER_START * (restart < 0)))

    def odds(self, weights: Floats, known: Floats, restart: int) -> tuple[Floats, Floats]:
        """Here, and overall. `known` is 1 for the moments that may be learnt from."""
        counts, nearby = (
            np.bincount(self.labels, each, len(self.plays)) for each in (known, weights * known)
        )
        overall = (counts + 0.5) / (counts + 0.5).sum()
        prior = PRIOR if restart < 0 else RESTART_PRIOR
        return (nearby + prior * overall) / (nearby.sum() + prior), overall

    def predict(self, region: Region | None, restart: int) -> tuple[list[NextPlay], int]:
        weights = self.weights(region, restart)
        odds = zip(self.plays, *self.odds(weights, np.ones(len(weights)), restart), strict=True)
        plays = [
            NextPlay(*play, round(float(here), 3), round(float(overall), 3)) for play, here, overall in odds
        ]
        return sorted(plays, key=lambda each: -each.probability), int((weights > 0.3).sum())

    def log_losses(self) -> tuple[float, float] | tuple[None, None]:
        """Of this method and of the overall frequencies, with each moment's own game left out."""
        if len(set(self.games.tolist())) < 2:
            return None, None
        losses = []
        for row in range(0, len(self.labels), len(self.labels) // SCORED + 1):
            weights = self.weights(around(complex(self.places[row])), int(self.restarts[row]))
            losses.append(
                [
                    -np.log(each[self.labels[row]])
                    for each in self.odds(
                        weights, 1.0 * (self.games != self.games[row]), int(self.restarts[row])
                    )
                ]
            )
        ours, overall = np.mean(losses, axis=0).round(3).tolist()
        return ours, overall
