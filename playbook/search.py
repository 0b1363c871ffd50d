"""Walk a play's graph over all of a timeline's episodes at once, placing each node in time.

Events bind most roles, so the search seldom has to try players for one.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Ints
from engine.episodes import Episode
from engine.match import frames_in
from engine.sentences import CHALLENGES, TURNOVERS, Event
from engine.vocabulary import Opening
from grammar.clauses import Fact
from grammar.plays import Play
from playbook.board import Board
from playbook.casting import Casting
from playbook.credit import SINKS, longest_wait, time_credit
from playbook.events import EITHER, Occurrences
from playbook.graph import END, START, Node, StepGraph
from playbook.measuring import side_of
from playbook.route import (
    ENDS,
    EPISODE,
    FULL,
    GAP,
    MIRROR,
    OCCURRENCE,
    SINCE,
    STARTS,
    TEAM,
    TOTAL,
    WORST,
    Check,
    Route,
    points,
    spread,
)
from playbook.thinning import thin

STRIDE = 2  # frames between the moments that are tried for a first step of states
PATIENCE = frames_in(5)  # beyond a time limit, when asked why a play failed
FIRST, LAST = "first", "last"  # columns: the frames in which the play may begin


def beginnings(play: Play, episode: Episode) -> range:
    """The frames in which the play's first step may start."""
    kick, stop = episode.restart_kick, episode.end + 1
    if not play.when:
        return range(episode.start, stop)
    first = kick if episode.opening in play.when and kick is not None else stop
    if Opening.OPEN_PLAY in play.when:
        return range(min(first, episode.start if kick is None else kick + 1), stop)
    return range(first, min(first + 1, stop))


