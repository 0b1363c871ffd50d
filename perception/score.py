"""How a model did on one measure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    measure: str
    model: float
    baseline: float
    baseline_name: str
    samples: int
    calibration_error: float | None = None
