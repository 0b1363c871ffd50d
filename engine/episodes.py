"""Possession, and the episodes that it cuts a match into."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from engine.actions import Action, find_actions
from engine.contacts import find_contacts
from engine.match import Match, Spell, frames_in
from engine.touches import Hold, find_holds
from engine.vocabulary import ActionKind, Opening, Outcome

CONTROL = frames_in(1.3)  # opponents who have the ball for less than this have only got in the way
SHOT_AFTERMATH = frames_in(3)


@dataclass(frozen=True)
class Episode:
    """One team's possession. Both frames are included, and the opponents' touches are among its own."""

    id: int
    team: int
    start: int
    end: int
    opening: Opening
    outcome: Outcome
    holds: tuple[Hold, ...]
    actions: tuple[Action, ...]
    closes: Spell | None  # the spell whose stoppage ended it
    lost_to: Hold | None  # or else the opponent who took over

    @property
    def frames(self) -> slice:
        return slice(self.start, self.end + 1)

    def own(self, *kinds: ActionKind) -> list[Action]:
        return [action for action in self.actions if action.team == self.team and action.kind in kinds]

    @property
    def own_holds(self) -> list[Hold]:
        return [hold for hold in self.holds if hold.team == self.team]

    @property
    def touch_frames(self) -> list[int]:
        """Where each of the team's holds began and ended."""
        return [frame for hold in self.own_holds for frame in (hold.first, hold.last)]

    @cached_property
    def restart_kick(self) -> int | None:
        """The frame in which the restart that opened it was taken."""
        if not self.opening.is_restart:
            return None
        if (
            self.opening is Opening.DROPPED_BALL and self.own_holds
        ):  # nobody takes it, but somebody plays it first
            return self.own_holds[0].last
        return next((action.start for action in self.actions if action.is_restart), self.start)

    @property
    def is_lost(self) -> bool:
        """Whether the opponents have the ball next, other than by conceding."""
        if self.closes is None or self.outcome is Outcome.GOAL:
            return self.closes is None
        return self.closes.awarded == 1 - self.team

    @property
    def goal(self) -> Action | None:
        """The shot that scored, if it was seen."""
        return next((a for a in self.actions if a.kind is ActionKind.SHOT and a.completed), None)


def find_episodes(match: Match) -> tuple[Episode, ...]:
    contacts = find_contacts(match)
    episodes: list[Episode] = []
    for spell in match.spells:
        holds = find_holds(match, contacts, spell)
        actions = find_actions(match, spell, holds)
        team = _first_in_possession(match, spell, holds)
        start, opening = spell.start, spell.opening
        for winner in (*_turnovers(spell, team, holds, actions), None):
            end = max(winner.first - 1, start) if winner else spell.end
            if winner is None and spell.stoppage is Outcome.GOAL and spell.awarded is not None:
                team = spell.awarded  # after an own goal too, so that episodes add up to the score
            within = tuple(action for action in actions if start <= action.start <= end)
            outcome = _outcome(team, end, within, Outcome.TURNOVER if winner else spell.stoppage)
            touches = tuple(hold for hold in holds if start <= hold.first <= end)
            closes = None if winner else spell
            episodes.append(
                Episode(
                    len(episodes) + 1, team, start, end, opening, outcome, touches, within, closes, winner
                )
            )
            team, start, opening = 1 - team, end + 1, Opening.TURNOVER
    return tuple(episodes)


def _first_in_possession(match: Match, spell: Spell, holds: list[Hold]) -> int:
    if spell.team is not None:
        return spell.team
    if holds:
        return holds[0].team
    return match.players[int(match.ball_gaps[spell.start].argmin())].team


def _turnovers(spell: Spell, team: int, holds: list[Hold], actions: list[Action]) -> list[Hold]:
    """The holds with which possession changed sides."""
    decisive = {
        (action.player, action.start)
        for action in actions
        if action.kind in (ActionKind.SHOT, ActionKind.DRIBBLE)
    }
    turns = [list(turn) for _, turn in groupby(holds, key=lambda hold: hold.team)]
    if turns and spell.stoppage is Outcome.GOAL and turns[-1][0].team != spell.awarded:
        turns.pop()  # the defence's last touches belong to the goal
    winners: list[Hold] = []
    since = spell.start
    for turn in turns:
        first, last = turn[0], turn[-1]
        used = any((hold.player, frame) in decisive for hold in turn for frame in (hold.first, hold.last))
        controlled = used or len(turn) > 2 or last.last - first.first >= CONTROL
        if first.team != team and first.first > since and controlled:
            winners.append(first)
            team, since = first.team, first.first
    return winners


def _outcome(team: int, end: int, actions: tuple[Action, ...], ending: Outcome) -> Outcome:
    own = [action for action in actions if action.team == team]
    ends_in_shot = own and own[-1].kind is ActionKind.SHOT and end - own[-1].end <= SHOT_AFTERMATH
    return Outcome.SHOT if ends_in_shot and ending is not Outcome.GOAL else ending
