"""What a play means."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import LINE_UP, Game
from timelines import find


def play(roles, *steps, head=""):
    """Each step is `heading: clause; clause`."""
    blocks = [step.replace(": ", ":\n        ").replace("; ", "\n        ") for step in steps]
    return f"{head}\nplay test:\n    roles {roles}\n" + "".join(f"    {block}\n" for block in blocks)


def passing(*players, pause=0.5, **places):
    game = Game(players[0], **places)
    for player in players[1:]:
        game.wait(pause).kick(player)
    return game


def casts(sightings):
    return [tuple(sighting.roles.values()) for sighting in sightings]


TWO_PASSES = play("a, b, c", "step one: a passes to b", "step two within 1 s: b passes to c")


def test_overlapping_sightings_are_all_listed():
    assert casts(find(passing("a2", "a6", "a7", "a9"), TWO_PASSES)) == [
        ("a2", "a6", "a7"),
        ("a6", "a7", "a9"),
    ]


@given(st.lists(st.sampled_from(["a2", "a6", "a7", "a8"]), min_size=2, max_size=9))
def test_two_passes_are_found_wherever_three_different_players_make_them(players):
    chain = [players[0], *(b for a, b in pairwise(players) if a != b)]
    expected = [three for three in zip(chain, chain[1:], chain[2:], strict=False) if len(set(three)) == 3]
    assert casts(find(passing(*chain), TWO_PASSES)) == expected


def test_within_runs_from_the_reception_and_earns_half_credit_on_its_bound():
    credits = [
        [s.steps[1].credit for s in find(passing("a2", "a6", "a7", pause=p), TWO_PASSES)]
        for p in (0.3, 1, 1.5)
    ]
    assert credits == [[pytest.approx(1, abs=0.01)], [pytest.approx(0.5)], []]


def test_the_score_falls_as_a_distance_nears_and_passes_its_bound():
    near = play("a, b", "step one: a passes to b; b is within 10 m of a")
    scores = [
        [s.score for s in find(passing("a6", "a7", a6=(0, 0), a7=(0, gap)), near)] for gap in (5, 9, 10, 13)
    ]
    assert 1 >= scores[0][0] > scores[1][0] > scores[2][0] >= 0.5
    assert scores[3] == []


def test_one_clear_failure_sinks_a_play_however_well_the_rest_fit():
    clauses = "; ".join(["a passes to b", *["a is in own_half"] * 20])
    assert find(passing("a2", "a6"), play("a, b", f"step one: {clauses}"))
    assert not find(passing("a2", "a6"), play("a, b", f"step one: {clauses}; b is in box"))


@pytest.mark.parametrize(
    ("passer", "winger", "mirrored"),
    [("a6", "a9", False), ("a6", "a10", True), ("b6", "b9", False), ("b6", "b10", True)],
)
def test_places_are_as_the_team_sees_them_and_tried_mirrored(passer, winger, mirrored):
    [sighting] = find(passing(passer, winger), play("a, b", "step one: a passes to b; b is in left_side"))
    assert sighting.mirrored is mirrored


def test_a_play_is_mirrored_as_a_whole():
    across = play("a, b", "step one: a passes to b; a is in left_side; b is in right_side")
    assert find(passing("a10", "a9"), across)
    assert not find(passing("a4", "a9"), across)


def test_a_place_beside_a_pass_is_judged_at_the_kick():
    def game():
        return Game("a6", a9=(-5, 20)).kick("a9", 2, a9=(10, 20))

    assert find(game(), play("a, b", "step one: a passes to b; b is in own_half"))
    assert not find(game(), play("a, b", "step one: a passes to b; b is in their_half"))


def test_a_condition_beside_a_tactic_is_judged_at_its_kick():
    lay_off = play("a, b", "step one: a lays_off to b; b is unmarked")

    def game(marker_from, marker_to):
        return Game("a2", b7=marker_from).kick("a6").wait(1, b7=marker_to).kick("a7")

    assert casts(find(game(LINE_UP["a7"], (-2, 15)), lay_off)) == [("a6", "a7")]
    assert not find(game((-2, 15), LINE_UP["a7"]), lay_off)


def test_a_step_with_no_event_waits_for_its_state():
    arrive = play("a, b", "step one: a passes to b", "step two within 2 s: b is in final_third")
    [sighting] = find(Game("a6", a9=(10, 20)).kick("a9").dribble((25, 20), 2), arrive)
    assert 20 <= sighting.steps[1].start <= 26
    assert not find(Game("a6", a9=(10, 20)).kick("a9").dribble((25, 20), 8), arrive)


def test_other_things_may_happen_between_steps_but_not_a_turnover():
    later = play("a, b, c", "step one: a passes to b; a is the keeper", "step two: c shoots")
    assert casts(
        find(passing("a1", "a2", "a6", "a9", a9=(40, 0)).kick((53, 3), 0.6).call("goal_l"), later)
    ) == [("a1", "a2", "a9")]
    lost = passing("a1", "a2", "b6", "b7", "b8", "a9", a9=(40, 0)).kick((53, 3), 0.6).call("goal_l")
    assert not find(lost, later)


def test_a_role_off_the_ball_goes_to_whoever_fits_and_brings_its_probability():
    decoy = play("a, b, runner", "step one: a passes to b; runner tries to run_deep")
    intentions = [
        ("a9", "run_deep", 0.6),
        ("a10", "run_deep", 0.9),
        ("a7", "run_deep", 1),
        ("b9", "run_deep", 1),
    ]
    [sighting] = find(passing("a6", "a7"), decoy, intentions)
    assert (sighting.roles["runner"], sighting.steps[0].credit) == ("a10", pytest.approx(0.9))
    assert not find(passing("a6", "a7"), decoy, [("a9", "run_deep", 0.1)])


def test_a_maybe_step_is_used_if_it_fits_and_costs_nothing_if_not():
    text = play(
        "a, b, c", "step one: a passes to b; a is the keeper", "maybe step two within 1 s: b passes to c"
    )
    [alone], [longer] = find(passing("a1", "a2"), text), find(passing("a1", "a2", "a6"), text)
    assert (list(alone.roles), list(longer.roles)) == (["a", "b"], ["a", "b", "c"])
    assert alone.score == longer.score


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("", ["a9", "a7"]),
        ("when corner", ["a9"]),
        ("when open_play", ["a7"]),
        ("when throw_in", []),
        ("when corner or open_play", ["a9", "a7"]),
    ],
)
def test_when_says_where_a_play_may_begin(when, expected):
    game = Game("a9", "corner_kick_l", a9=(52, 33), a7=(45, 30)).wait(1).kick("a7").wait(0.5).kick("a6", 3)
    assert [s.roles["a"] for s in find(game, play("a, b", when, "step one: a passes to b"))] == expected


def test_a_starting_picture_can_bind_many_roles():
    picture = "step picture: a is the keeper; b is in left_side; c is in right_side; "
    picture += "d is in left_side; b is behind d"
    game = Game("a1", "goal_kick_l").wait(1).kick("a4")
    [sighting] = find(game, play("a, b, c, d", "when goal_kick", picture, "step kick: a passes to b"))
    assert (sighting.roles["a"], sighting.roles["b"], sighting.roles["d"] in ("a7", "a9")) == (
        "a1",
        "a4",
        True,
    )


def test_unseen_is_not_false_but_an_unseen_player_takes_no_open_role():
    marked = play("a, b", "step one: a passes to b; b is under pressure")
    [sighting] = find(passing("a6", "a7"), marked, unseen=[f"b{n}" for n in range(1, 12)])
    assert sighting.steps[0].credit == 0.5
    assert not find(
        passing("a6", "a7"), play("a, b, c", "step one: a passes to b; c is in box"), unseen=["a9"]
    )


def test_a_play_that_broke_off_is_a_near_miss():
    text = play(
        "a, b, c", "step one: a passes to b", "step two within 1 s: b passes to c", "step three: c shoots"
    )
    assert not find(passing("a2", "a6", "a7"), text)
    assert [miss.broke_at for miss in find(passing("a2", "a6", "a7"), text, near_misses=True)] == ["three"]


def test_a_state_between_two_steps_does_not_stretch_their_time_limits():
    steps = (
        "step one: a passes to b",
        "step two within 1 s: b is in own_half",
        "step three within 1 s: b passes to a",
    )
    [sighting] = find(passing("a2", "a6", "a2", pause=1.5), play("a, b", *steps))
    assert sighting.steps[2].start - sighting.steps[1].end <= 10
    assert not find(passing("a2", "a6", "a2", pause=9), play("a, b", *steps))


def test_a_step_of_two_events_ends_with_the_later():
    text = play("a, b, c", "step one: a passes to b; b passes to c", "step two within 0.5 s: c receives")
    assert casts(find(passing("a2", "a6", "a7", pause=0.2), text)) == [("a2", "a6", "a7")]
    assert not find(passing("a2", "a6", "a7", pause=2), text)


def test_one_event_cannot_make_two_steps():
    text = play("a", "step one: a receives", "step two: a is in own_half", "step three: a receives")
    assert not find(passing("a2", "a6"), text)
    assert find(passing("a2", "a6", "a2", "a6"), text)


def test_a_set_piece_may_begin_with_the_reception_of_the_restart():
    game = Game("a9", "corner_kick_l", a9=(52, 33), a7=(45, 30)).wait(1).kick("a7").kick("a6", 3).kick("a2")
    assert casts(find(game, play("a, b", "when corner", "step one: a lays_off to b"))) == [("a7", "a6")]
