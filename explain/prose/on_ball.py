"""Claims about what was done with the ball: where, how far, how, and what came of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.actions import CROSS, OWN_GOAL, Action
from engine.arrays import norm
from engine.match import RATE, attack_sign, frames_in
from engine.situation.features import features_at
from engine.vocabulary import ActionKind, Opening
from explain.prose.claims import Claim
from explain.prose.viewpoint import Viewpoint

# Metres on a full-size pitch.
SHORT, LONG, SWITCH, LITTLE_GAIN = 7.0, 30.0, 30.0, 10.0
WORTH_MEASURING = 20.0
WIDE = 0.22  # share of the width, from the middle
# By the share of a pass's length that is towards goal.
DIRECTIONS = (("forward", 0.75), ("diagonal", 0.35), ("square", -0.4), ("back", -np.inf))
SPELLED = 12  # a larger count is a figure, which must not open a sentence as a shirt number would
FIRST_TIME = frames_in(0.2)
QUICK = frames_in(0.6)  # on the ball, on average
NARROW = 2.0  # how much further from the middle than from the goal line makes a tight angle
AT_PACE = 0.6  # of a sprint
TIGHT, ROOMY = 2.0, 4.0  # strides to the nearest defender


def place(view: Viewpoint, frame: int) -> Claim | None:
    league, ball = view.league, attack_sign(view.viewer) * view.match.ball[frame]
    if np.isnan(ball[0]):
        return None
    third = ("own_third", "midfield", "final_third")[int(np.clip(ball[0] / league.length * 3 + 1.5, 0, 2))]
    if league.in_box(ball) or league.in_box(-ball):
        return view.claim("place.box" if ball[0] > 0 else "place.own_box", frame, team=view.viewer)
    if abs(ball[1]) <= WIDE * league.width:
        return view.claim(f"place.{third}", frame, team=view.viewer)
    return view.claim(f"place.{third}_wide", frame, figures={"side": side_of(ball[1])}, team=view.viewer)


def side_of(y: float) -> str:
    return "left" if y > 0 else "right"


def flank(view: Viewpoint, start: int, end: int) -> Claim | None:
    """Where a stretch of play was, across the pitch, if that can be said in a word."""
    across = attack_sign(view.viewer) * view.match.ball[start : end + 1, 1] / view.league.width
    across = across[np.isfinite(across)]
    if not len(across) or end <= start:
        return None
    if np.abs(across).max() < WIDE:
        return view.claim("flank.middle", start, end, team=view.viewer)
    stays, is_one_side = abs(across.mean()) > WIDE, (across * across[0] > -0.03).all()
    if (stays or abs(across[0]) > WIDE) and is_one_side:
        side = side_of(across.mean() if stays else across[0])
        return view.claim(
            "flank.on" if stays else "flank.from", start, end, None, {"side": side}, view.viewer
        )
    return None


def first_time(view: Viewpoint, kick: Action, form: str) -> Claim | None:
    fed = next((a for a in view.moves if a.to == kick.player and 0 <= kick.start - a.end < FIRST_TIME), None)
    return view.claim(f"first_time.{form}", fed.end, kick.start, {"player": kick.player}) if fed else None


def pass_type(view: Viewpoint, action: Action) -> Claim:
    """A noun for a pass."""
    moved, league = view.ball(action.end) - view.ball(action.start), view.league
    length = float(norm(moved))
    if isinstance(action.detail, Opening) and action.detail is not Opening.KEEPER_BALL:
        return view.claim(f"restart.{action.detail}", action.start)
    (x, y), target = view.ball(action.start), view.ball(action.end)
    if (
        x > 0.4 * league.length
        and moved[0] < -league.scaled(2)
        and abs(target[1]) < abs(y) - league.scaled(4)
        and league.in_box(target)
    ):
        form = "cut_back"
    elif action.detail == CROSS or (
        min(x, target[0]) > league.length / 3 and abs(y) > WIDE * league.width and y * target[1] < 0
    ):
        form = CROSS
    elif not length > league.scaled(SHORT):
        form = "short" if action.completed and length >= 0 else "plain"
    elif abs(moved[1]) > league.scaled(SWITCH) and abs(moved[1]) > abs(moved[0]):
        form = "across"
    else:
        form = next(name for name, least in DIRECTIONS if moved[0] / length >= least)
        form = "long" if length > league.scaled(LONG) and form != "back" else form
    return view.claim(f"pass_type.{form}", action.start, action.end)


def completed_pass(view: Viewpoint, action: Action, where: Claim | None) -> Claim:
    assert action.to is not None
    kind, metres = pass_type(view, action), float(norm(view.ball(action.end) - view.ball(action.start)))
    length = view.claim("length.of", action.start, action.end, None, {"metres": metres})
    at_once = first_time(view, action, "adjective") if kind.form not in ("short", "plain") else None
    return view.claim(
        f"pass.{'restart' if kind.kind == 'restart' else 'first_time' if at_once else kind.form}",
        action.start,
        action.end,
        {"player": action.player, "to": action.to},
        type=kind,
        at_once=at_once,
        length=length if metres >= view.league.scaled(WORTH_MEASURING) else None,
        place=where,
    )


def assist(view: Viewpoint, action: Action) -> Claim | None:
    """The last pass, where a play's own words have not said how it was played."""
    told = completed_pass(view, action, None)
    return None if told.form in ("short", "plain") else replace(told, form="last")


