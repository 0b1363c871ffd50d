"""The sentences around an episode's story: its lead, how it began and how it ended."""

import numpy as np

from engine.actions import OWN_GOAL, Action, is_duel
from engine.match import attack_sign, frames_in
from engine.touches import Hold
from engine.vocabulary import ActionKind, Opening, Outcome
from explain.prose.telling import Telling
from explain.prose.words import counted, duration, metres, restart_name, with_article

A_MOVE = 3  # passes
QUICK = frames_in(10)
PROGRESS = 15.0  # metres, on a full-size pitch
FIRST_TIME = frames_in(0.2)
WAYS_TO_WIN = (ActionKind.INTERCEPTION, ActionKind.TACKLE, ActionKind.SAVE, ActionKind.BLOCK)
UNPLACED = (Opening.KICK_OFF, Opening.GOAL_KICK, Opening.CORNER, Opening.PENALTY, Opening.KEEPER_BALL)


def lead(telling: Telling) -> str | None:
    """The play and the outcome. An episode in which nothing much happened has no lead."""
    episode, plan = telling.episode, telling.plan
    passes = sum(action.completed for action in episode.own(ActionKind.PASS))
    if episode.outcome in (Outcome.GOAL, Outcome.SHOT):
        return _lead_for_shot(telling, passes)
    if not episode.own_holds or not (plan.play or plan.turning_point or passes >= A_MOVE):
        return None
    league = telling.match.league
    ball = attack_sign(episode.team) * telling.match.ball[[episode.start, *episode.touch_frames]]
    gained = float(np.nan_to_num(ball[-1, 0] - ball[0, 0]))
    if league.in_box(ball).any() and not league.in_box(ball[0]):
        key = "reached_box"
    elif abs(gained) >= league.scaled(PROGRESS):
        key = "advanced" if gained > 0 else "retreated"
    elif plan.play and episode.end - episode.start <= QUICK:
        return telling.say("lead.used", play=telling.play_name(plan.play))
    else:
        key = "kept"
    return telling.say(
        f"lead.{key}",
        distance=metres(abs(gained)),
        duration=duration(episode.end - (episode.restart_kick or episode.start)),
        with_play=telling.say("lead.with_play", play=telling.play_name(plan.play)) if plan.play else "",
    )


def _lead_for_shot(telling: Telling, passes: int) -> str:
    episode, plan = telling.episode, telling.plan
    key = f"lead.{episode.outcome}"
    if plan.shot and plan.shot.detail == OWN_GOAL:
        return telling.say("lead.own_goal")
    if plan.play and plan.play_made_shot:
        return telling.say(f"{key}_with_play", play=telling.play_name(plan.play))
    took = (plan.shot.start if plan.shot else episode.end) - episode.start
    if episode.opening is Opening.TURNOVER and took <= QUICK:
        return telling.say(f"{key}_after_turnover", duration=duration(took))
    if passes >= A_MOVE:
        return telling.say(f"{key}_after_passes", passes=counted(passes, "pass", "passes"))
    if episode.opening.is_restart:
        return telling.say(f"{key}_from_restart", restart=with_article(restart_name(episode.opening)))
    return telling.say(key)


def opening(telling: Telling, restart: Action | None, lost_by: Hold | None) -> str:
    """`restart` is the restart's pass, if it is to be told here."""
    episode, view = telling.episode, telling.view
    if episode.opening.is_restart:
        name = restart_name(episode.opening)
        at = None if episode.opening in UNPLACED else episode.start
        if restart is None or restart.to is None:
            return telling.say("opening.awarded", at, a_restart=with_article(name))
        key = "keeper_ball" if episode.opening is Opening.KEEPER_BALL else "restart_to"
        return telling.say(
            f"opening.{key}", at, restart=name, player=view.name(restart.player), to=view.name(restart.to)
        )
    if episode.opening is Opening.OPEN_PLAY or not episode.holds or lost_by is None:
        was_unseen = episode.start > 0 and not telling.match.ball_seen[episode.start - 1]
        return telling.say("opening.resumed" if was_unseen else "opening.joined", episode.start)
    how = next((a.kind for a in episode.own(*WAYS_TO_WIN) if a.start == episode.start), "loose")
    player, opponent = view.name(episode.holds[0].player), view.name(lost_by.player)
    return telling.say(f"opening.{how}", episode.start, player=player, opponent=opponent)


def met_by(telling: Telling, kick: Action) -> int | None:
    """The opponent whose touch ended a pass or a shot."""
    holds = (*telling.episode.holds, telling.episode.lost_to)
    return next(
        (hold.player for hold in holds if hold and hold.first == kick.end and hold.team != kick.team), None
    )


