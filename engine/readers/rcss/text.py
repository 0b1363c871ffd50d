"""The 2D server's text log: ULG4, ULG5 and ULG6."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import PlayscribeError
from engine.files import Files, cut_off_note
from engine.match import Match
from engine.readers.rcss.game import Calls, Frames, build_match, gather
from engine.reading import Reading

SHOW = re.compile(rb"\(show (\d{1,9}) \(\(b\) ([-+.\de]+ [-+.\de]+)")
PLAYER = re.compile(rb"\(\(([lr] \d{1,9})\) \S+ (\w+) ([-+.\de]+ [-+.\de]+)")
PLAY_MODE = re.compile(rb"\(playmode (\d{1,9}) (\w+)\)")
TEAMS = re.compile(rb"\(team \d+ (\S+) (\S+) (\d{1,9}) (\d{1,9})(?: (\d{1,9}) \d+ (\d{1,9}) \d+)?\)")
PARAMETER = re.compile(rb"\((half_time|extra_half_time|nr_normal_halfs) (-?\d{1,9})\)")


@dataclass
class Records:
    """A log's lines, sorted by kind but with its frames not yet turned into numbers."""

    calls: Calls = field(default_factory=Calls)
    cycles: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    balls: list[bytes] = field(default_factory=list)
    players: list[list[tuple[bytes, bytes, bytes]]] = field(default_factory=list)


def read(files: Files, _: Reading) -> Match:
    version = files["log"].head[:4]
    if not re.fullmatch(rb"ULG\d", version):
        raise PlayscribeError(
            "this is a binary 2D log, as servers wrote before 2008; convert it with librcsc's rcgverconv: "
            "rcgverconv OLD.rcg --version 5 --output NEW.rcg"
        )
    if version not in (b"ULG4", b"ULG5", b"ULG6"):
        raise PlayscribeError("only versions ULG4, ULG5 and ULG6 of the 2D text log can be read")
    records = _collect(files["log"].read())
    return build_match(records.calls, _frames(records))


def _collect(data: bytes) -> Records:
    lines = data.rstrip(b"\0\r\n\t ").splitlines()
    records = Records()
    if len(lines) > 1 and (lines[-1].count(b"(") != lines[-1].count(b")") or not lines[-1].endswith(b")")):
        records.calls.notes.append(cut_off_note(len(lines)))
        lines.pop()
    for number, line in enumerate(lines, start=1):
        if not _add(records, line.strip(), number):
            raise PlayscribeError(f"line {number} is damaged")
    return records


def _add(records: Records, line: bytes, number: int) -> bool:
    """File a line under its kind. False if it cannot be read."""
    if show := SHOW.match(line):
        cycle = int(show[1])
        if records.cycles and cycle <= records.cycles[-1]:
            return cycle == records.cycles[-1]  # the clock is standing still
        players = PLAYER.findall(line, show.end())
        records.cycles.append(cycle)
        records.lines.append(number)
        records.balls.append(show[2])
        records.players.append(players)
        return len(players) == line.count(b"((") - 1 and line.endswith(b"))")
    calls = records.calls
    if mode := PLAY_MODE.match(line):
        calls.modes.append((int(mode[1]), mode[2].decode()))
    elif teams := TEAMS.match(line):
        calls.teams = teams[1].decode(errors="replace"), teams[2].decode(errors="replace")
        calls.score = int(teams[3]), int(teams[4])
        calls.shoot_out = (int(teams[5]), int(teams[6])) if teams[5] else None
    elif line.startswith(b"(server_param"):
        calls.parameters = {name.decode(): int(value) for name, value in PARAMETER.findall(line)}
    else:
        return not line.startswith((b"(show", b"(playmode", b"(team "))
    return True


def _frames(records: Records) -> Frames:
    entries = [entry for frame in records.players for entry in frame]
    names, flags, places = ([entry[part] for entry in entries] for part in range(3))
    counts = [len(players) for players in records.players]
    lines = np.repeat(records.lines, counts)
    codes = {name: int(name[2:]) * 2 + name.startswith(b"r") for name in set(names)}
    who = np.stack(divmod(np.array([codes[name] for name in names], int), 2)[::-1], axis=1)
    bits = {flag: int(flag, 16) for flag in set(flags) if re.fullmatch(rb"(0x)?[0-9a-fA-F]{1,8}", flag)}
    states = np.array([bits.get(flag, -1) for flag in flags], int)
    if (states < 0).any():
        raise PlayscribeError(f"line {lines[states.argmin()]} is damaged")
    ball = _places(records.balls, np.array(records.lines))
    return gather(np.array(records.cycles, int), ball, counts, who, states, _places(places, lines))


def _places(pairs: Sequence[bytes], lines: Ints) -> Floats:
    try:
        return np.loadtxt(pairs, np.float32, ndmin=2) if pairs else np.empty((0, 2), np.float32)
    except ValueError:
        number = re.compile(rb"(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?: |$)){2}")
        line = next(line for pair, line in zip(pairs, lines, strict=True) if not number.fullmatch(pair))
        raise PlayscribeError(f"line {line} is damaged") from None
