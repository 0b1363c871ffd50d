"""The ball's way from one player's last touch to the next touch or the whistle."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, distance, norm, or_far
from engine.match import RATE, Match, attack_sign, frames_in
from engine.touches import BRIEF, Hold

MAX_UNSEEN = frames_in(1.5)  # a ball that was lost from view for longer may have been touched
MAX_BLIND = frames_in(0.6)  # ...and so may one that nobody was seen near
AIMED = np.cos(np.radians(20))
GATHERING = frames_in(0.6)  # for which a smoothed track may still gain speed after a kick
HANGING = frames_in(4.5)
TARGET_WITHIN = 35  # degrees
RUN_ONTO = frames_in(1)


@dataclass(frozen=True)
class Kick:
    """Places are as the kicker's team sees the pitch."""

    match: Match
    hold: Hold
    previous: Hold | None
    following: Hold | None
    end: int

    @cached_property
    def _path(self) -> Floats:
        path: Floats = attack_sign(self.hold.team) * self.match.ball[self.hold.last : self.end + 1]
        return path

    @property
    def length(self) -> float:
        return distance(self._path[0], self._path[-1])

    @cached_property
    def velocity(self) -> Floats:
        """Of the ball as it left."""
        ball, kick = self.match.ball, self.hold.last
        # Two players may strike in the same frame, and the ball still leaves.
        frame = min(kick + self.match.league.ball_blur + 1, max(self.end, kick + 1), len(ball) - 1)
        moved: Floats = attack_sign(self.hold.team) * (ball[frame] - ball[kick])
        return moved * RATE / max(frame - kick, 1)

    @cached_property
    def was_followed(self) -> bool:
        """Whether the tracking shows enough of the way to say that nobody else played the ball."""
        match, league, frames = self.match, self.match.league, slice(self.hold.last, self.end + 1)
        if match.contacts_complete:
            return True
        seen = np.flatnonzero(match.ball_seen[frames])
        steps = np.diff(self._path[seen], axis=0) / np.diff(seen)[:, None] * RATE
        if len(self._path) - len(seen) > MAX_UNSEEN or (norm(steps) > league.fastest_ball).any():
            return False
        # Across a gap, the ball must have gone straight on. Nor may it have turned where no player was seen.
        turned = (steps[1:] * steps[:-1]).sum(axis=1) < AIMED * norm(steps[1:]) * norm(steps[:-1])
        hidden = np.diff(seen) > MAX_BLIND
        blind = np.count_nonzero(~match.seen[frames].any(axis=1)) > MAX_BLIND
        # A ball does not speed up by itself: somebody who was not seen has played it.
        speeds = norm(steps)
        late = speeds[GATHERING : -GATHERING // 2]
        if len(late) > 2 and np.sort(late)[-3] > speeds[:GATHERING].max() + 0.4 * league.pass_speed:
            return False
        return not (blind or (turned & (hidden[1:] | hidden[:-1])).any() or self._is_renamed)

    @property
    def _is_renamed(self) -> bool:
        """Whether the next touch is the kicker's own, under an id that a tracker gave him meanwhile."""
        if self.following is None:
            return False
        seen, frames = self.match.seen, slice(self.hold.last, self.end + 1)
        together = (seen[frames, self.hold.player] & seen[frames, self.following.player]).any()
        gaps = self.match.ball_gaps[frames][:, [self.hold.player, self.following.player]].min(axis=1)
        return bool(not together and gaps.max() <= 2 * self.match.league.reach)

    @property
    def receiver(self) -> int | None:
        following = self.following
        return following.player if following and following.team == self.hold.team else None

    @property
    def miss(self) -> float:
        """How far from the middle of the goal the ball was heading. NaN if it was not seen."""
        if self.velocity[0] <= 0:
            return np.inf
        x, y = self._path[0]
        return abs(float(y + self.velocity[1] / self.velocity[0] * (self.match.league.length / 2 - x)))

    @property
    def is_shot(self) -> bool:
        league = self.match.league
        to_goal = distance(self._path[0], league.goal)
        if not (to_goal <= league.shot_range and norm(self.velocity) >= 0.75 * league.pass_speed):
            return False
        if self.following is None:
            reached_line = self._path[-1, 0] > league.length / 2 - league.scaled(4)
            return bool(reached_line and self.miss <= league.goal_width / 2 + league.scaled(6))
        # From far out, a ball that an outfield player stops cannot be told from a pass up the middle.
        near_enough = self.match.players[self.following.player].keeper or to_goal <= 0.65 * league.shot_range
        return near_enough and self.miss <= league.goal_width / 2 + league.scaled(1)

    @property
    def is_cross(self) -> bool:
        league, origin, landing = self.match.league, self._path[0], self._path[-1]
        from_wing = origin[0] > league.length / 4 and abs(origin[1]) > 0.27 * league.width
        central = abs(landing[1]) < 0.18 * league.width
        return bool(from_wing and central and league.in_box(landing) and self.length > league.scaled(10))

    @property
    def is_from_own_third(self) -> bool:
        return bool(self._path[0, 0] < -self.match.league.length / 6)

    @property
    def is_hoofed(self) -> bool:
        """Whether a person just got rid of it, whoever then reached it: skied from deep, or met first time
        in the own box. Robots keep the ball on the ground, and pass first time from anywhere."""
        league, hold = self.match.league, self.hold
        if not league.people or self.match.players[hold.player].keeper or self.length < league.scaled(10):
            return False
        cut_out = (
            self.previous is not None and self.previous.team != hold.team and hold.last - hold.first <= BRIEF
        )
        skied = self.is_from_own_third and self.end - hold.last > HANGING
        return skied or (cut_out and bool(league.in_box(-self._path[0])))

    @cached_property
    def _mates(self) -> Ints:
        squad = self.match.squad(self.hold.team)
        mates: Ints = squad[squad != self.hold.player]
        return mates

    def _offsets(self, frame: int) -> Floats:
        offsets: Floats = (
            attack_sign(self.hold.team) * self.match.positions[frame, self._mates] - self._path[0]
        )
        return offsets

    @property
    def is_aimed_at_team_mate(self) -> bool:
        offsets = self._offsets(self.hold.last)
        aimed = offsets @ self.velocity > AIMED * norm(offsets) * norm(self.velocity)
        return bool((aimed & (norm(offsets) < self.match.league.length / 2)).any())

    @property
    def likeliest_target(self) -> int | None:
        """The team-mate who was nearest to its line, at the kick or as he ran, and not far off."""
        offsets = np.stack(
            [self._offsets(f) for f in (self.hold.last, min(self.hold.last + RUN_ONTO, self.end))]
        )
        cosines = offsets @ self.velocity / np.maximum(norm(offsets) * norm(self.velocity), 1e-6)
        angles = or_far(np.degrees(np.arccos(cosines.clip(-1, 1)))).min(axis=0)
        doubts = or_far(angles + norm(offsets[0]) / self.match.league.scaled(1))
        doubts[angles > TARGET_WITHIN] = np.inf
        return int(self._mates[doubts.argmin()]) if np.isfinite(doubts).any() else None
