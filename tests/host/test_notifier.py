"""The notifier. Its slow polls are switched off where a test is of hints."""

import os
import signal
import sys
import threading
from queue import SimpleQueue

import psycopg
import pytest

from statekeel import grade
from statekeel.host import connect, notifier
from statekeel.host.notifier import Pace
from statekeel.memory import MemoryStore
from statekeel.sql.postgres_listener import IS_AWAITED
from statekeel.store import Busy
from tests.postgres import sql
from tests.samples import wait_until


class Subscriber:
    def __init__(self, db):
        self._told = SimpleQueue()
        db._executor.notifier.subscribe(self._told.put)

    def hears(self, stream):
        """Waits until it is told of the stream by name, or with None, of any stream."""
        while True:
            told = self._told.get(timeout=30)
            if told is None if stream is None else ("grade", stream) in (told or ()):
                return True


def subscribed(db):
    subscriber = Subscriber(db)
    assert subscriber.hears(None)
    return subscriber


def commit(db, stream):
    db.repository(grade.MACHINE).execute(stream, grade.SetCap(5))


def notifier_threads():
    return {thread for thread in threading.enumerate() if thread.name == "statekeel notifier"}


@pytest.fixture
def hints_alone(monkeypatch):
    """Gives a function that waits until a notifier is asleep, and only a hint can wake it."""
    asleep = threading.Event()

    def interval(pace, now, longest):
        if now < pace._hinted + 0.05:
            asleep.clear()
            return 0.005
        asleep.set()
        return 3_600

    def until_asleep():
        assert asleep.wait(30)
        asleep.clear()

    monkeypatch.setattr(Pace, "interval", interval)
    monkeypatch.setattr(Pace, "is_busy", lambda pace, now: False)
    return until_asleep


def test_it_hears_of_its_own_commits_and_of_those_of_others(url, open_again):
    with connect(open_again(url)) as db:
        subscriber = subscribed(db)
        for stream, writer in (("own", db), ("other", connect(open_again(url)))):
            commit(writer, stream)
            assert subscriber.hears(stream)


def test_its_own_commit_is_a_hint(hints_alone):
    with connect("memory:") as db:
        subscriber = subscribed(db)
        hints_alone()
        commit(db, "a")
        assert subscriber.hears("a")


@pytest.mark.skipif(sys.platform != "linux", reason="the local stores are polled elsewhere")
@pytest.mark.parametrize("streams", ["a", "ab"])
def test_a_writer_that_is_gone_at_once_wakes_it(durable_url, hints_alone, streams):
    with connect(durable_url) as db:
        subscriber = subscribed(db)
        hints_alone()
        with connect(durable_url) as writer:
            writer.atomically(
                lambda batch: [batch.execute(grade.MACHINE, s, grade.SetCap(5)) for s in streams]
            )
        hints_alone()  # It woke. On a loaded machine that may have been before the commit's end.
        db._executor.notifier.hint()
        assert subscriber.hears("a")


def test_a_commit_in_a_hosts_transaction_wakes_it_and_is_found_later(new_url, hints_alone):
    url = new_url("postgres")
    with connect(url) as db, connect(url) as writer, psycopg.connect(url) as connection:
        subscriber = subscribed(db)
        hints_alone()
        commit(writer.within(connection), "a")
        hints_alone()
        connection.commit()
        db._executor.notifier.hint()
        assert subscriber.hears("a")


def test_a_lost_hint_only_delays_the_news(new_url):
    url = new_url("postgres")
    with connect(url) as db, connect(url) as writer, psycopg.connect(url) as connection:
        commit(writer.within(connection), "a")
        subscriber = subscribed(db)
        connection.commit()
        assert subscriber.hears("a")


