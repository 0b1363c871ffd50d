"""Who plays, where, and from which moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import lap
import numpy as np

from engine import limits
from engine.arrays import Ints, Places, as_places, latest
from engine.episodes import Episode
from engine.errors import PlayscribeError
from engine.league import LEAGUES, ROBOCUP_2D, League
from engine.match import NOBODY, Match, Player, distinct, frames_in
from engine.readers.tracks import HOUR
from engine.reading import make_reading
from engine.simulation.game import Film
from engine.simulation.physics import fit_physics
from engine.simulation.starts import LEAD_IN, Start, fixture_of
from engine.simulation.style import Style
from engine.simulation.world import RESTART_CALLS, Call, Fixture
from engine.vocabulary import Opening
from explain.clock import format_clock
from explain.options import Source
from perception.model import Model, load_model
from perception.scene import usual_offsets

FEWEST = 3  # players of each team in view
LONGEST_WAIT = frames_in(4)  # for somebody to have the ball


@dataclass(frozen=True)
class Side:
    model: Model
    path: Source | None  # None for the shipped one

    @staticmethod
    def of(path: Source | None) -> "Side":
        return Side(load_model(path), path)

    def name(self, league: League, otherwise: str) -> str:
        """That of the team that it was trained on."""
        if self.path is None:
            return otherwise
        is_own = league.name in self.model.card.get("own_styles", ())
        return self.model.style_in(league).team if is_own else Path(self.path).stem


@dataclass(frozen=True)
class Pitch:
    """Two learned teams, ready to play."""

    fixture: Fixture
    models: tuple[Model, Model]
    styles: tuple[Style, Style]
    start: Start | None = None  # a real moment
    restart: Opening | None = None  # which is about to be taken then
    time: str | None = None  # on that log's clock
    notes: tuple[str, ...] = ()

    def rehearsed(self, is_rehearsal: bool) -> "Pitch":
        return replace(self, fixture=replace(self.fixture, contested=not is_rehearsal))


def choose_league(
    name: str | None, sides: Sequence[Side], pitch: tuple[float, float] | str | None = None
) -> League:
    """By default, the one that the user's models were trained in."""
    trained = (league for side in sides if side.path for league in side.model.card.get("own_styles", ()))
    asked = make_reading({"league": name, "pitch": pitch})
    league = LEAGUES[asked.league or next(trained, ROBOCUP_2D.name)]
    if asked.pitch and not (asked.pitch[0] > 2 * league.box_depth and asked.pitch[1] > league.box_width):
        raise PlayscribeError(f"that pitch is too small for the penalty areas of {league.name}")
    return league.on_pitch(*asked.pitch) if asked.pitch else league


def checked_seed(seed: int) -> int:
    if not 0 <= seed < 2**63:
        raise PlayscribeError("the seed cannot be negative")
    return seed


def frames_of_game(seconds: float) -> int:
    if not 1 <= seconds <= limits.HOURS.most * HOUR:
        raise PlayscribeError(f"a game lasts from 1 to {limits.HOURS.most * HOUR} seconds")
    return frames_in(seconds)


def fresh_pitch(league: League, sides: tuple[Side, Side], names: tuple[str, str]) -> Pitch:
    styles = sides[0].model.style_in(league), sides[1].model.style_in(league)
    notes = [f"No {league.name} games stand behind these teams; they keep a usual formation."]
    fixture = fixture_of(league, styles, distinct(*names))
    unknown = any(style.figures is None for style in styles)
    return Pitch(fixture, (sides[0].model, sides[1].model), styles, notes=tuple(notes * unknown))


def with_ball_at_feet(match: Match, episode: Episode, frame: int) -> int:
    """The first frame from then on in which one of the team has the ball."""
    for hold in episode.own_holds:
        frames = np.arange(max(hold.first, frame), min(hold.last, frame + LONGEST_WAIT) + 1)
        for found in frames[match.ball_gaps[frames, hold.player] <= match.league.reach]:
            return int(found)
    raise PlayscribeError(
        f"nobody has the ball at {format_clock(match.time[frame])} or just after; choose another time"
    )


