"""What the public verbs return. Teams and players are strings, and times seconds on the log's clock."""

import csv
from dataclasses import dataclass
from io import StringIO

from rich.console import Group, RenderableType

from explain.clock import format_clock
from explain.facts import Action, Formation, Label, Phase, Player, Possession, Touches
from explain.play_results import Sighting
from explain.terminal import Result, by_log, inert, line, noted

ENDINGS = {
    "turnover": "ball lost",
    "caught": "caught by the keeper",
    "period_end": "end of the period",
    "log_end": "end of the log",
}
BEGINNINGS = {
    "turnover": "after winning the ball",
    "open_play": "in open play",
    "keeper_ball": "from the keeper",
    "kick_off": "from a kick-off",
    "throw_in": "from a throw-in",
}


def beginning(opening: str) -> str:
    return BEGINNINGS.get(opening, f"from a {opening.replace('_', ' ')}")


@dataclass(frozen=True)
class Intention:
    start: float
    end: float
    team: str
    player: str
    intention: str
    probability: float
    target: str | None


@dataclass(frozen=True)
class KeyPlayer:
    team: str
    player: str
    attention: float


@dataclass(frozen=True)
class PlayerRating:
    team: str
    player: str
    advantage: float | None  # mean over the episode; None if no whole movement fell within live play
    attention: float
    ball_actions: dict[str, float]  # probabilities at the episode's `key_moment`
    receive: float
    receive_value: float


@dataclass(frozen=True)
class TurningPoint:
    time: float
    player: str
    kind: str
    rating: str
    before: float
    after: float


@dataclass(frozen=True)
class Sentence:
    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Episode(Result):
    log: str
    id: int
    team: str
    period: int
    start: float
    end: float
    opening: str
    outcome: str
    scorer: str | None
    own_goal: bool
    text: str
    sentences: tuple[Sentence, ...]
    best_movement: str | None
    threat: float  # at its highest
    turning_point: TurningPoint | None
    key_moment: float
    key_players: tuple[KeyPlayer, ...]
    key_moments: tuple[float, ...]
    actions: tuple[Action, ...]
    touches: tuple[Touches, ...]
    possession: tuple[Possession, ...]
    phases: tuple[Phase, ...]
    formations: dict[str, str]
    labels: tuple[Label, ...]
    intentions: tuple[Intention, ...]
    ratings: tuple[PlayerRating, ...]
    plays: tuple[Sighting, ...]
    near_misses: tuple[Sighting, ...]

    @property
    def clock(self) -> str:
        return f"{format_clock(self.start)}-{format_clock(self.end)}"

    @property
    def beginning(self) -> str:
        return beginning(self.opening)

    @property
    def ending(self) -> str:
        return ENDINGS.get(self.outcome, self.outcome.replace("_", " "))

    def __rich__(self) -> RenderableType:
        heading = " · ".join([f"Episode {self.id}", self.clock, self.team, self.beginning, self.ending])
        remarks = [line(f"Best movement: {self.best_movement}", "dim")] if self.best_movement else []
        return Group(
            line(heading, "bold green" if self.outcome == "goal" else "bold"), line(self.text), *remarks
        )


@dataclass(frozen=True)
class Explanation(Result):
    log: str
    league: str
    teams: tuple[str, str]
    score: tuple[int, int]
    shoot_out: tuple[int, int] | None
    players: tuple[Player, ...]
    formations: tuple[Formation, ...]
    summary: str
    notes: tuple[str, ...]
    episodes: tuple[Episode, ...]

    def __rich__(self) -> RenderableType:
        title = line(f"{self.teams[0]} {self.score[0]}-{self.score[1]} {self.teams[1]}", "bold")
        episodes = [part for episode in self.episodes for part in (line(""), episode)]
        return Group(title, line(self.summary), *noted(self.notes), *episodes)


@dataclass(frozen=True)
class EpisodeList(Result):
    notes: tuple[str, ...]
    episodes: tuple[Episode, ...]

    def __rich__(self) -> RenderableType:
        rows = [
            (
                e.log,
                str(e.id),
                e.clock,
                e.team,
                e.beginning,
                e.ending,
                ", ".join(dict.fromkeys(p.title for p in e.plays)),
            )
            for e in self.episodes
        ]
        listing = by_log(("Episode", "Time", "Team", "Opening", "Outcome", "Plays"), rows, "No episode fits.")
        return Group(listing, *noted(self.notes))

    def to_clips(self, offset: float = 0) -> str:
        """CSV for a video tool. `offset` is the video's time, in seconds, when the log's clock reads zero."""
        output = StringIO()
        writer = csv.writer(output, lineterminator="\n")
        writer.writerow(["start", "end", "period", "episode", "team", "outcome", "log", "text"])
        for e in self.episodes:
            times = (f"{max(time + offset, 0):.1f}" for time in (e.start, e.end))
            writer.writerow([*times, e.period, e.id, *map(inert, (e.team, e.outcome, e.log, e.text))])
        return output.getvalue().removesuffix("\n")
