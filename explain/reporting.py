"""From frames and indices to the public results, in seconds and names."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.actions import OWN_GOAL
from engine.aims import find_target
from engine.episodes import Episode
from engine.timeline import IntentionSpan
from engine.vocabulary import BALL_ACTIONS
from explain import results
from explain.analysis import Analysis
from explain.attention import key_moments, key_players
from explain.clock import format_clock
from explain.fact_reporting import FactReporter
from explain.matching import report_sighting
from explain.prose.plan import Plan, plan_episode
from explain.prose.story import tell_episode
from explain.prose.telling import Telling


@dataclass(frozen=True)
class Reporter:
    analysis: Analysis

    @cached_property
    def facts(self) -> FactReporter:
        return FactReporter(self.analysis.match)

    def episode(self, episode: Episode) -> results.Episode:
        analysis, timeline, match = self.analysis, self.analysis.timeline, self.analysis.match
        spans = timeline.spans(episode.frames)
        plan = plan_episode(timeline, episode, analysis.sightings(episode, episode.team), spans)
        earlier = timeline.episodes[episode.id - 2].holds if episode.id > 1 else ()
        telling = Telling(match, plan, analysis.playbook)
        sentences = tell_episode(telling, lost_by=earlier[-1] if earlier else None)
        key_moment = plan.key_action.start if plan.key_action else episode.start
        goal = episode.goal
        return results.Episode(
            log=analysis.log,
            id=episode.id,
            team=match.teams[episode.team],
            period=int(match.period[episode.start]),
            start=self.facts.time(episode.start),
            end=self.facts.time(episode.end),
            opening=episode.opening.value,
            outcome=episode.outcome.value,
            scorer=self.facts.id(goal.player) if goal else None,
            own_goal=goal is not None and goal.detail == OWN_GOAL,
            text=" ".join(sentence.text for sentence in sentences),
            sentences=tuple(
                results.Sentence(s.text, self.facts.time(s.start), self.facts.time(s.end)) for s in sentences
            ),
            best_movement=self._best_movement(telling),
            threat=_rounded(timeline.rated.threat[episode.frames, episode.team].max()),
            turning_point=self._turning_point(plan),
            key_moment=self.facts.time(key_moment),
            key_players=tuple(
                results.KeyPlayer(*self.facts.who(p), _rounded(w)) for p, w in key_players(timeline, episode)
            ),
            key_moments=tuple(map(self.facts.time, key_moments(timeline, episode))),
            actions=self.facts.actions(episode),
            touches=self.facts.touches(episode),
            possession=self.facts.possession(episode),
            phases=self.facts.phases(episode),
            formations=self.facts.formations_in(episode, analysis.timeline.formations),
            labels=self.facts.labels(episode),
            intentions=tuple(self._intention(episode, span) for span in spans),
            ratings=self._ratings(episode, key_moment),
            plays=tuple(report_sighting(analysis, each) for each in analysis.sightings(episode)),
            near_misses=tuple(report_sighting(analysis, each) for each in analysis.near_misses(episode)),
        )

    def _intention(self, episode: Episode, span: IntentionSpan) -> results.Intention:
        target = find_target(self.analysis.timeline, episode, span)
        return results.Intention(
            *self.facts.times(span.start, span.end),
            *self.facts.who(span.player),
            span.word,
            _rounded(span.probability),
            None if target is None else self.facts.id(target),
        )

    def _turning_point(self, plan: Plan) -> results.TurningPoint | None:
        if (turning := plan.turning_point) is None:
            return None
        action = turning.action
        figures = round(turning.before, 2), round(turning.after, 2)  # as in the text
        return results.TurningPoint(
            self.facts.time(action.start),
            self.facts.id(action.player),
            action.kind.value,
            turning.rating,
            *figures,
        )

    def _best_movement(self, telling: Telling) -> str | None:
        if (movement := telling.plan.best_movement) is None:
            return None
        return telling.say(
            "remark.best_movement",
            player=telling.view.full_name(movement.span.player),
            phrase=telling.intention(movement.span.word),
            time=format_clock(self.facts.time(movement.span.start)),
            advantage=f"{movement.advantage:+.2f}",
        )

    def _ratings(self, episode: Episode, moment: int) -> tuple[results.PlayerRating, ...]:
        ratings = self.analysis.timeline.rated
        advantage = np.ma.masked_invalid(ratings.advantage[episode.frames]).mean(axis=0).tolist()
        attention = np.nan_to_num(ratings.attention[episode.frames]).mean(axis=0)
        return tuple(
            results.PlayerRating(
                *self.facts.who(player),
                advantage=None if advantage[player] is None else _rounded(advantage[player]),
                attention=_rounded(attention[player]),
                ball_actions=dict(
                    zip(BALL_ACTIONS, map(_rounded, ratings.ball_actions[moment, player]), strict=True)
                ),
                receive=_rounded(ratings.receive[moment, player]),
                receive_value=_rounded(ratings.receive_value[moment, player]),
            )
            for player in np.flatnonzero(self.analysis.match.seen[moment]).tolist()
        )


def _rounded(value: float) -> float:
    return round(float(value), 3)
