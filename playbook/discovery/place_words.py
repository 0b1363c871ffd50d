"""What the parts of the pitch are called, and the ways that kicks and runs go."""

import numpy as np

from engine.league import FOOTBALL
from playbook.discovery.drafting import Box, Kick
from playbook.discovery.legs import Kind

WIDE = 15.0  # metres from the middle, on a full-size pitch
SHORT, LONG = 8.0, 30.0
# By third of the pitch, and then central or wide.
AREAS = (
    ("the defensive third", "the defensive flank"),
    ("midfield", "the flank in midfield"),
    ("the final third", "the wing"),
)
AT = (
    ("at the back", "deep on the flank"),
    ("in midfield", "wide in midfield"),
    ("near the box", "on the wing"),
)
MOVES = (
    ("build-up", "build-up on the flank"),
    ("midfield move", "flank move"),
    ("final-third move", "wing move"),
)
POSITIONS = (("defender", "full_back"), ("midfielder", "wide_midfielder"), ("striker", "winger"))


def part_of(place: complex) -> tuple[int, int]:
    return min(max(int(place.real / FOOTBALL.length * 3 + 1.5), 0), 2), int(abs(place.imag) > WIDE)


def in_box(place: complex) -> bool:
    return place.real > FOOTBALL.length / 2 - FOOTBALL.box_depth and abs(place.imag) < FOOTBALL.box_width / 2


def landing(kick: Kick) -> complex:
    """Or where it was played from, if its end was not seen."""
    return (kick.target if kick.target and np.isfinite(kick.target.centre) else kick.origin).centre


def area_name(place: complex) -> str:
    third, wide = part_of(place)
    return "the box" if in_box(place) else AREAS[third][wide]


def in_area(place: complex) -> str:
    return f"{'on' if part_of(place)[1] and not in_box(place) else 'in'} {area_name(place)}"


def way_of(kick: Kick) -> str:
    """Where a kick goes, in a word or three."""
    if kick.target is None or (kick.kind is not Kind.SHOT and np.isnan(kick.target.centre)):
        return "kick"
    origin, target = kick.origin.centre, kick.target.centre
    moved, outward = target - origin, abs(target.imag) - abs(origin.imag)
    if kick.kind is Kind.SHOT:
        return "a shot"
    if in_box(target) and not in_box(origin):
        return "into the box"
    if abs(moved) < SHORT:
        return "short"
    if abs(moved.imag) > 1.2 * abs(moved.real):
        return "across" if origin.imag * target.imag < -25 else "out wide" if outward > 0 else "inside"
    if moved.real < 0:
        return "back"
    return (
        "up the line"
        if min(abs(origin.imag), abs(target.imag)) > WIDE
        else "long"
        if abs(moved) > LONG
        else "forward"
    )


def run_of(start: Box, end: Box) -> str:
    if area_name(start.centre) != area_name(end.centre):
        return f"runs to {area_name(end.centre)}"
    moved = end.centre - start.centre
    way = "across" if abs(moved.imag) > abs(moved.real) else "forward" if moved.real > 0 else "back"
    return f"runs {way} {in_area(end.centre)}"
