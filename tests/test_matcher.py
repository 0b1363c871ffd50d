"""What a play means."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import ASH, LINE_UP, Game, shoot
from timelines import find

from playbook import casting
from playscribe import PlayscribeError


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


def test_alternative_steps_say_which_one_was_run():
    steps = "step one: a passes to b", "step on within 1 s: b passes to a", "or step shot: b shoots"
    text = play("a, b", *steps)
    assert [s.steps[1].name for s in find(passing("a2", "a6", "a2"), text)] == ["on"]
    assert [s.steps[1].name for s in find(shoot(passing("a6", "a9", a9=(40, 0))), text)] == ["shot"]
    assert not find(shoot(passing("a6", "a9", a9=(40, 0)).wait(3)), text)


@pytest.mark.parametrize(("passes", "taken"), [(1, []), (2, [2]), (4, [4]), (5, [4, 4])])
def test_a_repeated_step_takes_as_many_as_it_can(passes, taken):
    text = "play test:\n    step on 2..4 times within 1 s:\n        a team-mate passes to a team-mate"
    game = passing(*["a2", "a6", "a7", "a9", "a11", "a8"][: passes + 1])
    assert [len(sighting.steps[0].events) for sighting in find(game, text)] == taken


@pytest.mark.parametrize("first", ["a9", "a10"])
def test_steps_after_the_same_one_come_in_any_order(first):
    text = play(
        "a, b, left, right",
        "step one: a passes to b",
        "step l after one: left runs forward; left is in left_side",
        "step r after one: right runs forward; right is in right_side",
        "step two: b passes to a",
    )
    runs = [{"a9": (5, 26)}, {"a10": (5, -26)}][:: 1 if first == "a9" else -1]
    game = Game("a2").kick("a6").wait(1, **runs[0]).wait(1)
    assert find(game.wait(1, **runs[1]).wait(1).kick("a2"), text)
    assert not find(
        Game("a2").kick("a6").wait(1, **runs[0]).wait(1).kick("a2").wait(1).wait(1, **runs[1]), text
    )


def test_a_step_during_another_must_overlap_it():
    text = play("a, b, c", "step one: a passes to b", "step run during one: c sprints")
    assert casts(find(Game("a2").wait(3).kick("a6", a9=(8, 26)), text)) == [("a2", "a6", "a9")]
    assert not find(Game("a2").wait(1, a9=(8, 26)).wait(2).kick("a6"), text)


def test_a_lasting_state_is_one_sighting_for_as_long_as_it_holds():
    def game(seconds):
        return Game("a6").wait(1).wait(0.1, a9=(45, 0)).wait(seconds).wait(0.1, a9=(0, 26)).wait(3)

    text = play("a", "step one for 2 s: a is in box")
    [sighting] = find(game(6), text)
    assert (sighting.start, sighting.end) == (12, 70)
    assert not find(game(1.5), text)


@pytest.mark.parametrize(
    ("clause", "holds"),
    [
        ("at least 2 opponents are within 5 m of b", True),
        ("at least 3 opponents are within 5 m of b", False),
        ("at most 1 opponent is within 5 m of b", False),
        ("exactly 2 opponents are close to b and b is not the keeper", False),
        ("at least 90% of team-mates are in own_half", True),
        ("a team-mate is within 1 m of b", False),
        ("more opponents than team-mates are within 5 m of b", True),
        ("more team-mates than opponents are within 5 m of b", False),
        ("at least 2 team-mates try to run_deep", False),
        ("at least 1 team-mate tries to run_deep", True),
        ("b does not try to run_deep", True),
        ("b is in box or b is under pressure", True),
        ("b is not under pressure", False),
        ("b is in box or own_half", True),
        ("b is in x 4 m..6 m, y -16 m..-14 m from the ball", True),
        ("b is in x -6 m..-4 m, y -16 m..-14 m from a", False),
        ("b is within 1 m of x 42.5 m, y 19 m", True),
        ("b is at least 40 m behind the offside line", True),
        ("b is at least 55 m behind the offside line", False),
        ("b is left of a and b is outside a", True),
        ("the ball moves at least 14 m left", True),
        ("the ball moves at least 7 m forward", False),
        ("the ball is within 1 m of b at the end", True),
        ("the distance from b to their goal is below the distance from a to their goal", True),
        ("our width is above 45 m and our length is below 30%", True),
        ("our keeper is in own_box and their keeper is not in own_box", True),
        ("our phase is build_up", True),
        ("a has the ball and we have the ball", True),
        ("b has the ball", False),
    ],
)
def test_states(clause, holds):
    game = Game("a6", b6=(-8, 15), b7=(-10, 17), b11=(-5, 10)).kick("a7")
    text = play("a, b", f"step one: a passes to b; {clause}")
    assert bool(find(game, text, [("a9", "run_deep", 0.9)])) is holds


def test_a_negated_event_looks_back_to_the_step_before():
    text = play("a, b", "step one: a passes to b", "step two: b passes to a; no opponent touches the ball")
    assert find(passing("a2", "a6", "a2"), text)
    assert not find(passing("a2", "a6").kick("b11", 0.4).kick("a6", 0.4).kick("a2"), text)


PRESS = ("opponents x, y", "step one: x passes to y; y is unmarked", "step two within 2 s: a wins the ball")


def test_a_defensive_play_needs_no_when_and_belongs_to_the_defenders():
    game = Game("b2").kick("b6").wait(0.5).kick("a6", 1).wait(2).touch()
    [sighting] = find(game, play("a", *PRESS))
    assert (sighting.team, sighting.roles, sighting.ended) == (
        0,
        {"a": "a6", "x": "b2", "y": "b6"},
        "succeeded",
    )


def test_a_play_goes_on_across_a_turnover_that_it_names():
    game = Game("b2").kick("b6").wait(0.5).kick("a6", 1).wait(2).kick("a7")
    assert casts(find(game, play("a, b", *PRESS, "step three: a passes to b"))) == [("a6", "a7", "b2", "b6")]


def test_a_picture_may_have_broken_up_just_before_the_kick():
    text = play("a, b, c", "when free_kick", "picture: c is in box", "step one: a passes to b")

    def game(pause):
        return Game("a6", "free_kick_l", a9=(45, 0)).wait(2).wait(0.2, a9=(30, 0)).wait(pause).kick("a7")

    assert casts(find(game(1), text)) == [("a6", "a7", "a9")]
    assert not find(game(3), text)


def lose(game):
    return game.wait(0.3).kick("b6", 0.5).wait(2).touch()


@pytest.mark.parametrize(
    ("line", "then", "ended"),
    [
        ("", lambda game: game.wait(9), "succeeded"),
        ("", lose, "failed"),
        ("succeeds when c shoots", lambda game: game.wait(9), "completed"),
        ("succeeds when c shoots", shoot, "succeeded"),
        ("timeout 6 s\n    succeeds when c shoots", lambda game: game.wait(9), "timed_out"),
        ("completes when they have the ball", lose, "completed"),
        ("fails when c dribbles", lambda game: game.dribble((20, 0), 2), "failed"),
    ],
)
def test_a_sighting_says_how_it_ended(line, then, ended):
    game = then(passing("a2", "a6", "a9", a9=(40, 0)))
    assert [sighting.ended for sighting in find(game, f"{TWO_PASSES}    {line}")] == [ended]


def test_a_timeout_or_an_abort_cuts_a_play_short():
    game = passing("a2", "a6", "a7")
    assert not find(game, f"{TWO_PASSES}    timeout 2 s")
    [miss] = find(game, f"{TWO_PASSES}    aborts when the ball is not in y 35%..65%", near_misses=True)
    assert (miss.ended, miss.broke_at, [step.name for step in miss.steps]) == ("aborted", "two", ["one"])


def test_tried_and_broken_up_differs_from_never_tried():
    cut_out = Game("a2", b6=(-12, 9)).kick("a6").wait(0.5).kick("b6", 0.6).wait(2).touch()
    [miss] = find(cut_out, TWO_PASSES, near_misses=True)
    assert (miss.ended, miss.broke_at) == ("broken_up", "two")
    assert not find(passing("a2", "a6").wait(9), TWO_PASSES, near_misses=True)


def test_a_play_can_be_limited_to_leagues():
    found = [
        find(passing("a2", "a6", "a7"), f"{TWO_PASSES}    leagues {name}") for name in ("robocup-2d", "msl")
    ]
    assert list(map(len, found)) == [1, 0]


def test_eleven_loose_roles_get_their_best_players():
    places = "; ".join(
        f"r{n} is within 20 m of x {x + 52.5} m, y {34 - y} m" for n, (x, y) in enumerate(ASH, 1)
    )
    nearer = places.replace("20 m of", "9 m of")
    text = play(", ".join(f"r{n}" for n in range(1, 12)), f"step one: r2 passes to r6; {places}; {nearer}")
    assert casts(find(passing("a2", "a6"), text)) == [tuple(f"a{n}" for n in range(1, 12))]


def test_an_end_condition_does_not_cost_a_play_that_another_cast_would_make():
    game = Game("a2", a9=(2, 26), a10=(30, -26)).kick("a6")
    text = play("a, b, c", "step one: a passes to b; c is in their_half", "fails when c is in x 0%..60%")
    assert casts(find(game, text)) == [("a2", "a6", "a10")]


def test_success_is_watched_from_the_end_of_the_last_step():
    text = play("a, b", "step one: a passes to b", "succeeds when the ball is in box")
    assert [s.ended for s in find(Game("a11", a11=(40, 0)).kick("a6", 2).wait(7), text)] == ["completed"]


def test_the_reception_that_ended_a_step_is_not_new_in_the_next():
    text = play("a, b", "step one: a passes to b", "step two within 0.2 s for 1 s: no team-mate receives")
    assert find(passing("a2", "a6").wait(2), text)


def test_a_play_that_is_too_loose_to_search_is_refused(monkeypatch):
    monkeypatch.setattr(casting, "MOST_ATTEMPTS", 0)
    with pytest.raises(PlayscribeError, match="`test` can happen in too many ways"):
        find(passing("a2", "a6", "a7"), TWO_PASSES)
