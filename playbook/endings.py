"""How a sighting ended: by the play's own end conditions, or else by what became of the ball."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Bools, Ints
from engine.match import frames_in
from engine.sentences import Ending, Event
from engine.vocabulary import Outcome
from grammar.clauses import Clause
from grammar.plays import Play
from playbook.board import Board
from playbook.credit import SIGHTING, credit
from playbook.geometry import Moments
from playbook.route import MIRROR, TEAM, Route, spread
from playbook.sightings import Sighting

AFTERMATH = frames_in(5)  # in which a play with no timeout can pay off
NEVER = np.iinfo(np.int64).max


def with_endings(board: Board, play: Play, sightings: Sequence[Sighting]) -> list[Sighting]:
    """One that was cut short becomes a near miss, with only the steps that it got through."""
    horizons = np.array([_horizon(board, play, sighting) for sighting in sightings], np.int64)
    times = [_ending_times(board, ending, clause, sightings, horizons) for ending, clause in play.endings]
    ended = []
    for index, sighting in enumerate(sightings):
        frame, which = min(((int(each[index]), n) for n, each in enumerate(times)), default=(NEVER, 0))
        if frame == NEVER:
            ended.append(
                sighting if sighting.broke_at else replace(sighting, ended=_by_default(board, play, sighting))
            )
            continue
        ending, clause = play.endings[which]
        sighting = replace(sighting, ended=ending, ended_by=(clause.text, frame))
        ended.append(_cut_short(sighting, frame) if frame < sighting.required_end else sighting)
    return ended


def are_cut_short(board: Board, play: Play, route: Route) -> Bools:
    """Whether a `fails when` or an `aborts when` holds before each attempt's required steps are over."""
    cut = np.zeros(len(route), bool)
    for clause in (
        clause for clause in play.breakers if set(clause.roles) <= {*route.roles} and route.required
    ):
        first, stop = route.earliest(tuple(node.index for node in route.nodes)), route.latest(route.required)
        at = Moments.of(
            board, route[TEAM], route[MIRROR], {role: route[role] for role in clause.roles}, first
        )
        cut |= _first_true(clause, at, stop) < NEVER
    return cut


def _horizon(board: Board, play: Play, sighting: Sighting) -> int:
    """The last frame that counts. The first of the next possession shows that the ball was lost."""
    limit = sighting.end + AFTERMATH if play.timeout is None else sighting.start + frames_in(play.timeout)
    closes = int(board.episode_ends[sighting.end])
    turnover = closes + 1 < len(board.ball) and board.owner[closes + 1] == 1 - board.owner[closes]
    return min(max(limit, sighting.end), closes + turnover)


def _ending_times(
    board: Board, ending: Ending, clause: Clause, sightings: Sequence[Sighting], horizons: Ints
) -> Ints:
    casts = [sighting.roles | sighting.opponents for sighting in sightings]
    applies = [
        all(role.name in cast for role in clause.roles) and (ending.cuts_short or not sighting.broke_at)
        for sighting, cast in zip(sightings, casts, strict=True)
    ]
    first = np.array([each.start if ending.cuts_short else each.required_end for each in sightings], np.int64)
    team = np.array([sighting.team for sighting in sightings], np.int64)
    mirror = np.array([1 - 2 * sighting.mirrored for sighting in sightings], np.int64)
    players = {role: np.array([cast.get(role.name, 0) for cast in casts], np.int64) for role in clause.roles}
    at = Moments.of(board, team, mirror, players, first)
    if not ending.cuts_short and any(fact.phrase in (Event.SHOOTS, Event.SCORES) for fact in clause.facts):
        # The last step may be that very shot, which is timed at its kick.
        kicks = [max(step.start for step in each.steps if step.required) for each in sightings]
        at = replace(at, since=np.array(kicks, np.int64))
    return _first_true(clause, at, np.where(applies, horizons + 1, 0).astype(np.int64))


def _first_true(clause: Clause, at: Moments, stop: Ints) -> Ints:
    """From each moment's frame up to its `stop`."""
    first = np.full(len(stop), NEVER)
    for rows, frames in spread(at.frame, stop):
        cast = {role: player[rows] for role, player in at.players.items()}
        later = Moments.of(at.board, at.team[rows], at.mirror[rows], cast, frames)
        later = replace(later, since=np.where(frames == at.frame[rows], at.since[rows], frames))
        holds = np.broadcast_to(credit(clause.formula, later) > SIGHTING, len(rows))
        np.minimum.at(first, rows[holds], frames[holds])
    return first


def _cut_short(sighting: Sighting, frame: int) -> Sighting:
    done = tuple(step for step in sighting.steps if step.end <= frame)
    due = next(step.name for step in sighting.steps if step.required and step.end > frame)
    return replace(sighting, steps=done, end=frame, broke_at=due)


def _by_default(board: Board, play: Play, sighting: Sighting) -> Ending:
    """An attack pays off with a shot, or by keeping the ball. A defence does by getting it before a shot."""
    horizon, episodes = _horizon(board, play, sighting), board.timeline.episodes
    began = episodes[sighting.episode - 1]
    episode = next(each for each in episodes[sighting.episode - 1 :] if each.end >= sighting.end)
    shots = board.occurrences[Event.SHOOTS].start
    shot = ((shots >= max(sighting.start, episode.start)) & (shots <= min(horizon, episode.end))).any()
    over = episode.end <= horizon
    shot |= over and episode.outcome is Outcome.GOAL
    lost = over and episode.is_lost
    if episode.team == sighting.team:
        stopped = over and episode.outcome in (Outcome.PERIOD_END, Outcome.LOG_END)
        failed = lost and not shot and began is episode
        paid_off = shot or began is not episode or not (failed or stopped)
    else:
        failed, paid_off = bool(shot), lost and not shot
    if failed:
        return Ending.FAILED
    if paid_off and all(ending is not Ending.SUCCEEDED for ending, _ in play.endings):
        return Ending.SUCCEEDED
    return Ending.TIMED_OUT if play.timeout is not None and not over else Ending.COMPLETED
