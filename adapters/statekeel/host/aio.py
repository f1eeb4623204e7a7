"""The host for asyncio. Commands join the command queue, and other calls run on a thread each.

Cancelling a caller doesn't stop its command: repeat it under the same id to learn the outcome.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import Final, Generic, TypeVar

from statekeel import host
from statekeel.core import Rejected
from statekeel.core.machine import AnyMachine, C, E, Machine, S
from statekeel.host import Batch, Commit, Committed, Followed, JobChange, Measurement, Pending
from statekeel.host.aio_feeds import waiting_on
from statekeel.host.batch import AnyCall
from statekeel.host.database import CACHE_SIZE
from statekeel.host.feeds import Feed
from statekeel.host.operating import BY_AN_OPERATOR
from statekeel.host.urls import POOL_SIZE
from statekeel.store.errors import StoreError
from statekeel.store.forking import PerProcess
from statekeel.store.interface import Store

__all__ = ["Database", "Repository", "connect"]

T = TypeVar("T")

_THREADS: Final = 64  # As many callers as can share one commit.
_CHUNK: Final = 256
_CHUNK_SECONDS: Final = 0.01  # Large commits are slow to read, so this also bounds a chunk's bytes.
_abandoned: Final = ContextVar[asyncio.Event]("abandoned")


class _Threads:
    def __init__(self, count: int) -> None:
        self._pools = PerProcess(lambda: ThreadPoolExecutor(count, "statekeel"))
        self._is_finished = False
        self.waiters: _Waiters | None = None

    async def call(self, work: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._pools.get(), copy_context().run, work)

    async def write(self, work: Callable[[], T]) -> T:
        """As `call`, but it goes on although its caller is cancelled while it waits its turn."""
        loop = asyncio.get_running_loop()
        outcome = loop.run_in_executor(self._pools.get(), copy_context().run, work)
        # Otherwise asyncio would log an error that came after its caller was cancelled.
        outcome.add_done_callback(lambda done: done.cancelled() or done.exception())
        await asyncio.wait([outcome])  # Unlike a plain `await`, this passes no cancellation on.
        return outcome.result()

    async def iterate(self, items: Iterator[T]) -> AsyncIterator[T]:
        chunk: list[T] = []

        def fill() -> bool:
            deadline = time.monotonic() + _CHUNK_SECONDS
            for item in items:
                chunk.append(item)
                if len(chunk) == _CHUNK or time.monotonic() > deadline:
                    return True
            return False

        has_more = True
        while has_more:
            error = None
            try:
                has_more = await self.call(fill)
            except Exception as raised:
                error = raised  # Held until the items before it are out, as in the sync host.
            for item in chunk:
                yield item
            if error:
                raise error
            chunk.clear()

    def wait_on(self, feed: Feed[T]) -> AsyncIterator[T]:
        return waiting_on(feed, lambda items: None if self._is_finished else self.iterate(items))

    async def finish(self) -> None:
        self._is_finished = True
        await asyncio.to_thread(self._pools.get().shutdown)


class _Transaction(_Threads):
    """Calls in a host's transaction. The shared threads may all be waiting for its locks."""

    def __init__(self) -> None:
        super().__init__(1)
        self._loop = asyncio.get_running_loop()

    async def call(self, work: Callable[[], T]) -> T:
        token = _abandoned.set(abandoned := asyncio.Event())
        try:
            return await super().call(work)
        finally:
            abandoned.set()
            _abandoned.reset(token)

    async def write(self, work: Callable[[], T]) -> T:
        return await self.call(work)  # A cancelled host rolls back.

    def on_loop(self, query: Callable[[], Awaitable[T]]) -> T:
        abandoned = _abandoned.get()

        async def unless_abandoned() -> T:
            # A cancelled host rolls back, and a later statement would land in its next transaction.
            if abandoned.is_set():
                raise StoreError("the caller was cancelled")
            return await query()

        return asyncio.run_coroutine_threadsafe(unless_abandoned(), self._loop).result()


