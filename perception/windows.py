"""The network's output over a match's live play, a spell or part of one at a time."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from engine.arrays import Ints
from engine.match import Spell, frames_in
from engine.threads import new_threads
from perception.heads import Heads
from perception.model import Model
from perception.scene import Scene

LENGTH = frames_in(60)  # attention over frames takes memory with the square of this
WARM_UP = frames_in(5)
AHEAD = frames_in(500)  # whose outputs may wait in memory


class Window(NamedTuple):
    frames: slice
    players: Ints  # those in view; `scene` and `heads` have only these
    scene: Scene
    heads: Heads


def run_windows(whole: Scene, spells: Sequence[Spell], model: Model) -> Iterator[Window]:
    """The network starts at once on other threads, so the caller can do other work before it asks."""
    waiting = deque(
        (max(start - WARM_UP, spell.start), slice(start, min(start + LENGTH, spell.end + 1)))
        for spell in spells
        for start in range(spell.start, spell.end + 1, LENGTH)
    )
    threads, running = new_threads(), deque[tuple[slice, Ints, Scene, Future[Heads]]]()

    def top_up() -> None:
        # The threads get only the network: each array operation there would queue for the interpreter.
        while waiting and (not running or sum(len(scene.ball) for _, _, scene, _ in running) < AHEAD):
            first, frames = waiting.popleft()
            scene = whole.at(slice(first, frames.stop))
            in_view = scene.seen.any(axis=0)
            players = np.flatnonzero(in_view) if in_view.any() else np.arange(1)
            scene = scene if in_view.all() else scene.of(players)
            running.append((frames, players, scene, threads.submit(model.run, scene)))

    def collect() -> Iterator[Window]:
        try:
            while running:
                frames, players, scene, heads = running.popleft()
                top_up()
                kept = slice(frames.start - frames.stop, None)
                yield Window(frames, players, scene.at(kept), Heads(*(each[kept] for each in heads.result())))
        finally:
            threads.shutdown(cancel_futures=True)

    top_up()
    return collect()
