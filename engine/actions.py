"""Passes, shots, dribbles and the defence's answers to them."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, distance, norm
from engine.kicks import MAX_UNSEEN, Kick
from engine.match import Contact, LoggedAction, Match, Spell, attack_sign, frames_in
from engine.touches import Hold
from engine.vocabulary import ActionKind, Opening, Outcome

CROSS = "cross"
OWN_GOAL = "own_goal"
PUSHED_AHEAD = 8  # reaches; a ball farther off than this is no longer being dribbled


@dataclass(frozen=True)
class Action:
    """A pass runs from its kick to the next touch, and a dribble from its first touch to its last."""

    kind: ActionKind
    player: int
    team: int
    start: int
    end: int
    completed: bool  # a pass found a team-mate, a shot scored, a dribble kept the ball
    to: int | None = None
    detail: str | None = None  # CROSS, OWN_GOAL or the restart that was taken
    intended: int | None = None  # for a pass that failed

    @property
    def target(self) -> int | None:
        return self.intended if self.to is None else self.to

    @property
    def is_restart(self) -> bool:
        return isinstance(self.detail, Opening)


def flight(match: Match, action: Action) -> Floats:
    """How far the ball went from an action's start to its end, as that team sees the pitch."""
    moved: Floats = attack_sign(action.team) * (match.ball[action.end] - match.ball[action.start])
    return moved


def find_actions(match: Match, spell: Spell, holds: list[Hold]) -> list[Action]:
    """The actions of one spell, in order."""
    scoring = _scoring_hold(match, spell, holds)
    logged = {(action.frame, action.player): action for action in match.logged_actions}
    actions: list[Action] = []
    release: Action | None = None
    for index, hold in enumerate(holds):
        previous = holds[index - 1] if index else None
        following = holds[index + 1] if index + 1 < len(holds) else None
        answer, dribbled = _answer(match, hold, previous, release), _is_dribble(match, hold)
        if hold is scoring:
            own_goal = OWN_GOAL if hold.team != spell.awarded else None
            release = Action(
                ActionKind.SHOT, hold.player, hold.team, hold.last, spell.end, True, None, own_goal
            )
        else:
            # A taker cannot dribble: one who seems to has had the restart played to them unseen.
            is_restart = index == 0 and hold.team == spell.team and not dribbled
            kick = Kick(match, hold, previous, following, following.first if following else spell.end)
            restart = spell.opening if is_restart and spell.opening.is_restart else None
            release = _release(kick, restart, logged.get((hold.last, hold.player)))
        kept = release is not None or following is None
        dribble = (
            Action(ActionKind.DRIBBLE, hold.player, hold.team, hold.first, hold.last, kept)
            if dribbled
            else None
        )
        actions += [action for action in (answer, dribble, release) if action]
        if hold is scoring:
            break  # a touch on the way in changed nothing
    return actions


def _scoring_hold(match: Match, spell: Spell, holds: list[Hold]) -> Hold | None:
    """The last attacker's, unless a defender turned in a ball that was not going in."""
    if spell.stoppage is not Outcome.GOAL or not holds:
        return None
    for action in match.logged_actions:
        if action.scores and (scored := [h for h in holds if h.first <= action.frame <= h.last]):
            return scored[0]
    if spell.goal_unseen:
        return None
    attacking = [index for index, hold in enumerate(holds) if hold.team == spell.awarded]
    # Where only the positions show touches, the scorer may be someone who was not seen.
    last = holds[attacking[-1] if attacking else -1 :]
    kicks = zip(last, [*last[1:], None], strict=True)
    followed = (Kick(match, hold, None, to, to.first if to else spell.end).was_followed for hold, to in kicks)
    if match.contacts is None and not all(followed):
        return None
    if not attacking or holds[-1].team == spell.awarded:
        return holds[-1]
    attacker, defender = holds[attacking[-1]], holds[attacking[-1] + 1]
    miss = Kick(match, attacker, None, defender, defender.first).miss
    # In a scramble, tracking noise can turn the ball any way.
    scramble = not match.touches_exact and defender.first - attacker.last <= frames_in(0.5)
    going_in = scramble or not miss > match.league.goal_width
    deflected = going_in and holds[-1].last - defender.first <= frames_in(1.5)
    if deflected:
        return attacker
    rivals = match.seen[
        max(attacker.last - frames_in(10), 0) : holds[-1].last + 1, match.team_of == spell.awarded
    ]
    return holds[-1] if match.contacts is not None or (rivals[-1] >= rivals[0]).all() else None


