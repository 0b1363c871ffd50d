"""What is particular to Middle Size League logs."""

import json

import numpy as np
import pytest
from scripted import goal_game
from sources import KICK_OFF, referee_file, replay, world_states, zipped

import playscribe
from engine.readers import read_log
from engine.readers.labels import read_labels
from engine.vocabulary import INTENTION_WORDS

PLACES = {"a1": (-8.6, 0), "a2": (-5, 3), "a6": (0, -5.9), "b1": (8.7, 0), "b2": (-3, 3), "b3": (-4, 0)}
CALLS = [
    (-9, "Pre-Game", "T"),
    (-5, "Pre-Game", "f"),
    (0, "Pre-Game", "1"),
    (0, "1st Half", "s"),
    (5, "1st Half - STOP", "S"),
    (6, "1st Half - STOP", "A"),
    (7, "1st Half - STOP", "D"),
    (8, "1st Half - STOP", "a"),
]
VERSION_2 = [(-1, "free_kick", 1), (0, "start", None), (5, "stop", None), (8, "goal", 1)]


def states(**more):
    """Beech's 2 takes a free kick to 3, who shoots. Ash list a robot 6 that is parked on the touchline."""
    for step in range(-10, 120):
        time = step / 20
        ball = [np.interp(time, [1, 2, 3, 4], along) for along in ([-3, -4, -4, -9.3], [3, 0, 0, 0.7])]
        yield time, PLACES | more, ball, "b2" if 0.7 <= time <= 1 else "b3" if 2 <= time <= 3 else None


def letters(calls):
    return "\n".join(f"{KICK_OFF + t * 1000},00:00(00:00),{state},{letter},x" for t, state, letter in calls)


ASH, BEECH = world_states(states(), "a", dead_ball=True), world_states(states(), "b")


def test_two_teams_world_states_become_one_match(tmp_path):
    match = read_log(zipped(tmp_path, letters(CALLS), ASH, BEECH))
    assert [(p.team, p.id, p.keeper) for p in match.players] == [
        (0, "1", True), (0, "2", False), (1, "1", True), (1, "2", False), (1, "3", False),
    ]  # fmt: skip
    assert np.allclose(match.positions[0], [(-8.6, 0), (-5, 3), (8.7, 0), (-3, 3), (-4, 0)])
    assert np.allclose(match.ball[15], (-3.5, 1.5))


def test_the_last_restart_announced_counts_and_a_goal_can_be_taken_back(tmp_path):
    game = playscribe.explain(zipped(tmp_path, letters(CALLS), ASH, BEECH), all=True)
    [e] = game.episodes
    assert (game.score, e.team, e.opening, e.outcome, e.scorer) == ((0, 1), "Beech", "free_kick", "goal", "3")
    assert "one_pass_set_piece" in [sighting.play for sighting in e.plays]


def test_a_robot_that_the_opponents_look_at_and_do_not_see_is_left_out(tmp_path):
    def robots(unseen):
        both = list(states(b4=(-6, 1), b5=(-7, 4)))
        match = read_log(
            zipped(tmp_path, letters(CALLS), world_states(both, "a", unseen=unseen), world_states(both, "b"))
        )
        return [player.id for player in match.players if player.team == 1]

    assert robots(unseen=["b4"]) == ["1", "2", "3", "5"]
    assert robots(unseen=["b2", "b4", "b5"]) == ["1", "2", "3", "4", "5"]  # such a witness proves nothing


@pytest.mark.parametrize("missing", [None, "", "[\n"])
def test_a_team_that_logged_nothing_is_tracked_from_obstacles(tmp_path, missing):
    match = read_log(zipped(tmp_path, letters(CALLS), missing, BEECH))
    seen = {
        player.id: match.positions[20, i].tolist()
        for i, player in enumerate(match.players)
        if player.team == 0
    }
    assert match.teams == ("Team A", "Beech")
    assert sorted(seen) == ["?1", "?2", "?3"]
    assert np.allclose(sorted(seen.values()), [(-8.6, 0), (-5, 3), (0, -5.9)])
    assert "obstacles that Beech saw" in match.notes[0]


