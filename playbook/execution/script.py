"""A play as a story of the ball: who has it at each key moment, and what must hold then.

It follows the required steps, by the first alternative that can be run. Nothing here has a place yet.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from engine.errors import PlayscribeError
from engine.sentences import CHALLENGES, LINES, TURNOVERS, Event, Landmark, Measure, State
from engine.vocabulary import Opening
from grammar.clauses import AnyOf, Count, Fact, Formula, Mark, Not, Role, parts_of
from grammar.plays import Play, Step
from playbook.graph import Node, compile_play

KICKING = (Event.PASSES_TO, Event.CROSSES_TO, Event.CROSSES, Event.KICKS, Event.SHOOTS, Event.SCORES)
ARRIVING = (Event.RECEIVES, Event.WINS_BALL, Event.INTERCEPTS)
CARRYING = (Event.DRIBBLES, Event.TOUCHES)
SKILLED = (*KICKING, *ARRIVING, *CARRYING, Event.LOSES_BALL)
ACTED = {Event.SHOOTS: "shoots", Event.SCORES: "shoots", Event.DRIBBLES: "dribbles"}
ACTED |= dict.fromkeys((Event.CROSSES, Event.CROSSES_TO), "crosses")
EXTENTS = (Measure.OUR_WIDTH, Measure.OUR_LENGTH, Measure.THEIR_WIDTH, Measure.THEIR_LENGTH)
LONGEST = 8.0  # seconds that anything takes, unless the play says otherwise
SETTLING = 1.6  # seconds for which a ball that was won is kept, so that the possession has changed
SPARE = 0.3  # seconds by which a lasting state outlasts its step


class UnexecutableError(PlayscribeError):
    """The play can be recognised, but no team can choose to make it happen."""


class Key(NamedTuple):
    """A moment, and how long after the one before it comes. A change of holder is a kick."""

    holder: Role | None  # None: the ball is in the goal
    least: float = 0
    most: float = LONGEST


class Demand(NamedTuple):
    """What must hold from one key to another. A word stands for its entry in `acting.play`."""

    what: Formula | tuple[str, Role]
    text: str
    start: int
    end: int


class Act(NamedTuple):
    step: str
    start: int
    end: int
    within: float | None  # seconds after the act before


@dataclass(eq=False)
class Script:
    play: Play
    restart: Opening | None  # which its first act is
    keys: list[Key] = field(default_factory=list)
    acts: list[Act] = field(default_factory=list)
    placed: dict[int, Act] = field(default_factory=dict)  # by the index of a node of the play's graph
    demands: list[Demand] = field(default_factory=list)
    same: dict[Role, Role] = field(default_factory=dict)  # "a team-mate" who is whoever has the ball
    finishes: bool = False  # an optional shot follows
    follows_turnover: bool = False

    @property
    def opener(self) -> Role:
        assert self.keys[0].holder
        return self.keys[0].holder

    @cached_property
    def roles(self) -> list[Role]:
        holders = (key.holder for key in self.keys if key.holder)
        named = (role for clause in self.play.clauses for role in clause.roles if role.named or role.keeper)
        return list(dict.fromkeys([*holders, *(role for role in named if role not in self.same)]))

    @cached_property
    def off_ball(self) -> list[Role]:
        return [role for role in self.roles if role.named and all(key.holder != role for key in self.keys)]

    @cached_property
    def keepers(self) -> set[Role]:
        stated = (each.what for each in self.demands if isinstance(each.what, Fact))
        keepers = {fact.arguments[0] for fact in stated if fact.phrase is State.KEEPER}
        keepers |= {role for role in self.roles if role.keeper}
        return keepers | (
            {self.opener} if self.restart in (Opening.GOAL_KICK, Opening.KEEPER_BALL) else set()
        )

    @cached_property
    def crowds(self) -> set[int]:
        """The sides whose players matter even without a role."""
        parts = [part for demand in self.demands for part in parts_of(demand.what)]
        sides = {part.who.side for part in parts if isinstance(part, Count)}
        for part in parts:
            if isinstance(part, Mark) and part.landmark in LINES:
                sides.add(part.side ^ (part.landmark is not Landmark.OUR_BACK_LINE))
            elif isinstance(part, Fact) and part.phrase in EXTENTS:
                sides.add(part.side ^ str(part.phrase).startswith("their"))
        return sides

    def is_kick(self, key: int) -> bool:
        """Whether the ball is played from this key to the next."""
        return key + 1 < len(self.keys) and self.keys[key].holder != self.keys[key + 1].holder


def check_league(play: Play, league: str) -> None:
    if not play.is_for(league):
        raise UnexecutableError(f"`{play.name}` is for {', '.join(play.leagues)}, and this is {league}")


def _can_be_run(step: Step) -> bool:
    return all(clause.event in SKILLED for beat in step.rounds[0] for clause in beat.events)


def _event_of(node: Node) -> Fact | None:
    """Its own, or else the first of some that a clause joins with `or`."""
    if node.event and isinstance(node.event.formula, Fact):
        return node.event.formula
    choices = (fact for each in node.states if isinstance(each.formula, AnyOf) for fact in each.facts)
    return next((fact for fact in choices if fact.phrase in SKILLED and not _is_negated(fact, node)), None)


def _is_negated(fact: Fact, node: Node) -> bool:
    negations = (part for each in node.states for part in each.parts if isinstance(part, Not))
    return any(fact in parts_of(negation) for negation in negations)


def write_script(play: Play, restart: Opening | None, after_turnover: bool = False) -> Script:
    """With `after_turnover`, a play that begins as the ball changes sides is taken up just after that."""
    graph, writer = compile_play(play), _Writer(Script(play, restart), after_turnover)
    steps = [next(filter(_can_be_run, stage.steps), stage.steps[0]) for stage in play.stages]
    nodes = [node for node in graph.nodes if node.required and node.step is steps[node.stage]]
    if not nodes:
        raise UnexecutableError(f"`{play.name}` cannot be run: it has no required step")
    placed = writer.script.placed
    # States with an event during them take their time from that event.
    hosts = {
        index: node for node in nodes if node.event for index in node.during if not graph.nodes[index].event
    }
    acting = [node for node in nodes if node.index not in hosts]
    for node, following in zip(acting, [*acting[1:], None], strict=True):
        beside = next((placed[index] for index in sorted(node.during) if index in placed), None)
        is_beside = node.event is None or node.event.event in (*ARRIVING, Event.TOUCHES)
        placed[node.index] = beside if beside and is_beside else writer.act(node, following)
    for node in nodes:
        act = placed.setdefault(node.index, placed[hosts.get(node.index, node).index])
        states = (*(play.entry if node is nodes[0] else ()), *node.states)
        writer.script.demands += [Demand(each.formula, each.text, act.start, act.end) for each in states]
    writer.close()
    optional = (node.event.event for node in graph.later[nodes[-1].index] if node.event)
    writer.script.finishes = next(optional, None) in (Event.SHOOTS, Event.SCORES)
    return writer.script


@dataclass
class _Writer:
    script: Script
    after_turnover: bool
    extras: int = 0

    @property
    def now(self) -> int:
        return len(self.script.keys) - 1

    @property
    def holder(self) -> Role | None:
        return self.script.keys[-1].holder if self.script.keys else None

    def somebody(self, side: int) -> Role:
        self.extras += 1
        return Role(f"somebody {self.extras}", side, named=False)

    def wait(self, least: float = 0, most: float = LONGEST) -> int:
        self.script.keys.append(Key(self.holder, least, most))
        return self.now

    def begin(self, holder: Role, at_once: bool = False) -> None:
        """Two stretches of run-up, so that the players can set off, turn and be in place."""
        self.script.keys.append(Key(holder, 0, 0))
        if not at_once:
            self.wait(1.1 if self.script.restart else 0.3, 3)
            self.wait(1.1 if self.script.restart else 0.3, 3)

    def kick_to(self, receiver: Role | None) -> int:
        self.script.keys.append(Key(receiver, 0.2, 4))
        return self.now

    def give_to(self, role: Role, at_once: bool = False) -> Role:
        """Get the ball to that player, and return whoever then stands for them."""
        if not self.script.keys:
            self.begin(role, at_once)
        elif not (role.named or role.keeper) and self.holder and role.side == self.holder.side:
            self.script.same[role] = self.holder
        elif role != self.holder:
            self._kick(role, False)
        return self.script.same.get(role, role)

    def act(self, node: Node, following: Node | None) -> Act:
        if self.script.keys and self.holder is None:
            raise UnexecutableError(f"`{self.script.play.name}` cannot be run: it goes on after a shot")
        start, end = self._event(fact, following) if (fact := _event_of(node)) else self._states(node)
        self.script.acts.append(Act(node.step.name, start, end, node.within))
        return self.script.acts[-1]

    def _states(self, node: Node) -> tuple[int, int]:
        facts = (fact for clause in node.states for fact in clause.facts)
        carrier = next((fact.arguments[0] for fact in facts if fact.phrase is State.HAS_BALL), None)
        is_first = not self.script.keys
        if carrier or is_first:
            self.give_to(carrier or self.somebody(int(self.script.play.defending)))
        start = self.now if is_first else self.wait(0.1)
        if is_first and self.script.restart:
            assert self.holder
            self.kick_to(self.somebody(self.holder.side))
            return start, start
        halves = [self.wait(*[(node.step.lasts + SPARE) / 2] * 2) for _ in range(2)]
        return start, halves[-1]

    def _event(self, fact: Fact, following: Node | None) -> tuple[int, int]:
        event, is_first = fact.phrase, not self.script.keys
        if event not in SKILLED:
            sentence = str(event).replace("{player}", "a player")
            raise UnexecutableError(
                f"`{self.script.play.name}` cannot be run: no skill sees to it that {sentence}"
            )
        if is_first and self.script.restart and event is Event.DRIBBLES:
            raise UnexecutableError(f"`{self.script.play.name}` cannot be run: a restart cannot be dribbled")
        who = fact.arguments[0]
        if is_first and self.after_turnover and event in (*TURNOVERS, Event.INTERCEPTS):
            self.begin(self.somebody(1 - who.side) if event is Event.LOSES_BALL else who, at_once=True)
            self.script.follows_turnover = True
            return 0, 0
        if event in ARRIVING:
            if self.holder != who:
                self.give_to(self.somebody(who.side ^ (event is not Event.RECEIVES)))
                self._kick(who, is_first)
            return self.now, self.now
        who = self.give_to(who, at_once=event in CARRYING)
        if event in CARRYING:
            start, end = self.now, [self.wait(0.1), self.wait(0.1)][-1]
        elif event is Event.LOSES_BALL:
            start = end = self._kick(self.somebody(1 - who.side), is_first)
        else:
            end = self._kick(self._receiver(fact, following), is_first)
            start = end - 1
        if word := ACTED.get(Event(str(event))):
            self.script.demands.append(Demand((word, who), f"{who.name} {word}", start, end))
        return start, end

    def _kick(self, receiver: Role | None, is_first: bool) -> int:
        sides = [key.holder.side for key in self.script.keys if key.holder]
        if not is_first:  # a side that gives the ball straight back has not had it
            gives_back = receiver and receiver.side != sides[-1] and receiver.side in sides
            self.wait(SETTLING if gives_back else 0)
        return self.kick_to(receiver)

    def _receiver(self, fact: Fact, following: Node | None) -> Role | None:
        if fact.phrase in (Event.SHOOTS, Event.SCORES):
            return None
        answer = following.event if following else None
        if len(fact.arguments) == 1 and answer and answer.event in (*ARRIVING, *CHALLENGES):
            return answer.roles[0]
        receiver: Role = (
            fact.arguments[1] if len(fact.arguments) > 1 else self.somebody(fact.arguments[0].side)
        )
        return receiver

    def close(self) -> None:
        if self.holder:
            has_changed = self.holder.side != self.script.opener.side
            self.wait(*[SETTLING if has_changed else SPARE] * 2)
