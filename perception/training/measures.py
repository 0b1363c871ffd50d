"""Score a model on whole games, each measure beside a simple baseline."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.actions import Action
from engine.arrays import Floats, Ints, distance, norm, or_far, shifted
from engine.episodes import Episode
from engine.match import attack_sign
from engine.readers.labels import UNLABELLED
from engine.timeline import Timeline
from engine.vocabulary import FINER_WORDS, INTENTION_WORDS, KEEP_SHAPE, ActionKind
from perception.model import Model
from perception.perceive import interpret, join
from perception.scene import HORIZON
from perception.score import Score
from perception.training.games import Game
from perception.training.judges import banded_auc, calibration_error, macro_f1, mean
from perception.training.targets import in_danger
from perception.windows import Window, run_windows

BAND = 5.0  # metres of distance from goal, on a full-size pitch
SHORTEST_PASS = 3.0
DAMPINGS = np.linspace(0, 1, 21)
SHAPE, CLEAR = INTENTION_WORDS.index(KEEP_SHAPE), INTENTION_WORDS.index("clear")
FINER = [INTENTION_WORDS.index(word) for word in FINER_WORDS]
CHOICES = {
    "moves": "Move",
    "ball_actions": "Next ball action",
    "directions": "Direction of the kick",
    "lengths": "Length of the kick",
}


@dataclass(frozen=True)
class Run:
    """A model's answers for one game."""

    game: Game
    windows: list[Window]
    timeline: Timeline


def run_model(model: Model, game: Game) -> Run:
    windows = list(run_windows(game.scene, game.spells, model))
    return Run(game, windows, join(game.match, game.episodes, model, interpret(game.match, model, windows)))


def evaluate_model(model: Model, games: Sequence[Game]) -> list[Score]:
    runs = [run_model(model, game) for game in games]
    scores = [
        _score(
            runs,
            "Intentions against the labels, macro F1",
            "always keep_shape",
            logged_intentions,
            macro_f1(None),
        ),
        _score(
            runs,
            "Finer words, agreement with our rules",
            "always keep_shape",
            _finer_intentions,
            macro_f1(FINER),
        ),
        _forecast(runs),
        _score(runs, "Threat, AUC at equal distance from goal", "distance from goal", threats, banded_auc),
        _score(runs, "Chance, AUC at equal distance from goal", "distance from goal", _chances, banded_auc),
        _score(runs, "Receiver of a pass, at the kick", "the nearest team-mate", receivers, mean),
        *(score for head in CHOICES for score in _choice(runs, head)),
    ]
    return [score for score in scores if score and np.isfinite(score.model)]


def _score(
    runs: list[Run], name: str, baseline: str, rows: Callable[[Run], Floats], judge: Callable[..., float]
) -> Score | None:
    """`rows` gives the model's answer, the baseline's, and then what `judge` needs to score either."""
    table = np.concatenate([rows(run) for run in runs])
    if not len(table):
        return None
    ours, simple, *truth = table.T
    return Score(name, judge(ours, *truth), judge(simple, *truth), baseline, len(table))


def _tagged(run: Run) -> tuple[Ints, Ints, Ints]:
    """The model's words, the labels, and the labels as the rules refined them."""
    labelled = (run.game.targets.tags != UNLABELLED) & run.game.used[:, None]
    return run.timeline.tags[labelled], run.game.labels[labelled], run.game.targets.tags[labelled]


def logged_intentions(run: Run) -> Floats:
    """A finer word counts as keeping shape unless the labels use it. `clear` is too rare to score."""
    ours, truth, _ = _tagged(run)
    ours, scored = np.where(np.isin(ours, np.setdiff1d(FINER, truth)), SHAPE, ours), truth != CLEAR
    return _beside_keeping_shape(ours[scored], truth[scored])


def _finer_intentions(run: Run) -> Floats:
    ours, given, refined = _tagged(run)
    ruled = ~np.isin(given, FINER)
    return _beside_keeping_shape(ours[ruled], refined[ruled])


def _beside_keeping_shape(ours: Ints, truth: Ints) -> Floats:
    return np.column_stack([ours, np.full_like(truth, SHAPE), truth]).astype(float)


