"""The `playscribe` command: arguments and exit codes."""

# ruff: noqa: E402

import os
import sys
from types import TracebackType

INTERRUPTED = 130


def _on_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if kind is KeyboardInterrupt:
        os._exit(INTERRUPTED)
    sys.__excepthook__(kind, error, trace)


sys.excepthook = _on_error  # first of all, so that Ctrl-C is quiet during the imports too

import atexit
import gc
import logging
from collections.abc import Callable
from functools import wraps
from inspect import Signature, getdoc, signature
from pathlib import Path
from typing import Annotated, Any

import typer

import playscribe

READABLE_WIDTH = 110
COLLECT_EVERY = 500_000  # new objects

HELP = {"help_option_names": ["-h", "--help"], "max_content_width": READABLE_WIDTH}

app = typer.Typer(
    help="Read football tracking logs and say what happened. With no log, a command uses the bundled sample.",
    epilog="Example: playscribe explain game.rcg.gz",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings=HELP,
)

SKIPPED = 3  # the exit code when a result stands, but without some of the logs


def _text(metavar: str, help: str) -> Any:
    return typer.Option(help=help, metavar=metavar)


def _given(metavar: str, help: str) -> Any:
    return typer.Argument(help=help, metavar=metavar)


def _output(help: str) -> Any:
    return typer.Option("--output", "-o", help=help, metavar="FILE")


