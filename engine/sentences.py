"""The playbook language's part of the vocabulary: its built-in phrases, each with its meaning.

`{}` marks a slot. The checker, the matcher and the reference all read these lists.
"""

from enum import StrEnum
from typing import Self


class Phrase(StrEnum):
    meaning: str

    def __new__(cls, text: str, meaning: str = "") -> Self:
        phrase = str.__new__(cls, text)
        phrase._value_, phrase.meaning = text, meaning
        return phrase


class Event(Phrase):
    """Something done with the ball."""

    PASSES_TO = "{player} passes to {player}", "A completed pass, from the kick to the reception"
    CROSSES_TO = "{player} crosses to {player}", "A completed pass from the wing into the middle of the box"
    CROSSES = "{player} crosses", "A cross, whoever gets to it"
    KICKS = "{player} kicks the ball", "Any pass, shot or clearance, whatever comes of it"
    SHOOTS = "{player} shoots", "A shot, on target or not"
    SCORES = "{player} scores", "A shot that goes in"
    CLEARS = "{player} clears", "A kick away from danger, aimed at nobody"
    RECEIVES = "{player} receives", "The first touch after a team-mate's pass"
    DRIBBLES = "{player} dribbles", "A run with the ball, from its first touch to its last"
    TOUCHES = "{player} touches the ball", "One player's touches in a row, however the ball came"
    WINS_BALL = "{player} wins the ball", "The first touch after a turnover"
    LOSES_BALL = "{player} loses the ball", "At a turnover, the side's last player to have touched it"
    TACKLES = "{player} tackles", "Takes the ball off an opponent, if only for a moment"
    INTERCEPTS = "{player} intercepts", "Gets to an opponent's pass"
    STOPS_SHOT = "{player} stops a shot", "A save or a block"
    WE_ARE_OFFSIDE = "we are caught offside", "The referee's call, where the log has one"
    THEY_ARE_OFFSIDE = "they are caught offside", "The same, against the opponents"
    GOES_OUT = "the ball goes out", "Over a line, and not for a goal"


KICKS = (
    Event.PASSES_TO,
    Event.CROSSES_TO,
    Event.CROSSES,
    Event.KICKS,
    Event.SHOOTS,
    Event.SCORES,
    Event.CLEARS,
)
IN_POSSESSION = (*KICKS[:3], Event.SHOOTS, Event.SCORES, Event.RECEIVES, Event.DRIBBLES)
TURNOVERS = (Event.WINS_BALL, Event.LOSES_BALL)
CHALLENGES = (Event.TACKLES, Event.INTERCEPTS, Event.STOPS_SHOT)  # a turnover may come of them
LAST_THINGS = (Event.SCORES, Event.WE_ARE_OFFSIDE, Event.THEY_ARE_OFFSIDE, Event.GOES_OUT)


class State(Phrase):
    """How things stand."""

    IN_ZONE = "{place} is in {zone}", ""
    NEAR = "{place} is within {distance} of {place}", ""
    FAR = "{place} is at least {distance} from {place}", ""
    BESIDE = "{place} is {relation} {place}", ""
    WELL_BESIDE = "{place} is at least {distance} {relation} {place}", ""
    BETWEEN = "{place} is between {place} and {place}", "Within two strides of the line that joins them"
    CLOSER = "{place} is closer to {place} than {place}", ""
    RUNS = "{player} runs {direction}", "At over 30% of the league's sprint"
    RUNS_TOWARDS = "{player} runs towards {place}", "At over 30% of the league's sprint"
    MOVES = "{place} moves at least {distance}", "From the start of the step to its end"
    MOVES_WAY = "{place} moves at least {distance} {direction}", "From the start of the step to its end"
    SEEN = "{place} is seen", "In the tracking. Without this, what cannot be seen earns half credit"
    KEEPER = "{player} is the keeper", ""
    PLAYS_AS = "{player} plays as {position}", "In the team's formation at that time"
    HAS_BALL = "{player} has the ball", "From the first of the player's touches in a row to the last"
    OUR_BALL = "we have the ball", "The possession is ours, while a pass is on its way too"
    THEIR_BALL = "they have the ball", ""
    LOOSE_BALL = "the ball is loose", "It is at nobody's feet"
    OUR_PHASE = "our phase is {phase}", ""
    THEIR_PHASE = "their phase is {phase}", ""
    OUR_FORMATION = "our formation is {formation}", "With the ball or without, as the team then is"
    THEIR_FORMATION = "their formation is {formation}", ""
    ABOVE = "{measure} is above {amount}", "The amount is a figure or another measure"
    BELOW = "{measure} is below {amount}", ""
    TRIES_TO = "{player} tries to {intention}", "Inferred, so it earns its probability. Keepers have none"


