"""The plain table: `time, team, player, x, y`, a row for each player and frame."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from engine.arrays import Floats, Ints
from engine.errors import PlayscribeError
from engine.match import Match, Player, count_goals
from engine.readers.pitch import face_first_team_right, find_keepers, find_pitch
from engine.readers.sheets import LINE, Sheet, read_sheet
from engine.readers.tracks import MAX_GAP, check_size, hide_strays, resample, ticks
from engine.referee import infer_spells
from engine.table_options import TableOptions

BALL = "ball"
REQUIRED = ("time", "team", "player", "x", "y")
COLUMNS = {
    "time": ("time", "time_s", "time_seconds", "seconds"),
    "team": ("team", "team_name", "team_id"),
    "player": ("player", "player_id", "number"),
    "x": ("x", "x_m"),
    "y": ("y", "y_m"),
    "period": ("period", "period_id", "half"),
    "is_ball": ("is_ball",),
}


def read_table(data: bytes, options: TableOptions) -> Match:
    sheet = read_sheet(data, COLUMNS, REQUIRED)
    rows = _samples(sheet)
    teams, roster = _roster(rows)
    clock, period, tracks = _tracks(rows, roster)
    if options.flip_y:
        tracks[..., 1] *= -1
    league, centre = find_pitch(tracks, options)
    tracks = hide_strays(tracks - centre.astype(np.float32), league)
    team_of = np.array([teams.index(team) for team, _ in roster])
    face_first_team_right(tracks, team_of, period, league)
    positions, ball = np.ascontiguousarray(tracks[:, :-1]), tracks[:, -1].copy()
    keepers = find_keepers(positions, team_of, league)
    players = tuple(Player(int(team_of[i]), name, bool(keepers[i])) for i, (_, name) in enumerate(roster))
    notes = [
        f"The table is read as {league.name} on a {league.length:g} x {league.width:g} m pitch, "
        "and its restarts and goals are worked out from the positions."
    ]
    if sheet.cut_off_at:
        notes.append(f"The log is cut off in line {sheet.cut_off_at}; it is explained as far as it goes.")
    match = Match(league, teams, players, clock, period, positions, ball, (), (0, 0), notes=tuple(notes))
    spells = infer_spells(match)
    return replace(match, spells=spells, score=count_goals(spells))


def _samples(sheet: Sheet) -> pl.DataFrame:
    """Typed rows in order of time."""
    cells = sheet.rows
    is_ball = cells["team"].str.to_lowercase().eq_missing(BALL)
    is_ball |= cells["team"].is_null() & cells["player"].str.to_lowercase().eq_missing(BALL)
    if "is_ball" in cells.columns:
        is_ball |= cells["is_ball"].str.to_lowercase().is_in(["true", "1", "yes"]).fill_null(False)
    present = [name for name in ("time", "x", "y", "period") if name in cells.columns]
    numbers = {name: sheet.numbers(name, optional=name in ("x", "y")) for name in present}
    for name in ("team", "player"):
        sheet.refuse(cells[name].is_null() & ~is_ball, name, "is missing")
    names = {
        name: pl.when(is_ball).then(pl.lit(BALL)).otherwise(sheet.names(name)) for name in ("team", "player")
    }
    rows = cells.select(LINE, is_ball=is_ball, **names, **({"period": pl.lit(1.0)} | numbers))
    rows = rows.sort("period", "time", maintain_order=True)
    moment = ["period", "time", "team", "player"]
    if rows.select(moment).n_unique() < len(rows):
        rows = rows.unique([*moment, "x", "y"], keep="first", maintain_order=True)
        repeats = rows.filter(~pl.struct(moment).is_first_distinct())
        if len(repeats):
            row = repeats.row(0, named=True)
            raise PlayscribeError(
                f"line {row[LINE]}: {row['player']} is in two places at time {row['time']:g}; "
                "if the clock starts again, add a period column"
            )
    return rows


def _roster(rows: pl.DataFrame) -> tuple[tuple[str, str], list[tuple[str, str]]]:
    """The teams in order of appearance, and their players by number."""
    if not rows["is_ball"].any():
        raise PlayscribeError("the table has no ball: give it rows with `ball` as the team")
    people = rows.filter(~pl.col("is_ball")).select("team", "player").unique(maintain_order=True).rows()
    teams = list(dict.fromkeys(team for team, _ in people))
    if len(teams) != 2:
        raise PlayscribeError(f"the table must have two teams, and has {len(teams)}: {', '.join(teams[:6])}")
    check_size(0, len(people))

    def by_number(person: tuple[str, str]) -> tuple[int, str]:
        return teams.index(person[0]), re.sub(r"\d+", lambda digits: digits[0].zfill(12), person[1])

    return (teams[0], teams[1]), sorted(people, key=by_number)


def _tracks(rows: pl.DataFrame, roster: list[tuple[str, str]]) -> tuple[Floats, Ints, Floats]:
    """The clock, its periods, and `(frame, player, xy)` with the ball as a last player."""
    periods = rows.partition_by("period", maintain_order=True)
    times = [period["time"].unique().sort().to_numpy() for period in periods]
    steps = np.concatenate([np.diff(each) for each in times])
    if not len(steps):
        raise PlayscribeError("the table has only one frame")
    if np.median(steps) > MAX_GAP:
        raise PlayscribeError(
            f"its frames are {np.median(steps):g} apart; time must be in seconds, "
            "with two frames a second or more"
        )
    check_size(sum(each[-1] - each[0] for each in times))
    clocks = [ticks(each[0], each[-1]) for each in times]
    blocks = []
    for period, clock in zip(periods, clocks, strict=True):
        block = np.full((len(clock), len(roster) + 1, 2), np.nan, np.float32)
        for person, samples in period.partition_by("team", "player", as_dict=True).items():
            column = -1 if person == (BALL, BALL) else roster.index(person)
            block[:, column] = resample(
                samples["time"].to_numpy(), samples.select("x", "y").to_numpy(), clock
            )
        blocks.append(block)
    numbers = [int(period["period"][0]) for period in periods]
    return np.concatenate(clocks), np.repeat(numbers, [len(c) for c in clocks]), np.concatenate(blocks)
