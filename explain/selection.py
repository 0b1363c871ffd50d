"""Which episodes a user asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.episodes import Episode
from engine.errors import PlayscribeError, did_you_mean
from engine.match import Player
from engine.vocabulary import ActionKind, Outcome
from explain.analysis import Analysis
from explain.clock import format_clock, parse_clock
from grammar.plays import Play
from grammar.syntax import key_of
from playbook.board import Board
from playbook.geometry import ball_is_in

KEY_EPISODES = 6  # or more, if there are more goals
NEARBY = 30.0  # seconds


def with_team(analyses: Iterable[Analysis], team: str | None) -> Iterator[tuple[Analysis, list[Episode]]]:
    """Each analysis with that team's episodes. Logs in which it did not play are passed over."""
    present: dict[str, None] = {}
    found = False
    for analysis in analyses:
        present |= dict.fromkeys(analysis.match.teams)
        side = None if team is None else analysis.match.find_team(team)
        if team is None or side is not None:
            found = True
            yield (
                analysis,
                [episode for episode in analysis.timeline.episodes if side in (None, episode.team)],
            )
    if not found:
        raise PlayscribeError(f"no team is called `{team}`; the teams are {', '.join(present)}")


def numbered(analysis: Analysis, wanted: Sequence[Episode], number: int) -> Episode:
    episodes = analysis.timeline.episodes
    if not 1 <= number <= len(episodes):
        raise PlayscribeError(f"{analysis.log}: there is no episode {number}; it has {len(episodes)}")
    episode = episodes[number - 1]
    if episode not in wanted:
        raise PlayscribeError(f"{analysis.log}: episode {number} is {analysis.match.teams[episode.team]}'s")
    return episode


def at_time(analysis: Analysis, episodes: Sequence[Episode], time: str | float) -> list[Episode]:
    """Those under way then (one a period, if its clock starts again), or else the nearest."""
    seconds, clock = parse_clock(time), analysis.match.time
    away = [max(clock[episode.start] - seconds, seconds - clock[episode.end], 0) for episode in episodes]
    if not min(away, default=NEARBY + 1) <= NEARBY:
        raise PlayscribeError(f"{analysis.log}: there is no episode at or near {format_clock(seconds)}")
    return [episode for episode, gap in zip(episodes, away, strict=True) if gap == min(away)]


def one_at(analysis: Analysis, episodes: Sequence[Episode], time: str | float, period: int | None) -> Episode:
    periods = analysis.match.period
    found = at_time(
        analysis, [episode for episode in episodes if period in (None, periods[episode.start])], time
    )
    if len({periods[episode.start] for episode in found}) > 1:
        raise PlayscribeError(f"{analysis.log}: its clock shows {time} in several periods; give --period")
    return found[0]


def named_play(analysis: Analysis, name: str) -> Play:
    """By its name or its title."""
    plays = {_key(play.name): play for play in analysis.playbook.plays}
    titled = next((play for play in plays.values() if _key(play.title) == _key(name)), None)
    return plays.get(_key(name)) or titled or plays[_known("play", name, plays)]


def key_episodes(analysis: Analysis, episodes: Sequence[Episode]) -> list[Episode]:
    """The goals, then the best chances, in order of time."""
    ratings = analysis.timeline.rated

    def importance(episode: Episode) -> tuple[bool, bool, float]:
        peak = sum(
            float(rating[episode.frames, episode.team].max()) for rating in (ratings.threat, ratings.chance)
        )
        return episode.outcome is Outcome.GOAL, bool(episode.own(ActionKind.SHOT)), peak

    goals = sum(episode.outcome is Outcome.GOAL for episode in episodes)
    chosen = sorted(episodes, key=importance, reverse=True)[: max(KEY_EPISODES, goals)]
    return sorted(chosen, key=lambda episode: episode.id)


@dataclass(frozen=True)
class Filters:
    outcome: str | None = None
    player: str | None = None  # of the team in possession, who touched the ball
    zone: str | None = None  # in which that team touched the ball
    play: str | None = None

    def apply(self, analysis: Analysis, episodes: list[Episode]) -> list[Episode]:
        match = analysis.match
        if self.outcome is not None:
            outcome = _known("outcome", self.outcome, list(Outcome))
            episodes = [episode for episode in episodes if episode.outcome == outcome]
        if self.player is not None:
            wanted = {i for i, player in enumerate(match.players) if _goes_by(player, self.player)}
            episodes = [e for e in episodes if any(hold.player in wanted for hold in e.own_holds)]
        if self.zone is not None:
            zone = analysis.playbook.zones[_known("zone", self.zone, analysis.playbook.zones)]
            board = Board(analysis.timeline)
            episodes = [e for e in episodes if ball_is_in(zone, board, e.team, e.touch_frames).any()]
        if self.play is not None:
            play = named_play(analysis, self.play).name
            episodes = [e for e in episodes if any(s.play == play for s in analysis.sightings(e))]
        return episodes


def _goes_by(player: Player, word: str) -> bool:
    """By id, by name, or by the name's last words."""
    asked = word.casefold()
    return asked == player.id.casefold() or f" {player.label.casefold()}".endswith(f" {asked}")


def _key(word: str) -> str:
    return key_of(word).replace(" ", "_")


def _known(kind: str, word: str, known: Iterable[str]) -> str:
    key, names = _key(word), list(known)
    if key not in names:
        hint = did_you_mean(key, names) or f"; there are {', '.join(names)}"
        raise PlayscribeError(f"there is no {kind} `{word}`{hint}")
    return key
