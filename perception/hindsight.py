"""What happened next. A viewer reads an intention from it, and so does the tagger; nothing else may."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from engine.arrays import Floats, as_places, as_xy, shifted
from engine.episodes import Episode
from engine.match import RATE, Contact, Match, frames_in
from engine.vocabulary import ActionKind

SPANS = ((0, 1), (1, 2), (2, 4), (4, 10))  # frames ahead
RELEASES = (ActionKind.PASS, ActionKind.SHOT, ActionKind.CLEARANCE)
FACTS = ("attacking", "holding", "tackles", "dribbling", "aimed_at", "gets_ball", *RELEASES)
LEAD = frames_in(1.5)
APPROACH = np.exp(np.arange(-LEAD, 1) / frames_in(0.5)).astype(np.float32)  # rises to 1 at the moment itself


def coming_movements(match: Match) -> Floats:
    """`(frame, player, span, xy)` the player's velocity over each of `SPANS`, in sprints."""
    later = {frames: shifted(match.positions, frames) for frames in set(chain(*SPANS))}
    paces = (
        as_places(
            ((later[last] - later[first]) * (RATE / (last - first) / match.league.sprint_speed)).clip(
                -1.5, 1.5
            )
        )
        for first, last in SPANS
    )
    return as_xy(np.stack(list(paces), axis=2))


def coming_facts(match: Match, episodes: Sequence[Episode]) -> Floats:
    """`(frame, player, FACTS)`"""
    facts = np.zeros((*match.seen.shape, len(FACTS)), np.float32)

    def during(fact: str, player: int | slice, first: int, last: int) -> None:
        facts[first : last + 1, player, FACTS.index(fact)] = 1

    def leading_to(fact: str, player: int, frame: int) -> None:
        before = facts[max(frame - LEAD, 0) : frame + 1, player, FACTS.index(fact)]
        np.maximum(before, APPROACH[-len(before) :], out=before)

    for episode in episodes:
        facts[episode.frames, :, FACTS.index("attacking")] = match.team_of == episode.team
        for hold in episode.holds:
            during("holding", hold.player, hold.first, hold.last)
            leading_to("gets_ball", hold.player, hold.first)
            if hold.closed_with is Contact.TACKLE:
                leading_to("tackles", hold.player, hold.last)
        for action in episode.actions:
            if action.kind in RELEASES:
                leading_to(action.kind, action.player, action.start)
            elif action.kind is ActionKind.DRIBBLE:
                during("dribbling", action.player, action.start, action.end)
            if action.target is not None:
                leading_to("aimed_at", action.target, action.start)
                during("aimed_at", action.target, action.start, action.end)
    return facts
