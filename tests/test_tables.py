"""Tables as people save them."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import Game, as_table, goal_game

import playscribe
from engine.episodes import find_episodes
from engine.readers import read_log
from engine.table_options import TableOptions

ROWS = list(goal_game().rows())
CLEAN = as_table(ROWS)


def read(text, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.csv")
        path.write_bytes(text.encode())
        return read_log(path, TableOptions(**options))


def assert_same_as_clean(match):
    clean = read(CLEAN)
    assert (match.teams, match.players, match.spells) == (clean.teams, clean.players, clean.spells)
    assert np.allclose(match.positions, clean.positions, atol=1e-3)
    assert np.allclose(match.ball, clean.ball, atol=1e-3)
    assert match.notes == clean.notes


SPELLINGS = {
    "European spreadsheet": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "no last line end": CLEAN.rstrip(),
    "title and empty rows": "Ash v Beech, first half\n\n" + CLEAN.replace("\n", "\n\n,,,,\n", 40),
    "headings with units": as_table(ROWS, "Time (s),TEAM,Player,X [m],Y [m]"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.splitlines()),
    "other order and extra columns": as_table(
        [(y, x, "n", p, t, time) for time, t, p, x, y in ROWS], "y,x,z,player,team,time"
    ),
    "BALL": CLEAN.replace("ball", "BALL"),
    "a team in two cases": CLEAN[:5000] + CLEAN[5000:].replace("Beech", "beech"),
    "numbers as floats": as_table([(time, t, p and f"{p}.0", x, y) for time, t, p, x, y in ROWS]),
    "sorted by player": as_table(sorted(ROWS, key=lambda row: (row[1], row[2]))),
    "rows twice": as_table(ROWS + ROWS[:100]),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_everyday_spelling_reads_like_the_clean_file(spelling):
    assert_same_as_clean(read(SPELLINGS[spelling]))


@given(turned=st.booleans(), corner=st.booleans(), downwards=st.booleans())
def test_ends_origin_and_the_direction_of_y_change_nothing(turned, corner, downwards):
    sign, flip = -1 if turned else 1, -1 if downwards else 1
    rows = [(*row[:3], sign * row[3] + 52.5 * corner, flip * sign * row[4] + 34 * corner) for row in ROWS]
    assert_same_as_clean(read(as_table(rows), flip_y=downwards))


def test_teams_change_ends_and_the_clock_starts_again():
    rows = [(1, *row) for row in ROWS] + [(2, *row[:3], -row[3], -row[4]) for row in ROWS]
    match = read(as_table(rows, "period,time,team,player,x,y"))
    first, second = np.split(match.positions, 2)
    assert np.allclose(first, second)
    assert match.score == (2, 0)


def test_any_rate_comes_out_at_ten_hertz():
    fast = [(round(row[0] * 0.4, 2), *row[1:]) for row in ROWS]
    match = read(as_table(fast))
    assert np.allclose(np.diff(match.time), 0.1)
    assert np.allclose(match.ball[match.time == 1.2], read(CLEAN).ball[29])


def test_no_pass_is_invented_across_a_gap():
    game = Game("a6").dribble((-12, 0), 1).kick("a9", 4).dribble((2, 26), 1)
    match = read(as_table(row for row in game.rows() if row[1] != "ball" or not 1.5 < row[0] < 4.8))
    assert not match.ball_seen[20:45].any()
    assert not [a for episode in find_episodes(match) for a in episode.actions if a.to is not None]


def test_a_ball_over_the_bar_is_no_goal():
    game = Game("a9", a9=(35, 5)).dribble((38, 4), 1).kick((54, 0), 0.8).call("goal_kick_r", "b1", (47, 9))
    match = read(game.kick("b2").wait(1).table())
    assert match.score == (0, 0)
    assert [(e.opening, e.outcome) for e in find_episodes(match)] == [
        ("open_play", "shot"),
        ("goal_kick", "log_end"),
    ]


def test_a_small_pitch_with_few_players_is_futsal():
    five = [
        (*row[:3], row[3] * 40 / 105, row[4] * 20 / 68)
        for row in ROWS
        if row[2] in ("", "1", "6", "7", "9", "11")
    ]
    assert read(as_table(five)).league.name == "futsal"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("player,", "who,", 1), "lacks these columns: player"),
        (CLEAN.replace("-50.0", "far", 1), "line 3: x `far` is not a number"),
        (CLEAN.replace("0.1,Ash,2", ",Ash,2", 1), "line 4: time is missing"),
        (CLEAN.replace("0.1,Ash,2", "0.1,Elm,2", 1), "two teams, and has 3"),
        (CLEAN.replace("0.1,Ash,2", "0.1,Ash,1", 1), "line 4: 1 is in two places at time 0.1"),
        (CLEAN.replace("-30.0,8.0", "-30,0,8,0", 1), "line 4"),
        (as_table(row for row in ROWS if row[1] != "ball"), "has no ball"),
        (as_table((row[0] * 1000, *row[1:]) for row in ROWS), "must be in seconds"),
        (as_table((*row[:3], row[3] * 100, row[4] * 100) for row in ROWS), "must be metres"),
        (as_table((*row[:3], row[3] / 105, row[4] / 68) for row in ROWS), "must be metres"),
        (as_table((*row[:3], row[3] / 1.05 + 50, row[4] / 0.68 + 50) for row in ROWS), "must be metres"),
        (CLEAN + "1e9,ball,,0,0\n", "over the limit"),
        ("time,team,player,x,y\n", "no rows"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_an_unclear_table_is_refused_with_its_cause(text, message):
    with pytest.raises(playscribe.PlayscribeError, match=r"game\.csv") as refusal:
        read(text)
    assert message in str(refusal.value)


def test_a_stop_near_goal_before_a_kick_off_is_no_goal():
    game = Game("a9", a9=(36, 8)).dribble((41, 5), 2).wait(4).call("kick_off_r", "b11").kick("b6").wait(1)
    assert read(game.table()).score == (0, 0)


def test_a_goal_from_beside_a_defender_is_the_attackers():
    game = Game("a9", a9=(44, 25), a11=(45.5, 1), b2=(46.3, 2)).dribble((46, 25), 1).kick((46, 2), 1.2)
    match = read(game.kick((53.5, 1), 0.4).wait(3).table())
    assert match.players[find_episodes(match)[-1].goal.player].id == "11"


def test_one_player_in_the_wrong_team_does_not_turn_the_game_round():
    rows = [(row[0], "Beech", "12", *row[3:]) if row[1:3] == ("Ash", "1") else row for row in ROWS]
    match = read(as_table(rows))
    assert (match.teams, match.score) == (("Beech", "Ash"), (0, 1))


@pytest.mark.parametrize("stray", ["-999", "9e99"])
def test_a_position_far_from_the_pitch_is_unseen(stray):
    match = read(CLEAN.replace("0.1,Ash,2,-30.0", f"0.1,Ash,2,{stray}"))
    assert match.seen[:2, 1].tolist() == [False, True]
