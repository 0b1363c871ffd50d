"""What `simulate`, `try` and `onnx` do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from engine.errors import PlayscribeError
from engine.files import naming
from engine.simulation.game import as_match
from engine.simulation.logs import check_output, write_log
from engine.simulation.starts import LEAD_IN
from engine.simulation.world import Fixture
from explain import selection
from explain.analysis import Analysis
from explain.authoring import open_playbook
from explain.options import Log, Options, Source, paths_of, refuse_unknown
from explain.simulating.games import describe_teams, play_game
from explain.simulating.results import Simulation, Trial, Trials
from explain.simulating.runs import run_play
from explain.simulating.sides import (
    Pitch,
    Side,
    checked_seed,
    choose_league,
    frames_of_game,
    fresh_pitch,
    real_pitch,
    with_ball_at_feet,
)
from explain.simulating.trials import judge
from explain.terminal import with_progress
from grammar.plays import Play, Playbook
from playbook.execution.script import UnexecutableError, check_league, write_script
from playbook.loading import LIBRARY

MOST_RUNS, RUNS, RANKING_RUNS = 2000, 200, 40
EVERY_PLAY = "all"
TRUST = (
    "Use this to see where a play breaks down, and not as a forecast: in our checks, simulated success rates "
    "were some 20 points from real ones, and did not rank plays as real games did. See docs/simulator.md."
)
ROUGH = "The model learned mostly from other leagues than {}, so this is rougher still."


@dataclass(frozen=True)
class When:
    """A moment of a real log, or else none."""

    log: Log | None
    at: str | float | None
    period: int | None

    def __post_init__(self) -> None:
        if (self.log is not None or self.period is not None) and self.at is None:
            raise PlayscribeError("say which time of the log to start from, with --at")

    def check_output(self, path: Path, fixture: Fixture, games: int) -> None:
        if isinstance(self.log, str | PathLike) and Path(self.log).resolve() == path.resolve():
            raise PlayscribeError(f"{path}: this is the log to start from; name another to write")
        check_output(path, fixture, games)


@dataclass(frozen=True)
class _Stage:
    ours: Side
    playbook: Playbook
    when: When
    options: Options

    @staticmethod
    def of(when: When, seed: int, options: Options) -> "_Stage":
        refuse_unknown(options, Options)
        checked_seed(seed)
        ours = Side.of(options.get("model"))
        return _Stage(ours, open_playbook(options, ours.model.words), when, options)

    def pitches(self, rivals: Sequence[Side], names: tuple[str, str], play: Play | None) -> Iterator[Pitch]:
        """One for each rival. From a real moment, a `play` is for whichever team it suits."""
        if self.when.at is None:
            league = choose_league(
                self.options.get("league"), [self.ours, *rivals], self.options.get("pitch")
            )
            for rival in rivals:
                yield fresh_pitch(
                    league,
                    (self.ours, rival),
                    (self.ours.name(league, names[0]), rival.name(league, names[1])),
                )
            return
        analysis = Analysis.of(self.when.log, self.options, self.playbook, self.ours.model)
        match, episode = (
            analysis.match,
            selection.one_at(analysis, analysis.episodes, self.when.at, self.when.period),
        )
        frame = selection.frame_at(analysis, episode, self.when.at)
        kick = episode.restart_kick
        with naming(analysis.log):
            if kick is not None and (frame < kick + LEAD_IN or (play and play.is_set_piece)):
                frame = kick
            elif play:
                frame = with_ball_at_feet(match, episode, frame)
            for rival in rivals:
                second = bool(play and episode.team ^ play.defending)
                models = (rival.model, self.ours.model) if second else (self.ours.model, rival.model)
                yield real_pitch(match, analysis.episodes, episode, frame, models)


def simulate_game(
    output: Source | None,
    seconds: float,
    seed: int,
    against: Source | None,
    names: Sequence[str],
    when: When,
    options: Options,
) -> Simulation:
    frames = frames_of_game(seconds)
    stage = _Stage.of(when, seed, options)
    [pitch] = stage.pitches([Side.of(against) if against else stage.ours], ("Home", "Away"), None)
    plays: Sequence[Play] = [
        selection.named_play(stage.playbook, name) for name in names if name != EVERY_PLAY
    ]
    for play in plays:
        check_league(play, pitch.fixture.league.name)
        write_script(play, play.first_restart)  # to say at once if it cannot be run
    if EVERY_PLAY in names or (options.get("playbook") and not names):
        plays = stage.playbook.plays
    if output is not None:
        when.check_output(Path(output), pitch.fixture, 1)
    own = {play.name for play in plays if not _is_shipped(play)}
    film, records = play_game(pitch, frames, seed, plays, own)
    if output is not None:
        write_log(Path(output), pitch.fixture, [film], 0)
    match = as_match(pitch.fixture, [film])
    idle = ["None of the plays could be started; `playscribe try` sets the scene for one."] * bool(
        plays and not records
    )
    begun = [f"It goes on from {pitch.time}."] * bool(pitch.time)
    teams, log = describe_teams(pitch, match), None if output is None else str(output)
    return Simulation(
        log, match.league.name, seconds, seed, match.score, teams, records, (*begun, *pitch.notes, *idle)
    )


def _is_shipped(play: Play) -> bool:
    return Path(next(play.clauses).place.file).is_relative_to(LIBRARY)


def try_plays(
    names: Sequence[str],
    against: Source | Sequence[Source],
    count: int | None,
    seed: int,
    rehearse: bool,
    output: Source | None,
    when: When,
    options: Options,
) -> Trials:
    stage = _Stage.of(when, seed, options)
    plays = [
        selection.named_play(stage.playbook, name) for name in dict.fromkeys(names)
    ] or stage.playbook.plays
    rivals, is_one = [Side.of(path) for path in paths_of(against)] or [Side.of(None)], len(plays) == 1
    count = (RUNS if is_one else RANKING_RUNS) if count is None else count
    if not 1 <= count <= MOST_RUNS:
        raise PlayscribeError(f"a play can be run from 1 to {MOST_RUNS} times")
    if output is not None and not (is_one and len(rivals) == 1):
        raise PlayscribeError("a log holds the runs of one play against one opponent")
    trials: list[tuple[int, Trial]] = []
    left_out, notes, pitches = dict[str, str](), dict[str, None](), dict[tuple[bool, bool], list[Pitch]]()
    for play in with_progress(plays, len(plays), "Trying plays"):
        if (kind := (play.defending, play.is_set_piece)) not in pitches:
            pitches[kind] = list(stage.pitches(rivals, ("Home", "Away"), play))
        for index, (rival, pitch) in enumerate(zip(rivals, pitches[kind], strict=True)):
            pitch = pitch.rehearsed(rehearse)
            if output is not None:
                when.check_output(Path(output), pitch.fixture, count)
            try:
                runs = run_play(pitch, play, count, seed)
            except UnexecutableError as error:
                if is_one:
                    raise
                left_out[play.name] = str(error)
                break
            name = "a standing team" if rehearse else rival.name(pitch.fixture.league, "the stock team")
            trials.append(
                (index, judge(runs, _told_apart(name, index, trials), stage.playbook.plays if is_one else ()))
            )
            notes |= dict.fromkeys([*pitch.notes, *_trust(pitch, rival)])
            if output is not None:
                write_log(Path(output), pitch.fixture, [run.film for run in runs.runs], LEAD_IN)
    if not trials:
        raise PlayscribeError(
            f"no play can be run: {'; '.join(list(left_out.values())[:3]) or 'the playbook is empty'}"
        )
    ranked = sorted(trials, key=lambda each: (each[0], -each[1].success_rate, -each[1].came_off))
    start = f"from {pitch.time}" if pitch.time else "from its own picture"
    log = None if output is None else str(output)
    return Trials(
        log,
        pitch.fixture.league.name,
        start,
        rehearse,
        tuple(trial for _, trial in ranked),
        left_out,
        tuple(notes),
    )


def _told_apart(name: str, rival: int, trials: Sequence[tuple[int, Trial]]) -> str:
    """Two seasons of one team have the same name."""
    return (
        f"{name} ({rival + 1})"
        if any(trial.opponent == name and index < rival for index, trial in trials)
        else name
    )


def _trust(pitch: Pitch, rival: Side) -> list[str]:
    league = pitch.fixture.league.name
    if not pitch.fixture.contested:
        return ["This is a rehearsal: nobody tackles or intercepts, and the opponents play their part."]
    return [TRUST, *[ROUGH.format(league)] * (league not in rival.model.card["at_home_in"])]
