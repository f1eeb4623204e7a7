"""The lifecycle and selection, one rule at a time."""

import pytest
from attrs import evolve

from statekeel import grade
from statekeel.core import Accepted, Lease, Trial, step
from statekeel.grade import Selection
from tests.samples import GOOD, INVALID, POOR, THREE, TWO, A, B


def play(*moves, at_ms=0):
    """A move is a command, or the answer to a whole attempt. The round of A comes first."""
    trial = Trial.of(grade.MACHINE)
    for move in moves if isinstance(moves[0], grade.Import) else (grade.Begin(A, THREE), *moves):
        commands, state = [move], trial.state
        if isinstance(move, tuple):
            claim = grade.Claim(state.round.number, "run", at_ms, 10, at_ms)
            commands = [claim, grade.Report(state.attempts + 1, state.round.source, move, at_ms)]
        for command in commands:
            trial, outcome = trial.step(command)
            assert isinstance(outcome, Accepted), outcome
    return trial.state


def counters(state):
    return state.phase, state.stage_completed, state.stage_failed, state.consecutive_failures


def code(state, command):
    return step(grade.MACHINE, state, command).code


CLAIM = grade.Claim(1, "run", 0, 10, 0)
EXHAUST = (GOOD, INVALID, INVALID, INVALID)


def imported(unchanged=True, completed=2, failed=3, total=3, failures=1):
    return grade.Import(A, THREE, unchanged, completed, failed, total, failures, 0)


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ((GOOD, GOOD, INVALID), ("failed", 2, 3, 1)),
        ((GOOD, GOOD, INVALID, POOR), ("complete", 3, None, 0)),
        ((POOR,), ("ready", 1, None, 0)),
        ((GOOD, POOR), ("complete", 2, None, 0)),
        ((INVALID, INVALID, GOOD, INVALID), ("failed", 1, 2, 1)),
        (EXHAUST, ("exhausted", 1, 2, 3)),
        ((*EXHAUST, grade.SetCap(4)), ("failed", 1, 2, 3)),
        ((*EXHAUST, grade.Reset()), ("ready", 1, None, 0)),
        ((*EXHAUST, grade.Begin(A, THREE)), ("exhausted", 1, 2, 3)),
        ((*EXHAUST, grade.Begin(B, THREE)), ("ready", 0, None, 0)),
        ((*EXHAUST, grade.Begin(A, TWO)), ("ready", 0, None, 0)),
        ((GOOD, grade.Begin(grade.Source("a", ("new",)), THREE)), ("ready", 0, None, 0)),
        ((GOOD, grade.Begin(A, evolve(THREE, rubric=grade.Rubric((), 80)))), ("ready", 0, None, 0)),
        ((INVALID, grade.SetCap(1)), ("exhausted", 0, 1, 1)),
        ((INVALID, CLAIM, grade.Release(2, "rate_limited")), ("failed", 0, 1, 1)),
        (
            (INVALID, CLAIM, grade.SetCap(1), grade.Release(2, "interrupted")),
            ("exhausted", 0, 1, 1),
        ),
        ((CLAIM, grade.Report(1, B, GOOD, 0)), ("ready", 0, None, 0)),
        ((CLAIM, grade.Fail(1, None, "error", "gone", 0)), ("ready", 0, None, 0)),
        ((CLAIM, grade.Expire(1, "rival", 10)), ("failed", 0, 1, 1)),
        ((CLAIM, grade.Expire(1, "run", 0)), ("failed", 0, 1, 1)),
        ((CLAIM, grade.Renew(1, 10, 9), grade.Report(1, A, GOOD, 18)), ("ready", 1, None, 0)),
        ((imported(),), ("failed", 2, 3, 1)),
        ((imported(), GOOD), ("complete", 3, None, 0)),
        ((imported(failures=4),), ("exhausted", 2, 3, 4)),
        ((imported(failed=None, failures=0),), ("ready", 2, None, 0)),
        ((imported(unchanged=False),), ("ready", 0, None, 0)),
        ((imported(unchanged=False), imported()), ("failed", 2, 3, 1)),
        ((imported(total=4),), ("ready", 0, None, 0)),
    ],
)
def test_a_history_leaves_these_counters(moves, expected):
    assert counters(play(*moves)) == expected


def test_a_failed_stage_leaves_the_earlier_grade_provisional():
    state = play(GOOD, GOOD, INVALID)
    assert (state.grade.score, state.final) == (100, False)
    assert state.failure.reason == "viewpoint 'clarity': a level below 4 needs a finding"


