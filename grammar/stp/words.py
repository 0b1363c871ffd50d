"""What an onlooker would see of STP's predicates and tactics.

STP's places are millimetres from the centre spot, with +y on the left. They become shares of the pitch.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grammar.stp.reading import NUMBER, StpPlay

LENGTH, WIDTH = 2800, 2400
ROBOT = 180  # how far from its target a robot still counts as being there
HALF = 400  # beyond this, the ball has left midfield
CORNER_X, CORNER_Y = 1085, 500
UNKNOWN, INVISIBLE = "is unknown", "has no visible counterpart"
OURS, THEIRS = "we have the ball", "they have the ball"
RESTARTS = {
    f"{side}_{its}": f"{'their ' * (side == 'their')}{ours}"
    for side in ("our", "their")
    for its, ours in (("kickoff", "kick_off"), ("freekick", "free_kick"), ("penalty", "penalty"))
}
NOUNS = {
    "shooter": "shoot",
    "presser": "active_def steal charge_ball",
    "passer": "pass",
    "carrier": "dribble_to_shoot dribble_to_region dribble_to_position spin_to_region",
    "blocker": "block",
    "marker": "mark",
    "defender": "defend_line defend_point defend_lane clear",
    "support": "position_for_pass position_for_loose_ball position_for_rebound position_for_deflection",
    "receiver": "receive_pass receive_deflection",
    "taker": "position_for_kick",
}
MARK_FROM = {"ball": "the ball", "our_goal": "our goal", "their_goal": "their goal"}
PRIVATE = (
    "success",
    "complete",
    "latency",
    "velocity",
    "test_step",
    "test_ramp",
    "test_kick",
    "test_dribbler",
)
FLAGS = re.compile(r"(?=.)([ABSOG]?)([AB]?)d?")  # the side, then the origin, then whether it moves with it


class NoCounterpartError(Exception):
    """Its arguments are the word and the reason."""


class Point(NamedTuple):
    x: float
    y: float
    from_ball: bool = False

    def shares(self) -> tuple[float, float]:
        middle = 0 if self.from_ball else 50
        shares = middle + 100 * self.x / LENGTH, middle - 100 * self.y / WIDTH
        low = -100 * self.from_ball
        return round(min(max(shares[0], low), 100), 1) + 0, round(min(max(shares[1], low), 100), 1) + 0

    def __str__(self) -> str:
        return "x {:g}%, y {:g}%".format(*self.shares()) + " from the ball" * self.from_ball


def _box(points: Sequence[Point], along: float, across: float) -> str:
    """The zone around some points, widened by so much in x and in y."""
    xs, ys, from_ball = [p.x for p in points], [p.y for p in points], points[0].from_ball
    low = Point(min(xs) - along, max(ys) + across, from_ball).shares()
    high = Point(max(xs) + along, min(ys) - across, from_ball).shares()
    if low[0] >= high[0] or low[1] >= high[1] or any(p.from_ball != from_ball for p in points):
        raise ValueError("no such region")
    return f"x {low[0]:g}%..{high[0]:g}%, y {low[1]:g}%..{high[1]:g}%" + " from the ball" * from_ball


def _distance(millimetres: float) -> str:
    return f"{round(100 * abs(millimetres) / LENGTH, 1):g}%"


def _ball_in(x: tuple[float, float], ys: Sequence[tuple[float, float]] = ((-WIDTH, WIDTH),)) -> str:
    zones = (_box([Point(x[0], low), Point(x[1], high)], 0, 0) for low, high in ys)
    trimmed = (zone.removesuffix(", y 0%..100%").removeprefix("x 0%..100%, ") for zone in zones)
    return f"the ball is in {' or '.join(trimmed)}"


def _wide(beyond: float) -> list[tuple[float, float]]:
    return [(beyond, WIDTH), (-WIDTH, -beyond)]


@dataclass
class Translator:
    roles: list[str]
    opponents: list[str]
    sided: bool = False  # a place was given on the ball's side

    @classmethod
    def of(cls, play: StpPlay) -> "Translator":
        firsts = [tactics[0].words[0].lower() if tactics else "" for tactics in play.roles]
        nouns = [
            next((n for n, words in NOUNS.items() if first in words.split()), "player") for first in firsts
        ]
        counts = Counter(nouns)
        roles = [f"{noun}_{number}" if counts[noun] > 1 else noun for number, noun in enumerate(nouns, 1)]
        return cls(roles, [f"opponent_{index}" for index in range(len(play.opponents))])

    def predicate(self, word: str, figure: float | None) -> str:
        name, negated = word.lstrip("!").lower(), word.startswith("!")
        if name in RESTARTS and not negated:
            return RESTARTS[name]
        try:
            sentence = self._state(name, figure)
        except ValueError:
            raise NoCounterpartError(name, "has a figure that is missing or off the pitch") from None
        if sentence is None:
            raise NoCounterpartError(word, "has no counterpart when negated" if name in RESTARTS else UNKNOWN)
        if not negated:
            return sentence
        return {OURS: THEIRS, THEIRS: OURS}.get(sentence) or (
            sentence.replace(" is ", " is not ", 1) if sentence.startswith("the ball") else f"not {sentence}"
        )

    @staticmethod
    def _state(name: str, figure: float | None) -> str | None:
        whole = -LENGTH, LENGTH
        plain = {
            "offense": OURS,
            "our_ball": OURS,
            "defense": THEIRS,
            "their_ball": THEIRS,
            "loose_ball": "the ball is loose",
            "their_side": _ball_in((HALF, LENGTH)),
            "our_side": _ball_in((-LENGTH, -HALF)),
            "midfield": _ball_in((-HALF, HALF)),
            "in_our_corner": _ball_in((-LENGTH, -CORNER_X), _wide(CORNER_Y)),
            "in_their_corner": _ball_in((CORNER_X, LENGTH), _wide(CORNER_Y)),
        }
        with_figure = {
            "ball_x_gt": lambda x: _ball_in((x, LENGTH)),
            "ball_x_lt": lambda x: _ball_in((-LENGTH, x)),
            "ball_absy_gt": lambda y: _ball_in(whole, _wide(y)),
            "ball_absy_lt": lambda y: _ball_in(whole, [(-y, y)]),
            "n_opponents_our_side": lambda n: plain["our_side"].replace(
                "the ball is", f"at least {n:.0f} opponents are"
            ),
        }
        if name in with_figure and figure is None:
            raise ValueError("no figure")
        return with_figure[name](figure) if name in with_figure else plain.get(name)  # type: ignore[no-untyped-call]

    @staticmethod
    def is_restart(sentence: str) -> bool:
        return sentence in RESTARTS.values()

    def split_situations(self, options: list[list[str]]) -> tuple[str | None, list[list[str]]]:
        """What `when` takes as single words (None if one line cannot say it), and the other sentences."""
        situations, rest = [], []
        for sentences in options:
            restart = next(filter(self.is_restart, sentences), None)
            situations.append(
                restart or ("defending" if THEIRS in sentences else "attacking" * (OURS in sentences))
            )
            rest.append([s for s in sentences if s not in (OURS, THEIRS) and not self.is_restart(s)])
        distinct = list(dict.fromkeys(situations))
        if len(distinct) <= 1:
            return "".join(distinct), rest
        one_side = len({each.startswith("their") for each in distinct}) == 1
        joinable = all(map(self.is_restart, distinct)) and one_side and all(each == rest[0] for each in rest)
        return (" or ".join(distinct), rest[:1]) if joinable else (None, rest)

    def pick(self, index: int, words: Sequence[str]) -> list[str]:
        """Each opponent is picked from those that the lines above have left, and never the keeper."""
        who, rule = self.opponents[index], "".join(words[:1]).lower()
        # The keeper is one more who may be nearer to the end of the pitch that they defend.
        rules = {
            "most_upfield": (index, f"behind {who}"),
            "most_downfield": (index + 1, f"ahead of {who}"),
            "closest_to_ball": (index, f"closer to the ball than {who}"),
        }
        if rule in rules:
            most, how = rules[rule]
            count = f"at most {most} opponent{'s are' if most > 1 else ' is'}" if most else "no opponent is"
            return [f"{count} {how}", f"{who} is not the keeper"]
        if rule == "goalie":
            return [f"{who} is the keeper"]
        raise NoCounterpartError(
            rule, INVISIBLE if rule in ("best_shot", "best_pass", "closest_to_shot") else UNKNOWN
        )

    def tactic(self, who: str, words: Sequence[str]) -> tuple[list[str], list[str], str]:
        """Its events, its states, and an argument that is the team's own secret."""
        name, arguments = words[0].lower(), list(words[1:])
        try:
            return self._tactic(who, name, arguments)
        except (IndexError, ValueError):
            raise NoCounterpartError(name, "has arguments that cannot be read") from None

    def _tactic(self, who: str, name: str, given: list[str]) -> tuple[list[str], list[str], str]:
        match name:
            case "shoot":
                return [f"{who} shoots"], [], " ".join(given)
            case "pass":
                receiver = self.roles[_index(given)]
                return [f"{who} passes to {'a team-mate' if receiver == who else receiver}"], [], ""
            case "receive_pass" | "receive_deflection":
                return [f"{who} receives"], [], ""
            case "clear":
                return [f"{who} clears"], [], ""
            case "steal":
                return [f"{who} tackles"], [], " ".join(given)
            case "dribble_to_shoot" | "dribble_to_region":
                return [f"{who} dribbles"], [f"{who} is {self._region(given)} at the end"], ""
            case "dribble_to_position":
                return [f"{who} dribbles"], [f"{who} is {_near(self._point(given))} at the end"], ""
            case "spin_to_region":
                return [f"{who} kicks the ball"], [f"the ball is {self._region(given)} at the end"], ""
        return [], [f"{who} {state}" for state in self._stance(name, given)], " ".join(given)

    def _stance(self, name: str, given: list[str]) -> list[str]:
        """It takes from `given` the arguments that it uses."""
        match name:
            case "active_def" | "charge_ball":
                return ["is nearest to the ball"]
            case "stop":
                return ["stands still"]
            case "goalie":
                return ["is the keeper"]
            case "position_for_kick":
                return [f"is {_near('the ball')}"]
            case "position_for_penalty":
                return ["is not in box or own_box"]
            case "position" | "position_for_start":
                return [f"is {_near(self._point(given))}"]
            case _ if name in NOUNS["support"].split():
                return [f"is {self._region(given)}"]
            case "block":
                line = [Point(-LENGTH / 2, 0)]
                return ["is behind the ball", f"is in {_box(line, *[_figures(given, 2)[1] + ROBOT] * 2)}"]
            case "defend_point":
                point = self._point(given)
                return [f"is between the ball and {point}", f"is {_near(point, _figures(given, 2)[1])}"]
            case "defend_line":
                ends = [self._point(given), self._point(given)]
                return [f"is in {_box(ends, *[_figures(given, 2)[1] + ROBOT] * 2)}"]
            case "defend_lane":
                return [f"is in {_box([self._point(given), self._point(given)], ROBOT, ROBOT)}"]
            case "mark":
                opponent = self.opponents[_index(given)]
                side = MARK_FROM.get(given[0].lower().removeprefix("from_")) if given else "the ball"
                del given[: bool(side)]
                return [
                    f"is {_near(opponent, ROBOT)}",
                    *[f"is closer to {side} than {opponent}"] * bool(side),
                ]
        raise NoCounterpartError(name, INVISIBLE if name in PRIVATE else UNKNOWN)

    def _point(self, given: list[str]) -> Point:
        side, origin = "", ""
        if flags := FLAGS.fullmatch(given[0]):
            side, origin = flags.groups()
            del given[0]
        if side == "S":
            raise NoCounterpartError(side, "(the opponents' strong side) has no counterpart")
        self.sided |= side in ("B", "O")
        x, y = _figures(given, 2)
        return Point(x, y, from_ball=origin == "B")

    def _region(self, given: list[str]) -> str:
        shape = given.pop(0).upper()
        if shape == "C":
            return _near(self._point(given), _figures(given, 1)[0] - ROBOT)
        if shape != "R":
            raise ValueError("no such shape")
        one, other = self._point(given), self._point(given)
        [half_width], axis = _figures(given, 1), complex(one.x - other.x, one.y - other.y) or 1 + 0j
        aside = half_width * axis / abs(axis)
        return f"in {_box([one, other], abs(aside.imag), abs(aside.real))}"


def _near(place: object, beyond: float = 0) -> str:
    return f"within {_distance(beyond + ROBOT)} of {place}"


def _figures(given: list[str], count: int) -> list[float]:
    words = [given.pop(0) for _ in range(count)]
    if not all(map(NUMBER.fullmatch, words)):
        raise ValueError("not a figure")
    return [float(word) for word in words]


def _index(given: list[str]) -> int:
    """STP counts roles from 0 in arguments."""
    if not given[0].isdecimal():
        raise ValueError("not an index")
    return int(given.pop(0))
