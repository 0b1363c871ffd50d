"""Which way each team plays in each period, and who keeps goal."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.arrays import Bools, Floats, Ints, or_far, or_zero, stretches
from engine.errors import PlayscribeError
from engine.league import League
from engine.match import Player, attack_sign, frames_in

AGREEMENT = 0.5  # the mean vote, when three frames in four agree
SHORTEST_PERIOD = frames_in(15)
MOST_PERIODS = 4
SIGNS = {"right": 1, "left": -1}


def end_votes(positions: Floats, team_of: Ints, league: League) -> Floats:
    """`(frame,)` 1 where team 0 seems to attack +x, -1 where it seems to defend it, and 0 if nothing shows.

    A team's rearmost, middle and foremost players are all nearer its own goal than the opponents' are. The
    two at the ends have a limited say, since one of them may have been put in the wrong team.
    """

    def line_up(team: int) -> Floats:
        x = np.sort(np.column_stack([positions[:, team_of == team, 0], np.full(len(positions), np.nan)]))
        last = np.maximum(np.isfinite(x).sum(axis=1, keepdims=True) - 1, 0)
        return np.take_along_axis(x, np.hstack([0 * last, last // 2, (last + 1) // 2, last]), axis=1)

    leads = or_zero(line_up(1) - line_up(0))
    limit = league.scaled(10)
    lead = leads[:, 1:3].mean(axis=1) + leads[:, [0, 3]].clip(-limit, limit).mean(axis=1)
    return np.where(np.abs(lead) > league.scaled(1), np.sign(lead), 0)


def split_at_changes_of_ends(votes: Floats) -> Ints:
    """Periods for a log that marks none: a new one wherever the teams have changed ends for good."""
    period = np.ones(len(votes), np.int64)
    voting = np.flatnonzero(votes)
    if len(voting) < 2 * SHORTEST_PERIOD:
        return period
    reach = min(frames_in(45), len(voting) // 4)
    total, middle = np.cumsum(np.append(0, votes[voting])), np.arange(len(voting))
    majority = total[np.minimum(middle + reach + 1, len(voting))] - total[np.maximum(middle - reach, 0)] > 0
    parts = stretches(majority)
    # Frames that vote the wrong way blur a change into several, close together.
    starts = [first for first, last in parts if last - first >= SHORTEST_PERIOD]
    starts = [start for i, start in enumerate(starts) if i and majority[start] != majority[starts[i - 1]]]
    agreed = all(abs(part.mean()) > AGREEMENT for part in np.split(votes[voting], starts))
    for start in starts if agreed and len(starts) < MOST_PERIODS else ():
        period[voting[start] :] += 1
    return period


def find_directions(
    votes: Floats, period: Ints, given: Sequence[str], stated: Mapping[int, int], team: str
) -> tuple[Floats, list[str]]:
    """`(frame,)` the sign of x that team 0 attacks, and notes. Positions outrank what is `stated`."""
    spans = stretches(period)
    if given and len(given) != len(spans):
        raise PlayscribeError(f"--direction needs a word for each period, and the log has {len(spans)}")
    signs, notes = np.ones(len(period), np.float32), []
    for index, (first, last) in enumerate(spans):
        number, cast = int(period[first]), votes[first : last + 1]
        vote = cast.sum() / max(np.count_nonzero(cast), 1)
        shown = int(np.sign(vote)) if abs(vote) > AGREEMENT else None
        sign = SIGNS[given[index]] if given else shown or stated.get(number)
        if sign is None:
            raise PlayscribeError(
                f"the positions in period {number} do not show which way each team plays; say which way "
                f"{team} attack in each period with --direction, such as right,left"
            )
        if not given and sign != stated.get(number, sign):
            notes.append(f"In period {number} the teams play the other way round than the metadata says.")
        signs[first : last + 1] = sign
    return signs, notes


def find_keepers(positions: Floats, team_of: Ints, league: League) -> Bools:
    """Players who are nearly always their team's rearmost, and mostly before their own goal."""
    depth = or_far(positions[..., 0] * attack_sign(team_of))
    rearmost = [depth[:, team_of == team].min(axis=1, initial=np.inf) for team in (0, 1)]
    keepers = np.zeros(len(team_of), bool)
    for player, team in enumerate(team_of):
        seen = np.isfinite(depth[:, player])
        if seen.any() and (depth[seen, player] <= rearmost[team][seen]).mean() > 0.8:
            deep, wide = np.median(depth[seen, player]), np.median(np.abs(positions[seen, player, 1]))
            keepers[player] = deep < -league.length / 4 and wide < league.box_width / 2
    return keepers


def keep_keepers_together(positions: Floats, players: Sequence[Player], period: Ints, league: League) -> None:
    """Swap unidentified players about, in place, so that the same one keeps goal in every period."""
    team_of = np.array([player.team for player in players])
    for team in (0, 1):
        unidentified = [
            i for i, player in enumerate(players) if player.team == team and not player.identified
        ]
        for first, last in stretches(period) if unidentified else ():
            block = positions[first : last + 1]
            keepers = find_keepers(block, team_of, league) & np.isin(np.arange(len(players)), unidentified)
            for keeper in np.flatnonzero(keepers)[:1]:
                block[:, [unidentified[0], keeper]] = block[:, [keeper, unidentified[0]]]
