"""One moment in full: where each player is likely to go, where best to go, and what ground each commands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.episodes import Episode
from engine.match import Match
from perception.heads import Heads, movements, sprint_length
from perception.model import Model
from perception.scene import build_scene
from perception.values import advantage, log_densities, options, worth
from perception.windows import run_windows

CELLS = (70, 45)  # along and across the pitch


@dataclass(frozen=True)
class Outlook:
    """For the players in view. Places are metres in the match's own frame, `HORIZON` later."""

    players: Ints
    heads: Heads  # for that one frame
    forecast: Floats  # (player, xy)
    destinations: Floats  # (player, component, xy)
    spreads: Floats  # (player, component)
    worth: Floats  # (player,) V
    advantages: Floats  # (player, component) Q - V of going to each destination
    best: Ints  # (player,) the best-rated component that was within reach
    made: Floats  # (player,) the advantage of the movement then made; NaN if play stopped
    regions: Ints  # (row, column) who is likeliest to be in each cell; rows run from -y and columns from -x


def look_ahead(match: Match, episodes: Sequence[Episode], model: Model, frame: int) -> Outlook:
    """`frame` is in live play."""
    spells = [spell for spell in match.spells if spell.start <= frame <= spell.end]
    windows = run_windows(build_scene(match, episodes), spells, model)
    frames, listed, _, all_heads = next(window for window in windows if frame < window.frames.stop)
    seen, now = match.seen[frame, listed], slice(frame - frames.start, frame - frames.start + 1)
    players = listed[seen]
    heads = Heads(*(values[now] for values in all_heads))
    heads = heads._replace(
        **{name: getattr(heads, name)[:, seen] for name in Heads._fields[: Heads._fields.index("threat")]}
    )
    here, stride = match.positions[frame, players], sprint_length(match) * match.signs[players, None]
    destinations, gains, possible = options(heads, here, stride, match.league)
    axes = (
        np.linspace(-half, half, 2 * count + 1)[1::2]
        for half, count in zip(match.league.half_size, CELLS, strict=True)
    )
    cells = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 1, 2)
    likelihood = np.logaddexp.reduce(log_densities(heads, (cells - here) / stride), axis=2)
    return Outlook(
        players=players,
        heads=heads,
        forecast=here + heads.forecast[0] * stride,
        destinations=destinations,
        spreads=heads.spreads[0] * sprint_length(match),
        worth=worth(heads, match.signs[players])[0],
        advantages=gains,
        best=np.where(possible, gains, -np.inf).argmax(axis=1),
        made=advantage(heads, movements(match)[frame, players][None])[0],
        regions=likelihood.argmax(axis=1).reshape(CELLS[::-1]),
    )
