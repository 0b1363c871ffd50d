"""One log, taken through every layer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from engine.episodes import Episode, find_episodes
from engine.match import Match
from engine.readers import SAMPLE, log_name, read_log
from engine.timeline import Timeline
from explain.authoring import open_playbook
from explain.options import Log, Options, distinct, for_reader, refuse_unknown
from grammar.plays import Play, Playbook
from perception.model import Model, load_model
from perception.perceive import perceive
from playbook.board import Board
from playbook.matcher import find_plays
from playbook.sightings import Sighting

WELL_SEEN = 0.8  # of the players, over live play


@dataclass(frozen=True, eq=False)
class Analysis:
    log: str
    match: Match
    playbook: Playbook
    model: Model

    @classmethod
    def of(cls, log: Log | None, options: Options, playbook: Playbook, model: Model) -> Self:
        """With no log, of the bundled sample."""
        name, log = (SAMPLE.name, SAMPLE) if log is None else (log_name(log), log)
        return cls(name, read_log(log, for_reader(options)), playbook, model)

    def with_playbook(self, playbook: Playbook) -> Self:
        other = replace(self, playbook=playbook)
        vars(other).update(
            {name: value for name, value in vars(self).items() if name in ("episodes", "timeline", "board")}
        )
        return other

    @cached_property
    def episodes(self) -> tuple[Episode, ...]:
        return find_episodes(self.match)

    @cached_property
    def timeline(self) -> Timeline:
        return perceive(self.match, self.episodes, self.model)

    @property
    def is_well_seen(self) -> bool:
        seen = self.match.seen[self.match.live].sum(axis=1)
        return bool(len(seen) and seen.mean() >= WELL_SEEN * 2 * self.match.league.team_size)

    @cached_property
    def board(self) -> Board:
        return Board(self.timeline)

    @cached_property
    def plays(self) -> dict[str, Play]:
        return {play.name: play for play in self.playbook.plays}

    @cached_property
    def found(self) -> dict[int, list[Sighting]]:
        """Sightings and near misses of both teams, by the episode in which they began."""
        found: dict[int, list[Sighting]] = {episode.id: [] for episode in self.timeline.episodes}
        for sighting in find_plays(self.timeline, self.playbook.plays):
            found[sighting.episode].append(sighting)
        return found

    def sightings(self, episode: Episode, team: int | None = None) -> list[Sighting]:
        return [s for s in self.found[episode.id] if s.broke_at is None and team in (None, s.team)]

    def near_misses(self, episode: Episode, team: int | None = None) -> list[Sighting]:
        return [s for s in self.found[episode.id] if s.broke_at is not None and team in (None, s.team)]

    @property
    def notes(self) -> tuple[str, ...]:
        if self.match.league.name in self.model.card["at_home_in"]:
            return self.match.notes
        learned = " and ".join(self.model.card["at_home_in"])
        source = f"mostly from {learned} games" if learned else "from little play"
        caveat = f"The model learned {source}, so its intentions and ratings are rough here."
        return (*self.match.notes, caveat)


def open_model_and_playbook(options: Options) -> tuple[Model, Playbook]:
    refuse_unknown(options, Options)
    model = load_model(options.get("model"))
    return model, open_playbook(options, model.words)


def analyse(logs: Sequence[Log], options: Options) -> Iterator[Analysis]:
    """The logs one by one, or the bundled sample if there are none."""
    model, playbook = open_model_and_playbook(options)
    for log in [*distinct(logs)] or (None,):
        yield Analysis.of(log, options, playbook, model)
