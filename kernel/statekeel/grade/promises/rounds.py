"""What the manual promises of rounds, attempts and claims, as rules about what a step leaves.

None of them calls the machine's own functions. They are `costly`, so the checkers run them and
production doesn't.
"""

from typing import Final, TypeAlias

from attrs import evolve

from statekeel.core import Accepted, Lease, history_invariant, invariant, step_invariant
from statekeel.core.values import MAX_INT
from statekeel.grade.commands import (
    Begin,
    Claim,
    Command,
    Expire,
    Fail,
    Import,
    Release,
    Renew,
    Report,
    Reset,
    SetCap,
)
from statekeel.grade.events import Event
from statekeel.grade.state import Round, State

After: TypeAlias = Accepted[State, Event]


@invariant("The phase, the counts, the failure and the lease tell one story.", costly=True)
def phase_tells_the_truth(state: State) -> bool:
    has_failed = state.failure is not None
    waiting = "exhausted" if state.consecutive_failures >= state.max_failures else "failed"
    return (
        (state.phase == "ungraded") == (state.round is None)
        and (state.phase == "running") == (state.lease is not None)
        and state.phase
        in ("running", *([waiting] if has_failed else ["ungraded", "ready", "complete"]))
        and has_failed == (state.stage_failed is not None)
        and (has_failed or state.consecutive_failures == 0)
        and state.stage_total == (len(state.round.pipeline.stages) if state.round else 0)
        and len(state.grades) == state.stage_completed <= state.stage_total
    )


@step_invariant(
    "A change or a regrade starts the next round, at stage 1 with no failures. Nothing else does.",
    costly=True,
)
def change_starts_a_round(before: State, command: Command, after: After) -> bool:
    state, old = after.state, before.round
    if not isinstance(command, Begin | Import):
        return state.round == old
    is_regrade = isinstance(command, Begin) and command.regrade not in (None, *before.regrades)
    if old and (old.source, old.pipeline) == (command.source, command.pipeline) and not is_regrade:
        return state.round == old and (isinstance(command, Import) or not after.events)
    is_fresh = isinstance(command, Import) or (state.phase, state.grades) == ("ready", ())
    number = old.number + 1 if old else 1
    return is_fresh and state.round == Round(number, command.source, command.pipeline)


@history_invariant("A document remembers the last 32 run ids that regraded it.", start=())
def last_regrades_are_remembered(
    ids: tuple[str, ...], before: State, command: Command, after: After
) -> tuple[bool, tuple[str, ...]]:
    if isinstance(command, Begin) and command.regrade is not None and command.regrade not in ids:
        ids = (*ids[len(ids) == 32 :], command.regrade)
    return after.state.regrades == ids, ids


@step_invariant(
    "An import carries progress over just if the content and the number of stages are unchanged.",
    on=Import,
    costly=True,
)
def import_carries_progress(before: State, command: Import, after: After) -> bool:
    state, done = after.state, command.stage_completed
    has_failed = command.stage_failed is not None or command.consecutive_failures != 0
    if not (
        command.unchanged and command.stage_total == state.stage_total and (done or has_failed)
    ):
        return (state.phase, state.grades, state.attempted_ms) == ("ready", (), before.attempted_ms)
    failure = state.failure and (state.failure.kind, state.failure.at_ms)
    return (
        state.grades == (None,) * done
        and state.final == (done == state.stage_total)
        and state.consecutive_failures == command.consecutive_failures
        and failure == (("imported", command.attempted_ms) if has_failed else None)
        and state.attempted_ms == command.attempted_ms
    )


@step_invariant(
    "A claim gives its run the lease that it asked for, under a token never used before.",
    on=Claim,
    costly=True,
)
def claim_grants_a_lease(before: State, command: Claim, after: After) -> bool:
    token, expires_ms = before.attempts + 1, min(command.at_ms + command.lease_ms, MAX_INT)
    lease = Lease(command.run_id, token, expires_ms)
    claimed = evolve(
        before, phase="running", lease=lease, attempts=token, attempted_ms=command.at_ms
    )
    return after.state == claimed


@step_invariant("A renewal extends the lease, and never shortens it.", on=Renew, costly=True)
def renewal_extends_the_lease(before: State, command: Renew, after: After) -> bool:
    old = before.lease or Lease("", 0, 0)
    expires_ms = max(old.expires_ms, min(command.at_ms + command.lease_ms, MAX_INT))
    renewed = evolve(before, lease=evolve(old, expires_ms=expires_ms))
    return after.state == renewed and bool(after.events) == (renewed != before)


@step_invariant(
    "An error, a time-out, invalid output or a lost lease adds one failure. A grade clears them. "
    "A release, or a result about other content, changes nothing but the claim.",
    costly=True,
)
def every_ending_is_counted(before: State, command: Command, after: After) -> bool:
    if not isinstance(command, Report | Fail | Release | Expire):
        return True
    state, source = after.state, before.round and before.round.source
    if isinstance(command, Release) or getattr(command, "source", source) != source:
        return state == evolve(before, phase=state.phase, lease=None)
    if isinstance(command, Report) and state.failure is None:
        return state.grades[:-1] == before.grades != state.grades and state.lease is None
    kind = "lease_lost" if isinstance(command, Expire) else "invalid_output"
    failure = state.failure
    return (
        failure is not None
        and (failure.kind, failure.at_ms) == (getattr(command, "kind", kind), command.at_ms)
        and failure.reason == getattr(command, "reason", failure.reason)
        and (state.lease, state.grades) == (None, before.grades)
        and state.consecutive_failures == before.consecutive_failures + 1
    )


@step_invariant("Every event about a stage names the one that was next.", costly=True)
def events_name_the_next_stage(before: State, command: Command, after: After) -> bool:
    following = before.stage_completed + 1
    return all(getattr(event, "stage", following) == following for event in after.events)


@step_invariant("A new cap changes nothing else but the phase.", on=SetCap, costly=True)
def cap_keeps_progress(before: State, command: SetCap, after: After) -> bool:
    capped = evolve(before, phase=after.state.phase, max_failures=command.max_failures)
    return after.state == capped and bool(after.events) == (capped != before)


@step_invariant("A reset clears the failures, and keeps the progress.", on=Reset, costly=True)
def reset_keeps_progress(before: State, command: Reset, after: After) -> bool:
    cleared = evolve(before, phase="ready", stage_failed=None, consecutive_failures=0, failure=None)
    return after.state == cleared


@step_invariant(
    "The cap, the count and time of attempts, and having had a grade all outlast a round.",
    costly=True,
)
def history_outlasts_a_round(before: State, command: Command, after: After) -> bool:
    state = after.state
    has_grade = any(grade is not None for grade in state.grades)
    return (
        (isinstance(command, SetCap) or state.max_failures == before.max_failures)
        and (isinstance(command, Claim) or state.attempts == before.attempts)
        and (isinstance(command, Claim | Import) or state.attempted_ms == before.attempted_ms)
        and state.ever_graded == (before.ever_graded or has_grade)
    )


OF_ROUNDS: Final = (
    phase_tells_the_truth,
    change_starts_a_round,
    last_regrades_are_remembered,
    import_carries_progress,
    claim_grants_a_lease,
    renewal_extends_the_lease,
    every_ending_is_counted,
    events_name_the_next_stage,
    cap_keeps_progress,
    reset_keeps_progress,
    history_outlasts_a_round,
)
