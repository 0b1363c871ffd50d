"""The simulator's laws and physics, its learned teams, and the logs that it writes."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import playscribe
from engine.arrays import norm
from engine.episodes import find_episodes
from engine.league import FOOTBALL, LEAGUES, ROBOCUP_2D
from engine.match import NOBODY
from engine.readers import SAMPLE, read_log
from engine.simulation.game import Game, as_match
from engine.simulation.physics import fit_physics, usual_physics
from engine.simulation.starts import arriving, fixture_of, under_way, usual_places
from engine.simulation.style import usual_style
from engine.simulation.world import NO_KICK, Call, Orders


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    log = tmp_path_factory.mktemp("simulated") / "game.csv"
    return log, playscribe.simulate(log, seconds=240)


def staged(league, ball, games=1, **moved):
    """Everybody stands in formation, but for the first team's last player, who has the ball."""
    styles = (usual_style(league),) * 2
    fixture, holder = fixture_of(league, styles, ("Ash", "Beech")), league.team_size - 1
    places = usual_places(league, styles, np.zeros(1, complex), 0)[0].astype(complex)
    for name, place in {f"p{holder}": ball, **moved}.items():
        places[int(name[1:])] = place
    start = arriving(places, 0 * places, holder, Call.PLAY_ON, 0)
    return under_way(fixture, np.random.default_rng(0), [start] * games)[0]


def kicking(velocity):
    def team(world, side):
        kick = np.full(len(world.ball), velocity if world.frame == 0 else NO_KICK)
        return Orders(0 * world.places[:, world.fixture.squads[side]], kick, np.full(len(kick), NOBODY))

    return team, team


@pytest.mark.parametrize(
    ("ball", "kick", "moved", "calls", "score"),
    [
        (10 + 30j, 20j, {}, ["play_on", "kick_in_r"], (0, 0)),
        (45 + 20j, 20, {}, ["play_on", "goal_kick_r"], (0, 0)),
        (-45 + 25j, -20, {}, ["play_on", "corner_kick_r"], (0, 0)),
        (50, 20, {"p11": 40 + 20j}, ["play_on", "goal_l", "kick_off_r"], (1, 0)),
        (-51, -20, {"p0": -40 + 20j}, ["play_on", "goal_r", "kick_off_l"], (0, 1)),
        (33 + 30j, 12, {"p9": 40 + 30j}, ["play_on", "offside_l", "free_kick_r"], (0, 0)),
        (40 + 30j, -12, {"p9": 33 + 30j}, ["play_on"], (0, 0)),
        (42, 10, {"p11": 48}, ["play_on", "free_kick_r"], (0, 0)),
    ],
    ids=["throw-in", "goal kick", "corner", "goal", "own goal", "offside", "onside", "catch"],
)
def test_the_referee_knows_the_laws(ball, kick, moved, calls, score):
    world = staged(FOOTBALL, ball, **moved)
    [film] = Game(world, kicking(kick)).play(18)
    assert [mode for _, mode in film.modes] == calls
    assert as_match(world.fixture, [film]).score == score == tuple(world.score[0])


def test_a_restart_that_nobody_takes_is_dropped():
    [film] = Game(staged(FOOTBALL, 10 + 30j), kicking(20j)).play(330)
    assert [mode for _, mode in film.modes] == ["play_on", "kick_in_r", "play_on"]


def test_an_opponent_at_the_ball_wins_it_or_fouls_in_the_end():
    world = staged(ROBOCUP_2D, 0j, games=60, p21=0.5)
    films = Game(world, kicking(NO_KICK)).play(60)
    fouled = sum(Call.FOUL_CHARGE in film.call for film in films)
    tackled = sum(film.touches[:, 21].any() for film in films)
    assert min(fouled, tackled) > 5
    assert fouled + tackled > 40


@given(st.sampled_from(list(LEAGUES.values())), st.integers(0, 1000))
def test_no_orders_break_the_physics(league, seed):
    rng, physics = np.random.default_rng(seed), usual_physics(league)

    def wild(world, side):
        runs = rng.normal(0, 50, (len(world.ball), league.team_size + 1, 2)) @ [1, 1j]
        return Orders(runs[:, 1:], runs[:, 0], np.full(len(runs), NOBODY))

    for film in Game(staged(league, 0j, games=3), (wild, wild)).play(25):
        velocities = np.diff(film.places, axis=0) * 10
        assert np.abs(velocities).max() <= physics.top_speed + 0.01
        assert np.abs(np.diff(velocities, axis=0)).max() * 10 <= physics.acceleration + 0.05
        assert np.isfinite(film.ball).all()


def test_the_physics_fitted_to_the_sample_are_the_servers():
    match = read_log(SAMPLE)
    fitted = fit_physics([(match, find_episodes(match))])
    assert fitted.ball_keeps == pytest.approx(0.94, abs=0.005)  # ball_decay
    assert fitted.hardest_kick == pytest.approx(30, rel=0.05)  # ball_speed_max


def test_two_learned_teams_play_like_the_team_they_imitate(game):
    log, result = game
    for team in result.teams:
        assert team.passes >= 16
        for figure in ("speed", "length", "width", "pass_length", "tempo"):
            assert getattr(team.figures, figure) == pytest.approx(getattr(team.real, figure), rel=0.3)
    match = read_log(log)
    near_ball = (match.ball_gaps[match.live] < 5).sum(axis=1)
    assert near_ball.mean() < 4
    assert norm(np.diff(match.positions, axis=0))[:, ~match.keepers].mean(axis=0).min() > 0.2


