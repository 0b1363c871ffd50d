"""kloppy's datasets, turned into arrays."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from math import nan
from typing import Any

import numpy as np
from kloppy import domain

from engine.arrays import Floats
from engine.errors import PlayscribeError
from engine.league import League
from engine.match import Match, distinct
from engine.readers.assembly import assemble
from engine.readers.events import ProviderEvent, describe
from engine.readers.providers.squads import Member, players_by_id, provider_league
from engine.readers.recording import MATCH_CLOCK, Recording
from engine.readers.tracks import Track, moments
from engine.reading import Reading

HOME_ATTACKS = {  # in odd and in even periods
    domain.Orientation.HOME_AWAY: (1, -1),
    domain.Orientation.AWAY_HOME: (-1, 1),
    domain.Orientation.STATIC_HOME_AWAY: (1, 1),
    domain.Orientation.STATIC_AWAY_HOME: (-1, -1),
}
TURNING = (domain.Orientation.BALL_OWNING_TEAM, domain.Orientation.ACTION_EXECUTING_TEAM)


def read_dataset(dataset: Any, reading: Reading, events: Sequence[ProviderEvent] = ()) -> Match:
    if not isinstance(dataset, domain.TrackingDataset):
        raise PlayscribeError("it has no tracking; events go with a log, as `events=`")
    metadata = dataset.metadata
    if metadata.orientation in TURNING:
        raise PlayscribeError("its pitch turns round with possession; transform it to STATIC_HOME_AWAY")
    dimensions = metadata.pitch_dimensions
    league = provider_league(dimensions.pitch_length, dimensions.pitch_width, reading)
    frames = [frame for frame in dataset.records if frame.period and frame.period.id in MATCH_CLOCK]
    stamps = _moments(frames)
    ball, samples = _samples(frames)
    teams = sorted(metadata.teams, key=lambda team: team.ground != domain.Ground.HOME)
    sides = {team.ground: side for side, team in enumerate(teams)}
    people = [player for player in samples if player.team is not None and player.team.ground in sides]
    listed = {player.player_id: player for team in teams for player in team.players} | {
        player.player_id: player for player in people if "_anon_" not in str(player.player_id)
    }
    ids = players_by_id([_member(player, sides[player.team.ground]) for player in listed.values()])
    unique, first = np.unique(stamps, return_index=True)
    recording = Recording(
        distinct(*(str(team.name or team.ground) for team in teams)),
        unique,
        Track.of(unique, _in_metres(ball[first], metadata, league)),
        players={},
        league=league,
        events=list(events),
        provider_ids=ids,
    )
    for player in people:
        rows = np.array(samples[player]).reshape(-1, 3)
        times, once = np.unique(stamps[rows[:, 0].astype(int)], return_index=True)
        track = Track.of(times, _in_metres(rows[once, 1:], metadata, league))
        if str(player.player_id) in ids:
            recording.players[ids[str(player.player_id)]] = track
        else:
            recording.fragments.append((sides[player.team.ground], track))
    # For SkillCorner, kloppy calls the ball dead whenever nobody has it.
    if metadata.provider != domain.Provider.SKILLCORNER and any(frame.ball_state for frame in frames):
        recording.alive = np.array([frame.ball_state != domain.BallState.DEAD for frame in frames])[first]
    if signs := HOME_ATTACKS.get(metadata.orientation):
        recording.directions = {period: signs[1 - period % 2] for period in MATCH_CLOCK}
    if metadata.score and isinstance(metadata.score.home, int) and isinstance(metadata.score.away, int):
        recording.final_score = metadata.score.home, metadata.score.away
    return assemble(recording, reading)


def _moments(frames: list[Any]) -> Floats:
    """On the match clock; kloppy counts from the start of each period."""
    period = np.array([frame.period.id for frame in frames], int)
    return moments(period, np.array([f.timestamp.total_seconds() + MATCH_CLOCK[f.period.id] for f in frames]))


def _samples(frames: list[Any]) -> tuple[Floats, dict[Any, "array[float]"]]:
    """The ball's `(frame, xyz)`, and for each player a flat run of frame, x, y."""
    ball: list[tuple[float | None, ...]] = []
    samples: dict[Any, array[float]] = defaultdict(lambda: array("d"))
    for index, frame in enumerate(frames):
        at = frame.ball_coordinates
        ball.append((at.x, at.y, getattr(at, "z", None)) if at else (nan, nan, nan))
        for player, data in frame.players_data.items():
            if (at := data.coordinates) and at.x is not None and at.y is not None:
                samples[player].extend((index, at.x, at.y))
    return np.array(ball, float).reshape(-1, 3), samples


def _bounds(axis: Any) -> list[float]:
    """As plain numbers, which those that kloppy took from XML are not."""
    return [nan if bound is None else float(bound) for bound in (axis.min, axis.max)]


def _in_metres(places: Floats, metadata: Any, league: League) -> Floats:
    dimensions = metadata.pitch_dimensions
    low, high = np.array([_bounds(dimensions.x_dim), _bounds(dimensions.y_dim)]).T
    if np.isnan(low + high).any():
        raise PlayscribeError("its pitch has no size; load it with a pitch length and width")
    downwards = metadata.coordinate_system.vertical_orientation == domain.VerticalOrientation.TOP_TO_BOTTOM
    flat = ((places[:, :2] - low) / (high - low) - 0.5) * (
        league.length,
        league.width * (-1 if downwards else 1),
    )
    return np.hstack([flat, places[:, 2:]]).astype(np.float32)


def _member(player: Any, team: int) -> Member:
    name = str(player.name or " ".join(map(str, filter(None, (player.first_name, player.last_name)))))
    return Member(
        str(player.player_id), team, player.jersey_no, name, str(player.starting_position) == "Goalkeeper"
    )


def dataset_events(dataset: Any) -> list[ProviderEvent]:
    if not isinstance(dataset, domain.EventDataset):
        raise TypeError(f"events are a path or a kloppy event dataset, not {type(dataset).__name__}")

    def ids(player: Any) -> tuple[str, ...]:
        return () if player is None else (str(player.player_id), str(player.jersey_no))

    described = (
        describe(
            event.period.id,
            event.timestamp.total_seconds(),
            event.team and event.team.name,
            ids(event.player),
            ids(getattr(event, "receiver_player", None)),
            event.event_type.value,
            event.result.value if event.result else "",
            *(getattr(qualifier.value, "value", "") for qualifier in event.qualifiers or ()),
        )
        for event in dataset.records
    )
    return [event for event in described if event]
