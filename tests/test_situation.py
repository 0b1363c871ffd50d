"""Passes in detail, possession, the state around the ball, phases and formations."""

import numpy as np
import pytest
from scripted import Game
from sources import polars_table

import playscribe
from engine.episodes import find_episodes
from engine.league import FOOTBALL, FUTSAL
from engine.match import Match, Player, Spell
from engine.situation.formations import find_formations
from engine.vocabulary import Opening, Outcome

# Drawn here as a coach would, not taken from the shapes that they are matched to.
ELEVEN = {
    "4-4-2": [(-30, 24, 8), (-14, 22, 7), (0, 6)],
    "4-3-3": [(-30, 24, 8), (-15, 13, 0), (2, 22, 0)],
    "4-2-3-1": [(-30, 24, 8), (-19, 7), (-7, 20, 0), (4, 0)],
    "4-1-4-1": [(-30, 24, 8), (-20, 0), (-10, 22, 8), (3, 0)],
    "3-5-2": [(-30, 14, 0), (-14, 27, 11, 0), (2, 7)],
    "3-4-3": [(-30, 14, 0), (-14, 25, 8), (2, 18, 0)],
    "5-3-2": [(-30, 25, 11, 0), (-15, 13, 0), (0, 7)],
    "5-4-1": [(-30, 25, 11, 0), (-15, 20, 7), (0, 0)],
}
FIVE = {
    "2-1-1": [(-12, 5), (-5, 0), (2, 0)],
    "3-0-1": [(-11, 6, 0), (0, 0)],
    "2-0-2": [(-11, 5), (-1, 5)],
    "1-2-1": [(-12, 0), (-5, 6), (2, 0)],
    "1-1-2": [(-12, 0), (-5, 0), (2, 5)],
    "1-0-3": [(-11, 0), (0, 6, 0)],
}


@pytest.fixture
def told(tmp_path):
    return lambda game: playscribe.explain(game.wait(0.1).save(tmp_path), all=True).episodes


def drawn(lines):
    return [(x, sign * y) for x, *widths in lines for y in widths for sign in ((1, -1) if y else (1,))]


def formations(league, *stages):
    """Team 0's, when it holds each stage's places for three minutes, drifting and wandering."""
    rng = np.random.default_rng(0)
    places = np.repeat(np.array(stages, float), 1800, axis=0)
    places += rng.normal(0, league.scaled(3), places.shape) + rng.normal(
        0, league.scaled(8), (len(places), 1, 2)
    )
    frames, count = places.shape[:2]
    players = (*(Player(0, str(n + 2)) for n in range(count)), Player(1, "1", keeper=True))
    positions = np.concatenate([places, np.full((frames, 1, 2), (league.length / 2, 0))], axis=1)
    spell = Spell(0, frames - 1, Opening.OPEN_PLAY, 0, Outcome.LOG_END)
    match = Match(
        league, ("Ash", "Beech"), players, np.arange(frames) / 10, np.ones(frames, int), positions,
        places[:, 0], (spell,), (0, 0),
    )  # fmt: skip
    return find_formations(match, find_episodes(match))[0]


@pytest.mark.parametrize("name", ELEVEN | FIVE)
def test_a_formation_is_named(name):
    league = FOOTBALL if name in ELEVEN else FUTSAL
    assert formations(league, drawn((ELEVEN | FIVE)[name])).usual.name == name


def test_a_change_of_formation_and_of_roles_shows_over_time():
    before, after = drawn(ELEVEN["4-4-2"]), drawn(ELEVEN["3-4-3"])
    found = formations(FOOTBALL, before, before, after)
    assert [(each.name, each.start, each.end) for each in found.over_time] == [
        ("4-4-2", 0, 3599),
        ("3-4-3", 3600, 5399),
    ]
    assert [each.roles[0] for each in found.over_time] == ["left_back", "left_centre_back"]
    assert found.usual.name == "4-4-2"


def test_a_team_with_a_player_sent_off():
    assert formations(FOOTBALL, drawn([(-30, 24, 8), (-14, 22, 7), (0, 0)])).usual.name == "4-4-1"


