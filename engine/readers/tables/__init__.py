"""Tracking tables, long or wide, as text, as Parquet or in memory."""

import re

from engine.errors import PlayscribeError
from engine.files import Files, cut_off_note
from engine.match import Match
from engine.readers.assembly import assemble
from engine.readers.sheets import Sheet, heading, open_sheet
from engine.readers.tables.columns import HEADINGS, REFEREED, find_columns, with_known_layout
from engine.readers.tables.long import read_long
from engine.readers.tables.refereed import read_refereed
from engine.readers.tables.wide import COORDINATE, find_objects, read_wide
from engine.reading import Reading

NO_LOG = "this is no kind of log that playscribe reads"


def read(files: Files, reading: Reading) -> Match:
    file = files["log"]
    if re.match(rb"\d+,\d+\s+(Recv|\(referee)", file.head):
        raise PlayscribeError("this is the 2D server's log of commands; give the game's .rcg file")
    if file.head.startswith(b"SSL_LOG_FILE"):
        raise PlayscribeError("this is a raw small-size league log; export its tracked frames as a table")
    if file.head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise PlayscribeError("the text is UTF-16; save the file as UTF-8")
    if (b"\0" in file.head and not file.head.startswith(b"PAR1")) or file.head.startswith((b"[", b"{", b"<")):
        raise PlayscribeError(NO_LOG)
    known = HEADINGS | {heading(title) for title in reading.columns.values()}
    sheet = open_sheet(file.read(), lambda cell: cell in known or COORDINATE.fullmatch(cell))
    return read_sheet(sheet, reading)


def read_sheet(sheet: Sheet, reading: Reading) -> Match:
    if set(REFEREED) <= set(sheet.headings):
        return read_refereed(sheet)
    reading = with_known_layout(sheet, reading)
    found = find_columns(sheet, reading)
    if len(sheet.titles) < 3:
        raise PlayscribeError(f"{NO_LOG}; a table needs the columns time, team, player, x, y")
    if len(objects := find_objects(sheet)) > 2 and "team" not in found:
        recording = read_wide(sheet, found, objects, reading)
    else:
        recording = read_long(sheet, found, reading)
    if sheet.cut_off_at:
        recording.notes.append(cut_off_note(sheet.cut_off_at))
    return assemble(recording, reading)
