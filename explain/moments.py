"""One moment's outlook, in seconds and names."""

from collections.abc import Iterable

import numpy as np

from engine.arrays import Floats
from engine.episodes import Episode
from engine.errors import PlayscribeError
from engine.vocabulary import BALL_ACTIONS, DIRECTIONS, LENGTHS, MOVES
from explain.analysis import Analysis
from explain.clock import format_clock
from explain.rating_results import Moment, Movement, PlayerOutlook
from explain.selection import frame_at
from perception.outlook import Outlook, look_ahead


def describe_moment(analysis: Analysis, episode: Episode, seconds: float) -> Moment:
    """At the episode's frame that is nearest to that time."""
    match, ratings = analysis.match, analysis.timeline.rated
    frame = frame_at(analysis, episode, seconds)
    if not match.seen[frame].any():
        raise PlayscribeError(f"{analysis.log}: no player is seen at {format_clock(seconds)}")
    notes = analysis.notes
    if abs(match.time[frame] - seconds) >= 1:
        asked = format_clock(seconds)
        notes += (f"The ball is not in play at {asked}, so this is the nearest time when it is.",)
    outlook = look_ahead(match, analysis.timeline.episodes, analysis.model, frame)
    return Moment(
        analysis.log,
        episode.id,
        int(match.period[frame]),
        float(match.time[frame]),
        match.teams[episode.team],
        threat=round(float(ratings.threat[frame, episode.team]), 3),
        chance=round(float(ratings.chance[frame, episode.team]), 3),
        notes=notes,
        players=tuple(_player(analysis, frame, outlook, index) for index in range(len(outlook.players))),
        regions=outlook.regions.tolist(),
    )


def _player(analysis: Analysis, frame: int, outlook: Outlook, index: int) -> PlayerOutlook:
    match, heads, column = analysis.match, outlook.heads, outlook.players[index]
    player, worth, made = match.players[column], outlook.worth[index], outlook.made[index]
    rows = zip(
        outlook.destinations[index],
        outlook.spreads[index],
        heads.weights[0, index],
        outlook.advantages[index],
        strict=True,
    )
    movements = [
        Movement(*_figures([*place, spread, weight, worth + gain, gain]))
        for place, spread, weight, gain in rows
    ]
    x, y, forecast_x, forecast_y = _figures([*match.positions[frame, column], *outlook.forecast[index]])

    def odds(words: Iterable[str], probabilities: Floats) -> dict[str, float]:
        return dict(zip(words, _figures(probabilities[0, index]), strict=True))

    return PlayerOutlook(
        match.teams[player.team], player.id, player.name, x, y, forecast_x, forecast_y,
        v=round(float(worth), 3),
        movements=tuple(sorted(movements, key=lambda movement: -movement.probability)),
        best=movements[outlook.best[index]],
        advantage=None if np.isnan(made) else round(float(made), 3),
        region=round(float((outlook.regions == index).mean() * match.league.length * match.league.width), 1),
        moves=odds(MOVES, heads.moves),
        ball_actions=odds(BALL_ACTIONS, heads.ball_actions),
        directions=odds(DIRECTIONS, heads.directions),
        lengths=odds(LENGTHS, heads.lengths),
        receive=round(float(heads.receive[0, index]), 3),
        receive_value=round(float(heads.receive_value[0, index]), 3),
    )  # fmt: skip


def _figures(values: Iterable[float]) -> list[float]:
    return [round(float(value), 3) for value in values]
