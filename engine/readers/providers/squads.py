"""What the providers' metadata has in common: line-ups and the size of the pitch."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import PlayscribeError
from engine.league import FOOTBALL, LEAGUES, League
from engine.match import Player
from engine.reading import LONGEST_PITCH, Reading


class Member(NamedTuple):
    provider_id: str
    team: int
    number: int | None
    name: str | None
    keeper: bool


def players_by_id(members: Sequence[Member]) -> dict[str, Player]:
    """Players go by their shirt numbers, unless a number is missing or shared."""
    worn = Counter((member.team, member.number) for member in members)

    def player(member: Member) -> Player:
        numbered = member.number is not None and worn[member.team, member.number] == 1
        name = (member.name or "").strip() or None
        return Player(
            member.team, str(member.number) if numbered else member.provider_id, member.keeper, name
        )

    return {member.provider_id: player(member) for member in members}


def provider_league(length: float | None, width: float | None, reading: Reading) -> League:
    length, width = reading.pitch or (float(length or FOOTBALL.length), float(width or FOOTBALL.width))
    if not 1 <= width <= length <= LONGEST_PITCH:
        raise PlayscribeError(f"its metadata gives a pitch of {length:g} x {width:g} m; set it with --pitch")
    return LEAGUES[reading.league or FOOTBALL.name].on_pitch(length, width)
