"""What a log may not say about itself, given as options or in a settings file beside it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from engine.errors import PlayscribeError, did_you_mean
from engine.league import LEAGUES

SETTINGS_FILE = "playscribe.toml"
LONGEST_PITCH = 200  # metres
EXAMPLES = {
    "pitch": "105x68",
    "corners": "0,0,120,80",
    "direction": "right,left",
    "columns": "time=clock,player=bib",
}
FILE_OPTIONS = ("events", "roster")

Coordinate = Annotated[float, msgspec.Meta(gt=-1e9, lt=1e9)]


class Reading(msgspec.Struct, frozen=True):
    league: str | None = None
    pitch: tuple[float, float] | None = None  # length and width in metres
    corners: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None  # x0, y0, x1, y1
    flip_y: bool = False
    rate: Annotated[float, msgspec.Meta(gt=0, le=1000)] | None = None  # frames a second
    columns: dict[str, str] = {}  # our name for a column, and the table's
    direction: tuple[Literal["left", "right"], ...] = ()  # of the first team's attack, in each period
    events: Any = None  # a path, or a kloppy dataset
    roster: Any = None  # a path

    def __post_init__(self) -> None:
        if self.league is not None and self.league not in LEAGUES:
            hint = did_you_mean(self.league, LEAGUES)
            raise PlayscribeError(f"`{self.league}` is none of the leagues ({', '.join(LEAGUES)}){hint}")
        if self.pitch is not None and not 1 <= self.pitch[1] <= self.pitch[0] <= LONGEST_PITCH:
            raise PlayscribeError(f"a pitch is its length, up to {LONGEST_PITCH} m, and then its width")
        if self.corners and (self.corners[0] == self.corners[2] or self.corners[1] == self.corners[3]):
            raise PlayscribeError("the corners must be diagonally opposite each other: x0,y0,x1,y1")


def make_reading(options: Mapping[str, Any]) -> Reading:
    """Checked options. One that is None counts as not given."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - Reading.__struct_fields__:
        raise PlayscribeError(f"there is no setting `{name}`{did_you_mean(name, Reading.__struct_fields__)}")
    if isinstance(given.get("league"), str):
        given["league"] = given["league"].lower()
    given |= {name: _as_typed(name, given[name]) for name in EXAMPLES if isinstance(given.get(name), str)}
    if isinstance(ways := given.get("direction"), list | tuple):
        given["direction"] = [str(way).strip().lower() for way in ways]
    try:
        return msgspec.convert(given, Reading, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        raise PlayscribeError(f"`{place} is not valid: {problem}") from error


def _as_typed(name: str, text: str) -> object:
    """An option as it is written on the command line."""
    parts = re.split("[xX\N{MULTIPLICATION SIGN}]" if name == "pitch" else ",", text)
    with suppress(ValueError):
        if name == "direction":
            return parts
        if name == "columns":
            return {ours.strip(): its for ours, its in (part.split("=", 1) for part in parts)}
        if len(parts) == len(re.split("[x,]", EXAMPLES[name])):
            return list(map(float, parts))
    raise PlayscribeError(f"`{name}` is written like {EXAMPLES[name]}")


def parse_settings(text: str, folder: Path) -> dict[str, Any]:
    """The options in a settings file, with its paths taken from `folder`."""
    try:
        settings: dict[str, Any] = msgspec.toml.decode(text)
    except msgspec.DecodeError as error:
        raise PlayscribeError(str(error)) from error
    make_reading(settings)
    paths = {name: str(settings[name]) for name in FILE_OPTIONS if name in settings}
    return settings | {
        name: Path.home() / path[2:] if path[:2] == "~/" else folder / path for name, path in paths.items()
    }
