"""Figures for each frame and player, stored only where there are any.

A broadcast shows a fifth of a squad's frames, and memory that is never touched costs no time.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Sparse:
    """It is indexed as the whole `(frame, player, figure)` array would be."""

    rows: Ints  # (frame, player) into `values`
    values: Floats  # (row, figure)

    def __getitem__(self, key: Any) -> Floats:
        key = key if isinstance(key, tuple) else (key,)
        if key[0] is Ellipsis:
            return np.asarray(self.values[key].take(self.rows, axis=0))
        return np.asarray(self.values.take(self.rows[key[:2]], axis=0)[..., *key[2:]])

    def __array__(self, *_: Any, **__: Any) -> Floats:
        return self[:]
