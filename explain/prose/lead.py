"""An episode's first sentence: the play and the outcome. And the plays' own sentences."""

from dataclasses import replace

from engine.actions import OWN_GOAL
from engine.match import RATE, frames_in
from engine.vocabulary import ActionKind, Opening, Outcome
from explain.prose.boundaries import next_restart
from explain.prose.claims import Claim
from explain.prose.on_ball import flank, pass_type
from explain.prose.plan import CLEAR, Plan
from explain.prose.viewpoint import Viewpoint
from grammar.plays import PLACEHOLDER, TEAM
from playbook.sightings import Sighting

A_MOVE = 3  # passes
QUICK = frames_in(10)
PROGRESS = 15.0  # metres, on a full-size pitch
STRIKING = ("long", "across", "cross")
WORTH_WINNING = (Opening.CORNER, Opening.FREE_KICK, Opening.PENALTY, Opening.THROW_IN)


def lead(view: Viewpoint, plan: Plan) -> Claim:
    episode, start, end = view.episode, view.episode.start, view.episode.end
    if plan.shot and plan.shot.detail == OWN_GOAL:
        return view.claim("outcome.own_goal", start, end)
    if episode.outcome in (Outcome.GOAL, Outcome.SHOT):
        return view.claim(f"outcome.{episode.outcome}", start, end, how=_how(view, plan))
    if plan.defence and (view.viewer != view.team or not (plan.play or plan.reached_box)):
        return view.claim("outcome.won_back", start, end, how=named(view, plan.defence, "with"))
    depths = view.ball([start, *episode.touch_frames])[:, 0]
    furthest = int(depths.argmax()) if (depths == depths).all() else 0
    gained, result = float(depths[furthest] - depths[0]), _result(view)
    is_cause = plan.play and plan.key_action and plan.play.spans(plan.key_action)
    how = named(view, plan.play, "with" if is_cause else "along") if plan.play else None
    # A restart long before says nothing of how the move went on, and its own words will tell it.
    play = view.analysis.plays[plan.play.play] if plan.play else None
    how = None if play and play.is_set_piece and play.say and not is_cause else how
    if plan.reached_box:
        return view.claim("outcome.reached_box", start, end, how=how, result=result)
    if gained >= view.league.scaled(PROGRESS):
        until = episode.touch_frames[furthest - 1]
        return view.claim("outcome.advanced", start, until, None, {"metres": gained}, how=how, result=result)
    if plan.play and how:
        return view.claim("outcome.used", start, end, how=named(view, plan.play, "object"), result=result)
    return view.claim("outcome.kept", start, end, None, {"seconds": (end - start) / RATE}, result=result)


def _how(view: Viewpoint, plan: Plan) -> Claim | None:
    episode, start = view.episode, view.episode.start
    until = plan.shot.start if plan.shot else episode.end
    if plan.play and (plan.play_made_shot or (plan.key_action and plan.play.spans(plan.key_action))):
        return named(view, plan.play, "with" if plan.play_made_shot else "after")
    key = plan.key_action
    if (
        key
        and key.to is not None
        and plan.is_key_decisive
        and (kind := pass_type(view, key)).form in STRIKING
    ):
        return view.claim("how.pass", key.start, key.end, type=kind)
    passes = sum(action.completed for action in episode.own(ActionKind.PASS))
    if episode.opening is Opening.TURNOVER and until - start <= QUICK and plan.shot:
        return view.claim("how.turnover", start, until, None, {"seconds": (until - start) / RATE})
    if passes >= A_MOVE:
        return view.claim(
            "how.passes", start, episode.end, None, {"count": passes}, flank=flank(view, start, until)
        )
    if episode.opening.is_restart:
        return view.claim("how.restart", start, restart=view.claim(f"restart.{episode.opening}", start))
    ground = view.to_goal(start) - view.to_goal(until)
    if ground >= view.league.scaled(2 * PROGRESS):
        figures = {"metres": ground, "seconds": (until - start) / RATE}
        return view.claim("how.ground", start, until, None, figures, flank=flank(view, start, until))
    return flank(view, start, until)


def _result(view: Viewpoint) -> Claim | None:
    episode = view.episode
    if episode.is_lost:
        return view.claim(
            "result.offside" if episode.outcome is Outcome.OFFSIDE else "result.lost", episode.end
        )
    restart = next_restart(view, "won")
    is_worth_it = episode.closes and episode.closes.next_restart in WORTH_WINNING
    return restart if restart and restart.team == view.team and is_worth_it else None


def _about(view: Viewpoint, sighting: Sighting, form: str) -> Claim:
    play = view.analysis.plays[sighting.play]
    figures: dict[str, float | str] = {"play": play.name, "title": play.title, "score": sighting.score}
    cast = sighting.roles | sighting.opponents
    return Claim("play", form, sighting.team, sighting.start, sighting.end, cast, figures)


def named(view: Viewpoint, sighting: Sighting, form: str) -> Claim:
    # The ball's way up to the last kick says where a play was; a shot's way does not.
    shots = [
        action.start
        for action in view.moves
        if action.kind is ActionKind.SHOT and action.start >= sighting.start
    ]
    where = flank(view, sighting.start, min([sighting.end, view.episode.end, *shots]))
    hedge = view.claim("hedge.like", sighting.start, sighting.end) if sighting.score < CLEAR else None
    play = view.analysis.plays[sighting.play]
    is_placed = where and where.form != "middle" and not play.defending and Opening.KICK_OFF not in play.when
    parts = {"flank": where if is_placed and form != "along" else None, "hedge": hedge}
    return replace(_about(view, sighting, form), parts=parts)


def said(view: Viewpoint, sighting: Sighting) -> Claim:
    """In the play's own words, if it has any and all the roles that they name have players."""
    claim, say = _about(view, sighting, "said"), view.analysis.plays[sighting.play].say
    if say and set(PLACEHOLDER.findall(say)) <= {*claim.players, TEAM}:
        return replace(claim, wording=say)
    form = "combined" if len(sighting.roles) > 1 else "alone" if sighting.roles else "by_team"
    return replace(claim, form=form, players=sighting.roles)
