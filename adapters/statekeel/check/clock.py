"""A clock that a test moves by hand."""

import threading
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Final

from statekeel.host.executor import Executor
from statekeel.worker.engine import WorkerEngine
from statekeel.worker.handlers import Handler
from statekeel.worker.runners import Runners
from statekeel.worker.runtime import Runtime
from statekeel.worker.settings import Problem
from statekeel.worker.shell import Shell

START_MS: Final = 1_893_456_000_000
"""2030-01-01T00:00:00Z, where the clocks of tests and simulations start."""


class Clock(Runtime):
    """A clock for `connect(url, clock=...)`, which stands at `now_ms` until it is moved.

    When `run_until_idle` has nothing left to do but wait, as for a retry, it moves this clock on
    instead. It never does so while a worker on the same clock has a handler running.
    """

    def __init__(self, now_ms: int = START_MS) -> None:
        self.now_ms = now_ms
        self._lock, self._busy = threading.Lock(), set[Shell]()

    def __call__(self) -> int:
        return self.now_ms

    def advance(
        self,
        ms: int = 0,
        *,
        seconds: float = 0,
        minutes: float = 0,
        hours: float = 0,
        days: float = 0,
    ) -> None:
        """Move it on by the sum of these. Raises `ValueError` if that is negative."""
        span = timedelta(days, seconds, 0, ms, minutes, hours)
        if span < timedelta():
            raise ValueError("a clock only advances; to put it back, set now_ms")
        with self._lock:
            self.now_ms += round(span / timedelta(milliseconds=1))

    def shell(
        self,
        engine: WorkerEngine,
        handlers: Mapping[type, Handler[object]],
        executor: Executor,
        notify: Callable[[Problem], object],
    ) -> Shell:
        shell = _SkippingShell(engine, handlers, executor, notify)
        shell.clock = self
        return shell


class _SkippingShell(Shell):
    clock: Clock
    _has_looked_again = False

    def _drive(self, runners: Runners) -> None:
        try:
            super()._drive(runners)
        finally:
            self.clock._busy.discard(self)

    def _listen(self, seconds: float) -> None:
        clock, engine, scheduler = self.clock, self._engine, self._engine.scheduler
        with clock._lock:
            if seconds and not scheduler.claims.kinds.total():
                clock._busy.discard(self)
            may_skip = engine.until_idle and not (clock._busy or scheduler.is_stopping)
            if seconds and may_skip:
                self._skip()
                seconds = 0
            else:
                self._has_looked_again = False
        super()._listen(seconds)
        with clock._lock:
            clock._busy.add(self)

    def _skip(self) -> None:
        """It looks at the store once more first, since a rival may only just have finished."""
        until_ms = self._engine.idle_until_ms() if self._has_looked_again else None
        self._has_looked_again = until_ms is None
        self.clock.now_ms = max(self.clock.now_ms, until_ms or self.clock.now_ms)
        self._engine.nudge()
