"""Read football tracking logs and say what happened.

    import playscribe
    game = playscribe.explain("game.rcg.gz")
    print(game.episodes[0].text)

A log is a file, a provider's folder, a kloppy dataset, or a pandas or polars table.
Results print as text and have `to_json()`. Bad input raises `PlayscribeError`.
"""

# Each verb imports its work when it is called, and each type when it is named, so that this is quick.

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from engine.errors import PlayscribeError, needing
from explain.options import Log, Options, PlaybookOptions, ReadingOptions, Source

if TYPE_CHECKING:
    import polars as pl

    from explain.authoring_results import Checked, Formatted, Imported, Words
    from explain.pictures.canvas import Picture
    from explain.play_results import Matches, Sighting, Why
    from explain.rating_results import Evaluation, Moment, Ranking
    from explain.results import Episode, EpisodeList, Explanation
    from explain.scouting.results import Comparison, Discovery, Prediction, Scouting, StoreListing
    from explain.simulating.environment import Environment
    from explain.simulating.opponent import Decision, Opponent, WorldState
    from explain.simulating.results import Simulation, Trials
    from explain.terminal import Result
    from grammar.extensions import Tracks
    from playbook.spotting import PlayUnderWay

__version__ = "0.1.0"
__all__ = [
    "Checked",
    "Comparison",
    "Decision",
    "Discovery",
    "Episode",
    "EpisodeList",
    "Evaluation",
    "Explanation",
    "Formatted",
    "Imported",
    "Matches",
    "Moment",
    "Opponent",
    "Options",
    "Picture",
    "PlayUnderWay",
    "PlaybookOptions",
    "PlayscribeError",
    "Prediction",
    "Ranking",
    "ReadingOptions",
    "Result",
    "Scouting",
    "Sighting",
    "Simulation",
    "Store",
    "StoreListing",
    "Tracks",
    "Trials",
    "Why",
    "Words",
    "WorldState",
    "check",
    "compare",
    "condition",
    "discover",
    "draw",
    "episodes",
    "evaluate",
    "explain",
    "export",
    "fmt",
    "import_stp",
    "match",
    "measure",
    "moment",
    "onnx",
    "parallel_env",
    "predict",
    "rate",
    "scout",
    "simulate",
    "studio",
    "train",
    "try_play",
    "why",
    "words",
]

_TYPES_IN = (
    "explain.results",
    "explain.play_results",
    "explain.authoring_results",
    "explain.rating_results",
    "explain.scouting.results",
    "explain.simulating.results",
    "explain.pictures.canvas",
    "grammar.extensions",
    "explain.simulating.opponent",
)

Function = TypeVar("Function", bound=Callable[..., Any])


def explain(
    log: Log | None = None,
    *,
    episode: int | None = None,
    at: str | float | None = None,
    period: int | None = None,
    team: str | None = None,
    player: str | None = None,
    all: bool = False,
    brief: bool = False,
    detail: bool = False,
    html: Source | None = None,
    **options: Unpack[Options],
) -> Explanation:
    """The match in a paragraph, with its key episodes or those asked for. With no log, the bundled sample.

    `team` tells it from that team's bench, and `player` follows one player. `html` also writes the report.
    """
    from explain.analysis import analyse
    from explain.paging import check_page, with_page

    check_page(html)
    analysis = analyse(log, options)

    from explain.selection import Request
    from explain.telling import tell

    return with_page(tell(analysis, Request(episode, at, all, team, player, brief, detail, period)), html)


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


def match(
    *logs: Log,
    team: str | None = None,
    play: str | None = None,
    at: str | float | None = None,
    period: int | None = None,
    **options: Unpack[Options],
) -> Matches:
    """Every sighting of a play, the plays that broke off, and totals by team. `at` keeps one episode."""
    from explain.verbs import match_plays

    return match_plays(logs, team, play, at, period, options)


