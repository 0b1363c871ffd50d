"""A play as a graph: a path from START to END is one way of running it."""

from dataclasses import dataclass
from functools import cached_property

import networkx as nx

from grammar.plays import Beat, Play, Step

START, END = -1, -2


@dataclass(frozen=True, eq=False)
class Node:
    step: Step
    beat: Beat
    ends_step: bool


@dataclass(frozen=True, eq=False)
class StepGraph:
    play: Play
    nodes: tuple[Node, ...]
    graph: "nx.DiGraph[int]"  # over START, END and indices into `nodes`

    @cached_property
    def order(self) -> list[tuple[int, list[int]]]:
        """Each node with those that can come just before it, in an order fit for one pass."""
        inner = [index for index in nx.topological_sort(self.graph) if index >= 0]
        return [(index, list(self.graph.predecessors(index))) for index in inner]

    @cached_property
    def last_nodes(self) -> list[int]:
        return list(self.graph.predecessors(END))

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether the play is its own mirror image."""
        return all(abs(sum(clause.zone.y) - 1) < 1e-9 for node in self.nodes for clause in node.beat.states)


def compile_play(play: Play) -> StepGraph:
    graph: nx.DiGraph[int] = nx.DiGraph()
    nodes: list[Node] = []
    loose_ends = [START]
    for step in play.steps:
        first = len(nodes)
        nodes += [Node(step, beat, index == len(step.beats) - 1) for index, beat in enumerate(step.beats)]
        graph.add_edges_from((before, first) for before in loose_ends)
        nx.add_path(graph, range(first, len(nodes)))
        loose_ends = [*(loose_ends if step.optional else []), len(nodes) - 1]
    graph.add_edges_from((before, END) for before in loose_ends)
    return StepGraph(play, tuple(nodes), graph)
