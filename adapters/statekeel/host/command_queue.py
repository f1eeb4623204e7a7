"""Many callers' commands, decided in one pass and stored in one commit.

A thread that finds no command under way runs its own. Any other caller, and every asyncio caller,
joins a queue. One writer thread takes all that is queued as a group, so the more callers wait, the
less each costs, and those on one stream don't conflict with each other.
"""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import Empty, SimpleQueue
from typing import Final, TypeAlias, TypeVar

from statekeel.host.batch import AnyCall, Batch, Call
from statekeel.host.executor import Executor, fail
from statekeel.store.errors import Busy, UnknownOutcome
from statekeel.store.records import Key

T = TypeVar("T")

Settled: TypeAlias = Callable[[Sequence[AnyCall]], object]
"""Is told, on another thread, of calls that have their outcomes."""

_MAX_GROUP: Final = 1_000
_IDLE_SECONDS: Final = 1.0

_logger: Final = logging.getLogger("statekeel")


class CommandQueue:
    """It belongs to one process. Its threads start when needed, and end when idle.

    A caller changes nothing but the queue itself, in one step, so an interrupt can come anywhere.
    """

    def __init__(self, executor: Executor) -> None:
        self._executor, self._queue = executor, SimpleQueue[tuple[AnyCall, Settled] | None]()
        self._is_inline = False
        """Whether a thread is running its own command. If two do at once, that is only slower."""
        self._writing = threading.Lock()
        """Held by the writer."""
        self._is_crowded = False
        """Whether a group is being written, or the last one had several callers."""
        self._listeners: dict[AnyCall, Settled] = {}
        self._threads: set[threading.Thread] = set()

    def run(self, work: Callable[[Batch], T]) -> T:
        """As `Executor.run`. If the caller is interrupted while it waits, the command goes on."""
        is_alone = not (self._is_inline or self._is_crowded) and self._queue.empty()
        # A hook that executes a command is on the queue's own thread, and would wait for ever.
        if is_alone or threading.current_thread() in self._threads:
            try:
                self._is_inline = True
                self._executor.settle([call := self._executor.call(work)])
            finally:
                self._is_inline = False
        else:
            (pending := threading.Lock()).acquire()
            call = self.submit(work, lambda _: pending.release())
            pending.acquire()
        return call.outcome()

    def submit(self, work: Callable[[Batch], T], settled: Settled) -> Call[T]:
        """Never waits. Calls that share a group and a `settled` are handed to it together."""
        call = self._executor.call(work)
        call.context = copy_context()
        try:
            self._queue.put((call, settled))
        finally:
            if not self._writing.locked():
                self._start(self._write)
        return call

    def drain(self) -> None:
        """Wait until every call that was submitted is settled, and the threads have ended."""
        while threading.current_thread() not in self._threads:
            if not (alive := [thread for thread in self._threads.copy() if thread.is_alive()]):
                return
            self._queue.put(None)
            alive[0].join(_IDLE_SECONDS)

    def _write(self) -> None:
        # A call that comes just as the writer gives up is seen here, or else starts a new writer.
        while not self._queue.empty() and self._writing.acquire(blocking=False):
            try:
                while group := self._take(_IDLE_SECONDS):
                    self._is_crowded = True
                    settled = self._settle(group, waits=False)
                    self._is_crowded = len(group) > 1
                    self._tell(settled)
            finally:
                self._is_crowded = False
                self._writing.release()

    def _take(self, wait_seconds: float) -> list[AnyCall]:
        taken = []
        with suppress(Empty):
            taken.append(self._queue.get(timeout=wait_seconds))
            for _ in range(min(self._queue.qsize(), _MAX_GROUP - 1)):
                taken.append(self._queue.get_nowait())
        listeners = dict(filter(None, taken))
        self._listeners.update(listeners)
        return list(listeners)

    def _settle(self, group: list[AnyCall], *, waits: bool) -> list[AnyCall]:
        """Returns those that now have their outcomes."""
        try:
            left = self._executor.settle(group, waits=waits)
        except BaseException as error:  # Whatever it is, no caller may be left waiting.
            _logger.exception("a commit was cut short")
            fail(group, UnknownOutcome(f"the commit was cut short by {type(error).__name__}"))
            return group
        if left:
            group = [call for call in group if call not in left]
            self._retry(left)
        if not waits and group and isinstance(busy := group[-1].error, Busy):
            # Those who came meanwhile would otherwise wait as long again.
            fail(queued := self._take(0), busy)
            return group + queued
        return group

    def _retry(self, calls: Sequence[AnyCall]) -> None:
        """Each contended stream's calls go on by themselves, so that they hold up no other."""
        by_streams = defaultdict[frozenset[Key], list[AnyCall]](list)
        for call in calls:
            by_streams[frozenset(call.streams)].append(call)
        for group in by_streams.values():
            self._start(partial(self._settle_alone, group))

    def _settle_alone(self, group: list[AnyCall]) -> None:
        self._tell(self._settle(group, waits=True))

    def _tell(self, group: Sequence[AnyCall]) -> None:
        by_listener = defaultdict[Settled, list[AnyCall]](list)
        for call in group:
            by_listener[self._listeners.pop(call)].append(call)
        for settled, calls in by_listener.items():
            settled(calls)

    def _start(self, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                work()
            finally:
                self._threads.discard(thread)

        self._threads.add(thread := threading.Thread(target=run, name="statekeel", daemon=True))
        thread.start()
