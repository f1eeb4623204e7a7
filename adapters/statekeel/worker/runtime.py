"""What a worker's run takes from the process around it: a name, threads and signals."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from statekeel.host.executor import Executor
from statekeel.worker.engine import WorkerEngine
from statekeel.worker.handlers import Handler
from statekeel.worker.settings import Problem
from statekeel.worker.shell import Shell


class Runtime:
    """The real ones. A clock for tests is a subclass, and so decides how its workers wait."""

    def holder(self) -> str:
        """A name for a run's leases, which no other run has."""
        return f"{os.uname().nodename[:32]}-{os.getpid()}-{os.urandom(6).hex()}"

    def shell(
        self,
        engine: WorkerEngine,
        handlers: Mapping[type, Handler[object]],
        executor: Executor,
        notify: Callable[[Problem], object],
    ) -> Shell:
        return Shell(engine, handlers, executor, notify)

    @contextmanager
    def on_sigterm(self, stop: Callable[[], None], *, then_exit: bool) -> Iterator[None]:
        """Has SIGTERM call `stop`, unless the program handles it already.

        With `then_exit` the signal still ends the process afterwards, since the caller would
        otherwise take the work to be finished.
        """
        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
            yield
            return
        came = False

        def handle(*_: object) -> None:
            nonlocal came
            came = True
            stop()

        signal.signal(signal.SIGTERM, handle)
        try:
            yield
        finally:
            if signal.getsignal(signal.SIGTERM) is handle:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
            if came and then_exit:
                signal.raise_signal(signal.SIGTERM)


def runtime_of(executor: Executor) -> Runtime:
    return executor.clock if isinstance(executor.clock, Runtime) else Runtime()
