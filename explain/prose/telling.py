"""What the parts of an episode's text share: its plan, its point of view and its way to make a sentence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.actions import Action
from engine.arrays import distance
from engine.episodes import Episode
from engine.match import Match
from engine.vocabulary import intention
from explain.prose.plan import Plan
from explain.prose.words import Viewpoint, in_sentence, metres, phrase, template, with_article
from grammar.plays import Play, Playbook
from playbook.sightings import Sighting


@dataclass
class Telling:
    """Sentences must be made in the order in which they are read: a place is not named twice running."""

    match: Match
    plan: Plan
    playbook: Playbook
    _last_place: str = ""

    @property
    def episode(self) -> Episode:
        return self.plan.episode

    @cached_property
    def view(self) -> Viewpoint:
        return Viewpoint(self.match, self.episode.team)

    def say(self, key: str, /, at: int | None = None, **slots: object) -> str:
        """A phrase. It may also use `{team}`, `{other}`, and the ball's `{place}` in frame `at`."""
        wording = template(key, self.episode.id + len(key))
        place = ""
        if at is not None and ("{place}" in wording or "{ending_up}" in wording):
            here = self.view.place(at)
            place, self._last_place = "" if here == self._last_place else here, here
        given = {
            "team": self.match.teams[self.episode.team],
            "other": self.match.teams[1 - self.episode.team],
            "place": place,
            "ending_up": place and phrase("move.ending_up", place=place),
        }
        return wording.format_map(given | slots)

    def tell(self, key: str, action: Action, **slots: object) -> str:
        """A phrase about a pass or a run, placed where it ended."""
        name = self.view.pass_name(action)
        about = {
            "player": self.view.name(action.player),
            "to": "" if action.to is None else self.view.name(action.to),
            "pass": name,
            "a_pass": with_article(name),
            "distance": metres(np.nan_to_num(distance(*self.match.ball[[action.start, action.end]]))),
        }
        return self.say(key, action.end, **(about | slots))

    def play_of(self, sighting: Sighting) -> Play:
        return next(play for play in self.playbook.plays if play.name == sighting.play)

    def play_name(self, sighting: Sighting) -> str:
        return f"{with_article(in_sentence(self.play_of(sighting).title))} ({sighting.score:.2f})"

    def intention(self, word: str) -> str:
        return self.playbook.intentions.get(word) or intention(word).phrase
