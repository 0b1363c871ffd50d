"""The shapes of sentences: fixed words, with slots between them."""

from dataclasses import dataclass
from difflib import get_close_matches

from engine.vocabulary import Event, State
from grammar.syntax import Definition, Quantity, Sentence, Word

PLAYER, ZONE, DISTANCE, INTENTION = "{player}", "{zone}", "{distance}", "{intention}"
EXAMPLES = {PLAYER: "ROLE", ZONE: "ZONE", DISTANCE: "N m", INTENTION: "INTENTION"}


@dataclass(frozen=True)
class Pattern:
    parts: tuple[str, ...]
    meaning: Event | State | Definition

    def fits(self, sentence: Sentence) -> bool:
        return len(sentence) == len(self.parts) and all(
            isinstance(word, Quantity) == (part == DISTANCE) and (part in EXAMPLES or part == word.key)
            for part, word in zip(self.parts, sentence, strict=True)
        )

    def fillers(self, sentence: Sentence, slot: str) -> list[Word]:
        return [word for part, word in zip(self.parts, sentence, strict=True) if part == slot]


BUILT_IN = tuple(Pattern(tuple(sentence.split()), sentence) for sentence in (*Event, *State))


def nearest_pattern(sentence: Sentence, patterns: list[Pattern], players: set[str]) -> str:
    """A clause to end a message with, naming the known sentence that was probably meant."""
    typed = " ".join(EXAMPLES[PLAYER] if word.key in players else word.key for word in sentence)
    known = [" ".join(EXAMPLES.get(part, part) for part in pattern.parts) for pattern in patterns]
    close = get_close_matches(typed, known, n=1)
    return f"; did you mean `{close[0]}`?" if close else ""
