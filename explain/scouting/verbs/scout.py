"""What `scout` does."""

import numpy as np

from explain.analysis import open_model_and_playbook
from explain.batch import Batch
from explain.options import Options
from explain.scouting import discovering, style
from explain.scouting.games import games_of, studied, team_name
from explain.scouting.plays import plays_of, report_play
from explain.scouting.results import (
    LISTED,
    Scouting,
)
from explain.scouting.weak_spots import advise, weak_spots, zone_records


def scout_team(batch: Batch, asked: str, with_new_plays: bool = True) -> Scouting:
    games = games_of(batch, asked)
    team, seasons = team_name(games), sorted({game.season for game in games})
    searched = studied(games)
    found = discovering.discover(batch, searched)[0] if with_new_plays else []
    new = tuple(discovering.publish(found, team, ", ".join(seasons), len(searched), None))
    plays, spots = tuple(map(report_play, plays_of(games).values())), weak_spots(games)
    players = tuple(style.key_players(games))
    ours, theirs = np.array(
        [(game.record.score[game.side], game.record.score[1 - game.side]) for game in games]
    ).T
    totals = {
        "won": ours > theirs,
        "drawn": ours == theirs,
        "lost": ours < theirs,
        "scored": ours,
        "conceded": theirs,
    }
    report = Scouting(
        team=team,
        league=games[0].record.league,
        games=len(games),
        seasons=tuple(seasons),
        results={name: int(values.sum()) for name, values in totals.items()},
        unfinished=sum(not game.record.is_finished for game in games),
        formation=style.usual_formation(games)[0],
        roles=style.usual_roles(games),
        places=tuple(style.usual_places(games)),
        zones=tuple(zone_records(games)),
        shape=tuple(style.shape(games)),
        plays=plays,
        new_plays=new,
        set_pieces=tuple(style.set_pieces(games)),
        passing_network=style.passing_network(games),
        key_players=players,
        pressing=tuple(style.pressing(games)),
        ratios=tuple(style.ratios(games)),
        weak_spots=tuple(spot.finding for spot in spots),
        advice=tuple(advise(spots, [p for p in plays if not p.defending][:LISTED], new[:LISTED], players)),
        notes=tuple(batch.notes),
        skipped=tuple(batch.skipped),
    )
    return report.showing(page=lambda: _page(report, batch.options))


def _page(report: Scouting, options: Options) -> str:
    from explain.pages.scouting import scouting_page  # only a page needs templates and the planner

    return scouting_page(report, *open_model_and_playbook(options))
