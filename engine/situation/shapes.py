"""Formations as places that players can be fitted to."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.arrays import Floats
from engine.situation.lineups import ELEVEN_A_SIDE, FIVE_A_SIDE, SIX_A_SIDE, Line


@dataclass(frozen=True, eq=False)
class Shape:
    name: str  # such as 4-3-3; the keeper is left out
    nickname: str | None
    roles: tuple[str, ...]
    places: Floats  # (role, xy), standardised


def standardised(places: Floats) -> Floats:
    """Around their middle, and equally spread in x and y: a team keeps its shape when it closes up."""
    centred = places - places.mean(axis=0)
    spread = centred.std(axis=0)
    scaled: Floats = centred / np.maximum(spread, spread.max() / 2 + 1e-6)
    return scaled


@cache
def shapes_for(team_size: int, outfield: int) -> tuple[Shape, ...]:
    """For a full team, or one that is a player short."""
    known: list[tuple[str | None, list[Line]]] = list(FIVE_A_SIDE.items()) if team_size == 5 else []
    known += [(None, lines) for lines in {6: SIX_A_SIDE, 11: ELEVEN_A_SIDE}.get(team_size, [])]
    shapes = []
    for nickname, lines in known:
        slots = [
            (number, f"{side}{role}", depth, sign * width)
            for number, line in enumerate(lines)
            for role, depth, width in line
            for side, sign in ((("left_", 1), ("right_", -1)) if width else (("", 0),))
        ]
        if outfield == len(slots):
            shapes.append(_shape(slots, len(lines), nickname))
        elif outfield == len(slots) - 1:
            spare = [slot for slot in slots if slot[0] > 0 or team_size < 11]
            shapes += [_shape([s for s in slots if s != gone], len(lines), None) for gone in spare]
    return tuple(shapes)


def _shape(slots: list[tuple[int, str, float, float]], lines: int, nickname: str | None) -> Shape:
    counts = np.bincount([slot[0] for slot in slots], minlength=lines).tolist()
    name = "-".join(str(count) for count in counts if count or lines == 3)
    return Shape(
        name,
        nickname,
        tuple(slot[1] for slot in slots),
        standardised(np.array([s[2:] for s in slots], float)),
    )
