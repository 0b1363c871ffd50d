"""Kill `discover`, `train` and the cache's writes at random, run two at once, and let writes fail.

Usage: python -m benchmarks.mishaps [KILLS]

After each mishap, what the user had must be whole, and a last run must give what an undisturbed one gives.
"""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from planted import Planter

PROGRAM = Path(sys.executable).with_name("playscribe")
KILLS = {
    "explain games/0.rcg --all --json --html out/report.html": 6,
    "discover games --team Ash --into out --no-library": 6,
    "train games/0.rcg -o out/model.safetensors --epochs 3": 3,  # each takes minutes
}
OWN = "play own:\n    roles a\n    step s: a scores\n"


def start(command, folder, most_bytes=resource.RLIM_INFINITY):
    return subprocess.Popen(
        [PROGRAM, *command.split()],
        cwd=folder,
        env=os.environ | {"PLAYSCRIBE_CACHE": str(folder / "cache")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, resource.RLIM_INFINITY)),
    )


def finish(process):
    errors = process.communicate()[1]
    assert "Traceback" not in errors, errors
    return process.returncode


def written(folder):
    files = (
        path for path in (folder / "out").rglob("[!.]*") if path.is_file() and path.suffix != ".checkpoint"
    )
    return {path.relative_to(folder): path.read_bytes() for path in files}


def reset(folder):
    for name in ("out", "cache"):
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir()
    (folder / "out/own.play").write_text(OWN)


def kill_at_a_write(process, folder, chance, seconds):
    """Half the time at any moment, and otherwise as soon as a file is being written after that moment."""
    time.sleep(chance.uniform(0, seconds))
    if chance.random() < 0.5:
        before = set(folder.glob("[co]*/**/*"))
        while process.poll() is None and set(folder.glob("[co]*/**/*")) <= before:
            pass
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    finish(process)


def put_through(command, folder, kills):
    reset(folder)
    began, chance = time.monotonic(), random.Random(0)
    assert finish(start(command, folder)) == 0
    seconds, expected = time.monotonic() - began, written(folder)
    mishaps = [
        *[lambda: kill_at_a_write(start(command, folder), folder, chance, seconds)] * kills,
        lambda: finish(start(command, folder, most_bytes=300)),
        lambda: finish(start(command, folder, most_bytes=20_000)),
        lambda: [finish(each) for each in [start(command, folder), start(command, folder)]],
    ]
    for mishap in mishaps:
        reset(folder)
        mishap()
        assert written(folder).items() <= expected.items(), "a file is half-written"
        assert (folder / "out/own.play").read_text() == OWN
        assert finish(start(command, folder)) == 0
        assert written(folder) == expected, "the run after it differs"
    print(f"{command}: {len(mishaps)} mishaps, and nothing lost", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        (games := Path(root, "games")).mkdir()
        for seed in range(3):
            Planter(seed).play(300 if seed else 100).save(games, str(seed))
        for each, kills in KILLS.items():
            put_through(each, Path(root), int(sys.argv[1]) if sys.argv[1:] else kills)
