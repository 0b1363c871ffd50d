"""The referee's commands and one or two teams' views, fused into a match."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints, norm, or_far, runs, shifted, stretches
from engine.errors import PlayscribeError
from engine.league import League
from engine.match import RATE, Contact, Label, Match, Player, Spell, attack_sign
from engine.readers.assembly.ends import find_keepers
from engine.readers.cleaning import without_glitches
from engine.readers.identities import adopt, link
from engine.readers.msl.presence import find_phantoms, nearest_frames, on_pitch
from engine.readers.msl.referee import RefereeLog, stoppage_after
from engine.readers.msl.world import TeamView
from engine.readers.tracks import MAX_GAP, TOLERANCE, Track, resample, ticks

BALL_JUMP = 2.0  # metres between two fixes
TEAM_MATE = 0.4  # metres; an obstacle this near to one of the team's own robots is that robot
NO_LABEL = ("", "unknown")

Views = Sequence[TeamView | None]  # team A's and team B's


def fuse(referee: RefereeLog, views: Views, teams: tuple[str, str], league: League) -> Match:
    """Time counts from the first START. A log with none is kept whole, with no live play."""
    logged = np.concatenate(
        [track.times for view in filter(None, views) for track in view.robots.values()] or [np.empty(0)]
    )
    if not len(logged):
        raise PlayscribeError("neither team logged where its robots were")
    zero = referee.spells[0].start if referee.spells else float(logged.min())
    time, period = _clock(referee, zero, float(logged.max()))
    spells, clock = _spells(referee, zero, time), time + zero
    tracks = _robots(views, clock, period, spells, league)
    notes = []
    for team, view in enumerate(views):
        if not any(player.team == team for player in tracks) and (other := views[1 - team]) and tracks:
            tracks |= _from_obstacles(other, team, np.stack(list(tracks.values()), axis=1), clock, league)
            notes.append(
                f"{teams[team]} logged nothing{' in live play' * bool(view)}, so its robots are the "
                f"obstacles that {teams[1 - team]} saw: some are missing, and their numbers are ours."
            )
    if not tracks:
        raise PlayscribeError("the teams logged nothing during live play")
    players = sorted(tracks, key=lambda player: player.team)
    positions = np.stack([tracks[player] for player in players], axis=1)
    keepers = find_keepers(positions, np.array([player.team for player in players]), league).tolist()
    contacts = np.stack([_engaged(views[player.team], player, clock) for player in players], axis=1)
    contacts[np.isnan(positions[..., 0])] = Contact.NONE
    ball, believed = _ball(views, positions, contacts, clock, league)
    if not believed:
        notes.append("No team logged a ball that it believed in, so it is seen only where a robot held it.")
    scorers = [scorer for _, scorer in referee.goals]
    match = Match(
        league=league,
        teams=teams,
        players=tuple(
            replace(player, keeper=keeper) for player, keeper in zip(players, keepers, strict=True)
        ),
        time=time,
        period=period,
        positions=positions,
        ball=ball,
        spells=spells,
        score=(scorers.count(0), scorers.count(1)),
        contacts=contacts,
        finished=referee.finished,
        shoot_out=(referee.shoot_out[0], referee.shoot_out[1]) if any(referee.shoot_out) else None,
        notes=tuple(notes),
    )
    return replace(match, labels=tuple(_labels(match, views, clock)))


def _clock(referee: RefereeLog, zero: float, log_end: float) -> tuple[Floats, Ints]:
    """Ticks from each period's first START to its last STOP, and their periods."""
    spans: dict[int, tuple[float, float]] = {} if referee.spells else {1: (0, log_end - zero)}
    for spell in referee.spells:
        first, _ = spans.get(spell.period, (spell.start - zero, 0))
        spans[spell.period] = first, max(spell.stop or log_end, spell.start) - zero
    time = ticks(list(spans.values()))
    if not len(time) or (np.diff(time) <= 0).any():
        raise PlayscribeError("its referee's commands are out of order")
    return time, np.repeat(list(spans), [len(ticks([span])) for span in spans.values()])


def _spells(referee: RefereeLog, zero: float, time: Floats) -> tuple[Spell, ...]:
    spells = []
    for spell, following in zip(referee.spells, [*referee.spells[1:], None], strict=False):
        start = int(np.searchsorted(time, round(spell.start - zero, 3)))
        end = (
            int(np.searchsorted(time, round(spell.stop - zero, 3), side="right") if spell.stop else len(time))
            - 1
        )
        if end - start >= RATE or (spell.scorer is not None and end > start):  # not a slip of the hand
            spells.append(Spell(start, end, spell.opening, spell.team, *stoppage_after(spell, following)))
    return tuple(spells)


def _in_match_frame(track: Track, team: int) -> Track:
    return Track(track.times, attack_sign(team) * track.places)


