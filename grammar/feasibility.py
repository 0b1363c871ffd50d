"""Clauses that can never hold, whatever the log."""

from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass, replace
from itertools import combinations, permutations

from engine.sentences import (
    CHALLENGES,
    DISTANCES,
    IN_POSSESSION,
    KICKS,
    LAST_THINGS,
    TURNOVERS,
    Direction,
    Event,
    Measure,
    State,
)
from engine.vocabulary import intention
from grammar.clauses import OURS, THEIRS, Amount, Area, Clause, Count, Fact, Formula, Not, Role, parts_of
from grammar.mistakes import Place
from grammar.plays import Beat, Play, Step

LARGEST_TEAM = 11
OPPOSITES = [
    {Direction.FORWARD, Direction.BACK},
    {Direction.LEFT, Direction.RIGHT},
    {Direction.OUTSIDE, Direction.INSIDE},
]
ONE_AT_A_TIME = (State.OUR_PHASE, State.THEIR_PHASE, State.OUR_FORMATION, State.THEIR_FORMATION)
SAME_KICK = [{Event.PASSES_TO, Event.CROSSES_TO, Event.CROSSES}, {Event.SHOOTS, Event.SCORES}, {Event.CLEARS}]
Impossible = tuple[Place, str]


def out_of_turn(play: Play) -> list[Impossible]:
    """What needs the ball, or needs to be without it, at a point where the other is the case."""
    holders, found = {int(play.defending)}, list[Impossible]()
    for number, stage in enumerate(play.stages):
        afterwards = set(holders) if stage.optional else set()
        for step in stage.steps:
            now = holders
            for index, beat in enumerate(step.rounds[0]):
                first = number == index == 0
                found += _misplaced(beat, play.entry if first else (), now, first, play)
                now = _holders_after(beat, now)
            afterwards |= now
        holders = afterwards
    return found


def _winner(clause: Clause) -> int:
    side: int = clause.roles[0].side
    return 1 - side if clause.event is Event.LOSES_BALL else side


def _holders_after(beat: Beat, holders: set[int]) -> set[int]:
    for clause in beat.events:
        if clause.event in TURNOVERS:
            return {_winner(clause)}
        if clause.event in CHALLENGES:
            return {*holders, _winner(clause)}
    return holders if beat.clauses else {OURS, THEIRS}


def _misplaced(
    beat: Beat, entry: Sequence[Clause], holders: set[int], first: bool, play: Play
) -> Iterator[Impossible]:
    changes_hands = any(clause.event in (*TURNOVERS, *CHALLENGES) for clause in beat.events)
    for clause in (*entry, *beat.clauses):
        needed = _needs(clause.formula)
        if clause.event in TURNOVERS:  # as a first step, it is what opened the possession
            needed = (_winner(clause) or None) if first else 1 - _winner(clause)
        elif changes_hands:
            continue
        if needed is not None and needed not in holders:
            who, cure = ("we", "loses") if needed == THEIRS else ("they", "wins")
            hint = f"a step in which somebody {cure} it must come first"
            hint = f"say `when {'defending' if needed else 'attacking'}`" if first else hint
            yield clause.place, f"{who} have the ball at this point; {hint}"
    if first and beat.events and play.is_set_piece:
        kick = beat.events[0]
        if kick.event not in (*KICKS, Event.RECEIVES, Event.TOUCHES) or kick.roles[0].side != play.defending:
            yield kick.place, "the first step of a set-piece is the restart's kick, or how things stand at it"


def _needs(formula: Formula) -> int | None:
    """The side that must have the ball."""
    if not isinstance(formula, Fact):
        return None
    if formula.phrase in (State.OUR_BALL, State.THEIR_BALL):
        return formula.side ^ (formula.phrase is State.THEIR_BALL)
    with_ball = intention(formula.arguments[1]).with_ball if formula.phrase is State.TRIES_TO else None
    if formula.phrase in IN_POSSESSION or with_ball is not None:
        return int(formula.arguments[0].side) ^ (with_ball is False)
    return None


def is_non_event(clause: Clause) -> bool:
    """Whether it only says that something did not happen, which is true of almost any single moment."""
    formula = clause.formula
    denies = isinstance(formula, Not) or (isinstance(formula, Count) and not formula.least)
    return denies and all(isinstance(fact.phrase, Event) for fact in clause.facts)


def contradictions(play: Play) -> Iterator[Impossible]:
    over, least_time = None, 0.0
    keepers: dict[int, Role] = {}
    for number, stage in enumerate(play.stages):
        required = not stage.optional and len(stage.steps) == 1
        for step in stage.steps:
            least_time += step.lasts * (required and step.after is None and step.during is None)
            if (
                play.timeout is not None
                and step.lasts
                and max(least_time, step.lasts) > play.timeout
                and step.rounds[0]
            ):
                yield (
                    step.rounds[0][0].clauses[0].place,
                    f"the play times out after {play.timeout:g} s, before this is over",
                )
            for index, beat in enumerate(step.rounds[0]):
                clauses = (*(play.entry if number == index == 0 else ()), *beat.clauses)
                yield from _in_one_beat(clauses, step, beat)
                if over and beat.events and step.after is None and step.during is None:
                    yield beat.events[0].place, f"play has stopped after `{over.text}`"
                for clause in clauses if required else ():
                    over = clause if clause.event in LAST_THINGS else over
                    if isinstance(clause.formula, Fact) and clause.formula.phrase is State.KEEPER:
                        role = clause.roles[0]
                        if keepers.setdefault(role.side, role) != role:
                            yield clause.place, f"`{keepers[role.side].name}` is the keeper"


