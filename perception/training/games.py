"""Logs made ready to train or score on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from engine.arrays import Bools, Ints
from engine.episodes import Episode, find_episodes
from engine.match import Match, Spell
from engine.readers import log_name, read_log
from engine.readers.labels import UNLABELLED, read_labels
from perception.scene import Scene, build_scene
from perception.training.targets import Targets, build_targets


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    match: Match
    episodes: tuple[Episode, ...]
    scene: Scene
    labels: Ints  # (frame, player) as they were given, before any rule refined them
    targets: Targets
    spells: tuple[Spell, ...]  # those that are to be used
    weight: float = 1  # how often a frame of it is drawn in training
    teams: tuple[int, ...] = (0, 1)  # whose players are learned from or scored

    def part(self, first: float, last: float) -> "Game":
        """Only the spells that begin between these two times."""
        spells = tuple(spell for spell in self.spells if first <= self.match.time[spell.start] < last)
        return replace(self, name=f"{self.name} from {first:g} to {last:g} s", spells=spells)

    def of_team(self, team: int) -> "Game":
        """The other team is still seen, but what its players do is neither taught nor scored."""
        theirs, targets = self.match.team_of != team, self.targets
        unlabelled = ("moves", "ball_actions", "directions", "lengths", "tags")
        targets = targets._replace(
            receives=targets.receives * ~theirs,
            movement=np.where(theirs[:, None], np.nan, targets.movement),
            **{name: np.where(theirs, UNLABELLED, getattr(targets, name)) for name in unlabelled},
        )
        episodes = tuple(episode for episode in self.episodes if episode.team == team)
        labels = np.where(theirs, UNLABELLED, self.labels)
        return replace(self, targets=targets, labels=labels, episodes=episodes, teams=(team,))

    @cached_property
    def used(self) -> Bools:
        """`(frame,)`"""
        used = np.zeros(len(self.match.time), bool)
        for spell in self.spells:
            used[spell.start : spell.end + 1] = True
        return used


def load_game(log: object, options: Mapping[str, Any], words: list[str]) -> Game:
    """`words` is the vocabulary of the labels. It gains any new ones that this log's labels bring."""
    match = read_log(log, options)
    episodes = find_episodes(match)
    labels = read_labels(Path(log) if isinstance(log, str | PathLike) else None, match, words)
    scene, targets = build_scene(match, episodes), build_targets(match, episodes, labels)
    return Game(Path(log_name(log)).name, match, episodes, scene, labels, targets, match.spells)
