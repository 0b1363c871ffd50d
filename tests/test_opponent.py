"""The learned team as other programs meet it: `Opponent`, the ONNX file and the PettingZoo environment."""

import re
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test
from scripted import goal_game

import playscribe
from engine.episodes import find_episodes
from engine.readers import SAMPLE, read_log
from perception.live import league_figures
from perception.model import load_model
from perception.scene import build_scene
from perception.windows import run_windows


def states(match, frames):
    for frame in frames:
        places = match.positions[frame]
        yield playscribe.WorldState(match.ball[frame], places[:11], places[11:])


@pytest.fixture(scope="module")
def goal():
    """Its answers through Alder's first goal."""
    match, opponent = read_log(SAMPLE), playscribe.Opponent()
    frames = np.flatnonzero((match.time >= 172) & (match.time <= 186))
    return match, frames, [opponent(state) for state in states(match, frames)]


def test_it_names_the_intentions_the_play_and_the_threat(goal):
    _, _, decisions = goal
    assert decisions[-25].threat > 0.7 > 0.2 > decisions[0].threat
    assert {"dribble", "receive", "keep_shape"} <= {word for each in decisions for word in each.intentions}
    assert all(each.intentions[0] is None for each in decisions)
    through = next(each.play for each in decisions if each.play and each.play.play == "through_ball")
    assert through.roles == {"passer": 10, "runner": 8}


def test_it_forecasts_better_than_standing_still_and_only_the_holder_kicks(goal):
    match, frames, decisions = goal
    now, later = match.positions[frames[:-30], :11], match.positions[frames[30:], :11]
    forecast = np.array([each.forecast for each in decisions[:-30]])
    assert np.abs(forecast - later).mean() < 0.6 * np.abs(now - later).mean()
    kicks = [(frame, each) for frame, each in zip(frames, decisions, strict=True) if each.kick]
    assert kicks
    assert all(match.ball_gaps[frame, each.kicker] <= match.league.reach for frame, each in kicks)


def test_after_a_reset_it_answers_the_same(goal):
    match, frames, decisions = goal
    opponent = playscribe.Opponent()
    opponent(next(states(match, [500])))
    opponent.reset()
    again = [opponent(state) for state in states(match, frames[:20])][-1]
    assert (again.velocities == decisions[19].velocities).all()


def test_unseen_players_and_ball_and_small_teams_are_fine():
    opponent, nan = playscribe.Opponent(league="msl"), float("nan")
    own, others = [(-10, 0), (-3, 1), (nan, nan)], [(10, 0), (2, 2), (3, -1), (nan, 0)]
    for ball in [(nan, nan), (0, 0), (nan, nan), (0.2, 0)]:
        decision = opponent(playscribe.WorldState(ball, own, others, "kick_off", own_restart=True))
    assert np.isfinite(decision.velocities).all()
    assert decision.velocities[1, 0] > 0.5  # to the ball, to take the kick-off
    assert (decision.intentions[2], decision.velocities[2].any()) == (None, False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ball": (1, 2, 3)}, "`ball` must be x and y"),
        ({"ball": "here"}, "a pair of numbers"),
        ({"own": [(0, 0), (5000, 0)]}, "give metres"),
        ({"own": [(0, 0)] * 3}, "the number of players has changed"),
        ({"restart": "corners"}, "did you mean `corner`"),
    ],
)
def test_a_bad_state_says_what_is_wrong(change, message):
    opponent, state = (
        playscribe.Opponent(library=False),
        {"ball": (0, 0), "own": [(-50, 0), (-5, 0)], "others": [(50, 0), (5, 0)]},
    )
    opponent(playscribe.WorldState(**state))
    with pytest.raises(playscribe.PlayscribeError, match=message):
        opponent(playscribe.WorldState(**state | change))


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    path = tmp_path_factory.mktemp("onnx") / "opponent.onnx"
    playscribe.onnx(path)
    return onnxruntime.InferenceSession(path)


@pytest.mark.parametrize("source", ["2D", "people"])
def test_the_onnx_file_fed_plain_positions_equals_the_analysis(session, tmp_path, source):
    match = read_log(SAMPLE if source == "2D" else goal_game().save(tmp_path))
    spells = [spell for spell in match.spells if spell.end < 420]
    restarts = {spell.start: 1 - 2 * spell.team for spell in spells if spell.team is not None}
    count, sizes = len(match.players), {each.name: each.shape[-1] for each in session.get_inputs()}
    fed = {
        "side": [match.signs],
        "keeper": [match.keepers],
        "home": np.full((1, count, 2), np.nan),
        "league": league_figures(match.league, noisy=not match.touches_exact),
        "player_state": np.zeros((1, count, sizes["player_state"])),
        "game_state": np.zeros((1, sizes["game_state"])),
    }
    answers = []
    for frame in range(spells[-1].end + 1):
        fed |= {"players": [match.positions[frame]], "ball": [match.ball[frame]], "live": [match.live[frame]]}
        fed["restart"] = [restarts.get(frame, 0)]
        wanted = ["threat", "moves", "receive", "next_player_state", "next_game_state"]
        *answer, fed["player_state"], fed["game_state"] = session.run(
            wanted, {name: np.array(values, np.float32) for name, values in fed.items()}
        )
        answers.append(answer)
    for window in run_windows(build_scene(match, find_episodes(match)), spells, load_model()):
        ticks = zip(*answers[window.frames], strict=True)
        for live, whole in zip(
            ticks, (window.heads.threat, window.heads.moves, window.heads.receive), strict=True
        ):
            assert np.allclose(np.concatenate(live), whole, atol=1e-3)


def test_the_docs_list_every_input_and_output(session):
    page = (Path(__file__).parent.parent / "docs/opponent.md").read_text()
    names = [each.name for each in (*session.get_inputs(), *session.get_outputs())]
    assert set(names) | session.get_modelmeta().custom_metadata_map.keys() <= set(
        re.findall(r"`(\w+)`", page)
    )
    assert {field for field in playscribe.Decision.__dataclass_fields__ if f"`{field}`" not in page} == set()


def test_the_environment_passes_pettingzoos_own_tests():
    parallel_api_test(playscribe.parallel_env(league="msl", seconds=4), num_cycles=50)
    parallel_seed_test(lambda: playscribe.parallel_env(seconds=2), num_cycles=10)


def test_agents_who_only_give_the_ball_away_concede_and_the_game_can_be_kept(tmp_path):
    env, total = playscribe.parallel_env(seconds=60), 0
    seen, _ = env.reset(seed=1)
    while env.agents:
        assert all(env.observation_space(name).contains(seen[name]) for name in env.agents)
        seen, rewards, _, _, infos = env.step(dict.fromkeys(env.agents, (0, 0, 0.3, 0.3)))
        total += rewards["player_1"]
    env.save(tmp_path / "game.csv")
    ours, theirs = playscribe.explain(tmp_path / "game.csv").score
    assert total == ours - theirs < 0
    assert infos["player_1"]["score"] == [ours, theirs]
