"""From a recording to a match: what tables and providers leave to be worked out."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine import limits
from engine.arrays import Floats, stretches
from engine.errors import PlayscribeError
from engine.league import League
from engine.match import RATE, UNIDENTIFIED, Match, Player, count_goals
from engine.readers.assembly.ends import (
    end_votes,
    find_directions,
    find_keepers,
    keep_keepers_together,
    split_at_changes_of_ends,
)
from engine.readers.assembly.pitch import Placing, find_placing
from engine.readers.assembly.syncing import strangers, sync_events
from engine.readers.cleaning import PLACEHOLDERS, height_in_metres, is_at, not_playing, without_glitches
from engine.readers.events import ProviderEvent, read_given_events
from engine.readers.identities import adopt, link
from engine.readers.locate import natural_order
from engine.readers.recording import Recording
from engine.readers.tracks import TOLERANCE, Track, hide_strays, period_and_time, resample, ticks
from engine.reading import Reading
from engine.referee import infer_spells, with_unseen_goals
from engine.vocabulary import Opening, Outcome

WORKED_OUT = "Touches, restarts and goals are worked out from the positions."
WHOLE_HALF = 44 * 60 * RATE  # frames


def assemble(recording: Recording, reading: Reading) -> Match:
    if not len(recording.frames):
        raise PlayscribeError("it has no frames within a period of play")
    limits.PLAYERS.check(len(recording.players))
    periods, _ = period_and_time(recording.frames)
    clock = ticks([(recording.frames[first], recording.frames[last]) for first, last in stretches(periods)])
    if not len(clock):
        raise PlayscribeError("it covers less than a tenth of a second")
    notes = list(recording.notes)
    if recording.league is None:
        placing = find_placing(recording, reading)
        league = placing.league
        size = f"{league.length:g} x {league.width:g} m pitch" + " (--pitch sets another)" * (
            not reading.pitch
        )
        notes.insert(0, f"The table is read as {league.name} in {placing.description}, on a {size}.")
    else:
        placing = Placing(recording.league, (0, 0), (1, 1), "metres")
    tracks, ball = _resample(recording, placing, clock)
    if not tracks:
        raise PlayscribeError("it has no positions for the players")
    steps = np.diff(recording.frames)
    match = _face_right(recording, reading, placing.league, clock, tracks, ball, notes)
    match = replace(match, sample_step=round(float(np.median(steps)), 3) if len(steps) else 1 / RATE)
    return _with_referee(match, recording, reading, clock)


def _resample(recording: Recording, placing: Placing, clock: Floats) -> tuple[dict[Player, Floats], Floats]:
    """The `(frame, xy)` of each player who took part, and the ball's."""
    league = placing.league
    placeholders = placing.to_metres(PLACEHOLDERS)

    def in_metres(track: Track) -> Track:
        places = np.hstack([placing.to_metres(track.places), height_in_metres(track.places[:, 2:])])
        return Track.of(track.times, hide_strays(places, league))

    ball = without_glitches(in_metres(recording.ball), league, placeholders)

    def clean(track: Track) -> Track:
        return without_glitches(in_metres(track), league, placeholders, ball)

    tracks: dict[Player, Floats] = {}
    for team in (0, 1):
        squad = sorted((p for p in recording.players if p.team == team), key=lambda p: natural_order(p.id))
        known = {player: resample(clean(recording.players[player]), clock, league) for player in squad}
        fragments = [clean(track) for side, track in recording.fragments if side == team]
        for glimpses in (in_metres(track) for side, track in recording.glimpses if side == team):
            fragments += link(glimpses.where(~is_at(glimpses.places, placeholders)), league)
        tracks |= adopt(known, team, fragments, clock, league)
    for track in tracks.values():
        track[not_playing(track, league)] = np.nan
    took_part = {player: track for player, track in tracks.items() if not np.isnan(track[:, 0]).all()}
    return took_part, resample(ball, clock, league)


