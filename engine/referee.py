"""Stoppages, restarts and goals worked out from positions, for logs that have no referee."""

from dataclasses import replace

import numpy as np

from engine.arrays import Bools, Floats, distance, norm, or_far, runs, shifted, stretches
from engine.match import RATE, Match, Spell, frames_in
from engine.vocabulary import Opening, Outcome

STILL = 0.02  # share of a firm pass's speed
DEAD_AFTER = frames_in(2)  # a ball that lies still or unseen for this long is not in play
SHORTEST_SPELL = frames_in(0.7)
TELEPORT = 3.5  # times a firm pass's speed
LAST_SEEN = 5.0  # metres from the goal mouth at which a scoring ball may be lost from view
BALL_OUT = (Opening.THROW_IN, Opening.CORNER, Opening.GOAL_KICK)


def infer_spells(match: Match) -> tuple[Spell, ...]:
    spells: list[Spell] = []
    for first, last in stretches(match.period):
        ball = match.ball[first : last + 1]
        live = [(first + a, first + b) for a, b in runs(~_dead(match, ball)) if b - a >= SHORTEST_SPELL]
        stops = [first, *(end for _, end in live)]
        opened = [_open(match, *span, first, stop) for span, stop in zip(live, stops, strict=False)]
        final = Outcome.LOG_END if last == len(match.time) - 1 else Outcome.PERIOD_END
        for spell, following in zip(opened, [*opened[1:], None], strict=False):
            stopped = Outcome.STOPPAGE if following or last - spell.end >= DEAD_AFTER else final
            spells.append(_close(match, spell, following, stopped, last))
    return tuple(spells)


def _dead(match: Match, ball: Floats) -> Bools:
    league = match.league
    speed = norm(shifted(ball, 1) - ball) * RATE
    beyond = np.abs(ball) - (league.length / 2, league.width / 2)
    dead = speed > TELEPORT * league.pass_speed
    for first, last in runs(~(speed > STILL * league.pass_speed)):
        at_centre = norm(ball[first]) < league.scaled(1)
        placed = first == 0 or dead[first - 1] or (at_centre and last > first)
        dead[first : last + 1] |= last - first >= DEAD_AFTER or placed
    # Tracking error puts a ball that runs along the line just over it, so it must be clearly out,
    # and on its way out: a throw-in starts from beyond the line.
    out = beyond.max(axis=1)
    dead |= (out > league.reach / 2) & ~(shifted(out, 1) < out - 0.1 * league.reach)
    return dead


def _open(match: Match, start: int, end: int, period_start: int, latest_live: int) -> Spell:
    """A spell with its restart named from where the ball was, and where it had left play."""
    league = match.league
    place = match.ball[start]
    was_unseen = start == period_start or not match.ball_seen[start - 1]
    team = match.players[match.ball_gaps[start].argmin()].team
    from_goal_line, from_touchline = (league.length / 2, league.width / 2) - np.abs(place)
    near = max(league.scaled(2.5), league.reach)
    end_owner = int(place[0] > 0)  # the team whose goal is at this end
    in_box = bool(league.in_box(np.abs(place)))
    went_out = np.abs(match.ball[latest_live]) - (league.length / 2, league.width / 2)
    if norm(place) < near and _in_own_halves(match, start):
        opening, team = Opening.KICK_OFF, _kick_off_team(match, start)
    elif start == period_start:
        return Spell(start, end, Opening.OPEN_PLAY, None, Outcome.STOPPAGE)
    elif (
        from_touchline < near
        and from_goal_line < near
        and team != end_owner
        and not went_out[1] > went_out[0]
    ):
        opening = Opening.CORNER
    elif from_touchline < near * 0.6:
        opening = Opening.THROW_IN
    elif in_box and team == end_owner and from_goal_line < league.box_depth / 2:
        opening = Opening.GOAL_KICK
    elif was_unseen:  # nothing shows that play had stopped
        return Spell(start, end, Opening.OPEN_PLAY, None, Outcome.STOPPAGE)
    elif in_box and team != end_owner and abs(place[1]) < near:
        opening = Opening.PENALTY
    else:
        opening = Opening.FREE_KICK
    return Spell(start, end, opening, team, Outcome.STOPPAGE)


def _in_own_halves(match: Match, frame: int) -> bool:
    depth = match.positions[frame, :, 0] * match.signs
    return int(np.count_nonzero(depth > match.league.scaled(3))) <= 1


def _kick_off_team(match: Match, frame: int) -> int:
    return match.players[or_far(norm(match.positions[frame])).argmin()].team


def _close(match: Match, spell: Spell, following: Spell | None, stopped: Outcome, period_end: int) -> Spell:
    """The spell with its stoppage named from where the ball went and how play resumed."""
    league = match.league
    end = min(spell.end + 1, period_end)
    if not distance(match.ball[end], match.ball[spell.end]) * RATE < TELEPORT * league.pass_speed:
        end = spell.end
    place = match.ball[end]
    attackers = int(place[0] < 0)
    from_goal_line = league.length / 2 - abs(place[0])
    restart = following.opening if following else None
    wide_by = max(abs(place[1]) - league.goal_width / 2, 0)
    # Seen from above, a ball over the bar is in the goal: only the restart tells them apart.
    if following is None:
        scored = wide_by == 0 and from_goal_line < 0
    else:
        at_goal = np.hypot(wide_by, max(from_goal_line, 0)) < max(league.scaled(LAST_SEEN), league.reach)
        scored = at_goal and restart is Opening.KICK_OFF
    if scored:
        return replace(spell, end=end, stoppage=Outcome.GOAL, awarded=attackers)
    if restart in BALL_OUT or from_goal_line < 0 or abs(place[1]) > league.width / 2:
        stopped = Outcome.OUT_OF_PLAY
    if following is None or restart is Opening.OPEN_PLAY:
        return replace(spell, end=end, stoppage=stopped)
    return replace(spell, end=end, stoppage=stopped, awarded=following.team, next_restart=restart)
