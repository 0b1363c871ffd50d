"""Claims about the rest of the pitch: the defence's stance, others' intentions, the option not taken."""

from collections.abc import Iterator

import numpy as np

from engine.actions import Action
from engine.aims import find_target
from engine.arrays import norm, or_zero
from engine.match import RATE
from engine.situation.features import features_at
from engine.situation.formations import When
from engine.situation.phases import around_ball
from engine.timeline import IntentionSpan
from engine.vocabulary import INTENTION_WORDS, ActionKind, intention
from explain.analysis import Trust
from explain.prose.claims import Claim
from explain.prose.on_ball import AT_PACE, ROOMY, side_of
from explain.prose.plan import beaten
from explain.prose.viewpoint import Viewpoint
from playbook.measuring import RUN_UP

LIKELY, SURE = 0.5, 0.75  # an intention is told from the first, and worded as uncertain below the second
INVOLVED = 12.0  # strides from the ball
BETTER = 0.1  # by which an option must outrate the one taken
PLAUSIBLE = 0.03  # the least chance of getting the ball that makes a player an option
# The direction, as (forward, outward), in which a run must be seen to go for its word to be told.
RUNS = {
    "run_deep": (1, 0),
    "run_inside": (0, -1),
    "run_outside": (0, 1),
    "offer": None,
    "make_space": None,
    "get_free": None,
}
PLAIN = ("chase_ball", "receive")  # these say least


