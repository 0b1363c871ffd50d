"""Drop the attempts that can never end better than another does. This keeps the search exact and small."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Bools, Ints
from grammar.clauses import Role
from playbook.board import Board
from playbook.graph import END, Node, StepGraph
from playbook.route import ENDS, EPISODE, FULL, MIRROR, OCCURRENCE, SINCE, STARTS, TOTAL, WORST, Route

FEW = 400  # attempts, which are quicker kept than compared
MOST_CASTS = (
    512  # for one placing of the steps in time. Only many loose roles that refer to each other have more
)
MIXER = np.uint64(0x9E3779B97F4A7C15)


def thin(route: Route, graph: StepGraph, later: Sequence[Node], board: Board) -> Route:
    """Two attempts are rivals if they agree in all that the `later` nodes and the pending clauses can ask."""
    if len(route) <= FEW:
        return route
    times, sooner = _times(route, graph, later, board)
    timing = fingerprint(times)
    rivals = fingerprint([timing, *_players(route, graph, later)])
    order = np.lexsort((-route[WORST], -route[TOTAL], *([] if sooner is None else [sooner]), rivals))
    kept = order[~_outdone(rivals[order], route[WORST][order], route[TOTAL][order])]
    if len(kept) > MOST_CASTS:
        timing = fingerprint([timing[kept], *([] if sooner is None else [sooner[kept]])])
        order = np.lexsort((-route[TOTAL][kept], -route[WORST][kept], timing))
        kept = kept[order[np.arange(len(kept)) - _group_starts(timing[order]) < MOST_CASTS]]
    return route.take(np.sort(kept))


def fingerprint(columns: Iterable[Ints]) -> Ints:
    """One number for each row, the same only for equal rows (but for a chance of 1 in 2**64)."""
    mixed: Ints = np.zeros(1, np.uint64)
    for column in columns:
        mixed = (mixed + column.astype(np.uint64) + MIXER) * MIXER
        mixed ^= mixed >> np.uint64(29)
    return mixed


def _group_starts(sorted_keys: Ints) -> Ints:
    return np.searchsorted(sorted_keys, sorted_keys)


def _outdone(rivals: Ints, worst: Ints, total: Ints) -> Bools:
    """Rows for which an earlier rival is as good in both: the one with the best `worst` so far is tried."""
    groups, rows = _group_starts(rivals), np.arange(len(rivals))
    rank = groups * (FULL + 1) + worst
    totals = np.unique(total, return_inverse=True)[1]
    rank = rank * (totals.max() + 1) + totals
    champion = np.roll(np.maximum.accumulate(np.where(rank == np.maximum.accumulate(rank), rows, 0)), 1)
    outdone: Bools = (groups < rows) & (worst[champion] >= worst) & (total[champion] >= total)
    return outdone


def _times(
    route: Route, graph: StepGraph, later: Sequence[Node], board: Board
) -> tuple[list[Ints], Ints | None]:
    """The columns about time that still matter, and apart from them one in which sooner is never worse."""
    first = route.nodes[0].index
    is_spanned = graph.play.timeout is not None or graph.play.breakers
    times = [route[EPISODE], route[MIRROR]]
    if route.first_event:
        times.append(route[STARTS, route.first_event.index])
    elif graph.graph.has_edge(
        route.nodes[-1].index, END
    ):  # with no event, each stretch of time is a sighting
        times.append(route.latest(tuple(node.index for node in route.nodes)))
    if is_spanned:
        times.append(route[STARTS, first])
    if is_spanned and route.required:
        times.append(route.latest(route.required))
    for node in {check.node for check in route.pending}:
        times += [
            route[key] for name in (STARTS, ENDS, SINCE) if (key := (name, node.index)) in route.columns
        ]
    overlapped = {placed for node in later if (placed := route.placed(node.during))}
    times += [edge(placed) for placed in overlapped for edge in (route.earliest, route.latest)]
    following = [node for node in later if not node.during]
    waits = sorted({route.placed(node.after) for node in following})
    anchors = [route.latest(placed) if placed else route[STARTS, first] for placed in waits]
    for node in route.nodes:
        if node.event and any(each.event and each.event.event is node.event.event for each in later):
            # One event cannot make two steps, but one that is over is out of reach anyway.
            over = np.all([route[STARTS, node.index] < anchor for anchor in anchors], axis=0)
            over &= len(following) == len(later)
            times.append(np.where(over, -1, route[OCCURRENCE, node.index]))
    # A node that is sure to wait for a later one as well is timed by that one.
    waiting = [node for node in following if not _waits_for_unplaced(node, route, graph)]
    strict = {route.placed(node.after) for node in waiting if node.within is not None or node.looks_back}
    loose = next((index for index, placed in enumerate(waits) if placed not in strict), None)
    if loose is None:
        return [*times, *anchors], None
    sooner = anchors.pop(loose)
    return [*times, *anchors, board.episode_ends[sooner]], sooner


def _waits_for_unplaced(node: Node, route: Route, graph: StepGraph) -> bool:
    last = route.nodes[-1].index
    before = (graph.nodes[index] for index in node.after if index > last)
    return any(
        each.required
        and not each.during
        and last in each.after
        and len(graph.play.stages[each.stage].steps) == 1
        for each in before
    )


def _players(route: Route, graph: StepGraph, later: Sequence[Node]) -> list[Ints]:
    """The roles that are still asked about, and of the others only which players they have taken."""
    asked: set[Role] = {role for node in later for role in node.roles}
    asked |= {role for check in route.pending if check.clause for role in check.clause.roles}
    asked |= graph.watched
    choosing = {role.side for role in asked if role.named and role not in route.columns}
    taken = (fingerprint([route[role]]) for role in route.roles if role.named and role.side in choosing)
    kept = [route[role] for role in route.roles if role in asked or role in route.on_ball]
    return [*kept, sum(taken, np.zeros(len(route), np.uint64))]
