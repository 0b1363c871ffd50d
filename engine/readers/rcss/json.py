"""The 2D server's JSON log. Server 19 wraps each record in a key; server 18 gives it a `type`."""

from typing import Annotated, Literal

import msgspec
import numpy as np

from engine.errors import PlayscribeError
from engine.files import Files, cut_off_note
from engine.match import Match
from engine.readers.json_array import read_array
from engine.readers.rcss.game import Calls, build_match, gather
from engine.reading import Reading

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


class Place(msgspec.Struct, gc=False):
    x: float
    y: float


class Robot(Place, gc=False):
    side: Literal["l", "r"]
    unum: Count
    state: Count


class Team(msgspec.Struct):
    name: str | None
    score: Count
    pen_score: Count | None = None


class Parameters(msgspec.Struct):
    half_time: Annotated[int, msgspec.Meta(gt=-(2**31), lt=2**31)] = 300
    extra_half_time: Count = 100
    nr_normal_halfs: Count = 2


class Record(msgspec.Struct):
    show: "Record | None" = None
    playmode: "Record | None" = None
    team: "Record | None" = None
    type: str | None = None
    time: Count = 0
    ball: Place | None = None
    players: list[Robot] = []
    mode: str | None = None
    left: Team | None = msgspec.field(default=None, name="l")
    right: Team | None = msgspec.field(default=None, name="r")
    teams: tuple[Team, Team] | None = None
    server_param: Parameters | None = None
    params: Parameters | None = None


def read(files: Files, _: Reading) -> Match:
    data = files["log"].read()
    records, cut_off = read_array(data[max(data.find(b"["), 0) :], list[Record], b"\n{")
    calls = Calls(notes=[cut_off_note()] if cut_off else [])
    shows: list[Record] = []
    balls = []
    for outer in records:
        record = outer.show or outer.playmode or outer.team or outer
        if record.ball and shows and record.time < shows[-1].time:
            raise PlayscribeError(f"its clock goes back from cycle {shows[-1].time} to {record.time}")
        if record.ball and (not shows or record.time > shows[-1].time):
            shows.append(record)
            balls.append((record.ball.x, record.ball.y))
        elif not record.ball:
            _add_call(calls, record)
    robots = [(r.side == "r", r.unum, r.state, r.x, r.y) for show in shows for r in show.players]
    table = np.array(robots, float).reshape(-1, 5)
    frames = gather(
        np.array([show.time for show in shows], int),
        np.array(balls).reshape(-1, 2).clip(-1e6, 1e6).astype(np.float32),
        [len(show.players) for show in shows],
        table[:, :2].astype(int),
        table[:, 2].astype(int),
        table[:, 3:].clip(-1e6, 1e6),
    )
    return build_match(calls, frames)


def _add_call(calls: Calls, record: Record) -> None:
    left, right = record.teams or (record.left, record.right)
    parameters = record.params if record.type == "server_param" else record.server_param
    if record.mode:
        calls.modes.append((record.time, record.mode))
    elif left and right:
        calls.teams, calls.score = (left.name or "null", right.name or "null"), (left.score, right.score)
        if left.pen_score is not None or right.pen_score is not None:
            calls.shoot_out = left.pen_score or 0, right.pen_score or 0
    elif parameters:
        calls.parameters = msgspec.structs.asdict(parameters)
