"""Worlds to begin from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Places, shortened
from engine.league import League
from engine.match import NOBODY, RATE, Player, attack_sign
from engine.simulation import referee
from engine.simulation.game import Film
from engine.simulation.style import Style
from engine.simulation.world import Call, Fixture, World

LEAD_IN = RATE  # frames


def fixture_of(league: League, styles: Sequence[Style], teams: tuple[str, str]) -> Fixture:
    """The physics are the second team's, which is the opponent."""
    players = (
        Player(team, post.id, post.keeper) for team, style in enumerate(styles) for post in style.posts
    )
    return Fixture(
        league, styles[1].physics, teams, tuple(players), (styles[0].knack.grip, styles[1].knack.grip)
    )


def usual_places(league: League, styles: Sequence[Style], ball: Places, owner: int) -> Places:
    """`(game, player)`"""
    has_ball = (np.full(len(ball), team == owner) for team in (0, 1))
    return np.hstack([style.places(league, team, ball, next(has_ball)) for team, style in enumerate(styles)])


def homes_of(league: League, styles: Sequence[Style]) -> Places:
    """`(player,)` each one's usual place from the middle of the team."""
    both = (
        style.places(league, team, np.zeros(2, complex), np.arange(2) > 0)
        for team, style in enumerate(styles)
    )
    return np.concatenate([(places - places.mean(axis=1, keepdims=True)).mean(axis=0) for places in both])


def at_restart(
    fixture: Fixture, rng: np.random.Generator, places: Places, ball: Places, call: Call, team: int
) -> World:
    """Anyone who may not stand where they do is moved, and the taker is put at the ball."""
    games = len(ball)
    holder, last, calls, teams = (np.full(games, value) for value in (NOBODY, 0, call, team))
    world = World(fixture, rng, places + 0j, 0j * places, ball + 0j, 0j * ball, holder, last, calls, teams)
    world.holder = referee.takers(world)
    world.last = world.holder.copy()
    world.places[world.games, world.holder] = ball - attack_sign(team) * fixture.control / 2
    world.places = referee.lawful(world, world.places)
    return world


def at_kick_off(fixture: Fixture, styles: Sequence[Style], rng: np.random.Generator) -> World:
    ball = np.zeros(1, complex)
    return at_restart(fixture, rng, usual_places(fixture.league, styles, ball, 0), ball, Call.KICK_OFF, 0)


class Start(NamedTuple):
    """The first frame of a game, after those that show how everything was moving."""

    film: Film
    holder: int
    last: int


def under_way(
    fixture: Fixture, rng: np.random.Generator, starts: Sequence[Start]
) -> tuple[World, list[Film]]:
    """A game for each start, and the frames before."""
    film = Film(*(np.stack(each, axis=1) for each in zip(*(start.film for start in starts), strict=True)))
    *earlier, now = (Film(*frame) for frame in zip(*film, strict=True))
    span, physics = fixture.league.ball_blur, fixture.physics
    places, ball = now.places.astype(complex), now.ball.astype(complex)
    velocities = shortened((places - earlier[-span].places) * RATE / span, physics.top_speed)
    rolling = shortened((ball - earlier[-span].ball) * RATE / span * physics.ball_keeps, physics.hardest_kick)
    holder, last = np.array([start[1:] for start in starts]).T
    state = (
        rolling * (now.call == Call.PLAY_ON),
        holder,
        last,
        now.call.astype(int),
        now.called_for.astype(int),
    )
    return World(fixture, rng, places, velocities, ball, *state), earlier


def arriving(places: Places, velocities: Places, holder: int, call: Call, team: int) -> Start:
    """As if everybody had been running so for a while."""
    track = places - np.arange(LEAD_IN, -1, -1)[:, None] * velocities / RATE
    calls = (np.full(len(track), value, np.int8) for value in (call, team))
    return Start(Film(track, track[:, holder], np.zeros(track.shape, np.int8), *calls), holder, holder)
