"""One MSL team's world states: what it believed about its robots and the ball."""

from dataclasses import dataclass

import msgspec
import numpy as np

from engine.arrays import Floats
from engine.errors import PlayscribeError
from engine.league import MSL
from engine.readers.tracks import check_size, hide_strays, resample

Vector = list[float | None] | None


class Robot(msgspec.Struct, rename="camel"):
    id: int
    pose: Vector = None
    ball_engaged: float | None = None


class Ball(msgspec.Struct):
    position: Vector = None
    confidence: float | None = None


class WorldState(msgspec.Struct):
    robots: list[Robot] = []
    balls: list[Ball] = []


class Entry(msgspec.Struct, rename="camel"):
    team_name: str
    timestamp: int
    worldstate: WorldState


@dataclass(frozen=True)
class TeamView:
    """Tracks on the match's clock, with the team attacking +x."""

    name: str
    robots: dict[int, Floats]  # (frame, xy)
    engaged: dict[int, Floats]  # the times at which each robot held the ball
    ball: Floats
    cut_off: bool


def read_team(data: bytes, member: str, kick_off: int, clock: Floats) -> TeamView:
    entries, cut_off = _decode(data, member)
    # Entries arrive out of order, and in bursts that share a stamp: the last of a burst is the newest.
    states = {entry.timestamp: entry.worldstate for entry in entries}
    poses: dict[int, list[tuple[float, float, float]]] = {}
    engaged: dict[int, list[float]] = {}
    balls = []
    for stamp in sorted(states):
        time = (stamp - kick_off) / 1000
        for robot in states[stamp].robots:
            poses.setdefault(robot.id, []).append((time, *_place(robot.pose)))
        best = max(states[stamp].balls, key=lambda ball: ball.confidence or 0, default=None)
        if best and (best.confidence or 0) > 0:
            balls.append((time, *_place(best.position)))
    for entry in entries:
        for robot in entry.worldstate.robots:
            if robot.ball_engaged:
                engaged.setdefault(robot.id, []).append((entry.timestamp - kick_off) / 1000)
    check_size(0, len(poses))
    return TeamView(
        name=entries[0].team_name.strip(),
        robots={number: _track(poses[number], clock) for number in sorted(poses)},
        engaged={number: np.array(times) for number, times in engaged.items()},
        ball=_track(balls, clock),
        cut_off=cut_off,
    )


def _decode(data: bytes, member: str) -> tuple[list[Entry], bool]:
    """The entries, and whether a last one was cut off. The RefBox closes the array only on a reset."""
    body = data.strip().removesuffix(b",")
    last_entry = body.rfind(b"{", 0, max(body.rfind(b'"timestamp"'), 0))
    attempts = (body, b""), (body, b"]"), (body[: max(last_entry, 0)].rstrip(b", \t\r\n"), b"]")
    problem = "it is empty"
    for attempt, (text, closing) in enumerate(attempts if len(body) > 1 else ()):
        try:
            if entries := msgspec.json.decode(text + closing, type=list[Entry]):
                return entries, attempt == 2
        except msgspec.DecodeError as error:
            problem = problem if attempt else str(error)
    raise PlayscribeError(f"{member} holds no readable world states ({problem}); both teams' are needed")


def _place(vector: Vector) -> tuple[float, float]:
    """A team reports y towards the goal that it attacks, and x to its right."""
    if not vector or len(vector) < 2 or vector[0] is None or vector[1] is None:
        return np.nan, np.nan
    return vector[1], -vector[0]


def _track(samples: list[tuple[float, float, float]], clock: Floats) -> Floats:
    table = np.array(samples, np.float64).reshape(-1, 3)
    return resample(table[:, 0], hide_strays(table[:, 1:], MSL), clock)
