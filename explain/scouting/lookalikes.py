"""The moments in other games that are most like one."""

from dataclasses import dataclass, field
from heapq import nsmallest

import numpy as np

from engine.arrays import Floats
from engine.readers import log_name
from explain.identity import Trace
from explain.options import Log
from explain.scouting.predicting import next_play
from explain.scouting.records import GameRecord
from explain.scouting.results import SimilarMoment
from playbook.discovery.legs import AT_KICK, Legs
from playbook.geometry import length

SIMILAR = 5


@dataclass
class Lookalikes:
    """The kicks most like one, in other games, as the games go by."""

    moment: Legs  # one row
    own_game: Trace
    league: str
    found: list[SimilarMoment] = field(default_factory=list)

    def look(self, log: Log, record: GameRecord, replaced: Log | None) -> None:
        self.found = [each for each in self.found if replaced is None or each.log != log_name(replaced)]
        legs = record.legs
        if record.trace.is_same_game(self.own_game) or record.league != self.league or not len(legs):
            return
        distances = np.fmin(*(self._distances(legs, is_mirrored) for is_mirrored in (False, True)))
        order = [row for row in np.argsort(distances).tolist() if np.isfinite(distances[row])]
        best = list({int(legs.episode[row]): row for row in reversed(order)}.values())
        for row in sorted(best, key=distances.__getitem__)[:SIMILAR]:
            ended, team = record.possessions[legs.episode[row] - 1], int(legs.team[row])
            outcome = (
                "goal"
                if ended.goal
                else "shot"
                if ended.shot
                else "ball lost"
                if ended.is_lost
                else "ball kept"
            )
            play, answer = (
                seen.title if (seen := next_play(record, row, each)) else None for each in (False, True)
            )
            when = int(legs.episode[row]), float(legs.time[row]), round(float(distances[row]), 1)
            self.found.append(
                SimilarMoment(
                    log_name(log), *when, record.teams[team], record.teams[1 - team], play, answer, outcome
                )
            )
        self.found = nsmallest(SIMILAR, self.found, key=lambda each: each.distance)

    def _distances(self, legs: Legs, is_mirrored: bool) -> Floats:
        """The mean of the ball's and of each player's from the nearest of the same team."""
        ball, players = self.moment.origin[0], self.moment.places[0, AT_KICK]
        ball, players = (ball.conjugate(), players.conjugate()) if is_mirrored else (ball, players)
        gaps = np.fmin.reduce(length(legs.places[:, AT_KICK, :, None] - players[..., None]), axis=3)
        apart = np.nansum(gaps, axis=(1, 2)) / np.maximum(np.isfinite(gaps).sum(axis=(1, 2)), 1)
        return np.where(
            legs.restart == self.moment.restart[0], (length(legs.origin - ball) + apart) / 2, np.nan
        )