def shot_slots(telling: Telling, shot: Action) -> dict[str, str]:
    """Who shot, from how far, and what became of it."""
    episode, view = telling.episode, telling.view
    stopper = met_by(telling, shot)
    if stopper is not None:
        key = "finish.saved" if telling.match.players[stopper].keeper else "finish.blocked"
        fate = telling.say(key, opponent=view.name(stopper))
    else:
        went_out = episode.closes is not None and episode.closes.next_restart is Opening.GOAL_KICK
        fate = telling.say("finish.missed") if went_out else ""
    reach = view.from_goal(shot.start)
    return {
        "player": view.name(shot.player),
        "range": "" if np.isnan(reach) else telling.say("finish.range", distance=metres(reach)),
        "fate": fate,
    }


def finish(telling: Telling, shot: Action, run: Action | None) -> str:
    """`run` is the dribble that led to the shot, if it is to be told here."""
    if shot.detail == OWN_GOAL:
        return telling.say("finish.own_goal", player=telling.view.name(shot.player))
    passes = telling.episode.own(ActionKind.PASS)
    first_time = any(
        action.to == shot.player and 0 <= shot.start - action.end < FIRST_TIME for action in passes
    )
    return telling.say(
        "finish.goal" if shot.completed else "finish.shot",
        None,
        approach=telling.tell("finish.approach", run) if run else "",
        how=telling.say("finish.first_time") if first_time else "",
        **shot_slots(telling, shot),
    )


def ending(telling: Telling) -> str:
    """How an episode without a shot ended."""
    episode = telling.episode
    spell = episode.closes
    if spell is None or (episode.outcome is Outcome.CAUGHT and episode.holds):
        return _loss(telling)
    if episode.outcome is Outcome.GOAL:
        return telling.say("finish.goal_unseen")
    ours = spell.awarded == episode.team
    if episode.outcome is Outcome.FOUL:
        key = "fouling" if not ours else "penalty" if spell.next_restart is Opening.PENALTY else "fouled"
        return telling.say(f"ending.{key}", episode.end)
    if episode.outcome is Outcome.OFFSIDE:
        return telling.say("ending.offside_won" if ours else "ending.offside")
    restart = ""
    if spell.next_restart and spell.awarded is not None:
        name = with_article(restart_name(spell.next_restart))
        restart = telling.say("ending.restart", a_restart=name, team=telling.match.teams[spell.awarded])
    if (
        episode.outcome is Outcome.STOPPAGE
        and not restart
        and not telling.match.ball_seen[episode.end :][:3].all()
    ):
        return telling.say("ending.out_of_view")
    if episode.outcome is not Outcome.OUT_OF_PLAY:
        return telling.say(f"ending.{episode.outcome}", restart=restart)
    # The restart shows whose touch was the last; a player is named only if the tracking agrees.
    last = episode.holds[-1] if episode.holds else None
    if last is None or last.team == spell.awarded:
        return telling.say("ending.out_unseen", restart=restart)
    if stray := ending_pass(telling):
        return telling.tell("ending.pass_out", stray, restart=restart)
    return telling.say("ending.out", player=telling.view.name(last.player), restart=restart)


def ending_pass(telling: Telling) -> Action | None:
    """The stray pass that `ending` tells, if it tells one."""
    episode = telling.episode
    caught = episode.outcome is Outcome.CAUGHT
    gave_away = (
        episode.outcome is Outcome.OUT_OF_PLAY and episode.closes and episode.closes.awarded != episode.team
    )
    holds = episode.holds[:-1] if caught else episode.holds
    if not (holds and (caught or gave_away or episode.outcome is Outcome.TURNOVER)):
        return None
    strays = (action for action in episode.own(ActionKind.PASS) if not action.completed)
    return next((a for a in strays if (a.player, a.start) == (holds[-1].player, holds[-1].last)), None)


def _loss(telling: Telling) -> str:
    episode, view = telling.episode, telling.view
    winner = episode.lost_to or episode.holds[-1]
    opponent, caught = view.name(winner.player), episode.outcome is Outcome.CAUGHT
    if stray := ending_pass(telling):
        return telling.tell(
            "ending.caught_pass" if caught else "ending.intercepted", stray, opponent=opponent
        )
    if caught or not episode.holds or episode.holds[-1].team != episode.team:
        return telling.say(
            "ending.caught" if caught else "ending.lost_unseen", winner.first, opponent=opponent
        )
    loser = episode.holds[-1]
    cleared = any(action.start == loser.last for action in episode.own(ActionKind.CLEARANCE))
    key = "cleared" if cleared else "tackled" if is_duel(telling.match, winner, loser) else "lost"
    return telling.say(f"ending.{key}", winner.first, player=view.name(loser.player), opponent=opponent)
