"""The one pitch that every picture and page is drawn on. It is 1000 units long in every league."""

from xml.etree.ElementTree import Element

import numpy as np

from engine.arrays import Floats, Places, as_places
from engine.league import League
from engine.match import UNIDENTIFIED
from engine.simulation.referee import DISTANCE, PENALTY_SPOT
from explain.pictures.canvas import Canvas

LENGTH, MARGIN, CAPTION = 1000, 32, 34
PLAYER = 14  # a marker's radius


def short_name(label: str) -> str:
    """What fits on a marker: a shirt number, initials, or the end of an id. Nothing, if unidentified."""
    if label.startswith(UNIDENTIFIED):
        return ""
    words = label.replace("_", " ").split()
    return (
        "".join(word[0] for word in words[:3]).upper()
        if len(words) > 1
        else label[-2:]
        if len(label) > 3
        else label
    )


class PitchView(Canvas):
    def __init__(self, league: League, title: str, caption: str = "") -> None:
        self.league, self.scale = league, LENGTH / league.length
        self.size = complex(LENGTH, league.width * self.scale)
        super().__init__(
            title, -MARGIN * (1 + 1j), self.size + 2 * MARGIN * (1 + 1j) + 1j * CAPTION * bool(caption)
        )
        self.root.attrib |= {"data-length": str(LENGTH), "data-width": f"{self.size.imag:.0f}"}
        self._mark_out()
        if caption:
            self.text("caption", 1j * (self.size.imag + MARGIN + CAPTION / 3), caption)

    def _mark_out(self) -> None:
        league, middle = self.league, self.size / 2
        self.box("grass", 0j, self.size)
        self.line("marking", [middle.real, middle.real + 1j * self.size.imag])
        self.circle("marking", middle, league.scaled(DISTANCE) * self.scale)
        for line, inward in ((0, 1), (LENGTH, -1)):
            for depth, width in ((league.box_depth * self.scale, league.box_width), (-14, league.goal_width)):
                posts = [line + 1j * (middle.imag + side * width * self.scale / 2) for side in (-1, 1)]
                self.line("marking", [posts[0], *(post + inward * depth for post in posts), posts[1]])
            self.circle(
                "spot", line + inward * league.scaled(PENALTY_SPOT) * self.scale + 1j * middle.imag, 2.5
            )

    def of_metres(self, positions: Floats) -> Places:
        """`(..., xy)` from the centre spot."""
        return np.asarray(as_places(positions).conj() * self.scale + self.size / 2)

    def of_shares(self, place: complex) -> complex:
        return complex(place.real * self.size.real, place.imag * self.size.imag)

    def player(self, team: int, at: complex, label: str, classes: str = "", **attributes: object) -> Element:
        """The teams differ in shape as well as in colour."""
        moved = f"translate({at.real:.0f} {at.imag:.0f})"
        group = self.shape("g", f"player team{team} {classes}".strip(), None, transform=moved, **attributes)
        self.circle("halo", 0j, PLAYER + 7, group)
        side = 2 * PLAYER - 2 * team
        self.shape(
            "rect", "body", group, x=-side / 2, y=-side / 2, width=side, height=side, rx=5 if team else PLAYER
        )
        self.text("number", 4.8j, label, group)
        return group

    def close_in(self, points: list[complex], caption: str) -> None:
        """On those points, in the whole pitch's proportions."""
        whole, spots = self.size + 2 * MARGIN * (1 + 1j), np.array(points)
        low, high = (complex(end(spots.real), end(spots.imag)) for end in (np.min, np.max))
        share = min(
            max(((high - low).real + 150) / whole.real, ((high - low).imag + 130) / whole.imag, 0.6), 1
        )
        corner, room = (low + high - share * whole) / 2 + MARGIN * (1 + 1j), (1 - share) * whole
        inside = complex(np.clip(corner.real, 0, room.real), np.clip(corner.imag, 0, room.imag))
        self.look_at(inside - MARGIN * (1 + 1j), share * whole)
        if caption:
            self.text("caption", inside + complex(12 - MARGIN, 24 - MARGIN), caption)
