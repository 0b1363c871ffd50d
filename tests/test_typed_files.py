"""Rosters, events, labels and settings as people type them."""

import pytest
from scripted import goal_game

import playscribe
from engine.readers import read_log
from engine.readers.labels import read_labels
from engine.vocabulary import INTENTION_WORDS

EVENTS = "time,team,type,player,result,to\n4.1,Ash,pass,6,success,7\n9.1,Ash,shot,9,goal"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "game.csv").write_text(goal_game().table())

    def with_files(**texts):
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        return read_log(tmp_path / "game.csv", {name: tmp_path / name for name in texts})

    return with_files


@pytest.mark.parametrize(
    ("roster", "name"),
    [
        ("team,player,name,id\nAsh,7,Winger,a7\nAsh,9,Striker", "Striker"),
        ('team, player, name\nAsh, 9, "Striker, the"\n', "Striker, the"),
        ("team,player,name\nAsh,09,Striker\n", "Striker"),
        ("team,player,name,keeper\nAsh,9,Nat,\nAsh,1,Keeper,GK\n", "Nat"),
    ],
)
def test_a_roster_names_its_player(read, roster, name):
    assert [each.name for each in read(roster=roster).players if (each.team, each.id) == (0, "9")] == [name]


def test_a_rosters_faults_are_told(read):
    notes = read(roster="team,player,name\nAsh FC,9,Striker\nBeech,6,Anchor\n").notes
    assert "The roster names nobody of Ash; it has Ash FC." in notes
    with pytest.raises(playscribe.PlayscribeError, match="line 3 has a quotation mark"):
        read(roster='team,player,name\nAsh,7,Winger\nAsh,9,"Ace" Striker\n')


@pytest.mark.parametrize("events", [EVENTS, EVENTS.replace("4.1", "0:04.1").replace("9.1", "0:09.1")])
def test_every_event_is_used(read, events):
    assert "The provider's events are used: 2 of 2 fit the tracking." in read(events=events).notes


def test_events_that_name_a_stranger_are_not_dropped_in_silence(read):
    assert read(events=EVENTS.replace("pass,6", "pass,66")).notes[-1].endswith("It has no player 66.")
    with pytest.raises(playscribe.PlayscribeError, match="`Ash FC` is neither Ash nor Beech"):
        read(events=EVENTS.replace("Ash", "Ash FC"))


def test_labels_in_a_spreadsheets_spelling(read, tmp_path):
    text = "Start (s),End (s),Team,Player,Intention,Comment\n0:03,0:04,Ash,9,offer"
    (tmp_path / "game.Intentions.CSV").write_text(text)
    assert (read_labels(tmp_path / "game.csv", read(), [*INTENTION_WORDS]) >= 0).sum() == 11


def test_settings_can_be_written_as_on_the_command_line(read, tmp_path):
    (tmp_path / "playscribe.toml").write_text('pitch = "106 x 70"\ndirection = "Right"\n')
    assert read().league.half_size.tolist() == [53, 35]
    (tmp_path / "playscribe.toml").write_text('pitch = "106"\n')
    with pytest.raises(playscribe.PlayscribeError, match="`pitch` is written like 105x68"):
        read()
