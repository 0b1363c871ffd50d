"""From a play as it was written to a `Play`."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from math import prod

from engine.errors import did_you_mean
from engine.sentences import Ending
from engine.vocabulary import SITUATIONS, Opening
from grammar.clauses import OURS, THEIRS, Clause, Role, Timed, Timing
from grammar.definitions import note_repeats
from grammar.expansion import Expansion
from grammar.feasibility import contradictions, is_non_event, out_of_turn
from grammar.mistakes import Mistakes
from grammar.patterns import RESERVED, keyed
from grammar.plays import PLACEHOLDER, TEAM, Beat, Play, Stage, Step
from grammar.scope import Scope
from grammar.syntax import Item, PlayItem, Sentence, StepItem, Word, key_of, place_of
from grammar.values import Setting, choose, limited, seconds

MAX_ROLES = 11  # of each team
MAX_STEPS = 32
MAX_REPEATS = 12
MAX_WAYS = 256  # of running a play, by its optional, alternative and repeated steps
OTHER_NAMES = {
    "kick_in": "throw_in",
    "corner_kick": "corner",
    "kickoff": "kick_off",
    "drop_ball": "dropped_ball",
}
FAMILIES = {"ssl": ("ssl-a", "ssl-b"), "msl": ("msl", "msl-2016")}
ENDINGS = {
    "succeeds": Ending.SUCCEEDED,
    "fails": Ending.FAILED,
    "aborts": Ending.ABORTED,
    "completes": Ending.COMPLETED,
}


@dataclass(frozen=True)
class Composition:
    item: PlayItem
    scope: Scope
    sound: Collection[Item]
    mistakes: Mistakes

    def play(self) -> Play:
        item = self.item
        for keyword in ("about", "say", "timeout", "picture"):
            for repeated in item.lines(keyword)[1:]:
                self.mistakes.add(repeated.keyword.place, f"a play can have only one `{keyword}`")
        defending, when = self._situation()
        play = Play(
            name=item.name.text,
            title=(item.text and item.text.text.strip()) or item.name.text.replace("_", " ").capitalize(),
            about="".join(line.text.text for line in item.lines("about") if line.text),
            roles=tuple(self._setting.names.values()),
            leagues=tuple(self._leagues()),
            defending=bool(defending),
            when=when,
            entry=tuple(self._entry()),
            stages=self._stages(),
            timeout=self._time(item.lines("timeout")),
            endings=tuple(self._endings()),
            say=self._say(),
        )
        if defending is None and out_of_turn(play) and not out_of_turn(replace(play, defending=True)):
            play = replace(play, defending=True)
        for place, reason in (*out_of_turn(play), *contradictions(play)):
            self.mistakes.add(place, f"this can never hold: {reason}")
        self._note_unused_roles()
        return play

    @cached_property
    def _declared(self) -> list[tuple[Word, int]]:
        lines = self.item.lines("roles", "opponents")
        return [
            (word, OURS if line.keyword.key == "roles" else THEIRS) for line in lines for word in line.words
        ]

    @cached_property
    def _setting(self) -> Setting:
        note_repeats("role", (word for word, _ in self._declared), self.mistakes)
        for word, _ in self._declared:
            if word.key in RESERVED or word.key in self.scope.places:
                kind = "word of the language" if word.key in RESERVED else "zone or spot"
                self.mistakes.add(word.place, f"`{word.text}` is a {kind}, so it cannot name a role")
        for side in (OURS, THEIRS):
            for word in [word for word, its in self._declared if its == side][MAX_ROLES:][:1]:
                self.mistakes.add(word.place, f"a play can have at most {MAX_ROLES} roles of each team")
        return Setting(self.scope, {word.key: Role(word.text, side) for word, side in self._declared})

    def _expansion(self) -> Expansion:
        return Expansion(replace(self._setting, uses=[]), self.sound)

    def _note_unused_roles(self) -> None:
        blocks = [line for part in self.item.lines("step", "picture") for line in part.body or ()]
        used = {
            word.key for line in (*blocks, *(part.words for part in self.item.lines("when"))) for word in line
        }
        misspelt = [word.key for line in blocks for word in line if word.place in self.mistakes]
        for word, _ in self._declared:
            if word.key not in used and not get_close_matches(word.key, misspelt):
                self.mistakes.add(word.place, f"role `{word.text}` is not used in any step")

    def _leagues(self) -> Iterator[str]:
        for word in (word for line in self.item.lines("leagues") for word in line.words):
            from engine.league import LEAGUES  # it imports numpy, which is a fifth of the time of `check`

            with self.mistakes.noting():
                name = choose(
                    word, list(dict.fromkeys([*LEAGUES, *FAMILIES])), f"`{word.text}` is no known league"
                )
                yield from FAMILIES.get(name, (name,))

    def _situation(self) -> tuple[bool | None, tuple[Opening, ...]]:
        """Whether the play defends, if its `when` lines say so, and how it can begin."""
        sides: set[bool] = set()
        openings: list[Opening] = []
        for line in (line.words for line in self.item.lines("when") if names_situations(line.words)):
            earlier = len(openings)
            for before, word in zip((None, *line), line, strict=False):
                theirs = before is not None and before.key == "their"
                if word.key in ("defending", "attacking"):
                    sides.add(word.key == "defending")
                elif word.key not in ("or", "our", "their"):
                    with self.mistakes.noting():
                        word = replace(word, text=OTHER_NAMES.get(word.key, word.text))
                        openings.append(
                            Opening(choose(word, SITUATIONS, f"`when` does not know `{word.text}`"))
                        )
                        sides |= {theirs} if theirs or openings[-1].is_restart else set()
            if len(sides) > 1:
                message = (
                    "a play begins with our ball or with theirs; for theirs, put `their` before each restart"
                )
                self.mistakes.add(place_of(line), message)
            elif 0 < earlier < len(openings):
                self.mistakes.add(place_of(line), "every `when` line must hold; join these with `or` in one")
        return (max(sides) if sides else None), tuple(dict.fromkeys(openings))

    def _entry(self) -> Iterator[Clause]:
        for line in self.item.lines("when"):
            if names_situations(line.words):
                continue
            keys = keyed(line.words)
            ends = {keys[0], keys[-1]} & {*SITUATIONS}
            if ends and {"and", "not"} & {*keys[:2], *keys[-2:]}:
                cure = (
                    "list the restarts that it may be"
                    if "not" in keys[:2]
                    else "give it a `when` line of its own"
                )
                self.mistakes.add(
                    place_of(line.words), f"a restart cannot be negated or joined by `and`; {cure}"
                )
            else:
                yield from self._states(line.words)
        for sentence in (sentence for part in self.item.lines("picture") for sentence in part.body or ()):
            for clause in self._states(sentence):
                yield replace(clause, formula=Timed(Timing.LATELY, clause.formula))

    def _states(self, sentence: Sentence) -> Iterator[Clause]:
        with self.mistakes.noting(), limited(place_of(sentence)):
            first, *rest = self._expansion().line(sentence)
            if rest or first.events:
                raise place_of(sentence).error(
                    "this says how things stand; what is done with the ball is a step"
                )
            yield from first.clauses

    def _endings(self) -> Iterator[tuple[Ending, Clause]]:
        for line in self.item.lines(*ENDINGS):
            with self.mistakes.noting(), limited(place_of(line.words)):
                clause = self._expansion().condition(line.words)
                if is_non_event(clause):
                    raise clause.place.error(
                        "this holds at once; say what does happen, as in `succeeds when a shoots`"
                    )
                yield ENDINGS[line.keyword.key], clause

    def _time(self, lines: list[Item]) -> float | None:
        with self.mistakes.noting():
            return seconds(lines[0].words[0]) if lines else None
        return None

    def _stages(self) -> tuple[Stage, ...]:
        items = [part for part in self.item.parts if isinstance(part, StepItem)]
        note_repeats("step", (item.name for item in items), self.mistakes)
        stages: list[Stage] = []
        above: dict[str, int] = {}
        for item in items[:MAX_STEPS]:
            prefix = item.prefix.key if item.prefix else ""
            if prefix == "or" and stages:
                earlier = {name: index for name, index in above.items() if index < len(stages) - 1}
                step = self._step(item, earlier, stages, stages[-1].steps[0])
                stages[-1] = replace(stages[-1], steps=(*stages[-1].steps, step))
            else:
                if item.prefix and prefix == "or":
                    self.mistakes.add(item.prefix.place, "`or` needs a step before it")
                stages.append(Stage((self._step(item, above, stages, None),), optional=prefix == "maybe"))
            above[item.name.key] = len(stages) - 1
        ways = prod(each.optional + sum(len(s.rounds) - s.least + 1 for s in each.steps) for each in stages)
        name = self.item.name
        if len(items) > MAX_STEPS or ways > MAX_WAYS:
            limits = f"{MAX_STEPS} steps, and {MAX_WAYS} ways through its `maybe`, `or` and `times`"
            self.mistakes.add(name.place, f"a play can have at most {limits}")
        elif all(stage.optional for stage in stages):
            self.mistakes.add(
                name.place, f"`{name.text}` needs a step{' that is not `maybe`' * bool(stages)}"
            )
        return tuple(stages)

    def _step(self, item: StepItem, above: dict[str, int], stages: list[Stage], first: Step | None) -> Step:
        """An alternative keeps the timing of the `first`, unless it has its own."""
        note_repeats("part", (modifier.keyword for modifier in item.modifiers), self.mistakes)
        given = {modifier.keyword.key: modifier for modifier in item.modifiers}
        step = Step(item.name.text, ())
        if first and not given.keys() & {"within", "after", "during"}:
            step = replace(step, within=first.within, after=first.after, during=first.during)
        most = 1
        for key, modifier in given.items():
            with self.mistakes.noting():
                if key == "times":
                    least, most = _repeats(modifier.words)
                    step = replace(step, least=least)
                elif key == "after":
                    step = replace(step, after=tuple(self._above(word, above) for word in modifier.words))
                elif key == "during":
                    step = replace(step, during=self._above(modifier.name, above))
                elif key == "for":
                    step = replace(step, lasts=seconds(modifier.name))
                else:
                    step = replace(step, within=seconds(modifier.name))
        step = replace(step, rounds=tuple(self._beats(item) for _ in range(most)))
        for key, complaint in _misuses(step, item, above, stages):
            self.mistakes.add(given.get(key, item).keyword.place, complaint)
        return step

    def _beats(self, item: StepItem) -> tuple[Beat, ...]:
        with self.mistakes.noting(), limited(item.name.place):
            return tuple(self._expansion().block(item.body or ()))
        return ()

    def _above(self, name: Word, above: dict[str, int]) -> int:
        if name.key in above:
            return above[name.key]
        if any(step.name.key == name.key for step in self.item.lines("step")):
            raise name.place.error(
                f"`{name.text}` must be a step above this one, or the order could be a cycle"
            )
        raise name.place.error(f"there is no step `{name.text}`{did_you_mean(name.key, above)}")

    def _say(self) -> str | None:
        text = next((line.text for line in self.item.lines("say")), None)
        if text is None or not text.text.strip():
            return None
        roles = {TEAM: TEAM} | {key: role.name for key, role in self._setting.names.items()}
        for found in PLACEHOLDER.finditer(text.text):
            if key_of(found[1]) not in roles:
                place = replace(
                    text.place, column=text.place.column + found.start(1) + 1, length=len(found[1])
                )
                self.mistakes.add(
                    place, f"role `{found[1]}` is not declared{did_you_mean(key_of(found[1]), roles)}"
                )
        return PLACEHOLDER.sub(lambda found: f"{{{roles.get(key_of(found[1]))}}}", text.text.strip())


def names_situations(line: Sentence) -> bool:
    """Whether it is single words joined by `or`, and so not a sentence."""
    keys = [key for key in keyed(line) if key not in ("our", "their")]
    return len(keys) % 2 == 1 and set(keys[1::2]) <= {"or"}


def _repeats(words: Sentence) -> tuple[int, int]:
    least, most = float(words[0].text), float(words[-1].text)
    if not (least.is_integer() and most.is_integer() and 1 <= least <= most <= MAX_REPEATS):
        raise place_of(words).error(
            f"a step can come 1 to {MAX_REPEATS} times, like `2..4 times`; for 0, add `maybe`"
        )
    return int(least), int(most)


def _misuses(
    step: Step, item: StepItem, above: dict[str, int], stages: list[Stage]
) -> Iterator[tuple[str, str]]:
    beats = step.rounds[0]
    if step.within is not None and not above and len(step.rounds) == 1:
        yield "within", "the first step has no step before it for `within` to run from"
    if step.lasts and (len(beats) > 1 or any(beat.events for beat in beats)):
        yield "for", "`for` says how long states hold, and this step has something done with the ball"
    if beats and not step.lasts and len(beats) == 1 and all(map(is_non_event, beats[0].clauses)):
        yield "for", "this step only says what does not happen, so it needs a length, like `for 3 s`"
    if len(step.rounds) > 1 and beats and not any(beat.events for beat in beats):
        yield "times", "`times` repeats something done with the ball; for states, use `for`"
    if step.during is not None and step.after is not None:
        yield "during", "a step comes `after` others or `during` one, not both"
    is_optional = (
        stages[-1].optional if item.prefix and item.prefix.key == "or" and stages else bool(item.prefix)
    )
    if step.during is not None and stages[step.during].optional and not is_optional:
        yield "during", "this step is required, so it cannot come `during` one that is `maybe`"
