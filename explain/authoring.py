"""The playbook's tools: opening it, `check`, `fmt`, `import` and `words`."""

# What only one tool needs is imported there, so that `check` and `fmt` start quickly.

import runpy
from collections.abc import Collection, Sequence
from pathlib import Path

from engine.errors import PlayscribeError, printable
from engine.files import naming, write_whole
from explain.authoring_results import Checked, Formatted, Imported, Mistake, Words
from explain.options import PlaybookOptions, Source, paths_of, refuse_unknown
from grammar.formatter import format_text
from grammar.mistakes import MistakeError, each
from grammar.outline import read_text
from grammar.plays import Playbook
from playbook.loading import load_playbook, play_files, plays_in


def open_playbook(options: PlaybookOptions, tagged: Collection[str] | None = None) -> Playbook:
    for script in paths_of(options.get("python", ())):
        with naming(script):
            script.stat()
        try:
            runpy.run_path(str(script))
        except Exception as error:
            raise PlayscribeError(f"{script}: the script failed: {error!r}") from error
    return load_playbook(paths_of(options.get("playbook", ())), options.get("library", True), tagged)


def check_files(paths: Sequence[Source], python: Source | Sequence[Source]) -> Checked:
    files = play_files(paths_of(paths))
    names = tuple(map(str, files))
    try:
        playbook = open_playbook({"playbook": files, "library": False, "python": python})
    except MistakeError as error:
        found = (
            Mistake(m.place.file, m.place.line, m.place.column, m.message, str(m)) for m in error.mistakes
        )
        return Checked(names, (), tuple(found))
    return Checked(names, tuple(play.name for play in playbook.plays), ())


def format_files(paths: Sequence[Source], write: bool) -> Formatted:
    """Nothing is written unless every file can be read."""
    texts = {file: read_text(file) for file in play_files(paths_of(paths))}
    formatted = each(lambda file: format_text(texts[file], str(file)), texts)
    changed = {file: new for (file, old), new in zip(texts.items(), formatted, strict=True) if new != old}
    for file, text in changed.items() if write else ():
        with naming(file):
            write_whole(file, text.encode())
    return Formatted(tuple(map(str, texts)), tuple(map(str, changed)), write)


def import_files(paths: Sequence[Source]) -> Imported:
    from grammar.stp import convert

    plays, notes, names = [], [], set[str]()
    for path in map(Path, paths):
        text, remarks = convert(read_text(path), str(path), names)
        plays.append(text)
        notes += remarks
        try:
            plays_in([text])
        except MistakeError as error:  # STP lets a play contradict itself
            notes += [
                printable(f"{path}: mend `{each.place.source.strip()}`: {each.message}")
                for each in error.mistakes
            ]
    return Imported("\n".join(plays), tuple(notes))


def list_words(options: PlaybookOptions) -> Words:
    from explain.reference import sections

    refuse_unknown(options, PlaybookOptions)
    return Words(tuple(sections(open_playbook(options))))
