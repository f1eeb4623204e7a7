"""Iterators that wait for commits. A `Feed` has the logic, and a thread or a task waits."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from statekeel.host.notifier import Notifier
from statekeel.store.errors import Busy, InvalidValue, StoreError

T = TypeVar("T")


class Feed(ABC, Generic[T]):
    """It ends when its database is closed, or once it has had nothing to give for `timeout_ms`."""

    def __init__(self, notifier: Notifier, timeout_ms: float | None) -> None:
        if timeout_ms is not None and not timeout_ms >= 0:
            raise InvalidValue(f"timeout_ms is None or at least 0, not {timeout_ms!r}")
        self.notifier = notifier
        self.wake: Callable[[], object] = lambda: None
        """Set by whoever waits, and called from another thread when there may be more."""
        self._timeout = math.inf if timeout_ms is None else timeout_ms / 1000
        self._deadline: float | None = None
        self._has_read = False

    @property
    def must_read(self) -> bool:
        """Whether it has to ask the store, once `take` has given what is in hand."""
        return True

    def take(self) -> Iterator[T]:
        """What is in hand. It never blocks."""
        for item in self._in_hand():
            self._deadline = None
            yield item

    def read(self) -> Iterator[T]:
        """All that the store has for it now."""
        try:
            for item in self._read():
                self._deadline = None
                yield item
            self._has_read = True
        except StoreError as error:
            # Once it has begun to wait, an outage is only more waiting.
            if not (self.notifier.is_closed or (self._has_read and isinstance(error, Busy))):
                raise

    def wait_seconds(self) -> float | None:
        """The seconds to wait before looking again, unless it is woken. None, if it has ended."""
        now = time.monotonic()
        if self.notifier.is_closed or (self._deadline is not None and now >= self._deadline):
            return None
        if self._deadline is None:
            self._deadline = now + self._timeout
        return min(self._deadline - now, self._interval(now), threading.TIMEOUT_MAX)

    @abstractmethod
    def close(self) -> None: ...

    def _in_hand(self) -> Iterator[T]:
        return iter(())

    @abstractmethod
    def _read(self) -> Iterator[T]: ...

    @abstractmethod
    def _interval(self, now: float) -> float: ...


def waiting_on(feed: Feed[T]) -> Iterator[T]:
    """The feed's items, for a caller that may block."""
    woken = threading.Event()
    feed.wake = woken.set
    try:
        while True:
            must_read = feed.must_read
            yield from feed.take()
            if must_read:
                yield from feed.read()
            if (seconds := feed.wait_seconds()) is None:
                return
            woken.wait(seconds)
            woken.clear()
    finally:
        feed.close()
