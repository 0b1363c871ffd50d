"""What differs between two sets of games by more than games differ from each other."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from engine.situation.formations import When
from explain.prose.phrasebook import with_article
from explain.scouting.games import Game
from explain.scouting.plays import plays_of
from explain.scouting.records import Figure
from explain.scouting.results import Change, SharedPlay
from explain.scouting.style import usual_formation

ALARM = 0.05  # the chance of reporting anything, when nothing differs
CONSISTENT = 0.75  # of a side's games in its usual formation
# Games differ by more than sampling explains, since the opponents do. That belief weighs as a few games.
OVERDISPERSION, PRIOR_GAMES = 2.5, 4
REGULAR = 0.5  # sightings a game
FIGURES = {
    "pass_length": ("passing", "Passes average {:.1f} m"),
    "forward_passes": ("passing", "{:.0%} of passes go forward"),
    "pass_completion": ("passing", "{:.0%} of passes arrive"),
    "left_side": ("passing", "{:.0%} of passes from the flanks are on the left"),
    "possession_length": ("attack", "A possession lasts {:.1f} s"),
    "reaching_box": ("attack", "{:.0%} of possessions reach the box"),
    "conceding_box": ("defence", "{:.0%} of the opponents' possessions reach the box"),
    "high_regains": ("pressing", "{:.0%} of balls are won in the opponents' half"),
    "pressing": ("pressing", "{:.0%} of the opponents' kicks in their half are pressed"),
    "width_with_ball": ("shape", "With the ball, the team is {:.1f} m wide"),
    "width_without_ball": ("shape", "Without the ball, the team is {:.1f} m wide"),
    "length_without_ball": ("shape", "Without the ball, the team is {:.1f} m long"),
    "line_height": ("shape", "The last defender stands {:.1f} m from the goal line"),
}
Sides = tuple[Sequence[Game], Sequence[Game]]


def changes(sides: Sides, names: tuple[str, str]) -> Iterator[Change]:
    yield from _formation(sides, names)
    tested = sorted([*_figures(sides, names), *_plays(sides, names)], key=lambda each: each[0])
    for rank, (chance, change) in enumerate(tested):  # Holm's correction for asking so many questions
        if chance > ALARM / (len(tested) - rank):
            return
        yield change


def _formation(sides: Sides, names: tuple[str, str]) -> Iterator[Change]:
    (first, had, of), (second, also, out_of) = map(usual_formation, sides)
    ever = [{game.record.formations[game.side].get(When.ALWAYS) for game in games} for games in sides]
    is_steady = (
        had >= CONSISTENT * of
        and also >= CONSISTENT * out_of
        and not (first in ever[1] and second in ever[0])
    )
    if first and second and first != second and is_steady:
        text = (
            f"Formation: {with_article(first)} for {names[0]} ({had} of {of} games), "
            f"{with_article(second)} for {names[1]} ({also} of {out_of})."
        )
        yield Change("formation", "formation", text, first, second)


def _chance(first: Sequence[Figure], second: Sequence[Figure]) -> float:
    """Of so large a difference, by a t-test over games whose variance leans on their sampling error."""
    from scipy.special import stdtr

    means = [np.array([figure[0] for figure in side]) for side in (first, second)]
    sampling = fmean(variance / count for _, variance, count in (*first, *second))
    freedom = len(first) + len(second) - 2 + PRIOR_GAMES
    spread = (
        sum(len(side) * side.var() for side in means) + PRIOR_GAMES * OVERDISPERSION * sampling
    ) / freedom
    error = np.sqrt(max(spread, sampling) * (1 / len(first) + 1 / len(second)))
    return float(2 * stdtr(freedom, -abs(means[0].mean() - means[1].mean()) / error)) if error else 1


def _figures(sides: Sides, names: tuple[str, str]) -> Iterator[tuple[float, Change]]:
    for name, (aspect, wording) in FIGURES.items():
        first, second = (
            [f for game in games if (f := game.record.figures[game.side].get(name))] for games in sides
        )
        if first and second:
            one, other = (round(fmean(figure[0] for figure in side), 3) for side in (first, second))
            figure = wording[wording.index("{") : wording.index("}") + 1 + 2 * ("f} " in wording)]
            text = f"{wording.format(one)} for {names[0]}, against {figure.format(other)} for {names[1]}."
            yield _chance(first, second), Change(aspect, name, text, one, other)


def _plays(sides: Sides, names: tuple[str, str]) -> Iterator[tuple[float, Change]]:
    """As a share of possessions, or a team that has the ball more would seem to do everything more."""
    for play, seen in plays_of([*sides[0], *sides[1]]).items():
        if len(seen) < 6:
            continue
        is_own, rates = not seen[0][1].defending, []
        for games in sides:
            counts = [
                (len({s.episode for s in game.seen() if s.play == play}), len(game.possessions(is_own)))
                for game in games
            ]
            rates.append([(hits / total, total) for hits, total in counts if total])
        pooled = fmean(rate for side in rates for rate, _ in side)
        if all(rates):
            first, second = ([(rate, pooled * (1 - pooled), total) for rate, total in side] for side in rates)
            one, other = (round(fmean(rate for rate, _ in side), 3) for side in rates)
            whose = "possessions" if is_own else "the opponents' possessions"
            text = (
                f"{seen[0][1].title}: in {one:.0%} of {whose} for {names[0]}, "
                f"against {other:.0%} for {names[1]}."
            )
            yield _chance(first, second), Change("play", play, text, one, other)


def shared_plays(sides: Sides) -> list[SharedPlay]:
    first, second = map(plays_of, sides)
    rates = {
        play: (len(first[play]) / len(sides[0]), len(second[play]) / len(sides[1]))
        for play in first
        if play in second
    }
    both = [
        SharedPlay(play, first[play][0][1].title, (round(a, 2), round(b, 2)))
        for play, (a, b) in rates.items()
        if min(a, b) >= REGULAR
    ]
    return sorted(both, key=lambda each: -min(each.per_game))
