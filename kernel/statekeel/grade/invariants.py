"""What must always hold for a document, what must be possible, and where every round ends."""

from typing import TypeAlias

from statekeel.core import (
    Accepted,
    Lease,
    goal,
    history_invariant,
    invariant,
    step_invariant,
    witness,
)
from statekeel.grade.commands import Begin, Claim, Command, Expire, Fail, Import, Release, Report
from statekeel.grade.events import (
    Event,
    LeaseRenewed,
    ProgressImported,
    RoundStarted,
    StageAbandoned,
    StageFailed,
    StagePassed,
    StageStarted,
)
from statekeel.grade.pipeline import Pipeline, Source
from statekeel.grade.queries import Selection, select
from statekeel.grade.state import State

After: TypeAlias = Accepted[State, Event]
Identity: TypeAlias = tuple[Source | None, Pipeline] | None
Provenance: TypeAlias = tuple[Identity, tuple[Identity, ...]]


@history_invariant("Within a round, a stage that has passed never starts again.", start=0)
def retry_never_reruns_completed_stage(
    passed: int, before: State, command: Command, after: After
) -> tuple[bool, int]:
    # Only the caller can ask for a new round: a machine that starts one unasked is rerunning.
    regrade = isinstance(command, Begin) and command.regrade not in (None, *before.regrades)
    if isinstance(command, Begin | Import) and (
        regrade or not before.is_round_of(command.source, command.pipeline)
    ):
        passed = 0
    for event in after.events:
        if isinstance(event, StageStarted) and event.stage <= passed:
            return False, passed
        if isinstance(event, StagePassed):
            passed = event.stage
        elif isinstance(event, ProgressImported):
            passed = event.stage_completed
    return True, passed


@step_invariant("The stage that starts, or has failed, is the one after the last completed.")
def stages_run_in_order(before: State, command: Command, after: After) -> bool:
    for event in after.events:
        if isinstance(event, StageStarted) and event.stage != before.stage_completed + 1:
            return False
    return after.state.stage_failed in (None, after.state.stage_completed + 1)


@invariant("An unfinished round is selectable, claimed, or reported as exhausted.", costly=True)
def unfinished_is_never_forgotten(state: State) -> bool:
    if state.round is None or not _has_stage_to_run(state):
        return True
    plan = select(
        [("document", state, state.round.source)],
        state.round.pipeline,
        Selection(incomplete=True),
        max_failures=state.max_failures,
        run_id="",
    )
    if state.phase == "exhausted":
        return bool(plan.exhausted)
    return bool(plan.picks) and (state.phase == "running") == (state.lease is not None)


@invariant("A grade is final only in a complete round.")
def provisional_is_never_final(state: State) -> bool:
    return not state.final or not _has_stage_to_run(state)


@step_invariant("No attempt starts at or past the cap.", on=Claim)
def failures_are_capped(before: State, command: Claim, after: After) -> bool:
    return before.consecutive_failures < before.max_failures


@step_invariant("A rate limit leaves the count of failures unchanged.", on=Release)
def rate_limit_is_not_failure(before: State, command: Release, after: After) -> bool:
    return after.state.consecutive_failures == before.consecutive_failures


def _without_token(live: Lease | None, state: State) -> object:
    return live and (live.token - state.attempts, live.expires_ms)


@history_invariant(
    "A stale or repeated result changes nothing.", start=None, canonical=_without_token
)
def only_current_attempt_reports(
    live: Lease | None, before: State, command: Command, after: After
) -> tuple[bool, Lease | None]:
    if isinstance(command, Report | Fail) and after.events:
        in_time = live and live.token == command.token and command.at_ms < live.expires_ms
        return bool(in_time), None
    for event in after.events:
        if isinstance(event, StageStarted | LeaseRenewed):
            live = event.lease
        elif isinstance(event, StageFailed | StageAbandoned | RoundStarted):
            live = None
    return True, live


@history_invariant("Every grade in a round was made from that round's content.", start=(None, ()))
def grade_matches_content(
    memory: Provenance, before: State, command: Command, after: After
) -> tuple[bool, Provenance]:
    asked, made_from = memory
    if isinstance(command, Begin | Import):
        asked = (command.source, command.pipeline)
    held = len(after.state.grades)
    origin = (command.source, asked[1]) if isinstance(command, Report) and asked else asked
    made_from = (made_from + (origin,) * held)[:held]
    return all(each == asked for each in made_from), (asked, made_from)


@step_invariant("A stage whose gate is closed never starts.", on=Claim)
def closed_gate_stays_closed(before: State, command: Claim, after: After) -> bool:
    return _has_stage_to_run(before)


def _has_stage_to_run(state: State) -> bool:
    return state.round is None or state.round.pipeline.continues(len(state.grades), state.grade)


@witness("A retry starts at stage 3.")
def retry_at_stage_three(before: State, command: Command, after: After) -> bool:
    return isinstance(command, Claim) and before.stage_failed == 3


@witness("A closed gate completes a round.")
def gate_closes(before: State, command: Command, after: After) -> bool:
    return after.state.final and after.state.stage_completed < after.state.stage_total


@witness("A lost lease is taken over.")
def lease_is_taken_over(before: State, command: Command, after: After) -> bool:
    lost = before.failure is not None and before.failure.kind == "lease_lost"
    return lost and isinstance(command, Claim)


@witness("An exhausted document is revived with its progress.")
def exhausted_is_revived(before: State, command: Command, after: After) -> bool:
    revived = before.phase == "exhausted" != after.state.phase
    return revived and after.state.stage_completed > 0


@witness("A result is discarded because the document has changed.")
def result_is_discarded(before: State, command: Command, after: After) -> bool:
    return isinstance(command, Report) and isinstance(after.events[0], StageAbandoned)


def _tells_of_an_edit(state: State, command: Command) -> bool:
    source = state.round and state.round.source
    return isinstance(command, Report | Fail) and command.source != source


@goal(
    "By attempts that pass, fail or expire alone, every round ends complete or exhausted.",
    by=(Claim, Report, Fail, Expire),
    unless=_tells_of_an_edit,
)
def every_round_ends(state: State) -> bool:
    return state.phase in ("ungraded", "complete", "exhausted")


INVARIANTS = (
    retry_never_reruns_completed_stage,
    stages_run_in_order,
    unfinished_is_never_forgotten,
    provisional_is_never_final,
    failures_are_capped,
    rate_limit_is_not_failure,
    only_current_attempt_reports,
    grade_matches_content,
    closed_gate_stays_closed,
)
WITNESSES = (
    retry_at_stage_three,
    gate_closes,
    lease_is_taken_over,
    exhausted_is_revived,
    result_is_discarded,
)
GOALS = (every_round_ends,)
