"""What the public verbs for models do. They need the `train` extra."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from engine.errors import PlayscribeError
from engine.readers.files import naming
from explain import results
from explain.options import Log, ReadingOptions, Source, for_reader, refuse_unknown
from perception.model import load_model

if TYPE_CHECKING:
    from perception.training.games import Game


def train_on(logs: Sequence[Log], output: Source, epochs: int, seed: int, options: ReadingOptions) -> None:
    path = Path(output)
    if epochs < 1 or seed < 0:
        raise PlayscribeError("there must be at least one epoch, and the seed cannot be negative")
    if path.exists():
        try:
            load_model(path)
        except PlayscribeError:
            raise PlayscribeError(f"{path}: it exists and is not a model, so it is left as it is") from None
    with naming(path), TemporaryFile(dir=path.parent):  # better to fail now than after the training
        pass
    with _train_extra():
        from perception.training.train import train_model
    train_model(_games(logs, options), epochs, seed).save(path)


def evaluate_on(
    logs: Sequence[Log], model_path: Source | None, options: ReadingOptions
) -> results.Evaluation:
    with _train_extra():
        from perception.training.evaluate import evaluate_model
    model, games = load_model(model_path), _games(logs, options)
    seen = [game.name for game in games if game.name in model.card["games"]]
    return results.Evaluation(
        notes=tuple(
            f"The model was trained on a log called {name}, so these scores flatter it." for name in seen
        ),
        scores=tuple(evaluate_model(model, games)),
    )


def _games(logs: Sequence[Log], options: ReadingOptions) -> list["Game"]:
    from perception.training.games import load_game

    refuse_unknown(options, ReadingOptions)
    if not logs:
        raise PlayscribeError("name at least one log")
    return [load_game(log, for_reader(options)) for log in logs]


@contextmanager
def _train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise PlayscribeError(
            f'{error.name} is not installed; in the checkout, run: pip install ".[train]"'
        ) from error
