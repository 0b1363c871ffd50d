"""How large a log may be. Each limit is well above real use, and is checked before memory is spent."""

from typing import NamedTuple

from engine.errors import PlayscribeError


class Limit(NamedTuple):
    most: int
    what: str

    def check(self, count: float) -> None:
        if count > self.most:
            raise PlayscribeError(f"it has more than the limit of {self.most:,} {self.what}")


MEBIBYTES = Limit(1024, "MiB")
HOURS = Limit(4, "hours")
PLAYERS = Limit(100, "players")
PERIODS = Limit(500, "periods")
TRACKS = Limit(20_000, "players and tracks")
FILES = Limit(2000, "files")
ROWS = Limit(20_000_000, "rows")
CELLS = Limit(200_000_000, "cells")
OBJECTS = Limit(10_000_000, "JSON objects")
LINES_2D = Limit(2_000_000, "lines")
LINE_2D = Limit(2**16, "bytes in a frame's line")
