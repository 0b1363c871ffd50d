"""What `explain` does: the match in a paragraph, and the episodes that were asked for."""

from dataclasses import replace

import numpy as np

from engine.arrays import or_zero
from explain import results, selection
from explain.analysis import Analysis
from explain.paging import later
from explain.prose.viewpoint import Depth
from explain.reporting import Reporter

MOMENTUM = 60  # parts of the log


def tell(analysis: Analysis, request: selection.Request) -> results.Explanation:
    request.check()
    match, angle = analysis.match, request.angle(analysis)
    episodes = request.episodes(analysis, angle)
    reporter = Reporter(analysis, angle)
    is_crowded = request.is_digest and len(episodes) > selection.CROWDED and angle.depth is Depth.NORMAL
    teller = Reporter(analysis, replace(angle, depth=Depth.BRIEF)) if is_crowded else reporter
    summary, threat = reporter.summary(), or_zero(analysis.timeline.rated.threat)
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
        notes=(*analysis.notes, *selection.period_notes(analysis, episodes, request.at)),
        episodes=tuple(
            teller.episode(each).showing(picture=later("pictures.notebook.episode_image", analysis, each))
            for each in episodes
        ),
    )
    featured = [] if request.everything else episodes
    return told.showing(
        page=later("pages.report.report_page", reporter, told, featured),
        picture=later("pictures.notebook.threat_image", analysis),
    )
