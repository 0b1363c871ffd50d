"""Passes, shots, dribbles and the defence's answers to them."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, distance, norm
from engine.match import RATE, Contact, Match, Spell, attack_sign, frames_in
from engine.touches import Hold
from engine.vocabulary import ActionKind, Opening, Outcome

CROSS = "cross"
OWN_GOAL = "own_goal"
MAX_UNSEEN = frames_in(1.5)  # a ball that was lost from view for longer may have been touched
PUSHED_AHEAD = 8  # reaches; a ball farther off than this is no longer being dribbled
AIMED = np.cos(np.radians(20))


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

    @property
    def is_restart(self) -> bool:
        return isinstance(self.detail, Opening)


def find_actions(match: Match, spell: Spell, holds: list[Hold]) -> list[Action]:
    """The actions of one spell, in order."""
    scoring = _scoring_hold(match, spell, holds)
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
            release = _release(match, spell, hold, following, is_restart)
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
    attacking = [index for index, hold in enumerate(holds) if hold.team == spell.awarded]
    if not attacking or holds[-1].team == spell.awarded:
        return holds[-1]
    attacker, defender = holds[attacking[-1]], holds[attacking[-1] + 1]
    miss = _miss(match, attacker, _kick_velocity(match, attacker, defender.first))
    deflected = holds[-1].last - defender.first <= frames_in(1.5) and not miss > match.league.goal_width
    return attacker if deflected else holds[-1]


def _kick_velocity(match: Match, hold: Hold, until: int) -> Floats:
    """Of the ball as it left the hold, as that team sees the pitch."""
    # Two players may strike in the same frame, and the ball still leaves.
    frame = min(hold.last + match.league.ball_blur + 1, max(until, hold.last + 1), len(match.ball) - 1)
    flight: Floats = attack_sign(hold.team) * (match.ball[frame] - match.ball[hold.last])
    return flight * RATE / max(frame - hold.last, 1)


def _miss(match: Match, hold: Hold, velocity: Floats) -> float:
    """How far from the middle of the goal the ball was heading. NaN if it was not seen."""
    if velocity[0] <= 0:
        return np.inf
    x, y = attack_sign(hold.team) * match.ball[hold.last]
    return abs(float(y + velocity[1] / velocity[0] * (match.league.length / 2 - x)))


def _release(
    match: Match, spell: Spell, hold: Hold, following: Hold | None, is_restart: bool
) -> Action | None:
    """What the last touch of a hold was, if it was anything but the ball running loose."""
    end = following.first if following else spell.end
    if np.count_nonzero(~match.ball_seen[hold.last : end + 1]) > MAX_UNSEEN:
        return None
    league = match.league
    origin, landing = attack_sign(hold.team) * match.ball[[hold.last, end]]
    velocity = _kick_velocity(match, hold, end)
    receiver = following.player if following and following.team == hold.team else None
    restart = spell.opening if is_restart and spell.opening.is_restart else None

    def action(kind: ActionKind, detail: str | None = None) -> Action:
        return Action(kind, hold.player, hold.team, hold.last, end, receiver is not None, receiver, detail)

    if receiver is None and _is_shot(match, hold, following, velocity, landing):
        return action(ActionKind.SHOT, restart)
    if hold.closed_with is not Contact.KICK:
        return None
    detail = restart or (CROSS if _is_cross(match, origin, landing) else None)
    if receiver is not None:
        return action(ActionKind.PASS, detail)
    if not (norm(velocity) > 0.4 * league.pass_speed and distance(origin, landing) > 2 * league.reach):
        return None
    if detail or _is_aimed_at_team_mate(match, hold, velocity):
        return action(ActionKind.PASS, detail)
    if origin[0] < -league.length / 6 and distance(origin, landing) > league.scaled(10):
        return action(ActionKind.CLEARANCE)
    return None


def _is_shot(match: Match, hold: Hold, following: Hold | None, velocity: Floats, landing: Floats) -> bool:
    league = match.league
    to_goal = distance(attack_sign(hold.team) * match.ball[hold.last], league.goal)
    if not (to_goal <= league.shot_range and norm(velocity) >= 0.75 * league.pass_speed):
        return False
    miss = _miss(match, hold, velocity)
    if following is None:
        reached_line = landing[0] > league.length / 2 - league.scaled(4)
        return bool(reached_line and miss <= league.goal_width / 2 + league.scaled(6))
    # From far out, a ball that an outfield player stops cannot be told from a pass up the middle.
    near_enough = match.players[following.player].keeper or to_goal <= 0.65 * league.shot_range
    return near_enough and miss <= league.goal_width / 2 + league.scaled(1)


def _is_cross(match: Match, origin: Floats, landing: Floats) -> bool:
    league = match.league
    from_wing = origin[0] > league.length / 4 and abs(origin[1]) > 0.27 * league.width
    central = abs(landing[1]) < 0.18 * league.width
    return bool(
        from_wing and central and league.in_box(landing) and distance(origin, landing) > league.scaled(10)
    )


def _is_aimed_at_team_mate(match: Match, hold: Hold, velocity: Floats) -> bool:
    mates = [player for player in match.squad(hold.team) if player != hold.player]
    offsets = attack_sign(hold.team) * (match.positions[hold.last, mates] - match.ball[hold.last])
    aimed = offsets @ velocity > AIMED * norm(offsets) * norm(velocity)
    return bool((aimed & (norm(offsets) < match.league.length / 2)).any())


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
    """How a player got to the ball straight after an opponent."""
    if previous is None or previous.team == hold.team:
        return None
    if release is None:
        kind = ActionKind.TACKLE if is_duel(match, hold, previous) else None
    elif release.kind is ActionKind.SHOT:
        kind = ActionKind.SAVE if match.players[hold.player].keeper else ActionKind.BLOCK
    else:
        kind = ActionKind.INTERCEPTION if release.kind is ActionKind.PASS else None
    return Action(kind, hold.player, hold.team, hold.first, hold.first, True) if kind else None
