"""Spells of play with their restarts and goals, for logs that have no referee."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.arrays import Bools, stretches
from engine.match import RATE, Match, Spell, attack_sign, count_goals, frames_in
from engine.restarts import in_own_halves, name_restart
from engine.stoppages import DEAD_AFTER, live_spans
from engine.vocabulary import Opening, Outcome

LAST_SEEN = 5.0  # metres from the goal mouth at which a scoring ball may be lost from view
CROSSBAR = 2.7  # metres, with room for error
CELEBRATION = frames_in(20)
REPLAYS = frames_in(50)
FETCHING = frames_in(20)  # the longest that a dead ball is carried or rolled about in one go
WAY_BACK = frames_in(150)  # from a stoppage to its restart
BALL_OUT = (Opening.THROW_IN, Opening.CORNER, Opening.GOAL_KICK)


def infer_spells(match: Match, alive: Bools | None = None) -> tuple[Spell, ...]:
    """`alive` is the provider's ball state for each frame. Its events outrank the positions."""
    spells: list[Spell] = []
    for first, last in stretches(match.period):
        spans = live_spans(match, slice(first, last + 1), alive)
        if alive is None:
            spans = _without_fetching(match, _without_warm_up(match, spans))
        stops = [None, *(end for _, end in spans)]
        opened = [_open(match, *span, stop, alive) for span, stop in zip(spans, stops, strict=False)]
        final = Outcome.LOG_END if last == len(match.time) - 1 else Outcome.PERIOD_END
        for spell, following in zip(opened, [*opened[1:], None], strict=False):
            stopped = Outcome.STOPPAGE if following or last - spell.end >= DEAD_AFTER else final
            spells.append(_close(match, spell, following, stopped))
    return tuple(spells)


def _without_warm_up(match: Match, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Before a kick-off, a ball that moves while the teams stay in their own halves is not in play."""
    for index, (start, end) in enumerate(spans):
        if name_restart(match, start, None)[0] is Opening.KICK_OFF:
            return spans[index:]
        if np.mean([in_own_halves(match, frame, strays=0) for frame in range(start, end + 1, RATE)]) < 0.5:
            break
    return spans


def _without_fetching(match: Match, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Some trackers follow a ball that has gone out while it is brought back to the restart."""
    kept = spans[:1]
    index = 1
    while index < len(spans):
        stopped = kept[-1][1]
        went_out = (np.abs(match.ball[stopped : stopped + 2]) > match.league.half_size).any()
        for later in range(index, len(spans)) if went_out else ():
            start, end = spans[later]
            if start - stopped > WAY_BACK:
                break
            rests = later + 1 < len(spans) and match.ball_seen[end : spans[later + 1][0]].all()
            opening, _ = name_restart(match, start, stopped)
            if opening in (*BALL_OUT, Opening.KICK_OFF) and _is_taken(match, start):
                index = later
                break
            if end - start > FETCHING or not rests:
                break
        kept.append(spans[index])
        index += 1
    return kept


def _is_taken(match: Match, start: int) -> bool:
    """A ball that comes back onto the pitch from far behind a goal line has been thrown, not played."""
    return bool(abs(match.ball[start, 0]) <= match.league.length / 2 + match.league.reach / 2)


def _open(match: Match, start: int, end: int, stopped: int | None, alive: Bools | None) -> Spell:
    opening, team = name_restart(match, start, stopped)
    if alive is not None and stopped is not None and alive[stopped:start].all():
        opening, team = Opening.OPEN_PLAY, None
    for action in match.logged_actions:
        if action.restart and abs(action.frame - start) <= DEAD_AFTER:
            opening, team = action.restart, match.players[action.player].team
    return Spell(start, end, opening, team, Outcome.STOPPAGE)


def _close(match: Match, spell: Spell, following: Spell | None, stopped: Outcome) -> Spell:
    """The spell with its stoppage named from where the ball went and how play resumed."""
    league = match.league
    if (scorer := _scorer(match, spell, following)) is not None:
        return replace(
            spell, stoppage=Outcome.GOAL, awarded=scorer, goal_unseen=not _ends_at_goal(match, spell)
        )
    restart = following.opening if following else None
    if restart is Opening.KEEPER_BALL:
        stopped = Outcome.CAUGHT
    elif restart in BALL_OUT or (np.abs(match.ball[spell.end]) > league.half_size).any():
        stopped = Outcome.OUT_OF_PLAY
    if following is None or restart is Opening.OPEN_PLAY:
        return replace(spell, stoppage=stopped)
    return replace(spell, stoppage=stopped, awarded=following.team, next_restart=restart)


def _ends_at_goal(match: Match, spell: Spell) -> bool:
    league, (x, y) = match.league, np.abs(match.ball[spell.end])
    from_mouth = np.hypot(max(y - league.goal_width / 2, 0), max(league.length / 2 - x, 0))
    return bool(from_mouth < max(league.scaled(LAST_SEEN), league.reach))


def _scorer(match: Match, spell: Spell, following: Spell | None) -> int | None:
    """Seen from above, a ball over the bar is in the goal: only the restart tells them apart."""
    if following and following.opening in (Opening.GOAL_KICK, Opening.CORNER):
        return None
    for action in match.logged_actions:
        if action.scores and spell.start <= action.frame <= spell.end:
            return match.players[action.player].team ^ action.own_goal
    league, place = match.league, match.ball[spell.end]
    attackers = int(place[0] < 0)
    from_goal_line = league.length / 2 - abs(place[0])
    too_high = match.ball_height is not None and match.ball_height[spell.end] > CROSSBAR
    in_net = abs(place[1]) <= league.goal_width / 2 and from_goal_line < 0 and not too_high
    if following is None:
        return attackers if in_net else None
    long_break = following.start - spell.end >= CELEBRATION
    if following.opening is not Opening.KICK_OFF:  # which may have been missed
        watched = match.seen[spell.end : following.start].any(axis=1).mean() > 0.8
        from_the_middle = abs(match.ball[following.start, 0]) < league.length / 4
        return attackers if in_net and long_break and watched and from_the_middle else None
    lost_from_view = not match.ball_seen[spell.end : spell.end + DEAD_AFTER].all()
    if _ends_at_goal(match, spell):
        return attackers if lost_from_view or from_goal_line <= league.reach * 3 else None
    scored_unseen = lost_from_view and long_break and from_goal_line < league.length / 3
    return attackers if scored_unseen and following.team != attackers else None


def with_unseen_goals(match: Match, score: tuple[int, int]) -> tuple[Spell, ...]:
    """A broadcast cuts to replays before a goal shows in the tracking, and often misses the kick-off.

    Goals that are known but were not seen are put at the longest breaks that began in the right box.
    """
    spells = list(match.spells)
    for team, seen in enumerate(count_goals(match.spells)):
        breaks = {
            index: following.start - spell.end
            for index, (spell, following) in enumerate(pairwise(spells))
            if spell.stoppage is not Outcome.GOAL
            and following.opening not in (*BALL_OUT, Opening.PENALTY)
            and following.start - spell.end >= REPLAYS
            and match.period[spell.end] == match.period[following.start]
            and match.league.in_box(attack_sign(team) * match.ball[spell.end])
        }
        for index in sorted(breaks, key=breaks.__getitem__, reverse=True)[: max(score[team] - seen, 0)]:
            spells[index] = replace(
                spells[index], stoppage=Outcome.GOAL, awarded=team, next_restart=None, goal_unseen=True
            )
    return tuple(spells)
