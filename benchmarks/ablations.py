"""The MSL paper's open questions, and what each part of the network is worth.

Usage: python -m benchmarks.ablations DATA
Each variant has the same short training on the played games, and is scored on those kept out.
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks import corpus
from benchmarks.report import HEADLINES, headline_scores, print_row, start_table
from engine.vocabulary import INTENTION_WORDS
from perception.heads import Heads
from perception.model import Model
from perception.tagging import plain_chain
from perception.training.fitting import Schedule, fit_network
from perception.training.geometry import Pairs
from perception.training.network import Config, Network
from perception.training.train import with_tagger

EPOCHS = 5
HALF_TIME = 300.0  # seconds
SIGHT = 20 / 52.5  # 20 m, in half-lengths of the pitch


@dataclass(frozen=True, eq=False)
class InTorch(Model):
    """Not every variant can be exported."""

    network: Network

    def run(self, scene):
        with torch.no_grad():
            outputs = self.network(*(torch.from_numpy(values)[None] for values in scene))
        return Heads(*(output[0].numpy() for output in outputs))


class Instead(nn.Module):
    def __init__(self, function, kept=None):
        super().__init__()
        self.function, self.kept = function, kept

    def forward(self, *inputs):
        return self.function(*inputs)


class ShortMemory(Network):
    """No part looks further back than `steps`: the GRU starts anew for each frame."""

    def __init__(self, steps):
        super().__init__(Config(memory=0))
        self.steps, gru = steps, self.gru

        def last_state(players, _):
            padded = nn.functional.pad(players, (0, 0, 0, 0, steps - 1, 0))
            windows = padded.unfold(1, steps, 1).permute(0, 1, 4, 2, 3).flatten(0, 1)
            return gru(windows)[:, -1].reshape(players.shape)

        self.gru = Instead(last_state, gru)

    def think(self, scene):
        forgotten = {name: 0 * getattr(scene, name) for name in ("balance", "home", "drift")}
        age = scene.possession_age.clamp(max=self.steps)
        return super().think(scene._replace(possession_age=age, **forgotten))


class OwnView(Network):
    """A player sees the ball and those nearby, and nothing of the whole pitch or team."""

    def __init__(self):
        super().__init__(Config())
        self.context = Instead(torch.zeros_like)
        without_cnn(self)

    def pairs(self, scene):
        distance, mates, opponents = super().pairs(scene)
        return Pairs(distance, mates * (distance < SIGHT), opponents * (distance < SIGHT))


def without_cnn(network):
    channels = network.cnn.channels
    network.cnn = Instead(lambda scene: torch.zeros(*scene.seen.shape, channels))
    return network


def without_gru(network):
    network.gru = Instead(lambda players, _: 0 * players)
    network.tagger.backwards = Instead(lambda now: 0 * now.chunk(2, dim=-1)[0])
    return network


def without_attention(network):
    def team_means(players, scene, member, _):
        shares = member * scene.seen[:, :, None]
        shares = shares / shares.sum(-1, keepdim=True).clamp(min=1)
        return shares @ players, shares, shares.sum(-1), None

    network.early = network.late = Instead(lambda players, *_: players)
    network.episode = Instead(team_means)
    return network


VARIANTS = {
    "4 steps of history": lambda: ShortMemory(4),
    "10 steps of history": lambda: ShortMemory(10),
    "One player's view": OwnView,
    "No CNN": lambda: without_cnn(Network(Config())),
    "No GRU": lambda: without_gru(Network(Config())),
    "No attention": lambda: without_attention(Network(Config())),
}


def trained(build, games, epochs=EPOCHS, seed=0):
    torch.manual_seed(seed)
    network, words = build(), INTENTION_WORDS
    fit_network(network, games, len(words), Schedule(epochs, 0, seed))
    return with_tagger(
        InTorch(b"", b"", {}, plain_chain(words), words, {"tagger": "CRF"}, network), games[-3:], seed
    )


def main(data):
    games, kept_out = corpus.played(data, kept_out=False), corpus.played(data, kept_out=True)
    start_table("Variant", *HEADLINES)
    whole = trained(lambda: Network(Config()), games)
    print_row("The whole network", *headline_scores(whole, kept_out))
    print_row("No CRF", *headline_scores(replace(whole, chain=plain_chain(whole.words)), kept_out))
    for name, build in VARIANTS.items():
        print_row(name, *headline_scores(trained(build, games), kept_out))
    print_row("Another seed", *headline_scores(trained(lambda: Network(Config()), games, seed=1), kept_out))
    first = [game.part(0, HALF_TIME) for game in kept_out]
    second = [game.part(HALF_TIME, np.inf) for game in kept_out]
    print_row("Second halves, from other games", *headline_scores(whole, second))
    alone = trained(lambda: Network(Config()), first, 5 * EPOCHS)
    print_row("Second halves, from the first halves", *headline_scores(alone, second))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
