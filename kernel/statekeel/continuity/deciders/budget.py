"""Runs, steps and validation."""

from typing import Final

from statekeel.continuity.commands import (
    Authorize,
    Complete,
    Interrupt,
    RecordArtifact,
    RecordValidation,
    Resume,
    Settle,
    Start,
)
from statekeel.continuity.events import (
    ArtifactRecorded,
    Completed,
    Event,
    Interrupted,
    RunStarted,
    Stalled,
    StepAbandoned,
    StepAuthorized,
    StepSettled,
    ValidationFailed,
    ValidationPassed,
)
from statekeel.continuity.queries import remaining, trace_of
from statekeel.continuity.state import FINISHING_STEPS, MAX_AMOUNT, STALL_AT, Grant, State, Step
from statekeel.core import Decision, Rejected

_INVALID_TOKENS: Final = Rejected(
    "invalid_tokens", f"a step asks for at least 1 token, and costs 0 to {MAX_AMOUNT:,}"
)


def start(state: State, command: Start) -> Decision[Event]:
    return _run(command.grant)


def resume(state: State, command: Resume) -> Decision[Event]:
    if command.trace != state.progress.trace:
        cause = f"a run resumes from exactly the {state.progress.settled} steps that were settled"
        return Rejected("trace_mismatch", cause)
    return _run(command.grant)


def _run(grant: Grant) -> Decision[Event]:
    if not FINISHING_STEPS <= grant.reserve_steps <= grant.steps <= MAX_AMOUNT:
        return Rejected(
            "invalid_grant", f"steps must include a reserve of {FINISHING_STEPS} or more"
        )
    if not 1 <= grant.reserve_tokens <= grant.tokens <= MAX_AMOUNT:
        return Rejected("invalid_grant", "tokens must include a reserve of 1 or more")
    return (RunStarted(grant),)


def authorize(state: State, command: Authorize) -> Decision[Event]:
    if not 1 <= command.tokens <= MAX_AMOUNT:
        return _INVALID_TOKENS
    left, at_all = (remaining(state.runs[-1], each) for each in (command.purpose, "finishing"))
    if left.steps and command.tokens <= left.tokens:
        number = sum(run.spent.steps for run in state.runs) + 1
        return (StepAuthorized(Step(number, command.purpose, command.tokens)),)
    if command.purpose == "exploring" and at_all.steps and at_all.tokens:
        return Rejected("reserve_only", "that would spend the reserve: write and validate now")
    return (Interrupted("budget"),)


def settle(state: State, command: Settle) -> Decision[Event]:
    step, progress = state.step, state.progress
    if step is None or command.step != step.number:
        return Rejected("stale_step", "that is not the step that is under way")
    if not 0 <= command.tokens <= MAX_AMOUNT:
        return _INVALID_TOKENS
    taken = [(command.action, command.result)]
    same_action = command.action == progress.action
    is_repeat = same_action and trace_of(taken, progress.earlier_trace) == progress.trace
    trace, new_result = trace_of(taken, progress.trace), same_action and not is_repeat
    overrun = max(command.tokens - step.tokens, 0)
    settled = StepSettled(command.tokens, overrun, command.action, trace, new_result)
    if progress.failures >= STALL_AT:
        return (settled, Stalled("no_new_evidence"))
    if is_repeat and progress.repeats + 1 >= STALL_AT:
        return (settled, Stalled("repeated_action"))
    return (settled,)


def record_artifact(state: State, command: RecordArtifact) -> Decision[Event]:
    return () if command.digest == state.progress.artifact else (ArtifactRecorded(command.digest),)


def record_validation(state: State, command: RecordValidation) -> Decision[Event]:
    progress = state.progress
    if command.artifact != progress.artifact:
        return Rejected("stale_artifact", "that is not the current artifact")
    if command.passed:
        return () if progress.validated else (ValidationPassed(),)
    failures = progress.failures + 1 if command.evidence in progress.evidence else 1
    failed = ValidationFailed(command.evidence, failures)
    # A step that is under way has a cost to settle first.
    stalls = failures >= STALL_AT and state.step is None
    return (failed, Stalled("no_new_evidence")) if stalls else (failed,)


def complete(state: State, command: Complete) -> Decision[Event]:
    if not state.progress.validated:
        return Rejected("not_validated", "the current artifact has no passing validation")
    return (Completed(),)


def interrupt(state: State, command: Interrupt) -> Decision[Event]:
    abandoned = (StepAbandoned(state.step.tokens),) if state.step else ()
    return (*abandoned, Interrupted("operational"))
