"""What `store` does."""

from collections.abc import Sequence
from pathlib import Path

from explain.options import Source
from explain.scouting.results import StoredPlay, StoreListing
from playbook.store import Entry, open_store, read_store


def list_store(folder: Source) -> StoreListing:
    return _listing(read_store(Path(folder)).entries)


def change_store(folder: Source, action: str, names: Sequence[str], title: str | None = None) -> StoreListing:
    """The plays that it changed."""
    with open_store(Path(folder)) as store:
        entries = [store.find(name) for name in dict.fromkeys(names[:1] if action == "rename" else names)]
        if action == "rename":
            paths = [store.rename(entries[0], names[1], title)]
        elif action == "merge":
            paths = [store.merge(entries[0], entries[-1])]
        else:
            paths = store.accept(entries) if action == "accept" else store.reject(entries)
        return _listing([entry for entry in store.read() if entry.path in paths])


def _listing(entries: Sequence[Entry]) -> StoreListing:
    return StoreListing(
        tuple(StoredPlay(name, each.status, str(each.path)) for each in entries for name in each.names)
    )
