"""The ratings paper's evaluation, on the played games that were kept out of training.

Usage: python -m benchmarks.ratings DATA
Every method is a new head on the shipped network's frozen features, so they differ in nothing else.
The reward is the paper's alone.
"""

import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from benchmarks import corpus
from benchmarks.report import print_row, start_table
from engine.arrays import norm
from engine.match import attack_sign
from perception.heads import Heads
from perception.model import load_model
from perception.scene import HORIZON
from perception.training.export import as_network
from perception.training.judges import banded_auc
from perception.training.layers import mlp
from perception.training.losses import mixture_advantage, mixture_losses
from perception.training.measures import BAND
from perception.training.network import Movement
from perception.training.targets import in_danger

COMPONENTS = (5, 15, 90)
RANGES = ((0, 45), (45, 120), (0, 120))  # metres from the ball to the goal
TENSORS = ("state", "lately", "made", "value", "later")
STEPS, BATCH, SAMPLES = 2500, 1024, 30


@dataclass
class Attack:
    """An episode up to the danger zone, less the last 3 s. Tensors are `(frame, attacker, ...)`."""

    state: Tensor
    lately: Tensor
    made: Tensor
    value: Tensor  # V, learned directly
    later: Tensor  # the reward, or else V after the movement
    distance: np.ndarray  # (frame,)
    succeeded: bool


@torch.no_grad()
def attacks(network, game):
    features = []
    with network.movement.register_forward_pre_hook(lambda _, inputs: features.append(inputs)):
        for episode in game.episodes:
            danger, squad = in_danger(game.match, episode), game.match.squad(episode.team)
            frames = np.arange(
                episode.start, episode.start + danger.argmax() + 1 if danger.any() else episode.end + 1
            )
            if len(frames) <= HORIZON:
                continue
            outputs = network(*(torch.from_numpy(values)[None] for values in game.scene.at(frames)))
            state, lately = (values[0, :-HORIZON, squad] for values in features.pop())
            value = outputs[Heads._fields.index("threat")][0, :, episode.team, None].repeat(1, len(squad))
            value[-1] = float(danger.any())
            made = torch.from_numpy(game.targets.movement[frames[:-HORIZON]][:, squad]).nan_to_num()
            distance = norm(
                attack_sign(episode.team) * game.match.ball[frames[:-HORIZON]] - game.match.league.goal
            )
            yield Attack(state, lately, made, value[:-HORIZON], value[HORIZON:], distance, danger.any())


def fitted(head, loss, examples):
    optimiser = torch.optim.AdamW(head.parameters(), 3e-3)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = 3e-3 * (1 - step / STEPS)
        drawn = torch.randint(len(examples.made), (BATCH,))
        optimiser.zero_grad()
        loss(head, *(getattr(examples, name)[drawn] for name in TENSORS)).backward()
        optimiser.step()
    return head.requires_grad_(False)


def mixture_loss(head, state, lately, made, value, later):
    forecast, *mixture = head(state, lately)
    surprise, bellman = mixture_losses(*mixture, made, (later - value)[..., None])
    return ((forecast - made).norm(dim=-1) + surprise / 10 + bellman).mean()


def single_q(head, attack, made):
    """The paper's baseline: Q straight from the state and the one movement that was seen."""
    return attack.value + head(torch.cat([attack.state, 3 * made], dim=-1))[..., 0] / 10


def single_loss(head, *tensors):
    batch = Attack(*tensors, None, None)
    return (single_q(head, batch, batch.made) - batch.later).square().mean()


def by_mixture(head, attack):
    gain = mixture_advantage(*head(attack.state, attack.lately)[1:], attack.made)[1][..., 0]
    return attack.value + gain, gain


def by_baseline(head, draw, attack):
    q = single_q(head, attack, attack.made)
    v = sum(single_q(head, attack, draw(attack)) for _ in range(SAMPLES)) / SAMPLES if draw else attack.value
    return q, q - v


def any_movement(attack):
    heading = torch.nn.functional.normalize(torch.randn_like(attack.made), dim=-1)
    return heading * torch.rand_like(attack.value).sqrt()[..., None]


def likely_movement(head, attack):
    _, weights, means, spreads, _ = head(attack.state, attack.lately)
    chosen = torch.distributions.OneHotCategorical(weights).sample()[..., None]
    return ((means + spreads[..., None] * torch.randn_like(means)) * chosen).sum(-2)


def aucs(ratings, distances, succeeded):
    """In each of `RANGES`, comparing only those in the same band of distance."""
    ratings, distances, succeeded = (np.hstack(each) for each in (ratings, distances, succeeded))
    within = ((distances >= near) & (distances < far) for near, far in RANGES)
    return [banded_auc(ratings[each], distances[each] // BAND, succeeded[each]) for each in within]


def main(data):
    torch.manual_seed(0)
    network, _ = as_network(load_model())
    training, scored = (
        [a for g in corpus.played(data, out) for a in attacks(network, g)] for out in (False, True)
    )
    examples = Attack(
        *(torch.cat([getattr(a, name).flatten(0, 1) for a in training]) for name in TENSORS), None, None
    )
    width = examples.state.shape[1]
    mixtures = {k: fitted(Movement(width, k), mixture_loss, examples) for k in COMPONENTS}
    single = fitted(mlp(width + 2, 64, 1), single_loss, examples)
    methods = {
        "The shipped head, k = 6": partial(by_mixture, network.movement.requires_grad_(False)),
        **{f"k = {k}": partial(by_mixture, head) for k, head in mixtures.items()},
        "Baseline with random sampling": partial(by_baseline, single, any_movement),
        "Baseline with model": partial(by_baseline, single, partial(likely_movement, mixtures[15])),
        "Baseline with learned V": partial(by_baseline, single, None),
    }
    ranges = [f"{near}-{far} m" for near, far in RANGES]
    succeeded = [attack.succeeded for attack in scored]
    print(f"{len(scored)} attacks, of which {sum(succeeded)} reached the danger zone")
    start_table("Method", *(f"{measure} {each}" for measure in ("Q", "Advantage") for each in ranges))
    for name, method in methods.items():
        q, gains = zip(*map(method, scored), strict=True)
        last = aucs([each[-1].mean() for each in q], [a.distance[-1] for a in scored], succeeded)
        print_row(
            name, *last, *aucs([each.mean() for each in gains], [a.distance[0] for a in scored], succeeded)
        )
    start_table("", *ranges)
    outcomes = [np.full(len(attack.distance), attack.succeeded) for attack in scored]
    print_row("V", *aucs([a.value[:, 0] for a in scored], [a.distance for a in scored], outcomes))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
