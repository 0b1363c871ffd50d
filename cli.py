"""The `playscribe` command: arguments and exit codes."""

import logging
import re
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

import playscribe

READABLE_WIDTH = 110

app = typer.Typer(
    help="Read football tracking logs and say what happened.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Log = Annotated[
    Path | None, typer.Argument(help="A 2D log, an MSL zip or a table. Default: the bundled sample.")
]
Logs = Annotated[
    list[Path] | None, typer.Argument(help="2D logs, MSL zips or tables. Default: the bundled sample.")
]
OwnLogs = Annotated[list[Path], typer.Argument(help="Logs, with any NAME.intentions.csv beside them.")]
Team = Annotated[str | None, typer.Option(help="Only this team's possessions.", metavar="NAME")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Playbook = Annotated[
    list[Path] | None, typer.Option(help="Add a .play file, or a folder of them. Repeatable.")
]
NoLibrary = Annotated[bool, typer.Option("--no-library", help="Leave the shipped plays out.")]
Model = Annotated[Path | None, typer.Option(help="A model made by `train`.")]
League = Annotated[str | None, typer.Option(help="A table's league, such as futsal.", metavar="NAME")]
Pitch = Annotated[str | None, typer.Option(help="A table's pitch in metres, such as 100x64.", metavar="LxW")]
FlipY = Annotated[bool, typer.Option("--flip-y", help="A table's y grows downwards, seen from above.")]


@app.command(epilog="Example: playscribe explain game.rcg.gz --at 6:12")
def explain(
    log: Log = None,
    episode: Annotated[int | None, typer.Option(help="The episode with this number.", metavar="N")] = None,
    at: Annotated[str | None, typer.Option(help="The episode at this time.", metavar="M:SS")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every episode.")] = False,
    team: Team = None,
    json: Json = False,
    playbook: Playbook = None,
    no_library: NoLibrary = False,
    model: Model = None,
    league: League = None,
    pitch: Pitch = None,
    flip_y: FlipY = False,
) -> None:
    """Tell the match in brief, and its goals and best chances."""
    options = _options(playbook, no_library, model, _reading(league, pitch, flip_y))
    _show(playscribe.explain(log, episode=episode, at=at, team=team, all=everything, **options), json)


@app.command(epilog="Example: playscribe episodes game.rcg.gz --team Alder --outcome shot")
def episodes(
    logs: Logs = None,
    team: Team = None,
    outcome: Annotated[
        str | None, typer.Option(help="Such as goal, shot or turnover.", metavar="WORD")
    ] = None,
    player: Annotated[str | None, typer.Option(help="This attacker touched the ball.", metavar="ID")] = None,
    zone: Annotated[
        str | None, typer.Option(help="The team had the ball in this zone.", metavar="NAME")
    ] = None,
    play: Annotated[str | None, typer.Option(help="This play was seen.", metavar="NAME")] = None,
    clips: Annotated[bool, typer.Option("--clips", help="Print a CSV clip list for video tools.")] = False,
    offset: Annotated[float, typer.Option(help="Add this to the clips' times.", metavar="SECONDS")] = 0,
    json: Json = False,
    playbook: Playbook = None,
    no_library: NoLibrary = False,
    model: Model = None,
    league: League = None,
    pitch: Pitch = None,
    flip_y: FlipY = False,
) -> None:
    """List episodes: one team's possession, from a restart or turnover to the next."""
    if (clips and json) or (offset and not clips):
        raise typer.BadParameter("--offset goes with --clips, and --json does not")
    options = _options(playbook, no_library, model, _reading(league, pitch, flip_y))
    found = playscribe.episodes(
        *logs or [], team=team, outcome=outcome, player=player, zone=zone, play=play, **options
    )
    if clips:
        print(found.to_clips(offset))
    else:
        _show(found, json)


@app.command(epilog="Example: playscribe match *.rcg.gz --team Alder --playbook our-plays")
def match(
    logs: Logs = None,
    team: Team = None,
    json: Json = False,
    playbook: Playbook = None,
    no_library: NoLibrary = False,
    model: Model = None,
    league: League = None,
    pitch: Pitch = None,
    flip_y: FlipY = False,
) -> None:
    """Find the playbook's plays in logs."""
    options = _options(playbook, no_library, model, _reading(league, pitch, flip_y))
    _show(playscribe.match(*logs or [], team=team, **options), json)


@app.command(epilog="Example: playscribe train games/*.rcg.gz -o ours.safetensors")
def train(
    logs: OwnLogs,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write the model.")],
    epochs: Annotated[int, typer.Option(help="Passes over the games.")] = playscribe.EPOCHS,
    seed: int = 0,
    league: League = None,
    pitch: Pitch = None,
    flip_y: FlipY = False,
) -> None:
    """Train a new model on logs."""
    progress = logging.getLogger("playscribe")
    progress.addHandler(logging.StreamHandler())
    progress.setLevel(logging.INFO)
    playscribe.train(*logs, output=output, epochs=epochs, seed=seed, **_reading(league, pitch, flip_y))


@app.command(epilog="Example: playscribe evaluate unseen/*.rcg.gz --model ours.safetensors")
def evaluate(
    logs: OwnLogs,
    json: Json = False,
    model: Model = None,
    league: League = None,
    pitch: Pitch = None,
    flip_y: FlipY = False,
) -> None:
    """Score a model on logs, beside simple baselines."""
    _show(playscribe.evaluate(*logs, model=model, **_reading(league, pitch, flip_y)), json)


def _reading(league: str | None, pitch: str | None, flip_y: bool) -> playscribe.ReadingOptions:
    size = re.fullmatch(r"([\d]+(?:\.\d+)?) ?[xX] ?(\d+(?:\.\d+)?)", pitch or "")
    if pitch is not None and size is None:
        raise typer.BadParameter("write it like 105x68", param_hint="--pitch")
    return {"league": league, "pitch": (float(size[1]), float(size[2])) if size else None, "flip_y": flip_y}


def _options(
    playbook: list[Path] | None, no_library: bool, model: Path | None, reading: playscribe.ReadingOptions
) -> playscribe.Options:
    return {"playbook": playbook or [], "library": not no_library, "model": model, **reading}


def _show(result: playscribe.Result, as_json: bool) -> None:
    if as_json:
        print(result.to_json())
    elif sys.stdout.isatty():
        console = Console()
        console.print(result, width=min(console.width, READABLE_WIDTH))
    else:
        print(result)


def main() -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except playscribe.PlayscribeError as error:
        sys.exit(f"playscribe: {error}")
