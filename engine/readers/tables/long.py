"""Long tables: a row for each player and frame."""

import numpy as np
import polars as pl

from engine import limits
from engine.arrays import Bools, Floats, Ints
from engine.errors import PlayscribeError
from engine.match import Player
from engine.readers.recording import Recording
from engine.readers.sheets import LINE, Columns, Sheet
from engine.readers.tables.clock import frames_and_state, row_moments
from engine.readers.tables.columns import BALL, LENGTH_UNITS, OFFICIALS, require, stated_unit
from engine.readers.tables.places import read_places, two_teams
from engine.readers.tracks import Track, period_and_time, split_tracks
from engine.reading import Reading

IDENTIFYING = ("team", "player", "track", "name", "is_ball", "keeper")
NOBODY = ["-1", "?", "unknown", "unidentified"]
LARGEST_SQUAD = 30  # a team with more ids has been given a new one whenever a player was lost from view


def read_long(sheet: Sheet, found: dict[str, int], reading: Reading) -> Recording:
    require(sheet, found, ("time", "frame"), ("team",), ("x",), ("y",))
    # With no column for the player, all are unidentified; but an unknown heading may be that column.
    if (
        any(sheet.titles[i] for i in set(range(len(sheet.titles))) - set(found.values()))
        and "player" not in reading.columns
    ):
        require(sheet, found, ("player", "track"))
    columns = sheet.pick(found, repeating=(*IDENTIFYING, "period", "ball_state"))
    officials = [str(name) for name in columns.rows["team"].unique() if str(name).lower() in OFFICIALS]
    if officials:
        columns = columns.where(~columns.text("team").is_in(officials).fill_null(False))
    stamps = row_moments(columns, sheet.titles[found.get("time", 0)], reading)
    columns = columns.without("time", "frame")  # as text, each column is four times its size in the file
    places = read_places(columns, [axis for axis in "xyz" if axis in found])
    columns = columns.without(*"xyz")
    owners, owner_of = _owners(columns)
    tracks = split_tracks(owner_of, stamps, places)
    teams = two_teams(owners["team"].drop_nulls())
    frames, alive = frames_and_state(columns, stamps)
    recording = Recording(teams, frames, tracks[0].where(slice(0)), {}, alive=alive)
    recording.unit = stated_unit(sheet.titles[found["x"]], LENGTH_UNITS)
    crowded = {
        team
        for team, ids in owners.group_by("team").agg(pl.col("player").count()).rows()
        if ids > LARGEST_SQUAD
    }
    for index, (team, player, followed, name, keeper) in enumerate(owners.iter_rows()):
        track = tracks[index] if team is None else Track(tracks[index].times, tracks[index].places[:, :2])
        if team is not None and player is None and followed is None:
            recording.glimpses.append((teams.index(team), track))
            continue
        if (np.diff(track.times) == 0).any():
            track = _once_each(track, player or followed or "the ball", columns, owner_of == index, stamps)
        if team is None:
            recording.ball = track
        elif player is None or team in crowded:
            recording.fragments.append((teams.index(team), track))
        else:
            recording.players[Player(teams.index(team), player, keeper, name if name != player else None)] = (
                track
            )
    return recording


def _owners(columns: Columns) -> tuple[pl.DataFrame, Ints]:
    """Each thing that is tracked, and which of them each row is about."""
    keys = [name for name in IDENTIFYING if name in columns]
    spelled = columns.rows.select(LINE, *keys).with_row_index("rows")
    spelled = spelled.group_by(keys, maintain_order=True).agg(pl.col(LINE).first(), "rows")
    limits.TRACKS.check(len(spelled))
    owners = (
        _identities(Columns(spelled, columns.unit))
        .with_columns(spelled["rows"])
        .group_by("team", "player", "track", maintain_order=True)
        .agg(pl.col("name").drop_nulls().first(), pl.col("keeper").any(), pl.col("rows").list.explode())
    )
    owner_of = np.empty(len(columns.rows), np.int32)
    owner_of[owners["rows"].explode()] = np.repeat(np.arange(len(owners)), owners["rows"].list.len())
    return owners.drop("rows"), owner_of


def _identities(columns: Columns) -> pl.DataFrame:
    """The ball's team is null, and an identified player's track is."""
    rows = pl.DataFrame({name: columns.names(name) for name in ("team", "player", "track", "name")})
    team, player, track = (pl.col(name) for name in ("team", "player", "track"))
    called_ball = pl.any_horizontal(each.str.to_lowercase().eq_missing(BALL) for each in (team, player))
    is_ball = rows.select(called_ball).to_series() | columns.flags("is_ball")
    if not is_ball.any() and rows.filter(team.is_null()).n_unique(["player", "track"]) == 1:
        is_ball = rows["team"].is_null()  # the one thing on the pitch that has no team
    if not is_ball.any():
        raise PlayscribeError("the table has no ball: give it rows with `ball` as the team")
    columns.refuse(rows["team"].is_null() & ~is_ball, "team", "is missing")
    named = ~is_ball & ~player.str.to_lowercase().is_in(NOBODY).fill_null(True)
    return rows.with_columns(
        team=pl.when(~is_ball).then(team),
        player=pl.when(named).then(player),
        track=pl.when(~is_ball & ~named & ~track.is_in(NOBODY)).then(track),
        keeper=columns.flags("keeper", "gk"),
    )


def _once_each(track: Track, who: str, columns: Columns, own: Bools, stamps: Floats) -> Track:
    """Without rows that are there twice. Two places at one time are an error."""
    again = np.append(False, np.diff(track.times) == 0)
    moved = np.append(False, (np.diff(track.places[:, :2], axis=0) != 0).any(axis=1))
    for clash in track.times[again & moved][:1]:
        line = columns.rows[LINE][int(np.flatnonzero(own & (stamps == clash))[-1])]
        raise PlayscribeError(
            f"{columns.unit} {line}: {who} is in two places at time {period_and_time(clash)[1]:g}; give the "
            "time more decimals or, if the clock starts again, a period column (--columns period=HEADING)"
        )
    return track.where(~again)
