"""One run over the selected documents. The worker does the work; this steers it and tells of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Final

from attrs import define

from statekeel import grade
from statekeel.core import Accepted, Due, Lease, Timer
from statekeel.core.agenda import Move
from statekeel.core.due import AT_ONCE, Failed, Released
from statekeel.drivers.grade.answers import failure_of
from statekeel.drivers.grade.notices import Notice, Status, Summary
from statekeel.drivers.grade.setup import GradingSetup
from statekeel.drivers.grade.stages import GraderUnavailable
from statekeel.grade.breaker import Breaker
from statekeel.grade.work import NextStage, Reading, Terms, is_rival_alive, opening
from statekeel.host.redaction import storable
from statekeel.inputs import InputError
from statekeel.worker import RateLimited
from statekeel.worker.driving import DONE, GO_ON, Driver

_WATCH_MS: Final = 100
_CHANGED: Final = "the document or its pipeline changed; it waits for the next run"
_JUST_FAILED: Final = "it failed in another run after this one began"
_EXCUSED: Final = "it failed as the others did, which is not counted against it"


@define
class _Visit:
    """What a run knows of a document that it has reached, and not yet finished with."""

    document: str
    regrade: str | None
    is_new: bool = True
    reading: Reading | None = None
    begin: grade.Begin | None = None
    """Its round, until the first commit or look after the first."""
    may_start: bool = False
    lost: Lease | None = None
    is_watched: bool = False
    watched: Lease | None = None
    started_ms: int = 0
    stage: int = 0
    excuse: str = ""
    """Why its attempt was released, for the notice."""
    is_over: bool = False


class GradingRun(Driver[grade.State, grade.Command, grade.Event]):
    may_share_holder = True

    def __init__(
        self,
        setup: GradingSetup,
        documents: Mapping[str, str],
        plan: grade.Plan,
        terms: Terms,
        jobs: int,
        notify: Callable[[Notice], object] | None,
    ) -> None:
        db, lease_ms = setup.ledger.db, setup.lease_ms
        super().__init__(db, grade.MACHINE, setup.handlers(), terms.run_id, jobs, lease_ms)
        self._setup, self._documents, self._plan, self._terms = setup, documents, plan, terms
        self._notify, self._breaker, self._is_rate_limited = notify, Breaker(), False
        self._visits: dict[str, _Visit] = {}
        self._unreached = len(plan.picks)
        self._told: defaultdict[str, list[str]] = defaultdict(list)

    def summary(self) -> Summary:
        return Summary(
            self._terms.run_id,
            selected=tuple(pick.document for pick in self._plan.picks),
            complete=tuple(self._told["complete"]),
            failed=tuple(self._told["failed"]),
            exhausted=(*self._plan.exhausted, *self._told["exhausted"]),
            missing=tuple(self._told["missing"]),
            rate_limited=self._is_rate_limited,
            outage=self._breaker.outage,
        )

    def streams(self) -> Iterator[str]:
        self._announce()
        for pick in self._plan.picks:
            if self._is_stopping():
                return
            stream, self._unreached = self._setup.ledger.stream(pick.document), self._unreached - 1
            regrade = self._terms.run_id if pick.reason == "regrade" else None
            self._visits[stream] = _Visit(pick.document, regrade)
            yield stream

    def saw(self, stream: str, state: grade.State) -> int:
        visit, terms = self._visits[stream], self._terms
        visit.begin, visit.may_start, visit.lost = None, False, None
        if visit.is_over or self._is_stopping():
            return self._finish(stream, state)
        if visit.is_new:
            return self._open(stream, state)
        at_ms = self.db.now_ms()
        move = grade.due(
            state, run_id=terms.run_id, began_ms=terms.began_ms, lease_ms=1, at_ms=at_ms
        )
        if isinstance(move, Lease):
            return self._watch(stream, state, move)
        if move is None:
            return self._finish(
                stream, state, "left" if state.phase == "failed" else None, _JUST_FAILED
            )
        if not (reading := self._read(visit)):
            return self._finish(stream, state, None if self.error else "missing")
        if not state.is_round_of(reading.source, terms.pipeline):
            return self._finish(stream, state, "discarded", _CHANGED)
        visit.may_start, visit.lost, visit.is_watched, visit.watched = (
            True,
            state.lease,
            False,
            None,
        )
        return GO_ON

    def due(self, stream: str, state: grade.State) -> Iterable[Due[grade.Command]]:
        if (visit := self._visits.get(stream)) is None:
            return ()
        may_start = visit.may_start and not self._is_stopping()
        command = visit.begin and opening(state, visit.begin, self._terms.max_failures)
        if command and may_start:
            return [Timer("open", AT_ONCE, command)]
        return [NextStage(state, self._terms, visit.reading, may_start, visit.lost)]

    def ended(self, stream: str, ending: object) -> object:
        if (visit := self._visits.get(stream)) is None:
            return ending
        error = ending.error if isinstance(ending, Failed | Released) else None
        if isinstance(error, KeyboardInterrupt | SystemExit):
            raise error
        if isinstance(error, RateLimited):
            self._is_rate_limited, visit.excuse = True, storable(str(error))
            return Released("rate_limited")
        if isinstance(error, GraderUnavailable):
            self.error, ending = self.error or error, Released("interrupted")
        if isinstance(ending, Released):
            return ending
        graded, now = visit.reading, self._read(visit)
        is_current = graded is not None and now is not None and graded.source == now.source
        if not isinstance(ending, Failed):
            visit.may_start = True
            self._breaker = self._breaker.passed(visit.stage) if is_current else self._breaker
            return ending
        kind, reason = failure_of(error) if error else (ending.kind, ending.reason)
        if self._breaker.excuses(visit.stage, visit.document, reason := storable(reason)):
            visit.excuse = _EXCUSED
            return Released("interrupted")
        if is_current:
            self._breaker = self._breaker.failed(visit.stage, visit.document, reason)
        return Failed(kind, reason)

    def moved(self, stream: str, move: Move[grade.State, grade.Command, grade.Event]) -> None:
        visit, state = self._visits[stream], move.agenda.state
        visit.begin = None
        match move.events[0]:
            case grade.StageStarted(stage=stage, at_ms=at_ms):
                visit.stage, visit.started_ms, visit.may_start = stage, at_ms, False
                self._tell("started", visit.document, state)
            case grade.StagePassed():
                self._tell_ending("passed", visit, state)
                for skipped in range(visit.stage + 1, state.stage_total + 1) if state.final else ():
                    self._tell("skipped_condition", visit.document, state, skipped)
            case grade.StageFailed(failure=failure) if failure.kind == "lease_lost":
                was_last_chance = state.phase == "exhausted"
                self._tell("failed" if was_last_chance else "lease_lost", visit.document, state)
            case grade.StageFailed():
                self._tell_ending("failed", visit, state)
            case grade.StageAbandoned(cause="rate_limited"):
                self._tell_ending("rate_limited", visit, state, visit.excuse)
            case grade.StageAbandoned(cause="content_changed"):
                self._tell_ending("discarded", visit, state, _CHANGED)
            case grade.StageAbandoned() if visit.excuse:
                self._tell_ending("discarded", visit, state, visit.excuse)

    def _is_stopping(self) -> bool:
        return bool(self.error or self._is_rate_limited or self._breaker.outage)

    def _read(self, visit: _Visit) -> Reading | None:
        """None if the document is gone, or if a fault in reading has stopped the run."""
        try:
            visit.reading = self._setup.read(self._documents, visit.document)
        except InputError as error:
            # It isn't raised yet, because the attempts under way are worth finishing.
            visit.reading, self.error = None, self.error or error
        return visit.reading

    def _announce(self) -> None:
        ledger, plan, cap = self._setup.ledger, self._plan, self._terms.max_failures
        picks = {pick.document: pick for pick in plan.picks} if self._notify else {}
        for document, state in ledger.states(picks):
            pick = picks[document]
            self._tell("selected", document, state, pick.stage, reason=pick.reason)
        for document, state in ledger.states(plan.missing):
            self._tell("missing", document, state)
        for document, state in ledger.states(plan.exhausted):
            capped = (
                None if state.max_failures == cap else ledger.execute(document, grade.SetCap(cap))
            )
            self._tell(
                "retry_exhausted", document, capped.state if isinstance(capped, Accepted) else state
            )

    def _open(self, stream: str, state: grade.State) -> int:
        visit, terms = self._visits[stream], self._terms
        if not (reading := self._read(visit)):
            return self._finish(stream, state, None if self.error else "missing")
        begin, visit.is_new = grade.Begin(reading.source, terms.pipeline, visit.regrade), False
        command = opening(state, begin, terms.max_failures)
        for stage in range(0 if command is begin or state.final else state.stage_completed):
            self._tell("resumed_completed", visit.document, state, stage + 1)
        if command is None:
            return self.saw(stream, state)
        visit.begin, visit.may_start = begin, True
        return GO_ON

    def _watch(self, stream: str, state: grade.State, lease: Lease) -> int:
        visit = self._visits[stream]
        if is_rival_alive(visit.watched, lease):
            return self._finish(stream, state, "left", f"run {lease.holder} is at work on it")
        if not visit.is_watched:
            self._tell("watching", visit.document, state, reason=f"claimed by run {lease.holder}")
        # A rival that renews its lease while we do our other work may yet die before we return.
        visit.is_watched, visit.watched = True, None if self._unreached else lease
        return _WATCH_MS

    def _finish(
        self, stream: str, state: grade.State, why: Status | None = None, reason: str = ""
    ) -> int:
        document = self._visits.pop(stream).document
        if why:
            self._tell(why, document, state, reason=reason)
        if state.phase in ("complete", "exhausted"):
            self._told[state.phase].append(document)
        self._tell("finished", document, state)
        return DONE

    def _tell_ending(
        self, status: Status, visit: _Visit, state: grade.State, reason: str = ""
    ) -> None:
        visit.is_over = status != "passed" or state.final
        took_ms = max(self.db.now_ms() - visit.started_ms, 0)
        self._tell(status, visit.document, state, visit.stage, took_ms, reason)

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
            stage, at_ms = (
                stage or min(state.stage_completed + 1, state.stage_total),
                self.db.now_ms(),
            )
            self._notify(Notice(status, document, stage, state, at_ms, duration_ms, reason))
