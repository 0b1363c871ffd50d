"""What the numbers in Tech United's replay file stand for, as of 2022.

The file has these tables too, but as MATLAB objects that scipy cannot open.
"""

from engine.readers.msl.referee import Call
from engine.vocabulary import Opening

SKILLS = dict(enumerate(["move", "dribble", "aim", "kick", "shield", "intercept"]))
PLAYS = dict(enumerate([
    "Stop", "SearchBall", "Parking", "GoInField", "RefboxKickoffActive", "RefboxKickoffPassive",
    "RefboxKickoffPassiveSuperdeluxe", "RefboxActive", "RefboxDirectToGoal", "RefboxPenaltyInGame",
    "RefboxPenaltyEndOfGame", "RefboxPenaltyPassiveInGame", "RefboxPenaltyPassiveEndOfGame",
    "RefboxDroppedball", "RefboxPassive", "RefboxPassiveOwnHalf", "RefboxPassiveOppHalf",
    "RefboxKickoffActiveJoep", "Ourballfree", "Ourball", "Oppballfree", "Oppball", "HandbalHarrie",
    "OppballKoenYanick", "OppballWouter", "121Attack", "ZigZag", "InterceptAndShoot",
]))  # fmt: skip
RESTARTS = (
    Opening.KICK_OFF,
    Opening.GOAL_KICK,
    Opening.FREE_KICK,
    Opening.CORNER,
    Opening.THROW_IN,
    Opening.PENALTY,
)
# Each with the team that it is for: 0 is the one that logged.
COMMANDS: dict[int, tuple[Call | Opening | int, int | None]] = {
    **{code: (code - 1, None) for code in (2, 3, 4, 5)},
    6: (Call.PERIOD_OVER, None),
    7: (Call.GAME_OVER, None),
    9: (Call.GOAL, 0),
    10: (Call.GOAL_TAKEN_BACK, 0),
    11: (Call.GOAL, 1),
    12: (Call.GOAL_TAKEN_BACK, 1),
    23: (Call.START, None),
    24: (Call.STOP, None),
    29: (Opening.DROPPED_BALL, None),
    **{31 + 2 * index + team: (restart, team) for index, restart in enumerate(RESTARTS) for team in (0, 1)},
}
