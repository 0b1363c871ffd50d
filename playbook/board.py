"""A timeline laid out for look-up by arrays of frames and players. Each table is made when first needed.

A place is a complex number, x + yi, in the match's own coordinates.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from engine.arrays import Bools, Floats, Ints, Places, as_places
from engine.league import League
from engine.match import NOBODY, Match, attack_sign
from engine.sentences import Event
from engine.situation.formations import Lineup, When
from engine.situation.phases import PHASES
from engine.situation.possession import AT_FEET
from engine.situation.spans import UNKNOWN
from engine.timeline import Timeline
from playbook.events import Occurrences, find_occurrences

Table = TypeVar("Table")
TEAMS = (0, 1)


@dataclass(frozen=True, eq=False)
class Board:
    timeline: Timeline
    _tables: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def match(self) -> Match:
        return self.timeline.match

    @property
    def league(self) -> League:
        return self.match.league

    def table(self, key: Hashable, make: Callable[[], Table]) -> Table:
        if key not in self._tables:
            self._tables[key] = make()
        made: Table = self._tables[key]
        return made

    @cached_property
    def places(self) -> Places:
        """`(frame, player)`"""
        return as_places(self.match.positions)

    @cached_property
    def ball(self) -> Places:
        return as_places(self.match.ball)

    @cached_property
    def occurrences(self) -> dict[Event, Occurrences]:
        return find_occurrences(self.timeline.episodes)

    @cached_property
    def in_view(self) -> Ints:
        """`(frame, team, slot)` the players, nearest to the ball first, and then NOBODY."""
        match = self.match
        slots = max(int(match.seen[:, match.squad(team)].sum(axis=1).max(initial=1)) for team in TEAMS)
        players = np.full((len(match.time), len(TEAMS), slots), NOBODY, np.int16)
        gaps = np.where(match.seen, match.ball_gaps, np.nan)
        for team in TEAMS:
            squad = match.squad(team)
            order = squad[np.argsort(gaps[:, squad], axis=1, kind="stable")[:, :slots]]
            seen = np.take_along_axis(match.seen, order, axis=1)
            players[:, team, : order.shape[1]] = np.where(seen, order, NOBODY)
        return players

    @cached_property
    def episode_ends(self) -> Ints:
        """`(frame,)` the last frame of the episode under way."""
        ends = np.arange(len(self.ball))
        for episode in self.timeline.episodes:
            ends[episode.frames] = episode.end
        return ends

    @cached_property
    def owner(self) -> Ints:
        """`(frame,)` the team in possession; UNKNOWN while the ball is dead."""
        teams = np.full(len(self.ball), UNKNOWN)
        for episode in self.timeline.episodes:
            teams[episode.frames] = episode.team
        return teams

    @cached_property
    def holder(self) -> Ints:
        players = np.full(len(self.ball), NOBODY)
        for hold in (hold for episode in self.timeline.episodes for hold in episode.holds):
            players[hold.first : hold.last + 1] = hold.player
        return players

    @cached_property
    def loose(self) -> Bools:
        loose: Bools = self.match.ball_gaps.min(axis=1) > AT_FEET * self.league.reach
        return loose

    @cached_property
    def back_lines(self) -> Floats:
        """`(frame, team)` x of its last outfield player."""
        lines = [-attack_sign(team) * self.match.defensive_line(team, slice(None)) for team in TEAMS]
        return np.stack(lines, axis=1)

    @cached_property
    def offside_lines(self) -> Floats:
        """`(frame, team)` the x behind which it must stay. A keeper who is not seen is in goal."""
        match, lines = self.match, []
        for team in TEAMS:
            sign, squad = attack_sign(team), match.squad(1 - team)
            depths = sign * match.positions[:, squad, 0]
            in_goal = np.where(match.seen[:, squad[match.keepers[squad]]].any(axis=1), -np.inf, np.inf)
            ranked = np.sort(
                np.column_stack([np.nan_to_num(depths, nan=-np.inf), in_goal, np.full(len(depths), -np.inf)])
            )
            second_last = np.where(np.isfinite(ranked[:, -2]), ranked[:, -2], np.nan)
            lines.append(sign * np.maximum(second_last, np.fmax(sign * match.ball[:, 0], 0)))
        return np.stack(lines, axis=1)

    @cached_property
    def extents(self) -> Floats:
        """`(frame, team, xy)` how far its outfield players are spread."""
        match, spreads = self.match, []
        for team in TEAMS:
            places = match.positions[:, (match.team_of == team) & ~match.keepers]
            low, high = (end.reduce(places, axis=1, initial=np.nan) for end in (np.fmin, np.fmax))
            spreads.append(high - low)
        return np.stack(spreads, axis=1)

    @cached_property
    def phases(self) -> Ints:
        """`(frame, team)` indices into PHASES, or UNKNOWN."""
        codes = np.full((len(self.ball), len(TEAMS)), UNKNOWN)
        for episode in self.timeline.episodes:
            for team, spans in zip(
                (episode.team, 1 - episode.team), self.timeline.phases[episode.id], strict=True
            ):
                for start, end, phase in spans:
                    codes[start : end + 1, team] = PHASES.index(phase)
        return codes

    @cached_property
    def lineups(self) -> tuple[list[Lineup], Ints]:
        """And `(frame, team)` indices into them: the most particular one that is known then, or UNKNOWN."""
        lineups: list[Lineup] = []
        indices = np.full((len(self.ball), len(TEAMS)), UNKNOWN)
        for formation in sorted(self.timeline.formations, key=lambda each: each.when is not When.ALWAYS):
            has_ball = self.owner == formation.team
            applies = (has_ball == (formation.when is When.WITH_BALL)) | (formation.when is When.ALWAYS)
            if formation.when is When.ALWAYS:
                indices[:, formation.team] = len(lineups)
                lineups.append(formation.usual)
            for lineup in formation.over_time:
                frames = slice(lineup.start, lineup.end + 1)
                indices[frames, formation.team][applies[frames]] = len(lineups)
                lineups.append(lineup)
        return lineups, indices

    def intention(self, word: str) -> Floats:
        """`(player, frame)` its probability; NaN where the player or the ball was not seen."""

        def make() -> Floats:
            known = self.match.seen & self.match.ball_seen[:, None]
            return np.ascontiguousarray(np.where(known, self.timeline.probability(word), np.nan).T)

        return self.table(word, make)
