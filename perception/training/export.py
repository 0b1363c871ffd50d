"""Between the torch network and a `Model`."""

import warnings
from dataclasses import asdict, replace
from io import BytesIO
from typing import Any

import torch

from perception.heads import Heads
from perception.model import Model
from perception.scene import BY_PLAYER, Scene
from perception.tagging import plain_chain
from perception.training.network import Config, Network


def as_model(
    network: Network, config: Config, example: Scene, words: tuple[str, ...], card: dict[str, Any]
) -> Model:
    """Its chain has yet to be fitted."""
    axes = {name: {1: "frame", **({2: "player"} if name in BY_PLAYER else {})} for name in Scene._fields}
    exported = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter, because it writes a GRU as one operator for any number of frames.
        torch.onnx.export(
            network.eval(),
            tuple(torch.from_numpy(values)[None] for values in example),
            exported,  # type: ignore[arg-type]
            dynamo=False,
            input_names=Scene._fields,
            output_names=Heads._fields,
            dynamic_axes=axes,
        )
    weights = {name: values.numpy().copy() for name, values in network.state_dict().items()}
    return Model(exported.getvalue(), weights, plain_chain(words), words, card | {"network": asdict(config)})


def as_network(model: Model, word_count: int | None = None) -> tuple[Network, Config]:
    """With room in the tagging head for more words, if asked."""
    config = replace(Config(**model.card["network"]), words=word_count or len(model.words))
    network = Network(config)
    weights = network.state_dict()
    for name, values in model.weights.items():
        stored = torch.tensor(values)
        if stored.shape == weights[name].shape:
            weights[name].copy_(stored)
        else:
            weights[name][: len(stored)] = stored
    return network.eval(), config
