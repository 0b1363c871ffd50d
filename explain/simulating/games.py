"""One game between two learned teams, of which the first may run a playbook."""

from collections.abc import Collection, Sequence

import numpy as np

from engine.episodes import find_episodes
from engine.match import Match
from engine.simulation.figures import Figures, measure
from engine.simulation.game import Film, Game
from engine.simulation.starts import at_kick_off, under_way
from explain.simulating.results import PlayRecord, SimulatedTeam, TeamFigures
from explain.simulating.sides import Pitch
from grammar.plays import Play
from perception.team import learned_teams
from playbook.execution.team import PlaybookTeam


def play_game(
    pitch: Pitch, frames: int, seed: int, plays: Sequence[Play], favoured: Collection[str]
) -> tuple[Film, tuple[PlayRecord, ...]]:
    fixture, rng, earlier = pitch.fixture, np.random.default_rng(seed), list[Film]()
    if pitch.start:
        world, earlier = under_way(fixture, rng, [pitch.start])
    else:
        world = at_kick_off(fixture, pitch.styles, rng)
    first, second = learned_teams(pitch.models, pitch.styles, world, earlier, from_life=bool(pitch.start))
    film: list[Film] = []
    team = PlaybookTeam(plays, favoured, pitch.styles, first, film, pitch.models[0].words)
    [played] = Game(world, (team if plays else first, second), film).play(frames)
    team.finish(world)
    records = (
        PlayRecord(
            p.name,
            p.title,
            team.tried[p.name],
            team.seen[p.name],
            team.succeeded[p.name],
            round(team.weight(p.name), 2),
        )
        for p in plays
        if team.tried[p.name]
    )
    return played, tuple(sorted(records, key=lambda record: (-record.tried, record.play)))


def describe_teams(pitch: Pitch, match: Match) -> tuple[SimulatedTeam, ...]:
    episodes = find_episodes(match)
    return tuple(
        SimulatedTeam(
            name,
            figures.passes,
            figures.shots,
            _public(figures),
            style.team or None,
            _public(style.figures) if style.figures else None,
        )
        for team, (name, style) in enumerate(zip(match.teams, pitch.styles, strict=True))
        for figures in [measure([(match, episodes, team)])]
    )


def _public(figures: Figures) -> TeamFigures:
    return TeamFigures(*(round(getattr(figures, name), 2) for name in TeamFigures.__dataclass_fields__))
