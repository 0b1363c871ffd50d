"""The lines under a paragraph: the best movement, the defence's weak spot, and the play that nearly was."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.actions import Action
from engine.arrays import Floats, norm, or_zero
from engine.match import attack_sign, frames_in
from engine.sentences import Direction, Ending, Event, State
from engine.timeline import POOR_MOVEMENT, IntentionSpan
from engine.vocabulary import ActionKind
from explain.analysis import Trust
from explain.prose.claims import Claim
from explain.prose.off_ball import RUNS, intended, is_tellable
from explain.prose.plan import Plan
from explain.prose.viewpoint import Depth, Viewpoint
from grammar.clauses import Fact, Role, Timed
from perception.scene import HORIZON
from playbook.diagnosis import diagnose
from playbook.sightings import Sighting

SHORTEST_RUN = frames_in(1)
GOOD_MOVEMENT = 0.03
NEAR_THE_ACTION = 15.0  # strides
# A movement's main direction, as the defender's team sees it, with inside for positive y.
HEADINGS = {"up": (1, 0), "deeper": (-1, 0), "inside": (0, 1), "wider": (0, -1)}


def remarks(view: Viewpoint, plan: Plan, spans: Sequence[IntentionSpan]) -> Iterator[tuple[str, Claim]]:
    key = plan.key_action if plan.shot or plan.reached_box else None
    found = {
        "best_movement": _best_movement(view, spans),
        "weak_spot": (_poor_movement(view, key) or _gap(view, key) or _left_free(view, plan))
        if key
        else None,
        "almost": _almost(view, plan),
    }
    return ((label, claim) for label, claim in found.items() if claim)


def mean_advantage(view: Viewpoint, span: IntentionSpan) -> float:
    return float(or_zero(view.timeline.rated.advantage[span.start : span.end + 1, span.player]).mean())


def _best_movement(view: Viewpoint, spans: Sequence[IntentionSpan]) -> Claim | None:
    """The best-rated run off the ball."""
    runs = (
        s
        for s in spans
        if s.word in RUNS and s.end - s.start >= SHORTEST_RUN and view.followed in (None, s.player)
    )
    rated = sorted(((mean_advantage(view, span), span) for span in runs), key=lambda each: -each[0])
    good = (each for each in rated if each[0] >= GOOD_MOVEMENT and is_tellable(view, each[1]))
    advantage, span = next(good, (0, None))
    if span is None or view.trust is Trust.NONE:
        return None
    figures = {"advantage": advantage, "time": float(view.match.time[span.start])}
    movement = intended(view, span, "movement")
    return view.claim(
        "advantage.best", span.start, span.end, {"player": span.player}, figures, movement=movement
    )


def _poor_movement(view: Viewpoint, key: Action) -> Claim | None:
    """The worst-rated movement near the key action, by a defender who had a better one."""
    rated, stride = view.timeline.rated, view.league.stride
    frames = slice(max(key.start - HORIZON // 2, view.episode.start), min(key.end, view.episode.end) + 1)
    if view.trust is not Trust.FULL:
        return None
    advantage, places = rated.advantage[frames, view.defenders], view.match.positions
    later = places.take(np.arange(frames.start, frames.stop) + HORIZON, axis=0, mode="clip")[
        :, view.defenders
    ]
    missed = rated.alternative[frames, view.defenders] - later
    is_near = view.match.ball_gaps[key.end, view.defenders] <= NEAR_THE_ACTION * stride
    poor = (
        (advantage <= POOR_MOVEMENT) & is_near & (norm(missed) >= 2 * stride) & (norm(missed) <= 10 * stride)
    )
    if not poor.any():
        return None
    row, column = np.unravel_index(np.where(poor, advantage, np.inf).argmin(), poor.shape)
    frame, players = frames.start + int(row), {"player": int(view.defenders[column])}
    here, other = places[frame, players["player"]], 1 - view.team
    turn = np.array([attack_sign(other), -np.sign(here[1])])
    moved, to_ball = later[row, column] - here, view.match.ball[frame] - here
    way, metres = _heading(moved * turn)
    way = "to_ball" if moved @ to_ball > 0.8 * norm(moved) * norm(to_ball) else way
    made = view.claim(
        f"moved.{way if metres >= 1.5 * stride else 'little'}", frame, frame + HORIZON, players, None, other
    )
    way, metres = _heading(missed[row, column] * turn)
    better = view.claim(f"alternative.{way}", frame, frame + HORIZON, players, {"metres": metres}, other)
    figures = {"advantage": float(advantage[row, column]), "time": float(view.match.time[frame])}
    return view.claim("advantage.worst", frame, frame, players, figures, other, made=made, better=better)


def _heading(vector: Floats) -> tuple[str, float]:
    return max(((name, float(vector @ way)) for name, way in HEADINGS.items()), key=lambda each: each[1])


def _gap(view: Viewpoint, key: Action) -> Claim | None:
    """The two defenders between whom a forward pass went."""
    start, way = view.ball(key.start), view.ball(key.end) - view.ball(key.start)
    size, stride = float(norm(way)), view.league.stride
    if key.to is None or not view.sees_defence(key.start) or not way[0] > 0.6 * size > 4 * stride:
        return None
    offsets = view.at(key.start, view.defenders) - start
    along, aside = offsets @ way / size, offsets @ (way[::-1] * (-1, 1)) / size
    passed = (along > 2 * stride) & (along < size)
    sides = [np.where(passed & (aside * sign > 0), aside * sign, np.inf) for sign in (1, -1)]
    one, other = (int(view.defenders[side.argmin()]) for side in sides)
    width = float(norm(view.at(key.start, one) - view.at(key.start, other)))
    clear = sum(side.min() for side in sides)
    if not (5 * stride <= clear <= 25 * stride and clear >= 0.8 * width):
        return None
    players = {"one": one, "other_one": other, "player": key.player}
    is_named = all(view.match.players[each].identified for each in (one, other))
    figures = {"metres": width, "time": float(view.match.time[key.start])}
    return view.claim("gap.named" if is_named else "gap.unnamed", key.start, key.end, players, figures)


def _left_free(view: Viewpoint, plan: Plan) -> Claim | None:
    """The passer or the receiver of the last pass before the shot, whoever had more room as it was played."""
    passes = [
        move for move in view.moves if plan.shot and move.to is not None and move.end <= plan.shot.start
    ]
    if not passes or passes[-1].to is None or not view.sees_defence(frame := passes[-1].start):
        return None
    is_close = view.ball(frame)[0] > 0 and not passes[-1].is_restart  # further back, a passer is often let be
    attended = [(view.nearest_defender(frame, each), each) for each in (passes[-1].to, passes[-1].player)]
    (defender, gap), player = max(attended[: 1 + is_close], key=lambda each: each[0][1])
    if not max(3.5 * view.league.stride, 1) <= gap < np.inf:
        return None
    form = "passer" if player == passes[-1].player else "receiver"
    is_named = view.match.players[defender].identified
    nearest = (
        view.claim("nearest.named", frame, None, {"player": player, "opponent": defender})
        if is_named
        else None
    )
    figures = {"at_least": float(np.floor(gap)), "time": float(view.match.time[frame])}
    return view.claim(f"left_free.{form}", frame, None, {"player": player}, figures, nearest=nearest)


def _almost(view: Viewpoint, plan: Plan) -> Claim | None:
    misses = view.analysis.near_misses(view.episode, view.team)
    misses = [m for m in misses if view.followed in (None, *m.roles.values()) and len(m.steps) > 1]
    # One that shares an action with a play that came off, or with the shot, was hardly a miss.
    told = [
        *(move for move in view.moves for play in plan.plays if play.includes(move)),
        *filter(None, [plan.shot]),
    ]
    misses = [miss for miss in misses if not any(map(miss.includes, told))]
    if (miss := max(misses, key=lambda each: each.specificity, default=None)) is None:
        return None
    play = view.analysis.plays[miss.play]
    required = [[step.name for step in stage.steps] for stage in play.stages if not stage.optional]
    number = next(index for index, names in enumerate(required, 1) if miss.broke_at in names)
    figures: dict[str, float | str] = {
        "play": play.name,
        "title": play.title,
        "step": number,
        "steps": len(required),
    }
    reason = _reason(view, miss)
    claim = view.claim("near_miss.broke", miss.start, miss.end, miss.roles, figures, reason=reason)
    return claim if reason or view.angle.depth is Depth.DETAIL else None


def _reason(view: Viewpoint, miss: Sighting) -> Claim | None:
    if miss.ended is Ending.BROKEN_UP:
        failed = next((step for step in miss.steps if step.name == miss.broke_at), None)
        if failed:
            return view.claim("reason.pass_failed", *failed.events[-1])
        return view.claim("reason.ball_lost", miss.end, view.episode.end)
    if miss.ended is not Ending.ABANDONED:
        return None
    found = diagnose(view.analysis.board, view.analysis.plays[miss.play], view.episode, miss.start)
    if not found.attempt or found.attempt.start != miss.start:
        return None
    cast = found.attempt.roles | found.attempt.opponents
    if found.culprit is None:
        due = found.missing.event if found.missing else None
        kinds = {
            move.kind
            for move in view.moves
            if move.start >= miss.end and (move.completed or move.kind != "pass")
        }
        if due and due.event is Event.SHOOTS and ActionKind.SHOT not in kinds:
            return view.claim("reason.no_shot", miss.end, view.episode.end)
        if due and due.event is Event.PASSES_TO and ActionKind.PASS not in kinds:
            return view.claim("reason.no_pass", miss.end, view.episode.end)
        return None
    formula, frame = found.culprit
    fact = formula.body if isinstance(formula, Timed) else formula
    if isinstance(fact, Fact) and fact.phrase in (State.BESIDE, State.WELL_BESIDE):
        one, *_, direction, other = fact.arguments
        if isinstance(one, Role) and isinstance(other, Role) and {one.name, other.name} <= cast.keys():
            players = {"player": cast[one.name], "to": cast[other.name]}
            lead = (view.at(frame, players["player"]) - view.at(frame, players["to"]))[0]
            if direction is Direction.FORWARD and lead < 0:
                return view.claim("reason.stayed_behind", frame, None, players)
    if isinstance(fact, Fact) and fact.phrase is State.MOVES_WAY and fact.arguments[2] is Direction.FORWARD:
        kick = next((move for move in view.moves if move.start == frame and move.to is not None), None)
        if kick and not isinstance(fact.arguments[0], Role) and view.ball(kick.end)[0] <= view.ball(frame)[0]:
            return view.claim("reason.not_forward", kick.start, kick.end, {"player": kick.player})
    return None
