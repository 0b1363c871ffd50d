"""Where a table's pitch lies in its coordinates, and which league plays on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, distance, norm
from engine.errors import PlayscribeError
from engine.league import FOOTBALL, LEAGUES, ROBOCUP_2D, SSL_A, League
from engine.match import attack_sign
from engine.readers.recording import Recording
from engine.readers.tracks import MAX_GAP, Track
from engine.reading import Reading

OVERRUN = 1.12  # how far past the lines the bulk of a game may reach
CLEARLY_BETTER = 0.2  # in `_misfit`
UNUSUAL = 0.3
LONG_ENOUGH = 30  # seconds in which somebody is sure to run
SMALL_SIDED = 14  # players at once, at most
ON_THE_BENCH = 4  # players who may be tracked beyond two full teams
SAMPLES = 2000  # of each track
UNITS = {1: "metres", 0.01: "centimetres", 0.001: "millimetres"}
ADVICE = "give two opposite corners as --corners X0,Y0,X1,Y1, and the size as --league or --pitch"


@dataclass(frozen=True)
class Placing:
    """A way in which a pitch may lie in a table's coordinates."""

    league: League
    centre: tuple[float, float]
    scale: tuple[float, float]  # metres for each unit of x and of y
    description: str
    upright: bool = False  # y runs along the pitch

    def to_metres(self, places: Floats) -> Floats:
        flat = (places[:, :2] - np.array(self.centre, np.float32)) * np.array(self.scale, np.float32)
        return flat[:, ::-1] * np.array([1, -1], np.float32) if self.upright else flat


