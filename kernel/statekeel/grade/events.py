"""What can happen to a document."""

from typing import Literal

from attrs import frozen

from statekeel.core import Lease
from statekeel.grade.scoring import Grade
from statekeel.grade.state import Failure, Round


@frozen
class RoundStarted:
    """Grading begins again at the first stage."""

    round: Round
    regrade: str | None


@frozen
class ProgressImported:
    """The round takes over progress that another tool recorded."""

    stage_completed: int
    consecutive_failures: int
    failure: Failure | None
    attempted_ms: int


@frozen
class StageStarted:
    """An attempt at a stage has the lease."""

    stage: int
    lease: Lease
    at_ms: int


@frozen
class LeaseRenewed:
    """The running attempt holds its stage for longer."""

    lease: Lease


@frozen
class StagePassed:
    """A stage has its grade, whatever the verdict."""

    stage: int
    grade: Grade


@frozen
class StageFailed:
    """An attempt ended with no grade, and counts towards the cap."""

    stage: int
    failure: Failure


@frozen
class StageAbandoned:
    """An attempt ended through no fault of the document, so it counts as no failure."""

    stage: int
    cause: Literal["rate_limited", "interrupted", "content_changed"]


@frozen
class RoundCompleted:
    """The last stage passed, or the next one's gate is closed."""


@frozen
class CapChanged:
    """The document has a new cap on failures in a row."""

    max_failures: int


@frozen
class FailuresCleared:
    """The count of failures in a row is 0 again."""


Event = (
    RoundStarted
    | ProgressImported
    | StageStarted
    | LeaseRenewed
    | StagePassed
    | StageFailed
    | StageAbandoned
    | RoundCompleted
    | CapChanged
    | FailuresCleared
)
