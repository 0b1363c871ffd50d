"""What the public verbs for models do. Training and scoring need the `train` extra."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from engine.errors import PlayscribeError, needing, unknown_team
from engine.files import naming, write_whole
from engine.match import sides_called
from engine.vocabulary import INTENTION_WORDS
from explain import rating_results
from explain.options import Log, ReadingOptions, Source, distinct, for_reader, refuse_unknown
from perception.live import STATES
from perception.model import Model, is_model, load_model

if TYPE_CHECKING:
    from perception.training.games import Game

FINE_TUNING_EPOCHS, NEW_NETWORK_EPOCHS = 15, 105


def train_on(
    logs: Sequence[Log],
    output: Source,
    model: Source | None,
    preset: str | None,
    epochs: int | None,
    seed: int,
    team: str | None,
    options: ReadingOptions,
) -> None:
    path = Path(output)
    if (epochs is not None and epochs < 1) or not 0 <= seed < 2**63:
        raise PlayscribeError("there must be at least one epoch, and the seed cannot be negative")
    if model is not None and preset is not None:
        raise PlayscribeError("a preset starts a new network, so it does not go with a model to fine-tune")
    if path.exists() and not is_model(path):
        raise PlayscribeError(f"{path}: it exists and is not a model, so it is left as it is")
    with naming(path), TemporaryFile(dir=path.parent):  # better to fail now than after the training
        pass
    with needing("train"):
        from perception.training.network import PRESETS
        from perception.training.train import train_model
    if preset is not None and preset not in PRESETS:
        raise PlayscribeError(f"there is no preset `{preset}`; there are {', '.join(PRESETS)}")
    start = load_model(model) if preset is None else PRESETS[preset]
    words = list(start.words if isinstance(start, Model) else INTENTION_WORDS)
    games = _games(logs, team, options, words)
    checkpoint = path.with_name(f"{path.name}.checkpoint")
    epochs = epochs or (FINE_TUNING_EPOCHS if preset is None else NEW_NETWORK_EPOCHS)
    train_model(games, tuple(words), start, epochs, seed, checkpoint).save(path)
    checkpoint.unlink(missing_ok=True)


def evaluate_on(
    logs: Sequence[Log], model_path: Source | None, team: str | None, options: ReadingOptions
) -> rating_results.Evaluation:
    with needing("train"):
        from perception.training.measures import evaluate_model
    model = load_model(model_path)
    words = list(model.words)
    games = _games(logs, team, options, words)
    trained_on = {name.partition(" from ")[0] for name in model.card["games"]} | set(model.card["games"])
    notes = [
        f"The model was trained on a log called {g.name}, so these scores flatter it."
        for g in games
        if g.name in trained_on
    ]
    notes += [f"The model does not know the intention `{word}`." for word in words[len(model.words) :]]
    if not (scores := evaluate_model(model, games)):
        raise PlayscribeError("the logs have no live play to score")
    return rating_results.Evaluation(tuple(notes), tuple(scores))


def _games(logs: Sequence[Log], team: str | None, options: ReadingOptions, words: list[str]) -> list["Game"]:
    from perception.training.games import load_game

    refuse_unknown(options, ReadingOptions)
    if not logs:
        raise PlayscribeError("name at least one log")
    games = [load_game(log, for_reader(options), words) for log in distinct(logs)]
    if team is None:
        return games
    theirs = [game.of_team(side) for game in games for side in sides_called(game.match.teams, team)]
    if not theirs:
        raise unknown_team(team, (name for game in games for name in game.match.teams))
    return theirs


def write_onnx(output: Source, model: Source | None) -> None:
    path, network = Path(output), load_model(model).live_onnx
    with naming(path):
        if path.suffix.lower() != ".onnx":
            raise PlayscribeError("name an .onnx file")
        if path.is_file() and path.stat().st_size and STATES[-1].encode() not in path.read_bytes():
            raise PlayscribeError("it exists and is another network, so it is left as it is")
        write_whole(path, network)
