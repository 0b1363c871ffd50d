"""Players ranked by the advantage of their movements in attack, over any number of games."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Floats
from engine.episodes import Episode
from engine.match import RATE, Player
from engine.situation.space import space_gains
from engine.timeline import Timeline
from explain.analysis import Analysis
from explain.rating_results import RatedMoment, RatedPlayer

MOMENTS = 3
FEWEST_EPISODES = 5  # for an interval
NORMAL_95 = 1.96


@dataclass
class Record:
    """One player's games so far. Frames of one episode are far from independent, so it is the unit."""

    player: Player
    games: int = 0
    space: float = 0
    totals: list[float] = field(default_factory=list)
    frames: list[int] = field(default_factory=list)
    moments: list[tuple[float, RatedMoment]] = field(default_factory=list)  # each with how it stands out

    def rated(self, team: str) -> RatedPlayer:
        totals, frames = np.array(self.totals), np.array(self.frames)
        count, minutes, mean = len(frames), frames.sum() / RATE / 60, float(totals.sum() / frames.sum())
        spread = np.sqrt(((totals - mean * frames) ** 2).sum() * count / max(count - 1, 1)) / frames.sum()
        low, high = (
            round(mean + side * NORMAL_95 * float(spread), 5) if count >= FEWEST_EPISODES else None
            for side in (-1, 1)
        )
        ranked = sorted(self.moments, key=lambda pair: -abs(pair[0]))
        best, worst = (
            tuple(moment for own, moment in ranked if sign * own > 0)[:MOMENTS] for sign in (1, -1)
        )
        return RatedPlayer(
            team, self.player.id, self.player.name, self.games, round(float(minutes), 1), round(mean, 5),
            low, high, round(float(self.space / minutes), 3), best, worst,
        )  # fmt: skip


def rank_players(analyses: Iterable[Analysis], team: str | None) -> tuple[RatedPlayer, ...]:
    """Best first. A player is the same across games if the team's name and the player's id are."""
    records: dict[tuple[str, str], Record] = {}
    for analysis in analyses:
        match = analysis.match
        gains = space_gains(match, analysis.timeline.episodes)
        added = _above_team(analysis.timeline)
        for column, player in enumerate(match.players):
            if player.identified and (team is None or match.find_team(team) == player.team):
                record = records.setdefault((match.teams[player.team], player.id), Record(player))
                _add_game(record, analysis, column, added[:, column], float(gains[column]))
    rated = (record.rated(name) for (name, _), record in records.items() if record.frames)
    return tuple(sorted(rated, key=lambda player: -player.advantage))


def _above_team(timeline: Timeline) -> Floats:
    """`(frame, player)` in attack. When one takes off, the whole team rates well; this is what each adds."""
    match, ratings = timeline.match, timeline.rated
    # By the running guess at possession: episodes are cut with hindsight, which would bias the mean.
    attacking = np.where(ratings.on_ball[:, None] == match.team_of, ratings.advantage, np.nan)
    counts = np.maximum(np.isfinite(attacking).sum(axis=1, keepdims=True), 1)
    added: Floats = attacking - np.nansum(attacking, axis=1, keepdims=True) / counts
    return added


def _add_game(record: Record, analysis: Analysis, player: int, added: Floats, space: float) -> None:
    timeline = analysis.timeline
    record.games, record.space = record.games + 1, record.space + space
    advantage = timeline.rated.advantage[:, player]
    own = np.median([added, advantage, 0 * added], axis=0)  # a best moment is good in itself too
    for episode in timeline.episodes:
        if frames := int(np.isfinite(own[episode.frames]).sum()):
            record.totals.append(float(np.nansum(added[episode.frames])))
            record.frames.append(frames)
            for sign in (1, -1):
                frame = episode.start + int(np.nanargmax(sign * own[episode.frames]))
                if sign * own[frame] > 0:
                    record.moments.append((float(own[frame]), _moment(analysis, episode, frame, player)))


def _moment(analysis: Analysis, episode: Episode, frame: int, player: int) -> RatedMoment:
    match, timeline = analysis.match, analysis.timeline
    tag = timeline.tags[frame, player]
    return RatedMoment(
        analysis.log,
        episode.id,
        int(match.period[frame]),
        float(match.time[frame]),
        intention=timeline.words[tag] if tag >= 0 else None,
        advantage=round(float(timeline.rated.advantage[frame, player]), 3),
    )
