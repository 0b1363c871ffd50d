"""What every form of the 2D log comes to: cycles, play modes, and the players' places and state bits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine import limits
from engine.arrays import Floats, Ints, shifted
from engine.errors import PlayscribeError
from engine.league import ROBOCUP_2D
from engine.match import RATE, Contact, Match, Player, count_goals, distinct
from engine.readers.rcss.referee import find_spells, shoot_out_start
from engine.readers.tracks import HOUR, hide_strays

ON_PITCH, KICKED, KICK_FAILED, GOALIE, CAUGHT, CATCH_FAILED = 0x1, 0x2, 0x4, 0x8, 0x10, 0x20
TACKLED, TACKLE_FAILED, SENT_OFF = 0x1000, 0x2000, 0x80000
FLIP_Y = np.array([1, -1], np.float32)


@dataclass
class Calls:
    """All of a log but its frames."""

    modes: list[tuple[int, str]] = field(default_factory=list)  # each with the cycle from which it applies
    teams: tuple[str, str] | None = None
    score: tuple[int, int] = (0, 0)
    shoot_out: tuple[int, int] | None = None
    parameters: Mapping[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Frames:
    """One for each cycle, as the server has them: y grows downwards."""

    cycles: Ints
    ball: Floats  # (frame, xy)
    roster: Sequence[tuple[int, int]]  # each player's side and number, in order
    states: Ints  # (frame, player)
    positions: Floats  # (frame, player, xy)


def gather(
    cycles: Ints, ball: Floats, counts: Sequence[int] | Ints, who: Ints, states: Ints, places: Floats
) -> Frames:
    """From the players of all frames in a row: `counts` to a frame, each `who` being a side and a number."""
    coded = who[:, 0] * 2**32 + who[:, 1]
    codes = np.unique(coded)
    column = np.searchsorted(codes, coded)
    limits.PLAYERS.check(len(codes))
    frame = np.repeat(np.arange(len(cycles)), counts)
    frames = Frames(
        cycles,
        ball,
        [divmod(code, 2**32) for code in codes.tolist()],
        np.zeros((len(cycles), len(codes)), np.int64),
        np.full((len(cycles), len(codes), 2), np.nan, np.float32),
    )
    frames.states[frame, column], frames.positions[frame, column] = states, places
    return frames


def build_match(calls: Calls, frames: Frames) -> Match:
    return with_spells(without_spells(calls, frames), calls)


def without_spells(calls: Calls, frames: Frames) -> Match:
    played = frames.cycles < shoot_out_start(calls.modes)
    if not played.any():
        raise PlayscribeError("the log has no frames: the game never started")
    if calls.teams is None:
        raise PlayscribeError("the log has no `team` record to name the sides")
    cycles, states = frames.cycles[played], frames.states[played]
    limits.HOURS.check((cycles[-1] - cycles[0]) / RATE / HOUR)
    present = states & (ON_PITCH | SENT_OFF) == ON_PITCH
    took_part = np.flatnonzero(present.any(axis=0)).tolist()
    players = tuple(
        Player(frames.roster[i][0], str(frames.roster[i][1]), bool((states[:, i] & GOALIE).any()))
        for i in took_part
    )
    if {player.team for player in players} != {0, 1}:
        raise PlayscribeError("only one team took the pitch" if players else "the log has no players")
    positions = np.where(present[..., None], frames.positions[played], np.nan)[:, took_part]
    return Match(
        league=ROBOCUP_2D,
        teams=distinct(*calls.teams),
        players=players,
        time=cycles / RATE,
        period=_periods(cycles, calls),
        positions=np.ascontiguousarray(hide_strays(positions * FLIP_Y, ROBOCUP_2D)),
        ball=hide_strays(frames.ball[played] * FLIP_Y, ROBOCUP_2D),
        spells=(),
        score=calls.score,
        contacts=_contacts(states[:, took_part]),
        contacts_complete=True,
        finished=any(mode == "time_over" for _, mode in calls.modes),
        shoot_out=calls.shoot_out,
        notes=tuple(calls.notes),
    )


def with_spells(match: Match, calls: Calls) -> Match:
    assert match.contacts is not None
    spells = find_spells(calls.modes, np.round(match.time * RATE).astype(int), match.period, match.contacts)
    goals = count_goals(spells)  # a log may be cut between a goal and its `team` record
    return replace(match, spells=spells, score=(max(match.score[0], goals[0]), max(match.score[1], goals[1])))


def _contacts(states: Ints) -> Ints:
    tackling = states & (TACKLED | TACKLE_FAILED) == TACKLED
    contacts = np.zeros(states.shape, np.int8)
    contacts[tackling & ~shifted(tackling, -1)] = Contact.TACKLE  # the bit stays on while the player is down
    contacts[states & (KICKED | KICK_FAILED) == KICKED] = Contact.KICK
    contacts[states & (CAUGHT | CATCH_FAILED) == CAUGHT] = Contact.CATCH
    # A touch is flagged in the frame after the one from which it was made.
    return np.vstack([contacts[1:], np.zeros_like(contacts[:1])])


def _periods(cycles: Ints, calls: Calls) -> Ints:
    parameters = calls.parameters
    half = parameters.get("half_time", 300) * RATE
    # The referee always ends a half, so a log that runs past the usual one without a call has another.
    runs_on = cycles[0] < half < cycles[-1] and all(abs(cycle - half) > 1 for cycle, _ in calls.modes)
    if half <= 0 or (runs_on and "half_time" not in parameters):
        return np.ones_like(cycles)
    halves = parameters.get("nr_normal_halfs", 2)
    extra_half = max(parameters.get("extra_half_time", 100) * RATE, 1)
    elapsed = np.maximum(cycles - 1, 0)
    overtime = elapsed - halves * half
    return np.where(overtime < 0, elapsed // half, halves + overtime // extra_half) + 1
