"""The engine work that is due in some cases. The machine says what it is; this does it."""

import threading
from collections.abc import Awaitable, Iterator, Sequence
from concurrent.futures import Future
from typing import Final, Literal, Protocol, runtime_checkable

from attrs import define

from statekeel import rectification as r
from statekeel.core import Accepted, Lease, Violation
from statekeel.drivers.runtime import Start, new_run_id
from statekeel.host import Batch, Database
from statekeel.host.redaction import describe, storable
from statekeel.store import Damaged, InvalidValue, WrongStore

_GRACE_MS: Final = 5_000  # A lease outlasts the time-out by this much, to leave time to report.


@runtime_checkable
class Engine(Protocol):
    """Either method may be async. Both are called outside any transaction."""

    def score(self, request: r.Request) -> r.Scores | Awaitable[r.Scores]:
        """A prior and a signature for each minute of the window, and probes."""

    def refresh(self, request: r.Request) -> Sequence[r.Probe] | Awaitable[Sequence[r.Probe]]:
        """New probes, which tell `request.minutes` apart."""


@define
class _Call:
    lease: Lease
    is_refresh: bool
    deadline_ms: int
    cancelled: threading.Event
    answer: Future[object]


class Work:
    """A `Job`, which takes each case as far as the engine can."""

    def __init__(
        self, db: Database, engine: Engine, timeout_ms: int, cases: Iterator[str], jobs: int
    ) -> None:
        self._db, self._repository, self._engine = db, db.repository(r.MACHINE), engine
        self._timeout_ms, self._cases, self._jobs = timeout_ms, cases, jobs
        self._id = new_run_id()
        self._calls: dict[str, _Call] = {}
        self._fault: Exception | None = None
        self.moved: dict[str, None] = {}

    def advance(self, start: Start) -> int | None:
        now = self._db.now_ms()
        ripe = [
            c for c, call in self._calls.items() if call.answer.done() or now >= call.deadline_ms
        ]
        if ripe:
            case: str | None = ripe[0]
        else:
            case = next(self._cases, None) if len(self._calls) < self._jobs else None
        if case is None:
            if self._fault and not self._calls:
                raise self._fault
            return min((call.deadline_ms - now for call in self._calls.values()), default=None)
        try:
            if ripe:
                self._conclude(case)
            self._proceed(case, start)
        except (Damaged, WrongStore, Violation) as fault:
            # Held until the end, or one bad case would keep all that sort after it waiting.
            self._calls.pop(case, None)
            self._fault = self._fault or fault
        return 0

    def abandon(self) -> None:
        for call in self._calls.values():
            call.cancelled.set()
        while self._calls:
            case, call = self._calls.popitem()
            self._report(case, call, r.Release(call.lease.token))

    def _proceed(self, case: str, start: Start) -> None:
        """Make moves until the engine has been called, or there is none to make."""
        lease_ms = self._timeout_ms + _GRACE_MS
        while case not in self._calls:
            state, now = self._repository.get(case), self._db.now_ms()
            move = r.due(state, worker=self._id, lease_ms=lease_ms, at_ms=now)
            if move is None or isinstance(move, Lease):
                return
            outcome = self._repository.execute(case, move)
            if isinstance(outcome, Accepted):  # Otherwise a rival moved first.
                self.moved[case] = None
                self._call(case, outcome.state, start)

    def _call(self, case: str, state: r.State, start: Start) -> None:
        if state.attempt and (request := r.request(state)):
            is_refresh, cancelled = state.work == "refreshing", threading.Event()
            engine = self._engine
            answer = start(
                lambda: engine.refresh(request) if is_refresh else engine.score(request), cancelled
            )
            deadline_ms = request.at_ms + self._timeout_ms
            self._calls[case] = _Call(
                state.attempt.lease, is_refresh, deadline_ms, cancelled, answer
            )

    def _conclude(self, case: str) -> None:
        call = self._calls[case]
        token, now = call.lease.token, self._db.now_ms()

        def fail(kind: Literal["error", "timeout", "invalid_output"], reason: str) -> None:
            self._report(case, call, r.Fail(token, kind, storable(reason), now))

        if not call.answer.done():
            call.cancelled.set()
            fail("timeout", f"timed out after {self._timeout_ms / 1000:g} s")
        elif (error := call.answer.exception()) is not None:
            fail("error", describe(error))
        else:
            try:
                self._report(case, call, _result(call, now))
            except InvalidValue as invalid:
                fail("invalid_output", str(invalid))
        del self._calls[case]

    def _report(self, case: str, call: _Call, command: r.Command) -> None:
        def unless_superseded(batch: Batch) -> None:
            # A token isn't enough: a case that was erased and opened again counts from 1 anew.
            attempt = batch.get(r.MACHINE, case).attempt
            if attempt and attempt.lease == call.lease:
                batch.execute(r.MACHINE, case, command)

        self._db.atomically(unless_superseded)


def _result(call: _Call, now: int) -> r.Command:
    answer = call.answer.result()
    if call.is_refresh and isinstance(answer, list | tuple):
        return r.ReportProbes(call.lease.token, tuple(answer), now)
    if not call.is_refresh and isinstance(answer, r.Scores):
        return r.ReportScores(call.lease.token, answer, now)
    wanted = "a list of probes" if call.is_refresh else "Scores"
    raise InvalidValue(f"the engine returned {type(answer).__name__}, and not {wanted}")
