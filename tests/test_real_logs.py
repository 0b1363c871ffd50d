"""Real games. These tests skip where the logs are not at hand."""

import json
import lzma
import shutil

import numpy as np
import polars as pl
import pytest
from contract import assert_first_team_attacks_right, assert_keeps_the_contract
from kloppy import metrica, skillcorner

import playscribe
from benchmarks import references
from benchmarks.facts import (
    PEOPLE,
    ROBOTS,
    SET_FORMATIONS,
    count_passes,
    count_restarts,
    f1,
    found_passes,
    named_formations,
)
from engine.readers import SAMPLE, read_log
from engine.readers.msl.commands import read_commands
from engine.readers.msl.referee import follow

DFL, METRICA = "human/idsse-koeln-bayern/", "human/metrica-game2-first10min"
METRICA_EVENTS = f"{METRICA}/Sample_Game_2_RawEventsData.csv"
VENDORS = (
    "hawkeye metrica-csv metrica-epts pff secondspectrum signality skillcorner-v3 sportec statsperform tracab"
)
EVERY_KIND = [
    "rcss2d/formats/json.rcg.xz",
    "rcss2d/formats/ulg4-shoot-out.rcg.xz",
    "rcss2d/real/csv-only/input/03.csv.xz",
    "rcss2d/real/csv-only/input_2021/02.csv.xz",
    "msl/test_log.zip",
    "msl/replaydata_15-Mar-2022_21_06.mat",
    DFL + "goal_frames_25hz.csv.xz",
    METRICA,
    "human/skillcorner-bayern-dortmund",
    "human/lastrow-liverpool/liverpool_2019.csv.xz",
    "human/lastrow-liverpool/clip_liverpool_chelsea.csv.xz",
    "human/lastrow-liverpool/clip_real_barcelona.csv.xz",
    "human/vendor-samples/tracab/tracab_raw.json",
    *(f"human/vendor-samples/{vendor}" for vendor in VENDORS.split()),
]
CHALLENGE = "rcss2d/real/stp-challenge_20260604"
# Each START of the 2016 match's two halves, with its restart and team.
MSL_RESTARTS = [
    (0.0, "kick_off", 0), (37.132, "throw_in", 0), (88.933, "free_kick", 0), (116.731, "goal_kick", 1),
    (142.332, "throw_in", 1), (188.599, "free_kick", 0), (226.4, "goal_kick", 0), (252.869, "throw_in", 1),
    (279.867, "throw_in", 1), (301.937, "throw_in", 0), (543.075, "kick_off", 1), (588.609, "free_kick", 1),
    (619.541, "kick_off", 0), (652.811, "kick_off", 1), (675.008, "free_kick", 0), (703.076, "throw_in", 1),
    (730.743, "throw_in", 1), (752.344, "throw_in", 0), (782.811, "throw_in", 1), (838.678, "free_kick", 0),
]  # fmt: skip


def goals(game):
    return [(game.teams.index(e.team), e.end) for e in game.episodes if e.outcome == "goal"]


@pytest.mark.parametrize(
    ("log", "score", "scored"),
    [
        (
            "rcss2d/real/2012final.rcg.xz",
            (4, 1),
            [(0, 113.4), (0, 182.8), (0, 373.8), (0, 493.3), (1, 506.8)],
        ),
        ("rcss2d/real/20190314135110-CYRUS_0-vs-HELIOS2018_1.rcg.xz", (0, 1), [(1, 29.6)]),
        (f"{CHALLENGE}192124-HELIOS2024_2-vs-CYRUS_0.rcg.gz", (1, 0), [(0, 155.7)]),
        (f"{CHALLENGE}192355-CYRUS_1-vs-HELIOS2024_1.rcg.gz", (0, 0), []),
        (f"{CHALLENGE}193725-CYRUS_1-vs-HELIOS2024_0.rcg.gz", (0, 0), []),
        ("rcss2d/real/HELIOS2024_4-vs-RoboCIn_1.rcg.gz", (0, 0), []),
        ("rcss2d/real/odd/incomplete.rcg.xz", (0, 0), []),
    ],
)
def test_2d_scores_and_goals(shared, log, score, scored):
    game = playscribe.explain(shared / "data" / log, all=True)
    assert (game.score, goals(game)) == (score, scored)
    assert not any(episode.own_goal for episode in game.episodes)


