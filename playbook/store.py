"""A folder of discovered plays: `TEAM/SEASON/candidates`, `verified` and `rejected`, one play to a file.

Every change is a rename or a whole new file, under a lock: a kill at any moment leaves each play whole.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock

from engine.errors import PlayscribeError, did_you_mean
from engine.files import naming, write_whole
from engine.match import club_of
from grammar.outline import read_text
from grammar.syntax import key_of
from playbook.discovery.merging import merged
from playbook.discovery.writing import quoted, slug
from playbook.loading import LIBRARY, SUFFIX, load_playbook

FORMAT = 1
MARKER, LOCK = "store.toml", ".lock"
CANDIDATES, VERIFIED, REJECTED = "candidates", "verified", "rejected"
SHELVED = ".rejected"  # not a `.play` file, so that `--playbook` leaves it out
HEADING = re.compile(r'(?im)^(play\s+)([\w-]+)([ \t]*"(?:[^"\\\n]|\\.)*")?')
NAME = re.compile(r"[^\W\d][\w-]*")


@dataclass(frozen=True)
class Entry:
    path: Path
    text: str
    season: Path  # the folder that holds the three kinds
    status: str

    @property
    def names(self) -> list[str]:
        return [found[2] for found in HEADING.finditer(self.text)]


def renamed(text: str, name: str, title: str | None = None) -> str:
    return HEADING.sub(lambda old: f"{old[1]}{name}{f' {quoted(title)}' if title else old[3] or ''}", text, 1)


def unused_name(wanted: str, taken: set[str]) -> str:
    return next(name for n in count(1) if key_of(name := wanted if n == 1 else f"{wanted}_{n}") not in taken)


@contextmanager
def open_store(root: Path, create: bool = False) -> Iterator["Store"]:
    """A second process waits here until the first is done."""
    with naming(root):
        if create:
            root.mkdir(parents=True, exist_ok=True)
        elif not (root / MARKER).is_file():
            raise PlayscribeError(f"this is no store: it has no {MARKER}. `discover --into` makes one")
        lock = FileLock(root / LOCK)
        lock.acquire()
    try:
        with naming(root / MARKER):
            _check_format(root)
        yield Store(root)
    finally:
        lock.release()


def _check_format(root: Path) -> None:
    if not (root / MARKER).exists():
        if not (root / ".gitignore").exists():
            write_whole(root / ".gitignore", f"{LOCK}\n.*.part\n".encode())
        write_whole(root / MARKER, f"format = {FORMAT}\n".encode())
    try:
        version = tomllib.loads((root / MARKER).read_text("utf-8-sig")).get("format")
    except tomllib.TOMLDecodeError as error:
        raise PlayscribeError(str(error)) from error
    if version != FORMAT:
        raise PlayscribeError(
            f"the store is in format {version}, and this playscribe reads {FORMAT}; upgrade it"
        )


@dataclass(frozen=True)
class Store:
    root: Path

    def entries(self, folder: Path | None = None) -> list[Entry]:
        files = (
            path for path in (folder or self.root).rglob("[!.]*") if path.suffix.lower() in (SUFFIX, SHELVED)
        )
        return [self._entry(path) for path in sorted(files) if path.is_file()]

    def _entry(self, path: Path) -> Entry:
        """A file that a user put outside the three kinds of folder is their own, and so verified."""
        folders = path.parents[: len(path.relative_to(self.root).parts) - 1]
        kind = next((each for each in folders if each.name in (CANDIDATES, VERIFIED, REJECTED)), None)
        status = (
            REJECTED
            if path.suffix.lower() == SHELVED
            else CANDIDATES
            if kind and kind.name == CANDIDATES
            else VERIFIED
        )
        return Entry(path, read_text(path), kind.parent if kind else path.parent, status)

    def shelf(self, team: str, season: str = "") -> Path:
        return self.root / (slug(club_of(team))[:80] or "team") / slug(season)[:40]

    def free_name(self, wanted: str) -> str:
        """One that no play in the store has, so that the whole store can be a playbook."""
        taken = {key_of(name) for entry in self.entries() for name in (*entry.names, entry.path.stem)}
        return unused_name(wanted, taken)

    def add(self, team: str, season: str, name: str, text: str) -> Path:
        path = self.shelf(team, season) / CANDIDATES / f"{name}{SUFFIX}"
        with naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, text.encode())
        return path

    def find(self, name: str) -> Entry:
        known = [(key_of(each), entry) for entry in self.entries() for each in entry.names]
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

    def move(self, entry: Entry, status: str, stem: str | None = None) -> Path:
        path = entry.season / status / f"{stem or entry.path.stem}{SHELVED if status == REJECTED else SUFFIX}"
        with naming(path):
            if path != entry.path and path.exists():
                raise PlayscribeError("the file is there already; rename one of the two plays")
            path.parent.mkdir(exist_ok=True)
            return entry.path.rename(path)

    def accept(self, entries: Sequence[Entry]) -> list[Path]:
        for entry in entries:
            load_playbook([entry.path], library=False)
        return [self.move(entry, VERIFIED) for entry in entries]

    def rename(self, entry: Entry, name: str, title: str | None) -> Path:
        if not NAME.fullmatch(name) or len(name) > 100:
            raise PlayscribeError(
                f"`{name}` cannot name a play: use up to 100 letters, digits and `_`, a letter first"
            )
        shipped = (
            found[2] for file in LIBRARY.glob(f"*{SUFFIX}") for found in HEADING.finditer(read_text(file))
        )
        if key_of(name) != key_of(entry.names[0]) and (
            self.free_name(name) != name or key_of(name) in shipped
        ):
            raise PlayscribeError(f"there is already a play `{name}`, in the store or the library")
        with naming(entry.path):
            write_whole(entry.path.resolve(), renamed(entry.text, name, title).encode())
        return self.move(entry, entry.status, name)

    def merge(self, kept: Entry, other: Entry) -> Path:
        """The first play is widened to take in the second. Both stay as they were, among the rejected."""
        if kept.path == other.path or REJECTED in (kept.status, other.status):
            raise PlayscribeError("merge two different plays, neither of them rejected")
        text = merged(kept.text, other.text)
        trial = kept.path.with_name(f".{kept.path.stem}.part")
        with naming(kept.path):
            write_whole(trial, text.encode())
        try:
            load_playbook([trial], library=False)
            former = self.free_name(f"{kept.names[0]}_before_merge")
            with naming(kept.path):
                copy = kept.path.with_name(f"{former}{SHELVED}")
                write_whole(copy, renamed(kept.text, former).encode())
                self.move(self._entry(copy), REJECTED)
                trial.replace(kept.path)
        finally:
            trial.unlink(missing_ok=True)
        self.move(other, REJECTED)
        return kept.path
