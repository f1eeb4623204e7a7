"""One run over the selected documents. The machine says what is due; this does it."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Final, TypeAlias

from attrs import define

from statekeel import grade
from statekeel.core import Accepted, Lease, Rejected
from statekeel.drivers.grade.answers import FailureKind, failure_of, viewpoints_of
from statekeel.drivers.grade.notices import Notice, Status, Summary
from statekeel.drivers.grade.setup import Reading, Setup
from statekeel.drivers.grade.stages import GraderUnavailable, RateLimited, Task
from statekeel.drivers.runtime import Start
from statekeel.grade.breaker import Breaker
from statekeel.grade.queries import Pick
from statekeel.host.redaction import storable
from statekeel.store import InvalidValue
from statekeel.store.inputs import InputError

_WATCH_MS: Final = 100
_RENEWALS_A_LEASE: Final = 3
_CHANGED: Final = "the document or its pipeline changed; it waits for the next run"
_JUST_FAILED: Final = "it failed in another run after this one began"
_EXCUSED: Final = "it failed as the others did, which is not counted against it"

_Outcome: TypeAlias = Accepted[grade.State, grade.Event] | Rejected


@define
class _Attempt:
    task: Task
    claimed: grade.State
    started_ms: int
    deadline_ms: int
    renewed_ms: int
    answer: Future[object]

    @property
    def stage(self) -> int:
        return self.claimed.stage_completed + 1

    @property
    def token(self) -> int:
        return self.claimed.attempts


class Run:
    """A `Job`. A document is in `_queue`, `_attempts` or `_watched`, or the run is done with it."""

    def __init__(
        self,
        setup: Setup,
        documents: Mapping[str, str],
        plan: grade.Plan,
        run_id: str,
        began_ms: int,
        jobs: int,
        notify: Callable[[Notice], object] | None,
    ) -> None:
        self._setup, self._ledger, self._now = setup, setup.ledger, setup.now_ms
        self._documents, self._plan, self._jobs, self._notify = documents, plan, jobs, notify
        self._id, self._began_ms = run_id, began_ms
        self._renew_ms = max(setup.lease_ms // _RENEWALS_A_LEASE, 1)
        self._announced = False
        self._queue = deque(plan.picks)
        self._attempts: dict[str, _Attempt] = {}
        self._watched: dict[str, Lease | None] = {}
        self._halt: RateLimited | InputError | None = None
        self._breaker = Breaker()
        self._told: defaultdict[str, list[str]] = defaultdict(list)

    def advance(self, start: Start) -> int | None:
        if not self._announced:
            self._announce()
        for attempt in list(self._attempts.values()):
            self._tend(attempt, start)
        # One document at a time, so that a long stretch of skipped ones can't delay a renewal.
        if self._has_room() and self._queue:
            self._open(self._queue.popleft(), start)
            return 0
        for document in list(self._watched):
            if self._has_room():
                self._proceed(document, start)
        alarms = [
            min(a.deadline_ms, a.renewed_ms + self._renew_ms) for a in self._attempts.values()
        ]
        waits = [max(at_ms - self._now(), 0) for at_ms in alarms]
        if self._watched and not self._is_stopping():
            waits.append(_WATCH_MS)
        if not waits and isinstance(self._halt, InputError):
            raise self._halt
        return min(waits, default=None)

    def abandon(self) -> None:
        for attempt in self._attempts.values():
            attempt.task.cancelled.set()
        while self._attempts:
            _, attempt = self._attempts.popitem()
            self._send(attempt, grade.Release(attempt.token, "interrupted"))

    def summary(self) -> Summary:
        return Summary(
            self._id,
            selected=tuple(pick.document for pick in self._plan.picks),
            complete=tuple(self._told["complete"]),
            failed=tuple(self._told["failed"]),
            exhausted=(*self._plan.exhausted, *self._told["exhausted"]),
            missing=tuple(self._told["missing"]),
            rate_limited=isinstance(self._halt, RateLimited),
            outage=self._breaker.outage,
        )

    def _is_stopping(self) -> bool:
        return bool(self._halt or self._breaker.outage)

    def _has_room(self) -> bool:
        return not self._is_stopping() and len(self._attempts) < self._jobs

    def _send(self, attempt: _Attempt, command: grade.Command) -> _Outcome:
        return self._ledger.execute_fenced(attempt.task.document, command, attempt.claimed)

    def _read(self, document: str) -> Reading | None:
        """None if the document is gone, or if a fault in reading has halted the run."""
        try:
            return self._setup.read(self._documents, document)
        except InputError as error:
            self._halt = error  # Not raised yet: the attempts under way are worth finishing.
            return None

    def _announce(self) -> None:
        self._announced = True
        for pick in self._plan.picks if self._notify else ():
            state = self._ledger.get(pick.document)
            self._tell("selected", pick.document, state, pick.stage, reason=pick.reason)
        for document in self._plan.missing:
            self._tell("missing", document, self._ledger.get(document))
        for document in self._plan.exhausted:
            state = self._apply_cap(document, self._ledger.get(document))
            self._tell("retry_exhausted", document, state)

    def _apply_cap(self, document: str, state: grade.State) -> grade.State:
        if state.max_failures == self._setup.max_failures:
            return state
        return _state(self._ledger.execute(document, grade.SetCap(self._setup.max_failures)))

    def _open(self, pick: Pick, start: Start) -> None:
        document = pick.document
        reading = self._read(document)
        if reading is None:
            self._finish(document, self._ledger.get(document), None if self._halt else "missing")
            return
        regrade = self._id if pick.reason == "regrade" else None
        begun = self._ledger.execute(
            document, grade.Begin(reading.source, self._setup.pipeline, regrade)
        )
        state = self._apply_cap(document, _state(begun))
        if not state.final:
            for stage in range(1, state.stage_completed + 1):
                self._tell("resumed_completed", document, state, stage)
        self._proceed(document, start)

    def _proceed(self, document: str, start: Start) -> None:
        """Make moves until a stage is under way or there is none to make."""
        setup = self._setup
        while True:
            state = self._ledger.get(document)
            move = grade.due(
                state,
                run_id=self._id,
                began_ms=self._began_ms,
                lease_ms=setup.lease_ms,
                at_ms=self._now(),
            )
            if isinstance(move, Lease):
                return self._watch(document, state, move)
            self._watched.pop(document, None)
            if move is None or self._is_stopping():
                left = move is None and state.phase == "failed"
                return self._finish(document, state, "left" if left else None, _JUST_FAILED)
            reading = self._read(document)
            if reading is None:
                return self._finish(document, state, None if self._halt else "missing")
            if not state.is_round_of(reading.source, setup.pipeline):
                return self._finish(document, state, "discarded", _CHANGED)
            outcome = self._ledger.execute_fenced(document, move, state)
            if isinstance(outcome, Rejected):
                continue  # A rival moved first.
            if isinstance(move, grade.Claim):
                return self._launch(document, outcome.state, reading, start)
            last_chance = outcome.state.phase == "exhausted"
            self._tell("failed" if last_chance else "lease_lost", document, outcome.state)

    def _watch(self, document: str, state: grade.State, lease: Lease) -> None:
        if document not in self._watched:
            self._tell("watching", document, state, reason=f"claimed by run {lease.holder}")
        if self._watched.get(document) in (None, lease):
            # A renewal shows that the holder lives only if it comes after our other work.
            self._watched[document] = None if self._queue else lease
        else:
            del self._watched[document]
            self._finish(document, state, "left", f"run {lease.holder} is at work on it")

    def _launch(self, document: str, state: grade.State, reading: Reading, start: Start) -> None:
        index, now, cancelled = state.stage_completed, self._now(), threading.Event()
        stage = self._setup.stages[index]
        failure = state.failure
        task = Task(
            document,
            reading.content,
            reading.references[index],
            stage.name,
            cancelled,
            self._setup.pipeline.rubric,
            refusal=failure.reason if failure and failure.kind == "invalid_output" else None,
        )
        answer = start(lambda: stage.grader(task), cancelled)
        self._attempts[document] = _Attempt(task, state, now, now + stage.timeout_ms, now, answer)
        self._tell("started", document, state)

    def _tend(self, attempt: _Attempt, start: Start) -> None:
        document, now = attempt.task.document, self._now()
        if attempt.answer.done() or now >= attempt.deadline_ms:
            outcome = self._conclude(attempt)
        elif now >= attempt.renewed_ms + self._renew_ms:
            attempt.renewed_ms = now
            renew = grade.Renew(attempt.token, self._setup.lease_ms, now)
            outcome = self._send(attempt, renew)
            if isinstance(outcome, Accepted):
                return
        else:
            return
        attempt.task.cancelled.set()
        del self._attempts[document]
        if isinstance(outcome, Rejected) or self._recount(attempt, outcome):
            self._proceed(document, start)

    def _conclude(self, attempt: _Attempt) -> _Outcome:
        """Tell the machine how an attempt ended."""
        document, token = attempt.task.document, attempt.token
        answered = attempt.answer.done()
        error = attempt.answer.exception() if answered else None
        if isinstance(error, RateLimited | GraderUnavailable):
            self._halt = self._halt if isinstance(self._halt, InputError) else error
            cause: Final = "rate_limited" if isinstance(error, RateLimited) else "interrupted"
            return self._send(attempt, grade.Release(token, cause))
        # A `CancelledError` is the grader's own: a run that is cancelled doesn't get this far.
        if isinstance(error, KeyboardInterrupt | SystemExit):
            raise error
        reading = self._read(document)
        source = reading.source if reading else None

        def fail(kind: FailureKind, reason: str) -> _Outcome:
            reason = storable(reason)
            if self._breaker.excuses(attempt.stage, document, reason):
                return self._send(attempt, grade.Release(token, "interrupted"))
            return self._send(attempt, grade.Fail(token, source, kind, reason, self._now()))

        if not answered:
            seconds = (attempt.deadline_ms - attempt.started_ms) / 1000
            return fail("timeout", f"timed out after {seconds:g} s")
        if error is not None:
            return fail(*failure_of(error))
        try:
            viewpoints = viewpoints_of(attempt.answer.result(), attempt.task.rubric)
            return self._send(attempt, grade.Report(token, source, viewpoints, self._now()))
        except InvalidValue as invalid:
            return fail("invalid_output", str(invalid))

    def _recount(self, attempt: _Attempt, outcome: Accepted[grade.State, grade.Event]) -> bool:
        """Tell what the machine made of an attempt, and whether the document goes on."""
        document, state, stage = attempt.task.document, outcome.state, attempt.stage
        took_ms = max(self._now() - attempt.started_ms, 0)
        match outcome.events[0]:
            case grade.StagePassed():
                self._breaker = self._breaker.passed(stage)
                self._tell("passed", document, state, stage, took_ms)
                if not state.final:
                    return True
                for skipped in range(stage + 1, state.stage_total + 1):
                    self._tell("skipped_condition", document, state, skipped)
            case grade.StageFailed(failure=failure):
                self._breaker = self._breaker.failed(stage, document, failure.reason)
                self._tell("failed", document, state, stage, took_ms)
            case grade.StageAbandoned(cause="rate_limited"):
                self._tell(
                    "rate_limited", document, state, stage, took_ms, storable(str(self._halt))
                )
            case grade.StageAbandoned(cause="content_changed"):
                self._tell("discarded", document, state, stage, took_ms, _CHANGED)
            case grade.StageAbandoned() if self._breaker.outage and not self._halt:
                self._tell("discarded", document, state, stage, took_ms, _EXCUSED)
        self._finish(document, state)
        return False

    def _finish(
        self, document: str, state: grade.State, why: Status | None = None, reason: str = ""
    ) -> None:
        if why:
            self._tell(why, document, state, reason=reason)
        if state.phase in ("complete", "exhausted"):
            self._told[state.phase].append(document)
        self._tell("finished", document, state)

    def _tell(
        self,
        status: Status,
        document: str,
        state: grade.State,
        stage: int | None = None,
        duration_ms: int = 0,
        reason: str = "",
    ) -> None:
        if status in ("failed", "missing"):
            self._told[status].append(document)
        if state.failure and status in ("failed", "lease_lost", "retry_exhausted"):
            reason = state.failure.reason
        if self._notify:
            stage = stage or min(state.stage_completed + 1, state.stage_total)
            self._notify(Notice(status, document, stage, state, self._now(), duration_ms, reason))


def _state(outcome: _Outcome) -> grade.State:
    assert isinstance(outcome, Accepted), "the pipeline and the cap were checked before the run"
    return outcome.state
