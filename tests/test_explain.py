"""The three commands: their text, their JSON and their filters."""

import csv
import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
from scripted import Game, goal_game

import playscribe
from engine.vocabulary import INTENTIONS

EPISODE_KEYS = {
    "id",
    "team",
    "period",
    "start",
    "end",
    "opening",
    "outcome",
    "text",
    "actions",
    "intentions",
    "plays",
}
PLAY_KEYS = {"play", "team", "start", "end", "score", "mirrored", "roles"}


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return goal_game().save(tmp_path_factory.mktemp("game"))


def test_the_sample_has_its_score_and_its_goals(sample):
    assert (sample.teams, sample.score) == (("Alder", "Cedar"), (2, 1))
    goals = [(e.team, e.end, e.scorer) for e in sample.episodes if e.outcome == "goal"]
    assert goals == [("Cedar", 17.9, "10"), ("Alder", 184.8, "11"), ("Alder", 249.0, "8")]


def test_by_default_the_goals_and_a_few_chances_are_told(run):
    result = run("explain")
    assert result.stdout.startswith("Alder 2-1 Cedar\nAlder beat Cedar 2-1.")
    assert (result.stdout.count("· goal\n"), result.stdout.count("\nEpisode ")) == (3, 6)
    assert (result.returncode, result.stderr, "\x1b" in result.stdout) == (0, "", False)


def test_the_text_names_the_play_the_players_an_intention_and_the_turning_point(sample):
    goal = next(e for e in sample.episodes if e.end == 184.8)
    assert goal.text.startswith("Alder scored with a cut-back")
    assert "9 cut the ball back from near the goal line to 11" in goal.text
    assert "scored first time from 12 m" in goal.text
    assert f"from {goal.turning_point.before:.2f} to {goal.turning_point.after:.2f}" in goal.text
    assert any(intention.phrase in goal.text for intention in INTENTIONS)


def test_json_has_the_designed_keys(run, sample):
    game = json.loads(run("explain", "--all", "--json").stdout)
    assert game == json.loads(sample.to_json())
    assert (game["schema"], game["teams"], game["score"]) == (1, ["Alder", "Cedar"], [2, 1])
    episode = next(e for e in game["episodes"] if e["plays"] and e["outcome"] == "goal")
    assert episode.keys() >= EPISODE_KEYS | {"scorer"}
    assert episode["actions"][0].keys() >= {"time", "team", "player", "kind", "to", "completed"}
    assert episode["intentions"][0].keys() == {
        "start",
        "end",
        "team",
        "player",
        "intention",
        "probability",
        "target",
    }
    assert episode["plays"][0].keys() >= PLAY_KEYS


def test_match_lists_the_same_sightings_as_explain(run, sample):
    found = json.loads(run("match", "--team", "cedar", "--json").stdout)
    expected = [(s.play, s.start) for e in sample.episodes for s in e.plays if s.team == "Cedar"]
    assert [(s["play"], s["start"]) for s in found["sightings"]] == expected != []
    assert all(s.keys() >= PLAY_KEYS | {"log"} and s["score"] >= 0.5 for s in found["sightings"])
    assert all(miss["broke_at"] for miss in found["near_misses"])


@pytest.mark.parametrize(
    ("choice", "ids"),
    [
        ({"episode": 2}, [2]),
        ({"at": "0:05"}, [1]),
        ({"at": 17.5}, [3]),
        ({"team": "ASH", "all": True}, [1, 2, 3]),
        ({"player": "6", "team": "Beech"}, [2]),
    ],
)
def test_episodes_can_be_chosen(log, choice, ids):
    assert [episode.id for episode in playscribe.explain(log, **choice).episodes] == ids


@pytest.mark.parametrize(
    ("filters", "ids"),
    [({}, [1, 2, 3]), ({"team": "Beech"}, [2]), ({"outcome": "Out of play"}, [2]), ({"player": "9"}, [1, 3]),
     ({"zone": "box"}, [1]), ({"player": "7", "outcome": "goal"}, [1]), ({"play": "short_corner"}, [])],
)  # fmt: skip
def test_episodes_can_be_filtered(log, filters, ids):
    assert [episode.id for episode in playscribe.episodes(log, **filters).episodes] == ids


def test_logs_in_which_the_team_did_not_play_are_passed_over(log, tmp_path):
    other = tmp_path / "other.rcg"
    other.write_text(goal_game().rcg(teams=("Oak", "Elm")))
    assert {episode.log for episode in playscribe.episodes(log, other, team="Oak").episodes} == {str(other)}


def test_a_users_play_is_told_in_its_own_words(tmp_path):
    (tmp_path / "ours.play").write_text(
        'play ours "Express":\n    roles a, b\n    step s:\n        a passes to b\n'
        '    say "then {a} sent {b} {0.x} away"\n'
    )
    [episode] = playscribe.explain(
        Game("a6").kick("a7").wait(1).save(tmp_path), playbook=tmp_path, library=False
    ).episodes
    assert re.match(r"Ash (used|worked) an express \(1.00\)\.", episode.text)
    assert "6 sent 7 {0.x} away." in episode.text


def test_names_stay_text_in_the_terminal_and_in_a_spreadsheet(run, tmp_path):
    path = tmp_path / "odd.rcg"
    path.write_text(goal_game().rcg(teams=("=[red]{x}\x1b[2J", ":smile:")))
    told = run("explain", path).stdout
    assert told.startswith("=[red]{x}\N{REPLACEMENT CHARACTER}[2J 1-0 :smile:")
    assert "\x1b" not in told + run("episodes", path).stdout
    clips = list(csv.DictReader(run("episodes", path, "--clips", "--offset", 60).stdout.splitlines()))
    assert (clips[0]["start"], clips[0]["team"][:2], clips[0]["text"][:2]) == ("62.6", "'=", "'=")


def test_a_terminal_gets_colour(log):
    reader, terminal = pty.openpty()
    command = [Path(sys.executable).with_name("playscribe"), "explain", log, "--episode", "1"]
    subprocess.run(command, stdout=terminal, env={"TERM": "xterm"}, check=True)
    assert b"\x1b[1;32mEpisode 1" in os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)


def test_explaining_imports_nothing_that_only_training_needs(log, monkeypatch):
    monkeypatch.setenv("PLAYSCRIBE_CACHE", "off")
    script = f"import sys, playscribe; playscribe.explain({str(log)!r}); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "onnxruntime" in modules
    assert not {"torch", "sklearn", "scipy", "polars", "kloppy"} & set(modules)