def _release(kick: Kick, restart: Opening | None, logged: LoggedAction | None) -> Action | None:
    """What the last touch of a hold was, if it was anything but the ball running loose."""
    if logged and logged.kind:
        kind: ActionKind | None = logged.kind
        receiver = kick.receiver if logged.completed is not False and kind is ActionKind.PASS else None
    elif kick.was_followed:
        kind, receiver = _kind(kick, restart), kick.receiver
    else:
        return None
    if kind is None:
        return None
    played = Action(kind, kick.hold.player, kick.hold.team, kick.hold.last, kick.end, completed=False)
    if kind is not ActionKind.PASS:
        return replace(played, detail=restart)
    detail = restart or (CROSS if kick.is_cross or (logged and logged.cross) else None)
    if receiver is not None and kick.was_followed:
        return replace(played, completed=True, to=receiver, detail=detail)
    if logged and logged.completed:  # it arrived out of view
        return (
            replace(played, completed=True, to=logged.receiver, detail=detail)
            if logged.receiver is not None
            else None
        )
    return replace(played, detail=detail, intended=kick.likeliest_target)


def _kind(kick: Kick, restart: Opening | None) -> ActionKind | None:
    league = kick.match.league
    if kick.receiver is None and kick.is_shot:
        return ActionKind.SHOT
    if kick.hold.closed_with is not Contact.KICK:
        return None
    if kick.is_hoofed and not restart:
        return ActionKind.CLEARANCE
    if kick.receiver is not None:
        return ActionKind.PASS if kick.match.touches_exact or kick.length > league.reach / 2 else None
    if not (norm(kick.velocity) > 0.4 * league.pass_speed and kick.length > 2 * league.reach):
        return None
    if restart or kick.is_cross or kick.is_aimed_at_team_mate:
        return ActionKind.PASS
    return ActionKind.CLEARANCE if kick.is_from_own_third and kick.length > league.scaled(10) else None


def _is_dribble(match: Match, hold: Hold) -> bool:
    carried = distance(match.ball[hold.first], match.ball[hold.last])
    if not carried >= max(match.league.scaled(5), 2 * match.league.reach):
        return False
    gaps = match.ball_gaps[hold.first : hold.last + 1, hold.player]
    seen = gaps[np.isfinite(gaps)]
    return len(gaps) - len(seen) <= MAX_UNSEEN and not (seen > PUSHED_AHEAD * match.league.reach).any()


def is_duel(match: Match, winner: Hold, loser: Hold) -> bool:
    """Whether the ball was taken off a player, and had not simply run loose."""
    apart = distance(*match.positions[winner.first, [winner.player, loser.player]])
    return apart <= 2 * match.league.reach or winner.opened_with is Contact.TACKLE


def _answer(match: Match, hold: Hold, previous: Hold | None, release: Action | None) -> Action | None:
    """How a player got to the ball: from a team-mate's pass, or straight after an opponent."""
    if previous is None:
        return None
    if previous.team == hold.team:
        kind = ActionKind.RECEPTION if release and release.to == hold.player else None
    elif release is None:
        kind = ActionKind.TACKLE if is_duel(match, hold, previous) else None
    elif release.kind is ActionKind.SHOT:
        kind = ActionKind.SAVE if match.players[hold.player].keeper else ActionKind.BLOCK
    else:
        kind = ActionKind.INTERCEPTION if release.kind is ActionKind.PASS else None
    return Action(kind, hold.player, hold.team, hold.first, hold.first, True) if kind else None
