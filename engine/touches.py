"""Who touched the ball and when: from the log where it says, otherwise from how the ball moved."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from engine.arrays import Bools, Floats, Ints, norm, or_far, shifted, stretches
from engine.match import RATE, Contact, Match, Spell, frames_in
from engine.vocabulary import Outcome

STRUCK = 0.16  # a touch changes the ball's velocity by this share of a firm pass...
DRAG = 0.15  # ...plus the share of its speed that rolling and bouncing can take off
CLOSE_CONTROL = 0.75  # share of reach
CONTROL_FRAMES = frames_in(0.5)
CONTESTED = 1.5  # reaches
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


def find_contacts(match: Match) -> Ints:
    """`(frame, player)` of `Contact`."""
    if match.contacts is not None and match.contacts_complete:
        return match.contacts
    gaps = match.ball_gaps
    nearest, gap = gaps.argmin(axis=1), gaps.min(axis=1)
    touched = _kicks(match) & (gap <= match.league.reach)
    touched |= _controlled(np.where(gap <= CLOSE_CONTROL * match.league.reach, nearest, -1))
    contacts = np.zeros(gaps.shape, np.int8)
    if match.contacts is not None:
        contacts = match.contacts.astype(np.int8)
        logged = contacts.max(axis=1) > 0
        for offset in range(-match.league.ball_blur, match.league.ball_blur + 1):
            touched &= ~shifted(logged, offset)
    contacts[touched, nearest[touched]] = Contact.KICK
    return contacts


def is_struck(match: Match) -> Bools:
    """Frames around which the ball's velocity changes by more than it would untouched."""
    return _jolt(match) > 1


def _jolt(match: Match) -> Floats:
    """The change in the ball's velocity, as a multiple of the least that counts as a touch."""
    blur = match.league.ball_blur
    before = (match.ball - shifted(match.ball, -blur)) * RATE / blur
    after = (shifted(match.ball, blur) - match.ball) * RATE / blur
    change: Floats = np.nan_to_num(norm(after - before) - DRAG * norm(before))
    return change / (STRUCK * match.league.pass_speed)


def _kicks(match: Match) -> Bools:
    """Where noise smears one touch over several frames, the frame at its peak."""
    jolt = _jolt(match)
    if match.league.ball_blur == 1:
        return jolt > 1
    return (jolt > 1) & (jolt >= shifted(jolt, 1)) & (jolt >= shifted(jolt, -1))


def _controlled(owner: Ints) -> Bools:
    controlled = np.zeros(len(owner), bool)
    for first, last in stretches(owner):
        controlled[first : last + 1] = owner[first] >= 0 and last - first >= CONTROL_FRAMES
    return controlled


def find_holds(match: Match, contacts: Ints, spell: Spell) -> list[Hold]:
    """The holds of one spell, in order."""
    frames, players = np.nonzero(contacts[spell.start : spell.end + 1])
    touches: list[tuple[int, int]] = []
    in_order = zip((frames + spell.start).tolist(), players.tolist(), strict=True)
    for _, together in groupby(in_order, key=lambda touch: touch[0]):
        # Of two players who strike at once, the one who already had the ball comes first.
        holder = touches[-1][1] if touches else None
        touches += sorted(together, key=lambda touch: touch[1] != holder)
    if not match.contacts_complete:
        touches = _with_scorer(match, spell, _with_taker(match, spell, touches))
    holds = []
    for player, own in groupby(touches, key=lambda touch: touch[1]):
        touched = [frame for frame, _ in own]
        first, last = touched[0], touched[-1]
        opened, closed = (Contact(contacts[frame, player] or Contact.KICK) for frame in (first, last))
        holds.append(Hold(player, match.players[player].team, first, last, opened, closed))
    return holds


def _with_scorer(match: Match, spell: Spell, touches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Own goals are rare: before a goal, a last touch that either side could have made is the attacker's."""
    if spell.stoppage is not Outcome.GOAL or spell.awarded is None:
        return touches
    attackers = match.squad(spell.awarded)
    for index in reversed(range(len(touches))):
        frame, player = touches[index]
        if player in attackers or spell.end - frame > LAST_MOMENTS:
            break
        around = slice(max(frame - match.league.ball_blur, 0), frame + 1)
        gaps = match.ball_gaps[around, attackers].min(axis=0)
        if gaps.min() <= CONTESTED * match.league.reach:
            return [*touches[:index], (frame, int(attackers[gaps.argmin()])), *touches[index + 1 :]]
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
