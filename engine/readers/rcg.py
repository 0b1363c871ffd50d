"""RoboCup 2D text logs: ULG4, ULG5 and ULG6."""

import re
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Floats, Ints, shifted
from engine.errors import PlayscribeError
from engine.league import ROBOCUP_2D
from engine.match import RATE, Contact, Match, Player, count_goals
from engine.readers.rcg_referee import find_spells, shoot_out_start
from engine.readers.tracks import check_size, hide_strays

SHOW = re.compile(rb"\(show (\d{1,9}) \(\(b\) ([-+.\de]+ [-+.\de]+)")
PLAYER = re.compile(rb"\(\(([lr] \d+)\) \S+ (\w+) ([-+.\de]+ [-+.\de]+)")
PLAY_MODE = re.compile(rb"\(playmode (\d{1,9}) (\w+)\)")
TEAMS = re.compile(rb"\(team \d+ (\S+) (\S+) (\d+) (\d+)(?: (\d+) \d+ (\d+) \d+)?\)")
PARAMETER = re.compile(rb"\((half_time|extra_half_time|nr_normal_halfs) (-?\d{1,9})\)")

ON_PITCH, KICKED, KICK_FAILED, GOALIE, CAUGHT, CATCH_FAILED = 0x1, 0x2, 0x4, 0x8, 0x10, 0x20
TACKLED, TACKLE_FAILED, SENT_OFF = 0x1000, 0x2000, 0x80000
FLIP_Y = np.array([1, -1], np.float32)


