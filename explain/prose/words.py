"""The phrasebook, and figures and names as a coach would say them."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from engine.actions import CROSS, Action, flight
from engine.arrays import distance, norm
from engine.match import RATE, UNIDENTIFIED, Match, attack_sign
from engine.vocabulary import Opening

LONG_PASS = 30.0  # metres, on a full-size pitch
WIDE = 0.22  # share of the width, from the middle
# By the share of a pass's length that is towards goal.
DIRECTIONS = (("forward", 0.75), ("diagonal", 0.35), ("square", -0.4), ("backward", -np.inf))
VOWEL_SOUND = re.compile(r"(?!one\b|once|uni|use|eu)[aeiou]|8|1[18]\b", re.IGNORECASE)


@cache
def _phrasebook() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))


def template(key: str, variant: int = 0) -> str:
    section, name = key.split(".")
    found = _phrasebook()[section][name]
    return str(found[variant % len(found)] if isinstance(found, list) else found)


def phrase(key: str, /, **slots: object) -> str:
    return template(key).format(**slots)


def counted(count: int, one: str, many: str) -> str:
    """Small counts are spelled out, so that they are not taken for shirt numbers."""
    numbers = _phrasebook()["numbers"]
    return f"{numbers[count] if count < len(numbers) else count} {one if count == 1 else many}"


def duration(frames: int) -> str:
    return counted(max(round(frames / RATE), 1), "second", "seconds")


def metres(length: float) -> str:
    return f"{max(round(length), 1)} m"


def with_article(noun: str) -> str:
    return f"{'an' if VOWEL_SOUND.match(noun) else 'a'} {noun}"


def in_sentence(title: str) -> str:
    """A play's title without its capital, unless it looks like a name."""
    return title[0].lower() + title[1:] if title[1:].islower() else title


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def restart_name(opening: Opening) -> str:
    return phrase(f"restart.{opening}")


@dataclass(frozen=True)
class Viewpoint:
    """Names, places and directions as one team sees them."""

    match: Match
    team: int

    def name(self, player: int) -> str:
        who = self.match.players[player]
        return who.label if who.team == self.team else self.full_name(player)

    def full_name(self, player: int) -> str:
        """A number needs its team beside it; a name or a provider's id does not."""
        who = self.match.players[player]
        numbered = who.label.removeprefix(UNIDENTIFIED).isdigit()
        return f"{self.match.teams[who.team]} {who.label}" if numbered else who.label

    def place(self, frame: int) -> str:
        """Where the ball is, with a space before it; nothing if it was not seen."""
        league, ball = self.match.league, attack_sign(self.team) * self.match.ball[frame]
        if np.isnan(ball[0]):
            return ""
        third = ("own_third", "midfield", "final_third")[
            int(np.clip(ball[0] / league.length * 3 + 1.5, 0, 2))
        ]
        area = f"{third}_wide" if abs(ball[1]) > WIDE * league.width else third
        if league.in_box(ball) or league.in_box(-ball):
            area = "box" if ball[0] > 0 else "own_box"
        side = "left" if ball[1] > 0 else "right"
        return " " + phrase(f"place.{area}", side=side, team=self.match.teams[self.team])

    def from_goal(self, frame: int) -> float:
        return distance(attack_sign(self.team) * self.match.ball[frame], self.match.league.goal)

    def pass_name(self, action: Action) -> str:
        if isinstance(action.detail, Opening) and action.detail is not Opening.KEEPER_BALL:
            return restart_name(action.detail)
        if action.detail == CROSS:
            return CROSS
        moved = flight(self.match, action)
        length = float(norm(moved))
        if not length > self.match.league.scaled(4):
            return "short pass" if action.completed and length >= 0 else "pass"
        ahead = moved[0] / length
        direction = next(name for name, least in DIRECTIONS if ahead >= least)
        return f"{'long ' if length > self.match.league.scaled(LONG_PASS) else ''}{direction} pass"