def test_the_samples_formations_and_roles(sample):
    alder, cedar = (each for each in sample.formations if each.when == "always")
    assert (alder.formation, cedar.formation) == ("4-3-3", "4-4-2")
    assert [alder.roles[number] for number in ("1", "4", "6", "9", "11")] == [
        "keeper", "left_back", "defensive_midfielder", "left_winger", "striker",
    ]  # fmt: skip
    assert sample.episodes[10].formations == {"Alder": "4-3-3", "Cedar": "4-4-2"}
    assert "Alder lined up in a 4-3-3" in sample.summary


@pytest.mark.parametrize(
    ("passer", "receiver", "places"), [("a6", "a7", [(-15, 0), (-5, 10)]), ("b6", "b7", [(15, 0), (5, -10)])]
)
def test_a_pass_is_measured_as_its_team_sees_the_pitch(told, passer, receiver, places):
    action = told(Game(passer, **dict(zip((passer, receiver), places, strict=True))).kick(receiver))[
        0
    ].actions[0]
    assert (action.x, action.y, action.length, action.direction) == (-15, 0, 14.14, 45)


def test_a_failed_pass_names_whom_it_was_for(told):
    game = Game("a6", a7=(0, 20), a8=(0, -20), b6=(-9, 8)).wait(1).kick("b6", 0.5).wait(2).touch()
    action = told(game)[0].actions[0]
    assert (action.completed, action.to, action.intended) == (False, None, "7")


def test_the_state_around_the_ball(told):
    clear = {"a9": (34, 0), "a11": (34, 15), "a10": (34, -15), "b2": (34, 8), "b3": (20, 20)}
    situation = told(Game("a9", **clear).kick("a10"))[0].actions[0].situation
    assert (situation.own_half, situation.goal_distance, situation.free_path_to_goal) == (False, 18.5, True)
    assert (situation.nearest_team_mate, situation.team_mates_near, situation.opponents_near) == (15, 0, 1)
    assert "10" in situation.free_team_mates
    assert "11" not in situation.free_team_mates
    wall = {"b4": (38, 0.8), "b5": (38, -0.8)}
    assert not told(Game("a9", **clear, **wall).kick("a10"))[0].actions[0].situation.free_path_to_goal


def test_the_five_states_of_possession():
    game = Game("a6", b6=(-5, 8)).dribble((-14, 0), 1).kick("b6").kick("a7").wait(1).kick("a9", 2).wait(1)
    table = polars_table(game)
    table = table.filter((table["team"] != "ball") | ~table["time"].is_between(4.7, 5.5))
    [episode] = playscribe.explain(table).episodes
    assert [span.state for span in episode.possession] == [
        "our_ball", "our_ball_free", "opp_ball", "opp_ball_free", "our_ball", "our_ball_free", "no_ball",
        "our_ball_free", "our_ball",
    ]  # fmt: skip
    assert [(touch.team, touch.player) for touch in episode.touches] == [
        ("Ash", "6"),
        ("Beech", "6"),
        ("Ash", "7"),
        ("Ash", "9"),
    ]


def phases(episode, team):
    return [span.phase for span in episode.phases if span.team == team]


def test_build_up_under_pressure_then_an_attack_on_a_low_block(told):
    game = Game("a2", b11=(-26, 8), b9=(-27, 12)).dribble((-29, 8), 3).kick("a9", 2, a9=(25, 26))
    [episode] = told(
        game.dribble((30, 26), 4, **{f"b{n}": (40, 4 * n - 30) for n in range(2, 12)}).wait(2).touch()
    )
    assert phases(episode, "Ash") == ["build_up", "attack"]
    assert phases(episode, "Beech")[0] == "pressing"
    assert phases(episode, "Beech")[-1] == "low_block"


@pytest.mark.parametrize(
    ("to", "expected"), [((35, 20), ["switch", "counter"]), ((-12, 20), ["switch", "build_up"])]
)
def test_a_quick_break_after_a_turnover_is_a_counter(told, to, expected):
    game = Game("b11", b11=(-10, 0)).kick("a6", 0.5).wait(1.5).kick("a9", 3, a9=to)
    won = told(game)[1]
    assert phases(won, "Ash")[:2] == expected
    assert phases(won, "Beech")[0] == "switch"
