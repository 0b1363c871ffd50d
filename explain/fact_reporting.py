"""From frames and indices to the public facts, in seconds and names."""

from dataclasses import dataclass
from functools import cached_property
from math import atan2, degrees, hypot, isfinite

import numpy as np

from engine.actions import Action, flight
from engine.episodes import Episode
from engine.match import Match
from engine.situation.features import Features, features_at
from engine.situation.formations import Formation, Lineup, When
from engine.situation.possession import possession_spans
from engine.timeline import Timeline
from engine.vocabulary import ActionKind
from explain import facts

PLAYED = (ActionKind.PASS, ActionKind.SHOT, ActionKind.DRIBBLE, ActionKind.CLEARANCE)


@dataclass(frozen=True)
class FactReporter:
    timeline: Timeline

    @cached_property
    def match(self) -> Match:
        return self.timeline.match

    @cached_property
    def _clock(self) -> list[float]:
        return list(map(float, self.match.time.tolist()))

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        return [(self.match.teams[player.team], player.id) for player in self.match.players]

    @cached_property
    def _features(self) -> tuple[Features, dict[Action, int]]:
        """Of every action at once, and where each is among them."""
        actions = [action for episode in self.timeline.episodes for action in episode.actions]
        frames, players = np.array([(a.start, a.player) for a in actions], int).reshape(-1, 2).T
        return features_at(self.match, frames, players), {action: row for row, action in enumerate(actions)}

    def time(self, frame: int) -> float:
        return self._clock[frame]

    def id(self, player: int) -> str:
        return self.match.players[player].id

    def who(self, player: int) -> tuple[str, str]:
        return self._names[player]

    def times(self, start: int, end: int) -> tuple[float, float]:
        return self._clock[start], self._clock[end]

    def players(self) -> tuple[facts.Player, ...]:
        teams = self.match.teams
        return tuple(
            facts.Player(teams[p.team], p.id, p.name, p.keeper, p.identified) for p in self.match.players
        )

    def actions(self, episode: Episode) -> tuple[facts.Action, ...]:
        features, rows = self._features
        return tuple(self._action(action, features, rows[action]) for action in episode.actions)

    def _action(self, action: Action, features: Features, index: int) -> facts.Action:
        x, y = features.ball[index].tolist()
        ahead, left = flight(self.match, action).tolist()
        played = action.kind in PLAYED
        return facts.Action(
            *self.times(action.start, action.end),
            *self.who(action.player),
            kind=action.kind.value,
            to=None if action.to is None else self.id(action.to),
            intended=None if action.intended is None else self.id(action.intended),
            completed=action.completed,
            detail=action.detail and str(action.detail),
            x=_measured(x),
            y=_measured(y),
            length=_measured(hypot(ahead, left)) if played else None,
            direction=_measured(degrees(atan2(left, ahead)), 0) if played and (ahead or left) else None,
            situation=self._situation(features, index) if played and isfinite(x) else None,
        )

    def _situation(self, features: Features, index: int) -> facts.Situation:
        return facts.Situation(
            own_half=bool(features.ball[index, 0] < 0),
            goal_distance=round(float(features.goal_distance[index]), 2),
            free_path_to_goal=bool(features.free_path_to_goal[index]),
            nearest_team_mate=_measured(float(features.nearest_team_mate[index])),
            free_team_mates=tuple(map(self.id, np.flatnonzero(features.free_team_mates[index]).tolist())),
            team_mates_near=int(features.team_mates_near[index]),
            opponents_near=int(features.opponents_near[index]),
            opponents_seen=int(features.opponents_seen[index]),
        )

    def touches(self, episode: Episode) -> tuple[facts.Touches, ...]:
        return tuple(facts.Touches(*self.times(h.first, h.last), *self.who(h.player)) for h in episode.holds)

    def possession(self, episode: Episode) -> tuple[facts.Possession, ...]:
        spans = possession_spans(self.match, episode)
        return tuple(facts.Possession(*self.times(start, end), state.value) for start, end, state in spans)

    def phases(self, episode: Episode) -> tuple[facts.Phase, ...]:
        return tuple(
            facts.Phase(*self.times(start, end), self.match.teams[team], phase.value)
            for team, spans in zip(
                (episode.team, 1 - episode.team), self.timeline.phases[episode.id], strict=True
            )
            for start, end, phase in spans
        )

    def labels(self, episode: Episode) -> tuple[facts.Label, ...]:
        return tuple(
            facts.Label(
                *self.times(max(label.start, episode.start), min(label.end, episode.end)),
                self.match.teams[label.team],
                None if label.player is None else self.id(label.player),
                label.kind,
                label.text,
            )
            for label in self.match.labels
            if label.start <= episode.end and label.end >= episode.start
        )

    def formations_in(self, episode: Episode) -> dict[str, str]:
        """The one team's with the ball, and the other's without."""
        wanted = {episode.team: When.WITH_BALL, 1 - episode.team: When.WITHOUT_BALL}
        lineups = {
            each.team: each.at(episode.start)
            for each in self.timeline.formations
            if each.when is wanted[each.team]
        }
        return {self.match.teams[team]: lineup.name for team, lineup in lineups.items() if lineup}

    def formation(self, formation: Formation) -> facts.Formation:
        usual = formation.usual
        return facts.Formation(
            self.match.teams[formation.team],
            formation.when.value,
            usual.name,
            usual.nickname,
            self._roles(usual),
            tuple(
                facts.Lineup(
                    int(self.match.period[e.start]), *self.times(e.start, e.end), e.name, self._roles(e)
                )
                for e in formation.over_time
            ),
        )

    def _roles(self, lineup: Lineup) -> dict[str, str]:
        return {self.id(player): role for player, role in lineup.roles.items()}


def _measured(value: float, digits: int = 2) -> float | None:
    return round(value, digits) + 0.0 if isfinite(value) else None
