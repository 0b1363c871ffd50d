"""What `predict` does."""

import numpy as np

from engine.errors import PlayscribeError
from engine.vocabulary import SITUATIONS, Opening
from explain import selection
from explain.analysis import analyse, open_model_and_playbook
from explain.batch import Batch
from explain.clock import format_clock, parse_clock
from explain.options import Log
from explain.results import beginning
from explain.scouting.games import games_of, team_name
from explain.scouting.lookalikes import Lookalikes
from explain.scouting.predicting import Habits, Region, around, inside
from explain.scouting.records import record_game
from explain.scouting.results import (
    Prediction,
)
from playbook.discovery.legs import NO_RESTART, OPENINGS


def predict_next(
    batch: Batch,
    team: str,
    situation: str | None,
    zone: str | None,
    log: Log | None,
    at: str | float | None,
    period: int | None,
) -> Prediction:
    if (log is None) != (at is None) or bool(situation or zone) == (at is not None):
        raise PlayscribeError(
            "give a --situation, a --zone or both; or else a --moment's log and the time that it is --at"
        )
    if log is None or at is None:
        return _from_situation(batch, team, situation, zone)
    return _from_moment(batch, team, log, at, period)


def _from_situation(batch: Batch, asked: str, situation: str | None, zone: str | None) -> Prediction:
    opening = Opening(selection.known("situation", situation or Opening.OPEN_PLAY, SITUATIONS))
    place, words = None, beginning(opening)
    if zone is not None:
        zones = open_model_and_playbook(batch.options)[1].zones
        zone = selection.known("zone", zone, zones)
        units = (end.unit for area in zones[zone] for ends in (area.x, area.y) for end in ends or ())
        if any(area.anchor for area in zones[zone]) or set(units) - {"%"}:
            raise PlayscribeError(f"the zone `{zone}` must be in shares of the pitch")
        place, words = inside(zones[zone]), f"{words}, in {zone}"
    return _predict(
        batch, asked, place, OPENINGS.index(opening) if opening.is_restart else NO_RESTART, words, None
    )


def _from_moment(batch: Batch, asked: str, log: Log, at: str | float, period: int | None) -> Prediction:
    analysis = analyse(log, batch.options)
    episode, record = (
        selection.one_at(analysis, analysis.timeline.episodes, at, period),
        record_game(analysis),
    )
    legs = record.legs.take((record.legs.episode == episode.id) & np.isfinite(record.legs.origin))
    if not len(legs):
        raise PlayscribeError(
            f"{analysis.log}: nobody passes or shoots in the episode at {at}; choose another time"
        )
    kick = legs.take(np.abs(legs.time - parse_clock(at)).argmin(keepdims=True))
    words = f"with the ball as {analysis.match.teams[episode.team]} had it at {format_clock(kick.time[0])}"
    lookalikes = Lookalikes(kick, record.trace, record.league)
    return _predict(batch, asked, around(complex(kick.origin[0])), int(kick.restart[0]), words, lookalikes)


def _predict(
    batch: Batch, asked: str, place: Region | None, restart: int, words: str, lookalikes: Lookalikes | None
) -> Prediction:
    games = games_of(batch, asked, lookalikes.look) if lookalikes else games_of(batch, asked)
    # The game that a moment comes from would give its own answer away.
    others = [
        game for game in games if not lookalikes or not game.record.trace.is_same_game(lookalikes.own_game)
    ]
    if not others:
        raise PlayscribeError(
            f"there is no game of {asked}'s to learn from but the one that the moment is in"
        )
    habits = Habits.of(others)
    if not len(habits.labels):
        raise PlayscribeError(
            f"{team_name(games)} never passed or shot in these logs, so nothing can be predicted"
        )
    plays, sample = habits.predict(place, restart)
    ours, overall = habits.log_losses()
    similar = tuple(lookalikes.found) if lookalikes else ()
    return Prediction(
        team_name(games),
        words,
        sample,
        tuple(plays),
        ours,
        overall,
        similar,
        tuple(batch.notes),
        tuple(batch.skipped),
    )
