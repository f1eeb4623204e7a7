"""The worker's promises, on real threads and event loops."""

import asyncio
import threading
import time
from collections import Counter
from http.client import IncompleteRead
from json import JSONDecodeError

import pytest
from attrs import evolve
from httpx import RemoteProtocolError

from statekeel.check import audit
from statekeel.core import Job, Retry, Send, Timer
from statekeel.drivers import InputError
from statekeel.host import aio, connect
from statekeel.host.verifying import verify
from statekeel.store import UnknownOutcome
from statekeel.worker import DontRetry, InDoubt, Limit, RateLimited, Worker
from tests.work.conftest import eventually, serving
from tests.work.machines import (
    ORDER,
    STOCK,
    Ask,
    Go,
    Note,
    Place,
    Quote,
    Reserve,
    give_up,
    order_with,
)

QUICK = order_with(retry=Retry(3, first_ms=1))


def place(db, machine=ORDER, count=1):
    names = [f"o{number}" for number in range(count)]
    db.atomically(lambda batch: [batch.execute(machine, name, Place(name)) for name in names])
    return db.repository(machine)


def phases(orders):
    return Counter(phase for _, phase in orders.streams())


def quote(request, attempt):
    return Quote(5)


def test_a_handler_reads_the_clock_that_timers_go_by(memory, clock):
    place(memory)
    readings = []

    def slow_quote(request, attempt):
        clock.ahead_ms = 20_000
        readings.extend([clock(), attempt.now_ms(), clock()])
        return Quote(5)

    Worker(memory, [ORDER], {Ask: slow_quote}).run_until_idle()
    assert readings[0] <= readings[1] <= readings[2]


def test_a_result_of_the_wrong_type_is_the_handler_s_fault_even_if_the_machine_breaks_on_it(memory):
    orders = place(memory, QUICK)
    problems = Worker(memory, [QUICK], {Ask: lambda *_: Quote("5")}).run_until_idle().problems
    assert [(each.kind, "price" in each.reason) for each in problems] == [("failed", True)] * 3
    assert orders.get("o0").phase == "failed"


def test_a_job_then_a_send_run_with_no_worker_there_at_the_time(db):
    orders, calls = place(db, count=3), []
    worker = Worker(db, [ORDER, STOCK], {Ask: lambda *call: calls.append(call) or Quote(60)})
    assert worker.run_until_idle().jobs == 3
    assert sorted(request.item for request, _ in calls) == ["o0", "o1", "o2"]
    assert len({attempt.key for _, attempt in calls}) == 3
    db.repository(STOCK).execute("o1", Reserve(50))
    for name in ("o0", "o1"):
        orders.execute(name, Go("reserving"))
    assert worker.run_until_idle().sends == 2
    assert dict(orders.streams()) == {"o0": "done", "o1": "failed", "o2": "offered"}
    assert [db.repository(STOCK).get(name).held for name in ("o0", "o1")] == [60, 50]
    assert (worker.run_until_idle().jobs, len(calls)) == (0, 3)
    assert [type(commit.command) for commit in orders.history("o2")] == [Place, Quote]
    statuses = [change.job.status for change in orders.attempts("o2")]
    assert statuses == ["waiting", "running", "done"]
    assert all(orders.decode(each) for each in db.follow() if each.machine == "order")
    assert not [each for each in verify(db._store, [ORDER, STOCK]) if each.problem]
    assert not [each for each in audit(ORDER, db) if each.name]


def test_a_timer_never_fires_early_and_fires_once_after_downtime(db, clock):
    orders = place(db, count=2)
    for name in ("o0", "o1"):
        orders.execute(name, Quote(5, until_ms=clock() + 3_600_000))
    worker = Worker(db, [ORDER])
    assert worker.run_until_idle().timers == 0
    orders.execute("o1", Go("cancelled"))
    clock.ahead_ms = 10**9
    assert [worker.run_until_idle().timers for _ in range(2)] == [1, 0]
    assert dict(orders.streams()) == {"o0": "lapsed", "o1": "cancelled"}


