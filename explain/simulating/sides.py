"""Who plays, where, and from which moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.arrays import as_places, latest
from engine.episodes import Episode
from engine.errors import PlayscribeError
from engine.league import LEAGUES, ROBOCUP_2D, League
from engine.match import Match, distinct, frames_in
from engine.reading import make_reading
from engine.simulation.game import Film
from engine.simulation.physics import fit_physics
from engine.simulation.starts import LEAD_IN, Start, fixture_of
from engine.simulation.style import Style
from engine.simulation.world import NOBODY, RESTART_CALLS, Call, Fixture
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
    notes: tuple[str, ...] = ()

    def rehearsed(self, is_rehearsal: bool) -> "Pitch":
        return replace(self, fixture=replace(self.fixture, contested=not is_rehearsal))


def choose_league(name: str | None, sides: Sequence[Side]) -> League:
    """By default, the one that the user's models were trained in."""
    trained = (league for side in sides if side.path for league in side.model.card.get("own_styles", ()))
    return LEAGUES[make_reading({"league": name}).league or next(trained, ROBOCUP_2D.name)]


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
    """With the players who are in view then. Nothing later is looked at, but for the ball's physics."""
    league, when = match.league, format_clock(match.time[frame])
    squads = [np.flatnonzero(match.seen[frame] & (match.team_of == team)) for team in (0, 1)]
    if min(map(len, squads)) < FEWEST or not match.ball_seen[frame]:
        raise PlayscribeError(f"the ball and {FEWEST} players of each team must be in view at {when}")
    columns, homes = np.concatenate(squads), as_places(usual_offsets(match, frame + 1)[-1])
    first, second = (
        model.style_in(league).around(league, team, [match.players[i] for i in squad], homes[squad])
        for team, (model, squad) in enumerate(zip(models, squads, strict=True))
    )
    fixture = replace(
        fixture_of(league, (first, second), match.teams), physics=fit_physics([(match, episodes)])
    )
    restart = (
        episode.opening
        if frame == episode.restart_kick and episode.opening is not Opening.DROPPED_BALL
        else None
    )
    frames = np.arange(frame - LEAD_IN, frame + 1).clip(min=0)
    things = np.column_stack([as_places(match.ball[frames]), as_places(match.positions[frames][:, columns])])
    # Whoever came into view late is taken to have stood there.
    things = np.column_stack([each[::-1][latest(np.isfinite(each[::-1]))][::-1] for each in things.T])
    calls = (
        np.full(len(frames), value, np.int8)
        for value in (RESTART_CALLS[restart] if restart else Call.PLAY_ON, episode.team)
    )
    film = Film(things[:, 1:], things[:, 0], np.zeros((len(frames), len(columns)), np.int8), *calls)
    touched = [hold.player for hold in episode.holds if hold.first <= frame and hold.player in columns]
    player = (
        touched[-1]
        if touched
        else squads[episode.team][match.ball_gaps[frame, squads[episode.team]].argmin()]
    )
    last = columns.tolist().index(player)
    holder = last if restart or match.ball_gaps[frame, player] <= league.reach else NOBODY
    missing = 2 * league.team_size - len(columns)
    notes = (f"{missing} of the players are not in view at {when}, and are left out.",) * (missing > 0)
    return Pitch(fixture, models, (first, second), Start(film, holder, last), restart, notes)
