"""What is worth telling about an episode, chosen from the facts, the ratings and the sightings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.actions import OWN_GOAL, Action
from engine.arrays import distance
from engine.episodes import Episode
from engine.match import frames_in
from engine.timeline import IntentionSpan, Timeline
from engine.vocabulary import INTENTION_WORDS, ActionKind, Outcome, intention
from playbook.measuring import RUN_UP
from playbook.sightings import Sighting

TURNING = 0.15  # the rise in a rating that makes a turning point, where no shot came
NOTICEABLE = 0.03
LIKELY = 0.5  # an intention less likely than this is not told
LEADS_TO_SHOT = frames_in(3)
SHORTEST_RUN = frames_in(1)
INVOLVED = 8  # reaches from the ball
GOOD_MOVEMENT = 0.03
RUNS = ("run_deep", "run_inside", "run_outside", "offer", "make_space", "get_free")
# That a player went for the ball says least, so it is told last, and only of a moment that mattered.
PLAIN = ("chase_ball", "receive")


@dataclass(frozen=True)
class TurningPoint:
    action: Action
    rating: str  # "threat" or "chance"
    before: float
    after: float


@dataclass(frozen=True)
class Movement:
    span: IntentionSpan
    advantage: float


@dataclass(frozen=True)
class Plan:
    episode: Episode
    shot: Action | None  # the one that ended it
    play: Sighting | None
    play_made_shot: bool
    turning_point: TurningPoint | None
    key_action: Action | None  # the turning point, or else the last thing that the team did
    intentions: tuple[IntentionSpan, ...]  # around the key action: an attacker's, then a defender's
    best_movement: Movement | None


def plan_episode(
    timeline: Timeline, episode: Episode, sightings: Sequence[Sighting], spans: Sequence[IntentionSpan]
) -> Plan:
    shots = episode.own(ActionKind.SHOT)
    shot = episode.goal or (shots[-1] if episode.outcome is Outcome.SHOT else None)
    turning_point = _turning_point(timeline, episode, NOTICEABLE if shot else TURNING)
    moves = episode.own(ActionKind.PASS, ActionKind.DRIBBLE)
    moves = [action for action in moves if action.completed] or moves
    key_action = turning_point.action if turning_point else moves[-1] if moves else None

    def makes_shot(sighting: Sighting) -> bool:
        return shot is not None and shot.detail != OWN_GOAL and shot.start - sighting.end <= LEADS_TO_SHOT

    def merit(sighting: Sighting) -> tuple[bool, bool, float]:
        turns = key_action is not None and sighting.start <= key_action.start <= sighting.end
        return makes_shot(sighting), turns, sighting.specificity

    play = max(sightings, key=merit, default=None)
    return Plan(
        episode=episode,
        shot=shot,
        play=play,
        play_made_shot=play is not None and makes_shot(play),
        turning_point=turning_point,
        key_action=key_action,
        intentions=_intentions(timeline, episode, key_action, bool(shot or turning_point))
        if key_action
        else (),
        best_movement=_best_movement(timeline, episode, spans),
    )


def _turning_point(timeline: Timeline, episode: Episode, least: float) -> TurningPoint | None:
    """The pass or run that raised the ratings most, and for good: a gain that was given back counts less."""
    ratings = {
        "threat": timeline.rated.threat[:, episode.team],
        "chance": timeline.rated.chance[:, episode.team],
    }
    worth = (ratings["threat"] + ratings["chance"])[episode.frames]
    shots = episode.own(ActionKind.SHOT)
    climax = shots[-1].start - episode.start if shots else int(np.argmax(worth))
    candidates = []
    for action in episode.own(ActionKind.PASS, ActionKind.DRIBBLE):
        start, end = action.start, min(action.end, episode.end)
        changes = [
            TurningPoint(action, name, *rating[[start, end]].tolist()) for name, rating in ratings.items()
        ]
        larger = max(changes, key=lambda change: change.after - change.before)
        if action.completed and larger.after - larger.before >= least:
            afterwards = worth[end - episode.start : max(climax, end - episode.start) + 1]
            candidates.append(((afterwards[0] + afterwards.min()) / 2 - worth[start - episode.start], larger))
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def _intentions(
    timeline: Timeline, episode: Episode, action: Action, mattered: bool
) -> tuple[IntentionSpan, ...]:
    """What the most involved attacker and defender were trying to do as the action began."""
    match = timeline.match
    frames = slice(max(action.start - RUN_UP, episode.start), action.start + 1)
    if action.kind is ActionKind.DRIBBLE:
        frames = slice(action.start, action.end + 1)

    def from_action(span: IntentionSpan) -> float:
        ends = (action.start, action.end)
        return min(distance(match.positions[frame, span.player], match.ball[frame]) for frame in ends)

    spans = [
        span
        for span in timeline.spans(frames)
        if intention(span.word).telling
        and intention(span.word).with_ball in (None, match.players[span.player].team == episode.team)
        and span.probability >= LIKELY
        and 2 * (span.end + 1 - span.start) >= frames.stop - frames.start
        and span.player != action.player
        and (span.word not in PLAIN or (mattered and match.players[span.player].team != episode.team))
        # A word that a user took the trouble to label is worth telling wherever it happens.
        and (from_action(span) <= INVOLVED * match.league.reach or span.word not in INTENTION_WORDS)
    ]
    spans.sort(key=lambda span: (span.word in PLAIN, span.player != action.to, from_action(span)))
    firsts = (
        next((s for s in spans if match.players[s.player].team == team), None)
        for team in (episode.team, 1 - episode.team)
    )
    return tuple(span for span in firsts if span)


def _best_movement(timeline: Timeline, episode: Episode, spans: Sequence[IntentionSpan]) -> Movement | None:
    """The best-rated run off the ball."""
    rated = []
    for span in spans:
        own = timeline.match.players[span.player].team == episode.team
        if own and span.word in RUNS and span.probability >= LIKELY and span.end - span.start >= SHORTEST_RUN:
            advantage = np.nan_to_num(timeline.rated.advantage[span.start : span.end + 1, span.player])
            rated.append(Movement(span, float(advantage.mean())))
    best = max(rated, key=lambda movement: movement.advantage, default=None)
    return best if best and best.advantage >= GOOD_MOVEMENT else None
