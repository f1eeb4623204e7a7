"""What can happen to a task."""

from typing import Literal

from attrs import frozen

from statekeel.continuity.state import (
    Batch,
    Grant,
    Interruption,
    Limits,
    Note,
    Outcome,
    Stall,
    Status,
    Step,
)


@frozen
class Enabled:
    """The task may be recorded, within these limits."""

    limits: Limits


@frozen
class OptedOut:
    """The user has refused to have the task recorded."""


@frozen
class Branched:
    """The task began as a branch of another, with its limits and its notes."""

    parent: str
    limits: Limits
    notes: tuple[Note, ...]


@frozen
class NoteWritten:
    """A note was added, or replaced the one under its key."""

    note: Note


@frozen
class NoteDeleted:
    """The note under that key is gone."""

    key: str


@frozen
class BatchStored:
    """A batch joined the archive. `cut` counts its messages that lost some text."""

    batch: Batch
    cut: int


@frozen
class BatchEvicted:
    """A batch left the archive to make room."""

    number: int


@frozen
class EntriesDropped:
    """That many messages were not archived."""

    count: int


@frozen
class GapLeft:
    """`lost` has those of the lost records that a note cites."""

    cause: Literal["capture_failed", "malformed_history"]
    lost: tuple[str, ...] = ()


@frozen
class Packed:
    """`ids` were delivered, in that order, and `left_out` were found but didn't fit."""

    ids: tuple[str, ...]
    left_out: tuple[str, ...]
    tokens: int
    status: Status


@frozen
class RecordRead:
    """The agent has read the record with that id."""

    id: str


@frozen
class TrailCleared:
    """The recent steps by which a stall is noticed are forgotten."""


@frozen
class RunStarted:
    """A run began with that budget."""

    grant: Grant


@frozen
class StepAuthorized:
    """The budget allows one more step."""

    step: Step


@frozen
class StepSettled:
    """`new_result` says that the action was the last step's, but that its result differed."""

    tokens: int
    overrun_tokens: int
    action: str
    trace: str
    new_result: bool = False


@frozen
class StepAbandoned:
    """Nobody knows what it cost, so it is charged all that it was authorized."""

    tokens: int


@frozen
class ArtifactRecorded:
    """The task's work now has that digest."""

    digest: str


@frozen
class ValidationPassed:
    """The task's work passed a validation."""


@frozen
class ValidationFailed:
    """The task's work failed a validation."""

    evidence: str
    failures: int


@frozen
class Interrupted:
    """The run ended before the task did."""

    cause: Interruption


@frozen
class Stalled:
    """The run was ended because it made no progress."""

    cause: Stall


@frozen
class Completed:
    """The task is finished."""


@frozen
class Scored:
    """A run's result has a score."""

    outcome: Outcome


@frozen
class Annotated:
    """A finding is kept with the score that has that name, in that run."""

    name: str
    run: int
    text: str


Event = (
    Enabled
    | OptedOut
    | Branched
    | NoteWritten
    | NoteDeleted
    | BatchStored
    | BatchEvicted
    | EntriesDropped
    | GapLeft
    | Packed
    | RecordRead
    | TrailCleared
    | RunStarted
    | StepAuthorized
    | StepSettled
    | StepAbandoned
    | ArtifactRecorded
    | ValidationPassed
    | ValidationFailed
    | Interrupted
    | Stalled
    | Completed
    | Scored
    | Annotated
)
