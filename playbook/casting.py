"""Give players to the roles that no event names, and judge the states that wait for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import lap
import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.errors import PlayscribeError
from engine.match import NOBODY
from grammar.clauses import Fact, Role, Timed, Timing
from playbook.board import Board
from playbook.credit import SIGHTING, credit
from playbook.graph import Node, StepGraph
from playbook.route import BATCH, FULL, REQUIRED_WEIGHT, STARTS, TEAM, Check, Route, points, weighted
from playbook.thinning import thin

MOST_ATTEMPTS = 5000  # for each frame of the log; the library needs under 20
SHORT_LOG = 3000  # frames; a shorter one may take as long as this
MANY = 4  # independent roles, from which on an assignment is quicker than trying them in turn


@dataclass(frozen=True)
class Casting:
    board: Board
    graph: StepGraph
    floor: float  # an attempt is dropped if a required clause earns less
    _work: list[int] = field(default_factory=lambda: [0])

    def least(self, check: Check) -> int:
        """An optional step is used only if it fits."""
        return round(FULL * (self.floor if check.required else SIGHTING))

    def judge(self, route: Route) -> Route:
        """Every pending state whose roles are all bound, the simple ones first."""
        ready = [check for check in route.pending if not route.open_roles(check)]
        for check in sorted(ready, key=_effort):
            assert check.clause
            formula = check.clause.formula
            if isinstance(formula, Timed) and formula.timing is Timing.THROUGHOUT:  # most fail at once
                at_first = credit(formula.body, route.moments(self.board, check.node))
                route = route.take(np.broadcast_to(points(at_first), len(route)) >= self.least(check))
            if not len(route):
                break
            earned = np.broadcast_to(
                points(credit(formula, route.moments(self.board, check.node))), len(route)
            )
            fits = earned >= self.least(check)
            route = route.take(fits).credited(check, earned[fits])
        return route

    def cast(self, route: Route, wanted: set[Role] | None, later: Sequence[Node]) -> Iterator[Route]:
        """With those of the `wanted` roles bound that pending states have; by default, with all."""
        self._spend(len(route))
        route = self.judge(route)
        needs = [[r for r in route.open_roles(c) if wanted is None or r in wanted] for c in route.pending]
        needs = sorted(filter(None, needs), key=len)
        if len(route) and not needs:
            yield route
        elif len(route):
            route = thin(route, self.graph, later, self.board)
            roles = list(dict.fromkeys(role for need in needs for role in need))
            independent = (
                len(roles) >= MANY and not self.graph.watched and _are_independent(roles, route, later)
            )
            size = BATCH // self.board.in_view.shape[-1]
            for first in range(0, len(route), size):
                part = (
                    route.take(np.arange(first, min(first + size, len(route))))
                    if len(route) > size
                    else route
                )
                wider = self._assign(part, roles) if independent else self._try_each(part, needs[0][0])
                yield from self.cast(wider, wanted, later)

    def _spend(self, attempts: int) -> None:
        self._work[0] += attempts
        if self._work[0] > MOST_ATTEMPTS * max(len(self.board.ball), SHORT_LOG):
            cure = "give its steps `within`, or say more about its roles"
            raise PlayscribeError(
                f"the play `{self.graph.play.name}` can happen in too many ways to search; {cure}"
            )

    def _candidates(self, route: Route, role: Role) -> Ints:
        """`(row, slot)` who is free and in view where the role first comes up, or NOBODY."""
        node = next(check.node for check in route.pending if role in route.open_roles(check))
        players = self.board.in_view[route[STARTS, node.index], route[TEAM] ^ role.side]
        free: Bools = self.board.match.keepers[players] if role.keeper else np.ones(players.shape, bool)
        for rival in route.rivals(role):
            free &= players != rival[:, None]
        return np.where(free, players, NOBODY).astype(np.int64)

    def _try_each(self, route: Route, role: Role) -> Route:
        players = self._candidates(route, role)
        rows, slots = np.nonzero(players != NOBODY)
        return route.take(rows).having({role: players[rows, slots]})

    def _assign(self, route: Route, roles: list[Role]) -> Route:
        """Each row's best casts of one side's roles, as linear assignments."""
        roles = [role for role in roles if role.side == roles[0].side]
        shape = len(route), len(roles), len(self.board.match.players)
        worst, total, allowed = np.full(shape, FULL), np.zeros(shape, np.int64), np.zeros(shape, bool)
        for index, role in enumerate(roles):
            tried = self.judge(self._try_each(route.having({"row": np.arange(len(route))}), role))
            where = tried["row"], index, tried[role]
            allowed[where] = True
            for check in tried.made[len(route.made) :]:
                total[where] += weighted(check, tried[check])
                worst[where] = np.minimum(worst[where], tried[check] if check.required else FULL)
        possible = allowed.sum(axis=2).all(axis=1) & (allowed.any(axis=1).sum(axis=1) >= len(roles))
        costs = np.where(allowed, -total / REQUIRED_WEIGHT, np.inf)  # `lap` takes a million for infinity
        found = [
            (row, *cast)
            for row in np.flatnonzero(possible).tolist()
            for cast in _best_casts(worst[row], costs[row])
        ]
        rows, *players = np.array(found, np.int64).reshape(-1, len(roles) + 1).T
        return route.take(rows).having(dict(zip(roles, players, strict=True)))


def _effort(check: Check) -> int:
    formula = check.clause and check.clause.formula
    return 0 if isinstance(formula, Fact) else 1 + (not isinstance(getattr(formula, "body", None), Fact))


def _are_independent(roles: list[Role], route: Route, later: Sequence[Node]) -> bool:
    """Whether the only thing between them, now and later, is that they need different players."""
    to_come = {role for node in later for role in node.roles if role not in route.columns and role.named}
    others = {role for check in route.pending for role in route.open_roles(check)} - set(roles)
    alone = all(len(route.open_roles(check)) <= 1 for check in route.pending)
    return alone and not to_come and not others and all(role.named for role in roles)


def _best_casts(worst: Ints, costs: Floats) -> Iterator[list[int]]:
    """The cast with the highest total, then the highest among those with a better worst clause, and so on."""
    roles = np.arange(len(costs))
    while True:
        forbidden = np.isinf(costs)
        if forbidden.all(axis=1).any():
            return
        penalty = 1 - np.floor(costs[~forbidden].min()) * len(costs)
        cast = lap.lapjv(np.where(forbidden, penalty, costs), extend_cost=True)[1]
        if forbidden[roles, cast].any():
            return
        yield cast.tolist()
        costs = np.where(worst <= worst[roles, cast].min(), np.inf, costs)