def test_writers_notify_only_while_a_listener_is_asleep(new_url, monkeypatch):
    url = new_url("postgres")

    def notifies(stream):
        commit(db, stream)
        sql(url, "NOTIFY statekeel, 'last'")
        return next(spy.notifies(timeout=30)).payload != "last"

    def until_awaited(answer):
        wait_until(lambda: sql(url, f"SELECT {IS_AWAITED}") == [(answer,)])

    with connect(url) as db, psycopg.connect(url, autocommit=True) as spy:
        spy.execute("LISTEN statekeel")
        until_awaited(False)
        assert not notifies("nobody listens")
        subscriber = subscribed(db)
        until_awaited(True)
        monkeypatch.setattr(Pace, "is_busy", lambda pace, now: True)
        db._executor.notifier.hint()
        until_awaited(False)
        assert not notifies("busy")
        assert subscriber.hears("busy")
        monkeypatch.undo()
        until_awaited(True)
        assert notifies("asleep")
    until_awaited(False)


def test_it_listens_again_after_losing_its_connection(new_url, monkeypatch):
    monkeypatch.setattr("statekeel.sql.postgres_listener._RETRY_SECONDS", 0.2)
    url = new_url("postgres")
    holders = """
    SELECT pid FROM pg_locks JOIN pg_database d ON d.oid = database
    WHERE locktype = 'advisory' AND datname = current_database()
    """
    with connect(url) as db:
        subscribed(db)
        wait_until(lambda: sql(url, holders))
        first = sql(url, holders)
        sql(url, f"SELECT pg_terminate_backend(pid) FROM ({holders}) holders")
        wait_until(lambda: sql(url, holders) not in ([], first))


def test_it_outlasts_a_failing_store_and_a_failing_subscriber(caplog):
    class Failing(MemoryStore):
        is_down = False

        def changes(self, cursor):
            if self.is_down:
                raise Busy("out of reach")
            return super().changes(cursor)

    with connect(store := Failing()) as db:
        subscriber = subscribed(db)
        db._executor.notifier.subscribe(lambda streams: 1 / 0)
        store.is_down = True
        assert subscriber.hears(None)
        commit(db, "a")
        store.is_down = False
        assert subscriber.hears("a")
    assert "ZeroDivisionError" in caplog.text


def test_it_has_a_thread_only_while_it_has_subscribers(monkeypatch):
    monkeypatch.setattr(notifier, "_LINGER_SECONDS", 0)
    others, told = notifier_threads(), []
    with connect("memory:") as db:
        commit(db, "a")
        assert notifier_threads() <= others
        db._executor.notifier.subscribe(told.append)
        (thread,) = notifier_threads() - others
        db._executor.notifier.unsubscribe(told.append)
        wait_until(lambda: not thread.is_alive())
        subscriber = subscribed(db)
    assert subscriber.hears(None)
    wait_until(lambda: notifier_threads() <= others)
    assert Subscriber(db).hears(None)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_parent_and_child_each_have_their_own_after_a_fork(url):
    with connect(url) as db:
        subscriber = subscribed(db)
        if not (child := os.fork()):
            try:
                signal.alarm(60)
                own = subscribed(db)
                commit(db, "child")
                own.hears("child")
                db.close()
                os._exit(0)
            finally:
                os._exit(1)
        assert os.waitpid(child, 0)[1] == 0
        assert url == "memory:" or subscriber.hears("child")
        commit(db, "parent")
        assert subscriber.hears("parent")


def test_it_asks_again_soon_after_a_hint_and_seldom_when_all_is_quiet():
    pace, now, asked = Pace(), 100.0, []
    assert pace.interval(now, 0.5) == 0.5
    pace.hinted(now)
    while now < 110:
        now += pace.interval(now, 0.5)
        asked.append(now - 100)
    for commit_takes in (0.002, 0.01, 0.1, 0.7):
        assert min(at for at in asked if at >= commit_takes) <= 1.51 * commit_takes
    assert len(asked) < 40


def test_a_store_is_busy_long_before_notifying_could_limit_its_writers():
    pace = Pace()
    for commits in range(10):
        pace.hinted(now := commits * 0.015)  # As on a slow disk, with every commit notifying.
    assert pace.is_busy(now)
    assert not pace.is_busy(now + 0.1)
