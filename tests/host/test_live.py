"""`watch`, and a `follow` that waits."""

import asyncio
import os
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import psycopg
import pytest

from statekeel.host import aio, connect, watching
from statekeel.memory import MemoryStore
from statekeel.store import Busy, Damaged, HistoryChanged, InvalidValue
from statekeel.worker import Worker
from tests.bank import BANK, Add
from tests.samples import wait_until
from tests.work.machines import HANDLERS, ORDER, Go, Place

PATIENT = {"timeout_ms": 30_000}


class Spied(MemoryStore):
    """It counts reads. `failures` has the error for a stream, or with None for every query."""

    def __init__(self):
        super().__init__()
        self.reads, self.failures = Counter(), {}

    def _note(self, method, *streams):
        self.reads[method] += 1
        for key in (None, *streams):
            if key in self.failures:
                raise self.failures[key]

    def read(self, machine, stream, after, limit):
        self._note("read", stream)
        return super().read(machine, stream, after, limit)

    def read_many(self, wanted, limit):
        self._note("read_many", *(stream for _, stream, _ in wanted))
        return super().read_many(wanted, limit)

    def follow(self, after, limit):
        self._note("follow")
        return super().follow(after, limit)


def joined(db):
    return sum(map(len, list(db._executor.watchers.get()._by_stream.values())))


def versions(commits, count):
    return [commit.version for commit in islice(commits, count)]


def add(db, *streams, note=""):
    db.atomically(lambda batch: [batch.execute(BANK, stream, Add(1, note)) for stream in streams])


@pytest.fixture
def waiting():
    """Has a thread ask for a watcher's next commit, and gives its future once it waits."""

    def waiting(db, commits):
        before, future = joined(db), pool.submit(next, commits, None)
        wait_until(lambda: joined(db) > before)
        return future

    with ThreadPoolExecutor() as pool:
        yield waiting


def test_watchers_miss_nothing_and_repeat_nothing_whenever_they_begin(url, open_again):
    with connect(open_again(url)) as db, ThreadPoolExecutor(12) as pool:
        writer, accounts, seen = connect(open_again(url)), db.repository(BANK), {}
        for version in range(60):
            if version % 5 == 0:
                after = max(version - version % 3, 0)
                seen[after] = pool.submit(versions, accounts.watch("a", after=after), 60 - after)
            add(writer, "a", "other")
        for after, future in seen.items():
            assert future.result(30) == [*range(after + 1, 61)]


def test_a_watcher_gives_what_history_does_and_ends_after_a_quiet_spell():
    with connect("memory:") as db:
        orders = db.repository(ORDER)
        orders.execute("a", Place("tea"), metadata={"who": "ada"})
        Worker(db, [ORDER], HANDLERS).run_until_idle()
        assert len(history := list(orders.history("a"))) < orders.load("a")[1]
        assert list(orders.watch("a", timeout_ms=0)) == history
        assert list(orders.watch("a", after=1, timeout_ms=20)) == history[1:]
        assert joined(db) == 0
        for bad in ({"stream": ""}, {"stream": "a", "timeout_ms": float("nan")}):
            with pytest.raises(InvalidValue):
                orders.watch(**bad)


@pytest.mark.parametrize("streams", [1, 1_000])
def test_a_thousand_watchers_share_a_query_and_hold_no_thread(streams):
    async def main():
        async with aio.connect(store) as db:
            accounts, threads = db.repository(BANK), threading.active_count()
            watchers = [accounts.watch(names[n % streams], after=1) for n in range(1_000)]
            firsts = asyncio.gather(*map(anext, watchers))
            await asyncio.to_thread(wait_until, lambda: joined(db.blocking) == 1_000)
            assert threading.active_count() < threads + 100
            store.reads.clear()
            add(writer, *names)
            assert {commit.version for commit in await firsts} == {2}
            assert store.reads["read"] == 0
            assert 0 < store.reads["read_many"] < 5
            for watcher in watchers:
                await watcher.aclose()
            assert joined(db.blocking) == 0

    store, names = Spied(), [str(n) for n in range(streams)]
    add(writer := connect(store), *names)
    asyncio.run(main())


def test_an_open_transaction_holds_up_a_follower_but_no_watcher(new_url, waiting):
    url = new_url("postgres")
    with connect(url) as db, connect(url) as writer, psycopg.connect(url) as connection:
        add(writer, "first")
        accounts, followed = db.repository(BANK), db.follow(**PATIENT)
        assert next(followed).stream == "first"
        add(writer.within(connection), "slow")
        slow, quick = (waiting(db, accounts.watch(name)) for name in ("slow", "quick"))
        add(writer, "quick")
        assert quick.result(30).version == 1
        assert not slow.done()
        connection.commit()
        assert slow.result(30).version == 1
        assert [each.stream for each in islice(followed, 2)] == ["slow", "quick"]


def test_a_follower_gets_a_commit_that_an_unrelated_transaction_held_back(new_url):
    url = new_url("postgres")
    with connect(url) as db, psycopg.connect(url) as connection, ThreadPoolExecutor() as pool:
        connection.execute("SELECT pg_current_xact_id()")
        add(db, "a")
        assert list(db.follow(timeout_ms=20)) == []
        first = pool.submit(next, db.follow(**PATIENT))
        threading.Timer(0.1, connection.commit).start()
        assert first.result(30).stream == "a"


