"""What `scout`, `discover`, `compare` and `predict` do."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import product
from pathlib import Path

import numpy as np

from engine.errors import PlayscribeError
from engine.league import FOOTBALL
from engine.vocabulary import Opening
from explain import selection
from explain.analysis import analyse, open_model_and_playbook
from explain.batch import Batch
from explain.clock import format_clock, parse_clock
from explain.options import Log, Options, Source
from explain.results import beginning
from explain.scouting import comparing, discovering, style
from explain.scouting.games import Game, games_of, team_name
from explain.scouting.plays import plays_of, report_play
from explain.scouting.predicting import Habits, Lookalikes
from explain.scouting.records import record_game
from explain.scouting.results import (
    Comparison,
    Discovery,
    NewPlay,
    Prediction,
    Scouting,
    many,
)
from explain.scouting.weak_spots import advise, weak_spots, zone_records
from playbook.discovery.legs import NO_RESTART, OPENINGS
from playbook.store import open_store

SITUATIONS = [opening for opening in Opening if opening is not Opening.TURNOVER]


def scout_team(batch: Batch, asked: str) -> Scouting:
    games = games_of(batch, asked)
    team, seasons = team_name(games), sorted({game.season for game in games})
    found, _ = discovering.discover(batch, games)
    new = tuple(
        discovering.publish(found, team, ", ".join(seasons), sum(game.is_studied for game in games), None)
    )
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
        advice=tuple(advise(spots, plays, new, players)),
        notes=tuple(batch.notes),
        skipped=tuple(batch.skipped),
    )
    return report.showing(page=lambda: _page(report, batch.options))


def _page(report: Scouting, options: Options) -> str:
    from explain.pages.scouting import scouting_page  # only a page needs templates and the planner

    return scouting_page(report, *open_model_and_playbook(options))


def discover_plays(
    batch: Batch, asked: str | None, into: Source | None, season: str | None, episode: int | None
) -> Discovery:
    if episode is not None:
        return _discover_episode(batch, asked, into, season, episode)
    if asked is None:
        raise PlayscribeError("say whose plays to look for with --team, or give one --episode")
    games = games_of(batch, asked)
    team, seasons = team_name(games), dict[str, list[Game]]()
    for game in (game for game in games if game.is_studied):
        seasons.setdefault(season or game.season, []).append(game)
    plays: list[NewPlay] = []
    known = 0
    with open_store(Path(into), create=True) if into else nullcontext() as store:
        for name, its_games in sorted(seasons.items()):
            found, already = discovering.discover(
                batch,
                its_games,
                discovering.stored_texts(store, team, name) if store else (),
                discovering.marks_in(store),
            )
            plays += discovering.publish(found, team, name, len(its_games), store)
            known += already
    studied = sum(map(len, seasons.values()))
    notes = [f"{studied} of the {len(games)} games were searched."] * (studied < len(games))
    notes += [
        "Few plays recur beyond chance in so few games; `scout` lists the known ones that were seen."
    ] * (not plays and studied < style.FEW_GAMES)
    return Discovery(team, studied, tuple(plays), known, (*batch.notes, *notes), tuple(batch.skipped))


def _discover_episode(
    batch: Batch, asked: str | None, into: Source | None, season: str | None, number: int
) -> Discovery:
    if len(batch.logs) > 1:
        raise PlayscribeError("--episode takes one log")
    [(analysis, episodes)] = selection.with_team(batch.analyses(), asked)
    episode = selection.numbered(analysis, number)
    game = Game(batch.logs[0], record_game(analysis), episode.team)
    if episode not in episodes:
        raise PlayscribeError(f"{analysis.log}: episode {number} is {game.name}'s")
    found, season = discovering.from_episode(analysis, game, number), season or game.season
    with open_store(Path(into), create=True) if into else nullcontext() as store:
        is_known = found.mark in discovering.marks_in(store)
        plays = tuple(discovering.publish([] if is_known else [found], game.name, season, 1, store))
    return Discovery(game.name, 1, plays, int(is_known), tuple(batch.notes), ())


def compare_teams(
    logs: Sequence[Log],
    team: str,
    with_logs: Sequence[Log],
    other: str | None,
    scheduler: str | None,
    options: Options,
) -> Comparison:
    with_logs = [with_logs] if isinstance(with_logs, str | Path) else with_logs
    if not with_logs and not other:
        raise PlayscribeError(
            "say what to compare it with: other logs (--with), or another team (--with-team)"
        )
    first, second = (Batch(each, options, scheduler) for each in (logs, with_logs or logs))
    asked = team, other or team
    sides = games_of(first, asked[0]), games_of(second, asked[1])
    names = [team_name(games) for games in sides]
    seasons = [", ".join(sorted({game.season for game in games})) for games in sides]
    if names[0] == names[1]:
        names = [
            f"{name} {label}"
            for name, label in zip(
                names, seasons if seasons[0] != seasons[1] else ("before", "after"), strict=True
            )
        ]
    if sides[0][0].record.league != sides[1][0].record.league:
        raise PlayscribeError("the two sets of games are of different leagues")
    few = ["With under three games on a side, only a large difference can be told from noise."] * (
        min(map(len, sides)) < style.FEW_GAMES
    )
    both = sum(a.side == b.side and a.record.trace.is_same_game(b.record.trace) for a, b in product(*sides))
    few += [f"The two sets have {many(both, 'game')} in common, which hides differences."] * bool(both)
    return Comparison(
        (names[0], names[1]),
        (len(sides[0]), len(sides[1])),
        tuple(comparing.changes(sides, (names[0], names[1]))),
        tuple(comparing.shared_plays(sides)),
        tuple(dict.fromkeys([*first.notes, *second.notes, *few])),
        tuple(dict.fromkeys([*first.skipped, *second.skipped])),
    )


def predict_next(
    batch: Batch,
    team: str,
    situation: str | None,
    zone: str | None,
    log: Log | None,
    at: str | float | None,
    period: int | None,
) -> Prediction:
    if (log is None) != (at is None) or bool(situation or zone) == (at is not None):
        raise PlayscribeError(
            "give a --situation, a --zone or both; or else a --moment's log and the time that it is --at"
        )
    if log is None or at is None:
        return _from_situation(batch, team, situation, zone)
    return _from_moment(batch, team, log, at, period)


def _from_situation(batch: Batch, asked: str, situation: str | None, zone: str | None) -> Prediction:
    opening = Opening(selection.known("situation", situation or Opening.OPEN_PLAY, SITUATIONS))
    place, words = None, beginning(opening)
    if zone is not None:
        zones = open_model_and_playbook(batch.options)[1].zones
        zone = selection.known("zone", zone, zones)
        area = zones[zone][0]
        if area.anchor or any(end.unit != "%" for ends in (area.x, area.y) for end in ends or ()):
            raise PlayscribeError(f"the zone `{zone}` must be in shares of the pitch")
        x, y = ((ends[0].figure + ends[1].figure) / 200 - 0.5 if ends else 0 for ends in (area.x, area.y))
        place, words = complex(x * FOOTBALL.length, y * FOOTBALL.width), f"{words}, in {zone}"
    return _predict(
        batch, asked, place, OPENINGS.index(opening) if opening.is_restart else NO_RESTART, words, None
    )


def _from_moment(batch: Batch, asked: str, log: Log, at: str | float, period: int | None) -> Prediction:
    analysis = analyse(log, batch.options)
    episode, record = (
        selection.one_at(analysis, analysis.timeline.episodes, at, period),
        record_game(analysis),
    )
    legs = record.legs.take((record.legs.episode == episode.id) & np.isfinite(record.legs.origin))
    if not len(legs):
        raise PlayscribeError(
            f"{analysis.log}: nobody passes or shoots in the episode at {at}; choose another time"
        )
    kick = legs.take(np.abs(legs.time - parse_clock(at)).argmin(keepdims=True))
    words = f"with the ball as {analysis.match.teams[episode.team]} had it at {format_clock(kick.time[0])}"
    lookalikes = Lookalikes(kick, record.trace, record.league)
    return _predict(batch, asked, complex(kick.origin[0]), int(kick.restart[0]), words, lookalikes)


def _predict(
    batch: Batch, asked: str, place: complex | None, restart: int, words: str, lookalikes: Lookalikes | None
) -> Prediction:
    games = games_of(batch, asked, lookalikes.look) if lookalikes else games_of(batch, asked)
    # The game that a moment comes from would give its own answer away.
    others = [
        game for game in games if not lookalikes or not game.record.trace.is_same_game(lookalikes.own_game)
    ]
    if not others:
        raise PlayscribeError(
            f"there is no game of {asked}'s to learn from but the one that the moment is in"
        )
    habits = Habits.of(others)
    if not len(habits.labels):
        raise PlayscribeError(
            f"{team_name(games)} never passed or shot in these logs, so nothing can be predicted"
        )
    plays, sample = habits.predict(place, restart)
    ours, overall = habits.log_losses()
    similar = tuple(lookalikes.found) if lookalikes else ()
    return Prediction(
        team_name(games),
        words,
        sample,
        tuple(plays),
        ours,
        overall,
        similar,
        tuple(batch.notes),
        tuple(batch.skipped),
    )
