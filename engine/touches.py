"""A spell's touches, grouped into one player's holds."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from engine.arrays import Ints, norm, or_far
from engine.match import Contact, Match, Spell, frames_in
from engine.vocabulary import Opening, Outcome

CONTESTED = 1.5  # reaches
BRIEF = frames_in(0.4)
STRAIGHT_ON = np.cos(np.radians(35))
LAST_MOMENTS = frames_in(3)


@dataclass(frozen=True)
class Hold:
    """One player's touches in a row, from the first frame to the last."""

    player: int
    team: int
    first: int
    last: int
    opened_with: Contact
    closed_with: Contact


def find_holds(match: Match, contacts: Ints, spell: Spell) -> list[Hold]:
    """The holds of one spell, in order."""
    # A ball that is put in its place for a restart changes course like one that is touched.
    placed = not match.contacts_complete and spell.next_restart not in (None, Opening.KEEPER_BALL)
    frames, players = np.nonzero(contacts[spell.start : spell.end + 1 - placed])
    touches: list[tuple[int, int]] = []
    in_order = zip((frames + spell.start).tolist(), players.tolist(), strict=True)
    for _, together in groupby(in_order, key=lambda touch: touch[0]):
        # Of two players who strike at once, the one who already had the ball comes first.
        holder = touches[-1][1] if touches else None
        touches += sorted(together, key=lambda touch: touch[1] != holder)
    if not match.contacts_complete:
        touches = _with_taker(match, spell, touches)
    if not match.touches_exact:
        touches = _with_scorer(match, spell, touches)
    holds = []
    for player, own in groupby(touches, key=lambda touch: touch[1]):
        touched = [frame for frame, _ in own]
        first, last = touched[0], touched[-1]
        opened, closed = (Contact(contacts[frame, player] or Contact.KICK) for frame in (first, last))
        holds.append(Hold(player, match.players[player].team, first, last, opened, closed))
    return holds if match.touches_exact else _without_false_changes(match, holds)


def _without_false_changes(match: Match, holds: list[Hold]) -> list[Hold]:
    """Tracking noise credits an opponent with a ball that only passed by, and a ricochet with a kick."""
    logged = {action.frame for action in match.logged_actions}
    kept: list[Hold] = []
    for hold, following in zip(holds, [*holds[1:], None], strict=False):
        previous = kept[-1] if kept else None
        brief = hold.last - hold.first <= BRIEF and hold.last not in logged
        if previous and previous.team != hold.team and brief:
            at_once = hold.first - previous.last <= BRIEF
            if following and following.team == previous.team and _passed_by(match, hold, at_once):
                continue
            if at_once:
                hold = replace(hold, closed_with=Contact.TACKLE)
        if previous and previous.player == hold.player:
            kept[-1] = replace(previous, last=hold.last, closed_with=hold.closed_with)
        else:
            kept.append(hold)
    return kept


def _passed_by(match: Match, hold: Hold, still_gathering_speed: bool) -> bool:
    ball, blur = match.ball, match.league.ball_blur
    coming = ball[hold.first] - ball[max(hold.first - blur, 0)]
    going = ball[min(hold.last + blur, len(ball) - 1)] - ball[hold.last]
    straight = coming @ going > STRAIGHT_ON * norm(coming) * norm(going)
    return bool(straight and (still_gathering_speed or norm(going) < 1.1 * norm(coming)))


def _with_scorer(match: Match, spell: Spell, touches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Own goals are rare: before a goal, a last touch that either side could have made is the attacker's."""
    if spell.stoppage is not Outcome.GOAL or spell.awarded is None:
        return touches
    attackers = match.squad(spell.awarded)
    for index in reversed(range(len(touches))):
        frame, player = touches[index]
        logged = any(action.frame == frame for action in match.logged_actions)
        if player in attackers or logged or spell.end - frame > LAST_MOMENTS:
            break
        since = max(frame - match.league.ball_blur, touches[index - 1][0] if index else 0)
        gaps = match.ball_gaps[since : frame + 1, attackers]
        if gaps.min() <= CONTESTED * match.league.reach:
            moment, nearest = divmod(int(gaps.argmin()), len(attackers))
            return [*touches[:index], (since + moment, int(attackers[nearest])), *touches[index + 1 :]]
    return touches


def _with_taker(match: Match, spell: Spell, touches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Add the restart's own kick, which is often missed because tracking resumes just after it."""
    if spell.team is None:
        return touches
    squad = match.squad(spell.team)
    ball = match.ball[spell.start : spell.end + 1]
    moved = np.flatnonzero(norm(ball - ball[0]) > match.league.reach)
    kick = spell.start + (max(int(moved[0]) - 1, 0) if len(moved) else 0)
    if touches and touches[0][0] <= kick:
        return touches
    gaps = or_far(norm(match.positions[kick, squad] - ball[0]))
    if gaps.min() > 3 * match.league.reach:
        return touches
    return [(kick, int(squad[gaps.argmin()])), *touches]