def why(
    play: str,
    log: Log | None = None,
    *,
    at: str | float,
    period: int | None = None,
    team: str | None = None,
    **options: Unpack[Options],
) -> Why:
    """Why a play did or did not match at a time, clause by clause."""
    from explain.verbs import ask_why

    return ask_why(play, log, at, period, team, options)


def scout(
    *logs: Log,
    team: str,
    scheduler: str | None = None,
    html: Source | None = None,
    **options: Unpack[Options],
) -> Scouting:
    """What a team does, what it does that is in no playbook, and where to hurt it."""
    from explain.batch import Batch
    from explain.paging import check_page, with_page
    from explain.scouting.verbs.scout import scout_team

    check_page(html)
    return with_page(scout_team(Batch(logs, options, scheduler), team), html)


def discover(
    *logs: Log,
    team: str | None = None,
    into: Source | None = None,
    season: str | None = None,
    episode: int | None = None,
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> Discovery:
    """A team's recurring plays that the playbook lacks, or one episode as a play. `into` stores them."""
    from explain.batch import Batch
    from explain.scouting.verbs.discover import discover_plays

    return discover_plays(Batch(logs, options, scheduler), team, into, season, episode)


def compare(
    *logs: Log,
    team: str,
    with_logs: Sequence[Log] = (),
    with_team: str | None = None,
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """What differs beyond noise. By default the second set has the first's logs, or the first's team."""
    from explain.scouting.verbs.compare import compare_teams

    return compare_teams(logs, team, with_logs, with_team, scheduler, options)


def predict(
    *logs: Log,
    team: str,
    situation: str | None = None,
    zone: str | None = None,
    moment: Log | None = None,
    at: str | float | None = None,
    period: int | None = None,
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> Prediction:
    """The plays that a team may run next: in a `situation` and `zone`, or `at` a time in `moment`."""
    from explain.batch import Batch
    from explain.scouting.verbs.predict import predict_next

    return predict_next(Batch(logs, options, scheduler), team, situation, zone, moment, at, period)


class Store:
    """The folder that `discover` stores plays in. Each method returns the plays that it changed."""

    def __init__(self, folder: Source) -> None:
        from explain.scouting.verbs.store import change_store, list_store

        self._change, self._list = partial(change_store, folder), partial(list_store, folder)

    def list(self) -> StoreListing:
        return self._list()

    def accept(self, *plays: str) -> StoreListing:
        return self._change("accept", plays)

    def reject(self, *plays: str) -> StoreListing:
        return self._change("reject", plays)

    def rename(self, play: str, name: str, title: str | None = None) -> StoreListing:
        return self._change("rename", (play, name), title)

    def merge(self, play: str, other: str) -> StoreListing:
        return self._change("merge", (play, other))


def check(*paths: Source, python: Source | Sequence[Source] = ()) -> Checked:
    """Every mistake in `.play` files, or in folders of them."""
    from explain.authoring import check_files

    return check_files(paths, python)


def fmt(*paths: Source, check: bool = False) -> Formatted:
    """Lay `.play` files out in the one style. With `check`, only say which would change."""
    from explain.authoring import format_files

    return format_files(paths, write=not check)


def import_stp(*paths: Source) -> Imported:
    """STP `.ply` files in the playbook language, with a note for each word that could not be carried over."""
    from explain.authoring import import_files

    return import_files(paths)


def words(**options: Unpack[PlaybookOptions]) -> Words:
    """All that a `.play` file can say: the language's own phrases, the library's, and yours."""
    from explain.authoring import list_words

    return list_words(options)


def condition(phrase: str) -> Callable[[Function], Function]:
    """Add a sentence to the language, such as `{player} is in the sun`.

    The function takes `Tracks` and then each slot: `(frame, xy)` for a `{player}` or a `{place}`, and metres
    for a `{distance}`. It returns `(frame,)` truth values, or credits from 0 to 1.
    """
    from grammar.extensions import register

    return register(phrase, is_measure=False)


def measure(phrase: str) -> Callable[[Function], Function]:
    """Add a figure that plays can compare, such as `the shooting angle of {player}`. See `condition`."""
    from grammar.extensions import register

    return register(phrase, is_measure=True)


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


def export(log: Log | None = None, output: Source | None = None, **options: Unpack[Options]) -> pl.DataFrame:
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
    team: str | None = None,
    **options: Unpack[ReadingOptions],
) -> None:
    """Fine-tune `model` or the shipped one, or train a `preset`; with `team`, on that team's players alone.

    The `playscribe` logger has progress.
    """
    from explain.learning import train_on

    train_on(logs, output, model, preset, epochs, seed, team, options)


def evaluate(
    *logs: Log, model: Source | None = None, team: str | None = None, **options: Unpack[ReadingOptions]
) -> Evaluation:
    """A model's scores on whole games, beside simple baselines."""
    from explain.learning import evaluate_on

    return evaluate_on(logs, model, team, options)


def simulate(
    output: Source | None = None,
    *,
    seconds: float = 600,
    seed: int = 0,
    against: Source | None = None,
    plays: str | Sequence[str] = (),
    moment: Log | None = None,
    at: str | float | None = None,
    period: int | None = None,
    **options: Unpack[Options],
) -> Simulation:
    """A game between two learned teams, `model` and `against`, from the kick-off or `at` a time in `moment`.

    With a `playbook`, or `plays` by name or `"all"`, the first team runs those.
    """
    from explain.simulating.verbs import When, simulate_game

    named = [plays] if isinstance(plays, str) else plays
    return simulate_game(output, seconds, seed, against, named, When(moment, at, period), options)


def try_play(
    *plays: str,
    against: Source | Sequence[Source] = (),
    runs: int | None = None,
    seed: int = 0,
    rehearse: bool = False,
    output: Source | None = None,
    moment: Log | None = None,
    at: str | float | None = None,
    period: int | None = None,
    **options: Unpack[Options],
) -> Trials:
    """Run a play many times against each learned opponent. With several plays or none named, rank them."""
    from explain.simulating.verbs import When, try_plays

    return try_plays(plays, against, runs, seed, rehearse, output, When(moment, at, period), options)


def onnx(output: Source, model: Source | None = None) -> None:
    """Write the network as one ONNX file that takes plain positions, a tick at a time."""
    from explain.learning import write_onnx

    write_onnx(output, model)


def parallel_env(
    against: Source | None = None, *, league: str | None = None, seconds: float = 300, shaping: float = 0
) -> Environment:
    """A PettingZoo environment to train a team in, against a learned one. It needs the `rl` extra."""
    with needing("rl"):
        from explain.simulating.environment import Environment

    return Environment(against, league, seconds, shaping)


def draw(
    kind: str,
    *logs: Log,
    output: Source | None = None,
    episode: int | None = None,
    at: str | float | None = None,
    period: int | None = None,
    team: str | None = None,
    player: str | None = None,
    play: str | None = None,
    **options: Unpack[Options],
) -> Picture:
    """An `episode`, `moment`, `threat`, `play`, `formation`, `passes` or `weak_spots`, as SVG or PNG."""
    from explain.pictures.verbs import Subject, draw

    return draw(kind, logs, output, Subject(episode, at, period, team, player, play), options)


def studio(*logs: Log, port: int = 0, browser: bool = True, **options: Unpack[Options]) -> None:
    """Serve the studio for the folder `playbook` until interrupted. It needs the `studio` extra."""
    with needing("studio"):
        from explain.studio.server import serve

    serve(logs, port, browser, options)


def __getattr__(name: str) -> object:
    for module in map(import_module, _TYPES_IN if name in __all__ else ()):
        if name in vars(module):
            return vars(module)[name]
    raise AttributeError(f"module 'playscribe' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


if __name__ == "__main__":
    raise SystemExit("Run the `playscribe` command, or `python -m cli`.")
