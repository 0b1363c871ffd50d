"""One log, taken through every layer."""

# The playbook's modules are imported late, so that this goes on beside the network and not before it.

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Self

from engine.episodes import Episode
from engine.league import LEAGUES
from engine.match import Match
from engine.readers import SAMPLE, log_name, read_log
from engine.timeline import Timeline
from explain.options import Log, Options, for_reader, refuse_unknown
from perception.model import Model, load_model
from perception.perceive import Perception

if TYPE_CHECKING:
    from grammar.plays import Play, Playbook
    from playbook.board import Board
    from playbook.sightings import Sighting

WELL_SEEN = 0.8  # of the players, over live play


class Trust(IntEnum):
    NONE = 0  # no rating is told
    ROUGH = 1  # a rating is told where something measured agrees with it
    FULL = 2


@dataclass(frozen=True, eq=False)
class Analysis:
    log: str
    perception: Perception
    playbook: "Playbook"

    @classmethod
    def of(cls, log: Log | None, options: Options, playbook: "Playbook", model: Model) -> Self:
        return cls(*_read(log, options, model), playbook)

    @property
    def match(self) -> Match:
        return self.perception.match

    @property
    def model(self) -> Model:
        return self.perception.model

    @property
    def episodes(self) -> tuple[Episode, ...]:
        return self.perception.episodes

    @property
    def timeline(self) -> Timeline:
        return self.perception.timeline

    @property
    def is_well_seen(self) -> bool:
        seen = self.match.seen[self.match.live].sum(axis=1)
        return bool(len(seen) and seen.mean() >= WELL_SEEN * 2 * self.match.league.team_size)

    @cached_property
    def board(self) -> "Board":
        from playbook.board import Board

        return Board(self.timeline)

    @cached_property
    def plays(self) -> dict[str, "Play"]:
        return {play.name: play for play in self.playbook.plays}

    @cached_property
    def found(self) -> dict[int, list["Sighting"]]:
        """Sightings and near misses of both teams, by the episode in which they began."""
        from playbook.matcher import find_plays

        found: dict[int, list[Sighting]] = {episode.id: [] for episode in self.timeline.episodes}
        for sighting in find_plays(self.board, self.playbook.plays):
            found[sighting.episode].append(sighting)
        return found

    def sightings(self, episode: Episode, team: int | None = None) -> list["Sighting"]:
        return [s for s in self.found[episode.id] if s.broke_at is None and team in (None, s.team)]

    def near_misses(self, episode: Episode, team: int | None = None) -> list["Sighting"]:
        return [s for s in self.found[episode.id] if s.broke_at is not None and team in (None, s.team)]

    @cached_property
    def trust(self) -> Trust:
        league, home = self.match.league, self.model.card["at_home_in"]
        alike = (
            each.team_size == league.team_size and abs(each.length / league.length - 1) < 0.2
            for each in map(LEAGUES.get, home)
            if each
        )
        return Trust.FULL if league.name in home else Trust.ROUGH if any(alike) else Trust.NONE

    @property
    def notes(self) -> tuple[str, ...]:
        if self.trust is Trust.FULL:
            return self.match.notes
        learned = " and ".join(self.model.card["at_home_in"])
        source = f"mostly from {learned} games" if learned else "from little play"
        caveat = (
            "and ratings are rough here"
            if self.trust
            else "are rough here, and its ratings are not to be trusted"
        )
        return (*self.match.notes, f"The model learned {source}, so its intentions {caveat}.")


def open_model_and_playbook(options: Options) -> tuple[Model, "Playbook"]:
    model = _open_model(options)
    return model, _open_playbook(options, model)


def analyse(log: Log | None, options: Options) -> Analysis:
    """With no log, of the bundled sample. The network is still at work when this returns."""
    model = _open_model(options)
    name, perception = _read(log, options, model)
    perception.begin()
    return Analysis(name, perception, _open_playbook(options, model))


def _open_model(options: Options) -> Model:
    refuse_unknown(options, Options)
    return load_model(options.get("model"))


def _open_playbook(options: Options, model: Model) -> "Playbook":
    from explain.authoring import open_playbook

    return open_playbook(options, model.words)


def _read(log: Log | None, options: Options, model: Model) -> tuple[str, Perception]:
    name, log = (SAMPLE.name, SAMPLE) if log is None else (log_name(log), log)
    return name, Perception(read_log(log, for_reader(options), model.warm_up), model)
