"""Time the whole analysis, from a cold start to every episode explained.

Usage: python benchmarks/speed.py [LOG...]
The sample is always timed: packed, unpacked, as a table, and nine times over at 25 Hz.
"""

import lzma
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAMPLE = Path(__file__).parent.parent / "engine" / "sample.rcg.xz"
COMMAND = str(Path(sys.executable).with_name("playscribe"))
API = "import sys, playscribe; playscribe.explain(sys.argv[1], all=True)"
REGEX_PARSE = r"""
import re, sys
player = re.compile(r"\(\([lr] \d+\) \d+ \w+ (\S+) (\S+)")
[[(float(x), float(y)) for x, y in player.findall(line)] for line in open(sys.argv[1])]
"""
READ = "import sys; from engine.readers import read_log; read_log(sys.argv[1])"
KLOPPY = {  # for the providers that have a reader of our own
    "metrica": """
import sys; from kloppy import metrica
metrica.load_tracking_csv(f"{sys.argv[1]}/Home.csv", f"{sys.argv[1]}/Away.csv", coordinates="metrica")
""",
    "skillcorner": """
import sys; from kloppy import skillcorner
files = (f"{sys.argv[1]}/{name}" for name in ("match_data.json", "structured_data.json.xz"))
skillcorner.load(*files, coordinates="skillcorner")
""",
}
RUNS = 3
LIBRARY = SAMPLE.parent.parent / "playbook" / "library"
COMMANDS = (  # on the sample
    f"check {LIBRARY}/defending.play",
    f"fmt --check {LIBRARY}",
    "match",
    "rate",
    "scout --team Alder",
    "export -o frames.parquet",
    "explain --html report.html",
    "scout --team Alder --html scouting.html",
)


def measure(*command, cache="off", folder=None):
    """The median seconds of a fresh process, and its peak memory in MB."""
    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, cwd=folder, env=os.environ | {"PLAYSCRIBE_CACHE": cache}
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command} failed")
        seconds.append(time.perf_counter() - start)
    return f"{statistics.median(seconds):5.2f} s {usage.ru_maxrss / 1024:5.0f} MB"


def write_inputs(folder):
    import numpy as np
    import polars as pl

    from engine.readers import read_log

    (folder / "sample.rcg").write_bytes(lzma.decompress(SAMPLE.read_bytes()))
    match = read_log(SAMPLE)
    names = [f"{match.teams[player.team]},{player.id}" for player in match.players]
    rows = [
        f"{moment},{name},{x:.2f},{y:.2f}\n"
        for moment, places, ball in zip(
            match.time, match.positions.tolist(), match.ball.tolist(), strict=True
        )
        for name, (x, y) in zip([*names, "ball,"], [*places, ball], strict=True)
    ]
    (folder / "sample.csv").write_text("time,team,player,x,y\n" + "".join(rows))
    # Nine games in a row at 25 Hz, as a long table and in Metrica's layout.
    times = np.arange(1, 600 * 25) / 25
    tracks = np.concatenate([match.positions, match.ball[:, None]], axis=1)
    tracks = np.tile(
        np.apply_along_axis(lambda axis: np.interp(times, match.time, axis), 0, tracks), (9, 1, 1)
    )
    frames = np.arange(1, len(tracks) + 1)
    teams, players = zip(*(name.split(",") for name in [*names, "ball,"]), strict=True)
    columns = {
        "time": np.repeat(frames / 25, 23),
        "team": teams * len(frames),
        "player": players * len(frames),
    }
    long = pl.DataFrame(columns | {"x": tracks[..., 0].ravel(), "y": tracks[..., 1].ravel()})
    long.write_csv(folder / "90-minutes.csv", float_precision=2)
    (folder / "90-minutes-metrica").mkdir()
    for team, name in enumerate(("Home", "Away")):
        shares = (tracks[:, [*match.squad(team), -1]] / (105, -68) + 0.5).reshape(len(frames), -1)
        header = [f",,,{f'{name},,' * 11},", ",,," + "".join(f"{n},," for n in range(1, 12)) + ","]
        header.append("Period,Frame,Time [s]," + "".join(f"Player{n},," for n in range(1, 12)) + "Ball,")
        table = np.column_stack([np.ones(len(frames)), frames, frames / 25, shares])
        formats = ["%d", "%d", "%.2f", *["%.5f"] * 24]
        np.savetxt(
            folder / "90-minutes-metrica" / f"{name}.csv",
            table,
            formats,
            ",",
            header="\n".join(header),
            comments="",
        )


def main(logs):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # In a process of its own, because a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, "--write", name], check=True)
        print(f"{'--help':26}{measure(COMMAND, '--help')}")
        regex_parse = measure(sys.executable, "-c", REGEX_PARSE, folder / "sample.rcg")
        print(f"{'regex parse of sample.rcg':26}{regex_parse}")
        print(f"\n{'':26}{'explain --all --json':22}{'the same, cached':22}{'the Python API':22}", end="")
        print(f"{'reading alone':22}kloppy's reading")
        for log in [SAMPLE, *sorted(folder.iterdir(), reverse=True), *map(Path, logs)]:
            command = COMMAND, "explain", log, "--all", "--json"
            with tempfile.TemporaryDirectory() as cache:
                figures = [measure(*command), measure(*command, cache=cache)]
            scripts = [API, READ, *(load for name, load in KLOPPY.items() if name in log.name)]
            figures += [measure(sys.executable, "-c", script, log) for script in scripts]
            print(f"{log.name[-25:]:26}", *(f"{figure:21}" for figure in figures), flush=True)
        print(f"\n{'':42}{'cold':22}cached")
        for words in map(str.split, COMMANDS):
            figures = (measure(COMMAND, *words, cache=cache, folder=folder) for cache in ("off", "cache"))
            print(
                f"{' '.join(Path(word).name for word in words):42}",
                *(f"{each:21}" for each in figures),
                flush=True,
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--write"]:
        write_inputs(Path(sys.argv[2]))
    else:
        main(sys.argv[1:])
