"""What each team is doing as a whole: building up, attacking, countering, pressing or sitting deep."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, latest, stretches
from engine.episodes import Episode
from engine.league import League
from engine.match import Match, attack_sign, frames_in
from engine.situation.spans import UNKNOWN, Span, spans_of
from engine.vocabulary import Opening, Phase

PHASES = list(Phase)
SWITCHING = frames_in(1.5)
COUNTER_WITHIN = frames_in(10)
COUNTER_GAIN = 30.0  # metres, on a full-size pitch
SHORTEST = frames_in(1.5)


def around_ball(league: League) -> float:
    """The distance within which a player counts as being near the ball."""
    return max(league.scaled(9), 4 * league.reach)


def phase_spans(match: Match, episode: Episode) -> tuple[list[Span[Phase]], list[Span[Phase]]]:
    """Those of the team in possession, and those of its opponents."""
    depth = attack_sign(episode.team) * match.ball[episode.frames, 0]
    attack = _codes(depth > 0, Phase.ATTACK, Phase.BUILD_UP)
    defence = _defence(match, episode, depth)
    for codes in (attack, defence):
        codes[np.isnan(depth)] = UNKNOWN
        _steady(codes)
    if episode.opening is Opening.TURNOVER:
        early = np.nan_to_num(depth[:COUNTER_WITHIN], nan=-np.inf)
        if early.max() > max(depth[0] + match.league.scaled(COUNTER_GAIN), 0):
            attack[: early.argmax() + 1] = PHASES.index(Phase.COUNTER)
        attack[:SWITCHING] = defence[:SWITCHING] = PHASES.index(Phase.SWITCH)
    return spans_of(attack, PHASES, episode.start), spans_of(defence, PHASES, episode.start)


def _codes(holds: Bools, phase: Phase, otherwise: Phase) -> Ints:
    return np.where(holds, PHASES.index(phase), PHASES.index(otherwise))


def _defence(match: Match, episode: Episode, depth: Floats) -> Ints:
    league = match.league
    defenders = (match.team_of != episode.team) & ~match.keepers
    x = attack_sign(episode.team) * match.positions[episode.frames, defenders, 0]
    seen = np.isfinite(x).sum(axis=1)
    codes = _codes(np.nansum(x, axis=1) > seen * league.length / 6, Phase.LOW_BLOCK, Phase.MID_BLOCK)
    near = (match.ball_gaps[episode.frames, defenders] <= around_ball(league)).sum(axis=1)
    codes[(depth < 0) & (near >= max(league.team_size // 5, 1))] = PHASES.index(Phase.PRESSING)
    codes[seen < league.team_size // 3] = UNKNOWN
    return codes


def _steady(codes: Ints) -> None:
    """Let, in place, a phase that lasts only a moment give way to the one before it."""
    lasting = np.zeros(len(codes), bool)
    for first, last in stretches(codes):
        lasting[first : last + 1] = last - first >= SHORTEST
    if lasting.any():
        codes[:] = codes[np.maximum(latest(lasting), lasting.argmax())]
    else:
        codes[:] = np.bincount(codes - UNKNOWN).argmax() + UNKNOWN
