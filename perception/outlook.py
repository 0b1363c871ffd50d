"""One moment in full: where each player is likely to go, where best to go, and what ground each commands."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.arrays import Floats, Ints
from engine.episodes import Episode
from engine.league import League
from engine.match import Match
from perception.heads import Heads, movements, sprint_length
from perception.model import Model
from perception.scene import build_scene
from perception.values import advantage, options, worth
from perception.windows import Window, run_windows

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
    return next(outlooks(match, (window for window in windows if frame < window.frames.stop), [frame]))[1]


def outlooks(match: Match, windows: Iterable[Window], frames: Sequence[int]) -> Iterator[tuple[int, Outlook]]:
    """For each of those frames, in order, that the windows hold and in which somebody is seen."""
    made = movements(match)
    for window in windows:
        first, stop = np.searchsorted(frames, [window.frames.start, window.frames.stop])
        for frame in (frame for frame in frames[first:stop] if match.seen[frame].any()):
            yield frame, _outlook(match, window, frame, made[frame])


def _outlook(match: Match, window: Window, frame: int, made: Floats) -> Outlook:
    seen, now = match.seen[frame, window.players], frame - window.frames.start
    players, heads = window.players[seen], Heads(*(values[now : now + 1] for values in window.heads))
    heads = heads._replace(
        **{name: getattr(heads, name)[:, seen] for name in Heads._fields[: Heads._fields.index("threat")]}
    )
    here, stride = match.positions[frame, players], sprint_length(match) * match.signs[players, None]
    destinations, gains, possible = options(heads, here, stride, match.league)
    spreads = heads.spreads[0] * sprint_length(match)
    return Outlook(
        players=players,
        heads=heads,
        forecast=here + heads.forecast[0] * stride,
        destinations=destinations,
        spreads=spreads,
        worth=worth(heads, match.signs[players])[0],
        advantages=gains,
        best=np.where(possible, gains, -np.inf).argmax(axis=1),
        made=advantage(heads, made[players][None])[0],
        regions=_regions(match.league, heads.weights[0], destinations, spreads),
    )


@cache
def _cell_terms(league: League) -> Floats:
    """`(term, cell)` of which the logarithm of any round Gaussian is a weighted sum."""
    axes = (
        np.linspace(-half, half, 2 * n + 1)[1::2] for half, n in zip(league.half_size, CELLS, strict=True)
    )
    x, y = (axis.ravel() for axis in np.meshgrid(*axes))
    return np.stack([np.ones_like(x), x, y, x**2 + y**2]).astype(np.float32)


def _regions(league: League, weights: Floats, means: Floats, spreads: Floats) -> Ints:
    steep = 0.5 / spreads**2
    peak = np.log(weights * steep + 1e-12) - steep * np.square(means).sum(axis=2)
    factors = np.stack([peak, 2 * steep * means[..., 0], 2 * steep * means[..., 1], -steep], axis=2)
    logs = factors.reshape(-1, 4).astype(np.float32) @ _cell_terms(league)
    logs -= logs.max(axis=0)  # in place, as a fresh array for each step takes longer than the step
    likelihood = np.exp(np.maximum(logs, -30, out=logs), out=logs).reshape(*weights.shape, -1).sum(axis=1)
    regions: Ints = likelihood.argmax(axis=0).reshape(CELLS[::-1])
    return regions
