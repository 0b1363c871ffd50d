"""Read football tracking logs and say what happened.

    import playscribe
    game = playscribe.explain("game.rcg.gz")
    print(game.episodes[0].text)

A log is a file, a provider's folder, a kloppy dataset, or a pandas or polars table.
Results print as text and have `to_json()`. Bad input raises `PlayscribeError`.
"""

# Each verb imports its work when it is called, so that importing this module is quick.

from typing import Unpack

from engine.errors import PlayscribeError
from explain.options import Log, Options, ReadingOptions, Source
from explain.results import Episode, EpisodeList, Evaluation, Explanation, Matches, Result, Sighting

__all__ = [
    "Episode",
    "EpisodeList",
    "Evaluation",
    "Explanation",
    "Matches",
    "Options",
    "PlayscribeError",
    "ReadingOptions",
    "Result",
    "Sighting",
    "episodes",
    "evaluate",
    "explain",
    "match",
    "train",
]

EPOCHS = 70


def explain(
    log: Log | None = None,
    *,
    episode: int | None = None,
    at: str | float | None = None,
    team: str | None = None,
    all: bool = False,
    **options: Unpack[Options],
) -> Explanation:
    """The match in brief, with its key episodes or those asked for. With no log, the bundled sample."""
    from explain.verbs import explain_log

    return explain_log(log, episode, at, team, all, options)


def episodes(
    *logs: Log,
    team: str | None = None,
    outcome: str | None = None,
    player: str | None = None,
    zone: str | None = None,
    play: str | None = None,
    **options: Unpack[Options],
) -> EpisodeList:
    """Every episode that passes all the filters given."""
    from explain.selection import Filters
    from explain.verbs import list_episodes

    return list_episodes(logs, team, Filters(outcome, player, zone, play), options)


def match(*logs: Log, team: str | None = None, **options: Unpack[Options]) -> Matches:
    """Every sighting of a play, and the plays that broke off."""
    from explain.verbs import match_plays

    return match_plays(logs, team, options)


def train(
    *logs: Log, output: Source, epochs: int = EPOCHS, seed: int = 0, **options: Unpack[ReadingOptions]
) -> None:
    """Train a new model and write it to `output`. Progress goes to the `playscribe` logger."""
    from explain.learning import train_on

    train_on(logs, output, epochs, seed, options)


def evaluate(*logs: Log, model: Source | None = None, **options: Unpack[ReadingOptions]) -> Evaluation:
    """A model's scores on whole games, beside simple baselines."""
    from explain.learning import evaluate_on

    return evaluate_on(logs, model, options)
