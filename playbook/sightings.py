"""What the matcher finds. Players are indices, and times frames."""

from dataclasses import dataclass

from engine.actions import Action
from engine.sentences import Ending


@dataclass(frozen=True)
class ClauseEvidence:
    text: str
    credit: float


@dataclass(frozen=True)
class StepEvidence:
    name: str
    start: int
    end: int
    clauses: tuple[ClauseEvidence, ...]
    events: tuple[tuple[int, int], ...]  # the start and end of each
    required: bool

    @property
    def credit(self) -> float:
        return min((clause.credit for clause in self.clauses), default=1)


@dataclass(frozen=True)
class Sighting:
    play: str
    episode: int
    team: int
    start: int
    end: int
    score: float
    mirrored: bool
    roles: dict[str, int]
    opponents: dict[str, int]
    steps: tuple[StepEvidence, ...]
    ended: Ending = Ending.COMPLETED
    ended_by: tuple[str, int] | None = None  # the end condition that held, and the frame
    broke_at: str | None = None  # for a near miss, the step that did not follow

    @property
    def specificity(self) -> float:
        """How much it says that holds: of overlapping sightings, the highest leads."""
        return sum(clause.credit for step in self.steps if step.required for clause in step.clauses)

    @property
    def required_end(self) -> int:
        return max(step.end for step in self.steps if step.required)

    def overlaps(self, other: "Sighting") -> bool:
        return self.start <= other.end and other.start <= self.end

    def includes(self, action: Action) -> bool:
        """Whether the action is one of its events. One that ends a possession is cut a frame short there."""
        events = (event for step in self.steps for event in step.events)
        return any(start == action.start and 0 <= action.end - end <= 1 for start, end in events)

    def spans(self, action: Action) -> bool:
        return self.start <= action.start and action.end <= self.end + 1