def test_a_shoot_out_is_not_part_of_the_score(shared):
    game = playscribe.explain(shared / "data/rcss2d/formats/ulg4-shoot-out.rcg.xz", all=True)
    assert game.summary.startswith("Birch_2-b and Damson drew 0-0. Birch_2-b won the shoot-out 2-1.")
    assert [e.period for e in game.episodes if e.opening == "kick_off"] == [1, 2, 3, 4]


@pytest.mark.parametrize("name", ["the sample", "rcss2d/real/2012final.rcg.xz"])
def test_passes_restarts_and_goals_from_positions_alone_agree_with_the_flags(request, tmp_path, name):
    log = SAMPLE if name == "the sample" else request.getfixturevalue("shared") / "data" / name
    passes, restarts = references.flagged(log)
    flagged, bare = read_log(log), read_log(references.write_positions(log, tmp_path / "positions.csv"))
    for match in (flagged, bare):
        assert f1(count_passes(found_passes(match), passes, ROBOTS)) >= 0.95
        assert count_restarts(match, restarts)["agreed"] >= 0.9 * len(restarts)
    assert (bare.league.name, bare.score) == ("robocup-2d", flagged.score)


@pytest.mark.parametrize(
    ("log", "events", "least", "with_events"),
    [(DFL + "frames_12.5hz.csv.xz", DFL + "actions.csv", 0.93, 0.94), (METRICA, METRICA_EVENTS, 0.9, 0.94)],
)
def test_passes_agree_with_the_providers_and_more_so_with_its_events(
    shared, tmp_path, log, events, least, with_events
):
    log, events = shared / "data" / log, shared / "data" / events
    passes, _ = references.metrica(events, 600) if log.is_dir() else references.spadl(events)
    if log.is_dir():
        log = shutil.copytree(log, tmp_path / "tracking", ignore=shutil.ignore_patterns("*Events*"))
    alone, helped = (
        f1(count_passes(found_passes(read_log(log, {"events": e})), passes, PEOPLE)) for e in (None, events)
    )
    assert alone >= least
    assert helped >= max(with_events, alone)


def test_each_played_teams_formation(shared):
    for log in sorted(shared.glob("data/rcss2d/played/*.rcg.xz")):
        match = read_log(log)
        assert named_formations(match) == {team: SET_FORMATIONS[team] for team in match.teams}


@pytest.mark.parametrize("log", EVERY_KIND)
def test_every_kind_of_real_log_keeps_the_contract_and_is_explained(shared, log):
    match = read_log(shared / "data" / log)
    assert_keeps_the_contract(match)
    if "vendor-samples" not in log:
        assert_first_team_attacks_right(match)
    assert json.loads(playscribe.explain(shared / "data" / log).to_json())["teams"] == list(match.teams)


def test_the_tracking_csv_and_the_log_that_it_was_made_from(shared):
    stem = shared / f"data/{CHALLENGE}192124-HELIOS2024_2-vs-CYRUS_0"
    log, table = read_log(f"{stem}.rcg.gz"), read_log(f"{stem}.tracking.csv.xz")
    assert (table.teams, table.players, table.spells) == (log.teams, log.players, log.spells)
    assert np.allclose(table.positions, log.positions, atol=1e-3)


@pytest.mark.filterwarnings("ignore:Could not determine orientation")
@pytest.mark.parametrize(
    ("folder", "load"),
    [
        ("skillcorner-v3", lambda files: skillcorner.load(*files, include_empty_frames=True)),
        ("metrica-csv", lambda files: metrica.load_tracking_csv(*reversed(files))),
    ],
)
def test_our_own_readers_agree_with_kloppys_on_the_samples(shared, folder, load):
    folder = shared / "data/human/vendor-samples" / folder
    ours, theirs = read_log(folder), read_log(load(sorted(folder.iterdir())))
    assert (ours.teams, ours.players) == (theirs.teams, theirs.players)
    # kloppy turns the y of Metrica's CSV over, against Metrica's own description of it.
    expected = theirs.positions * (1, -1 if "metrica" in folder.name else 1)
    assert np.allclose(
        ours.positions[ours.period == 1], expected[theirs.period == 1], atol=0.01, equal_nan=True
    )


