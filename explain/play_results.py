"""The public form of sightings: those of some logs, and why a play did or did not match."""

from dataclasses import dataclass

from rich.console import Group, RenderableType

from explain.clock import format_clock, format_tenths
from explain.terminal import Result, by_log, line, noted, table

HOLDS, SINKS = 0.5, 0.25


@dataclass(frozen=True)
class Clause:
    text: str
    credit: float


@dataclass(frozen=True)
class Step:
    name: str
    start: float
    end: float
    credit: float  # of its weakest clause
    clauses: tuple[Clause, ...]


@dataclass(frozen=True)
class Sighting:
    log: str
    episode: int
    play: str
    title: str
    team: str
    defending: bool
    period: int
    start: float
    end: float
    score: float
    mirrored: bool
    roles: dict[str, str]
    opponents: dict[str, str]
    steps: tuple[Step, ...]
    ended: str
    broke_at: str | None
    leads: bool  # no sighting of that team that overlaps it is more specific
    side: str  # left, centre or right: where the ball was, as the team sees it
    threat_gained: float  # for a defence, how far the opponents' threat fell
    chance_gained: float

    @property
    def cast(self) -> str:
        theirs = (f"their {role} {player}" for role, player in self.opponents.items())
        return ", ".join([*(f"{role} {player}" for role, player in self.roles.items()), *theirs])


@dataclass(frozen=True)
class PlayTotal:
    play: str
    title: str
    count: int
    broke_off: int
    success_rate: float | None  # of those that were seen
    players: dict[str, str]  # the commonest in each role
    sides: dict[str, int]
    threat_gained: float | None  # on average
    chance_gained: float | None

    @property
    def row(self) -> tuple[str, ...]:
        (side, most), *_ = sorted(self.sides.items(), key=lambda each: -each[1]) or [("", 0)]
        return (
            self.title,
            str(self.count),
            str(self.broke_off),
            "" if self.success_rate is None else f"{self.success_rate:.0%}",
            side if 2 * most > self.count or not most else "mixed",
            *(
                "" if gain is None else f"{round(gain, 2) + 0:+.2f}"
                for gain in (self.threat_gained, self.chance_gained)
            ),
            ", ".join(f"{role} {player}" for role, player in self.players.items()),
        )


@dataclass(frozen=True)
class TeamTotal:
    team: str
    games: int
    possessions: int
    unmatched: int  # possessions in which it ran none of the plays
    plays: tuple[PlayTotal, ...]

    def __rich__(self) -> RenderableType:
        games = f", in {self.games} games" * (self.games > 1)
        fit = f": none of these plays in {self.unmatched} of {self.possessions} possessions"
        title = line(f"{self.team}{games}{fit * (self.possessions > 1)}", "bold")
        headings = "Play", "Seen", "Broke off", "Success", "Side", "Threat", "Chance", "Usual players"
        return Group(title, *[table(headings, (play.row for play in self.plays))] * bool(self.plays))


@dataclass(frozen=True)
class Matches(Result):
    notes: tuple[str, ...]
    sightings: tuple[Sighting, ...]
    near_misses: tuple[Sighting, ...]
    teams: tuple[TeamTotal, ...]
    skipped: tuple[str, ...]

    def __rich__(self) -> RenderableType:
        found = (*self.sightings, *self.near_misses)
        is_long = len({s.log for s in found}) > 1 and len({s.play for s in found}) > 1
        is_narrow = len({s.play for s in found}) == 1 or len({(s.log, s.episode) for s in found}) == 1
        listed = found if is_narrow else self.sightings
        logs = list(dict.fromkeys(s.log for s in listed))
        rows = [_row(s) for s in sorted(listed, key=lambda s: (logs.index(s.log), s.episode, s.start))]
        headings = "Episode", "Time", "Team", "Play", "Score", "Ended", "Roles"
        listing = line("Add --play NAME to list one play's sightings.", "dim") if is_long else None
        totals = (part for team in self.teams for part in (line(""), team))
        return Group(
            listing or by_log(headings, rows, "None of these plays was seen."), *totals, *noted(self.notes)
        )


def _row(s: Sighting) -> tuple[str, ...]:
    ended = s.ended.replace("_", " ") + (f" at {s.broke_at}" if s.broke_at else "")
    title, score = s.title + " (mirrored)" * s.mirrored, "" if s.broke_at else f"{s.score:.2f}"
    return s.log, str(s.episode), format_clock(s.start), s.team, title, score, ended, s.cast


@dataclass(frozen=True)
class Finding:
    """One clause. It has no credit if the attempt never got that far."""

    step: str
    time: float | None
    text: str
    credit: float | None
    measured: str


@dataclass(frozen=True)
class Why(Result):
    log: str
    episode: int
    play: str
    team: str
    matched: bool
    verdict: str
    attempt: Sighting | None  # the closest
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]

    def __rich__(self) -> RenderableType:
        rows, step = [], None
        for each in self.findings:
            opens = each.step != step
            time = format_tenths(each.time) if each.time is not None and opens else ""
            credit = "" if each.credit is None else f"{each.credit:.2f}"
            rows.append((each.step * opens, time, _mark(each.credit), credit, each.text, each.measured))
            step = each.step
        parts: list[RenderableType] = [line(self.verdict, "bold")]
        if self.attempt and self.attempt.cast:
            parts.append(line(f"Roles: {self.attempt.cast}{' (mirrored)' * self.attempt.mirrored}"))
        parts += [table(("Step", "Time", "Holds", "Credit", "Clause", "Measured"), rows)] * bool(rows)
        return Group(*parts, *noted(self.notes))


def _mark(credit: float | None) -> str:
    return "" if credit is None else "yes" if credit > HOLDS else "nearly" if credit >= SINKS else "NO"
