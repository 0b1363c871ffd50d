"""Intention labels: those in the log itself, and `NAME.intentions.csv` beside it."""

import re
from pathlib import Path

import numpy as np

from engine.arrays import Ints
from engine.errors import PlayscribeError, did_you_mean
from engine.match import Match
from engine.readers.files import naming, read_bytes
from engine.readers.sheets import LINE, read_columns
from engine.readers.tracks import TOLERANCE, moments
from engine.vocabulary import INTENTION_WORDS

UNLABELLED = -1
REQUIRED = ("start", "end", "team", "player", "intention")


def read_labels(log: Path | None, match: Match) -> Ints:
    """`(frame, player)` indices into `INTENTION_WORDS`, or `UNLABELLED`."""
    labels = np.full(match.seen.shape, UNLABELLED, np.int8)
    for label in match.labels:
        word = re.sub(r"\W+", "_", label.text.lower()).strip("_")
        if label.player is not None and word in INTENTION_WORDS:
            labels[label.start : label.end + 1, label.player] = INTENTION_WORDS.index(word)
    if log is None:
        return labels
    stem = Path(re.sub(r"\.(gz|xz|bz2)$", "", log.name)).stem
    candidates = (log.parent / f"{stem}.intentions.csv{packing}" for packing in ("", ".gz", ".xz"))
    if path := next((candidate for candidate in candidates if candidate.exists()), None):
        with naming(path):
            _add_file(labels, read_bytes(path), match)
    return labels


def _add_file(labels: Ints, data: bytes, match: Match) -> None:
    columns = read_columns(data, {name: [name] for name in (*REQUIRED, "period")}, REQUIRED)
    for name in REQUIRED[2:]:
        columns.refuse(columns.names(name).is_null(), name, "is missing")
    starts, ends = (columns.numbers(name).to_numpy() for name in ("start", "end"))
    columns.refuse(ends < starts, "end", "is before the start")
    clock = match.time
    if "period" in columns:
        period = columns.numbers("period").to_numpy().astype(int)
        clock, starts, ends = moments(match.period, clock), moments(period, starts), moments(period, ends)
    elif (np.diff(clock) < 0).any():
        raise PlayscribeError("the log's clock starts again, so the labels need a period column")
    firsts, stops = np.searchsorted(clock, starts - TOLERANCE), np.searchsorted(clock, ends + TOLERANCE)
    players = {(match.teams[p.team].casefold(), p.id.casefold()): i for i, p in enumerate(match.players)}
    spans = zip(columns.rows[LINE], *map(columns.names, REQUIRED[2:]), strict=True)
    for first, stop, (line, team, player, word) in zip(firsts, stops, spans, strict=True):
        column = players.get((team.casefold(), player.casefold()))
        if column is None:
            raise PlayscribeError(f"line {line}: the log has no player {player} of {team}")
        if word.lower() not in INTENTION_WORDS:
            raise PlayscribeError(
                f"line {line}: `{word}` is no intention{did_you_mean(word, INTENTION_WORDS)}"
            )
        labels[first:stop, column] = INTENTION_WORDS.index(word.lower())