def test_a_serving_worker_finds_new_work_and_wakes_for_its_timer(db, clock):
    orders = db.repository(ORDER)
    with serving(Worker(db, [ORDER], {Ask: lambda *_: Quote(5, clock() + 30)})):
        orders.execute("a", Place("tea"))
        eventually(lambda: orders.get("a").phase == "lapsed")
    assert list(orders.history("a"))[-1].at_ms >= orders.get("a").until_ms


class ReadTimeout(Exception):
    pass


def wrapped():
    error = RuntimeError("the call failed")
    error.__cause__ = ReadTimeout()
    return error


@pytest.mark.parametrize(
    ("ending", "calls", "reason", "in_doubt"),
    [
        (ValueError("down"), 3, "ValueError: down", False),
        (DontRetry("no such item"), 1, "no such item", False),
        (InDoubt("no receipt"), 3, "no receipt", True),
        (wrapped(), 3, "the call failed", True),
        (RemoteProtocolError("Server disconnected"), 3, "Server disconnected", True),
        (IncompleteRead(b"{"), 3, "IncompleteRead", True),
        (JSONDecodeError("half a reply", "{", 1), 3, "half a reply", True),
        (ConnectionRefusedError("nobody there"), 3, "nobody there", False),
        (SystemExit(1), 3, "SystemExit", True),
        (ValueError("at https://me:hunter2@host/"), 3, "https://***@host/", False),
        (None, 3, "NoneType is not a command of order", True),
        (Reserve(1), 3, "Reserve is not a command of order", True),
        (Quote(0), 3, "nothing is free", True),
        (Quote(2**60), 3, "invalid command", True),
    ],
)
def test_retries_end_under_one_key_and_say_why(memory, ending, calls, reason, in_doubt):
    orders, attempts = place(memory, QUICK), []

    def handler(request, attempt):
        attempts.append(attempt)
        if isinstance(ending, BaseException):
            raise ending
        return ending

    problems = Worker(memory, [QUICK], {Ask: handler}).run_until_idle().problems
    order = orders.get("o0")
    assert (order.phase, reason in order.note, order.in_doubt) == ("failed", True, in_doubt)
    assert [attempt.number for attempt in attempts] == [1, 2, 3][:calls]
    assert len({attempt.key for attempt in attempts}) == 1
    assert [str(problem).split(":")[0] for problem in problems] == [
        "order stream 'o0', key 'quote'"
    ] * calls


@pytest.mark.parametrize("is_async", [False, True])
def test_a_handler_that_hangs_is_timed_out_and_its_result_ignored(memory, is_async):
    machine = order_with(retry=Retry(2, first_ms=1), timeout_ms=20)
    orders = place(memory, machine)

    def hang(request, attempt):
        attempt.cancelled.wait()
        return Quote(5)

    async def hang_async(request, attempt):
        await asyncio.Event().wait()

    Worker(memory, [machine], {Ask: hang_async if is_async else hang}).run_until_idle()
    order = orders.get("o0")
    assert (order.phase, order.note, order.in_doubt) == ("failed", "timed out after 0.02 s", True)


@pytest.mark.parametrize("way", ["returns", "erased"])
def test_a_job_that_stopped_being_due_even_briefly_is_cancelled(db, way):
    orders, attempts = place(db), []

    def handler(request, attempt):
        attempts.append(attempt)
        if len(attempts) > 1:
            return Quote(2)
        if way == "erased":
            orders.erase("o0")
            place(db)
        else:
            db.atomically(
                lambda b: [b.execute(ORDER, "o0", each) for each in (Go("new"), Place("o0"))]
            )
        assert attempt.cancelled.wait(30)
        return Quote(1)

    summary = Worker(db, [ORDER], {Ask: handler}, concurrency=1).run_until_idle()
    assert (orders.get("o0").price, summary.jobs, summary.problems) == (2, 1, ())
    assert attempts[0].key != attempts[1].key


