"""A provider's events are seconds out. Each is moved to the frame in which the tracking shows it."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.arrays import Floats, Ints, shifted, stretches
from engine.contacts import jolt
from engine.match import RATE, LoggedAction, Match, Player, frames_in
from engine.readers.events import ProviderEvent
from engine.readers.recording import MATCH_CLOCK

WINDOW = np.arange(-frames_in(5), frames_in(5) + 1)
NEAR = 2.5  # reaches
PER_SECOND = 0.12  # what an event's credit loses for each second that it is moved
LEAST_PLACED = 0.5  # share of the events; chance places about a fifth of another match's


def sync_events(
    match: Match, events: Sequence[ProviderEvent], provider_ids: Mapping[str, Player]
) -> tuple[LoggedAction, ...]:
    who = _Lookup(match, provider_ids)
    struck = np.minimum(jolt(match) / 3, 1).clip(0)
    actions = []
    for first, last in stretches(match.period):
        period = int(match.period[first])
        own = [event for event in events if event.period in (None, period)]
        known = [
            (event, player) for event in own if (player := who.find(event.team, event.player)) is not None
        ]
        known.sort(key=lambda pair: pair[0].time)
        times = np.array([event.time for event, _ in known]) - match.time[first]
        # Events may count from the period's start where the tracking's clock runs on.
        offsets = dict.fromkeys([0, float(match.time[first]), MATCH_CLOCK.get(period, 0)])
        attempts = [
            _align(match, struck, known, first + np.round((times + offset) * RATE).astype(int), first, last)
            for offset in (offsets if known else ())
        ]
        for (event, player), frame in zip(
            known, max(attempts, key=lambda f: (f >= 0).sum(), default=[]), strict=False
        ):
            if frame >= 0:
                receiver = who.find(event.team, event.receiver) if event.completed else None
                actions.append(
                    LoggedAction(
                        int(frame),
                        player,
                        event.kind,
                        event.completed,
                        receiver,
                        event.restart,
                        event.cross,
                        event.own_goal,
                    )
                )
    return tuple(actions)


def strangers(
    match: Match, events: Sequence[ProviderEvent], provider_ids: Mapping[str, Player]
) -> list[ProviderEvent]:
    """The events whose player the log does not have."""
    who = _Lookup(match, provider_ids)
    return [event for event in events if who.find(event.team, event.player) is None]


class _Lookup:
    def __init__(self, match: Match, provider_ids: Mapping[str, Player]) -> None:
        self._match = match
        self._by_number = {(player.team, player.id.casefold()): i for i, player in enumerate(match.players)}
        self._by_id = {key: self._by_number.get((p.team, p.id.casefold())) for key, p in provider_ids.items()}

    def find(self, team: str | None, ids: Sequence[str]) -> int | None:
        side = None if team is None else self._match.find_team(team)
        for name in ids:
            if name in self._by_id:
                return self._by_id[name]
            found = [self._by_number.get((each, name.casefold())) for each in (0, 1) if side in (None, each)]
            if len(players := [player for player in found if player is not None]) == 1:
                return players[0]
        return None


def _align(
    match: Match, struck: Floats, events: list[tuple[ProviderEvent, int]], due: Ints, first: int, last: int
) -> Ints:
    """Each event's frame, or -1: the best total credit with the events kept in their order."""
    frames = due[:, None] + WINDOW
    inside = (frames >= first) & (frames <= last)
    frames = frames.clip(first, last)
    players = np.array([player for _, player in events])[:, None]
    gap = match.ball_gaps[frames, players] / match.league.reach
    credit = 1.5 - np.minimum(gap, NEAR) / NEAR + struck[frames] / 2 - PER_SECOND * np.abs(WINDOW) / RATE
    later = shifted(match.ball_gaps, frames_in(0.6))[frames, players] / match.league.reach
    played_away = np.array([event.kind is not None for event, _ in events])[:, None]
    credit += played_away * np.clip(np.minimum(later, 10) - np.minimum(gap, 10), 0, 2) / 2
    credit[~inside | (gap > NEAR)] = -np.inf
    # best[f] is the most credit that the events so far can earn before frame f; `chosen[f]` is the last one.
    best, chosen = np.zeros(last - first + 2), np.full((last - first + 2, 2), -1)
    before = np.empty((*frames.shape, 2), int)
    for event, (slots, earned) in enumerate(zip(frames - first, credit, strict=True)):
        totals, before[event] = best[slots] + earned, chosen[slots]
        for slot in np.flatnonzero(np.isfinite(totals) & (totals >= np.maximum.accumulate(totals))):
            start = slots[slot] + 1
            stop = start + np.searchsorted(best[start:], totals[slot])
            best[start:stop], chosen[start:stop] = totals[slot], (event, slot)
    placed = np.full(len(events), -1)
    event, slot = chosen[-1]
    while event >= 0:
        placed[event] = frames[event, slot]
        event, slot = before[event, slot]
    checkable = (inside & np.isfinite(gap)).any(axis=1).sum()
    return placed if (placed >= 0).sum() >= LEAST_PLACED * checkable else np.full(len(events), -1)
