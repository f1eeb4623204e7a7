"""Running a batch until it commits."""

import logging
import time
from collections.abc import Callable
from typing import Final, TypeVar, cast

from statekeel.core.machine import C, E, Machine, S
from statekeel.host.batch import Batch
from statekeel.host.loader import Loader
from statekeel.host.results import Measurement
from statekeel.host.sharing import SharedCommits
from statekeel.store import waiting
from statekeel.store.errors import Busy, Conflict
from statekeel.store.forking import PerProcess
from statekeel.store.interface import Store

T = TypeVar("T")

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
    ) -> None:
        self.store, self.clock = store, clock
        self._cache_size, self._observe, self._parent = cache_size, observe, parent
        self._loaders: dict[object, object] = {}
        self._shared = PerProcess(lambda: SharedCommits(store))

    def within(self, store: Store) -> "Executor":
        return Executor(store, self.clock, 0, self._observe, self)

    def loader(self, machine: Machine[S, C, E]) -> Loader[S, C, E]:
        if machine not in self._loaders:
            if self._parent:
                self._loaders[machine] = self._parent.loader(machine).within(self.store)
            else:
                self._loaders[machine] = Loader(machine, self.store, self._cache_size)
        return cast("Loader[S, C, E]", self._loaders[machine])

    def run(self, work: Callable[[Batch], T]) -> T:
        began, conflicts, careful, done = time.perf_counter(), 0, False, False
        patience = waiting.Patience()
        try:
            while True:
                batch = Batch(self.loader, self.clock, careful=careful)
                careful = True
                try:
                    result = work(batch)
                except Exception:
                    if batch._has_bets:
                        continue  # It may have been misled by a bet that would have failed.
                    raise
                try:
                    # One that keeps losing, perhaps to a long transaction, mustn't hold up others.
                    batch._commit(self._shared.get().append if conflicts < 2 else self.store.append)
                except Conflict:
                    conflicts += 1
                    if conflicts > 1 and not patience(conflicts - 2):
                        seconds = waiting.BUSY_SECONDS
                        raise Busy(f"other writers kept winning for {seconds:g} seconds") from None
                else:
                    done = True
                    return result
        finally:
            if self._observe or _logger.isEnabledFor(logging.DEBUG):
                seconds = time.perf_counter() - began
                for machine, command, outcome in batch._told:
                    outcome = outcome if done else "error"
                    self._report(Measurement(machine, command, outcome, conflicts, seconds))

    def _report(self, measurement: Measurement) -> None:
        _logger.debug("%s", measurement)
        try:
            if self._observe:
                self._observe(measurement)
        except Exception:  # The commit stands, and its caller must be told so.
            _logger.exception("the observe hook failed")
