"""An episode as it is to be told: from whose bench, how fully, and how far the model can be believed."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from engine.actions import Action
from engine.arrays import Floats, Ints, norm, or_far
from engine.episodes import Episode
from engine.league import League
from engine.match import NOBODY, Match, attack_sign
from engine.timeline import Timeline
from engine.vocabulary import ActionKind
from explain.analysis import Analysis, Trust
from explain.prose.claims import Claim

IN_VIEW = 0.7  # of a team, before anything is said of how many were where


class Depth(IntEnum):
    BRIEF = 0
    NORMAL = 1
    DETAIL = 2


@dataclass(frozen=True)
class Angle:
    """What the reader asked for."""

    bench: int | None = None
    players: tuple[int, ...] = ()  # to follow
    depth: Depth = Depth.NORMAL


@dataclass(frozen=True)
class Viewpoint:
    """Places are as the team in possession sees the pitch, unless a claim names the `viewer`."""

    analysis: Analysis
    episode: Episode
    angle: Angle

    @property
    def timeline(self) -> Timeline:
        return self.analysis.timeline

    @property
    def match(self) -> Match:
        return self.analysis.match

    @property
    def league(self) -> League:
        return self.match.league

    @property
    def team(self) -> int:
        return self.episode.team

    @property
    def viewer(self) -> int:
        return self.team if self.angle.bench is None else self.angle.bench

    @property
    def trust(self) -> Trust:
        return self.analysis.trust

    @cached_property
    def followed(self) -> int | None:
        """Of the players asked for, the one whose team has the ball."""
        return min(self.angle.players, key=lambda p: self.match.players[p].team != self.team, default=None)

    @cached_property
    def moves(self) -> list[Action]:
        return self.episode.own(ActionKind.PASS, ActionKind.DRIBBLE, ActionKind.SHOT)

    @cached_property
    def defenders(self) -> Ints:
        """The opponents' outfield players."""
        return np.flatnonzero((self.match.team_of != self.team) & ~self.match.keepers)

    def ball(self, frame: int | slice | list[int]) -> Floats:
        place: Floats = attack_sign(self.team) * self.match.ball[frame]
        return place

    def at(self, frame: int, players: int | Ints) -> Floats:
        place: Floats = attack_sign(self.team) * self.match.positions[frame, players]
        return place

    def to_goal(self, frame: int) -> float:
        return float(norm(self.ball(frame) - self.league.goal))

    def sees_defence(self, frame: int) -> bool:
        enough = self.match.seen[frame, self.defenders].sum() >= IN_VIEW * (self.league.team_size - 1)
        return bool(enough and self.match.ball_seen[frame])

    def nearest_defender(self, frame: int, player: int) -> tuple[int, float]:
        """And how far off; infinitely, if either is unseen."""
        gaps = or_far(norm(self.at(frame, self.defenders) - self.at(frame, player)))
        return (int(self.defenders[gaps.argmin()]), float(gaps.min())) if len(gaps) else (NOBODY, np.inf)

    def claim(
        self,
        name: str,
        start: int,
        end: int | None = None,
        players: Mapping[str, int] | None = None,
        figures: Mapping[str, float | str] | None = None,
        team: int | None = None,
        **parts: Claim | None,
    ) -> Claim:
        """`name` is `kind.form`."""
        kind, _, form = name.partition(".")
        about = self.team if team is None else team
        return Claim(
            kind, form, about, start, start if end is None else end, players or {}, figures or {}, parts
        )
