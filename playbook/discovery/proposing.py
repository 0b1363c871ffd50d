"""A team's candidate plays, best first."""

from dataclasses import dataclass, replace
from math import log

import numpy as np

from playbook.discovery.drafting import Draft, draft_routine, occurrences
from playbook.discovery.legs import Legs
from playbook.discovery.mining import Routine, distinct, find_runs, surprise

HABIT_ALARM = 0.02  # the chance of so one-sided a count, if the team's opponents had the same habit


@dataclass(frozen=True)
class Proposal:
    draft: Draft
    instances: tuple[tuple[int, tuple[int, ...]], ...]  # the game of each, and the frames of its kicks


def propose(ours: Legs, theirs: Legs) -> list[Proposal]:
    def sides(run: Routine) -> tuple[Legs, Legs]:
        """The legs that it is made of, and those in which the teams are the other way round."""
        return (theirs, ours) if run.defending else (ours, theirs)

    routines, habits = find_runs(ours, theirs)
    drafts = {id(run): draft_routine(sides(run)[0], run, sides(run)[1]) for run in routines}
    own = []
    for habit in habits:
        draft = draft_routine(sides(habit)[0], habit, sides(habit)[1], is_habit=True)
        if _is_a_play(draft) and (odds := _one_sidedness(draft, *sides(habit))) >= -log(HABIT_ALARM):
            own.append(replace(habit, surprise=odds))
            drafts[id(own[-1])] = draft
    own.sort(key=lambda habit: -habit.surprise)
    runs = [*routines, *distinct(own)]
    return [Proposal(drafts[id(run)], _instances(sides(run)[0], run)) for run in runs]


def _instances(legs: Legs, run: Routine) -> tuple[tuple[int, tuple[int, ...]], ...]:
    return tuple(zip(legs.game[run.members].tolist(), map(tuple, legs.start[run.legs].tolist()), strict=True))


def _is_a_play(draft: Draft) -> bool:
    """One pass is none, and nor is one player's place."""
    if draft.kicks[0].target is None:
        return len(draft.extras) > 1
    return len(draft.kicks) > 1 or bool(draft.opening) or any(extra.end for extra in draft.extras)


def _one_sidedness(draft: Draft, legs: Legs, rivals: Legs) -> float:
    """Minus the log of the chance that it is so much commoner in `legs`, if it were as likely in both."""
    own, others = occurrences(draft, legs), occurrences(draft, rivals)
    chances = [np.count_nonzero(each.restart == draft.restart) for each in (legs, rivals)]
    return float(surprise(np.array(own), np.array(own + others), np.array(chances[0] / sum(chances))))
