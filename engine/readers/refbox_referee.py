"""The MSL RefBox's referee file, version 1."""

import re
from dataclasses import dataclass, field

from engine.errors import PlayscribeError
from engine.vocabulary import Opening, Outcome

COMMAND = re.compile(r"^(\d{13}),[^,\n]*,([^,\n]*),(\w),", re.MULTILINE)
# A capital letter is for team A, a small one for team B.
RESTARTS = {
    "K": Opening.KICK_OFF,
    "F": Opening.FREE_KICK,
    "G": Opening.GOAL_KICK,
    "T": Opening.THROW_IN,
    "C": Opening.CORNER,
    "P": Opening.PENALTY,
    "N": Opening.DROPPED_BALL,
}
# The RefBox gives no reason for a stop, but the restart implies one.
CAUSES = {
    Opening.GOAL_KICK: Outcome.OUT_OF_PLAY,
    Opening.THROW_IN: Outcome.OUT_OF_PLAY,
    Opening.CORNER: Outcome.OUT_OF_PLAY,
    Opening.FREE_KICK: Outcome.FOUL,
    Opening.PENALTY: Outcome.FOUL,
}


@dataclass
class Whistles:
    """A START and its STOP, in epoch milliseconds."""

    start: int
    period: int
    opening: Opening
    team: int | None
    stop: int | None = None
    scorer: int | None = None
    ends_period: bool = False


@dataclass
class RefereeLog:
    spells: list[Whistles] = field(default_factory=list)
    goals: list[tuple[Whistles, int]] = field(default_factory=list)
    shoot_out: list[int] = field(default_factory=lambda: [0, 0])
    finished: bool = False
    cut_off: bool = False


def read_referee(text: str) -> RefereeLog:
    log = RefereeLog()
    period, opening, team = 1, Opening.OPEN_PLAY, None
    for stamp, state, letter in COMMAND.findall(text):
        current = log.spells[-1] if log.spells else None
        running = current is not None and current.stop is None
        side = int(letter.islower())
        log.finished |= letter in "ez" and current is not None
        if state.startswith("Penalties"):
            log.shoot_out[side] += {"A": 1, "D": -1}.get(letter.upper(), 0)
        elif letter in "1234":
            period = int(letter)
        elif letter.upper() in RESTARTS:
            opening, team = RESTARTS[letter.upper()], None if letter == "N" else side
        elif letter == "s" and not running and state != "Pre-Game":
            log.spells.append(Whistles(int(stamp), period, opening, team))
            opening, team = Opening.OPEN_PLAY, None
        elif letter in "Aa" and current:
            log.goals.append((current, side))
        elif letter in "Dd":
            taken_back = [index for index, (_, scorer) in enumerate(log.goals) if scorer == side]
            if taken_back:
                del log.goals[taken_back[-1]]
        if letter in "hez" and current:
            current.ends_period = True
        if letter in "Shez" and current and running:
            current.stop = int(stamp)
    if not log.spells:
        raise PlayscribeError("its referee file has no START in the RefBox's version 1 format")
    last_line = text.rstrip().rpartition("\n")[2]
    log.cut_off = log.spells[-1].stop is None or (last_line[:1].isdigit() and not COMMAND.match(last_line))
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
