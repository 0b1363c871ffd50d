"""A team that moves and passes as the network predicts. The simulator's skills carry that out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from engine.arrays import Bools, Floats, Ints, Places, as_places, as_xy, heading_of, shortened, sigmoid
from engine.match import NOBODY, RATE, attack_sign, frames_in
from engine.simulation import referee, skills
from engine.simulation.game import Film
from engine.simulation.starts import homes_of
from engine.simulation.style import Style
from engine.simulation.world import NO_KICK, Call, Orders, World
from engine.vocabulary import BALL_ACTIONS, DIRECTIONS
from perception.live import Answer, Glance, Watcher
from perception.model import Model
from perception.scene import HORIZON

DRIBBLE, PASS, SHOOT = map(BALL_ACTIONS.index, ("dribble", "pass", "shoot"))
SET_UP = frames_in(4)  # a restart waits this long for the players, and a kick-off twice as long
COMPASS = np.exp(-2j * np.pi * np.arange(len(DIRECTIONS)) / len(DIRECTIONS))
NINE_WAYS = np.append(0, COMPASS)
RESOLVE, FURTHER = 0.9, 1.5  # a first forecast's weight, and how many times as far it leads by ARRIVAL
ARRIVAL, FADING = frames_in(5), frames_in(9)
STEADINESS = 0.95  # how much of a player's whim lasts from one tick to the next
NINE_WAY_PACE = 0.5  # of the top speed: the nine moves say nothing of how fast
WHIM = 0.67  # of a movement's spread
DISCIPLINE = 0.3  # the pull of a player's place in the formation
EASE = 0.4  # of the greatest acceleration, for a player who is not going for the ball
DRIBBLING, TO_GOAL, SWERVE = 0.55, 0.15, 0.5  # shares of the top speed
LEAD, RUN_ON = 0.7, 0.5  # of the receiver's run, and of a sprint forward
FORWARD = 8  # the log odds of a pass for each pitch's length that it gains
CAUTION = 0.2  # of their speed that opponents are feared more, for each factor of e in the team's grip
HURRY = 4  # times as likely to pass with an opponent near
SHOOTING, OPEN_GOAL = (
    0.3,
    0.6,
)  # chances a tick: when the network is sure of a shot, and when nobody can stop it


class Mind:
    """One look a tick, which both teams share if they have the same model."""

    def __init__(self, model: Model, world: World, homes: Places) -> None:
        """`homes` are the players' usual places from the middle of their teams, or NaN."""
        fixture, shape = world.fixture, world.places.shape
        self._watcher, self._frame = Watcher(model, fixture.league, *shape), -1
        self._sides, self._keepers = (
            np.broadcast_to(fixture.signs, shape),
            np.broadcast_to(1.0 * fixture.keepers, shape),
        )
        self._homes = as_xy(np.broadcast_to(homes, shape))

    def look(self, places: Places, ball: Places, live: Bools, restart: Ints) -> Answer:
        return self._watcher.see(
            Glance(
                as_xy(places), as_xy(ball), self._sides, self._keepers, self._homes, 1.0 * live, 1.0 * restart
            )
        )

    def watch(self, world: World, places: Places, ball: Places) -> Answer:
        """This tick, of which only those places are seen."""
        taken = (world.restarted != Call.PLAY_ON) & (world.restarted != Call.DROP_BALL)
        self._answer = self.look(places, ball, world.live, taken * attack_sign(world.called_for))
        self._frame = world.frame
        return self._answer

    def __call__(self, world: World) -> Answer:
        return self._answer if self._frame == world.frame else self.watch(world, world.places, world.ball)


