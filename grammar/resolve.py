"""Check parsed files and turn them into a playbook."""

from collections.abc import Collection, Mapping, Sequence

from engine.errors import PlayscribeError
from engine.sentences import State
from engine.vocabulary import INTENTION_WORDS
from grammar.composition import Composition
from grammar.definitions import learn_definitions, learn_places, note_repeats
from grammar.extensions import extensions
from grammar.mistakes import Mistakes
from grammar.patterns import MEASURES, SENTENCES, patterns_of
from grammar.plays import Play, Playbook
from grammar.scope import Scope
from grammar.syntax import PlayFile, PlayItem

Groups = Sequence[Sequence[PlayFile]]


def resolve(
    sees: Mapping[PlayFile, Groups], playing: Groups, tagged: Collection[str] | None, mistakes: Mistakes
) -> Playbook:
    """Each file `sees` the words of some groups of files, nearest first.

    The plays are those of `playing`, where one replaces an earlier group's of the same name. `tagged` are the
    model's intention words; with no model, any that a file declares will do.
    """
    language = _language(tagged or INTENTION_WORDS)
    scopes = {file: Scope(file.name, language.measures) for file in sees}
    for file, groups in sees.items():
        wordy = [[scopes[other] for other in group if other.has_words] for group in groups]
        scopes[file].outer = [*wordy, [language]]
    zones = learn_places(scopes, mistakes)
    sound = learn_definitions(scopes, language.intentions, mistakes)
    plays: dict[str, Play] = {}
    for group in playing:
        items = [(item, file) for file in group for item in file.items if isinstance(item, PlayItem)]
        note_repeats("play", (item.name for item, _ in items), mistakes)
        plays |= {
            item.name.key: Composition(item, scopes[file], sound, mistakes).play() for item, file in items
        }
    if tagged is not None:
        _note_untagged(plays.values(), tagged, mistakes)
    declared = (item for file in sees for item in file.of_kind("intention"))
    phrases = {item.words[-1].key: item.text.text for item in declared if item.text}
    return Playbook(tuple(plays.values()), zones, phrases, tuple(sees))


def _language(intentions: Collection[str]) -> Scope:
    measures = [*MEASURES, *patterns_of(each for each in extensions() if each.is_measure)]
    language = Scope("the language", measures, intentions=set(intentions))
    for pattern in (*SENTENCES, *patterns_of(each for each in extensions() if not each.is_measure)):
        if language.has(pattern):
            raise PlayscribeError(f"a Python function adds `{pattern}`, which is already a sentence")
        language.learn(pattern)
    return language


def _note_untagged(plays: Collection[Play], tagged: Collection[str], mistakes: Mistakes) -> None:
    for clause in (clause for play in plays for clause in play.clauses):
        for word in {fact.arguments[1] for fact in clause.facts if fact.phrase is State.TRIES_TO} - {*tagged}:
            cure = "give --model one that was trained on it, or define it in sentences"
            mistakes.add(clause.place, f"this model does not tag `{word}`; {cure}")
