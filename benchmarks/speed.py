"""Time the whole analysis, from a cold start to every episode explained.

Usage: python benchmarks/speed.py [LOG...]
The sample is always timed: packed, unpacked, as a table, and as a table of nine games in a row.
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
RUNS = 5


def measure(*command):
    """The median seconds of a fresh process, and its peak memory in MB."""
    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command} failed")
        seconds.append(time.perf_counter() - start)
    return f"{statistics.median(seconds):5.2f} s {usage.ru_maxrss / 1024:5.0f} MB"


def write_inputs(folder):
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
    for name, periods in (("sample.csv", 1), ("90-minutes.csv", 9)):
        with (folder / name).open("w") as table:
            table.write("period,time,team,player,x,y\n")
            table.writelines(f"{period + 1},{row}" for period in range(periods) for row in rows)


def main(logs):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # In a process of its own, because a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, "--write", name], check=True)
        print(f"{'--help':26}{measure(COMMAND, '--help')}")
        regex_parse = measure(sys.executable, "-c", REGEX_PARSE, folder / "sample.rcg")
        print(f"{'regex parse of sample.rcg':26}{regex_parse}")
        print(f"\n{'':26}{'explain --all --json':22}playscribe.explain(all=True)")
        for log in [SAMPLE, *sorted(folder.iterdir(), reverse=True), *map(Path, logs)]:
            command = measure(COMMAND, "explain", log, "--all", "--json")
            print(f"{log.name[-25:]:26}{command:22}{measure(sys.executable, '-c', API, log)}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--write"]:
        write_inputs(Path(sys.argv[2]))
    else:
        main(sys.argv[1:])
