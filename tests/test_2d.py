"""What is particular to RoboCup 2D logs."""

import json

import pytest
from scripted import Game, goal_game
from sources import rcg_json, saved, tracking_csv

import playscribe
from engine.readers import read_log

GAME = goal_game()


def test_frames_logged_while_the_clock_stands_still_are_dropped(tmp_path):
    lines = GAME.rcg().splitlines()
    stuttering = [copy for line in lines for copy in [line] * (3 if line.startswith("(show 5") else 1)]
    assert len(read_log(saved(tmp_path, "\n".join(stuttering))).time) == len(GAME.frames)


def test_absent_and_sent_off_players_are_unseen(tmp_path):
    text = Game("a6").wait(1).rcg().replace("((r 5) 0 0x1", "((r 5) 0 0")
    match = read_log(saved(tmp_path, text.replace("((l 4) 0 0x1", "((l 4) 0 0x80001", 3)))
    assert (1, "5") not in [(player.team, player.id) for player in match.players]
    assert match.seen[:5, 3].tolist() == [False, False, False, True, True]


def test_the_tracking_csv_leaves_out_a_player_who_is_parked(tmp_path):
    match = read_log(tracking_csv(Game("a6", b5=(15, 37)).kick("a7"), tmp_path))
    assert len(match.players) == 21


@pytest.mark.parametrize("teams", [("FRA-UNIted", "a.b/c:<d>"), ("[b]x_2", "=1+1"), ("Köln", "null")])
def test_team_names_stay_as_they_are(tmp_path, teams):
    game = playscribe.explain(saved(tmp_path, GAME.rcg(teams=teams)))
    assert str(game).startswith(f"{teams[0]} 1-0 {teams[1]}\n")


def test_a_team_that_plays_itself_gets_two_names(tmp_path):
    assert read_log(saved(tmp_path, GAME.rcg(teams=("Ash", "Ash")))).teams == ("Ash", "Ash (2)")


def test_a_log_cut_between_a_goal_and_its_score_still_counts_it(tmp_path):
    text = GAME.rcg()
    assert read_log(saved(tmp_path, text[: text.index("goal_l)") + 15])).score == (1, 0)


def test_a_catch_in_the_tracking_csv_is_told_from_its_free_kick(tmp_path):
    game = Game("a9", a9=(36, 4)).kick("b1", 0.6, met_with="catch").call("free_kick_r", "b1", (48, 0))
    episodes = playscribe.explain(tracking_csv(game.kick("b2").wait(1), tmp_path), all=True).episodes
    assert [(e.opening, e.outcome) for e in episodes] == [("open_play", "shot"), ("keeper_ball", "log_end")]


def test_a_shoot_out_in_json_is_a_result_and_no_episode(tmp_path):
    game = Game("a6").kick("a7").wait(1).call("penalty_setup_l").call("penalty_taken_l").kick((53, 0))
    path = rcg_json(game.call("time_over"), tmp_path)
    teams = {"l": {"name": "Ash", "score": 0, "pen_score": 3}, "r": {"name": "Beech", "score": 0}}
    last = json.dumps({"team": {"time": 40, **teams}})
    told = playscribe.explain(saved(tmp_path, path.read_text().replace("\n]", f",\n{last}\n]")), all=True)
    assert (told.score, told.shoot_out, len(told.episodes)) == ((0, 0), (3, 0), 1)


def test_play_goes_on_where_no_half_time_is_stated_or_called(tmp_path):
    game = playscribe.explain(Game("a6").wait(301).kick("a7").wait(1).save(tmp_path), all=True)
    assert [a.to for e in game.episodes for a in e.actions if a.kind == "pass"] == ["7"]
