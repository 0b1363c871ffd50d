"""Hindsight rules for the intention words that no robot logs. Each refines `keep_shape`, and nothing else."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, norm, or_far, runs, shifted
from engine.episodes import Episode
from engine.match import RATE, Match, frames_in
from engine.readers.labels import UNLABELLED
from engine.vocabulary import INTENTION_WORDS, KEEP_SHAPE

SHORTEST = frames_in(0.6)
MOSTLY = 0.5
SECOND = frames_in(1)


def refine_labels(labels: Ints, match: Match, episodes: tuple[Episode, ...]) -> Ints:
    """A robot labels all that it does. A person who labels a few moments means just what they say."""
    playing = match.seen & match.live[:, None]
    is_robots = (playing & (labels != UNLABELLED)).sum(axis=0) > MOSTLY * playing.sum(axis=0)
    if not is_robots.any():
        return labels
    refined, view = labels.copy(), _View(match)
    attacking = np.zeros(labels.shape, bool)
    for episode in episodes:
        attacking[episode.frames] = match.team_of == episode.team
    rules = {word: attacking & holds for word, holds in _attacking_rules(view).items()}
    rules |= {word: ~attacking & holds for word, holds in _defending_rules(view).items()}
    for word, holds in rules.items():  # the first rule that holds wins
        for player in np.flatnonzero(is_robots).tolist():
            open_to_rule = refined[:, player] == INTENTION_WORDS.index(KEEP_SHAPE)
            for first, last in runs(holds[:, player]):
                if last - first >= SHORTEST:
                    span = slice(first, last + 1)
                    refined[span, player][open_to_rule[span]] = INTENTION_WORDS.index(word)
    return refined


class _View:
    """`(frame, player)` measurements as each player's team sees a full-size pitch. Speeds are in sprints."""

    def __init__(self, match: Match) -> None:
        league = match.league
        turn = match.signs[:, None] / league.scaled(1)
        place, ball = match.positions * turn, match.ball[:, None] * turn
        velocity = self._velocity(place) * league.scaled(1) / league.sprint_speed
        self.x, self.y, self.ball_x, self.ball_y = place[..., 0], place[..., 1], ball[..., 0], ball[..., 1]
        self.forward, self.outward = velocity[..., 0], velocity[..., 1] * np.sign(self.y)
        self.ball_outward = self._velocity(ball)[..., 1] * np.sign(self.ball_y) > 1
        self.to_ball = norm(ball - place)
        self.closing = (velocity * (ball - place)).sum(axis=2) / np.maximum(self.to_ball, 0.1)
        self.in_own_box = league.in_box(-place * league.scaled(1))
        lines = np.stack(
            [match.defensive_line(team, slice(None)) for team in (0, 1)], axis=1
        ) / league.scaled(1)
        self.their_line, self.own_line = lines[:, 1 - match.team_of], -lines[:, match.team_of]
        mates = match.team_of[:, None] == match.team_of
        apart = or_far(norm(match.positions[:, :, None] - match.positions[:, None])) / league.scaled(1)
        self.to_opponent = np.where(mates, np.inf, apart).min(axis=2)
        self.nearer_ball = (mates & (self.to_ball[:, None] < self.to_ball[..., None])).sum(axis=2)
        self.on_line = np.abs(self.x - self.own_line) < 3
        self.line_size = (mates & self.on_line[:, None]).sum(axis=2) / league.team_size

    @staticmethod
    def _velocity(places: Floats) -> Floats:
        half = SECOND // 2
        velocity: Floats = (shifted(places, half) - shifted(places, -half)) * RATE / SECOND
        return velocity

    def tracked(self, within: float) -> Bools:
        """An opponent stays this close, from a second before to a second after."""
        gaps = [shifted(self.to_opponent, frames) for frames in (-SECOND, 0, SECOND)]
        close: Bools = np.max(gaps, axis=0) < within
        return close


def _attacking_rules(view: _View) -> dict[str, Bools]:
    soon = shifted(view.x, SECOND)
    return {
        "run_deep": (view.forward > 0.5) & (soon > view.their_line - 3) & (soon > view.ball_x) & (soon > 0),
        "run_inside": (view.outward < -0.45) & (view.forward > -0.1) & (view.x > 0) & (np.abs(view.y) > 10),
        "run_outside": (view.outward > 0.45) & (view.forward > -0.1) & (np.abs(view.y) > 15),
        "make_space": (view.closing < -0.25) & (view.to_ball < 25) & view.tracked(5),
        "offer": (view.closing > 0.3)
        & (view.to_ball < 18)
        & (view.to_opponent > 3)
        & (view.x > view.ball_x - 5),
        "rest_defence": (view.ball_x > 10) & (view.x < view.own_line + 6) & (view.x < view.ball_x - 15),
    }


def _defending_rules(view: _View) -> dict[str, Bools]:
    goal_side, first = view.x < view.ball_x, view.nearer_ball == 0
    inside = (np.abs(view.ball_y) > 12) & (view.y * np.sign(view.ball_y) < np.abs(view.ball_y))
    return {
        "press": (view.to_ball < 8) & (view.closing > 0.3),
        "force_wide": first & (view.to_ball < 6) & inside & view.ball_outward,
        "hold_up": first & (view.to_ball < 8) & goal_side & (view.forward < -0.15),
        "mark": view.tracked(3) & (view.to_ball > 5),
        "cover": (view.nearer_ball == 1) & goal_side & (view.to_ball < 12),
        "defend_area": view.in_own_box & (view.ball_x < -25),
        "defend_line": view.on_line & (view.line_size > 0.25) & (view.ball_x < 0),
    }
