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
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import playscribe

READABLE_WIDTH = 110
COLLECT_EVERY = 500_000  # new objects
SKIPPED = 3  # the exit code when a result stands, but without some of the logs

PATHS = {"LOG", "FILE", "DIR", "PATH", "MODEL"}

Parameters = list[click.Parameter]


class Commands(click.Group):
    def add(self, example: str, *parameters: Parameters) -> Callable[[Callable[..., None]], click.Command]:
        """Make a function the command that its example names."""
        name = example.removeprefix(f"{self.name} ").split()[0]
        return lambda function: self.command(
            name,
            params=[parameter for each in parameters for parameter in each],
            epilog=f"Example: playscribe {example}",
            short_help=function.__doc__,  # or the list of commands would cut it short
        )(function)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would say "Aborted!" and exit with 1
            sys.exit(INTERRUPTED)


def _holding(metavar: str) -> dict[str, Any]:
    """As text, an empty path, such as a shell's unset variable gives, would pass for none."""
    return {"metavar": metavar, "type": Path if metavar.strip("[].") in PATHS else None}


def option(names: str, metavar: str, help: str, **how: Any) -> Parameters:
    return [click.Option(names.split(), help=help, **_holding(metavar) | how)]


def number(name: str, help: str, **how: Any) -> Parameters:
    return option(name, "N", help, type=int, **how)


def flag(names: str, help: str, **how: Any) -> Parameters:
    return [click.Option(names.split(), is_flag=True, help=help, **how)]


def argument(name: str, usage: str, help: str) -> Parameters:
    """As the usage line has it: `[LOG]` may be left out, and `LOG...` may be several."""
    count = -1 if usage.endswith("...") else 1
    return [click.Argument([name], help=help, nargs=count, required=usage[0] != "[", **_holding(usage))]


def output(help: str, required: bool = True) -> Parameters:
    return option("--output -o", "FILE", help, required=required)


def team(help: str, required: bool = False) -> Parameters:
    return option("--team", "NAME", help, required=required)


def at(help: str, required: bool = False) -> Parameters:
    period = number("--period", "The period, if the clock starts again.")
    return option("--at", "M:SS", help, required=required) + period


def moment_in(help: str) -> Parameters:
    return option("--moment", "LOG", help) + at("The time in that log.")


LOG = argument("log", "[LOG]", "A log's file, or a provider's folder. Default: the bundled sample.")
LOGS = argument("logs", "[LOG]...", "Logs, folders of them, or patterns. Default: the bundled sample.")
OWN_LOGS = argument("logs", "LOG...", "Logs, with any NAME.intentions.csv beside them.")
PLAY_PATHS = argument("paths", "PATH...", "A .play file, or a folder of them.")
FOLDER = argument("folder", "DIR", "The folder that `discover --into` made.")
STORED = argument("play", "PLAY", "A stored play's name.")
NAMES = argument("plays", "PLAY...", "Plays' names.")

JSON = flag("--json", "Print JSON.")
MARKDOWN = flag("--markdown", "Print Markdown.")
HTML = option("--html", "FILE", "Also write a page to send round.")
EPISODE = number("--episode", "The episode with this number.")
SEED = number("--seed", "The same seed gives the same result.", default=0)
SCOUTED = team("The team's name in any case, without a year, or several with commas.", required=True)
SCHEDULER = option(
    "--scheduler", "ADDRESS", "Read the logs on this Dask cluster. It needs the `cluster` extra."
)
START = moment_in("Start from this log, --at a time. Default: the sample.")
SCRIPTS = option("--python", "FILE", "Run this script for the words that it adds.", multiple=True)
MODEL = option("--model", "MODEL", "A model made by `train`.")
PLAYS = [
    *option("--playbook", "PATH", "Add a .play file, or a folder of them. Repeatable.", multiple=True),
    *flag("--no-library library", "Leave the shipped plays out.", flag_value=False, default=True),
    *SCRIPTS,
]
READING = [
    *option("--events", "FILE", "A table of the provider's events."),
    *option("--league", "NAME", "football, futsal, robocup-2d, msl, msl-2016, ssl-a or ssl-b."),
    *option("--pitch", "LxW", "In metres, such as 100x64."),
    *option("--columns", "OURS=ITS,...", "A table's headings, such as time=clock,player=bib."),
    *option("--corners", "X0,Y0,X1,Y1", "Opposite corners of the pitch in a table's units."),
    *option("--rate", "HZ", "Frames a second, if a table only numbers them.", type=float),
    *option("--direction", "right,left", "The first team's attack in each period."),
    *flag("--flip-y", "y grows downwards, seen from above."),
]
MODELLING = MODEL + option("--roster", "FILE", "A table of players' names.") + READING
ANALYSING = PLAYS + MODELLING

