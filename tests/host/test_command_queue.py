"""Commands that are decided and stored together, for threads and for asyncio."""

import asyncio
import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar

import psycopg
import pytest
from attrs import evolve

from statekeel.check.notebook import NOTEBOOK, Write, Written
from statekeel.core import Rejected
from statekeel.host import aio, connect
from statekeel.store import Busy, InvalidValue, UnknownOutcome, waiting
from tests.host.test_group_commit import Gated
from tests.samples import wait_until

CALLER = ContextVar("caller", default="")


def decide(notebook, command):
    if command.text in ("error", "exit"):
        raise ValueError if command.text == "error" else SystemExit
    if command.text == "refuse":
        return Rejected("refused", "not this line")
    return [Written(command.text)]


TOUCHY = evolve(NOTEBOOK, table=[evolve(NOTEBOOK.table[0], decide=decide), *NOTEBOOK.table[1:]])


def as_a_group(store, calls, meanwhile=lambda tasks: None, **options):
    """What each of `calls` returns or raises, when all wait behind one commit."""

    async def main():
        async def execute(name, *arguments, **more):
            CALLER.set(name)
            try:
                return await notebooks.execute(name, *arguments, **more)
            except (Exception, SystemExit) as error:
                return type(error)

        async with aio.connect(store, **options) as db:
            notebooks = db.repository(TOUCHY)
            first = asyncio.create_task(execute("first", Write("x")))
            await asyncio.to_thread(wait_until, lambda: store.sizes)
            tasks = [asyncio.create_task(execute(s, Write(line), **o)) for s, line, o in calls]
            await asyncio.sleep(0)
            meanwhile(tasks)
            store.proceed.set()
            await first
            ended = await asyncio.gather(*tasks, return_exceptions=True)
        return [getattr(each, "version", each) for each in ended]

    return asyncio.run(main())


def test_commands_on_one_stream_land_in_order_in_one_commit():
    store = Gated()
    assert as_a_group(store, [(name, "x", {}) for name in "abaab"]) == [1, 1, 2, 3, 2]
    assert store.sizes == [1, 2]


def test_one_caller_s_rejection_or_error_touches_no_other():
    bad = [
        ("a", "refuse", {}),
        ("a", "error", {}),
        ("a", "exit", {}),
        ("a", "x", {"attachments": {"key": bytes(2**24 + 1)}}),
        ("a", "x", {"attachments": {"key": "text"}}),
        ("a", "x", {"attachments": {5: b""}}),
        ("", "x", {}),
    ]
    ended = as_a_group(Gated(), [each for call in bad for each in (call, ("a", "x", {}))])
    assert ended[1::2] == [1, 2, 3, 4, 5, 6, 7]
    assert ended[0].code == "refused"
    assert ended[2::2] == [ValueError, SystemExit, *[InvalidValue] * 4]


def test_a_cancelled_caller_s_command_goes_on():
    store = Gated()
    ended = as_a_group(store, [("a", "x", {})] * 3, lambda tasks: tasks[1].cancel())
    assert (ended[0], type(ended[1]), ended[2]) == (1, asyncio.CancelledError, 3)


def test_a_cancelled_caller_s_batch_goes_on_although_it_has_no_thread_yet(monkeypatch):
    async def main():
        async with aio.connect(store) as db:
            batches = [db.atomically(lambda b: b.execute(TOUCHY, "a", Write("x"))) for _ in "12"]
            tasks = [asyncio.create_task(each) for each in batches]
            await asyncio.sleep(0)
            tasks[1].cancel()
            await asyncio.wait(tasks[1:])
            store.proceed.set()

    monkeypatch.setattr(aio, "_THREADS", 1)
    monkeypatch.setattr(store := Gated(), "close", lambda: None)
    asyncio.run(main())
    assert connect(store).repository(TOUCHY).load("a")[1] == 2