def test_a_slow_consumer_holds_little_and_still_gets_everything(waiting, monkeypatch):
    monkeypatch.setattr(watching, "PAGE_BYTES", 5_000)
    with connect("memory:") as db:
        commits = db.repository(BANK).watch("a", **PATIENT)
        first, count = waiting(db, commits), 0
        while joined(db):
            add(db, "a", note="x" * 1_000)
            count += 1
        assert [first.result(30).version, *versions(commits, count - 1)] == [*range(1, count + 1)]


def test_a_batch_of_more_than_a_page_reaches_every_watcher(url, open_again, waiting):
    with connect(open_again(url)) as db:
        long, large = (db.repository(BANK).watch(name, **PATIENT) for name in ("long", "large"))
        firsts = [waiting(db, long), waiting(db, large)]
        db.atomically(
            lambda batch: [
                batch.execute(BANK, name, Add(1, note))
                for name, note in [("long", "")] * 1_100 + [("large", "x" * 1_100_000)] * 3
            ]
        )
        assert [first.result(30).version for first in firsts] == [1, 1]
        assert (versions(long, 1_099), versions(large, 2)) == ([*range(2, 1_101)], [2, 3])


def test_a_watcher_is_told_when_its_history_is_gone(url, open_again, waiting):
    with connect(open_again(url)) as db:
        writer, accounts = connect(open_again(url)), db.repository(BANK)
        add(writer, "a")
        told = waiting(db, accounts.watch("a", after=1))
        writer.repository(BANK).erase("a")
        add(writer, "a", "a")
        with pytest.raises(HistoryChanged):
            told.result(30)
        with pytest.raises(HistoryChanged):
            next(accounts.watch("a", after=3))


def test_one_damaged_stream_ends_no_other_watcher(waiting):
    with connect(store := Spied()) as db:
        add(db, "bad", "good")
        bad, good = (waiting(db, db.repository(BANK).watch(s, after=1)) for s in ("bad", "good"))
        store.failures["bad"] = Damaged("it fails its checksum")
        add(db, "bad", "good")
        with pytest.raises(Damaged):
            bad.result(30)
        assert good.result(30).version == 2


def test_those_that_wait_outlast_an_outage_but_a_first_read_does_not(waiting):
    with connect(store := Spied()) as db, ThreadPoolExecutor() as pool:
        add(db, "a")
        accounts, followed = db.repository(BANK), db.follow(**PATIENT)
        next(followed)
        watched, second = waiting(db, accounts.watch("a", after=1)), pool.submit(next, followed)
        wait_until(lambda: store.reads["follow"] > 2)
        store.failures[None], before = Busy("out of reach"), store.reads.copy()
        add(db, "a")
        wait_until(lambda: min((store.reads - before)[m] for m in ("follow", "read_many")) > 1)
        with pytest.raises(Busy):
            next(accounts.watch("a"))
        store.failures.clear()
        assert watched.result(30).version == second.result(30).record.version == 2


def test_closing_the_database_ends_all_that_wait(url, waiting):
    async def main():
        async with aio.connect(url) as db:
            feeds = (db.repository(BANK).watch("a"), db.follow(wait=True), db.follow(wait=True))
            *ends, cancelled = [asyncio.ensure_future(anext(feed, "ended")) for feed in feeds]
            subscribers = db.blocking._executor.notifier._local.get()._subscribers
            await asyncio.to_thread(wait_until, lambda: len(subscribers) == 3)
            cancelled.cancel()
            await asyncio.to_thread(wait_until, lambda: len(subscribers) == 2)
        return await asyncio.wait_for(asyncio.gather(*ends), 30)

    with connect(url) as db:
        end = waiting(db, db.repository(BANK).watch("a"))
    assert end.result(30) is None
    assert asyncio.run(main()) == ["ended", "ended"]


def test_a_follower_can_wait_for_one_machine(url, open_again):
    async def main():
        async with aio.connect(open_again(url)) as db:
            followed = db.follow(machine=ORDER, wait=True)
            first = asyncio.ensure_future(anext(followed))
            add(writer, "a")
            writer.repository(ORDER).execute("b", Go("done"))
            first = await asyncio.wait_for(first, 30)
            add(writer, "c")
            return first, await anext(db.follow(first.position, machine="bank", **PATIENT))

    writer = connect(open_again(url))
    assert [each.stream for each in asyncio.run(main())] == ["b", "c"]
    assert [each.stream for each in writer.follow(machine=BANK)] == ["a", "c"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_watcher_goes_on_in_a_forked_child(new_url, waiting):
    with connect(new_url("sqlite")) as db:
        commits = db.repository(BANK).watch("a", **PATIENT)
        first = waiting(db, commits)
        add(db, "a")
        first.result(30)
        if not (child := os.fork()):
            try:
                signal.alarm(60)
                threading.Timer(0.05, add, (db, "a")).start()
                os._exit(next(commits).version)
            finally:
                os._exit(1)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == next(commits).version == 2


def test_states_takes_a_phase(url):
    with connect(url) as db:
        orders = db.repository(ORDER)
        for name, phase in zip("abc", ("done", "failed", "done"), strict=True):
            orders.execute(name, Go(phase, name))
        assert [(name, state.note) for name, state in orders.states("done")] == [
            ("a", "a"),
            ("c", "c"),
        ]
        with pytest.raises(InvalidValue, match="no phase 'gone'"):
            list(orders.states("gone"))


def test_a_version_that_is_still_text_is_refused():
    accounts = connect("memory:").repository(BANK)
    for read in (accounts.watch, accounts.history):
        with pytest.raises(InvalidValue, match="a version is an int, not str"):
            next(read("a", after="1"))
