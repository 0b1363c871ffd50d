"""A team's style: fitted to its games, and then tuned in self-play until its figures are the real ones."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from engine.episodes import find_episodes
from engine.league import League
from engine.match import club_of, frames_in
from engine.simulation.figures import Figures, Side, measure
from engine.simulation.game import Film, Game, as_match, side_by_side
from engine.simulation.starts import at_restart, fixture_of, usual_places
from engine.simulation.style import Knack, Style, fit_style
from engine.simulation.world import Call
from perception.model import Model
from perception.team import learned_teams
from perception.training import games as training

BATCHES, GAMES, FRAMES = 2, 12, frames_in(55)
STEPS = (1, 1, 0.8, 0.5, 0.35, 0.25)  # later rounds move less, which averages out their luck
IN_VIEW = 0.8  # of the team; with less, its shape and its passes cannot be measured
ORDINARY_PASSES = 20  # in a minute with the ball
LEAST_PLAY = frames_in(90)

log = logging.getLogger("playscribe")


def with_styles(model: Model, games: Sequence[training.Game], earlier: Sequence[Style]) -> Model:
    """For each league, that of the team that was seen most. In other leagues the `earlier` ones stay."""
    styles = {style.league: style for style in earlier}
    own = []
    for name, sides in _most_seen(games):
        if style := fit_style(name, sides):
            log.info("Tuning %s for the simulator", name)
            league = sides[0][0].league
            own.append(league.name)
            styles[style.league] = _tuned(
                model, replace(style, knack=styles.get(style.league, style).knack), league
            )
    return replace(
        model, card=model.card | {"styles": msgspec.to_builtins(list(styles.values())), "own_styles": own}
    )


def _most_seen(games: Sequence[training.Game]) -> Iterator[tuple[str, list[Side]]]:
    leagues: dict[str, dict[str, list[Side]]] = defaultdict(lambda: defaultdict(list))
    for game in games:
        match, episodes = (
            replace(game.match, spells=game.spells),
            [e for e in game.episodes if game.used[e.start]],
        )
        for team in game.teams:
            in_view = match.seen[match.live][:, match.squad(team)].sum()
            if in_view > IN_VIEW * match.league.team_size * match.live.sum():
                leagues[match.league.name][club_of(match.teams[team]).casefold()].append(
                    (match, episodes, team)
                )
    for teams in leagues.values():
        frames, sides = max(
            ((sum(s[0].live.sum() for s in sides), sides) for sides in teams.values()),
            key=lambda each: each[0],
        )
        if frames >= LEAST_PLAY:
            yield sides[0][0].teams[sides[0][2]], sides


def _self_play(model: Model, style: Style, league: League, seed: int) -> Figures:
    """From free kicks all over the pitch."""
    styles = style, style
    fixture = fixture_of(league, styles, ("", ""))

    def play(batch: int) -> list[Film]:
        rng = np.random.default_rng([seed, batch])
        ball = rng.uniform(-0.7, 0.7, (GAMES, 2)) * league.half_size @ np.array([1, 1j])
        world = at_restart(fixture, rng, usual_places(league, styles, ball, 0), ball, Call.FREE_KICK, 0)
        return Game(world, learned_teams((model, model), styles, world)).play(FRAMES)

    films = [film for batch in side_by_side(play, range(BATCHES)) for film in batch]
    match = as_match(fixture, films)
    episodes = find_episodes(match)
    figures = measure([(match, episodes, team) for team in (0, 1)])
    # Each game's last possession is cut short, so it is the possessions that ended that are counted.
    cut_short = sum(film.call[-1] == Call.PLAY_ON for film in films)
    return replace(figures, possession=figures.with_ball / max(len(episodes) - cut_short, 1))


def _tuned(model: Model, style: Style, league: League) -> Style:
    assert style.figures
    wanted = _hedged(style.figures, league)
    for seed, step in enumerate(STEPS):
        style = replace(
            style, knack=_turned(style.knack, wanted, _self_play(model, style, league, seed), step)
        )
    return style


def _hedged(real: Figures, league: League) -> Figures:
    """A handful of passes says little, so a minute of ordinary play is counted in."""
    passes, with_ball = real.passes + ORDINARY_PASSES, real.with_ball + 60
    pass_length = (real.passes * real.pass_length + ORDINARY_PASSES * league.length / 7) / passes
    return replace(real, passes=passes, with_ball=with_ball, shots=real.shots + 1, pass_length=pass_length)


def _turned(knack: Knack, real: Figures, seen: Figures, step: float) -> Knack:
    def lack(figure: str) -> float:
        return step * float(
            np.log((getattr(real, figure) + 0.01) / (getattr(seen, figure) + 0.01)).clip(-0.7, 0.7)
        )

    shots = np.log((real.shots * seen.with_ball / max(real.with_ball, 1) + 3) / (seen.shots + 3)).clip(-1, 1)
    dials = {
        "energy": np.clip(knack.energy * np.exp(0.8 * lack("speed")), 0.3, 2.5),
        "haste": np.clip(knack.haste * np.exp(2 * lack("tempo")), 0.02, 20),
        "range": np.clip(knack.range + 30 * lack("pass_length"), -25, 25),
        "grip": np.clip(knack.grip * np.exp(1.5 * lack("possession")), 0.2, 20),
        "urge": np.clip(knack.urge * np.exp(0.7 * step * shots), 0.2, 1.6),
        "depth": np.clip(knack.depth * np.exp(1.5 * lack("length")), 0.5, 3),
        "breadth": np.clip(knack.breadth * np.exp(1.5 * lack("width")), 0.5, 3),
    }
    return Knack(**{name: round(float(dial), 3) for name, dial in dials.items()})
