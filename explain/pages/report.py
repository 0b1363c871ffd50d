"""The report of one log."""

from collections import defaultdict
from collections.abc import Sequence

from engine.episodes import Episode
from engine.match import RATE
from explain import results, selection
from explain.analysis import Analysis
from explain.pages.assembly import packed, render
from explain.pages.replays import Data, replay, stage
from explain.pictures import scenes
from explain.pictures.pitch import PitchView
from explain.prose.plan import plan_episode
from explain.prose.viewpoint import Angle, Viewpoint
from explain.reporting import Reporter
from perception.outlook import CELLS, outlooks
from perception.scene import build_scene
from perception.windows import run_windows
from playbook.sightings import Sighting

MOST_OUTLOOKS = 1200  # beyond which there is one a second, and not two
RUN_OFF = 5  # frames after an episode, so that the ball is seen to arrive


def report_page(reporter: Reporter, told: results.Explanation, featured: Sequence[Episode]) -> str:
    analysis = reporter.analysis
    options, episodes = _options(analysis), analysis.episodes
    featured = featured or selection.key_episodes(analysis, episodes, reporter.angle)
    listed = [(reporter.episode(episode), episode) for episode in episodes]
    return render(
        "report",
        game=told,
        stage=stage(analysis.match),
        threat=scenes.threat_picture(analysis.timeline),
        episodes=[
            (public, episode.team, packed(_data(analysis, episode, public, options[episode.id])))
            for public, episode in listed
        ],
        featured=[episode.id for episode in featured],
        plays=sorted({play.title for public, _ in listed for play in public.plays}),
        outcomes=sorted({public.ending for public, _ in listed}),
    )


def _options(analysis: Analysis) -> dict[int, list[Data]]:
    """By episode, the players' likely movements and their regions, once or twice a second."""
    match, view = analysis.match, PitchView(analysis.match.league, "")
    step = RATE if match.live.sum() > MOST_OUTLOOKS * RATE // 2 else RATE // 2
    within = {
        frame: episode
        for episode in analysis.episodes
        for frame in range(episode.start, episode.end + 1, step)
    }
    windows = run_windows(build_scene(match, analysis.episodes), match.spells, analysis.model)
    found: dict[int, list[Data]] = defaultdict(list)
    for frame, outlook in outlooks(match, windows, sorted(within)):
        moves = dict(zip(outlook.players.tolist(), scenes.movements(view, outlook), strict=True))
        found[within[frame].id].append(
            {"frame": frame - within[frame].start, "moves": moves, "regions": scenes.region_runs(outlook)}
        )
    return found


def _data(analysis: Analysis, episode: Episode, public: results.Episode, options: list[Data]) -> Data:
    match = analysis.match
    columns = {(match.teams[player.team], player.id): index for index, player in enumerate(match.players)}

    def said(each: results.Sentence | results.Remark) -> Data:
        timed = [one.frames for one in each.evidence if one.players] or [one.frames for one in each.evidence]
        players = (columns[who.team, who.player] for one in each.evidence for who in one.players.values())
        first, last = min(first for first, _ in timed), max(last for _, last in timed)
        moment = {
            "first": first - episode.start,
            "last": last - episode.start,
            "players": list(dict.fromkeys(players)),
        }
        return {"text": each.text, "label": getattr(each, "label", None), **moment}

    leading = plan_episode(Viewpoint(analysis, episode, Angle())).play

    def prominence(each: Sighting) -> tuple[float, ...]:
        is_led_with = each is leading
        return not each.broke_at, is_led_with, each.team == episode.team, each.specificity

    found = sorted(analysis.found[episode.id], key=prominence, reverse=True)
    goes_on = episode.closes is None
    frames = slice(episode.start, min(episode.end + 1 + RUN_OFF * goes_on, len(match.time)))
    return {
        **replay(analysis.timeline, frames, [(analysis.plays[each.play], each) for each in found]),
        "heading": public.heading,
        "sentences": list(map(said, public.sentences)),
        "remarks": list(map(said, public.remarks)),
        "options": options,
        "cells": CELLS,
    }
