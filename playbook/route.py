"""Many attempts at a play that have all come the same way through its graph, as columns of a table."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from grammar.clauses import Clause, Role
from playbook.board import Board
from playbook.credit import score
from playbook.geometry import Moments
from playbook.graph import Node

FULL = 100  # credits are kept in whole hundredths, so that equal ones tie
REQUIRED_WEIGHT = 2**20  # in a total, so that the optional steps' credits only break ties
BATCH = 200_000  # rows made at once

# Besides these, each role that is bound is a column of players, and each `Check` that is made one of credits.
EPISODE, TEAM, MIRROR, WORST, TOTAL = "episode", "team", "mirror", "worst", "total"
STARTS, ENDS, SINCE, OCCURRENCE = "starts", "ends", "since", "occurrence"  # each with a node's index
GAP = "gap"  # with the check of a time limit


@dataclass(frozen=True, eq=False)
class Check:
    """Something that earns a credit: a clause of a node, its event or its time limit."""

    node: Node
    text: str
    required: bool
    clause: Clause | None = None  # for a state
    is_time: bool = False

    @property
    def order(self) -> tuple[int, int]:
        """As the author wrote them."""
        return self.node.index, self.clause.place.line if self.clause else -self.is_time


class Cut(NamedTuple):
    rows: Ints
    values: Ints


@dataclass(frozen=True)
class Route:
    columns: Mapping[Hashable, Ints]
    nodes: tuple[Node, ...] = ()
    made: tuple[Check, ...] = ()
    pending: tuple[Check, ...] = ()  # states whose roles are not all bound yet
    failed_pass: bool = field(default=False, kw_only=True)  # its last node is a pass that did not arrive

    def __len__(self) -> int:
        return len(self.columns[EPISODE])

    def __getitem__(self, column: Hashable) -> Ints:
        return self.columns[column]

    def take(self, rows: Ints | Bools) -> "Route":
        indices = np.flatnonzero(rows) if rows.dtype == bool else rows
        if rows.dtype == bool and len(indices) == len(rows):
            return self
        return replace(self, columns={name: column[indices] for name, column in self.columns.items()})

    def having(self, columns: Mapping[Hashable, Ints]) -> "Route":
        return replace(self, columns={**self.columns, **columns})

    def credited(self, check: Check, points: Ints, is_excused: bool = False) -> "Route":
        columns: dict[Hashable, Ints] = {check: points, TOTAL: self[TOTAL] + weighted(check, points)}
        if check.required and not is_excused:
            columns[WORST] = np.minimum(self[WORST], points)
        pending = tuple(each for each in self.pending if each is not check)
        return replace(self, columns={**self.columns, **columns}, made=(*self.made, check), pending=pending)

    @cached_property
    def roles(self) -> list[Role]:
        return [name for name in self.columns if isinstance(name, Role)]

    def open_roles(self, check: Check) -> list[Role]:
        return [role for role in (check.clause.roles if check.clause else ()) if role not in self.columns]

    def rivals(self, role: Role) -> list[Ints]:
        """The players whom the role cannot have."""
        return [self[other] for other in self.roles if other.named and role.named and other.side == role.side]

    def placed(self, indices: frozenset[int]) -> tuple[int, ...]:
        return tuple(node.index for node in self.nodes if node.index in indices)

    def earliest(self, indices: tuple[int, ...]) -> Ints:
        return reduce(np.minimum, (self[STARTS, index] for index in indices))

    def latest(self, indices: tuple[int, ...]) -> Ints:
        return reduce(np.maximum, (self[ENDS, index] for index in indices))

    @cached_property
    def required(self) -> tuple[int, ...]:
        return tuple(node.index for node in self.nodes if node.required)

    @cached_property
    def first_event(self) -> Node | None:
        return next((node for node in self.nodes if node.event and node.required), None)

    @cached_property
    def on_ball(self) -> list[Role]:
        """The roles that required events have: two attempts that differ in one are two sightings."""
        events = (node.event for node in self.nodes if node.event and node.required)
        return list(dict.fromkeys(role for event in events for role in event.roles if role.named))

    @property
    def scores(self) -> Floats:
        mean = self[TOTAL] // REQUIRED_WEIGHT / max(sum(check.required for check in self.made), 1)
        return score(self[WORST] / FULL, mean / FULL)

    def moments(self, board: Board, node: Node) -> Moments:
        start, players = self[STARTS, node.index], {role: self[role] for role in self.roles}
        end, since = self[ENDS, node.index], self.columns.get((SINCE, node.index), start)
        return Moments(
            board,
            self[TEAM],
            self[MIRROR],
            players,
            start,
            start,
            end,
            since,
            bool(node.event),
            (SINCE, node.index) in self.columns,
        )


def points(credit: Floats) -> Ints:
    return np.rint(credit * FULL).astype(np.int64)


def weighted(check: Check, earned: Ints) -> Ints:
    return earned * (REQUIRED_WEIGHT if check.required else 1)


def spread(first: Ints, stop: Ints, stride: int = 1) -> Iterator[Cut]:
    """Each row with each value from its `first` up to its `stop`, in batches."""
    counts = np.maximum(-((first - stop) // stride), 0)
    edges = np.flatnonzero(np.diff(np.cumsum(counts) // BATCH)) + 1
    for rows in np.split(np.arange(len(counts)), edges) if len(edges) else [np.arange(len(counts))]:
        each = counts[rows]
        repeated = np.repeat(rows, each)
        yield Cut(
            repeated,
            first[repeated] + stride * (np.arange(len(repeated)) - np.repeat(np.cumsum(each) - each, each)),
        )
