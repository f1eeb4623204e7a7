"""What a handler is given, and what it may raise."""

import re
import threading
from collections.abc import Awaitable, Callable, Mapping
from typing import Final, TypeAlias, TypeVar

from attrs import define, field

from statekeel.core.due import Failed, Released
from statekeel.host.redaction import describe, storable
from statekeel.store.waiting import now_ms

C = TypeVar("C")

Handler: TypeAlias = Callable[..., C | Awaitable[C]]
"""Takes a request and an `Attempt`, and returns a command. It may be async."""
Handlers: TypeAlias = Mapping[type, Handler[C]]
"""With `HANDLERS: Handlers[Command] = {...}`, mypy checks what each handler returns."""

_DEFAULT_HOLD_MS: Final = 10_000
_BROKEN_OFF: Final = (ConnectionResetError, ConnectionAbortedError, BrokenPipeError)
_BROKEN_OFF_WORDS: Final = re.compile(
    "Timeout|Disconnected|ProtocolError|ReadError|WriteError|IncompleteRead|Decod(e|ing)Error"
)
"""HTTP clients have classes of their own, such as `ReadTimeout`, which share only these words."""
_MAX_CAUSES: Final = 16


@define(eq=False)
class Attempt:
    """One try at a job, as its handler sees it."""

    key: str
    """The idempotency key: the same for every attempt at this job, and for no other job."""
    number: int
    """It counts from 1, and rises with each failure."""
    machine: str
    stream: str
    job: str
    """The key that the machine gave the job."""
    deadline_ms: int
    """When the attempt times out."""
    in_doubt: bool = False
    """Whether an earlier attempt may have taken effect."""
    last_error: str = ""
    now_ms: Callable[[], int] = field(default=now_ms, repr=False)
    """Reads the database's clock, which is the one that timers go by."""
    cancelled: threading.Event = field(factory=threading.Event, repr=False)
    """Set once the result is no longer wanted. An async handler is cancelled as well."""


class DontRetry(Exception):
    """Raised by a handler that knows that another attempt would fail too. The job is given up."""


class InDoubt(Exception):
    """Raised by a handler that failed, and can't tell whether its work took effect."""


class RateLimited(Exception):
    """Raised by a handler that was told to slow down. No failure is counted.

    No worker starts that kind of request before `until_ms`, or else for `wait_ms` from now.
    """

    # A subclass may have an `__init__` of its own that sets neither.
    wait_ms: int = _DEFAULT_HOLD_MS
    until_ms: int | None = None

    def __init__(
        self, *args: object, wait_ms: float = _DEFAULT_HOLD_MS, until_ms: float | None = None
    ) -> None:
        super().__init__(*args)
        self.wait_ms, self.until_ms = int(wait_ms), None if until_ms is None else int(until_ms)


def ending_of(error: BaseException, at_ms: int) -> Failed | Released:
    """What it means that a handler raised `error` at that time."""
    if isinstance(error, RateLimited):
        until_ms = at_ms + error.wait_ms if error.until_ms is None else error.until_ms
        # A time that has passed already would let the job spin.
        return Released("rate_limited", max(until_ms, at_ms + 10), error=error)
    plain = isinstance(error, DontRetry | InDoubt) and error.args
    reason = storable(str(error) if plain else describe(error))
    return Failed("error", reason, _leaves_doubt(error), isinstance(error, DontRetry), error)


def _leaves_doubt(error: BaseException) -> bool:
    """Whether the work was broken off, so that a request may have arrived and its reply not."""
    cause: BaseException | None = error
    for _ in range(_MAX_CAUSES):
        if cause is None:
            break
        if isinstance(cause, (InDoubt, *_BROKEN_OFF)) or not isinstance(cause, Exception):
            return True
        if any(_BROKEN_OFF_WORDS.search(kind.__name__) for kind in type(cause).__mro__):
            return True
        cause = cause.__cause__ or cause.__context__
    return False
