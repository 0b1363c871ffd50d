"""SkillCorner's broadcast tracking, in both its layouts. The tests hold this reader equal to kloppy's."""

from collections.abc import Iterator
from math import nan
from typing import Any, TypeVar

import msgspec
import numpy as np

from engine import limits
from engine.errors import PlayscribeError
from engine.files import Files, LogFile, cut_off_note, naming
from engine.match import Match, distinct
from engine.readers.assembly import assemble
from engine.readers.providers.squads import Member, players_by_id, provider_league
from engine.readers.recording import MATCH_CLOCK, Recording
from engine.readers.tracks import Track, moments, split_tracks
from engine.reading import Reading

Decoded = TypeVar("Decoded")
GROUPS = {"home team": 0, "home_team": 0, "away team": 1, "away_team": 1}
KEEPER_ROLE = 0


class Seen(msgspec.Struct, gc=False):
    x: float | None = None
    y: float | None = None
    z: float | None = None
    trackable_object: int | None = None
    player_id: int | None = None
    track_id: int | None = None
    group_name: str | None = None


class Frame(msgspec.Struct, gc=False):
    period: int | None
    time: str | None = None
    timestamp: str | None = None
    data: list[Seen] = []
    player_data: list[Seen] = []
    ball_data: Seen | None = None


class Numbered(msgspec.Struct):
    id: int | None = None
    name: str = ""


class Listed(msgspec.Struct):
    id: int
    team_id: int
    trackable_object: int
    number: int | None = None
    first_name: str = ""
    last_name: str = ""
    player_role: Numbered | None = None


class Metadata(msgspec.Struct):
    home_team: Numbered
    away_team: Numbered
    players: list[Listed]
    ball: Seen
    pitch_length: float
    pitch_width: float
    home_team_score: int | None = None
    away_team_score: int | None = None


def read(files: Files, reading: Reading) -> Match:
    return assemble(read_recording(files["metadata"], files["tracking"], reading), reading)


def read_recording(metadata_file: LogFile, tracking: LogFile, reading: Reading) -> Recording:
    with naming(metadata_file.path.name):
        metadata = _decode(metadata_file.read(), Metadata)
    notes: list[str] = []
    with naming(tracking.path.name):
        frames = [
            f for f in _frames(tracking.read(), notes) if f.period in MATCH_CLOCK and (f.time or f.timestamp)
        ]
        stamps = moments(np.array([f.period for f in frames], int), np.array(list(map(_seconds, frames))))
    ids = players_by_id([_member(player, metadata.home_team) for player in metadata.players])
    owners: dict[Any, int] = {"ball": 0}
    rows = np.fromiter(_rows(frames, metadata, owners), "i4,i4,f4,f4,f4")
    places = np.stack([rows["f2"], rows["f3"], rows["f4"]], axis=1)
    tracks = split_tracks(rows["f0"], stamps[rows["f1"]], places)
    recording = Recording(
        distinct(metadata.home_team.name, metadata.away_team.name),
        np.unique(stamps),
        tracks.get(0, Track(stamps[:0], places[:0])),
        players={},
        league=provider_league(metadata.pitch_length, metadata.pitch_width, reading),
        provider_ids=ids,
        notes=notes,
    )
    for owner, index in list(owners.items())[1:]:
        track = Track(tracks[index].times, tracks[index].places[:, :2])
        if isinstance(owner, tuple):
            recording.fragments.append((owner[0], track))
        elif str(owner) in ids:
            recording.players[ids[str(owner)]] = track
    if not recording.players and len(rows) > len(recording.ball):
        raise PlayscribeError(
            f"none of its players is in {metadata_file.path.name}; is that another match's?"
        )
    if metadata.home_team_score is not None and metadata.away_team_score is not None:
        recording.final_score = metadata.home_team_score, metadata.away_team_score
    return recording


def _decode(data: bytes, kind: type[Decoded]) -> Decoded:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise PlayscribeError(str(error)) from error


def _frames(data: bytes, notes: list[str]) -> Iterator[Frame]:
    limits.OBJECTS.check(data.count(b"{"))
    if data[:100].lstrip().startswith(b"["):
        yield from _decode(data, list[Frame])
        return
    limits.ROWS.check(data.count(b"\n") + data.count(b"\r"))
    lines = data.rstrip().splitlines()
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield _decode(line, Frame)
        except PlayscribeError as error:
            if number < len(lines):
                raise PlayscribeError(f"line {number} is damaged ({error})") from error
            notes.append(cut_off_note(number))


def _seconds(frame: Frame) -> float:
    clock = frame.time or frame.timestamp or ""
    try:
        return sum(
            float(part) * unit for part, unit in zip(clock.split(":")[::-1], (1, 60, 3600), strict=False)
        )
    except ValueError:
        raise PlayscribeError(f"`{clock}` is not a time") from None


def _rows(
    frames: list[Frame], metadata: Metadata, owners: dict[Any, int]
) -> Iterator[tuple[int, int, float, float, float]]:
    """Owner, frame, x, y, z. `owners` gains each player's id, and each nameless track with its team."""
    by_object: dict[int | None, Any] = {player.trackable_object: player.id for player in metadata.players}
    by_object[metadata.ball.trackable_object] = "ball"
    for index, frame in enumerate(frames):
        for seen in (*frame.data, *frame.player_data, *filter(None, [frame.ball_data])):
            owner = seen.player_id or by_object.get(seen.trackable_object)
            if seen is frame.ball_data or seen.group_name == "balls":
                owner = "ball"
            elif seen.trackable_object is None and seen.group_name in GROUPS:
                owner = GROUPS[seen.group_name], seen.track_id
            if owner is not None and seen.x is not None and seen.y is not None:
                height = nan if seen.z is None else seen.z
                yield owners.setdefault(owner, len(owners)), index, seen.x, seen.y, height


def _member(player: Listed, home: Numbered) -> Member:
    keeper = player.player_role is not None and player.player_role.id == KEEPER_ROLE
    name = f"{player.first_name} {player.last_name}"
    return Member(str(player.id), int(player.team_id != home.id), player.number, name, keeper)
