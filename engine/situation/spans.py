"""Stretches of frames over which one word holds."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from engine.arrays import Ints, stretches

Word = TypeVar("Word")
UNKNOWN = -1


class Span(NamedTuple, Generic[Word]):
    start: int
    end: int  # included
    word: Word


def spans_of(codes: Ints, words: Sequence[Word], start: int) -> list[Span[Word]]:
    """`codes` are indices into `words`, or `UNKNOWN`, for the frames from `start` on."""
    return [Span(start + a, start + b, words[codes[a]]) for a, b in stretches(codes) if codes[a] != UNKNOWN]
