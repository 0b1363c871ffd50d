"""The laws: goals, the ball out of play, offside, fouls, and how play restarts."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, Places, as_xy, heading_of
from engine.league import League
from engine.match import NOBODY, Contact, attack_sign, frames_in
from engine.simulation.world import Call, Fixture, World

WHISTLE = frames_in(2)  # a restart cannot be taken sooner
PATIENCE = frames_in(30)  # after which the ball is dropped
DISTANCE = 9.15  # metres on a full-size pitch that opponents keep at a restart
PENALTY_SPOT = 11.0
NO_OFFSIDE = (Call.KICK_IN, Call.CORNER_KICK, Call.GOAL_KICK)


def whistle(world: World, games: Bools | Ints, call: Call | Ints, team: Ints) -> None:
    world.call[games], world.called_for[games] = call, team
    world.since_call[games], world.holder[games], world.meant_for[games] = 0, NOBODY, NOBODY
    world.ball_velocity[games], world.offside[games], world.recovering[games] = 0, False, 0


def judge_lines(world: World, before: Places) -> None:
    """`before` is where the ball was a frame ago."""
    league, ball = world.fixture.league, world.ball
    beyond = np.abs(as_xy(ball)) - league.half_size
    if not len(out := np.flatnonzero(world.live & (beyond > 0).any(axis=1))):
        return
    step = ball[out] - before[out]
    overshoot = (beyond[out] / np.maximum(np.abs(as_xy(step)), 1e-6)).clip(max=1)
    crossing, at_end = ball[out] - step * overshoot.max(axis=1), overshoot.argmax(axis=1) == 0
    attackers, others = (crossing.real < 0).astype(int), 1 - world.owner[out]
    scored = at_end & (np.abs(crossing.imag) < league.goal_width / 2)
    call = np.select([~at_end, others == attackers], [Call.KICK_IN, Call.CORNER_KICK], Call.GOAL_KICK)
    _award(world, out[~scored], call[~scored], others[~scored], crossing[~scored])
    whistle(world, out[scored], Call.GOAL, attackers[scored])
    world.score[out[scored], attackers[scored]] += 1


def on_pitch(world: World, places: Places, margin: float = 0.5) -> Places:
    """Brought `margin` reaches inside the lines."""
    x, y = world.fixture.league.half_size - margin * world.fixture.league.reach
    return np.asarray(places.real.clip(-x, x) + 1j * places.imag.clip(-y, y))


def offside_line(world: World, team: int) -> Floats:
    """`(game,)` as that team sees the pitch; out of reach in a league without the law."""
    fixture, sign = world.fixture, attack_sign(team)
    depths = np.sort(sign * world.places[:, fixture.squads[1 - team]].real, axis=1)
    if not fixture.league.offside or depths.shape[1] < 2:
        return np.full(len(depths), fixture.league.length)
    line: Floats = np.maximum(depths[:, -2], np.maximum(sign * world.ball.real, 0))
    return line


def note_kicks(world: World, games: Ints) -> None:
    """A kick ends a restart, and fixes who is offside."""
    fixture = world.fixture
    for team, squad in enumerate(fixture.squads):
        beyond = attack_sign(team) * world.places[games, squad].real > offside_line(world, team)[games, None]
        applies = (fixture.team_of[world.holder[games]] == team) & ~np.isin(world.call[games], NO_OFFSIDE)
        world.offside[games, squad] = beyond & applies[:, None]
    _play_on(world, games[~world.live[games]])


def _play_on(world: World, games: Ints | Bools) -> None:
    world.restarted[games], world.since_call[games] = world.call[games], 0
    world.call[games], world.caught[games] = Call.PLAY_ON, False


def judge_touches(world: World, games: Ints, players: Ints, from_opponent: Bools) -> None:
    """Of players who have just got to a loose ball in live play."""
    fixture, teams = world.fixture, world.fixture.team_of[players]
    offside = world.offside[games, players]
    world.offside[games] = False
    whistle(world, games[offside], Call.OFFSIDE, teams[offside])
    in_own_box = fixture.league.in_box(as_xy(-fixture.signs[players] * world.ball[games]))
    catches = fixture.keepers[players] & in_own_box & from_opponent & fixture.league.catching
    world.touches[games[catches], players[catches]] = Contact.CATCH
    world.caught[games[catches]] = True


def restart_spot(league: League, call: Call, near: Places) -> Places:
    """Where such a restart near that place is taken, by a team that attacks +x."""
    (x, y), left = league.half_size - league.reach / 2, np.where(near.imag < 0, -1j, 1j)
    spots = {
        Call.KICK_OFF: 0j * near,
        Call.KICK_IN: near.real.clip(-x, x) + left * y,
        Call.CORNER_KICK: x + left * y,
        Call.GOAL_KICK: league.box_depth / 3 - x + left * league.box_width / 4,
        Call.PENALTY_KICK: 0j * near + league.length / 2 - league.scaled(PENALTY_SPOT),
    }
    return np.asarray(spots.get(call, near.real.clip(-x, x) + 1j * near.imag.clip(-y, y)))


def _award(world: World, games: Ints, calls: Ints, teams: Ints, near: Places) -> None:
    whistle(world, games, calls, teams)
    for game, call, sign, place in zip(games, calls, attack_sign(teams), near, strict=True):
        world.ball[game] = sign * restart_spot(world.fixture.league, Call(call), sign * place)


def move_on(world: World) -> None:
    """From a goal, an offence or a catch to its restart, and from a restart that nobody takes to play."""
    world.since_call += 1
    if (caught := world.caught & world.live).any():
        whistle(world, caught, Call.FREE_KICK, world.owner[caught])
    if not (dead := ~world.live).any():
        return
    _play_on(world, dead & (world.since_call > np.where(world.call == Call.DROP_BALL, WHISTLE, PATIENCE)))
    if len(games := np.flatnonzero(world.call >= Call.GOAL)):
        league, team, call = world.fixture.league, 1 - world.called_for[games], world.call[games]
        in_box = league.in_box(as_xy(attack_sign(team) * world.ball[games]))
        cases = [call == Call.GOAL, (call == Call.FOUL_CHARGE) & in_box]
        restart = np.select(cases, [Call.KICK_OFF, Call.PENALTY_KICK], Call.FREE_KICK)
        _award(world, games, restart, team, world.ball[games])


def lawful(world: World, places: Places) -> Places:
    """`(game, player)` the nearest places that the restart allows, or the same ones in live play."""
    call = np.where(world.caught & ~world.live, Call.GOAL_KICK, world.call)
    team, ball, taker = world.called_for[:, None], world.ball[:, None], takers(world)[:, None]
    return allowed_at(world.fixture, call[:, None], team, ball, taker, places)


def allowed_at(fixture: Fixture, call: Ints, team: Ints, ball: Places, taker: Ints, places: Places) -> Places:
    league, signs = fixture.league, fixture.signs
    defends, takes = fixture.team_of != team, np.arange(len(signs)) == taker
    # Each team is held back from the goal that it attacks, or else from the restart's.
    limit = np.where((call == Call.KICK_OFF) & ~takes, -league.reach, league.length)
    box_edge = league.length / 2 - league.box_depth - league.reach
    limit = np.where((call == Call.GOAL_KICK) & defends, box_edge, limit)
    places = places - signs * np.maximum(signs * places.real - limit, 0)
    way = attack_sign(team)
    waits = (call == Call.PENALTY_KICK) & ~takes & ~fixture.keepers
    places = places - waits * way * np.maximum(way * places.real - box_edge, 0)
    away, room = places - ball, league.scaled(DISTANCE)
    too_near = (call != Call.PLAY_ON) & (call != Call.DROP_BALL) & defends & (np.abs(away) < room)
    return np.where(too_near & ~fixture.keepers, ball + room * heading_of(away - 0.01 * signs), places)


def takers(world: World) -> Ints:
    """`(game,)` who would take the restart: whoever has the ball, or the nearest of those whose job it is."""
    fixture = world.fixture
    keepers_job = ((world.call == Call.GOAL_KICK) | world.caught)[:, None]
    handicap = 2 * (fixture.team_of != world.called_for[:, None]) + (fixture.keepers != keepers_job)
    nearest = (np.abs(world.places - world.ball[:, None]) + 1e3 * handicap).argmin(axis=1)
    return np.where(world.holder == NOBODY, nearest, world.holder)
