"""STP play files (`.ply`, as CMDragons released them in 2002), written in our language."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.errors import printable
from grammar.naming import quoted, slug, unused_name
from grammar.stp.reading import Line, StpPlay, read_play
from grammar.stp.words import INVISIBLE, UNKNOWN, NoCounterpartError, Translator

INDENT = "    "
DEFAULT_TIMEOUT = 25  # seconds
OUTCOMES = {"succeeded": "succeeds", "success": "succeeds", "failed": "fails", "failure": "fails"}
OUTCOMES |= {"aborted": "aborts", "completed": "completes"}


def convert(text: str, file: str, taken: set[str]) -> tuple[str, list[str]]:
    """The play, and a note for each thing that is only a comment in it. Its name joins those `taken`."""
    play = read_play(text, file)
    stem = slug(play.title)[:60]
    stem = stem if stem[:1].isalpha() else f"play_{stem}".rstrip("_")
    name = unused_name(stem, taken)
    taken.add(name)
    writer = _Writer(play, Translator.of(play))
    lines = [f"play {name} {quoted(play.title[:200])}:", *(INDENT + line for line in writer.parts())]
    notes = [printable(f"{file}, line {number}: {note}") for number, note in sorted(set(writer.notes))]
    return "".join(f"{line}\n" for line in lines), notes


@dataclass
class _Writer:
    play: StpPlay
    words: Translator
    notes: list[tuple[int, str]] = field(default_factory=list)

    def parts(self) -> list[str]:
        steps, picks, entry = list(self._steps()), list(self._picks()), list(self._applicability())
        if self.words.sided:
            entry.append(
                "when the ball is in left_half  # the places are on the ball's side, and it is mirrored"
            )
        said = {word for line in (*steps, *picks) for word in line.partition("#")[0].split()}
        casts = [
            f"{keyword} {', '.join(used)}"
            for keyword, names in (("roles", self.words.roles), ("opponents", self.words.opponents))
            if (used := [name for name in names if name in said])
        ]
        others = [self._comment(line, *self._reason(line)) for line in self.play.others]
        remarks = [f"# {printable(remark)}" for remark in self.play.comments]
        return [*remarks, *casts, *entry, *picks, *others, *self._timeout(), *steps, *self._endings()]

    def _comment(self, line: Line, word: str, reason: str) -> str:
        self.notes.append((line.number, f"`{word}` {reason}; kept as a comment"))
        return printable(f"# {line.text}: `{word}` {reason}")

    @staticmethod
    def _reason(line: Line) -> tuple[str, str]:
        word = line.words[0]
        return word, INVISIBLE if word.upper() == "FIXEDROLES" else UNKNOWN

    def _conjunction(self, line: Line, skip: int, comments: list[str]) -> list[str]:
        sentences = []
        for predicate in line.predicates(skip):
            try:
                sentences.append(self.words.predicate(*predicate))
            except NoCounterpartError as error:
                comments.append(self._comment(line, *error.args))
        return sentences

    def _applicability(self) -> Iterator[str]:
        """Each APPLICABLE line is an alternative."""
        comments: list[str] = []
        options = [self._conjunction(line, 1, comments) for line in self.play.applicable]
        yield from comments
        situations, rest = self.words.split_situations(options)
        if situations is None:
            yield from (
                self._comment(x, "APPLICABLE", "lines mix situations that one play cannot")
                for x in self.play.applicable[1:]
            )
            situations, rest = self.words.split_situations(options[:1])
        yield from [f"when {situations}"] if situations else []
        if len(rest) == 1:
            yield from (f"when {sentence}" for sentence in rest[0])
        elif rest and all(rest):
            yield f"when {' or '.join(' and '.join(sentences) for sentences in rest)}"

    def _picks(self) -> Iterator[str]:
        for index, line in enumerate(self.play.opponents):
            try:
                yield from (f"when {sentence}" for sentence in self.words.pick(index, line.words[2:]))
            except NoCounterpartError as error:
                yield self._comment(line, *error.args)

    def _timeout(self) -> Iterator[str]:
        seconds = DEFAULT_TIMEOUT if self.play.timeout is None else self.play.timeout
        if seconds > 0:
            yield f"timeout {seconds:g} s" + "  # STP's default" * (self.play.timeout is None)

    def _steps(self) -> Iterator[str]:
        """All roles go on to their next tactic together, and one that has no more keeps its last."""
        for index in range(max(map(len, self.play.roles), default=0) or 1):
            body: list[str] = []
            for role, tactics in zip(self.words.roles, self.play.roles, strict=True):
                if tactics:
                    body += self._tactic(
                        role, tactics[min(index, len(tactics) - 1)], is_new=index < len(tactics)
                    )
            if all(line.startswith("#") for line in body):
                body.append("we have the ball or they have the ball  # nothing in this step can be seen")
            yield f"step step_{index + 1}:"
            yield from (INDENT + line for line in body)

    def _tactic(self, role: str, line: Line, is_new: bool) -> Iterator[str]:
        try:
            events, states, unseen = self.words.tactic(role, line.words)
        except NoCounterpartError as error:
            yield from [self._comment(line, *error.args)] * is_new
            return
        yield from (
            [self._comment(line, unseen, f"(for `{line.words[0]}`) {INVISIBLE}")] if unseen and is_new else []
        )
        yield from (*events, *states) if is_new or not events else ()

    def _endings(self) -> Iterator[str]:
        for line in self.play.endings:
            outcome, comments = "".join(line.words[1:2]), list[str]()
            sentences = self._conjunction(line, 2, comments)
            if outcome.lower() not in OUTCOMES:
                comments.append(self._comment(line, outcome, UNKNOWN))
            elif restart := next((s for s in sentences if self.words.is_restart(s)), None):
                comments.append(self._comment(line, restart, "has no counterpart as an end condition"))
            # With a predicate left out, it would end the play too soon.
            yield from comments or [f"{OUTCOMES[outcome.lower()]} when {' and '.join(sentences)}"] * bool(
                sentences
            )
