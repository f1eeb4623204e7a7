"""The functions that the table names. Each checks its guards in the order written."""

from statekeel.core import Decision, Lease, Rejected
from statekeel.grade.commands import (
    Begin,
    Claim,
    Expire,
    Fail,
    Import,
    Release,
    Renew,
    Report,
    Reset,
    SetCap,
)
from statekeel.grade.events import (
    CapChanged,
    Event,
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
from statekeel.grade.scoring import assess
from statekeel.grade.state import Failure, Round, State


def begin(state: State, command: Begin) -> Decision[Event]:
    regrade = None if command.regrade in state.regrades else command.regrade
    if regrade is None and state.is_round_of(command.source, command.pipeline):
        return ()
    if problem := command.pipeline.problem():
        return Rejected("invalid_pipeline", problem)
    number = state.round.number + 1 if state.round else 1
    return (RoundStarted(Round(number, command.source, command.pipeline), regrade),)


def import_progress(state: State, command: Import) -> Decision[Event]:
    completed, failures = command.stage_completed, command.consecutive_failures
    if state.attempts or state.stage_completed:
        return Rejected("already_started", "the document has progress of its own")
    if not 0 <= completed <= command.stage_total or failures < 0:
        return Rejected("invalid_progress", "stage_completed or a count is out of range")
    failed = command.stage_failed is not None or failures > 0
    if command.stage_failed not in (None, completed + 1) or (
        failed and completed == command.stage_total
    ):
        return Rejected("invalid_progress", "only the stage after stage_completed can have failed")
    started = begin(state, Begin(command.source, command.pipeline))
    carries = command.unchanged and command.stage_total == len(command.pipeline.stages)
    if isinstance(started, Rejected) or not carries or not (completed or failed):
        return started
    failure = Failure("imported", "failed before the import", command.attempted_ms)
    progress = ProgressImported(completed, failures, failure if failed else None, failure.at_ms)
    if completed == command.stage_total:
        return (*started, progress, RoundCompleted())
    return (*started, progress)


def claim(state: State, command: Claim) -> Decision[Event]:
    if command.round != _round(state).number:
        return Rejected("stale_round", "that round is not the current one")
    if state.failed_since(command.began_ms):
        return Rejected("failed_during_run", "the stage has failed since this run began")
    lease = Lease.grant(command.run_id, state.attempts + 1, command.at_ms, command.lease_ms)
    if isinstance(lease, Rejected):
        return lease
    return (StageStarted(state.stage_completed + 1, lease, command.at_ms),)


def renew(state: State, command: Renew) -> Decision[Event]:
    lease = _lease(state).renew(command.token, command.at_ms, command.lease_ms)
    if isinstance(lease, Rejected):
        return lease
    return () if lease == state.lease else (LeaseRenewed(lease),)


def report(state: State, command: Report) -> Decision[Event]:
    if unusable := _unusable(state, command):
        return unusable
    stage, pipeline = state.stage_completed + 1, _round(state).pipeline
    grade = assess(command.viewpoints, pipeline.rubric)
    if isinstance(grade, Rejected):
        return (StageFailed(stage, Failure("invalid_output", grade.message, command.at_ms)),)
    if pipeline.continues(stage, grade):
        return (StagePassed(stage, grade),)
    return (StagePassed(stage, grade), RoundCompleted())


def fail(state: State, command: Fail) -> Decision[Event]:
    failure = Failure(command.kind, command.reason, command.at_ms)
    return _unusable(state, command) or (StageFailed(state.stage_completed + 1, failure),)


def release(state: State, command: Release) -> Decision[Event]:
    # Allowed after expiry too: refusing would turn a late rate limit into a lost lease.
    abandoned = StageAbandoned(state.stage_completed + 1, command.cause)
    return _lease(state).refusal(command.token) or (abandoned,)


def expire(state: State, command: Expire) -> Decision[Event]:
    lease = _lease(state)
    if refusal := lease.refusal(command.token):
        return refusal
    if not lease.expired(command.at_ms) and lease.holder != command.run_id:
        return Rejected("lease_held", "another run's lease has not expired")
    failure = Failure("lease_lost", "the worker lost its lease", command.at_ms)
    return (StageFailed(state.stage_completed + 1, failure),)


def set_cap(state: State, command: SetCap) -> Decision[Event]:
    if command.max_failures < 1:
        return Rejected("invalid_cap", "max_failures must be at least 1")
    return () if command.max_failures == state.max_failures else (CapChanged(command.max_failures),)


def reset(state: State, command: Reset) -> Decision[Event]:
    return (FailuresCleared(),)


def _unusable(state: State, result: Report | Fail) -> Decision[Event] | None:
    """What becomes of a result that isn't about the current attempt at the round's content."""
    if refusal := _lease(state).refusal(result.token, result.at_ms):
        return refusal
    if result.source != _round(state).source:
        return (StageAbandoned(state.stage_completed + 1, "content_changed"),)
    return None


def _round(state: State) -> Round:
    assert state.round is not None, "only an ungraded document has no round"
    return state.round


def _lease(state: State) -> Lease:
    assert state.lease is not None, "a running document has a lease"
    return state.lease
