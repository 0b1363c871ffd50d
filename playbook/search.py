"""Fit a play's graph to one episode: bind roles to players and beats to frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import permutations

import numpy as np

from engine.arrays import Floats, runs
from engine.episodes import Episode
from engine.match import frames_in
from engine.timeline import Timeline
from engine.vocabulary import Event, Opening, State
from grammar.plays import Clause
from playbook.credit import SIGHTING, SINKS, score, state_credit, time_credit
from playbook.events import Occurrence
from playbook.graph import START, Node, StepGraph

BEAM = 32  # ways of going on that are kept for each beginning
RUN_UP = frames_in(1)  # an intention beside a kick counts from this long before it
TOGETHER = 0.5  # seconds by which two events of one step may miss each other

Binding = dict[str, int]


@dataclass(frozen=True)
class Fit:
    """One beat, placed in time."""

    node: Node
    start: int
    end: int
    lasts_until: int  # a state can go on holding while the next step is awaited
    credits: tuple[float, ...]
    occurrences: tuple[Occurrence, ...] = ()

    def credit_for_wait(self, until: int, within: float) -> float:
        """What the next beat earns for starting in that frame."""
        return time_credit(max(until - self.lasts_until, 0), within)


@dataclass(frozen=True)
class Attempt:
    """A play as far as some beat."""

    binding: Binding
    fits: tuple[Fit, ...] = ()

    @property
    def required(self) -> list[Fit]:
        return [fit for fit in self.fits if not fit.node.step.optional]

    @property
    def score(self) -> float:
        return score([credit for fit in self.required or self.fits for credit in fit.credits])

    @property
    def beginning(self) -> tuple[int, tuple[int, ...]]:
        """What tells two attempts at a play apart: the first thing done with the ball, and by whom."""
        fits = self.required or self.fits
        first = next((fit.occurrences[0] for fit in fits if fit.occurrences), None)
        return (first.start, first.players) if first else (fits[0].start, ())


@dataclass(frozen=True)
class Search:
    timeline: Timeline
    episode: Episode
    occurrences: dict[Event, list[Occurrence]]
    graph: StepGraph
    mirrored: bool

    def attempts(self) -> dict[int, list[Attempt]]:
        """The attempts that get as far as each node."""
        reached = {START: [Attempt({})]}
        for index, predecessors in self.graph.order:
            node = self.graph.nodes[index]
            extend = self._with_events if node.beat.events else self._with_states
            floor = SIGHTING if node.step.optional else SINKS
            by_beginning: dict[object, list[Attempt]] = {}
            for attempt in (attempt for before in predecessors for attempt in reached[before]):
                for binding, fit in extend(attempt, node):
                    if min(fit.credits) >= floor:
                        longer = Attempt(binding, (*attempt.fits, fit))
                        by_beginning.setdefault(longer.beginning, []).append(longer)
            reached[index] = [
                attempt
                for rivals in by_beginning.values()
                for attempt in nlargest(BEAM, rivals, key=lambda a: a.score)
            ]
        return reached

    def _window(self, attempt: Attempt) -> range:
        """The frames in which the next beat may start."""
        episode, when = self.episode, self.graph.play.when
        if attempt.fits:
            return range(attempt.fits[-1].end, episode.end + 1)
        if not when:
            return range(episode.start, episode.end + 1)
        kick = episode.restart_kick
        first = kick if episode.opening in when and kick is not None else episode.end + 1
        if Opening.OPEN_PLAY in when:
            return range(min(first, episode.start if kick is None else kick + 1), episode.end + 1)
        return range(first, min(first, episode.end) + 1)

    def _with_events(self, attempt: Attempt, node: Node) -> Iterator[tuple[Binding, Fit]]:
        window, (anchor, *others) = self._window(attempt), node.beat.events
        used = [occurrence for fit in attempt.fits for occurrence in fit.occurrences]
        for binding, first in self._bind_event(anchor, attempt.binding, used):
            if (first.start if attempt.fits else first.played) not in window:
                continue
            credits = [1.0]
            if attempt.fits and node.beat.within is not None:
                credits.append(attempt.fits[-1].credit_for_wait(first.start, node.beat.within))
            if min(credits) < SINKS:
                continue
            options = [(binding, credits, [first])]
            for clause in others:
                options = [
                    (wider, [*so_far, credit], [*met, other])
                    for bound, so_far, met in options[:BEAM]
                    for wider, other in self._bind_event(clause, bound, used)
                    if (credit := _overlap_credit(first, other)) >= SINKS
                ]
            moment = slice(first.start, first.start + 1)
            around = slice(max(first.start - RUN_UP, self.episode.start), first.end + 1)
            for bound, so_far, met in options:
                end = max(occurrence.end for occurrence in met)
                for wider, states in self._bind_states(node, bound, moment, around):
                    every = (*so_far, *(float(credit[0]) for credit in states))
                    yield wider, Fit(node, first.start, end, end, every, tuple(met))

    def _bind_event(
        self, clause: Clause, binding: Binding, used: list[Occurrence]
    ) -> Iterator[tuple[Binding, Occurrence]]:
        for occurrence in self.occurrences.get(Event(clause.sentence), ()):
            wider = binding.copy()
            for role, player in zip(clause.roles, occurrence.players, strict=True):
                taken = role not in wider and player in wider.values()
                if taken or wider.setdefault(role, player) != player:
                    break
            else:
                if occurrence not in used:
                    yield wider, occurrence

    def _with_states(self, attempt: Attempt, node: Node) -> Iterator[tuple[Binding, Fit]]:
        """A beat with no event begins wherever its states come to hold."""
        window = self._window(attempt)
        timing: list[Floats] = []
        if attempt.fits and node.beat.within is not None:
            timing = [np.array([attempt.fits[-1].credit_for_wait(f, node.beat.within) for f in window])]
        if not window:
            return
        for binding, states in self._bind_states(node, attempt.binding, slice(window.start, window.stop)):
            holding = np.min(states, axis=0)
            credits = np.array([*timing, *states])
            worst = credits.min(axis=0)
            for first, last in runs(holding >= SINKS):
                stretch = worst[first : last + 1]
                best = first + int(np.argmax(stretch >= 0.97 * stretch.max()))
                fades = np.flatnonzero(worst[best : last + 1] < min(SIGHTING, worst[best]))
                until = best + int(fades[0]) - 1 if len(fades) else last
                yield (
                    binding,
                    Fit(node, window[best], window[best], window[until], tuple(credits[:, best].tolist())),
                )

    def _bind_states(
        self, node: Node, binding: Binding, frames: slice, intention_frames: slice | None = None
    ) -> list[tuple[Binding, list[Floats]]]:
        """Ways to fill the roles that are still open, a clause at a time, each with its clauses' credits."""
        options: list[tuple[Binding, list[Floats]]] = [(binding, [])]
        # Clauses about known players come first: most attempts fail there, before any role is tried.
        for clause in sorted(node.beat.states, key=lambda clause: len(set(clause.roles) - binding.keys())):
            rated = []
            for bound, credits in options:
                for wider in self._fill(clause, bound, frames):
                    players = [wider[role] for role in clause.roles]
                    if clause.sentence is State.TRIES_TO and intention_frames:
                        credit = state_credit(self.timeline, clause, players, intention_frames, self.mirrored)
                        credit = credit.max(keepdims=True)
                    else:
                        credit = state_credit(self.timeline, clause, players, frames, self.mirrored)
                    best = np.minimum.reduce([*credits, credit]).max()
                    if best >= SINKS:
                        rated.append((best, wider, [*credits, credit]))
            options = [(wider, credits) for _, wider, credits in nlargest(BEAM, rated, key=lambda r: r[0])]
        return options

    def _fill(self, clause: Clause, binding: Binding, frames: slice) -> list[Binding]:
        open_roles = [role for role in dict.fromkeys(clause.roles) if role not in binding]
        if not open_roles:
            return [binding]
        match = self.timeline.match
        squad = match.squad(self.episode.team)
        seen = match.seen[frames, squad] & match.ball_seen[frames, None]
        free = [player for player in squad[seen.any(axis=0)].tolist() if player not in binding.values()]
        return [
            binding | dict(zip(open_roles, chosen, strict=True))
            for chosen in permutations(free, len(open_roles))
        ]


def _overlap_credit(a: Occurrence, b: Occurrence) -> float:
    return time_credit(max(a.start - b.end, b.start - a.end, 0), TOGETHER)