def test_a_long_job_keeps_its_lease_while_a_rival_waits(memory, clock):
    orders, calls = place(memory), []

    def slow(request, attempt):
        calls.append(attempt)
        for _ in range(3):
            (before,) = orders.due("o0")
            clock.ahead_ms += 12_000
            eventually(lambda: next(orders.due("o0")).next_ms > before.next_ms)  # noqa: B023
        return Quote(5)

    with serving(Worker(memory, [ORDER], {Ask: slow})):
        eventually(lambda: calls)
        assert Worker(memory, [ORDER], {Ask: slow}).run_until_idle().jobs == 0
        assert (orders.get("o0").phase, len(calls)) == ("offered", 1)


def test_limits_hold_across_workers(db):
    orders, running, peak, lock = place(db, count=24), set(), [], threading.Lock()

    def handler(request, attempt):
        with lock:
            running.add(attempt)
            peak.append(len(running))
        time.sleep(0.003)
        running.remove(attempt)
        return Quote(5)

    limits = {Ask: Limit(at_once=3)}
    with serving(*(Worker(db, [ORDER], {Ask: handler}, limits=limits) for _ in range(3))):
        eventually(lambda: phases(orders) == {"offered": 24})
    assert (len(peak), max(peak) <= 3) == (24, True)


def test_a_rate_holds_across_workers_and_delays_no_timer(memory, clock):
    orders, limits = place(memory, count=5), {Ask: Limit(starts=2, per_ms=3_600_000)}
    with serving(*(Worker(memory, [ORDER], {Ask: quote}, limits=limits) for _ in range(2))):
        eventually(lambda: phases(orders)["offered"] == 2)
        memory.atomically(lambda b: [b.execute(ORDER, "t", c) for c in (Place("t"), Quote(1, 0))])
        eventually(lambda: orders.get("t").phase == "lapsed")
        assert phases(orders)["offered"] == 2
        clock.ahead_ms += 3_700_000
        eventually(lambda: phases(orders)["offered"] == 4)


def test_a_rate_limit_costs_no_attempt_and_holds_back_its_kind(memory, clock):
    machine = order_with(retry=Retry(1))
    orders, times = place(memory, machine, 3), []

    def handler(request, attempt):
        times.append(clock())
        if len(times) == 1:
            raise RateLimited(wait_ms=60)
        return Quote(attempt.number)

    assert Worker(memory, [machine], {Ask: handler}, concurrency=1).run_until_idle().problems == ()
    assert [state.price for _, state in orders.states()] == [1, 1, 1]
    assert times[1] >= times[0] + 60


@pytest.mark.parametrize("retried", ["o0", "o1"])
def test_a_rate_limit_shows_in_what_is_due_and_a_retry_ends_it(db, clock, retried):
    orders, calls = place(db, ORDER, 3), []

    def handler(request, attempt):
        calls.append(attempt.stream)
        if len(calls) == 1:
            raise RateLimited(wait_ms=3_600_000)
        return Quote(5)

    with serving(Worker(db, [ORDER], {Ask: handler}, concurrency=1)):
        eventually(lambda: [each.status for each in orders.due()] == ["rate_limited"] * 3)
        assert {each.error for each in orders.due()} == {"a handler of Ask raised RateLimited"}
        assert all(each.next_ms > clock() + 3_000_000 for each in orders.due())
        assert (calls, [*orders.due(overdue=True)]) == (["o0"], [])
        assert orders.retry(retried)
        eventually(lambda: {*calls[1:]} == {retried, "o1", "o2"})


BAD_DUES = {
    "ZeroDivisionError": lambda: 1 / 0,
    "two things are due under the key 'k'": lambda: [Timer("k", 0, Go("done"))] * 2,
    "'k' was rejected as free": lambda: [Timer("k", 0, Quote(0))],
    "'k' is still due": lambda: [Timer("k", 0, Note("again"))],
    "price_is_not_negative": lambda: [Timer("k", 0, Quote(-1))],
    "rejected as free": lambda: [Send("k", STOCK, "tea", Reserve(1), replied=lambda _: Quote(0))],
}


