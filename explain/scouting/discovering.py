"""Find a team's new plays, prove each with the matcher, and store those that are not known."""

import hashlib
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

import numpy as np

from engine.errors import PlayscribeError, printable
from engine.match import club_of
from engine.readers import log_name
from explain.analysis import Analysis, open_model_and_playbook
from explain.batch import Batch
from explain.clock import format_clock
from explain.options import Options
from explain.scouting.games import Game
from explain.scouting.plays import Sightings, by_play, report_play
from explain.scouting.records import Seen, sightings_in
from explain.scouting.results import NewPlay
from explain.terminal import many
from grammar.naming import renamed, slug, unused_name
from grammar.plays import Play
from playbook.discovery.drafting import draft_episode
from playbook.discovery.legs import Legs
from playbook.discovery.proposing import Proposal, propose
from playbook.discovery.writing import Writer, touch_play
from playbook.loading import REJECTED, WORDS, Neighbours, plays_in
from playbook.store import Store

MOST = 40  # candidates that are put to the matcher
RECALL = 0.6  # of the instances that a play was made from, it must match so many
SAME = 0.6  # of the sightings of each of two plays, so many shared make them one
KICKS_TOLD = 6  # of one episode
PLACES_TOLD = 5  # games in a stored play's comment
MARK = re.compile(r"Discovery ([0-9a-f]{12})")


@dataclass(frozen=True)
class Found:
    writer: Writer | None
    text: str  # under a name of no meaning
    own: Sightings
    against: int

    @property
    def mark(self) -> str:
        """It stays in the file's comment, so that the play is known again however a user has changed it."""
        return hashlib.sha256(self.text[self.text.index(":\n") :].encode()).hexdigest()[:12]


def look_for(analysis: Analysis, plays: Sequence[Play]) -> tuple[Seen, ...]:
    """The per-log work: the sightings of these plays alone."""
    return sightings_in(replace(analysis, playbook=replace(analysis.playbook, plays=tuple(plays))))


def discover(
    batch: Batch, games: Sequence[Game], stored: Sequence[Play] = (), marks: Container[str] = ()
) -> tuple[list[Found], int]:
    """The new plays, best first, and how many others are known. `stored` are the store's own."""
    proposals = propose(*(Legs.joined([game.legs(own) for game in games]) for own in (True, False)))[:MOST]
    writers = [Writer(proposal.draft) for proposal in proposals]
    texts = [writer.text(f"new_{index}") for index, writer in enumerate(writers)]
    plays = [*plays_in(texts), *(replace(play, name=f"old_{index}") for index, play in enumerate(stored))]
    logs = list({id(game.log): game.log for game in games}.values())
    seen = (
        {id(log): each for log, each in batch.results(tuple[Seen, ...], look_for, plays, logs=logs)}
        if texts
        else {}
    )
    pairs = [(game, each) for game in games for each in seen.get(id(game.log), ())]
    own = by_play((game, each) for game, each in pairs if each.team == game.side)
    known = [*by_play((game, each) for game in games for each in game.seen()).values()]
    known += [sightings for name, sightings in own.items() if name.startswith("old_")]
    found: list[Found] = []
    already = 0
    for index, (proposal, writer, text) in enumerate(zip(proposals, writers, texts, strict=True)):
        sightings = own.get(f"new_{index}", [])
        against = sum(each.play == f"new_{index}" and each.team != game.side for game, each in pairs)
        new = Found(writer, text, sightings, against)
        if not _matches_its_own(proposal, sightings, games):
            continue
        if new.mark in marks or any(_is_same(sightings, other) for other in known):
            already += 1
        elif not any(_is_same(sightings, other.own) for other in found):
            found.append(new)
    # What the opponents do as well says less about the team.
    return sorted(found, key=lambda each: 2 * each.against > len(each.own)), already


def _matches_its_own(proposal: Proposal, sightings: Sightings, games: Sequence[Game]) -> bool:
    starts = {(id(game), seen.kicks[0]) for game, seen in sightings}
    return bool(
        np.mean([(id(games[game]), kicks[0]) in starts for game, kicks in proposal.instances]) >= RECALL
    )


