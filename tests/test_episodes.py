"""Facts and possession, on games written in a few lines."""

import re

import pytest
from scripted import Game

import playscribe


@pytest.fixture
def episodes(tmp_path):
    return lambda game, **how: playscribe.explain(game.wait(0.1).save(tmp_path), all=True, **how).episodes


def outline(found):
    return [(episode.team, episode.opening, episode.outcome) for episode in found]


def test_a_pass_is_timed_at_its_kick_and_received_at_the_first_touch(episodes):
    [episode] = episodes(Game("a6").wait(1).kick("a7", 1.2).wait(2).touch())
    action, reception = episode.actions
    assert (reception.kind, reception.player, reception.time) == ("reception", "7", 2.3)
    assert (action.time, action.end, action.player, action.to, action.completed) == (1.1, 2.3, "6", "7", True)


def test_a_deflection_does_not_split_an_attack(episodes):
    found = episodes(Game("a6", b6=(-5, 8)).kick("b6").kick("a7").wait(1).kick("a9"))
    assert outline(found) == [("Ash", "open_play", "log_end")]


def test_a_duel_does_not_split_an_attack(episodes):
    game = Game("a6", b6=(-14, 0))
    for _ in range(6):
        game.kick("b6", 0.3).wait(0.2).kick("a6", 0.3)
    assert outline(episodes(game.kick("a7"))) == [("Ash", "open_play", "log_end")]


def test_a_turnover_starts_at_the_winners_first_touch(episodes):
    lost, won = episodes(Game("a6", b6=(-12.5, 7.5)).wait(1).kick("b6", 0.5).wait(1).kick("b7", 2))
    assert outline([lost, won]) == [("Ash", "open_play", "turnover"), ("Beech", "turnover", "log_end")]
    assert (lost.end, won.start) == (1.5, 1.6)
    assert (lost.actions[0].kind, lost.actions[0].completed, won.actions[0].kind) == (
        "pass",
        False,
        "interception",
    )
    assert "Beech 6" in lost.text
    assert "Ash 6" in won.text


def test_a_catch_ends_a_shot_and_the_keeper_restarts(episodes):
    game = (
        Game("a9", a9=(36, 4)).kick("b1", 0.6, met_with="catch").call("free_kick_r", "b1", (48, 0)).kick("b2")
    )
    shot, restart = episodes(game)
    assert outline([shot, restart]) == [("Ash", "open_play", "shot"), ("Beech", "keeper_ball", "log_end")]
    assert re.search(r"9 shot from 17 m, .*Beech 1 (saved it|made the save)\.", shot.text)


@pytest.mark.parametrize(
    ("call", "restart", "outcome", "ending"),
    [
        ("foul_charge_r", "free_kick_l", "foul", "Beech"),
        ("foul_charge_l", "free_kick_r", "foul", "Ash gave away a foul"),
        ("offside_l", "free_kick_r", "offside", "Ash were caught offside"),
    ],
)
def test_an_offence_is_called_on_the_offender(episodes, call, restart, outcome, ending):
    taker, mate, team = ("a7", "a6", "Ash") if restart.endswith("l") else ("b7", "b6", "Beech")
    first, second = episodes(
        Game("a6").kick("a7").wait(1).call(call).call(restart, taker, (-10, 15)).kick(mate)
    )
    assert (first.outcome, second.opening, second.team) == (outcome, "free_kick", team)
    assert ending in first.sentences[-1].text
    assert second.actions[0].detail == "free_kick"


def test_a_shot_that_goes_in_off_the_keeper_is_the_shooters(episodes):
    [goal] = episodes(Game("a9", a9=(36, 4)).kick("b1", 0.6).kick((53, 1), 0.3).call("goal_l"))
    assert (goal.team, goal.outcome, goal.scorer, goal.own_goal) == ("Ash", "goal", "9", False)


def test_a_cross_turned_in_by_a_defender_is_an_own_goal(episodes):
    [goal] = episodes(Game("a9", a9=(47, 25), b2=(47, 2)).kick("b2").kick((53, 1), 0.4).call("goal_l"))
    assert (goal.team, goal.outcome, goal.scorer, goal.own_goal) == ("Ash", "goal", "2", True)
    assert "Beech 2 got in the way of 9's cross and put the ball into their own net" in goal.text


def test_a_ball_from_the_wing_into_the_box_is_a_pass_with_a_detail(episodes):
    [episode] = episodes(Game("a9", a9=(45, 28), a11=(42, 2)).kick("a11", 1.4))
    assert [(a.kind, a.detail) for a in episode.actions] == [("pass", "cross"), ("reception", None)]


def test_episodes_follow_one_another_and_hold_their_own_actions(sample):
    assert [episode.id for episode in sample.episodes] == list(range(1, len(sample.episodes) + 1))
    for episode, following in zip(sample.episodes, sample.episodes[1:], strict=False):
        assert episode.start <= episode.end < following.start
        assert all(episode.start <= action.time <= episode.end for action in episode.actions)
        assert following.opening != "turnover" or following.team != episode.team


def test_the_text_says_how_the_ball_came_to_a_player_without_a_pass(episodes):
    [episode] = episodes(
        Game("a2", b6=(-5, 8)).kick("a6").kick("b6").kick("a7").wait(1).kick("a9"), detail=True
    )
    assert re.search(r"Beech 6 [a-z, ]+ to 7\b", episode.text)
