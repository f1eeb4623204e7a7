"""The engine's work in given cases, for a caller who waits for it but not for other workers."""

from collections.abc import Iterable, Iterator

from statekeel import rectification as r
from statekeel.core import Due
from statekeel.core.agenda import Move
from statekeel.drivers.runtime import new_run_id
from statekeel.host import Database
from statekeel.rectification.work import backoff_ms, engine_work
from statekeel.worker import Handlers
from statekeel.worker.driving import DONE, GO_ON, Driver


class CaseDriver(Driver[r.State, r.Command, r.Event]):
    """Takes each case as far as the engine can."""

    def __init__(
        self,
        db: Database,
        handlers: Handlers[object],
        timeout_ms: int,
        cases: Iterable[str],
        jobs: int,
    ) -> None:
        holder = new_run_id()
        super().__init__(db, r.MACHINE, handlers, holder, concurrency=jobs, lease_ms=timeout_ms)
        self._cases = cases
        self._rested: dict[str, int] = {}
        """For each case that has backed off, the number of the attempt that had failed."""
        self.advanced: dict[str, None] = {}

    def streams(self) -> Iterator[str]:
        return iter(self._cases)

    def saw(self, stream: str, state: r.State) -> int:
        at_ms = self.db.now_ms()
        move = r.due(state, worker=self.settings.holder, lease_ms=1, at_ms=at_ms)
        if not isinstance(move, r.Claim | r.Expire):
            return DONE
        if state.attempt or not state.failure or self._rested.get(stream) == state.attempts:
            return GO_ON
        # One rest is enough whatever the clock then says, since it may be behind, or stopped.
        self._rested[stream] = state.attempts
        return max(backoff_ms(state) - max(at_ms - state.failure.at_ms, 0), GO_ON)

    def due(self, stream: str, state: r.State) -> Iterable[Due[r.Command]]:
        has_rested = self._rested.get(stream) == state.attempts
        return engine_work(state, backs_off=not has_rested)

    def moved(self, stream: str, move: Move[r.State, r.Command, r.Event]) -> None:
        self.advanced[stream] = None
