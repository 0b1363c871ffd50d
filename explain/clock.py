"""Times as people write them."""

import re
from math import isfinite

from engine.errors import PlayscribeError


def format_clock(seconds: float) -> str:
    minutes, rest = divmod(int(abs(seconds)), 60)
    return f"{'-' if seconds <= -1 else ''}{minutes}:{rest:02d}"


def format_tenths(seconds: float) -> str:
    return f"{format_clock(seconds)}.{round(abs(seconds) * 10) % 10}"


def parse_clock(time: str | float) -> float:
    """Seconds from `6:12`, `1:06:12` or `372`."""
    if not isinstance(time, str) and isfinite(time):
        return time
    if not isinstance(time, str) or not re.fullmatch(r"\d{1,6}(:[0-5]\d){0,2}(\.\d+)?", time.strip()):
        raise PlayscribeError(f"`{time}` is not a time; write it like 6:12, or in seconds")
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))
