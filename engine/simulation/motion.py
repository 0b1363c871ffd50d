"""One tick: kicks, runs, the ball's roll, and who gets it."""

import numpy as np

from engine.arrays import Ints, Places, shortened
from engine.match import NOBODY, RATE, Contact, frames_in
from engine.simulation import referee
from engine.simulation.world import Call, Orders, World

CARRYING = 0.7  # of the top speed, with the ball
AT_FEET = 0.5  # of the distance of control
BODY = 0.6  # metres across, or a reach if that is less
RUN_OFF = -3.0  # reaches inside the lines
AIM = 0.06  # the spread of the hardest kick's velocity, as a share of it; half that for a soft one
FUMBLE = 0.5  # the chance of missing an opponent's hardest kick
TACKLE, FOUL = 0.04, 0.025  # chances in each frame, for an opponent who can reach the ball
POKED = 0.4  # the share of tackles that only knock the ball away
FOLLOW_THROUGH, BEATEN = frames_in(0.3), frames_in(0.8)


def kick(world: World, orders: tuple[Orders, Orders]) -> None:
    """It also marks this frame's touches, which is why a frame is recorded between this and `move`."""
    first = world.held_by(0)
    velocity = np.where(first, orders[0].kick, orders[1].kick)
    allowed = (world.holder != NOBODY) & (world.live | (world.since_call >= referee.WHISTLE))
    kicks = allowed & np.isfinite(velocity)
    touched = np.flatnonzero(kicks | (allowed & world.live))
    where = touched, world.holder[touched]
    world.touches[where] = np.maximum(world.touches[where], Contact.KICK)
    if not len(games := np.flatnonzero(kicks & ~(world.caught & world.live))):
        return
    hardest = world.fixture.physics.hardest_kick
    struck, slips = shortened(velocity[games], hardest), world.rng.standard_normal((2, len(games)))
    spread = AIM * (1 + (np.abs(struck) / hardest) ** 4) / 2
    world.ball_velocity[games] = struck * (1 + spread * (slips[0] + 1j * slips[1]))
    world.meant_for[games] = np.where(first, orders[0].meant_for, orders[1].meant_for)[games]
    referee.note_kicks(world, games)
    world.recovering[games, world.holder[games]] = FOLLOW_THROUGH
    world.holder[games], world.since_touch[games] = NOBODY, 0


def move(world: World, orders: tuple[Orders, Orders]) -> None:
    before = world.ball.copy()
    world.frame += 1
    world.since_touch += 1
    world.touches[:], world.recovering = 0, np.maximum(world.recovering - 1, 0)
    referee.move_on(world)
    _run(world, np.concatenate([each.runs for each in orders], axis=1))
    _roll(world)
    _contest(
        world, np.where(world.live & (world.holder == NOBODY) & (world.since_touch > 1), before, world.ball)
    )
    referee.judge_lines(world, before)


def _run(world: World, wanted: Places) -> None:
    fixture, physics = world.fixture, world.fixture.physics
    carries = np.arange(len(fixture.players)) == world.holder[:, None]
    if not world.live.all():
        intruding = referee.lawful(world, world.places) - world.places
        wanted = np.where(
            np.abs(intruding) > 1e-6, shortened(2 * RATE * intruding, physics.top_speed), wanted
        )
        wanted = wanted * ~(carries & ~world.live[:, None])
    apart, body = world.places[:, :, None] - world.places[:, None], min(BODY, fixture.league.reach)
    gaps = np.abs(apart)
    wanted = wanted + (apart * (np.maximum(body - gaps, 0) / (gaps + 1e-6))).sum(axis=2) * RATE / 2
    ahead = world.places + wanted / 2
    wanted = wanted + 2 * (referee.on_pitch(world, ahead, RUN_OFF) - ahead)
    wanted = shortened(wanted, physics.top_speed * np.where(carries, CARRYING, 1))
    world.velocities = world.velocities + shortened(wanted - world.velocities, physics.acceleration / RATE)
    world.places = world.places + world.velocities / RATE


