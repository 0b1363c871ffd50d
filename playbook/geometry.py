"""Places, distances and speeds, at many moments at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Bools, Floats, Ints, Places
from engine.match import RATE, attack_sign
from engine.sentences import LINES, Direction, Landmark
from grammar.clauses import OURS, Amount, Area, Mark, Position, Role, Spot, Zone
from playbook.board import Board

SPEED_SPAN = 3  # frames on each side
X, Y = 0, 1


@dataclass(frozen=True)
class Moments:
    """When, and of whom, a clause is asked. The arrays broadcast together."""

    board: Board
    team: Ints  # that runs the play
    mirror: Ints  # -1 where left is taken for right, and 1 elsewhere
    players: Mapping[Role, Ints]
    frame: Ints
    start: Ints  # of the step
    end: Ints
    since: Ints  # the end of the step before
    beside_event: bool = False
    follows: bool = False  # there is a step before

    @classmethod
    def of(cls, board: Board, team: Ints, mirror: Ints, players: Mapping[Role, Ints], frame: Ints) -> Self:
        """Single frames, apart from any step."""
        return cls(board, team, mirror, players, frame, frame, frame, frame)

    def at(self, frame: Ints) -> "Moments":
        return replace(self, frame=np.minimum(np.maximum(frame, 0), len(self.board.ball) - 1))

    def for_each(self, who: Role) -> "Moments":
        """With one more axis, along which `who` is each player of that side who is in view."""
        players = {role: player[..., None] for role, player in self.players.items()}
        players[who] = self.board.in_view[self.frame, self.team ^ who.side]
        arrays = {
            name: getattr(self, name)[..., None]
            for name in ("team", "mirror", "frame", "start", "end", "since")
        }
        return replace(self, players=players, **arrays)

    def sign(self, side: int) -> Floats:
        """The direction along x in which that side attacks."""
        return attack_sign(self.team ^ side).astype(np.float32)

    def metres(self, amount: Amount, axis: int = X) -> float:
        league = self.board.league
        scales = {"strides": league.stride, "%": (league.length, league.width)[axis] / 100}
        return amount.figure * scales.get(amount.unit, 1)

    def place(self, position: Position) -> Places:
        board = self.board
        match position:
            case Role():
                places: Places = board.places.take(
                    self.frame * board.places.shape[1] + self.players[position]
                )
                return places
            case Spot(x, y, anchor, side):
                offset = self.metres(x) - 1j * self.metres(y, Y) + (0 if anchor else -self._corner())
                turned = self.sign(side) * np.where(self.mirror > 0, offset, offset.conjugate())
                return (turned + (self.place(anchor) if anchor else 0)).astype(np.complex64)
        return self._landmark(position).astype(np.complex64, copy=False)

    def _corner(self) -> complex:
        """From a team's own left corner to the centre spot."""
        return complex(self.board.league.length, -self.board.league.width) / 2

    def _landmark(self, mark: Mark) -> Places | Floats:
        board, team = self.board, self.team ^ mark.side
        match mark.landmark:
            case Landmark.BALL:
                return board.ball[self.frame]
            case Landmark.OFFSIDE_LINE:
                return np.asarray(board.offside_lines[self.frame, team])
            case Landmark.OUR_BACK_LINE | Landmark.THEIR_BACK_LINE:
                whose = team ^ (mark.landmark is Landmark.THEIR_BACK_LINE)
                return np.asarray(board.back_lines[self.frame, whose])
        return self.sign(mark.side ^ (mark.landmark is Landmark.OUR_GOAL)) * (board.league.length / 2)

    def offset(self, position: Position, origin: Position) -> Places:
        """From a line, or to one, it is the shortest way."""
        offset = self.place(position) - self.place(origin)
        on_line = any(isinstance(end, Mark) and end.landmark in LINES for end in (position, origin))
        return offset.real.astype(np.complex64) if on_line else offset

    def distance(self, position: Position, origin: Position) -> Floats:
        return length(self.offset(position, origin))

    def velocity(self, position: Position) -> Places:
        later, earlier = (
            self.at(self.frame + frames).place(position) for frames in (SPEED_SPAN, -SPEED_SPAN)
        )
        return (later - earlier) * (RATE / (2 * SPEED_SPAN))

    def along(self, vector: Places, direction: Direction, side: int, origin: Position) -> Floats:
        """How far a vector goes in a direction. Outside is away from the middle, on the `origin`'s side."""
        if direction in (Direction.FORWARD, Direction.BACK):
            component: Floats = vector.real * self.sign(side)
        elif direction in (Direction.LEFT, Direction.RIGHT):
            component = vector.imag * self.sign(side) * self.mirror
        else:
            component = vector.imag * np.sign(self.place(origin).imag)
        return -component if direction in (Direction.BACK, Direction.RIGHT, Direction.INSIDE) else component

    def coordinates(self, position: Position, anchor: Position | None, side: int) -> tuple[Floats, Floats]:
        """x and y as a `.play` file gives them, in metres."""
        offset = self.place(position) - self.place(anchor) if anchor else self.place(position)
        corner, sign = 0j if anchor else self._corner(), self.sign(side)
        return offset.real * sign + corner.real, -offset.imag * (sign * self.mirror) - corner.imag

    def depth_in(self, position: Position, zone: Zone) -> Floats:
        """How far inside the zone, as a share of the pitch."""
        deepest: Floats = np.maximum.reduce(
            np.broadcast_arrays(*(self._depth(position, area) for area in zone))
        )
        return deepest

    def _depth(self, position: Position, area: Area) -> Floats:
        """An edge on the pitch's own line is no bound: a player just off the pitch is still on the wing."""
        league, places = self.board.league, self.coordinates(position, area.anchor, area.side)
        depth: Floats = places[X] * 0 + 1  # NaN where unseen
        for axis, bounds, size in ((X, area.x, league.length), (Y, area.y, league.width)):
            low, high = (self.metres(end, axis) for end in bounds) if bounds else (0, size)
            if low > 0 or (bounds and area.anchor):
                depth = np.minimum(depth, (places[axis] - low) / size)
            if high < 0.9999 * size or (bounds and area.anchor):
                depth = np.minimum(depth, (high - places[axis]) / size)
        return depth

    def off_lane(self, position: Position, one: Position, other: Position) -> tuple[Floats, Floats]:
        """How far aside of the line between two places, and how far beyond the nearer of its ends."""
        lane, offset = self.offset(other, one), self.place(position) - self.place(one)
        size = length(lane)
        turned = offset * lane.conjugate() * (1 / np.maximum(size, 1e-6))
        return np.abs(turned.imag), np.maximum(-turned.real, turned.real - size)


def ball_is_in(zone: Zone, board: Board, team: int, frames: Sequence[int]) -> Bools:
    at = Moments.of(board, np.array(team), np.array(1), {}, np.array(frames, int))
    return at.depth_in(Mark(Landmark.BALL, OURS), zone) >= 0


def length(vectors: Places) -> Floats:
    """Several times as fast as `abs`, which guards against overflow."""
    lengths: Floats = np.sqrt(np.square(vectors.real) + np.square(vectors.imag))
    return lengths
