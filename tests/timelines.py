"""Sightings in a scripted game, with intentions given by the test and no network."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.episodes import find_episodes
from engine.readers import read_log
from engine.timeline import Timeline
from engine.vocabulary import INTENTION_WORDS
from playbook.board import Board
from playbook.loading import load_playbook
from playbook.matcher import find_plays


def load_text(text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test.play").write_text(text)
        return load_playbook([Path(folder)], library=False)


def find(game, play, intentions=(), unseen=(), near_misses=False):
    """`play` is a `Play`, or the text of one. `intentions` has (player, word, probability).

    Roles come back as the script's names.
    """
    with tempfile.TemporaryDirectory() as folder:
        match = read_log(game.wait(0.5).save(Path(folder)))
        plays = load_text(play).plays if isinstance(play, str) else [play]
    names = ["ab"[player.team] + player.id for player in match.players]
    match = replace(match, positions=match.positions.copy())
    match.positions[:, [names.index(name) for name in unseen]] = np.nan
    probabilities = np.zeros((*match.seen.shape, len(INTENTION_WORDS)), np.float32)
    for name, word, probability in intentions:
        probabilities[:, names.index(name), INTENTION_WORDS.index(word)] = probability
    timeline = Timeline(match, find_episodes(match), probabilities, probabilities.argmax(axis=2))
    return [
        replace(sighting, roles={r: names[p] for r, p in (sighting.roles | sighting.opponents).items()})
        for sighting in find_plays(Board(timeline), plays)
        if (sighting.broke_at is not None) == near_misses
    ]