app = Commands(
    "playscribe",
    help="Read football tracking logs and say what happened. With no log, a command uses the bundled sample.",
    epilog="Example: playscribe explain game.rcg.gz",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": READABLE_WIDTH},
)
click.version_option(playscribe.__version__, message="playscribe %(version)s")(app)


@app.add(
    "explain game.rcg.gz --at 6:12",
    LOG,
    EPISODE,
    at("The episode at this time."),
    flag("--all", "Every episode."),
    team("Tell it from this team's bench."),
    option("--player", "ID", "Follow this player, by id or name."),
    flag("--brief", "Only the play and the outcome."),
    flag("--detail", "Every action, and more off the ball."),
    flag("--evidence", "Show what each sentence rests on."),
    flag("--sketch", "Draw the pitch and the threat over time."),
    MARKDOWN + JSON + HTML + ANALYSING,
)
def explain(evidence: bool, sketch: bool, markdown: bool, json: bool, **given: Any) -> None:
    """Tell the match in a paragraph, and its goals and best chances."""
    if markdown and json:
        raise click.UsageError("choose --markdown or --json")
    told = playscribe.explain(**given)
    if markdown:
        print(told.to_markdown(evidence=evidence, sketch=sketch))
    else:
        _show(told if json else told.shown(evidence=evidence, sketch=sketch), json)


@app.add(
    "episodes game.rcg.gz --team Alder --outcome shot",
    LOGS,
    team("Only this team's possessions."),
    option("--outcome", "WORD", "Such as goal, shot or turnover."),
    option("--player", "ID", "This attacker, by id or name, touched the ball."),
    option("--zone", "NAME", "The team had the ball in this zone."),
    option("--play", "NAME", "This play was seen."),
    flag("--clips", "Print a CSV clip list for video tools."),
    option("--offset", "SECONDS", "Add this to the clips' times.", default=0.0),
    JSON + ANALYSING,
)
def episodes(logs: tuple[Path, ...], clips: bool, offset: float, json: bool, **given: Any) -> None:
    """List episodes: one team's possession, from a restart or turnover to the next."""
    if clips and json:
        raise click.UsageError("choose --clips or --json")
    if offset and not clips:
        raise click.UsageError("--offset moves the times of a clip list; add --clips")
    found = playscribe.episodes(*logs, **given)
    if clips:
        print(found.to_clips(offset))
        _report_skipped(found)
    else:
        _show(found, json)


@app.add(
    "match *.rcg.gz --team Alder --playbook our-plays",
    LOGS,
    team("Only this team's plays."),
    option("--play", "NAME", "Only this play."),
    at("Only the episode at this time."),
    option("--why", "NAME", "Show why this play did or did not match --at a time."),
    JSON + ANALYSING,
)
def match(logs: tuple[Path, ...], play: str | None, why: str | None, json: bool, **given: Any) -> None:
    """Find the playbook's plays in logs, with totals for each team."""
    if why is None:
        _show(playscribe.match(*logs, play=play, **given), json)
    elif given["at"] is None:
        raise click.UsageError("--why needs a time; add --at")
    elif play or len(logs) > 1:
        raise click.UsageError("--why names the play itself, and takes one log")
    else:
        _show(playscribe.why(why, *logs, **given), json)


@app.add("scout their-games --team HELIOS", LOGS + SCOUTED + SCHEDULER + JSON + HTML + ANALYSING)
def scout(logs: tuple[Path, ...], json: bool, **given: Any) -> None:
    """Report what a team does, what it does that is in no playbook, and where to hurt it."""
    _show(playscribe.scout(*logs, **given), json)


@app.add(
    "discover their-games --team HELIOS --into plays",
    LOGS,
    team("Whose plays to look for."),
    option("--into", "DIR", "Store them here. Without it, they are printed."),
    option("--season", "NAME", "Store them under this. Default: the logs' year."),
    number("--episode", "Turn just this episode into a play."),
    SCHEDULER + JSON + ANALYSING,
)
def discover(logs: tuple[Path, ...], json: bool, **given: Any) -> None:
    """Find a team's recurring plays that the playbook lacks."""
    _show(playscribe.discover(*logs, **given), json)


