"""One model of a game, whatever log it came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TypeVar, cast
from unicodedata import normalize

import numpy as np

from engine.arrays import Bools, Floats, Ints, norm, or_far
from engine.league import League
from engine.vocabulary import ActionKind, Opening, Outcome

RATE = 10  # frames a second
UNIDENTIFIED = "?"
NOBODY = -1  # in place of a player's index
Side = TypeVar("Side", bound=int | Ints)
EDITION = re.compile(r"[-_ ]?(19|20)\d\d$")  # as in HELIOS2018, but not Ajax U19
CLUB = re.compile(r"^(1\. )?(FC|AC|AS|SC|SV|CF) (?=\w{3})| (FC|CF|AFC)$")


def frames_in(seconds: float) -> int:
    return round(seconds * RATE)


def attack_sign(team: Side) -> Side:
    """Multiply a place by this to see the pitch as `team` does: attacking +x, with +y on its left."""
    return cast(Side, 1 - 2 * team)


class Contact(IntEnum):
    NONE = 0
    KICK = 1
    TACKLE = 2
    CATCH = 3


@dataclass(frozen=True)
class Player:
    team: int
    id: str  # a shirt number or the log's id; after UNIDENTIFIED, a number of our own
    keeper: bool = False
    name: str | None = None

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def identified(self) -> bool:
        return not self.id.startswith(UNIDENTIFIED)


@dataclass(frozen=True)
class Spell:
    """Live play from a restart to the next stoppage. Both frames are included."""

    start: int
    end: int
    opening: Opening
    team: int | None  # who restarted
    stoppage: Outcome
    awarded: int | None = None  # who scored, or else who gets the next restart
    next_restart: Opening | None = None
    goal_unseen: bool = False  # the goal is known, but the ball was not seen to go in


@dataclass(frozen=True)
class LoggedAction:
    """One of a provider's events, moved to the frame in which the tracking shows it."""

    frame: int
    player: int
    kind: ActionKind | None  # what the ball was played away with; None for any other touch
    completed: bool | None = None  # None if the provider does not say
    receiver: int | None = None
    restart: Opening | None = None
    cross: bool = False
    own_goal: bool = False

    @property
    def scores(self) -> bool:
        return self.kind is ActionKind.SHOT and bool(self.completed or self.own_goal)


@dataclass(frozen=True)
class Label:
    """What a robot, or its team, said that it was doing. Both frames are included."""

    team: int
    player: int | None
    kind: str  # intention, play, role or skill
    text: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Match:
    """Tracks at 10 Hz, in metres from the centre spot; NaN is unseen.

    Team 0 attacks +x in every period, and +y is on its left.
    """

    league: League
    teams: tuple[str, str]
    players: tuple[Player, ...]
    time: Floats  # (frame,) seconds on the log's own clock
    period: Ints  # (frame,)
    positions: Floats  # (frame, player, xy)
    ball: Floats  # (frame, xy)
    spells: tuple[Spell, ...]
    score: tuple[int, int]
    ball_height: Floats | None = None  # (frame,)
    sample_step: float = 1 / RATE  # seconds between the log's own frames
    contacts: Ints | None = None  # (frame, player) of Contact, where the log records touches
    contacts_complete: bool = False  # the log records every touch
    logged_actions: tuple[LoggedAction, ...] = ()
    labels: tuple[Label, ...] = ()
    finished: bool = False  # the log shows that the game ended
    shoot_out: tuple[int, int] | None = None
    notes: tuple[str, ...] = ()  # what a reader of the results should know about the log

    @cached_property
    def seen(self) -> Bools:
        """`(frame, player)`"""
        return ~np.isnan(self.positions[..., 0])

    @cached_property
    def ball_seen(self) -> Bools:
        return ~np.isnan(self.ball[:, 0])

    @cached_property
    def ball_gaps(self) -> Floats:
        """`(frame, player)` distance to the ball; infinite where either is unseen."""
        return or_far(norm(self.positions - self.ball[:, None]))

    @cached_property
    def live(self) -> Bools:
        live = np.zeros(len(self.time), bool)
        for spell in self.spells:
            live[spell.start : spell.end + 1] = True
        return live

    @cached_property
    def team_of(self) -> Ints:
        return np.array([player.team for player in self.players])

    @cached_property
    def signs(self) -> Floats:
        """`(player,)` each one's `attack_sign`."""
        return np.array([attack_sign(player.team) for player in self.players], np.float32)

    @cached_property
    def keepers(self) -> Bools:
        return np.array([player.keeper for player in self.players])

    @property
    def touches_exact(self) -> bool:
        """Whether every touch is recorded, or shows in a ball that is free of tracking noise."""
        return self.contacts_complete or (self.league.ball_decay is not None and self.sample_step == 1 / RATE)

    def squad(self, team: int) -> Ints:
        return np.flatnonzero(self.team_of == team)

    def defensive_line(self, team: int, frames: slice) -> Floats:
        """`(frame,)` x of the team's rearmost outfield player, as the other team sees the pitch."""
        defenders = self.positions[frames, (self.team_of == team) & ~self.keepers, 0]
        line: Floats = np.fmax.reduce(-attack_sign(team) * defenders, axis=1, initial=np.nan)
        return line

    def find_team(self, name: str) -> int | None:
        return next(iter(sides_called(self.teams, name)), None)


def unaccented(name: str) -> str:
    """And in lower case, as a name is typed in a hurry."""
    return re.sub("[\u0300-\u036f]", "", normalize("NFD", name.casefold()))


def club_of(team: str) -> str:
    """Its name without the year of an edition."""
    return EDITION.sub("", team) or team


def sides_called(teams: tuple[str, str], asked: str) -> list[int]:
    """By its name in any letter case, by several with commas, or without a year, accents or an FC."""
    names = {asked.casefold(), *(each.strip() for each in asked.casefold().split(","))}
    tests: tuple[Callable[[str], bool], ...] = (
        asked.__eq__,
        lambda team: team.casefold() in names,
        lambda team: club_of(team).casefold() in names,
        lambda team: unaccented(asked) in (unaccented(team), unaccented(CLUB.sub("", team))),
    )
    return next(filter(None, ([side for side, team in enumerate(teams) if fits(team)] for fits in tests)), [])


def distinct(first: str, second: str) -> tuple[str, str]:
    """Team names that can be told apart, as a team may play against itself."""
    return first, second + " (2)" * (first.casefold() == second.casefold())


def count_goals(spells: tuple[Spell, ...]) -> tuple[int, int]:
    scorers = [spell.awarded for spell in spells if spell.stoppage is Outcome.GOAL]
    return scorers.count(0), scorers.count(1)
