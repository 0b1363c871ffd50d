"""An MSL referee's commands, read as spells of live play."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from engine.vocabulary import Opening, Outcome

# The RefBox gives no reason for a stop, but the restart implies one.
CAUSES = {
    Opening.GOAL_KICK: Outcome.OUT_OF_PLAY,
    Opening.THROW_IN: Outcome.OUT_OF_PLAY,
    Opening.CORNER: Outcome.OUT_OF_PLAY,
    Opening.FREE_KICK: Outcome.FOUL,
    Opening.PENALTY: Outcome.FOUL,
}


class Call(Enum):
    START = auto()
    STOP = auto()
    PERIOD_OVER = auto()
    GAME_OVER = auto()
    GOAL = auto()
    GOAL_TAKEN_BACK = auto()


STOPPING = (Call.STOP, Call.PERIOD_OVER, Call.GAME_OVER, Call.GOAL)


class Command(NamedTuple):
    time: float  # seconds, on any clock
    what: Call | Opening | int  # a number begins that period
    team: int | None = None
    in_shoot_out: bool = False


@dataclass
class Whistles:
    """A START and its STOP."""

    start: float
    period: int
    opening: Opening
    team: int | None
    stop: float | None = None
    scorer: int | None = None
    ends_period: bool = False


@dataclass
class RefereeLog:
    spells: list[Whistles] = field(default_factory=list)
    goals: list[tuple[Whistles, int]] = field(default_factory=list)
    shoot_out: list[int] = field(default_factory=lambda: [0, 0])
    finished: bool = False


def follow(commands: Iterable[Command]) -> RefereeLog:
    """The restart that counts is the last one announced before a START."""
    log = RefereeLog()
    period, opening, team = 1, Opening.OPEN_PLAY, None
    for time, what, side, in_shoot_out in commands:
        current = log.spells[-1] if log.spells else None
        running = current is not None and current.stop is None
        log.finished |= what is Call.GAME_OVER and current is not None
        if in_shoot_out:
            if side is not None:
                log.shoot_out[side] += (what is Call.GOAL) - (what is Call.GOAL_TAKEN_BACK)
        elif isinstance(what, int):
            period = what
        elif isinstance(what, Opening):
            opening, team = what, side
        elif what is Call.START and not running:
            log.spells.append(Whistles(time, period, opening, team))
            opening, team = Opening.OPEN_PLAY, None
        elif what is Call.GOAL and current and side is not None:
            log.goals.append((current, side))
        elif what is Call.GOAL_TAKEN_BACK:
            for index in [index for index, (_, scorer) in enumerate(log.goals) if scorer == side][-1:]:
                del log.goals[index]
        if what in (Call.PERIOD_OVER, Call.GAME_OVER) and current:
            current.ends_period = True
        # A log that only samples the commands may miss the STOP before a goal or a restart.
        if current and running and (isinstance(what, Opening) or what in STOPPING):
            current.stop = time
    for spell, scorer in log.goals:
        spell.scorer = scorer
    return log


def stoppage_after(spell: Whistles, following: Whistles | None) -> tuple[Outcome, int | None, Opening | None]:
    """Why play stopped, the team that gained by it, and the restart that came next."""
    if spell.scorer is not None:
        return Outcome.GOAL, spell.scorer, None
    if spell.stop is None:
        return Outcome.LOG_END, None, None
    if spell.ends_period or (following and following.period != spell.period):
        return Outcome.PERIOD_END, None, None
    if following is None:
        return Outcome.STOPPAGE, None, None
    restart = following.opening if following.opening.is_restart else None
    return CAUSES.get(following.opening, Outcome.STOPPAGE), following.team, restart
