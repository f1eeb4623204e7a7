"""The values that a host is handed."""

from collections.abc import Mapping
from typing import Generic, Literal

from attrs import define, field, frozen

from statekeel.core import Accepted
from statekeel.core.attempts import JobState
from statekeel.core.machine import C, E
from statekeel.core.outcome import E_co, S_co
from statekeel.host.metadata import EMPTY
from statekeel.store.records import Record


@define
class Committed(Accepted[S_co, E_co]):
    """An accepted command. `version` is its commit's, or for a no-op the stream's.

    If `repeated`, its id had been seen before: the events and version are those of the first time,
    and the state is today's.
    """

    version: int
    repeated: bool = False


@frozen
class Commit(Generic[C, E]):
    """An accepted command, its events, and the metadata that came with it."""

    version: int
    command_id: str | None
    at_ms: int
    command: C
    events: tuple[E, ...]
    metadata: Mapping[str, str] = EMPTY


@frozen
class Followed:
    """A commit of any machine. Save `position` to go on after it; it is text, and opaque."""

    position: str
    machine: str
    stream: str
    record: Record = field(repr=False)


@frozen
class JobChange:
    """How a job stood after the commit with that version."""

    version: int
    at_ms: int
    job: JobState


@frozen
class Pending:
    """A job, timer or send that is due. With no `key`, a stream that can't say what is."""

    machine: str
    stream: str
    key: str | None
    kind: Literal["job", "timer", "send", "stream"]
    status: Literal["waiting", "running", "retrying", "rate_limited", "exhausted", "set_aside"]
    what: str = ""
    """The class of its request or its command."""
    since_ms: int | None = None
    """When it became due, if that is known. For a timer, its time."""
    next_ms: int | None = None
    """When a worker is to act on it next: for one that is running, when its lease expires."""
    attempt: int | None = None
    """The number of the attempt that is running, or that comes next."""
    error: str = ""
    """The last attempt's, or why the job is held back or the stream is set aside."""
    overdue: bool = False


@frozen
class Measurement:
    """One command, for metrics. It holds no name or value of a user's."""

    machine: str
    command: str
    outcome: str
    """`committed`, `no_op`, `repeated`, `error`, or a rejection's code."""
    conflicts: int
    seconds: float
    """For a command in a batch, these two are the batch's."""
