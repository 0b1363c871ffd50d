"""However a game is turned, mirrored, measured or saved, its facts are the same."""

import tempfile
from dataclasses import astuple
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sources import saved

import playscribe
from engine.episodes import find_episodes
from engine.readers import SAMPLE, read_log
from engine.situation.formations import find_formations
from engine.timeline import Timeline
from explain.fact_reporting import FactReporter


@cache
def positions():
    """The sample's first 100 seconds, on a grid that every unit and origin below keeps exactly."""
    match = read_log(SAMPLE)
    places = np.concatenate([match.positions, match.ball[:, None]], axis=1)[:1000].astype(float)
    places = np.round(places * 256) / 256
    return pl.DataFrame(
        {
            "time": np.repeat(match.time[:1000], 23),
            "team": [*(match.teams[player.team] for player in match.players), "ball"] * 1000,
            "player": [*(player.id for player in match.players), None] * 1000,
            "x": places[..., 0].ravel(),
            "y": places[..., 1].ravel(),
        }
    )


def facts(log, side=1, **options):
    """With left and right exchanged if `side` is -1."""
    match = read_log(log, options)
    episodes = find_episodes(match)
    reporter = FactReporter(Timeline(match, episodes, None, None))
    actions = [action for episode in episodes for action in reporter.actions(episode)]
    return {
        "score": match.score,
        "episodes": [(e.team, e.start, e.end, e.opening, e.outcome) for e in episodes],
        "actions": [astuple(action)[:9] for action in actions],
        "left": [action.y * side > 0 for action in actions if abs(action.y) > 0.1],
        "free": [action.situation.free_team_mates for action in actions if action.situation],
        "states": [(reporter.possession(e), reporter.phases(e)) for e in episodes],
        "formations": [each.usual.name for each in find_formations(match, episodes)],
    }


@cache
def plain_facts():
    found = facts(positions())
    assert (found["score"], len(found["formations"])) == ((0, 1), 6)
    assert len(found["actions"]) > 50
    return found


@pytest.mark.parametrize("size", [(1920, 1080), (1280, 720), (1050, 680)])
def test_pixels_are_not_taken_for_a_unit_of_length(size):
    pixels = positions().with_columns(
        x=(pl.col("x") / 105 + 0.5) * size[0], y=(pl.col("y") / 68 + 0.5) * size[1]
    )
    slowed = pixels.with_columns(pl.col("time") * 2)  # to the pace of people
    with pytest.raises(playscribe.PlayscribeError, match="--corners"):
        read_log(slowed)
    assert read_log(slowed, {"corners": (0, 0, *size)}).score == (0, 1)


def test_a_clock_in_minutes_is_not_taken_for_seconds():
    with pytest.raises(playscribe.PlayscribeError, match="check that time is in seconds"):
        read_log(positions().with_columns(pl.col("time") / 60))


@given(
    turned=st.booleans(),
    mirrored=st.booleans(),
    flip_y=st.booleans(),
    corner=st.booleans(),
    unit=st.sampled_from([1, 100]),
    european=st.booleans(),
    seed=st.none() | st.integers(0, 9),
)
def test_the_facts_do_not_depend_on_how_the_game_was_saved(
    turned, mirrored, flip_y, corner, unit, european, seed
):
    turn, mirror = 1 - 2 * turned, 1 - 2 * mirrored
    table = positions().with_columns(
        x=(pl.col("x") * turn + 52.5 * corner) * unit, y=(pl.col("y") * turn * mirror + 34 * corner) * unit
    )
    if seed is not None:  # the first row stays, because it names the first team
        table = pl.concat([table[:1], table[1:].sample(fraction=1, shuffle=True, seed=seed)])
    text = (
        table.write_csv(separator=";", decimal_comma=True, line_terminator="\r\n")
        if european
        else table.write_csv()
    )
    with tempfile.TemporaryDirectory() as folder:
        found = facts(
            saved(Path(folder), "\ufeff" * european + text), mirror * (1 - 2 * flip_y), flip_y=flip_y
        )
    assert found == plain_facts()
