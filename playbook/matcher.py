"""Sightings of plays in a timeline, and the plays that were tried and broke off."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from engine.arrays import Bools, Ints
from engine.cache import code_version, digest, keep, look_up
from engine.match import frames_in
from engine.sentences import Ending
from grammar.clauses import OURS, THEIRS
from grammar.extensions import Extension
from grammar.plays import Play
from playbook.board import Board
from playbook.credit import SIGHTING, longest_wait
from playbook.endings import are_cut_short, with_endings
from playbook.graph import Node, compile_play
from playbook.route import ENDS, EPISODE, FULL, MIRROR, STARTS, TEAM, TOTAL, Route
from playbook.search import Search, beginnings
from playbook.sightings import ClauseEvidence, Sighting, StepEvidence
from playbook.thinning import fingerprint

ByPlay = dict[bytes, list[Sighting]]

OTHER_PLAYS = 200  # whose sightings stay in the cache, though this playbook lacks them
LULL = frames_in(1)  # states that fail for less than this, and hold again, are one sighting
NEXT_STEP = 3.0  # seconds for which a step with no time limit is due


def find_plays(board: Board, plays: Sequence[Play]) -> list[Sighting]:
    """Sightings and near misses, in order of time. Only plays that are new or edited are searched for."""
    version = board.timeline.version
    depends_on = (version, code_version("grammar"), code_version("playbook"))
    known = (look_up(ByPlay, depends_on) if version else None) or {}
    found, fresh = list[Sighting](), ByPlay()
    for play in plays:
        # Nothing says when a Python function has changed.
        is_own = any(isinstance(fact.phrase, Extension) for clause in play.clauses for fact in clause.facts)
        key = digest(repr(play)) if version and not is_own else None
        sightings = known[key] if key in known else find_play(board, play)
        found += sightings
        fresh |= {key: sightings} if key else {}
    if fresh.keys() - known.keys():
        others = [each for each in known.items() if each[0] not in fresh][:OTHER_PLAYS]
        keep(ByPlay, depends_on, fresh | dict(others))
    return sorted(found, key=lambda sighting: (sighting.start, -sighting.specificity, sighting.play))


def find_play(board: Board, play: Play) -> list[Sighting]:
    if not play.is_for(board.league.name):
        return []
    search = Search(board, compile_play(play))
    outset = search.outset([(episode, beginnings(play, episode)) for episode in board.timeline.episodes])
    whole: list[Candidate] = []
    broken: list[Candidate] = []
    for route in search.walk(outset):
        if search.is_whole(route):
            whole += candidates(search, route)
        elif breaking := _breaking(search, route):
            broken += breaking
    seen = _distinct(whole, repeats=any(len(node.step.rounds) > 1 for node in search.graph.nodes))
    missed = _distinct([replace(each, cast=()) for each in broken], repeats=False)
    by_episode = {key: list(group) for key, group in groupby(seen, lambda sighting: sighting.episode)}
    missed = [miss for miss in missed if not any(map(miss.overlaps, by_episode.get(miss.episode, ())))]
    return [sighting for sighting in with_endings(board, play, seen + missed) if sighting.steps]


@dataclass(frozen=True)
class Candidate:
    """The best row of a route for one beginning and cast."""

    search: Search
    route: Route
    row: int
    rank: tuple[float, ...]
    beginning: int | None  # the frame of its first required event
    cast: tuple[int, ...]
    span: tuple[int, int]
    ended: Ending = Ending.COMPLETED
    broke_at: str | None = None

    def sighting(self) -> Sighting:
        route, play = self.route, self.search.graph.play
        value = {name: int(column[self.row]) for name, column in route.columns.items()}
        ours, theirs = (
            {role.name: value[role] for role in play.roles if role in value and role.side == side}
            for side in (OURS, THEIRS)
        )
        steps = tuple(
            _evidence(route, list(nodes), value) for _, nodes in groupby(route.nodes, lambda n: n.stage)
        )
        score = float(route.take(np.array([self.row])).scores[0])
        mirrored = value[MIRROR] < 0
        return Sighting(
            play.name,
            value[EPISODE],
            value[TEAM],
            *self.span,
            score,
            mirrored,
            ours,
            theirs,
            steps,
            self.ended,
            None,
            self.broke_at,
        )


def _evidence(route: Route, nodes: list[Node], value: dict[Hashable, int]) -> StepEvidence:
    spans = [(value[STARTS, node.index], value[ENDS, node.index]) for node in nodes]
    checks = sorted((check for check in route.made if check.node in nodes), key=lambda check: check.order)
    clauses = [ClauseEvidence(check.text, value[check] / FULL) for check in checks]
    events = tuple(span for span, node in zip(spans, nodes, strict=True) if node.event)
    start, end = min(spans)[0], max(end for _, end in spans)
    return StepEvidence(nodes[0].step.name, start, end, tuple(clauses), events, nodes[0].required)


def candidates(search: Search, unfinished: Route, least: float = SIGHTING) -> Iterator[Candidate]:
    for finished in search.finish(unfinished):
        route = finished.take(finished.scores >= least)
        if not len(route):
            continue
        everything = tuple(node.index for node in route.nodes)
        starts, ends, scores = route.earliest(everything), route.latest(everything), route.scores
        cut = are_cut_short(search.board, search.graph.play, route)
        if route.first_event:
            began = route[STARTS, route.first_event.index]
            groups = fingerprint([began, *(route[role] for role in route.on_ball)])
        else:
            groups, starts, ends = _stretches(route[EPISODE], starts, ends)
        order = np.lexsort((-route[TOTAL], -scores, cut, groups))
        for row in order[np.unique(groups[order], return_index=True)[1]].tolist():
            progress = len(route.required) * (not search.is_whole(route))
            rank = not cut[row], progress, round(scores[row], 2), len(route.nodes), scores[row]
            cast = tuple(int(route[role][row]) for role in route.on_ball)
            beginning = int(began[row]) if route.first_event else None
            yield Candidate(search, route, row, rank, beginning, cast, (int(starts[row]), int(ends[row])))


def _stretches(episodes: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    """For attempts with no event: the unbroken stretch that each is in, with its first and last frame."""
    order = np.argsort(starts, kind="stable")
    reached = np.maximum.accumulate(ends[order])
    opens = np.append(True, (starts[order][1:] > reached[:-1] + LULL) | (np.diff(episodes[order]) != 0))
    groups = np.empty(len(order), np.int64)
    groups[order] = np.cumsum(opens) - 1
    return groups, starts[order][opens][groups], reached[np.append(opens[1:], True)][groups]


def _distinct(found: list[Candidate], repeats: bool) -> list[Sighting]:
    """The best for each beginning and cast. With `repeats`, the tail of a long run is not another."""
    best: dict[Hashable, Candidate] = {}
    stretches: list[Candidate] = []
    for each in sorted(found, key=lambda each: each.rank, reverse=True):
        if each.beginning is not None:
            best.setdefault((each.beginning, each.cast), each)
        else:
            stretches.append(each)
    kept = list(best.values())
    if repeats:
        reached: dict[tuple[int, ...], int] = {}
        kept = []
        for each in sorted(best.values(), key=lambda each: each.span[0]):
            if each.span[1] > reached.get(each.cast, -1):
                kept.append(each)
                reached[each.cast] = each.span[1]
    return sorted(
        (each.sighting() for each in (*kept, *_joined(stretches))), key=lambda s: (s.episode, s.start)
    )


def _joined(stretches: list[Candidate]) -> list[Candidate]:
    joined: list[Candidate] = []
    for each in sorted(stretches, key=lambda each: each.span):
        if joined and each.span[0] <= joined[-1].span[1]:
            span = joined[-1].span[0], max(joined[-1].span[1], each.span[1])
            each = replace(max(joined.pop(), each, key=lambda rival: rival.rank), span=span)
        joined.append(each)
    return joined


def _breaking(search: Search, route: Route) -> list[Candidate]:
    """Those that count as tried, if the play goes no further. Almost any pass could begin something."""
    graph, last = search.graph, route.nodes[-1]
    due = last if route.failed_pass else next((n for n in graph.later[last.index] if n.required), None)
    if due is None or len(route.required) < len(route.nodes):
        return []
    done = sum(node.index in graph.stage_ends for node in route.nodes if node is not due)
    clauses = sum(not check.is_time for check in (*route.made, *route.pending))
    is_half_done = 2 * clauses >= graph.required_clauses
    if route.failed_pass:
        is_last = not any(node.required for node in graph.later[last.index])
        parts = {Ending.BROKEN_UP: route} if done > 1 or (is_half_done and (done or is_last)) else {}
    elif last.index in graph.stage_ends and (done > 1 or is_half_done):
        lost = _lost_while_due(search.board, route, due)
        parts = {Ending.BROKEN_UP: route.take(lost)}
        if done > 1 or (graph.play.entry and graph.play.is_set_piece):
            parts[Ending.ABANDONED] = route.take(~lost)
    else:
        return []
    found = ((ended, each) for ended, part in parts.items() for each in candidates(search, part))
    return [replace(each, ended=ended, broke_at=due.step.name) for ended, each in found]


def _lost_while_due(board: Board, route: Route, due: Node) -> Bools:
    def make() -> Ints:
        """`(frame,)` the team that will lose the ball when the episode ends, or -1."""
        losers = np.full(len(board.ball), -1)
        for episode in (episode for episode in board.timeline.episodes if episode.is_lost):
            losers[episode.frames] = episode.team
        return losers

    reached = route.latest(route.required)
    wait = longest_wait(NEXT_STEP if due.within is None else due.within)
    lost: Bools = (board.table("losers", make)[reached] == route[TEAM]) & (
        board.episode_ends[reached] <= reached + wait
    )
    return lost
