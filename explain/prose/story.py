"""An episode as a paragraph of claims: the lead, then the few moments that mattered, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.actions import Action
from engine.arrays import norm
from engine.match import RATE, frames_in
from engine.timeline import IntentionSpan
from engine.vocabulary import ActionKind, Outcome
from explain.prose import boundaries, lead, off_ball, on_ball
from explain.prose.claims import Claim, joined
from explain.prose.plan import Plan, ground_gained
from explain.prose.viewpoint import Depth, Viewpoint
from playbook.sightings import Sighting

LONG_HOLD = frames_in(5)
LONG_CARRY = 14.0  # metres, on a full-size pitch
LONG_PASS = 38.0
EARLIER_SHOTS = 2
RUNS_TOLD = 2  # of a player who is followed, or in detail


@dataclass
class Story:
    view: Viewpoint
    plan: Plan
    spans: Sequence[IntentionSpan]
    _last_place: Claim | None = None
    _last_told: Action | None = None
    _links: set[int] = field(default_factory=set)

    def sentences(self) -> list[Claim]:
        view, plan, depth = self.view, self.plan, self.view.angle.depth
        is_short = len(view.moves) == 1 or not any(self._stands_out(move) for move in view.moves)
        if plan.is_dull and is_short and depth < Depth.DETAIL and view.followed is None:
            why = (
                self._option(boundaries.ending_pass(view))
                if view.angle.bench == view.team and depth
                else None
            )
            return [self._in_one_sentence(), *filter(None, [why])]
        first = [] if plan.is_dull else [lead.lead(view, plan)]
        if depth is Depth.BRIEF and first:
            return [*first, on_ball.shot(view, plan.shot)] if plan.shot else first
        body = list(self._body())
        if (
            first
            and body[0].kind == "opening"
            and not body[0].parts.get("place")
            and any(each.kind == "restart" for each in first[0].evidence)
        ):
            del body[0]  # the lead has named the restart
        for extra in self._runs():
            # "That was the turning point" must follow what it points to.
            later = (
                i for i, each in enumerate(body) if i and each.start > extra.start and each.form != "that"
            )
            body.insert(next(later, len(body)), extra)
        return [*first, *body]

    def _place(self, frame: int) -> Claim | None:
        """A place is not named twice running."""
        here, last = on_ball.place(self.view, frame), self._last_place
        self._last_place = here
        return None if here and last and (here.form, here.figures) == (last.form, last.figures) else here

    def _placed(self, claim: Claim) -> Claim:
        where = claim.parts.get("place")
        return replace(claim, parts={**claim.parts, "place": self._place(where.start)}) if where else claim

    def _in_one_sentence(self) -> Claim:
        view, stray = self.view, boundaries.ending_pass(self.view)
        moves = [move for move in view.moves if move is not stray]
        if stray and stray.is_restart:
            return boundaries.ending(view)
        restart = moves.pop(0) if moves and moves[0].is_restart and moves[0].to is not None else None
        opening = self._placed(boundaries.opening(view, restart))
        passes = [move for move in moves if move.to is not None]
        if len(passes) > 1:
            middle: Claim | None = on_ball.passing(view, passes, "played", None)
        elif moves:
            middle = self._move((passes or moves)[-1], placed=False)
        else:
            middle = self._long_hold(view.episode.own_holds[-1].last) if view.episode.own_holds else None
        form = ("lost" if view.episode.is_lost else "stopped") + ("_after" if middle else "")
        return joined(form, opening=opening, middle=middle, ending=self._placed(boundaries.ending(view)))

    def _body(self) -> Iterator[Claim]:
        view, plan = self.view, self.plan
        stray = boundaries.ending_pass(view)
        moves = [move for move in view.moves if move is not plan.shot and move is not stray]
        first = moves[0] if moves else None
        if first and first.is_restart and first.to is not None and not self._is_singled_out(first):
            yield self._placed(boundaries.opening(view, moves.pop(0)))
        elif not (view.moves and view.moves[0].is_restart) or (
            first in self._plays and view.episode.opening not in boundaries.UNPLACED
        ):
            opening = self._placed(boundaries.opening(view))
            caught = off_ball.caught_upfield(view, opening.start) if opening.kind == "won" else None
            yield joined("besides", first=opening, second=caught) if caught else opening
        last = moves[-1] if moves else None
        runs_in = plan.shot and last and last.kind is ActionKind.DRIBBLE and last.end == plan.shot.start
        run = moves.pop() if runs_in and last and not self._is_singled_out(last) else None
        yield from self._middle(moves)
        if plan.shot:
            yield from self._link(plan.shot.player, plan.shot.start)
            yield self._with_intentions(run or plan.shot, on_ball.shot(view, plan.shot, run))
        else:
            yield from self._ending()
        failed = plan.shot if plan.shot and not plan.shot.completed else stray
        yield from filter(None, [self._option(failed)])

    def _option(self, kick: Action | None) -> Claim | None:
        option = kick and off_ball.option_not_taken(self.view, kick)
        return option if option and self.view.followed in (None, *option.players.values()) else None

    def _ending(self) -> Iterator[Claim]:
        view, episode, defence = self.view, self.view.episode, self.plan.defence
        if episode.outcome is Outcome.TURNOVER and episode.holds:
            yield from self._link(episode.holds[-1].player, episode.holds[-1].last)
        yield from filter(None, [self._long_hold(episode.own_holds[-1].last)] if episode.own_holds else [])
        yield from [lead.said(view, defence)] if defence else []
        ending = self._placed(boundaries.ending(view))
        # A play that ends with the offside, or with its one player winning the ball, has said it all.
        closes = defence and any(
            step.required and step.events and step.start >= episode.end for step in defence.steps
        )
        winners = list(defence.roles.values()) if defence and closes else []
        if not (closes and ending.form == Outcome.OFFSIDE) and winners != [ending.players.get("opponent")]:
            yield replace(ending, parts={**ending.parts, "why": None}) if defence else ending

    def _covered(self, play: Sighting) -> list[Action]:
        """Those that a play's own words stand for: its first action, and any between players they name."""
        said = lead.said(self.view, play)
        named = {player for role, player in said.players.items() if f"{{{role}}}" in said.wording}
        own = [move for move in self.view.moves if move.kind is not ActionKind.SHOT and play.includes(move)]
        covered = [m for m in own if m.player in named and (m.to in named or m.to is None or m is own[0])]
        between = (m for m in self.view.moves if covered and covered[0].start < m.start < covered[-1].start)
        return covered if all(move in covered or move.to is None for move in between) else []

    @cached_property
    def _plays(self) -> dict[Action, Sighting]:
        return {action: play for play in self.plan.plays for action in self._covered(play)}

    def _is_singled_out(self, action: Action) -> bool:
        return action in self._plays or (action is self.plan.key_action and self.plan.is_key_decisive)

    def _stands_out(self, action: Action) -> bool:
        """A long carry or a very long pass catches the eye, whatever came of it."""
        view = self.view
        if action.kind is ActionKind.DRIBBLE:
            return ground_gained(view, action) >= view.league.scaled(LONG_CARRY)
        length = norm(view.ball(action.end) - view.ball(action.start))
        return (
            action.to is not None and not action.is_restart and bool(length >= view.league.scaled(LONG_PASS))
        )

    def _is_told(self, action: Action, moves: Sequence[Action]) -> bool:
        view, plan = self.view, self.plan
        if view.angle.depth is Depth.DETAIL or view.followed in (
            action.player,
            action.to if action.to is not None else -1,
        ):
            return True
        if action.kind is ActionKind.SHOT:
            return action in [move for move in moves if move.kind is ActionKind.SHOT][-EARLIER_SHOTS:]
        if self._stands_out(action):
            return True
        is_last = action is next((move for move in reversed(moves) if move.kind is ActionKind.PASS), None)
        return self._is_singled_out(action) or (
            is_last and (plan.reached_box or plan.shot is not None or not action.completed)
        )

    def _middle(self, moves: list[Action]) -> Iterator[Claim]:
        """What is singled out, with the passes between in a clause, and how the defence stood."""
        # A play that stands for no action is told once it is over, unless another tells how it ended.
        ends = {action.end for action in self._plays}
        loose = (
            play
            for play in self.plan.plays
            if play not in self._plays.values() and play.required_end not in ends
        )
        spoken = (play for play in loose if lead.said(self.view, play).wording)
        waiting, skipped = sorted(spoken, key=lambda play: play.required_end), list[Action]()
        stance, told_until = self._stance(moves), -1
        for move in moves:
            while waiting and waiting[0].required_end <= move.start:
                yield from (*self._passing(skipped), lead.said(self.view, waiting.pop(0)))
            if move.start < told_until:
                continue
            if stance and stance.start == move.start:
                yield from (*self._passing(skipped), *self._link(move.player, move.start), stance)
                stance = None
            if not self._is_told(move, moves):
                if skipped and move.to is not None and on_ball.link(self.view, move.player, move.start):
                    yield from (*self._passing(skipped), *self._link(move.player, move.start))
                skipped += [move] if move.to is not None else []
                continue
            yield from (*self._passing(skipped), *self._link(move.player, move.start))
            yield from filter(None, [self._long_hold(move.start)])
            if play := self._plays.get(move):
                told_until = self._covered(play)[-1].start + 1
                within = [each for each in moves if move.start <= each.start < told_until]
                yield from self._decided(lead.said(self.view, play), within)
                last, is_told = (
                    within[-1],
                    len(within) == 1 or (self.plan.key_action in within and self.plan.is_key_decisive),
                )
                if self.plan.shot and last.to == self.plan.shot.player and last is moves[-1] and not is_told:
                    yield from filter(None, [on_ball.assist(self.view, last)])
            else:
                yield from self._decided(self._move(move), [move])
        yield from self._passing(skipped)
        yield from (lead.said(self.view, play) for play in waiting)

    def _stance(self, moves: Sequence[Action]) -> Claim | None:
        """As open play began, or else at the first thing that is singled out."""
        open_play = [move for move in moves if not move.is_restart and not self.plan.defence]
        chosen = (*open_play[:1], *[move for move in open_play if self._is_singled_out(move)][:1])
        mattered = self.plan.shot or self.plan.reached_box or self.view.angle.depth is Depth.DETAIL
        found = (off_ball.stance(self.view, move.start) for move in chosen)
        return next((stance for stance in found if stance and (mattered or stance.form != "set")), None)

    def _decided(self, claim: Claim, actions: Sequence[Action]) -> Iterator[Claim]:
        """The claim that tells these actions, and the turning point if it is among them."""
        plan, key = self.plan, self.plan.key_action
        if key is None or key not in actions:
            yield claim
            return
        is_all = len(actions) == 1
        yield self._with_intentions(key, claim) if is_all or not plan.is_key_decisive else claim
        if plan.is_key_decisive:
            turn = self._turning_point(key, is_all)
            if key is not actions[-1] and turn.form == ActionKind.PASS:
                yield replace(turn, form="earlier")
            else:
                yield turn if is_all else self._with_intentions(key, turn)

    def _turning_point(self, key: Action, was_told: bool) -> Claim:
        view, point = self.view, self.plan.turning_point
        end = min(key.end, view.episode.end)
        if point:
            figures = {"before": point.before, "after": point.after}
            gain = view.claim(f"rise.{point.rating}", key.start, end, None, figures)
        else:
            gain = view.claim("rise.ground", key.start, key.end, None, {"metres": ground_gained(view, key)})
        what = "that" if was_told else key.kind
        players = {"player": key.player} | ({} if key.to is None else {"to": key.to})
        beaten, kind = off_ball.bypassed(view, key), on_ball.pass_type(view, key)
        return view.claim(
            f"turning_point.{what}",
            key.start,
            key.end,
            players,
            weight=view.claim(
                "weight.decisive" if view.episode.outcome in (Outcome.GOAL, Outcome.SHOT) else "weight.best",
                key.start,
                key.end,
            ),
            type=kind if what == ActionKind.PASS else None,
            at_once=on_ball.first_time(view, key, "adjective")
            if what == ActionKind.PASS and kind.form != "short"
            else None,
            rank=None if beaten else off_ball.likelihood(view, key),
            bypassed=beaten,
            gain=gain,
        )

    def _with_intentions(self, action: Action, claim: Claim) -> Claim:
        key = self.plan.key_action or self.plan.shot
        if action is not key:
            return claim
        spans = off_ball.intentions_at(
            self.view, action, mattered=bool(self.plan.shot) or self.plan.is_key_decisive
        )
        if claim.wording:  # a play's sentence already says what its players did
            spans = [
                span
                for span in spans
                if span.player not in claim.players.values() or span.word not in off_ball.RUNS
            ]
        doing = (off_ball.intended(self.view, span, "doing", action.player) for span in spans)
        one, other = [*doing, None, None][:2]
        other = None if one and other and one.parts["hedge"] and other.parts["hedge"] else other
        can_follow = claim.kind in ("pass", "carry") and not {s.player for s in spans} & {
            *claim.players.values()
        }
        form = "with_both" if other else "while" if can_follow else "with"
        return joined(form, main=claim, one=one, other_one=other) if one else claim

    def _move(self, action: Action, placed: bool = True) -> Claim:
        view, self._last_told = self.view, action
        if action.kind is ActionKind.SHOT:
            return on_ball.shot(view, action)
        if action.kind is ActionKind.PASS and action.to is None:
            return on_ball.stray_pass(view, action)
        if action.to is None:
            return on_ball.carry(view, action)
        return on_ball.completed_pass(view, action, self._place(action.end) if placed else None)

    def _passing(self, passes: list[Action]) -> Iterator[Claim]:
        """It empties the list."""
        if len(passes) == 1:
            yield from (*self._link(passes[0].player, passes[0].start), self._move(passes[0]))
        elif passes:
            yield on_ball.passing(self.view, passes, "took", self._place(passes[-1].end))
        passes.clear()

    def _link(self, player: int, moment: int) -> Iterator[Claim]:
        if (link := on_ball.link(self.view, player, moment)) and link.end not in self._links:
            self._links.add(link.end)
            # A kick that went astray or was blocked has been told, so only the rest is news.
            kick = self._last_told
            is_told = (
                kick
                and kick.kind is not ActionKind.DRIBBLE
                and not kick.completed
                and kick.start <= link.start <= kick.end + on_ball.FIRST_TIME
            )
            yield replace(link, form="fell") if is_told else link

    def _long_hold(self, last: int) -> Claim | None:
        """The hold that ended in that frame, if the ball was kept for long without getting anywhere."""
        episode = self.view.episode
        if last == episode.restart_kick or any(move.end == last for move in episode.own(ActionKind.DRIBBLE)):
            return None
        for hold in episode.own_holds:
            if hold.last == last and last - hold.first >= LONG_HOLD:
                seconds = {"seconds": (last - hold.first) / RATE}
                return self.view.claim("held.long", hold.first, last, {"player": hold.player}, seconds)
        return None

    def _runs(self) -> list[Claim]:
        """What a followed player did off the ball or, in detail, what the most watched players did."""
        view = self.view
        if view.followed is None and view.angle.depth < Depth.DETAIL:
            return []
        attention = view.timeline.rated.attention
        spans = [
            s for s in self.spans if view.followed in (None, s.player) and s.end - s.start >= frames_in(0.8)
        ]
        spans = [
            span for span in spans if span.word not in off_ball.PLAIN and off_ball.is_tellable(view, span)
        ]
        spans.sort(key=lambda span: -attention[span.start : span.end + 1, span.player].sum())
        distinct = {(span.player, span.word): span for span in reversed(spans)}
        chosen = sorted(distinct.values(), key=spans.index)[
            : RUNS_TOLD * (1 + (view.angle.depth is Depth.DETAIL))
        ]
        return [off_ball.intended(view, span, "was") for span in chosen]
