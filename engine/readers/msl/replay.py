"""Tech United's replay file: one matrix with a column for each sample, and a block of rows for each robot."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
from scipy.io import loadmat

from engine.arrays import Bools, Floats, norm, or_far, stretches
from engine.errors import PlayscribeError
from engine.files import Files
from engine.league import MSL, League
from engine.match import Match
from engine.readers.msl.fusion import fuse
from engine.readers.msl.referee import Command, follow
from engine.readers.msl.replay_codes import COMMANDS, PLAYS, SKILLS
from engine.readers.msl.world import TeamView, own_track
from engine.readers.tracks import Track
from engine.reading import Reading

TEAMS = ("Tech United", "Opponents")
DAY = 86400  # seconds
FIELDS = ("pose", "ball", "ballFound", "opponent", "active", "robotInField", "CPB", "refboxcommand", "roleId",
          "skillid", "activePlay")  # fmt: skip

Robot = dict[str, Floats]  # each field's (row, sample)


def read(files: Files, reading: Reading) -> Match:
    if not files["log"].head.startswith(b"MATLAB 5"):
        raise PlayscribeError("only MATLAB 5 files can be read; save it again with -v7")
    data = files["log"].read()
    try:
        with warnings.catch_warnings(action="ignore"):
            replay = loadmat(BytesIO(data), simplify_cells=True, variable_names=["replay"])["replay"]
        times = np.ravel(replay["time"]).astype(float) * DAY
        samples = np.flatnonzero(times > 0)  # the buffer may be longer than the recording
        samples = samples[np.argsort(times[samples], kind="stable")]
        matrix, settings = replay["data"][:, samples], replay["metadata"]["var"]
        robots = [
            {name: matrix[np.ravel(rows[f"idx_{name}"]).astype(int) - 1] for name in FIELDS}
            for rows in replay["metadata"]["turtle"]
        ]
        league, times = _league(settings, reading), times[samples] - times[samples[0]]
        view, commands = _view(times, robots, settings), _commands(times, robots)
    except Exception as error:  # scipy raises all sorts on a damaged file
        raise PlayscribeError(
            f"this is not a whole Tech United replay ({type(error).__name__} {error})"
        ) from error
    return fuse(follow(commands), [view, None], TEAMS, league)


def _league(settings: Mapping[str, Any], reading: Reading) -> League:
    length, width = reading.pitch or (float(settings["fieldlength"]), float(settings["fieldwidth"]))
    names = {"goal_width": "goalwidth", "box_depth": "penaltyarealength", "box_width": "penaltyareawidth"}
    sizes: dict[str, Any] = {ours: float(settings[its]) for ours, its in names.items() if its in settings}
    return replace(MSL.on_pitch(length, width), **sizes)


def _playing(robot: Robot) -> Bools:
    playing: Bools = (robot["active"][0] > 0) & (robot["robotInField"][0] > 0)
    return playing


def _track(times: Floats, places: Floats, valid: Bools) -> Track:
    return own_track(np.column_stack([times, places[0], places[1]])[valid])


def _view(times: Floats, robots: list[Robot], settings: Mapping[str, Any]) -> TeamView:
    playing, every = np.array([_playing(robot) for robot in robots]), np.arange(len(times))
    poses, balls, opponents = (
        np.array([robot[name] for robot in robots]) for name in ("pose", "ball", "opponent")
    )
    found = playing & np.array([robot["ballFound"][0] > 0 for robot in robots])
    # Each robot has its own belief: the ball is taken from the one nearest to it, and the opponents likewise.
    gaps = np.where(found, or_far(norm(np.moveaxis(balls[:, :2] - poses[:, :2], 1, 2))), np.inf)
    witness = np.where(found.any(axis=0), gaps.argmin(axis=0), playing.argmax(axis=0))
    seen = opponents[witness, :, every].reshape(
        len(times), -1, 3
    )  # x, y and radius, which is 0 in unused slots
    sighted = (seen[..., 2] > 0) & (playing.sum(axis=0) > 0)[:, None]
    roles = {code: name[5:].replace("_", " ") for name, code in settings.items() if name.startswith("role_")}
    view = TeamView(
        name=TEAMS[0],
        robots={i + 1: _track(times, poses[i], on) for i, on in enumerate(playing) if on.any()},
        engaged={i + 1: times[on & (robots[i]["CPB"][0] > 0)] for i, on in enumerate(playing)},
        ball=_track(times, balls[witness, :, every].T, found.any(axis=0)),
        obstacles=_track(np.repeat(times, seen.shape[1]), seen.reshape(-1, 3).T, sighted.ravel()),
    )
    for number in view.robots:
        for kind, field, names in (
            ("play", "activePlay", PLAYS),
            ("role", "roleId", roles),
            ("skill", "skillid", SKILLS),
        ):
            view.said[number, kind] = (
                times,
                [names.get(code, "") for code in robots[number - 1][field][0].tolist()],
            )
    return view


def _commands(times: Floats, robots: list[Robot]) -> list[Command]:
    """As the first robot that is playing heard them."""
    playing = np.array([_playing(robot) for robot in robots])
    heard = np.array([robot["refboxcommand"][0] for robot in robots])[
        playing.argmax(axis=0), np.arange(len(times))
    ]
    changes = [(float(times[first]), heard[first]) for first, _ in stretches(heard)]
    return [Command(time, *COMMANDS[code]) for time, code in changes if code in COMMANDS]
