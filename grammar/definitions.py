"""Learn the files' own words: zones, spots, conditions, skills, tactics and intentions."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from engine.vocabulary import INTENTION_WORDS
from grammar.clauses import Role, Zone, parts_of
from grammar.expansion import Expansion
from grammar.mistakes import MistakeError, Mistakes
from grammar.patterns import PLACE, RESERVED, Pattern
from grammar.plays import Beat
from grammar.scope import Scope
from grammar.syntax import Item, PlayFile, Word, place_of, spell
from grammar.values import MAX_NESTING, Setting, limited

DEFINITIONS = ("condition", "skill", "tactic", "intention")


def note_repeats(kind: str, names: Iterable[Word], mistakes: Mistakes) -> None:
    seen: dict[str, Word] = {}
    for name in names:
        first = seen.setdefault(name.key, name)
        if first is not name:
            file = "" if first.place.file == name.place.file else f"{first.place.file}, "
            mistakes.add(
                name.place, f"there is already a {kind} `{first.text}` ({file}line {first.place.line})"
            )


def learn_places(scopes: Mapping[PlayFile, Scope], mistakes: Mistakes) -> dict[str, Zone]:
    """Every zone that needs no player to say where it is."""
    for file, scope in scopes.items():
        items = file.of_kind("zone", "spot")
        note_repeats("zone or spot", (item.name for item in items), mistakes)
        scope.places = {item.name.key: item for item in reversed(items)}
    zones = {}
    for file, scope in scopes.items():
        for item in file.of_kind("zone", "spot"):
            with mistakes.noting(), limited(item.name.place):
                place = Setting(scope).within(item, scope).named_place(item)
                if isinstance(place, tuple) and not any(isinstance(part, Role) for part in parts_of(place)):
                    zones[item.name.key] = place
    return zones


def learn_definitions(
    scopes: Mapping[PlayFile, Scope], tagged: Collection[str], mistakes: Mistakes
) -> set[Item]:
    """Those that have no mistake. `tagged` are the model's intention words, which need no definition."""
    homes = {}
    for file, scope in scopes.items():
        for item in file.of_kind(*DEFINITIONS):
            if item.keyword.key == "intention":
                _learn_intention(item, scope, mistakes)
            if item.body is not None and (
                item.keyword.key != "intention" or item.words[-1].key not in tagged
            ):
                homes[item] = scope
    # A heading's slots are the words that its body uses as players, places, zones or distances. So a
    # definition can be learnt only after those that it uses.
    slots: dict[Item, dict[str, str | None]] = {}
    for _ in range(MAX_NESTING):
        for item in (item for item in homes if item not in slots):
            with suppress(MistakeError):
                learning = _open_words(item)
                _write_out(item, homes[item], learning)
                slots[item] = _learn(item, homes[item], learning, mistakes)
    for item in [item for item in homes if item not in slots]:
        slots[item] = _learn(item, homes[item], _guess(item, homes[item]), mistakes)
    sound = set()
    for item, scope in homes.items():
        with mistakes.noting():
            _check_kind(
                item, _write_out(item, scope, {key: slot for key, slot in slots[item].items() if slot})
            )
            sound.add(item)
    return sound


def _learn_intention(item: Item, scope: Scope, mistakes: Mistakes) -> None:
    word = item.words[-1]
    if word.key in INTENTION_WORDS or word.key in scope.intentions:
        mistakes.add(word.place, f"there is already an intention `{word.text}`")
    scope.intentions.add(word.key)


def _open_words(item: Item) -> dict[str, str | None]:
    return dict.fromkeys(word.key for word in item.words)


def _write_out(item: Item, scope: Scope, learning: dict[str, str | None]) -> list[Beat]:
    if not item.body:
        raise item.keyword.place.error(f"this {item.keyword.key} needs an indented sentence under it")
    setting = replace(Setting(scope).within(item, scope), learning=learning)
    with limited(place_of(item.words)):
        return Expansion(setting).block(item.body)


def _guess(item: Item, scope: Scope) -> dict[str, str | None]:
    """The slots of a faulty definition, so that its uses are not reported as well."""
    learning = _open_words(item)
    with suppress(MistakeError):
        _write_out(item, scope, learning)
    first, last = item.words[0], item.words[-1]
    ends = {word.key for line in item.body or () for word in (line[0], line[-1])}
    is_object = (
        len(item.words) > 2 and item.words[-2].key != "is" and (last.key in ends or len(last.key) == 1)
    )
    for word in (first, last)[: 1 + (is_object and item.keyword.key != "intention")]:
        learning[word.key] = learning[word.key] or PLACE
    return learning


def _learn(
    item: Item, scope: Scope, slots: dict[str, str | None], mistakes: Mistakes
) -> dict[str, str | None]:
    pattern = Pattern(tuple(slots[word.key] or word.key for word in item.words), item)
    place, name = place_of(item.words), spell(item.words)
    note_repeats("player", (word for word in item.words if slots[word.key]), mistakes)
    if not pattern.words - RESERVED:
        mistakes.add(place, f"`{name}` needs a word of its own besides the players")
    elif scope.has(pattern):
        mistakes.add(place, f"`{name}` is already defined")
    else:
        scope.learn(pattern)
    return slots


def _check_kind(item: Item, beats: list[Beat]) -> None:
    kind, place, name = item.keyword.key, place_of(item.words), spell(item.words)
    if kind != "tactic" and len(beats) > 1:
        raise place.error(f"`{name}` has parts that follow each other, so it must be a tactic")
    if kind in ("condition", "intention") and beats[0].events:
        raise place.error(f"`{name}` says what is done with the ball, so it must be a skill or a tactic")