def test_a_run_id_regrades_once_even_after_another_has():
    first, second = grade.Begin(A, THREE, "first"), grade.Begin(A, THREE, "second")
    assert play(first, second, GOOD, first, second).stage_completed == 1


@pytest.mark.parametrize(
    ("moves", "command", "expected"),
    [
        (EXHAUST, CLAIM, "wrong_phase"),
        ((grade.Begin(B, THREE),), CLAIM, "stale_round"),
        ((INVALID,), evolve(CLAIM, began_ms=-1), "failed_during_run"),
        ((CLAIM,), grade.Report(1, A, GOOD, 10), "lease_expired"),
        ((CLAIM,), grade.Expire(1, "rival", 9), "lease_held"),
        ((CLAIM, grade.Expire(1, "run", 0), CLAIM), grade.Expire(1, "rival", 99), "stale_token"),
        ((CLAIM, grade.Expire(1, "run", 0), CLAIM), grade.Report(1, A, GOOD, 0), "stale_token"),
        ((GOOD,), imported(), "already_started"),
        ((grade.SetCap(3),), imported(failed=1), "invalid_progress"),
        ((grade.SetCap(3),), imported(completed=3, failed=4), "invalid_progress"),
        ((GOOD,), grade.Begin(A, grade.Pipeline(THREE.stages[2:])), "invalid_pipeline"),
        ((GOOD,), grade.SetCap(0), "invalid_cap"),
    ],
)
def test_a_command_is_refused(moves, command, expected):
    assert code(play(*moves), command) == expected


DOCUMENTS = [
    ("new", grade.State(), A),
    ("done", play(GOOD, POOR), A),
    ("edited", play(GOOD, POOR, at_ms=1), B),
    ("failed first", play(INVALID, at_ms=2), A),
    ("failed third", play(GOOD, GOOD, INVALID, at_ms=3), A),
    ("interrupted", play(GOOD, evolve(CLAIM, at_ms=4)), A),
    ("exhausted", play(*EXHAUST), A),
    ("deleted", play(INVALID), None),
]


def select(selection, cap=3, documents=DOCUMENTS):
    return grade.select(documents, THREE, selection, max_failures=cap, run_id="run")


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (Selection(), "new 1, edited 1, failed first 1, failed third 3, interrupted 2"),
        (Selection(changed=True), "edited 1"),
        (Selection(ungraded=True), "new 1, failed first 1"),
        (Selection(incomplete=True), "failed first 1, failed third 3, interrupted 2"),
        (Selection(changed=True, ungraded=True), "new 1, edited 1, failed first 1"),
        (Selection(limit=2), "new 1, edited 1"),
    ],
)
def test_selection_is_a_union_with_the_longest_waiting_first(selection, expected):
    plan = select(selection)
    assert ", ".join(f"{pick.document} {pick.stage}" for pick in plan.picks) == expected
    assert (plan.exhausted, plan.missing) == (("exhausted",), ("deleted",))


def test_selection_uses_the_cap_of_the_run():
    assert "exhausted" in {pick.document for pick in select(Selection(), cap=4).picks}
    assert select(Selection(), cap=1).exhausted == ("exhausted", "failed first", "failed third")


def test_regrading_takes_every_document_that_this_run_id_has_not():
    again = ("again", play(grade.Begin(A, THREE, "run"), GOOD, POOR), A)
    plan = select(Selection(regrade=True), documents=[*DOCUMENTS, again])
    assert {(pick.stage, pick.reason) for pick in plan.picks} == {(1, "regrade")}
    assert {pick.document for pick in plan.picks} == {name for name, _, s in DOCUMENTS if s}


def test_what_is_due_depends_on_whose_claim_it_is_and_since_when():
    def due(state, run_id, began_ms, at_ms):
        return grade.due(state, run_id=run_id, began_ms=began_ms, lease_ms=10, at_ms=at_ms)

    claimed = play(evolve(CLAIM, at_ms=5))
    assert due(claimed, "rival", 6, 14) == Lease("run", 1, 15)
    assert due(claimed, "rival", 6, 15) == grade.Expire(1, "rival", 15)
    assert due(claimed, "run", 6, 6) == grade.Expire(1, "run", 6)
    assert due(claimed, "run", 4, 6) == Lease("run", 1, 15)
    assert due(play(INVALID, at_ms=5), "rival", 4, 6) is None
    assert due(play(INVALID, at_ms=5), "rival", 5, 6) == grade.Claim(1, "rival", 5, 10, 6)
    assert isinstance(due(play(CLAIM, grade.Expire(1, "rival", 10)), "other", 0, 11), grade.Claim)
