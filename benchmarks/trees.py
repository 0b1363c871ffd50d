"""Boosted trees on the network's own hand-made features, wrapped so that they are scored as a model is."""

from dataclasses import dataclass

import numpy as np
import torch
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from engine.readers.labels import UNLABELLED
from perception.model import Model
from perception.tagging import plain_chain
from perception.training.geometry import Inputs, describe, find_pairs
from perception.training.measures import scored_passes

EVERY = 5  # frames
SETTINGS = {"learning_rate": 0.08, "l2_regularization": 5.0, "early_stopping": False, "random_state": 0}


def figures(scene):
    inputs = Inputs(*(torch.from_numpy(values)[None] for values in scene))
    return describe(inputs, find_pairs(inputs))[0].numpy()


def with_hindsight(rows, scene):
    coming = (scene.coming * scene.side[..., None, None]).reshape(*rows.shape[:2], -1)
    return np.concatenate([rows, coming, scene.facts], axis=2)


def team_figures(rows, scene, sign):
    """Those of the team's player nearest the ball, and the mean of the team's."""
    member = (scene.side == sign) * scene.seen
    nearest = (np.linalg.norm(scene.place - scene.ball[:, None], axis=2) + 9 * (1 - member)).argmin(axis=1)
    mean = (rows * member[..., None]).sum(axis=1) / np.maximum(member.sum(axis=1, keepdims=True), 1)
    return np.hstack([rows[np.arange(len(rows)), nearest], mean])


def examples(game):
    """`(name, features, answers)`"""
    frames = np.flatnonzero(game.used)[::EVERY]
    scene, targets = game.scene.at(frames), game.targets.of(frames, slice(None))
    rows = figures(scene)
    labelled, moved = targets.tags != UNLABELLED, ~np.isnan(targets.movement[..., 0])
    yield "tags", with_hindsight(rows, scene)[labelled], game.labels[frames][labelled]
    for axis, name in enumerate("xy"):
        yield name, rows[moved], targets.movement[moved][:, axis]
    for team, sign in enumerate((1, -1)):
        attacks = ~np.isnan(targets.outlook[:, team, -1])
        yield "threat", team_figures(rows, scene, sign)[attacks], targets.rewards[attacks, team, 0]
    for action, mates in scored_passes(game):
        yield "receive", figures(game.scene.at([action.start]))[0, mates], mates == action.to


@dataclass(frozen=True, eq=False)
class Trees(Model):
    trees: dict

    def run(self, scene):
        """The network's answers stay only for the heads that are not compared."""
        heads, rows, shape = super().run(scene), figures(scene), scene.seen.shape
        flat = rows.reshape(-1, rows.shape[2])
        tags = np.zeros((len(flat), len(self.words)), np.float32)
        tagger = self.trees["tags"]
        tags[:, tagger.classes_] = tagger.predict_proba(with_hindsight(rows, scene).reshape(len(flat), -1))
        threats = [self.trees["threat"].predict_proba(team_figures(rows, scene, s))[:, 1] for s in (1, -1)]
        return heads._replace(
            tags=np.log(tags + 1e-9).reshape(*shape, -1),
            forecast=np.column_stack([self.trees[axis].predict(flat) for axis in "xy"]).reshape(*shape, 2),
            threat=np.column_stack(threats),
            receive=self.trees["receive"].predict_proba(flat)[:, 1].reshape(shape),
        )


def fit_trees(games, model):
    trees = {
        "tags": HistGradientBoostingClassifier(max_iter=120, **SETTINGS),
        "x": HistGradientBoostingRegressor("absolute_error", max_iter=400, max_leaf_nodes=63, **SETTINGS),
        "y": HistGradientBoostingRegressor("absolute_error", max_iter=400, max_leaf_nodes=63, **SETTINGS),
        "threat": HistGradientBoostingClassifier(max_iter=60, max_depth=4, min_samples_leaf=100, **SETTINGS),
        "receive": HistGradientBoostingClassifier(max_iter=200, max_depth=5, **SETTINGS),
    }
    gathered = [example for game in games for example in examples(game)]
    for name, tree in trees.items():
        _, features, answers = zip(*(example for example in gathered if example[0] == name), strict=True)
        tree.fit(np.concatenate(features), np.concatenate(answers))
    return Trees(model.onnx, model.live_onnx, {}, plain_chain(model.words), model.words, model.card, trees)
