"""Where a play's players stand and go. A place is x + yi in shares of the pitch, as a play gives them.

A small zone fixes a player's place. Whatever the play leaves open is taken from a plan for running it.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from engine.league import League
from engine.sentences import Event, Landmark, State
from engine.simulation.starts import fixture_of
from engine.simulation.style import Style
from grammar.clauses import OURS, Clause, Fact, Mark, Position, Role, Timed, Timing
from grammar.plays import Play
from playbook.execution.drafting import Setting
from playbook.execution.planning import Plan, make_plan
from playbook.execution.script import UnexecutableError, write_script
from playbook.graph import Node, compile_play

SMALL = 0.36  # of the pitch; the middle of a larger zone says little of where the player is
ROOMY = 2.2  # times the players' reach, so that they stand far enough apart to be drawn
STILL = 0.04  # a shorter run is not drawn
BALL = Mark(Landmark.BALL, OURS)
PASSES, SHOTS = (Event.PASSES_TO, Event.CROSSES_TO), (Event.SHOOTS, Event.SCORES)
KICKS_AWAY = (Event.KICKS, Event.CROSSES, Event.CLEARS)


class Pin(NamedTuple):
    """A clause that puts somebody in a zone."""

    who: Position
    corner: complex
    size: complex
    at_end: bool
    clause: Clause

    @property
    def is_small(self) -> bool:
        return max(self.size.real, self.size.imag) <= SMALL


class Move(NamedTuple):
    kind: str  # pass, shot, carry or run
    role: Role
    start: complex
    end: complex
    clause: Clause | None  # that says so


@dataclass
class Panel:
    """One step."""

    name: str
    places: dict[Role, complex]  # as it starts
    moves: list[Move] = field(default_factory=list)
    pins: list[Pin] = field(default_factory=list)


@dataclass(frozen=True)
class Diagram:
    start: Panel  # the picture before the first step
    steps: list[Panel]
    crowd: list[tuple[int, complex]]  # players without a role who matter, each with their side
    ball: complex | None  # where no arrow shows it


def pins_of(clauses: tuple[Clause, ...], league: League) -> Iterator[Pin]:
    for clause in clauses:
        formula = clause.formula.body if isinstance(clause.formula, Timed) else clause.formula
        if isinstance(formula, Fact) and formula.phrase is State.IN_ZONE:
            who, (area, *others) = formula.arguments
            if not (others or area.anchor or area.side):
                (x0, x1), (y0, y1) = (
                    [
                        end.figure * {"%": size / 100, "strides": league.stride}.get(end.unit, 1) / size
                        for end in ends or ()
                    ]
                    or (0, 1)
                    for ends, size in ((area.x, league.length), (area.y, league.width))
                )
                at_end = isinstance(clause.formula, Timed) and clause.formula.timing is Timing.AT_END
                yield Pin(who, complex(x0, y0), complex(x1 - x0, y1 - y0), at_end, clause)


def draw_play(play: Play, league: League, style: Style, optional: bool = False) -> Diagram:
    """By the first of any alternatives, with a repeated step as often as it must come.

    A plan has no place for the `optional` steps, so they are drawn only if asked for.
    """
    plan = None
    with suppress(UnexecutableError):
        fixture = replace(
            fixture_of(replace(league, reach=ROOMY * league.reach), (style, style), ("", "")), contested=False
        )
        script = write_script(play, play.first_restart)
        plan = make_plan(
            script, Setting(fixture, (style, style), 0), np.random.default_rng(0), 3, mirrors=False
        )
    pen = _Pen(league, plan)
    nodes = [node for node in compile_play(play).nodes if node.step is play.stages[node.stage].steps[0]]
    nodes = [node for node in nodes if node.required or (optional and play.stages[node.stage].optional)]
    roles = [*play.roles, *(role for node in nodes if node.event for role in node.event.roles)]
    for index, role in enumerate(roles):
        pen.places.setdefault(
            role, pen.planned(role, nodes[0], False) or complex(0.4 + 0.07 * index, 0.3 + index % 2 / 4)
        )
    start = Panel("", pen.places, pins=[*pins_of(play.entry, league)])
    pen.fix([pin for pin in pins_of(nodes[0].states, league) if not pin.at_end] + start.pins)
    start.places, steps = (
        {role: place for role, place in pen.places.items() if pen.is_own(role)},
        dict[int, Panel](),
    )
    for node in nodes:
        standing = {role: pen.places[role] for role in start.places}
        pen.draw(node, steps.setdefault(node.stage, Panel(node.step.name, standing)), node is nodes[0])
    is_played = any(move.kind != "run" for panel in steps.values() for move in panel.moves)
    return Diagram(
        start, list(steps.values()), pen.crowd(), None if is_played else pen.planned(BALL, nodes[0], False)
    )


@dataclass
class _Pen:
    league: League
    plan: Plan | None
    places: dict[Role, complex] = field(default_factory=dict)
    fixed: set[Role] = field(default_factory=set)

    def _shares(self, place: complex) -> complex:
        return complex(0.5 + place.real / self.league.length, 0.5 - place.imag / self.league.width)

    def is_own(self, role: Role) -> bool:
        return not self.plan or role not in self.plan.script.same

    def planned(self, who: Position, node: Node, at_end: bool, earlier: int = 0) -> complex | None:
        if not self.plan or not (act := self.plan.script.placed.get(node.index)):
            return None
        key = max((act.end if at_end else act.start) - earlier, 0)
        if not isinstance(who, Role):
            return self._shares(self.plan.ball[key])
        player = self.plan.cast.get(self.plan.script.same.get(who, who))
        return None if player is None else self._shares(self.plan.places[key, player])

    def crowd(self) -> list[tuple[int, complex]]:
        if not (plan := self.plan):
            return []
        extras, size = (
            np.setdiff1d(np.flatnonzero(plan.steered), list(plan.cast.values())),
            len(plan.steered) // 2,
        )
        return [
            (int(player >= size), self._shares(plan.places[plan.script.acts[0].start, player]))
            for player in extras
            if int(player >= size) in plan.script.crowds
        ]

    def fix(self, pins: list[Pin]) -> None:
        for pin in (pin for pin in pins if pin.is_small and isinstance(pin.who, Role)):
            assert isinstance(pin.who, Role)
            self.places[pin.who] = pin.corner + pin.size / 2
            self.fixed.add(pin.who)

    def _go(self, node: Node, pins: list[Pin], at_end: bool) -> Iterator[Move]:
        before = dict(self.places)
        for role in before.keys() - self.fixed:
            planned = self.planned(role, node, at_end) or before[role]
            self.places[role] = planned if abs(planned - before[role]) > STILL else before[role]
        self.fix(pins)
        for role, place in before.items():
            if abs(self.places[role] - place) > STILL and self.is_own(role):
                clause = next((pin.clause for pin in pins if pin.who == role), None)
                yield Move("run", role, place, self.places[role], clause)

    def draw(self, node: Node, panel: Panel, is_first: bool) -> None:
        pins = list(pins_of(node.states, self.league))
        panel.pins += pins
        panel.moves += [] if is_first else self._go(node, [pin for pin in pins if not pin.at_end], False)
        before = dict(self.places)
        runs = list(self._go(node, [pin for pin in pins if pin.at_end], True))
        fact = node.event.formula if node.event else None
        if isinstance(fact, Fact) and fact.arguments:
            who = fact.arguments[0]
            runs = [
                run._replace(kind="carry") if fact.phrase is Event.DRIBBLES and run.role == who else run
                for run in runs
            ]
            if way := self._ball(fact, node, pins, before[who]):
                runs.append(Move("shot" if fact.phrase in SHOTS else "pass", who, *way, node.event))
        panel.moves += runs

    def _ball(
        self, fact: Fact, node: Node, pins: list[Pin], start: complex
    ) -> tuple[complex, complex] | None:
        if fact.phrase in (*PASSES, *SHOTS):
            return start, self.places[fact.arguments[1]] if fact.phrase in PASSES else complex(
                1 - fact.arguments[0].side, 0.5
            )
        if fact.phrase is Event.RECEIVES and (origin := self.planned(BALL, node, False, earlier=1)):
            return origin, start
        landings = (
            pin.corner + pin.size / 2 for pin in pins if pin.who == BALL and pin.at_end and pin.is_small
        )
        landing = next(landings, self.planned(BALL, node, True))
        return (start, landing) if fact.phrase in KICKS_AWAY and landing else None
