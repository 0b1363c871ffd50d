"""The words that the tagger, the playbook language and the prose share."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from math import inf


class Opening(StrEnum):
    """How an episode began."""

    KICK_OFF = "kick_off"
    GOAL_KICK = "goal_kick"
    CORNER = "corner"
    THROW_IN = "throw_in"
    FREE_KICK = "free_kick"
    PENALTY = "penalty"
    DROPPED_BALL = "dropped_ball"
    KEEPER_BALL = "keeper_ball"
    TURNOVER = "turnover"
    OPEN_PLAY = "open_play"  # the log joins play that is already under way

    @property
    def is_restart(self) -> bool:
        return self not in (Opening.TURNOVER, Opening.OPEN_PLAY)


# Those that a play can be for.
SITUATIONS = tuple(opening for opening in Opening if opening is not Opening.TURNOVER)


class Outcome(StrEnum):
    """How an episode ended."""

    GOAL = "goal"
    SHOT = "shot"
    TURNOVER = "turnover"
    OUT_OF_PLAY = "out_of_play"
    FOUL = "foul"
    OFFSIDE = "offside"
    CAUGHT = "caught"
    STOPPAGE = "stoppage"  # the log does not say why
    PERIOD_END = "period_end"
    LOG_END = "log_end"


class ActionKind(StrEnum):
    PASS = "pass"
    RECEPTION = "reception"
    SHOT = "shot"
    DRIBBLE = "dribble"
    CLEARANCE = "clearance"
    INTERCEPTION = "interception"
    TACKLE = "tackle"
    BLOCK = "block"
    SAVE = "save"


class Possession(StrEnum):
    """The MSL paper's states, as one team sees them. A free ball is between players."""

    OUR_BALL = "our_ball"
    OUR_BALL_FREE = "our_ball_free"
    OPP_BALL = "opp_ball"
    OPP_BALL_FREE = "opp_ball_free"
    NO_BALL = "no_ball"  # it is not seen


class Phase(StrEnum):
    BUILD_UP = "build_up"
    ATTACK = "attack"
    COUNTER = "counter"
    PRESSING = "pressing"
    MID_BLOCK = "mid_block"
    LOW_BLOCK = "low_block"
    SWITCH = "switch"  # possession has just changed


class Aim(Enum):
    """Whom an intention is about."""

    RECEIVER = auto()
    PASSER = auto()
    CARRIER = auto()  # the opponent at the ball
    TEAM_MATE = auto()  # the one at the ball
    MARKER = auto()  # the nearest opponent


@dataclass(frozen=True)
class Intention:
    word: str
    phrase: str  # completes "9 was ..."
    logged: bool = False  # robots record it; the other words refine KEEP_SHAPE by rule
    with_ball: bool | None = None  # only for the team in possession, or only against it
    telling: bool = True  # it says something that the passes and shots do not
    aim: Aim | None = None
    momentary: bool = False  # it may last for a single frame


KEEP_SHAPE = "keep_shape"
INTENTIONS = (
    Intention(KEEP_SHAPE, "keeping the team's shape", logged=True, telling=False),
    Intention("chase_ball", "chasing the ball", logged=True),
    Intention("receive", "running to meet the pass", logged=True, with_ball=True, aim=Aim.PASSER),
    Intention("dribble", "running with the ball", logged=True, with_ball=True, telling=False, momentary=True),
    Intention("hold_ball", "shielding the ball", logged=True, with_ball=True, momentary=True),
    Intention(
        "pass",
        "lining up a pass",
        logged=True,
        with_ball=True,
        telling=False,
        aim=Aim.RECEIVER,
        momentary=True,
    ),
    Intention("shoot", "lining up a shot", logged=True, with_ball=True, telling=False, momentary=True),
    Intention("clear", "trying to clear", logged=True, telling=False, momentary=True),
    Intention(
        "tackle", "going in for a tackle", logged=True, with_ball=False, aim=Aim.CARRIER, momentary=True
    ),
    Intention("get_free", "pulling away from a marker", logged=True, with_ball=True, aim=Aim.MARKER),
    Intention("block", "trying to block the way", logged=True, with_ball=False, aim=Aim.CARRIER),
    Intention("offside_trap", "stepping up for offside", logged=True, with_ball=False),
    Intention("run_deep", "running in behind", with_ball=True),
    Intention("run_inside", "cutting inside", with_ball=True),
    Intention("run_outside", "pulling wide", with_ball=True),
    Intention("offer", "coming short for the ball", with_ball=True, aim=Aim.TEAM_MATE),
    Intention("make_space", "drawing a defender away", with_ball=True, aim=Aim.MARKER),
    Intention("rest_defence", "staying back against a counter", with_ball=True, telling=False),
    Intention("press", "pressing the ball", with_ball=False, aim=Aim.CARRIER),
    Intention("mark", "marking tightly", with_ball=False, aim=Aim.MARKER),
    Intention("hold_up", "dropping off to slow the attack", with_ball=False, aim=Aim.CARRIER),
    Intention("force_wide", "showing the ball outside", with_ball=False, aim=Aim.CARRIER),
    Intention("cover", "covering behind the challenge", with_ball=False, aim=Aim.TEAM_MATE),
    Intention("defend_line", "holding the back line", with_ball=False, telling=False),
    Intention("defend_area", "guarding the box", with_ball=False, telling=False),
)
INTENTION_WORDS = tuple(each.word for each in INTENTIONS)
FINER_WORDS = tuple(each.word for each in INTENTIONS if not each.logged)
_BY_WORD = {each.word: each for each in INTENTIONS}


def intention(word: str) -> Intention:
    """A built-in one, or else one that a user's labels brought."""
    return _BY_WORD.get(word) or Intention(word, f"trying to {word.replace('_', ' ')}", logged=True)


BALL_ACTIONS = ("none", "dribble", "pass", "receive", "shoot")
# As the player's own team sees the pitch, clockwise from straight ahead.
DIRECTIONS = ("forward", "forward_right", "right", "back_right", "back", "back_left", "left", "forward_left")
MOVES = ("stay", *DIRECTIONS)
LENGTHS = {"short": 8.0, "medium": 15.0, "long": 25.0, "very_long": inf}  # up to so many metres, at full size
