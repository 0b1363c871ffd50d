"""Completed passes in 2D logs, against a count that shares no code with playscribe.

The reference is each pair of successive kick flags by two team-mates with no stoppage between them.
Usage: python benchmarks/passes.py LOG...
"""

import gzip
import lzma
import re
import sys
from itertools import pairwise
from pathlib import Path

from engine.episodes import find_episodes
from engine.readers import read_log

TOLERANCE = 0.5  # seconds


def flagged_passes(path):
    """(time, side, passer, receiver) for each."""
    kicks, spell, last_cycle = [], 0, None
    with {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)(path, "rt") as lines:
        for line in lines:
            if line.startswith("(playmode") and "play_on" not in line:
                spell += 1
            elif line.startswith("(show") and (cycle := int(line.split()[1])) != last_cycle:
                last_cycle = cycle
                for side, number, state in re.findall(r"\(\(([lr]) (\d+)\) \d+ (0x\w+)", line):
                    if int(state, 16) & 0x6 == 0x2:
                        kicks.append((spell, "lr".index(side), number, (cycle - 1) / 10))
    return [(a[3], a[1], a[2], b[2]) for a, b in pairwise(kicks) if a[:2] == b[:2] and a[2] != b[2]]


def found_passes(path):
    match = read_log(path)
    return [
        (match.time[action.start], action.team, match.players[action.player].id, match.players[action.to].id)
        for episode in find_episodes(match)
        for action in episode.actions
        if action.kind == "pass" and action.completed
    ]


def count_agreement(path):
    """How many passes agree, how many playscribe found, and how many the flags show."""
    found, unmatched = found_passes(path), flagged_passes(path)
    flagged = len(unmatched)
    for time, *who in found:
        same = [other for other in unmatched if list(other[1:]) == who and abs(other[0] - time) <= TOLERANCE]
        if same:
            unmatched.remove(same[0])
    return flagged - len(unmatched), len(found), flagged


def f1(agreed, found, flagged):
    return 2 * agreed / (found + flagged)


if __name__ == "__main__":
    counts = {Path(name).name: count_agreement(Path(name)) for name in sys.argv[1:]}
    counts["all"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    for name, (agreed, found, flagged) in counts.items():
        print(f"F1 {f1(agreed, found, flagged):.3f}  found {found:5}  flagged {flagged:5}  {name}")
