"""A folder of discovered plays: `TEAM/SEASON/candidates`, `verified` and `rejected`, one play to a file.

Every change is a rename or a whole new file, under a lock: a kill at any moment leaves each play whole.
"""

import logging
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from engine.errors import PlayscribeError, did_you_mean
from engine.files import naming, write_whole
from engine.match import club_of
from grammar.naming import is_name, play_names, renamed, slug, unused_name
from grammar.outline import read_text
from grammar.syntax import key_of
from playbook.discovery.merging import merged
from playbook.loading import LIBRARY, REJECTED, SUFFIX, Neighbours, files_under

FORMAT = 1
MARKER, LOCK = "store.toml", ".lock"
CANDIDATES, VERIFIED = "candidates", "verified"
SHELVED = ".rejected"  # not a `.play` file, so that no tool takes it for one
LONGEST_NAME, LONGEST_TITLE = 100, 150
PATIENCE = 2  # seconds of waiting for the lock, before saying so


@dataclass(frozen=True)
class Entry:
    path: Path
    text: str
    season: Path | None  # the folder that holds the three kinds; None for a file of the user's own
    status: str

    @cached_property
    def names(self) -> list[str]:
        return play_names(self.text)


def read_store(root: Path) -> "Store":
    """Only to look at, so it needs no lock."""
    with naming(root):
        if not (root / MARKER).is_file():
            raise PlayscribeError(f"this is no store: it has no {MARKER}. `discover --into` makes one")
    with naming(root / MARKER):
        _check_format(root)
    return Store(root)


@contextmanager
def open_store(root: Path, create: bool = False) -> Iterator["Store"]:
    """A second process waits here until the first is done."""
    if not create:
        read_store(root)
    lock = FileLock(root / LOCK)
    with naming(root):
        root.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(PATIENCE)
        except Timeout:
            logging.getLogger("playscribe").warning("Waiting for another playscribe to finish with %s", root)
            lock.acquire()
    try:
        with naming(root):
            for name, text in ((".gitignore", f"{LOCK}\n.*.part\n"), (MARKER, f"format = {FORMAT}\n")):
                if not (root / MARKER).exists() and not (root / name).exists():
                    write_whole(root / name, text.encode())
        yield read_store(root)
    finally:
        lock.release()


def _check_format(root: Path) -> None:
    try:
        version = tomllib.loads((root / MARKER).read_text("utf-8-sig")).get("format")
    except tomllib.TOMLDecodeError as error:
        raise PlayscribeError(str(error)) from error
    if not str(version).isdecimal():
        raise PlayscribeError(f"it should hold the line `format = {FORMAT}`")
    if str(version) != str(FORMAT):
        raise PlayscribeError(
            f"the store is in format {version}, and this playscribe reads {FORMAT}; upgrade it"
        )


