"""Array types, and the few operations on tracks that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Places = NDArray[np.complexfloating[Any, Any]]  # x + yi


def as_places(positions: Floats) -> Places:
    return np.ascontiguousarray(positions, np.float32).view(np.complex64)[..., 0]


def as_xy(places: Places) -> Floats:
    return np.ascontiguousarray(places, np.complex64)[..., None].view(np.float32)


def shortened(vectors: Places, most: Floats | float) -> Places:
    """No longer than `most`."""
    short: Places = vectors * np.minimum(most / (np.abs(vectors) + 1e-9), 1)
    return short


def heading_of(vectors: Places) -> Places:
    """Of length 1, or 0 if they have none."""
    unit: Places = vectors / (np.abs(vectors) + 1e-9)
    return unit


def norm(vectors: Floats) -> Floats:
    """Lengths of `(..., xy)` vectors."""
    x, y = vectors[..., 0], vectors[..., 1]
    lengths: Floats = np.sqrt(x * x + y * y)  # `hypot` guards against overflow, and is several times slower
    return lengths


def distance(a: Floats, b: Floats) -> float:
    return float(norm(a - b))


def or_far(distances: Floats) -> Floats:
    """Distances with the unseen ones infinite, so that `min` and `argmin` pass them over."""
    return np.where(np.isnan(distances), np.inf, distances)


def or_zero(values: Floats) -> Floats:
    """With zero for the unseen. `nan_to_num` also looks for infinities, and takes four times as long."""
    return np.where(np.isnan(values), 0, values)


def shifted(values: NDArray[Any], frames: int) -> NDArray[Any]:
    """Each frame's value `frames` later (earlier, if negative), held at the ends."""
    return values.take(np.arange(len(values)) + frames, axis=0, mode="clip")


def runs(flags: Bools) -> list[tuple[int, int]]:
    """The first and last index of each unbroken run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), (edges[1::2] - 1).tolist(), strict=True))


def stretches(values: NDArray[Any]) -> list[tuple[int, int]]:
    """The first and last index of each run of equal values."""
    changes = (np.flatnonzero(values[1:] != values[:-1]) + 1).tolist()
    ends = [*changes, len(values)]
    return [(first, end - 1) for first, end in zip([0, *changes], ends, strict=True) if end > first]


def latest(flags: Bools) -> Ints:
    """For each index, the last one up to it that is flagged, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))


def sigmoid(values: Floats) -> Floats:
    curve: Floats = 0.5 + 0.5 * np.tanh(0.5 * values)
    return curve