def test_the_broadcast_match(shared):
    game = playscribe.explain(shared / "data/human/skillcorner-bayern-dortmund")
    assert game.score == (4, 0)
    assert [(team, int(time // 60) + 1) for team, time in goals(game)] == [(0, 17), (0, 47), (0, 76), (0, 79)]
    assert not any(episode.scorer for episode in game.episodes)  # the camera showed none of them whole


def test_last_rows_goals(shared):
    game = playscribe.explain(shared / "data/human/lastrow-liverpool/liverpool_2019.csv.xz")
    scorers = [episode.scorer for episode in game.episodes]
    assert scorers == ["10", "11", "10", "27", "11", "23", "9", "10", "10", "11", "27", "27", "11"]


def test_the_replay_specimen_has_robots_and_labels_but_no_play(shared):
    match = read_log(shared / "data/msl/replaydata_15-Mar-2022_21_06.mat")
    assert [player.id for player in match.players if player.team == 0] == ["2", "3", "5", "6"]
    assert (round(match.league.length, 1), match.time[-1], match.spells) == (12.1, 237.6, ())
    assert {label.text for label in match.labels} == {"Stop", "attacker main", "attacker assist"}


@pytest.mark.parametrize(
    ("name", "spells", "score"),
    [("20180618_085311", (14, 19), (9, 0)), ("20180621_142627", (13, 22), (0, 1))],
)
def test_the_2018_referee_files(shared, name, spells, score):
    referee = follow(read_commands((shared / f"data/msl/{name}.msl").read_text(), [None, None])[0])
    assert tuple(np.bincount([spell.period for spell in referee.spells])[1:]) == spells
    assert tuple(np.bincount([team for _, team in referee.goals], minlength=2)) == score


def test_msl_phantoms_are_left_out(shared):
    match = read_log(shared / "data/msl/test_log.zip")
    for period, water in ((1, "1245"), (2, "1345")):
        frames = match.live & (match.period == period) & (match.time > 88)  # after the red card
        seen = [
            player.id for player, on in zip(match.players, match.seen[frames].any(axis=0), strict=True) if on
        ]
        assert "".join(seen) == "12345" + water


def test_the_msl_match(shared):
    game = playscribe.explain(shared / "data/msl/test_log.zip", all=True)
    restarts = [
        (e.start, e.opening, game.teams.index(e.team)) for e in game.episodes if e.opening != "turnover"
    ]
    assert restarts == [(pytest.approx(time, abs=0.1), *rest) for time, *rest in MSL_RESTARTS]
    assert (game.score, goals(game)) == ((1, 1), [(1, 594.5), (0, 628.2)])
    assert [e.scorer for e in game.episodes if e.scorer][1] == "4"


def test_an_msl_log_with_no_live_play_says_so(shared):
    with pytest.raises(playscribe.PlayscribeError, match="logged nothing during live play"):
        playscribe.explain(shared / "data/msl/test_log2.zip")


def test_the_bundesliga_extract_as_it_is_and_as_a_plain_table(shared, tmp_path):
    source = shared / "data/human/idsse-koeln-bayern/frames_12.5hz.csv.xz"
    pl.read_csv(lzma.decompress(source.read_bytes())).select(
        time="time_seconds",
        team=pl.col("team_id").fill_null("ball"),
        player="player_id",
        x=pl.col("x") - 52.5,
        y=pl.col("y") - 34,
    ).write_csv(tmp_path / "plain.csv")
    for log in (source, tmp_path / "plain.csv"):
        game = playscribe.explain(log)
        [goal] = [episode for episode in game.episodes if episode.outcome == "goal"]
        assert dict(zip(game.teams, game.score, strict=True)) == {"DFL-CLU-00000G": 1, "DFL-CLU-000008": 0}
        assert (goal.team, goal.scorer, goal.end) == (
            "DFL-CLU-00000G",
            "DFL-OBJ-0026PM",
            pytest.approx(469, abs=1),
        )


def test_a_clip_that_begins_with_the_ball_at_the_flag_is_a_corner(shared):
    goals = playscribe.episodes(shared / "data/human/lastrow-liverpool/liverpool_2019.csv.xz", outcome="goal")
    assert [goal.period for goal in goals.episodes if goal.opening == "corner"] == [12]
