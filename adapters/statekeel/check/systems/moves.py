"""The moves that can be made in a system. Each is a plain value, and one line of a trace."""

from typing import NamedTuple, TypeAlias

from attrs import frozen

from statekeel.core import WorkerMove


class Place(NamedTuple):
    """A stream, and the name of its machine."""

    machine: str
    stream: str


@frozen
class Execute:
    """A client sends a command."""

    place: Place
    command: object


@frozen
class Work(WorkerMove):
    """A worker's move with what is due under `key`."""

    place: Place
    key: str


@frozen
class Fire(Work):
    """The clock jumps to a timer, and it fires."""


@frozen
class Deliver(Work):
    """A send is executed, together with its reply."""


@frozen
class Claim(Work):
    """An attempt begins at a job that has an effect. Its call to the world is now under way."""


@frozen
class Act(Work):
    """The current attempt's call reaches the world. Its result is not yet recorded."""


@frozen
class ActLate(Work):
    """A call reaches the world after its attempt was lost, or its job was dropped."""

    idempotency_key: str


@frozen
class Finish(Work):
    """A handler's result is recorded. A job with no effect is claimed in the same move."""

    command: object


@frozen
class Fail(Work):
    """The handler raises an error."""

    reason: str
    in_doubt: bool = False
    final: bool = False


@frozen
class RateLimit(Work):
    """The handler is told to slow down, which counts as no failure."""


@frozen
class Crash(Work):
    """The attempt is lost, as when its worker dies or it times out, and another begins."""


@frozen
class GiveUp(Work):
    """Each attempt that is left fails with no effect, and the job is given up."""

    in_doubt: bool = False
    """Whether an attempt is lost first: the one that is under way, if there is one."""
    final: bool = False
    """Whether the next attempt says that it is useless to try again."""
    late: bool = False
    """Whether this happens just before the stream's next timer, and not as early as it can."""


Move: TypeAlias = Execute | Work
