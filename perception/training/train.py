"""Train a network, or fine-tune one, and fit the tagger on top."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from engine.cache import code_version, digest
from engine.errors import PlayscribeError
from engine.match import RATE, frames_in
from engine.readers.labels import UNLABELLED
from perception.model import Model
from perception.perceive import interpret, join
from perception.training.batches import CROP
from perception.training.export import as_model, as_network
from perception.training.fitting import Schedule, fit_network
from perception.training.games import Game
from perception.training.network import Config, Network
from perception.training.taggers import crf_chain, fit_crf, fit_hmm, gather_tracks, hmm_chain
from perception.training.tuning import with_styles
from perception.windows import run_windows

FINE_SHARE = 7  # of a new network's epochs, one in so many is for fine-tuning
KEPT = 0.5  # of the way that fine-tuning goes: a few games pull too far, and do worse on unseen ones
ENOUGH = frames_in(300)
BLANK_CARD: dict[str, Any] = {"leagues": [], "games": [], "at_home_in": []}

log = logging.getLogger("playscribe")


def train_model(
    games: list[Game],
    words: tuple[str, ...],
    start: Model | Config,
    epochs: int,
    seed: int,
    checkpoint: Path | None = None,
) -> Model:
    """`start` is a model to fine-tune, or the shape of a new network. `words` begin with that model's."""
    if not any(game.spells for game in games):
        raise PlayscribeError("the logs have no live play to learn from")
    labelled = _report_labels(games, words)
    torch.manual_seed(seed)
    if isinstance(start, Model):
        network, config = as_network(start, len(words))
        games = [with_guessed_tags(game, start) for game in games]
        earlier, origin, fine = start.card, start.onnx, epochs
    elif labelled:
        config = replace(start, words=len(words))
        network, earlier, origin, fine = Network(config), BLANK_CARD, b"", epochs // FINE_SHARE
    else:
        raise PlayscribeError("a new network needs intention labels: put a NAME.intentions.csv beside a log")
    data = [(game.match, game.targets.tags, game.spells, game.weight, game.teams) for game in games]
    key = digest((code_version("perception"), data, words, config, origin, epochs, seed)).hex()
    before = {name: values.clone() for name, values in network.state_dict().items()}
    fit_network(network, games, len(words), Schedule(epochs - fine, fine, seed, checkpoint, key))
    if isinstance(start, Model) and words == start.words:  # a new word needs all that was learned
        network.load_state_dict(
            {name: before[name].lerp(now, KEPT) for name, now in network.state_dict().items()}
        )
    card = {
        "leagues": sorted({*earlier["leagues"], *(game.match.league.name for game in games)}),
        "games": [*earlier["games"], *(game.name for game in games)],
        "at_home_in": _main_leagues(games) or earlier["at_home_in"],
        "fine_tuned": isinstance(start, Model),
        "tagger": "CRF" if labelled else "HMM",
        "epochs": epochs,
        "seed": seed,
    }
    model = with_tagger(as_model(network, config, games[0].scene.at(slice(CROP)), words, card), games, seed)
    return with_styles(model, games, start.styles if isinstance(start, Model) else ())


def _report_labels(games: list[Game], words: tuple[str, ...]) -> bool:
    """Whether there are any."""
    given = np.concatenate([game.labels[game.used].ravel() for game in games])
    seconds = np.bincount(given[given != UNLABELLED], minlength=len(words)) / RATE
    listed = [f"{word} {time:.1f} s" for word, time in zip(words, seconds, strict=True) if time]
    log.info("Labels in live play: %s", ", ".join(listed) or "none")
    return bool(listed)


def _main_leagues(games: list[Game]) -> list[str]:
    """Those that make up much of the games, if there is enough of them to learn a league from."""
    frames: Counter[str] = Counter()
    for game in games:
        frames[game.match.league.name] += int(game.used.sum() * game.weight)
    least = max(ENOUGH, max(frames.values()) / 2)
    return sorted(league for league, count in frames.items() if count >= least)


def with_tagger(model: Model, games: list[Game], seed: int) -> Model:
    log.info("Fitting the %s", model.card["tagger"])
    tracks = gather_tracks(games, model, seed)
    if not tracks.tags:
        raise PlayscribeError("the logs show no outfield player together with the ball")
    is_crf = model.card["tagger"] == "CRF"
    return replace(
        model, chain=crf_chain(fit_crf(tracks), tracks) if is_crf else hmm_chain(*fit_hmm(tracks), tracks)
    )


def with_guessed_tags(game: Game, model: Model) -> Game:
    """The model's own tags wherever the game has no label, so that fine-tuning does not lose its words."""
    windows = run_windows(game.scene, game.spells, model)
    guessed = join(game.match, game.episodes, model, interpret(game.match, model, windows)).tags
    tags = np.where(game.targets.tags == UNLABELLED, guessed, game.targets.tags)
    return replace(game, targets=game.targets._replace(tags=tags))
