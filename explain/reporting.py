"""From frames and indices to the public results, in seconds and names."""

from dataclasses import dataclass, field
from functools import cached_property
from math import isnan

import numpy as np

from engine.actions import OWN_GOAL
from engine.aims import find_target
from engine.arrays import or_zero
from engine.episodes import Episode
from engine.match import RATE
from engine.timeline import IntentionSpan
from engine.vocabulary import BALL_ACTIONS
from explain import results
from explain.analysis import Analysis
from explain.attention import key_moments, key_players
from explain.fact_reporting import FactReporter
from explain.matching import report_sighting
from explain.prose.claims import Claim
from explain.prose.names import Names
from explain.prose.phrasebook import phrase
from explain.prose.plan import Plan, plan_episode
from explain.prose.remarks import remarks
from explain.prose.story import Story
from explain.prose.summary import summarise
from explain.prose.viewpoint import Angle, Depth, Viewpoint
from explain.prose.wording import Sentence, Wording


@dataclass(frozen=True)
class Reporter:
    analysis: Analysis
    angle: Angle = field(default_factory=Angle)

    @cached_property
    def facts(self) -> FactReporter:
        return FactReporter(self.analysis.timeline)

    def episode(self, episode: Episode) -> results.Episode:
        analysis, timeline, match = self.analysis, self.analysis.timeline, self.analysis.match
        spans = timeline.spans(episode.frames)
        view = Viewpoint(analysis, episode, self.angle)
        plan = plan_episode(view)
        wording = self._wording(view.viewer, episode.team, episode.id)
        sentences = tuple(map(self._sentence, wording.paragraph(Story(view, plan, spans).sentences())))
        is_remarked = self.angle.depth > Depth.BRIEF and (
            not plan.is_dull or self.angle.depth is Depth.DETAIL
        )
        remarked = (
            [(label, self._sentence(wording.remark(claim))) for label, claim in remarks(view, plan, spans)]
            if is_remarked
            else []
        )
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
            sentences=sentences,
            remarks=tuple(
                results.Remark(phrase("label", label), each.text, each.evidence) for label, each in remarked
            ),
            threat=_rounded(timeline.rated.threat[episode.frames, episode.team].max()),
            threat_over_time=self._threat(episode),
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
            formations=self.facts.formations_in(episode),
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

    def summary(self) -> tuple[results.Sentence, ...]:
        claims = summarise(self.analysis, self.angle)
        return tuple(map(self._sentence, self._wording(None, None, 0).paragraph(claims)))

    def _wording(self, familiar: int | None, attacking: int | None, seed: int) -> Wording:
        names = Names(self.analysis.match, familiar, self.angle.bench, attacking)
        return Wording(names, seed, self.analysis.playbook.intentions)

    def _sentence(self, sentence: Sentence) -> results.Sentence:
        evidence = tuple(self._evidence(each) for claim in sentence.claims for each in claim.evidence)
        start, end = min(each.start for each in sentence.claims), max(each.end for each in sentence.claims)
        return results.Sentence(sentence.text, *self.facts.times(start, end), evidence)

    def _evidence(self, claim: Claim) -> results.Evidence:
        return results.Evidence(
            f"{claim.kind}.{claim.form}",
            self.analysis.match.teams[claim.team],
            *self.facts.times(claim.start, claim.end),
            frames=(int(claim.start), int(claim.end)),
            players={role: results.Who(*self.facts.who(player)) for role, player in claim.players.items()},
            figures={name: _rounded(v) if isinstance(v, float) else v for name, v in claim.figures.items()},
        )

    def _threat(self, episode: Episode) -> tuple[float, ...]:
        threat = or_zero(self.analysis.timeline.rated.threat[episode.frames, episode.team][:: RATE // 2])
        return tuple(threat.astype(float).round(2).tolist())

    def _ratings(self, episode: Episode, moment: int) -> tuple[results.PlayerRating, ...]:
        ratings = self.analysis.timeline.rated
        gains, seen = ratings.advantage[episode.frames], np.flatnonzero(self.analysis.match.seen[moment])
        rated = np.isfinite(gains).sum(axis=0)
        figures = [
            or_zero(gains).sum(axis=0) / np.where(rated, rated, np.nan),
            or_zero(ratings.attention[episode.frames]).mean(axis=0),
            ratings.receive[moment],
            ratings.receive_value[moment],
            ratings.ball_actions[moment],
        ]
        rows = np.column_stack(figures)[seen].round(3).tolist()
        return tuple(
            results.PlayerRating(
                *self.facts.who(player),
                None if isnan(advantage) else advantage,
                attention,
                dict(zip(BALL_ACTIONS, odds, strict=True)),
                receive,
                value,
            )
            for player, (advantage, attention, receive, value, *odds) in zip(seen.tolist(), rows, strict=True)
        )


def _rounded(value: float) -> float:
    return round(float(value), 3)