@pytest.mark.parametrize("cause", BAD_DUES)
def test_a_bad_stream_is_set_aside_for_ever_longer_and_holds_up_no_other(memory, clock, cause):
    machine = evolve(ORDER, due=lambda o: BAD_DUES[cause]() if o.item == "o1" else ORDER.due(o))
    orders, waits = place(memory, machine, 3), []
    worker = Worker(memory, [machine], {Ask: quote})
    for _ in range(3):
        (problem,) = worker.run_until_idle().problems
        (pending,) = orders.due(overdue=True)
        assert (problem.kind, problem.stream, cause in str(problem)) == ("set_aside", "o1", True)
        assert (pending.status, pending.stream, cause in pending.error) == ("set_aside", "o1", True)
        waits.append(pending.next_ms - clock())
        clock.ahead_ms += waits[-1] + 1
    assert waits[2] > 2 * waits[0]
    assert phases(orders) == {"offered": 2, "quoting": 1}
    assert (orders.load("o1")[1], memory.repository(STOCK).load("tea")[1]) == (1, 0)
    assert Worker(memory, [ORDER], {Ask: quote}).run_until_idle().jobs == 1  # The mend is deployed.


def test_work_is_left_for_a_worker_with_the_handler_or_the_newer_code(db):
    newer = evolve(ORDER, revision=2)
    orders = place(db, count=2)
    db.repository(newer).execute("o1", Note("hello"))
    problems = Worker(db, [ORDER]).run_until_idle().problems
    assert {(p.kind, p.stream, p.key) for p in problems} == {
        ("no_handler", "o0", "quote"),
        ("newer_code", "o1", None),
    }
    assert orders.load("o0")[1] == 1
    assert Worker(db, [newer], {Ask: quote}).run_until_idle().jobs == 2


