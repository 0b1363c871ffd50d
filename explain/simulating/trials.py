"""From a play's runs to its success rate, where it breaks down, and the words for those."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from engine.arrays import Floats
from engine.sentences import Ending
from engine.vocabulary import ActionKind, Outcome
from explain.simulating.reactions import reactions
from explain.simulating.results import Breakdown, Trial
from explain.simulating.runs import RUNS_A_PLAN, Runs
from grammar.plays import Play
from playbook.credit import SIGHTING
from playbook.diagnosis import diagnose
from playbook.execution.performing import Stop

Z = 1.96
ALIKE = 3  # runs of one plan that say as much as one, until several plans show otherwise
DIAGNOSED = 8  # runs; the others that went through unrecognised are taken to be like them
WORTH_TELLING = 0.04  # of the runs
CAUSES = {
    Stop.INTERCEPTED: "the pass is cut out",
    Stop.LANE_SHUT: "the lane is shut, so the pass is not played",
    Stop.TACKLED: "the player on the ball is tackled",
    Stop.ASTRAY: "the ball does not get to the right player",
    Stop.CALLED_OFF: "the play's own conditions call it off",
}
WHISTLES = {Outcome.OFFSIDE: "the receiver is offside", Outcome.FOUL: "a foul stops it"}


def interval(successes: Floats) -> tuple[float, float]:
    """Wilson's. Runs that share a plan are alike, so they count for as many as their scatter says."""
    count, rate = len(successes), successes.mean()
    sums = np.add.reduceat(successes - rate, np.arange(0, count, RUNS_A_PLAN))
    variance = count * rate * (1 - rate)
    plans = (len(sums) - 1) * bool(variance)
    alike = (np.square(sums).sum() * len(sums) / (variance or 1) + 2 * ALIKE) / (plans + 2)
    slack = Z**2 / (count / np.clip(alike, 1, min(count, RUNS_A_PLAN)))
    middle, half = (
        (rate + slack / 2) / (1 + slack),
        np.sqrt(slack * rate * (1 - rate) + slack**2 / 4) / (1 + slack),
    )
    return round(max(float(middle - half), 0), 3), round(float(middle + half), 3)


def judge(runs: Runs, opponent: str, others: Sequence[Play]) -> Trial:
    """`others` are the plays to look for in the opponent's reaction."""
    play, count = runs.play, len(runs.runs)
    seen = runs.sightings
    successes = np.array([run in seen and seen[run].ended is Ending.SUCCEEDED for run in range(count)], float)
    attackers = runs.team ^ play.defending
    shots = [
        any(e.team == attackers and e.own(ActionKind.SHOT) for e in runs.episodes(run))
        for run in range(count)
    ]
    breakdowns = tuple(Breakdown(*where, round(share, 3)) for where, share in _breakdowns(runs).most_common())
    stated = [clause.text for ending, clause in play.endings if ending is Ending.SUCCEEDED]
    means = " or ".join(stated) or (
        "we win the ball before a shot" if play.defending else "we shoot or keep the ball"
    )
    reacted = tuple(reactions(runs, others)) if runs.pitch.fixture.contested else ()
    (low, high), rate, came_off = interval(successes), float(successes.mean()), len(seen) / count
    sentences = [
        f"It came off in {came_off:.0%} of the runs, and succeeded in {rate:.0%} "
        f"(95% interval {low:.0%} to {high:.0%}), where success means that {means}.",
        f"{'They' if play.defending else 'We'} got a shot away in {np.mean(shots):.0%}.",
        *_told(breakdowns),
        *reacted,
    ]
    if not runs.pitch.fixture.contested:  # success would mean nothing
        sentences[:2] = [f"It came off in {came_off:.0%} of the runs."]
    figures = round(came_off, 3), round(rate, 3), (low, high), means, round(float(np.mean(shots)), 3)
    return Trial(play.name, play.title, opponent, count, *figures, breakdowns, reacted, " ".join(sentences))


def _told(breakdowns: Sequence[Breakdown]) -> Iterator[str]:
    told = [each for each in breakdowns[:3] if each.share >= WORTH_TELLING]
    for each in told[:1]:
        yield f"It breaks down most at step `{each.step}`, where {each.cause} ({each.share:.0%})."
    if rest := [f"at `{each.step}` {each.cause} ({each.share:.0%})" for each in told[1:]]:
        yield f"Less often, {', or '.join(rest)}."


def _breakdowns(runs: Runs) -> Counter[tuple[str, str]]:
    """Each step and cause, with its share of the runs."""
    shares: Counter[tuple[str, str]] = Counter()
    unexplained = []
    for index, run in ((index, run) for index, run in enumerate(runs.runs) if index not in runs.sightings):
        if run.stop == Stop.NONE or run.plan.script.opener.side:
            unexplained.append(index)
            continue
        acts = run.plan.script.acts
        step = next((act.step for act in acts if act.end > run.key), acts[-1].step)
        outcomes = (e.closes.stoppage for e in runs.episodes(index) if e.closes)
        whistle = WHISTLES.get(next(outcomes, Outcome.STOPPAGE), "the ball goes out")
        shares[step, CAUSES.get(Stop(run.stop), whistle)] += 1 / len(runs.runs)  # type: ignore[assignment]
    sample = list(islice(unexplained, 0, None, len(unexplained) // DIAGNOSED + 1))
    for index in sample:
        shares[_unmet(runs, index)] += len(unexplained) / len(sample) / len(runs.runs)  # type: ignore[assignment]
    return shares


def _unmet(runs: Runs, run: int) -> tuple[str, str]:
    """As `match --why` would have it."""
    play, frame = runs.play, int(runs.windows[run, 0])
    theirs = [episode for episode in runs.episodes(run) if episode.team == runs.team ^ play.defending]
    if not theirs:
        return play.stages[0].steps[0].name, "the ball never changes sides"
    found = diagnose(runs.board, play, min(theirs, key=lambda e: max(e.start - frame, frame - e.end)), frame)
    for step in found.attempt.steps if found.attempt else ():
        for clause in (clause for clause in step.clauses if clause.credit < SIGHTING):
            return step.name, f"`{clause.text.partition(': ')[0].replace('`', '')}` does not hold"
    if missing := found.missing:
        return missing.step.name, f"`{(missing.event or missing.states[0]).text}` does not come about"
    return play.stages[-1].steps[0].name, "it comes too late, or only nearly"
