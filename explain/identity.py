"""Whether two logs are of one game: a copy, another format of it, or a part of it."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, or_zero
from engine.cache import digest
from engine.match import RATE, Match

EVERY = 2 * RATE  # frames
ALIKE = 0.5  # metres
MOSTLY = 0.98
FEWEST = 5  # samples in which the ball has moved, to know a part by
CLEARLY_LONGER = 1.02


@dataclass(frozen=True)
class Trace:
    teams: tuple[str, ...]
    players: tuple[str, ...]
    ticks: Ints  # of the clock
    places: Floats  # (tick, the ball's xy and the players' mean xy)
    is_flagged: bool  # its touches are recorded

    @classmethod
    def of(cls, match: Match) -> "Trace":
        ticks = np.round(match.time * RATE).astype(int)
        rows = np.flatnonzero(ticks % EVERY == 0)
        middle = (
            np.nansum(match.positions[rows], axis=1) / np.maximum(match.seen[rows].sum(axis=1), 1)[:, None]
        )
        places = or_zero(np.hstack([match.ball[rows], middle])).astype(np.float32)
        teams = tuple(team.casefold() for team in match.teams)
        players = tuple(f"{player.team} {player.id}" for player in match.players if player.identified)
        return cls(teams, players, ticks[rows] + match.period[rows] * 10**7, places, match.contacts_complete)

    @property
    def fingerprint(self) -> bytes:
        return digest([self.teams, self.places])

    def is_same_game(self, other: "Trace") -> bool:
        fewer, more = sorted((set(self.players), set(other.players)), key=len)
        if self.teams != other.teams or not fewer <= more:
            return False
        _, ours, theirs = np.intersect1d(self.ticks, other.ticks, return_indices=True)
        if np.diff(self.places[ours, :2], axis=0).any(axis=1).sum() < FEWEST:
            return np.array_equal(self.places, other.places)
        return bool((np.abs(self.places[ours] - other.places[theirs]).max(axis=1) <= ALIKE).mean() >= MOSTLY)

    def says_more(self, other: "Trace") -> bool:
        ours, theirs = len(self.ticks), len(other.ticks)
        if max(ours, theirs) > CLEARLY_LONGER * min(ours, theirs):
            return ours > theirs
        return self.is_flagged > other.is_flagged