def _is_same(ours: Sightings, theirs: Sightings) -> bool:
    """Whether the two are mostly seen in the same kicks. One that also has many others is a wider play."""

    def share(these: Sightings, those: Sightings) -> float:
        kicks = {(id(game), kick) for game, seen in those for kick in seen.kicks}
        shared = [
            2 * sum((id(game), kick) in kicks for kick in seen.kicks) > len(seen.kicks)
            for game, seen in these
        ]
        return float(np.mean(shared))

    return bool(theirs) and min(share(ours, theirs), share(theirs, ours)) >= SAME


def from_episode(analysis: Analysis, game: Game, number: int) -> Found:
    episode, legs = analysis.timeline.episodes[number - 1], game.legs()
    legs = legs.take((legs.episode == number) & np.isfinite(legs.origin))
    # A set-piece is in how it begins, and any other move in how it ends.
    legs = legs.take(slice(KICKS_TOLD) if episode.opening.is_restart else slice(-KICKS_TOLD, None))
    writer = Writer(draft_episode(legs)) if len(legs) else None
    text = writer.text("new") if writer else touch_play(analysis.board, episode)
    own = [(game, seen) for seen in look_for(analysis, plays_in([text])) if seen.team == game.side]
    if all(seen.episode != number for _, seen in own):
        raise PlayscribeError(f"{analysis.log}: too little of episode {number} was seen to make a play of it")
    return Found(writer, text, own, 0)


def marks_in(store: Store | None) -> set[str]:
    """Under any team and season: the same logs give the same marks, however they were filed."""
    return {mark for entry in store.entries for mark in MARK.findall(entry.text)} if store else set()


def stored_plays(store: Store, team: str, season: str, options: Options) -> list[Play]:
    """Those of a season, and all that were ever rejected for the team. A mistake in one stops everything."""
    shelf, club = store.shelf(team, season), store.shelf(team)
    entries = [
        each for each in store.entries if (club if each.status == REJECTED else shelf) in each.path.parents
    ]
    model, playbook = open_model_and_playbook(options)
    given = (
        Path(file.name) for file in playbook.files if WORDS not in Path(file.name).parents and file.has_words
    )
    beside = Neighbours([*store.neighbours().paths, *given], model.words).with_words()
    return [play for entry in entries for play in beside.plays_of(entry.path, entry.text)]


def publish(
    found: Sequence[Found], team: str, season: str, games: int, store: Store | None
) -> Iterator[NewPlay]:
    taken: set[str] = set()
    for each in found:
        report = report_play(each.own)
        stem = slug(f"{club_of(team)[:30]} {report.title}")
        stem = stem if stem[0].isalpha() else f"team_{stem}"
        name = store.claim_name(stem) if store else unused_name(stem, taken)
        taken.add(name)
        comments = "".join(f"# {printable(comment)}\n" for comment in _provenance(each, team, season, games))
        text = comments + renamed(each.text, name)
        path = store.add(team, season, name, text) if store else None
        about = each.writer.about if each.writer else report.title
        yield NewPlay(
            **vars(replace(report, play=name)),
            about=about,
            season=season,
            against=each.against,
            text=text,
            path=str(path) if path else None,
        )


def _provenance(found: Found, team: str, season: str, games: int) -> Iterator[str]:
    count, won = len(found.own), sum(seen.succeeded for _, seen in found.own)
    yield f"{team}, {season}: seen {many(count, 'time')} in {many(games, 'game')}, and succeeded in {won}."
    times: dict[str, list[str]] = {}
    for game, seen in found.own:
        times.setdefault(PurePath(log_name(game.log)).name, []).append(format_clock(seen.time))
    for log, clocks in list(times.items())[:PLACES_TOLD]:
        yield f"  {log}: {', '.join(list(dict.fromkeys(clocks))[:8])}"
    yield f"Discovery {found.mark}"
