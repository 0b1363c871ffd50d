"""Write the logs that `speed` times, from one whole 2D game.

Usage: python -m benchmarks.inputs GAME FOLDER
"""

import re
import sys
from pathlib import Path

import numpy as np
import polars as pl

import playscribe
from engine.files import read_bytes
from engine.readers import read_log

CYCLES = 6000
TIMED = re.compile(rb"(?m)^\((show|playmode|team|msg) (\d+)")


def repeated(game, times):
    """One long game, in which the same one is played again and again."""
    body = game[game.index(b"(playmode") :]
    later = (
        TIMED.sub(lambda found, n=n: b"(%b %d" % (found[1], int(found[2]) + n * CYCLES), body)
        for n in range(1, times)
    )
    return b"".join([game, *later])


def write_table(match, games, path):
    """At 25 Hz, a row for each player and frame."""
    times = np.arange(1, 600 * 25) / 25
    tracks = np.concatenate([match.positions, match.ball[:, None]], axis=1)
    tracks = np.tile(
        np.apply_along_axis(lambda axis: np.interp(times, match.time, axis), 0, tracks), (games, 1, 1)
    )
    columns = {
        "time": np.repeat(np.arange(1, len(tracks) + 1) / 25, tracks.shape[1]),
        "team": [*(match.teams[player.team] for player in match.players), "ball"] * len(tracks),
        "player": [*(player.id for player in match.players), None] * len(tracks),
        "x": tracks[..., 0].ravel(),
        "y": tracks[..., 1].ravel(),
    }
    pl.DataFrame(columns).write_csv(path, float_precision=2)


def main(source, folder):
    game = read_bytes(source)
    (folder / "game.rcg").write_bytes(game)
    (folder / "minute.rcg").write_bytes(game[: game.index(b"(show 601 ")])
    (folder / "ten-games.rcg").write_bytes(repeated(game, 10))
    for games in (1, 9):
        write_table(read_log(source), games, folder / f"{10 * games}-minutes.csv")
    for seconds in (60, 600):
        playscribe.simulate(folder / f"futsal-{seconds}.csv", league="futsal", seconds=seconds)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
