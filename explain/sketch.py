"""Small pictures in text: the ball's way over the pitch, and the threat over time."""

from collections.abc import Iterator, Sequence
from math import cos, radians, sin
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explain.results import Episode, Explanation

COLUMNS, ROWS = 61, 15
BARS = " ▁▂▃▄▅▆▇█"
TRAILS = {"pass": "·", "dribble": "~", "shot": "*", "clearance": "·"}
LABEL = 3  # characters of a player's id


def bars(values: Sequence[float]) -> str:
    """Each as the highest of its share of the values, if there are too many for a line."""
    step = -(-len(values) // COLUMNS)
    peaks = (max(values[index : index + step]) for index in range(0, len(values), step or 1))
    return "".join(BARS[round(peak * (len(BARS) - 1))] for peak in peaks)


def momentum(game: "Explanation") -> list[str]:
    width = max(map(len, game.teams))
    rows = (
        f"{team:{width}} │{bars(threat)}│" for team, threat in zip(game.teams, game.momentum, strict=True)
    )
    return ["Threat, from the start of the log to its end", *rows]


def episode(told: "Episode", pitch: tuple[float, float]) -> list[str]:
    grid = [["┊" if column == COLUMNS // 2 else " " for column in range(COLUMNS)] for _ in range(ROWS)]

    def put(x: float, y: float, text: str) -> None:
        row = min(max(int((0.5 - y / pitch[1]) * ROWS), 0), ROWS - 1)
        column = min(max(int((0.5 + x / pitch[0]) * COLUMNS), 0), COLUMNS - len(text))
        grid[row][column : column + len(text)] = text

    ways = list(_ways(told))
    for (x, y), (dx, dy), kind, _ in ways:
        for step in range(COLUMNS + 1):
            put(x + dx * step / COLUMNS, y + dy * step / COLUMNS, TRAILS[kind])
    for (x, y), _, _, player in ways:
        put(x, y, player[-LABEL:])
    sides = ["┃" if abs(row - ROWS // 2) <= 1 else "│" for row in range(ROWS)]
    rows = [f"{side}{''.join(row)}{side}" for side, row in zip(sides, grid, strict=True)]
    key = f"{told.team} attack to the right: · pass, ~ carry, * shot"
    return [f"┌{'─' * COLUMNS}┐", *rows, f"└{'─' * COLUMNS}┘", key, f"Threat │{bars(told.threat_over_time)}│"]


def _ways(told: "Episode") -> Iterator[tuple[tuple[float, float], tuple[float, float], str, str]]:
    for action in (each for each in told.actions if each.team == told.team and each.kind in TRAILS):
        if action.x is not None and action.y is not None:
            length, heading = action.length or 0, radians(action.direction or 0)
            yield (
                (action.x, action.y),
                (length * cos(heading), length * sin(heading)),
                action.kind,
                action.player,
            )
