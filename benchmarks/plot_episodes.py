"""Draw episodes beside their text, to check that the one says what the other shows.

Usage: python benchmarks/plot_episodes.py OUT.png LOG EPISODE... [ROSTER]
The team in possession is blue and plays to the right. Thin lines are the players' last four seconds.
A box marks where a player last touched the ball, as ORDER:PLAYER.
"""

import sys
import textwrap

import matplotlib.pyplot as plt
from matplotlib.patches import Rectangle

from engine.match import attack_sign
from explain.analysis import analyse
from explain.reporting import Reporter


def draw_pitch(axes, league):
    axes.add_patch(
        Rectangle((-league.length / 2, -league.width / 2), league.length, league.width, fill=False)
    )
    for end in (-1, 1):
        corner = (end * league.length / 2, -league.box_width / 2)
        axes.add_patch(Rectangle(corner, -end * league.box_depth, league.box_width, fill=False, color="grey"))
        axes.plot([corner[0]] * 2, [-league.goal_width / 2, league.goal_width / 2], "k", linewidth=4)
    axes.set(aspect="equal", xticks=[], yticks=[])


def draw(axes, analysis, episode):
    match, turn = analysis.match, attack_sign(episode.team)
    draw_pitch(axes, match.league)
    axes.plot(*(turn * match.ball[episode.frames]).T, "k.-", markersize=2, linewidth=0.8)
    for index, player in enumerate(match.players):
        track = turn * match.positions[max(episode.start, episode.end - 40) : episode.end + 1, index]
        colour = "tab:blue" if player.team == episode.team else "tab:red"
        axes.plot(*track.T, color=colour, linewidth=0.6)
        if match.seen[episode.end, index]:
            axes.text(*track[-1], player.label.split()[-1][:8], color=colour, fontsize=8)
    for order, hold in enumerate(episode.holds, 1):
        colour = "lightblue" if hold.team == episode.team else "pink"
        box = {"boxstyle": "round,pad=0.1", "color": colour}
        axes.annotate(
            f"{order}:{match.players[hold.player].label.split()[-1][:8]}",
            turn * match.ball[hold.last],
            bbox=box,
            fontsize=9,
        )
    told = Reporter(analysis).episode(episode)
    axes.set_title(
        "\n".join(textwrap.fill(line, 100) for line in str(told).splitlines()), fontsize=10, loc="left"
    )


if __name__ == "__main__":
    output, log, *numbers = sys.argv[1:]
    roster = None if numbers[-1].isdigit() else numbers.pop()
    analysis = analyse(log, {"roster": roster})
    rows = (len(numbers) + 1) // 2
    figure, grid = plt.subplots(rows, 2, figsize=(17, 6.4 * rows), squeeze=False, layout="constrained")
    for axes, number in zip(grid.flat, numbers, strict=False):
        draw(axes, analysis, analysis.timeline.episodes[int(number) - 1])
    figure.savefig(output, dpi=85)
