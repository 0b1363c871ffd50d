"""Score a model on whole games, each measure beside a simple baseline."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from engine.arrays import Floats, distance, norm, or_far, shifted
from engine.match import attack_sign
from engine.readers.labels import UNLABELLED
from engine.timeline import Timeline
from engine.vocabulary import BALL_ACTIONS, FINER_WORDS, INTENTION_WORDS, KEEP_SHAPE, LOGGED_WORDS, ActionKind
from perception.model import Model
from perception.perceive import perceive
from perception.scene import HORIZON
from perception.score import Score
from perception.training.games import Game
from perception.training.targets import in_danger

BAND = 5.0  # metres of distance from goal, on a full-size pitch
SHORTEST_PASS = 3.0
SHAPE = INTENTION_WORDS.index(KEEP_SHAPE)
AS_LOGGED = np.array([SHAPE if word in FINER_WORDS else i for i, word in enumerate(INTENTION_WORDS)])


@dataclass(frozen=True)
class Measure:
    name: str
    baseline_name: str
    # Rows of (the model's answer, the baseline's, what is needed to judge them...) for one game.
    rows: Callable[[Game, Timeline], Floats]
    judge: Callable[..., float]


def evaluate_model(model: Model, games: list[Game]) -> list[Score]:
    timelines = [perceive(game.match, game.episodes, model) for game in games]
    scores = []
    for measure in MEASURES:
        rows = np.concatenate([measure.rows(*pair) for pair in zip(games, timelines, strict=True)])
        if len(rows):
            ours, simple, *truth = rows.T
            figures = measure.judge(ours, *truth), measure.judge(simple, *truth)
            scores.append(Score(measure.name, *figures, measure.baseline_name, len(rows)))
    return [score for score in scores if np.isfinite(score.model)]


def _logged_intentions(game: Game, timeline: Timeline) -> Floats:
    labelled = game.targets.tags != UNLABELLED
    merged = timeline.intentions[labelled].astype(np.float32) @ np.eye(len(AS_LOGGED))[AS_LOGGED]
    truth = AS_LOGGED[game.targets.tags[labelled]]
    return np.column_stack([merged.argmax(axis=1), np.full_like(truth, SHAPE), truth])


def _finer_intentions(game: Game, timeline: Timeline) -> Floats:
    labelled = game.targets.tags != UNLABELLED
    truth = game.targets.tags[labelled]
    return np.column_stack([timeline.intentions[labelled].argmax(axis=1), np.full_like(truth, SHAPE), truth])


def _ball_actions(game: Game, timeline: Timeline) -> Floats:
    known = game.targets.ball_actions != UNLABELLED
    holding = np.where(game.scene.holder[known] > 0, BALL_ACTIONS.index("pass"), 0)
    return np.column_stack(
        [timeline.rated.ball_actions[known].argmax(axis=1), holding, game.targets.ball_actions[known]]
    )


def _forecast_errors(game: Game, timeline: Timeline) -> Floats:
    positions = game.match.positions
    steady = positions + HORIZON * np.nan_to_num(positions - shifted(positions, -1))
    known = ~np.isnan(game.targets.movement[..., 0])
    later = shifted(positions, HORIZON)
    return np.column_stack([norm(guess - later)[known] for guess in (timeline.rated.forecast, steady)])


def _threats(game: Game, timeline: Timeline) -> Floats:
    match, rows = game.match, [np.empty((0, 4))]
    for episode in game.episodes:
        danger = in_danger(match, episode)
        frames = slice(episode.start, episode.start + danger.argmax() if danger.any() else episode.end + 1)
        to_goal = norm(attack_sign(episode.team) * match.ball[frames] - match.league.goal)
        band, reached = to_goal // match.league.scaled(BAND), np.full(len(to_goal), danger.any())
        rows.append(np.column_stack([timeline.rated.threat[frames, episode.team], -to_goal, band, reached]))
    table = np.concatenate(rows)
    seen: Floats = table[~np.isnan(table).any(axis=1)]
    return seen


def _receivers(game: Game, timeline: Timeline) -> Floats:
    match, rows = game.match, []
    for episode in game.episodes:
        for action in episode.own(ActionKind.PASS):
            kick = action.start
            long_enough = distance(match.ball[kick], match.ball[action.end]) >= match.league.scaled(
                SHORTEST_PASS
            )
            if action.completed and long_enough and not action.is_restart:
                mates = np.setdiff1d(match.squad(action.team), action.player)
                likeliest = or_far(-timeline.rated.receive[kick, mates]).argmin()
                nearest = match.ball_gaps[kick, mates].argmin()
                rows.append(mates[[likeliest, nearest]] == action.to)
    return np.array(rows, float).reshape(-1, 2)


def _macro_f1(classes: list[int]) -> Callable[[Floats, Floats], float]:
    """Over those of the classes that the games show."""

    def judge(answers: Floats, truth: Floats) -> float:
        present = np.intersect1d(classes, truth)
        return float(f1_score(truth, answers, labels=present, average="macro")) if len(present) else np.nan

    return judge


def _banded_auc(ratings: Floats, bands: Floats, reached: Floats) -> float:
    """Over the pairs of frames, one that led to danger and one that did not, that share a band."""
    wins = pairs = 0.0
    for band in np.unique(bands):
        outcomes = reached[bands == band]
        count = outcomes.sum() * (len(outcomes) - outcomes.sum())
        if count:
            wins, pairs = wins + count * roc_auc_score(outcomes, ratings[bands == band]), pairs + count
    return float(wins / pairs) if pairs else np.nan


def _mean(values: Floats) -> float:
    return float(values.mean())


_LOGGED = [INTENTION_WORDS.index(word) for word in LOGGED_WORDS if word != "clear"]
_FINER = [INTENTION_WORDS.index(word) for word in FINER_WORDS]
MEASURES = (
    Measure(
        "Intentions against the labels, macro F1", "always keep_shape", _logged_intentions, _macro_f1(_LOGGED)
    ),
    Measure(
        "Finer words, agreement with our rules", "always keep_shape", _finer_intentions, _macro_f1(_FINER)
    ),
    Measure("Next ball action, macro F1", "the holder passes", _ball_actions, _macro_f1([1, 2, 3, 4])),
    Measure("Place 3 s later, mean error in metres", "constant velocity", _forecast_errors, _mean),
    Measure("Threat, AUC at equal distance from goal", "distance from goal", _threats, _banded_auc),
    Measure("Receiver of a pass, at the kick", "the nearest team-mate", _receivers, _mean),
)
