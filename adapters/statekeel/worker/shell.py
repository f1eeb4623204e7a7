"""The waiting: one thread drives the engine, for a caller that blocks or one that awaits.

The engine has a thread of its own for two reasons. An event loop never waits for the store. And
Ctrl-C or a cancellation reaches only the caller, so it can't land between a commit and the
worker's note of it.
"""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Set
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Final

from statekeel.core.due import Released
from statekeel.host.executor import Executor
from statekeel.host.telemetry import instruments
from statekeel.store.records import Key
from statekeel.worker.claims import HeldClaim
from statekeel.worker.engine import POLL_MS, ShellActions, WorkerEngine
from statekeel.worker.handlers import Handler, ending_of
from statekeel.worker.runners import Runners
from statekeel.worker.settings import Problem

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

_CLEAN_UP_SECONDS: Final = 3.0
"""How long cancelled handlers get at the end of a run. A thread that ignores it can't be killed."""

_logger: Final = logging.getLogger("statekeel.worker")


def ticks() -> int:
    return time.monotonic_ns() // 1_000_000


class Shell:
    def __init__(
        self,
        engine: WorkerEngine,
        handlers: Mapping[type, Handler[object]],
        executor: Executor,
        notify: Callable[[Problem], object],
    ) -> None:
        self._engine, self._handlers, self._notify = engine, handlers, notify
        self._clock, self._notifier = executor.clock, executor.notifier
        self._is_traced = executor.telemetry
        self._inbox = SimpleQueue[Callable[[], None]]()
        self._under_way: dict[HeldClaim, None] = {}
        self._done = Future[None]()

    def stop(self, grace_ms: int) -> None:
        """It may be called from any thread, or from a signal's handler."""
        self._post(lambda: self._engine.stop(grace_ms))

    def run(self) -> None:
        try:
            self._begin(None)
            self._done.result()
        finally:
            self.stop(0)
            if not self._done.cancel():
                wait([self._done])

    async def run_async(self) -> None:
        import asyncio  # Imported late, since it would double a worker's start-up.

        self._begin(asyncio.get_running_loop())
        done = asyncio.wrap_future(self._done)
        try:
            await asyncio.shield(done)
        finally:
            self.stop(0)
            await asyncio.wait([done])

    def _begin(self, loop: "AbstractEventLoop | None") -> None:
        runners = Runners(self._handlers, self._ended, loop)

        def drive() -> None:
            try:
                if self._done.set_running_or_notify_cancel():
                    self._drive(runners)
                    self._done.set_result(None)
            except BaseException as error:
                self._done.set_exception(error)

        run = copy_context().run
        threading.Thread(target=run, args=(drive,), name="statekeel-worker", daemon=True).start()

    def _drive(self, runners: Runners) -> None:
        # Listening for others' commits takes a thread, so a run that may be short puts it off.
        listen_at: int | None = ticks() + (POLL_MS if self._engine.until_idle else 0)
        try:
            wait_ms: int | None = 0
            while wait_ms is not None:
                if self._engine.listens and listen_at is not None and ticks() >= listen_at:
                    self._notifier.subscribe(self._committed)
                    listen_at = None
                self._listen(wait_ms / 1000)
                start, cancel, problems, wait_ms = self._turn()
                self._under_way.update(dict.fromkeys(start))
                self._begin_spans(start)
                runners.start(start)
                runners.cancel(cancel)
                for problem in problems:
                    self._tell(problem)
        finally:
            if listen_at is None:
                self._notifier.unsubscribe(self._committed)
            runners.cancel(list(self._under_way))
            deadline = time.monotonic() + _CLEAN_UP_SECONDS
            while self._under_way and (left := deadline - time.monotonic()) > 0:
                self._listen(left)
            runners.close()

    def _begin_spans(self, claims: list[HeldClaim]) -> None:
        if claims and self._is_traced and (found := instruments()):
            for claim in claims:
                attempt, request = claim.attempt, type(claim.request).__name__
                claim.span = found.attempt(claim.trace, attempt.machine, request, attempt.number)
                claim.trace = claim.span.trace

    def _turn(self) -> ShellActions:
        return self._engine.turn()

    def _post(self, act: Callable[[], None]) -> None:
        """Has the engine's thread call `act` before its next turn."""
        self._inbox.put(act)

    def _listen(self, seconds: float) -> None:
        """Waits that long at most for something to happen, and takes in all that has."""
        with suppress(Empty):
            self._inbox.get(seconds > 0, seconds)()
            for _ in range(self._inbox.qsize()):
                self._inbox.get()()

    def _committed(self, streams: Set[Key] | None) -> None:
        if streams is None or any(map(self._engine.concerns, streams)):
            self._post(self._engine.nudge)

    def _ended(self, claim: HeldClaim, result: object, error: BaseException | None) -> None:
        if claim.span:
            claim.span.end(error)
        at_ms = self._clock()
        ending = result if error is None else ending_of(error, at_ms)

        def tell_engine() -> None:
            self._under_way.pop(claim, None)
            scheduler = self._engine.scheduler
            # An event loop that shuts down cancels the handlers along with the worker.
            was_stopped = scheduler.is_stopping and not isinstance(error, Exception | None)
            interrupted = Released("interrupted", in_doubt=True)
            scheduler.ended(claim, interrupted if was_stopped else ending, at_ms)

        self._post(tell_engine)

    def _tell(self, problem: Problem) -> None:
        try:
            self._notify(problem)
        except Exception:  # The attempts under way must still be finished and recorded.
            _logger.exception("the notify hook failed")
