"""A roster: players' names, and one identity for each across games."""

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

from engine.errors import PlayscribeError
from engine.files import naming, read_bytes
from engine.match import Match, Player
from engine.readers.sheets import LINE, read_columns

COLUMNS = {
    "team": ("team",),
    "player": ("player", "number", "shirt", "shirt_number"),
    "name": ("name", "player_name"),
    "id": ("id",),
    "team_name": ("team_name",),
    "log": ("log",),
    "keeper": ("keeper", "goalkeeper"),
}


@dataclass(frozen=True)
class Entry:
    """`team` and `player` are as the log has them."""

    place: str  # in the roster
    team: str | None
    player: str
    name: str | None
    id: str | None = None
    team_name: str | None = None
    log: str | None = None  # a pattern for the file names to which the entry is limited
    keeper: bool = False


def apply_roster(match: Match, path: Path, log: str) -> Match:
    with naming(path):
        data = read_bytes(path)
        entries = _line_ups(data) if data.lstrip().startswith(b"<") else _table(data)
        log_name = Path(log).name.casefold()
        entries = [
            entry for entry in entries if not entry.log or fnmatchcase(log_name, f"{entry.log.casefold()}*")
        ]
        chosen = [_entry_for(player, match, entries) for player in match.players]
        pairs = list(zip(match.players, chosen, strict=True))
        team_names = {player.team: entry.team_name for player, entry in pairs if entry and entry.team_name}
        keepers_named = {player.team for player, entry in pairs if entry and entry.keeper}
        players = tuple(_renamed(player, entry, player.team in keepers_named) for player, entry in pairs)
        identities = [(player.team, player.id) for player in players]
        for identity, entry in zip(identities, chosen, strict=True):
            if entry and identities.count(identity) > 1:
                raise PlayscribeError(f"{entry.place}: two players in {log} would have the id {identity[1]}")
    listed = {player.team for player, entry in pairs if entry}
    left_out = [
        f"{match.teams[p.team]} {p.id}" for p in players if p.team in listed and p.identified and not p.name
    ]
    notes = [] if listed else [f"The roster {path.name} names nobody in this log."]
    others = dict.fromkeys(
        entry.team for entry in entries if entry.team and match.find_team(entry.team) is None
    )
    if len(listed) == 1 and others:
        notes.append(
            f"The roster names nobody of {match.teams[1 - min(listed)]}; it has {', '.join([*others][:5])}."
        )
    notes += [f"The roster has no name for {', '.join(left_out)}."] if left_out else []
    teams = team_names.get(0, match.teams[0]), team_names.get(1, match.teams[1])
    return replace(match, teams=teams, players=players, notes=(*match.notes, *notes))


def _entry_for(player: Player, match: Match, entries: list[Entry]) -> Entry | None:
    """An entry that is limited to this log outranks one that is not."""
    own = [
        entry
        for entry in entries
        if entry.player.casefold() == player.id.casefold()
        and (entry.team is None or match.find_team(entry.team) == player.team)
    ]
    if own and own[0].team is None and sum(each.id == player.id for each in match.players) > 1:
        raise PlayscribeError(f"{own[0].place}: both teams have a player {player.id}; add a team column")
    own = [entry for entry in own if entry.log] or own
    for other in own[1:]:
        if (other.name, other.id) != (own[0].name, own[0].id):
            raise PlayscribeError(f"{other.place}: player {player.id} is already in {own[0].place}")
    return own[0] if own else None


def _renamed(player: Player, entry: Entry | None, keeper_named: bool) -> Player:
    keeper = bool(entry and entry.keeper) if keeper_named else player.keeper
    if entry is None:
        return replace(player, keeper=keeper)
    return Player(player.team, entry.id or player.id, keeper, entry.name or player.name)


def _table(data: bytes) -> list[Entry]:
    columns = read_columns(data, COLUMNS, ("player", "name"))
    columns.refuse(columns.names("player").is_null(), "player", "is missing")
    rows = zip(
        columns.rows[LINE],
        *map(columns.names, list(COLUMNS)[:-1]),
        columns.flags("keeper", "gk"),
        strict=True,
    )
    return [Entry(f"{columns.unit} {line}", *cells) for line, *cells in rows]


def _line_ups(data: bytes) -> list[Entry]:
    """The DFL's match information."""
    try:
        root = ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        raise PlayscribeError(f"the XML is damaged ({error})") from error
    entries = [
        Entry(
            place=f"player {player.get('PersonId')}",
            team=None,
            player=player.get("PersonId", ""),
            name=player.get("Shortname") or player.get("LastName"),
            team_name=team.get("TeamName"),
        )
        for team in root.iter("Team")
        for player in team.iter("Player")
    ]
    if not entries:
        raise PlayscribeError("a roster is a table, or the DFL's match information")
    return entries
