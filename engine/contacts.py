"""Who touched the ball in which frame: from the log where it says, otherwise from how the ball moved."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, norm, or_zero, shifted, stretches
from engine.match import RATE, Contact, Match, frames_in

STRUCK = 0.16  # a touch changes the ball's velocity by this share of a firm pass...
DRAG = 0.15  # ...plus the share of its speed that rolling and bouncing can take off
CLOSE_CONTROL = 0.75  # share of reach
CONTROL_FRAMES = frames_in(0.5)
HEAD_HEIGHT = 2.8  # metres, in a jump
# The 2D server's physics.
BALL_NOISE = 0.06  # share of its speed
ROUNDING = 0.03  # metres in a frame
TACKLE_REACH = 2.0  # reaches


def find_contacts(match: Match) -> Ints:
    """`(frame, player)` of `Contact`."""
    if match.contacts is not None and match.contacts_complete:
        return match.contacts
    decay = match.league.ball_decay
    contacts = _simulated(match, decay) if decay and match.touches_exact else _tracked(match)
    if match.contacts is not None:
        logged = match.contacts.max(axis=1) > 0
        for offset in range(-match.league.ball_blur, match.league.ball_blur + 1):
            contacts[shifted(logged, offset)] = Contact.NONE
        contacts[logged] = match.contacts[logged]
    return _as_logged(match, contacts)


def is_struck(match: Match) -> Bools:
    """Frames around which the ball's velocity changes by more than it would untouched."""
    return jolt(match) > 1


def jolt(match: Match) -> Floats:
    """The change in the ball's velocity, as a multiple of the least that counts as a touch."""
    blur = match.league.ball_blur
    before = (match.ball - shifted(match.ball, -blur)) * RATE / blur
    after = (shifted(match.ball, blur) - match.ball) * RATE / blur
    change: Floats = or_zero(norm(after - before) - DRAG * norm(before))
    return change / (STRUCK * match.league.pass_speed)


def _simulated(match: Match, decay: float) -> Ints:
    """With no tracking noise, any step that the ball's decay does not explain is a touch."""
    league, gaps = match.league, match.ball_gaps
    before, after = match.ball - shifted(match.ball, -1), shifted(match.ball, 1) - match.ball
    gap = gaps.min(axis=1)
    frames = np.flatnonzero(
        (norm(after - decay * before) > BALL_NOISE * norm(before) + ROUNDING)
        & (norm(after) > 0)  # only the referee stops it dead
        & (norm(after) * RATE < league.fastest_ball)
        & (gap <= TACKLE_REACH * league.reach)
    )
    contacts = np.zeros(gaps.shape, np.int8)
    kinds = np.where(gap[frames] <= league.reach, Contact.KICK, Contact.TACKLE)
    contacts[frames, gaps[frames].argmin(axis=1)] = kinds
    return contacts


def _tracked(match: Match) -> Ints:
    gaps, league = match.ball_gaps, match.league
    nearest, gap = gaps.argmin(axis=1), gaps.min(axis=1)
    if match.ball_height is not None:
        gap = np.where(match.ball_height > HEAD_HEIGHT, np.inf, gap)
    change = jolt(match)
    struck = change > 1
    if league.ball_blur > 1:  # noise smears one touch over several frames
        struck &= (change >= shifted(change, 1)) & (change >= shifted(change, -1))
    # Between the samples of a slow tracker, the ball's path cuts the corner at which it was touched.
    struck &= gap <= league.reach + max(match.sample_step - 1 / RATE, 0) * league.pass_speed / 2
    controlled = _controlled(np.where(gap <= CLOSE_CONTROL * league.reach, nearest, -1))
    # The change peaks a little late, when the ball may already be nearer to a bystander.
    kicker = np.minimum(gaps, shifted(gaps, -1)).argmin(axis=1) if league.ball_blur > 1 else nearest
    contacts = np.zeros(gaps.shape, np.int8)
    touched = struck | controlled
    contacts[touched, np.where(struck, kicker, nearest)[touched]] = Contact.KICK
    return contacts


def _controlled(owner: Ints) -> Bools:
    controlled = np.zeros(len(owner), bool)
    for first, last in stretches(owner):
        controlled[first : last + 1] = owner[first] >= 0 and last - first >= CONTROL_FRAMES
    return controlled


def _as_logged(match: Match, contacts: Ints) -> Ints:
    """A provider's events are touches, and nobody touches a completed pass before its receiver does."""
    logged = match.logged_actions
    for action, following in zip(logged, [*logged[1:], None], strict=False):
        contacts[action.frame] = Contact.NONE
        contacts[action.frame, action.player] = Contact.KICK
        if action.kind is None:
            continue
        stop = min(following.frame if following else len(contacts), action.frame + frames_in(6))
        after = contacts[action.frame + 1 : stop]
        after[: frames_in(0.5), action.player] = Contact.NONE
        receiver = action.receiver
        if receiver is None and following and match.team_of[following.player] == match.team_of[action.player]:
            receiver = following.player
        if action.completed and receiver not in (None, action.player):
            received = np.flatnonzero(after[:, receiver])
            if len(received) or (following and (following.frame, following.player) == (stop, receiver)):
                after[: received.min(initial=len(after))] = Contact.NONE
    return contacts
