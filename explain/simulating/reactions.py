"""What an opponent does about a play, over all its runs."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from engine.match import attack_sign, frames_in
from engine.vocabulary import intention
from explain.simulating.runs import SLACK, Runs
from grammar.plays import Play

NOTABLE = 0.15  # of the runs
DELIBERATE = frames_in(0.6)  # of one intention
SHIFT = 2  # strides
OBVIOUS = ("chase_ball", "receive")  # somebody always does


def reactions(runs: Runs, others: Sequence[Play]) -> Iterator[str]:
    windows = [slice(first, last + SLACK) for first, last in runs.windows.tolist()]
    yield from _shape(runs, windows)
    yield from _intentions(runs, windows)
    rivals = (play for play in others if play.defending != runs.play.defending)
    shares = Counter({play.title: len(runs.found(play, 1 - runs.team)) / len(windows) for play in rivals})
    if answers := [f"{title} ({share:.0%})" for title, share in shares.most_common(2) if share >= NOTABLE]:
        yield f"Of the playbook, they answer with {' and '.join(answers)}."
    takers = Counter(
        runs.match.players[episodes[0].lost_to.player].id
        for episodes in map(runs.episodes, range(len(windows)))
        if episodes and episodes[0].team == runs.team and episodes[0].lost_to
    )
    for player, count in (each for each in takers.most_common(1) if each[1] >= NOTABLE / 2 * len(windows)):
        yield f"Their {player} wins the ball most often ({count / len(windows):.0%} of the runs)."


def _shape(runs: Runs, windows: list[slice]) -> Iterator[str]:
    board, team, stride = runs.board, 1 - runs.team, runs.match.league.stride
    first, last = np.array([(each.start, each.stop) for each in windows]).T
    up = attack_sign(team) * np.median(board.back_lines[last, team] - board.back_lines[first, team])
    wider = np.median(board.extents[last, team, 1] - board.extents[first, team, 1])
    digits = int(stride < 1)
    line = (
        "hold their line"
        if abs(up) < SHIFT * stride
        else f"{'push their line up' if up > 0 else 'drop their line'} by {abs(up):.{digits}f} m"
    )
    width = f" and {'spread out' if wider > 0 else 'narrow'} by {abs(wider):.{digits}f} m" * bool(
        abs(wider) >= SHIFT * stride
    )
    yield f"Meanwhile they {line}{width}."


def _intentions(runs: Runs, windows: list[slice]) -> Iterator[str]:
    timeline, squad = runs.board.timeline, runs.match.squad(1 - runs.team)
    told = [word for word in timeline.words if intention(word).telling and word not in OBVIOUS]
    told = [word for word in told if intention(word).with_ball in (None, runs.play.defending)]
    codes = [timeline.words.index(word) for word in told]
    doing = np.array(
        [(timeline.tags[each][:, squad, None] == codes).sum(axis=0) >= DELIBERATE for each in windows]
    )
    shares = doing.any(axis=1).mean(axis=0)
    doers = [runs.match.players[player].id for player in squad[doing.sum(axis=0).argmax(axis=0)]]
    parts = [
        f"{intention(told[word]).phrase} ({shares[word]:.0%}, mostly {doers[word]})"
        for word in np.argsort(-shares, kind="stable")[:2]
        if shares[word] >= NOTABLE
    ]
    if parts:
        yield f"They have somebody {' or '.join(parts)}."