def stance(view: Viewpoint, frame: int) -> Claim | None:
    """How the defence stood."""
    if not view.sees_defence(frame):
        return None
    league, other, ball = view.league, 1 - view.team, view.ball(frame)
    depths = view.at(frame, view.defenders)[:, 0]
    near = int((view.match.ball_gaps[frame, view.defenders] <= around_ball(league)).sum())
    behind, outfield = min(int((depths > ball[0]).sum()), league.team_size - 1), league.team_size - 1
    if ball[0] < 0 and near >= max(outfield // 3, 2):
        return view.claim("stance.pressing", frame, None, None, {"count": near}, other)
    if behind >= 0.7 * outfield and ball[0] > -league.length / 6:
        form = "deep" if np.nanmean(depths) > league.length / 4 else "set"
        return view.claim(
            f"stance.{form}", frame, None, None, {"count": behind}, other, shape=_shape(view, frame)
        )
    if (
        0 < behind <= 0.3 * outfield
        and 0 < ball[0] < league.length / 3
        and np.isfinite(depths).sum() >= outfield
    ):
        return view.claim("stance.stretched", frame, None, None, {"count": behind}, other)
    return None


def _shape(view: Viewpoint, frame: int) -> Claim | None:
    known = (f for f in view.timeline.formations if (f.team, f.when) == (1 - view.team, When.ALWAYS))
    lineup = next((formation.at(frame) for formation in known), None)
    if lineup is None:
        return None
    return view.claim("formation.in", frame, None, None, {"formation": lineup.name}, 1 - view.team)


def caught_upfield(view: Viewpoint, frame: int) -> Claim | None:
    """As the ball was won, most of the opponents were the wrong side of it."""
    upfield = int((view.at(frame, view.defenders)[:, 0] < view.ball(frame)[0]).sum())
    is_most = view.sees_defence(frame) and upfield >= (view.league.team_size - 1) / 2
    return (
        view.claim("stance.upfield", frame, None, None, {"count": upfield}, 1 - view.team)
        if is_most
        else None
    )


def bypassed(view: Viewpoint, action: Action) -> Claim | None:
    count = beaten(view, action)
    claim = view.claim("bypassed.and", action.start, action.end, None, {"count": count}, 1 - view.team)
    return claim if count >= max((view.league.team_size - 1) // 3, 2) else None


def is_tellable(view: Viewpoint, span: IntentionSpan) -> bool:
    word, is_attacker = intention(span.word), view.match.players[span.player].team == view.team
    if not (word.telling and word.with_ball in (None, is_attacker) and span.probability >= LIKELY):
        return False
    if not view.match.players[span.player].identified and not is_attacker:
        return False  # "a defender marking" says nothing
    if span.word not in RUNS:
        # Far from home the model's word needs a measured run to back it, or a user's labels.
        return view.trust > Trust.NONE or span.word not in INTENTION_WORDS
    start = view.at(span.start, span.player)
    moved, heading = (view.at(span.end, span.player) - start) * (1, np.sign(start[1])), RUNS[span.word]
    moved = moved if span.word != "run_deep" else moved * (1, 0)
    return bool((norm(moved) if heading is None else moved @ heading) >= 1.5 * view.league.stride)


def intended(view: Viewpoint, span: IntentionSpan, form: str, on_ball: int | None = None) -> Claim:
    is_sure = span.probability >= SURE and view.trust is Trust.FULL
    players, target = {"player": span.player}, None
    if (
        span.word in ("mark", "get_free", "press")
        and (aim := find_target(view.timeline, view.episode, span)) is not None
    ):
        frame = span.start if intention(span.word).with_ball else (span.start + span.end) // 2
        is_named = aim != on_ball and view.match.players[aim].identified
        if is_named and norm(view.at(frame, aim) - view.at(frame, span.player)) <= ROOMY * view.league.stride:
            target = view.claim(f"target.{span.word}", frame, None, players | {"target": aim})
    figures: dict[str, float | str] = {"intention": span.word, "probability": span.probability}
    hedge = None if is_sure else view.claim("hedge.unsure", span.start, span.end)
    doing = view.claim(
        f"doing.{'at_target' if target else 'plain'}", span.start, span.end, players, figures, target=target
    )
    return view.claim(
        f"sentence.{form}", span.start, span.end, players, hedge=hedge, doing=doing, run=run(view, span, form)
    )


def run(view: Viewpoint, span: IntentionSpan, form: str) -> Claim | None:
    """How far and how fast a player went, if that is a run worth the name."""
    length = float(norm(view.at(span.end, span.player) - view.at(span.start, span.player)))
    speed = length * RATE / max(span.end - span.start, 1)
    is_sprint, in_passing = speed >= AT_PACE * view.league.sprint_speed, form == "doing"
    if span.word not in RUNS or not length >= 3 * view.league.stride or (in_passing and not is_sprint):
        return None
    name = "run.pace" if in_passing else "run.sprint" if is_sprint else "run.steady"
    return view.claim(name, span.start, span.end, {"player": span.player}, {"metres": length, "speed": speed})


def intentions_at(view: Viewpoint, action: Action, mattered: bool) -> list[IntentionSpan]:
    """An attacker's and a defender's, singled out by the model's attention and by the ball."""
    match = view.match
    frames = slice(max(action.start - RUN_UP, view.episode.start), action.start + 1)
    if action.kind is ActionKind.DRIBBLE:
        frames = slice(action.start, min(action.end, view.episode.end) + 1)
    attention = or_zero(view.timeline.rated.attention[frames]).mean(axis=0)

    def merit(span: IntentionSpan) -> float:
        gap = match.ball_gaps[[action.start, action.end], span.player].min() / (INVOLVED * view.league.stride)
        # A word that a user took the trouble to label is worth telling wherever it happens.
        is_own = span.word not in INTENTION_WORDS
        return float(1 - min(gap, 2) + 4 * attention[span.player] + (span.player == action.to) + 2 * is_own)

    def candidates(team: int) -> Iterator[IntentionSpan]:
        for span in spans:
            is_plain = (
                (span.word in PLAIN) if team == view.team else not mattered and span.word in INTENTION_WORDS
            )
            lasts = 2 * (span.end + 1 - span.start) >= frames.stop - frames.start
            if (
                match.players[span.player].team == team
                and span.player != action.player
                and lasts
                and not is_plain
            ):
                yield from [span] if is_tellable(view, span) and merit(span) > 0.2 else []

    spans = view.timeline.spans(frames)
    best = (
        max(candidates(t), key=lambda s: (s.word not in PLAIN, merit(s)), default=None)
        for t in (view.team, 1 - view.team)
    )
    chosen = [span for span in best if span]
    return [span for span in chosen if span.word not in PLAIN] or chosen


def likelihood(view: Viewpoint, action: Action) -> Claim | None:
    """Where the receiver ranked among those whom the model expected, if it was not first."""
    if action.to is None or view.trust is not Trust.FULL:
        return None
    chances = view.timeline.rated.receive[action.start]
    mates = np.setdiff1d(view.match.squad(view.team), [action.player])
    rank = int((chances[mates] > chances[action.to]).sum()) + 1
    players = {"player": action.player, "to": action.to}
    return view.claim("rank.option", action.start, None, players, {"rank": rank}) if 2 < rank <= 5 else None


def option_not_taken(view: Viewpoint, kick: Action) -> Claim | None:
    """A team-mate who was onside, with room and a clear lane, and better rated if ratings are told."""
    match, frame, rated = view.match, kick.start, view.timeline.rated
    if not view.sees_defence(frame) or kick.is_restart:
        return None
    is_shot, ball = kick.kind is ActionKind.SHOT, view.ball(frame)
    taken = rated.chance[frame, view.team] if kick.target is None else rated.receive_value[frame, kick.target]
    line = max(match.defensive_line(1 - view.team, slice(frame, frame + 1))[0], ball[0], 0)
    options = []
    for mate in np.flatnonzero(
        features_at(match, np.array([frame]), np.array([kick.player])).free_team_mates[0]
    ).tolist():
        here, gap = view.at(frame, mate), view.nearest_defender(frame, mate)[1]
        nearer = view.to_goal(frame) - float(norm(here - view.league.goal))
        is_open = (
            max(2 * view.league.stride, 1) <= gap < np.inf and here[0] <= line and not match.keepers[mate]
        )
        in_range = (
            3 * view.league.stride
            <= norm(here - ball)
            <= view.league.scaled(25 + 15 * (view.trust is Trust.NONE))
        )
        if view.trust is Trust.FULL:
            value = float(rated.receive_value[frame, mate])
            is_better = value >= taken + BETTER and rated.receive[frame, mate] >= PLAUSIBLE
        else:
            value, is_better = (
                nearer,
                gap >= ROOMY * view.league.stride and nearer > is_shot * view.league.scaled(3),
            )
        options += [(value, mate, gap)] if mate != kick.target and is_open and in_range and is_better else []
    if not options:
        return None
    value, mate, gap = max(options)
    players, figures = (
        {"player": kick.player, "to": mate},
        {"at_least": float(np.floor(gap))},
    )
    leftwards = (view.at(frame, mate) - ball)[1] * (1 if view.viewer == view.team else -1)
    where = view.claim("beside.to", frame, None, players, {"side": side_of(leftwards)}, view.viewer)
    rating = view.claim("rated.better", frame, None, players, {"value": value, "taken": float(taken)})
    return view.claim(
        "option.free",
        frame,
        None,
        players,
        figures,
        side=where if abs(leftwards) > 3 * view.league.stride else None,
        rating=rating if view.trust is Trust.FULL else None,
    )
