"""The play that a team is in the middle of, from the last seconds alone.

Going through a playbook takes longer than a tick may, so each tick does a few pieces of that work. They are
counted and not timed, so that the answers are the same on every machine.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from engine.arrays import Floats, Places
from engine.episodes import find_episodes
from engine.match import NOBODY, RATE, Contact, frames_in
from engine.simulation.game import Film, as_match
from engine.simulation.world import Fixture, World
from engine.timeline import Timeline
from grammar.plays import Play
from playbook.board import Board
from playbook.credit import longest_wait
from playbook.graph import StepGraph, compile_play
from playbook.matcher import NEXT_STEP, candidates
from playbook.search import Search, beginnings

MEMORY = frames_in(10)
LINGERS = frames_in(2)  # a play that is over is still named for this long
PIECES = 3  # a tick


@dataclass(frozen=True)
class PlayUnderWay:
    play: str
    title: str
    roles: dict[str, int]
    step: str  # the last that was done
    complete: bool
    score: float
    age: float  # seconds since the tick that it was worked out from


class Spotter:
    """For the first team of a world's first game."""

    def __init__(self, plays: Sequence[Play], words: tuple[str, ...]) -> None:
        self._graphs, self._words = [compile_play(play) for play in plays], words
        self._frames: deque[Film] = deque(maxlen=MEMORY)
        self._intentions: deque[Floats] = deque(maxlen=MEMORY)
        self._work: Iterator[None] | None = None
        self._found: tuple[PlayUnderWay, int] | None = None
        self._now = 0

    def see(self, world: World, places: Places, ball: complex, intentions: Floats) -> PlayUnderWay | None:
        touches = np.where(np.arange(len(places)) == world.holder[0], Contact.KICK, Contact.NONE)
        # Only once play is on does it show that the taker's last touch was the restart.
        if (
            self._frames
            and self._frames[-1].call != world.call[0]
            and world.live[0]
            and world.last[0] != NOBODY
        ):
            self._frames[-1].touches[world.last[0]] = Contact.KICK
        self._frames.append(
            Film(places, np.array(ball), touches * world.live[0], world.call[0], world.called_for[0])
        )
        self._intentions.append(intentions)
        self._now += 1
        self._work = self._work or self._rounds(world.fixture)
        deque(islice(self._work, PIECES), maxlen=0)
        return self._found and replace(self._found[0], age=(self._now - self._found[1]) / RATE)

    def _rounds(self, fixture: Fixture) -> Iterator[None]:
        while True:
            began, intentions = self._now, np.stack(self._intentions)
            match = as_match(fixture, [Film(*map(np.array, zip(*self._frames, strict=True)))])
            yield from [None] * (PIECES - 1)
            board = Board(
                Timeline(match, find_episodes(match), intentions, intentions.argmax(axis=2), self._words)
            )
            _ = board.occurrences
            yield from [None] * PIECES
            # The play that was named goes first, so that a lesser one does not stand in for it meanwhile.
            best, named = 0.0, self._found and self._found[0].play
            for graph in sorted(self._graphs, key=lambda graph: graph.play.name != named):
                for each in _under_way(board, graph) if graph.play.is_for(fixture.league.name) else ():
                    if each and each[0] > best:
                        best, self._found = each[0], (each[1], began)
                    yield None
                self._found = self._found if best else None


def _under_way(board: Board, graph: StepGraph) -> Iterator[tuple[float, PlayUnderWay] | None]:
    """Each with how much it says, and None between pieces of work."""
    play, now, search = graph.play, len(board.ball) - 1, Search(board, graph)
    recent = [
        episode
        for episode in board.timeline.episodes[-2:]
        if episode.team == play.defending and episode.end > now - MEMORY // 2
    ]
    outset = search.outset([(episode, beginnings(play, episode)) for episode in recent])
    for route in search.walk(outset) if len(outset) else ():
        yield None
        last, is_whole = route.nodes[-1], search.is_whole(route)
        clauses = sum(not check.is_time for check in (*route.made, *route.pending))
        has_begun = not play.defending or len(route.nodes) > 1  # almost any pass of theirs could begin one
        if (
            route.failed_pass
            or not (is_whole or has_begun)
            or not (
                is_whole or (last.index in graph.stage_ends and clauses >= max(graph.required_clauses / 2, 3))
            )
        ):
            continue
        due = next((node.within for node in graph.later[last.index] if node.required), None)
        patience = LINGERS if is_whole else longest_wait(NEXT_STEP if due is None else due)
        for each in candidates(search, route.take(route.latest((last.index,)) >= now - patience)):
            seen = each.sighting()
            if is_whole or board.episode_ends[seen.end] == now:
                found = PlayUnderWay(
                    play.name, play.title, seen.roles, last.step.name, is_whole, round(seen.score, 2), 0
                )
                yield seen.specificity * (1 + is_whole), found
    yield from [None] * bool(len(outset))
