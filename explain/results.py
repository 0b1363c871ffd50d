"""What the public verbs return. Teams and players are strings, and times seconds on the log's clock."""

import csv
from dataclasses import dataclass, replace
from io import StringIO

from rich.console import Group, RenderableType

from engine.errors import inert
from explain import layout
from explain.clock import format_clock
from explain.facts import Action, Formation, Label, Phase, Player, Possession, Touches
from explain.play_results import Sighting
from explain.terminal import Result, by_log, noted

SHOWN = 12  # episodes in a notebook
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
class Who:
    team: str
    player: str


@dataclass(frozen=True)
class Evidence:
    """One claim of a sentence."""

    claim: str
    team: str  # whom it is about or, for a place or a side, who sees it so
    start: float
    end: float
    frames: tuple[int, int]
    players: dict[str, Who]
    figures: dict[str, float | str]


@dataclass(frozen=True)
class Sentence:
    text: str
    start: float
    end: float
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Remark:
    label: str
    text: str
    evidence: tuple[Evidence, ...]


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
    remarks: tuple[Remark, ...]
    threat: float  # at its highest
    threat_over_time: tuple[float, ...]  # every half second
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

    @property
    def heading(self) -> str:
        return " · ".join([f"Episode {self.id}", self.clock, self.team, self.beginning, self.ending])

    def __rich__(self) -> RenderableType:
        return Group(*layout.episode_parts(self, layout.Extras()))


@dataclass(frozen=True)
class Explanation(Result):
    log: str
    league: str
    teams: tuple[str, str]
    score: tuple[int, int]
    shoot_out: tuple[int, int] | None
    players: tuple[Player, ...]
    formations: tuple[Formation, ...]
    pitch: tuple[float, float]  # length and width
    summary: str
    summary_sentences: tuple[Sentence, ...]
    momentum: tuple[tuple[float, ...], ...]  # for each team, its highest threat in each sixtieth of the log
    notes: tuple[str, ...]
    episodes: tuple[Episode, ...]

    def __rich__(self) -> RenderableType:
        return self.shown().__rich__()

    def shown(self, *, evidence: bool = False, sketch: bool = False) -> Result:
        """To print with each sentence's evidence, or with small pictures."""
        return layout.Shown(self, layout.Extras(evidence, sketch))

    def to_markdown(self, *, evidence: bool = False, sketch: bool = False) -> str:
        return layout.markdown(self, layout.Extras(evidence, sketch))

    def to_html(self) -> str:
        """The report: one page with every episode's replay, which needs no server and no network."""
        return self._view("page")

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def _repr_html_(self) -> str:
        pictures = (episode._repr_html_() for episode in self.episodes[:SHOWN])
        rest = [f"<p>And {len(self.episodes) - SHOWN} more episodes.</p>"] * (len(self.episodes) > SHOWN)
        return "".join(
            [replace(self, episodes=()).shown()._repr_html_(), self._view("picture", ""), *pictures, *rest]
        )


@dataclass(frozen=True)
class EpisodeList(Result):
    notes: tuple[str, ...]
    episodes: tuple[Episode, ...]
    skipped: tuple[str, ...]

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