def carry(view: Viewpoint, action: Action) -> Claim:
    start, moved = view.ball(action.start), view.ball(action.end) - view.ball(action.start)
    length, inward = float(norm(moved)), -moved[1] * np.sign(start[1])
    speed = length * RATE / max(action.end - action.start, 1)
    is_wide = abs(start[1]) > WIDE * view.league.width
    form = "forward" if moved[0] > 0.7 * length else "back" if moved[0] < -0.7 * length else "plain"
    form = "inside" if is_wide and inward > 0.6 * length and moved[0] > -0.2 * length else form
    pace = view.claim("pace.fast", action.start, action.end, None, {"speed": speed})
    return view.claim(
        f"carry.{form}",
        action.start,
        action.end,
        {"player": action.player},
        {"metres": length},
        pace=pace if speed >= AT_PACE * view.league.sprint_speed else None,
    )


def passing(view: Viewpoint, passes: Sequence[Action], form: str, where: Claim | None) -> Claim:
    """Several passes in one clause."""
    first, last, league = passes[0], passes[-1], view.league
    assert last.to is not None
    moved = view.ball([a.end for a in passes]) - view.ball([a.start for a in passes])
    gained = view.ball(last.end)[0] - view.ball(first.start)[0]
    held = (last.start - first.start - sum(a.end - a.start for a in passes[:-1])) / (len(passes) - 1)
    styles = {
        "sideways": (np.abs(moved[:, 1]) > np.abs(moved[:, 0])).mean() > 0.7
        and abs(gained) < league.scaled(LITTLE_GAIN),
        "quick": held <= QUICK,
        "short": bool((norm(moved) < league.scaled(2 * SHORT)).all()),
    }
    style = next(
        (view.claim(f"style.{name}", first.start, last.end) for name, fits in styles.items() if fits), None
    )
    is_more = any(action.to is not None and action.start < first.start for action in view.moves)
    more = view.claim("more.passes", view.episode.start, first.start) if is_more else None
    cast = list(
        dict.fromkeys(each for action in passes for each in (action.player, action.to) if each is not None)
    )
    sideways = (view.match.ball[last.end] - view.match.ball[first.start])[1] * attack_sign(view.viewer)
    way = None
    if abs(sideways) >= league.scaled(SWITCH):
        sides = {"from": side_of(-sideways), "side": side_of(sideways)}
        way, style = view.claim("way.across", first.start, last.end, None, sides, view.viewer), None
    elif gained >= league.scaled(WORTH_MEASURING):
        way = view.claim("way.upfield", first.start, last.end, None, {"metres": float(gained)})
    if len(cast) == 2 and not way:
        players, places = {"player": cast[0], "other_one": cast[1]}, (place(view, a.start) for a in passes)
        where = where if where and all(each and each.form == where.form for each in places) else None
        return view.claim(
            "passes.exchanged",
            first.start,
            last.end,
            players,
            {"count": len(passes)},
            style=style,
            more=more,
            place=where,
        )
    form = "many" if form == "took" and len(passes) > SPELLED else form
    form = "played" if first.player == last.to and not way else form
    players = {} if form == "played" else {"to": last.to}
    figures = {"count": len(passes)}
    return view.claim(
        f"passes.{form}",
        first.start,
        last.end,
        players,
        figures,
        way=way,
        style=style,
        more=more,
        place=where,
    )


def met_by(view: Viewpoint, kick: Action) -> int | None:
    """The opponent whose touch ended a pass or a shot."""
    holds = (*view.episode.holds, view.episode.lost_to)
    return next(
        (hold.player for hold in holds if hold and hold.first == kick.end and hold.team != kick.team), None
    )


