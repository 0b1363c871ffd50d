"""Score plays of passes and places against the kick flags, and time the matcher.

Usage: python -m benchmarks.plays DATA
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import playscribe
from benchmarks.references import flagged_passes
from explain.analysis import analyse
from playbook.board import Board
from playbook.matcher import find_plays

HALF_LENGTH, HALF_WIDTH = 52.5, 34
PLAYS = """
play exchange:
    roles a, b
    step one: a passes to b
    step two within 2 s: b passes to a

play out_of_defence:
    roles a, b, c
    step one:
        a passes to b
        a is in x 0%..40%
    step two within 3 s: b passes to c

play wing_to_middle:
    roles a, b
    step one:
        a passes to b
        a is in x 50%..100%, y 0%..25%
        b is in y 30%..70% at the end

play three_passes_upfield:
    roles a, b, c, d
    step one: a passes to b
    step two within 1.5 s: b passes to c
    step three within 1.5 s:
        c passes to d
        c is in x 60%..100%
"""


def expected(passes):
    """The same plays with hard bounds: (play, team, first kick, players)."""

    def after(before, seconds):
        return [
            each
            for each in passes
            if (each.possession, each.passer) == (before.possession, before.receiver)
            and 0 <= each.start - before.end <= seconds + 1e-6
        ]

    for one in passes:
        (x, y), cast = one.origin, (one.passer, one.receiver)
        found = [("exchange", cast) for two in after(one, 2) if two.receiver == one.passer]
        found += [
            ("out_of_defence", (*cast, two.receiver)) for two in after(one, 3) if x <= -0.2 * HALF_LENGTH
        ]
        if x >= 0 and abs(y) >= HALF_WIDTH / 2 and abs(one.arrival[1]) <= 0.4 * HALF_WIDTH:
            found.append(("wing_to_middle", cast))
        for two in after(one, 1.5):
            threes = (each for each in after(two, 1.5) if each.origin[0] >= 0.2 * HALF_LENGTH)
            found += [("three_passes_upfield", (*cast, two.receiver, three.receiver)) for three in threes]
        yield from {(play, one.team, one.start, who) for play, who in found if len(set(who)) == len(who)}


def agreement(log, playbook):
    """By play: how many agree in players and within 0.5 s, how many were expected, and how many found."""
    left = playscribe.match(log, playbook=playbook, library=False).sightings
    counts = Counter((sighting.play, "found") for sighting in left)
    for play, team, start, cast in expected(flagged_passes(log)):
        same = (s for s in left if (s.play, s.team, tuple(s.roles.values())) == (play, team, cast))
        hit = next((sighting for sighting in same if abs(sighting.start - start) <= 0.5), None)
        left = [sighting for sighting in left if sighting is not hit]
        counts.update([(play, "expected"), *[(play, "agreed")] * bool(hit)])
    return counts


def print_scores(title, logs, playbook):
    counts = sum((agreement(log, playbook) for log in logs), Counter())
    plays = sorted({play for play, _ in counts})
    for name, group in [*((play, [play]) for play in plays), ("all", plays)]:
        agreed, wanted, found = (
            sum(counts[p, kind] for p in group) for kind in ("agreed", "expected", "found")
        )
        f1 = 2 * agreed / (wanted + found)
        print(f"{title:14}{name:22}{wanted:5} expected {found:5} found  F1 {f1:.3f}")


def print_time(title, log, copies):
    analysis = analyse(log, {})
    timeline, plays = replace(analysis.timeline, version=b""), analysis.playbook.plays * copies
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        find_plays(Board(timeline), plays)
        seconds.append(time.perf_counter() - start)
    median = statistics.median(seconds)
    print(f"{title:14}{len(timeline.match.time):6} frames {len(plays):4} plays {median:6.2f} s")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "passes.play").write_text(PLAYS)
        print_scores("Simulated", sorted(data.glob("rcss2d/played/*.rcg.xz")), folder)
        print_scores("Competition", sorted(data.glob("rcss2d/real/*.rcg.*")), folder)
    print_time("The sample", None, 1)
    print_time("The sample", None, 10)
    print_time("SkillCorner", data / "human/skillcorner-bayern-dortmund", 1)
