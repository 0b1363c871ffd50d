"""Simulated games as ordinary logs: a table in any league, or the 2D server's own format."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import polars as pl

from engine.errors import PlayscribeError, inert
from engine.files import COMPRESSORS, LogFile, naming, write_whole
from engine.league import ROBOCUP_2D
from engine.match import RATE, Contact
from engine.readers.rcss.game import CAUGHT, GOALIE, KICKED, ON_PITCH, TACKLED
from engine.readers.sheets import written_columns
from engine.readers.tables.columns import BALL
from engine.readers.tables.refereed import HEADER
from engine.simulation.game import Film
from engine.simulation.world import Call, Fixture

MARK = '(msg 0 1 "simulated by playscribe")'
STATE_BITS = np.array([0, KICKED, TACKLED, CAUGHT])  # by `Contact`
UNSIMULATED = "0 (v h 90) (s 8000 1 1 130600) (c 0 0 0 0 0 0 0 0 0 0 0)"  # neck, view, stamina and counts


def _kind(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path).suffix.lower()


def check_output(path: Path, fixture: Fixture, games: int) -> None:
    """Before the work, which takes a while."""
    with naming(path):
        if _kind(path) not in (".csv", ".parquet", ".rcg"):
            raise PlayscribeError("its name must end in .csv, .parquet or .rcg")
        is_2d = fixture.league == ROBOCUP_2D and all(each.id.isdigit() for each in fixture.players)
        if _kind(path) == ".rcg" and not (is_2d and games == 1):
            raise PlayscribeError(
                "an .rcg file holds one 2D game, on the usual pitch; name a .csv or .parquet file"
            )
        if path.exists() and not (path.is_file() and _is_replaceable(LogFile(path))):
            raise PlayscribeError("it exists and is not a simulated log, so it is left as it is")
        TemporaryFile(dir=path.parent).close()


def _is_replaceable(file: LogFile) -> bool:
    return not file.path.stat().st_size or MARK.encode() in file.head or written_columns(file) == HEADER


def write_log(path: Path, fixture: Fixture, films: Sequence[Film], lead_in: int) -> None:
    content = BytesIO()
    if _kind(path) == ".rcg":
        content.write("\n".join(_rcg_lines(fixture, films[0].part(slice(lead_in, None)))).encode())
    else:
        table = pl.concat(_table(fixture, film, period, lead_in) for period, film in enumerate(films, 1))
        (table.write_parquet if _kind(path) == ".parquet" else table.write_csv)(content)
    with naming(path):
        write_whole(path, COMPRESSORS.get(path.suffix.lower(), bytes)(content.getvalue()))


def _table(fixture: Fixture, film: Film, period: int, lead_in: int) -> pl.DataFrame:
    """The ball's row in each frame also has the referee's call, which is empty during the lead-in."""
    frames, things = len(film.ball), len(fixture.players) + 1
    places = np.column_stack([film.ball, film.places]).astype(complex).ravel().round(3)
    starts, modes = zip(*film.modes, strict=True)
    calls = pl.Series(np.repeat(modes, np.diff([*starts, frames]) * things))
    who = pl.DataFrame(
        [
            (BALL, None, None),
            *((inert(fixture.teams[p.team]), inert(p.id), p.keeper) for p in fixture.players),
        ],
        schema={"team": pl.String, "player": pl.String, "keeper": pl.Boolean},
        orient="row",
    )[np.tile(np.arange(things), frames)]
    is_ball, league = pl.col("player").is_null(), fixture.league
    return (
        who.with_columns(
            period=period,
            time=np.repeat(np.arange(frames) - lead_in, things) / RATE,
            x=places.real,
            y=places.imag,
            touch=pl.Series([None, *(kind.name.lower() for kind in list(Contact)[1:])]).gather(
                np.insert(film.touches, 0, 0, axis=1).ravel()
            ),
            league=pl.when(is_ball).then(pl.lit(f"{league.name} {league.length:g}x{league.width:g}")),
        )
        .with_columns(referee=pl.when(is_ball & (pl.col("time") >= 0)).then(calls))
        .select(HEADER)
    )


def _rcg_lines(fixture: Fixture, film: Film) -> Iterator[str]:
    """The server's y grows downwards, and it flags a touch in the frame after."""
    names = " ".join(re.sub(r"[^\w.+-]+", "_", name) for name in fixture.teams)
    yield from ("ULG5", MARK, "(server_param (half_time -1))", f"(team 0 {names} 0 0)")
    places, modes, score = np.column_stack([film.ball, film.places]).conj(), dict(film.modes), [0, 0]
    steps = np.diff(places, axis=0, prepend=places[:1])
    figures = np.stack(
        [places.real, places.imag, steps.real, steps.imag, np.angle(steps, deg=True)], axis=2
    ).tolist()
    states = (
        ON_PITCH | GOALIE * fixture.keepers | STATE_BITS[np.insert(film.touches, 0, 0, axis=0)]
    ).tolist()
    tags = [f"(({'lr'[player.team]} {player.id}) 0" for player in fixture.players]
    for frame, (ball, *players) in enumerate(figures):
        if film.call[frame] == Call.GOAL:
            score[film.called_for[frame]] += 1
            yield f"(team {frame + 1} {names} {score[0]} {score[1]})"
        if frame in modes:
            yield f"(playmode {frame + 1} {modes[frame]})"
        shown = (
            f"{tag} {state:#x} {x:.3f} {y:.3f} {vx:.3f} {vy:.3f} {body:.0f} {UNSIMULATED})"
            for tag, state, (x, y, vx, vy, body) in zip(tags, states[frame], players, strict=True)
        )
        x, y, vx, vy, _ = ball
        yield f"(show {frame + 1} ((b) {x:.3f} {y:.3f} {vx:.3f} {vy:.3f}) {' '.join(shown)})"
    yield from (f"(playmode {len(figures) + 1} time_over)", "")
