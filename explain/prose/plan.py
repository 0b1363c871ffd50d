"""What is worth telling about an episode, chosen from the facts, the ratings and the sightings."""

from dataclasses import dataclass

import numpy as np

from engine.actions import OWN_GOAL, Action
from engine.match import frames_in
from engine.sentences import Ending
from engine.vocabulary import ActionKind, Opening, Outcome
from explain.analysis import Trust
from explain.prose.viewpoint import Depth, Viewpoint
from playbook.sightings import Sighting

TURNING = 0.2  # the rise in a rating that makes a turning point, where no shot came
NOTICEABLE = 0.08
DANGEROUS = 0.35  # the rating that such a turning point must reach
BUILD_UP = frames_in(12)  # before a shot; what came earlier did not decide it
SETTLING = frames_in(1.5)
A_MOVE = frames_in(4)
CLEAR = 0.65  # a play with a lower score is worded as uncertain, and is told only if it leads
GROUND = 15.0  # metres nearer to goal, on a full-size pitch: a turning point where ratings are not told
LEADS_TO = frames_in(3)


@dataclass(frozen=True)
class TurningPoint:
    action: Action
    rating: str  # "threat" or "chance"
    before: float
    after: float

    @property
    def is_large(self) -> bool:
        return self.after - self.before >= TURNING and self.after >= DANGEROUS


@dataclass(frozen=True)
class Plan:
    shot: Action | None  # the one that ended it
    reached_box: bool
    turning_point: TurningPoint | None
    key_action: Action | None  # the turning point, or else the last thing that the team did
    is_key_decisive: bool
    play: Sighting | None  # the one that leads
    play_made_shot: bool
    plays: tuple[Sighting, ...]  # all that are told; no two share an action
    defence: Sighting | None  # the opponents' play that got the ball back

    @property
    def is_dull(self) -> bool:
        return not (self.shot or self.reached_box or self.is_key_decisive or self.plays or self.defence)


def plan_episode(view: Viewpoint) -> Plan:
    episode, shots = view.episode, view.episode.own(ActionKind.SHOT)
    shot = episode.goal or (shots[-1] if episode.outcome is Outcome.SHOT else None)
    in_box = view.league.in_box(view.ball([episode.start, *episode.touch_frames]))
    reached_box = bool(in_box.any() and not in_box[0])
    moves = [action for action in view.moves if action.kind is not ActionKind.SHOT]
    moves = [action for action in moves if action.completed] or moves
    decisive, turning_point = _decisive(view, shot, came_to_something=bool(shot or reached_box))
    key_action = decisive or (moves[-1] if moves else None)

    assist = [move for move in moves if shot and move.to is not None and move.end <= shot.start][-1:]

    def makes_shot(sighting: Sighting) -> bool:
        return shot is not None and shot.detail != OWN_GOAL and shot.start - sighting.end <= LEADS_TO

    def merit(sighting: Sighting) -> tuple[bool, bool, bool, float]:
        turns = key_action is not None and sighting.start <= key_action.start <= sighting.end
        assists = bool(shot and assist) and sighting.includes(assist[0])
        return makes_shot(sighting), assists, turns, sighting.specificity

    plays: list[Sighting] = []
    room = len(moves) if view.angle.depth is Depth.DETAIL else 1 + bool(shot or reached_box)
    for sighting in sorted(view.analysis.sightings(episode, episode.team), key=merit, reverse=True):
        own = [action for action in moves if sighting.includes(action)]
        is_new = own and sighting.score >= CLEAR and not any(p.includes(a) for p in plays for a in own)
        has_words = view.analysis.plays[sighting.play].say
        if not plays or (is_new and has_words and len(plays) < room):
            plays.append(sighting)
    return Plan(
        shot=shot,
        reached_box=reached_box or episode.outcome is Outcome.GOAL,
        turning_point=turning_point,
        key_action=key_action,
        is_key_decisive=decisive is not None,
        play=plays[0] if plays else None,
        play_made_shot=bool(plays) and makes_shot(plays[0]),
        plays=tuple(plays),
        defence=None if shot else _defence(view),
    )