@dataclass(frozen=True)
class Store:
    root: Path

    def read(self) -> list[Entry]:
        return [self._entry(path) for path in files_under(self.root, (SUFFIX, SHELVED))]

    @cached_property
    def entries(self) -> list[Entry]:
        """As they were when it was opened."""
        return self.read()

    @cached_property
    def _taken(self) -> set[str]:
        return {key_of(name) for entry in self.entries for name in (*entry.names, entry.path.stem)}

    def neighbours(self, *but: Entry) -> Neighbours:
        return Neighbours([each.path for each in self.entries if each.status != REJECTED and each not in but])

    def _entry(self, path: Path) -> Entry:
        """A file that a user put outside the three kinds of folder is their own, and so verified."""
        folders = path.parents[: len(path.relative_to(self.root).parts) - 1]
        kind = next((each for each in folders if each.name in (CANDIDATES, VERIFIED, REJECTED)), None)
        status = REJECTED if path.suffix.lower() == SHELVED else kind.name if kind else VERIFIED
        return Entry(path, read_text(path), kind and kind.parent, status)

    def shelf(self, team: str, season: str = "") -> Path:
        return self.root / (slug(club_of(team))[:80] or "team") / slug(season)[:40]

    def claim_name(self, wanted: str) -> str:
        """One that no play in the store has, so that the whole store can be a playbook."""
        self._taken.add(key_of(name := unused_name(wanted, self._taken)))
        return name

    def add(self, team: str, season: str, name: str, text: str) -> Path:
        path = self.shelf(team, season) / CANDIDATES / f"{name}{SUFFIX}"
        with naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, text.encode())
        return path

    def find(self, name: str) -> Entry:
        known = [(key_of(each), entry) for entry in self.entries for each in entry.names]
        found = [entry for key, entry in known if key == key_of(name)]
        if not found:
            hint = did_you_mean(key_of(name), dict(known))
            raise PlayscribeError(f"{self.root}: there is no play `{name}`{hint}")
        entry, *others = found
        if others:
            raise PlayscribeError(
                f"`{name}` is in both {entry.path} and {others[0].path}; rename one of them"
            )
        if len(entry.names) > 1:
            raise PlayscribeError(f"{entry.path}: it holds other plays too; give `{name}` a file of its own")
        return entry

    def _target(self, entry: Entry, status: str, stem: str | None = None) -> Path:
        """A user's own file stays in its folder, where what it uses is."""
        name = f"{stem or entry.path.stem}{SHELVED if status == REJECTED else SUFFIX}"
        path = entry.season / status / name if entry.season else entry.path.with_name(name)
        if path != entry.path and path.exists():
            raise PlayscribeError(f"{path}: the file is there already; rename one of the two plays")
        return path

    def accept(self, entries: Sequence[Entry]) -> list[Path]:
        targets = [self._target(entry, VERIFIED) for entry in entries]
        for entry, target in zip(entries, targets, strict=True):
            self.neighbours(entry).plays_of(target, entry.text)
        return list(map(_move, entries, targets))

    def reject(self, entries: Sequence[Entry]) -> list[Path]:
        return list(map(_move, entries, [self._target(entry, REJECTED) for entry in entries]))

    def rename(self, entry: Entry, name: str, title: str | None) -> Path:
        if len(name) > LONGEST_NAME or not is_name(name):
            advice = f"use up to {LONGEST_NAME} letters, digits and `_`, a letter first"
            raise PlayscribeError(f"`{name}` cannot name a play: {advice}")
        if len(title or "") > LONGEST_TITLE:
            raise PlayscribeError(f"a title has up to {LONGEST_TITLE} characters")
        shipped = {each for file in LIBRARY.glob(f"*{SUFFIX}") for each in play_names(read_text(file))}
        if key_of(name) != key_of(entry.names[0]) and key_of(name) in self._taken | shipped:
            raise PlayscribeError(f"there is already a play `{name}`, in the store or the library")
        target = self._target(entry, entry.status, name)
        with naming(entry.path):
            write_whole(entry.path, renamed(entry.text, name, title).encode())
        return _move(entry, target)

    def merge(self, kept: Entry, other: Entry) -> Path:
        """The first play is widened to take in the second. Both stay as they were, among the rejected."""
        if kept.path == other.path or REJECTED in (kept.status, other.status):
            raise PlayscribeError("merge two different plays, neither of them rejected")
        text, former = merged(kept.text, other.text), self.claim_name(f"{kept.names[0]}_before_merge")
        self.neighbours(other).plays_of(kept.path, text)
        copy, shelved = self._target(kept, REJECTED, former), self._target(other, REJECTED)
        with naming(kept.path):
            copy.parent.mkdir(exist_ok=True)
            write_whole(copy, renamed(kept.text, former).encode())
            write_whole(kept.path, text.encode())
        _move(other, shelved)
        return kept.path


def _move(entry: Entry, target: Path) -> Path:
    with naming(target):
        if target != entry.path and target.exists():  # two plays of one call may have files of one name
            raise PlayscribeError("the file is there already; rename one of the two plays")
        target.parent.mkdir(exist_ok=True)
        return entry.path.rename(target)
