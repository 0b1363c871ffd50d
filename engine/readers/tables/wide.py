"""Wide tables: a row for each frame, and an x and a y column for each player."""

import re

import numpy as np

from engine import limits
from engine.arrays import Bools, Floats
from engine.errors import PlayscribeError
from engine.match import Player
from engine.readers.recording import Recording
from engine.readers.sheets import Sheet, heading, shirt_number
from engine.readers.tables.clock import frames_and_state, row_moments
from engine.readers.tables.columns import BALL, LENGTH_UNITS, OFFICIALS, require, stated_unit
from engine.readers.tables.places import read_places, two_teams
from engine.readers.tracks import Track
from engine.reading import Reading

UNIT = rf"(?:[\W_]+(?:{'|'.join(LENGTH_UNITS)})\W*)?"
COORDINATE = re.compile(
    rf"(?i:(?P<stem>.+?)(?:[\W_]+|(?<=\d)|(?<=ball))(?P<axis>[xyz])|(?P<first>[xyz])[\W_]+(?P<rest>.+?)){UNIT}"
)
NOT_A_PLACE = re.compile(r"(^|_)(v|vel|velocity|speed|acc|accel|acceleration|target)(_|$)")
TEAM_AND_PLAYER = re.compile(r"(.*?[^\W_])[\W_]*(?:(?i:player|robot)[\W_]*)?(?<!\d)(\d+)|([^_]+)_(.+)")
FRAME_COLUMNS = ("time", "frame", "period", "ball_state")

Objects = dict[str, dict[str, int]]  # for each thing that is tracked, the column of each axis


def find_objects(sheet: Sheet) -> Objects:
    objects: Objects = {}
    spellings: dict[str, str] = {}
    for index, title in enumerate(sheet.titles):
        if (named := COORDINATE.fullmatch(title.strip())) and not NOT_A_PLACE.search(heading(title)):
            stem = named["stem"] or named["rest"]
            axes = objects.setdefault(spellings.setdefault(heading(stem), stem), {})
            if axes.setdefault((named["axis"] or named["first"]).lower(), index) != index:
                raise PlayscribeError(f"two columns are headed `{title}`")
    limits.PLAYERS.check(sum(stem[-1].isdigit() for stem in objects))
    for stem, axes in objects.items():
        if len(objects) > 2 and stem[-1].isdigit() and len(axes.keys() & {"x", "y"}) == 1:
            raise PlayscribeError(f"`{stem}` needs both an x and a y column")
    return {stem: axes for stem, axes in objects.items() if axes.keys() >= {"x", "y"}}


def read_wide(sheet: Sheet, found: dict[str, int], objects: Objects, reading: Reading) -> Recording:
    ball = next((stem for stem in objects if heading(stem) == BALL), None)
    if ball is None:
        raise PlayscribeError("the table has no ball: give it the columns ball_x and ball_y")
    people = _people([stem for stem in objects if stem != ball])
    teams = two_teams(team for team, _ in people.values())
    wanted = {ball: objects[ball]} | {stem: {axis: objects[stem][axis] for axis in "xy"} for stem in people}
    frames, alive, tracks = read_objects(sheet, found, wanted, reading)
    players = {Player(teams.index(team), player): tracks[stem] for stem, (team, player) in people.items()}
    unit = stated_unit(sheet.titles[objects[ball]["x"]], LENGTH_UNITS)
    return Recording(teams, frames, tracks[ball], players, alive=alive, unit=unit)


def read_objects(
    sheet: Sheet, found: dict[str, int], objects: Objects, reading: Reading
) -> tuple[Floats, Bools | None, dict[str, Track]]:
    """The frames, whether the ball is in play in each, and each object's track."""
    require(sheet, found, ("time", "frame"))
    axes = {stem: {f"{stem} {axis}": own[axis] for axis in sorted(own)} for stem, own in objects.items()}
    framing = {name: found[name] for name in FRAME_COLUMNS if name in found}
    columns = sheet.pick(framing | {name: index for each in axes.values() for name, index in each.items()})
    stamps = row_moments(columns, sheet.titles[found.get("time", 0)], reading)
    places = {stem: read_places(columns, each) for stem, each in axes.items()}
    _, first, same = np.unique(stamps, return_index=True, return_inverse=True)
    if len(first) < len(stamps):
        everything = np.nan_to_num(np.hstack(list(places.values())))
        differs = (everything != everything[first[same]]).any(axis=1)
        problem = "comes twice; if the clock starts again, add a period column"
        columns.refuse(differs, "time" if "time" in columns else "frame", problem)
    tracks = {stem: Track.of(stamps[first], each[first]) for stem, each in places.items()}
    return *frames_and_state(columns, stamps), tracks


def _people(stems: list[str]) -> dict[str, tuple[str, str]]:
    """The team and player of each heading, such as `home_7` or `Ash_Smith`."""
    people = {}
    spellings: dict[str, str] = {}
    for stem in stems:
        if heading(stem).partition("_")[0].rstrip("0123456789") in OFFICIALS:
            continue
        if not (parts := TEAM_AND_PLAYER.fullmatch(stem)):
            raise PlayscribeError(f"the columns of `{stem}` name no team; head them like home_7_x, home_7_y")
        team, player = parts[1] or parts[3], parts[2] or parts[4]
        people[stem] = spellings.setdefault(team.casefold(), team), shirt_number(player)
    if len(spellings) != 2:
        raise PlayscribeError(
            f"its headings ({', '.join(stems[:3])}...) show no two teams; head them like home_7_x, home_7_y, "
            "or if kloppy made the table, pass its dataset"
        )
    return people
