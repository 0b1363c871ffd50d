"""A learned team for other simulators: shown the world on each tick, it answers, and it looks only back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import lap
import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Places, as_places, as_xy, shortened
from engine.errors import PlayscribeError
from engine.match import NOBODY, RATE
from engine.simulation.starts import fixture_of, homes_of, usual_places
from engine.simulation.world import RESTART_CALLS, Call, World
from engine.vocabulary import BALL_ACTIONS, Opening
from explain.authoring import open_playbook
from explain.options import PlaybookOptions, Source, refuse_unknown
from explain.selection import known
from explain.simulating.sides import Side, checked_seed, choose_league
from perception.live import Answer
from perception.scene import UNDER_CONTROL
from perception.team import LearnedTeam, Mind
from playbook.spotting import PlayUnderWay, Spotter

RESTARTS = {**{str(opening): call for opening, call in RESTART_CALLS.items()}, "kick_in": Call.KICK_IN}
MOST_PLAYERS = 30  # of a team


@dataclass(frozen=True)
class WorldState:
    """Metres from the centre spot, with the `Opponent`'s own team attacking +x and +y on its left.

    Each team's keeper comes first, and the players keep their order. What is not seen is NaN.
    """

    ball: ArrayLike  # (xy,)
    own: ArrayLike  # (player, xy)
    others: ArrayLike
    restart: str | None = None  # such as "corner", until it is taken
    own_restart: bool = False


@dataclass(frozen=True)
class Decision:
    """Players are indices into the state's `own`."""

    velocities: Floats  # (player, xy) to run at, in metres a second
    forecast: Floats  # (player, xy) where each is expected in 3 s
    ball_actions: tuple[str, ...]  # each one's likeliest within 2 s
    kicker: int | None  # who plays the ball now
    kick: tuple[float, float] | None  # its velocity
    receiver: int | None  # None for a shot
    intentions: tuple[str | None, ...]  # None for the keeper, and for whoever is not seen
    certainty: Floats  # (player,) each intention's probability
    play: PlayUnderWay | None
    threat: float  # that the own team takes the ball into the penalty area
    their_threat: float
    chance: float  # that it shoots
    their_chance: float


