"""All that a page needs to replay some frames. Places are whole units of the pitch view."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.arrays import Places
from engine.match import Match
from engine.timeline import Timeline
from engine.vocabulary import KEEP_SHAPE
from explain.pictures.pitch import PitchView, short_name
from explain.pictures.scenes import directions
from grammar.plays import Play
from playbook.sightings import Sighting

SHOWN_FROM = 0.5  # an intention's probability
Data = dict[str, Any]


def stage(match: Match) -> PitchView:
    """The pitch with a marker for every player and the ball, for the page to move."""
    view = PitchView(match.league, "Replay", directions(match))
    for layer in ("regions", "trails", "movements"):
        view.shape("g", layer)
    for index, player in enumerate(match.players):
        name = f"{match.teams[player.team]} {player.label}"
        marker = view.player(
            player.team,
            0j,
            short_name(player.id),
            "unseen",
            data_player=index,
            data_name=name,
            data_team=player.team,
        )
        view.text("aside intention", 29j, "", marker)
        view.text("aside part", -20j, "", marker)
    view.circle("ball unseen", 0j, 6)
    return view


def _track(places: Places) -> list[int | None]:
    """x and y in turn; None where unseen."""
    figures = np.column_stack([places.real, places.imag]).ravel()
    return list(np.ma.masked_array(np.nan_to_num(figures).round().astype(int), np.isnan(figures)).tolist())


def replay(timeline: Timeline, frames: slice, plays: Sequence[tuple[Play, Sighting]]) -> Data:
    """Its frames count from the first of those."""
    match, view, first = timeline.match, PitchView(timeline.match.league, ""), frames.start
    places = view.of_metres(match.positions[frames])
    return {
        "times": match.time[frames].round(1).tolist(),
        "ball": _track(view.of_metres(match.ball[frames])),
        "players": {
            int(each): _track(places[:, each]) for each in np.flatnonzero(match.seen[frames].any(axis=0))
        },
        "intentions": [
            [span.player, span.start - first, span.end - first, span.word]
            for span in timeline.spans(frames)
            if span.word != KEEP_SHAPE and span.probability >= SHOWN_FROM
        ],
        "plays": [_sighting(match, play, sighting, first) for play, sighting in plays],
    }


def _sighting(match: Match, play: Play, sighting: Sighting, first: int) -> Data:
    ended = sighting.ended.replace("_", " ") + (
        f" at step “{sighting.broke_at}”" if sighting.broke_at else ""
    )
    return {
        "title": play.title,
        "team": sighting.team,
        "note": f"{match.teams[sighting.team]} · "
        + (ended if sighting.broke_at else f"{sighting.score:.2f} · {ended}"),
        "roles": {
            role.replace("_", " "): player for role, player in (sighting.roles | sighting.opponents).items()
        },
        "steps": [
            {
                "name": step.name.replace("_", " "),
                "first": step.start - first,
                "last": step.end - first,
                "clauses": [c.text for c in step.clauses],
            }
            for step in sighting.steps
        ],
    }