@dataclass
class LearnedTeam:
    mind: Mind
    style: Style
    from_life: bool = False  # the game goes on from a real log
    nine_way: bool = False  # move by the nine moves, and not by the mixture of movements
    _whims: Floats | None = None  # (3, game, player) standard normal
    _bound_for: Places | None = None

    def __call__(self, world: World, team: int) -> Orders:
        fixture, answer, squad = world.fixture, self.mind(world), world.fixture.squads[team]
        posts = world.places.copy()
        posts[:, squad] = self.style.places(fixture.league, team, world.ball, world.owner == team)
        runs = self._runs(world, team, answer, posts)
        kick, meant_for = np.full(len(world.ball), NO_KICK), np.full(len(world.ball), NOBODY)
        if len(games := np.flatnonzero(world.held_by(team))):
            carriers = games, world.holder[games]
            runs[carriers] = _dribble(
                world, team, games, runs[carriers], answer.ball_actions[carriers], self.style.knack.urge
            )
            kick[games], meant_for[games] = self._kicks(world, team, games, answer, runs)
        runs = skills.go_for_ball(world, team, runs)
        if not world.live.all():
            runs = np.where(world.live[:, None], runs, skills.line_up(world, team, posts))
        return Orders(runs[:, squad], kick, meant_for)

    def _movements(self, world: World, answer: Answer) -> tuple[Places, Places]:
        """Each player's best guess, and a draw. The dice turn slowly, so that a run is seen through."""
        fresh = world.rng.standard_normal((3, *world.places.shape))
        kept = fresh if self._whims is None else STEADINESS * self._whims + np.sqrt(1 - STEADINESS**2) * fresh
        self._whims = pick, dx, dy = kept
        odds = answer.moves if self.nine_way else answer.weights
        drawn = (odds.cumsum(axis=2)[..., :-1] < sigmoid(1.7 * pick)[..., None]).sum(axis=2, keepdims=True)
        if self.nine_way:
            metres = world.fixture.signs * NINE_WAY_PACE * world.fixture.physics.top_speed * HORIZON / RATE
            return metres * NINE_WAYS[odds.argmax(axis=2)], metres * NINE_WAYS[drawn[..., 0]]
        mean, spread = (
            np.take_along_axis(each, drawn, 2)[..., 0] for each in (as_places(answer.means), answer.spreads)
        )
        return as_places(answer.forecast), self.style.knack.energy * (mean + WHIM * spread * (dx + 1j * dy))

    def _carrying_on(self, world: World, forecast: Places, way: Places) -> Places:
        """After a real moment, the forecast that was made from real play is the best, and fades slowly."""
        if self._bound_for is None:
            self._bound_for = world.places + forecast * FURTHER
        held = RESOLVE * max(1 - world.frame / FADING, 0)
        onward = (self._bound_for - world.places) * HORIZON / max(ARRIVAL - world.frame, 2 * RATE)
        free = min(world.frame / FADING, 1) ** 2
        return free * way + (1 - free) * (held * onward + (1 - held) * forecast)

    def _runs(self, world: World, team: int, answer: Answer, posts: Places) -> Places:
        fixture, sign = world.fixture, attack_sign(team)
        forecast, drawn = self._movements(world, answer)
        way = drawn + DISCIPLINE * (posts - world.places)
        runs = (self._carrying_on(world, forecast, way) if self.from_life else way) * RATE / HORIZON
        beyond = sign * (world.places + runs).real - referee.offside_line(world, team)[:, None]
        is_free = np.arange(len(fixture.players)) != world.holder[:, None]
        runs = runs - sign * np.maximum(beyond + fixture.league.stride / 2, 0) * is_free
        eased = world.velocities + shortened(
            runs - world.velocities, EASE * fixture.physics.acceleration / RATE
        )
        return np.where(is_free, eased, runs)

    def _kicks(
        self, world: World, team: int, games: Ints, answer: Answer, runs: Places
    ) -> tuple[Places, Ints]:
        call, live = world.call[games], world.live[games]
        actions, luck = answer.ball_actions[games, world.holder[games]], world.rng.random((2, len(games)))
        kicks, receivers, openness = self._passes(world, team, games, answer, runs)
        rivals = np.abs(world.places[games, world.fixture.squads[1 - team]] - world.ball[games, None])
        hurry = np.where(rivals.min(axis=1) < 2 * world.fixture.league.reach, HURRY, 1)
        passes = luck[0] < self.style.knack.haste / RATE * np.sqrt(actions[:, PASS]) * openness * hurry
        shots, room = skills.best_shot(world, games, team)
        chance = SHOOTING * actions[:, SHOOT] + OPEN_GOAL * sigmoid(3 * room / world.fixture.league.stride)
        shoots = np.isfinite(room) & (luck[1] < chance * self.style.knack.urge)
        is_set = world.since_call[games] >= SET_UP * (1 + (call == Call.KICK_OFF))
        shoots = np.where(
            live, shoots, is_set & ((call == Call.PENALTY_KICK) | (shoots & (call == Call.FREE_KICK)))
        )
        kick = np.select([shoots, np.where(live, passes, is_set)], [shots, kicks], NO_KICK)
        return kick, np.where(shoots, NOBODY, receivers)

    def _passes(
        self, world: World, team: int, games: Ints, answer: Answer, runs: Places
    ) -> tuple[Places, Ints, Floats]:
        """A pass drawn from the network's receivers, to feet or into space, and how open they are."""
        fixture, sign, league = world.fixture, attack_sign(team), world.fixture.league
        squad, rivals = fixture.squads[team], fixture.squads[1 - team]
        ball, holder, mates = world.ball[games], world.holder[games], np.tile(np.r_[squad], 2)
        on_way = LEAD * runs[games, squad]
        going = np.hstack([on_way, on_way / 3 + sign * RUN_ON * fixture.physics.top_speed])
        places = world.places[games][:, mates]
        kicks, targets = skills.pass_ahead(fixture, ball[:, None], places, going * world.live[games, None])
        ways = sign * (targets - ball[:, None])
        feared = skills.FEARED + CAUTION * np.log(self.style.knack.grip)
        threats = world.places[games, rivals], world.velocities[games, rivals]
        room = skills.room_for(fixture, ball, kicks, np.abs(ways), *threats, feared).min(axis=2)
        possible = (np.abs(ways) > 2.5 * league.reach) & (mates != holder[:, None])
        possible &= sign * places.real <= referee.offside_line(world, team)[games, None]
        possible &= referee.on_pitch(world, targets) == targets
        sectors = (ways[..., None] * COMPASS.conj()).real.argmax(axis=2)
        favoured = np.take_along_axis(answer.directions[games, holder], sectors, 1)
        likely, knack = answer.receive[games][:, mates] * np.sqrt(favoured), self.style.knack
        likely = likely * np.exp(
            (knack.range * np.abs(ways) + knack.urge * FORWARD * ways.real) / league.length
        )
        likely = likely * possible + 1e-12 * (mates != holder[:, None])
        odds = likely / likely.sum(axis=1, keepdims=True) * sigmoid(2 * room / league.stride)
        choice = (np.log(odds + 1e-30) + world.rng.gumbel(size=odds.shape)).argmax(axis=1)
        openness = np.minimum(2 * odds.sum(axis=1), 1) * possible.any(axis=1)
        return kicks[np.arange(len(games)), choice], mates[choice], openness


