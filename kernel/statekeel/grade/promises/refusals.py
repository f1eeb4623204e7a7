"""Which commands must be rejected, and with which code. All others must be accepted.

These say again, in the manual's terms, what the deciders' guards do. They share no code with them,
so that a fault in a guard can't be in its rule as well.
"""

from collections.abc import Mapping
from typing import Final

from statekeel.core import must_accept, must_reject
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
from statekeel.grade.pipeline import Gate, Pipeline
from statekeel.grade.state import State


@must_reject("A round starts only under a pipeline that can be run.", code="invalid_pipeline")
def pipeline_can_be_run(state: State, command: Command) -> bool:
    return isinstance(command, Begin | Import) and not _can_be_run(command.pipeline)


def _can_be_run(pipeline: Pipeline) -> bool:
    names, rubric = [stage.name for stage in pipeline.stages], pipeline.rubric
    gates = [stage.when or Gate() for stage in pipeline.stages]
    viewpoints = [each for category in rubric.categories for each in category.viewpoints]
    return (
        [stage.when for stage in pipeline.stages[:1]] == [None]
        and len({name for name in names if name.strip()}) == len(names)
        and all(score in range(101) for score in (rubric.pass_score, *(g.min_score for g in gates)))
        and all(gate.max_findings is None or gate.max_findings >= 0 for gate in gates)
        and all(each.weight > 0 and each.viewpoints != () for each in rubric.categories)
        and len(set(viewpoints)) == len(viewpoints)
    )


@must_reject("An import never replaces a document's own work.", on=Import, code="already_started")
def import_replaces_no_work(state: State, command: Import) -> bool:
    return (state.attempts, state.stage_completed) != (0, 0)


@must_reject(
    "Imported progress is such as a run could have left.", on=Import, code="invalid_progress"
)
def import_is_possible(state: State, command: Import) -> bool:
    done, total, failures = (
        command.stage_completed,
        command.stage_total,
        command.consecutive_failures,
    )
    if done == total:
        return done < 0 or (command.stage_failed, failures) != (None, 0)
    return not (done in range(total) and failures >= 0 and command.stage_failed in (None, done + 1))


@must_reject("A claim is for the current round.", on=Claim, code="stale_round")
def claim_names_the_round(state: State, command: Claim) -> bool:
    return state.round is None or command.round != state.round.number


@must_reject(
    "A run doesn't retry a stage that failed after it began, unless only a lease was lost.",
    on=Claim,
    code="failed_during_run",
)
def failure_waits_for_a_later_run(state: State, command: Claim) -> bool:
    failure = state.failure
    return failure is not None and command.began_ms < failure.at_ms and failure.kind != "lease_lost"


@must_reject("A lease lasts for some time.", code="invalid_lease")
def lease_has_a_length(state: State, command: Command) -> bool:
    return isinstance(command, Claim | Renew) and command.lease_ms <= 0


@must_reject("Only the latest token acts on a claim.", code="stale_token")
def token_is_the_latest(state: State, command: Command) -> bool:
    if isinstance(command, Renew | Report | Fail | Release | Expire):
        return command.token != state.attempts
    return False


@must_reject("An expired lease can't be renewed, or reported under.", code="lease_expired")
def lease_is_in_time(state: State, command: Command) -> bool:
    return isinstance(command, Renew | Report | Fail) and not _is_live(state, command.at_ms)


@must_reject(
    "A run leaves another's claim until it expires, but takes over its own at once.",
    on=Expire,
    code="lease_held",
)
def live_claim_is_left_alone(state: State, command: Expire) -> bool:
    is_own = state.lease is not None and state.lease.holder == command.run_id
    return _is_live(state, command.at_ms) and not is_own


def _is_live(state: State, at_ms: int) -> bool:
    return state.lease is not None and at_ms < state.lease.expires_ms


@must_reject("The cap allows at least one attempt.", on=SetCap, code="invalid_cap")
def cap_allows_an_attempt(state: State, command: SetCap) -> bool:
    return command.max_failures <= 0


_REASONS: Final = (
    pipeline_can_be_run,
    import_replaces_no_work,
    import_is_possible,
    claim_names_the_round,
    failure_waits_for_a_later_run,
    lease_has_a_length,
    token_is_the_latest,
    lease_is_in_time,
    live_claim_is_left_alone,
    cap_allows_an_attempt,
)
_ONLY_IN: Final[Mapping[type, tuple[str, ...]]] = {
    Import: ("ungraded", "ready"),
    Claim: ("ready", "failed"),
    Reset: ("failed", "exhausted"),
    **dict.fromkeys((Renew, Report, Fail, Release, Expire), ("running",)),
}


@must_accept("A command that comes in its phase, and that no other rule refuses, is accepted.")
def nothing_else_is_refused(state: State, command: Command) -> bool:
    if state.phase not in _ONLY_IN.get(type(command), (state.phase,)):
        return False
    return not any(r.applies(state, command) for r in _REASONS if isinstance(command, r.on))


REFUSALS: Final = (*_REASONS, nothing_else_is_refused)
