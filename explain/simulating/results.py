"""What `simulate` and `try` return."""

from dataclasses import dataclass
from operator import itemgetter

from rich.console import Group, RenderableType

from explain.clock import format_clock
from explain.terminal import Result, line, noted, table


@dataclass(frozen=True)
class TeamFigures:
    """Over live play, in metres and seconds."""

    passes_a_minute: float
    tempo: float  # passes a minute with the ball
    pass_length: float
    possession: float
    speed: float
    length: float
    width: float


@dataclass(frozen=True)
class SimulatedTeam:
    team: str
    passes: int  # completed
    shots: int
    figures: TeamFigures
    imitates: str | None
    real: TeamFigures | None  # that team's, in the games that the model learned from


@dataclass(frozen=True)
class PlayRecord:
    play: str
    title: str
    tried: int
    seen: int  # by the matcher
    succeeded: int
    weight: float  # at the end


@dataclass(frozen=True)
class Simulation(Result):
    log: str | None
    league: str
    seconds: float
    seed: int
    score: tuple[int, int]
    teams: tuple[SimulatedTeam, ...]
    plays: tuple[PlayRecord, ...]
    notes: tuple[str, ...]

    def __rich__(self) -> RenderableType:
        first, second = (each.team for each in self.teams)
        written = f", written to {self.log}" if self.log else ""
        title = (
            f"{first} {self.score[0]}-{self.score[1]} {second} after {format_clock(self.seconds)}{written}"
        )
        real = {each.imitates: each.real for each in self.teams if each.real}
        rows = [
            *((each.team, str(each.shots), str(each.passes), *_cells(each.figures)) for each in self.teams),
            *((f"{name}, in real games", "", "", *_cells(figures)) for name, figures in real.items()),
        ]
        headings = "", "Shots", "Passes", "Tempo", "Pass", "Possession", "Speed", "Shape"
        plays = [
            (p.title, str(p.tried), str(p.seen), str(p.succeeded), f"{p.weight:.2f}") for p in self.plays
        ]
        record: list[RenderableType] = [
            line(""),
            table(("Play", "Tried", "Came off", "Succeeded", "Weight"), plays),
        ]
        return Group(line(title, "bold"), table(headings, rows), *record * bool(plays), *noted(self.notes))


def _cells(f: TeamFigures) -> tuple[str, ...]:
    shape = f"{f.length:.0f} x {f.width:.0f} m"
    return (
        f"{f.tempo:.1f}",
        f"{f.pass_length:.1f} m",
        f"{f.possession:.1f} s",
        f"{f.speed:.1f} m/s",
        shape,
    )


@dataclass(frozen=True)
class Breakdown:
    step: str
    cause: str
    share: float  # of all the runs


@dataclass(frozen=True)
class Trial:
    """One play against one opponent. Rates are shares of the runs."""

    play: str
    title: str
    opponent: str
    runs: int
    came_off: float  # the matcher saw it
    success_rate: float
    interval: tuple[float, float]  # 95%
    success_means: str
    shot_rate: float  # by the team that had the ball
    breakdowns: tuple[Breakdown, ...]
    reactions: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Trials(Result):
    log: str | None
    league: str
    start: str
    rehearsed: bool
    trials: tuple[Trial, ...]  # the best first, for each opponent
    left_out: dict[str, str]  # plays that could not be run, and why
    notes: tuple[str, ...]

    def __rich__(self) -> RenderableType:
        parts: list[RenderableType] = []
        shown = itemgetter(0, 3, 6) if self.rehearsed else tuple
        if len({trial.play for trial in self.trials}) == 1:
            for trial in self.trials:
                heading = f"{trial.title} against {trial.opponent}, {trial.runs} times {self.start}"
                parts += [line(heading, "bold"), line(trial.text), line("")]
        for opponent in dict.fromkeys(trial.opponent for trial in self.trials if not parts):
            trials = [trial for trial in self.trials if trial.opponent == opponent]
            headings = (
                "Play",
                "Success",
                "95% interval",
                "Came off",
                "Shot",
                "Success means",
                "Breaks down most",
            )
            title = f"Against {opponent}, each {trials[0].runs} times {self.start}"
            parts += [
                line(title, "bold"),
                table(shown(headings), (shown(_row(trial)) for trial in trials)),
                line(""),
            ]
        left_out = [f"Left out: {', '.join(self.left_out)}. Try one by name to see why."] * bool(
            self.left_out
        )
        written = [f"The runs are in {self.log}, one to a period."] * bool(self.log)
        return Group(*parts, *map(line, (*written, *left_out)), *noted(self.notes))


def _row(t: Trial) -> tuple[str, ...]:
    worst = "".join(f"{each.step}: {each.cause}" for each in t.breakdowns[:1])
    rates = (
        f"{t.success_rate:.0%}",
        "{:.0%} to {:.0%}".format(*t.interval),
        f"{t.came_off:.0%}",
        f"{t.shot_rate:.0%}",
    )
    return t.title, *rates, t.success_means, worst
