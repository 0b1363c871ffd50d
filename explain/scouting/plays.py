"""Sightings over games, summed up by play."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from explain.matching import usual_players
from explain.scouting.games import Game
from explain.scouting.records import Seen
from explain.scouting.results import THIN, PlayReport, spread

Sightings = list[tuple[Game, Seen]]


def by_play(sightings: Iterable[tuple[Game, Seen]]) -> dict[str, Sightings]:
    """The commonest first."""
    groups: dict[str, Sightings] = defaultdict(list)
    for game, seen in sightings:
        groups[seen.play].append((game, seen))
    return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])))


def plays_of(games: Sequence[Game], own: bool = True) -> dict[str, Sightings]:
    return by_play((game, seen) for game in games for seen in game.seen(own))


def report_play(sightings: Sightings) -> PlayReport:
    seen = [each for _, each in sightings]
    side, most = Counter(each.side for each in seen).most_common(1)[0]
    best = [pair for pair in sightings if pair[1].succeeded] or sightings
    return PlayReport(
        play=seen[0].play,
        title=seen[0].title,
        count=len(seen),
        games=len({id(game) for game, _ in sightings}),
        success_rate=round(fmean(each.succeeded for each in seen), 3),
        defending=seen[0].defending,
        side=side if 2 * most > len(seen) else "mixed",
        players=usual_players([each.roles for each in seen]),
        thin=len(seen) < THIN,
        episodes=spread(game.example(each.episode, each.time) for game, each in best),
    )
