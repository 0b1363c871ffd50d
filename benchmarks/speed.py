"""Time fresh processes, with their peak memory: the targets, growth with the input, and every command.

Usage: python -m benchmarks.speed DATA [targets] [growth] [logs] [others]

`PEER` may hold another 2D analyser's command, with {} for the log, to be timed beside ours.
"""

# Nothing large is imported here, because a child's peak memory starts from its parent's.
import compileall
import json
import lzma
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROGRAM = str(Path(sys.executable).with_name("playscribe"))
LIBRARY = ROOT / "playbook/library"
GAME = "rcss2d/played/01-Alder-Birch"
SKILLCORNER = "human/skillcorner-bayern-dortmund"
RUNS = 5  # for the targets; other figures are of one run
REGEX_PARSE = r"""
import re, sys
player = re.compile(r"\(\([lr] \d+\) \d+ \w+ (\S+) (\S+)")
[[(float(x), float(y)) for x, y in player.findall(line)] for line in open(sys.argv[1])]
"""
KLOPPY = """
import sys; from kloppy import skillcorner
files = (f"{sys.argv[1]}/{name}" for name in ("match_data.json", "structured_data.json.xz"))
skillcorner.load(*files).to_df(engine="polars")
"""
OWN_PLAY = "play own:\n    roles a, b\n    step s:\n        a passes to b\n        b is in x {}%..100%\n"

# Each command, and the same through the Python API.
ON_A_LOG = {
    "explain {log} --all --json": "explain(log, all=True).to_json()",
    "explain {log} --html page.html": "explain(log, html='page.html')",
    "episodes {log}": "episodes(log)",
    "match {log}": "match(log)",
    "rate {log}": "rate(log)",
    "moment {log} --at {at} --period 1": "moment(log, at=at, period=1)",
    "export {log} -o frames.parquet": "export(log, 'frames.parquet')",
    "draw threat {log} -o threat.svg": "draw('threat', log, output='threat.svg')",
    "scout {log} --team {team}": "scout(log, team=team)",
    "discover {log} --team {team}": "discover(log, team=team)",
    "compare {log} --team {team} --with-team {other}": "compare(log, team=team, with_team=other)",
    "predict {log} --team {team} --situation open_play": "predict(log, team=team, situation='open_play')",
}
OTHERS = {
    "--help": "__doc__",
    "check library": "check('library')",
    "fmt --check library": "fmt('library', check=True)",
    "import play.ply": "import_stp('play.ply')",
    "words": "words()",
    "store list store": "Store('store').list()",
    "simulate --seconds 600": "simulate(seconds=600)",
    "try one_two": "try_play('one_two')",
    "onnx -o network.onnx": "onnx('network.onnx')",
    "evaluate game.rcg": "evaluate('game.rcg')",
    "train minute.rcg -o own.safetensors": "train('minute.rcg', output='own.safetensors')",
}


def python(script, *arguments):
    return [sys.executable, "-c", script, *map(str, arguments)]


def explain(log, *options):
    return [PROGRAM, "explain", str(log), "--all", "--json", *options]


def run(command, cold=True):
    """Seconds and MB. A cold run starts with an empty cache, and fills it."""
    if cold:
        shutil.rmtree("cache", ignore_errors=True)
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    errors, (_, status, usage) = process.stderr.read(), os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{shlex.join(command)} failed: {errors.decode()}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def show(name, *figures):
    print(f"{name:46}", *(f"{seconds:6.2f} s {size:5.0f} MB  " for seconds, size in figures), flush=True)


def race(entrants):
    """They take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[entrant(turn) for entrant in entrants.values()] for turn in range(RUNS)]
    for name, results in zip(entrants, zip(*rounds, strict=True), strict=True):
        show(name, tuple(map(statistics.median, zip(*results, strict=True))))


def targets(data):
    def edited(turn):
        Path("own.play").write_text(OWN_PLAY.format(turn))
        return run(explain(match, "--playbook", "own.play"), cold=False)

    # Analysers of 2D logs read the teams from the file's name, and want the commands' log beside it.
    match, game = data / SKILLCORNER, Path("20240101000000-Alder_1-vs-Birch_0.rcg").absolute()
    shutil.copy("game.rcg", game)
    game.with_suffix(".rcl").write_bytes(lzma.decompress((data / f"{GAME}.rcl.xz").read_bytes()))
    peer = [word.format(game) for word in shlex.split(os.environ.get("PEER", ""))]
    race({
        "2D game, cold": lambda _: run(explain(game)),
        "  again": lambda _: run(explain(game), cold=False),
        "  a regular-expression parse": lambda _: run(python(REGEX_PARSE, game)),
        **({"  the peer": lambda _: run(peer)} if peer else {}),
    })  # fmt: skip
    race({
        "SkillCorner match, cold": lambda _: run(explain(match)),
        "  again": lambda _: run(explain(match), cold=False),
        "  with an edited playbook": edited,
        "  kloppy, into a table": lambda _: run(python(KLOPPY, match)),
    })  # fmt: skip
    race({line: lambda _, line=line: run([PROGRAM, *line.split()]) for line in list(OTHERS)[:3]})


def growth(_):
    for log in ("game.rcg", "ten-games.rcg", "10-minutes.csv", "90-minutes.csv"):
        show(f"explain {log}: cold, again", run(explain(log)), run(explain(log), cold=False))


def both_ways(line, script, *arguments):
    show(
        line[:46],
        *(run(each, cold) for each in ([PROGRAM, *arguments], python(script)) for cold in (True, False)),
    )


def logs(data):
    real = (
        "msl/test_log.zip",
        "human/metrica-game2-first10min",
        SKILLCORNER,
    )
    for log in (
        "minute.rcg",
        "game.rcg",
        "futsal-60.csv",
        "futsal-600.csv",
        *(str(data / name) for name in real),
    ):
        told = json.loads(subprocess.check_output([PROGRAM, "explain", log, "--episode", "1", "--json"]))
        team, at = told["episodes"][0]["team"], told["episodes"][0]["key_moment"]
        names = {
            "log": log,
            "team": team,
            "other": next(each for each in told["teams"] if each != team),
            "at": at,
        }
        print(f"\n{Path(log).name}: the command cold and again, and the function cold and again")
        for line, call in ON_A_LOG.items():
            script = f"import playscribe; globals().update({names!r}); str(playscribe.{call})"
            both_ways(line, script, *(word.format(**names) for word in line.split()))


def others(data):
    shutil.copy(data / "plays/o_basic.ply", "play.ply")
    run([PROGRAM, "discover", "--episode", "27", "--into", "store"])
    print("\nThe command cold and again, and the function cold and again")
    for line, call in OTHERS.items():
        both_ways(line, f"import playscribe; str(playscribe.{call})", *line.split())


def main(data, wanted):
    compileall.compile_dir(ROOT, rx=re.compile(r"/\.\w"), quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYSCRIBE_CACHE"] = f"{folder}/cache"
        subprocess.run(
            [sys.executable, "-m", "benchmarks.inputs", data / f"{GAME}.rcg.xz", folder], check=True
        )
        os.chdir(folder)
        shutil.copytree(LIBRARY, "library", ignore=shutil.ignore_patterns("words"))
        for part in (targets, growth, logs, others):
            if not wanted or part.__name__ in wanted:
                part(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
