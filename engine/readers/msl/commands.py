"""The RefBox's referee file. Version 1 has a letter for each command, and version 2 words and a team."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import permutations

from engine.errors import PlayscribeError
from engine.readers.msl.referee import Call, Command
from engine.vocabulary import Opening

LINE = re.compile(
    r"^[ \t]*(\d{13}),[^,\n]*, *([^,\n]*), *([^,\n]+?) *,(?:robotID:\d+,)?([^\r\n]*)", re.MULTILINE
)
# Each command's letter and its words.
NEUTRAL: dict[tuple[str, str], Call | Opening | int] = {
    ("s", "start"): Call.START,
    ("S", "stop"): Call.STOP,
    ("1", "1st half"): 1,
    ("2", "2nd half"): 2,
    ("3", "overtime 1st half"): 3,
    ("4", "overtime 2nd half"): 4,
    ("h", "halftime"): Call.PERIOD_OVER,
    ("h", "end part"): Call.PERIOD_OVER,
    ("e", "end game"): Call.GAME_OVER,
    ("z", "game over"): Call.GAME_OVER,
    ("N", "drop ball"): Opening.DROPPED_BALL,
}
# A capital letter is for team A, a small one for team B.
FOR_A_TEAM: dict[tuple[str, str], Call | Opening | int] = {
    ("K", "kickoff"): Opening.KICK_OFF,
    ("F", "freekick"): Opening.FREE_KICK,
    ("G", "goalkick"): Opening.GOAL_KICK,
    ("T", "throw in"): Opening.THROW_IN,
    ("C", "corner"): Opening.CORNER,
    ("P", "penalty"): Opening.PENALTY,
    ("A", "goal+"): Call.GOAL,
    ("D", "goal-"): Call.GOAL_TAKEN_BACK,
}


def read_commands(text: str, short_names: Sequence[str | None]) -> tuple[list[Command], list[str | None]]:
    """The commands, and the teams' full names where the file has them. `short_names` are A's and B's."""
    neutral, for_team = (
        {key: what for keys, what in t.items() for key in keys} for t in (NEUTRAL, FOR_A_TEAM)
    )
    lines = [
        (int(stamp) / 1000, state.lower(), word if len(word) == 1 else word.lower(), team.strip())
        for stamp, state, word, team in LINE.findall(text)
    ]
    named = dict.fromkeys(team for _, _, word, team in lines if len(word) > 1 and word in for_team)
    names = _sides(list(named), short_names)
    commands = []
    for time, state, word, team in lines:
        shoot_out = state.startswith("penalties")
        if word in neutral and not (neutral[word] is Call.START and state == "pre-game"):
            commands.append(Command(time, neutral[word], None, shoot_out))
        elif len(word) == 1 and word.upper() in for_team:
            commands.append(Command(time, for_team[word.upper()], int(word.islower()), shoot_out))
        elif word in for_team:
            commands.append(Command(time, for_team[word], names.index(team), shoot_out))
    return commands, names


def is_cut_off(text: str) -> bool:
    last_line = text.rstrip().rpartition("\n")[2]
    return last_line[:1].isdigit() and not LINE.match(last_line)


def _sides(full_names: list[str], short_names: Sequence[str | None]) -> list[str | None]:
    """A's and B's full names. Version 2 does not say which is which, but the world states have short ones."""
    if len(full_names) > 2:
        raise PlayscribeError(f"its referee file names {len(full_names)} teams: {', '.join(full_names[:4])}")
    orders = dict.fromkeys(permutations([*full_names, None, None][:2]))

    def fit(order: tuple[str | None, ...]) -> float:
        return sum(_likeness(name, short_names[side], side) for side, name in enumerate(order) if name)

    best, *other = sorted(orders, key=fit, reverse=True)
    if other and fit(best) == fit(other[0]):
        raise PlayscribeError(
            f"nothing shows which of {' and '.join(full_names)} is team A; "
            "in the referee file, end one's name with ` A` or ` B`"
        )
    return list(best)


def _likeness(name: str, short_name: str | None, side: int) -> float:
    """How well a full name suits a side. The RefBox marks the side when a team plays against itself."""
    if name.endswith((" A", " B", "TeamLeft", "TeamRight")):
        return 10 if name.endswith((" B", "TeamRight")) == side else -10
    if short_name is None:
        return 0.5
    short = re.sub(r"\W", "", short_name).lower()
    words = re.findall(r"\w+", name.lower())
    initials = "".join(word[0] for word in words)
    forms = ("".join(words), initials, initials[:-1] + "".join(words[-1:]))
    return max(SequenceMatcher(a=short, b=form).find_longest_match().size for form in forms) / max(
        len(short), 1
    )
