"""The shipped library and users' own `.play` files, as one playbook."""

import os
from collections.abc import Callable, Collection, Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from engine.errors import PlayscribeError, did_you_mean
from grammar.extensions import Extension, extensions
from grammar.mistakes import Mistake, MistakeError, Mistakes
from grammar.outline import read_text
from grammar.parser import parse
from grammar.plays import Play, Playbook
from grammar.resolve import Groups, resolve
from grammar.syntax import PlayFile, Word

LIBRARY = Path(__file__).with_name("library")
WORDS = LIBRARY / "words"
SUFFIX = ".play"
REJECTED = "rejected"  # a folder
MAX_USE_DEPTH = 16
PARSED_FILES = 1024  # that stay in memory


def load_playbook(
    paths: Sequence[Path] = (), library: bool = True, tagged: Collection[str] | None = None
) -> Playbook:
    """A user's play replaces the library's of the same name. The library's words can always be used.

    Raises `MistakeError` with every mistake in the files.
    """
    if paths or not library:
        return _load(paths, library, tagged)
    return _library(None if tagged is None else tuple(tagged), tuple(extensions()))


@lru_cache(maxsize=4)
def _library(tagged: tuple[str, ...] | None, _extensions: tuple[Extension, ...]) -> Playbook:
    return _load((), True, tagged)


def _load(paths: Sequence[Path], library: bool, tagged: Collection[str] | None) -> Playbook:
    shelf = _Shelf()
    words = shelf.take(play_files([WORDS]))
    shipped = shelf.take(sorted(LIBRARY.glob(f"*{SUFFIX}"))) if library else []
    own = shelf.take(play_files(paths))
    sees: dict[PlayFile, Groups] = {file: [words] for file in (*words, *shipped)}
    sees |= {file: [used, own, words] for file, used in shelf.used.items() if file not in sees}
    playbook = resolve(sees, [shipped, own], tagged, shelf.mistakes)
    shelf.mistakes.refuse()
    return playbook


@dataclass(frozen=True)
class Neighbours:
    """The files of a folder, whose words each of them has. Their own mistakes do not stop the others."""

    paths: Sequence[Path]
    tagged: Collection[str] | None = None
    allowed: Callable[[Path], bool] = lambda _: True  # what a file may use

    def with_words(self) -> "Neighbours":
        """Only those that define any, which is quicker where many plays are asked for."""
        *_, others, _ = self._resolve([], {})
        return replace(self, paths=[Path(file.name) for file in others if file.has_words])

    def plays_of(self, path: Path, text: str) -> tuple[Play, ...]:
        """Of a text that stands in for that file. Raises `MistakeError`, also if a play's name is taken."""
        shelf, [own], others, plays = self._resolve([path], {path.resolve(): text})
        taken = {item.name.key: file.name for file in others for item in file.of_kind("play")}
        for name in (item.name for item in own.of_kind("play") if item.name.key in taken):
            shelf.mistakes.add(name.place, f"{Path(taken[name.key]).name} has a play of this name already")
        concerned = {file.name for file in (own, *shelf.used[own])}
        if mistakes := [mistake for mistake in shelf.mistakes if mistake.place.file in concerned]:
            raise MistakeError(mistakes)
        return plays

    def broken_by(self, path: Path, text: str) -> list[Mistake]:
        """The mistakes that other files would gain, if that one had this text."""
        others = [other for other in self.paths if other.resolve() != path.resolve()]
        before, after = (
            {
                mistake
                for mistake in self._resolve(others, drafts)[0].mistakes
                if mistake.place.file != str(path)
            }
            for drafts in ({}, {path.resolve(): text})
        )
        return sorted(after - before)

    def _resolve(
        self, playing: Sequence[Path], drafts: dict[Path, str]
    ) -> tuple["_Shelf", list[PlayFile], list[PlayFile], tuple[Play, ...]]:
        """The shelf, the files that are `playing`, the others, and the plays."""
        shelf, files = _Shelf(drafts=drafts), dict[Path, PlayFile]()
        words = shelf.take(play_files([WORDS]))
        shelf.allowed = self.allowed
        for path in (*playing, *self.paths, *drafts):
            with suppress(PlayscribeError):
                files[path.resolve()] = shelf.take([path])[0]
        own = [files[real] for real in map(Path.resolve, playing) if real in files]
        others, wordy = (
            [f for f in files.values() if f not in own],
            [f for f in files.values() if f.has_words],
        )
        sees: dict[PlayFile, Groups] = {file: [words] for file in words}
        needed = (file for file in shelf.used if file not in sees and (file in own or file.has_words))
        sees |= {
            file: [[used for used in shelf.used[file] if used.has_words], wordy, words] for file in needed
        }
        return shelf, own, others, resolve(sees, [own], self.tagged, shelf.mistakes).plays


