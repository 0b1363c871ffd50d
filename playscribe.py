"""Read football tracking logs and say what happened.

    import playscribe
    game = playscribe.explain("game.rcg.gz")
    print(game.episodes[0].text)

A log is a file, a provider's folder, a kloppy dataset, or a pandas or polars table.
Results print as text and have `to_json()`. Bad input raises `PlayscribeError`.
"""

# Each verb imports its work when it is called, so that importing this module is quick.

from typing import TYPE_CHECKING, Unpack

from engine.errors import PlayscribeError
from explain.options import Log, Options, ReadingOptions, Source
from explain.rating_results import Evaluation, Moment, Ranking
from explain.results import Episode, EpisodeList, Explanation, Matches, Result, Sighting

if TYPE_CHECKING:
    import polars as pl

__all__ = [
    "Episode",
    "EpisodeList",
    "Evaluation",
    "Explanation",
    "Matches",
    "Moment",
    "Options",
    "PlayscribeError",
    "Ranking",
    "ReadingOptions",
    "Result",
    "Sighting",
    "episodes",
    "evaluate",
    "explain",
    "export",
    "match",
    "moment",
    "rate",
    "train",
]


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


def rate(*logs: Log, team: str | None = None, **options: Unpack[Options]) -> Ranking:
    """Players ranked by the advantage of their movements, with each one's best and worst moments."""
    from explain.verbs import rate_players

    return rate_players(logs, team, options)


def moment(
    log: Log | None = None, *, at: str | float, period: int | None = None, **options: Unpack[Options]
) -> Moment:
    """Each player's likely movements at one time, the best of them, and the ground that each commands."""
    from explain.verbs import look_at

    return look_at(log, at, period, options)


def export(
    log: Log | None = None, output: Source | None = None, **options: Unpack[Options]
) -> "pl.DataFrame":
    """A row for each frame and player. It also goes to `output`, a .parquet or .csv file, if given."""
    from explain.verbs import export_frames

    return export_frames(log, output, options)


def train(
    *logs: Log,
    output: Source,
    model: Source | None = None,
    preset: str | None = None,
    epochs: int | None = None,
    seed: int = 0,
    **options: Unpack[ReadingOptions],
) -> None:
    """Fine-tune `model` or the shipped one, or train a `preset`. The `playscribe` logger has progress."""
    from explain.learning import train_on

    train_on(logs, output, model, preset, epochs, seed, options)


def evaluate(*logs: Log, model: Source | None = None, **options: Unpack[ReadingOptions]) -> Evaluation:
    """A model's scores on whole games, beside simple baselines."""
    from explain.learning import evaluate_on

    return evaluate_on(logs, model, options)
