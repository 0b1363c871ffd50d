"""The providers that kloppy reads for us. In their own coordinates it is quickest and safest."""

import warnings
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from kloppy import hawkeye, metrica, pff, secondspectrum, signality, sportec, statsperform, tracab

from engine.errors import PlayscribeError
from engine.files import Files, LogFile, naming
from engine.league import FOOTBALL
from engine.match import Match
from engine.readers.providers.dataset import dataset_events, read_dataset
from engine.reading import Reading


def _stream(file: LogFile) -> BytesIO:
    with naming(file.path.name):
        return BytesIO(file.read())


def _streams(files: Files, *roles: str) -> list[Any]:
    return [_stream(files[role]) if role in files else None for role in roles]


def _paths(files: Files, role: str) -> list[Path]:
    """For files that kloppy opens twice, or one by one because together they come to gigabytes."""
    return [file.path.absolute() for file in files.roles[role]]


def _pitch(reading: Reading) -> dict[str, Any]:
    length, width = reading.pitch or (FOOTBALL.length, FOOTBALL.width)
    return {"pitch_length": length, "pitch_width": width}


def _hawk_eye(files: Files, reading: Reading) -> Any:
    metadata = _paths(files, "metadata")[0] if "metadata" in files else None
    feeds = _paths(files, "ball"), _paths(files, "players")
    return hawkeye.load(*feeds, metadata, coordinates="hawkeye", **_pitch(reading))


def _signality(files: Files, _: Reading) -> Any:
    metadata, venue = _streams(files, "metadata", "venue")
    return signality.load(metadata, _paths(files, "tracking"), venue, coordinates="signality")


TRACKING: dict[str, Callable[[Files, Reading], Any]] = {
    "EPTS": lambda files, _: metrica.load_tracking_epts(
        *_streams(files, "metadata", "tracking"), coordinates="metrica"
    ),
    "Hawk-Eye": _hawk_eye,
    "PFF": lambda files, _: pff.load_tracking(
        *_streams(files, "metadata", "line-ups", "tracking"), coordinates="pff"
    ),
    "Second Spectrum": lambda files, _: secondspectrum.load(
        *_streams(files, "metadata", "tracking", "line-ups"), coordinates="secondspectrum"
    ),
    "Signality": _signality,
    "Sportec": lambda files, _: sportec.load_tracking(
        *_streams(files, "metadata", "tracking"), coordinates="sportec"
    ),
    "Stats Perform": lambda files, reading: statsperform.load_tracking(
        *_streams(files, "metadata", "tracking"), coordinates="sportvu", **_pitch(reading)
    ),
    "Tracab": lambda files, _: tracab.load(*_streams(files, "metadata", "tracking"), coordinates="tracab"),
}
EVENTS: dict[str, Callable[[Files], Any]] = {
    "EPTS": lambda files: metrica.load_event(*_streams(files, "events", "metadata")),
    "Sportec": lambda files: sportec.load_event(*_streams(files, "events", "metadata")),
    "Stats Perform": lambda files: statsperform.load_event(*_streams(files, "metadata", "events")),
}


def read(files: Files, reading: Reading) -> Match:
    tracking = _load(f"{files.format} files", lambda: TRACKING[files.format](files, reading))
    events = []
    if "events" in files and reading.events is None:
        events = dataset_events(_load(files["events"].path.name, lambda: EVENTS[files.format](files)))
    return read_dataset(tracking, reading, events)


def _load(what: str, load: Callable[[], Any]) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # they are about the orientation, which we check
            return load()
    except (PlayscribeError, MemoryError):
        raise
    except Exception as error:  # kloppy lets through whatever its parsers raise
        raise PlayscribeError(
            f"kloppy cannot read the {what}: {type(error).__name__} {str(error)[:200]}"
        ) from error
