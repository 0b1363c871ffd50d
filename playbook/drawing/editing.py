"""Change a play's text as a drawing asks. Only the clause concerned is touched, so all else survives."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from engine.errors import PlayscribeError
from engine.league import League
from engine.sentences import KICKS
from grammar.clauses import Clause, Role
from grammar.composition import names_situations
from grammar.mistakes import Mistakes
from grammar.outline import TAB, Line, outline
from grammar.parser import parse
from grammar.plays import Beat, Play
from grammar.syntax import Item, PlayItem, StepItem, key_of
from playbook.drawing.diagram import BALL, Pin, pins_of

USUAL_ZONE = complex(0.16, 0.24)  # wide enough for a real team to be found in it
GOAL_LINE, MOUTH = 0.97, 0.15
INDENT = 4
TEMPLATE = """\
play new_play "New play":
    roles taker, receiver
    when corner
    picture:
        taker is in x 92%..100%, y 0%..12%
        receiver is in x 80%..96%, y 6%..30%
    step first:
        taker passes to receiver
"""


def zone_around(place: complex, size: complex = USUAL_ZONE) -> str:
    """Near a line it shrinks, so that its middle stays where the player was put."""

    def ends(middle: float, span: float) -> str:
        middle = min(max(middle, 0.02), 0.98)
        half = min(span / 2, middle, 1 - middle)
        return f"{round(100 * (middle - half))}%..{round(100 * (middle + half))}%"

    return f"x {ends(place.real, size.real)}, y {ends(place.imag, size.imag)}"


@dataclass
class Editor:
    """Each method gives the file's new text. `step` counts from 1, and 0 is the starting picture."""

    text: str
    play: Play
    league: League

    def __post_init__(self) -> None:
        self._lines, self._rows = outline(self.text, "", Mistakes()), self.text.split("\n")
        plays = parse(self.text, "", Mistakes()).of_kind("play")
        self._item = next(
            each for each in plays if isinstance(each, PlayItem) and each.name.key == key_of(self.play.name)
        )
        steps = [part for part in self._item.parts if isinstance(part, StepItem)]
        self._steps = [step for step in steps if not step.prefix or step.prefix.key != "or"]

    def place(self, role: str, step: int, at: complex) -> str:
        """Where the role starts, or where it has run to by the end of a step."""
        who, block = self._role(role), self._step(step) if step else None
        beats = self._beats(max(step, 1))
        clauses = beats[-1].clauses if step else (*self.play.entry, *beats[0].clauses)
        pins = [pin for pin in pins_of(clauses, self.league) if pin.who == who and pin.at_end == bool(step)]
        for pin in sorted(pins, key=lambda pin: pin.clause.place, reverse=True):
            self._replace(pin.clause, self._in_zone(who, at, pin))
        if not pins:
            self._add(block, self._in_zone(who, at, None) + " at the end" * bool(step))
        return self._joined()

    def _in_zone(self, who: Role, at: complex, old: Pin | None) -> str:
        is_kept = old and old.is_small and min(old.size.real, old.size.imag) > 0.1
        zone = zone_around(at, old.size) if old and is_kept else zone_around(at)
        return f"{who.name} is in {zone}" + " at the end" * bool(old and old.at_end)

    def kick(self, role: str, step: int, to: str | None, at: complex) -> str:
        """A pass, a shot or a ball into space. It replaces that player's kick in the step, or follows it."""
        who, step = self._role(role), max(step, 1)
        if to is not None:
            sentences = [f"{who.name} passes to {self._role(to).name}"]
        elif abs(at.real - who.side) > GOAL_LINE and abs(at.imag - 0.5) < MOUTH:
            sentences = [f"{who.name} shoots"]
        else:
            sentences = [f"{who.name} kicks the ball", f"the ball is in {zone_around(at)} at the end"]
        kicks = [
            (beat, clause) for beat in self._beats(step) for clause in beat.events if clause.event in KICKS
        ]
        block, own = self._step(step), [pair for pair in kicks if pair[1].roles[0] == who]
        if not kicks:
            self._add(block, *sentences)
        elif own:
            self._replace_kick(*own[-1], sentences)
        else:
            name = _unused("step", (each.name.key for each in self._item.parts if isinstance(each, StepItem)))
            following = self._steps[step] if step < len(self._steps) else None
            last = [
                p
                for p in self._item.parts
                if isinstance(p, StepItem) and (not following or p.keyword.place < following.keyword.place)
            ][-1]
            self._insert(
                self._end_of(last),
                self._line(block).indent,
                f"step {name} within 4 s:",
                *_indented(sentences),
            )
        return self._joined()

    def _replace_kick(self, beat: Beat, kick: Clause, sentences: list[str]) -> None:
        """Where the old one was to land goes with it."""
        if kick.text.rpartition(": ")[2] == sentences[0] and len(sentences) == 1:
            return
        landings = (
            pin.clause for pin in pins_of(beat.clauses, self.league) if pin.who == BALL and pin.at_end
        )
        whole_lines = [
            each.place.line for each in landings if self._lines[each.place.line - 1].code.strip() == each.text
        ]
        self._replace(kick, sentences[0])
        line = self._lines[kick.place.line - 1]
        for number in sorted({kick.place.line, *whole_lines}, reverse=True):
            if number in whole_lines:
                self._remove(self._lines[number - 1])
            else:
                self._insert(number, line.indent + INDENT * (":" in line.code), *sentences[1:])

    def add_player(self, is_opponent: bool, at: complex) -> str:
        keyword = "opponents" if is_opponent else "roles"
        name = _unused("marker" if is_opponent else "player", (role.name for role in self.play.roles))
        self._add(None, f"{name} is in {zone_around(at)}")
        editor = Editor(self._joined(), self.play, self.league)
        for listed in editor._item.lines(keyword)[-1:]:
            line = editor._line(listed)
            editor._write(line, f"{line.code}, {name}")
            return editor._joined()
        editor._insert(
            editor._item.keyword.place.line, editor._line(editor._item.parts[0]).indent, f"{keyword} {name}"
        )
        return editor._joined()

    def start_from(self, opening: str) -> str:
        """It takes the place of the line that names the restarts, if there is one."""
        named = (
            each for each in self._item.lines("when") if names_situations(each.words) and not _is_side(each)
        )
        sentence = f"when {'their ' * self.play.defending}{opening}"
        if (old := next(named, None)) is not None:
            self._write(self._line(old), " " * self._line(old).indent + sentence)
        else:
            first = next(iter(self._item.lines("picture", "step")))
            self._insert(first.keyword.place.line - 1, self._line(first).indent, sentence)
        return self._joined()

    def erase(self, line_number: int) -> str:
        """A line of a step or of the picture, with the heading if nothing else is under it."""
        blocks = self._item.lines("picture", "step")
        block = next((b for b in blocks for s in b.body or () if s[0].place.line == line_number), None)
        if block is None or block.body is None:
            raise PlayscribeError("that is not in the play any more")
        heading, line = self._line(block), self._lines[line_number - 1]
        if line is heading and len(block.body) > 1:
            self._write(line, line.code[: block.body[0][0].place.column - 1].rstrip())
        else:
            following = next((part for part in blocks if part.keyword.place > block.keyword.place), None)
            if len(block.body) == 1 and block in self._steps and following and following not in self._steps:
                # Or the alternative would become one to the step above.
                self._write(
                    self._line(following), re.sub(r"(?i)\bor\s+", "", self._line(following).code, count=1)
                )
            for gone in dict.fromkeys([line, *[heading] * (len(block.body) == 1)]):
                self._remove(gone)
        return self._joined()

    def _role(self, name: str) -> Role:
        if role := next((role for role in self.play.roles if role.name == name), None):
            return role
        raise PlayscribeError(f"`{name}` is none of the play's roles; give that player one in the text")

    def _step(self, step: int) -> Item:
        if not 1 <= step <= len(self._steps):
            raise PlayscribeError(f"the play has no step {step}")
        return self._steps[step - 1]

    def _beats(self, step: int) -> tuple[Beat, ...]:
        return self.play.stages[step - 1].steps[0].rounds[0]

    def _line(self, item: Item) -> Line:
        return self._lines[item.keyword.place.line - 1]

    def _end_of(self, block: Item) -> int:
        return max(sentence[0].place.line for sentence in block.body or ())

    def _write(self, line: Line, code: str) -> None:
        self._rows[line.place.line - 1] = (
            code + f"  {line.comment}".rstrip() if line.comment.strip() else code
        )

    def _remove(self, line: Line) -> None:
        self._rows[line.place.line - 1 : line.place.line] = [" " * line.indent + line.comment] * bool(
            line.comment
        )

    def _replace(self, clause: Clause, sentence: str) -> None:
        word, is_within, _ = clause.text.partition(": ")
        if is_within:
            raise PlayscribeError(f"that is part of `{word}`; change it in the text")
        place, row = clause.place, self._rows[clause.place.line - 1].expandtabs(TAB)
        self._rows[place.line - 1] = (
            row[: place.column - 1] + sentence + row[place.column - 1 + place.length :]
        )

    def _insert(self, after: int, indent: int, *rows: str) -> None:
        self._rows[after:after] = [" " * indent + row for row in rows]

    def _add(self, block: Item | None, *sentences: str) -> None:
        """To a step, or else to the picture."""
        block = block or next(iter(self._item.lines("picture")), None)
        if block is None:
            first = self._line(self._steps[0])
            self._insert(first.place.line - 1, first.indent, "picture:", *_indented(sentences))
        else:
            last = self._lines[self._end_of(block) - 1]
            self._insert(last.place.line, last.indent + INDENT * (last is self._line(block)), *sentences)

    def _joined(self) -> str:
        """New lines are indented as the file is."""
        old = set(self.text.split("\n"))
        if not any(row.startswith("\t") for row in old):
            return "\n".join(self._rows)
        tabbed = (
            re.sub(r"^ +", lambda spaces: spaces[0].replace(" " * TAB, "\t"), row) for row in self._rows
        )
        return "\n".join(row if row in old else new for row, new in zip(self._rows, tabbed, strict=True))


def _is_side(when: Item) -> bool:
    return when.words[0].key in ("attacking", "defending")


def _indented(sentences: Iterable[str]) -> list[str]:
    return [" " * INDENT + sentence for sentence in sentences]


def _unused(stem: str, names: Iterable[str]) -> str:
    taken = set(map(key_of, names))
    return next(name for number in count(len(taken) + 1) if (name := f"{stem}_{number}") not in taken)
