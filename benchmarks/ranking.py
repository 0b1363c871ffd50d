"""`rate`'s ranking on two halves of the games, and beside Space Occupation Gain.

Usage: python -m benchmarks.ranking DATA
"""

import sys
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import playscribe
from benchmarks.report import print_row, start_table

TEAMS = ("Alder", "Birch", "Cedar", "Damson", "Hazel")
KEEPER = "1"


def outfield(logs, team):
    players = [p for p in playscribe.rate(*logs, team=team).players if p.player != KEEPER]
    players.sort(key=lambda player: int(player.player))
    return np.array([(player.advantage, player.space_gain) for player in players]).T


def correlations(odd, even, whole):
    return [float(spearmanr(*pair).statistic) for pair in ((odd[0], even[0]), (odd[1], even[1]), whole)]


def main(data):
    start_table(
        "Team",
        "Games",
        "Rating, half against half",
        "Space gain, half against half",
        "Rating against space gain",
    )
    parts = []
    for team in TEAMS:
        logs = sorted(data.glob(f"rcss2d/played/*{team}*.rcg.xz"))
        parts.append([outfield(part, team) for part in (logs[::2], logs[1::2], logs)])
        print_row(team, len(logs), *correlations(*parts[-1]))
    print_row("All 50 players", "", *correlations(*np.concatenate(parts, axis=2)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