@dataclass(frozen=True)
class Search:
    board: Board
    graph: StepGraph
    floor: float = SINKS  # 0 lets an attempt go on whatever fails

    @cached_property
    def casting(self) -> Casting:
        return Casting(self.board, self.graph, self.floor)

    def outset(self, windows: Sequence[tuple[Episode, range]]) -> Route:
        """An attempt for each episode, with the frames in which it may begin, and for each way round."""
        mirrors = (1,) if self.graph.is_symmetric else (1, -1)
        rows = [
            (episode.id, episode.team ^ self.graph.play.defending, mirror, FULL, 0, frames[0], frames[-1])
            for episode, frames in windows
            if frames
            for mirror in mirrors
        ]
        names = EPISODE, TEAM, MIRROR, WORST, TOTAL, FIRST, LAST
        return Route(dict(zip(names, np.array(rows, np.int64).reshape(-1, len(names)).T, strict=True)))

    def walk(self, route: Route) -> Iterator[Route]:
        """Every way of going on by a node or more. One that ends in a failed pass goes no further."""
        last = route.nodes[-1].index if route.nodes else START
        for index in self.graph.graph.successors(last):
            for longer in self.place(route, self.graph.nodes[index]) if index != END else ():
                yield longer
                if not longer.failed_pass:
                    yield from self.walk(longer)

    def is_whole(self, route: Route) -> bool:
        return not route.failed_pass and self.graph.graph.has_edge(route.nodes[-1].index, END)

    def finish(self, route: Route) -> Iterator[Route]:
        """With every role bound and every clause judged."""
        if (timeout := self.graph.play.timeout) is not None and route.required:
            took = route.latest(route.required) - route[STARTS, route.nodes[0].index]
            last = self.graph.nodes[route.required[-1]]
            route = self._in_time(route, last, f"timeout {timeout:g} s", took, timeout)
        return self.casting.cast(route, None, ())

    def _in_time(self, route: Route, node: Node, text: str, gap: Ints, limit: float) -> Route:
        check, earned = Check(node, text, node.required, is_time=True), points(time_credit(gap, limit))
        fits = earned >= self.casting.least(check)
        return route.having({(GAP, check): gap}).take(fits).credited(check, earned[fits])

    def place(self, route: Route, node: Node) -> Iterator[Route]:
        if node.during and not route.placed(node.during):
            return
        later = self.graph.later[node.index]
        for placed in self._at_events(route, node) if node.event else self._at_frames(route, node):
            # An event fixes the time, so its states can wait for their roles. States alone cannot.
            for cast in self.casting.cast(
                self._timed(placed, node), set() if node.event else node.roles, later
            ):
                yield thin(cast, self.graph, later, self.board)

    def _timed(self, route: Route, node: Node) -> Route:
        """With the node, whose columns it has, added: its time limit judged and its states pending."""
        before, start, end = route.nodes, route[STARTS, node.index], route[ENDS, node.index]
        entry = () if before else self.graph.play.entry
        checks = (Check(node, c.text, node.required or c in entry, c) for c in (*entry, *node.states))
        followed, overlapped = route.placed(node.after), route.placed(node.during)
        columns = {name: column for name, column in route.columns.items() if name not in (FIRST, LAST)}
        if followed and node.looks_back and not node.during:
            columns[SINCE, node.index] = route.latest(followed)
        route = replace(route, columns=columns, nodes=(*before, node), pending=(*route.pending, *checks))
        if node.within is None or not (followed or overlapped):
            return route
        if overlapped:
            gap = np.maximum(
                np.maximum(start - route.latest(overlapped), route.earliest(overlapped) - end), 0
            )
            text = f"during `{self.graph.nodes[overlapped[0]].step.name}`, give or take {node.within:g} s"
        else:
            gap, text = start - route.latest(followed), f"within {node.within:g} s"
        return self._in_time(route, node, text, gap, node.within)

    def _window(self, route: Route, node: Node) -> tuple[Ints, Ints, Ints]:
        """The first and last frames in which the node may start, and the end of the episode that it is in."""
        ends = self.board.episode_ends
        if not route.nodes:
            return route[FIRST], route[LAST], ends[route[FIRST]]
        begun, followed = route[STARTS, route.nodes[0].index], route.placed(node.after)
        wait = len(ends) if node.within is None else longest_wait(node.within) + PATIENCE * (not self.floor)
        if overlapped := route.placed(node.during):
            start = route.earliest(overlapped)
            opened = np.searchsorted(ends, ends[start])
            first = opened if node.event else np.maximum(start - wait - node.lasts, opened)
            last, closes = route.latest(overlapped) + wait, ends[start]
        else:
            first = route.latest(followed) if followed else begun
            last, closes = first + (wait if followed else len(ends)), ends[first]
        if (timeout := self.graph.play.timeout) is not None and self.floor:
            last = np.minimum(last, begun + longest_wait(timeout))
        return first, last, closes

    def _at_frames(self, route: Route, node: Node) -> Iterator[Route]:
        later = [node, *self.graph.later[node.index]]
        for cast in self.casting.cast(route, node.roles, later):
            first, last, closes = self._window(cast, node)
            for rows, frames in spread(
                first, np.minimum(last, closes - node.lasts) + 1, 1 if cast.nodes else STRIDE
            ):
                seen = self.board.match.ball_seen[frames]
                times: dict[Hashable, Ints] = {(STARTS, node.index): frames[seen]}
                yield cast.take(rows[seen]).having(times | {(ENDS, node.index): frames[seen] + node.lasts})

    def _at_events(self, route: Route, node: Node) -> Iterator[Route]:
        assert node.event
        fact, event = node.event.formula, node.event.event
        assert isinstance(fact, Fact)
        assert event
        table = self.board.occurrences[event]
        first, last, closes = self._window(route, node)
        if event in (*TURNOVERS, *CHALLENGES):  # what ends a possession is the first thing in the next
            closes, last = closes + 1, last + (last == closes) * (not route.nodes)
        times = table.start if route.nodes else table.played
        for rows, found in spread(
            np.searchsorted(times, first), np.searchsorted(times, np.minimum(last, closes), "right")
        ):
            fits = self._fits(route, fact, table, rows, found)
            rows, found = rows[fits], found[fits]
            columns: dict[Hashable, Ints] = {
                **{
                    role: players[found] for role, players in zip(fact.arguments, table.players, strict=False)
                },
                (STARTS, node.index): table.start[found],
                (ENDS, node.index): table.end[found],
                (OCCURRENCE, node.index): found,
            }
            placed, failed = route.take(rows).having(columns), table.failed[found]
            check = Check(node, node.event.text, node.required)
            yield placed.take(~failed).credited(check, np.full(len(failed) - failed.sum(), FULL))
            if node.required and failed.any():
                # It earns nothing and sinks nothing: the other clauses say whether the play was tried.
                missed = replace(placed.take(failed), failed_pass=True)
                yield missed.credited(check, np.zeros(len(missed), np.int64), is_excused=True)

    def _fits(self, route: Route, fact: Fact, table: Occurrences, rows: Ints, found: Ints) -> Bools:
        fits: Bools = (table.team[found] == route[TEAM][rows] ^ side_of(fact)) | (table.team[found] == EITHER)
        for role, players in zip(fact.arguments, table.players, strict=False):
            if role in route.columns:
                fits &= route[role][rows] == players[found]
                continue
            for rival in route.rivals(role):
                fits &= rival[rows] != players[found]
            if role.keeper:
                fits &= self.board.match.keepers[players[found]]
        for earlier in route.nodes:
            if earlier.event and earlier.event.event is Event(str(fact.phrase)):
                fits &= route[OCCURRENCE, earlier.index][rows] != found
        return fits