def find_placing(recording: Recording, reading: Reading) -> Placing:
    followed = [*recording.players.values(), *(track for _, track in recording.fragments)]
    everyone = [*followed, *(track for _, track in recording.glimpses)]
    places = np.concatenate([track.places for track in everyone])
    places = places[:: len(places) // (20 * SAMPLES) + 1]
    places = places[places[:, 0] != places[:, 1]]  # (0, 0) and (-999, -999) stand for unseen
    if not len(places) or not len(recording.ball):
        raise PlayscribeError("the table has no positions for the ball, or none for the players")
    leagues = _leagues(reading, _most_at_once(followed, recording.glimpses))
    fitting = [(_misfit(each, places), each) for each in _placings(leagues, recording.unit, reading)]
    fitting = sorted((fit for fit in fitting if np.isfinite(fit[0])), key=lambda fit: fit[0])
    if not (reading.league or reading.pitch or reading.corners):
        fitting = [fit for fit in fitting if _is_used(fit[1], places)]
    (x0, y0), (x1, y1) = np.quantile(places, [0.002, 0.998], axis=0)
    extent = f"players range over x {x0:.4g} to {x1:.4g} and y {y0:.4g} to {y1:.4g}"
    if not fitting:
        raise PlayscribeError(f"{extent}, which fits no pitch that is known or was given; {ADVICE}")
    steps = _running_steps(followed)
    lasts = bool(np.ptp(recording.frames) > LONG_ENOUGH)
    possible = [(misfit, each) for misfit, each in fitting if _is_pace_possible(each, steps, lasts)]
    if not possible:
        likeliest = fitting[0][1]
        raise PlayscribeError(
            f"read as {_describe(likeliest)}, players run at {_pace(likeliest, steps, 0.9):.2g} m/s; "
            f"check that time is in seconds, or {ADVICE}"
        )
    (least, best), *others = possible
    for misfit, other in others:
        if misfit - least < CLEARLY_BETTER and not _is_larger(other, best):
            raise PlayscribeError(
                f"{extent}, which could be {_describe(best)}, or {_describe(other)}; {ADVICE}"
            )
    if reading.league is None and best.league.name == FOOTBALL.name and _is_simulated(recording.ball):
        best = replace(best, league=ROBOCUP_2D.on_pitch(best.league.length, best.league.width))
    return best if reading.pitch or reading.corners else _sized_by_kick_off(best, recording)


def _describe(placing: Placing) -> str:
    return f"{placing.league.name} in {placing.description}"


def _most_at_once(followed: list[Track], glimpses: list[tuple[int, Track]]) -> int:
    seconds = np.concatenate([[0.0], *(np.unique(np.round(track.times)) for track in followed)])
    crowds = (np.unique(track.times, return_counts=True)[1] for _, track in glimpses if len(track))
    counts = (np.unique(seconds, return_counts=True)[1], *crowds)
    return int(sum(np.quantile(each, 0.75) for each in counts))


def _leagues(reading: Reading, at_once: int) -> list[League]:
    if reading.league is not None:
        leagues = [LEAGUES[reading.league]]
    else:
        known = [league for league in LEAGUES.values() if league is not ROBOCUP_2D]
        leagues = [league for league in known if at_once <= 2 * league.team_size + ON_THE_BENCH] or [FOOTBALL]
    if reading.pitch is None:
        return leagues
    length, width = reading.pitch
    return [min(leagues, key=lambda league: abs(np.log(league.length / length))).on_pitch(length, width)]


def _placings(leagues: list[League], unit: float | None, reading: Reading) -> Iterator[Placing]:
    # Shares of a pitch say nothing of its size, and eleven a side is football far more often than not.
    stretched = leagues[:1] if all(league.team_size * 2 > SMALL_SIDED for league in leagues) else leagues
    for upright in (False, True):
        along = ", with y along the pitch" * upright
        for league in stretched if unit is None or reading.corners else ():
            size = (league.width, league.length) if upright else (league.length, league.width)
            for x0, y0, x1, y1 in [reading.corners] if reading.corners else [(0, 0, 1, 1), (0, 0, 100, 100)]:
                if upright == (abs(x1 - x0) < abs(y1 - y0)):
                    scale = size[0] / (x1 - x0), size[1] / (y1 - y0)
                    words = f"units from {x0:g},{y0:g} to {x1:g},{y1:g}{along}"
                    yield Placing(league, ((x0 + x1) / 2, (y0 + y1) / 2), scale, words, upright)
        for league in () if reading.corners else leagues:
            for metres in UNITS if unit is None else [unit]:
                x, y = (league.half_size / metres)[:: -1 if upright else 1].tolist()
                for origin, centre in (("the centre", (0, 0)), ("a corner", (x, y)), ("a corner", (x, -y))):
                    words = f"{UNITS.get(metres, 'the stated unit')} from {origin}{along}"
                    yield Placing(league, centre, (metres, metres), words, upright)


def _misfit(placing: Placing, places: Floats) -> float:
    """Players fill a pitch, spread evenly across it, and the rearmost stand before a goal."""
    shares = placing.to_metres(places) / placing.league.half_size
    low, high = np.quantile(shares, [0.002, 0.998], axis=0)
    if max(-low.min(), high.max()) > OVERRUN or (high - low).min() < 0.25:
        return np.inf
    depth = shares[:, 0] if high[0] > -low[0] else -shares[:, 0]
    off_goal = abs(np.median(shares[depth >= np.quantile(depth, 0.98), 1]))
    empty = max(1 - max(high[0], -low[0]), 0) + max(1 - (high - low)[1] / 2, 0) / 2
    # Football in centimetres spans much the same numbers as eleven small robots in millimetres.
    unusual = placing.upright + 2 * (placing.league.name == SSL_A.name)
    return float(empty + abs(low[1] + high[1]) / 2 + 2 * off_goal + UNUSUAL * unusual)


def _is_used(placing: Placing, places: Floats) -> bool:
    """A camera may show only football's midfield, but on a small pitch somebody is always near a goal."""
    deepest = np.abs(placing.to_metres(places)[:, 0]).max() / (placing.league.length / 2)
    return bool(deepest > (0.25 if placing.league.name == FOOTBALL.name else 0.6))


def _is_larger(other: Placing, best: Placing) -> bool:
    """Whether `other` is only a roomier pitch around the same origin, which fits any smaller game."""
    same_origin = (other.centre == (0, 0)) == (best.centre == (0, 0)) and other.upright == best.upright
    metric = all(each.scale[0] == each.scale[1] and each.scale[0] in UNITS for each in (other, best))
    roomier = other.league.length / other.scale[0] > best.league.length / best.scale[0]
    return same_origin and metric and roomier


def _running_steps(followed: list[Track]) -> Floats:
    """Velocities in the table's units, taken over half a second so that noise does not count as running."""
    velocities = [np.zeros((1, 2))]
    for track in followed:
        starts = np.arange(0, len(track), len(track) // SAMPLES + 1)
        ends = np.minimum(np.searchsorted(track.times, track.times[starts] + 0.5), len(track) - 1)
        took = track.times[ends] - track.times[starts]
        whole = (took > 0) & (took <= 0.5 + MAX_GAP)
        velocities.append((track.places[ends] - track.places[starts])[whole] / took[whole, None])
    return np.concatenate(velocities)


def _pace(placing: Placing, steps: Floats, quantile: float) -> float:
    return float(np.quantile(norm(steps * placing.scale), quantile))


def _is_pace_possible(placing: Placing, steps: Floats, somebody_ran: bool) -> bool:
    sprint = placing.league.sprint_speed
    moving, running = _pace(placing, steps, 0.5) > 0, _pace(placing, steps, 0.93) > 0.2 * sprint
    return _pace(placing, steps, 0.85) < 1.5 * sprint and (running or not (somebody_ran and moving))


def _is_simulated(ball: Track) -> bool:
    """The 2D server's ball loses the same share of its speed in every cycle, and no real one does."""
    steps = norm(np.diff(ball.places, axis=0))
    cycles = np.abs(np.diff(ball.times) - 0.1) < 1e-3
    rolling = cycles[1:] & cycles[:-1] & (steps[:-1] > np.median(steps) / 2) & (steps[:-1] > 0)
    kept = steps[1:][rolling] / steps[:-1][rolling]
    return len(kept) > 30 and bool(
        np.abs(np.quantile(kept, [0.35, 0.65]) - ROBOCUP_2D.ball_decay).max() < 0.022
    )


def _sized_by_kick_off(placing: Placing, recording: Recording) -> Placing:
    """Measured from a corner, a ball that waits on the centre spot at the start gives the pitch's size."""
    league, ball = placing.league, recording.ball
    if placing.centre == (0, 0) or placing.scale[0] != placing.scale[1] or placing.upright:
        return placing
    waiting = placing.to_metres(ball.places[: np.searchsorted(ball.times, ball.times[0] + 0.5) + 1])
    spot = waiting[0]
    off_centre = league.scaled(0.7) < np.abs(spot).max() < league.scaled(6)
    if not off_centre or distance(spot, waiting[-1]) > league.scaled(0.2):
        return placing
    depths = [
        (placing.to_metres(track.places[:1])[0, 0] - spot[0]) * attack_sign(player.team)
        for player, track in recording.players.items()
        if len(track) and track.times[0] <= ball.times[0]
    ]
    if len(depths) < league.team_size or min(max(depths), -min(depths)) > league.scaled(1):
        return placing  # the teams are not in their own halves
    x, y = ball.places[0, :2].tolist()
    length, width = (round(2 * abs(each) * placing.scale[0], 1) for each in (x, y))
    return replace(placing, league=league.on_pitch(length, width), centre=(x, y))
