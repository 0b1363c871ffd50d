"""Leagues as data. Thresholds elsewhere derive from these figures."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats

FULL_LENGTH = 105.0


@dataclass(frozen=True)
class League:
    """Lengths are metres and speeds metres a second."""

    name: str
    length: float
    width: float
    team_size: int
    goal_width: float
    box_depth: float
    box_width: float
    reach: float  # how far from a player's tracked centre the ball can be played
    sprint_speed: float
    pass_speed: float  # of a firm pass, as it is struck
    shot_range: float
    ball_blur: int  # frames needed to read the ball's velocity through the tracking noise
    people: bool = False
    offside: bool = False
    catching: bool = False  # the keeper may pick the ball up
    ball_decay: float | None = None  # the share of its speed that a simulated ball keeps each frame

    @property
    def half_size(self) -> Floats:
        return np.array([self.length / 2, self.width / 2])

    @property
    def fastest_ball(self) -> float:
        """A ball that seems quicker was put there, or mistaken for something else."""
        return 3.5 * self.pass_speed

    @property
    def stride(self) -> float:
        """A length on the scale of the players, not of the pitch: a metre for people."""
        return self.sprint_speed / 8

    def scaled(self, metres: float) -> float:
        """A distance on a full-size pitch, brought to this one."""
        return metres * self.length / FULL_LENGTH

    def on_pitch(self, length: float, width: float) -> "League":
        return replace(self, length=length, width=width)

    @property
    def goal(self) -> Floats:
        """The middle of the goal at +x."""
        return np.array([self.length / 2, 0.0])

    def beyond_lines(self, places: Floats) -> Floats:
        """How far `(..., xy)` places are off the pitch; negative on it."""
        beyond: Floats = np.maximum(
            np.abs(places[..., 0]) - self.length / 2, np.abs(places[..., 1]) - self.width / 2
        )
        return beyond

    def in_box(self, places: Floats, margin: float = 0.0) -> Bools:
        """Whether `(..., xy)` places are within `margin` of the penalty area at +x."""
        deep = places[..., 0] >= self.length / 2 - self.box_depth - margin
        return deep & (np.abs(places[..., 1]) <= self.box_width / 2 + margin)


FOOTBALL = League(
    "football", length=105, width=68, team_size=11, goal_width=7.32, box_depth=16.5, box_width=40.32,
    reach=1.8, sprint_speed=8, pass_speed=14, shot_range=35, ball_blur=2, people=True, offside=True,
    catching=True,
)  # fmt: skip
ROBOCUP_2D = replace(
    FOOTBALL, name="robocup-2d", goal_width=14.02, reach=1.2, sprint_speed=10, pass_speed=20, ball_blur=1,
    people=False, ball_decay=0.94,
)  # fmt: skip
FUTSAL = League(
    "futsal", length=40, width=20, team_size=5, goal_width=3, box_depth=6, box_width=15,
    reach=1.2, sprint_speed=7, pass_speed=10, shot_range=18, ball_blur=2, people=True, catching=True,
)  # fmt: skip
MSL = League(
    "msl", length=22, width=14, team_size=5, goal_width=2.4, box_depth=2.25, box_width=6.9,
    reach=0.55, sprint_speed=3.5, pass_speed=3.5, shot_range=11, ball_blur=3,
)  # fmt: skip
MSL_2016 = replace(MSL, name="msl-2016", length=18, width=12, goal_width=2, box_width=6.5)
SSL_A = League(
    "ssl-a", length=12, width=9, team_size=11, goal_width=1.8, box_depth=1.8, box_width=3.6,
    reach=0.25, sprint_speed=3, pass_speed=3.5, shot_range=7, ball_blur=1,
)  # fmt: skip
SSL_B = replace(
    SSL_A, name="ssl-b", length=9, width=6, team_size=6, goal_width=1, box_depth=1, box_width=2, shot_range=5
)

LEAGUES = {league.name: league for league in (FOOTBALL, ROBOCUP_2D, FUTSAL, MSL, MSL_2016, SSL_A, SSL_B)}
