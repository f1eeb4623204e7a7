"""The values that a host is handed."""

from typing import Generic

from attrs import define, field, frozen

from statekeel.core import Accepted
from statekeel.core.machine import C, E
from statekeel.core.outcome import E_co, S_co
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
    version: int
    command_id: str | None
    at_ms: int
    command: C
    events: tuple[E, ...]


@frozen
class Followed:
    """A commit of any machine. Save `position` to go on after it; it is text, and opaque."""

    position: str
    machine: str
    stream: str
    record: Record = field(repr=False)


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
