"""The table that librcsc's rcg2csv makes of a 2D log. It has the play modes, but not the state bits."""

import re
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints, stretches
from engine.contacts import find_contacts
from engine.files import Files, cut_off_note
from engine.match import RATE, Contact, Match, attack_sign
from engine.readers.assembly.ends import find_keepers
from engine.readers.rcss.game import ON_PITCH, Calls, Frames, with_spells, without_spells
from engine.readers.sheets import Columns, open_sheet
from engine.readers.tables.places import read_places
from engine.reading import Reading

PLACE = re.compile(r"(?:b|([lr])(\d{1,2}))_[xy]")
REQUIRED = ("cycle", "playmode", "l_name", "r_name", "l_score", "r_score", "b_x", "b_y")
PARKED = 36.5  # metres from the middle; the server keeps absent players at y = -37
CATCH_REACH = 2.0  # metres


def read(files: Files, _: Reading) -> Match:
    sheet = open_sheet(files["log"].read(), PLACE.fullmatch)
    names = {
        side + number: (int(side == "r"), int(number))
        for side, number in PLACE.findall(" ".join(sheet.headings))
        if side
    }
    required = [*REQUIRED, *(f"{name}_{axis}" for name in names for axis in "xy")]
    columns = sheet.pick(
        sheet.find({name: [name] for name in (*required, "l_pen_score", "r_pen_score")}, required)
    )
    cycles = columns.numbers("cycle").to_numpy().clip(-1e9, 1e9).astype(int)
    columns.refuse(np.diff(cycles, prepend=0) < 0, "cycle", "is earlier than the one before")
    calls = _calls(columns, cycles)
    calls.notes = ["Touches are worked out from the positions."]
    if sheet.cut_off_at:
        calls.notes.append(cut_off_note(sheet.cut_off_at))
    running = [first for first, _ in stretches(cycles)]
    order = sorted(names, key=names.__getitem__)
    ball, *tracks = (read_places(columns, (f"{name}_x", f"{name}_y"))[running] for name in ("b", *order))
    positions = np.stack(tracks, axis=1)
    frames = Frames(cycles[running], ball, [names[name] for name in order], _states(positions), positions)
    match = without_spells(calls, frames)
    keepers = find_keepers(match.positions, match.team_of, match.league).tolist()
    players = tuple(
        replace(player, keeper=keeper) for player, keeper in zip(match.players, keepers, strict=True)
    )
    match = replace(match, players=players, contacts=None, contacts_complete=False)
    return with_spells(replace(match, contacts=_contacts(match, calls)), calls)


def _calls(columns: Columns, cycles: Ints) -> Calls:
    for name in ("playmode", "l_name", "r_name"):
        columns.refuse(columns.text(name).is_null(), name, "is missing")
    modes = columns.text("playmode").str.to_lowercase().to_numpy()
    calls = Calls([(int(cycles[first]), modes[first]) for first, _ in stretches(modes)])
    calls.teams = columns.names("l_name")[-1] or "null", columns.names("r_name")[-1] or "null"
    calls.score = int(columns.numbers("l_score")[-1]), int(columns.numbers("r_score")[-1])
    if "l_pen_score" in columns and any(mode.startswith("penalty_setup") for _, mode in calls.modes):
        calls.shoot_out = int(columns.numbers("l_pen_score")[-1]), int(columns.numbers("r_pen_score")[-1])
    # The table does not give the length of a half, but a kick-off that follows no goal begins one.
    halves = [
        (cycle - 1) // RATE
        for (_, before), (cycle, mode) in zip(calls.modes, calls.modes[1:], strict=False)
        if mode.startswith("kick_off") and cycle > RATE and before not in ("goal_l", "goal_r")
    ]
    calls.parameters = {"half_time": halves[0]} if halves and halves[0] * RATE + 1 in cycles else {}
    if len(halves) > 2 and calls.parameters:
        calls.parameters = {**calls.parameters, "extra_half_time": halves[2] - halves[1]}
    return calls


def _states(positions: Floats) -> Ints:
    parked = (positions[..., 1] <= -PARKED) & (
        np.diff(positions[..., 1], axis=0, prepend=positions[:1, :, 1]) == 0
    )
    return np.where(np.isnan(positions[..., 0]) | parked, 0, ON_PITCH)


def _contacts(match: Match, calls: Calls) -> Ints:
    """Kicks from the ball's path. A catch shows as a free kick that no offence came before."""
    contacts = find_contacts(match)
    for (_, before), (cycle, mode) in zip(calls.modes, calls.modes[1:], strict=False):
        frame = int(np.searchsorted(match.time, (cycle - 1.5) / RATE))
        if before == "play_on" and mode.startswith("free_kick_") and frame < len(contacts):
            team = int(mode.endswith("r"))
            near = match.keepers & (match.team_of == team) & (match.ball_gaps[frame] < CATCH_REACH)
            if near.any() and match.league.in_box(-attack_sign(team) * match.ball[frame]):
                contacts[frame] = near * Contact.CATCH
    return contacts