def test_each_caller_keeps_its_context_and_its_own_count_of_conflicts():
    def write_behind_its_back(tasks):
        store.proceed.wait = lambda _: threading.current_thread() is main or gate(30)
        connect(store).repository(TOUCHY).execute("d", Write("rival"))

    store, seen, main = Gated(), {}, threading.current_thread()
    gate = store.proceed.wait
    calls = [(name, "x", {}) for name in "abcd"]  # By the third, new streams are assumed empty.

    def observe(measurement):
        seen[CALLER.get()] = measurement.conflicts

    assert as_a_group(store, calls, write_behind_its_back, observe=observe) == [1, 1, 1, 2]
    assert seen == {"first": 0, "a": 0, "b": 0, "c": 0, "d": 1}


@pytest.mark.parametrize(
    ("fault", "told"), [(Busy("locked"), Busy), (MemoryError(), UnknownOutcome)]
)
def test_a_commit_that_fails_leaves_nobody_waiting(fault, told):
    assert as_a_group(Gated(fault), [(name, "x", {}) for name in "ab"]) == [told, told]


def test_a_locked_stream_holds_up_no_other_and_fails_alone(new_url, monkeypatch):
    async def main():
        async with aio.connect(url) as db:
            notebooks = db.repository(TOUCHY)
            held = asyncio.create_task(notebooks.execute("held", Write("x")))
            assert [(await notebooks.execute("free", Write("x"))).version for _ in "12"] == [1, 2]
            assert not held.done()
            give_up.set()
            with pytest.raises(Busy):
                await held

    give_up = threading.Event()
    with connect(url := new_url("postgres")) as db, psycopg.connect(url) as connection:
        db.within(connection).repository(TOUCHY).execute("held", Write("x"))
        monkeypatch.setattr(waiting.Backoff, "sleep", lambda backoff: not give_up.wait(30))
        asyncio.run(main())


def test_threads_on_one_stream_each_get_a_version_and_a_hook_may_execute(url):
    def observe(measurement):
        if CALLER.get():
            CALLER.set("")
            notebooks.execute("log", Write("x"))

    def write(_):
        CALLER.set("writer")
        return notebooks.execute("a", Write("x")).version

    before = set(threading.enumerate())
    with connect(url, observe=observe) as db, ThreadPoolExecutor(16) as pool:
        notebooks = db.repository(TOUCHY)
        assert sorted(pool.map(write, range(200))) == list(range(1, 201))
        assert notebooks.load("log")[1] == 200
    assert [each for each in {*threading.enumerate()} - before if each.name == "statekeel"] == []


def test_a_slow_batch_is_not_starved_by_the_quick_commands_of_its_own_process(url):
    def slowly(batch):
        batch.get(NOTEBOOK, "hot")
        time.sleep(0.05)
        return batch.execute(NOTEBOOK, "hot", Write("slow"))

    def quickly():
        written = 0
        while not done.is_set():
            written += bool(notebooks.execute("hot", Write("quick")).events)
        return written

    done = threading.Event()
    with connect(url) as db, ThreadPoolExecutor() as pool:
        notebooks, writers = db.repository(NOTEBOOK), []
        try:
            writers += [pool.submit(quickly) for _ in range(4)]
            assert db.atomically(slowly).state.last == "slow"
        finally:
            done.set()
        assert sum(each.result() for each in writers) + 1 == notebooks.load("hot")[1]


def test_an_error_in_a_cancelled_caller_s_batch_is_not_logged(caplog):
    began, cancelled = threading.Event(), threading.Event()

    def fail_late(batch):
        began.set()
        cancelled.wait()
        raise ValueError

    async def main():
        async with aio.connect("memory:") as db:
            task = asyncio.create_task(db.atomically(fail_late))
            await asyncio.to_thread(began.wait)
            task.cancel()
            await asyncio.wait([task])
            cancelled.set()

    asyncio.run(main())
    gc.collect()
    assert caplog.records == []
