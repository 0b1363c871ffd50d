"""What the page asks about a log's labels."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from engine.arrays import stretches
from engine.errors import PlayscribeError
from engine.files import COMPRESSORS, naming, read_bytes
from engine.readers.labels import UNLABELLED, label_file, read_labels
from engine.readers.relabelling import relabelled
from explain import selection
from explain.pages.replays import Data, replay, stage
from explain.studio.editor import Moment
from explain.studio.workspace import Workspace, version_of


@dataclass(frozen=True)
class Label(Moment):
    player: int
    start: float
    end: float
    word: str | None  # None clears the stretch
    version: str | None


def _log_path(work: Workspace, log: int) -> Path:
    work.analysis(log)
    if not isinstance(path := work.logs[log][0], str | PathLike):
        raise PlayscribeError("labels are kept beside a log's file; start the studio with a log of your own")
    if label_file(Path(path)).resolve().parent != Path(path).parent.resolve():
        raise PlayscribeError(f"{label_file(Path(path))} is a link out of the log's folder")
    return Path(path)


def labelling(work: Workspace, asked: Moment) -> Data:
    log, analysis = _log_path(work, asked.log), work.analysis(asked.log)
    match, frames, words = (
        analysis.match,
        selection.numbered(analysis, asked.episode).frames,
        list(analysis.model.words),
    )
    version, labels = version_of(label_file(log)), read_labels(log, match, words)[frames]
    outfield = np.flatnonzero(match.seen[frames].any(axis=0) & ~match.keepers).tolist()
    spans = [
        [player, first, last, words[labels[first, player]]]
        for player in outfield
        for first, last in stretches(labels[:, player])
        if labels[first, player] != UNLABELLED
    ]
    tags = [
        [s.player, s.start - frames.start, s.end - frames.start, s.word]
        for s in analysis.timeline.spans(frames)
    ]
    own = {"file": str(label_file(log)), "version": version, "spans": spans}
    return {
        "stage": stage(match).markup,
        **replay(analysis.timeline, frames, []),
        "outfield": outfield,
        "tags": tags,
        "labels": own,
    }


def label(work: Workspace, asked: Label) -> Data:
    path, analysis = label_file(_log_path(work, asked.log)), work.analysis(asked.log)
    match, episode = analysis.match, selection.numbered(analysis, asked.episode)
    if not 0 <= asked.player < len(match.players) or match.keepers[asked.player]:
        raise PlayscribeError("choose an outfield player")
    clock = match.time[match.period == match.period[episode.start]]
    if not clock[0] <= asked.start <= asked.end <= clock[-1]:
        raise PlayscribeError(f"the stretch must run forwards, between {clock[0]:g} and {clock[-1]:g} s")
    with naming(path.name):
        old = read_bytes(path) if path.exists() else None
        span = int(match.period[episode.start]), asked.start, asked.end
        content = relabelled(old, match, asked.player, span, asked.word, list(analysis.model.words))
    work.save(path, COMPRESSORS.get(path.suffix, bytes)(content), asked.version)
    return {}
