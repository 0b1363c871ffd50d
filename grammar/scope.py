"""The words that one file can use, and sentences expanded into the vocabulary's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from engine.errors import did_you_mean
from engine.vocabulary import INTENTION_WORDS
from grammar.patterns import BUILT_IN, DISTANCE, INTENTION, PLAYER, ZONE, Pattern, nearest_pattern
from grammar.plays import KICKS, Beat, Clause, Distance, Zone
from grammar.syntax import Definition, Quantity, Sentence, Word, spell

MAX_CLAUSES = 64  # in one step, with its conditions and tactics written out
MAX_NESTING = 16


@dataclass(eq=False)
class Scope:
    """A word is looked for in the file itself, then in each of the `outer` groups of files in turn."""

    zones: dict[str, Zone] = field(default_factory=dict)
    intentions: Sequence[str] = INTENTION_WORDS
    patterns: list[Pattern] = field(default_factory=list)
    outer: list[list["Scope"]] = field(default_factory=list)
    _expansions: dict[Definition, list[Beat]] = field(default_factory=dict)

    def fitting(self, sentence: Sentence) -> list[tuple[Pattern, "Scope"]]:
        """The nearest patterns that fit, each with its file."""
        if built_in := [(pattern, self) for pattern in BUILT_IN if pattern.fits(sentence)]:
            return built_in
        for group in ([self], *self.outer):
            if found := [(p, scope) for scope in group for p in scope.patterns if p.fits(sentence)]:
                return found
        return []

    def refuse_unknown(self, sentence: Sentence, players: set[str]) -> None:
        if not self.fitting(sentence):
            known = [*BUILT_IN, *(pattern for scope in self._visible() for pattern in scope.patterns)]
            hint = nearest_pattern(sentence, known, players)
            raise sentence[0].place.error(f"`{spell(sentence)}` is not a known sentence{hint}")

    def together(
        self, sentences: Sequence[Sentence], roles: Mapping[str, str], using: tuple[Definition, ...] = ()
    ) -> list[Beat]:
        """Sentences that hold at once. `roles` maps the words that stand for players to their names."""
        sequences = [self._expand(sentence, roles, using) for sentence in sentences]
        *others, longest = sorted(sequences, key=len)
        place = sentences[0][0].place
        if others and len(others[-1]) > 1:
            raise place.error(
                "two tactics that each have a `then` cannot hold together; give each its own step"
            )
        if sum(len(beat.clauses) for beats in sequences for beat in beats) > MAX_CLAUSES:
            raise place.error(f"written out, this is over the limit of {MAX_CLAUSES} clauses")
        # Beside a tactic, the other clauses hold at its last kick, or else at its end.
        kicks = [i for i, beat in enumerate(longest) if any(c.sentence in KICKS for c in beat.clauses)]
        at = kicks[-1] if kicks else len(longest) - 1
        clauses = tuple(c for beats in sequences for c in beats[at if beats is longest else 0].clauses)
        return [*longest[:at], replace(longest[at], clauses=clauses), *longest[at + 1 :]]

    def expansion(self, definition: Definition, using: tuple[Definition, ...] = ()) -> list[Beat]:
        """One of this file's conditions or tactics, over the words of its heading."""
        place, name = definition.heading[0].place, spell(definition.heading)
        if definition in using:
            raise place.error(f"`{name}` is defined in terms of itself")
        if len(using) >= MAX_NESTING:
            raise place.error(f"definitions are nested deeper than the limit of {MAX_NESTING}")
        if definition not in self._expansions:
            roles = {word.key: word.key for word in definition.heading}
            beats: list[Beat] = []
            for sentences, within in stages(definition):
                first, *rest = self.together(sentences, roles, (*using, definition))
                beats += [replace(first, within=within), *rest]
            if not definition.is_tactic and (len(beats) > 1 or beats[0].events):
                raise place.error(f"`{name}` says what is done with the ball, so it must be a tactic")
            if sum(len(beat.clauses) for beat in beats) > MAX_CLAUSES:
                raise place.error(f"written out, `{name}` is over the limit of {MAX_CLAUSES} clauses")
            self._expansions[definition] = beats
        return self._expansions[definition]

    def _visible(self) -> list["Scope"]:
        return [self, *(scope for group in self.outer for scope in group)]

    def _expand(
        self, sentence: Sentence, roles: Mapping[str, str], using: tuple[Definition, ...]
    ) -> list[Beat]:
        self.refuse_unknown(sentence, set(roles))
        (pattern, home), *rivals = self.fitting(sentence)
        if rivals:
            raise sentence[0].place.error(f"`{spell(sentence)}` fits more than one definition")
        players = tuple(_role(word, roles) for word in pattern.fillers(sentence, PLAYER))
        if not isinstance(pattern.meaning, Definition):
            if len(set(players)) < len(players):
                raise sentence[0].place.error(f"`{spell(sentence)}` needs two different roles")
            clause = Clause(pattern.meaning, players)
            for word in pattern.fillers(sentence, ZONE):
                clause = replace(clause, zone=self._zone(word))
            for word in pattern.fillers(sentence, DISTANCE):
                clause = replace(clause, distance=_distance(word))
            for word in pattern.fillers(sentence, INTENTION):
                clause = replace(clause, intention=_intention(word, self.intentions))
            return [Beat((clause,))]
        parameters = [word.key for word in pattern.fillers(pattern.meaning.heading, PLAYER)]
        given = dict(zip(parameters, players, strict=True))
        return [
            replace(
                beat, clauses=tuple(replace(c, roles=tuple(given[r] for r in c.roles)) for c in beat.clauses)
            )
            for beat in home.expansion(pattern.meaning, using)
        ]

    def _zone(self, name: Word) -> Zone:
        for group in ([self], *self.outer):
            zones = {scope.zones[name.key] for scope in group if name.key in scope.zones}
            if len(zones) > 1:
                raise name.place.error(f"other files define the zone `{name.text}` in different ways")
            if zones:
                return zones.pop()
        known = [zone for scope in self._visible() for zone in scope.zones]
        raise name.place.error(f"the zone `{name.text}` is not defined{did_you_mean(name.key, known)}")


