"""Each shipped play, in a scene that shows it and one that differs in what makes it that play."""

import pytest
from scripted import Game, shoot
from timelines import find

from playbook.loading import load_playbook

FAR = (-45, -30)


def squad(side, places):
    """Places for a team's outfield players, from number 2 on."""
    return {f"{side}{number}": place for number, place in enumerate(places, 2)}


def row(side, x, step=5):
    return squad(side, [(x, step * (n - 4.5)) for n in range(10)])


def chain(game, players, pause):
    for player in players.split():
        game.kick(player).wait(pause)
    return game


def won(**places):
    """Ash 6 cuts out a pass."""
    return Game("b6", **places).kick("a6", 2)


def lost(**places):
    """Beech 6 cuts out a pass, and keeps the ball."""
    return Game("a7", **places).kick("b6", 2)


def restart(mode, taker="a9", **places):
    return Game(taker, mode, **places).wait(1)


def corner(**places):
    return restart("corner_kick_l", a9=(52, 33), **places)


def has_it(carrier, seconds, runs=(), **places):
    """Beech's carrier keeps the ball for so long, and moves with it if he is among the `runs`."""
    game = Game(carrier, **places)
    runs = dict(runs)
    return game.dribble(runs.pop(carrier, game.ball), seconds, **runs)


