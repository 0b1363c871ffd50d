"""Play games on, and keep what happened."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

import numpy as np

from engine.arrays import Ints, Places, as_xy, stretches
from engine.match import RATE, Match, Spell, count_goals
from engine.readers.rcss.referee import find_spells
from engine.simulation import motion
from engine.simulation.world import Call, Fixture, Team, World
from engine.threads import new_threads
from engine.vocabulary import Opening

Job = TypeVar("Job")
Done = TypeVar("Done")
NO_SIDE = (Call.PLAY_ON, Call.DROP_BALL)


def mode_of(call: Call, team: int) -> str:
    return call.name.lower() + ("" if call in NO_SIDE else ("_l", "_r")[team])


class Film(NamedTuple):
    """`(frame, ...)` of one game, or `(game, ...)` of one frame."""

    places: Places
    ball: Places
    touches: Ints
    call: Ints
    called_for: Ints

    def part(self, frames: slice) -> "Film":
        return Film._make(values[frames] for values in self)

    @property
    def modes(self) -> list[tuple[int, str]]:
        """As the 2D server would call them, each with its first frame."""
        sides = np.where(np.isin(self.call, NO_SIDE), 0, 1 + self.called_for)
        return [
            (first, mode_of(Call(self.call[first]), sides[first] - 1))
            for first, _ in stretches(3 * self.call + sides)
        ]


@dataclass
class Game:
    world: World
    teams: tuple[Team, Team]
    frames: list[Film] = field(default_factory=list)

    def tick(self) -> None:
        world = self.world
        orders = self.teams[0](world, 0), self.teams[1](world, 1)
        calls = world.call.astype(np.int8), world.called_for.astype(np.int8)
        motion.kick(world, orders)
        places = world.places.astype(np.complex64), world.ball.astype(np.complex64)
        self.frames.append(Film(*places, world.touches.copy(), *calls))
        motion.move(world, orders)

    def play(self, frames: int) -> list[Film]:
        """All of each game so far."""
        for _ in range(frames):
            self.tick()
        return films_of(self.frames)


def side_by_side(work: Callable[[Job], Done], jobs: Sequence[Job]) -> list[Done]:
    """Threads will do, since most of a tick is spent in the network, outside Python."""
    with new_threads() as threads:
        return list(threads.map(work, jobs))


def films_of(frames: Sequence[Film]) -> list[Film]:
    fields = [np.stack(values, axis=1) for values in zip(*frames, strict=True)]
    return [Film(*(values[game] for values in fields)) for game in range(len(fields[0]))]


def _from_hands(fixture: Fixture, film: Film, spell: Spell) -> Spell:
    """A film that begins with the keeper holding the ball does not show the catch."""
    taker = int(film.touches[spell.start].argmax())
    in_own_box = fixture.league.in_box(as_xy(-fixture.signs[taker] * film.ball[[spell.start]]))[0]
    is_held = spell.opening is Opening.FREE_KICK and fixture.keepers[taker] and in_own_box
    return replace(spell, opening=Opening.KEEPER_BALL) if is_held else spell


def as_match(fixture: Fixture, films: Sequence[Film], lead_in: int = 0) -> Match:
    """Each film is a period. Its first `lead_in` frames only show how everything was moving."""
    spells: list[Spell] = []
    start = 0
    for film in films:
        played = film.part(slice(lead_in, None))
        frames, first = np.arange(len(played.ball)), start + lead_in
        found = find_spells(played.modes, frames, np.ones_like(frames), played.touches)
        found = tuple(
            _from_hands(fixture, played, spell) if not index else spell for index, spell in enumerate(found)
        )
        spells += [replace(spell, start=spell.start + first, end=spell.end + first) for spell in found]
        start += len(film.ball)
    whole, lengths = Film(*map(np.concatenate, zip(*films, strict=True))), [len(film.ball) for film in films]
    return Match(
        league=fixture.league,
        teams=fixture.teams,
        players=fixture.players,
        time=np.concatenate([np.arange(length) - lead_in for length in lengths]) / RATE,
        period=np.repeat(np.arange(len(films)) + 1, lengths),
        positions=as_xy(whole.places),
        ball=as_xy(whole.ball),
        spells=tuple(spells),
        score=count_goals(tuple(spells)),
        contacts=whole.touches,
        contacts_complete=True,
        finished=len(films) == 1,
    )
