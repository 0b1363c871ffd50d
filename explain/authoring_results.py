"""What the playbook's tools return."""

from dataclasses import dataclass

from rich.console import Group, RenderableType

from explain.terminal import Result, line, many, table


@dataclass(frozen=True)
class Mistake:
    file: str
    line: int
    column: int
    message: str
    shown: str  # with the line, and a caret under the place


@dataclass(frozen=True)
class Checked(Result):
    files: tuple[str, ...]
    plays: tuple[str, ...]  # none if there are mistakes
    mistakes: tuple[Mistake, ...]

    def __rich__(self) -> RenderableType:
        if not self.mistakes:
            return line(f"No mistakes: {many(len(self.plays), 'play')} in {many(len(self.files), 'file')}.")
        shown = (row for mistake in self.mistakes for row in mistake.shown.split("\n"))
        rows = [line(row, "bold" * (not row.startswith(" "))) for row in shown]
        for row in rows:
            row.no_wrap, row.overflow = (
                row.plain.startswith(" "),
                "ignore",
            )  # the caret must stay in its place
        return Group(*rows, line(f"{many(len(self.mistakes), 'mistake')}.", "red"))


@dataclass(frozen=True)
class Formatted(Result):
    files: tuple[str, ...]
    changed: tuple[str, ...]
    written: bool

    def __rich__(self) -> RenderableType:
        rows = [line(f"{'Formatted' if self.written else 'Would format'} {file}") for file in self.changed]
        return Group(*rows, line(f"{many(len(self.files) - len(self.changed), 'file')} already in shape."))


@dataclass(frozen=True)
class Imported(Result):
    text: str
    notes: tuple[str, ...]  # what was kept only as a comment

    def __rich__(self) -> RenderableType:
        return Group(*map(line, self.text.splitlines()))


@dataclass(frozen=True)
class Entry:
    word: str
    meaning: str


@dataclass(frozen=True)
class Section:
    title: str
    about: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Words(Result):
    sections: tuple[Section, ...]

    def __rich__(self) -> RenderableType:
        parts: list[RenderableType] = []
        for section in self.sections:
            rows = ((f"  {entry.word}", entry.meaning) for entry in section.entries)
            parts += [line(""), line(section.title, "bold"), *[line(section.about)] * bool(section.about)]
            parts += [table(("", ""), rows)] * bool(section.entries)
        return Group(*parts[1:])

    def to_markdown(self) -> str:
        blocks = [
            "# Reference",
            "All that a `.play` file can say. `playscribe words --markdown` prints this page.",
        ]
        for section in self.sections:
            rows = [f"| `{entry.word}` | {_cell(entry.meaning)} |" for entry in section.entries]
            grid = "\n".join(["| Write | Meaning |", "|---|---|", *rows])
            blocks += [f"## {_cell(section.title)}", _cell(section.about), grid * bool(rows)]
        return "\n\n".join(filter(None, blocks))


def _cell(text: str) -> str:
    return line(text).plain.replace("|", r"\|").replace("<", "&lt;").replace("[", r"\[")
