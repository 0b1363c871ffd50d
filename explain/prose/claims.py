"""The content of a text, as data. Every word that says something comes from a claim that can be checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

FRAME = "sentence"  # the kind that only joins others


@dataclass(frozen=True)
class Claim:
    """The phrasebook words it by its `kind` and `form`, from its players, figures and parts alone."""

    kind: str
    form: str
    team: int  # whom it is about or, for a place or a side, who sees it so
    start: int
    end: int
    players: Mapping[str, int] = field(default_factory=dict)
    figures: Mapping[str, float | str] = field(default_factory=dict)
    parts: Mapping[str, "Claim | None"] = field(default_factory=dict)
    wording: str = ""  # a play's own, in place of the phrasebook's

    @property
    def evidence(self) -> Iterator["Claim"]:
        if self.kind != FRAME:
            yield self
        for part in filter(None, self.parts.values()):
            yield from part.evidence


def joined(form: str, **parts: Claim | None) -> Claim:
    """Claims in one sentence."""
    present = [part for part in parts.values() if part]
    start, end = min(part.start for part in present), max(part.end for part in present)
    return Claim(FRAME, form, present[0].team, start, end, parts=parts)