LOG_HELP = "A log's file, or the folder with a provider's files. Default: the bundled sample."
Log = Annotated[Path | None, _given("LOG", LOG_HELP)]
LOGS_HELP = "Logs, folders of them, or patterns. Default: the bundled sample."
Logs = Annotated[list[Path] | None, _given("LOG", LOGS_HELP)]
Scouted = Annotated[
    str, _text("NAME", "The team's name in any case, without a year, or several with commas.")
]
Scheduler = Annotated[
    str | None, _text("ADDRESS", "Read the logs on this Dask cluster. It needs the `cluster` extra.")
]
Folder = Annotated[Path, _given("DIR", "The folder that `discover --into` made.")]
Stored = Annotated[str, _given("PLAY", "A stored play's name.")]
Names = Annotated[list[str], _given("PLAY", "Plays' names.")]
OwnLogs = Annotated[list[Path], _given("LOG", "Logs, with any NAME.intentions.csv beside them.")]
Team = Annotated[str | None, _text("NAME", "Only this team's possessions.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Markdown = Annotated[bool, typer.Option("--markdown", help="Print Markdown.")]
Html = Annotated[Path | None, _text("FILE", "Also write a page to send round.")]
Model = Annotated[Path | None, _text("MODEL", "A model made by `train`.")]
Period = Annotated[int | None, _text("N", "The period, if the clock starts again.")]
PlayPaths = Annotated[list[Path], _given("PATH", "A .play file, or a folder of them.")]
Scripts = Annotated[list[Path] | None, _text("FILE", "Run this script for the words that it adds.")]
Seed = Annotated[int, _text("N", "The same seed gives the same result.")]
Command = Callable[..., None]


def with_options(*groups: Callable[..., dict[str, Any]]) -> Callable[[Command], Command]:
    """Give a command each group's parameters too. What the groups make of them arrives as its `**options`."""

    def decorate(command: Command) -> Command:
        shared = [signature(group).parameters for group in groups]

        @wraps(command)
        def run(**given: Any) -> None:
            for group, names in zip(groups, shared, strict=True):
                given |= group(**{name: given.pop(name) for name in names})
            command(**given)

        own = list(signature(command).parameters.values())[:-1]
        parameters = [*own, *(parameter for each in shared for parameter in each.values())]
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def plays(
    playbook: Annotated[
        list[Path] | None, _text("PATH", "Add a .play file, or a folder of them. Repeatable.")
    ] = None,
    no_library: Annotated[bool, typer.Option("--no-library", help="Leave the shipped plays out.")] = False,
    python: Scripts = None,
) -> dict[str, Any]:
    return {"playbook": playbook or [], "library": not no_library, "python": python or []}


def modelling(
    model: Model = None,
    roster: Annotated[Path | None, _text("FILE", "A table of players' names.")] = None,
) -> dict[str, Any]:
    return {"model": model, "roster": roster}


def reading(
    events: Annotated[Path | None, _text("FILE", "A table of the provider's events.")] = None,
    league: Annotated[
        str | None, _text("NAME", "football, futsal, robocup-2d, msl, msl-2016, ssl-a or ssl-b.")
    ] = None,
    pitch: Annotated[str | None, _text("LxW", "In metres, such as 100x64.")] = None,
    columns: Annotated[
        str | None, _text("OURS=ITS,...", "A table's headings, such as time=clock,player=bib.")
    ] = None,
    corners: Annotated[
        str | None, _text("X0,Y0,X1,Y1", "Opposite corners of the pitch in a table's units.")
    ] = None,
    rate: Annotated[float | None, _text("HZ", "Frames a second, if a table only numbers them.")] = None,
    direction: Annotated[str | None, _text("right,left", "The first team's attack in each period.")] = None,
    flip_y: Annotated[bool, typer.Option("--flip-y", help="y grows downwards, seen from above.")] = False,
) -> dict[str, Any]:
    placing = {"league": league, "pitch": pitch, "corners": corners, "direction": direction, "flip_y": flip_y}
    return {"events": events, "columns": columns, "rate": rate, **placing}


def starting(
    moment: Annotated[
        Path | None, _text("LOG", "Start from this log, --at a time. Default: the sample.")
    ] = None,
    at: Annotated[str | None, _text("M:SS", "The time in that log.")] = None,
    period: Period = None,
) -> dict[str, Any]:
    return {"moment": moment, "at": at, "period": period}


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"playscribe {playscribe.__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command(epilog="Example: playscribe explain game.rcg.gz --at 6:12")
@with_options(plays, modelling, reading)
def explain(
    log: Log = None,
    episode: Annotated[int | None, _text("N", "The episode with this number.")] = None,
    at: Annotated[str | None, _text("M:SS", "The episode at this time.")] = None,
    period: Period = None,
    everything: Annotated[bool, typer.Option("--all", help="Every episode.")] = False,
    team: Annotated[str | None, _text("NAME", "Tell it from this team's bench.")] = None,
    player: Annotated[str | None, _text("ID", "Follow this player, by id or name.")] = None,
    brief: Annotated[bool, typer.Option("--brief", help="Only the play and the outcome.")] = False,
    detail: Annotated[bool, typer.Option("--detail", help="Every action, and more off the ball.")] = False,
    evidence: Annotated[bool, typer.Option("--evidence", help="Show what each sentence rests on.")] = False,
    sketch: Annotated[
        bool, typer.Option("--sketch", help="Draw the pitch and the threat over time.")
    ] = False,
    markdown: Markdown = False,
    json: Json = False,
    html: Html = None,
    **options: Any,
) -> None:
    """Tell the match in a paragraph, and its goals and best chances."""
    if markdown and json:
        raise typer.BadParameter("choose --markdown or --json")
    told = playscribe.explain(
        log,
        episode=episode,
        at=at,
        period=period,
        team=team,
        player=player,
        all=everything,
        brief=brief,
        detail=detail,
        html=html,
        **options,
    )
    if markdown:
        print(told.to_markdown(evidence=evidence, sketch=sketch))
    else:
        _show(told if json else told.shown(evidence=evidence, sketch=sketch), json)


@app.command(epilog="Example: playscribe episodes game.rcg.gz --team Alder --outcome shot")
@with_options(plays, modelling, reading)
def episodes(
    logs: Logs = None,
    team: Team = None,
    outcome: Annotated[str | None, _text("WORD", "Such as goal, shot or turnover.")] = None,
    player: Annotated[str | None, _text("ID", "This attacker, by id or name, touched the ball.")] = None,
    zone: Annotated[str | None, _text("NAME", "The team had the ball in this zone.")] = None,
    play: Annotated[str | None, _text("NAME", "This play was seen.")] = None,
    clips: Annotated[bool, typer.Option("--clips", help="Print a CSV clip list for video tools.")] = False,
    offset: Annotated[float, _text("SECONDS", "Add this to the clips' times.")] = 0,
    json: Json = False,
    **options: Any,
) -> None:
    """List episodes: one team's possession, from a restart or turnover to the next."""
    if clips and json:
        raise typer.BadParameter("choose --clips or --json")
    if offset and not clips:
        raise typer.BadParameter("--offset moves the times of a clip list; add --clips")
    found = playscribe.episodes(
        *logs or [], team=team, outcome=outcome, player=player, zone=zone, play=play, **options
    )
    if clips:
        print(found.to_clips(offset))
        _report_skipped(found)
    else:
        _show(found, json)


@app.command(epilog="Example: playscribe match *.rcg.gz --team Alder --playbook our-plays")
@with_options(plays, modelling, reading)
def match(
    logs: Logs = None,
    team: Annotated[str | None, _text("NAME", "Only this team's plays.")] = None,
    play: Annotated[str | None, _text("NAME", "Only this play.")] = None,
    at: Annotated[str | None, _text("M:SS", "Only the episode at this time.")] = None,
    why: Annotated[str | None, _text("NAME", "Show why this play did or did not match --at a time.")] = None,
    period: Period = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Find the playbook's plays in logs, with totals for each team."""
    logs = logs or []
    if why is None:
        _show(playscribe.match(*logs, team=team, play=play, at=at, period=period, **options), json)
    elif at is None:
        raise typer.BadParameter("--why needs a time; add --at")
    elif play or len(logs) > 1:
        raise typer.BadParameter("--why names the play itself, and takes one log")
    else:
        _show(playscribe.why(why, *logs, at=at, period=period, team=team, **options), json)


@app.command(epilog="Example: playscribe scout their-games --team HELIOS")
@with_options(plays, modelling, reading)
def scout(
    team: Scouted,
    logs: Logs = None,
    scheduler: Scheduler = None,
    json: Json = False,
    html: Html = None,
    **options: Any,
) -> None:
    """Report what a team does, what it does that is in no playbook, and where to hurt it."""
    _show(playscribe.scout(*logs or [], team=team, scheduler=scheduler, html=html, **options), json)


@app.command(epilog="Example: playscribe discover their-games --team HELIOS --into plays")
@with_options(plays, modelling, reading)
def discover(
    logs: Logs = None,
    team: Annotated[str | None, _text("NAME", "Whose plays to look for.")] = None,
    into: Annotated[Path | None, _text("DIR", "Store them here. Without it, they are printed.")] = None,
    season: Annotated[str | None, _text("NAME", "Store them under this. Default: the logs' year.")] = None,
    episode: Annotated[int | None, _text("N", "Turn just this episode into a play.")] = None,
    scheduler: Scheduler = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Find a team's recurring plays that the playbook lacks."""
    _show(
        playscribe.discover(
            *logs or [], team=team, into=into, season=season, episode=episode, scheduler=scheduler, **options
        ),
        json,
    )


@app.command(epilog="Example: playscribe compare 2025 --team HELIOS --with 2026")
@with_options(plays, modelling, reading)
def compare(
    team: Scouted,
    logs: Logs = None,
    with_logs: Annotated[
        list[Path] | None,
        typer.Option("--with", help="The other set's logs. Default: the same.", metavar="LOG..."),
    ] = None,
    with_team: Annotated[str | None, _text("NAME", "The other set's team. Default: the same.")] = None,
    scheduler: Scheduler = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Say what differs between two teams, or two seasons, beyond the noise from game to game."""
    _show(
        playscribe.compare(
            *logs or [],
            team=team,
            with_logs=with_logs or [],
            with_team=with_team,
            scheduler=scheduler,
            **options,
        ),
        json,
    )


@app.command(epilog="Example: playscribe predict their-games --team HELIOS --situation corner")
@with_options(plays, modelling, reading)
def predict(
    team: Scouted,
    logs: Logs = None,
    situation: Annotated[str | None, _text("WORD", "A restart such as corner, or open_play.")] = None,
    zone: Annotated[str | None, _text("NAME", "Where the ball is.")] = None,
    moment: Annotated[Path | None, _text("LOG", "Or take the situation from this log, --at a time.")] = None,
    at: Annotated[str | None, _text("M:SS", "The time in that log.")] = None,
    period: Period = None,
    scheduler: Scheduler = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Say which plays a team is likely to run next and, for a moment, find the most similar ones."""
    where = {"situation": situation, "zone": zone, "moment": moment, "at": at, "period": period}
    _show(playscribe.predict(*logs or [], team=team, scheduler=scheduler, **where, **options), json)  # type: ignore[arg-type]


store = typer.Typer(
    help="Review the plays that `discover` stored.",
    epilog="Example: playscribe store list plays",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.add_typer(store, name="store")


@store.command("list", epilog="Example: playscribe store list plays")
def list_store(folder: Folder, json: Json = False) -> None:
    """List the plays, with the status of each."""
    _show(playscribe.Store(folder).list(), json)


@store.command(epilog="Example: playscribe store accept plays helios_corner_played_short")
def accept(folder: Folder, names: Names, json: Json = False) -> None:
    """Move plays to the verified ones."""
    _show(playscribe.Store(folder).accept(*names), json)


@store.command(epilog="Example: playscribe store reject plays helios_corner_played_short")
def reject(folder: Folder, names: Names, json: Json = False) -> None:
    """Shelve plays, so that they are neither matched nor discovered again."""
    _show(playscribe.Store(folder).reject(*names), json)


@store.command(
    epilog='Example: playscribe store rename plays helios_corner_played_short sting --title "Sting"'
)
def rename(
    folder: Folder,
    play: Stored,
    name: Annotated[str, _given("NAME", "Its new name.")],
    title: Annotated[str | None, _text("TEXT", "A new title too.")] = None,
    json: Json = False,
) -> None:
    """Give a play another name."""
    _show(playscribe.Store(folder).rename(play, name, title), json)


@store.command(epilog="Example: playscribe store merge plays sting helios_corner_played_short_2")
def merge(
    folder: Folder,
    play: Stored,
    other: Annotated[str, _given("OTHER", "The play that it takes in.")],
    json: Json = False,
) -> None:
    """Widen a play to take in another that has the same steps."""
    _show(playscribe.Store(folder).merge(play, other), json)


@app.command(epilog="Example: playscribe check our-plays")
def check(paths: PlayPaths, python: Scripts = None, json: Json = False) -> None:
    """Report every mistake in .play files. The exit code is 1 if there are any."""
    checked = playscribe.check(*paths, python=python or [])
    _show(checked, json)
    raise typer.Exit(bool(checked.mistakes))


@app.command(epilog="Example: playscribe fmt our-plays")
def fmt(
    paths: PlayPaths,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit with 1 if a file would.")
    ] = False,
    json: Json = False,
) -> None:
    """Lay .play files out in the one style, in place. Comments are kept."""
    formatted = playscribe.fmt(*paths, check=check)
    _show(formatted, json)
    raise typer.Exit(check and bool(formatted.changed))


@app.command("import", epilog="Example: playscribe import o_basic.ply > basic.play")
def import_stp(paths: Annotated[list[Path], _given("FILE", "An STP .ply file.")], json: Json = False) -> None:
    """Print STP plays in the playbook language. What cannot be carried over stays as a comment."""
    imported = playscribe.import_stp(*paths)
    print(imported.to_json() if json else imported)
    for note in imported.notes:
        print(note, file=sys.stderr)


@app.command(epilog="Example: playscribe words --playbook our-plays")
@with_options(plays)
def words(
    markdown: Markdown = False,
    json: Json = False,
    **options: Any,
) -> None:
    """List all that a .play file can say, and the plays."""
    listed = playscribe.words(**options)
    if markdown:
        print(listed.to_markdown())
    else:
        _show(listed, json)


@app.command(epilog="Example: playscribe rate season/*.rcg.gz --team Alder")
@with_options(modelling, reading)
def rate(
    logs: Logs = None,
    team: Annotated[str | None, _text("NAME", "Only this team's players.")] = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Rank players by how much their movements helped their team to attack."""
    _show(playscribe.rate(*logs or [], team=team, **options), json)


@app.command(epilog="Example: playscribe moment game.rcg.gz --at 6:12")
@with_options(modelling, reading)
def moment(
    at: Annotated[str, _text("M:SS", "The time.")],
    log: Log = None,
    period: Period = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Show each player's likely and best movements at one time, and the ground that each commands."""
    _show(playscribe.moment(log, at=at, period=period, **options), json)


@app.command(epilog="Example: playscribe export game.rcg.gz -o frames.parquet")
@with_options(modelling, reading)
def export(
    output: Annotated[Path, _output("A .parquet or .csv file.")],
    log: Log = None,
    **options: Any,
) -> None:
    """Write every frame, with each player's intention, ratings and forecast."""
    playscribe.export(log, output, **options)


@app.command(epilog="Example: playscribe train games/*.rcg.gz -o ours.safetensors")
@with_options(reading)
def train(
    logs: OwnLogs,
    output: Annotated[Path, _output("Where to write the model.")],
    model: Annotated[Path | None, _text("MODEL", "The model to fine-tune. Default: the shipped one.")] = None,
    preset: Annotated[str | None, _text("NAME", "Train a new network instead: default or paper.")] = None,
    epochs: Annotated[int | None, _text("N", "Passes over the games.")] = None,
    team: Annotated[str | None, _text("NAME", "Learn only this team's play, to simulate it.")] = None,
    seed: Seed = 0,
    **options: Any,
) -> None:
    """Fine-tune a model on logs, with or without labels. It needs the `train` extra."""
    progress = logging.getLogger("playscribe")
    progress.addHandler(logging.StreamHandler())
    progress.setLevel(logging.INFO)
    playscribe.train(
        *logs, output=output, model=model, preset=preset, epochs=epochs, seed=seed, team=team, **options
    )


@app.command(epilog="Example: playscribe evaluate unseen/*.rcg.gz --model ours.safetensors")
@with_options(reading)
def evaluate(
    logs: OwnLogs,
    json: Json = False,
    model: Model = None,
    team: Annotated[str | None, _text("NAME", "Score only this team's play.")] = None,
    **options: Any,
) -> None:
    """Score a model on logs, beside simple baselines. It needs the `train` extra."""
    _show(playscribe.evaluate(*logs, model=model, team=team, **options), json)


@app.command(epilog="Example: playscribe simulate -o game.csv --against helios.safetensors")
@with_options(starting, plays, modelling, reading)
def simulate(
    output: Annotated[Path | None, _output("A .csv, .parquet or .rcg log.")] = None,
    seconds: Annotated[float, _text("N", "How long the game lasts.")] = 600,
    seed: Seed = 0,
    against: Annotated[Path | None, _text("MODEL", "The second team. Default: the same as --model.")] = None,
    play: Annotated[
        list[str] | None, _text("NAME", "The first team runs this play, or `all`. Repeatable.")
    ] = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Play a game between two learned teams. With --playbook or --play, the first runs those plays."""
    _show(
        playscribe.simulate(output, seconds=seconds, seed=seed, against=against, plays=play or [], **options),
        json,
    )


@app.command("try", epilog="Example: playscribe try short_corner --against helios.safetensors")
@with_options(starting, plays, modelling, reading)
def try_play(
    names: Annotated[list[str] | None, _given("PLAY", "Plays' names. Default: rank them all.")] = None,
    against: Annotated[list[Path] | None, _text("MODEL", "An opponent made by `train`. Repeatable.")] = None,
    runs: Annotated[int | None, _text("N", "Default: 200 for one play, and 40 each for several.")] = None,
    seed: Seed = 0,
    rehearse: Annotated[bool, typer.Option("--rehearse", help="Walk through it, unopposed.")] = False,
    output: Annotated[Path | None, _output("Keep the runs as a .csv or .parquet log.")] = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Run a play many times against learned opponents: how often it works, and where it breaks down."""
    _show(
        playscribe.try_play(
            *names or [],
            against=against or [],
            runs=runs,
            seed=seed,
            rehearse=rehearse,
            output=output,
            **options,
        ),
        json,
    )


@app.command(epilog="Example: playscribe onnx -o opponent.onnx --model helios.safetensors")
def onnx(output: Annotated[Path, _output("An .onnx file.")], model: Model = None) -> None:
    """Write the network as one ONNX file that takes plain positions, for C++ or MATLAB."""
    playscribe.onnx(output, model)


@app.command(epilog="Example: playscribe draw episode game.rcg.gz --episode 27 -o goal.svg")
@with_options(plays, modelling, reading)
def draw(
    kind: Annotated[str, _given("KIND", "episode, moment, threat, play, formation, passes or weak-spots.")],
    output: Annotated[Path, _output("An .svg file or, with the `png` extra, a .png.")],
    logs: Logs = None,
    episode: Annotated[int | None, _text("N", "The episode with this number.")] = None,
    at: Annotated[str | None, _text("M:SS", "The episode or the moment at this time.")] = None,
    period: Period = None,
    team: Annotated[str | None, _text("NAME", "Whose formation, passes, weak spots or player.")] = None,
    player: Annotated[str | None, _text("ID", "Whose movements at the moment.")] = None,
    play: Annotated[str | None, _text("NAME", "The play to draw.")] = None,
    **options: Any,
) -> None:
    """Write one of the pages' pictures to a file."""
    playscribe.draw(
        kind,
        *logs or [],
        output=output,
        episode=episode,
        at=at,
        period=period,
        team=team,
        player=player,
        play=play,
        **options,
    )


@app.command(epilog="Example: playscribe studio game.rcg.gz --playbook our-plays")
@with_options(modelling, reading)
def studio(
    logs: Logs = None,
    playbook: Annotated[Path, _text("PATH", "The folder that plays are opened from and saved in.")] = Path(
        "plays"
    ),
    python: Scripts = None,
    port: Annotated[int, _text("N", "By default, any that is free.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    **options: Any,
) -> None:
    """Draw plays, review discovered ones and correct labels in a browser. It needs the `studio` extra."""
    playscribe.studio(
        *logs or [], playbook=playbook, python=python or [], port=port, browser=not no_browser, **options
    )


def _show(result: "playscribe.Result", as_json: bool) -> None:
    if as_json:
        print(result.to_json())
    elif sys.stdout.isatty():
        from rich.console import Console

        console = Console()
        console.print(result, width=min(console.width, READABLE_WIDTH))
    else:
        print(result)
    _report_skipped(result)


def _report_skipped(result: "playscribe.Result") -> None:
    skipped = getattr(result, "skipped", ())
    for problem in skipped:
        print(f"playscribe: skipped {problem}", file=sys.stderr)
    if skipped:
        raise typer.Exit(SKIPPED)


def _with_each(arguments: list[str]) -> list[str]:
    """`--with a b` as `--with a --with b`: a shell's pattern gives several logs after the one option."""
    spelled, is_within = list[str](), False
    for argument in arguments:
        is_further = is_within and not argument.startswith("-") and spelled[-1] != "--with"
        spelled += ["--with"] * is_further + [argument]
        is_within = argument.partition("=")[0] == "--with" or (is_within and not argument.startswith("-"))
    return spelled


def _for_a_short_life() -> None:
    """Settings of the whole process, which a library must leave alone."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin on the network's cores
    gc.set_threshold(COLLECT_EVERY)
    atexit.register(gc.freeze)  # nothing need be collected on the way out


def main() -> None:
    _for_a_short_life()
    for command in (*app.registered_commands, *store.registered_commands):
        command.short_help = getdoc(command.callback)  # or the list of commands would cut each short
    sys.stdout.reconfigure(errors="replace", line_buffering=True)  # type: ignore[union-attr]
    try:
        app(_with_each(sys.argv[1:]))
    except playscribe.PlayscribeError as error:
        sys.exit(f"playscribe: {error}")
    except MemoryError:
        sys.exit("playscribe: there is not enough memory for this")
    except OSError as error:  # such as a full disk under standard output
        sys.stdout = None  # or Python would try to write the rest again as it exits
        sys.exit(f"playscribe: {error.filename or 'the output'}: {(error.strerror or str(error)).lower()}")


if __name__ == "__main__":
    main()
