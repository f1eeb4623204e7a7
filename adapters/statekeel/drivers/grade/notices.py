"""What a run tells of itself."""

from typing import Literal

from attrs import frozen

from statekeel.grade import Grade, State
from statekeel.grade.breaker import Outage

Status = Literal[
    "selected",
    "started",
    "passed",
    "failed",
    "rate_limited",
    "skipped_condition",
    "resumed_completed",
    "retry_exhausted",
    "lease_lost",
    "discarded",
    "watching",
    "left",
    "missing",
    "finished",
]


@frozen
class Notice:
    """Something that happened to a document, and its state just afterwards."""

    status: Status
    document: str
    stage: int
    state: State
    at_ms: int
    duration_ms: int = 0
    reason: str = ""

    @property
    def grade(self) -> Grade | None:
        """The grade of `stage`, if that has passed and its grade is known."""
        grades = self.state.grades
        return grades[self.stage - 1] if 0 < self.stage <= len(grades) else None


@frozen
class Summary:
    """The documents that a run selected, and those that met each end."""

    run_id: str
    selected: tuple[str, ...]
    complete: tuple[str, ...]
    failed: tuple[str, ...]
    exhausted: tuple[str, ...]
    missing: tuple[str, ...]
    rate_limited: bool
    outage: Outage | None = None
    """Set if the run stopped because a stage kept failing for one reason."""
