"""Logs made ready to train or score on."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from engine.episodes import Episode, find_episodes
from engine.match import Match
from engine.readers import log_name, read_log
from engine.readers.labels import read_labels
from perception.scene import Scene, build_scene
from perception.training.targets import Targets, build_targets


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    match: Match
    episodes: tuple[Episode, ...]
    scene: Scene
    targets: Targets


def load_game(log: object, options: Mapping[str, Any]) -> Game:
    match = read_log(log, options)
    path = Path(log) if isinstance(log, str | PathLike) else None
    episodes = find_episodes(match)
    targets = build_targets(match, episodes, read_labels(path, match))
    return Game(Path(log_name(log)).name, match, episodes, build_scene(match), targets)
