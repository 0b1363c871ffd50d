"""The MSL RefBox's log, zipped or not: a referee file, and the world states of one team or both."""

import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from io import BytesIO

from engine.errors import PlayscribeError
from engine.files import BYTE_ORDER_MARK, Files, cut_off_note, naming, read_limited
from engine.league import LEAGUES, MSL, MSL_2016
from engine.match import Match, distinct
from engine.readers.msl.commands import is_cut_off, read_commands
from engine.readers.msl.fusion import fuse
from engine.readers.msl.referee import follow
from engine.readers.msl.world import TeamView, read_team
from engine.reading import Reading

LARGER_PITCH_FROM = 1_514_764_800  # 2018, in epoch seconds
ROLES = ("referee", "team A", "team B")

Members = dict[str, tuple[str, Callable[[], bytes]]]  # by role, a file's name and a way to read it


def read(files: Files, reading: Reading) -> Match:
    if "log" not in files:
        return _read(
            {role: (files[role].path.name, partial(_loose, files, role)) for role in files.roles}, reading
        )
    try:
        archive = zipfile.ZipFile(BytesIO(files["log"].read()))
    except (RuntimeError, ValueError) as error:
        raise zipfile.BadZipFile(error) from error
    with archive:
        return _read(
            {role: (name, partial(_unpack, archive, name)) for role, name in _members(archive)}, reading
        )


def _read(members: Members, reading: Reading) -> Match:
    views = [_view(members, role) for role in ROLES[1:]]
    if not any(views):
        raise PlayscribeError("a referee file has no positions; it needs NAME.A.msl or NAME.B.msl beside it")
    name, content = members["referee"]
    with naming(name):
        text = content().decode()
        commands, full_names = read_commands(text, [view.name if view else None for view in views])
        referee = follow(commands)
        if not referee.spells:
            raise PlayscribeError("it has no START")
    league = (
        LEAGUES[reading.league]
        if reading.league
        else MSL
        if commands[0].time >= LARGER_PITCH_FROM
        else MSL_2016
    )
    names = (
        full or (view.name if view else role.title())
        for full, view, role in zip(full_names, views, ROLES[1:], strict=True)
    )
    match = fuse(
        referee, views, distinct(*names), league.on_pitch(*reading.pitch) if reading.pitch else league
    )
    cut_off = (
        is_cut_off(text) or referee.spells[-1].stop is None or any(view and view.cut_off for view in views)
    )
    return replace(match, notes=(*match.notes, cut_off_note())) if cut_off else match


def _view(members: Members, role: str) -> TeamView | None:
    if role not in members:
        return None
    name, content = members[role]
    with naming(name):
        return read_team(content())


def _loose(files: Files, role: str) -> bytes:
    return files[role].read() if files[role].head else b""


def _members(archive: zipfile.ZipFile) -> list[tuple[str, str]]:
    if "xl/workbook.xml" in archive.namelist():
        raise PlayscribeError("this is an Excel workbook; save the sheet as CSV")
    names = [name for name in archive.namelist() if name.lower().endswith(".msl") and "__MACOSX" not in name]
    members = [({".a": "team A", ".b": "team B"}.get(name[-6:-4].lower(), "referee"), name) for name in names]
    if len(dict(members)) < len(members) or "referee" not in dict(members):
        raise PlayscribeError("this zip is not an MSL RefBox log, with one referee file NAME.msl; unpack it")
    return members


def _unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        with archive.open(name) as member:
            return read_limited(member).removeprefix(BYTE_ORDER_MARK)
    except (RuntimeError, ValueError) as error:  # a password, an unknown compression or a wrong index
        raise PlayscribeError(f"it cannot be unpacked ({error})") from error