@app.add(
    "compare 2025 --team HELIOS --with 2026",
    LOGS + SCOUTED,
    option("--with with_logs", "LOG...", "The other set's logs. Default: the same.", multiple=True),
    option("--with-team", "NAME", "The other set's team. Default: the same."),
    SCHEDULER + JSON + ANALYSING,
)
def compare(logs: tuple[Path, ...], json: bool, **given: Any) -> None:
    """Say what differs between two teams, or two seasons, beyond the noise from game to game."""
    _show(playscribe.compare(*logs, **given), json)


@app.add(
    "predict their-games --team HELIOS --situation corner",
    LOGS + SCOUTED,
    option("--situation", "WORD", "A restart such as corner, or open_play."),
    option("--zone", "NAME", "Where the ball is."),
    moment_in("Or take the situation from this log, --at a time."),
    SCHEDULER + JSON + ANALYSING,
)
def predict(logs: tuple[Path, ...], json: bool, **given: Any) -> None:
    """Say which plays a team is likely to run next and, for a moment, find the most similar ones."""
    _show(playscribe.predict(*logs, **given), json)


store = Commands(
    "store", help="Review the plays that `discover` stored.", epilog="Example: playscribe store list plays"
)
app.add_command(store)


@store.add("store list plays", FOLDER + JSON)
def list_store(folder: Path, json: bool) -> None:
    """List the plays, with the status of each."""
    _show(playscribe.Store(folder).list(), json)


@store.add("store accept plays helios_corner_played_short", FOLDER + NAMES + JSON)
def accept(folder: Path, plays: tuple[str, ...], json: bool) -> None:
    """Move plays to the verified ones."""
    _show(playscribe.Store(folder).accept(*plays), json)


@store.add("store reject plays helios_corner_played_short", FOLDER + NAMES + JSON)
def reject(folder: Path, plays: tuple[str, ...], json: bool) -> None:
    """Shelve plays, so that they are neither matched nor discovered again."""
    _show(playscribe.Store(folder).reject(*plays), json)


@store.add(
    'store rename plays helios_corner_played_short sting --title "Sting"',
    FOLDER + STORED,
    argument("name", "NAME", "Its new name."),
    option("--title", "TEXT", "A new title too."),
    JSON,
)
def rename(folder: Path, json: bool, **given: Any) -> None:
    """Give a play another name."""
    _show(playscribe.Store(folder).rename(**given), json)


@store.add(
    "store merge plays sting helios_corner_played_short_2",
    FOLDER + STORED,
    argument("other", "OTHER", "The play that it takes in."),
    JSON,
)
def merge(folder: Path, play: str, other: str, json: bool) -> None:
    """Widen a play to take in another that has the same steps."""
    _show(playscribe.Store(folder).merge(play, other), json)


@app.add("check our-plays", PLAY_PATHS + SCRIPTS + JSON)
def check(paths: tuple[Path, ...], python: tuple[Path, ...], json: bool) -> None:
    """Report every mistake in .play files. The exit code is 1 if there are any."""
    checked = playscribe.check(*paths, python=python)
    _show(checked, json)
    sys.exit(bool(checked.mistakes))


@app.add("fmt our-plays", PLAY_PATHS, flag("--check", "Change nothing; exit with 1 if a file would."), JSON)
def fmt(paths: tuple[Path, ...], check: bool, json: bool) -> None:
    """Lay .play files out in the one style, in place. Comments are kept."""
    formatted = playscribe.fmt(*paths, check=check)
    _show(formatted, json)
    sys.exit(check and bool(formatted.changed))


@app.add("import o_basic.ply > basic.play", argument("paths", "FILE...", "An STP .ply file."), JSON)
def import_stp(paths: tuple[Path, ...], json: bool) -> None:
    """Print STP plays in the playbook language. What cannot be carried over stays as a comment."""
    imported = playscribe.import_stp(*paths)
    print(imported.to_json() if json else imported)
    for note in imported.notes:
        print(note, file=sys.stderr)


@app.add("words --playbook our-plays", MARKDOWN + JSON + PLAYS)
def words(markdown: bool, json: bool, **given: Any) -> None:
    """List all that a .play file can say, and the plays."""
    listed = playscribe.words(**given)
    if markdown:
        print(listed.to_markdown())
    else:
        _show(listed, json)


@app.add("rate season/*.rcg.gz --team Alder", LOGS, team("Only this team's players."), JSON + MODELLING)
def rate(logs: tuple[Path, ...], json: bool, **given: Any) -> None:
    """Rank players by how much their movements helped their team to attack."""
    _show(playscribe.rate(*logs, **given), json)