def _robots(
    views: Views, clock: Floats, period: Ints, spells: tuple[Spell, ...], league: League
) -> dict[Player, Floats]:
    """Where each team says that its own robots are, without those that are not there."""
    tracks = {
        Player(team, str(number)): resample(_in_match_frame(track, team), clock, league)
        for team, view in enumerate(views)
        for number, track in (view.robots.items() if view else ())
    }
    positions = np.stack(list(tracks.values()), axis=1)
    team_of = np.array([player.team for player in tracks])
    for robot, player in enumerate(tracks if spells else ()):
        engaged = _engaged(views[player.team], player, clock)
        positions[~on_pitch(positions[:, robot], engaged, spells, league), robot] = np.nan
    for team, view in enumerate(views):
        if view:
            own, others = positions[:, team_of == team], positions[:, team_of != team]
            phantoms = find_phantoms(
                others, own, _in_match_frame(view.obstacles, team), clock, spells, period
            )
            positions[:, team_of != team] = np.where(phantoms[..., None], np.nan, others)
    return {
        player: positions[:, i] for i, player in enumerate(tracks) if not np.isnan(positions[:, i, 0]).all()
    }


def _from_obstacles(
    view: TeamView, team: int, witnesses: Floats, clock: Floats, league: League
) -> dict[Player, Floats]:
    """The robots of `team`, as the other team saw them."""
    obstacles = _in_match_frame(view.obstacles, 1 - team)
    frames, in_time = nearest_frames(obstacles.times, clock)
    to_mates = or_far(norm(witnesses[frames] - obstacles.places[:, None])).min(axis=1)
    inside = (np.abs(obstacles.places) < league.half_size + league.reach).all(axis=1)
    opponents = obstacles.where(in_time & inside & np.isfinite(to_mates) & (to_mates > TEAM_MATE))
    return adopt({}, team, link(opponents, league), clock, league)


def _engaged(view: TeamView | None, player: Player, clock: Floats) -> Ints:
    times = view.engaged.get(int(player.id), np.empty(0)) if view and player.identified else np.empty(0)
    frames, in_time = nearest_frames(times, clock)
    return np.isin(np.arange(len(clock)), frames[in_time]) * np.int8(Contact.KICK)


def _ball(
    views: Views, positions: Floats, contacts: Ints, clock: Floats, league: League
) -> tuple[Floats, bool]:
    """The ball, and whether any team believed in one. A robot that holds it knows best where it is."""
    ball = np.full((len(clock), 2), np.nan, np.float32)
    nearest = np.full(len(clock), np.inf)
    for team, view in enumerate(views):
        if view:
            seen = without_glitches(_in_match_frame(view.ball, team), league, np.zeros((1, 2)))
            own = _without_stale(resample(seen, clock, league))
            # Where both teams see a ball, the team with a robot nearer to its own sees it better.
            robots = [resample(_in_match_frame(track, team), clock, league) for track in view.robots.values()]
            gap = np.fmin.reduce([norm(robot - own) for robot in robots], initial=league.length)
            better = ~np.isnan(own[:, 0]) & (gap < nearest)
            ball[better], nearest[better] = own[better], gap[better]
    frames, holders = np.nonzero(contacts)
    astray = ~(norm(ball[frames] - positions[frames, holders]) < 2 * league.reach)
    ball[frames[astray]] = positions[frames[astray], holders[astray]]
    return ball, bool(np.isfinite(nearest).any())


def _without_stale(ball: Floats) -> Floats:
    """A team that loses the ball may report an old one: it jumps there, lies frozen and jumps away."""
    for first, last in runs(norm(shifted(ball, 1) - ball) == 0):
        around = ball[[max(first - 3, 0), min(last + 4, len(ball) - 1)]]
        if (norm(around - ball[first]) > BALL_JUMP).all():
            ball[max(first - 1, 0) : last + 3] = np.nan
    return ball


def _labels(match: Match, views: Views, clock: Floats) -> Iterator[Label]:
    columns = {(player.team, player.id): column for column, player in enumerate(match.players)}
    for team, view in enumerate(views):
        for (robot, kind), (times, words) in view.said.items() if view else ():
            column = columns.get((team, str(robot)))
            if not len(times) or (robot is not None and column is None):
                continue
            latest = (np.searchsorted(times, clock + TOLERANCE) - 1).clip(0)
            current = np.abs(clock - times[latest]) <= MAX_GAP
            current &= match.seen.any(axis=1) if column is None else match.seen[:, column]
            texts = np.where(current, np.array(words, object)[latest], "")
            for first, last in stretches(texts):
                if texts[first].strip().lower() not in NO_LABEL:
                    yield Label(team, column, kind, texts[first], first, last)
