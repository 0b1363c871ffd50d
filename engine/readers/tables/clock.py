"""A table's frames: when each row was, and whether the ball was in play."""

import numpy as np
import polars as pl

from engine import limits
from engine.arrays import Bools, Floats, Ints
from engine.errors import PlayscribeError
from engine.readers.sheets import NO, YES, Columns
from engine.readers.tables.columns import TIME_UNITS, stated_unit
from engine.readers.tracks import HOUR, MAX_GAP, PERIOD_SPAN, moments
from engine.reading import Reading

DATE = r"^\d{4}-\d\d-\d\d[ T]\d"
FASTEST_RATE = 250  # frames a second
ALIVE, DEAD = ["alive", "live", "in", "in_play", "in play", *YES], ["dead", "out", "stopped", *NO]


def row_moments(columns: Columns, time_title: str, reading: Reading) -> Floats:
    period = _periods(columns)
    if "time" in columns and not (reading.rate and "frame" in columns):
        time, unit = _times(columns)
        unit = unit or stated_unit(time_title, TIME_UNITS) or _unit_from_steps(time, reading)
    elif reading.rate:
        time, unit = columns.numbers("frame").to_numpy(), 1 / reading.rate
    else:
        raise PlayscribeError("its frames are numbered but not timed; give the frames a second with --rate")
    time = time * unit
    steps = np.diff(time)
    if np.count_nonzero(steps < 0) > 10 * np.count_nonzero(steps > 0):
        raise PlayscribeError("its time runs backwards; give the time played, in rising order")
    if abs(time.min()) > limits.HOURS.most * HOUR:  # a time of day, or a date
        time = time - time.min()
    if time.max() > PERIOD_SPAN / 4:
        limits.HOURS.check(time.max() / HOUR)
    return moments(period, time)


def _periods(columns: Columns) -> Ints:
    """Their own numbers, or if they have names, their places in the table."""
    if "period" not in columns:
        return np.ones(len(columns.rows), np.int32)
    run = columns.rows["period"].rle_id()  # only the first row of each run need be read
    columns = columns.where(run.diff().fill_null(1) > 0)
    cells = columns.names("period")
    columns.refuse(cells.is_null(), "period", "is missing")
    names = cells.unique(maintain_order=True).to_list()
    limits.PERIODS.check(len(names))
    numbered = all(name.isdecimal() and len(name) < 4 for name in names)
    numbers = {name: int(name) if numbered else place for place, name in enumerate(names, 1)}
    return cells.replace_strict(numbers, return_dtype=pl.Int32).gather(run).to_numpy()


def _times(columns: Columns) -> tuple[Floats, float | None]:
    """The time column, and its unit in seconds if the way it is written shows that."""
    cells = columns.rows["time"]
    columns.refuse(cells.is_null(), "time", "is missing")
    if cells.dtype == pl.String and cells.head(1).str.contains(DATE).any():
        try:
            cells = cells.str.replace(",", ".").str.to_datetime(time_unit="us", time_zone="UTC", strict=False)
        except pl.exceptions.PolarsError:
            cells = cells.clear(len(cells))
        columns.refuse(cells.is_null(), "time", "is not a date and time")
    if cells.dtype.is_temporal():
        return (
            cells - cells.min() if cells.dtype != pl.Duration else cells
        ).dt.total_microseconds().to_numpy(), 1e-6
    time = columns.seconds("time")
    if not columns.is_clock("time"):
        return time, None
    middles, lasts = np.divmod(time % 3600, 60)
    if len(np.unique(middles)) > 2 and lasts.max() <= 50 and not (lasts % 1).any():
        raise PlayscribeError("its time is a timecode that counts frames; give seconds, or frames and --rate")
    return time, 1


def _unit_from_steps(time: Floats, reading: Reading) -> float:
    """Seconds, or the thousandths that give a rate at which football is tracked."""
    steps = np.diff(_each_once(time))
    if not len(steps):
        raise PlayscribeError("the table has only one frame")
    step = float(np.median(steps))
    if reading.rate and step >= 1:
        return 1 / (reading.rate * step)
    for unit in (1, 1e-3, 1e-6, 1e-9):
        if step * unit <= MAX_GAP and (unit == 1 or step * unit >= 2 / FASTEST_RATE):
            return unit
    raise PlayscribeError(
        f"its times are {step:g} apart; they must be seconds or milliseconds, with two frames a second or "
        "more. If they count frames, give the frames a second with --rate"
    )


def _each_once(times: Floats) -> Floats:
    """Rows mostly come a frame at a time, so few are left to sort."""
    return np.unique(times[np.append(True, times[1:] != times[:-1])])


def frames_and_state(columns: Columns, stamps: Floats) -> tuple[Floats, Bools | None]:
    """Each moment once, with whether the ball was in play then if the table says."""
    frames = _each_once(stamps)
    if "ball_state" not in columns:
        return frames, None
    state = columns.text("ball_state")
    words = {cell: cell.lower().removeprefix("ballstate.") for cell in state.unique().drop_nulls()}
    if not (set(words.values()) & set(DEAD) and set(words.values()) & set(ALIVE)):
        return frames, None
    dead = state.is_in([cell for cell, word in words.items() if word in DEAD]).fill_null(False).to_numpy()
    return frames, ~np.isin(frames, stamps[dead])
