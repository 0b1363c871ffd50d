"""The phrasebook, and figures as a coach would say them."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from explain.clock import format_clock

VOWEL_SOUND = re.compile(r"(?!one\b|once|uni|use|eu)[aeiou]|8|1[18]\b", re.IGNORECASE)


@cache
def _phrasebook() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))


def variants(kind: str, form: str) -> list[str]:
    found = _phrasebook()[kind].get(form, [])
    return [found] if isinstance(found, str) else found


def phrase(kind: str, form: str) -> str:
    return variants(kind, form)[0]


def number(count: int) -> str:
    """Small counts are spelled out, so that they are not taken for shirt numbers."""
    words = variants("figure", "numbers")
    return words[count] if count < len(words) else str(count)


def with_article(noun: str) -> str:
    return f"{'an' if VOWEL_SOUND.match(noun) else 'a'} {noun}"


def in_sentence(title: str) -> str:
    """A play's title without its capital, unless it looks like a name."""
    is_name = not title[1:].islower()
    return title if is_name else title[0].lower() + title[1:]


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def figure(value: Any, style: str) -> str:
    """`style` is what follows the colon in a template's slot."""
    match style.split("/"):
        case ["m"]:
            return f"{max(round(value), 1)} m"
        case ["n"]:
            return number(value)
        case ["n", one, many]:
            return f"{number(value)} {one if value == 1 else many}"
        case ["times"]:
            return (
                variants("figure", "times")[value]
                if value < 3
                else figure(value, phrase("figure", "many_times"))
            )
        case ["seconds"]:
            return figure(max(round(value), 1), phrase("figure", "seconds"))
        case ["nth"]:
            return variants("figure", "ordinals")[int(value) - 1]
        case ["clock"]:
            return format_clock(value)
        case ["title"]:
            return in_sentence(value)
        case ["a"]:
            return with_article(in_sentence(value))
    return format(value, style)