def plays_in(texts: Sequence[str]) -> tuple[Play, ...]:
    """They can use the library's words."""
    shelf = _Shelf()
    words = shelf.take(play_files([WORDS]))
    own = [parse(text, "a play", shelf.mistakes) for text in texts]
    playbook = resolve({file: [words] for file in (*words, *own)}, [own], None, shelf.mistakes)
    shelf.mistakes.refuse()
    return playbook.plays


def files_under(folder: Path, suffixes: Container[str] = (SUFFIX,)) -> list[Path]:
    """Without hidden files and folders, in which editors keep their copies."""
    files = (file for file in folder.rglob("[!.]*") if file.suffix.lower() in suffixes and file.is_file())
    return sorted(
        file for file in files if not any(part[0] == "." for part in file.relative_to(folder).parts)
    )


def unrejected_files(folder: Path) -> list[Path]:
    return [file for file in files_under(folder) if REJECTED not in file.relative_to(folder).parts]


def play_files(paths: Sequence[Path]) -> list[Path]:
    """Each file once. A folder stands for all the `.play` files under it, but the rejected."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not (found := unrejected_files(path) if path.is_dir() else [path]):
            raise PlayscribeError(f"{path}: the folder has no {SUFFIX} file")
        if path.suffix.lower() == ".ply":
            raise PlayscribeError(f"{path}: this is an STP play; convert it with `playscribe import`")
        files |= {file.resolve(): file for file in found}
    return list(files.values())


@dataclass
class _Shelf:
    """Files, each parsed once, with those whose words it uses."""

    mistakes: Mistakes = field(default_factory=Mistakes)
    used: dict[PlayFile, list[PlayFile]] = field(default_factory=dict)
    drafts: dict[Path, str] = field(default_factory=dict)  # texts that stand in for files
    allowed: Callable[[Path], bool] = lambda _: True  # what a file may use
    _parsed: dict[Path, PlayFile] = field(default_factory=dict)

    def take(self, paths: Sequence[Path]) -> list[PlayFile]:
        return [self._file(path, ()) for path in paths]

    def _file(self, path: Path, users: tuple[Path, ...]) -> PlayFile:
        real = path.resolve()
        if real not in self._parsed:
            text = self.drafts[real] if real in self.drafts else read_text(path)
            file, mistakes = _parse_once(text, str(path))
            self._parsed[real] = file
            self.mistakes.take_over(mistakes)
            used: list[PlayFile] = []
            for name in (item.text for item in file.of_kind("use") if item.text):
                with self.mistakes.noting():
                    other = self._file(_locate(name, path, (*users, real), self.allowed), (*users, real))
                    used += [other, *self.used[other]]
            self.used[file] = list(dict.fromkeys(used))
        return self._parsed[real]


@lru_cache(maxsize=PARSED_FILES)
def _parse_once(text: str, name: str) -> tuple[PlayFile, Mistakes]:
    mistakes = Mistakes()
    return parse(text, name, mistakes), mistakes


def _locate(name: Word, user: Path, users: tuple[Path, ...], allowed: Callable[[Path], bool]) -> Path:
    text = name.text.replace("\\", "/")
    # Only `.play` files, because the lines of a file that is read show in its mistakes.
    text += SUFFIX * (not text.lower().endswith(SUFFIX))
    path = user.parent / text
    if not (text.isprintable() and allowed(path)):
        raise name.place.error(f"`{text}` is outside the folder of plays")
    if not os.path.isfile(path):  # noqa: PTH113 (unlike `Path.is_file`, it takes any text for a name)
        if "library" in text.lower():
            raise name.place.error("the library's words need no `use`: every file has them")
        beside = [file.name for file in user.parent.glob(f"*{SUFFIX}")]
        raise name.place.error(f"there is no file `{text}`{did_you_mean(text, beside)}")
    if path.resolve() in users:
        raise name.place.error(f"this is a cycle: `{name.text}` uses this file in turn")
    if len(users) >= MAX_USE_DEPTH:
        raise name.place.error(f"files use each other deeper than the limit of {MAX_USE_DEPTH}")
    return path
