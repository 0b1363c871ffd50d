"""Plays are run from the same files that recognise them."""

import numpy as np
import pytest

import playscribe
from engine.readers import read_log
from explain.simulating.trials import interval

OWN = """\
play square_ball "Square ball":
    roles passer, receiver
    when open_play
    step across:
        passer passes to receiver
        the ball moves at least 4 m left

play drawn_corner "Drawn corner":
    roles taker, near, decoy
    when corner
    picture:
        decoy is in x 76%..82%, y 55%..65%
        near is in x 88%..95%, y 8%..18%
    step short:
        taker passes to near
        decoy runs forward

play two_places "Nowhere":
    roles a, b
    step pass:
        a passes to b
        a is within 3 m of b
        a is at least 25 m ahead of b

play sprint_and_pass "Sprint and pass":
    roles a, b
    step run: b sprints
    step pass during run: a passes to b

play either "Either":
    roles a, b
    step win: a tackles
    or step pass: a passes to b
    step end within 4 s: b shoots or b crosses

play lose_and_win "Lose and win":
    roles a, b
    step lose: a loses the ball
    step win within 5 s: b wins the ball

play after_shot "After the shot":
    roles a
    step shot: a shoots
    step on within 3 s: a is in box

play called_off "Called off":
    roles a, b, c
    step out:
        a passes to b
        a is in own_half
        b is in their_half
    step on: b passes to c
    aborts when the ball is in their_half
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    path = tmp_path_factory.mktemp("plays") / "own.play"
    path.write_text(OWN)
    return {"playbook": path, "library": False}


def test_the_library_is_recognised_in_its_own_rehearsals():
    tried = playscribe.try_play(rehearse=True, runs=6)
    assert set(tried.left_out) == {"offside_trap", "rebound"}
    assert not [trial.play for trial in tried.trials if trial.came_off < 0.6]
    assert np.mean([trial.came_off for trial in tried.trials]) > 0.95


@pytest.mark.parametrize("league", ["robocup-2d", "football", "msl"])
def test_a_set_piece_starts_from_its_picture_and_match_finds_it_in_the_log(own, tmp_path, league):
    log = tmp_path / "runs.csv"
    playscribe.try_play("drawn_corner", rehearse=True, runs=4, league=league, output=log, **own)
    found = playscribe.match(log, play="drawn_corner", **own).sightings
    assert sorted(each.period for each in found) == [1, 2, 3, 4]
    assert {episode.opening for episode in playscribe.episodes(log).episodes[:1]} == {"corner"}


def test_a_trial_accounts_for_every_run_and_says_how_the_opponent_reacts():
    tried = playscribe.try_play("one_two", runs=30)
    [trial] = tried.trials
    assert 0 < trial.came_off < 1
    assert trial.interval[0] <= trial.success_rate <= min(trial.interval[1], trial.came_off)
    assert trial.came_off + sum(each.share for each in trial.breakdowns) == pytest.approx(1, abs=0.01)
    assert {each.step for each in trial.breakdowns} <= {"give", "return"}
    assert "their line" in trial.reactions[0]
    assert "not as a forecast" in str(tried)


def test_from_a_real_moment_the_player_on_the_ball_starts_it(own, tmp_path):
    playscribe.try_play("square_ball", at="2:53", rehearse=True, runs=2, output=tmp_path / "runs.csv", **own)
    first = playscribe.match(tmp_path / "runs.csv", play="square_ball", **own).sightings[0]
    match = read_log(tmp_path / "runs.csv")
    assert (first.team, first.roles["passer"]) == ("Alder", match.players[match.ball_gaps[10].argmin()].id)


def test_a_play_that_aborts_is_not_run_to_its_end(own):
    [trial] = playscribe.try_play("called_off", rehearse=True, runs=3, **own).trials
    assert (trial.came_off, trial.breakdowns[0].cause) == (0, "the play's own conditions call it off")


@pytest.mark.parametrize(
    ("play", "options", "message"),
    [
        ("two_places", {}, "cannot be made to hold"),
        ("offside_trap", {}, "no skill sees to it that they are caught offside"),
        ("after_shot", {}, "it goes on after a shot"),
        ("drawn_corner", {"at": "2:53"}, "needs corner"),
        ("square_ball", {"runs": 0}, "from 1 to"),
    ],
)
def test_what_cannot_be_run_says_why(own, play, options, message):
    with pytest.raises(playscribe.PlayscribeError, match=message):
        playscribe.try_play(play, playbook=own["playbook"], **options)


def test_a_playbook_team_runs_its_plays_in_a_game_and_weighs_them_by_success(own, tmp_path):
    log = tmp_path / "game.csv"
    [record] = playscribe.simulate(log, seconds=70, plays=["square_ball", "two_places"], **own).plays
    assert record.play == "square_ball"
    assert record.tried >= record.seen >= 3
    assert record.weight == pytest.approx((record.succeeded + 2) / (record.tried + 3), abs=0.01)
    assert len(playscribe.match(log, team="Home", play="square_ball", **own).sightings) >= record.seen


def test_the_interval_is_wilsons_and_widens_when_plans_differ():
    mixed, by_plan = np.tile([1.0, 0], 50), np.repeat([1.0, 0], 50)
    assert interval(mixed) == pytest.approx((0.404, 0.596), abs=0.001)
    assert interval(by_plan) == pytest.approx((0.24, 0.76), abs=0.02)
    assert interval(np.zeros(10))[1] > 0.5  # one plan says little, whatever its runs do


def test_overlap_alternatives_and_two_turnovers_can_be_run(own):
    tried = playscribe.try_play("sprint_and_pass", "either", "lose_and_win", rehearse=True, runs=5, **own)
    assert [trial.came_off >= 0.8 for trial in tried.trials] == [True] * 3


def test_a_play_that_the_whistle_cuts_short_is_still_counted():
    assert [each.tried for each in playscribe.simulate(seconds=5, plays="kick_off_back").plays] == [1]


def test_players_out_of_a_broadcasts_view_still_play(shared, tmp_path):
    log = shared / "data/human/skillcorner-bayern-dortmund"
    game = playscribe.simulate(tmp_path / "game.csv", seconds=2, moment=log, at="0:17")
    match = read_log(tmp_path / "game.csv")
    assert (len(match.players), match.keepers.sum()) == (22, 2)
    assert "not in view" in game.notes[1]
