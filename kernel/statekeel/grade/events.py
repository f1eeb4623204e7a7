"""What can happen to a document."""

from typing import Literal

from attrs import frozen

from statekeel.core import Lease
from statekeel.grade.scoring import Grade
from statekeel.grade.state import Failure, Round


@frozen
class RoundStarted:
    round: Round
    regrade: str | None


@frozen
class ProgressImported:
    stage_completed: int
    consecutive_failures: int
    failure: Failure | None
    attempted_ms: int


@frozen
class StageStarted:
    stage: int
    lease: Lease
    at_ms: int


@frozen
class LeaseRenewed:
    lease: Lease


@frozen
class StagePassed:
    stage: int
    grade: Grade


@frozen
class StageFailed:
    stage: int
    failure: Failure


@frozen
class StageAbandoned:
    stage: int
    cause: Literal["rate_limited", "interrupted", "content_changed"]


@frozen
class RoundCompleted:
    """The last stage passed, or the next one's gate is closed."""


@frozen
class CapChanged:
    max_failures: int


@frozen
class FailuresCleared:
    pass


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
