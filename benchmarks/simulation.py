"""The simulator's checks: does it look like football, follow real play, run the library, and keep up?

Usage: python -m benchmarks.simulation DATA [PART...]
"""

import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import spearmanr

import playscribe
from benchmarks import corpus
from benchmarks.report import print_row, start_table
from engine.arrays import as_places
from engine.episodes import find_episodes
from engine.league import LEAGUES
from engine.readers import SAMPLE, read_log
from engine.simulation.game import Game, side_by_side
from engine.simulation.physics import fit_physics
from engine.simulation.starts import at_restart, under_way, usual_places
from engine.simulation.world import Call
from explain.simulating.runs import run_play
from explain.simulating.sides import Side, fresh_pitch, real_pitch
from perception.live import Glance, Watcher
from perception.model import load_model
from perception.team import learned_teams
from perception.training.measures import Run, logged_intentions, macro_f1, run_model
from playbook.execution.script import UnexecutableError
from playbook.loading import load_playbook

FIGURES = ("speed", "length", "width", "passes_a_minute", "tempo", "pass_length", "possession")
THREE_LEAGUES = ("robocup-2d", "football", "msl-2016")
FIVE_SECONDS, EVERY, ROLLOUTS = 50, 70, 4


def stock_pitch(league):
    return fresh_pitch(LEAGUES[league], (Side.of(None),) * 2, ("Home", "Away"))


def physics(data):
    start_table("League", "Fitted")
    for logs in (sorted(data.glob("rcss2d/played/*.rcg.xz")), [data / corpus.DFL], [data / corpus.MSL]):
        games = [(match, find_episodes(match)) for match in map(read_log, logs)]
        print_row(games[0][0].league.name, fit_physics(games))


def print_likeness(name, games):
    """The mean of the teams of ten-minute games, with the real team's in brackets, and how many are near."""
    teams = [team for game in games for team in game.teams]
    ours = np.array([[getattr(team.figures, figure) for figure in FIGURES] for team in teams])
    real = np.array([getattr(teams[0].real, figure) for figure in FIGURES])
    cells = (f"{mean:.1f} ({its:.1f})" for mean, its in zip(ours.mean(axis=0), real, strict=True))
    near = f"{(np.abs(ours / real - 1) <= 0.25).sum()} of {ours.size}"
    shots = [sum(team.shots for team in game.teams) for game in games]
    print_row(name, *cells, near, min(team.passes for team in teams), shots, [game.score for game in games])


def likeness(_):
    start_table("League", *FIGURES, "Within 25%", "Fewest passes", "Shots", "Scores")
    for league in THREE_LEAGUES:
        print_likeness(
            league,
            side_by_side(lambda seed, name=league: playscribe.simulate(league=name, seed=seed), range(4)),
        )


def teams(data):
    """Each model is fine-tuned on three games, and scored on games that no model has seen."""
    played = sorted(data.glob("rcss2d/played/*.rcg.xz"))
    unseen = [SAMPLE, *(log for log in played if log.name.startswith(corpus.KEPT_OUT))]
    with TemporaryDirectory() as folder:
        models = {team: Path(folder, team) for team in ("Alder", "Cedar", "Damson")}
        for team, model in models.items():
            logs = [log for log in played if team in log.name and log not in unseen][:3]
            playscribe.train(*logs, team=team, output=model)
        start_table("Place 3 s later, of", *models, "Shipped")
        for team in models:
            scores = (
                playscribe.evaluate(*unseen, team=team, model=m).scores for m in (*models.values(), None)
            )
            print_row(
                team, *(next(s.model for s in each if s.measure.startswith("Place")) for each in scores)
            )
        start_table("Team", *FIGURES, "Within 25%", "Fewest passes", "Shots", "Scores")
        for team, model in models.items():
            log = Path(folder, f"{team}.parquet")
            game = playscribe.simulate(log, model=model)
            print_likeness(f"{team}, in a {playscribe.scout(log, team=team).formation}", [game])


def rollouts(data):
    """The baseline gets the damping that suits these moments best."""
    model = load_model()
    start_table(
        "Games", "Moments", "Damped velocity", "One rollout", "Mean of 4", "9-way, one", "9-way, mean of 4"
    )
    for name, games in corpus.kept_out(data).items():
        moments = [
            (g, f) for g in games for s in g.spells for f in range(s.start + 10, s.end - FIVE_SECONDS, EVERY)
        ]
        rows = [row for row in side_by_side(lambda each: _roll_out(*each, model), moments) if row is not None]
        made, velocity, *errors = np.concatenate(rows, axis=1)
        seen = np.isfinite(made + velocity)
        damped = min(np.abs(made - 5 * share * velocity)[seen].mean() for share in np.linspace(0, 1, 21))
        print_row(name, len(rows), float(damped), *(float(each.real[seen].mean()) for each in errors))


def _roll_out(game, frame, model):
    match, episode = game.match, next(each for each in game.episodes if each.end >= frame)
    try:
        pitch = real_pitch(match, game.episodes, episode, frame, (model, model))
    except playscribe.PlayscribeError:
        return None
    if pitch.notes:  # some players were out of view
        return None
    places = as_places(match.positions[:, [match.players.index(player) for player in pitch.fixture.players]])
    rows = [places[frame + FIVE_SECONDS] - places[frame], (places[frame] - places[frame - 3]) / 0.3]
    for nine_way in (False, True):
        world, earlier = under_way(pitch.fixture, np.random.default_rng(frame), [pitch.start] * ROLLOUTS)
        sides = tuple(
            replace(t, nine_way=nine_way)
            for t in learned_teams(pitch.models, pitch.styles, world, earlier, from_life=True)
        )
        Game(world, sides).play(FIVE_SECONDS)
        misses = world.places - places[frame + FIVE_SECONDS]
        rows += [np.abs(misses).mean(axis=0), np.abs(misses.mean(axis=0))]
    return np.array(rows)


