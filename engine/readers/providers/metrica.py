"""Metrica's CSV: a wide table for each team, under three rows of headings.

kloppy takes every such file to be at 25 Hz, so it is read here. The tests hold the two equal.
"""

import re
from dataclasses import replace

import numpy as np

from engine.errors import PlayscribeError
from engine.files import Files, LogFile, cut_off_note, naming
from engine.match import Match, Player, distinct
from engine.readers.assembly import assemble
from engine.readers.events import read_event_table
from engine.readers.providers.squads import provider_league
from engine.readers.recording import Recording
from engine.readers.sheets import open_sheet
from engine.readers.tables.columns import HEADINGS, find_columns
from engine.readers.tables.wide import read_objects
from engine.readers.tracks import Track
from engine.reading import Reading

PLAYER = re.compile(r"player_?(\d+)")


def read(files: Files, reading: Reading) -> Match:
    recording = read_recording(files.roles["tracking"], reading)
    if "events" in files and reading.events is None:
        with naming(files["events"].path.name):
            recording.events = read_event_table(files["events"].read())
    return assemble(recording, reading)


def read_recording(files: list[LogFile], reading: Reading) -> Recording:
    if len(files) != 2:
        raise PlayscribeError(
            f"a Metrica log is two tracking files, home and away; its folder has {len(files)}"
        )
    home, away = sorted(
        (_read_team(file, reading) for file in files), key=lambda t: t.teams[0].lower() == "away"
    )
    shared = min(len(home.ball), len(away.ball))
    if not np.array_equal(home.ball.places[: shared - 1], away.ball.places[: shared - 1]):
        raise PlayscribeError("its two tracking files disagree about the ball; are they of the same match?")
    return replace(
        home,
        teams=distinct(home.teams[0], away.teams[0]),
        players=home.players | {replace(player, team=1): track for player, track in away.players.items()},
        notes=home.notes or away.notes,
    )


def _read_team(file: LogFile, reading: Reading) -> Recording:
    league = provider_league(None, None, reading)
    with naming(file.path.name):
        sheet = open_sheet(file.read(), HEADINGS.__contains__)
        objects = {
            named[1] if (named := PLAYER.fullmatch(title)) else title: {"x": index, "y": index + 1}
            for index, title in enumerate(sheet.headings[:-1])
            if PLAYER.fullmatch(title) or title == "ball"
        }
        if "ball" not in objects:
            raise PlayscribeError("it has no Ball column")
        frames, _, tracks = read_objects(sheet, find_columns(sheet, Reading()), objects, reading)
    # From the top left corner, in shares of the pitch.
    scale = np.array([league.length, -league.width], np.float32)
    tracks = {name: Track(track.times, (track.places - 0.5) * scale) for name, track in tracks.items()}
    teams = [cell.strip() for row in sheet.above if len(row) > 3 for cell in row[3:4] if cell.strip()]
    ball = tracks.pop("ball")
    players = {Player(0, number): track for number, track in tracks.items()}
    notes = [cut_off_note(sheet.cut_off_at)] if sheet.cut_off_at else []
    return Recording(
        (teams[-2] if len(teams) > 1 else file.path.stem, ""),
        frames,
        ball,
        players,
        league=league,
        notes=notes,
    )
