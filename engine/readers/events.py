"""A provider's ball events, on its own clock and under its own ids."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import PlayscribeError
from engine.files import naming, read_bytes
from engine.vocabulary import ActionKind, Opening

if TYPE_CHECKING:
    from engine.readers.sheets import Columns

COLUMNS = {
    "time": ("time", "time_s", "time_seconds", "start_time_s", "timestamp"),
    "type": ("type", "type_name", "event_type", "event", "kind"),
    "player": ("player", "player_id", "from"),
    "team": ("team", "team_id"),
    "period": ("period", "period_id"),
    "result": ("result", "result_name", "outcome", "subtype"),
    "to": ("to", "receiver", "receiver_player_id"),
}
# Words of SPADL, Metrica and kloppy. The first pattern that is found in an event's type and result decides.
RESTARTS = {
    "kick ?off": Opening.KICK_OFF,
    "goal ?kick": Opening.GOAL_KICK,
    "corner": Opening.CORNER,
    "throw ?in": Opening.THROW_IN,
    "free ?kick": Opening.FREE_KICK,
    "penalty": Opening.PENALTY,
}
OWN_GOAL = "own ?goal"
KINDS = {
    rf"^shot|^goal (?!kick)|^goal$|\b{OWN_GOAL}": ActionKind.SHOT,
    r"\bclearance": ActionKind.CLEARANCE,
    rf"^(pass|cross|{'|'.join(RESTARTS)})|^ball lost.*(interception|cross)": ActionKind.PASS,
    "^(recovery|interception|keeper|goalkeeper|ball lost|ball out.|bad touch|miscontrol)": None,
}
# A result must be one of these, whole. With any other, the positions decide.
COMPLETED = r"success(ful)?|completed?|accurate|true|yes|1( 0)?"
FAILED = r"fail(ed|ure)?|unsuccessful|incomplete|inaccurate|out|offside|false|no|0( 0)?"
SCORED = r"success|goal|scored|.*on target goal"


@dataclass(frozen=True)
class ProviderEvent:
    period: int | None
    time: float
    team: str | None
    player: tuple[str, ...]  # each id by which the tracking may know the player
    receiver: tuple[str, ...]
    kind: ActionKind | None
    completed: bool | None
    restart: Opening | None
    cross: bool
    own_goal: bool


def describe(
    period: int | None,
    time: float,
    team: str | None,
    player: tuple[str, ...],
    receiver: tuple[str, ...],
    name: str,
    result: str = "",
    *qualifiers: str,
) -> ProviderEvent | None:
    """The event that a type and its result describe, or None unless the player played the ball."""
    name, result, text = map(_plain, (name, result, " ".join([name, result, *qualifiers])))
    pattern = next((pattern for pattern in KINDS if re.search(pattern, text)), None)
    if pattern is None or not player:
        return None
    kind = KINDS[pattern]
    completed: bool | None = True if re.fullmatch(COMPLETED, result) or (receiver and not result) else None
    if kind is ActionKind.SHOT:
        completed = name == "goal" or bool(re.fullmatch(SCORED, result))
    elif re.fullmatch(FAILED, result) or name == "ball lost":
        completed = False
    restart = next((opening for word, opening in RESTARTS.items() if re.search(word, text)), None)
    own_goal = bool(re.search(rf"\b{OWN_GOAL}", text))
    return ProviderEvent(
        period, time, team, player, receiver, kind, completed, restart, "cross" in text, own_goal
    )


def _plain(words: str) -> str:
    return re.sub(r"[\W_]+", " ", words.lower()).strip()


def read_given_events(source: Any) -> list[ProviderEvent]:
    """From a table's path, or a kloppy event dataset."""
    if not isinstance(source, str | PathLike):
        from engine.readers.providers.dataset import dataset_events

        return dataset_events(source)
    with naming(str(source)):
        return read_event_table(read_bytes(Path(source)))


def read_event_table(data: bytes) -> list[ProviderEvent]:
    from engine.readers.sheets import read_columns

    if data.lstrip().startswith((b"<", b"{", b"[")):
        raise PlayscribeError("--events takes a table; a provider's own file goes into the log's folder")
    columns = read_columns(data, COLUMNS, ("time", "type", "player"))
    events, announced = [], ""
    for period, time, team, player, to, kind, result in _rows(columns):
        if kind.lower() == "set piece":  # Metrica names a restart in a row of its own, before the kick
            announced = result
        elif event := describe(period and int(period), time, team, _ids(player), _ids(to), kind, result):
            restart = describe(None, time, team, _ids(player), (), announced)
            events.append(replace(event, restart=restart.restart) if restart else event)
            announced = ""
    if not events:
        raise PlayscribeError("it has no passes, shots or other ball events of a type that is known")
    return events


def _rows(columns: "Columns") -> Iterable[tuple[Any, ...]]:
    periods = columns.numbers("period") if "period" in columns else columns.text("period")
    names = (columns.names(name) for name in ("team", "player", "to"))
    words = (columns.text(name).fill_null("") for name in ("type", "result"))
    return zip(periods, columns.seconds("time").tolist(), *names, *words, strict=True)


def _ids(player: str | None) -> tuple[str, ...]:
    return () if player is None else (player, re.sub(r"(?i)^player ?", "", player))
