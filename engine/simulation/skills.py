"""What any team's players can do: run to a place, meet the ball, pass and shoot."""

import numpy as np

from engine.arrays import Floats, Ints, Places, as_xy, heading_of, shortened
from engine.match import NOBODY, RATE, attack_sign
from engine.simulation.referee import DISTANCE, lawful, offside_line, on_pitch, takers
from engine.simulation.world import Call, Fixture, World

AHEAD = np.array([*range(1, 12), 13, 15, 18, 21, 25, 30, 40, 60])  # frames at which a ball may be met
ON_ARRIVAL = 0.65  # of a firm pass, the speed that one should have left
FEARED = 0.75  # the share of their speed that a passer credits opponents with
REACTION = 1  # frames
EAGERNESS, KEEPING = 4, 15  # frames for a pass's receiver, and against a keeper who would leave the goal
POSTS = np.linspace(-0.42, 0.42, 5)  # where to aim, in goal widths


def run_to(fixture: Fixture, way: Places, frames: Floats | float = 3) -> Places:
    """The velocity that goes that way in so many frames, and leaves room to stop."""
    braking = np.sqrt(1.5 * fixture.physics.acceleration * np.abs(way))
    return shortened(way * RATE / np.maximum(frames, 1), np.minimum(braking, fixture.physics.top_speed))


def cover(fixture: Fixture, frames: Floats) -> tuple[Floats, Floats]:
    """Where a player can be by then: seconds of their present velocity, and the radius around that."""
    physics = fixture.physics
    seconds, turning = np.maximum(frames, 0) / RATE, physics.top_speed / physics.acceleration
    coasting = np.minimum(seconds, turning) * (1 - np.minimum(seconds, turning) / turning / 2)
    return coasting, physics.top_speed * (seconds - coasting)


def meetings(world: World) -> tuple[Floats, Floats, Places]:
    """`(game, player)` in how many frames each could get to the rolling ball, how late, and where."""
    fixture = world.fixture
    path = world.ball[:, None] + world.ball_velocity[:, None] * fixture.physics.rolled(AHEAD)
    coasting, radius = cover(fixture, AHEAD)
    drifted = world.places[..., None] + world.velocities[..., None] * coasting
    short = np.abs(path[:, None] - drifted) - 0.9 * radius - 0.5 * fixture.control
    short = short + 1e3 * (on_pitch(world, path, 0) != path)[:, None] * (AHEAD > 1)
    # Whoever cannot get there goes where they would miss it by least, and counts as late.
    soonest = np.where((short <= 0).any(axis=2), (short <= 0).argmax(axis=2), short.argmin(axis=2))
    late = np.maximum(short.min(axis=2), 0) * RATE / fixture.physics.top_speed + AHEAD[-1] * (
        short.min(axis=2) > 0
    )
    return AHEAD[soonest], late, np.take_along_axis(path, soonest, axis=1)


def meet(world: World, frames: Floats, place: Places) -> Places:
    """`(game, player)` velocities that get each there a little early."""
    coasting, _ = cover(world.fixture, frames)
    way = place - world.places - world.velocities * coasting
    return world.velocities * (coasting * RATE / frames) + 1.3 * way / np.maximum(
        frames / RATE - coasting, 0.05
    )


def pass_speed(fixture: Fixture, metres: Floats) -> Floats:
    physics = fixture.physics
    wanted = ON_ARRIVAL * fixture.league.pass_speed + metres * (1 - physics.ball_keeps) * RATE
    return np.minimum(wanted, physics.hardest_kick)


def pass_ahead(fixture: Fixture, ball: Places, receiver: Places, velocity: Places) -> tuple[Places, Places]:
    """The kick for a receiver who keeps that velocity, and where it meets them."""
    target = receiver
    for _ in range(2):
        metres = np.abs(target - ball)
        frames = fixture.physics.frames_to_roll(metres, pass_speed(fixture, metres))
        target = receiver + velocity * np.minimum(frames / RATE, 2.5)
    return heading_of(target - ball) * pass_speed(fixture, np.abs(target - ball)), target


def room_for(
    fixture: Fixture,
    ball: Places,
    kicks: Places,
    metres: Floats,
    rivals: Places,
    velocities: Places,
    pace: float = 1,
) -> Floats:
    """`(game, kick, rival)` the metres by which each rival falls short of a ball that goes that far."""
    heading, speed = heading_of(kicks)[..., None], np.abs(kicks)[..., None]
    offset, metres = (rivals - ball[:, None])[:, None] * heading.conj(), metres[..., None]
    first = np.minimum(speed / RATE, metres)
    least = np.array(np.inf)
    # A rival does best a little beyond the nearest point, or at the very end.
    for along in (np.clip(offset.real + 0.4 * np.abs(offset.imag), first, metres), metres):
        coasting, radius = cover(fixture, fixture.physics.frames_to_roll(along, speed) - REACTION)
        least = np.minimum(
            least, np.abs(offset + velocities[:, None] * heading.conj() * coasting - along) - pace * radius
        )
    room: Floats = least - fixture.control
    return room


