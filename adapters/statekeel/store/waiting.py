"""Bounded waiting for other processes, and the local clock."""

import time
from collections.abc import Callable
from typing import Final, TypeVar

from statekeel.store.errors import Busy

T = TypeVar("T")

BUSY_SECONDS = 30.0
BRIEF_SECONDS: Final = 0.25
"""The wait for what can as well be done later, such as saving a snapshot."""


def now_ms() -> int:
    """UTC milliseconds, by this computer's clock."""
    return time.time_ns() // 1_000_000


class Locked(Exception):
    """Another process holds a lock that is needed, and nothing was changed."""


class Backoff:
    """Sleeps between tries, until `seconds` have passed since it was made."""

    def __init__(self, seconds: float | None = None) -> None:
        self.deadline = time.monotonic() + (BUSY_SECONDS if seconds is None else seconds)
        self._tries = 0

    def sleep(self) -> bool:
        """Sleep after a failed try, and tell whether there is time for another.

        It never sleeps long, or a writer that has waited would starve behind those that haven't.
        """
        self._tries += 1
        # The clock's low digits keep rivals from retrying in step.
        time.sleep(min(self._tries, 20) * (time.monotonic_ns() % 997) / 5e6)
        return time.monotonic() < self.deadline


def retry_while_locked(attempt: Callable[[], T], place: str, seconds: float | None = None) -> T:
    """Call `attempt` until it doesn't raise `Locked`. Raises `Busy` if that takes too long.

    No lock is held between tries, so each thread has its own time limit and readers go on.
    """
    backoff = None
    while True:
        try:
            return attempt()
        except Locked:
            backoff = backoff or Backoff(seconds)
        if not backoff.sleep():
            raise Busy(f"{place}: other writers held it for {BUSY_SECONDS:g} seconds")
