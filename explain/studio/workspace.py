"""The studio's logs and its folder of plays. No other file is read or written for a request."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from engine.errors import PlayscribeError
from engine.files import naming, write_whole
from explain.analysis import Analysis
from explain.options import Log, Options
from grammar.outline import MAX_CHARACTERS, read_text
from grammar.plays import Play
from playbook.loading import SUFFIX, Neighbours, unrejected_files


def version_of(path: Path) -> str | None:
    """None if there is no such file."""
    with naming(path):
        return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None


@dataclass(frozen=True)
class Source:
    """A play as it stands in the editor."""

    text: str
    file: str = ""
    play: int = 0  # which of those in the text

    def chosen(self, plays: Sequence[Play]) -> Play:
        if not plays:
            raise PlayscribeError("the text has no play")
        return plays[self.play if 0 <= self.play < len(plays) else 0]


@dataclass
class Workspace:
    folder: Path
    logs: Sequence[tuple[Log | None, Analysis]]  # None for the bundled sample
    options: Options
    _saving: Lock = field(default_factory=Lock)

    def analysis(self, log: int) -> Analysis:
        if not 0 <= log < len(self.logs):
            raise PlayscribeError("there is no such log")
        return self.logs[log][1]

    def holds(self, path: Path) -> bool:
        """Links are followed."""
        return path.resolve().is_relative_to(self.folder.resolve())

    def path(self, file: str) -> Path:
        name = file.strip() + SUFFIX * (not file.strip().lower().endswith(SUFFIX))
        parts = Path(name).parts
        if (
            not name.isprintable()
            or Path(name).is_absolute()
            or any(part.startswith(".") for part in parts)
            or not self.holds(self.folder / name)
        ):
            raise PlayscribeError(f"`{file}` is no name for a file in {self.folder}")
        return self.folder / name

    def files(self) -> list[Path]:
        return [path for path in unrejected_files(self.folder) if self.holds(path)]

    def name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def open(self, file: str) -> tuple[str, str | None]:
        """Its text and its version. Should it change meanwhile, the version is the older, which is safe."""
        version = version_of(self.path(file))
        return read_text(self.path(file)), version

    def save(self, path: Path, content: bytes, version: str | None) -> str:
        """Only over the version that was opened."""

        def check() -> None:
            if version_of(path) != version:
                problem = "has changed on disk since it was opened" if version else "is there already"
                raise PlayscribeError(f"it {problem}, and was left as it is; open it to see")

        with self._saving, naming(path.name):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content, check)
        return hashlib.sha256(content).hexdigest()

    def plays(self, source: Source) -> Sequence[Play]:
        """Raises `MistakeError` with the text's mistakes."""
        if len(source.text) > MAX_CHARACTERS:
            raise PlayscribeError(f"the text is over the limit of {MAX_CHARACTERS:,} characters")
        return self.neighbours().plays_of(self.path(source.file or "untitled"), source.text)

    def neighbours(self) -> Neighbours:
        return Neighbours(self.files(), self.analysis(0).model.words, self.holds)

    def play(self, source: Source) -> Play:
        return source.chosen(self.plays(source))
