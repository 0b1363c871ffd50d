"""Draw random sightings of the library's plays, to check that each is what its name says.

Usage: python -m benchmarks.plot_sightings OUT SEED COUNT LOG...
It writes OUT-1.png and so on, six to a page, taking the logs in turn. The team that runs the play is blue and
plays to the right. A player's line ends in a dot at the end of the sighting, and the ball's is black.
"""

import random
import sys
import textwrap
from itertools import cycle, islice

import matplotlib.pyplot as plt

from benchmarks.plot_episodes import draw_pitch
from engine.match import attack_sign
from explain.analysis import analyse
from explain.clock import format_clock


def draw(axes, analysis, sighting):
    match, play, turn = analysis.match, analysis.plays[sighting.play], attack_sign(sighting.team)
    draw_pitch(axes, match.league)
    frames = slice(sighting.start, sighting.end + 1)
    roles = {player: role for role, player in (sighting.roles | sighting.opponents).items()}
    for index, player in enumerate(match.players):
        track, named = turn * match.positions[frames, index], index in roles
        colour = "tab:blue" if player.team == sighting.team else "tab:red"
        axes.plot(*track.T, color=colour, linewidth=2.2 if named else 0.7, alpha=1 if named else 0.6)
        axes.plot(*track[-1], "o", color=colour, markersize=7 if named else 4)
        if named and match.seen[sighting.end, index]:
            axes.annotate(roles[index], track[-1], (5, 5), textcoords="offset points", color=colour, size=11)
    axes.plot(*(turn * match.ball[frames]).T, "k.-", markersize=3, linewidth=0.9)
    for number, step in enumerate(sighting.steps, 1):
        box = {"boxstyle": "circle,pad=0.1", "color": "gold", "alpha": 0.7}
        axes.annotate(number, turn * match.ball[step.start], (-10, -10), textcoords="offset points", bbox=box)
    when = f"{format_clock(match.time[sighting.start])} for {(sighting.end - sighting.start) / 10:g} s"
    heading = f"{play.title} ({sighting.score:.2f}), {analysis.log[-24:]} {when}"
    axes.set_title(f"{heading}\n{textwrap.fill(play.about, 90)}", fontsize=11, loc="left")
    print(heading)


def shuffled(analysis, chance):
    found = [sighting for episode in analysis.timeline.episodes for sighting in analysis.sightings(episode)]
    return ((analysis, sighting) for sighting in chance.sample(found, len(found)))


if __name__ == "__main__":
    output, seed, count, *logs = sys.argv[1:]
    chance = random.Random(int(seed))
    piles = [shuffled(analyse(log, {}), chance) for log in logs]
    drawn = list(filter(None, (next(pile, None) for pile in islice(cycle(piles), int(count)))))
    for page, first in enumerate(range(0, len(drawn), 6), 1):
        figure, grid = plt.subplots(3, 2, figsize=(17, 18), layout="constrained")
        for axes, chosen in zip(grid.flat, drawn[first:], strict=False):
            draw(axes, *chosen)
        figure.savefig(f"{output}-{page}.png", dpi=90)