class _Waiters:
    """One event loop's callers of the command queue. A whole group costs the loop one wake-up."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop, self.futures = loop, dict[AnyCall, asyncio.Future[None]]()

    def __call__(self, calls: Sequence[AnyCall]) -> None:
        with suppress(RuntimeError):  # The loop has closed, and so nobody waits.
            self.loop.call_soon_threadsafe(self._wake, calls)

    def _wake(self, calls: Sequence[AnyCall]) -> None:
        for call in calls:
            if not (future := self.futures.pop(call)).cancelled():
                future.set_result(None)


class Repository(Generic[S, C, E]):
    """The async form of `statekeel.host.Repository`, whose methods take and raise the same."""

    def __init__(self, blocking: host.Repository[S, C, E], threads: _Threads) -> None:
        self._blocking, self._call, self._iterate = blocking, threads.call, threads.iterate
        self._threads = threads

    async def execute(
        self,
        stream: str,
        command: C,
        *,
        command_id: str | None = None,
        attachments: Mapping[str, bytes | None] | None = None,
        retryable: bool = False,
        metadata: Mapping[str, str] | None = None,
    ) -> Committed[S, E] | Rejected:
        """As `host.Repository.execute`."""
        blocking = self._blocking

        def work(batch: Batch) -> Committed[S, E] | Rejected:
            return batch.execute(
                blocking._machine,
                stream,
                command,
                command_id=command_id,
                attachments=attachments,
                retryable=retryable,
                metadata=metadata,
            )

        if blocking._queue is None:
            return await self._threads.write(lambda: blocking._executor.run(work))
        loop, waiters = asyncio.get_running_loop(), self._threads.waiters
        if waiters is None or waiters.loop is not loop:
            waiters = self._threads.waiters = _Waiters(loop)
        call = blocking._queue.get().submit(work, waiters)
        future = waiters.futures[call] = loop.create_future()
        await future
        return call.outcome()

    async def get(self, stream: str, *, version: int | None = None) -> S:
        """As `host.Repository.get`."""
        return await self._call(lambda: self._blocking.get(stream, version=version))

    async def load(self, stream: str) -> tuple[S, int]:
        """As `host.Repository.load`."""
        return await self._call(lambda: self._blocking.load(stream))

    def history(self, stream: str, *, after: int = 0) -> AsyncIterator[Commit[C, E]]:
        """As `host.Repository.history`."""
        return self._iterate(self._blocking.history(stream, after=after))

    def watch(
        self, stream: str, *, after: int = 0, timeout_ms: float | None = None
    ) -> AsyncIterator[Commit[C, E]]:
        """As `host.Repository.watch`."""
        return self._threads.wait_on(self._blocking._commit_watcher(stream, after, timeout_ms))

    def attempts(self, stream: str, *, after: int = 0) -> AsyncIterator[JobChange]:
        """As `host.Repository.attempts`."""
        return self._iterate(self._blocking.attempts(stream, after=after))

    def due(self, stream: str | None = None, *, overdue: bool = False) -> AsyncIterator[Pending]:
        """As `host.Repository.due`."""
        return self._iterate(self._blocking.due(stream, overdue=overdue))

    async def retry(self, stream: str, key: str | None = None) -> bool:
        """As `host.Repository.retry`."""
        return await self._threads.write(lambda: self._blocking.retry(stream, key))

    async def give_up(self, stream: str, key: str, reason: str = BY_AN_OPERATOR) -> bool:
        """As `host.Repository.give_up`."""
        return await self._threads.write(lambda: self._blocking.give_up(stream, key, reason))

    def streams(
        self, phase: str | None = None, *, after: str = "", limit: int | None = None
    ) -> AsyncIterator[tuple[str, str]]:
        """As `host.Repository.streams`."""
        return self._iterate(self._blocking.streams(phase, after=after, limit=limit))

    def states(self, phase: str | None = None) -> AsyncIterator[tuple[str, S]]:
        """As `host.Repository.states`."""
        return self._iterate(self._blocking.states(phase))

    async def spent(self, stream: str, command_id: str) -> bool:
        """As `host.Repository.spent`."""
        return await self._call(lambda: self._blocking.spent(stream, command_id))

    async def save_snapshot(self, stream: str) -> None:
        """As `host.Repository.save_snapshot`."""
        await self._call(lambda: self._blocking.save_snapshot(stream))

    async def attachment(self, stream: str, key: str) -> bytes | None:
        """As `host.Repository.attachment`."""
        return await self._call(lambda: self._blocking.attachment(stream, key))

    async def attachment_keys(self, stream: str) -> list[str]:
        """As `host.Repository.attachment_keys`."""
        return await self._call(lambda: self._blocking.attachment_keys(stream))

    def decode(self, followed: Followed) -> Commit[C, E]:
        """As `host.Repository.decode`."""
        return self._blocking.decode(followed)

    async def erase(self, stream: str) -> bool:
        """As `host.Repository.erase`."""
        return await self._threads.write(lambda: self._blocking.erase(stream))


class Database:
    """The async form of `statekeel.host.Database`. Use `connect` to get one."""

    def __init__(self, blocking: host.Database, threads: _Threads) -> None:
        self.blocking = blocking
        """The synchronous host beneath, which is what a driver takes."""
        self.created, self.now_ms, self._threads = blocking.created, blocking.now_ms, threads

    def repository(self, machine: Machine[S, C, E]) -> Repository[S, C, E]:
        """As `host.Database.repository`."""
        return Repository(self.blocking.repository(machine), self._threads)

    async def atomically(self, work: Callable[[Batch], T]) -> T:
        """`work` is a plain function, and runs on a thread."""
        return await self._threads.write(lambda: self.blocking.atomically(work))

    def follow(
        self,
        after: str = "",
        *,
        machine: AnyMachine | str | None = None,
        wait: bool = False,
        timeout_ms: float | None = None,
    ) -> AsyncIterator[Followed]:
        """As `host.Database.follow`."""
        found, threads = self.blocking._follower(after, machine, wait, timeout_ms), self._threads
        return threads.wait_on(found) if isinstance(found, Feed) else threads.iterate(found)

    def due(self, stream: str | None = None, *, overdue: bool = False) -> AsyncIterator[Pending]:
        """As `host.Database.due`."""
        return self._threads.iterate(self.blocking.due(stream, overdue=overdue))

    def within(self, connection: object) -> "Database":
        """`connection` is a `psycopg.AsyncConnection`."""
        transaction = _Transaction()
        return Database(self.blocking._within(connection, transaction.on_loop), transaction)


@asynccontextmanager
async def connect(
    store: str | Store,
    *,
    create: bool = True,
    cache_size: int = CACHE_SIZE,
    clock: Callable[[], int] | None = None,
    observe: Callable[[Measurement], object] | None = None,
    pool_size: int = POOL_SIZE,
    telemetry: bool = True,
) -> AsyncIterator[Database]:
    """`async with connect(url) as db`. Leaving waits for the commands under way."""
    threads = _Threads(_THREADS)
    blocking = await threads.call(
        lambda: host.connect(
            store,
            create=create,
            cache_size=cache_size,
            clock=clock,
            observe=observe,
            pool_size=pool_size,
            telemetry=telemetry,
        )
    )
    try:
        yield Database(blocking, threads)
    finally:
        await threads.finish()
        await asyncio.to_thread(blocking.close)
