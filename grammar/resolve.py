"""Check parsed files and turn them into plays."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.errors import did_you_mean
from engine.vocabulary import Opening
from grammar.patterns import BUILT_IN, PLAYER, Pattern
from grammar.plays import PLACEHOLDER, Play, Playbook, Step, Zone
from grammar.scope import Scope, seconds, stages
from grammar.syntax import Definition, PlayDefinition, PlayFile, Sentence, Word, ZoneDefinition, spell

MAX_ROLES = 11
MAX_STEPS = 32
SITUATIONS = [opening.value for opening in Opening if opening is not Opening.TURNOVER]


def resolve(groups: Sequence[Sequence[PlayFile]], intentions: Sequence[str]) -> list[Playbook]:
    """A playbook for each group of files. A file can use the words of its group and of those before."""
    earlier: list[list[Scope]] = []
    playbooks = []
    for files in groups:
        _refuse_repeats("play", (play.name for file in files for play in file.plays))
        scopes = {file: Scope(_zones(file.zones), intentions) for file in files}
        earlier = [list(scopes.values()), *earlier]
        for scope in scopes.values():
            scope.outer = earlier
        _learn_patterns({definition: scopes[file] for file in files for definition in file.definitions})
        for file, scope in scopes.items():
            for definition in file.definitions:
                scope.expansion(definition)  # so that a mistake shows even where nothing uses it yet
        plays = tuple(_play(play, scopes[file]) for file in files for play in file.plays)
        playbooks.append(
            Playbook(plays, {name: zone for s in scopes.values() for name, zone in s.zones.items()})
        )
    return playbooks


def _refuse_repeats(kind: str, names: Iterable[Word]) -> None:
    seen: dict[str, Word] = {}
    for name in names:
        first = seen.setdefault(name.key, name)
        if first is not name:
            where = f"{first.place.path.name}, line {first.place.line}"
            raise name.place.error(f"there is already a {kind} `{first.text}` ({where})")


def _zones(definitions: Sequence[ZoneDefinition]) -> dict[str, Zone]:
    _refuse_repeats("zone", (definition.name for definition in definitions))
    for definition in definitions:
        _refuse_repeats("range for", (extent.axis for extent in definition.extents))
        for extent in definition.extents:
            if not extent.low < extent.high <= 100:
                raise extent.axis.place.error("a range must run upwards, within 0%..100%")
    return {
        definition.name.key: Zone(**{e.axis.key: (e.low / 100, e.high / 100) for e in definition.extents})
        for definition in definitions
    }


def _learn_patterns(pending: dict[Definition, Scope]) -> None:
    """Find which words of each heading stand for players: those that its body uses as players."""
    while pending:
        ready = [d for d, scope in pending.items() if all(scope.fitting(line) for line in _lines(d))]
        if not ready:
            _refuse_stuck(pending)
        for definition in ready:
            scope = pending.pop(definition)
            players = {
                w.key for line in _lines(definition) for w in scope.fitting(line)[0][0].fillers(line, PLAYER)
            }
            parts = tuple(PLAYER if word.key in players else word.key for word in definition.heading)
            place, name = definition.heading[0].place, spell(definition.heading)
            if set(parts) == {PLAYER}:
                raise place.error(f"`{name}` needs a word of its own besides the players")
            _refuse_repeats("player", (word for word in definition.heading if word.key in players))
            if any(pattern.parts == parts for pattern in (*BUILT_IN, *scope.patterns)):
                raise place.error(f"`{name}` is already defined")
            scope.patterns.append(Pattern(parts, definition))


def _lines(definition: Definition) -> list[Sentence]:
    return [sentence for sentences, _ in stages(definition) for sentence in sentences]


def _refuse_stuck(pending: dict[Definition, Scope]) -> None:
    """Name a line that no definition could explain; if there is none, they wait on each other."""
    language = {part for pattern in BUILT_IN for part in pattern.parts}
    for definition, scope in pending.items():
        heading = {word.key for word in definition.heading}
        for line in _lines(definition):
            awaited = any(
                len(other.heading) == len(line)
                and any(
                    a.key == b.key not in language
                    for a, b in zip(other.heading[1:-1], line[1:-1], strict=True)
                )
                for other in pending
            ) or any(other.heading[1:] and spell(other.heading[1:]) == spell(line[1:]) for other in pending)
            if not awaited:
                scope.refuse_unknown(line, {line[0].key, line[-1].key} & heading)
    first = next(iter(pending)).heading
    raise first[0].place.error(f"`{spell(first)}` is defined in terms of itself, or of a definition that is")


def _play(definition: PlayDefinition, scope: Scope) -> Play:
    name = definition.name
    _refuse_repeats("role", definition.roles)
    _refuse_repeats("step", (step.name for step in definition.steps))
    if len(definition.roles) > MAX_ROLES or len(definition.steps) > MAX_STEPS:
        raise name.place.error(f"a play can have at most {MAX_ROLES} roles and {MAX_STEPS} steps")
    if all(step.optional for step in definition.steps):
        raise name.place.error(f"`{name.text}` needs a step that is not `maybe`")
    if within := definition.steps[0].within:
        raise within.place.error("the first step has no step before it for `within` to run from")
    for word in definition.when:
        if word.key not in SITUATIONS:
            hint = did_you_mean(word.key, SITUATIONS) or f"; it takes {', '.join(SITUATIONS)}"
            raise word.place.error(f"`when` does not know `{word.text}`{hint}")
    roles = {role.key: role.text for role in definition.roles}
    steps = []
    for step in definition.steps:
        first, *rest = scope.together(step.body, roles)
        limit = seconds(step.within) if step.within else None
        steps.append(Step(step.name.text, step.optional, (replace(first, within=limit), *rest)))
    used = {role for step in steps for beat in step.beats for clause in beat.clauses for role in clause.roles}
    for role in definition.roles:
        if role.text not in used:
            raise role.place.error(f"role `{role.text}` is not used in any step")
    return Play(
        name=name.text,
        title=(definition.title and definition.title.text) or name.text.replace("_", " ").capitalize(),
        roles=tuple(roles.values()),
        when=frozenset(Opening(word.key) for word in definition.when),
        steps=tuple(steps),
        say=_say(definition.say, roles),
    )


def _say(lines: Sequence[Word], roles: dict[str, str]) -> str | None:
    if not lines:
        return None
    if len(lines) > 1:
        raise lines[1].place.error("a play can have only one `say`")
    for name in PLACEHOLDER.findall(lines[0].text):
        if name.casefold() not in roles:
            raise lines[0].place.error(f"role `{name}` is not declared{did_you_mean(name.casefold(), roles)}")
    return PLACEHOLDER.sub(lambda found: f"{{{roles[found[1].casefold()]}}}", lines[0].text)
