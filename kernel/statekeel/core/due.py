"""What a machine can say is due: a slow job, a timer, or a command for another stream.

A machine's `due` is a pure function from its state to these values, so nothing is ever queued and
nothing can be forgotten: a new process just asks again. Each has a key that is unique within its
stream. `statekeel.worker` does what they say.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from hashlib import blake2b
from typing import TYPE_CHECKING, Final, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from attrs import field, frozen

from statekeel.core.errors import DefinitionError
from statekeel.core.lease import Lease
from statekeel.core.outcome import Accepted, Rejected

if TYPE_CHECKING:
    from statekeel.core.machine import AnyMachine, C, E, Machine, S

C_co = TypeVar("C_co", covariant=True)

AT_ONCE: Final = 0
"""The time of work that needn't wait. It isn't "now", so that no clock that is behind delays it."""


@frozen
class Retry:
    """How often a job is tried, and how long it waits after each failure.

    `attempts` includes the first. The wait is `first_ms` after one failure and doubles with each
    further one, up to `max_ms`. Raises `DefinitionError` if a number is out of range.
    """

    attempts: int = 5
    first_ms: int = 1_000
    max_ms: int = 3_600_000

    def __attrs_post_init__(self) -> None:
        whole = type(self.attempts) is type(self.first_ms) is type(self.max_ms) is int
        if not whole or self.attempts < 1 or self.first_ms < 0 or self.max_ms < 0:
            raise DefinitionError(f"{self} needs whole numbers: attempts from 1, and times from 0")

    def wait_ms(self, failures: int, seed: str) -> int:
        """The wait after that many failures.

        Up to a quarter is added, by a hash of `seed`, so that jobs which failed in the same outage
        don't all come back at the same moment.
        """
        wait_ms = self.first_ms << min(failures - 1, 64)
        jitter = blake2b(f"{failures} {seed}".encode(), digest_size=1).digest()[0]
        return min(wait_ms + wait_ms * jitter // 1024, self.max_ms)


@frozen
class JobFailure:
    """Why a job was given up, as its `gave_up` function is told."""

    reason: str
    """The last error, in at most 500 characters."""
    in_doubt: bool
    """Whether some attempt may have taken effect all the same, as after a time-out or a crash."""
    attempts: int
    """How many attempts failed."""
    at_ms: int


@frozen
class Job(Generic[C_co]):
    """Slow work. The class of `request` picks a handler, whose result is a command for the machine.

    An attempt that takes over `timeout_ms` fails. When `retry` allows no more attempts, the command
    from `gave_up` is executed. If the request under a key changes, that is a new job, and the
    result of the old one is no longer wanted.
    """

    key: str
    request: object
    gave_up: Callable[[JobFailure], C_co] = field(kw_only=True)
    retry: Retry = field(default=Retry(), kw_only=True)
    timeout_ms: int = field(default=600_000, kw_only=True)


@frozen
class Timer(Generic[C_co]):
    """`command` is executed once the clock has reached `at_ms`, and never before.

    The command must end the timer, or move it to a later time.
    """

    key: str
    at_ms: int
    command: C_co


@frozen(init=False)
class Send(Generic[C_co]):
    """`command` is executed on a stream of `machine`, exactly once.

    `replied` turns the outcome, an `Accepted` or a `Rejected`, into a command for the sender. The
    two commands commit together, and the reply must end the send.
    """

    key: str
    machine: "AnyMachine"
    stream: str
    command: object
    replied: Callable[..., C_co]

    # Written out so that mypy checks the command and the reply against the receiving machine.
    def __init__(
        self,
        key: str,
        machine: "Machine[S, C, E]",
        stream: str,
        command: "C",
        *,
        replied: "Callable[[Accepted[S, E] | Rejected], C_co]",
    ) -> None:
        self.__attrs_init__(key, machine, stream, command, replied)


class Failed(NamedTuple):
    """An attempt ended without a result, and counts as a failure."""

    kind: Literal["error", "timeout", "invalid_output"]
    reason: str
    in_doubt: bool = False
    final: bool = False
    """Whether the handler said that trying again is useless."""
    error: BaseException | None = None


class Released(NamedTuple):
    """An attempt ended without a result, through no fault of the work. It counts for nothing."""

    cause: Literal["rate_limited", "interrupted"]
    until_ms: int = AT_ONCE
    in_doubt: bool = False
    error: BaseException | None = None


class Progress(NamedTuple):
    """How a piece of claimable work stands."""

    kind: type
    """The class of its request, which picks the handler and the limits."""
    ready_ms: int | None
    """When it may be claimed or, if it has a lease, when that may be expired. None is never."""
    lease: Lease | None
    failures: int = 0
    error: str = ""
    since_ms: int | None = None
    occurrence: str = ""
    """The idempotency key, if the work has one."""
    in_doubt: bool = False
    trace: str = ""
    is_exhausted: bool = False


class Claimable(ABC, Generic[C_co]):
    """Slow work that a worker claims before it begins, so that a dead worker's can be taken over.

    A `Job` is the ready-made kind. A machine that keeps a `Lease` in its own state, with commands
    of its own for these six moves, can yield a subclass from its `due` instead. Each is made anew
    from the latest state, so it knows the current token. Each move returns the command to execute.
    """

    __slots__ = ()

    @property
    @abstractmethod
    def key(self) -> str: ...

    @property
    @abstractmethod
    def timeout_ms(self) -> int: ...

    @abstractmethod
    def progress(self) -> Progress: ...

    @abstractmethod
    def request(self) -> object:
        """What the handler is asked. It is only called once the work is claimed."""

    @abstractmethod
    def claim(self, holder: str, lease_ms: int, at_ms: int) -> C_co: ...

    @abstractmethod
    def renew(self, lease_ms: int, at_ms: int) -> C_co | None:
        """None, if the lease that was claimed outlasts the time-out."""

    @abstractmethod
    def report(self, result: object, at_ms: int) -> C_co: ...

    @abstractmethod
    def fail(self, failed: Failed, at_ms: int) -> C_co: ...

    @abstractmethod
    def release(self, released: Released, at_ms: int) -> C_co: ...

    @abstractmethod
    def expire(self, at_ms: int) -> C_co: ...


Due: TypeAlias = Job[C_co] | Timer[C_co] | Send[C_co] | Claimable[C_co]
"""What a machine's `due` yields, as in `def due(state) -> Iterator[Due[Command]]`."""
