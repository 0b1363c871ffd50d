"""Each shipped play, in a scene that shows it and one that differs in what makes it that play."""

import pytest
from scripted import Game
from timelines import find

from playbook.loading import load_playbook

RUNNING = [("a9", "run_deep", 0.9)]


def shoot(game):
    return game.kick((53, 3), 0.6).call("goal_l")


# Each scene takes True for the play itself.
SCENES = {
    "one_two": lambda real: (
        Game("a6", a6=(0, 0), a7=(6, 8), b6=(2, 0))
        .kick("a7", 0.6)
        .kick("a6", 1.4, a6=(13, 0) if real else (-3, 0))
    ),
    "third_man_run": lambda real: (
        Game("a6", a7=(0, 5)).kick("a7").wait(0.3 if real else 3).kick("a9", 2, a9=(16, 22))
    ),
    "up_back_through": lambda real: (
        Game("a6", a11=(5, 0), a7=(-4, 8) if real else (9, 8), a9=(20, 20))
        .kick("a11")
        .kick("a7")
        .kick("a9", 1.5)
    ),
    "overlap": lambda real: (
        Game("a6", a7=(15, 20), a4=(6, 27))
        .kick("a7", 2)
        .wait(1.5, a4=(16, 27 if real else 13))
        .kick("a4", a4=(24, 28))
    ),
    "through_ball": lambda real: Game("a7", a7=(20, 10), a9=(34, 14)).kick(
        "a9", 1.2, a9=(44, 12) if real else (35, 14)
    ),
    "cut_back": lambda real: Game("a9", a9=(50, 18) if real else (36, 18), a11=(41, 2)).kick("a11"),
    "cross_and_finish": lambda real: shoot(
        Game("a9", a9=(40, 28) if real else (30, 5), a11=(43, 2)).kick("a11", 1.4)
    ),
    "lay_off_and_shot": lambda real: shoot(
        Game("a6", a11=(40, 0), a7=(33, 4)).kick("a11", 2).wait(0.2 if real else 3).kick("a7", 0.5)
    ),
    "solo_run": lambda real: shoot(Game("a9", a9=(5, 10) if real else (28, 10)).dribble((38, 5), 5)),
    "switch_of_play": lambda real: Game("a4").kick("a6", 1.5).wait(1).kick("a10" if real else "a9", 1.5),
    "counter_attack": lambda real: (
        Game("b6", a9=(25, 20)).kick("a6", 2).wait(1 if real else 12).kick("a9", 2.5).wait(1).touch()
    ),
    "reset_through_keeper": lambda real: Game("a2").kick("a1" if real else "a6").wait(1).kick("a3"),
    "short_corner": lambda real: (
        Game("a9", "corner_kick_l", a9=(52, 33), a7=(46, 28) if real else (44, 3)).wait(1).kick("a7")
    ),
    "corner_into_box": lambda real: (
        Game("a9", "corner_kick_l", a9=(52, 33), a7=(44, 3) if real else (46, 28)).wait(1).kick("a7")
    ),
    "throw_in_return": lambda real: (
        Game("a9", "kick_in_l", a9=(-5, 34)).wait(1).kick("a7").kick("a9" if real else "a6")
    ),
    "one_pass_set_piece": lambda real: shoot(
        Game("a9", "free_kick_l", a9=(32, 8), a7=(33, 2)).wait(1).kick("a7").wait(0.3 if real else 6)
    ),
    "build_from_back": lambda real: (
        Game("a1", "goal_kick_l").wait(1).kick("a2" if real else "a8").kick("a4").kick("a7")
    ),
}


@pytest.mark.parametrize("name", [play.name for play in load_playbook().plays])
def test_a_shipped_play_is_found_in_its_scene_and_not_in_the_near_one(name):
    found = [
        [sighting.play.name for sighting in find(SCENES[name](real), intentions=RUNNING)]
        for real in (True, False)
    ]
    assert name in found[0]
    assert name not in found[1]
