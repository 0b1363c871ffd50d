"""Every kind of log, and the signature by which each of its files is known.

A reader is a module with `read(files: Files, reading: Reading) -> Match`, imported only when it is needed.
"""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Part:
    """A file of a log. Its signature is looked for in the first 64 KiB."""

    role: str
    signature: bytes
    required: bool = True
    many: bool = False
    file_name: str = ""  # only where two parts have the same content

    def fits(self, head: bytes, path: Path) -> bool:
        return bool(re.search(self.file_name, path.name, re.IGNORECASE) and re.search(self.signature, head))


@dataclass(frozen=True)
class Format:
    name: str
    reader: str
    parts: tuple[Part, ...]  # the first stands for the log; parts with the same role are alternatives


def _single(name: str, reader: str, signature: bytes) -> Format:
    return Format(name, reader, (Part("log", signature),))


def _json_with(*keys: str) -> bytes:
    return rb"(?s)\A[\[{]" + b"".join(rb'(?=.*?"%s")' % key.encode() for key in keys)


def _provider(name: str, *parts: Part) -> Format:
    return Format(name, "providers.loaders", parts)


WORLD_STATES = rb'\A\[\s*(?:\{[^\[]*"worldstate"|\]?\s*\Z)|\A\Z'
METRICA_HEADER = rb"(?i)[\r\n]\W?period\W+frame\W+time \[s\]\W+player"
METRICA_EVENTS = rb"(?i)team\W+type\W+subtype\W+period"

FORMATS = (
    _single("RoboCup 2D", "rcss.text", rb"\AULG(?!\d\s*[\[{])|(?s:\A\0[\x01\x02].{0,64}\0)"),
    _single("RoboCup 2D", "rcss.json", rb'\A(?:JSON|ULG6)|\A\[[^\[]*"(?:server_param|show|playmode)"'),
    _single("RoboCup 2D", "rcss.tracking_csv", rb"(?is)\A(?=.*?\bplaymode\b)(?=.*?\bl1.x\b).*?\bb.x\b"),
    _single("MSL RefBox", "msl.refbox", rb"\APK\x03\x04"),
    Format("MSL RefBox", "msl.refbox", (
        Part("referee", rb"(?m)^\d{13},\d+:\d+\("),
        Part("team A", WORLD_STATES, required=False, file_name=r"\.a\.msl"),
        Part("team B", WORLD_STATES, required=False, file_name=r"\.b\.msl"),
    )),
    _single("Tech United replay", "msl.replay", rb"\AMATLAB "),
    Format("SkillCorner", "providers.skillcorner", (
        Part("tracking", _json_with("frame", "possession", "(?:data|player_data)")),
        Part("metadata", _json_with("home_team", "trackable_object", "pitch_length")),
    )),
    Format("Metrica", "providers.metrica", (
        Part("tracking", METRICA_HEADER, many=True),
        Part("events", METRICA_EVENTS, required=False),
    )),
    _provider(
        "EPTS",
        Part("tracking", rb"\A\d+:(?:-?\d+\.\d+|NaN|),"),
        Part("metadata", rb"\A<(?s:.*)<DataFormatSpecification|\A<(?s:.*)EPTS"),
        Part("events", _json_with("data", "index", "subtypes"), required=False),
    ),
    _provider(
        "Tracab",
        Part("tracking", rb"\A\d+:(?:-?\d+,){5}[\d.]+;"),
        Part("tracking", _json_with("FrameData")),
        Part("metadata", rb"\A<(?s:.*)(?:iFrameRateFps|<PitchLongSide)"),
        Part("metadata", _json_with("PitchLongSide")),
    ),
    _provider(
        "Second Spectrum",
        Part("tracking", _json_with("frameIdx", "gameClock")),
        Part("metadata", rb"\A<(?s:.*)iFrameRateFps"),
        Part("metadata", _json_with("pitchLength", "homePlayers")),
        Part("line-ups", _json_with("homeOptaId", "homePlayers"), required=False),
    ),
    _provider(
        "Sportec",
        Part("tracking", rb"\A<(?s:.*)<Positions\b"),
        Part("metadata", rb"\A<(?s:.*)<MatchInformation\b"),
        Part("events", rb"\A<(?s:.*)<Event .*EventTime", required=False),
    ),
    _provider(
        "PFF",
        Part("tracking", _json_with("frameNum", "periodElapsedTime")),
        Part("metadata", _json_with("homeTeam", "homeTeamStartLeft")),
        Part("line-ups", _json_with("positionGroupType", "shirtNumber")),
    ),
    _provider(
        "Stats Perform",
        Part("tracking", rb"\A\d{12,};\d+,\d+,\d+:"),
        Part("metadata", rb'(?s)\A(?=.*?matchInfo).*?[<"]lineUp\b'),
        Part("events", rb'(?s)\A(?=.*?matchInfo).*?(?:<events\b|"event")', required=False),
    ),
    _provider(
        "Signality",
        Part("tracking", _json_with("utc_time", "match_time"), many=True),
        Part("metadata", _json_with("team_home_name")),
        Part("venue", _json_with("pitch_size")),
    ),
    _provider(
        "Hawk-Eye",
        Part("ball", _json_with("details", "competition", "ball"), many=True),
        Part("players", _json_with("details", "players", "jerseyNumber"), many=True),
        Part("metadata", _json_with("MatchId", "Stadium") + rb"|\A<(?s:.*)<kickOffTime", required=False),
    ),
)  # fmt: skip
# Anything else is read as a table, whose reader says best what it lacks.
TABLE = _single("table", "tables", rb'\APAR1|(?i:[,;\t]"?(?:ball.)?x"?[,;\t]"?(?:ball.)?y\b)')
