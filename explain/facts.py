"""The public form of what was measured: players, actions, possession, phases and formations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Player:
    team: str
    player: str
    name: str | None
    keeper: bool
    identified: bool


@dataclass(frozen=True)
class Situation:
    """Around the ball as an action began, for the team that made it."""

    own_half: bool
    goal_distance: float
    free_path_to_goal: bool
    nearest_team_mate: float | None
    free_team_mates: tuple[str, ...]
    team_mates_near: int
    opponents_near: int
    opponents_seen: int


@dataclass(frozen=True)
class Action:
    """Places are metres from the centre spot, with the team attacking +x and +y on its left."""

    time: float
    end: float
    team: str
    player: str
    kind: str
    to: str | None
    intended: str | None
    completed: bool
    detail: str | None
    x: float | None
    y: float | None
    length: float | None
    direction: float | None  # degrees to the left of straight ahead
    situation: Situation | None


@dataclass(frozen=True)
class Touches:
    """One player's touches in a row."""

    start: float
    end: float
    team: str
    player: str


@dataclass(frozen=True)
class Possession:
    start: float
    end: float
    state: str


@dataclass(frozen=True)
class Phase:
    start: float
    end: float
    team: str
    phase: str


@dataclass(frozen=True)
class Label:
    start: float
    end: float
    team: str
    player: str | None
    kind: str
    text: str


@dataclass(frozen=True)
class Lineup:
    period: int
    start: float
    end: float
    formation: str
    roles: dict[str, str]


@dataclass(frozen=True)
class Formation:
    team: str
    when: str
    formation: str
    nickname: str | None
    roles: dict[str, str]
    over_time: tuple[Lineup, ...]
