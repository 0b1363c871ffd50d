"""What the public verbs about ratings and models return."""

from dataclasses import dataclass

from rich.console import Group, RenderableType

from explain.clock import format_clock
from explain.terminal import Result, line, noted, table
from perception.score import Score


@dataclass(frozen=True)
class RatedMoment:
    log: str
    episode: int
    period: int
    time: float
    intention: str | None
    advantage: float


@dataclass(frozen=True)
class RatedPlayer:
    """`advantage` is the mean above the team's, in attack, and `low` and `high` its 95% interval."""

    team: str
    player: str
    name: str | None
    games: int
    minutes: float
    advantage: float
    low: float | None
    high: float | None
    space_gain: float  # a minute
    best: tuple[RatedMoment, ...]
    worst: tuple[RatedMoment, ...]


@dataclass(frozen=True)
class Ranking(Result):
    notes: tuple[str, ...]
    players: tuple[RatedPlayer, ...]
    skipped: tuple[str, ...]

    def __rich__(self) -> RenderableType:
        several = len({moment.log for player in self.players for moment in (*player.best, *player.worst)}) > 1

        def when(moments: tuple[RatedMoment, ...]) -> str:
            return "".join(
                f"{m.advantage:+z.2f} at {format_clock(m.time)} (#{m.episode})" + f" {m.log}" * several
                for m in moments[:1]
            )

        rows = [
            (
                str(rank), p.team, p.name or p.player, f"{p.minutes:.0f}", f"{100 * p.advantage:+z.2f}",
                "" if p.low is None or p.high is None else f"{100 * p.low:+z.2f} to {100 * p.high:+z.2f}",
                f"{p.space_gain:.2f}", when(p.best), when(p.worst),
            )
            for rank, p in enumerate(self.players, 1)
        ]  # fmt: skip
        headings = ("", "Team", "Player", "Minutes", "Rating", "95% interval", "Space", "Best", "Worst")
        return Group(
            table(headings, rows) if rows else line("No attack lasted long enough to rate."),
            *noted(self.notes),
        )


@dataclass(frozen=True)
class Movement:
    """One way in which a player may move: a Gaussian around a place."""

    x: float
    y: float
    spread: float
    probability: float
    q: float
    advantage: float


@dataclass(frozen=True)
class PlayerOutlook:
    team: str
    player: str
    name: str | None
    x: float
    y: float
    forecast_x: float
    forecast_y: float
    v: float
    movements: tuple[Movement, ...]  # likeliest first
    best: Movement
    advantage: float | None  # of the movement then made
    region: float  # square metres
    moves: dict[str, float]
    ball_actions: dict[str, float]
    directions: dict[str, float]
    lengths: dict[str, float]
    receive: float
    receive_value: float


@dataclass(frozen=True)
class Moment(Result):
    """Places are metres from the centre spot, with the first team attacking +x."""

    log: str
    episode: int
    period: int
    time: float
    team: str
    threat: float
    chance: float
    notes: tuple[str, ...]
    players: tuple[PlayerOutlook, ...]
    regions: list[list[int]]  # an index into `players` for each cell; rows run from -y and columns from -x

    def __rich__(self) -> RenderableType:
        def going(player: PlayerOutlook, to: Movement) -> str:
            return f"{to.x - player.x:+z.0f}, {to.y - player.y:+z.0f} m"

        rows = [
            (
                p.team, p.name or p.player, f"{going(p, p.movements[0])} ({p.movements[0].probability:.0%})",
                f"{going(p, p.best)} ({p.best.advantage:+z.2f})",
                "" if p.advantage is None else f"{p.advantage:+z.2f}",
                *((f"{p.receive:.0%}", f"{p.receive_value:.2f}") if p.team == self.team else ("", "")),
                f"{p.region:.0f}",
            )
            for p in self.players
        ]  # fmt: skip
        title = f"Episode {self.episode} · {format_clock(self.time)} · {self.team} · threat {self.threat:.2f}"
        headings = ("Team", "Player", "Likeliest move", "Best move", "Made", "Receives", "Worth", "Region m²")
        return Group(line(title, "bold"), table(headings, rows), *noted(self.notes))


@dataclass(frozen=True)
class Evaluation(Result):
    notes: tuple[str, ...]
    scores: tuple[Score, ...]

    def __rich__(self) -> RenderableType:
        rows = [
            (
                s.measure, f"{s.model:.2f}", f"{s.baseline:.2f} ({s.baseline_name})", f"{s.samples:,}",
                "" if s.calibration_error is None else f"{s.calibration_error:.3f}",
            )
            for s in self.scores
        ]  # fmt: skip
        return Group(
            table(("Measure", "Model", "Baseline", "Samples", "Calibration error"), rows), *noted(self.notes)
        )
