"""What the page asks about the discovered plays in the folder."""

from dataclasses import dataclass
from typing import Literal

from engine.errors import PlayscribeError
from explain.batch import Batch
from explain.options import Options
from explain.pages.replays import Data
from explain.scouting.verbs.discover import discover_plays
from explain.scouting.verbs.store import change_store
from explain.studio.editor import picture_of, sightings_of
from explain.studio.workspace import Source, Workspace
from explain.terminal import many
from grammar.naming import play_names
from playbook.store import CANDIDATES

EXAMPLES = 6


@dataclass(frozen=True)
class Verdict:
    verdict: Literal["accept", "reject", "rename"]
    play: str
    name: str = ""


@dataclass(frozen=True)
class Scouted:
    team: str


def candidates(work: Workspace) -> Data:
    files = (work.name(path) for path in work.files() if CANDIDATES in path.relative_to(work.folder).parts)
    return {"candidates": [_card(work, Source(work.open(file)[0], file)) for file in files]}


def _card(work: Workspace, source: Source) -> Data:
    try:
        play = work.play(source)
        shown = {
            "diagram": picture_of(work, play, None)[0],
            **sightings_of(work, play, EXAMPLES, source.file.partition("/")[0]),
        }
    except PlayscribeError as error:  # it can still be rejected
        name = next(iter(play_names(source.text)), source.file)
        return {
            **vars(source),
            "play": name,
            "title": name,
            "about": "",
            "summary": str(error),
            "sightings": [],
        }
    return {**vars(source), "play": play.name, "title": play.title, "about": play.about, **shown}


def _refuse_links(work: Workspace) -> None:
    """The store works on its whole folder."""
    for link in (path for path in work.folder.rglob("*") if path.is_symlink() and not work.holds(path)):
        raise PlayscribeError(
            f"{work.name(link)} is a link out of the folder; use `playscribe store` instead"
        )


def review(work: Workspace, asked: Verdict) -> Data:
    _refuse_links(work)
    name = asked.name.strip() or asked.play
    if name != asked.play or asked.verdict == "rename":
        [changed] = change_store(work.folder, "rename", (asked.play, name)).plays
    if asked.verdict != "rename":
        [changed] = change_store(work.folder, asked.verdict, (name,)).plays
    return {"words": f"{changed.play} is now among the {changed.status}"}


def discover(work: Workspace, asked: Scouted) -> Data:
    if not asked.team:
        raise PlayscribeError("choose a team first")
    _refuse_links(work)
    options: Options = {**work.options, "playbook": work.files()}
    found = discover_plays(
        Batch([log for log, _ in work.logs if log is not None], options), asked.team, work.folder, None, None
    )
    return {"words": f"Found {many(len(found.plays), 'new play')} in {many(found.games, 'game')}"}
