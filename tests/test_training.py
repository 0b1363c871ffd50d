"""Training, and that what runs without torch and CRFsuite equals what they made."""

import logging
from dataclasses import replace

import numpy as np
import pytest
import torch
from scripted import as_table, goal_game

import playscribe
from engine.readers import SAMPLE
from engine.vocabulary import INTENTION_WORDS
from perception.model import load_model
from perception.training.export import as_network
from perception.training.games import load_game
from perception.training.taggers import as_tokens, crf_chain, fit_crf, fit_hmm, gather_tracks, hmm_chain
from perception.training.train import with_guessed_tags

LABELS = """\
start,end,team,player,intention,target
0.1,9,Ash,2,keep_shape,
3,7,Ash,9,receive,
7.1,9.1,Ash,9,dribble,
0.1,9,Beech,6,chase_ball,
"""
GHOST = """\
play ghost "Ghost":
    roles passer, runner
    step give:
        passer passes to runner
        runner tries to ghost_in
"""


@pytest.fixture
def labelled(tmp_path):
    (tmp_path / "game.intentions.csv").write_text(LABELS)
    return goal_game().save(tmp_path)


def loaded(log):
    return load_game(log, {}, list(INTENTION_WORDS))


@pytest.fixture(scope="module")
def opening():
    return loaded(SAMPLE).part(0, 10)


@pytest.fixture(scope="module")
def tracks(opening):
    model = load_model()
    return gather_tracks([with_guessed_tags(opening, model)], model, seed=0)


def test_the_exported_network_equals_the_torch_one(opening):
    model, scene = load_model(), opening.scene.at(slice(20, 150)).of(np.arange(3, 20))
    with torch.no_grad():
        expected = as_network(model)[0](*(torch.from_numpy(values)[None] for values in scene))
    for exported, original in zip(model.run(scene), expected, strict=True):
        assert np.allclose(exported, original[0].numpy(), atol=2e-3)


def test_the_batched_crf_equals_crfsuites_marginals(tracks):
    fitted, features = fit_crf(tracks), tracks.features[8]
    expected = fitted.predict_marginals_single(as_tokens(features, tracks.words))
    chain = replace(crf_chain(fitted, tracks), unlearned=0 * tracks.unlearned)
    expected = [[frame.get(word, 0) for word in tracks.words] for frame in expected]
    assert np.allclose(chain.marginals(features[:, None])[:, 0], expected, atol=1e-3)


def test_the_batched_hmm_equals_hmmlearns_posteriors(tracks):
    hmm, shown = fit_hmm(tracks)
    features = np.concatenate(tracks.features[:9])[:, None]
    chain = replace(hmm_chain(hmm, shown, tracks), unlearned=0 * tracks.unlearned)
    ours = chain.marginals(features)[:, 0, shown]
    assert np.abs(ours - hmm.predict_proba(features[:, 0, : len(tracks.words)])).sum(axis=1).mean() < 0.01


def test_labels_bring_a_new_word_that_plays_and_prose_then_use(labelled, tmp_path, run):
    defenders = "".join(f"0.1,12,Beech,{number},shepherd,\n" for number in range(2, 12))
    (tmp_path / "game.intentions.csv").write_text(LABELS.replace("receive", "Ghost In") + defenders)
    model, plays = tmp_path / "ours.safetensors", tmp_path / "ours.play"
    result = run("train", labelled, "-o", model, "--epochs", 60)
    assert (result.returncode, result.stdout) == (0, "")
    assert "Epoch 60 of 60" in result.stderr
    evaluation = playscribe.evaluate(labelled, model=model)
    assert evaluation.scores[0].model > 0.7 > evaluation.scores[0].baseline
    assert "flatter" in evaluation.notes[0]
    plays.write_text(GHOST)
    [episode] = playscribe.explain(labelled, episode=1, model=model, playbook=plays, library=False).episodes
    assert "ghost_in" in {s.intention for s in episode.intentions if (s.team, s.player) == ("Ash", "9")}
    assert [(seen.play, seen.roles["runner"]) for seen in episode.plays] == [("ghost", "9")]
    assert "trying to shepherd" in episode.text
    with pytest.raises(playscribe.PlayscribeError, match="`ghost_in` is no known intention"):
        playscribe.match(labelled, playbook=plays)
    assert "does not know the intention `ghost_in`" in playscribe.evaluate(labelled).notes[0]


def test_without_labels_the_forecast_is_learned_and_an_hmm_keeps_the_words(tmp_path):
    log, model = goal_game().save(tmp_path), tmp_path / "ours.safetensors"
    playscribe.train(log, output=model, epochs=20)
    assert load_model(model).card["tagger"] == "HMM"
    before, after = (playscribe.evaluate(log, model=each).scores[0] for each in (None, model))
    assert after.measure.startswith("Place")
    assert after.model < before.model
    before, after = (playscribe.export(log, model=each)["intention"] for each in (None, model))
    assert (before == after).mean() > 0.7


@pytest.mark.parametrize("labels", [LABELS, None])
def test_a_little_fine_tuning_keeps_the_words_and_the_league_that_the_log_lacks(tmp_path, sample, labels):
    log, model = tmp_path / "game.csv", tmp_path / "model"
    log.write_text(goal_game().table())
    if labels:
        (tmp_path / "game.intentions.csv").write_text(labels)
    playscribe.train(log, output=model, epochs=1)
    tuned = playscribe.explain(all=True, model=model)
    before, after = ({s.intention for e in game.episodes for s in e.intentions} for game in (sample, tuned))
    assert before - after <= {"clear"}
    assert tuned.notes == ()


def test_a_finer_word_in_the_labels_is_scored_as_itself(labelled, tmp_path):
    (tmp_path / "game.intentions.csv").write_text("start,end,team,player,intention\n1,6,Ash,9,defend_area")
    score = playscribe.evaluate(labelled).scores[0]
    assert (score.model, score.baseline) == (0, 0)