def best_shot(world: World, games: Ints, team: int) -> tuple[Places, Floats]:
    """The kick, and by how many metres it beats the defence. Out of range, it beats nobody."""
    fixture, ball, rivals = world.fixture, world.ball[games], world.fixture.squads[1 - team]
    league, hardest = fixture.league, fixture.physics.hardest_kick
    ways = attack_sign(team) * league.length / 2 + 1j * POSTS * league.goal_width - ball[:, None]
    kicks, metres = heading_of(ways) * hardest, np.abs(ways)
    room = room_for(
        fixture, ball, kicks, metres, world.places[games, rivals], world.velocities[games, rivals]
    )
    in_range = metres < min(
        0.85 * league.shot_range, 0.7 * float(fixture.physics.rolled(np.array(1e3))) * hardest
    )
    room = np.where(in_range, (room + fixture.control - fixture.controls[rivals]).min(axis=2), -np.inf)
    # Where none is in range, the middle one.
    return kicks[
        np.arange(len(games)), (np.maximum(room, -1e3) - 0.1 * np.abs(POSTS)).argmax(axis=1)
    ], room.max(axis=1)


def go_for_ball(world: World, team: int, runs: Places) -> Places:
    """`(game, player)` those runs, but whoever of the team is best placed goes for a ball that it lacks."""
    fixture, squad = world.fixture, world.fixture.squads[team]
    frames, late, places = meetings(world)
    is_meant, chasing = (
        np.arange(len(fixture.players)) == world.meant_for[:, None],
        meet(world, frames, places),
    )
    in_box = fixture.league.in_box(as_xy(-fixture.signs * places)) & (world.holder == NOBODY)[:, None]
    reluctance = late + world.recovering - EAGERNESS * is_meant + KEEPING * (fixture.keepers & ~in_box)
    where = world.games, squad.start + (frames + reluctance)[:, squad].argmin(axis=1)
    is_shot = (
        in_box
        & (fixture.signs * world.ball_velocity.real[:, None] < 0)
        & (world.meant_for == NOBODY)[:, None]
    )
    keeping = np.where(is_shot, chasing, run_to(fixture, _in_goal(world) - world.places))
    is_near = np.abs(world.ball - (2 * team - 1) * fixture.league.length / 2) < fixture.league.shot_range
    runs = np.where(fixture.keepers & ((world.owner != team) & is_near)[:, None], keeping, runs)
    runs[where] = np.where(world.held_by(team), runs[where], chasing[where])
    return runs


def _in_goal(world: World) -> Places:
    """`(game, player)` where a keeper stands, between the ball and the goal."""
    league = world.fixture.league
    goals = -world.fixture.signs * league.length / 2
    way = world.ball[:, None] - goals
    out = np.clip(np.abs(way) / 10, league.goal_width / 4, league.box_depth / 2)
    return np.asarray(goals + shortened(way, out))


def _defend_restart(world: World, team: int, places: Places) -> Places:
    """Those places, but with the attackers near goal marked, and the way to goal blocked."""
    fixture, league, squad = world.fixture, world.fixture.league, world.fixture.squads[team]
    goal, places = (2 * team - 1) * league.length / 2, np.where(fixture.keepers, _in_goal(world), places)
    attackers = np.column_stack([world.ball, world.places[:, fixture.squads[1 - team]]])
    in_range = (np.abs(attackers - goal) < league.shot_range) & (
        np.abs(attackers - world.ball[:, None]) > league.reach
    )
    in_range[:, 0] = np.abs(world.ball - goal) < league.shot_range
    gaps = np.where(np.arange(attackers.shape[1]) == 0, league.scaled(DISTANCE), 1.5 * league.reach)
    spots = attackers + shortened(-attackers + complex(goal), gaps)
    is_busy = np.tile(fixture.keepers[squad], (len(places), 1))
    for mark in np.flatnonzero(in_range.any(axis=0)):
        nearest = (np.abs(places[:, squad] - spots[:, [mark]]) + 1e3 * is_busy).argmin(axis=1)
        games = np.flatnonzero(in_range[:, mark] & ~is_busy[world.games, nearest])
        places[games, squad.start + nearest[games]], is_busy[games, nearest[games]] = spots[games, mark], True
    return places


def line_up(world: World, team: int, places: Places) -> Places:
    """`(game, player)` runs to those places for a restart, as far as the laws allow, and to the ball."""
    fixture, sign = world.fixture, attack_sign(team)
    # For a kick-off the team closes up into its own half, and keeps its shape.
    depth, half = sign * places.real + fixture.league.length / 2, fixture.league.length / 2
    squeeze = np.minimum(half / depth[:, fixture.squads[team]].max(axis=1), 1)
    places = places - sign * depth * ((1 - squeeze) * (world.call == Call.KICK_OFF))[:, None]
    places = np.where((world.called_for != team)[:, None], _defend_restart(world, team, places), places)
    beyond = sign * places.real + fixture.league.stride - offside_line(world, team)[:, None]
    places = places - sign * np.maximum(beyond, 0) * (world.call == Call.FREE_KICK)[:, None]
    takes = (np.arange(len(fixture.players)) == takers(world)[:, None]) & (world.call != Call.DROP_BALL)[
        :, None
    ]
    places = np.where(takes, world.ball[:, None], lawful(world, places))
    return run_to(fixture, places - world.places, np.where(takes, 3, 12))
