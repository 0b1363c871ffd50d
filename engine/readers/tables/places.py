"""What long and wide tables share: coordinates and the two teams."""

from collections.abc import Iterable

import numpy as np

from engine.arrays import Floats
from engine.errors import PlayscribeError
from engine.readers.sheets import Columns

FARTHEST = 1e7  # in any unit


def read_places(columns: Columns, axes: Iterable[str]) -> Floats:
    """`(row, axis)` as written; NaN where unseen."""
    written = (columns.numbers(axis, optional=True).to_numpy() for axis in axes)
    return np.stack(
        [np.where(np.abs(each) < FARTHEST, each, np.nan).astype(np.float32) for each in written], axis=1
    )


def two_teams(names: Iterable[str]) -> tuple[str, str]:
    """In order of appearance."""
    teams = list(dict.fromkeys(names))
    if len(teams) != 2:
        raise PlayscribeError(f"the table must have two teams, and has {len(teams)}: {', '.join(teams[:6])}")
    return teams[0], teams[1]
