"""The bridge from the neural side to the symbolic one: facts, intentions and ratings, kept apart."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, stretches
from engine.episodes import Episode
from engine.match import Match
from engine.vocabulary import FINER_WORDS, INTENTION_WORDS, KEEP_SHAPE


@dataclass(frozen=True, eq=False)
class Ratings:
    """The network's view of each live frame, from the past alone. NaN where the ball is dead."""

    threat: Floats  # (frame, team) this possession will take the ball to the penalty area
    chance: Floats  # (frame, team) it will end in a shot or a goal
    moves: Floats  # (frame, player, MOVES) over the next second
    ball_actions: Floats  # (frame, player, BALL_ACTIONS) within two seconds
    receive: Floats  # (frame, player) the next of the team to get the ball
    forecast: Floats  # (frame, player, xy) the place 3 s later
    attention: Floats  # (frame, player) weight in the rating of the team on the ball
    advantage: Floats  # (frame, player) of the movement then made, for the player's own team; looks ahead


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
    words: tuple[str, ...] = INTENTION_WORDS
    ratings: Ratings | None = None

    @property
    def rated(self) -> Ratings:
        """The ratings, for callers that cannot do without them."""
        if self.ratings is None:
            raise ValueError("this timeline was not made by a model, and has no ratings")
        return self.ratings

    def probability(self, word: str, player: int, frames: slice) -> Floats:
        """How likely the intention is in each frame. A finer word is also a way of keeping shape."""
        words = (word, *FINER_WORDS) if word == KEEP_SHAPE else (word,)
        columns = [self.words.index(each) for each in words]
        total: Floats = self.intentions[frames, player][:, columns].sum(axis=1, dtype=np.float32)
        return total

    def spans(self, frames: slice) -> list[IntentionSpan]:
        """Each player's likeliest intentions over these frames, in order of time."""
        block = self.intentions[frames].astype(np.float32)
        likeliest = block.argmax(axis=2)
        best = np.take_along_axis(block, likeliest[..., None], axis=2)[..., 0]
        tags = np.where(best > 0, likeliest, -1)
        totals = np.cumsum(np.vstack([np.zeros_like(best[:1]), best]), axis=0, dtype=np.float64)
        spans = [
            IntentionSpan(
                player,
                frames.start + first,
                frames.start + last,
                self.words[tags[first, player]],
                float(totals[last + 1, player] - totals[first, player]) / (last + 1 - first),
            )
            for player in range(tags.shape[1])
            for first, last in stretches(tags[:, player])
            if tags[first, player] >= 0
        ]
        return sorted(spans, key=lambda span: span.start)
