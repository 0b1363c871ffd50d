"""What `scout`, `discover`, `compare`, `predict` and `store` return."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from rich.console import Group, RenderableType
from rich.padding import Padding

from engine.files import stem_of
from explain.clock import format_clock
from explain.terminal import Result, framed, line, many, noted, table

THIN = 10  # cases
EXAMPLES = 3
LISTED = 6  # plays in one of the text's tables


@dataclass(frozen=True)
class Example:
    log: str
    episode: int
    time: float

    def __str__(self) -> str:
        return f"{stem_of(PurePath(self.log).name)} #{self.episode}"


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    sample: int  # how many cases it rests on
    thin: bool
    may_be_chance: bool
    episodes: tuple[Example, ...]
    figures: dict[str, float | str] = field(default_factory=dict)

    def __str__(self) -> str:
        pointers = f" See {', '.join(map(str, self.episodes[:2]))}." if self.episodes else ""
        doubt = " A thin sample." if self.thin else " It may be chance." * self.may_be_chance
        return f"{self.text}{doubt}{pointers}"

    def as_advice(self) -> str:
        doubt = ", thin" if self.thin else ", may be chance" * self.may_be_chance
        return f"{self.text} (a sample of {self.sample}{doubt})"


def spread(examples: Iterable[Example]) -> tuple[Example, ...]:
    """A few episodes, from all over the games."""
    found = list({(each.log, each.episode): each for each in examples}.values())
    return tuple(found[:: max(len(found) // EXAMPLES, 1)][:EXAMPLES])


def finding(
    subject: str,
    text: str,
    sample: int,
    examples: Iterable[Example],
    **figures: float | str,
) -> Finding:
    rounded = {
        name: round(float(value), 3) if isinstance(value, float) else value for name, value in figures.items()
    }
    return Finding(subject, text, int(sample), bool(sample < THIN), False, spread(examples), rounded)


@dataclass(frozen=True)
class PlayReport:
    play: str
    title: str
    count: int
    games: int  # in which it was seen
    success_rate: float
    defending: bool
    side: str
    players: dict[str, str]
    thin: bool
    episodes: tuple[Example, ...]


@dataclass(frozen=True)
class NewPlay(PlayReport):
    about: str
    season: str
    against: int  # times that the opponents in the same games ran it
    text: str  # in the playbook language
    path: str | None  # where it was stored


def _plays(plays: Sequence[PlayReport]) -> RenderableType:
    rows = (
        (
            p.title,
            f"{p.count}{' (thin)' * p.thin}",
            f"{p.success_rate:.0%}",
            p.side,
            ", ".join(dict.fromkeys(p.players.values())),
            str(p.episodes[0]),
        )
        for p in plays
    )
    return Padding(
        table(("Play", "Seen", "Success", "Side", "Usual players", "See"), rows), (0, 0, 0, 2), expand=False
    )


def _section(title: str, parts: Iterable[object]) -> Iterator[RenderableType]:
    if rows := [Padding(line(str(part)), (0, 0, 0, 2), expand=False) for part in parts]:
        yield Group(line(""), line(title, "bold"), *rows)


@dataclass(frozen=True)
class Link:
    passer: str
    receiver: str
    passes: int


@dataclass(frozen=True)
class UsualPlace:
    """Shares of the pitch, as in a play: x from the team's own goal line, and y from its left touchline."""

    player: str
    with_ball: tuple[float, float]
    without_ball: tuple[float, float]


@dataclass(frozen=True)
class ZoneRecord:
    """A ninth of the pitch, counted from the team's own goal and its left, and the passes from it."""

    third: int
    lane: int
    passes: int
    lost: int
    usual_loss: float | None  # the opponents' share of lost passes in that part of their own pitch
    standing_out: float  # standard errors by which the team's share is higher
    attacks: int  # of the opponents', that came into the team's third in this lane; 0 further up
    reached_box: int


@dataclass(frozen=True)
class Scouting(Result):
    team: str
    league: str
    games: int
    seasons: tuple[str, ...]
    results: dict[str, int]  # won, drawn, lost, scored, conceded
    unfinished: int  # games whose log does not show full time
    formation: str | None
    roles: dict[str, str]
    places: tuple[UsualPlace, ...]
    shape: tuple[Finding, ...]
    plays: tuple[PlayReport, ...]
    new_plays: tuple[NewPlay, ...]
    set_pieces: tuple[Finding, ...]
    passing_network: tuple[Link, ...]
    key_players: tuple[Finding, ...]
    pressing: tuple[Finding, ...]
    ratios: tuple[Finding, ...]
    weak_spots: tuple[Finding, ...]
    zones: tuple[ZoneRecord, ...]
    advice: tuple[Finding, ...]
    notes: tuple[str, ...]
    skipped: tuple[str, ...]

    @property
    def record(self) -> str:
        record = "won {won}, drew {drawn}, lost {lost}; goals {scored}-{conceded}".format(**self.results)
        return record + ", as the logs end" * bool(self.unfinished)

    def to_html(self) -> str:
        """One page that needs no server and no network."""
        return self._view("page")

    def _repr_html_(self) -> str:
        return framed(self.to_html())

    def __rich__(self) -> RenderableType:
        parts: list[RenderableType] = [
            line(f"{self.team}, from {many(self.games, 'game')}: {self.record}", "bold")
        ]
        parts += _section("Shape", self.shape)
        for title, plays in (
            ("Favourite plays with the ball", [play for play in self.plays if not play.defending][:LISTED]),
            ("And without it", [play for play in self.plays if play.defending][:4]),
            ("In no playbook (`discover` stores these)", self.new_plays[:LISTED]),
        ):
            parts += [line(""), line(title, "bold"), _plays(plays)] if plays else []
        for title, findings in (
            ("Restarts", self.set_pieces),
            ("Key players", self.key_players),
            ("Pressing", self.pressing),
            ("Attack and defence", self.ratios),
            ("Weak spots", self.weak_spots),
        ):
            parts += _section(title, findings)
        advice = (each.as_advice() for each in self.advice)
        return Group(*parts, *noted(self.notes), *_section("Advice", advice))


