import asyncio
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from attrs import evolve

from statekeel import rectification as r
from statekeel.check.clock import Clock
from statekeel.core import Retry
from statekeel.drivers import InputError
from statekeel.drivers.rectification import Rectifying, engine_handlers
from statekeel.host import connect
from statekeel.memory import MemoryStore
from statekeel.store import Append, Damaged, Record
from statekeel.worker import Worker
from tests.rectification.cases import PLACE, THREE, probe, scores, window


class Engine:
    def __init__(self, score=lambda request: scores(), refresh=lambda request: []):
        self.score, self.refresh = score, refresh


def opened(cases, *names):
    for name in names or ["case"]:
        cases.send(name, r.Open(window(), PLACE))
        assert cases.send(name, r.AddEvidence(THREE), wait=False) == r.Waiting("scoring", None)
    return cases


@pytest.fixture
def db(monkeypatch):
    monkeypatch.setattr("statekeel.rectification.work.BACKOFF", Retry(first_ms=5))
    with connect("memory:") as db:
        yield db


def raising(error):
    def call(request):
        raise error

    return call


BAD = {
    "raises": (raising(OSError("no route \ud800" + "x" * 9_999)), "OSError: no route ?x"),
    "exits": (raising(SystemExit(3)), "SystemExit: 3"),
    "hangs": (lambda request: asyncio.sleep(60), "timed out after 0.05 s"),
    "nothing": (lambda request: None, "the engine returned NoneType"),
    "endless": (lambda request: itertools.count(), "the engine returned count"),
    "strings": (lambda request: ["career:2015"], ""),
    "floats": (lambda request: scores(priors=(10.5,)), ""),
    "wrong size": (lambda request: scores(size=7), ""),
    "huge": (lambda request: [probe("a", {0}, frame="x" * (17 << 20))], ""),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_engine_never_leaves_a_case_stuck(db, fault):
    call, reason = BAD[fault]
    timeout_ms = 50 if fault == "hangs" else 60_000
    cases = opened(Rectifying(db, engine := Engine(call, call), timeout_ms=timeout_ms))
    shown = cases.advance("case")
    assert (shown.kind, cases.state("case").attempts) == ("engine_unavailable", 3)
    assert shown.reason.startswith(reason)
    assert 0 < len(shown.reason) <= 500
    engine.score = lambda request: scores()
    assert cases.send("case", r.Retry()).focus.topic == "invite:relocation"
    assert [a.result for a in cases.state("case").inference_state.refresh_attempts] == ["failed"]


def test_an_exception_that_cannot_be_printed_is_still_a_failure(db):
    class Unprintable(Exception):
        def __str__(self):
            raise RuntimeError

    cases = opened(Rectifying(db, Engine(raising(Unprintable()))))
    assert "Unprintable" in cases.advance("case").reason


@pytest.mark.parametrize("erased", [False, True])
def test_a_late_answer_about_another_window_is_not_taken(db, erased):
    def score(request):
        if request.window == window() and not erased:
            cases.send("case", r.ChangeWindow(evolve(window(), utc_offset_minutes=0)), wait=False)
        elif request.window == window():
            db.repository(r.MACHINE).erase("case")
            cases.send("case", r.Open(evolve(window(), utc_offset_minutes=0), PLACE))
            for command in (r.Stop(), r.Claim("rival", 10**6, db.now_ms())):
                cases.send("case", command, wait=False)
        return scores(priors=(10 if request.window == window() else 40,))

    cases = opened(Rectifying(db, Engine(score)))
    cases.advance("case")
    inference = cases.state("case").inference_state
    assert inference is None if erased else inference.candidates[0].prior == 40


def test_reading_never_calls_the_engine_and_never_writes(db):
    cases = opened(Rectifying(db, Engine(raising(AssertionError()))))
    assert (cases.view("case").kind, cases.view("other").kind) == ("collect_waiting", "unopened")
    assert len(list(db.follow())) == 2


def test_a_repeated_command_id_gives_today_s_view(db):
    cases = Rectifying(db, Engine())
    cases.send("case", r.Open(window(), PLACE))
    first, again = (cases.send("case", r.AddEvidence(THREE, 1), command_id="a") for _ in range(2))
    assert (again, len(cases.state("case").evidence)) == (first, 3)


def test_rival_sweeps_call_the_engine_once_for_each_request(url, open_again):
    calls, names = [], [f"case {n:02}" for n in range(30)]
    engine = Engine(
        lambda q: calls.append("score") or scores(), lambda q: calls.append("new") or []
    )
    rivals = [Rectifying(connect(open_again(url)), engine) for _ in range(4)]
    opened(rivals[0], *names)
    with ThreadPoolExecutor(4) as pool:
        moved = list(pool.map(lambda cases: cases.sweep(jobs=3), rivals))
    assert sorted(set().union(*moved)) == names
    assert (calls.count("score"), calls.count("new")) == (30, 30)
    assert {rivals[0].view(name).kind for name in names} == {"question"}


def test_a_sweep_runs_jobs_side_by_side(db):
    together = threading.Barrier(3, timeout=30)
    cases = opened(Rectifying(db, Engine(lambda q: together.wait() * 0 or scores())), *"abc")
    assert cases.sweep(jobs=3) == ["a", "b", "c"]
    assert {cases.state(name).attempts for name in "abc"} == {2}


def test_a_damaged_case_is_reported_after_the_others_are_swept():
    store = MemoryStore()
    store.append(
        [Append("rectification", "a", 0, 0, [Record(1, None, 0, 1, "scoring", b"{}", b"[1]", 1)])]
    )
    cases = opened(Rectifying(connect(store), Engine()), "b")
    with pytest.raises(Damaged, match="stream 'a'"):
        cases.sweep()
    assert cases.view("b").kind == "question"


def test_an_async_engine_runs_on_the_caller_s_loop_and_cancelling_gives_up_the_claim(db):
    async def main():
        loop, called = asyncio.get_running_loop(), asyncio.Event()

        async def score(request):
            assert asyncio.get_running_loop() is loop
            if not called.is_set():
                called.set()
                await asyncio.sleep(60)
            return scores([probe("a", {0})])

        cases = Rectifying(db, Engine(score))
        await cases.send_async("case", r.Open(window(), PLACE))
        sending = asyncio.create_task(cases.send_async("case", r.AddEvidence(THREE)))
        await called.wait()
        assert (await cases.advance_async("case")).deadline_ms > db.now_ms()
        sending.cancel()
        await asyncio.wait([sending])
        assert await cases.view_async("case") == r.Waiting("scoring", None)
        assert await cases.sweep_async() == ["case"]
        assert (await cases.send_async("case", r.Answer(1, "no"))).code == "stale_focus"
        return cases.state("case")

    state = asyncio.run(main())
    assert (state.focus.probe.semantic_key, state.failure) == ("a", None)


@pytest.mark.parametrize("by_worker", [False, True])
def test_an_outage_of_two_seconds_is_waited_out(by_worker):
    clock, calls = Clock(0), []

    def score(request):
        calls.append(request.at_ms)
        return scores([probe("a", {0})]) if request.at_ms > 2_000 else raising(OSError())(request)

    with connect("memory:", clock=clock) as db:
        cases = opened(Rectifying(db, engine := Engine(score)))
        if by_worker:
            Worker(db, [r.MACHINE], engine_handlers(engine)).run_until_idle()
        else:
            cases.advance("case")
        assert cases.view("case").focus.probe.semantic_key == "a"
    first, second, third = calls
    assert (second - first >= 1_000, third - second >= 2_000) == (True, True)


def test_a_plain_worker_finds_new_work_and_a_dead_worker_s(url, open_again):
    with connect(open_again(url), clock=Clock()) as db:
        cases = opened(Rectifying(db, engine := Engine()), "new", "left", "paused")
        cases.send("left", r.Claim("dead", 60_000, db.now_ms()), wait=False)
        cases.send("paused", r.Pause())
        summary = Worker(db, [r.MACHINE], engine_handlers(engine)).run_until_idle()
        assert (summary.jobs, [*summary.problems]) == (4, [])
        kinds = [cases.view(name).kind for name in ("new", "left", "paused")]
        assert kinds == ["question", "question", "paused"]


def test_mistakes_in_setting_up_are_named(db):
    with pytest.raises(InputError, match="score and refresh"):
        Rectifying(db, lambda request: None)
    with pytest.raises(InputError, match="timeout_ms"):
        Rectifying(db, Engine(), timeout_ms=0.5)
    with pytest.raises(InputError, match="jobs"):
        Rectifying(db, Engine()).sweep(jobs=0)
