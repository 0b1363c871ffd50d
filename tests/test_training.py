"""Training, and that what runs without torch and CRFsuite equals what they made."""

import numpy as np
import pytest
import torch
from scripted import as_table, goal_game

import playscribe
from engine.readers import SAMPLE, read_log
from engine.vocabulary import INTENTION_WORDS
from perception.crf import crf_features
from perception.model import load_model
from perception.perceive import run_windows
from perception.scene import build_scene
from perception.training.fit_crf import as_tokens, crf_weights, fit_crf
from perception.training.games import load_game
from perception.training.train import restore_network

LABELS = """\
start,end,team,player,intention,target
0.1,9,Ash,2,keep_shape,
3,7,Ash,9,receive,
7.1,9.1,Ash,9,dribble,
0.1,9,Beech,6,chase_ball,
"""


@pytest.fixture
def labelled(tmp_path):
    (tmp_path / "game.intentions.csv").write_text(LABELS)
    return goal_game().save(tmp_path)


def test_the_exported_network_equals_the_torch_one():
    model = load_model()
    scene = build_scene(read_log(SAMPLE)).at(np.arange(20, 150))
    with torch.no_grad():
        expected = restore_network(model)(*(torch.from_numpy(values)[None] for values in scene))
    for exported, original in zip(model.run(scene), expected, strict=True):
        assert np.allclose(exported, original[0].numpy(), atol=2e-3)


def test_the_batched_crf_equals_crfsuites_marginals(labelled):
    model, game = load_model(), load_game(labelled, {})
    fitted = fit_crf([game], model, seed=0)
    *_, scene, heads = next(run_windows(game.match, model))
    features = crf_features(heads, scene)
    expected = fitted.predict_marginals_single(as_tokens(features[:, 8]))
    expected = [[frame.get(word, 0) for word in INTENTION_WORDS] for frame in expected]
    assert np.allclose(crf_weights(fitted).marginals(features)[:, 8], expected, atol=1e-3)


def test_a_trained_model_learns_its_labels_and_works_in_every_command(labelled, tmp_path, run):
    model = tmp_path / "ours.safetensors"
    result = run("train", labelled, "-o", model, "--epochs", 30)
    assert (result.returncode, result.stdout) == (0, "")
    assert "Epoch 30 of 30" in result.stderr
    evaluation = playscribe.evaluate(labelled, model=model)
    assert evaluation.scores[0].model > 0.7 > evaluation.scores[0].baseline
    assert "flatter" in evaluation.notes[0]
    spans = playscribe.explain(labelled, episode=1, model=model).episodes[0].intentions
    assert "receive" in {span.intention for span in spans if (span.team, span.player) == ("Ash", "9")}


def test_training_is_seeded(labelled, tmp_path):
    for name in "ab":
        playscribe.train(labelled, output=tmp_path / name, epochs=1, seed=3)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (LABELS.replace("dribble", "drible"), "line 4: `drible` is no intention; did you mean `dribble`"),
        (LABELS.replace("Beech,6", "Beech,16"), "line 5: the log has no player 16 of Beech"),
        (LABELS.replace("3,7", "n/a,7"), "line 3: start `n/a` is missing"),
        (LABELS.replace("3,7", "7,3"), "line 3: end `3` is before the start"),
    ],
)
def test_a_bad_label_is_named_with_its_line(labelled, tmp_path, labels, message):
    (tmp_path / "game.intentions.csv").write_text(labels)
    with pytest.raises(playscribe.PlayscribeError, match=f"game.intentions.csv: {message}"):
        playscribe.evaluate(labelled)


def test_labels_need_a_period_where_the_clock_starts_again(tmp_path):
    rows = [(period, *row) for period in (1, 2) for row in goal_game().rows()]
    (tmp_path / "game.csv").write_text(as_table(rows, "period,time,team,player,x,y"))
    (tmp_path / "game.intentions.csv").write_text(LABELS)
    with pytest.raises(playscribe.PlayscribeError, match="need a period column"):
        playscribe.evaluate(tmp_path / "game.csv")
    header, *spans = LABELS.splitlines()
    (tmp_path / "game.intentions.csv").write_text("\n".join([f"{header},period", *(f"{s},2" for s in spans)]))
    first, second = np.split(load_game(tmp_path / "game.csv", {}).targets.tags, 2)
    assert (first < 0).all()
    assert (second >= 0).any()


def test_training_needs_some_labels(tmp_path):
    with pytest.raises(playscribe.PlayscribeError, match="no log has intention labels"):
        playscribe.train(goal_game().save(tmp_path), output=tmp_path / "model")


def test_the_shipped_model_beats_the_baselines_on_a_game_kept_out_of_training(shared):
    scores = playscribe.evaluate(shared / "data/rcss2d/sample.rcg.xz").scores
    intentions, _, actions, forecast, threat, receiver = scores
    assert intentions.model > 0.65
    assert forecast.model < 0.55 * forecast.baseline
    assert all(score.model > score.baseline + 0.05 for score in (actions, threat, receiver))