def stages(definition: Definition) -> list[tuple[list[Sentence], float | None]]:
    """A body cut at each `then`, with each part's time limit."""
    found: list[tuple[list[Sentence], float | None]] = []
    for sentence in definition.body:
        if sentence[0].key == "then" and len(sentence) > 1:
            if not found:
                raise sentence[0].place.error("`then` needs a line before it")
            last = sentence[-1]
            timed = len(sentence) > 3 and sentence[-2].key == "within" and isinstance(last, Quantity)
            found.append(([sentence[1:-2]], seconds(last)) if timed else ([sentence[1:]], None))
        elif found:
            found[-1][0].append(sentence)
        else:
            found.append(([sentence], None))
    return found


def seconds(word: Word) -> float:
    if not isinstance(word, Quantity) or word.unit != "s":
        raise word.place.error(f"`{word.text}` is not a time; write it like `2 s`")
    return word.amount


def _role(word: Word, roles: Mapping[str, str]) -> str:
    if word.key not in roles:
        raise word.place.error(f"role `{word.text}` is not declared{did_you_mean(word.key, roles)}")
    return roles[word.key]


def _distance(word: Word) -> Distance:
    if not isinstance(word, Quantity) or word.unit == "s":
        raise word.place.error(f"`{word.text}` is not a distance; write it like `3 m` or `5%`")
    return Distance(word.amount, of_pitch=word.unit == "%")


def _intention(word: Word, known: Sequence[str]) -> str:
    if word.key not in known:
        raise word.place.error(f"`{word.text}` is not an intention{did_you_mean(word.key, known)}")
    return word.key
