"""The shipped model, and the promises that the design makes for any model."""

from dataclasses import fields, replace

import numpy as np
import pytest

from engine.episodes import find_episodes
from engine.readers import SAMPLE, read_log
from engine.timeline import Ratings
from engine.vocabulary import BALL_ACTIONS, ActionKind
from perception.model import SHIPPED, load_model
from perception.perceive import perceive

MODEL = load_model()


def perceived(match):
    return perceive(match, find_episodes(match), MODEL)


def cut(match, frames):
    arrays = {
        name: getattr(match, name)[:frames] for name in ("time", "period", "positions", "ball", "contacts")
    }
    spells = tuple(replace(s, end=min(s.end, frames - 1)) for s in match.spells if s.start < frames)
    return replace(match, spells=spells, **arrays)


@pytest.fixture(scope="module")
def whole():
    return perceived(read_log(SAMPLE))


@pytest.fixture(scope="module")
def opening(whole):
    return perceived(cut(whole.match, 600))


def test_the_shipped_model_is_small_and_never_saw_the_sample():
    assert SHIPPED.stat().st_size < 6_000_000
    assert len(MODEL.card["games"]) >= 10
    assert not [game for game in MODEL.card["games"] if "sample" in game]


def test_probabilities_add_up_to_one(whole):
    live, ratings = whole.match.live, whole.ratings
    for probabilities in (ratings.moves, ratings.ball_actions, whole.intentions[:, ~whole.match.keepers]):
        assert np.allclose(probabilities[live].sum(axis=2), 1, atol=0.01)
    assert np.allclose(ratings.receive[live][:, whole.match.squad(0)].sum(axis=1), 1, atol=1e-3)
    assert np.isnan(ratings.threat[~live]).all()


def test_the_model_foresees_passes_and_their_receivers_in_a_game_that_it_never_saw(whole):
    passes = [a for e in whole.episodes for a in e.own(ActionKind.PASS) if a.completed]
    assert np.mean([whole.ratings.receive[a.start, a.to] for a in passes]) > 0.4  # by chance, 0.1
    assert (
        np.mean([whole.ratings.ball_actions[a.start, a.player, BALL_ACTIONS.index("pass")] for a in passes])
        > 0.5
    )


def test_forecasts_and_ratings_do_not_see_the_future(whole):
    early = perceived(cut(whole.match, 150)).ratings
    for name in {field.name for field in fields(Ratings)} - {"advantage"}:
        assert np.allclose(
            getattr(early, name), getattr(whole.ratings, name)[:150], atol=1e-3, equal_nan=True
        ), name


def test_swapping_the_teams_and_reordering_the_players_changes_nothing(opening):
    match = opening.match
    order = np.random.default_rng(0).permutation(len(match.players))
    swapped = replace(
        match,
        players=tuple(replace(match.players[i], team=1 - match.players[i].team) for i in order),
        positions=-match.positions[:, order],
        ball=-match.ball,
        contacts=match.contacts[:, order],
        spells=tuple(replace(spell, team=1 - spell.team) for spell in match.spells),
    )
    other = perceive(swapped, (), MODEL)
    assert np.allclose(other.ratings.threat[:, ::-1], opening.ratings.threat, atol=1e-3, equal_nan=True)
    assert np.allclose(
        other.ratings.advantage, opening.ratings.advantage[:, order], atol=1e-3, equal_nan=True
    )
    assert np.allclose(other.intentions, opening.intentions[:, order], atol=0.01)


def test_an_unseen_player_counts_for_as_little_as_one_who_is_not_listed(opening):
    match, kept = opening.match, np.r_[0:3, 5:14, 17:22]
    positions = np.where(np.isin(np.arange(22), kept)[:, None], match.positions, np.nan)
    hidden = perceive(replace(match, positions=positions), (), MODEL)
    fewer = perceive(
        replace(match, players=tuple(match.players[i] for i in kept), positions=positions[:, kept]), (), MODEL
    )
    assert np.allclose(hidden.ratings.threat, fewer.ratings.threat, atol=1e-3, equal_nan=True)
    assert not hidden.intentions[:, 3].any()
    assert np.isnan(hidden.ratings.ball_actions[:, 3]).all()
