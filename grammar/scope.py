"""The words that one file can use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grammar.patterns import Pattern, keyed
from grammar.syntax import Item, Sentence, Word, place_of, spell


@dataclass(frozen=True)
class Reading:
    """A sentence as one of the known ones."""

    pattern: Pattern
    fillers: list[Sentence]
    home: "Scope"  # where the pattern was defined
    sentence: Sentence


@dataclass(eq=False)
class Scope:
    """A word is looked for in the file itself, then in each of the `outer` groups of files in turn."""

    file: str
    measures: Sequence[Pattern]
    outer: list[list["Scope"]] = field(default_factory=list)
    places: dict[str, Item] = field(default_factory=dict)  # zones and spots
    intentions: set[str] = field(default_factory=set)
    _patterns: dict[str, list[Pattern]] = field(default_factory=lambda: defaultdict(list))

    def learn(self, pattern: Pattern) -> None:
        # Filed under its rarest word, so that a sentence is tried against few patterns.
        word = min(sorted(pattern.words), key=lambda word: (len(self._patterns[word]), -len(word)))
        self._patterns[word].append(pattern)

    def has(self, pattern: Pattern) -> bool:
        """Whether this file, or the language itself, has a sentence of that shape."""
        scopes = (self, *(self.outer[-1] if self.outer else ()))
        known = (each for scope in scopes for word in pattern.words for each in scope._patterns.get(word, ()))
        return any(each.shape == pattern.shape for each in known)

    @property
    def patterns(self) -> list[Pattern]:
        return [pattern for patterns in self._patterns.values() for pattern in patterns]

    @cached_property
    def groups(self) -> list[list["Scope"]]:
        """Each scope once, in the nearest group that has it."""
        seen: set[Scope] = set()
        groups = []
        for group in ([self], *self.outer):
            groups.append([scope for scope in group if scope not in seen])
            seen.update(group)
        return groups

    @property
    def visible(self) -> Iterator["Scope"]:
        return (scope for group in self.groups for scope in group)

    def read(self, sentence: Sentence) -> Reading | None:
        """By the pattern with the most words of its own, and of those the nearest."""
        keys = set(keyed(sentence))
        found: dict[tuple[int, int], list[Reading]] = defaultdict(list)
        for distance, group in enumerate(self.groups):
            for scope in (scope for scope in group if scope._patterns):
                for pattern in (p for key in keys for p in scope._patterns.get(key, ()) if p.words <= keys):
                    if (fillers := pattern.fill(sentence, self.measures)) is not None:
                        rank = len(pattern.slots) - len(pattern.parts), distance
                        found[rank].append(Reading(pattern, fillers, scope, sentence))
        best, *rivals = found[min(found)] if found else [None]
        if best and rivals and rivals[0]:
            files = " and ".join(sorted({best.home.file, rivals[0].home.file}))
            raise place_of(sentence).error(f"`{spell(sentence)}` fits more than one definition, in {files}")
        return best

    def place(self, name: Word) -> tuple[Item, "Scope"] | None:
        for group in self.groups:
            found = [(scope.places[name.key], scope) for scope in group if name.key in scope.places]
            if len({keyed(item.words) for item, _ in found}) > 1:
                files = " and ".join(scope.file for _, scope in found[:2])
                raise name.place.error(f"`{name.text}` is defined in different ways, in {files}")
            if found:
                return found[0]
        return None
