"""Sightings of plays in a timeline, and the plays that broke off."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from engine.actions import Action
from engine.episodes import Episode
from engine.timeline import Timeline
from grammar.plays import Play
from playbook.credit import SIGHTING
from playbook.events import find_occurrences
from playbook.graph import StepGraph, compile_play
from playbook.search import Attempt, Search

STEPS_TO_COUNT_AS_TRIED = 2  # almost any pass could be the first step of something


@dataclass(frozen=True)
class StepEvidence:
    name: str
    start: int
    end: int
    credit: float  # of its weakest clause
    has_event: bool


@dataclass(frozen=True)
class Sighting:
    play: Play
    episode: int
    team: int
    score: float
    mirrored: bool
    roles: dict[str, int]
    steps: tuple[StepEvidence, ...]
    broke_at: str | None = None  # for a near miss, the step that did not follow

    @property
    def start(self) -> int:
        return self.steps[0].start

    @property
    def end(self) -> int:
        return self.steps[-1].end

    def includes(self, action: Action) -> bool:
        """Whether the action is a step or part of one, or a pass whose reception is a later step."""
        steps = [step for step in self.steps if step.has_event]
        within = any(step.start <= action.start and action.end <= step.end for step in steps)
        received = action.to is not None and any(step.end == action.end for step in steps)
        return within or (received and action.start >= self.start)


def find_plays(timeline: Timeline, plays: Sequence[Play]) -> list[Sighting]:
    """Sightings and near misses, in order of time."""
    graphs = [compile_play(play) for play in plays]
    found = []
    for episode in timeline.episodes:
        occurrences = find_occurrences(episode)
        for graph in graphs:
            sides = (False,) if graph.is_symmetric else (False, True)
            reached = {side: Search(timeline, episode, occurrences, graph, side).attempts() for side in sides}
            found += _best_attempts(graph, episode, reached)
    return sorted(found, key=lambda sighting: (sighting.start, sighting.end, sighting.play.name))


def _best_attempts(
    graph: StepGraph, episode: Episode, reached: dict[bool, dict[int, list[Attempt]]]
) -> list[Sighting]:
    """One sighting for each beginning and cast of players on the ball; one near miss if there is none."""
    required = [step.name for step in graph.play.steps if not step.optional]
    candidates = [
        (index in graph.last_nodes, attempt, mirrored)
        for mirrored, by_node in reached.items()
        for index, node in enumerate(graph.nodes)
        for attempt in by_node[index]
        if node.ends_step and attempt.score >= SIGHTING
    ]
    candidates.sort(
        key=lambda c: (c[0], len(c[1].required), round(c[1].score, 2), len(c[1].fits)), reverse=True
    )
    sightings, begun, casts = [], set(), set()
    for finished, attempt, mirrored in candidates:
        cast = attempt.beginning, tuple(met.players for fit in attempt.required for met in fit.occurrences)
        done = len({fit.node.step.name for fit in attempt.required})
        is_near_miss = attempt.beginning not in begun and done >= STEPS_TO_COUNT_AS_TRIED
        is_news = cast not in casts if finished else is_near_miss
        if is_news:
            begun.add(attempt.beginning)
            casts.add(cast)
            roles = {role: attempt.binding[role] for role in graph.play.roles if role in attempt.binding}
            broke_at = None if finished else required[done]
            sightings.append(
                Sighting(
                    graph.play,
                    episode.id,
                    episode.team,
                    attempt.score,
                    mirrored,
                    roles,
                    _evidence(attempt),
                    broke_at,
                )
            )
    return sightings


def _evidence(attempt: Attempt) -> tuple[StepEvidence, ...]:
    """A step of states runs on for as long as they held while the next step was awaited."""
    steps = [list(fits) for _, fits in groupby(attempt.fits, key=lambda fit: fit.node.step.name)]
    handovers = [*(fits[0].start for fits in steps[1:]), steps[-1][-1].end]
    return tuple(
        StepEvidence(
            fits[0].node.step.name,
            fits[0].start,
            min(fits[-1].lasts_until, handover),
            min(min(fit.credits) for fit in fits),
            any(fit.occurrences for fit in fits),
        )
        for fits, handover in zip(steps, handovers, strict=True)
    )
