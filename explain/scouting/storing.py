"""What `store` does."""

from collections.abc import Sequence
from pathlib import Path

from explain.options import Source
from explain.scouting.results import StoredPlay, StoreListing
from playbook.store import REJECTED, open_store


def change_store(folder: Source, action: str, names: Sequence[str], title: str | None = None) -> StoreListing:
    """`list` gives all its plays, and any other action those that it changed."""
    with open_store(Path(folder)) as store:
        entries = [store.find(name) for name in dict.fromkeys(names[:1] if action == "rename" else names)]
        if action == "rename":
            paths = [store.rename(entries[0], names[1], title)]
        elif action == "merge":
            paths = [store.merge(entries[0], entries[-1])]
        elif action == "accept":
            paths = store.accept(entries)
        else:
            paths = [store.move(entry, REJECTED) for entry in entries]
        listed = [entry for entry in store.entries() if action == "list" or entry.path in paths]
        return StoreListing(
            tuple(StoredPlay(name, entry.status, str(entry.path)) for entry in listed for name in entry.names)
        )
