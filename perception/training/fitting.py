"""Gradient descent, a checkpoint after each epoch, and the way back from one."""

import logging
import time
from collections import Counter
from dataclasses import dataclass
from math import ceil, cos, pi
from pathlib import Path

import numpy as np
import safetensors
import safetensors.torch
import torch
from torch import nn

from engine.files import naming, write_whole
from perception.training.batches import CROP, Sampler
from perception.training.games import Game
from perception.training.geometry import Inputs
from perception.training.losses import WEIGHTS, losses, weigh_words
from perception.training.network import Network

BATCH = 6  # crops
WARM_UP = 0.05  # share of the steps
WEIGHT_DECAY = 0.1

log = logging.getLogger("playscribe")


@dataclass(frozen=True)
class Phase:
    learning_rate: float
    weights: dict[str, float]  # of the losses


ROUGH = Phase(6e-3, WEIGHTS)
# Once its Gaussians are narrow, the mixture's loss is so steep that it drags the forecast off course.
FINE = Phase(1e-3, WEIGHTS | {"movement": 0.05})


@dataclass(frozen=True)
class Schedule:
    rough: int  # epochs
    fine: int
    seed: int
    checkpoint: Path | None = None
    key: str = ""  # of all that the run depends on; a checkpoint with another is not its own

    @property
    def epochs(self) -> int:
        return self.rough + self.fine

    def at(self, epochs_done: float) -> tuple[float, dict[str, float]]:
        """The learning rate, which rises and falls in each phase, and the losses' weights."""
        rough = epochs_done < self.rough
        phase, progress = (
            (ROUGH, epochs_done / self.rough) if rough else (FINE, (epochs_done - self.rough) / self.fine)
        )
        return phase.learning_rate * min(progress / WARM_UP, (1 + cos(pi * progress)) / 2), phase.weights


def fit_network(network: Network, games: list[Game], word_count: int, schedule: Schedule) -> None:
    """Each epoch has its own seed, so a run that was interrupted ends exactly as one that was not."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    tags = np.concatenate([game.targets.tags[game.used].ravel() for game in games])
    sampler, word_weights = Sampler(games), weigh_words(tags, word_count).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    steps = ceil(sampler.frames / (BATCH * CROP))
    done, started = _resume(network, optimiser, schedule), time.monotonic()
    for epoch in range(done, schedule.epochs):
        rng = np.random.default_rng([schedule.seed, epoch])
        torch.manual_seed(int(rng.integers(2**31)))
        totals: Counter[str] = Counter()
        for step in range(steps):
            optimiser.param_groups[0]["lr"], weights = schedule.at(epoch + (step + 0.5) / steps)
            inputs, wanted = sampler.batch(BATCH, rng)
            scene = Inputs(*(each.to(device) for each in inputs))
            wanted = {name: values.to(device) for name, values in wanted.items()}
            with torch.autocast("cpu", torch.bfloat16, enabled=_has_fast_halves()):
                heads, _ = network.think(scene)
            parts = losses(heads, wanted, scene.side, word_weights)
            optimiser.zero_grad()
            torch.autograd.backward(torch.stack([weights[name] * part for name, part in parts.items()]).sum())
            torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
            optimiser.step()
            totals.update({name: part.item() / steps for name, part in parts.items()})
        _save(network, optimiser, epoch + 1, schedule)
        left = (time.monotonic() - started) / (epoch + 1 - done) * (schedule.epochs - epoch - 1) / 60
        figures = ", ".join(
            f"{name} {totals[name]:.3f}" for name in ("forecast", "ratings", "receive", "tags")
        )
        log.info("Epoch %d of %d, %.1f min to go. Losses: %s", epoch + 1, schedule.epochs, left, figures)
    network.cpu().eval()


def _has_fast_halves() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _save(network: nn.Module, optimiser: torch.optim.Optimizer, epochs: int, schedule: Schedule) -> None:
    if schedule.checkpoint is None:
        return
    tensors = dict(network.state_dict())
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}:{name}": values for name, values in state.items()}
    tensors = {name: values.cpu().contiguous() for name, values in tensors.items()}
    with naming(schedule.checkpoint):
        write_whole(
            schedule.checkpoint, safetensors.torch.save(tensors, {"key": schedule.key, "epochs": str(epochs)})
        )


def _resume(network: nn.Module, optimiser: torch.optim.Optimizer, schedule: Schedule) -> int:
    """The epochs already done."""
    if schedule.checkpoint is None or not schedule.checkpoint.exists():
        return 0
    try:
        with safetensors.safe_open(schedule.checkpoint, "pt") as file:
            header, tensors = (
                file.metadata() or {},
                {name: file.get_tensor(name) for name in file.offset_keys()},
            )
    except safetensors.SafetensorError:
        header = {}
    if header.get("key") != schedule.key:
        log.info("%s is from another run, so training starts anew", schedule.checkpoint)
        return 0
    network.load_state_dict({name: values for name, values in tensors.items() if ":" not in name})
    saved = optimiser.state_dict()
    for name, values in tensors.items():
        if ":" in name:
            index, _, field = name.partition(":")
            saved["state"].setdefault(int(index), {})[field] = values
    optimiser.load_state_dict(saved)
    log.info("Going on after epoch %s", header["epochs"])
    return int(header["epochs"])
