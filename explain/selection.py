"""Which episodes a user asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import floor

import numpy as np

from engine.arrays import norm, or_far, or_zero
from engine.episodes import Episode
from engine.errors import PlayscribeError, did_you_mean, unknown_team
from engine.match import Player, attack_sign, unaccented
from engine.vocabulary import ActionKind, Opening, Outcome
from explain.analysis import Analysis
from explain.clock import format_clock, parse_clock
from explain.prose.plan import plan_episode
from explain.prose.viewpoint import Angle, Depth, Viewpoint
from explain.results import ENDINGS
from grammar.plays import Play, Playbook
from grammar.syntax import key_of
from playbook.geometry import ball_is_in

KEY_EPISODES = 6  # or more, if there are more goals
CROWDED = 8  # episodes; a digest of more tells each in brief
NEARBY = 30.0  # seconds


def side_of(analysis: Analysis, team: str | None) -> int | None:
    side = None if team is None else analysis.match.find_team(team)
    if team is not None and side is None:
        raise unknown_team(team, analysis.match.teams)
    return side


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
        raise unknown_team(str(team), present)


@dataclass(frozen=True)
class Request:
    """What `explain` is asked to tell, and how."""

    number: int | None
    at: str | float | None
    everything: bool
    team: str | None
    player: str | None
    brief: bool
    detail: bool
    period: int | None = None

    def check(self) -> None:
        if (self.number is not None) + (self.at is not None) + self.everything > 1:
            raise PlayscribeError("ask for an episode, a time or all of them, but only one of these")
        check_period(self.at, self.period)
        if self.brief and self.detail:
            raise PlayscribeError("ask for it in brief or in detail, not both")

    @property
    def is_digest(self) -> bool:
        return self.number is None and self.at is None and not self.everything

    def angle(self, analysis: Analysis) -> Angle:
        match, bench = analysis.match, side_of(analysis, self.team)
        squad = [(index, each) for index, each in enumerate(match.players) if bench in (None, each.team)]
        players = tuple(index for index, each in squad if self.player and _goes_by(each, str(self.player)))
        if self.player is not None and not players:
            called = dict.fromkeys(each.label for _, each in squad if each.identified)
            raise PlayscribeError(f"no player is called `{self.player}`; the players are {', '.join(called)}")
        return Angle(bench, players, Depth(Depth.NORMAL + self.detail - self.brief))

    def episodes(self, analysis: Analysis, angle: Angle) -> Sequence[Episode]:
        episodes = analysis.timeline.episodes
        if self.number is not None:
            return [numbered(analysis, self.number)]
        if self.at is not None:
            return at_time(analysis, in_period(analysis, episodes, self.period), self.at)
        involved = [e for e in episodes if any(h.player in angle.players for h in (*e.holds, e.lost_to) if h)]
        episodes = tuple(involved) if angle.players else episodes
        return episodes if self.everything else key_episodes(analysis, episodes, angle)


def numbered(analysis: Analysis, number: int) -> Episode:
    episodes = analysis.timeline.episodes
    if not 1 <= number <= len(episodes):
        raise PlayscribeError(f"{analysis.log}: there is no episode {number}; it has {len(episodes)}")
    return episodes[number - 1]


def at_time(analysis: Analysis, episodes: Sequence[Episode], time: str | float) -> list[Episode]:
    """Those under way then (one a period, if its clock starts again), or else the nearest."""
    seconds, clock = parse_clock(time), analysis.match.time
    away = [max(clock[episode.start] - seconds, seconds - clock[episode.end], 0) for episode in episodes]
    if not min(away, default=NEARBY + 1) <= NEARBY:
        raise PlayscribeError(f"{analysis.log}: there is no episode at or near {format_clock(seconds)}")
    return [episode for episode, gap in zip(episodes, away, strict=True) if gap == min(away)]


def in_second(analysis: Analysis, episodes: Sequence[Episode], time: str | float) -> list[Episode]:
    """Times are printed to the second, so those that begin later in that second count too."""
    found, seconds = at_time(analysis, episodes, time), parse_clock(time)
    return [e for e in episodes if e in found or seconds < analysis.match.time[e.start] < floor(seconds) + 1]


def one_at(analysis: Analysis, episodes: Sequence[Episode], time: str | float, period: int | None) -> Episode:
    found = at_time(analysis, in_period(analysis, episodes, period), time)
    if period_notes(analysis, found, time):
        raise PlayscribeError(f"{analysis.log}: its clock shows {time} in several periods; give --period")
    return found[0]


def check_period(time: str | float | None, period: int | None) -> None:
    if period is not None and time is None:
        raise PlayscribeError("--period says which period a time is in; give the time with --at")


def in_period(analysis: Analysis, episodes: Sequence[Episode], period: int | None) -> list[Episode]:
    return [episode for episode in episodes if period in (None, analysis.match.period[episode.start])]


def period_notes(analysis: Analysis, found: Sequence[Episode], time: str | float | None) -> tuple[str, ...]:
    """For episodes that were found by their time, if it comes in several periods."""
    periods = sorted({int(analysis.match.period[episode.start]) for episode in found})
    note = f"The clock shows {time} in periods {', '.join(map(str, periods))}; --period chooses one."
    return (note,) * (time is not None and len(periods) > 1)


def frame_at(analysis: Analysis, episode: Episode, time: str | float) -> int:
    """The episode's frame that is nearest to that time."""
    return episode.start + int(np.abs(analysis.match.time[episode.frames] - parse_clock(time)).argmin())