def test_every_command_reads_the_log(game):
    log, result = game
    told = playscribe.explain(log, all=True)
    assert (told.league, told.teams, told.score) == ("robocup-2d", ("Home", "Away"), result.score)
    passes = [
        a for e in told.episodes for a in e.actions if a.kind == "pass" and a.completed and a.team == e.team
    ]
    assert len(passes) == sum(team.passes for team in result.teams)
    assert told.episodes[0].opening == "kick_off"
    assert playscribe.scout(log, team="Home").formation == "4-4-2"


def test_each_kind_of_file_holds_the_same_game_and_a_seed_repeats_it(tmp_path):
    def played(name, seed=5):
        playscribe.simulate(tmp_path / name, seconds=25, seed=seed)
        return read_log(tmp_path / name)

    table, *others = (played(name) for name in ("a.csv", "b.rcg.gz", "c.parquet"))
    for other in others:
        assert np.allclose(other.positions, table.positions, atol=2e-3)
        assert (other.contacts[:-1] == table.contacts[:-1]).all()
        assert [(s.start, s.opening) for s in other.spells] == [(s.start, s.opening) for s in table.spells]
    assert not np.allclose(played("a.csv", seed=6).positions, table.positions, atol=0.1)


@pytest.mark.parametrize("league", LEAGUES)
def test_any_league_can_be_played(tmp_path, league):
    playscribe.simulate(tmp_path / "game.csv", seconds=12, league=league)
    match = read_log(tmp_path / "game.csv")
    assert (match.league, len(match.players)) == (LEAGUES[league], 2 * LEAGUES[league].team_size)
    assert match.live.any()


def test_a_game_goes_on_from_a_real_moment(tmp_path):
    playscribe.simulate(tmp_path / "game.csv", seconds=3, at="2:56")
    real, match = read_log(SAMPLE), read_log(tmp_path / "game.csv")
    now = int(np.searchsorted(real.time, 175.99))
    assert (match.teams, match.players) == (real.teams, real.players)
    assert np.allclose(match.positions[0], real.positions[now], atol=0.01)
    later = real.positions[now + 29]
    assert norm(match.positions[29] - later).mean() < 0.7 * norm(real.positions[now] - later).mean()


def test_the_table_opens_as_a_spreadsheet_saves_it(game, tmp_path):
    table = pl.read_csv(game[0]).head(23 * 300)
    table.write_csv(tmp_path / "plain.csv")
    saved = table.rename(str.upper).with_columns(pl.col("REFEREE").str.to_uppercase())
    (tmp_path / "saved.csv").write_text("A title\n" + saved.write_csv(separator=";", decimal_comma=True))
    plain, other = read_log(tmp_path / "plain.csv"), read_log(tmp_path / "saved.csv")
    assert (plain.spells, plain.players) == (other.spells, other.players)
    assert (plain.positions == other.positions).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:30] + rows[31:], "lacks a player's row"),
        (lambda rows: [*rows, rows[5]], "line 48: time `0.0` is there twice"),
        (lambda rows: [row.replace("kick_off_l", "tea") for row in rows], "line 2: referee `tea`"),
        (lambda rows: [row.replace("robocup-2d", "chess") for row in rows], "the league `chess"),
    ],
)
def test_a_damaged_table_is_refused(game, tmp_path, change, message):
    (tmp_path / "game.csv").write_text("\n".join(change(game[0].read_text().splitlines()[:47])) + "\n")
    with pytest.raises(playscribe.PlayscribeError, match=message):
        playscribe.explain(tmp_path / "game.csv")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["simulate", "-o", "real.rcg.xz"], "is not a simulated log"),
        (["simulate", "-o", "new.rcg", "--league", "msl"], "an .rcg file holds one 2D game"),
        (["simulate", "-o", "new.rcg", "--pitch", "90x60"], "on the usual pitch"),
        (["simulate", "-o", "new.xlsx"], "must end in .csv, .parquet or .rcg"),
        (["simulate", "-o", "nowhere/new.csv"], "no such file or directory"),
        (["simulate", "--seconds", "1e9"], "a game lasts from 1"),
        (["simulate", "--moment", "real.rcg.xz"], "--at"),
        (["simulate", "--play", "one_too"], "did you mean `one_two`"),
        (["onnx", "-o", "real.rcg.xz"], "name an .onnx file"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_lost(run, tmp_path, arguments, message):
    (tmp_path / "real.rcg.xz").write_bytes(SAMPLE.read_bytes())
    result = run(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert (tmp_path / "real.rcg.xz").read_bytes() == SAMPLE.read_bytes()


def test_a_rehearsal_lets_nobody_but_the_receiver_take_the_ball():
    world = staged(FOOTBALL, 10j, p20=5 + 10j)
    world.fixture = replace(world.fixture, contested=False)
    [film] = Game(world, kicking(10)).play(15)
    assert film.ball[-1].real > 8


def test_a_users_table_is_not_taken_for_a_simulated_log(tmp_path):
    pl.DataFrame({"touches": [3], "referee_id": [1], "league_name": ["x"]}).write_parquet(
        tmp_path / "own.parquet"
    )
    with pytest.raises(playscribe.PlayscribeError, match="is not a simulated log"):
        playscribe.simulate(tmp_path / "own.parquet", seconds=2)
