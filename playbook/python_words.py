"""Call the Python functions that measure users' own words."""

from functools import partial

import numpy as np

from engine.arrays import Floats, Places
from engine.errors import PlayscribeError
from grammar.clauses import Amount, Fact, free_roles
from grammar.extensions import Extension, Tracks
from playbook.geometry import Moments


def call_extension(extension: Extension, fact: Fact, at: Moments) -> Floats:
    """The function sees the whole log, once for each team, way round and cast that is asked about."""
    roles = free_roles(fact)
    frame, *columns = np.broadcast_arrays(at.frame, at.team, at.mirror, *(at.players[role] for role in roles))
    casts, which = np.unique(
        np.stack(columns, axis=-1).reshape(-1, len(columns)), axis=0, return_inverse=True
    )
    which, values = which.reshape(frame.shape), np.empty(frame.shape, np.float32)
    for index, cast in enumerate(casts.tolist()):
        team, mirror, *players = (np.array(each) for each in cast)
        frames = np.arange(len(at.board.ball))
        whole = Moments.of(at.board, team, mirror, dict(zip(roles, players, strict=True)), frames)
        key = extension, fact.side, tuple(cast), tuple(a if a not in roles else None for a in fact.arguments)
        chosen = which == index
        values[chosen] = at.board.table(key, partial(_call, extension, fact, whole))[frame[chosen]]
    return values


def _call(extension: Extension, fact: Fact, whole: Moments) -> Floats:
    board, sign, team = whole.board, whole.sign(fact.side), int(whole.team) ^ fact.side

    def turned(places: Places) -> Floats:
        return np.stack([places.real * sign, places.imag * sign * np.float32(whole.mirror)], axis=-1)

    ours, theirs = (turned(board.places[:, board.match.squad(each)]) for each in (team, 1 - team))
    tracks = Tracks(
        board.match.time.copy(), turned(board.ball), ours, theirs, board.league.length, board.league.width
    )
    arguments = [
        whole.metres(each)
        if isinstance(each, Amount)
        else turned(np.broadcast_to(whole.place(each), len(ours)))
        for each in fact.arguments
    ]
    try:
        values = np.asarray(extension.function(tracks, *arguments), np.float32)
    except Exception as error:
        raise PlayscribeError(f"the function for `{extension.phrase}` failed: {error!r}") from error
    if values.shape != whole.frame.shape:
        raise PlayscribeError(f"the function for `{extension.phrase}` must return one value for each frame")
    # A comparison with NaN is false, but what was not seen is not.
    unseen = [np.isnan(track[:, 0]) for track in arguments if isinstance(track, np.ndarray)]
    return np.where(np.any(unseen, axis=0), np.nan, values)
