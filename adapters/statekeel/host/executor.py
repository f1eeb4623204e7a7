"""Running batches until they commit."""

import logging
import time
from collections.abc import Callable, Sequence
from copy import copy
from typing import Final, TypeVar

from statekeel.core.machine import C, E, Machine, S
from statekeel.host.batch import AnyCall, Batch, Call
from statekeel.host.group_commit import GroupCommit
from statekeel.host.loader import AnyLoader, Loader
from statekeel.host.notifier import Notifier
from statekeel.host.passes import OptimisticPass, Pass, VerifiedPass
from statekeel.host.precedence import Precedence
from statekeel.host.results import Measurement
from statekeel.host.telemetry import instruments
from statekeel.host.watching import Watchers
from statekeel.store import waiting
from statekeel.store.errors import Busy, Conflict, StoreError, UnknownOutcome
from statekeel.store.forking import PerProcess
from statekeel.store.interface import Store
from statekeel.store.interrupts import is_interrupt
from statekeel.store.records import new_stamp

T = TypeVar("T")

_SHARED_TRIES: Final = 2
"""After this many conflicts a batch goes on alone, so that it holds up no other."""
_TRIES_WITHOUT_PRECEDENCE: Final = 3

_logger: Final = logging.getLogger("statekeel")


class Executor:
    """Runs batches on one store. Inside a user's transaction, `parent` is the database's own."""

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
        self._group, self._precedence = PerProcess(lambda: GroupCommit(store)), Precedence()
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

    def call(self, work: Callable[[Batch], T]) -> Call[T]:
        """A call of `work` that is yet to be settled."""
        found = instruments() if self.telemetry else None
        return Call(work, found.batch() if found else None)

    def run(self, work: Callable[[Batch], T]) -> T:
        """Commit what `work` executes, and return its result or raise its error."""
        self.settle([call := self.call(work)], shares=True)
        return call.outcome()

    def settle(
        self, calls: list[AnyCall], *, waits: bool = True, shares: bool = False
    ) -> list[AnyCall]:
        """Give each call its outcome, as if they ran in turn, in one transaction if it can be.

        One that raises, or is past a limit, commits nothing, and the others still land. Unless it
        `waits` between tries, those that keep conflicting are left unsettled, and returned. If
        it `shares`, the transaction may also hold what other threads are committing.
        """
        current: Pass = OptimisticPass(self)
        left: list[AnyCall] = []
        backoff, tries, precedence = None, 0, self._precedence
        while calls:
            began = time.monotonic()
            try:
                current.begin()
                for call in calls:
                    call.run(current)
                if precedence.turn:
                    precedence.give_way(current)
                shares = shares and tries < _SHARED_TRIES
                current.commit(self._group.get().append if shares else self.store.append)
                if self.notifier.is_in_use:
                    self.notifier.hint()
                if tries:
                    precedence.end(current)
                break
            except Conflict as conflict:
                precedence.end(current)
                seconds = time.monotonic() - began
                tries, backoff = tries + 1, backoff or waiting.Backoff()
                losers = [call for call in calls if not conflict.streams.isdisjoint(call.streams)]
                for call in losers or calls:
                    call.conflicts += 1
                if not waits:
                    left += [call for call in calls if call.conflicts >= _SHARED_TRIES]
                    calls = [call for call in calls if call.conflicts < _SHARED_TRIES]
                elif tries > 1 and not backoff.sleep():
                    limit = waiting.BUSY_SECONDS
                    fail(calls, Busy(f"other writers kept winning for {limit:g} seconds"))
                    break
                used, current = current.drafts, VerifiedPass(current)
                if tries >= _TRIES_WITHOUT_PRECEDENCE:
                    precedence.ask(current, used, seconds)
            except StoreError as error:
                if len(calls) == 1 or isinstance(error, Busy | UnknownOutcome):
                    fail(calls, error)
                    break
                # Nothing was written, and it may be the fault of only one of them.
                for half in (calls[: len(calls) // 2], calls[len(calls) // 2 :]):
                    left += self.settle(half, waits=waits)
                return left
        is_heard = self._observe or _logger.isEnabledFor(logging.DEBUG)
        for call in calls:
            if is_heard or call.spans:
                if call.context is None:
                    self._report(call)
                else:
                    call.context.run(self._report, call)
        return left

    def _report(self, call: AnyCall) -> None:
        """Tell the log, the spans and the `observe` hook how a call ended."""
        failed, seconds = call.error is not None, time.perf_counter() - call.began
        measurements = [
            Measurement(name, kind, "error" if failed else outcome, call.conflicts, seconds)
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
                if call.context is None and is_interrupt(error):
                    raise
                _logger.exception("the observe hook failed")


def fail(calls: Sequence[AnyCall], error: StoreError) -> None:
    for number, call in enumerate(calls):
        call.error = copy(error) if number else error  # Each caller adds its own traceback.