def learned_teams(
    models: Sequence[Model],
    styles: Sequence[Style],
    world: World,
    earlier: Sequence[Film] = (),
    from_life: bool = False,
) -> tuple[LearnedTeam, LearnedTeam]:
    """Both, once they have watched the `earlier` frames."""
    minds = {model: Mind(model, world, homes_of(world.fixture.league, styles)) for model in set(models)}
    for mind, frame in product(minds.values(), earlier):
        mind.look(frame.places, frame.ball, frame.call == Call.PLAY_ON, 0 * frame.call)
    return LearnedTeam(minds[models[0]], styles[0], from_life), LearnedTeam(
        minds[models[1]], styles[1], from_life
    )


def _dribble(world: World, team: int, games: Ints, runs: Places, actions: Floats, urge: float) -> Places:
    """The network's way, bent towards goal and round the nearest opponents."""
    fixture, ball, top = world.fixture, world.ball[games], world.fixture.physics.top_speed
    away = ball[:, None] - world.places[games, fixture.squads[1 - team]]
    swerve = (heading_of(away) * np.exp(-np.abs(away) / (2 * fixture.league.reach))).sum(axis=1)
    to_goal = urge * heading_of(attack_sign(team) * fixture.league.length / 2 - ball)
    way = heading_of(runs / top + TO_GOAL * to_goal)
    way = heading_of(way * (1 + 1j * SWERVE * (swerve * way.conj()).imag) + TO_GOAL * to_goal)
    return way * top * (DRIBBLING + actions[:, DRIBBLE] / 2) * min(np.sqrt(urge), 1)
