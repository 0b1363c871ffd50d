"""What was not seen stays unseen, and nothing is invented across it."""

import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import LINE_UP, Game, goal_game
from sources import polars_table

import playscribe
from engine.episodes import find_episodes
from engine.readers import read_log

TIME, TEAM, PLAYER = pl.col("time"), pl.col("team"), pl.col("player")
BALL = TEAM == "ball"
GOAL = polars_table(goal_game())
LONG_PASS = polars_table(Game("a6").dribble((-12, 0), 1).kick("a9", 4).dribble((2, 26), 1))


def passes(table):
    match = read_log(table)
    actions = (action for episode in find_episodes(match) for action in episode.actions)
    return [(match.players[a.player].id, match.players[a.to].id) for a in actions if a.to is not None]


def restarts(table):
    return [spell.opening for spell in read_log(table).spells]


def changed(table, rows, **values):
    return table.with_columns(
        pl.when(rows).then(pl.lit(value)).otherwise(pl.col(name)).alias(name)
        for name, value in values.items()
    )


def during(first, last):
    return TIME.is_between(first - 0.01, last + 0.01)


GAP = BALL & during(1.6, 4.7)
WAYS_TO_MISS_THE_BALL = {
    "no rows": LONG_PASS.filter(~GAP),
    "empty frames": LONG_PASS.filter(~during(1.6, 4.7)),
    "null": changed(LONG_PASS, GAP, x=None, y=None),
    "zero": changed(LONG_PASS, GAP, x=0.0, y=0.0),
    "minus one": changed(LONG_PASS, GAP, x=-1.0, y=-1.0),
    "underground": changed(LONG_PASS.with_columns(z=0.1), GAP, x=0.0, y=0.0, z=-10.0),
    "far away": changed(LONG_PASS, GAP, x=-999.0, y=-999.0),
}


@pytest.mark.parametrize("way", WAYS_TO_MISS_THE_BALL)
def test_no_pass_is_invented_across_an_unseen_ball(way):
    assert passes(LONG_PASS) == [("6", "9")]
    assert np.flatnonzero(~read_log(WAYS_TO_MISS_THE_BALL[way]).ball_seen).tolist() == list(range(15, 47))
    assert passes(WAYS_TO_MISS_THE_BALL[way]) == []


def test_no_pass_is_invented_while_no_player_is_seen():
    assert passes(LONG_PASS.filter(BALL | ~during(1.6, 4.7))) == []


def test_a_ball_that_turns_out_of_view_may_have_been_played_by_anyone():
    turning = polars_table(
        Game("a6", a7=(-15, 15)).dribble((-12, 0), 1).kick("a7").kick("a9").dribble((2, 26), 1)
    )
    assert passes(turning.filter(~(BALL & during(1.7, 2.6)))) == []
    assert passes(LONG_PASS.filter(~(BALL & during(2, 2.9)))) == [("6", "9")]


@given(time=st.integers(28, 100), frames=st.integers(1, 4), player=st.sampled_from(["b2", "b4", "a3", "a10"]))
def test_a_ball_that_jumps_to_a_player_and_back_gives_him_no_touch(time, frames, player):
    x, y = map(float, LINE_UP[player])
    table = changed(GOAL, BALL & during(time / 10, (time + frames - 1) / 10), x=x, y=y)
    match = read_log(table)
    touched = {match.players[hold.player] for episode in find_episodes(match) for hold in episode.holds}
    assert match.players[list(LINE_UP).index(player)] not in touched
    assert restarts(table) == restarts(GOAL)


def test_a_player_with_a_new_id_does_not_pass_to_himself():
    table = polars_table(Game("a6").dribble((0, 0), 4).kick("a9").dribble((2, 26), 1))
    assert passes(changed(table, (TEAM == "Ash") & (PLAYER == "6") & (TIME > 2), player="31")) == [
        ("31", "9")
    ]


def test_a_player_whose_id_is_lost_for_a_while_is_still_himself():
    table = changed(GOAL, (TEAM == "Ash") & PLAYER.is_in(["7", "9"]) & during(4, 8), player=None)
    assert np.allclose(read_log(table).positions, read_log(GOAL).positions)
    assert passes(table) == passes(GOAL)


