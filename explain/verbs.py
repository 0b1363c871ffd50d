"""What the public verbs do."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import PlayscribeError
from explain import results, selection
from explain.analysis import Analysis, analyse
from explain.clock import parse_clock
from explain.moments import describe_moment
from explain.options import Log, Options, Source
from explain.prose.summary import summarise
from explain.ranking import rank_players
from explain.rating_results import Moment, Ranking
from explain.reporting import Reporter

if TYPE_CHECKING:
    import polars as pl


def explain_log(
    log: Log | None,
    number: int | None,
    at: str | float | None,
    team: str | None,
    everything: bool,
    options: Options,
) -> results.Explanation:
    if (number is not None) + (at is not None) + everything > 1:
        raise PlayscribeError("ask for an episode, a time or all of them, but only one of these")
    [(analysis, episodes)] = selection.with_team(analyse([] if log is None else [log], options), team)
    if number is not None:
        episodes = [selection.numbered(analysis, episodes, number)]
    elif at is not None:
        episodes = selection.at_time(analysis, episodes, at)
    elif not everything:
        episodes = selection.key_episodes(analysis, episodes)
    match, reporter = analysis.match, Reporter(analysis)
    return results.Explanation(
        log=analysis.log,
        league=match.league.name,
        teams=match.teams,
        score=match.score,
        shoot_out=match.shoot_out,
        players=reporter.facts.players(),
        formations=tuple(map(reporter.facts.formation, analysis.formations)),
        summary=summarise(analysis),
        notes=analysis.notes,
        episodes=tuple(map(reporter.episode, episodes)),
    )


def list_episodes(
    logs: Sequence[Log], team: str | None, filters: selection.Filters, options: Options
) -> results.EpisodeList:
    notes: list[str] = []
    listed: list[results.Episode] = []
    for analysis, episodes in selection.with_team(analyse(logs, options), team):
        notes += _notes(analysis, logs)
        listed += map(Reporter(analysis).episode, filters.apply(analysis, episodes))
    return results.EpisodeList(tuple(notes), tuple(listed))


def match_plays(logs: Sequence[Log], team: str | None, options: Options) -> results.Matches:
    notes: list[str] = []
    sightings: list[results.Sighting] = []
    near_misses: list[results.Sighting] = []
    for analysis, episodes in selection.with_team(analyse(logs, options), team):
        notes += _notes(analysis, logs)
        for episode in episodes:
            sightings += map(Reporter(analysis).sighting, analysis.sightings(episode))
            near_misses += map(Reporter(analysis).sighting, analysis.near_misses(episode))
    return results.Matches(tuple(notes), tuple(sightings), tuple(near_misses))


def _notes(analysis: Analysis, logs: Sequence[Log]) -> list[str]:
    return [f"{analysis.log}: {note}" if len(logs) > 1 else note for note in analysis.notes]


def rate_players(logs: Sequence[Log], team: str | None, options: Options) -> Ranking:
    notes: list[str] = []

    def analyses() -> Iterator[Analysis]:
        for analysis, _ in selection.with_team(analyse(logs, options), team):
            notes.extend(_notes(analysis, logs))
            yield analysis

    players = rank_players(analyses(), team)
    return Ranking(tuple(notes), players)


def look_at(log: Log | None, at: str | float, period: int | None, options: Options) -> Moment:
    [analysis] = analyse([] if log is None else [log], options)
    episodes = [e for e in analysis.timeline.episodes if period in (None, analysis.match.period[e.start])]
    found = selection.at_time(analysis, episodes, at)
    if len({analysis.match.period[episode.start] for episode in found}) > 1:
        raise PlayscribeError(f"{analysis.log}: its clock shows {at} in several periods; give --period")
    return describe_moment(analysis, found[0], parse_clock(at))


def export_frames(log: Log | None, output: Source | None, options: Options) -> "pl.DataFrame":
    from explain.exporting import check_output, frame_table, write_table  # it imports polars

    if output is not None:
        check_output(Path(output))
    [analysis] = analyse([] if log is None else [log], options)
    table = frame_table(analysis)
    if output is not None:
        write_table(table, Path(output))
    return table