def real_pitch(
    match: Match, episodes: Sequence[Episode], episode: Episode, frame: int, models: tuple[Model, Model]
) -> Pitch:
    """Nothing later than that frame is looked at, but for the ball's physics."""
    league, when = match.league, format_clock(match.time[frame])
    in_view = [np.count_nonzero(match.seen[frame] & (match.team_of == team)) for team in (0, 1)]
    if min(in_view) < FEWEST or not match.ball_seen[frame]:
        raise PlayscribeError(f"the ball and {FEWEST} players of each team must be in view at {when}")
    frames = np.arange(frame - LEAD_IN, frame + 1).clip(min=0)
    (first, ours), (second, theirs) = (_squad(match, episode, frames, team, models[team]) for team in (0, 1))
    fixture = replace(
        fixture_of(league, (first, second), match.teams), physics=fit_physics([(match, episodes)])
    )
    is_taken = frame == episode.restart_kick and episode.opening is not Opening.DROPPED_BALL
    restart = episode.opening if is_taken else None
    call = RESTART_CALLS[restart] if restart else Call.PLAY_ON
    calls = (np.full(len(frames), value, np.int8) for value in (call, episode.team))
    places, ball = np.hstack([ours, theirs]), _filled(as_places(match.ball[frames]))
    gaps = np.abs(places[-1] - ball[-1])
    touched = (match.players[hold.player] for hold in reversed(episode.holds) if hold.first <= frame)
    known = {(player.team, player.id): index for index, player in enumerate(fixture.players)}
    nearest = int(np.where(fixture.team_of == episode.team, gaps, np.inf).argmin())
    last = next((known[each.team, each.id] for each in touched if (each.team, each.id) in known), nearest)
    holder = last if restart or gaps[last] <= league.reach else NOBODY
    start = Start(Film(places, ball, np.zeros(places.shape, np.int8), *calls), holder, last)
    guessed = len(fixture.players) - sum(in_view)
    notes = (f"{guessed} of the players are not in view at {when}, and start from their usual places.",)
    return Pitch(fixture, models, (first, second), start, restart, when, notes * bool(guessed))


def _filled(track: Places) -> Places:
    """Whoever came into view late is taken to have stood there."""
    return track[::-1][latest(np.isfinite(track[::-1]))][::-1]


def _squad(match: Match, episode: Episode, frames: Ints, team: int, model: Model) -> tuple[Style, Places]:
    """With `(frame, player)` places. People out of a camera's view still play, at the free posts."""
    league, now, style = match.league, frames[-1], model.style_in(match.league)
    seen = np.flatnonzero(match.seen[now] & (match.team_of == team))
    players, homes = (
        [match.players[each] for each in seen],
        as_places(usual_offsets(match, now + 1)[-1, seen]),
    )
    tracks = [_filled(each) for each in as_places(match.positions[frames][:, seen]).T]
    most_seen = match.seen[: now + 1, match.team_of == team].sum(axis=1)[match.live[: now + 1]]
    if league.people and len(seen) < league.team_size and np.median(most_seen) < league.team_size - 1.5:
        posts = style.places(league, team, as_places(match.ball[[now]]), np.array([episode.team == team]))[0]
        unlike = np.array([[player.keeper != post.keeper for post in style.posts] for player in players])
        costs = np.abs(np.array(tracks)[:, -1:] - posts).astype(float) + 1e3 * unlike
        for post in np.setdiff1d(np.arange(len(posts)), lap.lapjv(costs, extend_cost=True)[1]):
            players.append(Player(team, f"unseen {style.posts[post].id}", style.posts[post].keeper))
            tracks.append(np.full(len(frames), posts[post]))
        homes = np.array(tracks)[:, -1]  # offsets from the middle of a few players say little
    return style.around(league, team, players, homes), np.column_stack(tracks)