class Measure(Phrase):
    DISTANCE = "the distance from {place} to {place}", "A distance"
    OUR_WIDTH = "our width", "A distance: between the two widest outfield players"
    THEIR_WIDTH = "their width", ""
    OUR_LENGTH = "our length", "A distance: from the rearmost outfield player to the foremost"
    THEIR_LENGTH = "their length", ""
    SPEED = "the speed of {place}", "In `m/s`, or in `%` of the league's sprint"
    THREAT = "our threat", "A rating, 0 to 1: the possession will reach the penalty area"
    THEIR_THREAT = "their threat", ""
    CHANCE = "our chance", "A rating, 0 to 1: the possession will end in a shot or a goal"
    THEIR_CHANCE = "their chance", ""
    ADVANTAGE = "the advantage of {player}", "A rating, -1 to 1: this movement against the expected one"
    RECEIVING = "the receive chance of {player}", "A rating, 0 to 1: the next of the team to get the ball"


DISTANCES = (
    Measure.DISTANCE,
    Measure.OUR_WIDTH,
    Measure.THEIR_WIDTH,
    Measure.OUR_LENGTH,
    Measure.THEIR_LENGTH,
)


class Landmark(Phrase):
    BALL = "the ball", ""
    THEIR_GOAL = "their goal", "The middle of the goal that we attack"
    OUR_GOAL = "our goal", ""
    OFFSIDE_LINE = "the offside line", "Ours to stay behind: their second-last player, the ball or halfway"
    THEIR_BACK_LINE = "their back line", "Level with their last outfield player"
    OUR_BACK_LINE = "our back line", ""


LINES = (Landmark.OFFSIDE_LINE, Landmark.THEIR_BACK_LINE, Landmark.OUR_BACK_LINE)


class Somebody(Phrase):
    """Stands for a player who needs no role."""

    TEAM_MATE = "a team-mate", "Any of us but those that the sentence names"
    OPPONENT = "an opponent", ""
    OUR_KEEPER = "our keeper", ""
    THEIR_KEEPER = "their keeper", ""


class Direction(Phrase):
    FORWARD = "forward", "Towards their goal line"
    BACK = "back", ""
    LEFT = "left", ""
    RIGHT = "right", ""
    OUTSIDE = "outside", "Towards the nearer touchline"
    INSIDE = "inside", ""


RELATIONS = {
    "ahead of": Direction.FORWARD,
    "behind": Direction.BACK,
    "left of": Direction.LEFT,
    "right of": Direction.RIGHT,
    "outside": Direction.OUTSIDE,
    "inside": Direction.INSIDE,
}


class Ending(Phrase):
    """How a play ended. The first four are STP's."""

    SUCCEEDED = "succeeded", "`succeeds when` held or, without that line, the play paid off"
    FAILED = "failed", "`fails when` held, the attack lost the ball, or the defence allowed a shot"
    ABORTED = "aborted", "`aborts when` held"
    COMPLETED = "completed", "`completes when` held, or nothing came of it either way"
    TIMED_OUT = "timed_out", "The `timeout` passed and nothing came of it"
    BROKEN_UP = "broken_up", "A near miss: the pass did not arrive, or the ball was lost first"
    ABANDONED = "abandoned", "A near miss: play went on, but not with the next step"

    @property
    def cuts_short(self) -> bool:
        """As an end condition, it is watched from the play's start."""
        return self in (Ending.FAILED, Ending.ABORTED)
