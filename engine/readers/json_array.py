"""A JSON array that a program writes entry by entry, and closes only if it ends cleanly."""

from typing import TypeVar

import msgspec

from engine import limits
from engine.errors import PlayscribeError

Entry = TypeVar("Entry")


def read_array(data: bytes, kind: type[list[Entry]], entry_start: bytes) -> tuple[list[Entry], bool]:
    """The entries, and whether a last one was cut off. The last `entry_start` lies just inside that one."""
    limits.OBJECTS.check(data.count(b"{"))
    body = data.strip(b"\0\r\n\t ").removesuffix(b",")
    last_entry = body.rfind(b"{", 0, body.rfind(entry_start) + len(entry_start))
    attempts = (body, b""), (body, b"]"), (body[: max(last_entry, 0)].rstrip(b", \t\r\n"), b"]")
    problems: list[Exception] = []
    for attempt, (text, closing) in enumerate(attempts):
        try:
            return msgspec.json.decode(text + closing, type=kind), attempt == 2
        except msgspec.ValidationError as error:
            problems.append(error)
            break
        except (msgspec.DecodeError, RecursionError) as error:
            problems.append(error)
    raise PlayscribeError(f"its JSON cannot be read: {problems[0]}")
