"""A program that is started again whenever its process dies, as a supervisor would."""

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import Generic, TypeVar

from statekeel.check.simulation.processes import Cluster, Process
from statekeel.check.simulation.shell import ProcessRuntime
from statekeel.check.simulation.stage import WHO
from statekeel.host import Database
from statekeel.store.errors import Busy, UnknownOutcome

T_co = TypeVar("T_co", covariant=True)


class Program(Generic[T_co]):
    """`main` is given a database with faults, and is called afresh until it returns."""

    def __init__(
        self, cluster: Cluster, name: str, main: Callable[[Database], T_co | Awaitable[T_co]]
    ) -> None:
        self._cluster, self._stage, self._name, self._main = cluster, cluster.stage, name, main
        self._results: list[T_co] = []
        self._is_stopped = False
        self._process: Process | None = None
        self._begin()

    @property
    def is_done(self) -> bool:
        return self._process is None and (self._is_stopped or bool(self._results))

    def wait(self) -> T_co | None:
        """Returns what `main` returned, or None if it was stopped first."""
        while not self.is_done:
            self._stage.news.wait()
        return self._results[0] if self._results else None

    def stop(self) -> None:
        """Sends it SIGTERM, and starts it no more. It doesn't wait."""
        self._is_stopped = True
        if process := self._process:
            self._stage.tell("process", None, "is told to stop", who=self._name)
            process.terminate()

    def _heal(self) -> None:
        if self._process:
            self._process.set_skew(0)

    def _begin(self, *, again: bool = False) -> None:
        if self._is_stopped or self._stage.is_over:
            return
        if again:
            self._stage.tell("process", None, "starts again", who=self._name)
        self._process = process = Process(self._cluster, self._name, ProcessRuntime, mortal=True)
        process.spawn(lambda: self._live(process), lambda: self._ended(process))

    def _live(self, process: Process) -> None:
        WHO.set(self._name)
        process.strike("start", self._name)
        try:
            result = self._main(process.db)
            answer = self._stage.loop.wait_for(result) if isawaitable(result) else result
        except (Busy, UnknownOutcome) as error:
            if not self._stage.faults.dealt:
                raise
            self._stage.tell("process", None, "exits with {}", type(error).__name__)
        else:
            if not (process.is_terminated or process.is_dead):
                self._results.append(answer)

    def _ended(self, process: Process) -> None:
        process.end()
        self._process = None
        if not self.is_done:
            down_ms = max(process.down_ms, 1)
            self._stage.trouble(down_ms)
            self._stage.loop.after(down_ms, lambda: self._begin(again=True))
        self._stage.news.ring()
