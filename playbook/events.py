"""Where an episode's facts bear out each of the language's event sentences."""

from collections import defaultdict
from typing import NamedTuple

from engine.actions import CROSS
from engine.episodes import Episode
from engine.vocabulary import ActionKind, Event, Opening


class Occurrence(NamedTuple):
    sentence: Event
    start: int
    end: int
    players: tuple[int, ...]
    played: int  # when the ball was played; for a reception, before its start


def find_occurrences(episode: Episode) -> dict[Event, list[Occurrence]]:
    found: dict[Event, list[Occurrence]] = defaultdict(list)

    def add(sentence: Event, start: int, end: int, *players: int, played: int | None = None) -> None:
        found[sentence].append(Occurrence(sentence, start, end, players, start if played is None else played))

    if episode.opening is Opening.TURNOVER and episode.holds and episode.holds[0].team == episode.team:
        add(Event.WINS_BALL, episode.start, episode.start, episode.holds[0].player)
    for action in episode.own(ActionKind.PASS, ActionKind.DRIBBLE, ActionKind.SHOT):
        when_and_who = action.start, action.end, action.player
        if action.to is not None:
            add(Event.PASSES_TO, *when_and_who, action.to)
            add(Event.RECEIVES, action.end, action.end, action.to, played=action.start)
            if action.detail == CROSS:
                add(Event.CROSSES_TO, *when_and_who, action.to)
        elif action.kind is ActionKind.DRIBBLE:
            add(Event.DRIBBLES, *when_and_who)
        elif action.kind is ActionKind.SHOT:
            add(Event.SHOOTS, *when_and_who)
            if action.completed:
                add(Event.SCORES, *when_and_who)
    return found
