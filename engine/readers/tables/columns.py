"""The columns that a tracking table may have, and the headings under which people save them."""

from collections.abc import Iterable

import msgspec

from engine.errors import PlayscribeError, did_you_mean
from engine.readers.sheets import Sheet, heading
from engine.reading import Reading

TIME_UNITS = {"s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60}
LENGTH_UNITS = {"m": 1, "metres": 1, "meters": 1, "cm": 0.01, "mm": 0.001, "yd": 0.9144, "ft": 0.3048}
BALL = "ball"
OFFICIALS = ["referee", "referees", "ref", "official", "officials"]
REFEREED = ("touch", "referee", "league")  # the columns that only the simulator's tables have
NONE = "none"  # a mapping to this leaves a column out


def _with_units(names: Iterable[str], units: Iterable[str]) -> list[str]:
    return [f"{name}_{unit}".strip("_") for name in names for unit in ("", *units)]


def _axis(axis: str) -> list[str]:
    forms = ("{}", "pos_{}", "position_{}", "{}_pos", "{}_position", "{}_coord", "coord_{}", "location_{}")
    return _with_units((form.format(axis) for form in forms), LENGTH_UNITS)


COLUMNS = {
    "time": _with_units(("time", "timestamp", "t", "game_time", "match_time", "game_clock", "seconds"),
                        TIME_UNITS),
    "frame": ["frame", "frame_id", "frame_number", "frame_no", "frame_num", "frame_idx", "frame_index",
              "cycle"],
    "period": ["period", "period_id", "half", "game_section"],
    "team": ["team", "team_name", "team_id", "club", "side"],
    "player": ["player", "number", "shirt", "shirt_number", "jersey", "jersey_no", "jersey_number",
               "player_id", "robot", "robot_id", "player_name", "id"],
    "track": ["track", "track_id", "tracker_id"],
    "name": ["player_name", "name"],
    "x": _axis("x"),
    "y": _axis("y"),
    "z": _axis("z"),
    "is_ball": ["is_ball"],
    "keeper": ["keeper", "goalkeeper", "is_goalkeeper", "is_keeper", "is_gk"],
    "ball_state": ["ball_state", "ball_status", "ball_in_play", "in_play"],
}  # fmt: skip
HEADINGS = {choice for choices in COLUMNS.values() for choice in choices}

# Published data sets whose files do not state their rate or scale, by headings that only they have.
KNOWN_LAYOUTS = {
    frozenset({"player_num", "bgcolor", "frame"}): Reading(
        columns={"player": "player_num", "track": "player", "period": "play", "z": NONE},
        rate=20,
        corners=(0, 0, 100, 100),
    ),  # Last Row
}


def with_known_layout(sheet: Sheet, reading: Reading) -> Reading:
    """The options, with those that the user left out taken from the table's layout if we know it."""
    for headings, layout in KNOWN_LAYOUTS.items():
        if headings <= set(sheet.headings):
            columns = {ours: its for ours, its in layout.columns.items() if its in (NONE, *sheet.headings)}
            return msgspec.structs.replace(
                reading,
                columns=columns | reading.columns,
                rate=reading.rate or layout.rate,
                corners=reading.corners or layout.corners,
            )
    return reading


def find_columns(sheet: Sheet, reading: Reading) -> dict[str, int]:
    mapped = {name.lower(): heading(title) for name, title in reading.columns.items()}
    for name, title in mapped.items():
        if name not in COLUMNS:
            raise PlayscribeError(f"--columns: `{name}` is none of {', '.join(COLUMNS)}")
        if title not in (NONE, *sheet.headings):
            raise PlayscribeError(f"the table has no column `{title}`{did_you_mean(title, sheet.headings)}")
    unmapped = {name: [h for h in choices if h not in mapped.values()] for name, choices in COLUMNS.items()}
    if "frame" in mapped:
        unmapped["time"] = []
    return sheet.find(unmapped | {name: [title] for name, title in mapped.items()})


def require(sheet: Sheet, found: dict[str, int], *needs: tuple[str, ...]) -> None:
    """Each need is met by any one of its columns."""
    if missing := [names[0] for names in needs if not found.keys() & names]:
        example = ",".join(f"{name}=HEADING" for name in missing)
        raise PlayscribeError(
            f"the table lacks these columns: {', '.join(missing)}; it has "
            f"{', '.join(filter(None, sheet.titles[:20]))[:300]}. Say which they are with --columns {example}"
        )


def stated_unit(title: str, units: dict[str, float]) -> float | None:
    """The unit at the end of a heading, in seconds or metres."""
    return units.get(heading(title).rpartition("_")[2])
