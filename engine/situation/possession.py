"""Who has the ball in each frame, in the MSL paper's five states."""

import numpy as np

from engine.episodes import Episode
from engine.match import Match
from engine.situation.spans import Span, spans_of
from engine.vocabulary import Possession

AT_FEET = 2.0  # reaches; a ball pushed farther ahead is free
STATES = list(Possession)


def possession_spans(match: Match, episode: Episode) -> list[Span[Possession]]:
    """As the episode's team sees it. A free ball is the team's that touched it last."""
    states = np.full(episode.end + 1 - episode.start, STATES.index(Possession.OUR_BALL_FREE))
    for hold in episode.holds:
        held, free = (Possession.OUR_BALL, Possession.OUR_BALL_FREE)
        if hold.team != episode.team:
            held, free = (Possession.OPP_BALL, Possession.OPP_BALL_FREE)
        onwards = states[hold.first - episode.start :]
        onwards[:] = STATES.index(free)
        gaps = match.ball_gaps[hold.first : min(hold.last, episode.end) + 1, hold.player]
        onwards[: len(gaps)][gaps <= AT_FEET * match.league.reach] = STATES.index(held)
    states[~match.ball_seen[episode.frames]] = STATES.index(Possession.NO_BALL)
    return spans_of(states, STATES, episode.start)
