"""Train the network, export it, and fit the CRF on top."""

import logging
import warnings
from collections import Counter
from dataclasses import asdict, replace
from io import BytesIO
from math import ceil

import numpy as np
import torch

from engine.errors import PlayscribeError
from engine.readers.labels import UNLABELLED
from perception.crf import Crf
from perception.heads import Heads
from perception.model import Model
from perception.scene import Scene
from perception.training.batches import CROP, SCENE_BY_PLAYER, Sampler
from perception.training.fit_crf import crf_weights, fit_crf
from perception.training.games import Game
from perception.training.losses import WEIGHTS, losses, weigh_words
from perception.training.network import Config, Network

BATCH = 6  # crops
LEARNING_RATE = 3e-3

log = logging.getLogger("playscribe")


def train_model(games: list[Game], epochs: int, seed: int) -> Model:
    tags = np.concatenate([game.targets.tags.ravel() for game in games])
    if (tags == UNLABELLED).all():
        raise PlayscribeError("no log has intention labels: put a NAME.intentions.csv beside at least one")
    torch.manual_seed(seed)
    config = Config()
    network = Network(config)
    sampler = Sampler(games, seed)
    _fit_network(network, sampler, weigh_words(tags), epochs)
    card = {
        "network": asdict(config),
        "leagues": sorted({game.match.league.name for game in games}),
        "games": [game.name for game in games],
        "epochs": epochs,
        "seed": seed,
    }
    weights = {name: values.numpy() for name, values in network.state_dict().items()}
    untagged = Model(_export(network, sampler), weights, Crf(np.empty(0), np.empty(0)), card)
    log.info("Fitting the CRF")
    return replace(untagged, crf=crf_weights(fit_crf(games, untagged, seed)))


def restore_network(model: Model) -> Network:
    network = Network(Config(**model.card["network"]))
    network.load_state_dict({name: torch.tensor(values) for name, values in model.weights.items()})
    return network.eval()


def _fit_network(network: Network, sampler: Sampler, word_weights: torch.Tensor, epochs: int) -> None:
    steps = ceil(sampler.frames / (BATCH * CROP))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, epochs * steps + 1, pct_start=0.1
    )
    for epoch in range(1, epochs + 1):
        totals: Counter[str] = Counter()
        for _ in range(steps):
            inputs, wanted = sampler.batch(BATCH)
            parts = losses(network(*inputs), wanted, inputs[Scene._fields.index("side")], word_weights)
            optimiser.zero_grad()
            torch.autograd.backward(torch.stack([WEIGHTS[name] * part for name, part in parts.items()]).sum())
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            totals.update({name: part.item() / steps for name, part in parts.items()})
        log.info("Epoch %d of %d: %s", epoch, epochs, ", ".join(f"{n} {v:.3f}" for n, v in totals.items()))
    network.eval()


def _export(network: Network, sampler: Sampler) -> bytes:
    inputs, _ = sampler.batch(1)
    axes = {name: {1: "frame"} for name in Scene._fields}
    for name in SCENE_BY_PLAYER:
        axes[name][2] = "player"
    exported = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter, because it writes a GRU as one operator for any number of frames.
        torch.onnx.export(
            network,
            tuple(inputs),
            exported,  # type: ignore[arg-type]
            dynamo=False,
            input_names=Scene._fields,
            output_names=Heads._fields,
            dynamic_axes=axes,
        )
    return exported.getvalue()
