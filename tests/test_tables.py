"""Tables as people save them."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scripted import Game, as_table, goal_game
from sources import polars_table, saved, wide_header, wide_rows

import playscribe
from engine.episodes import find_episodes
from engine.readers import read_log

ROWS = list(goal_game().rows())
CLEAN = as_table(ROWS)


def read(text, **options):
    with tempfile.TemporaryDirectory() as folder:
        return read_log(saved(Path(folder), text, "game.csv"), options)


def timed(clock, heading="time"):
    return as_table([(clock(row[0]), *row[1:]) for row in ROWS], f"{heading},team,player,x,y")


def placed(move, headings="x,y", rows=ROWS):
    return as_table([(*row[:3], *move(*row[3:])) for row in rows], f"time,team,player,{headings}")


def wide(form):
    return as_table(wide_rows(goal_game()), ",".join(wide_header(goal_game(), form)))


def assert_same_as_clean(match):
    clean = read(CLEAN)
    assert (match.teams, match.players, match.spells) == (clean.teams, clean.players, clean.spells)
    assert np.allclose(match.positions, clean.positions, atol=1e-3)
    assert np.allclose(match.ball, clean.ball, atol=1e-3)
    assert np.allclose(match.time - match.time[0], clean.time - clean.time[0])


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
        [(y, x, "n", p, t, time) for time, t, p, x, y in ROWS], "y,x,mood,player,team,time"
    ),
    "BALL": CLEAN.replace("ball", "BALL"),
    "a team in two cases": CLEAN[:5000] + CLEAN[5000:].replace("Beech", "beech"),
    "numbers as floats": as_table([(time, t, p and f"{p}.0", x, y) for time, t, p, x, y in ROWS]),
    "sorted by player": as_table(sorted(ROWS, key=lambda row: (row[1], row[2]))),
    "rows twice": as_table(ROWS + ROWS[:100]),
    "a referee": CLEAN + "0.1,Referee,1,3,4\n",
    "the ball as a player with no team": CLEAN.replace(",ball,,", ",,0,"),
    "other headings": as_table(ROWS, "timestamp,teamName,jerseyNumber,pos_x,pos_y"),
    "milliseconds": timed(lambda time: round(time * 1000)),
    "minutes": timed(lambda time: time / 60, "Time [min]"),
    "epoch milliseconds": timed(lambda time: 1_700_000_000_000 + round(time * 1000)),
    "a stopwatch": timed(lambda time: f"45:{time:04.1f}"),
    "pandas durations": timed(lambda time: f"0 days 00:00:{time:09.6f}"),
    "dates": timed(lambda time: f"2024-05-01T19:30:{time:06.3f}Z"),
    "centimetres": placed(lambda x, y: (x * 100, y * 100)),
    "millimetres from a corner": placed(lambda x, y: (x * 1000 + 52_500, y * 1000 + 34_000)),
    "yards": placed(lambda x, y: (x / 0.9144, y / 0.9144), "x (yd),y (yd)"),
    "0 to 1": placed(lambda x, y: (x / 105 + 0.5, y / 68 + 0.5)),
    "0 to 100": placed(lambda x, y: (x / 1.05 + 50, y / 0.68 + 50)),
    "y along the pitch": placed(lambda x, y: (-y, x)),
    "wide": wide("{who}_{axis}"),
    "wide, axis first": wide("{axis}.{who}"),
    "wide, European": wide("{who} {axis} (m)").replace(",", ";").replace(".", ","),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_everyday_spelling_reads_like_the_clean_file(spelling):
    assert_same_as_clean(read(SPELLINGS[spelling]))


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        (as_table(ROWS, "clock,side,bib,east,north"), "--columns time=HEADING,x=HEADING,y=HEADING",
         {"columns": {"time": "Clock", "player": "bib", "x": "east", "y": "north"}}),
        (CLEAN.replace("player,", "who,", 1), "--columns player=HEADING", {"columns": {"player": "who"}}),
        (timed(lambda time: round(time * 10), "frame"), "--rate", {"rate": 10}),
        (timed(lambda time: round(time * 10)), "--rate", {"rate": 10}),
        (placed(lambda x, y: (x / 105 * 120 + 60, 40 - y / 68 * 80)), "--corners",
         {"corners": (0, 80, 120, 0)}),
        (placed(lambda x, y: (x / 52.5, y / 34)), "--corners", {"corners": (-1, -1, 1, 1)}),
    ],
    ids=["headings", "one heading", "frames", "frames called time", "120 by 80", "-1 to 1"],
)  # fmt: skip
def test_what_cannot_be_worked_out_is_refused_with_the_option_that_settles_it(text, message, options):
    with pytest.raises(playscribe.PlayscribeError, match=message):
        read(text)
    assert_same_as_clean(read(text, **options))


def test_options_are_given_once_for_a_folder_and_the_command_outranks_them(tmp_path, run):
    path = saved(tmp_path, timed(lambda time: round(time * 10), "tick"))
    saved(tmp_path, 'rate = 10\npitch = [104, 68]\ncolumns = {frame = "tick"}\n', "playscribe.toml")
    assert "104 x 68 m" in run("explain", path).stdout
    assert "106 x 68 m" in run("explain", path, "--pitch", "106x68").stdout
    saved(tmp_path, "rat = 10", "playscribe.toml")
    assert "playscribe.toml: there is no setting `rat`; did you mean `rate`?" in run("explain", path).stderr
    (tmp_path / "playscribe.toml").unlink()
    options = "--columns", "frame=tick", "--rate", "10", "--direction", "right", "--corners=-52.5,-34,52.5,34"
    assert run("explain", path, *options).stdout.startswith("Ash 1-0 Beech")


def test_typed_times_in_memory():
    table = polars_table(goal_game())
    durations = table.with_columns(pl.duration(milliseconds=(pl.col("time") * 1000).round()).alias("time"))
    assert_same_as_clean(read_log(durations.lazy()))
    frame = pd.DataFrame(table.to_dict(as_series=False)).astype({"team": "category"})
    frame["time"] = pd.Timestamp("2024-05-01") + pd.to_timedelta(frame["time"], unit="s").dt.round("ms")
    frame["player"] = pd.to_numeric(frame["player"], errors="coerce")
    assert_same_as_clean(read_log(frame))


def test_teams_that_stand_alike_need_a_direction():
    mixed = as_table((*row[:3], (int(row[2]) - 6) * 9, row[4]) if row[2] else row for row in ROWS)
    with pytest.raises(
        playscribe.PlayscribeError, match="which way Ash attack in each period with --direction"
    ):
        read(mixed)
    assert read(mixed, direction=["left"]).positions[0, 0, 0] == 45


def test_a_change_of_ends_is_found_with_no_period_column():
    rows = ROWS + [(round(row[0] + 60, 1), *row[1:3], -row[3], -row[4]) for row in ROWS]
    match = read(as_table(rows))
    assert (match.score, np.unique(match.period).tolist()) == ((2, 0), [1, 2])


def test_from_a_corner_the_centre_spot_gives_the_size_of_the_pitch():
    match = read(placed(lambda x, y: (x * 100 / 105 + 50, y * 64 / 68 + 32)))
    assert (match.league.length, match.league.width, match.score) == (100, 64, (1, 0))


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


def test_a_ball_over_the_bar_is_no_goal():
    game = Game("a9", a9=(35, 5)).dribble((38, 4), 1).kick((54, 0), 0.8).call("goal_kick_r", "b1", (47, 9))
    match = read(game.kick("b2").wait(1).table())
    assert match.score == (0, 0)
    assert [(e.opening, e.outcome) for e in find_episodes(match)] == [
        ("open_play", "shot"),
        ("goal_kick", "log_end"),
    ]


@pytest.mark.parametrize(
    ("league", "size", "squad", "unit"),
    [
        ("futsal", (40, 20), 5, 1),
        ("msl", (22, 14), 5, 1),
        ("ssl-b", (9, 6), 6, 1000),
        ("ssl-a", (12, 9), 11, 1000),
    ],
)
@pytest.mark.parametrize("corner", [False, True])
def test_a_small_pitch_gets_its_league(league, size, squad, unit, corner):
    playing = ("", "1", "6", "7", "9", "11", "2", "3", "4", "5", "8", "10")[: squad + 1]
    rows = [row for row in ROWS if row[2] in playing]
    match = read(placed(lambda *xy: (np.divide(xy, (105, 68)) + corner / 2) * size * unit, rows=rows))
    assert (match.league.name, match.score) == (league, (1, 0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("-50.0", "far", 1), "line 3: x `far` is not a number"),
        (CLEAN.replace("0.1,Ash,2", ",Ash,2", 1), "line 4: time is missing"),
        (CLEAN.replace("0.1,Ash,2", "0.1,Elm,2", 1), "two teams, and has 3"),
        (CLEAN.replace("0.1,Ash,2", "0.1,Ash,1", 1), "line 4: 1 is in two places at time 0.1"),
        (CLEAN.replace("-30.0,8.0", "-30,0,8,0", 1), "line 4"),
        (as_table(row for row in ROWS if row[1] != "ball"), "has no ball"),
        (timed(lambda time: f'"{round(time * 1000):,}"'), "time `1,100` may have a thousands separator"),
        (timed(lambda time: f"0:{time:.1f}"), "line 2: time `0:0.1` is not a time like"),
        (
            placed(lambda x, y: (x / 105 + 0.5, y / 68 + 0.5), rows=[r for r in ROWS if r[2] < "2"]),
            "could be",
        ),
        (timed(lambda time: round(1200 - time, 1)), "runs backwards"),
        (timed(lambda time: f"00:{int(time):02d}:{round(time % 1 * 10):02d}"), "is a timecode"),
        (wide("{who}_{axis}").replace("Ash_9_y", "Ash_9_speed"), "`Ash_9` needs both an x and a y"),
        (wide("{who}_{axis}").replace("Ash_", "p").replace("Beech_", "p2"), "show no two teams"),
        (wide("{who}_{axis}").replace("\n0.2,0.0", "\n0.1,3.0"), "line 3: time `0.1` comes twice"),
        (CLEAN + "1e9,ball,,0,0\n", "the limit of 4 hours"),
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
