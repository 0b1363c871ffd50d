"""What `discover` does."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from engine.errors import PlayscribeError
from explain import selection
from explain.batch import Batch
from explain.options import Source
from explain.scouting import discovering, style
from explain.scouting.games import Game, games_of, studied, team_name
from explain.scouting.records import record_game
from explain.scouting.results import (
    Discovery,
    NewPlay,
)
from playbook.store import Store, open_store


def discover_plays(
    batch: Batch, asked: str | None, into: Source | None, season: str | None, episode: int | None
) -> Discovery:
    if episode is not None:
        return _discover_episode(batch, asked, into, season, episode)
    if asked is None:
        raise PlayscribeError("say whose plays to look for with --team, or give one --episode")
    games = games_of(batch, asked)
    team, seasons = team_name(games), dict[str, list[Game]]()
    for game in games:
        seasons.setdefault(season or game.season, []).append(game)
    plays, known, searched = list[NewPlay](), 0, 0
    for name, its_games in sorted(seasons.items()):
        with _opened(into) as store:
            stored = discovering.stored_plays(store, team, name, batch.options) if store else []
            marks = discovering.marks_in(store)
        chosen = studied(its_games)
        found, already = discovering.discover(batch, chosen, stored, marks)
        new = _publish(found, team, name, len(chosen), into)
        plays, known, searched = plays + new, known + already + len(found) - len(new), searched + len(chosen)
    notes = [f"{searched} of the {len(games)} games were searched."] * (searched < len(games))
    notes += [
        "Few plays recur beyond chance in so few games; `scout` lists the known ones that were seen."
    ] * (not plays and searched < style.FEW_GAMES)
    return Discovery(team, searched, tuple(plays), known, (*batch.notes, *notes), tuple(batch.skipped))


def _discover_episode(
    batch: Batch, asked: str | None, into: Source | None, season: str | None, number: int
) -> Discovery:
    if len(batch.logs) > 1:
        raise PlayscribeError("--episode takes one log")
    [(analysis, episodes)] = selection.with_team(batch.analyses(), asked)
    episode = selection.numbered(analysis, number)
    game = Game(batch.logs[0], record_game(analysis), episode.team)
    if episode not in episodes:
        raise PlayscribeError(f"{analysis.log}: episode {number} is {game.name}'s")
    found, season = discovering.from_episode(analysis, game, number), season or game.season
    plays = tuple(_publish([found], game.name, season, 1, into))
    return Discovery(game.name, 1, plays, 1 - len(plays), tuple(batch.notes), ())


def _opened(into: Source | None) -> AbstractContextManager[Store | None]:
    return open_store(Path(into), create=True) if into else nullcontext()


def _publish(
    found: list[discovering.Found], team: str, season: str, games: int, into: Source | None
) -> list[NewPlay]:
    """The store is not locked during the search, so another process may have stored some meanwhile."""
    with _opened(into) as store:
        marks = discovering.marks_in(store)
        return list(
            discovering.publish(
                [each for each in found if each.mark not in marks], team, season, games, store
            )
        )
