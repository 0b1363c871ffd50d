"""Whom an intention is aimed at."""

import numpy as np

from engine.arrays import norm, or_far
from engine.episodes import Episode
from engine.match import frames_in
from engine.timeline import IntentionSpan, Timeline
from engine.vocabulary import ActionKind, Aim, intention

AROUND = frames_in(0.5)


def find_target(timeline: Timeline, episode: Episode, span: IntentionSpan) -> int | None:
    """None for a word that takes no target, or where nobody fits."""
    match, aim = timeline.match, intention(span.word).aim
    if aim is None:
        return None
    middle, team = (span.start + span.end) // 2, match.players[span.player].team
    if aim in (Aim.RECEIVER, Aim.PASSER):
        for action in episode.actions:
            if (
                action.kind is ActionKind.PASS
                and action.start <= span.end + AROUND
                and action.end >= span.start
            ):
                if aim is Aim.PASSER and action.target == span.player:
                    return action.player
                if aim is Aim.RECEIVER and action.player == span.player and action.target is not None:
                    return action.target
    allowed = (match.team_of == team) == (aim not in (Aim.CARRIER, Aim.MARKER))
    allowed[span.player] = False
    if aim is Aim.RECEIVER and timeline.ratings:
        doubts = or_far(-timeline.ratings.receive[span.end])
    elif aim is Aim.MARKER:
        frame = span.start if intention(span.word).with_ball else middle
        doubts = or_far(norm(match.positions[frame] - match.positions[frame, span.player]))
    else:
        doubts = match.ball_gaps[span.start if aim is Aim.PASSER else middle]
    doubts = np.where(allowed, doubts, np.inf)
    return int(doubts.argmin()) if np.isfinite(doubts.min()) else None
