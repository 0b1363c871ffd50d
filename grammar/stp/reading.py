"""The lines of a `.ply` file, sorted by what they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.errors import PlayscribeError

NUMBER = re.compile(r"[-+]?(\d{1,9}(\.\d*)?|\.\d+)")
MAX_ROLES = 11
MAX_TACTICS = 32


@dataclass(frozen=True)
class Line:
    number: int
    text: str

    @property
    def words(self) -> list[str]:
        """Braces only group, and what they group is known from the first word."""
        return re.sub(r"[{},]", " ", self.text).replace("! ", "!").split()

    def predicates(self, skip: int) -> Iterator[tuple[str, float | None]]:
        """Each with the figure that follows it, if one does."""
        words = self.words[skip:]
        for word, following in zip(words, [*words[1:], ""], strict=False):
            if not NUMBER.fullmatch(word):
                yield word, float(following) if NUMBER.fullmatch(following) else None


@dataclass
class StpPlay:
    title: str
    applicable: list[Line] = field(default_factory=list)
    endings: list[Line] = field(default_factory=list)
    opponents: list[Line] = field(default_factory=list)
    roles: list[list[Line]] = field(default_factory=list)
    others: list[Line] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    timeout: float | None = None


def read_play(text: str, file: str) -> StpPlay:
    written = [row.partition("#") for row in text.split("\n")]
    lines = [
        line for n, (code, _, _) in enumerate(written, 1) if (line := Line(n, " ".join(code.split()))).words
    ]
    if not lines or lines[0].words[0].upper() != "PLAY":
        raise PlayscribeError(
            f"{file}, line {lines[0].number if lines else 1}: an STP play begins with `PLAY`"
        )
    play = StpPlay(
        lines[0].text[len("PLAY") :].strip(), comments=[c.strip() for _, _, c in written if c.strip()]
    )
    kinds = {"APPLICABLE": play.applicable, "DONE": play.endings, "OROLE": play.opponents}
    for line in lines[1:]:
        keyword, *rest = line.words
        keyword, where = keyword.upper(), f"{file}, line {line.number}"
        if keyword == "PLAY":
            raise PlayscribeError(f"{where}: a .ply file holds one play; give this one a file of its own")
        if keyword == "ROLE":
            play.roles.append([])
        elif keyword == "TIMEOUT":
            if len(rest) != 1 or not NUMBER.fullmatch(rest[0]) or float(rest[0]) >= 1e6:
                raise PlayscribeError(f"{where}: `TIMEOUT` takes a number of seconds")
            play.timeout = round(float(rest[0]), 2)
        elif keyword in kinds:
            kinds[keyword].append(line)
        elif keyword != "NONE":
            (play.roles[-1] if play.roles else play.others).append(line)
        if (
            max(len(play.roles), len(play.opponents)) > MAX_ROLES
            or len(play.roles and play.roles[-1]) > MAX_TACTICS
        ):
            raise PlayscribeError(
                f"{where}: a play can have {MAX_ROLES} roles, each of {MAX_TACTICS} tactics"
            )
    if not play.roles:
        raise PlayscribeError(f"{file}: the play has no `ROLE`")
    return play
