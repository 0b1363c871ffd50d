"""Words that are measured by users' own Python. A `.play` file can use them, and can never add one."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from engine.errors import PlayscribeError

if TYPE_CHECKING:
    from engine.arrays import Floats

Function = TypeVar("Function", bound=Callable[..., Any])
PLUG_INS = "playscribe.words"  # the entry points' group
SLOTS = ("{player}", "{place}", "{distance}")
_registered: dict[str, "Extension"] = {}


@dataclass(frozen=True)
class Extension:
    phrase: str
    function: Callable[..., Any]
    is_measure: bool  # a figure to compare, not a sentence

    @property
    def meaning(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]


@dataclass(frozen=True)
class Tracks:
    """A log at 10 Hz, in metres from the centre spot. We attack +x with +y on our left; NaN is unseen."""

    time: "Floats"  # (frame,)
    ball: "Floats"  # (frame, xy)
    ours: "Floats"  # (frame, player, xy)
    theirs: "Floats"
    length: float  # of the pitch
    width: float


def register(phrase: str, is_measure: bool) -> Callable[[Function], Function]:
    """A decorator. The same phrase again replaces the first, as when a notebook's cell is run twice."""
    words = [part for part in phrase.split() if part not in SLOTS]
    if not words or not all(re.fullmatch(r"[^\W\d][\w-]*", word) for word in words):
        raise PlayscribeError(f"`{phrase}` must be words, with any of the slots {', '.join(SLOTS)}")

    def decorate(function: Function) -> Function:
        _registered[phrase] = Extension(phrase, function, is_measure)
        return function

    return decorate


def extensions() -> list[Extension]:
    _load_plug_ins()
    return list(_registered.values())


@cache
def _load_plug_ins() -> None:
    from importlib.metadata import entry_points

    for plug_in in entry_points(group=PLUG_INS):
        try:
            plug_in.load()
        except Exception as error:
            raise PlayscribeError(f"the plug-in `{plug_in.name}` failed to load: {error!r}") from error
