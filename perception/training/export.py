"""Between the torch network and a `Model`."""

import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from io import BytesIO
from typing import Any

import torch
from onnx import load_from_string
from onnx.helper import set_model_props
from torch import Tensor, nn

from engine.league import FOOTBALL
from engine.vocabulary import BALL_ACTIONS, DIRECTIONS, LENGTHS, MOVES
from perception.heads import Heads
from perception.live import INPUTS, OUTPUTS, league_figures
from perception.model import Model
from perception.scene import BY_PLAYER, Scene
from perception.tagging import plain_chain
from perception.training.network import Config, Network
from perception.training.ticking import Tick

OPSET = 17  # the oldest with layer normalisation, so that older runtimes can load it too


def as_model(
    network: Network, config: Config, example: Scene, words: tuple[str, ...], card: dict[str, Any]
) -> Model:
    """Its chain has yet to be fitted."""
    axes = {name: {1: "frame", **({2: "player"} if name in BY_PLAYER else {})} for name in Scene._fields}
    inputs = {name: torch.from_numpy(values)[None] for name, values in example._asdict().items()}
    onnx = _exported(network, inputs, Heads._fields, axes)
    weights = {name: values.numpy().copy() for name, values in network.state_dict().items()}
    card = card | {"network": asdict(config)}
    return Model(onnx, _live_onnx(Tick(network, config), words), weights, plain_chain(words), words, card)


def _live_onnx(tick: Tick, words: tuple[str, ...]) -> bytes:
    batch, players = 2, 3
    by_player = {"players": [2], "side": [], "keeper": [], "home": [2], "player_state": [tick.player_size]}
    by_game = {"ball": [2], "live": [], "restart": [], "game_state": [tick.game_size]}
    inputs = {name: torch.ones(batch, players, *shape) for name, shape in by_player.items()}
    inputs |= {name: torch.ones(batch, *shape) for name, shape in by_game.items()}
    inputs["league"] = torch.from_numpy(league_figures(FOOTBALL, noisy=True))
    whole = {*by_game, "threat", "chance", "next_game_state"}
    axes = {name: {0: "batch", **({} if name in whole else {1: "player"})} for name in (*INPUTS, *OUTPUTS)}
    del axes["league"]
    graph = load_from_string(_exported(tick, {name: inputs[name] for name in INPUTS}, OUTPUTS, axes))
    lists = {
        "intentions": words,
        "moves": MOVES,
        "ball_actions": BALL_ACTIONS,
        "directions": DIRECTIONS,
        "lengths": LENGTHS,
    }
    set_model_props(graph, {name: ",".join(listed) for name, listed in lists.items()})
    return bytes(graph.SerializeToString())


def _exported(
    module: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str], axes: dict[str, dict[int, str]]
) -> bytes:
    exported = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter, because it writes a GRU as one operator for any number of frames.
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            exported,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=OPSET,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
        )
    return exported.getvalue()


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