def _roll(world: World) -> None:
    games = np.flatnonzero((world.holder != NOBODY) & world.live)
    place, velocity = (each[games, world.holder[games]] for each in (world.places, world.velocities))
    feet = AT_FEET * world.fixture.control
    carried = place + shortened(world.ball[games] + 2 * velocity / RATE - place, feet)
    world.ball_velocity[games] = (referee.on_pitch(world, carried, 0.05) - world.ball[games]) * RATE
    world.ball = world.ball + world.ball_velocity / RATE
    world.ball_velocity = world.ball_velocity * world.fixture.physics.ball_keeps


def _contest(world: World, before: Places) -> None:
    """A loose ball can be taken anywhere on its way from `before`."""
    fixture, live, step = world.fixture, world.live[:, None], (world.ball - before)[:, None]
    along = ((world.places - before[:, None]) * step.conj()).real / (np.abs(step) ** 2 + 1e-9)
    in_reach_now = np.abs(world.places - world.ball[:, None]) <= fixture.controls
    met = before[:, None] + step * np.where(in_reach_now, 1, along.clip(0, 1))
    gaps = np.abs(world.places - met)
    able = (gaps <= fixture.controls) & (world.recovering == 0) & (referee.on_pitch(world, met, 0) == met)
    if not able.any():
        return
    ours, is_held = fixture.team_of == world.owner[:, None], (world.holder != NOBODY)[:, None]
    pace = np.abs(world.ball_velocity)[:, None] / fixture.physics.hardest_kick
    meant = world.meant_for[:, None]
    lets_run = (meant != NOBODY) & (meant != np.arange(len(fixture.players))) & (pace > 0.2)
    luck = world.rng.random(gaps.shape)
    duel = luck * np.array(fixture.grips)[world.owner, None]
    loose = np.where(ours, ~lets_run, luck > FUMBLE * pace / (1 + fixture.keepers))
    takes = np.arange(len(fixture.players)) == referee.takers(world)[:, None] if not live.all() else False
    restarts = takes & ~is_held & (world.call < Call.DROP_BALL)[:, None]
    able &= np.where(live, np.where(is_held, ~ours & (duel < TACKLE + FOUL), loose), restarts)
    if not fixture.contested:
        able &= ~is_held & (~live | (meant == np.arange(len(fixture.players))))
    games = np.flatnonzero(able.any(axis=1))
    if len(games):
        players = np.where(able, gaps + np.abs(met - before[:, None]), np.inf)[games].argmin(axis=1)
        world.ball[games] = met[games, players]
        fouls = is_held[games, 0] & (duel[games, players] < FOUL)
        referee.whistle(world, games[fouls], Call.FOUL_CHARGE, fixture.team_of[players[fouls]])
        _take(world, games[~fouls], players[~fouls])


def _take(world: World, games: Ints, players: Ints) -> None:
    loser, from_opponent = world.holder[games], world.owner[games] != world.fixture.team_of[players]
    tackled, live = loser != NOBODY, world.live[games]
    world.recovering[games[tackled], loser[tackled]] = BEATEN
    world.touches[games[tackled], players[tackled]] = Contact.TACKLE
    world.holder[games] = world.last[games] = players
    world.since_touch[games], world.meant_for[games] = 0, NOBODY
    referee.judge_touches(world, games[live], players[live], from_opponent[live])
    poked = tackled & (world.rng.random(len(games)) < POKED)
    if len(games := games[poked]):
        way = world.fixture.signs[players[poked]] * np.exp(1j * world.rng.normal(0, 1, len(games)))
        world.ball_velocity[games] = way * world.fixture.league.pass_speed * world.rng.random(len(games))
        world.holder[games], world.recovering[games, players[poked]] = NOBODY, FOLLOW_THROUGH