def _in_one_beat(clauses: Sequence[Clause], step: Step, beat: Beat) -> Iterator[Impossible]:
    for clause in clauses:
        if reason := _alone(clause.formula, has_length=bool(step.lasts or beat.events)):
            yield clause.place, reason
    for earlier, later in combinations(clauses, 2):
        if any(_exclude(a, b) for a, b in permutations((earlier.formula, later.formula))):
            yield later.place, f"it rules out `{earlier.text}`"


def _alone(formula: Formula, has_length: bool) -> str | None:
    if isinstance(formula, Count) and formula.least and not formula.least.unit:
        return (
            f"no team has more than {LARGEST_TEAM} players" if formula.least.figure > LARGEST_TEAM else None
        )
    if not isinstance(formula, Fact):
        return None
    if formula.phrase in (State.MOVES, State.MOVES_WAY) and not has_length:
        return "the step is a single moment; give it a length, like `for 2 s`"
    if formula.phrase in (State.ABOVE, State.BELOW) and isinstance(bound := formula.arguments[1], Amount):
        measure = formula.arguments[0].phrase
        is_rating = isinstance(measure, Measure) and measure not in (*DISTANCES, Measure.SPEED)
        if is_rating and formula.phrase is State.ABOVE and bound.figure >= (100 if bound.unit else 1):
            return "a rating is at most 1"
    return None


def _exclude(a: Formula, b: Formula) -> bool:
    if isinstance(a, Not):
        return _implies(b, a.body)
    if isinstance(a, Count) and isinstance(b, Count):
        is_same = a.who.side == b.who.side and not b.who.keeper
        narrower = _implies(a.body, _renamed(b.body, b.who, a.who))
        return bool(is_same and narrower and a.least and b.most and _exceeds(a.least, b.most))
    if not (isinstance(a, Fact) and isinstance(b, Fact)) or a.side != b.side:
        return False
    if a.phrase in KICKS and b.phrase in KICKS and a.arguments[0] == b.arguments[0]:
        named = [{role for role in fact.arguments[1:] if role.named} for fact in (a, b)]
        one_kick = Event.KICKS in (a.phrase, b.phrase) or any(
            {a.phrase, b.phrase} <= kind for kind in SAME_KICK
        )
        return not one_kick or len(named[0] | named[1]) > 1
    match a.parts, b.parts:
        case (State.IN_ZONE, who, zone), (State.IN_ZONE, same, other) if who == same:
            return all(_apart(one, two) for one in zone for two in other)
        case (State.NEAR, p, most, q), (State.FAR, r, least, s) if {p, q} == {r, s}:
            return _exceeds(least, most)
        case (State.BESIDE | State.WELL_BESIDE, p, *_, way, q), (
            State.BESIDE | State.WELL_BESIDE,
            r,
            *_,
            other,
            s,
        ):
            return bool((p, q) == (r, s) and {way, other} in OPPOSITES) or (p, way, q) == (s, other, r)
        case (State.ABOVE, measure, Amount() as least), (State.BELOW, same, Amount() as most) if (
            measure == same
        ):
            return _exceeds(least, most)
        case (State.RUNS | State.MOVES_WAY, p, *_, way), (State.RUNS | State.MOVES_WAY, q, *_, other):
            return a.phrase == b.phrase and p == q and {way, other} in OPPOSITES
        case (State.HAS_BALL, p), (State.HAS_BALL, q):
            return bool(p != q and p.named and q.named)
        case (State.PLAYS_AS, p, position), (State.PLAYS_AS, q, other):
            return bool(p == q and position != other)
        case (State.KEEPER, who), (State.TRIES_TO, same, _):
            return bool(who == same)
        case (phrase, word), (same, other) if phrase == same and phrase in ONE_AT_A_TIME:
            return bool(word != other and word[0].isdigit() == other[0].isdigit())
    return False


def _implies(a: Formula, b: Formula) -> bool:
    if isinstance(a, Fact) and isinstance(b, Fact) and a.side == b.side:
        match a.parts, b.parts:
            case (State.NEAR, p, near, q), (State.NEAR, r, far, s) if {p, q} == {r, s}:
                return bool(near == far or _exceeds(far, near))
            case (State.IN_ZONE, p, inner), (State.IN_ZONE, q, outer) if p == q:
                return all(any(_lies_in(one, two) for two in outer) for one in inner)
    return _outline(a) == _outline(b)


def _lies_in(a: Area, b: Area) -> bool:
    def fits(one: tuple[Amount, Amount] | None, two: tuple[Amount, Amount] | None) -> bool:
        if one is None or two is None:
            return two is None
        return one[0].unit == two[0].unit and not (_exceeds(two[0], one[0]) or _exceeds(one[1], two[1]))

    return (a.anchor, a.side) == (b.anchor, b.side) and fits(a.x, b.x) and fits(a.y, b.y)


def _renamed(formula: Formula, old: Role, new: Role) -> Formula:
    if not isinstance(formula, Fact):
        return formula
    return replace(formula, arguments=tuple(new if each == old else each for each in formula.arguments))


def _outline(formula: Formula) -> list[object]:
    """The same for formulas that differ only in what they call the players that they count."""
    parts = parts_of(formula)
    counted = [part.who.name for part in parts if isinstance(part, Count)]
    plain = (type(part) if is_dataclass(part) or isinstance(part, tuple) else part for part in parts)
    return [counted.index(part) if part in counted else part for part in plain]


def _exceeds(least: Amount, most: Amount) -> bool:
    return least.unit == most.unit and least.figure > most.figure


def _apart(a: Area, b: Area) -> bool:
    ranges = [(one, two) for one, two in ((a.x, b.x), (a.y, b.y)) if one and two]
    gaps = (_exceeds(one[0], two[1]) or _exceeds(two[0], one[1]) for one, two in ranges)
    return (a.anchor, a.side) == (b.anchor, b.side) and any(gaps)
