"""The language's reference, made from the vocabulary and from a playbook's files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.league import LEAGUES
from engine.sentences import RELATIONS, Direction, Ending, Event, Landmark, Measure, Phrase, Somebody, State
from engine.situation.lineups import FORMATION_NAMES, POSITIONS
from engine.vocabulary import INTENTIONS, SITUATIONS, Phase
from explain.authoring_results import Entry, Section
from grammar.composition import FAMILIES
from grammar.definitions import DEFINITIONS
from grammar.extensions import extensions
from grammar.plays import Playbook
from grammar.syntax import Item, PlayFile, spell


def sections(playbook: Playbook) -> Iterator[Section]:
    yield _phrases("Events", "Things done with the ball. They give a step its time.", Event)
    yield _phrases("States", "How things stand. Forward, left and right are as we see the pitch.", State)
    yield _phrases("Measures", "For `is above` and `is below`.", Measure)
    yield _phrases("Players", "A PLAYER is a role, or one of these.", Somebody)
    yield _phrases("Places", "A PLACE is a player, a spot, or one of these.", Landmark)
    choices: dict[str, Iterable[str]] = {
        "RELATION": RELATIONS,
        "DIRECTION": Direction,
        "PHASE": Phase,
        "FORMATION": (name.replace(" ", "_") for name in FORMATION_NAMES),
        "POSITION": POSITIONS,
        "when": (*SITUATIONS, "attacking", "defending"),
        "leagues": dict.fromkeys((*LEAGUES, *FAMILIES)),
    }
    listed = (Entry(slot, ", ".join(f"`{word}`" for word in words)) for slot, words in choices.items())
    yield Section("Choices", "", tuple(listed))
    yield Section(
        "Intentions", "For `tries to`.", tuple(Entry(i.word, i.phrase.capitalize()) for i in INTENTIONS)
    )
    yield _phrases("How a play ended", "A sighting's `ended`.", Ending)
    if added := extensions():
        yield Section("From Python", "", tuple(Entry(_shape(each.phrase), each.meaning) for each in added))
    titles = {play.name: f"{play.title}. {play.about}".strip() for play in playbook.plays}
    for file in playbook.files:
        if entries := tuple(_entries(file, titles)):
            yield Section(Path(file.name).stem.replace("_", " ").capitalize(), file.description, entries)


def _shape(phrase: str) -> str:
    return " ".join(part.strip("{}").upper() if part.startswith("{") else part for part in phrase.split())


def _phrases(title: str, about: str, phrases: Iterable[Phrase]) -> Section:
    return Section(title, about, tuple(Entry(_shape(phrase), phrase.meaning) for phrase in phrases))


def _entries(file: PlayFile, titles: dict[str, str]) -> Iterator[Entry]:
    for item in file.of_kind("zone", "spot"):
        yield Entry(
            item.name.text,
            f"`{spell(item.words[1:])}`" + (f". {item.description}" if item.description else ""),
        )
    for item in file.of_kind(*DEFINITIONS):
        yield Entry(spell(item.words), item.description or _body(item))
    yield from (
        Entry(item.name.text, titles[item.name.text])
        for item in file.of_kind("play")
        if item.name.text in titles
    )


def _body(item: Item) -> str:
    return "; ".join(f"`{spell(sentence)}`" for sentence in item.body or ()) or (
        item.text.text if item.text else ""
    )
