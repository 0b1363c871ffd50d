"""The shipped library and users' own `.play` files, as one playbook."""

from collections.abc import Sequence
from pathlib import Path

from engine.errors import PlayscribeError
from engine.vocabulary import INTENTION_WORDS
from grammar.parser import parse_file
from grammar.plays import Playbook
from grammar.resolve import resolve

LIBRARY = Path(__file__).with_name("library")


def load_playbook(
    paths: Sequence[Path] = (), library: bool = True, intentions: Sequence[str] = INTENTION_WORDS
) -> Playbook:
    """A user's play replaces the library's of the same name. The library's words can always be used."""
    own_files = {file.resolve(): file for path in paths for file in _play_files(path)}
    shipped, own = resolve(
        [[parse_file(f) for f in files] for files in (_play_files(LIBRARY), own_files.values())], intentions
    )
    plays = {play.name.casefold(): play for play in (shipped.plays if library else ()) + own.plays}
    return Playbook(tuple(plays.values()), shipped.zones | own.zones)


def _play_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() == ".play" and file.is_file())
    if not files:
        raise PlayscribeError(f"{path}: the folder has no .play file")
    return files
