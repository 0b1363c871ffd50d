"""The one error that callers need to catch."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Users' text without the characters that a terminal would act on."""
    return CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def inert(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)


class PlayscribeError(Exception):
    """Bad input or a bad request. The message is for the user and says what to change."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause to end a message with, or nothing if no known word is close."""
    close = get_close_matches(word, list(known), n=1)
    return f"; did you mean `{close[0]}`?" if close else ""


def unknown_team(asked: str, present: Iterable[str]) -> PlayscribeError:
    return PlayscribeError(f"no team is called `{asked}`; the teams are {', '.join(dict.fromkeys(present))}")


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the import of what only that extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'add the extra with: pip install "playscribe[{extra}]" (in a clone, ".[{extra}]")'
        raise PlayscribeError(f"{error.name} is not installed; {advice}") from error
