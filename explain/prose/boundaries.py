"""Claims about how an episode began and how it ended."""

import numpy as np

from engine.actions import Action, is_duel
from engine.arrays import norm
from engine.vocabulary import ActionKind, Opening, Outcome
from explain.prose.claims import Claim
from explain.prose.on_ball import LONG, WORTH_MEASURING, pass_type, place
from explain.prose.viewpoint import Viewpoint

WAYS_TO_WIN = (ActionKind.INTERCEPTION, ActionKind.TACKLE, ActionKind.SAVE, ActionKind.BLOCK)
UNPLACED = (Opening.KICK_OFF, Opening.GOAL_KICK, Opening.CORNER, Opening.PENALTY, Opening.KEEPER_BALL)
CROWDED = 4.0  # strides from the ball


def opening(view: Viewpoint, restart: Action | None = None) -> Claim:
    """`restart` is the restart's pass, if it is to be told here."""
    episode, start = view.episode, view.episode.start
    where = None if episode.opening in UNPLACED else place(view, start)
    if episode.opening.is_restart:
        name = view.claim(f"restart.{episode.opening}", start)
        if restart is None or restart.to is None:
            form = "keeper" if episode.opening is Opening.KEEPER_BALL else "awarded"
            return view.claim(f"opening.{form}", start, restart=name, place=where)
        form = "keeper" if episode.opening is Opening.KEEPER_BALL else "opening"
        players = {"player": restart.player, "to": restart.to}
        return view.claim(f"pass.{form}", restart.start, restart.end, players, restart=name, place=where)
    earlier = view.timeline.episodes[episode.id - 2].holds if episode.id > 1 else ()
    is_won = (
        episode.holds and episode.holds[0].team == view.team and earlier and earlier[-1].team != view.team
    )
    if episode.opening is Opening.OPEN_PLAY or not is_won:
        return view.claim("opening.joined", start, place=where)
    how = next((action.kind for action in episode.own(*WAYS_TO_WIN) if action.start == start), "loose")
    players = {"player": episode.holds[0].player} | (
        {} if how == "loose" else {"opponent": earlier[-1].player}
    )
    return view.claim(f"won.{how}", start, None, players, place=where)


def ending_pass(view: Viewpoint) -> Action | None:
    """The stray pass that `ending` tells, if it tells one."""
    episode = view.episode
    caught = episode.outcome is Outcome.CAUGHT
    gave_away = episode.outcome is Outcome.OUT_OF_PLAY and episode.is_lost
    holds = episode.holds[:-1] if caught else episode.holds
    if not (holds and (caught or gave_away or episode.outcome is Outcome.TURNOVER)):
        return None
    strays = (action for action in episode.own(ActionKind.PASS) if not action.completed)
    return next((a for a in strays if (a.player, a.start) == (holds[-1].player, holds[-1].last)), None)


def ending(view: Viewpoint) -> Claim:
    """How an episode without a shot ended."""
    episode, end, spell = view.episode, view.episode.end, view.episode.closes
    if spell is None or (episode.outcome is Outcome.CAUGHT and episode.holds):
        return _loss(view)
    if episode.outcome is Outcome.GOAL:
        return view.claim("ending.goal_unseen", end)
    ours = spell.awarded == view.team
    if episode.outcome in (Outcome.FOUL, Outcome.OFFSIDE) and spell.awarded is not None:
        form = "penalty" if spell.next_restart is Opening.PENALTY else episode.outcome
        where = place(view, end) if form is Outcome.FOUL else None
        return view.claim(f"offence.{form}", end, team=view.team ^ ours, place=where)
    restart = next_restart(view, "for")
    if episode.outcome in (Outcome.PERIOD_END, Outcome.LOG_END):
        return view.claim(f"ending.{episode.outcome}", end)
    if episode.outcome is not Outcome.OUT_OF_PLAY:
        is_hidden = not restart and not view.match.ball_seen[end:][:3].all()
        return view.claim("ending.out_of_view" if is_hidden else "ending.stoppage", end, restart=restart)
    # The restart shows whose touch was the last; a player is named only if the tracking agrees.
    last = episode.holds[-1] if episode.holds else None
    if last is None or last.team == spell.awarded:
        return view.claim("out.unseen", end, restart=restart)
    if stray := ending_pass(view):
        return view.claim(
            "out.pass",
            stray.start,
            end,
            {"player": stray.player},
            type=pass_type(view, stray),
            restart=restart,
        )
    went = float(norm(view.ball(end) - view.ball(last.last)))
    if last.team == view.team and went >= view.league.scaled(LONG):
        return view.claim(
            "out.far", last.last, end, {"player": last.player}, {"metres": went}, restart=restart
        )
    return view.claim("out.touch", last.last, end, {"player": last.player}, restart=restart)


