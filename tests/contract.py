"""What holds of every `Match`, whatever log it came from."""

from itertools import pairwise

import numpy as np

from engine.episodes import find_episodes


def assert_keeps_the_contract(match):
    frames, players = len(match.time), len(match.players)
    assert (match.positions.shape, match.ball.shape) == ((frames, players, 2), (frames, 2))
    assert match.teams[0].casefold() != match.teams[1].casefold()
    assert all(type(text) is str for text in (*match.teams, *(player.id for player in match.players)))
    assert len({(player.team, player.id) for player in match.players}) == players
    assert match.seen.any(axis=0).all()

    assert (np.diff(match.period) >= 0).all()
    assert np.allclose(np.diff(match.time)[np.diff(match.period) == 0], 0.1)
    for places in (match.positions, match.ball):
        assert (np.isnan(places[..., 0]) == np.isnan(places[..., 1])).all()
        assert not (np.abs(places) > (match.league.length, match.league.width)).any()

    for spell in match.spells:
        assert 0 <= spell.start <= spell.end < frames
        assert match.period[spell.start] == match.period[spell.end]
    assert all(earlier.end < later.start for earlier, later in pairwise(match.spells))
    episodes = find_episodes(match)
    assert sum(episode.end + 1 - episode.start for episode in episodes) == match.live.sum()
    for action in (action for episode in episodes for action in episode.actions):
        assert match.seen[max(action.start - 3, 0) : action.start + 1, action.player].any()
        assert action.to is None or match.players[action.to].team == action.team


def assert_first_team_attacks_right(match):
    for period in np.unique(match.period[match.live]):
        x = np.ma.masked_invalid(match.positions[match.live & (match.period == period), :, 0])
        assert x[:, match.team_of == 0].mean() < x[:, match.team_of == 1].mean()
