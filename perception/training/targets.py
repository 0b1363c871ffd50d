"""What the heads are taught. All but the intentions come from what happened next."""

from typing import NamedTuple

import numpy as np

from engine.actions import flight
from engine.arrays import Bools, Floats, Ints, norm, shifted
from engine.episodes import Episode
from engine.match import Match, attack_sign, frames_in
from engine.readers.labels import UNLABELLED
from engine.vocabulary import BALL_ACTIONS, DIRECTIONS, LENGTHS, ActionKind
from perception.heads import movements
from perception.scene import HORIZON
from perception.training.rules import refine_labels

DANGER_MARGIN = 2.0  # metres around the penalty area of a full-size pitch
SHOT_REWARD = 0.8  # a goal's is 1, as in the MSL paper's Table 7
ACTION_WITHIN = frames_in(2)
STANDING = 0.1  # share of a sprint
AT_THE_KICK = 12  # how much more the receiver counts in the frame of the kick than in any other
LOOKS_AHEAD = (frames_in(1.5), frames_in(4), frames_in(8))
ACTION_NAMES = {ActionKind.DRIBBLE: "dribble", ActionKind.PASS: "pass", ActionKind.SHOT: "shoot"}


class Targets(NamedTuple):
    """Indices are `UNLABELLED`, and figures NaN, where there is nothing to learn."""

    rewards: Floats  # (frame, team, threat and chance)
    continues: Floats  # (frame,) 1 if the episode is still going `HORIZON` later
    outlook: Floats  # (frame, team, OUTLOOK) the ground gained, and whether the ball is kept, some time on
    moves: Ints  # (frame, player)
    ball_actions: Ints  # (frame, player)
    directions: Ints  # (frame, player)
    lengths: Ints  # (frame, player)
    receives: Floats  # (frame, player) a weight for the receiver of the coming pass
    movement: Floats  # (frame, player, xy)
    tags: Ints  # (frame, player)

    def of(self, frames: Ints, players: Ints) -> "Targets":
        split = self._fields.index("moves")
        by_frame, by_player = self[:split], self[split:]
        return Targets._make([*(v[frames] for v in by_frame), *(v[frames][:, players] for v in by_player)])


def build_targets(match: Match, episodes: tuple[Episode, ...], labels: Ints) -> Targets:
    playing = match.seen & match.live[:, None]
    receives = np.zeros(playing.shape, np.float32)
    rewards = np.full((len(playing), 2, 2), np.nan, np.float32)
    outlook = np.full((len(playing), 2, 2 * len(LOOKS_AHEAD)), np.nan, np.float32)
    continues = np.zeros(len(playing), np.float32)
    for episode in episodes:
        rewards[episode.frames] = 0
        rewards[episode.frames, episode.team] = _rewards(match, episode)
        outlook[episode.frames, episode.team] = _outlook(match, episode)
        continues[episode.start : max(episode.end + 1 - HORIZON, 0)] = 1
        since = episode.start
        for action in episode.own(ActionKind.PASS):
            if action.to is not None:
                receives[since : action.end, action.to] = 1
                receives[action.start, action.to] = AT_THE_KICK
            since = action.end
    labelled = (_moves(match), *_ball_actions(match, episodes), refine_labels(labels, match, episodes))
    moves, actions, directions, lengths, tags = (
        np.where(playing, each, UNLABELLED).astype(np.int8) for each in labelled
    )
    movement = movements(match).astype(np.float32)
    return Targets(
        rewards, continues, outlook, moves, actions, directions, lengths, receives * playing, movement, tags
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
    earned[-1, 1] = max(earned[-1, 1], episode.outcome == "goal")
    return np.maximum.accumulate(earned[::-1])[::-1]


def _outlook(match: Match, episode: Episode) -> Floats:
    """Few possessions reach the box, but every one gains or loses ground: far more to learn threat from."""
    depth = attack_sign(episode.team) * match.ball[episode.frames, 0] / match.league.scaled(15)
    left = np.arange(len(depth))[::-1]
    kept = [(left >= ahead) | (episode.lost_to is None) for ahead in LOOKS_AHEAD]
    return np.column_stack(
        [*(shifted(depth, ahead) - depth for ahead in LOOKS_AHEAD), *(2.0 * k - 1 for k in kept)]
    )


def _direction(steps: Floats) -> Ints:
    clockwise = np.nan_to_num(-np.arctan2(steps[..., 1], steps[..., 0]))
    sectors: Ints = np.round(clockwise / (2 * np.pi) * len(DIRECTIONS)).astype(np.int64) % len(DIRECTIONS)
    return sectors


def _moves(match: Match) -> Ints:
    step = (shifted(match.positions, frames_in(1)) - match.positions) * match.signs[:, None]
    moving = norm(step) > STANDING * match.league.sprint_speed
    return np.where(np.isnan(step[..., 0]), UNLABELLED, (1 + _direction(step)) * moving)


def _ball_actions(match: Match, episodes: tuple[Episode, ...]) -> tuple[Ints, Ints, Ints]:
    """Each player's next action with the ball if one comes soon, and a kick's direction and length."""
    coming = np.zeros(match.seen.shape, np.int64)
    directions, lengths = np.full((2, *match.seen.shape), UNLABELLED)
    limits = [match.league.scaled(metres) for metres in LENGTHS.values()]

    def lead_up(first: int, last: int) -> slice:
        return slice(max(first - ACTION_WITHIN, 0), last + 1)

    for episode in reversed(episodes):  # so that the sooner of two actions is written last
        for action in reversed(episode.actions):
            if action.to is not None:
                coming[lead_up(action.end, action.end - 1), action.to] = BALL_ACTIONS.index("receive")
            if action.kind not in ACTION_NAMES:
                continue
            carried, moved = action.kind is ActionKind.DRIBBLE, flight(match, action)
            at = lead_up(action.start, action.end - 1 if carried else action.start), action.player
            coming[at] = BALL_ACTIONS.index(ACTION_NAMES[action.kind])
            if not carried and np.isfinite(moved).all():
                directions[at], lengths[at] = _direction(moved), np.searchsorted(limits, norm(moved))
    return coming, directions, lengths