@pytest.mark.parametrize("ids", ["none", "a new one every two seconds"])
def test_players_known_only_by_team_are_followed(ids):
    table = GOAL.filter(TIME < 9.95).with_columns(pl.col("y") + 0.01)
    renumbered = table.with_columns(player=PLAYER + "-" + (TIME // 2).cast(pl.String))
    match = read_log(table.drop("player") if ids == "none" else renumbered)
    assert not any(player.identified for player in match.players)
    assert (len(match.players), match.keepers.sum(), match.score) == (22, 2, (1, 0))
    assert sum(action.to is not None for action in find_episodes(match)[0].actions) == 3


def test_substitutes_and_a_red_card():
    replaced = changed(GOAL, (TEAM == "Ash") & (PLAYER == "2") & (TIME > 12), player="12")
    bench = GOAL.filter(BALL).with_columns(team=pl.lit("Beech"), player=pl.lit("15"), x=10.0, y=-37.0)
    table = pl.concat([replaced.filter(~((TEAM == "Beech") & (PLAYER == "3") & (TIME > 15))), bench])
    match = read_log(table)
    assert [len(match.squad(team)) for team in (0, 1)] == [12, 11]
    assert [match.seen[-1, match.squad(team)].sum() for team in (0, 1)] == [11, 10]
    assert passes(table) == passes(GOAL)


@pytest.mark.parametrize("rate", [25, 29.97, 50, 5])
def test_any_rate_gives_the_same_passes(rate):
    times = np.arange(0.1, 10.5, 1 / rate)
    table = pl.concat(
        pl.DataFrame(
            {"time": times.round(3), "team": team, "player": player}
            | {axis: np.interp(times, rows["time"], rows[axis]) for axis in "xy"}
        )
        for (team, player), rows in GOAL.group_by("team", "player", maintain_order=True)
    )
    assert passes(table) == [("11", "6"), ("6", "7"), ("7", "9")]


def test_a_warm_up_before_the_kick_off_is_not_play():
    game = Game("a2").kick("a3").wait(0.5).kick("a6").wait(0.5).kick("a7").call("kick_off_l", "a11")
    table = polars_table(game.kick("a6").wait(0.5).kick("a9").wait(1))
    assert (restarts(table), passes(table)) == (["kick_off"], [("11", "6"), ("6", "9")])


def test_a_ball_that_is_carried_back_after_a_goal_is_not_in_play():
    game = Game("a9", a9=(36, 4)).dribble((40, 4), 1).kick((54, 0), 0.7).wait(3, b2=(54, 0), a9=(-2, 20))
    game.holder = "b2"
    game.dribble((30, 0), 6).kick((0, 0), 4, b11=(0.5, 0)).wait(4)
    game.holder = "b11"
    match = read_log(polars_table(game.kick("b6").wait(1)))
    assert (match.score, [spell.opening for spell in match.spells]) == ((1, 0), ["open_play", "kick_off"])


def test_a_ball_overhead_is_not_touched():
    table = polars_table(Game("a6", b6=(-8.5, 13)).dribble((-15, 1), 1).kick("b6").kick((10, 13)).wait(0.1))
    touches = lambda table: [hold.team for hold in find_episodes(read_log(table))[0].holds]  # noqa: E731
    assert touches(table) == [0, 1]
    assert touches(changed(table.with_columns(z=0.1), BALL & (TIME > 1.5), z=6.0)) == [0]


@pytest.mark.parametrize(
    ("out", "call", "taker", "at", "kind"),
    [
        ((30, 36), "kick_in_r", "b4", (30, 34), "throw_in"),
        ((54, 20), "corner_kick_l", "a7", (52, 33.5), "corner"),
        ((54, 20), "goal_kick_r", "b1", (47, 6), "goal_kick"),
        (None, "free_kick_l", "a7", (30, 12), "free_kick"),
        (None, "penalty_kick_l", "a7", (41.5, 0), "penalty"),
    ],
)
def test_a_restart_is_named_from_the_positions(out, call, taker, at, kind):
    game = Game("a9", a9=(26, 22), b2=(30, 5), b3=(30, -5), b4=(30, -20), b5=(25, 10)).dribble((30, 20), 1)
    game = (game.kick(out) if out else game).call(call, taker, at).wait(4).kick((20, 0), 2)
    assert [(s.opening, s.team) for s in read_log(polars_table(game)).spells[1:]] == [
        (kind, int(taker > "b"))
    ]


@pytest.mark.parametrize(
    "missing",
    [(TEAM == "Ash") & (PLAYER == "9") & (TIME > 6), ~BALL & during(6, 10)],
    ids=["scorer", "everyone"],
)
def test_a_goal_by_a_player_who_was_not_seen_has_no_scorer(missing):
    game = playscribe.explain(GOAL.filter(~missing), episode=1)
    assert (game.score, game.episodes[0].outcome, game.episodes[0].scorer) == ((1, 0), "goal", None)
    assert json.loads(game.to_json())["episodes"][0]["intentions"]


@pytest.mark.parametrize(
    "missing",
    [BALL & during(9.9, 42.9), ~BALL & during(41, 43), BALL & during(9.3, 20)],
    ids=["the kick-off's ball", "the kick-off's players", "the shot"],
)
def test_a_goal_counts_though_some_of_it_or_its_kick_off_is_missed(missing):
    game = Game("a9", a9=(20, 4)).dribble((38, 4), 9).kick((53.5, 1), 0.7).wait(1).call("kick_off_r", "b11")
    table = polars_table(game.wait(29).kick("b6", 1.5).wait(1).kick("b7").wait(1))
    assert read_log(table.filter(~missing)).score == (1, 0)


def test_a_ball_that_the_provider_calls_alive_makes_no_free_kick_by_being_unseen():
    table = polars_table(Game("a6").dribble((-12, 0), 1).wait(10).kick("a9").wait(0.1))
    table = changed(table.with_columns(ball_state=pl.lit("alive")), TIME > 12, ball_state="dead")
    assert restarts(table.filter(~(BALL & during(1.2, 11)))) == ["open_play", "open_play"]


def test_a_height_in_centimetres_beside_places_in_metres():
    assert passes(GOAL.with_columns(z=11.0)) == passes(GOAL)
