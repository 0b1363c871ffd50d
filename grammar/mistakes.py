"""What is wrong in a `.play` file, and where. Checking goes on after a mistake, to find them all."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from engine.errors import PlayscribeError, printable

Item = TypeVar("Item")
Value = TypeVar("Value")


@dataclass(frozen=True, order=True)
class Place:
    file: str
    line: int
    column: int = 1
    length: int = 1
    source: str = field(default="", compare=False, repr=False)

    def through(self, last: "Place") -> "Place":
        return replace(self, length=last.column + last.length - self.column)

    def error(self, message: str) -> "MistakeError":
        return MistakeError([Mistake(self, message)])


@dataclass(frozen=True, order=True)
class Mistake:
    place: Place
    message: str

    def __str__(self) -> str:
        place = self.place
        shown = place.source.strip()
        before = place.column - 1 - (len(place.source) - len(place.source.lstrip()))
        lines = [f"{place.file}, line {place.line}: {self.message}"]
        lines += [f"    {shown}", f"    {' ' * before}{'^' * place.length}"] if shown else []
        return "\n".join(map(printable, lines))


class MistakeError(PlayscribeError):
    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        self.mistakes = list(mistakes)

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


class Mistakes:
    """One for each place. A line that could not be read gets no further complaint about its meaning."""

    def __init__(self) -> None:
        self._found: dict[Place, Mistake] = {}
        self._unreadable: set[tuple[str, int]] = set()

    def add(self, place: Place, message: str, unreadable: bool = False) -> None:
        if (place.file, place.line) not in self._unreadable:
            self._found.setdefault(place, Mistake(place, message))
        if unreadable:
            self._unreadable.add((place.file, place.line))

    def take_over(self, others: "Mistakes") -> None:
        self._found |= others._found
        self._unreadable |= others._unreadable

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except MistakeError as error:
            for mistake in error.mistakes:
                self.add(mistake.place, mistake.message)

    def __contains__(self, place: Place) -> bool:
        return place in self._found

    def __iter__(self) -> Iterator[Mistake]:
        return iter(sorted(self._found.values()))

    def refuse(self) -> None:
        if self._found:
            raise MistakeError(self)


def each(convert: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
    """All the items converted, or else the mistakes in all of them."""
    values, mistakes = [], []
    for item in items:
        try:
            values.append(convert(item))
        except MistakeError as error:
            mistakes += error.mistakes
    if mistakes:
        raise MistakeError(dict.fromkeys(mistakes))
    return values