def stray_pass(view: Viewpoint, action: Action) -> Claim:
    """One that failed, though the team kept the ball."""
    opponent = met_by(view, action)
    players = {"player": action.player} | ({} if opponent is None else {"opponent": opponent})
    form = "astray" if opponent is None else "blocked"
    return view.claim(f"failed_pass.{form}", action.start, action.end, players, type=pass_type(view, action))


def shot(view: Viewpoint, action: Action, run: Action | None = None) -> Claim:
    """`run` is the carry that led to it, if that is to be told here."""
    players = {"player": action.player}
    if action.detail == OWN_GOAL:
        return view.claim("shot.own_goal", action.start, action.end, players)
    reach, space = view.to_goal(action.start), room(view, action.start, action.player)
    fate = _post(view, action) if action.completed else _fate(view, action)
    run = run if run and norm(view.ball(run.end) - view.ball(run.start)) >= 2 else None
    return view.claim(
        "shot.goal" if action.completed else "shot.attempt",
        action.start,
        action.end,
        players,
        run=view.claim("carry.before", run.start, run.end, players, carry(view, run).figures)
        if run
        else None,
        at_once=first_time(view, action, "adverb"),
        range=view.claim("range.from", action.start, None, None, {"metres": reach}) if reach >= 0 else None,
        room=None if space and space.form == "sight" and fate and fate.form == "blocked" else space,
        fate=fate,
    )


def room(view: Viewpoint, frame: int, player: int) -> Claim | None:
    """How closely a player who shoots was attended."""
    defender, gap = view.nearest_defender(frame, player)
    if gap <= TIGHT * view.league.stride:
        return view.claim("room.tight", frame, None, {"player": player, "opponent": defender})
    if not view.sees_defence(frame):
        return None
    if max(ROOMY * view.league.stride, 1) <= gap < np.inf:
        return view.claim("room.free", frame, None, {"player": player}, {"at_least": float(np.floor(gap))})
    is_clear = features_at(view.match, np.array([frame]), np.array([player])).free_path_to_goal[0]
    x, y = view.league.goal - view.ball(frame)
    if abs(y) > NARROW * x and abs(y) > view.league.goal_width / 2:
        return view.claim("room.angle", frame, None, {"player": player})
    return view.claim("room.sight", frame, None, {"player": player}) if is_clear else None


def _crossing(view: Viewpoint, action: Action) -> float:
    """y where the ball reached the goal line; NaN if it was not seen to."""
    path = view.ball(slice(action.start, action.end + 2))
    there = np.flatnonzero(path[:, 0] >= view.league.length / 2 - view.league.reach / 2)
    return float(path[there[0], 1]) if len(there) else np.nan


def _post(view: Viewpoint, action: Action) -> Claim | None:
    half, origin, crossing = view.league.goal_width / 2, view.ball(action.start)[1], _crossing(view, action)
    if 0.6 * half <= abs(crossing) <= half and abs(origin) > half / 2:
        return view.claim("post.near" if origin * crossing > 0 else "post.far", action.start, action.end)
    return None


def _fate(view: Viewpoint, action: Action) -> Claim | None:
    if (stopper := met_by(view, action)) is not None:
        form = "saved" if view.match.players[stopper].keeper else "blocked"
        return view.claim(f"fate.{form}", action.end, None, {"opponent": stopper})
    closes = view.episode.closes
    if closes and closes.next_restart is Opening.GOAL_KICK and action.end == closes.end:
        is_wide = abs(_crossing(view, action)) > view.league.goal_width / 2
        return view.claim("fate.wide" if is_wide else "fate.missed", action.start, action.end)
    return None


def link(view: Viewpoint, player: int, moment: int) -> Claim | None:
    """How the ball came to the player who has it, if it came from a team-mate but not as a pass."""
    holds = [hold for hold in view.episode.holds if hold.first <= moment]
    while holds and holds[-1].player != player:
        holds.pop()
    mates = [hold for hold in holds[:-1] if hold.team == view.team]
    if not mates or holds[-1].team != view.team or mates[-1].player == player:
        return None
    before, hold = holds[-2:]
    if any(action.to == player and action.end == hold.first for action in view.episode.own(ActionKind.PASS)):
        return None
    if before.team == view.team:
        return view.claim("link.loose", before.last, hold.first, {"player": player, "from": before.player})
    return view.claim(
        "link.deflection", before.last, hold.first, {"player": player, "opponent": before.player}
    )
