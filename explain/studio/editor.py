"""What the page asks about a play: its mistakes, its drawing, its sightings and its runs."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from engine.errors import PlayscribeError
from engine.files import naming, stem_of
from engine.match import club_of, frames_in
from engine.sentences import Ending
from engine.vocabulary import Opening
from explain import selection
from explain.clock import format_clock
from explain.pages.replays import Data, replay, stage
from explain.pictures.diagrams import diagram_picture
from explain.scouting.discovering import from_episode, publish
from explain.scouting.games import Game
from explain.scouting.records import record_game
from explain.simulating.runs import run_play
from explain.simulating.sides import Side, fresh_pitch
from explain.simulating.trials import judge
from explain.studio.workspace import Source, Workspace
from explain.terminal import many
from grammar.mistakes import MistakeError
from grammar.naming import slug
from grammar.plays import Play
from playbook.drawing.diagram import draw_play
from playbook.drawing.editing import Editor
from playbook.matcher import find_play
from playbook.sightings import Sighting

LISTED = 60  # sightings
RUNS, REHEARSALS = 40, 10
AROUND = frames_in(4)


@dataclass(frozen=True)
class Shown(Source):
    step: int = 0


@dataclass(frozen=True, kw_only=True)
class Edit(Shown):
    tool: Literal["run", "kick", "player", "opponent", "erase", "opening"]
    role: str = ""
    to: str | None = None
    x: float = 0.5
    y: float = 0.5
    line: int = 0
    opening: Opening = Opening.OPEN_PLAY


@dataclass(frozen=True)
class Saved(Source):
    version: str | None = None


@dataclass(frozen=True)
class Chosen(Source):
    log: int = 0
    index: int = 0


@dataclass(frozen=True)
class Tried(Source):
    rehearse: bool = False


@dataclass(frozen=True)
class File:
    file: str


@dataclass(frozen=True)
class Moment:
    log: int
    episode: int


def files(work: Workspace) -> Data:
    return {"files": list(map(work.name, work.files()))}


def open_file(work: Workspace, asked: File) -> Data:
    text, version = work.open(asked.file)
    return {"file": asked.file, "text": text, "version": version}


def save(work: Workspace, asked: Saved) -> Data:
    """A file with a mistake would stop every command that is given the folder."""
    try:
        plays = work.plays(asked)
    except MistakeError as error:
        raise PlayscribeError(
            f"the play has mistakes, so it was not saved: {error.mistakes[0].message}"
        ) from error
    path = work.path(asked.file or (plays[0].name if plays else "words"))
    for broken in work.neighbours().broken_by(path, asked.text)[:1]:
        where = f"{Path(broken.place.file).name}, line {broken.place.line}"
        raise PlayscribeError(f"it was not saved, as that would break {where}: {broken.message}")
    with naming(path.name):
        ending = "\r\n" if path.is_file() and b"\r\n" in path.read_bytes() else "\n"  # a text box drops it
    content = asked.text.replace("\r\n", "\n").replace("\n", ending).encode(errors="replace")
    return {"file": work.name(path), "version": work.save(path, content, asked.version)}


def picture_of(work: Workspace, play: Play, step: int | None) -> tuple[str, list[str]]:
    """And the names of its steps."""
    league = work.analysis(0).match.league
    diagram = draw_play(play, league, work.analysis(0).model.style_in(league), optional=step is not None)
    return diagram_picture(diagram, league, play.title, step=step).markup, [
        each.name for each in diagram.steps
    ]


def check(work: Workspace, asked: Shown) -> Data:
    try:
        plays = work.plays(asked)
    except MistakeError as error:
        own = work.path(asked.file or "untitled")
        mistakes = [
            {"line": m.place.line, "column": m.place.column, "length": m.place.length, "message": m.message}
            | ({} if Path(m.place.file) == own else {"message": f"in {Path(m.place.file).name}: {m.message}"})
            for m in error.mistakes
        ]
        return {"mistakes": mistakes}
    if not plays:
        return {"mistakes": []}
    play, names = asked.chosen(plays), [each.name for each in plays]
    picture, steps = picture_of(work, play, max(asked.step, 0))
    return {
        "mistakes": [],
        "plays": names,
        "play": names.index(play.name),
        "line": next(play.clauses).place.line,
        "picture": picture,
        "steps": steps,
    }


def edit(work: Workspace, asked: Edit) -> Data:
    play, at = work.play(asked), complex(asked.x, asked.y)
    editor, step = (
        Editor(asked.text, play, work.analysis(0).match.league),
        min(max(asked.step, 0), len(play.stages)),
    )
    text = {
        "run": lambda: editor.place(asked.role, step, at),
        "kick": lambda: editor.kick(asked.role, step, asked.to, at),
        "player": lambda: editor.add_player(False, at),
        "opponent": lambda: editor.add_player(True, at),
        "erase": lambda: editor.erase(asked.line),
        "opening": lambda: editor.start_from(asked.opening),
    }[asked.tool]()
    try:
        added = len(work.play(replace(asked, text=text)).stages) - len(play.stages)
    except MistakeError as error:  # the drawing could no longer be shown, nor so undone
        raise PlayscribeError(f"that cannot be drawn: {error.mistakes[0].message}") from error
    return {"text": text, "step": max(step, 1) + added if asked.tool == "kick" else step}


def _seen(work: Workspace, play: Play, log: int) -> list[Sighting]:
    return [each for each in find_play(work.analysis(log).board, play) if not each.broke_at]


def sightings_of(work: Workspace, play: Play, most: int, shelf: str = "") -> Data:
    """Those of the team that a store's `shelf` is for come first."""
    found = [
        (log, index, each)
        for log in range(len(work.logs))
        for index, each in enumerate(_seen(work, play, log))
    ]
    found.sort(key=lambda each: slug(club_of(work.analysis(each[0]).match.teams[each[2].team])) != shelf)
    listed = []
    for log, index, each in found[:most]:
        match, where = (
            work.analysis(log).match,
            f"{stem_of(Path(work.analysis(log).log).name)} " * (len(work.logs) > 1),
        )
        listed.append(
            {
                "log": log,
                "index": index,
                "label": f"{where}{format_clock(match.time[each.start])} {match.teams[each.team]}",
            }
        )
    succeeded = sum(each.ended is Ending.SUCCEEDED for _, _, each in found)
    summary = (
        f"Seen {many(len(found), 'time')} in {many(len(work.logs), 'log')}"
        + f", and succeeded in {succeeded}" * bool(found)
    )
    return {"summary": summary, "sightings": listed}


