"""Calling handlers: plain ones on threads, and async ones as tasks on an event loop."""

import threading
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from contextvars import copy_context
from inspect import isawaitable, iscoroutinefunction
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Final, TypeAlias

from statekeel.worker.claims import HeldClaim
from statekeel.worker.handlers import Handler

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Task

Ended: TypeAlias = Callable[[HeldClaim, object, BaseException | None], None]
"""Is told a handler's result or its error, on whichever thread it ended."""

_IDLE_SECONDS: Final = 10.0


class Tasks:
    """Async handlers, each a task. Every method is called on the event loop."""

    def __init__(self, loop: "AbstractEventLoop", ended: Ended) -> None:
        self._loop, self._ended = loop, ended
        self._tasks: dict[HeldClaim, Task[None]] = {}

    def start(self, calls: Iterable[tuple[HeldClaim, Handler[object]]]) -> None:
        for claim, handler in calls:
            self._tasks[claim] = self._loop.create_task(self._run(claim, handler))

    def cancel(self, claims: Iterable[HeldClaim]) -> None:
        for claim in claims:
            if task := self._tasks.get(claim):
                # Not at once: a task that is cancelled before it starts never reports its end.
                self._loop.call_soon(task.cancel)

    async def _run(self, claim: HeldClaim, handler: Handler[object]) -> None:
        result, error = None, None
        try:
            result = claim.call(handler)
            if isawaitable(result):
                result = await result
        except BaseException as raised:
            error = raised
        self._tasks.pop(claim, None)
        self._ended(claim, result, error)


class Runners:
    """Without a `loop`, async handlers get one on a thread of its own when the first is called."""

    def __init__(
        self,
        handlers: Mapping[type, Handler[object]],
        ended: Ended,
        loop: "AbstractEventLoop | None",
    ) -> None:
        self._handlers, self._ended, self._context = handlers, ended, copy_context()
        self._async = {kind for kind, handler in handlers.items() if iscoroutinefunction(handler)}
        self._loop, self._tasks = loop, Tasks(loop, ended) if loop else None
        self._stop_loop: Callable[[], object] | None = None
        self._calls = SimpleQueue[HeldClaim | None]()
        self._lock, self._idle_threads, self._is_closed = threading.Lock(), 0, False

    def start(self, claims: Iterable[HeldClaim]) -> None:
        on_loop = []
        for claim in claims:
            if (kind := type(claim.request)) in self._async:
                on_loop.append((claim, self._handlers[kind]))
                continue
            with self._lock:
                needs_thread = not self._idle_threads
                self._idle_threads -= not needs_thread
            self._calls.put(claim)
            if needs_thread:
                # A daemon, unlike an executor's thread: a handler that hangs mustn't hang the exit.
                threading.Thread(target=self._serve, name="statekeel-handler", daemon=True).start()
        if on_loop:
            self._on_loop(lambda tasks: tasks.start(on_loop))

    def cancel(self, claims: list[HeldClaim]) -> None:
        for claim in claims:
            claim.attempt.cancelled.set()
        if claims and self._tasks:
            self._on_loop(lambda tasks: tasks.cancel(claims))

    def close(self) -> None:
        with self._lock:
            self._is_closed, idle, self._idle_threads = True, self._idle_threads, 0
        for _ in range(idle):
            self._calls.put(None)
        if self._stop_loop:
            self._stop_loop()

    def _serve(self) -> None:
        while claim := self._next_call():
            self._context.copy().run(self._call, claim)
            with self._lock:
                if self._is_closed:
                    return
                self._idle_threads += 1

    def _next_call(self) -> HeldClaim | None:
        while True:
            with suppress(Empty):
                return self._calls.get(timeout=_IDLE_SECONDS)
            with self._lock:
                # If none counts as idle, a call has just been queued for this thread to take.
                if self._idle_threads:
                    self._idle_threads -= 1
                    return None

    def _call(self, claim: HeldClaim) -> None:
        try:
            result = claim.call(self._handlers[type(claim.request)])
            if isawaitable(result):  # A lambda, say, around an async function.
                self._await(claim, result)
                return
        except BaseException as error:
            self._ended(claim, None, error)
        else:
            self._ended(claim, result, None)

    def _await(self, claim: HeldClaim, work: Awaitable[object]) -> None:
        def start(tasks: Tasks) -> None:
            tasks.start([(claim, lambda *_: work)])
            tasks.cancel([claim] if claim.attempt.cancelled.is_set() else [])

        self._on_loop(start)

    def _on_loop(self, act: Callable[[Tasks], None]) -> None:
        with self._lock:
            if self._loop is None or self._tasks is None:
                self._loop = self._start_loop()
                self._tasks = Tasks(self._loop, self._ended)
        self._loop.call_soon_threadsafe(act, self._tasks, context=self._context.copy())

    def _start_loop(self) -> "AbstractEventLoop":
        import asyncio  # It takes as long to import as the rest of a worker.

        loop = asyncio.new_event_loop()
        stopped = loop.create_future()

        async def wait() -> None:
            await stopped

        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(wait())

        self._stop_loop = lambda: loop.call_soon_threadsafe(stopped.set_result, None)
        threading.Thread(target=run, name="statekeel-loop", daemon=True).start()
        return loop
