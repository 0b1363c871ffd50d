"""Sentences written out into beats of the vocabulary's own clauses."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from engine.sentences import KICKS, Event, State
from grammar.clauses import (
    AllOf,
    Amount,
    AnyOf,
    Clause,
    Count,
    Fact,
    Formula,
    Not,
    Outnumber,
    Role,
    Timed,
    Timing,
)
from grammar.mistakes import Mistake, MistakeError, Place, each
from grammar.patterns import is_slot
from grammar.phrasing import ONE, AtEnd, Counted, Form, Negated, alternatives
from grammar.plays import Beat
from grammar.scope import Reading
from grammar.syntax import Item, Quantity, Sentence, place_of, spell
from grammar.values import MAX_CLAUSES, Setting, TooLongError, seconds, units_of

MAX_OPEN = 4  # roles in one clause, where a count weighs as one: each multiplies the work by a team's size


@dataclass(frozen=True)
class Expansion:
    """Writes out one block."""

    setting: Setting
    sound: Collection[Item] = ()  # definitions that have no mistake of their own
    spoken: Mapping[str, str] = field(default_factory=dict)  # the caller's words for the arguments
    facts: list[Fact] = field(default_factory=list)

    def block(self, lines: Sequence[Sentence]) -> list[Beat]:
        def written_out(part: tuple[list[Sentence], float | None]) -> list[Beat]:
            first, *rest = _together(each(self.line, part[0]), place_of(part[0][0]))
            return [replace(first, within=part[1]), *rest]

        return [beat for beats in each(written_out, _cut_at_then(lines)) for beat in beats]

    def line(self, sentence: Sentence) -> list[Beat]:
        options, place = alternatives(sentence, self.setting.scope), place_of(sentence)
        if len(options) == 1:
            return _together(each(lambda part: self._beats(*part), options[0]), place)
        formula = AnyOf(tuple(AllOf(tuple(each(lambda p: self._formula(*p), parts))) for parts in options))
        return self._clause(formula, sentence)

    def condition(self, sentence: Sentence) -> Clause:
        """A line as one clause that can be asked of any moment, whether it has events or not."""
        before = len(self.setting.somebodies)
        return self._clause(self._joined(self.line(sentence), before, sentence), sentence)[0].clauses[0]

    def _clause(self, formula: Formula, sentence: Sentence) -> list[Beat]:
        text = " ".join(self.spoken.get(word.key, word.text) for word in sentence)
        clause = Clause(formula, text, place_of(sentence))
        if len(clause.roles) + _count_depth(formula) > MAX_OPEN or _count_depth(formula) > 2:
            raise clause.place.error(f"one sentence can be about at most {MAX_OPEN} players, or two counts")
        return [Beat((clause,))]

    def _beats(self, form: Form, sentence: Sentence) -> list[Beat]:
        if not isinstance(form, Reading):
            return self._clause(self._formula(form, sentence), sentence)
        before = len(self.setting.somebodies)
        beats = self._known(form, sentence)
        if any(beat.events for beat in beats) or not self._open(beats, before):
            return beats  # an event says who "a team-mate" was
        return self._clause(self._joined(beats, before, sentence), sentence)

    def _formula(self, form: Form, sentence: Sentence) -> Formula:
        match form:
            case Negated():
                return Not(self._formula(form.form, sentence))
            case AtEnd():
                return Timed(Timing.AT_END, self._formula(form.form, sentence))
            case Counted(outnumbers=True):
                return Outnumber(*(self._count(form, s, sentence) for s in (form.side, 1 - form.side)))
            case Counted():
                return self._count(form, form.side, sentence)
        before = len(self.setting.somebodies)
        return self._joined(self._known(form, form.sentence), before, sentence)

    def _count(self, form: Counted, side: int, sentence: Sentence) -> Count:
        who = self.setting.somebody(form.subject.key, side)
        setting = replace(self.setting, names={**self.setting.names, form.subject.key: who})
        return Count(who, replace(self, setting=setting)._formula(form.form, sentence), form.least, form.most)

    def _open(self, beats: list[Beat], since: int) -> list[Role]:
        """The somebodies that came in since then, and that nothing counts yet."""
        free = {role for beat in beats for clause in beat.clauses for role in clause.roles}
        return [role for role in self.setting.somebodies[since:] if role in free]

    def _joined(self, beats: list[Beat], since: int, sentence: Sentence) -> Formula:
        if len(beats) > 1:
            raise place_of(sentence).error("a tactic that has a `then` can only stand as a line of a step")
        parts = tuple(clause.formula for clause in beats[0].clauses)
        formula = parts[0] if len(parts) == 1 else AllOf(parts)
        for who in self._open(beats, since):
            formula = Count(who, formula, ONE, None)
        return formula

    def _known(self, reading: Reading, sentence: Sentence) -> list[Beat]:
        meaning, place = reading.pattern.meaning, place_of(sentence)
        arguments = self.setting.arguments(reading.pattern, reading.fillers)
        if isinstance(meaning, Item):
            return self._defined(meaning, reading, arguments, sentence)
        players = [argument for argument in arguments if isinstance(argument, Role)]
        if len(set(players)) < len(players):
            raise place.error(f"`{spell(sentence)}` needs two different roles")
        if isinstance(meaning, Event) and len({player.side for player in players}) > 1:
            raise place.error("this can never hold: a pass goes to a team-mate")
        if meaning in (State.ABOVE, State.BELOW):
            _check_units(arguments[0], arguments[1], reading.fillers)
        self.facts.append(Fact(meaning, arguments, self.setting.side))
        if len(self.facts) > MAX_CLAUSES:
            raise TooLongError
        return self._clause(self.facts[-1], sentence)

    def _defined(
        self, definition: Item, reading: Reading, arguments: Sequence[object], sentence: Sentence
    ) -> list[Beat]:
        """A definition is read from the side of its first player."""
        parts = zip(definition.words, reading.pattern.parts, strict=True)
        parameters = [word.key for word, part in parts if is_slot(part)]
        side = next((given.side for given in arguments if isinstance(given, Role)), self.setting.side)
        setting = self.setting.within(definition, reading.home)
        spoken = [" ".join(self.spoken.get(w.key, w.text) for w in words) for words in reading.fillers]
        inner = replace(
            self,
            setting=replace(setting, names=dict(zip(parameters, arguments, strict=True)), side=side),
            spoken=dict(zip(parameters, spoken, strict=True)),
        )
        place = place_of(sentence)
        if not definition.body:
            raise definition.keyword.place.error("this needs an indented sentence under it")
        try:
            beats = inner.block(definition.body)
        except MistakeError as error:
            if definition not in self.sound:
                raise
            raise MistakeError(Mistake(place, mistake.message) for mistake in error.mistakes) from None
        prefix = "" if self.setting.using else f"{spell(sentence)}: "
        return [
            replace(beat, clauses=tuple(Clause(c.formula, prefix + c.text, place) for c in beat.clauses))
            for beat in beats
        ]


def _cut_at_then(lines: Sequence[Sentence]) -> list[tuple[list[Sentence], float | None]]:
    """Each part with its time limit."""
    found: list[tuple[list[Sentence], float | None]] = []
    for sentence in lines:
        timed = len(sentence) > 3 and sentence[-2].key == "within" and isinstance(sentence[-1], Quantity)
        if sentence[0].key == "then" and len(sentence) > 1:
            if not found:
                raise sentence[0].place.error("`then` needs a line before it")
            found.append(([sentence[1:-2]], seconds(sentence[-1])) if timed else ([sentence[1:]], None))
        elif timed and sentence[-1].key.endswith(" s"):
            raise place_of(sentence[-2:]).error("a time limit goes in the step's heading, or after `then`")
        elif found:
            found[-1][0].append(sentence)
        else:
            found.append(([sentence], None))
    return found


def _together(sequences: list[list[Beat]], place: Place) -> list[Beat]:
    """Beside a tactic, the other clauses hold at its last kick, or else at its end."""
    *others, longest = sorted(sequences, key=len)
    if others and len(others[-1]) > 1:
        raise place.error("two tactics that each have a `then` cannot hold together; give each its own step")
    kicks = [index for index, beat in enumerate(longest) if any(c.event in KICKS for c in beat.clauses)]
    at = kicks[-1] if kicks else len(longest) - 1
    clauses = tuple(c for beats in sequences for c in beats[at if beats is longest else 0].clauses)
    return [*longest[:at], replace(longest[at], clauses=clauses), *longest[at + 1 :]]


def _count_depth(formula: Formula) -> int:
    match formula:
        case Fact():
            return 0
        case AllOf() | AnyOf():
            return max(map(_count_depth, formula.parts))
        case Outnumber():
            return _count_depth(formula.more)
    return isinstance(formula, Count) + _count_depth(formula.body)


def _check_units(measure: Fact, bound: Amount | Fact, fillers: list[Sentence]) -> None:
    units, (measured, words) = units_of(measure), fillers
    if isinstance(bound, Fact):
        if not (set(units) & set(units_of(bound))) - {"%"}:
            raise place_of(words).error(f"`{spell(measured)}` and `{spell(words)}` are not of one kind")
    elif bound.unit not in units:
        example = f"2 {units[0]}" if units[0] else "0.5"
        raise place_of(words).error(f"`{spell(measured)}` takes a figure like `{example}`")
