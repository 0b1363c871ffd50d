"""Why a play did or did not match at one time: as far as it gets, and then the closest try at each step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.episodes import Episode
from engine.match import RATE, frames_in
from engine.sentences import State
from grammar.clauses import Count, Fact, Formula, Not, Timed, Timing
from grammar.plays import Play
from playbook.board import Board
from playbook.credit import SIGHTING, SINKS, credit, each_player, moments_of
from playbook.endings import with_endings
from playbook.geometry import Moments
from playbook.graph import END, START, Node, compile_play
from playbook.matcher import Candidate, candidates
from playbook.measuring import gauge, truth
from playbook.route import ENDS, FULL, GAP, STARTS, TOTAL, Check, Route
from playbook.search import Search, beginnings
from playbook.sightings import Sighting

SECOND = frames_in(1)  # a time is given to the second, and means all of it
AROUND = frames_in(3)


@dataclass(frozen=True)
class Diagnosis:
    attempt: Sighting | None  # the closest, with its credits however low
    readings: list[str]  # what was measured, for each of its clauses in turn
    missing: Node | None  # the node for which nothing like it happened
    is_whole: bool
    culprit: tuple[Formula, int] | None = None  # the first state that fails, and the frame in which


def diagnose(board: Board, play: Play, episode: Episode, frame: int) -> Diagnosis:
    graph = compile_play(play)
    strict, lenient, frames = Search(board, graph), Search(board, graph, floor=0), beginnings(play, episode)

    def away(candidate: Candidate) -> int:
        return max(candidate.span[0] - (frame + SECOND - 1), frame - candidate.span[1], 0)

    def merit(found: tuple[Route, Candidate]) -> tuple[float, ...]:
        route, each = found
        matches = strict.is_whole(route) and each.rank[-1] >= SIGHTING and each.rank[0]
        starts_then = frame <= each.span[0] < frame + SECOND
        return matches, -away(each), len(route.required), starts_then, *each.rank[2:]

    routes = strict.walk(strict.outset([(episode, frames)]))
    fitting = [
        (r, each) for r in routes if r.required for each in candidates(strict, r, 0) if away(each) <= SECOND
    ]
    best = max(fitting, key=merit, default=None)
    near = range(max(frames.start, frame - AROUND), min(frames.stop, frame + AROUND))
    route = _narrowed(*best) if best else strict.outset([(episode, frames if play.is_set_piece else near)])
    while not (route.nodes and (route.failed_pass or strict.is_whole(route))):
        following = _required_next(lenient, route)
        tries = [
            (r, c)
            for node in following
            for r in lenient.place(route, node)
            for c in candidates(lenient, r, 0)
        ]
        if not tries:
            return _diagnosis(board, best and best[1], following[0])
        best = max(tries, key=lambda found: (-away(found[1]), int(found[1].route[TOTAL][found[1].row])))
        route = _narrowed(*best)
    return _diagnosis(board, best and best[1], None)


def _required_next(search: Search, route: Route) -> list[Node]:
    """The required nodes that can come next, or else the rest of an optional step that was begun."""
    indices = search.graph.graph.successors(route.nodes[-1].index if route.nodes else START)
    nodes = [search.graph.nodes[index] for index in indices if index != END]
    return [node for node in nodes if node.required] or nodes


def _narrowed(unfinished: Route, chosen: Candidate) -> Route:
    """The attempts that are timed as the chosen one is. Roles that are still open stay so."""
    times = [(STARTS, node.index) for node in unfinished.nodes]
    return unfinished.take(
        np.all([unfinished[key] == chosen.route[key][chosen.row] for key in times], axis=0)
    )


def _diagnosis(board: Board, chosen: Candidate | None, missing: Node | None) -> Diagnosis:
    if chosen is None:
        return Diagnosis(None, [], missing, is_whole=False)
    route, attempt = chosen.route.take(np.array([chosen.row])), chosen.sighting()
    is_whole = chosen.search.is_whole(route)
    if is_whole and attempt.score >= SIGHTING:
        # Its steps stay whole even if an end condition cut it short, so that they can be shown.
        ended = with_endings(board, chosen.search.graph.play, [attempt])[0]
        attempt = replace(attempt, ended=ended.ended, ended_by=ended.ended_by, broke_at=ended.broke_at)
    failing = (
        check for check in sorted(route.made, key=lambda check: check.order) if route[check][0] < SINKS * FULL
    )
    first, culprit = next(failing, None), None
    if first and first.clause:
        formula = first.clause.formula
        at_end = isinstance(formula, Timed) and formula.timing is Timing.AT_END
        culprit = formula, int(route[ENDS if at_end else STARTS, first.node.index][0])
    return Diagnosis(attempt, list(_readings(board, route)), missing, is_whole, culprit)


def _readings(board: Board, route: Route) -> Iterator[str]:
    for check in sorted(route.made, key=lambda check: check.order):
        yield _reading(board, route, check)


def _reading(board: Board, route: Route, check: Check) -> str:
    if check.clause:
        return _measured(check.clause.formula, route.moments(board, check.node))
    if check.is_time:
        return f"{route[GAP, check][0] / RATE:g} s"
    return "the pass did not arrive" if route[check][0] == 0 else ""


def _measured(formula: Formula, at: Moments) -> str:
    match formula:
        case Not():
            return _measured(formula.body, at)
        case Timed():
            telling = max if formula.timing is Timing.LATELY else min
            body = formula.body
            return _measured(
                body, telling(moments_of(formula.timing, at), key=lambda m: credit(body, m).item())
            )
        case Count():
            return f"true of {int((each_player(formula, at) > SIGHTING).sum())}"
        case Fact() if np.isnan(truth(formula, at)).all():
            return "not seen"
        case Fact(State.IN_ZONE, (who, [area, *_])):
            league, (x, y) = at.board.league, at.coordinates(who, area.anchor, area.side)
            in_shares = (area.x or area.y)[0].unit == "%"
            x, y = (x * 100 / league.length, y * 100 / league.width) if in_shares else (x, y)
            unit = "%" if in_shares else " m"
            return f"at x {x.item():.0f}{unit}, y {y.item():.0f}{unit}"
        case Fact() if measured := gauge(formula, at):
            figure, bound = (
                f"{np.asarray(each).item():.{1 if measured.unit else 2}f}" for each in measured[:2]
            )
            return f"{figure} against {bound} {measured.unit}".strip()
    return ""
