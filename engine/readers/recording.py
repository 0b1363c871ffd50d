"""Tracking as a table or a provider gives it, before anything has been worked out."""

from dataclasses import dataclass, field

from engine.arrays import Bools, Floats
from engine.league import League
from engine.match import Player
from engine.readers.events import ProviderEvent
from engine.readers.tracks import Track

# Where each period starts on the match clock, in seconds. A fifth is a shoot-out, and is left out.
MATCH_CLOCK = {1: 0, 2: 45 * 60, 3: 90 * 60, 4: 105 * 60}


@dataclass
class Recording:
    """Times are `moments`. Places are in metres from the centre spot once `league` is known."""

    teams: tuple[str, str]
    frames: Floats  # every moment that has a frame, in order
    ball: Track
    players: dict[Player, Track]
    fragments: list[tuple[int, Track]] = field(default_factory=list)  # a team's player, followed but unnamed
    glimpses: list[tuple[int, Track]] = field(default_factory=list)  # all of a team's unfollowed sightings
    alive: Bools | None = None  # whether the ball is in play in each of `frames`
    league: League | None = None
    unit: float | None = None  # in metres, if the headings state it
    directions: dict[int, int] = field(default_factory=dict)  # by period, the sign of x that team 0 attacks
    final_score: tuple[int, int] | None = None
    events: list[ProviderEvent] = field(default_factory=list)
    provider_ids: dict[str, Player] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
