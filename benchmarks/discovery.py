"""Score discovery, comparison and prediction on games that they did not learn from.

Usage: python -m benchmarks.discovery DATA
"""

import sys
import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path

import playscribe
from benchmarks.report import print_row, start_table

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from planted import Planter, routine_scores

TEAMS = ("Alder", "Birch", "Cedar")
LEARNT_FROM = 5  # games
SECONDS = 600


def planted(folder):
    start_table("Planted games", "Plays found", "F1 of each routine in five fresh games")
    fresh = [
        (game, game.save(folder, f"fresh{n}")) for n in range(5) for game in [Planter(200 + n).play(SECONDS)]
    ]
    for first, count in ((100, 3), (110, 5)):
        logs = [Planter(seed).play(SECONDS).save(folder, str(seed)) for seed in range(first, first + count)]
        options = {"library": False}
        found = playscribe.discover(*logs, team="Ash", into=folder / f"store{count}", **options)
        options["playbook"] = folder / f"store{count}"
        scores = routine_scores(
            [(game.planted, playscribe.match(log, **options).sightings) for game, log in fresh]
        )
        print_row(count, len(found.plays), ", ".join(f"{score:.2f}" for score in scores.values()))
    logs = [Planter(seed).play(SECONDS, routines=False).save(folder, str(seed)) for seed in range(300, 305)]
    print_row(
        "5 with no routine", [len(playscribe.discover(*logs, team=t).plays) for t in ("Ash", "Beech")], ""
    )


def played(logs, folder):
    start_table("Team", "Plays", "Recur", "Twice as common", "Log loss", "Overall frequencies")
    for team in TEAMS:
        own = [log for log in logs if team in log.name]
        plays = playscribe.discover(*own[:LEARNT_FROM], team=team, into=folder / team).plays
        seen = playscribe.match(*logs, playbook=folder / team, library=False).sightings
        unseen = {str(log) for log in own[LEARNT_FROM:]}
        ours = Counter(each.play for each in seen if each.team == team and each.log in unseen)
        others = Counter(each.play for each in seen if each.team != team)
        sides = 2 * len(logs) - len(own)
        twice = sum(count / len(unseen) >= 2 * others[play] / sides for play, count in ours.items())
        odds = playscribe.predict(*own, team=team, situation="open_play")
        print_row(team, len(plays), len(ours), twice, odds.log_loss, odds.overall_log_loss)


def compared(logs):
    start_table("Comparison", "Differences")
    changes = playscribe.compare(*logs, team="Alder", with_team="Cedar").changes
    print_row("Alder and Cedar", ", ".join(change.subject for change in changes))
    own = [log for log in logs if "Birch" in log.name]
    halves = [(own[0], *rest) for rest in combinations(own[1:], len(own) // 2 - 1)]
    counts = Counter(
        len(
            playscribe.compare(*half, team="Birch", with_logs=[log for log in own if log not in half]).changes
        )
        for half in halves
    )
    print_row("Halves of Birch's games", ", ".join(f"{n} in {times} splits" for n, times in counts.items()))


if __name__ == "__main__":
    games = sorted(Path(sys.argv[1]).glob("rcss2d/played/*.rcg.xz"))
    with tempfile.TemporaryDirectory() as scratch:
        planted(Path(scratch))
        played(games, Path(scratch))
    compared(games)
