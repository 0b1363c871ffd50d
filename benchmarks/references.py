"""What really happened, read from the logs' flags and the providers' events with none of playscribe's code.

A pass is (time, team, passer, receiver or None). A restart is (time, kind).
"""

import csv
import gzip
import lzma
import re
from itertools import groupby, pairwise
from typing import NamedTuple

RESTARTS_2D = {
    "kick_off": "kick_off", "kick_in": "throw_in", "free_kick": "free_kick",
    "indirect_free_kick": "free_kick", "corner_kick": "corner", "goal_kick": "goal_kick",
    "penalty_kick": "penalty",
}  # fmt: skip
RESTARTS_SPADL = {
    "throw_in": "throw_in", "goalkick": "goal_kick", "freekick_short": "free_kick",
    "freekick_crossed": "free_kick", "corner_short": "corner", "corner_crossed": "corner",
}  # fmt: skip
RESTARTS_METRICA = {
    "KICK OFF": "kick_off", "THROW IN": "throw_in", "FREE KICK": "free_kick", "CORNER KICK": "corner",
    "GOAL KICK": "goal_kick", "PENALTY": "penalty",
}  # fmt: skip
PLAYER = re.compile(r"\(\(([lr]) (\d+)\) \d+ (0x\w+) (\S+) (\S+)")


def frames_2d(path):
    """(cycle, play mode, stoppages so far, teams, ball, players) for each cycle of a text log."""
    mode, stoppages, teams, last_cycle = "", 0, {}, None
    with {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)(path, "rt") as lines:
        for line in lines:
            words = line.split(maxsplit=5)
            if line.startswith("(playmode"):
                mode = words[2].rstrip(")")
                stoppages += mode != "play_on"
            elif line.startswith("(team "):
                teams = {"l": words[2], "r": words[3]}
            elif line.startswith("(show") and (cycle := int(words[1])) != last_cycle:
                last_cycle = cycle
                yield cycle, mode, stoppages, teams, words[3:5], PLAYER.findall(line)


def write_positions(path, table):
    """A 2D log as a plain table: no flags, no play modes and no score."""
    with table.open("w") as rows:
        rows.write("time,team,player,x,y\n")
        for cycle, _, _, teams, (x, y), players in frames_2d(path):
            rows.write(f"{cycle / 10},ball,,{x},{y}\n")
            rows.writelines(f"{cycle / 10},{teams[side]},{n},{x},{y}\n" for side, n, _, x, y in players)
    return table


def flagged(path):
    """Passes are successive kick flags by two team-mates; a restart is the first kick in its play mode."""
    kicks, restarts, before, caught = [], {}, ("", 0), -1
    for cycle, mode, stoppages, teams, _, players in frames_2d(path):
        for side, number, state, *_ in players:
            if int(state, 16) & 0x30 == 0x10:
                caught = stoppages
            if int(state, 16) & 0x6 == 0x2:
                kicks.append((stoppages, teams[side], number, (cycle - 1) / 10))
                if kind := RESTARTS_2D.get(before[0][:-2]):
                    restarts.setdefault(
                        before[1], ((cycle - 1) / 10, "keeper_ball" if caught == before[1] else kind)
                    )
        before = mode, stoppages
    passes = [(a[3], a[1], a[2], b[2]) for a, b in pairwise(kicks) if a[:2] == b[:2] and a[2] != b[2]]
    return passes, list(restarts.values())


class Pass(NamedTuple):
    """Places are the players' own, with their team attacking +x."""

    possession: int
    team: str
    start: float
    end: float
    passer: str
    receiver: str
    origin: tuple[float, float]
    arrival: tuple[float, float]


def flagged_passes(path):
    """A possession is here a run of kicks by one team, with no stoppage."""
    kicks, before = [], {}
    for cycle, _, stoppages, teams, _, players in frames_2d(path):
        for side, number, state, *_ in players:
            if int(state, 16) & 0x6 == 0x2 and (side, number) in before:
                kicks.append(((stoppages, teams[side]), (cycle - 1) / 10, number, before[side, number]))
        before = {(s, n): (float(x) * (1 if s == "l" else -1), float(y)) for s, n, _, x, y in players}
    return [
        Pass(possession, team, a[1], b[1], a[2], b[2], a[3], b[3])
        for possession, ((_, team), run) in enumerate(groupby(kicks, lambda kick: kick[0]))
        for a, b in pairwise(run)
        if a[2] != b[2]
    ]


def spadl(path):
    """The DFL's successful passes, crosses and restarts."""
    with path.open() as file:
        rows = [row | {"time": float(row["time_seconds"])} for row in csv.DictReader(file)]
    passes = [
        (row["time"], row["team_id"], row["player_id"], None)
        for row in rows
        if row["type_name"] in ("pass", "cross", *RESTARTS_SPADL) and row["result_name"] == "success"
    ]
    return passes, [
        (r["time"], RESTARTS_SPADL[r["type_name"]]) for r in rows if r["type_name"] in RESTARTS_SPADL
    ]


def metrica(path, until):
    with path.open() as file:
        rows = [row | {"time": float(row["Start Time [s]"])} for row in csv.DictReader(file)]
    rows = [row for row in rows if row["time"] < until]
    passes = [
        (r["time"], r["Team"], r["From"].removeprefix("Player"), None) for r in rows if r["Type"] == "PASS"
    ]
    return passes, [
        (r["time"], kind) for r in rows for name, kind in RESTARTS_METRICA.items() if name in r["Subtype"]
    ]


def pass_targets(log):
    """(start, end, team, player, target) for each pass that a robot logged."""
    with lzma.open(log.with_name(log.name.replace(".rcg", ".intentions.csv")), "rt") as file:
        rows = [row for row in csv.DictReader(file) if row["intention"] == "pass" and row["target"]]
    return [(float(r["start"]), float(r["end"]), r["team"], r["player"], r["target"]) for r in rows]


def synced_passes(path):
    """(true time, the DFL's time, player) for passes whose frames were annotated anew."""
    with path.open() as file:
        rows = [row for row in csv.DictReader(file) if row["spadl_type"] == "pass"]
    return [
        ((int(row["frame_id"]) - 10_000) / 25, float(row["time_seconds"]), row["player_id"]) for row in rows
    ]
