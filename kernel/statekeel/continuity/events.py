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
    limits: Limits


@frozen
class OptedOut:
    pass


@frozen
class Branched:
    parent: str
    limits: Limits
    notes: tuple[Note, ...]


@frozen
class NoteWritten:
    note: Note


@frozen
class NoteDeleted:
    key: str


@frozen
class BatchStored:
    batch: Batch
    cut: int


@frozen
class BatchEvicted:
    number: int


@frozen
class EntriesDropped:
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
    id: str


@frozen
class TrailCleared:
    pass


@frozen
class RunStarted:
    grant: Grant


@frozen
class StepAuthorized:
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
    digest: str


@frozen
class ValidationPassed:
    pass


@frozen
class ValidationFailed:
    evidence: str
    failures: int


@frozen
class Interrupted:
    cause: Interruption


@frozen
class Stalled:
    cause: Stall


@frozen
class Completed:
    pass


@frozen
class Scored:
    outcome: Outcome


@frozen
class Annotated:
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
