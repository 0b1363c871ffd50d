"""`rate`, `moment` and `export`, and what the ratings add to an episode."""

import json
import lzma

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scripted import as_table, goal_game

import playscribe
from engine.readers import SAMPLE


@pytest.fixture(scope="module")
def frames():
    return playscribe.export()


@pytest.fixture(scope="module")
def moment():
    return playscribe.moment(at="2:58")


def test_a_rating_is_the_players_exported_advantage_above_the_teams_in_attack(frames):
    frames = frames.with_columns(added=pl.col("advantage") - pl.col("advantage").mean().over("time", "team"))
    players = playscribe.rate().players
    assert len(players) == 22
    assert [p.advantage for p in players] == sorted((p.advantage for p in players), reverse=True)
    for player in players:
        own = frames.filter(team=player.team, on_ball=player.team, player=player.player)
        assert player.advantage == pytest.approx(own["added"].mean(), abs=1e-4)
        assert player.low < player.advantage < player.high
        for rated in (*player.best, *player.worst):
            row = own.filter(time=rated.time, episode=rated.episode)
            assert rated.advantage == pytest.approx(row["advantage"].item(), abs=1e-3)
        assert player.best[0].advantage > 0 > player.worst[0].advantage


def test_team_mates_do_not_all_share_one_best_moment():
    best = [player.best[0].episode for player in playscribe.rate(team="Cedar").players]
    assert len(set(best)) > 4


def test_more_games_narrow_the_intervals(tmp_path):
    (tmp_path / "again.rcg").write_bytes(lzma.decompress(SAMPLE.read_bytes()).replace(b"Cedar", b"Cycad"))
    one = playscribe.rate(team="alder").players
    two = playscribe.rate(SAMPLE, tmp_path / "again.rcg", team="alder").players
    assert [(p.team, p.player, p.games) for p in two] == [("Alder", p.player, 2) for p in one]
    for once, twice in zip(one, two, strict=True):
        assert twice.high - twice.low == pytest.approx((once.high - once.low) / 2**0.5, rel=0.03)


def test_a_log_named_twice_counts_once():
    assert {player.games for player in playscribe.rate(SAMPLE, str(SAMPLE)).players} == {1}


def test_a_moment_says_when_it_is_not_the_one_asked_for(tmp_path):
    log = goal_game().save(tmp_path)
    assert playscribe.moment(log, at=3).notes == ()
    assert "not in play at 0:30" in playscribe.moment(log, at=30).notes[0]
    with pytest.raises(playscribe.PlayscribeError, match="`nan` is not a time"):
        playscribe.moment(log, at=float("nan"))


def test_too_few_episodes_give_no_interval(tmp_path):
    for player in playscribe.rate(goal_game().save(tmp_path)).players:
        assert player.low is None
        assert all(moment.advantage >= 0 for moment in player.best)
        assert len({moment.episode for moment in player.best}) == len(player.best)


def test_a_moment_agrees_with_the_export(moment, frames):
    rows = frames.filter(time=moment.time)
    for player in moment.players:
        row = rows.filter(team=player.team, player=player.player).row(0, named=True)
        for name in ("x", "y", "forecast_x", "forecast_y", "receive", "receive_value", "advantage"):
            assert getattr(player, name) == pytest.approx(row[name], abs=2e-3), name


def test_a_moments_movements_are_a_mixture_and_the_best_is_one_that_could_be_made(moment):
    for player in moment.players:
        assert sum(each.probability for each in player.movements) == pytest.approx(1, abs=0.01)
        assert all(each.q - player.v == pytest.approx(each.advantage, abs=2e-3) for each in player.movements)
        assert player.best in player.movements
        assert player.best.probability >= 0.05
        assert np.hypot(player.best.x - player.x, player.best.y - player.y) < 3 * 10.5
        for odds in (player.moves, player.ball_actions, player.directions, player.lengths):
            assert sum(odds.values()) == pytest.approx(1, abs=0.01)


def test_dominant_regions_share_out_the_pitch_and_each_keeper_has_his_goal(moment):
    assert sum(player.region for player in moment.players) == pytest.approx(105 * 68, abs=2)
    middle = moment.regions[len(moment.regions) // 2]
    owners = [moment.players[cell] for cell in (middle[1], middle[-2])]
    assert [(owner.team, owner.player) for owner in owners] == [("Alder", "1"), ("Cedar", "1")]


def test_the_commands_print_json(run):
    assert len(json.loads(run("rate", "--team", "Cedar", "--json").stdout)["players"]) == 11
    assert json.loads(run("moment", "--at", "2:58", "--json").stdout)["team"] == "Alder"


def test_a_log_cut_short_exports_the_same_ratings_before_the_cut(frames, tmp_path):
    text = lzma.decompress(SAMPLE.read_bytes())
    (tmp_path / "cut.rcg").write_bytes(text[: text.index(b"(show 1790 ")])
    early = playscribe.export(tmp_path / "cut.rcg")
    causal = ["time", "player", "threat", "chance", "receive", "forecast_x", "forecast_y"]
    assert_frame_equal(early[causal], frames[causal].head(len(early)), abs_tol=2e-3)


@pytest.mark.parametrize(("name", "read"), [("out.csv", pl.read_csv), ("OUT.Parquet", pl.read_parquet)])
def test_an_export_replaces_only_an_earlier_export(tmp_path, run, name, read):
    log = tmp_path / "game.csv"
    log.write_text(goal_game().table())
    for _ in range(2):
        assert run("export", log, "-o", tmp_path / name).returncode == 0
    assert read(tmp_path / name).shape == playscribe.export(log).shape
    before = log.read_bytes()
    with pytest.raises(playscribe.PlayscribeError, match="is not an export"):
        playscribe.export(log, log)
    assert log.read_bytes() == before


def test_a_name_in_an_exported_csv_is_no_formula(tmp_path):
    rows = [(time, team.replace("Ash", "=Ash"), *rest) for time, team, *rest in goal_game().rows()]
    (tmp_path / "game.csv").write_text(as_table(rows, "time,team,player,x,y"))
    playscribe.export(tmp_path / "game.csv", tmp_path / "out.csv")
    assert set(pl.read_csv(tmp_path / "out.csv", infer_schema=False)["team"]) == {"'=Ash", "Beech"}


def test_episodes_name_their_key_players_and_moments(sample):
    for episode in sample.episodes:
        assert len(episode.key_players) == 3
        assert all(episode.start <= time <= episode.end for time in episode.key_moments)
    assert sum(bool(episode.key_moments) for episode in sample.episodes) > len(sample.episodes) / 2


def test_a_pass_and_its_reception_are_aimed_at_each_other(sample):
    agreed = []
    for episode in sample.episodes:
        for action in (a for a in episode.actions if a.kind == "pass" and a.completed):
            for span in (s for s in episode.intentions if s.team == action.team and s.end <= action.end):
                if (span.intention, span.player) == (
                    "pass",
                    action.player,
                ) and span.end >= action.time - 0.1:
                    agreed.append(span.target == action.to)
                if (span.intention, span.player) == ("receive", action.to) and span.start >= action.time:
                    agreed.append(span.target == action.player)
    assert len(agreed) > 100
    assert np.mean(agreed) > 0.85
