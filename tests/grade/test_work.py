"""A document's next stage as a worker sees it, with no store and no worker."""

import pytest
from attrs import evolve

from statekeel import grade as g
from statekeel.core import Lease, step
from statekeel.core.agenda import Agenda
from statekeel.core.attempts import Moment
from statekeel.core.due import Failed, Released
from statekeel.grade.work import NextStage, Reading, Terms, is_rival_alive, opening

PIPELINE = g.Pipeline((g.StageSpec("draft"), g.StageSpec("expert")))
READING = Reading("text", [{}, {}], g.Source("a"))
BEGIN = g.Begin(READING.source, PIPELINE)
TERMS = Terms("run", 100, PIPELINE, max_failures=3, timeouts_ms=(7, 8))
GRADE = g.Report(0, None, (g.Viewpoint("clarity", 4),), 0)
READY = step(g.MACHINE, g.State(), BEGIN).state


def stage(state, terms=TERMS, reading=READING, may_start=True, lost=None):
    return NextStage(state, terms, reading, may_start, lost)


def claimed(state=READY):
    return step(g.MACHINE, state, stage(state).claim("run", 50, 100)).state


def agenda(work):
    return Agenda.given(g.MACHINE, work.state, [work])


def ended(ending, at_ms=110, reading=READING):
    work = stage(claimed(), reading=reading)
    return agenda(work).conclude(work, ending, Moment(at_ms, ""))


def test_a_document_is_opened_with_its_round_and_then_its_cap():
    assert opening(g.State(), BEGIN, 5) == BEGIN
    assert opening(READY, BEGIN, 5) == g.SetCap(5)
    assert opening(READY, BEGIN, READY.max_failures) is None


def test_only_a_lease_that_changes_shows_that_a_rival_is_alive():
    lease = Lease("rival", 1, 10)
    assert is_rival_alive(lease, evolve(lease, expires_ms=20))
    assert not is_rival_alive(lease, lease)
    assert not is_rival_alive(None, lease)


def test_each_stage_has_its_own_request_and_time_out():
    first, second = stage(claimed()), stage(claimed(ended(GRADE).agenda.state))
    assert agenda(first).work("stage", Moment(0, "")) is first
    assert [(w.request().index, w.timeout_ms) for w in (first, second)] == [(0, 7), (1, 8)]


@pytest.mark.parametrize(
    "change",
    [
        {"may_start": False},
        {"reading": None},
        {"reading": evolve(READING, source=g.Source("edited"))},
        {"terms": evolve(TERMS, pipeline=g.Pipeline((g.StageSpec("other"),)))},
    ],
)
def test_a_stage_starts_only_for_the_round_that_the_run_has_just_read(change):
    assert agenda(stage(READY)).wake() == (0, True)
    assert agenda(stage(READY, **change)).wake() == (None, False)


@pytest.mark.parametrize(("kind", "refusal"), [("invalid_output", "No level."), ("error", None)])
def test_a_failure_waits_for_a_later_run_which_is_told_of_a_refusal(kind, refusal):
    failed = ended(Failed(kind, "No level.")).agenda.state
    assert stage(failed).progress().ready_ms is None
    later = stage(failed, evolve(TERMS, began_ms=200))
    assert (later.progress().ready_ms, later.request().refusal) == (0, refusal)


def test_a_release_or_an_edit_costs_no_failure():
    for move, cause in [
        (ended(Released("rate_limited")), "rate_limited"),
        (ended(GRADE, reading=None), "content_changed"),
    ]:
        assert (move.events[0].cause, move.agenda.state.consecutive_failures) == (cause, 0)


def test_a_lease_is_waited_out_unless_it_is_the_run_s_own_leftover():
    state = claimed()
    assert stage(state).progress().ready_ms == 150
    leftover = stage(state, lost=state.lease)
    assert leftover.progress().ready_ms == 0
    assert agenda(leftover).lapse(leftover, Moment(101, "")).events[0].failure.kind == "lease_lost"


def test_a_holder_who_is_too_late_changes_nothing():
    work = stage(claimed())
    assert agenda(work).renew(work, 50, Moment(149, "")).agenda.state.lease.expires_ms == 199
    late = [agenda(work).renew(work, 50, Moment(150, "")), ended(GRADE, 150)]
    assert [(move.events, move.failed.reason) for move in late] == [
        ((), "the worker lost its lease")
    ] * 2
