"""The words that the tagger, the playbook language and the prose share."""

from dataclasses import dataclass
from enum import StrEnum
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


@dataclass(frozen=True)
class Intention:
    word: str
    phrase: str  # completes "9 was ..."
    logged: bool = False  # robots record it; the other words refine KEEP_SHAPE by rule
    with_ball: bool | None = None  # only for the team in possession, or only against it
    telling: bool = True  # it says something that the passes and shots do not


KEEP_SHAPE = "keep_shape"
INTENTIONS = (
    Intention(KEEP_SHAPE, "keeping the team's shape", logged=True, telling=False),
    Intention("chase_ball", "chasing the ball", logged=True),
    Intention("receive", "running to meet the pass", logged=True, with_ball=True),
    Intention("dribble", "running with the ball", logged=True, with_ball=True, telling=False),
    Intention("hold_ball", "shielding the ball", logged=True, with_ball=True),
    Intention("pass", "lining up a pass", logged=True, with_ball=True, telling=False),
    Intention("shoot", "lining up a shot", logged=True, with_ball=True, telling=False),
    Intention("clear", "trying to clear", logged=True, telling=False),
    Intention("tackle", "going in for a tackle", logged=True, with_ball=False),
    Intention("get_free", "pulling away from a marker", logged=True, with_ball=True),
    Intention("block", "blocking the way forward", logged=True, with_ball=False),
    Intention("offside_trap", "stepping up for offside", logged=True, with_ball=False),
    Intention("run_deep", "running in behind", with_ball=True),
    Intention("run_inside", "cutting inside", with_ball=True),
    Intention("run_outside", "pulling wide", with_ball=True),
    Intention("offer", "coming short to offer a pass", with_ball=True),
    Intention("make_space", "drawing a defender away", with_ball=True),
    Intention("rest_defence", "staying back against a counter", with_ball=True, telling=False),
    Intention("press", "pressing the ball", with_ball=False),
    Intention("mark", "marking tightly", with_ball=False),
    Intention("hold_up", "dropping off to slow the attack", with_ball=False),
    Intention("force_wide", "showing the ball outside", with_ball=False),
    Intention("cover", "covering behind the challenge", with_ball=False),
    Intention("defend_line", "holding the back line", with_ball=False, telling=False),
    Intention("defend_area", "guarding the box", with_ball=False, telling=False),
)
INTENTION_WORDS = tuple(intention.word for intention in INTENTIONS)
LOGGED_WORDS = tuple(intention.word for intention in INTENTIONS if intention.logged)
FINER_WORDS = tuple(intention.word for intention in INTENTIONS if not intention.logged)

BALL_ACTIONS = ("none", "dribble", "pass", "receive", "shoot")
# As the player's own team sees the pitch, clockwise from straight ahead.
DIRECTIONS = ("forward", "forward_right", "right", "back_right", "back", "back_left", "left", "forward_left")
MOVES = ("stay", *DIRECTIONS)
LENGTHS = {"short": 8.0, "medium": 15.0, "long": 25.0, "very_long": inf}  # up to so many metres, at full size


class Event(StrEnum):
    """Sentences of the playbook language about something done with the ball. `{}` marks a slot."""

    PASSES_TO = "{player} passes to {player}"
    CROSSES_TO = "{player} crosses to {player}"
    RECEIVES = "{player} receives"
    DRIBBLES = "{player} dribbles"
    SHOOTS = "{player} shoots"
    SCORES = "{player} scores"
    WINS_BALL = "{player} wins the ball"


class State(StrEnum):
    """Sentences of the playbook language about how things stand."""

    IN_ZONE = "{player} is in {zone}"
    NEAR = "{player} is within {distance} of {player}"
    FAR = "{player} is at least {distance} from {player}"
    AHEAD = "{player} is ahead of {player}"
    BEHIND = "{player} is behind {player}"
    OUTSIDE = "{player} is outside {player}"
    BEYOND_DEFENCE = "{player} is beyond the defence"
    KEEPER = "{player} is the keeper"
    FREE = "no opponent is within {distance} of {player}"
    PRESSED = "an opponent is within {distance} of {player}"
    TRIES_TO = "{player} tries to {intention}"