def _forecast(runs: list[Run]) -> Score | None:
    """The baseline gets the damping, and the span for its velocity, that suit these games best."""
    misses, made, velocities = [], [], []
    for run in runs:
        positions = run.game.match.positions
        known = ~np.isnan(run.game.targets.movement[..., 0]) & run.game.used[:, None]
        later = shifted(positions, HORIZON)
        misses.append(norm(run.timeline.rated.forecast - later)[known])
        made.append((later - positions)[known])
        velocities.append([np.nan_to_num(positions - shifted(positions, -n))[known] / n for n in (1, 3, 10)])
    moved = np.concatenate(made)
    if not len(moved):
        return None
    steady = (HORIZON * velocity for velocity in np.concatenate(velocities, axis=1))
    least = min(mean(norm(damping * guess - moved)) for guess in steady for damping in DAMPINGS)
    name = "Place 3 s later, mean error in metres"
    return Score(name, mean(np.concatenate(misses)), least, "the best damped velocity", len(moved))


def _by_distance(run: Run, rating: Floats, success: Callable[..., int | None]) -> Floats:
    """Each episode's frames before `success`, which gives the frame of it or None."""
    match, used, rows = run.game.match, run.game.used, [np.empty((0, 4))]
    for episode in (episode for episode in run.game.episodes if used[episode.start]):
        moment = success(episode)
        frames = slice(episode.start, episode.end + 1 if moment is None else moment)
        to_goal = norm(attack_sign(episode.team) * match.ball[frames] - match.league.goal)
        band, reached = to_goal // match.league.scaled(BAND), np.full(len(to_goal), moment is not None)
        rows.append(np.column_stack([rating[frames, episode.team], -to_goal, band, reached]))
    table = np.concatenate(rows)
    seen: Floats = table[~np.isnan(table).any(axis=1)]
    return seen


def threats(run: Run) -> Floats:
    def arrival(episode: Episode) -> int | None:
        danger = in_danger(run.game.match, episode)
        return episode.start + int(danger.argmax()) if danger.any() else None

    return _by_distance(run, run.timeline.rated.threat, arrival)


def _chances(run: Run) -> Floats:
    def first_shot(episode: Episode) -> int | None:
        return next((shot.start for shot in episode.own(ActionKind.SHOT)), None)

    return _by_distance(run, run.timeline.rated.chance, first_shot)


def scored_passes(game: Game) -> Iterator[tuple[Action, Ints]]:
    """The completed passes in open play that are long enough, each with the passer's team-mates."""
    match, used = game.match, game.used
    for action in (action for episode in game.episodes for action in episode.own(ActionKind.PASS)):
        long_enough = distance(*match.ball[[action.start, action.end]]) >= match.league.scaled(SHORTEST_PASS)
        if action.completed and long_enough and not action.is_restart and used[action.start]:
            yield action, np.setdiff1d(match.squad(action.team), action.player)


def receivers(run: Run) -> Floats:
    rows = []
    for action, mates in scored_passes(run.game):
        likeliest = or_far(-run.timeline.rated.receive[action.start, mates]).argmin()
        rows.append(mates[[likeliest, run.game.match.ball_gaps[action.start, mates].argmin()]] == action.to)
    return np.array(rows, float).reshape(-1, 2)


def _choice(runs: list[Run], head: str) -> Iterator[Score]:
    pairs = [
        (getattr(heads, head), getattr(run.game.targets, head)[frames, players])
        for run in runs
        for frames, players, _, heads in run.windows
    ]
    truth = np.concatenate([np.empty(0, int), *(wanted[wanted != UNLABELLED] for _, wanted in pairs)])
    if len(truth):
        odds = np.concatenate([given[wanted != UNLABELLED] for given, wanted in pairs])
        usual = (np.bincount(truth) / len(truth))[truth]
        losses = (mean(-np.log(each + 1e-7)) for each in (odds[np.arange(len(truth)), truth], usual))
        error = calibration_error(odds.max(axis=1), (odds.argmax(axis=1) == truth).astype(float))
        yield Score(
            f"{CHOICES[head]}, log loss",
            next(losses),
            next(losses),
            "how often each comes",
            len(truth),
            error,
        )