def has_its_cast(runs, run):
    """Roles off the ball that the play cannot tell apart may be swapped."""
    cast = {role.name: player for role, player in runs.runs[run].plan.cast.items() if role.named}
    seen = runs.sightings[run].roles | runs.sightings[run].opponents
    on_ball = {key.holder.name for key in runs.runs[run].plan.script.keys if key.holder and key.holder.named}
    return set(seen.values()) == set(cast.values()) and all(seen[role] == cast[role] for role in on_ball)


def round_trip(_):
    plays = load_playbook().plays
    start_table("League", "Plays", "Mean", "Under 90%", "Runs that another play leads, in 2D", "Which")
    for league in THREE_LEAGUES:
        pitch, rates, outdone = stock_pitch(league), {}, Counter()
        for play in plays:
            try:
                runs = run_play(pitch.rehearsed(True), play, 50, 1)
            except UnexecutableError:
                continue
            rates[play.name] = sum(has_its_cast(runs, run) for run in runs.sightings) / 50
            others = (
                [runs.found(other, runs.team) for other in plays if other is not play]
                if league == THREE_LEAGUES[0]
                else []
            )
            for run, own in runs.sightings.items():
                leader = max(
                    (found[run] for found in others if run in found),
                    key=lambda each: each.specificity,
                    default=own,
                )
                outdone[f"{play.name} as {leader.play}"] += leader.specificity > own.specificity
        under = ", ".join(f"{name} {rate:.0%}" for name, rate in rates.items() if rate < 0.9)
        print_row(
            league, len(rates), f"{np.mean([*rates.values()]):.1%}", under, outdone.total(), dict(+outdone)
        )


def trust(data):
    """How often a play that came off succeeded: in the simulator, and in the played games."""
    counts = {}
    for each in playscribe.match(*sorted(data.glob("rcss2d/played/*.rcg.xz"))).sightings:
        counts.setdefault(each.play, []).append(each.ended == "succeeded")
    common = [play for play, seen in counts.items() if len(seen) >= 25]
    trials = [t for t in playscribe.try_play(*common, runs=50).trials if t.came_off * t.runs >= 10]
    ours, real = np.array([(t.success_rate / t.came_off, np.mean(counts[t.play])) for t in trials]).T
    start_table(
        "Plays", "Rank correlation", "Mean gap", "The same for one figure for all", "Mean, simulated", "Real"
    )
    gaps = np.abs(ours - real).mean(), np.abs(real - real.mean()).mean()
    print_row(len(trials), float(spearmanr(ours, real)[0]), *map(float, (*gaps, ours.mean(), real.mean())))


def live_tagger(data):
    model, rows = load_model(), []
    for game in corpus.played(data, kept_out=True):
        match, run = game.match, run_model(model, game)
        watcher, unknown = Watcher(model, match.league, 1, 22), np.full((1, 22, 2), np.nan)
        restarts = {spell.start: 1 - 2 * spell.team for spell in match.spells if spell.team is not None}
        glances = (
            Glance(
                [match.positions[f]],
                [match.ball[f]],
                [match.signs],
                [match.keepers],
                unknown,
                [live],
                [restarts.get(f, 0)],
            )
            for f, live in enumerate(match.live)
        )
        tags = model.choose_live(np.concatenate([watcher.see(glance).intentions for glance in glances]))
        rows.append(
            [
                logged_intentions(Run(game, [], each))
                for each in (replace(run.timeline, tags=tags), run.timeline)
            ]
        )
    start_table("Looking back only", "With hindsight")
    print_row(*(macro_f1(None)(*np.concatenate(each)[:, [0, 2]].T) for each in zip(*rows, strict=True)))


def speed(_):
    def timed(work):
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    def batch(seed, pitch=stock_pitch("robocup-2d")):  # noqa: B008
        ball = np.zeros(50, complex)
        places = usual_places(pitch.fixture.league, pitch.styles, ball, 0)
        world = at_restart(pitch.fixture, np.random.default_rng(seed), places, ball, Call.FREE_KICK, 0)
        Game(world, learned_teams(pitch.models, pitch.styles, world)).play(300)

    start_table("Work", "Speed")
    print_row("One game", f"{120 / timed(lambda: playscribe.simulate(seconds=120)):.0f} times real time")
    print_row(
        "With the library", f"{120 / timed(lambda: playscribe.simulate(seconds=120, plays='all')):.0f} times"
    )
    print_row("200 rollouts of 30 s", f"{6000 / timed(lambda: side_by_side(batch, range(4))):.0f} times")
    print_row("`try one_two`", f"{timed(lambda: playscribe.try_play('one_two')):.1f} s")
    match, opponent = read_log(SAMPLE), playscribe.Opponent()
    states = [
        playscribe.WorldState(ball, places[:11], places[11:], None if live else "free_kick")
        for ball, places, live in zip(match.ball, match.positions, match.live, strict=True)
    ]
    ticks = [1e3 * timed(lambda state=state: opponent(state)) for state in states]
    print_row("`Opponent`: median, 99th percentile, worst", np.percentile(ticks, [50, 99, 100]).round(1))


if __name__ == "__main__":
    parts = (physics, likeness, teams, rollouts, round_trip, trust, live_tagger, speed)
    for part in (part for part in parts if part.__name__ in (sys.argv[2:] or [part.__name__])):
        part(Path(sys.argv[1]))