def test_entries_out_of_order_repeated_or_with_nulls_change_nothing(tmp_path):
    entries = json.loads(BEECH)
    entries[40:60] = entries[59:39:-1]
    entries[70:70] = [json.loads(json.dumps(entries[70]).replace("[0.0, 4.0, 0]", "[null, null, null]"))]
    clean, messy = (
        read_log(zipped(tmp_path, letters(CALLS), ASH, text)) for text in (BEECH, json.dumps(entries))
    )
    assert np.array_equal(clean.positions, messy.positions)
    assert np.array_equal(clean.ball, messy.ball)


def test_world_states_cut_mid_entry_are_read_as_far_as_they_go(tmp_path):
    game = playscribe.explain(zipped(tmp_path, letters(CALLS), ASH[:-40], BEECH[:-1]))
    assert game.score == (0, 1)
    assert any("cut off" in note for note in game.notes)


@pytest.mark.parametrize(("after", "outcome"), [([], "stoppage"), ([(7, "Halftime", "h")], "period_end")])
def test_a_last_stop_ends_the_period_only_if_the_referee_says_so(tmp_path, after, outcome):
    assert read_log(zipped(tmp_path, letters(CALLS[:5] + after), ASH, BEECH)).spells[-1].stoppage == outcome


def test_play_that_the_referee_file_never_stops_runs_to_the_end_of_the_log(tmp_path):
    match = read_log(zipped(tmp_path, letters(CALLS[:4]), ASH, BEECH))
    assert (match.spells[-1].stoppage, match.time[match.spells[-1].end]) == ("log_end", 5.9)


@pytest.mark.parametrize(
    ("short", "full"),
    [
        (("TU/e", "Falcons"), ("Tech United Eindhoven", "ASML Falcons")),
        (("Infinity", "RCToulon"), ("RV-Infinity", "Robot Club Toulonnais")),
        (("Water", "Water"), ("Water", "Water B")),
        (("Team", "Team"), ("TeamLeft", "TeamRight")),
    ],
)
def test_version_2_names_are_matched_to_the_teams_files(tmp_path, short, full):
    calls = [(-3, "kick_in", 1), (-2, "kick_off", 0), *VERSION_2]
    referee = (
        referee_file(calls, 2, full) + f"{KICK_OFF + 9000},00:09(00:05),1st Half,Repair,robotID:2,{full[0]}\n"
    )
    match = read_log(
        zipped(tmp_path, referee, ASH.replace("Ash", short[0]), BEECH.replace("Beech", short[1]))
    )
    assert (match.teams, match.score, match.spells[0].team) == (full, (0, 1), 1)


def test_version_2_names_that_fit_neither_team_are_refused(tmp_path):
    referee = referee_file([(-2, "kick_off", 0), *VERSION_2], 2, ("Xyz", "Qrq"))
    with pytest.raises(playscribe.PlayscribeError, match="which of Xyz and Qrq is team A"):
        read_log(zipped(tmp_path, referee, ASH, BEECH))


def test_the_robots_own_words_are_kept_as_labels(tmp_path):
    path = zipped(tmp_path, letters(CALLS), ASH, BEECH)
    [episode] = playscribe.explain(path, all=True).episodes
    assert [(x.player, x.text, x.start, x.end) for x in episode.labels if x.team == "Beech"] == [
        (None, "Win", 0, 5),
        ("2", "Dribble", 0.7, 1),
        ("3", "Dribble", 2, 3),
    ]
    assert read_labels(path, read_log(path), list(INTENTION_WORDS))[25].tolist() == [
        -1,
        -1,
        -1,
        -1,
        INTENTION_WORDS.index("dribble"),
    ]


def test_a_replay_gives_play_role_and_skill_as_labels(tmp_path):
    labels = playscribe.explain(replay(goal_game(), tmp_path), episode=1).episodes[0].labels
    assert {(label.kind, label.text) for label in labels if label.player == "9"} == {
        ("play", "Ourball"),
        ("role", "attacker main"),
        ("skill", "move"),
        ("skill", "dribble"),
    }
