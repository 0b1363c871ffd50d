"""The network's output over a match's live play, a spell or part of one at a time."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from engine.arrays import Ints
from engine.match import Spell, frames_in
from perception.heads import Heads
from perception.model import Model
from perception.scene import Scene

LENGTH = frames_in(60)  # attention over frames takes memory with the square of this
WARM_UP = frames_in(5)
MAX_THREADS = 4
IN_FLIGHT = 32  # windows whose outputs may wait in memory


class Window(NamedTuple):
    frames: slice
    players: Ints  # those in view; `scene` and `heads` have only these
    scene: Scene
    heads: Heads


def run_windows(whole: Scene, spells: Sequence[Spell], model: Model) -> Iterator[Window]:
    bounds = [
        (max(start - WARM_UP, spell.start), start, min(start + LENGTH, spell.end + 1))
        for spell in spells
        for start in range(spell.start, spell.end + 1, LENGTH)
    ]

    def run(bound: tuple[int, int, int]) -> Window:
        first, start, stop = bound
        in_view = whole.seen[first:stop].any(axis=0)
        players = np.flatnonzero(in_view) if in_view.any() else np.arange(1)
        scene = whole.at(slice(first, stop)).of(players)
        heads = Heads(*(values[start - first :] for values in model.run(scene)))
        return Window(slice(start, stop), players, scene.at(slice(start - first, None)), heads)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as threads:
        for batch in range(0, len(bounds), IN_FLIGHT):
            yield from threads.map(run, bounds[batch : batch + IN_FLIGHT])
