"""One team's games among many logs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from re import search

from engine.errors import PlayscribeError, unknown_team
from engine.match import club_of, sides_called
from engine.readers import log_name
from engine.readers.catalogue import year_of
from explain.batch import Batch
from explain.options import Log
from explain.scouting.records import GameRecord, Possession, Seen, record_game
from explain.scouting.results import Example
from explain.terminal import many
from playbook.discovery.legs import Legs

STUDIED = 20  # games of a season that keep every player's place, to be searched for new plays
UNDATED = "undated"


@dataclass
class Game:
    """A game from one side. A team that plays itself has two."""

    log: Log
    record: GameRecord
    side: int

    @property
    def name(self) -> str:
        return self.record.teams[self.side]

    @cached_property
    def season(self) -> str:
        in_name = search(r"(?<!\d)(19|20)\d\d$", self.name)
        dated = year_of(self.log) if isinstance(self.log, Path) else None
        return dated or (in_name[0] if in_name else UNDATED)

    @property
    def is_studied(self) -> bool:
        return bool(self.record.legs.places.shape[-1])

    def possessions(self, own: bool = True) -> list[Possession]:
        return [each for each in self.record.possessions if (each.team == self.side) == own]

    def seen(self, own: bool = True) -> list[Seen]:
        return [each for each in self.record.seen if (each.team == self.side) == own]

    def legs(self, own: bool = True) -> Legs:
        return self.record.legs.take((self.record.legs.team == self.side) == own)

    def example(self, episode: int, time: float) -> Example:
        return Example(log_name(self.log), int(episode), float(time))


def games_of(
    batch: Batch, team: str, look: Callable[[Log, GameRecord, Log | None], None] = lambda *_: None
) -> list[Game]:
    """`look` sees every game whole, the other teams' too, with any log of it that it replaces."""
    games: list[Game] = []
    present: dict[str, None] = {}
    for log, record in batch.results(GameRecord, record_game):
        spare = batch.spare_copy(log, record.trace)
        if spare is log:
            continue
        games = [game for game in games if game.log is not spare]
        look(log, record, spare)
        present |= dict.fromkeys(record.teams)
        games += (new := [Game(log, record, side) for side in sides_called(record.teams, team)])
        seasons = {(record.league, game.season) for game in new}
        alike = [game for game in games if game.is_studied and (game.record.league, game.season) in seasons]
        for game in _in_study_order(alike)[STUDIED:]:
            legs = game.record.legs
            bare = replace(legs, places=legs.places[..., :0].copy(), squads=legs.squads[..., :0].copy())
            game.record = replace(game.record, legs=bare)
    if not games:
        raise (
            unknown_team(team, present)
            if batch.given
            else PlayscribeError(f"name the logs of {team}'s games")
        )
    batch.notes += ["No log was given, so this is of the bundled sample."] * (not batch.given)
    league, _ = Counter(game.record.league for game in games).most_common(1)[0]
    if others := [log_name(game.log) for game in games if game.record.league != league]:
        batch.notes.append(
            f"{len(others)} of the games, such as {others[0]}, are not {league}, and are left out."
        )
    games = [game for game in games if game.record.league == league]
    batch.notes += dict.fromkeys(
        note for game in games for note in game.record.notes if note not in batch.notes
    )
    if cut := sum(not game.record.is_finished for game in games):
        batch.notes.append(
            f"Full time is not shown in {cut} of {many(len(games), 'log')}; those scores are as they stood."
        )
    if len({id(game.log) for game in games}) < len(games):
        batch.notes.append("A game in which the team is on both sides counts once for each.")
    return games


def _in_study_order(games: Iterable[Game]) -> list[Game]:
    """Which games are studied must not depend on their order, nor memory on their number."""
    return sorted(games, key=lambda game: game.record.trace.fingerprint)


def studied(games: Sequence[Game]) -> list[Game]:
    """Those that are searched for new plays, in the order given."""
    chosen = {id(game) for game in _in_study_order(game for game in games if game.is_studied)[:STUDIED]}
    return [game for game in games if id(game) in chosen]


def team_name(games: Sequence[Game]) -> str:
    """As the logs spell it, and without the year if that differs."""
    names = Counter(game.name for game in games)
    commonest = min(names, key=lambda name: (-names[name], name))
    return commonest if len({name.casefold() for name in names}) == 1 else club_of(commonest)
