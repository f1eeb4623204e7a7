"""How each event changes a document."""

from attrs import evolve

from statekeel.core import on
from statekeel.grade.events import (
    CapChanged,
    FailuresCleared,
    LeaseRenewed,
    ProgressImported,
    RoundCompleted,
    RoundStarted,
    StageAbandoned,
    StageFailed,
    StagePassed,
    StageStarted,
)
from statekeel.grade.state import REGRADES_KEPT, Phase, State


def round_started(state: State, event: RoundStarted) -> State:
    regrades = state.regrades if event.regrade is None else (*state.regrades, event.regrade)
    return State(
        phase="ready",
        round=event.round,
        stage_total=len(event.round.pipeline.stages),
        max_failures=state.max_failures,
        attempts=state.attempts,
        attempted_ms=state.attempted_ms,
        ever_graded=state.ever_graded,
        regrades=regrades[-REGRADES_KEPT:],
    )


def progress_imported(state: State, event: ProgressImported) -> State:
    failed = event.stage_completed + 1 if event.failure else None
    return evolve(
        state,
        phase=_waiting(failed, event.consecutive_failures, state.max_failures),
        stage_completed=event.stage_completed,
        stage_failed=failed,
        consecutive_failures=event.consecutive_failures,
        failure=event.failure,
        grades=(None,) * event.stage_completed,
        attempted_ms=event.attempted_ms,
    )


def stage_started(state: State, event: StageStarted) -> State:
    lease, at_ms = event.lease, event.at_ms
    return evolve(state, phase="running", lease=lease, attempts=lease.token, attempted_ms=at_ms)


def lease_renewed(state: State, event: LeaseRenewed) -> State:
    return evolve(state, lease=event.lease)


def stage_passed(state: State, event: StagePassed) -> State:
    return evolve(
        state,
        phase="ready",
        stage_completed=event.stage,
        stage_failed=None,
        consecutive_failures=0,
        failure=None,
        grades=(*state.grades, event.grade),
        lease=None,
        ever_graded=True,
    )


def stage_failed(state: State, event: StageFailed) -> State:
    failures = state.consecutive_failures + 1
    return evolve(
        state,
        phase=_waiting(event.stage, failures, state.max_failures),
        stage_failed=event.stage,
        consecutive_failures=failures,
        failure=event.failure,
        lease=None,
    )


def stage_abandoned(state: State, event: StageAbandoned) -> State:
    phase = _waiting(state.stage_failed, state.consecutive_failures, state.max_failures)
    return evolve(state, phase=phase, lease=None)


def round_completed(state: State, event: RoundCompleted) -> State:
    return evolve(state, phase="complete")


def cap_changed(state: State, event: CapChanged) -> State:
    phase = state.phase
    if phase in ("failed", "exhausted"):
        phase = _waiting(state.stage_failed, state.consecutive_failures, event.max_failures)
    return evolve(state, phase=phase, max_failures=event.max_failures)


def failures_cleared(state: State, event: FailuresCleared) -> State:
    return evolve(state, phase="ready", stage_failed=None, consecutive_failures=0, failure=None)


def _waiting(stage_failed: int | None, failures: int, cap: int) -> Phase:
    if stage_failed is None:
        return "ready"
    return "failed" if failures < cap else "exhausted"


REDUCERS = (
    on(RoundStarted, round_started),
    on(ProgressImported, progress_imported),
    on(StageStarted, stage_started),
    on(LeaseRenewed, lease_renewed),
    on(StagePassed, stage_passed),
    on(StageFailed, stage_failed),
    on(StageAbandoned, stage_abandoned),
    on(RoundCompleted, round_completed),
    on(CapChanged, cap_changed),
    on(FailuresCleared, failures_cleared),
)
