"""Providers' files, their events, and rosters."""

import json
import shutil

import numpy as np
import polars as pl
import pytest
from kloppy import metrica as kloppy_metrica
from kloppy import skillcorner as kloppy_skillcorner
from scripted import Game, goal_game
from sources import kloppy_dataset, metrica, polars_table, saved, skillcorner, tracab

import playscribe
from engine.readers import read_log

GAME = goal_game()
# The DFL's events are seconds out, and so are these.
EVENTS = """period_id,time_seconds,team_id,player_id,type_name,result_name
1,4.0,Ash,11,freekick_short,success
1,4.9,Ash,6,pass,success
1,5.0,Ash,4,foul,fail
1,7.5,Ash,7,cross,success
1,11.0,Ash,9,shot,success
1,13.9,Beech,6,clearance,success
"""
ROSTER = "Team;Player;Name;Id\nash;9;Nine of Ash;ash-nine\nAsh;7;Seven of Ash;\n"


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


@pytest.mark.parametrize("version", [2, 3])
def test_our_skillcorner_reader_agrees_with_kloppys(tmp_path, version):
    skillcorner(GAME, tmp_path, version)
    if version == 2:
        nameless = {"x": 20, "y": -30, "track_id": 7, "group_name": "away team"}
        edit(
            tmp_path / "tracking.json",
            lambda frames: [frame["data"].append(nameless) for frame in frames[:30]],
        )
    ours = read_log(tmp_path)
    theirs = read_log(kloppy_skillcorner.load(tmp_path / "match.json", tmp_path / "tracking.json"))
    assert (ours.players, ours.spells, len(ours.players)) == (
        theirs.players,
        theirs.spells,
        22 + (version == 2),
    )
    assert np.allclose(ours.positions, theirs.positions, atol=0.01, equal_nan=True)


def test_our_metrica_reader_agrees_with_kloppys_and_takes_the_rate_from_the_times(tmp_path):
    metrica(GAME, tmp_path, rate=25)
    for name, ground in (("Ash", "Home"), ("Beech", "Away")):
        saved(tmp_path, (tmp_path / f"{name}.csv").read_text().replace(name, ground), f"{name}.csv")
    ours = read_log(tmp_path)
    theirs = read_log(kloppy_metrica.load_tracking_csv(tmp_path / "Ash.csv", tmp_path / "Beech.csv"))
    assert ours.players == theirs.players
    assert np.allclose(np.abs(ours.positions), np.abs(theirs.positions), atol=0.05)
    assert read_log(metrica(GAME, tmp_path, rate=8)).time[-1] == pytest.approx(len(GAME.frames) / 8, abs=0.1)


def test_positions_outrank_a_wrong_direction_in_the_metadata(tmp_path):
    dataset = kloppy_dataset(GAME, tmp_path)
    dataset.metadata.orientation = type(dataset.metadata.orientation).AWAY_HOME
    match = read_log(dataset)
    assert match.score == (1, 0)
    assert "In period 1 the teams play the other way round than the metadata says." in match.notes


def test_a_dataset_in_any_coordinates_and_its_table_give_the_same_tracks(tmp_path):
    dataset = kloppy_dataset(GAME, tmp_path)
    plain = read_log(dataset)
    for other in ("tracab", "secondspectrum", "sportec"):
        assert np.allclose(
            read_log(dataset.transform(to_coordinate_system=other)).ball, plain.ball, atol=0.02
        )
    table = read_log(dataset.to_df(engine="polars"), {"flip_y": True})
    assert np.allclose(table.ball, plain.ball, atol=0.02)
    assert table.spells == plain.spells


def test_any_one_of_a_logs_files_finds_the_others(tmp_path):
    tracab(GAME, tmp_path)
    assert [read_log(tmp_path / name).score for name in ("raw.dat", "meta.json")] == [(1, 0), (1, 0)]


def test_several_matches_in_one_folder_go_by_the_numbers_in_their_names(tmp_path):
    skillcorner(GAME, tmp_path)
    shutil.copy(tmp_path / "match.json", tmp_path / "match_42.json")
    edit(tmp_path / "match_42.json", lambda match: match["home_team"].update(name="Elm"))
    with pytest.raises(playscribe.PlayscribeError, match="give each match a folder of its own"):
        read_log(tmp_path / "tracking.json")
    assert read_log((tmp_path / "tracking.json").rename(tmp_path / "42_tracking.json")).teams[0] == "Elm"


def test_a_providers_names_are_used_in_the_text(tmp_path):
    [goal] = playscribe.explain(skillcorner(GAME, tmp_path), episode=1).episodes
    assert goal.scorer == "9"
    assert "Player a9" in goal.text


