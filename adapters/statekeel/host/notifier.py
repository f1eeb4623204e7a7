"""Telling a process which streams have had a commit, soon after any process has made one.

One thread asks `Store.changes`, and only that answer counts. Hints, from the store's `Listener` or
from this process's own commits, only decide when it asks:

- After a hint it asks at once, and then again at growing intervals. The commit may not be readable
  yet: its writer may be syncing, or it may be part of a host's transaction that is still open.
- While the store is busy it asks at a steady pace, and writers are spared giving hints.
- While the store is quiet it asks seldom, in case a hint was lost.
"""

import logging
import math
import os
import select
import time
from collections import deque
from collections.abc import Callable, Set
from contextlib import suppress
from threading import Thread, current_thread
from typing import Final, TypeAlias
from weakref import finalize

from statekeel.store.forking import PerProcess
from statekeel.store.interface import Store
from statekeel.store.interrupts import Mutex
from statekeel.store.listening import Listener
from statekeel.store.records import Key

Subscriber: TypeAlias = Callable[[Set[Key] | None], object]
"""It is given the streams that may have a new commit. None stands for any stream."""

QUIET_SECONDS = 0.5
UNHINTED_SECONDS = 0.05
"""The longest interval on a store that gives no hints."""
_BUSY_SECONDS: Final = 0.002
_BUSY_SIGNS, _BUSY_WITHIN_SECONDS = 6, 0.1
_LINGER_SECONDS: Final = 2.0
"""The thread outlasts its last subscriber, since a web service's watchers come and go."""

_logger: Final = logging.getLogger("statekeel")


class Notifier:
    """One for each database. It has a thread only while it has subscribers.

    A forked child begins with none of its parent's subscribers.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.is_in_use = self.is_closed = False
        self._local = PerProcess(lambda: _Poller(self))

    def subscribe(self, subscriber: Subscriber) -> None:
        """Have it told of every commit that lands from now on. This returns at once.

        It is called on the notifier's thread, and holds up the others while it runs. It is given
        None when the store fails, so that it looks and meets the error, and when it is closed.
        """
        self.is_in_use = True
        self._local.get().subscribe(subscriber)

    def unsubscribe(self, subscriber: Subscriber) -> None:
        """A call that is just beginning may still arrive."""
        self._local.get().unsubscribe(subscriber)

    def hint(self, stream: Key | None = None) -> None:
        """Have it ask the store now. A `stream` is reported whether or not it has changed."""
        self._local.get().hint(stream)

    def close(self) -> None:
        self.is_closed = True
        if self.is_in_use:
            self._local.get().close()


class Pace:
    """When to ask next. Times are seconds by the monotonic clock."""

    def __init__(self) -> None:
        self._signs = deque([-math.inf] * _BUSY_SIGNS, _BUSY_SIGNS)
        self._hinted, self._growth = -math.inf, 1.0

    def is_busy(self, now: float) -> bool:
        return now - self._signs[0] < _BUSY_WITHIN_SECONDS

    def hinted(self, now: float) -> None:
        self.expect(now)
        self._note(now)

    def expect(self, now: float) -> None:
        """A commit that gives no further hint may be under way."""
        self._hinted, self._growth = now, 0.5

    def found(self, now: float) -> None:
        self._growth = 3.0  # This was probably the commit that the hint was for.
        self._note(now)

    def interval(self, now: float, longest: float) -> float:
        if self.is_busy(now):
            return _BUSY_SECONDS
        return min(max((now - self._hinted) * self._growth, 0.001), longest)

    def _note(self, now: float) -> None:
        if now - self._signs[-1] >= _BUSY_SECONDS:  # One commit may give several signs.
            self._signs.append(now)


class _Poller:
    """A notifier's part in one process."""

    def __init__(self, notifier: Notifier) -> None:
        self._notifier, self._mutex = notifier, Mutex()
        self._subscribers: dict[Subscriber, None] = {}
        self._thread: Thread | None = None
        self._wanted_at = 0.0
        self._named = deque[Key]()
        self._is_woken = False
        self._wake_reader, self._wake_writer = os.pipe()
        for end in (self._wake_reader, self._wake_writer):
            os.set_blocking(end, False)
            # It is closed when this is collected, and not at exit, when a thread may still use it.
            finalize(self, os.close, end).atexit = False

    def subscribe(self, subscriber: Subscriber) -> None:
        self._subscribers[subscriber] = None
        self._mutex.run(self._start)
        if self._notifier.is_closed:
            subscriber(None)

    def unsubscribe(self, subscriber: Subscriber) -> None:
        self._wanted_at = time.monotonic()
        self._subscribers.pop(subscriber, None)

    def hint(self, stream: Key | None) -> None:
        if stream:
            self._named.append(stream)
        if self._thread and not self._is_woken:
            self._is_woken = True
            os.write(self._wake_writer, b"!")

    def close(self) -> None:
        self.hint(None)
        if (thread := self._thread) and thread.is_alive() and thread is not current_thread():
            thread.join(1)  # It may be waiting for a server that is out of reach.
        self._tell(None)
        self._subscribers.clear()

    def _start(self) -> None:
        if not (self._notifier.is_closed or (self._thread and self._thread.is_alive())):
            self._thread = Thread(target=self._run, name="statekeel notifier", daemon=True)
            self._thread.start()

    def _goes_on(self) -> bool:
        is_wanted = self._subscribers or time.monotonic() < self._wanted_at + _LINGER_SECONDS
        if self._notifier.is_closed or not is_wanted:
            self._thread = None
        return self._thread is current_thread()

    def _run(self) -> None:
        store, cursor, pace = self._notifier.store, "", Pace()
        listener: Listener | None = store.listen() if hasattr(store, "listen") else None
        try:
            pace.expect(time.monotonic())
            while self._mutex.run(self._goes_on):
                cursor = self._ask(cursor, pace)
                self._sleep(listener, pace)
        finally:
            if listener:
                listener.close()

    def _ask(self, cursor: str, pace: Pace) -> str:
        """Tell the subscribers what has changed since `cursor`, and return the next one."""
        named = {self._named.popleft() for _ in range(len(self._named))}
        try:
            cursor, streams = self._notifier.store.changes(cursor)
        except Exception as error:
            _logger.debug("the store can't be asked for changes: %s", type(error).__name__)
            self._tell(None)
            return cursor
        if streams is None or streams:
            pace.found(time.monotonic())
        if streams is None or streams or named:
            self._tell(None if streams is None else named.union(streams))
        return cursor

    def _tell(self, streams: Set[Key] | None) -> None:
        for subscriber in list(self._subscribers):
            try:
                subscriber(streams)
            except Exception:
                _logger.exception("a subscriber to commits failed")

    def _sleep(self, listener: Listener | None, pace: Pace) -> None:
        if pace.is_busy(time.monotonic()):
            if listener:
                listener.disarm()
            time.sleep(_BUSY_SECONDS)
            pace.expect(time.monotonic())
            return
        poll, handle = select.poll(), listener.arm() if listener else None
        for each in (self._wake_reader, handle):
            if each is not None:
                poll.register(each, select.POLLIN)
        longest = UNHINTED_SECONDS if handle is None else QUIET_SECONDS
        ready = dict(poll.poll(1000 * pace.interval(time.monotonic(), longest)))
        if listener and handle in ready:
            listener.drain()
        with suppress(BlockingIOError):
            os.read(self._wake_reader, 4096)
        self._is_woken = False
        if ready:
            pace.hinted(time.monotonic())