def _face_right(
    recording: Recording,
    reading: Reading,
    league: League,
    clock: Floats,
    tracks: dict[Player, Floats],
    ball: Floats,
    notes: list[str],
) -> Match:
    """The match, with the first team attacking +x and its keepers known, but as yet no spells."""
    period, time = period_and_time(clock)
    positions = np.stack(list(tracks.values()), axis=1)
    team_of = np.array([player.team for player in tracks])
    votes = end_votes(positions, team_of, league)
    if period[0] == period[-1]:
        period = period + split_at_changes_of_ends(votes) - 1
    signs, overruled = find_directions(
        votes, period, reading.direction, recording.directions, recording.teams[0]
    )
    turn = signs[:, None] * np.array([1, -1 if reading.flip_y else 1], np.float32)
    positions *= turn[:, None]
    keep_keepers_together(positions, list(tracks), period, league)
    in_goal = find_keepers(positions, team_of, league).tolist()
    named = {player.team for player in tracks if player.keeper}
    players = tuple(
        player if player.team in named else replace(player, keeper=keeper)
        for player, keeper in zip(tracks, in_goal, strict=True)
    )
    height = ball[:, 2].copy() if ball.shape[1] > 2 and (ball[:, 2] > 0).any() else None
    return Match(
        league, recording.teams, players, time, period, positions, ball[:, :2] * turn, (), (0, 0),
        ball_height=height, notes=(*notes, *overruled),
    )  # fmt: skip


def _with_referee(match: Match, recording: Recording, reading: Reading, clock: Floats) -> Match:
    alive = None
    if recording.alive is not None:
        alive = recording.alive[np.maximum(np.searchsorted(recording.frames, clock + TOLERANCE) - 1, 0)]
    events = recording.events if reading.events is None else read_given_events(reading.events)
    note = WORKED_OUT
    if events:
        match, note = _with_events(match, events, recording, is_given=reading.events is not None)
    if not all(player.identified for player in match.players):
        note += f" Players that the log does not identify have numbers of ours, such as {UNIDENTIFIED}1."
    spells = infer_spells(match, alive)
    notes, score = [*match.notes, note], count_goals(spells)
    for before, spell in pairwise(spells):
        same_period = match.period[before.end] == match.period[spell.start]
        near_goal = match.league.in_box(np.abs(match.ball[before.end]))
        if (
            spell.opening is Opening.KICK_OFF
            and before.stoppage is not Outcome.GOAL
            and same_period
            and near_goal
        ):
            notes.append(
                f"A kick-off at {match.time[spell.start]:.0f} s follows no goal that the positions show. "
                "Unless a period began there, check the pitch's size."
            )
    halves = np.bincount(np.minimum(match.period, 3), minlength=3)[1:3]
    finished = recording.final_score is not None and bool((halves > WHOLE_HALF).all())
    if finished and recording.final_score and recording.final_score != score:
        spells = with_unseen_goals(replace(match, spells=spells), recording.final_score)
        notes.append(
            f"The score is the provider's. The tracking shows {sum(score)} of the goals; "
            f"{sum(count_goals(spells)) - sum(score)} more were put at long breaks that began in the box."
        )
        score = recording.final_score
    return replace(match, spells=spells, score=score, finished=finished, notes=tuple(notes))


def _with_events(
    match: Match, events: list[ProviderEvent], recording: Recording, is_given: bool
) -> tuple[Match, str]:
    """And a note on how many could be used."""
    unknown = strangers(match, events, recording.provider_ids)
    misnamed = [each.team for each in unknown if each.team and match.find_team(each.team) is None]
    # Players' own ids need no team, so its name is at fault only if most of its events are lost.
    if (
        is_given
        and misnamed
        and 2 * misnamed.count(misnamed[0]) > sum(each.team == misnamed[0] for each in events)
    ):
        raise PlayscribeError(f"the events' team `{misnamed[0]}` is neither {' nor '.join(match.teams)}")
    match = replace(match, logged_actions=sync_events(match, events, recording.provider_ids))
    if not match.logged_actions:
        if is_given:
            raise PlayscribeError(
                "none of the events given fits its players and times; are they this match's?"
            )
        return match, WORKED_OUT
    note = f"The provider's events are used: {len(match.logged_actions)} of {len(events)} fit the tracking."
    names = list(dict.fromkeys(each.player[0] for each in unknown))[:5]
    return match, note + f" It has no player {', '.join(names)}." * bool(names)
