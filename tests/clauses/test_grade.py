"""Each clause of each of the grade machine's properties can decide its verdict."""

import pytest
from attrs import evolve

from statekeel import grade as g
from statekeel.core import Lease
from statekeel.grade import invariants as rules
from statekeel.grade.state import Failure, Round
from tests.clauses.judging import holds, steps_from

A, B = g.Source("a"), g.Source("b")
TWO = g.Pipeline((g.StageSpec("draft"), g.StageSpec("review", g.Gate("pass"))))
OTHER = g.Pipeline((g.StageSpec("only"),))
GOOD, POOR = g.Grade("pass", 100, (100,), ()), g.Grade("fail", 0, (0,), ())
LEASE, FAILURE = Lease("run", 1, 10), Failure("error", "It broke.", 0)
READY = g.State("ready", Round(1, A, TWO), stage_total=2)
HALF = evolve(READY, stage_completed=1, grades=(GOOD,))
CLOSED = evolve(HALF, grades=(POOR,))
CLAIM, IMPORT = g.Claim(1, "run", 0, 10, 0), g.Import(A, TWO, True, 1, None, 2, 0, 0)
REPORT, FAIL = g.Report(1, A, (), 9), g.Fail(1, A, "error", "", 9)
step = steps_from(READY)
PASSED = step(REPORT, g.StagePassed(1, GOOD), after=HALF)


def start(stage):
    return step(CLAIM, g.StageStarted(stage, LEASE, 0))


def test_a_passed_stage_starts_again_only_in_a_round_that_was_asked_for():
    rule = rules.retry_never_reruns_completed_stage
    assert holds(rule, start(1))
    assert holds(rule, PASSED, start(2))
    assert not holds(rule, PASSED, start(1))
    assert not holds(rule, step(IMPORT, g.ProgressImported(1, 0, None, 0)), start(1))
    for asking in (g.Begin(B, TWO), g.Begin(A, TWO, "again"), evolve(IMPORT, source=B)):
        assert holds(rule, PASSED, step(asking), start(1))
    regraded = evolve(READY, regrades=("again",))
    for repeat in (g.Begin(A, TWO), g.Begin(A, TWO, "again"), IMPORT):
        assert not holds(rule, PASSED, step(repeat, before=regraded), start(1))


def test_stages_run_in_order():
    assert [holds(rules.stages_run_in_order, start(n)) for n in (0, 1, 2)] == [False, True, False]
    failing = [step(FAIL, after=evolve(READY, stage_failed=n)) for n in (1, 2)]
    assert [holds(rules.stages_run_in_order, each) for each in failing] == [True, False]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, True),
        ({"phase": "complete"}, False),
        ({"phase": "running", "lease": LEASE}, True),
        ({"phase": "running"}, False),
        ({"lease": LEASE}, False),
        ({"phase": "exhausted", "consecutive_failures": 3}, True),
        ({"phase": "exhausted", "consecutive_failures": 2}, False),
        ({"phase": "failed", "consecutive_failures": 3}, False),
    ],
)
def test_an_unfinished_round_is_never_forgotten(change, expected):
    assert rules.unfinished_is_never_forgotten.holds(evolve(HALF, **change)) is expected


def test_a_closed_gate_is_what_lets_a_round_end_early():
    assert rules.provisional_is_never_final.holds(evolve(CLOSED, phase="complete"))
    assert not rules.provisional_is_never_final.holds(evolve(HALF, phase="complete"))
    assert not rules.provisional_is_never_final.holds(g.State("complete"))
    assert holds(rules.closed_gate_stays_closed, step(CLAIM, before=HALF))
    assert not holds(rules.closed_gate_stays_closed, step(CLAIM, before=CLOSED))


def test_failures_stop_at_the_cap_and_a_rate_limit_is_not_one():
    twice, thrice = (evolve(READY, consecutive_failures=count) for count in (2, 3))
    assert holds(rules.failures_are_capped, step(CLAIM, before=twice))
    assert not holds(rules.failures_are_capped, step(CLAIM, before=thrice))
    release = step(g.Release(1, "rate_limited"), before=twice, after=thrice)
    assert not holds(rules.rate_limit_is_not_failure, release)


@pytest.mark.parametrize("result", [REPORT, FAIL])
def test_only_the_current_attempt_reports(result):
    rule, failed = rules.only_current_attempt_reports, g.StageFailed(1, FAILURE)
    reported, late = step(result, failed), step(evolve(result, at_ms=10), failed)
    assert holds(rule, start(1), reported)
    assert holds(rule, step(result))
    assert not holds(rule, reported)
    assert not holds(rule, start(1), reported, reported)
    assert not holds(rule, start(1), step(evolve(result, token=2), failed))
    assert not holds(rule, start(1), late)
    assert holds(rule, start(1), step(g.Renew(1, 9, 9), g.LeaseRenewed(Lease("run", 1, 18))), late)
    for ending in (failed, g.StageAbandoned(1, "interrupted"), g.RoundStarted(READY.round, None)):
        assert not holds(rule, start(1), step(g.Reset(), ending), reported)


def test_every_grade_is_of_the_content_and_pipeline_last_asked_for():
    rule, begun = rules.grade_matches_content, step(g.Begin(A, TWO))
    assert holds(rule, step(REPORT))
    assert holds(rule, begun, PASSED, step(g.Begin(B, TWO)))
    assert not holds(rule, begun, step(evolve(REPORT, source=B), after=HALF))
    for asking in (g.Begin(B, TWO), g.Begin(A, OTHER), evolve(IMPORT, source=B)):
        assert not holds(rule, begun, PASSED, step(asking, before=HALF))
    whole = evolve(HALF, grades=(GOOD, GOOD))
    assert not holds(rule, begun, PASSED, step(evolve(REPORT, source=B), after=whole))
