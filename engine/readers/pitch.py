"""What a table leaves to be worked out: its league, its origin, its keepers and who attacks which way."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, or_far, stretches
from engine.errors import PlayscribeError, did_you_mean
from engine.league import FOOTBALL, FUTSAL, LEAGUES, MSL, MSL_2016, League
from engine.table_options import TableOptions

OVERRUN = 1.12  # how far past the lines the bulk of a game may reach
LONGEST = 200  # metres
SMALL_SIDED = 14  # players on the pitch, at most


def find_pitch(tracks: Floats, options: TableOptions) -> tuple[League, Floats]:
    """The league, and where its centre spot lies in the table's coordinates."""
    seen = ~np.isnan(tracks[..., 0])
    if not seen[:, -1].any() or not seen[:, :-1].any():
        raise PlayscribeError("the table has no positions for the ball, or none for the players")
    low, high = np.quantile(tracks[:, :-1][seen[:, :-1]], [0.002, 0.998], axis=0)
    leagues = _candidates(options, players=int(seen[:, :-1].sum(axis=1).max()))
    for league in leagues:
        half = np.array([league.length, league.width]) / 2
        # The origin is the centre spot, or else a corner; y runs down from it if it was flipped.
        for centre in (half * 0, half, half * (1, -1)):
            if (np.maximum(high - centre, centre - low) <= OVERRUN * half).all():
                if (high - low)[0] < league.length / 8:
                    break
                return league, centre
    raise PlayscribeError(
        f"players range over x {low[0]:.1f} to {high[0]:.1f} and y {low[1]:.1f} to {high[1]:.1f}, "
        f"which fits no {leagues[-1].length:g} x {leagues[-1].width:g} m pitch; positions must be metres "
        "from the centre spot or a corner, with x along the pitch, and --league or --pitch sets its size"
    )


def _candidates(options: TableOptions, players: int) -> list[League]:
    """Leagues that the table could be from, smallest pitch first."""
    if options.league is not None:
        name = options.league.lower()
        if name not in LEAGUES:
            known = ", ".join(LEAGUES)
            raise PlayscribeError(f"`{name}` is none of the leagues ({known}){did_you_mean(name, LEAGUES)}")
        leagues = [LEAGUES[name]]
    else:
        leagues = [MSL_2016, MSL, FUTSAL, FOOTBALL] if players <= SMALL_SIDED else [FOOTBALL]
    if options.pitch is None:
        return leagues
    length, width = options.pitch
    if not 1 <= width <= length <= LONGEST:
        raise PlayscribeError(f"a pitch is its length, up to {LONGEST} m, and then its width")
    return [min(leagues, key=lambda league: abs(np.log(league.length / length))).on_pitch(length, width)]


def face_first_team_right(tracks: Floats, team_of: Ints, period: Ints, league: League) -> None:
    """Turn round, in place, each period in which the first team attacks -x.

    A team's middle is nearer its own goal than the opponents' middle is, nearly all the time.
    """
    for first, last in stretches(period):
        x = np.ma.masked_invalid(tracks[first : last + 1, :-1, 0])
        leads = (x[:, team_of == 1].mean(axis=1) - x[:, team_of == 0].mean(axis=1)).compressed()
        lead = np.median(leads) if len(leads) else 0
        if abs(lead) < league.scaled(1):
            raise PlayscribeError(
                f"the positions in period {period[first]} do not show which way each team plays"
            )
        if lead < 0:
            tracks[first : last + 1] *= -1


def find_keepers(positions: Floats, team_of: Ints, league: League) -> Bools:
    """Players who are nearly always their team's rearmost, and mostly near their own goal."""
    depth = or_far(positions[..., 0] * (1 - 2 * team_of))
    keepers = np.zeros(len(team_of), bool)
    for player, team in enumerate(team_of):
        seen = np.isfinite(depth[:, player])
        if seen.any():
            rearmost = depth[seen, player] <= depth[seen][:, team_of == team].min(axis=1)
            keepers[player] = rearmost.mean() > 0.8 and np.median(depth[seen, player]) < -league.length / 4
    return keepers
