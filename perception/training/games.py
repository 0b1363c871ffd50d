"""Logs made ready to train or score on."""

from dataclasses import dataclass
from pathlib import Path

from engine.episodes import Episode, find_episodes
from engine.match import Match
from engine.readers import read_log
from engine.readers.labels import read_labels
from engine.table_options import TableOptions
from perception.scene import Scene, build_scene
from perception.training.targets import Targets, build_targets


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    match: Match
    episodes: tuple[Episode, ...]
    scene: Scene
    targets: Targets


def load_game(path: Path, options: TableOptions) -> Game:
    match = read_log(path, options)
    episodes = find_episodes(match)
    targets = build_targets(match, episodes, read_labels(path, match))
    return Game(path.name, match, episodes, build_scene(match), targets)