class Opponent:
    """Call it ten times a second with a `WorldState`. The playbook is for naming the play under way."""

    def __init__(
        self,
        model: Source | None = None,
        *,
        league: str | None = None,
        pitch: tuple[float, float] | None = None,
        seed: int = 0,
        **options: Unpack[PlaybookOptions],
    ) -> None:
        refuse_unknown(options, PlaybookOptions)
        side = Side.of(model)
        self._model, self._seed, self.league = (
            side.model,
            checked_seed(seed),
            choose_league(league, [side], pitch),
        )
        self._plays = open_playbook(options, self._model.words).plays
        _ = self._model.live_session  # so that the first tick does not wait for it
        self.reset()

    def reset(self) -> None:
        """Forget the game so far."""
        self._world: World | None = None

    def __call__(self, state: WorldState) -> Decision:
        ball, own, others = _checked(state, self.league.length)
        world = self._world = self._world or self._begin(ball, own, others)
        if (len(own), len(others)) != tuple(squad.stop - squad.start for squad in world.fixture.squads):
            raise PlayscribeError("the number of players has changed; give NaN for one who left, or reset()")
        places = np.concatenate([own, others])[None]
        self._follow(world, places, ball, state)
        answer = self._team.mind.watch(world, places, ball)
        orders = self._team(world, 0)
        if kicks := bool(world.held_by(0)[0] and np.isfinite(orders.kick[0])):
            world.meant_for = orders.meant_for
        play = self._spotter.see(world, places[0], ball[0], answer.intentions[0])
        squad, kick = world.fixture.squads[0], shortened(orders.kick, world.fixture.physics.hardest_kick)[0]
        return Decision(
            as_xy(shortened(orders.runs[0], world.fixture.physics.top_speed) * np.isfinite(own)),
            as_xy(own) + answer.forecast[0, squad],
            tuple(BALL_ACTIONS[index] for index in answer.ball_actions[0, squad].argmax(axis=1)),
            int(world.holder[0]) if kicks else None,
            (float(kick.real), float(kick.imag)) if kicks else None,
            int(orders.meant_for[0]) if kicks and orders.meant_for[0] != NOBODY else None,
            *self._intentions(answer, own),
            play,
            *(float(each) for rating in (answer.threat, answer.chance) for each in rating[0]),
        )

    def _intentions(self, answer: Answer, own: Places) -> tuple[tuple[str | None, ...], Floats]:
        odds = answer.intentions[0, : len(own)]
        chosen, tagged = self._model.choose_live(odds), np.isfinite(own) & (np.arange(len(own)) > 0)
        words = tuple(
            self._model.words[word] if is_tagged else None
            for word, is_tagged in zip(chosen, tagged, strict=True)
        )
        return words, odds[np.arange(len(own)), chosen] * tagged

    def _begin(self, ball: Places, own: Places, others: Places) -> World:
        """Each player takes the post of the model's formation that is nearest."""
        league, style, styles = self.league, self._model.style_in(self.league), []
        for team, places in enumerate((own, others)):
            posts = style.places(league, team, np.nan_to_num(ball), np.array([False]))[0, 1:]
            offsets = np.nan_to_num(
                places[1:] - np.nan_to_num(places[1:]).sum() / max(np.isfinite(places[1:]).sum(), 1)
            )
            costs = (
                np.abs(
                    offsets[:, None]
                    - np.tile(posts - posts.mean(), MOST_PLAYERS)[: max(len(posts), len(offsets))]
                )
                ** 2
            )
            chosen = [0, *(lap.lapjv(costs.astype(float), extend_cost=True)[1] % len(posts) + 1)]
            styles.append(
                replace(style, posts=[replace(style.posts[post], id=str(n)) for n, post in enumerate(chosen)])
            )
        fixture, ball = fixture_of(league, styles, ("own", "others")), np.nan_to_num(ball) + 0j
        places = np.concatenate([own, others])[None]
        places = np.where(np.isfinite(places), places, usual_places(league, styles, ball, 0))
        holder, last, call, called_for = (
            np.array([value]) for value in (NOBODY, np.abs(places - ball).argmin(), Call.PLAY_ON, 0)
        )
        world = World(
            fixture,
            np.random.default_rng(self._seed),
            places,
            0 * places,
            ball,
            0 * ball,
            holder,
            last,
            call,
            called_for,
        )
        homes = np.where(fixture.team_of == 0, homes_of(league, styles), complex(np.nan, np.nan))
        self._team, self._spotter = (
            LearnedTeam(Mind(self._model, world, homes), styles[0]),
            Spotter(self._plays, self._model.words),
        )
        return world

    def _follow(self, world: World, places: Places, ball: Places, state: WorldState) -> None:
        """What is not seen stays where it was."""
        fixture, league = world.fixture, world.fixture.league
        places, ball = (
            np.where(np.isfinite(places), places, world.places),
            np.where(np.isfinite(ball), ball, world.ball),
        )
        world.velocities = shortened((places - world.places) * RATE, fixture.physics.top_speed)
        rolling = (ball - world.ball) * RATE
        world.ball_velocity = rolling * fixture.physics.ball_keeps * (np.abs(rolling) < league.fastest_ball)
        world.places, world.ball, world.frame = places, ball, world.frame + 1
        call = RESTARTS[known("restart", state.restart, RESTARTS)] if state.restart else Call.PLAY_ON
        if call != world.call[0]:
            world.restarted[0], world.call[0], world.since_call[0] = world.call[0], call, 0
        if call is not Call.PLAY_ON:
            world.called_for[0], world.caught[0] = not state.own_restart, state.restart == Opening.KEEPER_BALL
        world.since_call += 1
        gaps = np.abs(places - ball)[0] + league.length * (
            ~world.live & (fixture.team_of != world.called_for)
        )
        nearest = int(gaps.argmin())
        is_leaving = (
            nearest == world.last[0]
            and np.abs(rolling[0] - world.velocities[0, nearest]) > UNDER_CONTROL * league.pass_speed
        )
        world.holder[0] = nearest if gaps[nearest] <= fixture.control and not is_leaving else NOBODY
        world.holder[world.call == Call.DROP_BALL] = NOBODY
        if world.holder[0] not in (NOBODY, world.last[0]):
            world.last[0], world.meant_for[0] = nearest, NOBODY


def _checked(state: WorldState, length: float) -> Sequence[Places]:
    try:
        ball, own, others = (np.array(each, float) for each in ([state.ball], state.own, state.others))
    except (TypeError, ValueError) as error:
        raise PlayscribeError("the ball and each player must be a pair of numbers") from error
    for name, places in (("ball", ball), ("own", own), ("others", others)):
        if (
            places.ndim != 2
            or places.shape[1] != 2
            or (name != "ball" and not 2 <= len(places) <= MOST_PLAYERS)
        ):
            raise PlayscribeError(
                f"`{name}` must be x and y" + f" for 2 to {MOST_PLAYERS} players" * (name != "ball")
            )
        if (np.abs(places) > length).any():
            raise PlayscribeError(f"`{name}` is far off the pitch; give metres from the centre spot")
        places[np.isnan(places).any(axis=1)] = np.nan
    return [as_places(places).astype(complex) for places in (ball, own, others)]
