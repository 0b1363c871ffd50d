"""A picture, and the few shapes that all of them are made of. A point is x + yi, with y growing downwards."""

import re
from base64 import b64encode
from dataclasses import dataclass
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from engine.errors import PlayscribeError, needing, printable
from engine.files import naming, write_whole
from explain.options import Source

STYLES = Path(__file__).with_name("pictures.css")
LIGHT = re.compile(r"(--[\w-]+): light-dark\(([^,]+),")
PNG_WIDTH = 1600


@dataclass(frozen=True)
class Picture:
    """`svg` is a whole file's text."""

    title: str
    svg: str

    def save(self, output: Source) -> None:
        """As .svg, or as .png with the `png` extra."""
        path = Path(output)
        check_suffix(path)
        with naming(path):
            write_whole(path, self.png() if path.suffix.lower() == ".png" else self.svg.encode())

    def png(self) -> bytes:
        with needing("png"):
            from resvg_py import svg_to_bytes

        return bytes(svg_to_bytes(self.svg, width=PNG_WIDTH))

    def _repr_svg_(self) -> str:
        return self.svg

    @property
    def image(self) -> str:
        """For a notebook, whose other pictures its styles must not reach."""
        source = f"data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}"
        return f'<img alt="{escape(self.title)}" src="{source}" style="max-width: 44em; display: block">'


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".png"):
        raise PlayscribeError(f"{path}: name an .svg or .png file")


class Canvas:
    def __init__(self, title: str, corner: complex, size: complex) -> None:
        self.title, self.root = title, Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self.root.attrib |= {"class": "picture", "aria-label": printable(title)}
        self.look_at(corner, size)
        self.shape("rect", "paper", x=-3000, y=-3000, width=9000, height=9000)

    def look_at(self, corner: complex, size: complex) -> None:
        self.root.set("viewBox", f"{corner.real:.0f} {corner.imag:.0f} {size.real:.0f} {size.imag:.0f}")

    def shape(self, tag: str, classes: str, within: Element | None = None, **attributes: object) -> Element:
        written = {
            name.replace("_", "-"): f"{round(value, 2):g}"
            if isinstance(value, float)
            else printable(str(value))
            for name, value in attributes.items()
        }
        return SubElement(self.root if within is None else within, tag, {"class": classes, **written})

    def text(self, classes: str, at: complex, words: str, within: Element | None = None) -> None:
        self.shape("text", classes, within, x=at.real, y=at.imag).text = printable(words)

    def box(self, classes: str, corner: complex, size: complex, **attributes: object) -> Element:
        return self.shape(
            "rect",
            classes,
            None,
            x=corner.real,
            y=corner.imag,
            width=size.real,
            height=size.imag,
            **attributes,
        )

    def circle(
        self, classes: str, at: complex, radius: float, within: Element | None = None, **attributes: object
    ) -> None:
        self.shape("circle", classes, within, cx=at.real, cy=at.imag, r=radius, **attributes)

    def line(
        self, classes: str, points: list[complex], within: Element | None = None, **attributes: object
    ) -> None:
        """It breaks where a point is NaN."""
        steps = (
            f"{'L' if before == before else 'M'}{point.real:.0f} {point.imag:.0f}"
            for before, point in zip([complex("nan"), *points], points, strict=False)
            if point == point
        )
        self.shape("path", classes, within, d="".join(steps), **attributes)

    def arrow(
        self, classes: str, start: complex, end: complex, clear: float = 0, **attributes: object
    ) -> Element:
        """It keeps `clear` of both ends, where the players are."""
        way, group = (
            (end - start) / (abs(end - start) or 1),
            self.shape("g", f"arrow {classes}", None, **attributes),
        )
        clear = min(clear, abs(end - start) / 4)
        start, end = start + way * clear, end - way * clear
        self.line("grip", [start, end], group)
        self.line("shaft", [start, end - 8 * way], group)
        self.line("head", [end, end - way * (13 + 5.5j), end - way * (13 - 5.5j)], group)
        return group

    @property
    def markup(self) -> str:
        """For a page, which has the styles."""
        return tostring(self.root, "unicode")

    def picture(self) -> Picture:
        """With the light colours written in, since not every viewer knows CSS variables."""
        palette, _, rules = STYLES.read_text().partition("}")
        colours = dict(LIGHT.findall(palette))
        style = re.sub(r"var\((--[\w-]+)\)", lambda found: colours[found[1]], rules)
        return Picture(self.title, self.markup.replace(">", f"><style>{style}</style>", 1))