@dataclass(frozen=True)
class Discovery(Result):
    team: str
    games: int
    plays: tuple[NewPlay, ...]
    known: int  # routines that the playbook or the store has already
    notes: tuple[str, ...]
    skipped: tuple[str, ...]

    def __rich__(self) -> RenderableType:
        stored = [play for play in self.plays if play.path]
        if self.plays and not stored:
            texts = "\n".join(play.text for play in self.plays)
            return Group(*map(line, texts.splitlines()), *(line(f"# Note: {note}") for note in self.notes))
        rows = ((p.play, str(p.count), str(p.against), f"{p.success_rate:.0%}", p.about) for p in stored)
        known = f"; {self.known} more already known or rejected" * bool(self.known)
        heading = line(
            f"{many(len(stored), 'new play')} of {self.team}'s in {many(self.games, 'game')}{known}.",
            "bold",
        )
        folders = dict.fromkeys(str(PurePath(play.path or "").parent) for play in stored)
        listing: list[RenderableType] = [
            table(("Play", "Seen", "By opponents", "Success", "What it is"), rows),
            line(f"Stored in {', '.join(folders)}"),
        ]
        return Group(heading, *listing * bool(stored), *noted(self.notes))


@dataclass(frozen=True)
class Change:
    aspect: str  # formation, shape, passing, pressing, attack, defence or play
    subject: str
    text: str
    first: float | str
    second: float | str


@dataclass(frozen=True)
class SharedPlay:
    play: str
    title: str
    per_game: tuple[float, float]


@dataclass(frozen=True)
class Comparison(Result):
    teams: tuple[str, str]
    games: tuple[int, int]
    changes: tuple[Change, ...]
    shared_plays: tuple[SharedPlay, ...]
    notes: tuple[str, ...]
    skipped: tuple[str, ...]

    def __rich__(self) -> RenderableType:
        first, second = (
            f"{team} ({many(games, 'game')})" for team, games in zip(self.teams, self.games, strict=True)
        )
        changes = [change.text for change in self.changes] or ["Nothing, beyond the noise from game to game."]
        shared = (
            f"{each.title}: {each.per_game[0]:.1f} and {each.per_game[1]:.1f} a game"
            for each in self.shared_plays[:8]
        )
        heading = line(f"{first} against {second}", "bold")
        return Group(
            heading,
            *_section("What differs", changes),
            *_section("Plays that both run", shared),
            *noted(self.notes),
        )


@dataclass(frozen=True)
class NextPlay:
    play: str | None  # None: no play follows in the possession
    title: str
    probability: float
    overall: float  # wherever the ball is


@dataclass(frozen=True)
class SimilarMoment:
    log: str
    episode: int
    time: float
    distance: float  # metres by which the ball and the players differ, on average
    team: str
    opponents: str
    play: str | None  # the title of the team's next
    answer: str | None  # and of the opponents'
    outcome: str


@dataclass(frozen=True)
class Prediction(Result):
    team: str
    situation: str
    sample: int  # moments like it in the team's games
    plays: tuple[NextPlay, ...]
    log_loss: float | None  # on each game in turn, from the others
    overall_log_loss: float | None  # the same for the team's overall frequencies
    similar: tuple[SimilarMoment, ...]
    notes: tuple[str, ...]
    skipped: tuple[str, ...]

    def __rich__(self) -> RenderableType:
        heading = f"{self.team} {self.situation}, from {many(self.sample, 'moment')} like it"
        heading += " (thin)" * (self.sample < THIN)
        if not self.sample:
            heading = f"{self.team} were never seen {self.situation}, so these are their plays from anywhere"
        rows = ((each.title, f"{each.probability:.0%}", f"{each.overall:.0%}") for each in self.plays[:6])
        parts: list[RenderableType] = [line(heading, "bold"), table(("Next play", "Here", "Anywhere"), rows)]
        if self.log_loss is not None:
            scores = f"{self.log_loss:.2f}, against {self.overall_log_loss:.2f} for the overall frequencies"
            parts.append(line(f"Log loss on each game left out in turn: {scores}."))
        similar = [
            (
                str(Example(m.log, m.episode, m.time)),
                format_clock(m.time),
                f"{m.distance:.1f} m",
                f"{m.team}: {m.play or 'no play'}",
                f"{m.opponents}: {m.answer or 'no play'}",
                m.outcome,
            )
            for m in self.similar
        ]
        parts += [
            line(""),
            table(("Similar moment", "Time", "Apart", "Attack", "Defence", "Outcome"), similar),
        ] * bool(similar)
        return Group(*parts, *noted(self.notes))


@dataclass(frozen=True)
class StoredPlay:
    play: str
    status: str
    path: str


@dataclass(frozen=True)
class StoreListing(Result):
    plays: tuple[StoredPlay, ...]

    def __rich__(self) -> RenderableType:
        rows = [(each.play, each.status, each.path) for each in self.plays]
        return table(("Play", "Status", "File"), rows) if rows else line("The store is empty.")
