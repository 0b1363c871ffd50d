"""The shipped model, and the promises that the design makes for any model."""

from dataclasses import fields, replace

import numpy as np
import pytest

from engine.episodes import find_episodes
from engine.readers import SAMPLE, read_log
from engine.timeline import Ratings
from engine.vocabulary import BALL_ACTIONS, ActionKind, intention
from explain.attention import key_players
from perception.model import SHIPPED, load_model
from perception.perceive import perceive_once
from perception.scene import build_scene
from perception.values import advantages

MODEL = load_model()
CAUSAL = {field.name for field in fields(Ratings)} - {"advantage", "alternative", "recall"}


def perceived(match):
    return perceive_once(match, find_episodes(match), MODEL)


def cut(match, frames):
    arrays = {
        name: getattr(match, name)[:frames] for name in ("time", "period", "positions", "ball", "contacts")
    }
    spells = tuple(replace(s, end=min(s.end, frames - 1)) for s in match.spells if s.start < frames)
    return replace(match, spells=spells, **arrays)


def close(one, other, tolerance=1e-3):
    return np.allclose(one, other, atol=tolerance, equal_nan=True)


@pytest.fixture(scope="module")
def whole():
    return perceived(read_log(SAMPLE))


@pytest.fixture(scope="module")
def opening(whole):
    return perceived(cut(whole.match, 600))


def test_the_shipped_model_is_small_knows_three_leagues_and_never_saw_the_sample():
    assert SHIPPED.stat().st_size < 6_000_000
    assert len(MODEL.card["leagues"]) == 3
    assert not [game for game in MODEL.card["games"] if "sample" in game]


def test_probabilities_add_up_to_one(whole):
    live, ratings = whole.match.live, whole.ratings
    for probabilities in (ratings.ball_actions[:], whole.intentions[:, ~whole.match.keepers]):
        assert close(probabilities[live].sum(axis=2), 1, 0.01)
    assert close(ratings.receive[live][:, whole.match.squad(0)].sum(axis=1), 1)
    assert close(ratings.attention[live].sum(axis=1), 1)
    assert np.isnan(ratings.threat[~live]).all()


def test_the_model_foresees_passes_and_their_receivers_in_a_game_that_it_never_saw(whole):
    passes = [a for e in whole.episodes for a in e.own(ActionKind.PASS) if a.completed]
    assert np.mean([whole.ratings.receive[a.start, a.to] for a in passes]) > 0.5  # by chance, 0.1
    foreseen = whole.ratings.ball_actions[..., BALL_ACTIONS.index("pass")]
    assert np.mean([foreseen[a.start, a.player] for a in passes]) > 0.5


@pytest.mark.parametrize("frames", [3, 150, 151, 1777])
def test_forecasts_and_ratings_do_not_see_the_future(whole, frames):
    early = perceived(cut(whole.match, frames)).ratings
    for name in CAUSAL:
        assert close(getattr(early, name), getattr(whole.ratings, name)[:frames]), name


def test_swapping_the_teams_and_reordering_the_players_changes_nothing(opening):
    match = opening.match
    order = np.random.default_rng(0).permutation(len(match.players))
    swapped = replace(
        match,
        players=tuple(replace(match.players[i], team=1 - match.players[i].team) for i in order),
        positions=-match.positions[:, order],
        ball=-match.ball,
        contacts=match.contacts[:, order],
        spells=tuple(replace(s, team=1 - s.team, awarded=1 - s.awarded) for s in match.spells),
    )
    other = perceived(swapped)
    assert close(other.ratings.threat[:, ::-1], opening.ratings.threat)
    assert close(-other.ratings.forecast[:], opening.ratings.forecast[:, order], 0.02)
    for name in ("advantage", "receive", "receive_value", "attention"):
        assert close(getattr(other.ratings, name), getattr(opening.ratings, name)[:, order]), name
    assert close(other.intentions, opening.intentions[:, order], 0.01)


def test_an_unseen_player_counts_for_as_little_as_one_who_is_not_listed(opening):
    match, kept = opening.match, np.r_[0:3, 5:14, 17:22]
    positions = np.where(np.isin(np.arange(22), kept)[:, None], match.positions, np.nan)
    hidden = perceive_once(replace(match, positions=positions), (), MODEL)
    fewer = replace(
        match,
        players=tuple(match.players[i] for i in kept),
        positions=positions[:, kept],
        contacts=match.contacts[:, kept],
    )
    assert close(hidden.ratings.threat, perceive_once(fewer, (), MODEL).ratings.threat)
    assert not hidden.intentions[:, 3].any()
    assert np.isnan(hidden.ratings.ball_actions[:, 3]).all()


def test_players_who_come_and_go_leave_no_holes_in_the_ratings(opening):
    match, positions = opening.match, opening.match.positions.copy()
    positions[np.random.default_rng(0).random((60, 22)).repeat(10, axis=0) < 0.3] = np.nan
    positions[100:110], positions[120:130, :11] = np.nan, np.nan
    timeline = perceived(replace(match, positions=positions))
    playing = timeline.match.seen & match.live[:, None]
    assert np.isfinite(timeline.ratings.threat[match.live]).all()
    assert np.isfinite(timeline.ratings.forecast[playing]).all()
    assert np.isfinite(timeline.intentions).all()


def test_the_movements_that_a_player_is_expected_to_make_have_no_advantage_on_average(opening):
    heads = MODEL.run(build_scene(opening.match, opening.episodes).at(slice(60, 64)))
    rng = np.random.default_rng(0)

    def drawn():
        chosen = (np.log(heads.weights) + rng.gumbel(size=heads.weights.shape)).argmax(axis=2)
        every = heads.means + heads.spreads[..., None] * rng.standard_normal(heads.means.shape)
        return np.take_along_axis(every, chosen[..., None, None], axis=2)[:, :, 0]

    gains = np.array([advantages(heads, drawn()) for _ in range(1000)])
    assert np.abs(gains.mean(axis=0)).mean() < 0.05 * gains.std(axis=0).mean()


def test_intentions_do_not_flicker(whole):
    lasting = [i for i, word in enumerate(whole.words) if not intention(word).momentary]
    for gap in (2, 3):
        before, within, after = whole.tags[:-gap], whole.tags[1 : 1 - gap], whole.tags[gap:]
        interrupted = (before == after) & (before != within) & np.isin([before, within], lasting).all(axis=0)
        assert interrupted.sum() < 0.005 * np.count_nonzero(before != within)


def test_hiding_the_key_players_moves_the_threat_more_than_hiding_others(whole):
    scene, rng, changes = build_scene(whole.match, whole.episodes), np.random.default_rng(0), []
    for episode in (each for each in whole.episodes if each.end - each.start > 40):
        key = [player for player, _ in key_players(whole, episode)]
        others = rng.choice(np.setdiff1d(range(22), key), len(key), replace=False)
        full, *rest = (
            MODEL.run(scene.at(episode.frames).of(np.setdiff1d(range(22), hidden))).threat[:, episode.team]
            for hidden in ([], key, others)
        )
        changes.append(np.abs(rest - full).mean(axis=1))
    by_key, by_others = np.mean(changes, axis=0)
    assert by_key > 1.3 * by_others
