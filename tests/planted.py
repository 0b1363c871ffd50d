"""Games of random passing, in which Ash may also run five routines: noisy, mirrored, by any players."""

from collections import Counter

import numpy as np
from scripted import ASH, Game

# The places at which the ball is played, a restart if it begins with one, and a run off the ball.
ROUTINES = {
    "down the wing": {"points": [(-20, 8), (-5, 26), (18, 27), (36, 8)]},
    "switch": {"points": [(5, 26), (-8, 2), (10, -25)]},
    "set and through": {"points": [(0, 5), (20, 12), (10, -4), (34, -14)], "run": [(15, -25), (35, -2)]},
    "corner": {"points": [(52, 33), (38, 26), (30, 4)], "restart": "corner_kick_l", "shot": True},
    "throw-in": {"points": [(-15, 34), (-28, 18), (-2, 14)], "restart": "kick_in_l"},
}
OUTFIELD = range(2, 12)
NOISE = 1.5  # metres


class Planter:
    def __init__(self, seed):
        self.chance, self.game, self.planted = np.random.default_rng(seed), Game("a6"), []

    def shape(self, but=()):
        """Both teams drift with the ball, each player about a place of their own."""
        drift = self.game.ball * (0.45, 0.2)
        places = {f"a{n}": np.add(ASH[n - 1], (14, 0)) for n in OUTFIELD}
        places |= {f"b{n}": -np.add(ASH[n - 1], (14, 0)) for n in OUTFIELD}
        moved = {
            name: np.clip(at + drift + self.chance.normal(0, 4, 2), (-50, -32), (50, 32))
            for name, at in places.items()
        }
        return {name: at for name, at in moved.items() if name not in but}

    def ordinary(self, side, passes):
        game = self.game
        for _ in range(passes):
            runs = self.shape(but=[game.holder])
            mates = [name for name in runs if name[0] == side]
            weights = np.array([np.exp(-np.hypot(*(runs[name] - game.ball)) / 12) for name in mates])
            game.wait(self.chance.uniform(0.3, 1.5)).kick(
                str(self.chance.choice(mates, p=weights / weights.sum())), 1.5, **runs
            )

    def routine(self, name):
        game, routine, side = self.game, ROUTINES[name], self.chance.choice([1, -1])

        def near(point):
            return np.multiply(point, (1, side)) + self.chance.normal(0, NOISE, 2)

        *cast, runner = (
            f"a{n}" for n in self.chance.permutation([n for n in OUTFIELD if f"a{n}" != game.holder])
        )
        places = dict(zip(cast, map(near, routine["points"]), strict=False))
        start, end = map(near, routine.get("run", [(-30, 0), (-30, 0)]))
        setting = self.shape(but=[game.holder]) | places | {runner: start}
        if "restart" in routine:
            spot = np.multiply(routine["points"][0], (1, side))
            game.wait(0.5, **setting).call(routine["restart"], cast[0], spot)
        else:
            game.wait(0.5).kick(cast[0], 2.5, **setting).wait(0.5)
        self.planted.append((name, len(game.frames) / 10))
        for number, player in enumerate(cast[1 : len(places)], 1):
            game.kick(player, 1.3, **{runner: start + (end - start) * number / (len(places) - 1)})
            game.wait(self.chance.uniform(0.2, 0.8))
        if routine.get("shot"):
            game.kick("b1", 1, b1=(51, 0)).wait(2)

    def play(self, seconds, routines=True):
        while len(self.game.frames) < seconds * 10:
            self.ordinary("a", self.chance.integers(2, 6))
            if routines and self.chance.random() < 0.6:
                self.routine(str(self.chance.choice(list(ROUTINES))))
            self.ordinary("b", self.chance.integers(3, 7))
        return self

    def save(self, folder, name):
        path = folder / f"{name}.rcg"
        path.write_text(self.game.wait(0.5).rcg())
        return path


def routine_scores(games):
    """Each routine's F1 with the play that finds it best. A game is what was planted, and the sightings."""
    seen = [(each, planted) for planted, sightings in games for each in sightings]
    scores = {}
    for routine in ROUTINES:
        total = sum(name == routine for planted, _ in games for name, _ in planted)
        hits = Counter(
            each.play
            for each, planted in seen
            if any(name == routine and abs(each.start - time) < 1.5 for name, time in planted)
        )
        counts = Counter(each.play for each, _ in seen)
        scores[routine] = max((2 * n / (counts[play] + total) for play, n in hits.items()), default=0)
    return scores
