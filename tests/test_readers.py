"""One contract for every source: the same game gives the same `Match` and the same facts."""

import numpy as np
import pytest
from contract import assert_first_team_attacks_right, assert_keeps_the_contract
from scripted import goal_game
from sources import FIVE, SMALL, SOURCES, saved

import playscribe
from engine.readers import read_log

GAME = goal_game()


@pytest.fixture(scope="module", params=SOURCES)
def log(request, tmp_path_factory):
    return SOURCES[request.param](GAME, tmp_path_factory.mktemp("source"))


def test_it_keeps_the_contract(log):
    match = read_log(log)
    assert_keeps_the_contract(match)
    assert_first_team_attacks_right(match)
    assert sorted(player.team for player in match.players if player.keeper) == [0, 1]


def test_tracks_are_metres_from_the_centre_with_y_on_the_first_teams_left(log):
    match = read_log(log)
    small = match.league.team_size == 5
    scale, script = SMALL if small else 1, GAME.frames[len(GAME.frames) - len(match.time) :]
    frames = np.flatnonzero(match.live)
    hidden = not all(player.identified for player in match.players)  # an obstacle right beside a team-mate
    assert len(frames) > 100
    assert np.allclose(match.ball[frames], [script[frame][0] * scale for frame in frames], atol=0.01)
    for frame in frames:
        places = {
            name: place * scale for name, place in script[frame][1].items() if not small or name[1:] in FIVE
        }
        assert len(places) - hidden <= match.seen[frame].sum() <= len(places)
        for index in np.flatnonzero(match.seen[frame]):
            player = match.players[index]
            side = "ab"[player.team]
            names = [side + player.id] if player.identified else [name for name in places if name[0] == side]
            assert any(np.allclose(match.positions[frame, index], places[name], atol=0.01) for name in names)


def test_it_tells_the_same_game(log):
    game = playscribe.explain(log, all=True)
    assert game.teams in (("Ash", "Beech"), ("Tech United", "Opponents"))
    assert game.score == (1, 0)
    assert [(game.teams.index(e.team), e.opening, e.scorer) for e in game.episodes] == [
        (0, "kick_off", "9"),
        (1, "kick_off", None),
        (0, "throw_in", None),
    ]
    assert [e.outcome for e in game.episodes[:2]] == ["goal", "out_of_play"]
    assert [(a.kind, a.player, a.to) for a in game.episodes[0].actions] == [
        ("pass", "11", "6"),
        ("reception", "6", None),
        ("pass", "6", "7"),
        ("reception", "7", None),
        ("pass", "7", "9"),
        ("reception", "9", None),
        ("dribble", "9", None),
        ("shot", "9", None),
    ]


@pytest.mark.parametrize("source", ["ULG4", "JSON of server 19", "tracking CSV", "long table", "wide table"])
def test_a_log_cut_mid_line_is_explained_as_far_as_it_goes(tmp_path, source):
    text = SOURCES[source](GAME, tmp_path).read_text()
    game = playscribe.explain(saved(tmp_path, text[: text.index("\n", len(text) * 8 // 10) + 7]), all=True)
    assert game.episodes[0].outcome == "goal"
    assert "The log is cut off" in str(game)
    assert "led Beech 1-0 where the log ends" in game.summary


def test_a_log_can_come_through_a_pipe(run):
    assert run("explain", "/dev/stdin", stdin=GAME.rcg()).stdout.startswith("Ash 1-0 Beech")


def test_a_folder_of_several_logs_is_refused_with_their_names(tmp_path):
    for name in ("first.rcg", "second.rcg"):
        saved(tmp_path, GAME.rcg(), name)
    with pytest.raises(playscribe.PlayscribeError, match=r"2 logs \(first.rcg, second.rcg\); name one"):
        playscribe.explain(tmp_path)


def test_what_is_no_log_at_all_is_a_type_error():
    with pytest.raises(TypeError, match="not list"):
        playscribe.explain([1, 2])
