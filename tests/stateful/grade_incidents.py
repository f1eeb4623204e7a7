"""The grade machine, with each known incident planted in it."""

from attrs import evolve

from statekeel import grade
from statekeel.grade import MACHINE, deciders, reducers
from tests.stateful.planting import with_decider, with_reducer, with_row


def fail_and_look_finished(state, command):
    events = deciders.fail(state, command)
    if isinstance(events, tuple) and state.grades:
        return (*events, grade.RoundCompleted())
    return events


def fail_and_forget_progress(state, event):
    restarted = evolve(state, stage_completed=0, grades=())
    return reducers.stage_failed(restarted, evolve(event, stage=1))


def count_rate_limit(state, command):
    return deciders.fail(state, grade.Fail(command.token, state.round.source, "error", "75", 0))


def begin_unless(same):
    def begin(state, command):
        if state.round and command.regrade is None and same(state.round, command):
            return ()
        return deciders.begin(state, command)

    return begin


def report_without_a_clock(state, command):
    return deciders.report(state, evolve(command, at_ms=0))


def report_without_a_token(state, command):
    return deciders.report(state, evolve(command, token=state.lease.token))


# Each variant, and the invariant that has to catch it.
INCIDENTS = {
    "1: a failed stage looks finished": (
        with_decider(MACHINE, grade.Fail, fail_and_look_finished, also_to=["complete"]),
        "provisional_is_never_final",
    ),
    "2: a retry starts from stage 1": (
        with_reducer(MACHINE, grade.StageFailed, fail_and_forget_progress),
        "retry_never_reruns_completed_stage",
    ),
    "3: a rate limit is a failure": (
        with_decider(MACHINE, grade.Release, count_rate_limit),
        "rate_limit_is_not_failure",
    ),
    "4: the cap only filters selection": (
        with_row(MACHINE, grade.Claim, ["ready", "failed", "exhausted"], deciders.claim, "running"),
        "failures_are_capped",
    ),
    "5: progress survives new content": (
        with_decider(
            MACHINE, grade.Begin, begin_unless(lambda old, new: old.pipeline == new.pipeline)
        ),
        "grade_matches_content",
    ),
    "5: progress survives a new number of stages": (
        with_decider(MACHINE, grade.Begin, begin_unless(lambda old, new: old.source == new.source)),
        "grade_matches_content",
    ),
    "6: a worker reports after its lease expired": (
        with_decider(MACHINE, grade.Report, report_without_a_clock),
        "only_current_attempt_reports",
    ),
    "6: a worker reports after a takeover": (
        with_decider(MACHINE, grade.Report, report_without_a_token),
        "only_current_attempt_reports",
    ),
}

# The invariants that no incident above trips must be able to fail, too.
OTHER_FAULTS = {
    "a claim skips a stage": (
        with_decider(
            MACHINE,
            grade.Claim,
            lambda state, command: deciders.claim(evolve(state, stage_completed=2), command),
        ),
        "stages_run_in_order",
    ),
    "a failure below the cap is parked as exhausted": (
        with_reducer(
            MACHINE,
            grade.StageFailed,
            lambda state, event: evolve(reducers.stage_failed(state, event), phase="exhausted"),
        ),
        "unfinished_is_never_forgotten",
    ),
    "a closed gate doesn't complete the round": (
        with_reducer(
            MACHINE,
            grade.RoundCompleted,
            lambda s, e: s if s.stage_completed < s.stage_total else reducers.round_completed(s, e),
        ),
        "closed_gate_stays_closed",
    ),
}
