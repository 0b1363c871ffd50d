"""From the matcher's sightings to the public ones, their totals, and the answer to `--why`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from engine.arrays import or_zero
from engine.episodes import Episode
from engine.match import attack_sign
from engine.sentences import Ending
from engine.vocabulary import ActionKind
from explain import play_results as public
from explain.analysis import Analysis
from explain.clock import format_clock
from explain.results import beginning
from explain.selection import frame_at
from grammar.plays import Play
from playbook.credit import SIGHTING, SINKS
from playbook.diagnosis import Diagnosis, diagnose
from playbook.search import beginnings
from playbook.sightings import Sighting

NO_MOMENT = "too little of the possession was left, or the ball or its players were not seen"


def report_sighting(analysis: Analysis, sighting: Sighting) -> public.Sighting:
    match, play = analysis.match, analysis.plays[sighting.play]
    rivals = analysis.sightings(analysis.timeline.episodes[sighting.episode - 1], sighting.team)
    roles, opponents = (
        {role: match.players[player].id for role, player in cast.items()}
        for cast in (sighting.roles, sighting.opponents)
    )
    steps = tuple(
        public.Step(
            step.name,
            float(match.time[step.start]),
            float(match.time[step.end]),
            step.credit,
            tuple(public.Clause(clause.text, clause.credit) for clause in step.clauses),
        )
        for step in sighting.steps
    )
    is_outdone = any(
        other.overlaps(sighting) and other.specificity > sighting.specificity for other in rivals
    )
    threat_gained, chance_gained = _gains(analysis, sighting)
    return public.Sighting(
        log=analysis.log,
        episode=sighting.episode,
        play=play.name,
        title=play.title,
        team=match.teams[sighting.team],
        defending=play.defending,
        period=int(match.period[sighting.start]),
        start=float(match.time[sighting.start]),
        end=float(match.time[sighting.end]),
        score=round(sighting.score, 3),
        mirrored=sighting.mirrored,
        roles=roles,
        opponents=opponents,
        steps=steps,
        ended=sighting.ended.value,
        broke_at=sighting.broke_at,
        leads=sighting.broke_at is None and not is_outdone,
        side=_side(analysis, sighting),
        threat_gained=threat_gained,
        chance_gained=chance_gained,
    )


def _side(analysis: Analysis, sighting: Sighting) -> str:
    match, frames = analysis.match, slice(sighting.start, sighting.end + 1)
    leftwards = (
        attack_sign(sighting.team) * np.nansum(match.ball[frames, 1]) / max(match.ball_seen[frames].sum(), 1)
    )
    return "centre" if abs(leftwards) < match.league.width / 6 else "left" if leftwards > 0 else "right"


def _gains(analysis: Analysis, sighting: Sighting) -> list[float]:
    """In threat and in chance. A defence gains what the opponents lose."""
    match, ratings = analysis.match, analysis.timeline.rated
    episode = analysis.timeline.episodes[sighting.episode - 1]
    frames = slice(min(sighting.start, episode.end), min(sighting.end, episode.end) + 1)
    threat, chance = (or_zero(each[frames, episode.team]) for each in (ratings.threat, ratings.chance))
    # Each rating is the probability of something, and is 1 once that has happened.
    threat[np.maximum.accumulate(match.league.in_box(attack_sign(episode.team) * match.ball[frames]))] = 1
    if any(frames.start <= shot.start < frames.stop for shot in episode.own(ActionKind.SHOT)):
        after = threat.max(), 1
    else:
        after = (0, 0) if sighting.end >= episode.end and episode.is_lost else (threat[-1], chance[-1])
    sign = 1 if sighting.team == episode.team else -1
    return [
        round(sign * float(end - rating[0]), 3) + 0
        for end, rating in zip(after, (threat, chance), strict=True)
    ]


@dataclass(frozen=True)
class LogMatches:
    sightings: list[public.Sighting]
    near_misses: list[public.Sighting]
    fitted: dict[str, list[bool]]  # for each team, whether it ran a play in each of its possessions


def match_log(
    analysis: Analysis, episodes: Sequence[Episode], team: int | None, only: Play | None
) -> LogMatches:
    def wanted(found: list[Sighting]) -> list[Sighting]:
        return [sighting for sighting in found if only is None or sighting.play == only.name]

    sightings, near_misses = (
        [report_sighting(analysis, each) for episode in episodes for each in wanted(kind(episode, team))]
        for kind in (analysis.sightings, analysis.near_misses)
    )
    attacking = any(not play.defending for play in ([only] if only else analysis.playbook.plays))
    fitted = {
        name: [bool(wanted(analysis.sightings(e, side))) for e in episodes if e.team == side and attacking]
        for side, name in enumerate(analysis.match.teams)
        if team in (None, side)
    }
    return LogMatches(sightings, near_misses, fitted)


def gather(logs: Sequence[LogMatches], notes: Sequence[str], skipped: Sequence[str]) -> public.Matches:
    sightings = tuple(sighting for log in logs for sighting in log.sightings)
    near_misses = tuple(sighting for log in logs for sighting in log.near_misses)
    # A team is one team in any letter case, under the name that it first has.
    names: dict[str, str] = {}
    games: dict[str, list[list[bool]]] = defaultdict(list)
    for name, fitted in (each for log in logs for each in log.fitted.items()):
        games[names.setdefault(name.casefold(), name)].append(fitted)
    by_play: dict[str, dict[str, list[public.Sighting]]] = {name: defaultdict(list) for name in games}
    for sighting in (*sightings, *near_misses):
        by_play[names[sighting.team.casefold()]][sighting.play].append(sighting)
    teams = tuple(
        public.TeamTotal(
            team=name,
            games=len(played),
            possessions=sum(map(len, played)),
            unmatched=sum(fitted.count(False) for fitted in played),
            plays=tuple(
                sorted(map(_total, by_play[name].values()), key=lambda t: (-t.count, -t.broke_off, t.title))
            ),
        )
        for name, played in games.items()
    )
    return public.Matches(tuple(notes), sightings, near_misses, teams, tuple(skipped))


def usual_players(casts: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """The commonest pairings of role and player first, and nobody twice."""
    players: dict[str, str] = {}
    for (role, player), _ in Counter(pair for cast in casts for pair in cast.items()).most_common():
        if role not in players and player not in players.values():
            players[role] = player
    return {role: players[role] for cast in casts for role in cast if role in players}


def _total(found: list[public.Sighting]) -> public.PlayTotal:
    seen = [sighting for sighting in found if sighting.broke_at is None]
    return public.PlayTotal(
        play=found[0].play,
        title=found[0].title,
        count=len(seen),
        broke_off=len(found) - len(seen),
        success_rate=round(fmean(s.ended == Ending.SUCCEEDED for s in seen), 3) if seen else None,
        players=usual_players([sighting.roles for sighting in seen]),
        sides=dict(Counter(sighting.side for sighting in seen)),
        threat_gained=round(fmean(sighting.threat_gained for sighting in seen), 3) if seen else None,
        chance_gained=round(fmean(sighting.chance_gained for sighting in seen), 3) if seen else None,
    )


def explain_why(analysis: Analysis, play: Play, episode: Episode, seconds: float) -> public.Why:
    match = analysis.match
    frame = frame_at(analysis, episode, seconds)
    team = match.teams[episode.team ^ play.defending]
    obstacle = _obstacle(analysis, play, episode)
    found = None if obstacle else diagnose(analysis.board, play, episode, frame)
    attempt = found.attempt if found else None
    when = f"{format_clock(match.time[frame])} in episode {episode.id}"
    matched = bool(
        found and attempt and found.is_whole and attempt.score >= SIGHTING and not attempt.broke_at
    )
    findings = tuple(_findings(analysis, play, found)) if found else ()
    if attempt and matched:
        verdict = f"matches, with a score of {attempt.score:.2f}, and {attempt.ended.replace('_', ' ')}"
    else:
        verdict = f"does not match: {obstacle or _failure(findings, attempt)}"
    return public.Why(
        log=analysis.log,
        episode=episode.id,
        play=play.name,
        team=team,
        matched=matched,
        verdict=f"{play.title}, for {team} at {when}, {verdict}.",
        attempt=report_sighting(analysis, attempt) if attempt else None,
        findings=findings,
        notes=analysis.notes,
    )


def _obstacle(analysis: Analysis, play: Play, episode: Episode) -> str | None:
    league = analysis.match.league.name
    if not play.is_for(league):
        return f"it is for {', '.join(play.leagues)}, and this log is {league}"
    if not beginnings(play, episode):
        when = " or ".join(f"{'their ' * play.defending}{opening}" for opening in play.when)
        return f"it needs `{when}`, and this episode began {beginning(episode.opening)}"
    return None


def _failure(findings: Sequence[public.Finding], attempt: Sighting | None) -> str:
    if unreached := next((each for each in findings if each.measured == NO_MOMENT), None):
        is_first = not any(each.credit is not None and each.credit < SINKS for each in findings)
        if is_first:
            return f"for step `{unreached.step}`, {NO_MOMENT}"
    if failed := next((each for each in findings if each.credit is not None and each.credit < SINKS), None):
        return f"in step `{failed.step}`, `{failed.text}` fails"
    assert attempt
    if attempt.broke_at:
        return f"it {attempt.ended} before step `{attempt.broke_at}` was done, as `{findings[-1].text}` held"
    return f"too many clauses only nearly hold, and its score of {attempt.score:.2f} is under {SIGHTING}"


def _findings(analysis: Analysis, play: Play, found: Diagnosis) -> Iterator[public.Finding]:
    readings, steps = iter(found.readings), found.attempt.steps if found.attempt else ()
    for step in steps:
        time = float(analysis.match.time[step.start])
        yield from (public.Finding(step.name, time, c.text, c.credit, next(readings)) for c in step.clauses)
    if missing := found.missing:
        text = missing.event.text if missing.event else missing.states[0].text
        credit, reason = (0, "did not happen") if missing.event else (None, NO_MOMENT)
        yield public.Finding(missing.step.name, None, text, credit, reason)
    done = {step.name for step in steps} | {missing.step.name if missing else ""}
    for stage in play.stages:
        if not done & {step.name for step in stage.steps}:
            first = stage.steps[0]
            remark = "optional, and left out" if stage.optional else "not reached"
            yield public.Finding(first.name, None, first.rounds[0][0].clauses[0].text, None, remark)
    if found.attempt and found.attempt.ended_by:
        text, frame = found.attempt.ended_by
        yield public.Finding(
            found.attempt.ended, float(analysis.match.time[frame]), text, None, "the end condition that held"
        )
