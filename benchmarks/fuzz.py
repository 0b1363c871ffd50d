"""Damage logs, labels, rosters and plays at random, and report any traceback, hang or silent misread.

Usage: python -m benchmarks.fuzz SECONDS [SEED]

The files that show a fault are kept, and their folder is printed.
"""

import logging
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

import playscribe
from engine.readers import read_log
from engine.readers.labels import read_labels
from engine.vocabulary import INTENTION_WORDS
from playbook.loading import LIBRARY

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from scripted import goal_game
from sources import ON_DISK, SOURCES

HANG = 20  # seconds
JUNK = [
    *(
        b"",
        b"\n",
        b"\r",
        b" ",
        b"\t",
        b"\0",
        b"(",
        b")",
        b"((",
        b'"',
        b",",
        b";",
        b":",
        b"#",
        b"[",
        b"}",
        b"-",
        b".",
    ),
    *(
        b"0",
        b"-1",
        b"9" * 30,
        b"1e308",
        b"1e-320",
        b"nan",
        b"inf",
        b"null",
        b"%",
        b"..",
        b"\xff",
        "é٣“".encode(),
    ),
]
LABELS = "start,end,team,player,intention,period\n0.1,9,Ash,2,keep_shape,1\n3,7,Ash,9,receive,1\n"
ROSTER = "team,player,name,keeper\nAsh,1,The keeper,yes\nAsh,9,The striker,no\n"
STP = "PLAY Naive\nAPPLICABLE offense\nDONE aborted !offense\nTIMEOUT 9\nROLE 1\n  shoot A\n  none\n"


def damaged(data, chance):
    for _ in range(chance.choice([1, 1, 2, 5, 30])):
        words = list(re.finditer(rb"[\w.+-]+", data)) if len(data) < 20_000 else []
        start = chance.randrange(min(len(data), chance.choice([300, len(data)])) + 1)
        stop = start + chance.choice([0, 1, 1, 3, 20, 500, len(data)])
        word = chance.choice(words) if words else re.compile(rb"[\w.+-]+").search(data, start)
        start, stop = word.span() if word and chance.random() < 0.6 else (start, stop)
        other = chance.choice(words)[0] if words else data[chance.randrange(len(data) + 1) :][:400]
        data = data[:start] + chance.choice([chance.choice(JUNK), other]) + data[stop:]
    return data


def explain(log, _):
    playscribe.explain(log, all=True).to_json()
    if log.is_file() and log.read_bytes().startswith(b"ULG5"):
        check_places(log)


def check_places(log):
    """Each place that was read must stand in that cycle's line, by a parse that shares no code with ours."""
    match, written = read_log(log), {}
    for cycle, line in re.findall(rb"(?m)^[\0\s]*\(show (\d+) (.*)", log.read_bytes()):
        for side, number, x, y in re.findall(rb"\(\(([lr]) (\d+)\) \S+ \S+ (\S+) (\S+) ", line):
            written.setdefault((int(cycle), b"lr".index(side), str(int(number))), []).append((x, y))
    for frame, column in np.argwhere(match.seen)[::7]:
        player, (x, y) = match.players[column], match.positions[frame, column]
        places = written[round(match.time[frame] * 10), player.team, player.id]
        assert any(abs(float(a) - x) + abs(float(b) + y) < 1e-3 for a, b in places), "a silent misread"


def use_plays(log, path):
    before = playscribe.match(log, playbook=path, library=False)
    playscribe.fmt(path)
    after = playscribe.match(log, playbook=path, library=False)
    assert len(before.sightings) == len(after.sightings), "`fmt` changed the meaning"


def import_play(_, path):
    imported = playscribe.import_stp(path)
    path.with_suffix(".play").write_text(imported.text, encoding="utf-8")
    mistakes = playscribe.check(path.with_suffix(".play")).mistakes
    assert all(each.message in " ".join(imported.notes) for each in mistakes), "a mistake is not told"


def few_plays(path):
    """In a short text more of the damage leaves a play that can still be matched."""
    return "\nplay ".join(path.read_text("utf-8").split("\nplay ")[:4])


def with_file(name, text, folder):
    (folder / name).write_text(text, encoding="utf-8")
    return goal_game().save(folder)


def cases(root):
    """By kind: a folder, its log, the files in it to damage, and what to do with them."""
    beside = {
        "labels": (
            "game.intentions.csv",
            LABELS,
            lambda log, _: read_labels(log, read_log(log), [*INTENTION_WORDS]),
        ),
        "roster": ("roster.csv", ROSTER, lambda log, path: playscribe.explain(log, roster=path).to_json()),
        "STP": ("play.ply", STP, import_play),
        **{f"plays: {f.stem}": (f.name, few_plays(f), use_plays) for f in LIBRARY.glob("*.play")},
    }
    writers = {name: (partial(SOURCES[name], goal_game()), "*", explain) for name in ON_DISK}
    writers |= {
        kind: (partial(with_file, name, text), name, use) for kind, (name, text, use) in beside.items()
    }
    for index, (kind, (write, pattern, use)) in enumerate(writers.items()):
        (folder := root / str(index)).mkdir()
        yield kind, folder, write(folder), sorted(folder.glob(pattern)), use


def hung(*_):
    raise KeyboardInterrupt("a hang")  # no reader can mistake this for its own trouble


def main(seconds, seed):
    os.environ["PLAYSCRIBE_CACHE"] = "off"
    logging.disable()
    warnings.simplefilter("error", RuntimeWarning)
    signal.signal(signal.SIGALRM, hung)
    chance, outcomes, end = random.Random(seed), Counter(), time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as root:
        every = list(cases(Path(root)))
        while time.monotonic() < end:
            kind, folder, log, files, use = chance.choice(every)
            whole = (victim := chance.choice(files)).read_bytes()
            victim.write_bytes(content := damaged(whole, chance))
            signal.alarm(HANG)
            try:
                use(log, victim)
                outcomes["read"] += 1
            except playscribe.PlayscribeError:
                outcomes["refused"] += 1
            except (Exception, KeyboardInterrupt) as fault:
                outcomes["faults"] += 1
                victim.write_bytes(content)
                kept = shutil.copytree(folder, tempfile.mkdtemp(prefix="fuzz-"), dirs_exist_ok=True)
                print(
                    kind, kept, victim.name, *traceback.format_exception(fault)[-2:], sep="\n  ", flush=True
                )
            signal.alarm(0)
            victim.write_bytes(whole)
    print(dict(outcomes))
    return bool(outcomes["faults"])


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0))
