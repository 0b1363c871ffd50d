"""What players and teams are called, as a text goes on."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from engine.match import CLUB, Match
from explain.prose.phrasebook import phrase

PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "dos", "del", "la", "le", "ter", "ten", "al", "el"}
SUFFIXES = {"jr", "jr.", "junior", "júnior", "sr", "ii", "iii"}


@lru_cache(maxsize=1024)
def surname(name: str) -> str:
    """The whole name, if it does not look like a person's."""
    first, *rest = name.split() or [name]
    is_personal = all(word[0].isupper() or word in PARTICLES for word in (first[:1] or "-", *rest))
    if not rest or not is_personal or rest[-1].lower() in SUFFIXES or any(map(str.isdigit, name)):
        return name
    start = next((index for index, word in enumerate(rest) if word.lower() in PARTICLES), len(rest) - 1)
    return " ".join(rest[start:]) if len(rest[-1]) > 2 else name


@dataclass
class Names:
    match: Match
    familiar: int | None  # its numbers stand alone while it attacks
    bench: int | None
    attacking: int | None
    _teams: set[int] = field(default_factory=set)
    _mentioned: set[int] = field(default_factory=set)

    @cached_property
    def _surnames(self) -> Counter[str]:
        return Counter(surname(player.name) for player in self.match.players if player.name)

    def team(self, team: int, case: str) -> str:
        """`case` is empty, `s` (possessive) or `o` (object), or after a mention `they` or `theys`."""
        if team == self.bench:
            return phrase("name", f"we{case.removeprefix('they')}")
        if case.startswith("they"):
            return phrase("name", case)
        name = CLUB.sub("", self.match.teams[team]) if team in self._teams else self.match.teams[team]
        self._teams.add(team)
        return name + "'s" * (case == "s")

    def player(self, index: int, in_full: bool = False, is_scorer: bool = False) -> str:
        who, is_new = self.match.players[index], index not in self._mentioned
        self._mentioned.add(index)
        if who.name:
            short = surname(who.name)
            return who.name if is_new or self._surnames[short] > 1 else short
        if not who.identified:
            is_alone = not any(
                self.match.players[other].team == who.team for other in self._mentioned - {index}
            )
            role = "keeper" if who.keeper else "attacker" if who.team == self.attacking else "defender"
            form = "first_attacker" if role == "attacker" and is_alone else role
            form = "scorer" if is_scorer else form if is_new else f"same_{role}"
            return phrase("name", form).format(id=who.id, team=self.team(who.team, "s"))
        if not who.id.isdigit() or (who.team == self.familiar == self.attacking and not in_full):
            return who.id
        return (
            f"{self.match.teams[who.team] if self.bench is None else self.team(who.team, 'theys')} {who.id}"
        )

    def is_proper(self, text: str) -> bool:
        """Whether it begins with a name that must keep its letter case, as a plain word need not."""
        names = (*self.match.teams, *(player.label for player in self.match.players))
        return any(
            text.startswith(name) and not text[len(name) :][:1].isalpha()
            for name in names
            if not (name.isalpha() and name.islower())
        )
