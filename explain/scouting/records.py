"""All that scouting needs of one game, small enough to keep for hundreds."""

from dataclasses import dataclass

import numpy as np

from engine.episodes import Episode
from engine.league import FOOTBALL
from engine.match import RATE, attack_sign
from engine.situation.formations import When
from engine.situation.phases import PHASES
from engine.vocabulary import ActionKind, Outcome, Phase
from explain.analysis import Analysis
from explain.identity import Trace
from explain.matching import report_sighting
from playbook.discovery.legs import Kind, Legs, find_legs
from playbook.geometry import length
from playbook.sightings import Sighting

FINAL_THIRD = FOOTBALL.length / 6
# A mean, the variance of its samples, and how many of those are independent.
Figure = tuple[float, float, int]


@dataclass(frozen=True, slots=True)
class Possession:
    """Places are metres on a full-size pitch, as the team in possession sees it; None is unseen."""

    episode: int
    team: int
    time: float
    seconds: float
    opening: str
    start_x: float | None
    entry_y: float | None  # where it first came into the final third
    box: bool
    shot: bool
    goal: bool
    is_lost: bool


@dataclass(frozen=True, slots=True)
class Seen:
    """A sighting."""

    play: str
    title: str
    team: int
    episode: int
    time: float
    kicks: tuple[int, ...]  # the frames in which its events began
    defending: bool
    is_set_piece: bool
    leads: bool
    succeeded: bool
    roles: dict[str, str]
    side: str
    chance_gained: float


@dataclass(frozen=True)
class GameRecord:
    trace: Trace
    is_finished: bool
    league: str
    teams: tuple[str, str]
    score: tuple[int, int]
    players: tuple[str, ...]  # what each is called; empty for one who is not identified
    formations: tuple[dict[str, str], ...]  # for each team, by `When`
    roles: tuple[dict[str, str], ...]
    figures: tuple[dict[str, Figure], ...]
    possessions: tuple[Possession, ...]
    seen: tuple[Seen, ...]
    legs: Legs
    notes: tuple[str, ...]


def record_game(analysis: Analysis) -> GameRecord:
    match, timeline, legs = analysis.match, analysis.timeline, find_legs(analysis.board)
    usual = [{f.when: f.usual for f in timeline.formations if f.team == team} for team in (0, 1)]
    labels = tuple(player.label if player.identified else "" for player in match.players)
    possessions = tuple(_possession(analysis, episode) for episode in timeline.episodes)
    return GameRecord(
        trace=Trace.of(match),
        is_finished=match.finished,
        league=match.league.name,
        teams=match.teams,
        score=match.score,
        players=labels,
        formations=tuple({when.value: lineup.name for when, lineup in each.items()} for each in usual),
        roles=tuple(
            {labels[player]: role for player, role in each[When.ALWAYS].roles.items() if labels[player]}
            if When.ALWAYS in each
            else {}
            for each in usual
        ),
        figures=tuple(_figures(analysis, team, legs, possessions) for team in (0, 1)),
        possessions=possessions,
        seen=sightings_in(analysis),
        legs=legs,
        notes=analysis.notes,
    )


def sightings_in(analysis: Analysis) -> tuple[Seen, ...]:
    def seen(sighting: Sighting) -> Seen:
        public, players = report_sighting(analysis, sighting), analysis.match.players
        return Seen(
            public.play,
            public.title,
            sighting.team,
            sighting.episode,
            public.start,
            tuple(start for step in sighting.steps if step.required for start, _ in step.events),
            public.defending,
            analysis.plays[sighting.play].is_set_piece,
            public.leads,
            public.ended == "succeeded",
            {
                role: players[player].label
                for role, player in sighting.roles.items()
                if players[player].identified
            },
            public.side,
            public.chance_gained,
        )

    return tuple(
        seen(sighting) for episode in analysis.timeline.episodes for sighting in analysis.sightings(episode)
    )


def _possession(analysis: Analysis, episode: Episode) -> Possession:
    match, league = analysis.match, analysis.match.league
    ball = attack_sign(episode.team) * match.ball[[episode.start, *episode.touch_frames]]
    x, y = (ball * (FOOTBALL.length / league.length, FOOTBALL.width / league.width)).T
    entries = y[x > FINAL_THIRD]
    is_goal = episode.outcome is Outcome.GOAL
    return Possession(
        episode.id,
        episode.team,
        float(match.time[episode.start]),
        (episode.end + 1 - episode.start) / RATE,
        episode.opening.value,
        start_x=None if np.isnan(x[0]) else float(x[0]),
        entry_y=float(entries[0]) if len(entries) else None,
        box=is_goal or bool(league.in_box(ball).any()),
        shot=is_goal or bool(episode.own(ActionKind.SHOT)),
        goal=is_goal,
        is_lost=episode.is_lost,
    )


def _figures(
    analysis: Analysis, team: int, legs: Legs, possessions: tuple[Possession, ...]
) -> dict[str, Figure]:
    """Whatever `compare` sets side by side. Lengths are the league's own metres."""
    board, league, sign = analysis.board, analysis.match.league, attack_sign(team)
    own, other = legs.take(legs.team == team), legs.take(legs.team != team)
    passes, ours = own.take(own.kind == Kind.PASS), [each for each in possessions if each.team == team]
    theirs, scale = [each for each in possessions if each.team != team], league.length / FOOTBALL.length
    moved, is_seen = passes.target - passes.origin, analysis.is_well_seen
    high = other.start[other.origin.real < 0]
    samples = {
        "pass_length": length(moved) * scale,
        "forward_passes": moved.real > np.abs(moved.imag),
        "pass_completion": own.kind[own.kind != Kind.SHOT] == Kind.PASS,
        "left_side": passes.origin.imag[np.abs(passes.origin.imag) > 10] > 0,
        "possession_length": [each.seconds for each in ours],
        "reaching_box": [each.box for each in ours],
        "conceding_box": [each.box for each in theirs],
        "high_regains": [
            each.start_x > 0 for each in ours if each.opening == "turnover" and each.start_x is not None
        ],
        "pressing": board.phases[high, team] == PHASES.index(Phase.PRESSING),
        "width_with_ball": board.extents[own.start, team, 1] if is_seen else [],
        "width_without_ball": board.extents[other.start, team, 1] if is_seen else [],
        "length_without_ball": board.extents[other.start, team, 0] if is_seen else [],
        "line_height": sign * board.back_lines[other.start, team] + league.length / 2 if is_seen else [],
    }
    finite = {
        name: array[np.isfinite(array)]
        for name, values in samples.items()
        for array in [np.asarray(values, float)]
    }
    # The kicks of one possession are far from independent.
    return {
        name: (float(a.mean()), float(a.var()), min(len(a), max(len(ours), 1)))
        for name, a in finite.items()
        if len(a)
    }
