"""How one driver serves both sync and async hosts.

A driver's logic is a `Job`: plain synchronous code that talks to the store, but never waits for
slow work. It asks `start` for a future, and looks at that when it is next advanced. All waiting is
here, on one thread of the job's own, so an interrupt or a cancellation can't land between a commit
and the job's note of it. Tests advance jobs by hand, to interleave rivals exactly.
"""

import os
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent import futures
from concurrent.futures import Future
from contextvars import copy_context
from functools import wraps
from typing import TYPE_CHECKING, Final, ParamSpec, Protocol, TypeAlias, TypeVar

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

P = ParamSpec("P")
T = TypeVar("T")

_GRACE_SECONDS: Final = 3.0
_POLL_SECONDS: Final = 0.05

Start: TypeAlias = Callable[[Callable[[], object], threading.Event], Future[object]]
"""Begins slow work, which may return an awaitable. The event, once set, asks it to stop."""


class Job(Protocol):
    def advance(self, start: Start) -> int | None:
        """Do a little of what is due. Returns the milliseconds to wait, or None when finished."""

    def abandon(self) -> None:
        """Ask all slow work to stop, and give up every claim."""


def new_run_id() -> str:
    return os.urandom(8).hex()


def run(job: Job) -> None:
    runtime, done = _Runtime(None), Future[None]()
    try:
        # Within the `try`, since the job can be well under way before starting it has returned.
        _in_thread(lambda: runtime.drive(job), done)
        done.result()
    finally:
        runtime.stop()
        if not done.cancel():
            futures.wait([done])


async def run_async(job: Job) -> None:
    import asyncio  # It takes as long to import as the rest of a sync host.

    runtime = _Runtime(asyncio.get_running_loop())
    done = asyncio.wrap_future(_in_thread(lambda: runtime.drive(job), Future()))
    try:
        await asyncio.shield(done)
    finally:
        runtime.stop()
        await asyncio.wait([done])


def on_a_thread(method: Callable[P, T]) -> Callable[P, Coroutine[object, object, T]]:
    """The async form of a call that only talks to the store. Cancelling doesn't stop it."""

    @wraps(method)
    async def call_async(*args: P.args, **keywords: P.kwargs) -> T:
        import asyncio  # It takes as long to import as the rest of a sync host.

        return await asyncio.to_thread(method, *args, **keywords)

    return call_async


class _Runtime:
    def __init__(self, loop: "AbstractEventLoop | None") -> None:
        self._loop = loop
        self._wake = threading.Event()
        self._stopped = False
        self._running: list[Future[object]] = []

    def drive(self, job: Job) -> None:
        try:
            while not self._stopped and (wait_ms := job.advance(self._start)) is not None:
                self._wake.wait(min(wait_ms / 1000, threading.TIMEOUT_MAX))
                self._wake.clear()
        finally:
            try:
                job.abandon()
            finally:
                # Time to clean up, but no more: a thread that ignores the request can't be killed.
                futures.wait(self._running, _GRACE_SECONDS)

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    def _start(self, work: Callable[[], object], cancelled: threading.Event) -> Future[object]:
        def finish() -> object:
            result = work()
            return self._await(result, cancelled) if isinstance(result, Awaitable) else result

        future = _in_thread(finish, Future[object]())
        future.add_done_callback(lambda _: self._wake.set())
        self._running = [each for each in self._running if not each.done()] + [future]
        return future

    def _await(self, work: Awaitable[T], cancelled: threading.Event) -> T:
        import asyncio

        async def watched() -> T:
            task = asyncio.ensure_future(work)
            while not task.done() and not cancelled.is_set():
                await asyncio.wait([task], timeout=_POLL_SECONDS)
            task.cancel()
            try:
                return await task
            except asyncio.CancelledError:
                raise futures.CancelledError("the task was cancelled") from None

        if self._loop is None:
            return asyncio.run(watched())
        return asyncio.run_coroutine_threadsafe(watched(), self._loop).result()


def _in_thread(work: Callable[[], T], future: Future[T]) -> Future[T]:
    # Not an executor, whose threads are joined at exit: a hung grader would hang the process.
    def settle() -> None:
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=(settle,), daemon=True).start()
    return future
