"""Running batches until they commit."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final, TypeAlias, TypeVar

from statekeel.core.machine import C, E, Machine, S
from statekeel.host.batch import Batch, Call
from statekeel.host.group_commit import GroupCommit
from statekeel.host.loader import AnyLoader, Loader
from statekeel.host.notifier import Notifier
from statekeel.host.passes import OptimisticPass, Pass, VerifiedPass
from statekeel.host.results import Measurement
from statekeel.host.telemetry import instruments
from statekeel.host.watching import Watchers
from statekeel.store import waiting
from statekeel.store.errors import Busy, Conflict, InvalidValue, StoreError
from statekeel.store.forking import PerProcess
from statekeel.store.interface import Store
from statekeel.store.interrupts import is_interrupt
from statekeel.store.records import new_stamp

if TYPE_CHECKING:
    from statekeel.host.otel import CommandSpans

T = TypeVar("T")

_Work: TypeAlias = tuple[Callable[[Batch], T], "CommandSpans | None"]

_SHARED_TRIES: Final = 2
"""After this many conflicts a batch goes on alone, so that it holds up no other."""

_logger: Final = logging.getLogger("statekeel")


class Executor:
    """`parent` is given for a store that is a view of its, inside a host's transaction."""

    def __init__(
        self,
        store: Store,
        clock: Callable[[], int],
        cache_size: int,
        observe: Callable[[Measurement], object] | None,
        parent: "Executor | None" = None,
        stamps: Callable[[], int] = new_stamp,
        telemetry: bool = True,
    ) -> None:
        self.store, self.clock, self.stamps = store, clock, stamps
        self.telemetry = telemetry
        """Whether to use OpenTelemetry if the application does."""
        self._cache_size, self._observe, self._parent = cache_size, observe, parent
        self._loaders: dict[object, AnyLoader] = {}
        self._group = PerProcess(lambda: GroupCommit(store))
        notifier = parent.notifier if parent else Notifier(store)
        self.notifier: Notifier = notifier
        self.watchers: PerProcess[Watchers] = (
            parent.watchers if parent else PerProcess(lambda: Watchers(notifier))
        )

    def within(self, store: Store) -> "Executor":
        return Executor(store, self.clock, 0, self._observe, self, self.stamps, self.telemetry)

    def loader(self, machine: Machine[S, C, E]) -> Loader[S, C, E]:
        if machine not in self._loaders:
            if self._parent:
                self._loaders[machine] = self._parent.loader(machine).within(self.store)
            else:
                self._loaders[machine] = Loader(machine, self.store, self._cache_size, self.store)
        return self._loaders[machine]

    def run(self, work: Callable[[Batch], T]) -> T:
        """Commit what `work` executes, and return its result or raise its error."""
        found = instruments() if self.telemetry else None
        (call,) = self._run([(work, found.batch() if found else None)], None)
        if call.error is not None:
            raise call.error
        return call.result

    def run_each(self, works: Sequence[Callable[[Batch], T]]) -> list[T | Exception]:
        """As `run` for each in turn, but in one transaction if it can be. Errors are returned.

        Each sees those before it. One that raises commits nothing, and the others still land. So do
        they if one is past a limit or keeps conflicting, since the transaction is then split.
        """
        found = instruments() if self.telemetry else None
        calls = self._run([(work, found.batch() if found else None) for work in works], None)
        return [call.result if call.error is None else call.error for call in calls]

    def _run(self, works: Sequence[_Work[T]], backoff: waiting.Backoff | None) -> list[Call[T]]:
        began, conflicts = time.perf_counter(), 0
        current: Pass = OptimisticPass(self)
        while True:
            calls: list[Call[T]] = []
            try:
                current.begin()
                for work, spans in works:
                    calls.append(Call(current, spans))
                    calls[-1].run(work)
                shares = conflicts < _SHARED_TRIES
                current.commit(self._group.get().append if shares else self.store.append)
                if self.notifier.is_in_use:
                    self.notifier.hint()
                break
            except Conflict:
                conflicts, backoff = conflicts + 1, backoff or waiting.Backoff()
                if conflicts >= _SHARED_TRIES and len(works) > 1:
                    return self._split(works, backoff)
                if conflicts > 1 and not backoff.sleep():
                    seconds = waiting.BUSY_SECONDS
                    busy = Busy(f"other writers kept winning for {seconds:g} seconds")
                    _fail(calls, busy)
                    break
                current = VerifiedPass(current)
            except StoreError as error:
                if isinstance(error, InvalidValue) and len(works) > 1:
                    return self._split(works, backoff)
                calls += [Call(current, spans) for _, spans in works[len(calls) :]]
                _fail(calls, error)
                break
        if self._observe or (calls and calls[0].spans) or _logger.isEnabledFor(logging.DEBUG):
            self._report(calls, conflicts, time.perf_counter() - began)
        return calls

    def _split(self, works: Sequence[_Work[T]], backoff: waiting.Backoff | None) -> list[Call[T]]:
        middle = len(works) // 2
        return self._run(works[:middle], backoff) + self._run(works[middle:], backoff)

    def _report(self, calls: Sequence[Call[T]], conflicts: int, seconds: float) -> None:
        for call in calls:
            failed = call.error is not None
            measurements = [
                Measurement(name, kind, "error" if failed else outcome, conflicts, seconds)
                for name, kind, outcome in call.outcomes
            ]
            if call.spans:
                call.spans.end(measurements, call.error)
            for measurement in measurements:
                _logger.debug("%s", measurement)
                try:
                    if self._observe:
                        self._observe(measurement)
                except Exception as error:  # The commit stands, and its caller must be told so.
                    if is_interrupt(error):
                        raise
                    _logger.exception("the observe hook failed")


def _fail(calls: Sequence[Call[T]], error: StoreError) -> None:
    for call in calls:
        call.error = error
