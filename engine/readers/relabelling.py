"""Put one label into a label file, and keep all else in it as the user wrote it."""

import csv
from collections.abc import Iterator
from io import StringIO

import numpy as np

from engine.errors import PlayscribeError, inert
from engine.match import RATE, Match
from engine.readers.labels import (
    KNOWN,
    REQUIRED,
    UNLABELLED,
    add_labels,
    as_word,
    players_by_name,
    word_index,
)
from engine.readers.sheets import LINE, open_sheet

COLUMNS = tuple(KNOWN)
HEADINGS = {heading for headings in KNOWN.values() for heading in headings}


def relabelled(
    old: bytes | None,
    match: Match,
    player: int,
    span: tuple[int, float, float],
    word: str | None,
    words: list[str],
) -> bytes:
    """`span` is the period, start and end. The player's other labels make way, even for no `word`."""
    (period, start, end), who = span, match.players[player]
    if word is not None:
        word_index(as_word(word), words)
    elif old is None:
        raise PlayscribeError("there is no label to clear")
    cells = (
        f"{start:.1f}",
        f"{end:.1f}",
        inert(match.teams[who.team]),
        inert(who.id),
        as_word(word or ""),
        "",
        str(period),
    )
    new = dict(zip(COLUMNS, cells, strict=True))
    if old is None:
        titles = COLUMNS if (np.diff(match.time) < 0).any() else COLUMNS[:-1]
        return f"{_row(list(titles), ',')}\n{_row([new[title] for title in titles], ',')}\n".encode()
    sheet = open_sheet(old, HEADINGS.__contains__, is_typed=True)
    places = sheet.find(KNOWN, REQUIRED)
    columns, lines, named = (
        sheet.pick(places, may_be_empty=True),
        [line.decode() for line in old.splitlines()],
        players_by_name(match),
    )
    point = (
        ","
        if columns.text("start").str.contains(",").any() or columns.text("end").str.contains(",").any()
        else "."
    )

    def spelt(cells: list[str]) -> str:
        times = places["start"], places["end"]
        return _row(
            [cell.replace(".", point) if at in times else cell for at, cell in enumerate(cells)],
            sheet.separator,
        )

    periods = columns.numbers("period") if "period" in columns else [period] * len(columns.rows)
    rows = zip(
        columns.rows[LINE],
        columns.names("team"),
        columns.names("player"),
        periods,
        *map(columns.seconds, REQUIRED[:2]),
        strict=True,
    )
    for line, team, its_player, its_period, first, last in reversed(list(rows)):
        is_own = (
            named.get((str(team).casefold(), str(its_player).casefold())) == player and its_period == period
        )
        if is_own and first <= end and start <= last:
            written = next(csv.reader([lines[line - 1]], delimiter=sheet.separator))
            remains = _remains(written, places, (first, last), (start, end))
            lines[line - 1 : line] = map(spelt, remains)
    by_place = {place: new[name] for name, place in places.items()}
    added = [by_place.get(place, "") for place in range(len(sheet.titles))]
    lines += [spelt(added)] * (word is not None)
    ending = "\r\n" if b"\r\n" in old else "\n"
    content = "".join(line + ending for line in lines).encode()
    add_labels(np.full(match.seen.shape, UNLABELLED, np.int8), content, match, words)  # it must still read
    return content


def _remains(
    cells: list[str], places: dict[str, int], old: tuple[float, float], new: tuple[float, float]
) -> Iterator[list[str]]:
    for has_part, name, time in (
        (old[0] < new[0], "end", new[0] - 1 / RATE),
        (new[1] < old[1], "start", new[1] + 1 / RATE),
    ):
        if has_part and old[0] - 1e-6 <= time <= old[1] + 1e-6:
            yield [f"{time:.1f}" if place == places[name] else cell for place, cell in enumerate(cells)]


def _row(cells: list[str], separator: str) -> str:
    written = StringIO()
    csv.writer(written, delimiter=separator, lineterminator="").writerow(cells)
    return written.getvalue()
