"""Intention labels: `NAME.intentions.csv` beside a log."""

from pathlib import Path

import numpy as np

from engine.arrays import Ints
from engine.errors import PlayscribeError, did_you_mean
from engine.match import Match
from engine.readers.files import naming, read_bytes
from engine.readers.sheets import LINE, read_sheet
from engine.readers.tracks import TOLERANCE
from engine.vocabulary import INTENTION_WORDS

UNLABELLED = -1
COLUMNS = ("start", "end", "team", "player", "intention")


def read_labels(log: Path, match: Match) -> Ints:
    """`(frame, player)` indices into `INTENTION_WORDS`; all `UNLABELLED` if the log has no label file."""
    labels = np.full(match.seen.shape, UNLABELLED, np.int8)
    stem = Path(log.name.removesuffix(".gz").removesuffix(".xz")).stem
    candidates = (log.with_name(f"{stem}.intentions.csv{packing}") for packing in ("", ".gz", ".xz"))
    path = next((candidate for candidate in candidates if candidate.exists()), None)
    if path is None:
        return labels
    columns = {(match.teams[p.team].casefold(), p.id.casefold()): i for i, p in enumerate(match.players)}
    with naming(path):
        if (np.diff(match.time) < 0).any():
            raise PlayscribeError(
                "the log's clock starts again, so a label could be in either period; let the clock run on"
            )
        sheet = read_sheet(read_bytes(path), {name: [name] for name in COLUMNS}, COLUMNS)
        for name in COLUMNS[2:]:
            sheet.refuse(sheet.rows[name].is_null(), name, "is missing")
        starts, ends = sheet.numbers("start"), sheet.numbers("end")
        sheet.refuse(ends < starts, "end", "is before the start")
        firsts = np.searchsorted(match.time, starts.to_numpy() - TOLERANCE)
        stops = np.searchsorted(match.time, ends.to_numpy() + TOLERANCE)
        spans = zip(sheet.rows[LINE], *map(sheet.names, COLUMNS[2:]), strict=True)
        for first, stop, (line, team, player, word) in zip(firsts, stops, spans, strict=True):
            column = columns.get((team.casefold(), player.casefold()))
            if column is None:
                raise PlayscribeError(f"line {line}: the log has no player {player} of {team}")
            if word.lower() not in INTENTION_WORDS:
                raise PlayscribeError(
                    f"line {line}: `{word}` is no intention{did_you_mean(word, INTENTION_WORDS)}"
                )
            labels[first:stop, column] = INTENTION_WORDS.index(word.lower())
    return labels
