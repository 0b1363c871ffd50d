"""The simulator's table, which also has every touch, the referee's calls and the league."""

import re

import numpy as np
import polars as pl

from engine import limits
from engine.arrays import Ints, stretches
from engine.errors import PlayscribeError
from engine.league import LEAGUES, League
from engine.match import RATE, Contact, Match, Player
from engine.readers.sheets import Columns, Sheet
from engine.readers.tables.columns import BALL, REFEREED
from engine.readers.tables.places import two_teams
from engine.readers.tracks import HOUR, moments
from engine.simulation.game import Film, as_match, mode_of
from engine.simulation.physics import usual_physics
from engine.simulation.world import Call, Fixture

HEADER = ("period", "time", "team", "player", "x", "y", "keeper", *REFEREED)
MODES = {mode_of(call, team): 2 * call + team for team in (1, 0) for call in Call}
GUARDED = r"^'([-+=@])"  # against a spreadsheet, as the table was written
TOUCHES = {kind.name.lower(): int(kind) for kind in Contact}


def read_refereed(sheet: Sheet) -> Match:
    columns = sheet.pick(sheet.find({name: [name] for name in HEADER}, HEADER))
    period, time, x, y = (columns.numbers(name).to_numpy() for name in ("period", "time", "x", "y"))
    columns.refuse(np.maximum(np.abs(x), np.abs(y)) > 1e3, "x", "or its y is far off the pitch")
    stamps, frame = np.unique(moments(period.astype(int), time).round(3), return_inverse=True)
    teams, players, column = _players(columns)
    limits.HOURS.check(len(stamps) / RATE / HOUR)
    limits.PLAYERS.check(len(players))
    slots = frame * (len(players) + 1) + column
    columns.refuse(~pl.Series(slots).is_first_distinct(), "time", "is there twice for this player")
    lacking = np.bincount(frame) <= len(players)
    columns.refuse(lacking[frame], "time", "lacks a player's row or the ball's, and a simulated log has all")
    rows = np.argsort(slots).reshape(len(stamps), -1)
    places, touches = (x + 1j * y)[rows], _coded(columns, "touch", TOUCHES).clip(min=0)[rows[:, 1:]]
    modes = _coded(columns, "referee", MODES)[rows[:, 0]]
    whole = Film(places[:, 1:], places[:, 0], touches, *divmod(modes.clip(min=0), 2))
    periods = [slice(first, last + 1) for first, last in stretches(period[rows[:, 0]])]
    lead_in = min(int((modes[each] >= 0).argmax()) for each in periods)
    league = _league(columns)
    films = list(map(whole.part, periods))
    return as_match(Fixture(league, usual_physics(league), teams, players), films, lead_in)


def _players(columns: Columns) -> tuple[tuple[str, str], tuple[Player, ...], Ints]:
    """And each row's index among them, counting the ball first."""
    rows = pl.DataFrame({name: columns.names(name).str.replace(GUARDED, "$1") for name in ("team", "player")})
    is_ball = rows["team"].str.to_lowercase().eq_missing(BALL)
    for name in rows.columns:
        columns.refuse(rows[name].is_null() & ~is_ball, name, "is missing")
    rows = rows.with_columns(keeper=columns.flags("keeper"))
    teams = two_teams(rows["team"].filter(~is_ball))
    listed = rows.filter(~is_ball).unique(["team", "player"], keep="first", maintain_order=True)
    listed = listed.sort(pl.col("team") != teams[0], maintain_order=True).with_row_index("column", 1)
    column = rows.join(listed, on=["team", "player"], how="left", maintain_order="left")["column"]
    players = tuple(Player(teams.index(team), player, keeper) for _, team, player, keeper in listed.rows())
    return teams, players, column.fill_null(0).to_numpy().astype(int)


def _coded(columns: Columns, name: str, codes: dict[str, int]) -> Ints:
    """-1 where the cell is empty."""
    words = columns.names(name).str.to_lowercase()
    columns.refuse(~words.is_in(list(codes)).fill_null(True), name, "is no word of the simulator's")
    return words.replace_strict(codes, default=-1, return_dtype=pl.Int8).to_numpy()


def _league(columns: Columns) -> League:
    stated = str(columns.names("league").drop_nulls().first()).lower()
    found = re.fullmatch(r"(\S+) ([1-9]\d{0,2}(?:\.\d+)?)x([1-9]\d{0,2}(?:\.\d+)?)", stated)
    if not found or found[1] not in LEAGUES:
        raise PlayscribeError(f"the league `{stated[:40]}` should be a name and a pitch, like `futsal 40x20`")
    return LEAGUES[found[1]].on_pitch(float(found[2]), float(found[3]))
