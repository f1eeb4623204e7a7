"""The clock that an ordinary test moves by hand."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from statekeel.check.clock import Clock
from statekeel.core import Retry
from statekeel.host import connect
from statekeel.worker import Limit, RateLimited, Worker
from tests.work.machines import ORDER, Ask, Place, Quote, order_with

HOUR_MS = 3_600_000


def test_a_test_skips_a_day(url):
    clock = Clock()
    with connect(url, clock=clock) as db:
        orders = db.repository(ORDER)
        orders.execute("a", Place("tea"))
        worker = Worker(db, [ORDER], {Ask: lambda *_: Quote(5, clock() + 24 * HOUR_MS)})
        worker.run_until_idle()
        clock.advance(hours=23, minutes=59, seconds=59.999)
        assert (worker.run_until_idle().timers, orders.get("a").phase) == (0, "offered")
        clock.advance(1)
        assert (worker.run_until_idle().timers, orders.get("a").phase) == (1, "lapsed")
    with pytest.raises(ValueError, match="only advances"):
        clock.advance(days=-1)


@pytest.mark.parametrize("is_async", [False, True])
def test_a_backoff_is_skipped_and_a_timer_on_the_way_fires_on_time(is_async):
    machine, clock, times = order_with(retry=Retry(3, HOUR_MS, HOUR_MS)), Clock(0), []

    def down(request, attempt):
        times.append(clock())
        raise RateLimited(wait_ms=HOUR_MS) if len(times) == 1 else OSError("down")

    with connect("memory:", clock=clock) as db:
        orders = db.repository(machine)
        for name in "ab":
            orders.execute(name, Place("tea"))
        orders.execute("b", Quote(5, until_ms=1_234))
        worker = Worker(db, [machine], {Ask: down})
        asyncio.run(worker.run_until_idle_async()) if is_async else worker.run_until_idle()
        assert times == [0, HOUR_MS, 2 * HOUR_MS, 3 * HOUR_MS]
        assert (orders.get("a").phase, clock()) == ("failed", 3 * HOUR_MS)
        assert list(orders.history("b"))[-1].at_ms == 1_234


def test_rivals_wait_out_a_rate_together_and_skip_no_lease_of_a_running_handler():
    clock, calls = Clock(0), []

    def slow(request, attempt):
        began_ms = clock()
        time.sleep(0.02)
        calls.append((began_ms // HOUR_MS, clock() - began_ms, attempt.number))
        return Quote(5)

    with connect("memory:", clock=clock) as db, ThreadPoolExecutor() as threads:
        for name in "abc":
            db.repository(ORDER).execute(name, Place("tea"))
        worker = Worker(db, [ORDER], {Ask: slow}, limits={Ask: Limit(starts=1, per_ms=HOUR_MS)})
        runs = [threads.submit(worker.run_until_idle) for _ in range(2)]
        assert sum(run.result().jobs for run in runs) == 3
    assert calls == [(0, 0, 1), (1, 0, 1), (2, 0, 1)]
