"""Real games. These tests skip where the logs are not at hand."""

import lzma

import polars as pl
import pytest

import playscribe
from benchmarks.passes import count_agreement, f1
from engine.readers import SAMPLE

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


def test_passes_agree_with_the_kick_flags_in_the_sample():
    assert f1(*count_agreement(SAMPLE)) >= 0.95


def test_passes_agree_with_the_kick_flags_in_the_2012_final(shared):
    assert f1(*count_agreement(shared / "data/rcss2d/real/2012final.rcg.xz")) >= 0.95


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