@dataclass
class Records:
    """A log's lines, sorted by kind but not yet turned into numbers."""

    cycles: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    balls: list[bytes] = field(default_factory=list)
    players: list[list[tuple[bytes, bytes, bytes]]] = field(default_factory=list)
    modes: list[tuple[int, str]] = field(default_factory=list)
    teams: re.Match[bytes] | None = None
    parameters: dict[bytes, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_rcg(data: bytes) -> Match:
    records = _collect(data)
    if not records.cycles:
        raise PlayscribeError("the log has no frames: the game never started")
    if records.teams is None:
        raise PlayscribeError("the log has no `team` line to name the sides")
    left, right, *numbers = records.teams.groups()
    shoot_out = (int(numbers[2]), int(numbers[3])) if numbers[2] else None
    cycles = np.array(records.cycles)
    check_size((cycles[-1] - cycles[0]) / RATE)
    played = cycles < shoot_out_start(records.modes)
    players, states, positions = _player_tracks(records)
    ball = _places(records.balls, np.array(records.lines))
    cycles, states, positions, ball = cycles[played], states[played], positions[played], ball[played]
    contacts, period = _contacts(states), _periods(cycles, records.parameters)
    spells = find_spells(records.modes, cycles, period, contacts)
    goals = count_goals(spells)  # a log may be cut between a goal and its `team` line
    return Match(
        league=ROBOCUP_2D,
        teams=(left.decode(), right.decode() + (" (right)" if left == right else "")),
        players=players,
        time=cycles / RATE,
        period=period,
        positions=positions,
        ball=ball,
        spells=spells,
        score=(max(int(numbers[0]), goals[0]), max(int(numbers[1]), goals[1])),
        contacts=contacts,
        contacts_complete=True,
        finished=any(mode == "time_over" for _, mode in records.modes),
        shoot_out=shoot_out,
        notes=tuple(records.notes),
    )


def _collect(data: bytes) -> Records:
    lines = data.rstrip(b"\0\r\n\t ").splitlines()
    version = next(line for line in lines if b"ULG" in line).partition(b"ULG")[2].strip()
    if version[:1] < b"0" and version:
        raise PlayscribeError("this is a binary 2D log; convert it to text with rcgconvert from rcssserver")
    if version not in (b"4", b"5", b"6"):
        raise PlayscribeError("only versions ULG4, ULG5 and ULG6 of the 2D log can be read")
    records = Records()
    if len(lines) > 1 and (lines[-1].count(b"(") != lines[-1].count(b")") or not lines[-1].endswith(b")")):
        records.notes.append(f"The log is cut off in line {len(lines)}; it is explained as far as it goes.")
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
    if mode := PLAY_MODE.match(line):
        records.modes.append((int(mode[1]), mode[2].decode()))
    elif teams := TEAMS.match(line):
        records.teams = teams
    elif line.startswith(b"(server_param"):
        records.parameters = dict(PARAMETER.findall(line))
    else:
        return not line.startswith((b"(show", b"(playmode", b"(team "))
    return True


def _places(pairs: list[bytes] | tuple[bytes, ...], lines: Ints) -> Floats:
    try:
        return hide_strays(np.loadtxt(pairs, np.float32, ndmin=2) * FLIP_Y, ROBOCUP_2D)
    except ValueError:
        number = re.compile(rb"(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?: |$)){2}")
        line = next(line for pair, line in zip(pairs, lines, strict=True) if not number.fullmatch(pair))
        raise PlayscribeError(f"line {line} is damaged") from None


def _player_tracks(records: Records) -> tuple[tuple[Player, ...], Ints, Floats]:
    """The players who ever took the pitch, with `(frame, player)` state bits and positions."""
    entries = [entry for frame in records.players for entry in frame]
    if not entries:
        raise PlayscribeError("the log has no players")
    names, flags, places = ([entry[part] for entry in entries] for part in range(3))
    frame = np.repeat(np.arange(len(records.cycles)), [len(players) for players in records.players])
    roster = sorted(set(names), key=lambda name: (name[:1], int(name[2:])))
    check_size(0, len(roster))
    columns = {name: index for index, name in enumerate(roster)}
    column = np.array([columns[name] for name in names])
    bits = {flag: int(flag, 16) for flag in set(flags) if re.fullmatch(rb"(0x)?[0-9a-fA-F]{1,8}", flag)}
    states = np.zeros((len(records.cycles), len(roster)), np.int64)
    states[frame, column] = [bits.get(flag, -1) for flag in flags]
    if states.min() < 0:
        raise PlayscribeError(f"line {records.lines[states.min(axis=1).argmin()]} is damaged")
    positions = np.full((*states.shape, 2), np.nan, np.float32)
    positions[frame, column] = _places(places, np.array(records.lines)[frame])
    present = states & (ON_PITCH | SENT_OFF) == ON_PITCH
    positions[~present] = np.nan
    took_part = np.flatnonzero(present.any(axis=0))
    players = tuple(
        Player(int(roster[i].startswith(b"r")), roster[i][2:].decode(), bool((states[:, i] & GOALIE).any()))
        for i in took_part
    )
    if {player.team for player in players} != {0, 1}:
        raise PlayscribeError("only one team took the pitch")
    return players, states[:, took_part], np.ascontiguousarray(positions[:, took_part])


def _contacts(states: Ints) -> Ints:
    tackling = states & (TACKLED | TACKLE_FAILED) == TACKLED
    contacts = np.zeros(states.shape, np.int8)
    contacts[tackling & ~shifted(tackling, -1)] = Contact.TACKLE  # the bit stays on while the player is down
    contacts[states & (KICKED | KICK_FAILED) == KICKED] = Contact.KICK
    contacts[states & (CAUGHT | CATCH_FAILED) == CAUGHT] = Contact.CATCH
    # A touch is flagged in the frame after the one from which it was made.
    return np.vstack([contacts[1:], np.zeros_like(contacts[:1])])


def _periods(cycles: Ints, parameters: dict[bytes, bytes]) -> Ints:
    half = int(parameters.get(b"half_time", 300)) * RATE
    if half <= 0:  # a game with no time limit
        return np.ones_like(cycles)
    halves = int(parameters.get(b"nr_normal_halfs", 2))
    extra_half = max(int(parameters.get(b"extra_half_time", 100)) * RATE, 1)
    elapsed = np.maximum(cycles - 1, 0)
    overtime = elapsed - halves * half
    return np.where(overtime < 0, elapsed // half, halves + overtime // extra_half) + 1
