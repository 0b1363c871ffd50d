"""Intention labels: those in the log itself, and `NAME.intentions.csv` beside it."""

import logging
import re
from collections import Counter
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from engine.arrays import Ints
from engine.errors import PlayscribeError, inert
from engine.files import COMPRESSORS, naming, read_bytes
from engine.match import Match
from engine.readers.sheets import LINE, read_columns
from engine.readers.tracks import TOLERANCE, moments
from engine.vocabulary import INTENTION_WORDS

UNLABELLED = -1
MAX_WORDS = 60
MISSPELT = 0.85  # likeness to a known word
REQUIRED = ("start", "end", "team", "player", "intention")
KNOWN = {name: [name, f"{name}_s"] for name in (*REQUIRED, "target", "period")}


def read_labels(log: Path | None, match: Match, words: list[str]) -> Ints:
    """`(frame, player)` indices into `words`, or `UNLABELLED`. A label file's new words are added to them."""
    labels = np.full(match.seen.shape, UNLABELLED, np.int8)
    for label in match.labels:
        word = as_word(label.text)
        if label.player is not None and not match.keepers[label.player] and word in words:
            labels[label.start : label.end + 1, label.player] = words.index(word)
    if log is None:
        return labels
    if (path := label_file(log)).exists():
        with naming(path):
            left_out = add_labels(labels, read_bytes(path), match, words)
        for reason, count in left_out.items():
            logging.getLogger("playscribe").warning("%s: rows left out, as %s: %d", path, reason, count)
    return labels


def label_file(log: Path) -> Path:
    """The one that is there, or else the plain one."""
    log = log.resolve() if log.name in ("", "..") else log
    stem = log.name if log.is_dir() else Path(re.sub(r"\.(gz|xz|bz2)$", "", log.name)).stem
    names = [f"{stem}.intentions.csv{packing}" for packing in ("", *COMPRESSORS)]
    beside = {path.name.casefold(): path for path in log.parent.glob("*.[iI]*")}
    found = (path for name in names for path in (log.parent / name, beside.get(name.casefold())) if path)
    return next((path for path in found if path.exists()), log.parent / names[0])


def players_by_name(match: Match) -> dict[tuple[str, str], int]:
    """By team and id in any case, and also as they are written for a spreadsheet."""
    return {
        (spelt(match.teams[player.team]).casefold(), spelt(player.id).casefold()): index
        for spelt in (inert, str)
        for index, player in enumerate(match.players)
    }


def as_word(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text.lower()).strip("_")


def add_labels(labels: Ints, data: bytes, match: Match, words: list[str]) -> Counter[str]:
    """How many rows were of no use, by the reason."""
    columns = read_columns(data, KNOWN, REQUIRED, may_be_empty=True)
    for name in REQUIRED[2:]:
        columns.refuse(columns.names(name).is_null(), name, "is missing")
    starts, ends = (columns.seconds(name) for name in ("start", "end"))
    columns.refuse(ends < starts, "end", "is before the start")
    clock = match.time
    if "period" in columns:
        period = columns.numbers("period").to_numpy().astype(int)
        clock, starts, ends = moments(match.period, clock), moments(period, starts), moments(period, ends)
    elif (np.diff(clock) < 0).any():
        raise PlayscribeError("the log's clock starts again, so the labels need a period column")
    firsts, stops = np.searchsorted(clock, starts - TOLERANCE), np.searchsorted(clock, ends + TOLERANCE)
    players = players_by_name(match)
    spans = zip(columns.rows[LINE], *map(columns.names, REQUIRED[2:]), strict=True)
    left_out: Counter[str] = Counter()
    for first, stop, (line, team, player, word) in zip(firsts, stops, spans, strict=True):
        column = players.get((team.casefold(), player.casefold()))
        if column is None:
            raise PlayscribeError(f"line {line}: the log has no player {player} of {team}")
        if first == stop or match.keepers[column]:
            left_out["their times are not in the log" if first == stop else "keepers are not tagged"] += 1
        else:
            with naming(f"line {line}"):
                labels[first:stop, column] = word_index(as_word(word), words)
    if left_out and left_out.total() == len(firsts):
        raise PlayscribeError(f"no row can be used, as {' or '.join(left_out)}")
    return left_out


def word_index(word: str, words: list[str]) -> int:
    if word not in words:
        for known in get_close_matches(word, INTENTION_WORDS, n=1, cutoff=MISSPELT):
            raise PlayscribeError(f"`{word}` is too like `{known}` to be a new intention; is it misspelt?")
        if not re.fullmatch(r"[a-z][a-z0-9_]{1,39}", word):
            raise PlayscribeError(f"`{word}` cannot be an intention: use up to 40 of a to z, digits and _")
        if len(words) >= MAX_WORDS:
            raise PlayscribeError(f"`{word}` is one intention more than the limit of {MAX_WORDS}")
        words.append(word)
    return words.index(word)
