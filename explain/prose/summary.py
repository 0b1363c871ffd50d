"""The match in a paragraph: the score, how each team played, and what worked."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from engine.actions import OWN_GOAL
from engine.episodes import Episode
from engine.match import attack_sign
from engine.sentences import Ending
from engine.situation.formations import When
from engine.vocabulary import ActionKind, Opening
from explain.analysis import Analysis
from explain.prose.claims import Claim, joined
from explain.prose.on_ball import WIDE
from explain.prose.plan import LEADS_TO
from explain.prose.viewpoint import Angle, Depth

MOSTLY = 0.5
SEVERAL = 3  # before something is called a habit


def summarise(analysis: Analysis, angle: Angle) -> list[Claim]:
    game = _Game(analysis)
    if not analysis.timeline.episodes:
        return [game.claim("match.no_play", 0)]
    first = int(analysis.match.score[1] > analysis.match.score[0]) if angle.bench is None else angle.bench
    sentences = list(game.result(angle.bench))
    if angle.players:
        return [*sentences, *map(game.player, angle.players)]
    for team in (first, 1 - first):
        sentences += [game.figures(team), *(game.habits(team) if angle.depth > Depth.BRIEF else ())]
    return sentences


class _Game:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.match, self.episodes = analysis, analysis.match, analysis.timeline.episodes

    def claim(
        self, name: str, team: int, parts: dict[str, Claim | None] | None = None, **figures: float | str
    ) -> Claim:
        kind, _, form = name.partition(".")
        return Claim(kind, form, team, 0, len(self.match.time) - 1, {}, figures, parts or {})

    def own(self, team: int) -> list[Episode]:
        return [episode for episode in self.episodes if episode.team == team]

    def result(self, bench: int | None) -> Iterator[Claim]:
        def told(forms: tuple[str, str, str], score: tuple[int, int]) -> Claim:
            team = int(score[1] > score[0]) if bench is None else bench
            ours, theirs = score[team], score[1 - team]
            return self.claim(
                f"score.{forms[(ours <= theirs) + (ours < theirs)]}", team, ours=ours, theirs=theirs
            )

        match = self.match
        yield told(("won", "drew", "lost") if match.finished else ("led", "level", "trailed"), match.score)
        if match.finished and match.shoot_out and match.shoot_out[0] != match.shoot_out[1]:
            yield told(("won_shoot_out", "", "lost_shoot_out"), match.shoot_out)

    def figures(self, team: int) -> Claim:
        own = self.own(team)
        on_ball, live = (sum(e.end + 1 - e.start for e in group) for group in (own, self.episodes))
        actions = [action for episode in self.episodes for action in episode.actions if action.team == team]
        passes = sum(action.kind is ActionKind.PASS and action.completed for action in actions)
        shots = sum(len(episode.own(ActionKind.SHOT)) for episode in own)
        usual = (
            f.usual for f in self.analysis.timeline.formations if (f.team, f.when) == (team, When.ALWAYS)
        )
        shape = next((self.claim("formation.usual", team, formation=each.name) for each in usual), None)
        is_whole = self.analysis.is_well_seen
        # Where much is off camera, a count is only a floor, and one of shots can be below the score.
        counts = self.claim("counts.whole", team, passes=passes, shots=shots) if is_whole else None
        return self.claim(
            f"possession.{'whole' if is_whole else 'in_view'}",
            team,
            {"shape": shape, "counts": counts},
            share=on_ball / live,
        )

    def habits(self, team: int) -> Iterator[Claim]:
        attack = [claim for claim in (self._way_in(team), self._what_worked(team)) if claim]
        yield from [joined("and", first=attack[0], second=attack[1])] if len(attack) > 1 else attack
        yield from filter(None, [self._defence(team)])

    def _way_in(self, team: int) -> Claim | None:
        """By which side the team's possessions first reached the final third."""
        league, sides = self.match.league, Counter[str]()
        for episode in self.own(team):
            ball = attack_sign(team) * self.match.ball[[episode.start, *episode.touch_frames]]
            there = np.flatnonzero(ball[:, 0] > league.length / 6)
            if len(there) and there[0]:
                y = ball[there[0], 1]
                sides["middle" if abs(y) <= WIDE * league.width else "left" if y > 0 else "right"] += 1
        side, count = next(iter(sides.most_common(1)), ("", 0))
        if count < SEVERAL or count <= MOSTLY * sides.total():
            return None
        return self.claim(
            f"way_in.{'middle' if side == 'middle' else 'wing'}",
            team,
            side=side,
            count=count,
            total=sides.total(),
        )

    def _what_worked(self, team: int) -> Claim | None:
        """The play after which most shots came at once, or else the one that most often succeeded."""
        shots: dict[str, set[int]] = {}
        seen, succeeded = Counter[str](), Counter[str]()
        for episode in self.own(team):
            for sighting in self.analysis.sightings(episode, team):
                seen[sighting.play] += 1
                succeeded[sighting.play] += sighting.ended is Ending.SUCCEEDED
                made = (
                    a.start
                    for a in episode.own(ActionKind.SHOT)
                    if sighting.start <= a.start <= sighting.end + LEADS_TO
                )
                shots.setdefault(sighting.play, set()).update(made)
        plays = {name: play for name, play in self.analysis.plays.items() if name in seen}
        makers = [name for name in plays if len(shots[name]) > 1]
        if best := max(makers, key=lambda name: (len(shots[name]), -seen[name]), default=None):
            return self.claim(
                "worked.shots", team, play=best, title=plays[best].title, count=len(shots[best])
            )
        open_play = [name for name, play in plays.items() if not play.is_set_piece and succeeded[name] > 1]
        best = max(open_play, key=lambda name: succeeded[name], default=None)
        if best is None:
            return None
        return self.claim(
            "worked.often", team, play=best, title=plays[best].title, count=succeeded[best], total=seen[best]
        )

    def _defence(self, team: int) -> Claim | None:
        """Where the team won the ball back."""
        won = [episode for episode in self.own(team) if episode.opening is Opening.TURNOVER]
        high = sum(attack_sign(team) * self.match.ball[episode.start, 0] > 0 for episode in won)
        deep = sum(
            attack_sign(team) * self.match.ball[e.start, 0] < -self.match.league.length / 6 for e in won
        )
        if high >= max(SEVERAL, len(won) / 3):
            return self.claim("regains.high", team, count=int(high), total=len(won))
        return (
            self.claim("regains.deep", team, count=int(deep), total=len(won))
            if deep >= max(SEVERAL, MOSTLY * len(won))
            else None
        )

    def player(self, player: int) -> Claim:
        actions = [
            action for episode in self.episodes for action in episode.actions if action.player == player
        ]
        passes = [action for action in actions if action.kind is ActionKind.PASS]
        shots = [action for action in actions if action.kind is ActionKind.SHOT and action.detail != OWN_GOAL]
        team = self.match.players[player].team
        won = sum(
            e.opening is Opening.TURNOVER and [h.player for h in e.holds[:1]] == [player]
            for e in self.own(team)
        )
        goals = sum(shot.completed for shot in shots)
        figures = {
            "completed": sum(a.completed for a in passes),
            "passes": len(passes),
            "shots": len(shots),
            "won": won,
            "goals": goals,
        }
        return Claim(
            "tally",
            "scorer" if goals else "plain",
            team,
            0,
            len(self.match.time) - 1,
            {"player": player},
            figures,
        )