def test_labels_that_cannot_be_used_are_reported_and_bring_no_words(labelled, tmp_path, caplog):
    header, unusable = "start,end,team,player,intention\n", "1,2,Ash,1,sweep\n900,950,Ash,9,ghost_in\n"
    (tmp_path / "game.intentions.csv").write_text(header + unusable)
    with pytest.raises(playscribe.PlayscribeError, match="no row can be used"):
        playscribe.evaluate(labelled)
    (tmp_path / "game.intentions.csv").write_text(f"{header}{unusable}1,2,Ash,9,corner_1\n3,4,Ash,9,corner_2")
    notes = playscribe.evaluate(labelled).notes
    assert [note.split("`")[1] for note in notes] == ["corner_1", "corner_2"]
    assert "keepers are not tagged: 1" in caplog.text
    assert "not in the log: 1" in caplog.text


def test_an_interrupted_run_ends_as_one_that_was_not(labelled, tmp_path, caplog):
    class Interrupt(logging.Filter):
        def filter(self, record):
            if record.getMessage().startswith("Epoch 2"):
                raise KeyboardInterrupt
            return True

    def train(name, seed=3):
        playscribe.train(labelled, output=tmp_path / name, epochs=4, seed=seed)
        return (tmp_path / name).read_bytes()

    caplog.set_level(logging.INFO, "playscribe")
    with caplog.filtering(Interrupt()), pytest.raises(KeyboardInterrupt):
        train("broken")
    assert not (tmp_path / "broken").exists()
    assert train("broken") == train("whole") != train("other", seed=4)
    assert "Going on after epoch 2" in caplog.text
    assert not list(tmp_path.glob("*.checkpoint"))


def test_the_papers_network_is_a_preset(labelled, tmp_path):
    playscribe.train(labelled, output=tmp_path / "model", preset="paper", epochs=1)
    shape = load_model(tmp_path / "model").card["network"]
    assert (shape["grid"], len(shape["convolutions"])) == ([105, 68], 6)
    assert len(playscribe.moment(labelled, at=2, model=tmp_path / "model").players[0].movements) == 5


def test_training_leaves_a_file_that_is_not_a_model(labelled):
    before = labelled.read_bytes()
    with pytest.raises(playscribe.PlayscribeError, match="is not a model"):
        playscribe.train(labelled, output=labelled)
    assert labelled.read_bytes() == before


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (LABELS.replace("dribble", "drible"), "line 4: `drible` is too like `dribble`"),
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
    first, second = np.split(loaded(tmp_path / "game.csv").targets.tags, 2)
    assert (first < 0).all()
    assert (second >= 0).any()


def test_a_new_network_needs_some_labels(tmp_path):
    with pytest.raises(playscribe.PlayscribeError, match="a new network needs intention labels"):
        playscribe.train(goal_game().save(tmp_path), output=tmp_path / "model", preset="default")


def test_the_shipped_model_beats_the_baselines_on_a_game_kept_out_of_training(shared):
    scores = playscribe.evaluate(shared / "data/rcss2d/sample.rcg.xz").scores
    intentions, _, forecast, threat, _, receiver, *choices = scores
    assert intentions.model > 0.7
    assert forecast.model < 0.65 * forecast.baseline
    assert all(score.model > score.baseline + 0.05 for score in (threat, receiver))
    assert all(score.model < score.baseline and score.calibration_error < 0.03 for score in choices[:2])


def test_a_model_of_one_team_plays_in_its_formation_under_its_name(tmp_path, monkeypatch):
    for name, value in {"STEPS": (1,), "GAMES": 2, "FRAMES": 100}.items():
        monkeypatch.setattr(f"perception.training.tuning.{name}", value)
    playscribe.train(SAMPLE, output=tmp_path / "model", team="alder", epochs=1)
    game = playscribe.simulate(tmp_path / "game.csv", seconds=55, against=tmp_path / "model")
    assert [(team.team, team.imitates) for team in game.teams] == [("Home", "Cedar"), ("Alder", "Alder")]
    shapes = (playscribe.scout(tmp_path / "game.csv", team=team.team).formation for team in game.teams)
    assert list(shapes) == ["4-4-2", "4-3-3"]


def test_one_team_is_scored_apart_from_the_other(labelled):
    both, ash, beech = (playscribe.evaluate(labelled, team=team).scores for team in (None, "Ash", "Beech"))
    places = [
        next(s.samples for s in scores if s.measure.startswith("Place")) for scores in (both, ash, beech)
    ]
    assert places[0] == places[1] + places[2]
    with pytest.raises(playscribe.PlayscribeError, match="the teams are Ash, Beech"):
        playscribe.evaluate(labelled, team="Oak")


def test_rules_refine_a_robots_labels_but_not_a_persons_correction(tmp_path):
    log = tmp_path / "game.rcg.xz"
    log.write_bytes(SAMPLE.read_bytes())
    finer = []
    for end in (600, 60):
        (tmp_path / "game.intentions.csv").write_text(
            f"start,end,team,player,intention\n0,{end},Alder,9,keep_shape"
        )
        finer.append((loaded(log).targets.tags[:599] > 0).any())
    assert finer == [True, False]


def test_folders_named_by_date_each_have_their_own_labels(tmp_path):
    for day in ("2026.03.01", "2026.03.08"):
        (tmp_path / day).mkdir()
        goal_game().save(tmp_path / day)
    (tmp_path / "2026.03.01.intentions.csv").write_text(LABELS)
    assert [(loaded(tmp_path / day).labels >= 0).any() for day in ("2026.03.01", "2026.03.08")] == [
        True,
        False,
    ]
