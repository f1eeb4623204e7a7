"""The engine's work as a worker sees it, with no store and no worker."""

from statekeel import rectification as r
from statekeel.core.agenda import Agenda
from statekeel.core.attempts import Moment
from statekeel.core.due import Failed, Released
from statekeel.rectification.work import engine_work
from tests.rectification.cases import Case, probe, scores

DOWN = Failed("error", "Down.")


def at(at_ms):
    return Moment(at_ms, "")


def work(agenda):
    return agenda.work("engine", at(0))


def scoring():
    return Agenda.of(r.MACHINE, Case().tell().state, {})


def claimed(agenda, at_ms=0):
    return agenda.make(work(agenda).claim("w", 60_000, at_ms), at(at_ms)).agenda


def ended(agenda, ending, at_ms=0):
    agenda = claimed(agenda, at_ms)
    return agenda.conclude(work(agenda), ending, at(at_ms)).agenda


def test_only_the_engine_s_work_is_due():
    assert list(engine_work(Case().state)) == []
    assert (scoring().wake(), work(scoring()).progress().kind) == ((0, True), r.ScoreRequest)


def test_a_lease_outlasts_the_time_out_and_is_never_renewed():
    running = claimed(scoring(), 10)
    assert (work(running).timeout_ms, running.wake()) == (60_000, (65_010, True))
    assert work(running).request() == r.ScoreRequest(r.request(running.state))
    assert running.renew(work(running), 60_000, at(20)).events == ()


def test_scoring_waits_twice_as_long_after_each_failure():
    once = ended(scoring(), DOWN, 100)
    assert 1_100 <= once.wake()[0] <= 1_350
    assert (work(once).progress().failures, work(once).progress().error) == (1, "Down.")
    twice = ended(once, DOWN, 2_000)
    assert 4_000 <= twice.wake()[0] <= 4_500
    assert next(engine_work(twice.state, backs_off=False)).progress().ready_ms == 0
    thrice = ended(twice, DOWN, 5_000)
    assert (thrice.state.phase, thrice.due) == ("engine_unavailable", {})


def test_there_is_no_wait_after_a_lost_lease_or_a_release():
    running = claimed(scoring())
    lost = running.lapse(work(running), at(65_000)).agenda
    released = ended(scoring(), Released("interrupted"))
    assert [(a.wake()[0], a.state.consecutive_failures) for a in (lost, released)] == [
        (0, 1),
        (0, 0),
    ]


def test_a_refresh_follows_at_once_and_is_never_tried_again():
    refreshing = ended(ended(scoring(), DOWN), r.ReportScores(0, scores(), 0), 2_000)
    assert (refreshing.wake()[0], type(work(claimed(refreshing)).request())) == (
        0,
        r.RefreshRequest,
    )
    assert ended(refreshing, DOWN).due == {}
    asking = ended(refreshing, r.ReportProbes(0, (probe("a", {0}),), 0))
    assert asking.state.focus.probe.semantic_key == "a"


def test_work_that_was_claimed_before_a_pause_can_end_but_never_expires():
    paused = claimed(scoring()).make(r.Pause(), at(1)).agenda
    assert paused.wake() == (None, False)
    scored = paused.conclude(work(paused), r.ReportScores(0, scores(), 0), at(2)).agenda
    assert (scored.state.phase, scored.state.stale, scored.due) == ("paused", False, {})
