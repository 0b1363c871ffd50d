"""The MSL RefBox zip: a referee file and two teams' world states, fused into one match."""

import zipfile
from io import BytesIO

import numpy as np

from engine.arrays import Bools, Floats, Ints, norm, runs, shifted
from engine.errors import PlayscribeError
from engine.league import MSL, MSL_2016, League
from engine.match import RATE, Contact, Match, Player, Spell, attack_sign
from engine.readers.files import read_limited
from engine.readers.refbox_referee import RefereeLog, read_referee, stoppage_after
from engine.readers.refbox_world import TeamView, read_team
from engine.readers.tracks import ticks

LARGER_PITCH_FROM = 1_514_764_800_000  # 2018, in epoch milliseconds
PARKED = 0.4  # metres that a robot's own fix wanders while it stands
BALL_JUMP = 2.0  # metres between two fixes


def read_refbox(data: bytes) -> Match:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        members = _members(archive)
        referee = read_referee(_unpack(archive, members[0]).decode("utf-8-sig"))
        kick_off = referee.spells[0].start
        clock, period = _clock(referee, kick_off)
        views = [read_team(_unpack(archive, name), name, kick_off, clock) for name in members[1:]]
    spells = _spells(referee, kick_off, clock)
    league = MSL if kick_off >= LARGER_PITCH_FROM else MSL_2016
    players, positions, contacts = _robots(views, spells, clock, league)
    names = views[0].name, views[1].name + (" (B)" if views[0].name == views[1].name else "")
    scorers = [scorer for _, scorer in referee.goals]
    shoot_out = referee.shoot_out
    cut_off = any(view.cut_off for view in views) or referee.cut_off
    return Match(
        league=league,
        teams=names,
        players=players,
        time=clock,
        period=period,
        positions=positions,
        ball=_ball(views, positions, contacts),
        spells=spells,
        score=(scorers.count(0), scorers.count(1)),
        contacts=contacts,
        finished=referee.finished,
        shoot_out=(shoot_out[0], shoot_out[1]) if any(shoot_out) else None,
        notes=("The log is cut off; it is explained as far as it goes.",) if cut_off else (),
    )


def _members(archive: zipfile.ZipFile) -> tuple[str, str, str]:
    """The referee's file, team A's and team B's."""
    names = [name for name in archive.namelist() if name.lower().endswith(".msl") and "__MACOSX" not in name]
    teams = [[name for name in names if name.lower().endswith(f".{side}.msl")] for side in "ab"]
    referees = [name for name in names if name not in teams[0] + teams[1]]
    if len(referees) != 1:
        raise PlayscribeError("this zip is not an MSL RefBox log: it must hold one referee file, NAME.msl")
    if any(len(team) != 1 for team in teams):
        raise PlayscribeError("the zip must hold both teams' world states, NAME.A.msl and NAME.B.msl")
    return referees[0], teams[0][0], teams[1][0]


def _unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        with archive.open(name) as member:
            return read_limited(member)
    except (RuntimeError, NotImplementedError) as error:  # a password, or an unknown compression
        raise PlayscribeError(f"{name} cannot be unpacked ({error})") from error


def _clock(referee: RefereeLog, kick_off: int) -> tuple[Floats, Ints]:
    """Ticks from each period's first START to its last STOP, and their periods."""
    if referee.spells[-1].stop is None and len(referee.spells) == 1:
        raise PlayscribeError("its referee file ends at the first START")
    clocks = {}
    for period in sorted({spell.period for spell in referee.spells}):
        spells = [spell for spell in referee.spells if spell.period == period]
        first, last = spells[0].start, spells[-1].stop or spells[-1].start
        clocks[period] = ticks((first - kick_off) / 1000, (last - kick_off) / 1000)
    return np.concatenate(list(clocks.values())), np.repeat(list(clocks), [len(c) for c in clocks.values()])


def _spells(referee: RefereeLog, kick_off: int, clock: Floats) -> tuple[Spell, ...]:
    spells = []
    for spell, following in zip(referee.spells, [*referee.spells[1:], None], strict=True):
        start = int(np.searchsorted(clock, (spell.start - kick_off) / 1000))
        end = int(np.searchsorted(clock, ((spell.stop or spell.start) - kick_off) / 1000, side="right")) - 1
        if end - start >= RATE or (spell.scorer is not None and end > start):  # not a slip of the hand
            spells.append(Spell(start, end, spell.opening, spell.team, *stoppage_after(spell, following)))
    return tuple(spells)


def _robots(
    views: list[TeamView], spells: tuple[Spell, ...], clock: Floats, league: League
) -> tuple[tuple[Player, ...], Floats, Ints]:
    players, tracks, contacts = [], [], []
    for team, view in enumerate(views):
        playing = {number: _playing(track, spells, league) for number, track in view.robots.items()}
        depth = {number: np.median(view.robots[number][on, 0]) for number, on in playing.items() if on.any()}
        if not depth:
            raise PlayscribeError(f"{view.name} logged nothing during live play")
        for number in depth:
            players.append(Player(team, str(number), depth[number] == min(depth.values())))
            tracks.append(np.where(playing[number][:, None], attack_sign(team) * view.robots[number], np.nan))
            frames = np.searchsorted(clock, view.engaged.get(number, np.empty(0)) - 0.5 / RATE)
            contacts.append(np.isin(np.arange(len(clock)), frames) & playing[number])
    return tuple(players), np.stack(tracks, axis=1), np.stack(contacts, axis=1) * np.int8(Contact.KICK)


def _playing(track: Floats, spells: tuple[Spell, ...], league: League) -> Bools:
    """The live frames in which a robot is really there. Teams go on listing robots that were taken off."""
    playing = np.zeros(len(track), bool)
    for spell in spells:
        frames = slice(spell.start, spell.end + 1)
        seen = ~np.isnan(track[frames, 0])
        if not seen.any():
            continue
        home = np.median(track[frames][seen], axis=0)
        parked = np.quantile(norm(track[frames][seen] - home), 0.9) < PARKED
        beside_pitch = abs(home[1]) > league.width / 2 - PARKED
        if not (parked and beside_pitch):
            playing[frames] = seen
    return playing


def _ball(views: list[TeamView], positions: Floats, contacts: Ints) -> Floats:
    """Team A's ball, or B's where A has none; a robot that holds the ball knows best where it is."""
    ball = np.where(np.isnan(views[0].ball), -views[1].ball, views[0].ball).astype(np.float32)
    # A team that loses sight of the ball may report a stale one: it jumps there, lies frozen and jumps away.
    for first, last in runs(norm(shifted(ball, 1) - ball) == 0):
        around = ball[[max(first - 3, 0), min(last + 4, len(ball) - 1)]]
        if (norm(around - ball[first]) > BALL_JUMP).all():
            ball[max(first - 1, 0) : last + 3] = np.nan
    frames, holders = np.nonzero(contacts)
    astray = ~(norm(ball[frames] - positions[frames, holders]) < 2 * MSL.reach)
    ball[frames[astray]] = positions[frames[astray], holders[astray]]
    return ball