def next_restart(view: Viewpoint, form: str) -> Claim | None:
    spell, end = view.episode.closes, view.episode.end
    if spell is None or spell.next_restart is None or spell.awarded is None:
        return None
    name = view.claim(f"restart.{spell.next_restart}", end, figures={"is_next": True})
    return view.claim(f"next_restart.{form}", end, team=spell.awarded, restart=name)


def _loss(view: Viewpoint) -> Claim:
    episode = view.episode
    winner, caught = episode.lost_to or episode.holds[-1], episode.outcome is Outcome.CAUGHT
    if winner.team == view.team:
        return view.claim("lost.own_keeper", winner.first, None, {"player": winner.player})
    players, where = {"opponent": winner.player}, None if caught else place(view, winner.first)
    if stray := ending_pass(view):
        players["player"] = stray.player
        meant = (
            None
            if stray.intended is None or not view.match.players[stray.intended].identified
            else view.claim(
                "meant.for", stray.start, stray.end, {"player": stray.player, "to": stray.intended}
            )
        )
        why = None if caught else _crowded(view, stray.start, "kick")
        form = (
            "caught"
            if caught
            else "straight"
            if _stood_in_lane(view, stray, winner.player)
            else "intercepted"
        )
        kind = pass_type(view, stray)
        return view.claim(
            f"failed_pass.{form}",
            stray.start,
            stray.end,
            players,
            type=kind,
            meant=meant,
            place=where,
            why=why,
        )
    if caught or not episode.holds or episode.holds[-1].team != view.team:
        return view.claim(
            "lost.caught" if caught else "lost.unseen", winner.first, None, players, place=where
        )
    if view.moves and (met := view.moves[-1]).to is not None and met.end == winner.first:
        # The receiver and the opponent got to the pass together.
        return view.claim("lost.tackled", met.end, None, players | {"player": met.to}, place=where, why=None)
    loser = episode.holds[-1]
    cleared = any(action.start == loser.last for action in episode.own(ActionKind.CLEARANCE))
    form = "cleared" if cleared else "tackled" if is_duel(view.match, winner, loser) else "loose"
    is_far = norm(view.ball(winner.first) - view.ball(loser.last)) >= view.league.scaled(WORTH_MEASURING)
    form = "overhit" if form == "loose" and is_far else form
    why = _crowded(view, winner.first, "ball") if form == "tackled" else None
    return view.claim(
        f"lost.{form}", loser.last, winner.first, players | {"player": loser.player}, place=where, why=why
    )


def _stood_in_lane(view: Viewpoint, stray: Action, opponent: int) -> bool:
    """Whether the opponent got the ball without having to move for it."""
    moved = norm(view.at(stray.end, opponent) - view.at(stray.start, opponent))
    flew = norm(view.ball(stray.end) - view.ball(stray.start))
    return bool(moved <= view.league.stride and flew >= 3 * view.league.stride)


def _crowded(view: Viewpoint, frame: int, form: str) -> Claim | None:
    radius = max(round(CROWDED * view.league.stride), 1)
    near = int(np.count_nonzero(view.match.ball_gaps[frame, view.defenders] <= radius))
    figures = {"count": near, "radius": radius}
    return view.claim(f"crowd.{form}", frame, None, None, figures, 1 - view.team) if near >= 2 else None
