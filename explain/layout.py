"""An explanation laid out for the terminal, and as Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from engine.errors import printable
from explain import sketch
from explain.clock import format_tenths
from explain.terminal import Result, line, noted, table

if TYPE_CHECKING:
    from explain.results import Episode, Evidence, Explanation, Remark, Sentence

MARKUP = re.compile(r"[\\`*_{}\[\]<>|&~#$!]|(?<=^\d)[.)]|^[-+]|(?<=\w):(?=//)|(?<=www)\.|@")


class Extras(NamedTuple):
    evidence: bool = False
    sketch: bool = False


@dataclass(frozen=True)
class Shown(Result):
    game: "Explanation"
    extras: Extras

    def __rich__(self) -> RenderableType:
        game, extras = self.game, self.extras
        parts = [line(_title(game), "bold"), *_paragraph(game.summary_sentences, extras), *noted(game.notes)]
        parts += _drawn(sketch.momentum(game)) if extras.sketch else []
        for episode in game.episodes:
            parts += [line(""), *episode_parts(episode, extras)]
            parts += _drawn(sketch.episode(episode, game.pitch)) if extras.sketch else []
        return Group(*parts)

    def to_json(self) -> str:
        return self.game.to_json()


def episode_parts(episode: "Episode", extras: Extras) -> Iterator[RenderableType]:
    yield line(episode.heading, "bold green" if episode.outcome == "goal" else "bold")
    yield from _paragraph(episode.sentences, extras)
    if extras.evidence:
        yield from (
            part
            for remark in episode.remarks
            for part in _with_evidence(f"{remark.label}: {remark.text}", remark)
        )
    elif episode.remarks:
        grid = table(("", ""), ((f"  {remark.label}", remark.text) for remark in episode.remarks))
        grid.columns[0].style, grid.columns[0].no_wrap = "dim", True
        yield grid


def _title(game: "Explanation") -> str:
    return f"{game.teams[0]} {game.score[0]}-{game.score[1]} {game.teams[1]}"


def _paragraph(sentences: Sequence["Sentence"], extras: Extras) -> list[RenderableType]:
    if not extras.evidence:
        return [line(" ".join(sentence.text for sentence in sentences))]
    return [part for sentence in sentences for part in _with_evidence(sentence.text, sentence)]


def _with_evidence(text: str, said: "Sentence | Remark") -> list[RenderableType]:
    return [line(text), *(line(f"    {_grounds(each)}", "dim") for each in said.evidence)]


def _grounds(evidence: "Evidence") -> str:
    times = "-".join(dict.fromkeys(map(format_tenths, (evidence.start, evidence.end))))
    frames = "-".join(dict.fromkeys(map(str, evidence.frames)))
    players = (f"{role} {who.team} {who.player}" for role, who in evidence.players.items())
    figures = (f"{name} {value}" for name, value in evidence.figures.items())
    return ", ".join([f"{times} (frames {frames}) {evidence.claim}", *players, *figures])


def _drawn(rows: Sequence[str]) -> list[RenderableType]:
    return [Text(printable(row), no_wrap=True, overflow="crop") for row in rows]


def markdown(game: "Explanation", extras: Extras) -> str:
    blocks = [f"# {_escaped(_title(game))}", _marked_up(game.summary_sentences, extras)]
    blocks += [f"> {_escaped(note)}" for note in game.notes]
    blocks += [_code(sketch.momentum(game))] if extras.sketch else []
    for episode in game.episodes:
        remarks = (_item(f"**{r.label}:** {_escaped(r.text)}", r, extras) for r in episode.remarks)
        blocks += [
            f"## {_escaped(episode.heading)}",
            _marked_up(episode.sentences, extras),
            "\n".join(remarks),
        ]
        blocks += [_code(sketch.episode(episode, game.pitch))] if extras.sketch else []
    return "\n\n".join(filter(None, blocks))


def _marked_up(sentences: Sequence["Sentence"], extras: Extras) -> str:
    if not extras.evidence:
        return _escaped(" ".join(sentence.text for sentence in sentences))
    return "\n".join(_item(_escaped(sentence.text), sentence, extras) for sentence in sentences)


def _item(text: str, said: "Sentence | Remark", extras: Extras) -> str:
    return "\n".join(
        [f"- {text}", *(f"  - {_escaped(_grounds(each))}" for each in said.evidence if extras.evidence)]
    )


def _code(rows: Sequence[str]) -> str:
    """Indented, not fenced: no name can end it."""
    return "<!-- -->\n\n" + "\n".join(f"    {printable(row)}" for row in rows)


def _escaped(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", printable(text))
