"""The shipped library and users' own `.play` files, as one playbook."""

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from engine.errors import PlayscribeError, did_you_mean
from grammar.extensions import Extension, extensions
from grammar.mistakes import MistakeError, Mistakes
from grammar.outline import read_text
from grammar.parser import parse
from grammar.plays import Playbook
from grammar.resolve import Groups, resolve
from grammar.syntax import PlayFile, Word

LIBRARY = Path(__file__).with_name("library")
WORDS = LIBRARY / "words"
SUFFIX = ".play"
MAX_USE_DEPTH = 16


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


def load_draft(
    text: str, path: Path, beside: Sequence[Path], allowed: Callable[[Path], bool], tagged: Collection[str]
) -> Playbook:
    """The plays of a text that stands in for that file. It has the words of the files `beside` it.

    Their own mistakes are not its concern, but for a play that has the name of one of its own.
    """
    shelf, neighbours = _Shelf(drafts={path.resolve(): text}), []
    words = shelf.take(play_files([WORDS]))
    shelf.allowed = allowed
    for other in (other for other in beside if other.resolve() != path.resolve()):
        with suppress(PlayscribeError):
            neighbours += shelf.take([other])
    [own] = shelf.take([path])
    sees: dict[PlayFile, Groups] = {file: [words] for file in words}
    sees |= {file: [used, [own, *neighbours], words] for file, used in shelf.used.items() if file not in sees}
    playbook = resolve(sees, [[own]], tagged, shelf.mistakes)
    taken = {item.name.key: file.name for file in neighbours for item in file.of_kind("play")}
    for name in (item.name for item in own.of_kind("play") if item.name.key in taken):
        shelf.mistakes.add(name.place, f"{Path(taken[name.key]).name} has a play of this name already")
    concerned = {file.name for file in (own, *shelf.used[own])}
    if mistakes := [mistake for mistake in shelf.mistakes if mistake.place.file in concerned]:
        raise MistakeError(mistakes)
    return playbook


def playbook_of(texts: Sequence[str]) -> Playbook:
    """These plays alone, which can use the library's words."""
    return _playbook_of(tuple(texts))


@lru_cache(maxsize=2)
def _playbook_of(texts: tuple[str, ...]) -> Playbook:
    shelf = _Shelf()
    words = shelf.take(play_files([WORDS]))
    own = [parse(text, "a play", shelf.mistakes) for text in texts]
    playbook = resolve({file: [words] for file in (*words, *own)}, [own], None, shelf.mistakes)
    shelf.mistakes.refuse()
    return playbook


def play_files(paths: Sequence[Path]) -> list[Path]:
    """Each file once. A folder stands for all the `.play` files under it."""
    files: dict[Path, Path] = {}
    for path in paths:
        under = (file for file in path.rglob("[!.]*") if file.suffix.lower() == SUFFIX and file.is_file())
        if not (found := sorted(under) if path.is_dir() else [path]):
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
            file = self._parsed[real] = parse(text, str(path), self.mistakes)
            used: list[PlayFile] = []
            for name in (item.text for item in file.of_kind("use") if item.text):
                with self.mistakes.noting():
                    other = self._file(_locate(name, path, (*users, real), self.allowed), (*users, real))
                    used += [other, *self.used[other]]
            self.used[file] = list(dict.fromkeys(used))
        return self._parsed[real]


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
