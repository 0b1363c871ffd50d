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
    """Seconds from `6:12`, `1:06:12`, `6m12s`, `372s` or `372`."""
    if not isinstance(time, str) and isfinite(time):
        return time
    text = re.sub(r"^(\d+)m ?(\d\d)s?$", r"\1:\2", str(time).strip()).removesuffix("s").strip()
    if dotted := re.fullmatch(r"(\d\d?)\.([0-5]\d)", str(time).strip()):
        raise PlayscribeError(
            f"`{time}` could be minutes or seconds; write {dotted[1]}:{dotted[2]} or {time}s"
        )
    if not re.fullmatch(r"\d{1,6}(:[0-5]\d){0,2}(\.\d+)?", text):
        raise PlayscribeError(f"`{time}` is not a time; write it like 6:12, or in seconds")
    return sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":"))))
