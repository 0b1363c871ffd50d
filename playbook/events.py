"""Where the facts bear out each of the language's events."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.actions import CROSS, Action
from engine.arrays import Bools, Ints
from engine.episodes import Episode
from engine.match import NOBODY
from engine.sentences import IN_POSSESSION, Event
from engine.vocabulary import ActionKind, Opening, Outcome

EITHER = -1  # in place of a team
BY_KIND = {
    ActionKind.PASS: (Event.KICKS,),
    ActionKind.SHOT: (Event.KICKS, Event.SHOOTS),
    ActionKind.CLEARANCE: (Event.KICKS, Event.CLEARS),
    ActionKind.RECEPTION: (),
    ActionKind.DRIBBLE: (Event.DRIBBLES,),
    ActionKind.TACKLE: (Event.TACKLES,),
    ActionKind.INTERCEPTION: (Event.INTERCEPTS,),
    ActionKind.BLOCK: (Event.STOPS_SHOT,),
    ActionKind.SAVE: (Event.STOPS_SHOT,),
}


class _Occurrence(NamedTuple):
    start: int
    end: int
    team: int
    player: int = NOBODY
    other: int = NOBODY
    lead: int = 0
    failed: bool = False


@dataclass(frozen=True)
class Occurrences:
    """Of one event, in order of their starts."""

    start: Ints
    end: Ints
    team: Ints
    players: tuple[Ints, Ints]  # for the event's first slot and its second
    played: Ints  # when the ball was played; for a reception, before its start
    failed: Bools  # a pass that was meant for the second player, and did not arrive


def find_occurrences(episodes: Sequence[Episode]) -> dict[Event, Occurrences]:
    found: dict[Event, list[_Occurrence]] = defaultdict(list)
    for before, episode in zip((None, *episodes), episodes, strict=False):
        for event, occurrence in _in_episode(episode, before):
            # The opponents' brief touches are part of an episode, but they are no possession.
            if event not in IN_POSSESSION or occurrence.team == episode.team:
                found[event].append(occurrence._replace(end=min(occurrence.end, episode.end)))
    tables = {}
    for event in Event:
        start, end, team, player, other, lead, failed = np.array(sorted(found[event]), int).reshape(-1, 7).T
        tables[event] = Occurrences(start, end, team, (player, other), start - lead, failed > 0)
    return tables


def _in_episode(episode: Episode, before: Episode | None) -> Iterator[tuple[Event, _Occurrence]]:
    start, end, team = episode.start, episode.end, episode.team
    if episode.opening is Opening.TURNOVER and episode.holds and episode.holds[0].team == team:
        yield Event.WINS_BALL, _Occurrence(start, start, team, episode.holds[0].player)
        if before and before.team != team and before.own_holds:
            yield Event.LOSES_BALL, _Occurrence(start, start, before.team, before.own_holds[-1].player)
    for hold in episode.holds:
        yield Event.TOUCHES, _Occurrence(hold.first, hold.last, hold.team, hold.player)
    for action in episode.actions:
        yield from _of_action(action)
    stoppage = episode.closes and episode.closes.stoppage
    if stoppage is Outcome.OUT_OF_PLAY:
        yield Event.GOES_OUT, _Occurrence(end, end, EITHER)
    if stoppage is Outcome.OFFSIDE and episode.closes and (awarded := episode.closes.awarded) is not None:
        yield Event.WE_ARE_OFFSIDE, _Occurrence(end, end, 1 - awarded)
        yield Event.THEY_ARE_OFFSIDE, _Occurrence(end, end, awarded)


def _of_action(action: Action) -> Iterator[tuple[Event, _Occurrence]]:
    done = _Occurrence(action.start, action.end, action.team, action.player)
    is_cross = action.detail == CROSS
    yield from ((event, done) for event in (*BY_KIND[action.kind], *[Event.CROSSES] * is_cross))
    if action.kind is ActionKind.SHOT and action.completed:
        yield Event.SCORES, done
    if action.target is not None:
        aimed = done._replace(other=action.target, failed=action.to is None)
        yield from ((event, aimed) for event in (Event.PASSES_TO, *[Event.CROSSES_TO] * is_cross))
    if action.to is not None:
        flight = action.end - action.start
        yield Event.RECEIVES, _Occurrence(action.end, action.end, action.team, action.to, lead=flight)
