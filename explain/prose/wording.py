"""From claims to sentences. Nothing here decides what is said."""

import re
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from string import Formatter

from engine.vocabulary import intention
from explain.prose.claims import Claim
from explain.prose.names import Names
from explain.prose.phrasebook import figure, listed, variants, with_article
from grammar.plays import PLACEHOLDER, TEAM

# Players stand in a sentence as marks until it has its final shape, since a name depends on what came before.
MARK = re.compile("\ue000(\\d+)([a-z]*)\ue001")
OWN_SLOT = re.compile(f"{PLACEHOLDER.pattern}('s\\b)?")
COMMON = frozenset({"with", "ball", "from", "that", "into", "pass"})
OWN_SUBJECT = ("won", "opening", "pass")
LONGEST_JOIN = 30  # words
STANDS_ALONE = ("outcome", "turning_point", "option", "stance", "sentence")


@dataclass(frozen=True)
class Sentence:
    text: str
    claims: tuple[Claim, ...]


@cache
def _pieces(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(template))


@cache
def _own_words(template: str) -> frozenset[str]:
    return (
        frozenset(word for text, *_ in _pieces(template) for word in text.split() if len(word) > 3) - COMMON
    )


def _mark(player: int, style: str = "") -> str:
    return f"\ue000{player}{style}\ue001"


def _plain(text: str) -> str:
    return text.replace("\ue000", "").replace("\ue001", "")


@dataclass
class Wording:
    names: Names
    seed: int  # picks among a phrase's variants, so that texts differ and each is the same on every run
    intentions: Mapping[str, str] = field(default_factory=dict)  # users' own phrases
    _used: set[str] = field(default_factory=set)

    def paragraph(self, claims: Iterable[Claim]) -> list[Sentence]:
        drafts: list[Sentence] = []
        for claim in claims:
            draft = Sentence(_elided(self._words(claim)), (claim,))
            drafts[-1:] = _run_on(drafts[-1], draft) if drafts else [draft]
        sentences: list[Sentence] = []
        for draft in drafts:
            # `to 0.58. 9 shot` would stumble.
            text = self._named(draft.text, in_full=bool(sentences) and sentences[-1].text[-2].isdigit())
            text = text if self.names.is_proper(text) else text[0].upper() + text[1:]
            sentences.append(Sentence(text if text.endswith(("!", "?")) else f"{text}.", draft.claims))
        return sentences

    def remark(self, claim: Claim) -> Sentence:
        text = self._named(self._words(claim), in_full=True)
        return Sentence(text if self.names.is_proper(text) else text[0].upper() + text[1:], (claim,))

    def _named(self, text: str, in_full: bool) -> str:
        def name(found: re.Match[str]) -> str:
            player = self.names.player(int(found[1]), in_full and not found.start(), found[2] == "scorer")
            return player + "'s" * (found[2] == "s")

        return MARK.sub(name, text)

    def _words(self, claim: Claim, suffix: str = "") -> str:
        if claim.wording:
            own = _plain(claim.wording).removesuffix(".")
            first = own.partition(" ")[0]
            own = own[0].lower() + own[1:] if first.lower() in variants("figure", "openers") else own
            return OWN_SLOT.sub(lambda found: self._slot(claim, found[1], "s" * bool(found[2])), own)
        if self.names.bench is not None and self.names.bench != self.names.attacking:
            suffix = "_against"
        choices = variants(claim.kind, claim.form + suffix) or variants(claim.kind, claim.form)
        # Of the variants that repeat the fewest words so far, the seed picks one.
        turn = zlib.crc32(f"{claim.kind}.{claim.form} {self.seed}".encode()) // 7 % len(choices)
        template = min(
            [*choices[turn:], *choices[:turn]], key=lambda each: len(_own_words(each) & self._used)
        )
        self._used |= _own_words(template)
        pieces = _pieces(template)
        return "".join(
            text + (self._slot(claim, slot, style or "") if slot else "") for text, slot, style, _ in pieces
        )

    def _slot(self, claim: Claim, slot: str, style: str) -> str:
        if slot in claim.players:
            player = claim.players[slot]
            return _mark(
                player, "" if style == "scorer" and self.names.match.players[player].identified else style
            )
        if slot in claim.parts:
            part = claim.parts[slot]
            # "In their own half" needs the team, or one of its players, to be the subject.
            is_own = slot == "place" and claim.kind in OWN_SUBJECT and part and part.team == claim.team
            text = self._words(part, "_own" if is_own else "") if part else ""
            return with_article(text) if style == "a" else text
        if slot in (TEAM, "other"):
            return _plain(self.names.team(claim.team ^ (slot != TEAM), style))
        if slot == "everyone":
            return listed([_mark(player) for player in claim.players.values()])
        if slot == "intention":
            word = str(claim.figures[slot])
            return _plain(self.intentions.get(word) or intention(word).phrase)
        return _plain(figure(claim.figures[slot], style))


def _elided(text: str) -> str:
    """`6 won it, and 6 ran` and `found 6, and 6 ran` each name the player once."""
    text = re.sub(f"({MARK.pattern}), and \\1 (?!and )", r"\1, who ", text, count=1)
    subject = MARK.match(text)
    first, link, rest = (
        text.partition(f", and {subject[0]} ") if subject and not subject[2] else (text, "", "")
    )
    return f"{first} and {rest}" if link and " and " not in first and not rest.startswith("and ") else text


def _run_on(before: Sentence, after: Sentence) -> list[Sentence]:
    """Two short sentences about one player read better as one."""
    subject, both = MARK.match(after.text), f"{before.text} {after.text}"
    is_simple = len(before.claims) == 1 and not {before.claims[0].kind, after.claims[0].kind} & {
        *STANDS_ALONE
    }
    if not (subject and is_simple and len(both.split()) <= LONGEST_JOIN and ", who " not in both):
        return [before, after]
    rest, mark = after.text.removeprefix(f"{subject[0]} "), _mark(int(subject[1]))
    if rest == after.text or rest.startswith("and ") or subject[2]:
        return [before, after]
    if before.text.endswith(mark):
        return [Sentence(f"{before.text}, who {rest}", before.claims + after.claims)]
    if before.text.startswith(f"{mark} ") and " and " not in both and "," not in before.text:
        return [Sentence(f"{before.text} and {rest}", before.claims + after.claims)]
    return [before, after]
