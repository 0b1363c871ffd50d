"""What the public verbs do."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from engine.errors import PlayscribeError
from engine.files import naming, write_whole
from explain import results, selection
from explain.analysis import analyse
from explain.batch import Batch
from explain.clock import parse_clock
from explain.matching import explain_why, gather, match_log
from explain.moments import describe_moment
from explain.options import Log, Options, Source
from explain.play_results import Matches, Why
from explain.prose.viewpoint import Depth
from explain.ranking import rank_players
from explain.rating_results import Moment, Ranking
from explain.reporting import Reporter
from explain.scouting.results import Scouting

if TYPE_CHECKING:
    import polars as pl

Paged = TypeVar("Paged", results.Explanation, Scouting)
MOMENTUM = 60  # parts of the log


def explain_log(log: Log | None, request: selection.Request, options: Options) -> results.Explanation:
    request.check()
    [(analysis, _)] = selection.with_team(analyse([] if log is None else [log], options), request.team)
    match, angle = analysis.match, request.angle(analysis)
    episodes = request.episodes(analysis, angle)
    reporter = Reporter(analysis, angle)
    is_crowded = request.is_digest and len(episodes) > selection.CROWDED and angle.depth is Depth.NORMAL
    teller = Reporter(analysis, replace(angle, depth=Depth.BRIEF)) if is_crowded else reporter
    summary, threat = reporter.summary(), np.nan_to_num(analysis.timeline.rated.threat)
    owner = analysis.board.owner
    parts = [np.array_split(threat[:, team] * (owner == team), MOMENTUM) for team in (0, 1)]
    told = results.Explanation(
        log=analysis.log,
        league=match.league.name,
        teams=match.teams,
        score=match.score,
        shoot_out=match.shoot_out,
        players=reporter.facts.players(),
        formations=tuple(map(reporter.facts.formation, analysis.timeline.formations)),
        pitch=(float(match.league.length), float(match.league.width)),
        summary=" ".join(sentence.text for sentence in summary),
        summary_sentences=summary,
        momentum=tuple(tuple(round(float(part.max(initial=0)), 2) for part in team) for team in parts),
        notes=analysis.notes,
        episodes=tuple(
            teller.episode(each).showing(picture=_later("episode_image", analysis, each)) for each in episodes
        ),
    )
    featured = [] if request.everything else episodes
    return told.showing(
        page=_later("report_page", reporter, told, featured), picture=_later("threat_image", analysis)
    )


def with_page(output: Source | None, work: Callable[[], Paged]) -> Paged:
    """Its name is checked first: `explain --html game.rcg` must not write over the log."""
    if output is not None and Path(output).suffix.lower() not in (".html", ".htm"):
        raise PlayscribeError(f"{output}: name an .html file for the page")
    result = work()
    if output is not None:
        with naming(Path(output)):
            write_whole(Path(output), result.to_html().encode(errors="replace"))
    return result


def _later(view: str, *arguments: object) -> Callable[[], str]:
    """Pictures and pages take libraries that plain text need not wait for."""
    return lambda: getattr(import_module("explain.pages.report"), view)(*arguments)


def list_episodes(
    logs: Sequence[Log], team: str | None, filters: selection.Filters, options: Options
) -> results.EpisodeList:
    batch, listed = Batch(logs, options), list[results.Episode]()
    for analysis, episodes in selection.with_team(batch.analyses(), team):
        listed += map(Reporter(analysis).episode, filters.apply(analysis, episodes))
    return results.EpisodeList(tuple(batch.notes), tuple(listed), tuple(batch.skipped))


def match_plays(
    logs: Sequence[Log], team: str | None, play: str | None, at: str | float | None, options: Options
) -> Matches:
    batch, found = Batch(logs, options), []
    for analysis, _ in selection.with_team(batch.analyses(), team):
        episodes = analysis.timeline.episodes
        side = None if team is None else analysis.match.find_team(team)
        only = None if play is None else selection.named_play(analysis.playbook, play)
        found.append(
            match_log(
                analysis, episodes if at is None else selection.in_second(analysis, episodes, at), side, only
            )
        )
    return gather(found, batch.notes, batch.skipped)


def ask_why(
    play: str, log: Log | None, at: str | float, period: int | None, team: str | None, options: Options
) -> Why:
    [(analysis, _)] = selection.with_team(analyse([] if log is None else [log], options), team)
    asked = selection.named_play(analysis.playbook, play)
    side = None if team is None else analysis.match.find_team(team)
    episodes = [e for e in analysis.timeline.episodes if side in (None, e.team ^ asked.defending)]
    chosen = selection.one_at(analysis, episodes, at, period)
    same_period = [
        e for e in episodes if analysis.match.period[e.start] == analysis.match.period[chosen.start]
    ]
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
    [analysis] = analyse([] if log is None else [log], options)
    episode = selection.one_at(analysis, analysis.timeline.episodes, at, period)
    frame = selection.frame_at(analysis, episode, at)
    return describe_moment(analysis, episode, parse_clock(at)).showing(
        picture=_later("moment_image", analysis, frame)
    )


def export_frames(log: Log | None, output: Source | None, options: Options) -> "pl.DataFrame":
    from explain.exporting import check_output, frame_table, write_table  # it imports polars

    if output is not None:
        check_output(Path(output))
    [analysis] = analyse([] if log is None else [log], options)
    table = frame_table(analysis)
    if output is not None:
        write_table(table, Path(output))
    return table