def sightings(work: Workspace, asked: Source) -> Data:
    return sightings_of(work, work.play(asked), LISTED)


def sighting(work: Workspace, asked: Chosen) -> Data:
    play, analysis = work.play(asked), work.analysis(asked.log)
    if not 0 <= asked.index < len(seen := _seen(work, play, asked.log)):
        raise PlayscribeError("the play is no longer seen there")
    each = seen[asked.index]
    first = max(each.start - AROUND, analysis.episodes[each.episode - 1].start)
    frames = slice(first, min(each.end + AROUND, int(analysis.board.episode_ends[each.end])) + 1)
    return {"stage": stage(analysis.match).markup, **replay(analysis.timeline, frames, [(play, each)])}


def episode_play(work: Workspace, asked: Moment) -> Data:
    analysis = work.analysis(asked.log)
    game = Game(Path(analysis.log), record_game(analysis), selection.numbered(analysis, asked.episode).team)
    [new] = publish([from_episode(analysis, game, asked.episode)], game.name, game.season, 1, None)
    return {"text": new.text}


def simulate(work: Workspace, asked: Tried) -> Data:
    """The replay is of the first run that succeeded, or else came off, or else of the first."""
    play, analysis = work.play(asked), work.analysis(0)
    pitch = fresh_pitch(analysis.match.league, (Side(analysis.model, None),) * 2, ("Home", "Away"))
    runs = run_play(pitch.rehearsed(asked.rehearse), play, REHEARSALS if asked.rehearse else RUNS, 0)
    best = min(
        runs.sightings, key=lambda run: (runs.sightings[run].ended is not Ending.SUCCEEDED, run), default=0
    )
    shown = [(play, runs.sightings[best])] if runs.sightings else []
    frames = slice(
        runs.episodes(best)[0].start if runs.episodes(best) else 0, int((runs.match.period <= best + 1).sum())
    )
    opening = (
        f"Walked through {REHEARSALS} times, unopposed."
        if asked.rehearse
        else f"Run {RUNS} times against a learned team."
    )
    return {
        "words": f"{opening} {judge(runs, 'They', analysis.playbook.plays).text}",
        "replay": {"stage": stage(runs.match).markup, **replay(runs.board.timeline, frames, shown)},
    }