def ground_gained(view: Viewpoint, action: Action) -> float:
    """Towards the goal; NaN if the ball was not seen."""
    return view.to_goal(action.start) - view.to_goal(action.end)


def beaten(view: Viewpoint, action: Action) -> int:
    """How many defenders were goal-side of the ball before it, and were not after."""
    before, after = (view.at(f, view.defenders)[:, 0] - view.ball(f)[0] for f in (action.start, action.end))
    return int(((before > 0) & (after < 0)).sum())


def _decisive(
    view: Viewpoint, shot: Action | None, came_to_something: bool
) -> tuple[Action | None, TurningPoint | None]:
    """The pass or run that did most, by the ground that it gained and, where trusted, by the ratings."""
    episode, league = view.episode, view.league
    if not came_to_something and (episode.end - episode.start < A_MOVE or episode.outcome is Outcome.OFFSIDE):
        return None, None
    # What came long before the ball reached the box did not get it there.
    frames = [episode.start, *episode.touch_frames]
    entries = np.array(frames)[league.in_box(view.ball(frames))]
    earliest = entries[0] - BUILD_UP if len(entries) and not shot else 0
    candidates = []
    for action in episode.own(ActionKind.PASS, ActionKind.DRIBBLE):
        if not action.completed or (shot and not 0 <= shot.start - action.end <= BUILD_UP):
            continue
        rise, ground = _rise(view, action), np.nan_to_num(ground_gained(view, action))
        is_rated = rise and (rise.after - rise.before >= NOTICEABLE if came_to_something else rise.is_large)
        is_forward = ground >= league.scaled(GROUND if action.is_restart else 5) or league.in_box(
            view.ball(action.end)
        )
        is_measured = view.trust < Trust.FULL and came_to_something and ground >= league.scaled(GROUND)
        if ((is_rated and is_forward) or is_measured) and action.end >= earliest:
            merit = ground / league.length + beaten(view, action) / (league.team_size - 1) / 2
            merit = merit / 2 + _lasting_gain(view, action) if view.trust is Trust.FULL else merit
            candidates.append((merit, action, rise if is_rated else None))
    return max(candidates, key=lambda each: each[0])[1:] if candidates else (None, None)


def _rise(view: Viewpoint, action: Action) -> TurningPoint | None:
    """In whichever rating rose more. Where play is joined under way, the network needs a moment to settle."""
    episode, rated = view.episode, view.timeline.rated
    if not view.trust or (episode.opening is Opening.OPEN_PLAY and action.start - episode.start < SETTLING):
        return None
    frames = [action.start, min(action.end, episode.end)]
    ratings = {"threat": rated.threat, "chance": rated.chance}
    changes = (
        TurningPoint(action, name, *each[frames, view.team].tolist()) for name, each in ratings.items()
    )
    return max(changes, key=lambda change: change.after - change.before)


def _lasting_gain(view: Viewpoint, action: Action) -> float:
    """In both ratings. A gain that was given back before the climax counts less."""
    episode, rated = view.episode, view.timeline.rated
    worth = rated.threat[episode.frames, view.team] + rated.chance[episode.frames, view.team]
    shots, end = episode.own(ActionKind.SHOT), min(action.end, episode.end) - episode.start
    climax = shots[-1].start - episode.start if shots else int(np.argmax(worth))
    afterwards = worth[end : max(climax, end) + 1]
    return float((afterwards[0] + afterwards.min()) / 2 - worth[action.start - episode.start])


def _defence(view: Viewpoint) -> Sighting | None:
    episode = view.episode
    passes = [move for move in view.moves if move.to is not None]
    won = (
        sighting
        for sighting in view.analysis.sightings(episode, 1 - episode.team)
        if sighting.score >= CLEAR
        and sighting.ended is Ending.SUCCEEDED
        and episode.is_lost
        and episode.end - sighting.end <= frames_in(2)
        and not (passes and sighting.required_end < passes[-1].end)  # that pass beat it
    )
    return max(won, key=lambda sighting: sighting.specificity, default=None)
