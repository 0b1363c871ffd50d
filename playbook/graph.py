"""A play as a graph: a path from START to END is one way of running it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import networkx as nx

from engine.match import frames_in
from engine.sentences import Direction, Event
from grammar.clauses import Area, Clause, Fact, Role, Spot, Timed, Timing
from grammar.extensions import Extension
from grammar.plays import Beat, Play, Step

START, END = -1, -2
TOGETHER = 0.5  # seconds by which things that overlap may miss each other


@dataclass(frozen=True, eq=False)
class Node:
    """One event with the states beside it, or states alone. The search gives it a start and an end."""

    index: int
    stage: int
    step: Step
    required: bool
    event: Clause | None
    states: tuple[Clause, ...]
    after: frozenset[int]  # it starts once all of these nodes that were placed have ended
    during: frozenset[int]  # or else it overlaps them
    within: float | None
    lasts: int = 0

    @cached_property
    def roles(self) -> set[Role]:
        return {role for clause in (*self.states, *filter(None, [self.event])) for role in clause.roles}

    @cached_property
    def looks_back(self) -> bool:
        """Whether a state asks what has happened since the step before."""
        return any(isinstance(fact.phrase, Event) for clause in self.states for fact in clause.facts)


@dataclass(eq=False)
class StepGraph:
    play: Play
    nodes: list[Node] = field(default_factory=list)
    graph: "nx.DiGraph[int]" = field(default_factory=nx.DiGraph)  # over START, END and indices of `nodes`
    stage_ends: set[int] = field(default_factory=set)  # the nodes with which a required step is done

    @cached_property
    def later(self) -> dict[int, list[Node]]:
        """The nodes that can come after each."""
        return {
            at: [self.nodes[i] for i in sorted(nx.descendants(self.graph, at) - {END})] for at in self.graph
        }

    @cached_property
    def watched(self) -> set[Role]:
        """The roles that can cut it short."""
        return {role for clause in self.play.breakers for role in clause.roles}

    @cached_property
    def required_clauses(self) -> int:
        """By the first of any alternatives."""
        firsts = (n for n in self.nodes if n.required and n.step is self.play.stages[n.stage].steps[0])
        return len(self.play.entry) + sum(bool(node.event) + len(node.states) for node in firsts)

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether the play is its own mirror image."""
        return not any(_has_side(part) for clause in self.play.clauses for part in clause.parts)

    def add_round(self, beats: tuple[Beat, ...], like: Node, loose_ends: list[int]) -> Node:
        """The nodes of one round of a step. The first is timed as `like` is, and the last is returned."""
        first = len(self.nodes)
        for beat in beats:
            if len(self.nodes) > first:
                after = like.after | set(range(first, len(self.nodes)))
                like = replace(like, after=after, during=frozenset(), within=beat.within)
            lasting = (replace(c, formula=Timed(Timing.THROUGHOUT, c.formula)) for c in beat.states)
            states, anchor = tuple(lasting if like.lasts else beat.states), len(self.nodes)
            self.nodes.append(replace(like, index=anchor, event=next(iter(beat.events), None), states=states))
            for event in beat.events[1:]:
                beside = replace(like, index=len(self.nodes), event=event, states=())
                self.nodes.append(replace(beside, during=frozenset([anchor]), within=TOGETHER))
        self.graph.add_edges_from((before, first) for before in loose_ends)
        nx.add_path(self.graph, range(first, len(self.nodes)))
        return self.nodes[-1]


def _has_side(part: object) -> bool:
    if isinstance(part, Area | Spot) and part.y:
        ends = part.y if isinstance(part.y, tuple) else (part.y, part.y)
        middle = 0 if part.anchor else 50 if ends[0].unit == "%" else None
        return (ends[0].figure + ends[1].figure) / 2 != middle
    return part in (Direction.LEFT, Direction.RIGHT) or (
        isinstance(part, Fact) and isinstance(part.phrase, Extension)
    )


def compile_play(play: Play) -> StepGraph:
    built = StepGraph(play)
    loose_ends = [START]
    for number, stage in enumerate(play.stages):
        exits = list(loose_ends) if stage.optional else []
        for step in stage.steps:
            exits += _add_step(built, number, step, loose_ends)
        loose_ends = exits
    built.graph.add_edges_from((before, END) for before in loose_ends)
    return built


def _add_step(built: StepGraph, stage: int, step: Step, loose_ends: list[int]) -> Iterator[int]:
    """The nodes with which it can end."""
    above = [node for node in built.nodes if node.stage < stage]
    if step.after is None and step.during is None:
        after = {node.index for node in above if node.step.during is None}
    else:
        after = {
            index for node in above if node.stage in (step.after or ()) for index in (node.index, *node.after)
        }
    during = frozenset(node.index for node in above if node.stage == step.during)
    within = TOGETHER if during and step.within is None else step.within
    first, optional = len(built.nodes), built.play.stages[stage].optional
    for count, beats in enumerate(step.rounds, 1):
        required = not optional and count <= step.least
        like = Node(
            0, stage, step, required, None, (), frozenset(after), during, within, frames_in(step.lasts)
        )
        last = built.add_round(beats, like, loose_ends)
        after, during, within = {*after, *range(first, last.index + 1)}, frozenset(), step.within
        loose_ends = [last.index]
        if required and count == step.least:
            built.stage_ends.add(last.index)
        if count >= step.least:
            yield last.index
