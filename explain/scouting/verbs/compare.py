"""What `compare` does."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from engine.errors import PlayscribeError
from explain.batch import Batch
from explain.options import Log, Options
from explain.scouting import comparing, style
from explain.scouting.games import games_of, team_name
from explain.scouting.results import (
    Comparison,
)
from explain.terminal import many


def compare_teams(
    logs: Sequence[Log],
    team: str,
    with_logs: Sequence[Log],
    other: str | None,
    scheduler: str | None,
    options: Options,
) -> Comparison:
    with_logs = [with_logs] if isinstance(with_logs, str | Path) else with_logs
    if not with_logs and not other:
        raise PlayscribeError(
            "say what to compare it with: other logs (--with), or another team (--with-team)"
        )
    first, second = (Batch(each, options, scheduler) for each in (logs, with_logs or logs))
    asked = team, other or team
    sides = games_of(first, asked[0]), games_of(second, asked[1])
    names = [team_name(games) for games in sides]
    seasons = [", ".join(sorted({game.season for game in games})) for games in sides]
    if names[0] == names[1]:
        names = [
            f"{name} {label}"
            for name, label in zip(
                names, seasons if seasons[0] != seasons[1] else ("before", "after"), strict=True
            )
        ]
    if sides[0][0].record.league != sides[1][0].record.league:
        raise PlayscribeError("the two sets of games are of different leagues")
    few = ["With under three games on a side, only a large difference can be told from noise."] * (
        min(map(len, sides)) < style.FEW_GAMES
    )
    both = sum(a.side == b.side and a.record.trace.is_same_game(b.record.trace) for a, b in product(*sides))
    few += [f"The two sets have {many(both, 'game')} in common, which hides differences."] * bool(both)
    return Comparison(
        (names[0], names[1]),
        (len(sides[0]), len(sides[1])),
        tuple(comparing.changes(sides, (names[0], names[1]))),
        tuple(comparing.shared_plays(sides)),
        tuple(dict.fromkeys([*first.notes, *second.notes, *few])),
        tuple(dict.fromkeys([*first.skipped, *second.skipped])),
    )
