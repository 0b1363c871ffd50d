"""What a table does not say about itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TableOptions:
    league: str | None = None
    pitch: tuple[float, float] | None = None  # length and width in metres
    flip_y: bool = False
