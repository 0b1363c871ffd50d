"""Every source gives the same `Match`."""

import gzip
import lzma

import numpy as np
import pytest
from scripted import Game, goal_game, write_refbox

import playscribe
from engine.readers import read_log

GAME = goal_game()
FORMATS = {
    "ulg4": GAME.rcg(4).encode(),
    "ulg5": GAME.rcg(5).encode(),
    "ulg6 with CRLF": GAME.rcg(6).replace("\n", "\r\n").encode(),
    "gzip": gzip.compress(GAME.rcg().encode()),
    "xz": lzma.compress(GAME.rcg().encode()),
    "NUL padding": GAME.rcg().encode() + b"\0" * 224,
    "table": GAME.table().encode(),
    "gzipped table": gzip.compress(GAME.table().encode()),
}


@pytest.fixture(params=FORMATS)
def log(request, tmp_path):
    path = tmp_path / "a name that says nothing"
    path.write_bytes(FORMATS[request.param])
    return path


def test_tracks_are_metres_from_the_centre_with_the_first_team_attacking_right(log):
    match = read_log(log)
    assert match.teams == ("Ash", "Beech")
    assert [(p.team, p.id) for p in match.players if p.keeper] == [(0, "1"), (1, "1")]
    assert np.allclose(np.diff(match.time), 0.1)
    assert np.allclose(match.ball, [ball for ball, _ in GAME.frames], atol=0.01)
    assert np.allclose(match.positions, [list(places.values()) for _, places in GAME.frames], atol=0.01)


def test_every_format_tells_the_same_game(log):
    game = playscribe.explain(log, all=True)
    assert game.score == (1, 0)
    assert [(e.team, e.opening, e.outcome, e.scorer) for e in game.episodes] == [
        ("Ash", "kick_off", "goal", "9"),
        ("Beech", "kick_off", "out_of_play", None),
        ("Ash", "throw_in", "log_end", None),
    ]
    assert [(a.kind, a.player, a.to) for a in game.episodes[0].actions] == [
        ("pass", "11", "6"),
        ("pass", "6", "7"),
        ("pass", "7", "9"),
        ("dribble", "9", None),
        ("shot", "9", None),
    ]


@pytest.mark.parametrize("text", [GAME.rcg(), GAME.table()], ids=["2D", "table"])
def test_a_log_cut_mid_line_is_explained_as_far_as_it_goes(tmp_path, text):
    path = tmp_path / "cut"
    kept = text[: text.index("\n", len(text) * 7 // 10) + 7]
    path.write_text(kept)
    game = playscribe.explain(path, all=True)
    assert game.episodes[0].outcome == "goal"
    assert f"cut off in line {kept.count(chr(10)) + 1}" in str(game)
    assert "led Beech 1-0 where the log ends" in game.summary


def test_frames_logged_while_the_clock_stands_still_are_dropped(tmp_path):
    lines = GAME.rcg().splitlines()
    stuttering = [copy for line in lines for copy in [line] * (3 if line.startswith("(show 5") else 1)]
    (tmp_path / "log").write_text("\n".join(stuttering))
    assert len(read_log(tmp_path / "log").time) == len(GAME.frames)


def test_an_absent_player_is_unseen(tmp_path):
    text = (
        Game("a6")
        .wait(1)
        .rcg()
        .replace("((r 5) 0 0x1", "((r 5) 0 0")
        .replace("((l 4) 0 0x1", "((l 4) 0 0", 3)
    )
    (tmp_path / "log").write_text(text)
    match = read_log(tmp_path / "log")
    assert (1, "5") not in [(player.team, player.id) for player in match.players]
    assert match.seen[:5, 3].tolist() == [False, False, False, True, True]


def msl_states():
    """Beech's 2 takes a free kick to 3, who shoots. Ash list a robot 6 that is parked on the touchline."""
    places = {"a1": (-8.6, 0), "a2": (-6, 4), "a6": (0, -5.9), "b1": (8.7, 0), "b2": (-3, 3), "b3": (-4, 0)}
    for step in range(-10, 120):
        time = step / 20
        ball = [np.interp(time, [1, 2, 3, 4], along) for along in ([-3, -4, -4, -9.3], [3, 0, 0, 0.7])]
        yield time, places, ball, "b2" if 0.7 <= time <= 1 else "b3" if 2 <= time <= 3 else None


REFEREE = [
    (-9, "Pre-Game", "T"),
    (-5, "Pre-Game", "f"),
    (0, "Pre-Game", "1"),
    (0, "1st Half", "s"),
    (5, "1st Half - STOP", "S"),
    (6, "1st Half - STOP", "A"),
    (7, "1st Half - STOP", "D"),
    (8, "1st Half - STOP", "a"),
]


def test_two_teams_world_states_become_one_match(tmp_path):
    path = write_refbox(tmp_path / "game.zip", REFEREE, list(msl_states()))
    match = read_log(path)
    assert [(p.team, p.id, p.keeper) for p in match.players] == [
        (0, "1", True), (0, "2", False), (1, "1", True), (1, "2", False), (1, "3", False),
    ]  # fmt: skip
    assert np.allclose(match.positions[0], [(-8.6, 0), (-6, 4), (8.7, 0), (-3, 3), (-4, 0)])
    assert np.allclose(match.ball[15], (-3.5, 1.5))


def test_the_last_restart_announced_counts_and_a_goal_can_be_taken_back(tmp_path):
    game = playscribe.explain(write_refbox(tmp_path / "game.zip", REFEREE, list(msl_states())), all=True)
    [episode] = game.episodes
    assert game.score == (0, 1)
    assert (episode.team, episode.opening, episode.outcome, episode.scorer) == (
        "Beech",
        "free_kick",
        "goal",
        "3",
    )
    assert "one_pass_set_piece" in [sighting.play for sighting in episode.plays]


def test_world_states_cut_mid_entry_are_read_as_far_as_they_go(tmp_path):
    game = playscribe.explain(write_refbox(tmp_path / "game.zip", REFEREE, list(msl_states()), close=False))
    assert game.score == (0, 1)
    assert any("cut off" in note for note in game.notes)


def test_a_log_cut_between_a_goal_and_its_score_still_counts_it(tmp_path):
    text = GAME.rcg()
    (tmp_path / "log").write_text(text[: text.index("goal_l)") + 15])
    assert read_log(tmp_path / "log").score == (1, 0)


@pytest.mark.parametrize(("after", "outcome"), [([], "stoppage"), ([(7, "Halftime", "h")], "period_end")])
def test_a_last_stop_ends_the_period_only_if_the_referee_says_so(tmp_path, after, outcome):
    path = write_refbox(tmp_path / "game.zip", REFEREE[:5] + after, list(msl_states()))
    assert read_log(path).spells[-1].stoppage == outcome
