"""What `episodes`, `match`, `rate`, `moment` and `export` do."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.episodes import Episode
from explain import results, selection
from explain.analysis import analyse
from explain.batch import Batch
from explain.clock import parse_clock
from explain.matching import explain_why, gather, match_log
from explain.moments import describe_moment
from explain.options import Log, Options, Source
from explain.paging import later
from explain.play_results import Matches, Why
from explain.ranking import rank_players
from explain.rating_results import Moment, Ranking
from explain.reporting import Reporter

if TYPE_CHECKING:
    import polars as pl


def list_episodes(
    logs: Sequence[Log], team: str | None, filters: selection.Filters, options: Options
) -> results.EpisodeList:
    batch, listed = Batch(logs, options), list[results.Episode]()
    for analysis, episodes in selection.with_team(batch.analyses(), team):
        listed += map(Reporter(analysis).episode, filters.apply(analysis, episodes))
    return results.EpisodeList(tuple(batch.notes), tuple(listed), tuple(batch.skipped))


def match_plays(
    logs: Sequence[Log],
    team: str | None,
    play: str | None,
    at: str | float | None,
    period: int | None,
    options: Options,
) -> Matches:
    selection.check_period(at, period)
    batch, found = Batch(logs, options), []
    for analysis, _ in selection.with_team(batch.analyses(), team):
        episodes: Sequence[Episode] = analysis.episodes
        side = selection.side_of(analysis, team)
        only = None if play is None else selection.named_play(analysis.playbook, play)
        if at is not None:
            episodes = selection.in_second(analysis, selection.in_period(analysis, episodes, period), at)
            batch.notes += selection.period_notes(analysis, episodes, at)
        found.append(match_log(analysis, episodes, side, only))
    return gather(found, batch.notes, batch.skipped)


def ask_why(
    play: str, log: Log | None, at: str | float, period: int | None, team: str | None, options: Options
) -> Why:
    analysis = analyse(log, options)
    asked = selection.named_play(analysis.playbook, play)
    side = selection.side_of(analysis, team)
    episodes = [e for e in analysis.timeline.episodes if side in (None, e.team ^ asked.defending)]
    chosen = selection.one_at(analysis, episodes, at, period)
    same_period = selection.in_period(analysis, episodes, int(analysis.match.period[chosen.start]))
    answers = [
        explain_why(analysis, asked, e, parse_clock(at))
        for e in selection.in_second(analysis, same_period, at)
    ]
    return max(answers, key=lambda answer: (answer.matched, answer.episode == chosen.id))


def rate_players(logs: Sequence[Log], team: str | None, options: Options) -> Ranking:
    batch = Batch(logs, options)
    players = rank_players((analysis for analysis, _ in selection.with_team(batch.analyses(), team)), team)
    return Ranking(tuple(batch.notes), players, tuple(batch.skipped))


def look_at(log: Log | None, at: str | float, period: int | None, options: Options) -> Moment:
    analysis = analyse(log, options)
    episode = selection.one_at(analysis, analysis.timeline.episodes, at, period)
    frame = selection.frame_at(analysis, episode, at)
    return describe_moment(analysis, episode, parse_clock(at)).showing(
        picture=later("pictures.notebook.moment_image", analysis, frame)
    )


def export_frames(log: Log | None, output: Source | None, options: Options) -> "pl.DataFrame":
    from explain.exporting import check_output, frame_table, write_table  # it imports polars

    if output is not None:
        check_output(Path(output))
    analysis = analyse(log, options)
    table = frame_table(analysis)
    if output is not None:
        write_table(table, Path(output))
    return table