@pytest.mark.parametrize("clock_starts_at", [0, 3000])
def test_events_are_moved_to_their_frames_and_outrank_the_positions(tmp_path, clock_starts_at):
    table = polars_table(GAME).with_columns(pl.col("time") + clock_starts_at)
    first, second, _ = playscribe.explain(table, all=True, events=saved(tmp_path, EVENTS)).episodes
    played = [a for a in (*first.actions, *second.actions) if a.kind in ("pass", "shot", "clearance")]
    assert [(round(a.time - clock_starts_at, 1), a.kind, a.detail) for a in played] == [
        (2.6, "pass", "free_kick"),
        (4.1, "pass", None),
        (5.6, "pass", "cross"),
        (9.1, "shot", None),
        (12.4, "pass", "kick_off"),
        (13.9, "clearance", None),
    ]


@pytest.mark.parametrize("success", ["Successful", "1", "TRUE", "a word of the provider's own"])
@pytest.mark.parametrize("miss", ["shot,No Goal", "shot,On goal", "Shot on goal,fail"])
def test_the_wording_of_results_neither_loses_passes_nor_invents_goals(tmp_path, success, miss):
    table = polars_table(Game("a6", a9=(36, 4)).dribble((-14, 0), 1).kick("a9", 3).wait(1).kick("b1").wait(1))
    events = saved(tmp_path, f"time,player,team,type,result\n1,6,Ash,pass,{success}\n5,9,Ash,{miss}\n")
    game = playscribe.explain(table, events=events)
    assert game.score == (0, 0)
    assert [(a.kind, a.completed) for a in game.episodes[0].actions if a.kind in ("pass", "shot")] == [
        ("pass", True),
        ("shot", False),
    ]


def test_an_event_settles_a_touch_that_the_positions_cannot_show(tmp_path):
    table = polars_table(Game("a6", a7=(1, 0), a8=(16, 0)).dribble((-14, 0), 1).kick("a7").kick("a8").wait(1))
    events = "time,type,player,team,result\n1,pass,6,Ash,complete\n2,pass,7,Ash,complete\n"
    for given, expected in ((None, ["8"]), (saved(tmp_path, events), ["7", "8"])):
        [episode] = playscribe.explain(table, events=given).episodes
        assert [action.to for action in episode.actions if action.to] == expected


def test_metricas_events_are_found_in_the_folder(tmp_path):
    rows = [
        "Ash,SET PIECE,FREE KICK,1,2.6,Player11,",
        "Ash,PASS,,1,2.6,Player11,Player6",
        "Ash,SHOT,ON TARGET-GOAL,1,9.1,Player9,",
    ]
    saved(metrica(GAME, tmp_path), "\n".join(["Team,Type,Subtype,Period,Start Time [s],From,To", *rows]))
    game = playscribe.explain(tmp_path, episode=1)
    assert (game.episodes[0].opening, game.episodes[0].scorer) == ("free_kick", "9")
    assert "The provider's events are used: 2 of 2 fit the tracking." in game.notes


def test_another_matchs_events_are_refused(tmp_path):
    events = saved(tmp_path, EVENTS.replace("Ash", "Beech"))
    with pytest.raises(playscribe.PlayscribeError, match="are they this match's"):
        playscribe.explain(polars_table(GAME), events=events)


def test_a_roster_gives_names_and_one_identity_across_games(tmp_path):
    saved(tmp_path, GAME.rcg(), "spring.rcg")
    saved(tmp_path, GAME.table().replace("Ash,9,", "Ash,19,").replace("Ash,2,", "Ash,9,"), "autumn.csv")
    roster = (
        ROSTER.replace("Id\n", "Id;Log\n") + "Ash;19;Nine of Ash;ash-nine;autumn\nAsh;9;A newcomer;;autumn\n"
    )
    logs = tmp_path / "spring.rcg", tmp_path / "autumn.csv"
    for player in ("ash-nine", "nine of ash"):
        goals = playscribe.episodes(
            *logs, player=player, outcome="goal", roster=saved(tmp_path, roster)
        ).episodes
        assert [goal.scorer for goal in goals] == ["ash-nine", "ash-nine"]
        assert all("Nine of Ash" in goal.text and "Seven of Ash" in goal.text for goal in goals)


def test_a_roster_renames_a_team_and_names_its_keeper(tmp_path):
    roster = saved(tmp_path, "team,player,name,team_name,keeper\nAsh,2,Two,Ash United,yes\n", "roster.csv")
    match = read_log(GAME.save(tmp_path), {"roster": roster})
    assert (match.teams[0], [p.label for p in match.players if p.keeper]) == ("Ash United", ["Two", "1"])


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        (ROSTER + "Ash;9;Another;\n", "line 4: player 9 is already in line 2"),
        (ROSTER + "Ash;6;Another;ash-nine\n", "would have the id ash-nine"),
        ("player,name\n9,Nine\n", "line 2: both teams have a player 9; add a team column"),
        ("team,name\nAsh,Nine\n", "lacks these columns: player"),
    ],
)
def test_an_unclear_roster_is_refused(tmp_path, roster, message):
    with pytest.raises(playscribe.PlayscribeError, match=f"roster.csv: .*{message}"):
        playscribe.explain(GAME.save(tmp_path), roster=saved(tmp_path, roster, "roster.csv"))
