"""One MSL team's world states: what it believed about its robots, the ball and what was in its way."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import nan

import msgspec
import numpy as np

from engine import limits
from engine.arrays import Floats
from engine.league import MSL
from engine.readers.json_array import read_array
from engine.readers.tracks import Track, hide_strays

Vector = list[float | None] | None
Sample = tuple[float, float, float]


class Robot(msgspec.Struct, rename="camel", gc=False):
    id: int
    pose: Vector = None
    ball_engaged: float | bool | None = None
    intention: str | None = None


class Sighting(msgspec.Struct, gc=False):
    position: Vector = None
    confidence: float | None = None


class WorldState(msgspec.Struct, gc=False):
    robots: list[Robot] | None = None
    balls: list[Sighting] | None = None
    obstacles: list[Sighting] | None = None
    intention: str | None = None


class Entry(msgspec.Struct, rename="camel", gc=False):
    team_name: str
    timestamp: int
    worldstate: WorldState


@dataclass
class TeamView:
    """Places are as the team sees the pitch, attacking +x. Times are on the referee's clock."""

    name: str
    robots: dict[int, Track]
    engaged: dict[int, Floats]  # the times at which each robot held the ball
    ball: Track
    obstacles: Track  # several at a time
    # By robot (None for the team) and kind of label: the times, and what was said at each.
    said: dict[tuple[int | None, str], tuple[Floats, list[str]]] = field(default_factory=dict)
    cut_off: bool = False


def read_team(data: bytes) -> TeamView | None:
    """None if the team logged nothing."""
    entries, cut_off = read_array(data.strip() or b"[]", list[Entry], b'"timestamp"')
    if not entries:
        return None
    # Entries arrive out of order, and in bursts that share a stamp: the last of a burst is the newest.
    states = {entry.timestamp: entry.worldstate for entry in entries}
    poses: dict[int, list[Sample]] = defaultdict(list)
    said: dict[int | None, dict[float, str]] = defaultdict(dict)
    balls, obstacles = [], []
    for stamp in sorted(states):
        time, state = stamp / 1000, states[stamp]
        said[None][time] = state.intention or ""
        for robot in state.robots or ():
            poses[robot.id].append(_sample(time, robot.pose))
            said[robot.id][time] = robot.intention or ""
        if believed := list(filter(_is_believed, state.balls or ())):
            balls.append(_sample(time, max(believed, key=lambda ball: ball.confidence or 0).position))
        obstacles += [_sample(time, seen.position) for seen in state.obstacles or () if _is_believed(seen)]
    engaged = defaultdict(list)
    for entry in entries:
        for robot in entry.worldstate.robots or ():
            if robot.ball_engaged:
                engaged[robot.id].append(entry.timestamp / 1000)
    limits.PLAYERS.check(len(poses))
    return TeamView(
        name=entries[0].team_name.strip(),
        robots={number: own_track(np.array(poses[number])) for number in sorted(poses)},
        engaged={number: np.array(times) for number, times in engaged.items()},
        ball=own_track(np.array(balls)),
        obstacles=own_track(np.array(obstacles)),
        said={
            (who, "intention"): (np.array(list(words)), list(words.values())) for who, words in said.items()
        },
        cut_off=cut_off,
    )


def _is_believed(seen: Sighting) -> bool:
    return seen.confidence is None or seen.confidence > 0


def _sample(time: float, vector: Vector) -> Sample:
    if not vector or len(vector) < 2 or vector[0] is None or vector[1] is None:
        return time, nan, nan
    return time, vector[0], vector[1]


def own_track(samples: Floats) -> Track:
    """From rows of time, x, y. A team reports y towards the goal that it attacks, and x to its right."""
    time, x, y = samples.reshape(-1, 3).T
    return Track.of(time, hide_strays(np.stack([y, -x], axis=1), MSL).astype(np.float32))