# Each scene takes True for the play itself.
SCENES = {
    "one_two": lambda real: (
        Game("a6", a6=(0, 0), a7=(6, 8), b6=(2, 0))
        .kick("a7", 0.6, a6=(4 if real else -1, 0))
        .kick("a6", 1.4, a6=(13 if real else -3, 0))
    ),
    "third_man_run": lambda real: (
        Game("a6", a7=(0, 5), a9=(-6, 26)).kick("a7").wait(0.3 if real else 3).kick("a9", 2, a9=(16, 22))
    ),
    "up_back_through": lambda real: chain(
        Game("a6", a11=(5, 0), a7=(-4 if real else 9, 8), a9=(20, 20)), "a11 a7 a9", 0
    ),
    "overlap": lambda real: (
        Game("a6", a7=(15, 20), a4=(6, 27))
        .kick("a7", 2)
        .wait(1.5, a4=(16, 27 if real else 13))
        .kick("a4", a4=(24, 28))
    ),
    "underlap": lambda real: (
        Game("a6", a7=(15, 25), a4=(6, 18))
        .kick("a7", 2)
        .wait(1.5, a4=(16, 16 if real else 31))
        .kick("a4", a4=(24, 16 if real else 31))
    ),
    "through_ball": lambda real: Game("a7", a7=(20, 10), a9=(34 if real else 26, 14)).kick(
        "a9", 1.2, a9=(44 if real else 35, 12)
    ),
    "first_time_passing": lambda real: chain(Game("a2"), "a6 a7 a9 a11 a8", 0.1 if real else 1),
    "outside_in": lambda real: Game("a9", a9=(5, 29), a11=(18, 0 if real else 24)).kick("a11", 2),
    "inside_out": lambda real: Game("a11", a11=(5, 0), a9=(20, 30), b5=(21, 30) if not real else FAR).kick(
        "a9", 2
    ),
    "ball_along_line": lambda real: Game("a4", a4=(-10, 31), a9=(12, 31 if real else 15)).kick("a9", 2),
    "triangle_on_side": lambda real: chain(
        Game("a7", a7=(0, 16), a9=(5, 28), a4=(-6, 26)), "a9 a4 a7" if real else "a9 a4 a6", 0.5
    ),
    "blind_side_run": lambda real: Game(
        "a7", a7=(15, 10), b2=(28, -8), b3=FAR, a9=(26, -12 if real else -4)
    ).kick("a9", 1.5, a9=(38, -9)),
    "decoy_run": lambda real: Game("a6", a9=(10, 10), a11=(12, 7), b6=(13, 7)).kick(
        "a9", 2, a11=(22, -2), b6=(23, -2) if real else (11, 10)
    ),
    "switch_of_play": lambda real: Game("a4").kick("a6", 1.5).wait(1).kick("a10" if real else "a9", 1.5),
    "long_switch": lambda real: Game("a4").kick("a10" if real else "a6", 2.5),
    "line_breaking_pass": lambda real: Game("a6", a11=(5, 0), **row("b", -8 if real else 12)).kick(
        "a11", 1.5
    ),
    "play_through_press": lambda real: chain(
        Game("a2", b11=(-28, 8), b9=(-14, 2) if real else (0, 30)), "a6 a9", 0.3
    ),
    "build_up_round_the_block": lambda real: chain(
        Game("a2", **row("a", 10), **row("b", 30)), "a3 a4 a5 a6 a7 a8" if real else "a3 a4 a5", 1
    ),
    "diagonal_third_man": lambda real: (
        Game("a11", a11=(5, 0), a8=(5, -15), a6=(-12, 0))
        .kick("a8", a11=(9, 4) if real else (5, 0), a6=(-8, -4))
        .kick("a6", a11=(13, 8) if real else (5, 0), a6=(-4, -8))
    ),
    "switch_centre": lambda real: (
        Game("a11", a11=(5, 0), a6=(-5, 0))
        .kick("a9", 1.5, a11=(12 if real else 5, 0))
        .kick("a6", 1.5, a11=(22 if real else 5, 0), a6=(2, 0))
    ),
    "hovo": lambda real: (
        Game("a11", a11=(12, 0), a6=(2, 0))
        .kick("a6", a11=(20 if real else 12, 0))
        .kick("a9", 1.5, a11=(32 if real else 12, 0))
    ),
    "spanish_with_pivot": lambda real: chain(
        Game("a2", a11=(10, 0), **row("b", -18 if real else 18)), "a4 a11", 1
    ),
    "spanish_four_zero": lambda real: Game("a2", a11=(-1 if real else 15, 0), **row("b", -4)).kick(
        "a11", 2.5, a11=(15, 0) if real else (30, 0)
    ),
    "reset_through_keeper": lambda real: Game("a2").kick("a1" if real else "a6").wait(1).kick("a3"),
    "keeper_long_ball": lambda real: Game("a1").kick("a11" if real else "a2", 3),
    "counter_attack": lambda real: won(a9=(25, 20)).wait(1 if real else 12).kick("a9", 2.5).wait(1).touch(),
    "high_win_and_shot": lambda real: shoot(won(a6=(32, 0)).wait(1.5 if real else 9)),
    "secure_the_ball": lambda real: chain(won(b11=(-14, 1)).wait(0.5), "a2 a3" if real else "a11 a9", 1),
    "counter_press": lambda real: lost(a11=(23, -4) if real else FAR, a9=(22, 0)).wait(3).touch(),
    "fall_back": lambda real: lost(**row("a", 10, 6)).wait(4, **row("a", -10 if real else 8, 6)).touch(),
    "cut_back": lambda real: Game("a9", a9=(50, 18) if real else (36, 18), a11=(41, 2)).kick("a11"),
    "cross_and_finish": lambda real: shoot(
        Game("a9", a9=(40, 28) if real else (30, 5), a11=(43, 2)).kick("a11", 1.4)
    ),
    "far_post_ball": lambda real: Game("a9", a9=(40, 22), a11=(47, -8 if real else 6)).kick("a11", 1.5),
    "lay_off_and_shot": lambda real: shoot(
        Game("a6", a11=(40, 0), a7=(33, 4)).kick("a11", 2).wait(0.2 if real else 3).kick("a7", 0.5)
    ),
    "solo_run": lambda real: shoot(Game("a9", a9=(5, 10) if real else (28, 10)).dribble((38, 5), 5)),
    "cut_inside_and_shoot": lambda real: shoot(Game("a9", a9=(30, 22)).dribble((38, 8 if real else 21), 3)),
    "rebound": lambda real: shoot(
        Game("a9", a9=(38, 2), a11=(42, -6)).kick("b1", 0.6).kick("a11", 0.5).wait(0.2 if real else 6)
    ),
    "high_press": lambda real: has_it(
        "b2", 3, **row("a", 25 if real else -10, 4) | {"a11": (36, -11), "a10": (33, -8)}
    ),
    "press_and_cover": lambda real: has_it("b6", 3, b6=(0, 0), a11=(-2, 0), a6=(-8, 0 if real else 9)),
    "touchline_trap": lambda real: (
        Game("b6", b6=(0, 10), b9=(0, 30), a9=(-2, 30), a7=(1, 28) if real else FAR)
        .kick("b9", 1.5)
        .wait(1)
        .kick("a9", 0.3)
        .wait(2)
        .touch()
    ),
    "double_team": lambda real: has_it("b6", 2, b6=(0, 0), a11=(-2, 0), a6=(1, 2 if real else 7)),
    "offside_trap": lambda real: (
        Game("b6")
        .wait(1.5, **({"a2": (-25, 8), "a3": (-25, -8), "a4": (-23, 25), "a5": (-23, -25)} if real else {}))
        .kick((-30, 0), 1.5)
        .call("offside_r")
        .call("free_kick_l", "a2", (-30, 0))
    ),
    "low_block": lambda real: has_it("b6", 5, b6=(-10, 0), **row("a", -30 if real else -12)),
    "defend_the_box": lambda real: has_it("b9", 3, b9=(-42, 28), **row("a", -44 if real else -30, 3)),
    "man_marking": lambda real: has_it(
        "b6",
        5,
        {"b11": (-40, 15), "a2": (-41, 15) if real else (-21, 0)},
        b6=(0, -5),
        b11=(-20, 0),
        a2=(-21, 0),
    ),
    "hold_up": lambda real: has_it(
        "b6", 3, {"b6": (-9, 0), "a11": (-13 if real else -4, 0)}, b6=(0, 0), a11=(-4, 0)
    ),
    "force_wide": lambda real: Game("b6", b6=(0, 12), b9=(0, 30), a11=(-2, 9 if real else 15)).kick(
        "b9", 1.5
    ),
    "cut_the_lane": lambda real: (
        Game("b6", b6=(10, 0), b11=(-25, 0), a6=(-8, 0 if real else 9), a11=FAR)
        .kick("a6", 1.5, a6=(-8, 0))
        .wait(2)
        .touch()
    ),
    "kick_off_back": lambda real: chain(
        restart("kick_off_l", "a11", a11=(0, 0)), "a6 a2" if real else "a9 a7", 1
    ),
    "kick_off_attack": lambda real: (
        restart("kick_off_l", "a11", a11=(0, 0)).kick("a6").wait(1 if real else 9).kick("a9", 3, a9=(22, 22))
    ),
    "build_from_back": lambda real: chain(
        restart("goal_kick_l", "a1"), "a2 a4 a7" if real else "a8 a4 a7", 0
    ),
    "long_goal_kick": lambda real: restart("goal_kick_l", "a1").kick("a11" if real else "a2", 3),
    "short_corner": lambda real: corner(a7=(46, 28) if real else (44, 3)).kick("a7"),
    "corner_into_box": lambda real: corner(a7=(44, 3) if real else (46, 28)).kick("a7"),
    "corner_to_edge": lambda real: corner(a7=(30 if real else 44, 3)).kick("a7", 2),
    "throw_in_return": lambda real: restart("kick_in_l", a9=(-5, 34)).kick("a7").kick("a9" if real else "a6"),
    "throw_down_the_line": lambda real: restart("kick_in_l", a9=(-5, 34), a7=(10, 30 if real else 15)).kick(
        "a7"
    ),
    "free_kick_into_box": lambda real: restart("free_kick_l", a9=(20, 25), a7=(42 if real else 25, 3)).kick(
        "a7", 2
    ),
    "direct_free_kick": lambda real: shoot(
        chain(restart("free_kick_l", a9=(32, 8), a7=(33, 2)), "" if real else "a7", 0)
    ),
    "one_pass_set_piece": lambda real: shoot(
        restart("free_kick_l", a9=(32, 8), a7=(33, 2)).kick("a7").wait(0.3 if real else 6)
    ),
    "penalty_kick": lambda real: shoot(restart("penalty_kick_l" if real else "free_kick_l", a9=(41.5, 0))),
    "dropped_ball_kept": lambda real: (
        Game("a9")
        .wait(1)
        .call("drop_ball")
        .call("play_on", "a9", (0, 20))
        .kick("a7" if real else "b7")
        .wait(2)
        .touch()
    ),
    "free_kick_wall": lambda real: restart(
        "free_kick_r", "b9", b9=(-30, 0), a2=(-39, 0.5), a3=(-39, -0.5 if real else -9)
    ).kick("b11"),
    "everyone_back_at_corner": lambda real: restart(
        "corner_kick_r", "b9", b9=(-52, 33), **row("a", -44 if real else -30, 3)
    ).kick("b11", 2),
    "press_the_goal_kick": lambda real: restart("goal_kick_r", "b1", **row("a", 30 if real else 10)).kick(
        "b2"
    ),
}


LIBRARY = load_playbook().plays


@pytest.mark.parametrize("play", LIBRARY, ids=lambda play: play.name)
def test_a_shipped_play_is_found_in_its_scene_and_not_in_the_near_one(play):
    assert [sighting.team for sighting in find(SCENES[play.name](True), play)][:1] == [0]
    assert not find(SCENES[play.name](False), play)


def test_each_play_says_what_it_is():
    assert len(LIBRARY) >= 40
    assert not [play.name for play in LIBRARY if not play.about.endswith(".")]
