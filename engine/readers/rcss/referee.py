"""The 2D server's play modes, read as spells of live play."""

import numpy as np

from engine.arrays import Ints, stretches
from engine.match import Contact, Spell
from engine.vocabulary import Opening, Outcome

PLAY_ON = "play_on"
RESTARTS = {
    "kick_off": Opening.KICK_OFF,
    "kick_in": Opening.THROW_IN,
    "free_kick": Opening.FREE_KICK,
    "indirect_free_kick": Opening.FREE_KICK,
    "corner_kick": Opening.CORNER,
    "goal_kick": Opening.GOAL_KICK,
    "penalty_kick": Opening.PENALTY,
}
STOPPAGES = {
    "goal": Outcome.GOAL,
    "offside": Outcome.OFFSIDE,
    **dict.fromkeys(("time_over", "penalty_setup"), Outcome.PERIOD_END),
    **dict.fromkeys(("kick_in", "corner_kick", "goal_kick"), Outcome.OUT_OF_PLAY),
    **dict.fromkeys(
        ("foul_charge", "foul_push", "foul_multiple_attack", "foul_ballout", "back_pass", "free_kick_fault",
         "catch_fault", "illegal_defense", "penalty_kick"),
        Outcome.FOUL,
    ),
}  # fmt: skip


def shoot_out_start(modes: list[tuple[int, str]]) -> float:
    return next((cycle for cycle, mode in modes if mode.startswith("penalty_setup")), np.inf)


def find_spells(
    modes: list[tuple[int, str]], cycles: Ints, period: Ints, contacts: Ints
) -> tuple[Spell, ...]:
    """`modes` are the play modes in order, each with the cycle from which it applies."""
    if not modes or modes[0][0] > cycles[0]:  # an excerpt that begins between two calls
        modes = [(0, PLAY_ON), *modes]
    starts = np.searchsorted(cycles, [*(cycle for cycle, _ in modes), cycles[-1] + 1]).tolist()
    calls = [_split(mode) for _, mode in modes]
    period_ends = {int(period[last]): last for _, last in stretches(period)}
    spells: list[Spell] = []
    for index, (call, _) in enumerate(calls):
        start, stop = starts[index], starts[index + 1]
        if call != PLAY_ON or start >= len(cycles):
            continue
        earliest = max(starts[max(index - 1, 0)], spells[-1].end + 1 if spells else 0)
        after_catch = bool(spells) and spells[-1].stoppage is Outcome.CAUGHT
        first, opening, team = _restart(
            calls[index - 1] if index else None, contacts, earliest, start, after_catch
        )
        end = max(stop - 1, first)
        following = calls[index + 1 : index + 3]
        stoppage, awarded, restart = _stoppage(following, caught=Contact.CATCH in contacts[end])
        if stoppage is Outcome.GOAL:
            end = min(end + 1, len(cycles) - 1)  # the frame with the ball in the net
        elif stop < len(cycles) and end >= period_ends[period[first]]:
            end, stoppage, awarded, restart = period_ends[period[first]], Outcome.PERIOD_END, None, None
        spells.append(Spell(first, end, opening, team, stoppage, awarded, restart))
    return tuple(spell for spell in spells if spell.end > spell.start)


def _split(mode: str) -> tuple[str, int | None]:
    return (mode[:-2], "lr".index(mode[-1])) if mode.endswith(("_l", "_r")) else (mode, None)


def _restart(
    call: tuple[str, int | None] | None, contacts: Ints, earliest: int, play_on: int, after_catch: bool
) -> tuple[int, Opening, int | None]:
    """The first frame of a spell, with how and by whom it was opened."""
    if call is None:
        return play_on, Opening.OPEN_PLAY, None
    # A goal kick is on its way for some cycles before the server calls play on.
    kicks = np.flatnonzero((contacts[earliest:play_on] == Contact.KICK).any(axis=1))
    if call[0] not in RESTARTS or not len(kicks):
        return play_on, Opening.DROPPED_BALL, None
    return earliest + int(kicks[0]), Opening.KEEPER_BALL if after_catch else RESTARTS[call[0]], call[1]


def _stoppage(
    calls: list[tuple[str, int | None]], caught: bool
) -> tuple[Outcome, int | None, Opening | None]:
    """Why play stopped, the team that gained by it, and the restart that came next."""
    if not calls:
        return Outcome.LOG_END, None, None
    call, side = calls[0]
    if call == "free_kick" and caught:
        return Outcome.CAUGHT, side, Opening.KEEPER_BALL
    stoppage = STOPPAGES.get(call, Outcome.STOPPAGE)
    if stoppage is Outcome.GOAL or call in RESTARTS:
        return stoppage, side, RESTARTS.get(call)
    if side is None or stoppage not in (Outcome.FOUL, Outcome.OFFSIDE):
        return stoppage, None, None
    return stoppage, 1 - side, RESTARTS.get(calls[-1][0])  # an offence is called on the offender
