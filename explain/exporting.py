"""Every frame of an analysis, as a table."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
import polars as pl

from engine.arrays import Ints
from engine.errors import PlayscribeError, inert
from engine.files import LogFile, naming, write_whole
from engine.readers.sheets import written_columns
from explain.analysis import Analysis

SUFFIXES = (".parquet", ".csv")
FIRST_COLUMNS = ("period", "time", "team", "player", "x", "y", "intention", "threat")


def check_output(path: Path) -> None:
    """An export may replace an earlier one, and nothing else: a tracking table is a CSV too."""
    with naming(path):
        if path.suffix.lower() not in SUFFIXES:
            raise PlayscribeError(f"its name must end in {' or '.join(SUFFIXES)}")
        if (
            path.is_file()
            and path.stat().st_size
            and written_columns(LogFile(path))[: len(FIRST_COLUMNS)] != FIRST_COLUMNS
        ):
            raise PlayscribeError("it exists and is not an export, so it is left as it is")


def write_table(table: pl.DataFrame, path: Path) -> None:
    content = BytesIO()
    if path.suffix.lower() == ".csv":
        texts = {name: table[name].drop_nulls().unique() for name in ("team", "player", "on_ball")}
        names = (pl.col(name).replace({text: inert(text) for text in texts[name]}) for name in texts)
        table.with_columns(names).write_csv(content, float_precision=4)
    else:
        table.write_parquet(content)
    with naming(path):
        write_whole(path, content.getvalue())


def frame_table(analysis: Analysis) -> pl.DataFrame:
    """A row for each frame and each player seen in it. What the model does not rate is null."""
    match, timeline, ratings = analysis.match, analysis.timeline, analysis.timeline.rated
    frame, player = np.nonzero(match.seen)
    on_ball = np.nan_to_num(ratings.on_ball, nan=-1).astype(int)[frame]
    tags = timeline.tags[frame, player]
    episode = np.full(len(match.time), np.nan)
    for each in timeline.episodes:
        episode[each.frames] = each.id
    columns = {
        "period": match.period[frame],
        "time": match.time[frame],
        "team": _words(match.teams, match.team_of[player]),
        "player": _words([each.id for each in match.players], player),
        "x": match.positions[frame, player, 0],
        "y": match.positions[frame, player, 1],
        "intention": _words(timeline.words, tags),
        "threat": ratings.threat[frame, on_ball],
        "advantage": ratings.advantage[frame, player],
        "receive": ratings.receive[frame, player],
        "forecast_x": ratings.forecast[frame, player, 0],
        "forecast_y": ratings.forecast[frame, player, 1],
        "probability": np.where(tags < 0, np.nan, timeline.certainty(slice(None))[frame, player]),
        "chance": ratings.chance[frame, on_ball],
        "receive_value": ratings.receive_value[frame, player],
        "attention": ratings.attention[frame, player],
        "on_ball": _words(match.teams, on_ball),
        "episode": episode[frame],
        "ball_x": match.ball[frame, 0],
        "ball_y": match.ball[frame, 1],
    }
    return pl.DataFrame(columns).fill_nan(None).cast({"episode": pl.Int64})


def _words(words: Sequence[str], indices: Ints) -> pl.Series:
    """Null for -1."""
    return pl.Series([*words, None], dtype=pl.String).gather(indices.astype(np.int64))
