"""Which play a team runs next, from what it did in like places; and the moments most like one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import nsmallest

import numpy as np

from engine.arrays import Floats, Ints, Places
from engine.readers import log_name
from explain.identity import Trace
from explain.options import Log
from explain.scouting.games import Game
from explain.scouting.records import GameRecord, Seen
from explain.scouting.results import NextPlay, SimilarMoment
from playbook.discovery.legs import AT_KICK, Legs
from playbook.geometry import length

NEARBY = 12.0  # metres on a full-size pitch
OTHER_START = 0.05  # the weight of a moment that is another kind of restart, or none
# Moments' worth of weight for the overall frequencies, which say little of a restart.
PRIOR, RESTART_PRIOR = 10.0, 1.5
SCORED = 1500  # moments, evenly taken
SIMILAR = 5


def next_play(record: GameRecord, row: int, defending: bool = False) -> Seen | None:
    """The first leading play that begins in the possession, at that kick or later."""
    legs = record.legs
    later = (
        s for s in record.seen if s.episode == legs.episode[row] and s.leads and s.time >= legs.time[row]
    )
    return next((seen for seen in later if seen.defending == defending), None)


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

    def weights(self, place: complex | None, restart: int) -> Floats:
        folded = None if place is None else complex(place.real, abs(place.imag))
        near = 1 if folded is None else np.exp(-0.5 * (length(self.places - folded) / NEARBY) ** 2)
        return np.asarray(near * np.where(self.restarts == restart, 1, OTHER_START * (restart < 0)))

    def odds(self, weights: Floats, known: Floats, restart: int) -> tuple[Floats, Floats]:
        """Here, and overall. `known` is 1 for the moments that may be learnt from."""
        counts, nearby = (
            np.bincount(self.labels, each, len(self.plays)) for each in (known, weights * known)
        )
        overall = (counts + 0.5) / (counts + 0.5).sum()
        prior = PRIOR if restart < 0 else RESTART_PRIOR
        return (nearby + prior * overall) / (nearby.sum() + prior), overall

    def predict(self, place: complex | None, restart: int) -> tuple[list[NextPlay], int]:
        weights = self.weights(place, restart)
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
            weights = self.weights(complex(self.places[row]), int(self.restarts[row]))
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


@dataclass
class Lookalikes:
    """The kicks most like one, in other games, as the games go by."""

    moment: Legs  # one row
    own_game: Trace
    league: str
    found: list[SimilarMoment] = field(default_factory=list)

    def look(self, log: Log, record: GameRecord) -> None:
        legs = record.legs
        if record.trace.is_same_game(self.own_game) or record.league != self.league or not len(legs):
            return
        distances = np.fmin(*(self._distances(legs, is_mirrored) for is_mirrored in (False, True)))
        order = [row for row in np.argsort(distances).tolist() if np.isfinite(distances[row])]
        best = list({int(legs.episode[row]): row for row in reversed(order)}.values())
        for row in sorted(best, key=distances.__getitem__)[:SIMILAR]:
            ended, team = record.possessions[legs.episode[row] - 1], int(legs.team[row])
            outcome = (
                "goal"
                if ended.goal
                else "shot"
                if ended.shot
                else "ball lost"
                if ended.is_lost
                else "ball kept"
            )
            play, answer = (
                seen.title if (seen := next_play(record, row, each)) else None for each in (False, True)
            )
            when = int(legs.episode[row]), float(legs.time[row]), round(float(distances[row]), 1)
            self.found.append(
                SimilarMoment(
                    log_name(log), *when, record.teams[team], record.teams[1 - team], play, answer, outcome
                )
            )
        self.found = nsmallest(SIMILAR, self.found, key=lambda each: each.distance)

    def _distances(self, legs: Legs, is_mirrored: bool) -> Floats:
        """The mean of the ball's and of each player's from the nearest of the same team."""
        ball, players = self.moment.origin[0], self.moment.places[0, AT_KICK]
        ball, players = (ball.conjugate(), players.conjugate()) if is_mirrored else (ball, players)
        gaps = np.fmin.reduce(length(legs.places[:, AT_KICK, :, None] - players[..., None]), axis=3)
        apart = np.nansum(gaps, axis=(1, 2)) / np.maximum(np.isfinite(gaps).sum(axis=(1, 2)), 1)
        return np.where(
            legs.restart == self.moment.restart[0], (length(legs.origin - ball) + apart) / 2, np.nan
        )
