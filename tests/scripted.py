"""Games written in a few lines.

Players are named `a1`..`a11` (Ash, who attack +x) and `b1`..`b11` (Beech). +y is on Ash's left.
"""

import numpy as np

ASH = [
    (-50, 0),
    (-30, 8),
    (-30, -8),
    (-28, 25),
    (-28, -25),
    (-15, 0),
    (-10, 15),
    (-10, -15),
    (-2, 26),
    (-2, -26),
    (-1, 0),
]
LINE_UP = {f"a{n}": place for n, place in enumerate(ASH, 1)}
LINE_UP |= {f"b{n}": (min(8 - x, 50), -y - 3 * (n > 1)) for n, (x, y) in enumerate(ASH, 1)}
TEAMS = {"a": "Ash", "b": "Beech"}
FLAGS = {"kick": 0x2, "tackle": 0x1000, "catch": 0x10}


class Game:
    """Starts in open play with the ball at `holder`'s feet. Keywords put players somewhere else."""

    def __init__(self, holder, mode="play_on", **places):
        self.places = {name: np.array(place, float) for name, place in (LINE_UP | places).items()}
        self.holder, self.ball = holder, self.places[holder].copy()
        self.frames, self.touches, self.calls = [], {}, {0: mode}
        self._record()

    def _record(self):
        self.frames.append((self.ball.copy(), {name: place.copy() for name, place in self.places.items()}))

    def _advance(self, seconds, ball, runs):
        start, ball_start = dict(self.places), self.ball
        steps = round(seconds * 10)
        for step in range(1, steps + 1):
            for name, end in runs.items():
                self.places[name] = start[name] + (np.array(end) - start[name]) * step / steps
            self.ball = ball_start + (np.array(ball) - ball_start) * step / steps
            self._record()
        return self

    def touch(self, kind="kick"):
        self.touches[len(self.frames) - 1, self.holder] = FLAGS[kind]
        return self

    def wait(self, seconds, **runs):
        return self._advance(seconds, self.ball, runs)

    def kick(self, to, seconds=1.0, met_with="kick", **runs):
        """To a player, who touches it, or to a place. Keywords say where players run meanwhile."""
        self.touch()
        if list(self.calls.values())[-1] != "play_on":
            self.calls[len(self.frames)] = "play_on"
        self._advance(seconds, runs.get(to, self.places[to]) if isinstance(to, str) else to, runs)
        if isinstance(to, str):
            self.holder = to
            self.touch(met_with)
        return self

    def dribble(self, to, seconds, **runs):
        return self.touch()._advance(seconds, to, {self.holder: to, **runs}).touch()

    def call(self, mode, taker=None, at=None):
        """The referee's call, which applies from the next frame. A restart puts `taker` and the ball `at`."""
        self.calls[len(self.frames)] = mode
        if mode.startswith("kick_off"):
            self.places, at = {name: np.array(place, float) for name, place in LINE_UP.items()}, (0, 0)
        if taker:
            self.holder, self.ball, self.places[taker] = taker, np.array(at, float), np.array(at, float)
        return self.wait(2.5 if taker else 0.1)

    def rcg(self, version=5, teams=("Ash", "Beech")):
        lines, score = [f"ULG{version}", f"(team 1 {teams[0]} {teams[1]} 0 0)"], [0, 0]
        for index, (ball, places) in enumerate(self.frames):
            cycle, mode = index + 1, self.calls.get(index)
            if mode:
                lines.append(f"(playmode {cycle} {mode})")
            if mode in ("goal_l", "goal_r"):
                score[mode == "goal_r"] += 1
                lines.append(f"(team {cycle} {teams[0]} {teams[1]} {score[0]} {score[1]})")
            players = []
            for name, (x, y) in places.items():
                state = 0x1 | 0x8 * (name[1:] == "1") | self.touches.get((index - 1, name), 0)
                extras = "(fp 0 0) (s 8000 1 1 130600)" if version == 6 else "(s 8000 1 1)"
                side = "lr"[name[0] == "b"]
                players.append(
                    f"(({side} {name[1:]}) 0 {state:#x} {x:g} {-y:g} 0 0 0 0 (v h 90) {extras} (c 0 0))"
                )
            lines.append(f"(show {cycle} ((b) {ball[0]:g} {-ball[1]:g} 0 0) {' '.join(players)})")
        return "\n".join(lines) + "\n"

    def rows(self):
        """`time, team, player, x, y`"""
        for index, (ball, places) in enumerate(self.frames, 1):
            yield index / 10, "ball", "", *ball.round(3).tolist()
            for name, place in places.items():
                yield index / 10, TEAMS[name[0]], name[1:], *place.round(3).tolist()

    def table(self):
        return as_table(self.rows())

    def save(self, folder):
        path = folder / "game.rcg"
        path.write_text(self.rcg())
        return path


def as_table(rows, header="time,team,player,x,y"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def shoot(game):
    return game.kick((53, 3), 0.6).call("goal_l")


def goal_game():
    """Ash kick off and score through 9 after three passes; Beech kick off and put the ball out."""
    game = Game("a11", "kick_off_l", a11=(0, 0)).wait(2.5).kick("a6").wait(0.5)
    game.kick("a7", a7=(0, 15), a9=(8, 24)).wait(0.5, a9=(12, 22)).kick("a9", 1.5, a9=(26, 14))
    game.dribble((38, 6), 2).kick((53.5, 2), 0.7).call("goal_l").call("kick_off_r", "b11")
    return game.kick("b6").wait(0.5).kick((15, 36), 2).call("kick_in_l", "a9", (15, 34)).kick("a7").wait(1)
