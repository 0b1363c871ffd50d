"""Passes, restarts and formations against what really happened.

Usage: python -m benchmarks.facts DATA
DATA holds the real logs, under rcss2d/ and human/.
"""

import shutil
import sys
import tempfile
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import references
from engine.episodes import find_episodes
from engine.files import read_bytes
from engine.readers import read_log
from engine.situation.formations import find_formations

SET_FORMATIONS = {"Alder": "4-3-3", "Birch": "4-3-3", "Cedar": "4-4-2", "Damson": "5-4-1", "Hazel": "5-4-1"}
ROBOTS, PEOPLE = 0.5, 3.0  # seconds within which two passes are the same one
RESTART_WITHIN = 5.0  # seconds


def found_passes(match):
    return [
        (match.time[a.start], match.teams[a.team], match.players[a.player].id, match.players[a.to].id)
        for episode in find_episodes(match)
        for a in episode.actions
        if a.kind == "pass" and a.completed
    ]


def simple_passes(match):
    """The baseline: a touch is the nearest player's, within reach, when the ball changes velocity."""
    change = np.linalg.norm(np.diff(match.ball, 2, axis=0), axis=1) * 10
    frames = 1 + np.flatnonzero((change > 2) & (match.ball_gaps[1:-1].min(axis=1) <= match.league.reach))
    touches = [(frame, match.players[match.ball_gaps[frame].argmin()]) for frame in frames]
    return [
        (match.time[frame], match.teams[a.team], a.id, b.id)
        for (frame, a), (_, b) in pairwise(touches)
        if a.team == b.team and a != b
    ]


def unmatched_passes(found, true, tolerance):
    """Those found that are not true, and the true ones that were not found. Each is paired once."""
    missed, false = list(true), []
    for time, team, passer, receiver in found:
        same = [
            t
            for t in missed
            if t[1:3] == (team, passer) and t[3] in (None, receiver) and abs(t[0] - time) <= tolerance
        ]
        if same:
            missed.remove(min(same, key=lambda other: abs(other[0] - time)))
        else:
            false.append((time, team, passer, receiver))
    return false, missed


def count_passes(found, true, tolerance):
    false, _ = unmatched_passes(found, true, tolerance)
    return Counter(agreed=len(found) - len(false), found=len(found), true=len(true))


def f1(counts):
    return 2 * counts["agreed"] / (counts["found"] + counts["true"])


def paired_restarts(match, true):
    """(time, true kind, kind found), with None for a restart that was invented or missed."""
    found = [
        (match.time[spell.start], spell.opening.value) for spell in match.spells if spell.opening.is_restart
    ]
    left, pairs = list(true), []
    for one, other in sorted(product(true, found), key=lambda pair: abs(pair[0][0] - pair[1][0])):
        if abs(one[0] - other[0]) <= RESTART_WITHIN and one in left and other in found:
            left.remove(one)
            found.remove(other)
            pairs.append((*one, other[1]))
    return pairs + [(*each, None) for each in left] + [(time, None, kind) for time, kind in found]


def count_restarts(match, true):
    pairs = paired_restarts(match, true)
    return Counter(
        agreed=sum(kind == found for _, kind, found in pairs),
        found=sum(found is not None for _, _, found in pairs),
        true=len(true),
    )


def count_targets(match, labels):
    """Failed passes whose kicker had logged a target, and how often that is the one named as intended."""
    counts = Counter()
    for action in (a for episode in find_episodes(match) for a in episode.actions):
        who = match.teams[action.team], match.players[action.player].id
        time = match.time[action.start]
        targets = [
            to
            for start, end, *player, to in labels
            if tuple(player) == who and start - 0.01 <= time <= end + 0.01
        ]
        if action.kind == "pass" and not action.completed and targets:
            mates = [mate for mate in match.squad(action.team) if mate != action.player]
            nearest = min(mates, key=lambda mate: match.ball_gaps[action.end, mate])
            named = action.intended is not None and match.players[action.intended].id
            counts.update(
                passes=1, right=named == targets[0], nearest=match.players[nearest].id == targets[0]
            )
    return counts


def named_formations(match):
    formations = find_formations(match, find_episodes(match))
    return {match.teams[each.team]: each.usual.name for each in formations if each.when == "always"}


