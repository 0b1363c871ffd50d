"""Every kick of some games as a row: the stuff that routines are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Self

import numpy as np

from engine.arrays import Bools, Floats, Ints, Places
from engine.league import FOOTBALL
from engine.match import attack_sign, frames_in
from engine.vocabulary import ActionKind, Opening
from playbook.board import Board

OPENINGS = list(Opening)
NO_RESTART = -1
LONGEST_HOLD = frames_in(8)  # between two kicks of one routine
NOT_LOST = 10**6
KICKERS, OTHERS = 0, 1
AT_KICK, AT_END = 0, 1


class Kind(IntEnum):
    PASS = 0
    SHOT = 1
    ASTRAY = 2


@dataclass(frozen=True)
class Legs:
    """Places are x + yi as the kicker's team sees the pitch, stretched to full size. NaN is unseen."""

    game: Ints
    episode: Ints
    team: Ints
    kind: Ints
    restart: Ints  # an index into OPENINGS, or NO_RESTART
    start: Ints
    end: Ints
    time: Floats
    player: Ints
    to: Ints
    origin: Places
    target: Places  # where the receiver got it, or else where the ball went
    follows: Bools  # the kicker received the row before
    lost_after: Ints  # frames from its end until the opponents had the ball, or NOT_LOST
    squads: Ints  # (leg, KICKERS or OTHERS, slot) players; negative where there is none
    places: Places  # (leg, AT_KICK or AT_END, KICKERS or OTHERS, slot)

    def __len__(self) -> int:
        return len(self.kind)

    def take(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Of games in one league, numbered in turn."""
        columns = {
            field.name: np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)
        }
        columns["game"] = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return cls(**columns)


def find_legs(board: Board) -> Legs:
    rows = []
    for episode in board.timeline.episodes:
        before = None
        for action in episode.own(ActionKind.PASS, ActionKind.SHOT):
            kind = (
                Kind.SHOT
                if action.kind is ActionKind.SHOT
                else Kind.ASTRAY
                if action.to is None
                else Kind.PASS
            )
            is_restart = action.start == episode.restart_kick and action.end >= action.start
            follows = (
                before is not None
                and before.to == action.player
                and action.start - before.end <= LONGEST_HOLD
            )
            end = min(action.end, episode.end)
            rows.append((
                episode.id, episode.team, kind, OPENINGS.index(episode.opening) if is_restart else NO_RESTART,
                action.start, end, action.player, -1 if action.to is None else action.to, follows,
                episode.end + 1 - end if episode.lost_to else NOT_LOST,
            ))  # fmt: skip
            before = action
    episodes, team, kinds, restart, start, end, player, to, follows, lost_after = (
        np.array(rows, int).reshape(-1, 10).T
    )
    league, signs = board.league, attack_sign(team).astype(np.float32)

    def seen(places: Places) -> Places:
        stretched = places.real * (FOOTBALL.length / league.length) + places.imag * (
            1j * FOOTBALL.width / league.width
        )
        turned: Places = (stretched.T * signs).T.astype(np.complex64)
        return turned

    squads = np.full((len(team), 2, league.team_size), -1, np.int16)
    in_view = board.in_view[start[:, None], team[:, None] ^ np.array([KICKERS, OTHERS]), : league.team_size]
    squads[..., : in_view.shape[-1]] = in_view
    places = board.places[np.stack([start, end], axis=1)[:, :, None, None], squads[:, None]]
    places = seen(np.where(squads[:, None] < 0, complex(np.nan, np.nan), places))
    origin, target = (
        seen(
            np.where(
                (who < 0) | np.isnan(board.places[frame, who]), board.ball[frame], board.places[frame, who]
            )
        )
        for frame, who in ((start, player), (end, to))
    )
    time = board.match.time[start]
    return Legs(
        0 * team,
        episodes,
        team,
        kinds,
        restart,
        start,
        end,
        time,
        player,
        to,
        origin,
        target,
        follows > 0,
        lost_after,
        squads,
        places,
    )
