"""What the heads are taught. All but the intentions come from what happened next."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints, norm, shifted
from engine.episodes import Episode
from engine.match import Match, attack_sign, frames_in
from engine.readers.labels import UNLABELLED
from engine.vocabulary import BALL_ACTIONS, ActionKind
from perception.heads import movements
from perception.scene import HORIZON
from perception.training.rules import refine_labels

DANGER_MARGIN = 2.0  # metres around the penalty area of a full-size pitch
SHOT_REWARD = 0.8  # a goal's is 1
ACTION_WITHIN = frames_in(2)
STANDING = 0.1  # share of a sprint
ACTION_NAMES = {ActionKind.DRIBBLE: "dribble", ActionKind.PASS: "pass", ActionKind.SHOT: "shoot"}


class Targets(NamedTuple):
    """Indices are `UNLABELLED`, and figures NaN, where there is nothing to learn."""

    moves: Ints  # (frame, player)
    ball_actions: Ints  # (frame, player)
    receives: Floats  # (frame, player) 1 for the receiver of the coming pass
    movement: Floats  # (frame, player, xy)
    rewards: Floats  # (frame, team, threat and chance)
    continues: Floats  # (frame,) 1 if the episode is still going `HORIZON` later
    tags: Ints  # (frame, player)


def build_targets(match: Match, episodes: tuple[Episode, ...], labels: Ints) -> Targets:
    playing = match.seen & match.live[:, None]
    receives = np.zeros(playing.shape, np.float32)
    rewards = np.full((len(playing), 2, 2), np.nan, np.float32)
    continues = np.zeros(len(playing), np.float32)
    for episode in episodes:
        rewards[episode.frames] = 0
        rewards[episode.frames, episode.team] = _rewards(match, episode)
        continues[episode.start : max(episode.end + 1 - HORIZON, 0)] = 1
        since = episode.start
        for action in episode.own(ActionKind.PASS):
            if action.to is not None:
                receives[since : action.end, action.to] = 1
            since = action.end
    return Targets(
        moves=np.where(playing, _moves(match), UNLABELLED),
        ball_actions=np.where(playing, _ball_actions(match, episodes), UNLABELLED),
        receives=receives * playing,
        movement=movements(match).astype(np.float32),
        rewards=rewards,
        continues=continues,
        tags=np.where(playing, refine_labels(labels, match, episodes), UNLABELLED).astype(np.int64),
    )


def in_danger(match: Match, episode: Episode) -> Bools:
    """The episode's frames in which the team has the ball in or beside the penalty area."""
    ball = attack_sign(episode.team) * match.ball[episode.frames]
    last_touch = max(episode.touch_frames, default=episode.start)
    kept = np.arange(episode.start, episode.end + 1) <= (episode.end if episode.goal else last_touch)
    return match.league.in_box(ball, match.league.scaled(DANGER_MARGIN)) & kept


def _rewards(match: Match, episode: Episode) -> Floats:
    """`(frame, 2)` the best that is still to come."""
    earned = np.zeros((episode.end + 1 - episode.start, 2))
    earned[:, 0] = in_danger(match, episode)
    for shot in episode.own(ActionKind.SHOT):
        earned[min(shot.end, episode.end) - episode.start, 1] = 1 if shot.completed else SHOT_REWARD
    return np.maximum.accumulate(earned[::-1])[::-1]


def _moves(match: Match) -> Ints:
    step = (shifted(match.positions, frames_in(1)) - match.positions) * match.signs[:, None]
    clockwise = np.nan_to_num(-np.arctan2(step[..., 1], step[..., 0]))
    heading = 1 + np.round(clockwise / (np.pi / 4)).astype(np.int64) % 8
    return np.where(
        np.isnan(step[..., 0]), UNLABELLED, heading * (norm(step) > STANDING * match.league.sprint_speed)
    )


def _ball_actions(match: Match, episodes: tuple[Episode, ...]) -> Ints:
    """Each player's next action with the ball, if one comes soon."""
    coming = np.zeros(match.seen.shape, np.int64)

    def announce(player: int, name: str, first: int, last: int) -> None:
        coming[max(first - ACTION_WITHIN, 0) : last + 1, player] = BALL_ACTIONS.index(name)

    for episode in reversed(episodes):  # so that the sooner of two actions is written last
        for action in reversed(episode.actions):
            if action.to is not None:
                announce(action.to, "receive", action.end, action.end - 1)
            if action.kind in ACTION_NAMES:
                last = action.end - 1 if action.kind is ActionKind.DRIBBLE else action.start
                announce(action.player, ACTION_NAMES[action.kind], action.start, last)
    return coming