def named_play(playbook: Playbook, name: str) -> Play:
    """By its name or its title."""
    plays = {_key(play.name): play for play in playbook.plays}
    titled = next((play for play in plays.values() if _key(play.title) == _key(name)), None)
    return plays.get(_key(name)) or titled or plays[known("play", name, plays)]


def key_episodes(analysis: Analysis, episodes: Sequence[Episode], angle: Angle) -> list[Episode]:
    """The goals, then the best chances and, for a bench, its costliest loss of the ball; in order of time."""
    ratings, match = analysis.timeline.rated, analysis.match

    def danger(episode: Episode) -> tuple[bool, bool, float]:
        frames, team = episode.frames, episode.team
        if analysis.trust:
            peak = sum(float(or_zero(each[frames, team]).max()) for each in (ratings.threat, ratings.chance))
        else:
            peak = -float(
                or_far(norm(attack_sign(team) * match.ball[episode.touch_frames] - match.league.goal)).min(
                    initial=np.inf
                )
            )
        return episode.outcome is Outcome.GOAL, bool(episode.own(ActionKind.SHOT)), peak

    ranked = sorted(episodes, key=danger, reverse=True)
    goals = sum(episode.outcome is Outcome.GOAL for episode in episodes)
    chosen = ranked[: max(KEY_EPISODES, goals)]
    chosen = [
        e for e in chosen if angle.players or not plan_episode(Viewpoint(analysis, e, angle)).is_dull
    ] or chosen[:1]
    punished = (e for e in ranked if angle.bench == 1 - e.team and e.opening is Opening.TURNOVER and e.id > 1)
    if not angle.players and (worst := next(punished, None)):
        chosen += [each for each in [analysis.timeline.episodes[worst.id - 2]] if each not in chosen]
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
            printed = {_key(words): outcome for outcome, words in ENDINGS.items()}
            outcome = printed.get(_key(self.outcome)) or known("outcome", self.outcome, list(Outcome))
            episodes = [episode for episode in episodes if episode.outcome == outcome]
        if self.player is not None:
            wanted = {i for i, player in enumerate(match.players) if _goes_by(player, self.player)}
            episodes = [e for e in episodes if any(hold.player in wanted for hold in e.own_holds)]
        if self.zone is not None:
            zone = analysis.playbook.zones[known("zone", self.zone, analysis.playbook.zones)]
            episodes = [e for e in episodes if ball_is_in(zone, analysis.board, e.team, e.touch_frames).any()]
        if self.play is not None:
            play = named_play(analysis.playbook, self.play).name
            episodes = [e for e in episodes if any(s.play == play for s in analysis.sightings(e))]
        return episodes


def _goes_by(player: Player, word: str) -> bool:
    """By id, by name, or by the name's last words."""
    asked = unaccented(word)
    return asked == unaccented(player.id) or f" {unaccented(player.label)}".endswith(f" {asked}")


def _key(word: str) -> str:
    return key_of(word).replace(" ", "_")


def known(kind: str, word: str, choices: Iterable[str]) -> str:
    key, names = _key(word), list(choices)
    if key not in names:
        hint = did_you_mean(key, names) or f"; there are {', '.join(names)}"
        raise PlayscribeError(f"there is no {kind} `{word}`{hint}")
    return key