@app.add("moment game.rcg.gz --at 6:12", LOG, at("The time.", required=True), JSON + MODELLING)
def moment(json: bool, **given: Any) -> None:
    """Show each player's likely and best movements at one time, and the ground that each commands."""
    _show(playscribe.moment(**given), json)


@app.add("export game.rcg.gz -o frames.parquet", LOG, output("A .parquet or .csv file."), MODELLING)
def export(**given: Any) -> None:
    """Write every frame, with each player's intention, ratings and forecast."""
    playscribe.export(**given)


@app.add(
    "train games/*.rcg.gz -o ours.safetensors",
    OWN_LOGS,
    output("Where to write the model."),
    option("--model", "MODEL", "The model to fine-tune. Default: the shipped one."),
    option("--preset", "NAME", "Train a new network instead: default or paper."),
    number("--epochs", "Passes over the games."),
    team("Learn only this team's play, to simulate it."),
    SEED + READING,
)
def train(logs: tuple[Path, ...], **given: Any) -> None:
    """Fine-tune a model on logs, with or without labels. It needs the `train` extra."""
    import logging

    progress = logging.getLogger("playscribe")
    progress.addHandler(logging.StreamHandler())
    progress.setLevel(logging.INFO)
    playscribe.train(*logs, **given)


@app.add(
    "evaluate unseen/*.rcg.gz --model ours.safetensors",
    OWN_LOGS + MODEL,
    team("Score only this team's play."),
    JSON + READING,
)
def evaluate(logs: tuple[Path, ...], json: bool, **given: Any) -> None:
    """Score a model on logs, beside simple baselines. It needs the `train` extra."""
    _show(playscribe.evaluate(*logs, **given), json)


@app.add(
    "simulate -o game.csv --against helios.safetensors",
    output("A .csv, .parquet or .rcg log.", required=False),
    option("--seconds", "N", "How long the game lasts. Default: 600.", default=600.0),
    option("--against", "MODEL", "The second team. Default: the same as --model."),
    option("--play plays", "NAME", "The first team runs this play, or `all`. Repeatable.", multiple=True),
    SEED + JSON + START + ANALYSING,
)
def simulate(json: bool, **given: Any) -> None:
    """Play a game between two learned teams. With --playbook or --play, the first runs those plays."""
    _show(playscribe.simulate(**given), json)


@app.add(
    "try short_corner --against helios.safetensors",
    argument("plays", "[PLAY]...", "Plays' names. Default: rank them all."),
    option("--against", "MODEL", "An opponent made by `train`. Repeatable.", multiple=True),
    number("--runs", "Default: 200 for one play, and 40 each for several."),
    flag("--rehearse", "Walk through it, unopposed."),
    output("Keep the runs as a .csv or .parquet log.", required=False),
    SEED + JSON + START + ANALYSING,
)
def try_play(plays: tuple[str, ...], json: bool, **given: Any) -> None:
    """Run a play many times against learned opponents: how often it works, and where it breaks down."""
    _show(playscribe.try_play(*plays, **given), json)


@app.add("onnx -o opponent.onnx --model helios.safetensors", output("An .onnx file."), MODEL)
def onnx(**given: Any) -> None:
    """Write the network as one ONNX file that takes plain positions, for C++ or MATLAB."""
    playscribe.onnx(**given)


@app.add(
    "draw episode game.rcg.gz --episode 27 -o goal.svg",
    argument("kind", "KIND", "episode, moment, threat, play, formation, passes or weak-spots."),
    LOGS,
    output("An .svg file or, with the `png` extra, a .png."),
    EPISODE,
    at("The episode or the moment at this time."),
    team("Whose formation, passes, weak spots or player."),
    option("--player", "ID", "Whose movements at the moment."),
    option("--play", "NAME", "The play to draw."),
    ANALYSING,
)
def draw(kind: str, logs: tuple[Path, ...], **given: Any) -> None:
    """Write one of the pages' pictures to a file."""
    playscribe.draw(kind, *logs, **given)


@app.add(
    "studio game.rcg.gz --playbook our-plays",
    LOGS,
    option("--playbook", "PATH", "The folder that plays are opened from and saved in.", default="plays"),
    number("--port", "By default, any that is free.", default=0),
    flag("--no-browser browser", "Only print the address.", flag_value=False, default=True),
    SCRIPTS + MODELLING,
)
def studio(logs: tuple[Path, ...], **given: Any) -> None:
    """Draw plays, review discovered ones and correct labels in a browser. It needs the `studio` extra."""
    playscribe.studio(*logs, **given)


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
        sys.exit(SKIPPED)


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
