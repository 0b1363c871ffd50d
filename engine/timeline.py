"""The bridge from the neural side to the symbolic one: facts, intentions and ratings, kept apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, stretches
from engine.episodes import Episode
from engine.match import Match
from engine.situation.formations import Formation, find_formations
from engine.vocabulary import FINER_WORDS, INTENTION_WORDS, KEEP_SHAPE

POOR_MOVEMENT = -0.04  # an advantage


@dataclass(frozen=True, eq=False)
class Ratings:
    """The network's view of each live frame; NaN where the ball is dead. Only the last three look ahead."""

    on_ball: Floats  # (frame,) a running guess at the team that has it
    threat: Floats  # (frame, team) this possession will take the ball to the penalty area
    chance: Floats  # (frame, team) it will end in a shot or a goal
    ball_actions: Floats  # (frame, player, BALL_ACTIONS) within two seconds
    receive: Floats  # (frame, player) the next of the team to get the ball
    receive_value: Floats  # (frame, player) the team's chance if so
    forecast: Floats  # (frame, player, xy) the place 3 s later
    attention: Floats  # (frame, player) weight in the rating of the team on the ball
    recall: Floats  # (frame, team) the weight that later ratings give this frame; 1 is an even share
    advantage: Floats  # (frame, player) of the movement then made, for the player's own team
    alternative: Floats  # (frame, player, xy) after a POOR_MOVEMENT, the best-rated place to have gone


@dataclass(frozen=True)
class IntentionSpan:
    player: int
    start: int
    end: int
    word: str
    probability: float


@dataclass(frozen=True, eq=False)
class Timeline:
    match: Match
    episodes: tuple[Episode, ...]
    intentions: Floats  # (frame, player, word) probabilities; all zero where nobody was tagged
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

    def certainty(self, frames: slice) -> Floats:
        """`(frame, player)` the probability of the word chosen."""
        chosen = np.take_along_axis(self.intentions[frames], self.tags[frames][..., None], axis=2)
        return chosen[..., 0].astype(np.float32)

    def spans(self, frames: slice) -> list[IntentionSpan]:
        """Each player's intentions over these frames, in order of time."""
        tags, certainty = self.tags[frames], self.certainty(frames)
        totals = np.cumsum(np.vstack([np.zeros_like(certainty[:1]), certainty]), axis=0, dtype=np.float64)
        spans = [
            IntentionSpan(
                player,
                frames.start + first,
                frames.start + last,
                self.words[tags[first, player]],
                float(totals[last + 1, player] - totals[first, player]) / (last + 1 - first),
            )
            for player in np.flatnonzero(tags.max(axis=0) >= 0).tolist()
            for first, last in stretches(tags[:, player])
            if tags[first, player] >= 0
        ]
        return sorted(spans, key=lambda span: span.start)