def test_a_deploy_reaches_sleeping_streams(db, clock):
    def shorter(order):
        if order.phase == "offered":
            yield Timer("lapse", clock() // 10**9 * 10**9, Go("lapsed"))

    never = evolve(ORDER, due=None)
    for machine, name in ((ORDER, "far off"), (never, "no timer")):
        db.atomically(lambda b: [b.execute(machine, name, c) for c in (Place(""), Quote(5))])  # noqa: B023
    newer = evolve(ORDER, due=shorter)
    assert len(list(db.repository(newer).due(overdue=True))) == 2
    assert Worker(db, [newer]).run_until_idle().timers == 2


def test_stopping_lets_handlers_finish_and_releases_the_rest_at_no_cost(memory):
    machine = order_with(retry=Retry(1))
    orders, started, stopped = place(memory, machine, 3), [], threading.Event()

    def handler(request, attempt):
        started.append(attempt)
        (stopped if attempt is started[0] else attempt.cancelled).wait()
        return Quote(5)

    worker = Worker(memory, [machine], {Ask: handler}, concurrency=2, grace_ms=60_000)
    with serving(worker):
        eventually(lambda: len(started) == 2)
        worker.stop()
        stopped.set()
        eventually(lambda: phases(orders)["offered"] == 1)
        worker._grace_ms = 0
    assert [(each.status, each.attempt) for each in orders.due()].count(("waiting", 1)) == 2
    seen = []
    Worker(memory, [machine], {Ask: lambda _, at: seen.append(at) or Quote(5)}).run_until_idle()
    assert {at.key for at in seen if at.in_doubt} == {started[1].key}


@pytest.mark.parametrize("lands", [False, True])
def test_a_commit_with_an_unknown_outcome_costs_nothing(memory, monkeypatch, lands):
    orders, calls, append, failing = place(memory), [], memory._store.append, [True, False, True]

    def doubtful(batch):
        fails = failing and failing.pop()
        if lands or not fails:
            append(batch)
        if fails:
            raise UnknownOutcome("the connection was cut")

    monkeypatch.setattr(memory._store, "append", doubtful)
    Worker(
        memory, [ORDER], {Ask: lambda _, at: calls.append(at.number) or Quote(5)}
    ).run_until_idle()
    assert (orders.get("o0").phase, calls) == ("offered", [1])


def test_a_worker_can_be_limited_to_given_streams(db):
    orders, worker = place(db, count=4), Worker(db, [ORDER, STOCK], {Ask: quote})
    assert worker.run_until_idle(["o1", (ORDER, "o2"), "absent"]).jobs == 2
    assert [name for name, _ in orders.streams("offered")] == ["o1", "o2"]


def test_one_stream_runs_many_jobs_at_once_and_keeps_them_through_a_snapshot(url):
    def due(order):
        for key in {"a", "b", "c"} - set(order.note):
            yield Job(key, Ask(key), gave_up=give_up)

    machine, together = evolve(ORDER, due=due), threading.Barrier(3)
    with connect(url, cache_size=0) as db:
        orders, turn = place(db, machine), threading.Lock()

        def handler(request, attempt):
            together.wait(30)
            with turn:
                orders.save_snapshot("o0")
                assert {each.status for each in orders.due("o0")} == {"running"}
                orders.execute("o0", Note(orders.get("o0").note + request.item))

        assert Worker(db, [machine], {Ask: handler}).run_until_idle().problems == ()
        assert sorted(orders.get("o0").note) == ["a", "b", "c"]


def test_thousands_of_async_jobs_are_under_way_on_the_caller_s_loop():
    async def main():
        async with aio.connect("memory:") as db:
            place(db.blocking, count=2_000)
            together, threads = asyncio.Barrier(2_000), set()

            async def handler(request, attempt):
                threads.add(threading.current_thread())
                await together.wait()
                return Quote(5)

            worker = Worker(db, [ORDER], {Ask: handler}, concurrency=2_000)
            return (await worker.run_until_idle_async()).jobs, threads

    assert asyncio.run(main()) == (2_000, {threading.current_thread()})


def test_cancelling_an_async_worker_releases_its_claims(memory):
    orders = place(memory)

    async def main():
        started = asyncio.Event()

        async def hang():
            started.set()
            await asyncio.Event().wait()

        task = asyncio.create_task(Worker(memory, [ORDER], {Ask: lambda *_: hang()}).serve_async())
        await started.wait()
        task.cancel()
        await asyncio.wait([task])
        return len(asyncio.all_tasks())

    assert asyncio.run(main()) == 1
    assert [(each.status, each.attempt) for each in orders.due()] == [("waiting", 1)]


def test_an_operator_sees_a_job_s_error_and_retries_it_or_gives_it_up(db):
    machine = order_with(retry=Retry(3, first_ms=3_600_000))
    orders, is_down = place(db, machine, 2), True

    def handler(request, attempt):
        return 1 / 0 if is_down else Quote(5)

    with serving(Worker(db, [machine], {Ask: handler})):
        eventually(lambda: [each.status for each in orders.due()] == ["retrying"] * 2)
        (job,) = orders.due("o0")
        assert (job.key, job.what, job.attempt) == ("quote", "Ask", 2)
        assert (job.since_ms, "Zero" in job.error) == (next(orders.history("o0")).at_ms, True)
        assert list(orders.due(overdue=True)) == []
        is_down = False
        assert [orders.retry("o0", key) for key in ("other", "quote")] == [False, True]
        assert [orders.give_up("o1", "quote", "enough") for _ in range(2)] == [True, False]
        eventually(lambda: orders.get("o0").phase == "offered")
    assert (orders.get("o1").phase, orders.get("o1").note) == ("failed", "enough")


@pytest.mark.parametrize(
    "make",
    [
        lambda db: Worker(db, ORDER),
        lambda db: Worker(db, [ORDER, QUICK]),
        lambda db: Worker(db, [ORDER], {"Ask": quote}),
        lambda db: Worker(db, [ORDER], concurrency=0),
        lambda db: Worker(db, [ORDER], limits={Ask: 3}),
        lambda db: Worker(db, [ORDER]).run_until_idle("o0"),
        lambda db: Worker(db, [ORDER]).run_until_idle([(STOCK, "o0")]),
    ],
)
def test_a_mistake_in_the_arguments_is_refused(memory, make):
    with pytest.raises(InputError):
        make(memory)
