"""From a model's outputs to a `Timeline`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints, norm
from engine.cache import cached, code_version, digest
from engine.episodes import Episode
from engine.match import Match
from engine.timeline import POOR_MOVEMENT, Ratings, Timeline
from engine.vocabulary import BALL_ACTIONS
from perception.heads import movements, sprint_length
from perception.model import Model
from perception.scene import HORIZON, build_scene
from perception.tagging import UNTAGGED, chain_features
from perception.values import advantage, options
from perception.windows import Window, run_windows

BY_FRAME = ("on_ball", "threat", "chance", "recall")


@dataclass(frozen=True)
class Stretch:
    """What the model made of some frames in a row, for the players who were seen in them."""

    start: int
    players: Ints
    ratings: Ratings
    intentions: Floats
    tags: Ints


def perceive_once(match: Match, episodes: tuple[Episode, ...], model: Model) -> Timeline:
    """Of a match that will not be seen again, and so is not cached."""
    return join(match, episodes, model, _stretches(match, episodes, model))


def _stretches(match: Match, episodes: tuple[Episode, ...], model: Model) -> list[Stretch]:
    return list(interpret(match, model, run_windows(build_scene(match, episodes), match.spells, model)))


def perceive(match: Match, episodes: tuple[Episode, ...], model: Model) -> Timeline:
    versions = code_version("engine"), code_version("perception", "numpy", "onnxruntime")
    depends_on = (*versions, digest((match, episodes)), model.version)
    stretches = cached(list[Stretch], depends_on, lambda: _stretches(match, episodes, model))
    timeline = join(match, episodes, model, stretches)
    return replace(timeline, version=digest(depends_on))


def interpret(match: Match, model: Model, windows: Iterable[Window]) -> Iterator[Stretch]:
    made = movements(match)
    stride = sprint_length(match) * match.signs[:, None]
    for window in windows:
        frames, players, scene, heads = window
        unseen = ~match.seen[frames, players]

        def of_seen(values: Floats, unseen: Bools = unseen) -> Floats:
            return np.where(unseen.reshape(*unseen.shape, *[1] * (values.ndim - 2)), np.nan, values)

        gained = advantage(heads, made[frames, players])
        ratings = Ratings(
            on_ball=(scene.possession < 0).astype(np.float32),
            threat=heads.threat,
            chance=heads.chance,
            recall=heads.recall,
            ball_actions=of_seen(heads.ball_actions),
            receive=of_seen(heads.receive),
            receive_value=of_seen(heads.receive_value),
            forecast=match.positions[frames, players] + heads.forecast * stride[players],
            attention=of_seen(
                np.where(scene.possession[:, None] > 0, heads.attention[:, 0], heads.attention[:, 1])
            ),
            advantage=gained,
            alternative=_alternatives(match, window, stride, gained),
        )
        intentions = model.chain.marginals(chain_features(heads, scene))
        tags = model.chain.choose(intentions, model.words)
        # No log labels a keeper's intentions, so the tagger knows nothing of them.
        untagged = unseen | match.keepers[players] | ~match.ball_seen[frames, None]
        intentions[untagged], tags[untagged] = 0, UNTAGGED
        yield Stretch(frames.start, players, ratings, intentions.astype(np.float16), tags)


def _alternatives(match: Match, window: Window, stride: Floats, gained: Floats) -> Floats:
    """Only for the poor movements, which are few, taken together as if they were one frame's.

    Running upfield goes with having won the ball, and so always rates well. So an alternative must also
    end nearer to where the ball went.
    """
    rows, columns = poor = np.nonzero(gained <= POOR_MOVEMENT)
    frames, players, heads = window.frames.start + rows, window.players[columns], window.heads
    mixtures = {name: getattr(heads, name)[poor][None] for name in ("weights", "means", "spreads", "values")}
    here, ball = match.positions[frames, players], match.ball[frames + HORIZON]
    destinations, gains, possible = options(heads._replace(**mixtures), here, stride[players], match.league)
    possible &= norm(destinations - ball[:, None]) < match.ball_gaps[frames + HORIZON, players][:, None]
    possible &= gains >= gained[poor][:, None] - POOR_MOVEMENT
    best = destinations[np.arange(len(rows)), np.where(possible, gains, -np.inf).argmax(axis=1)]
    alternatives = np.full((*gained.shape, 2), np.nan, np.float32)
    alternatives[poor] = np.where(possible.any(axis=1, keepdims=True), best, np.nan)
    return alternatives


def join(match: Match, episodes: tuple[Episode, ...], model: Model, stretches: Iterable[Stretch]) -> Timeline:
    frame_count, player_count = match.seen.shape

    def unknown(*shape: int) -> Floats:
        return np.full((frame_count, *shape), np.nan, np.float32)

    ratings = Ratings(
        on_ball=unknown(),
        threat=unknown(2),
        chance=unknown(2),
        recall=unknown(2),
        ball_actions=unknown(player_count, len(BALL_ACTIONS)),
        receive=unknown(player_count),
        receive_value=unknown(player_count),
        forecast=unknown(player_count, 2),
        attention=unknown(player_count),
        advantage=unknown(player_count),
        alternative=unknown(player_count, 2),
    )
    intentions = np.zeros((frame_count, player_count, len(model.words)), np.float16)
    tags = np.full((frame_count, player_count), UNTAGGED, np.int8)
    for stretch in stretches:
        frames = slice(stretch.start, stretch.start + len(stretch.tags))
        intentions[frames, stretch.players], tags[frames, stretch.players] = stretch.intentions, stretch.tags
        for name in (field.name for field in fields(Ratings)):
            where = frames if name in BY_FRAME else (frames, stretch.players)
            getattr(ratings, name)[where] = getattr(stretch.ratings, name)
    return Timeline(match, episodes, intentions, tags, model.words, ratings)
