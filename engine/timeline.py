"""The bridge from the neural side to the symbolic one: facts, intentions and ratings, kept apart."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.episodes import Episode
from engine.match import Match
from engine.situation.formations import Formation, find_formations
from engine.situation.phases import phase_spans
from engine.situation.spans import Span
from engine.sparse import Sparse
from engine.vocabulary import FINER_WORDS, INTENTION_WORDS, KEEP_SHAPE, Phase

POOR_MOVEMENT = -0.04  # an advantage


@dataclass(frozen=True, eq=False)
class Ratings:
    """The network's view of each live frame; NaN where the ball is dead. Only the last three look ahead."""

    on_ball: Floats  # (frame,) a running guess at the team that has it
    threat: Floats  # (frame, team) this possession will take the ball to the penalty area
    chance: Floats  # (frame, team) it will end in a shot or a goal
    ball_actions: Sparse  # (frame, player, BALL_ACTIONS) within two seconds
    receive: Floats  # (frame, player) the next of the team to get the ball
    receive_value: Floats  # (frame, player) the team's chance if so
    forecast: Sparse  # (frame, player, xy) the place 3 s later
    attention: Floats  # (frame, player) weight in the rating of the team on the ball
    recall: Floats  # (frame, team) the weight that later ratings give this frame; 1 is an even share
    advantage: Floats  # (frame, player) of the movement then made, for the player's own team
    alternative: Sparse  # (frame, player, xy) after a POOR_MOVEMENT, the best-rated place to have gone


class IntentionSpan(NamedTuple):
    player: int
    start: int
    end: int
    word: str
    probability: float


@dataclass(frozen=True, eq=False)
class Timeline:
    match: Match
    episodes: tuple[Episode, ...]
    intentions: Floats | Sparse  # (frame, player, word) probabilities; all zero where nobody was tagged
    tags: Ints  # (frame, player) the word chosen; negative where nobody was tagged
    words: tuple[str, ...] = INTENTION_WORDS
    ratings: Ratings | None = None
    version: bytes = b""  # a digest of all that it was made from, for caching what is made from it

    @property
    def rated(self) -> Ratings:
        """The ratings, for callers that cannot do without them."""
        if self.ratings is None:
            raise ValueError("this timeline was not made by a model, and has no ratings")
        return self.ratings

    def probability(self, word: str) -> Floats:
        """`(frame, player)` how likely the intention is. A finer word is also a way of keeping shape."""
        words = (word, *FINER_WORDS) if word == KEEP_SHAPE else (word,)
        first, *rest = (self.intentions[..., self.words.index(each)].astype(np.float32) for each in words)
        return sum(rest, first)

    @cached_property
    def formations(self) -> tuple[Formation, ...]:
        return find_formations(self.match, self.episodes)

    @cached_property
    def phases(self) -> dict[int, tuple[list[Span[Phase]], list[Span[Phase]]]]:
        """By episode: those of the team in possession, and those of its opponents."""
        return {episode.id: phase_spans(self.match, episode) for episode in self.episodes}

    def certainty(self, frames: slice) -> Floats:
        """`(frame, player)` the probability of the word chosen."""
        chosen = np.take_along_axis(self.intentions[frames], self.tags[frames][..., None], axis=2)
        return chosen[..., 0].astype(np.float32)

    def spans(self, frames: slice) -> list[IntentionSpan]:
        """Each player's intentions over these frames, in order of time."""
        tags, certainty = self.tags[frames].T, self.certainty(frames).T
        begins = np.ones(tags.shape, bool)
        begins[:, 1:] = tags[:, 1:] != tags[:, :-1]
        (players, firsts), edges = np.nonzero(begins), np.append(np.flatnonzero(begins), tags.size)
        lengths, words = np.diff(edges), tags[players, firsts]
        means = np.add.reduceat(certainty.ravel(), edges[:-1], dtype=np.float64) / lengths
        order = np.argsort(firsts, kind="stable")
        starts, order = frames.start + firsts, order[words[order] >= 0]
        columns = (each[order].tolist() for each in (players, starts, starts + lengths - 1, words, means))
        return [
            IntentionSpan(player, start, end, self.words[word], mean)
            for player, start, end, word, mean in zip(*columns, strict=True)
        ]