def games(data, scratch):
    """(group, match from positions alone, true passes, true restarts, tolerance) for each."""
    for group in ("played", "real"):
        for log in sorted((data / "rcss2d" / group).glob("*.rcg.?z")):
            table = references.write_positions(log, scratch / "positions.csv")
            yield f"2D, {group}", read_log(table), *references.flagged(log), ROBOTS
    dfl = data / "human/idsse-koeln-bayern"
    frames = pl.read_csv(read_bytes(dfl / "frames_12.5hz.csv.xz"))
    bare = frames.select("time_seconds", "team_id", "player_id", "is_ball", "x", "y")
    for group, table in (("Bundesliga", bare), ("Bundesliga, with z and ball state", frames)):
        yield group, read_log(table), *references.spadl(dfl / "actions.csv"), PEOPLE
    metrica = data / "human/metrica-game2-first10min"
    for tracking in metrica.glob("*Tracking*"):
        shutil.copy(tracking, scratch)
    match = read_log(scratch / tracking.name)
    yield "Metrica", match, *references.metrica(next(metrica.glob("*Events*")), match.time[-1]), PEOPLE


def report_positions_alone(data):
    passes, simple, restarts = ({} for _ in range(3))
    with tempfile.TemporaryDirectory() as scratch:
        for group, match, true_passes, true_restarts, tolerance in games(data, Path(scratch)):
            passes.setdefault(group, []).append(count_passes(found_passes(match), true_passes, tolerance))
            simple.setdefault(group, Counter()).update(
                count_passes(simple_passes(match), true_passes, tolerance)
            )
            restarts.setdefault(group, Counter()).update(count_restarts(match, true_restarts))
    print("From positions alone")
    for group, each in passes.items():
        total, named = sum(each, Counter()), restarts[group]
        print(
            f"{group:34} {total['true']:5} passes: F1 {f1(total):.3f}, worst game {min(map(f1, each)):.3f}, "
            f"simple rule {f1(simple[group]):.3f};  {named['true']:4} restarts: {named['found']} found, "
            f"{named['agreed']} of the right kind"
        )


def report_flags(data):
    print("With the flags")
    for group in ("played", "real"):
        logs = sorted((data / "rcss2d" / group).glob("*.rcg.?z"))
        each = [count_passes(found_passes(read_log(log)), references.flagged(log)[0], ROBOTS) for log in logs]
        print(f"2D, {group:30} F1 {f1(sum(each, Counter())):.3f}, worst game {min(map(f1, each)):.3f}")


def report_events(data):
    print("With the providers' events")
    dfl, metrica = data / "human/idsse-koeln-bayern", data / "human/metrica-game2-first10min"
    helped = read_log(dfl / "frames_12.5hz.csv.xz", {"events": dfl / "actions.csv"})
    true_frames = references.synced_passes(dfl / "goal_events_synced.csv")
    placed = [
        (helped.time[action.frame], helped.players[action.player].id) for action in helped.logged_actions
    ]
    moved = sum(
        any(who == player and abs(at - true) <= 0.3 for at, who in placed) for true, _, player in true_frames
    )
    stamped = sum(abs(stamp - true) <= 0.3 for true, stamp, _ in true_frames)
    print(f"Of {len(true_frames)} passes, {moved} are placed within 0.3 s; the DFL stamps {stamped} so")
    for match, (true, _) in (
        (helped, references.spadl(dfl / "actions.csv")),
        (read_log(metrica), references.metrica(next(metrica.glob("*Events*")), 600)),
    ):
        print(f"{match.teams[0]:34} F1 {f1(count_passes(found_passes(match), true, PEOPLE)):.3f}")


def report_robots_own_words(data):
    targets, formations = Counter(), Counter()
    for log in sorted((data / "rcss2d/played").glob("*.rcg.xz")):
        match = read_log(log)
        targets += count_targets(match, references.pass_targets(log))
        named = named_formations(match)
        formations.update(named.get(team) == SET_FORMATIONS[team] for team in match.teams)
    print(f"Intended receivers: {dict(targets)}")
    print(f"Formations: {formations[True]} of {formations.total()} right")


if __name__ == "__main__":
    for report in (report_positions_alone, report_flags, report_events, report_robots_own_words):
        report(Path(sys.argv[1]))
