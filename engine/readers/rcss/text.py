"""The 2D server's text log: ULG4, ULG5 and ULG6."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from itertools import count, islice

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine import limits
from engine.arrays import Floats, Ints
from engine.errors import PlayscribeError
from engine.files import Files, cut_off_note
from engine.match import RATE, Match
from engine.readers.rcss.game import Calls, build_match, gather
from engine.readers.tracks import HOUR
from engine.reading import Reading

SHOW = re.compile(rb"\(show (\d{1,9}) \(\(b\) ")
PLAYER = re.compile(rb"([lr]) (\d{1,9})\) \S+ ((?:0x)?[0-9a-fA-F]{1,8}) ")
PLAY_MODE = re.compile(rb"\(playmode (\d{1,9}) (\w+)\)")
TEAMS = re.compile(rb"\(team \d+ (\S+) (\S+) (\d{1,9}) (\d{1,9})(?: (\d{1,9}) \d+ (\d{1,9}) \d+)?\)")
PARAMETER = re.compile(rb"\((half_time|extra_half_time|nr_normal_halfs) (-?\d{1,9})\)")
FAR = 1e6  # metres
BLANK = b"\0\r\n\t "
TAIL = 2**16  # bytes; a crash may leave a block of zeros after the last line
WIDEST = 80  # bytes of a player's entry, up to the end of its place
BATCH = 400  # frames, whose text fits in the processor's cache

Texts = NDArray[np.bytes_]


@dataclass
class Records:
    """All that has been read so far."""

    calls: Calls = field(default_factory=Calls)
    cycles: list[int] = field(default_factory=list)


def read(files: Files, _: Reading) -> Match:
    version = files["log"].head[:4]
    if not re.fullmatch(rb"ULG\d", version):
        raise PlayscribeError(
            "this is a binary 2D log, as servers wrote before 2008; convert it with librcsc's rcgverconv: "
            "rcgverconv OLD.rcg --version 5 --output NEW.rcg"
        )
    if version not in (b"ULG4", b"ULG5", b"ULG6"):
        raise PlayscribeError("only versions ULG4, ULG5 and ULG6 of the 2D text log can be read")
    records = Records()
    shows = _shows(files["log"].read(), records)
    batches = [_read_shows(batch) for batch in iter(lambda: dict(islice(shows, BATCH)), {})]
    ball, counts, players, places = map(np.concatenate, zip(*batches or [_read_shows({})], strict=True))
    frames = gather(np.array(records.cycles, int), ball, counts, players[:, :2], players[:, 2], places)
    return build_match(records.calls, frames)


def _shows(data: bytes, records: Records) -> Iterator[tuple[int, bytes]]:
    """The lines that show a new cycle, with their numbers. The others go into `records`."""
    lines = BytesIO(data if b"\n" in data else data.replace(b"\r", b"\n"))
    end = len(data) - len(tail := data[-TAIL:]) + len(tail.rstrip(BLANK))
    for number, written in enumerate(lines, start=1):
        limits.LINES_2D.check(number)
        line = written.strip(BLANK)
        is_last = lines.tell() >= end
        if (
            is_last
            and number > 1
            and line
            and (line.count(b"(") != line.count(b")") or not line.endswith(b")"))
        ):
            records.calls.notes.append(cut_off_note(number))
        elif not (show := SHOW.match(line)):
            _add_call(records.calls, line, number)
        elif not records.cycles or int(show[1]) > records.cycles[-1]:
            records.cycles.append(int(show[1]))
            limits.HOURS.check(len(records.cycles) / RATE / HOUR)
            limits.LINE_2D.check(len(line))
            if not line.endswith(b"))"):
                raise _damaged(number)
            yield number, line
        elif int(show[1]) < records.cycles[-1]:  # the clock may stand still, but not go back
            raise _damaged(number)


def _add_call(calls: Calls, line: bytes, number: int) -> None:
    if mode := PLAY_MODE.match(line):
        calls.modes.append((int(mode[1]), mode[2].decode()))
    elif teams := TEAMS.match(line):
        calls.teams = teams[1].decode(errors="replace"), teams[2].decode(errors="replace")
        calls.score = int(teams[3]), int(teams[4])
        calls.shoot_out = (int(teams[5]), int(teams[6])) if teams[5] else None
    elif line.startswith(b"(server_param"):
        calls.parameters = {name.decode(): int(value) for name, value in PARAMETER.findall(line)}
    elif line.startswith((b"(show", b"(playmode", b"(team ")):
        raise _damaged(number)


def _damaged(line: int) -> PlayscribeError:
    return PlayscribeError(f"line {line} is damaged")


def _refuse(lines: Ints) -> None:
    if len(lines):
        raise _damaged(lines[0])


def _read_shows(shows: dict[int, bytes]) -> tuple[Floats, Ints, Ints, Floats]:
    """The ball's places, how many players each frame has, and for each the side, number, state and place.

    An entry is `((b) x y ...` for the ball, which comes first, and `((l 1) type state x y ...` for a player.
    """
    text = b"".join([*shows.values(), b" " * 2 * WIDEST])
    opens = np.frombuffer(text, np.uint8) == ord("(")
    starts = np.flatnonzero(opens[:-1] & opens[1:]) + 2
    frame = np.searchsorted(np.cumsum([len(line) for line in shows.values()]), starts, "right")
    counts = np.bincount(frame) - 1
    limits.PLAYERS.check(counts.max(initial=0))
    lines, is_ball = np.array(list(shows), int)[frame], np.diff(frame, prepend=-1) > 0

    from_each_byte = np.ndarray(len(text) - WIDEST, f"S{WIDEST}", text, strides=[1])
    entries, word_ends = from_each_byte[starts], [np.zeros(len(starts), int)]
    for _ in range(6):
        word_ends.append(np.strings.find(entries, b" ", word_ends[-1]) + 1)
    first, stop = np.where(is_ball, word_ends[1], word_ends[4]), np.where(is_ball, word_ends[3], word_ends[6])
    _refuse(lines[stop <= first])

    middle = np.where(is_ball, word_ends[2], word_ends[5])
    places = _places(_cut(from_each_byte[starts + first], stop - first), middle - first, stop - first, lines)
    players = _players(_cut(entries, first)[~is_ball], lines[~is_ball])
    return places[is_ball], counts, players, places[~is_ball]


def _cut(texts: Texts, lengths: Ints) -> Texts:
    width = int(lengths.max(initial=1))
    kept = (
        texts.astype(f"S{width}").view(np.uint8).reshape(-1, width)
        * np.tri(width + 1, width, -1, np.uint8)[lengths]
    )
    return kept.view(f"S{width}")[:, 0]


def _players(heads: Texts, lines: Ints) -> Ints:
    """A log has few different beginnings of an entry, so each is parsed once."""
    listed = heads.tolist()
    rows = dict(zip(dict.fromkeys(listed), count()))
    parsed = (PLAYER.fullmatch(head) for head in rows)
    table = [(p[1] == b"r", int(p[2]), int(p[3], 16)) if p else (-1, -1, -1) for p in parsed]
    players: Ints = np.array(table, int).reshape(-1, 3)[np.fromiter(map(rows.__getitem__, listed), int)]
    _refuse(lines[players[:, 0] < 0])
    return players


def _places(pairs: Texts, middles: Ints, ends: Ints, lines: Ints) -> Floats:
    """With commas after x and y they are JSON, whose parser is four times as quick as numpy's."""
    letters, rows = pairs.view(np.uint8).reshape(len(pairs), pairs.itemsize), np.arange(len(pairs))
    letters[rows, middles - 1] = letters[rows, ends - 1] = ord(",")
    if (places := _numbers(letters.tobytes(), len(pairs))) is None:
        damaged = next(line for pair, line in zip(pairs, lines, strict=True) if _numbers(pair, 1) is None)
        raise _damaged(damaged)
    return places


def _numbers(text: bytes, pairs: int) -> Floats | None:
    try:
        numbers = msgspec.json.decode(b"[%b0]" % text.replace(b"\0", b" "), type=list[float])
        return np.fromiter(numbers, float)[:-1].reshape(pairs, 2).clip(-FAR, FAR).astype(np.float32)
    except ValueError:
        return None
