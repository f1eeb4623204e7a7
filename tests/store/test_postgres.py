"""What only PostgreSQL does: hosts' own transactions, and commits that land out of order."""

import asyncio
import logging
import signal
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.rows import dict_row

from statekeel.check.notebook import NOTEBOOK, Notebook, Write
from statekeel.host import aio, connect
from statekeel.store import (
    Append,
    Busy,
    Conflict,
    Damaged,
    NoStore,
    Receipt,
    Record,
    StoreError,
    WrongStore,
)
from statekeel.store.interface import all_heads
from tests.postgres import database, sql
from tests.restoring import back_up, restore
from tests.samples import wait_until


@pytest.fixture
def url(new_url):
    return new_url("postgres")


@pytest.fixture
def db(url):
    with connect(url) as db:
        sql(url, "CREATE TABLE statekeel.orders (id text)")
        yield db


@pytest.fixture
def connection(db, url):
    with psycopg.connect(url, row_factory=dict_row) as connection:
        yield connection


def followed(db, count, after=""):
    wait_until(lambda: len(list(db.follow(after))) >= count)
    return list(db.follow(after))


@pytest.mark.parametrize("commit", [True, False])
def test_a_command_lands_with_the_host_s_transaction_or_not_at_all(db, url, connection, commit):
    notebooks, inside = db.repository(NOTEBOOK), db.within(connection).repository(NOTEBOOK)
    notebooks.execute("s", Write("one"))
    assert inside.execute("s", Write("two"), command_id="id").version == 2
    assert inside.execute("s", Write("two"), command_id="id").repeated
    connection.execute("INSERT INTO statekeel.orders VALUES ('7')")
    assert notebooks.get("s").last == "one"
    (connection.commit if commit else connection.rollback)()
    assert len(sql(url, "SELECT * FROM statekeel.orders")) == commit
    # After a rollback this is version 2 again, which no cache may take for the other.
    notebooks.execute("s", Write("three"))
    assert inside.get("s") == notebooks.get("s") == Notebook("open", 2 + commit, "three")


def test_an_async_host_can_join_its_transaction_too(db, url):
    async def main():
        async with aio.connect(url) as db, await psycopg.AsyncConnection.connect(url) as connection:
            for text in ("kept", "dropped"):
                async with connection.transaction(force_rollback=text == "dropped"):
                    await db.within(connection).repository(NOTEBOOK).execute("s", Write(text))
            return await db.repository(NOTEBOOK).get("s")

    assert asyncio.run(main()) == Notebook("open", 1, "kept")


def test_a_conflict_does_not_abort_the_host_s_transaction(db, url, connection):
    rivals = [lambda: db.repository(NOTEBOOK).execute("s", Write("rival"))]

    def work(batch):
        outcome = batch.execute(NOTEBOOK, "s", Write("ours"))
        while rivals:
            rivals.pop()()
        return outcome

    connection.execute("INSERT INTO statekeel.orders VALUES ('7')")
    assert db.within(connection).atomically(work).version == 2
    connection.commit()
    assert sql(url, "SELECT id FROM statekeel.orders") == [("7",)]


def test_a_connection_with_no_transaction_is_refused(db, url):
    with psycopg.connect(url, autocommit=True) as idle, pytest.raises(StoreError, match="no open"):
        db.within(idle).repository(NOTEBOOK).execute("s", Write("one"))
    with connect("memory:") as other, pytest.raises(WrongStore, match="only a PostgreSQL"):
        other.within(idle)


def test_a_stream_held_by_a_transaction_holds_up_no_other(db, connection):
    notebooks = db.repository(NOTEBOOK)
    db.within(connection).repository(NOTEBOOK).execute("held", Write("one"))
    with ThreadPoolExecutor(1) as pool:
        blocked = pool.submit(notebooks.execute, "held", Write("two"))
        for line in range(20):
            notebooks.execute("free", Write(str(line)))
        assert not blocked.done()
        connection.commit()
        assert blocked.result().version == 2


def test_a_follower_waits_for_a_slow_transaction_and_keeps_each_stream_s_order(db, connection):
    notebooks, slow = db.repository(NOTEBOOK), db.within(connection).repository(NOTEBOOK)
    slow.execute("early", Write("one"))
    notebooks.execute("s", Write("one"))
    slow.execute("s", Write("two"))  # Under an older transaction id than version 1's.
    assert list(db.follow()) == []
    connection.commit()
    order = [(each.stream, each.record.version) for each in followed(db, 3)]
    assert order == [("early", 1), ("s", 1), ("s", 2)]


def test_commits_are_synchronous_even_if_the_session_s_are_not(db, connection):
    connection.execute("SET synchronous_commit = off")
    db.within(connection).repository(NOTEBOOK).execute("s", Write("one"))
    assert connection.execute("SHOW synchronous_commit").fetchone() == {"synchronous_commit": "on"}


def test_a_server_whose_default_is_serializable_works(url):
    strict = f"{url}&options=-c%20default_transaction_isolation%3Dserializable"
    with connect(strict) as one, connect(strict) as other, ThreadPoolExecutor(4) as pool:
        hosts = [db.repository(NOTEBOOK) for db in (one, other)]
        outcomes = pool.map(lambda n: hosts[n % 2].execute("s", Write(str(n))), range(80))
        assert sorted(outcome.version for outcome in outcomes) == list(range(1, 81))


@pytest.mark.parametrize(
    "damage",
    ["UPDATE statekeel.commits SET at_ms = 0", "DELETE FROM statekeel.commits WHERE version = 2"],
)
def test_damage_is_loud(db, url, damage):
    for text in ("one", "two"):
        db.repository(NOTEBOOK).execute("s", Write(text))
    sql(url, damage)
    with pytest.raises(Damaged, match="notebook stream 's': commit"):
        list(db.repository(NOTEBOOK).history("s"))


def test_a_schema_that_is_absent_foreign_or_newer_is_refused(url):
    with pytest.raises(NoStore):
        connect(url, create=False)
    sql(url, "CREATE SCHEMA statekeel; CREATE TABLE statekeel.theirs ()")
    with pytest.raises(WrongStore, match="not a statekeel store"):
        connect(url)
    sql(url, "DROP TABLE statekeel.theirs")
    connect(url).close()
    sql(url, "UPDATE statekeel.format SET version = 3")
    with pytest.raises(WrongStore, match="format 3"):
        connect(url)


def test_a_password_reaches_no_message_log_or_repr(cluster, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    password = "hunter" + "2"
    told = []
    with database(cluster.url.replace("postgres@", f"postgres:{password}@")) as url:
        with connect(url) as db:
            db.repository(NOTEBOOK).execute("s", Write("one"))
            told += [repr(db), repr(vars(db)), repr(vars(db._store))]
        for wrong in (f"{url}x", f"{url}&host={tmp_path}", f"{url}&nonsense=1", f"{url}&port=x"):
            with pytest.raises(StoreError) as caught:
                connect(wrong)
            told += traceback.format_exception(caught.value)
    assert password not in "".join(told) + caplog.text


def test_a_database_with_no_encoding_keeps_text_too(cluster):
    sql(cluster.url, "CREATE DATABASE plain ENCODING 'SQL_ASCII' TEMPLATE template0")
    url = f"{cluster.url}&dbname=plain"
    connect(url).close()
    with connect(url) as db, psycopg.connect(url) as connection:
        db.repository(NOTEBOOK).execute("文書", Write("é"))
        for host in (db, db.within(connection)):
            assert list(host.repository(NOTEBOOK).streams()) == [("文書", "open")]
            assert [each.command for each in host.repository(NOTEBOOK).history("文書")] == [
                Write("é")
            ]


def test_a_transaction_that_cannot_see_a_rival_is_told_to_start_again(db, connection):
    connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    db.repository(NOTEBOOK).execute("s", Write("rival"))
    with pytest.raises(Busy, match="run it again"):
        db.within(connection).repository(NOTEBOOK).execute("s", Write("ours"))


def test_of_two_hosts_in_a_deadlock_one_is_told_and_the_other_goes_on(db, url, connection):
    with psycopg.connect(url) as other, ThreadPoolExecutor(2) as pool:
        hosts = [db.within(each).repository(NOTEBOOK) for each in (connection, other)]
        for host, stream in zip(hosts, "ab", strict=True):
            host.execute(stream, Write("one"))
        calls = [pool.submit(h.execute, s, Write("two")) for h, s in zip(hosts, "ba", strict=True)]
        assert sorted(str(call.exception()) for call in calls) == [
            "None",
            "PostgreSQL: deadlock detected",
        ]


def test_a_cancelled_command_does_not_land_in_the_host_s_next_transaction(db, url):
    deciding, proceed = threading.Event(), threading.Event()

    def work(batch):
        batch.execute(NOTEBOOK, "s", Write("cancelled"))
        deciding.set()
        proceed.wait(30)

    async def main():
        async with aio.connect(url) as db, await psycopg.AsyncConnection.connect(url) as connection:
            inside = db.within(connection)
            task = asyncio.create_task(inside.atomically(work))
            await asyncio.to_thread(deciding.wait, 30)
            task.cancel()
            await asyncio.wait([task])
            await connection.rollback()
            proceed.set()
            await inside.repository(NOTEBOOK).execute("s", Write("next"))
            await connection.commit()

    asyncio.run(main())
    assert db.repository(NOTEBOOK).get("s") == Notebook("open", 1, "next")


def test_a_connection_lost_while_opening_is_worth_trying_again(url, monkeypatch):
    def die(connection, deadline, **options):
        connection.execute("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(9)")

    monkeypatch.setattr("statekeel.sql.postgres_link.adopt", die)
    with pytest.raises(Busy):
        connect(url)


def test_a_commit_that_fails_after_its_rows_were_sent_is_not_acknowledged(db, url):
    sql(
        url,
        """
        CREATE FUNCTION statekeel.refuse() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN RAISE 'refused at commit'; END $$;
        CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON statekeel.commits
        INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION statekeel.refuse()
        """,
    )
    with pytest.raises(StoreError, match="refused at commit"):
        db.repository(NOTEBOOK).execute("s", Write("one"))
    assert db.repository(NOTEBOOK).load("s")[1] == 0


def test_an_interrupt_ends_a_wait_for_the_server_and_the_store_goes_on(db, connection):
    notebooks = db.repository(NOTEBOOK)
    notebooks.execute("s", Write("one"))
    connection.execute("LOCK statekeel.streams")
    main = threading.main_thread().ident
    interrupt = threading.Timer(0.2, signal.pthread_kill, (main, signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            (interrupt.start(), notebooks.get("s"))
    finally:
        signal.signal(signal.SIGINT, previous)
    connection.rollback()
    assert notebooks.execute("s", Write("two")).version == 2


@pytest.mark.parametrize("pooled", [False, True])
def test_statements_are_prepared_unless_a_pooler_is_in_between(url, monkeypatch, pooled):
    if pooled:
        monkeypatch.setattr(psycopg.ConnectionInfo, "backend_pid", 0)  # Poolers make it up.
    with connect(url, cache_size=0) as db:
        for text in ("one", "文書"):
            db.repository(NOTEBOOK).execute("s", Write(text), attachments={"key": b"\0\\"})
        assert db.repository(NOTEBOOK).get("s") == Notebook("open", 2, "文書")
        assert db.repository(NOTEBOOK).attachment("s", "key") == b"\0\\"
        assert bool(db._store._link.query("SELECT 1 FROM pg_prepared_statements", {})) != pooled


def test_a_lone_caller_keeps_to_one_connection_and_closing_ends_them_all(url):
    with connect(url) as db, ThreadPoolExecutor(32) as pool:

        def backend(seconds):
            query = "SELECT pg_backend_pid(), pg_sleep(%(seconds)s)::text"
            return db._store._link.query(query, {"seconds": seconds})[0][0]

        assert 1 < len(set(pool.map(backend, [0.05] * 64))) <= 8
        assert len({backend(0) for _ in range(20)}) == 1
    others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
    wait_until(lambda: len(sql(url, f"{others} AND backend_type = 'client backend'")) == 1)
    with pytest.raises(StoreError, match="closed"):
        backend(0)


def test_a_connection_to_another_database_is_refused_even_if_it_is_a_copy(
    db, url, new_url, tmp_path
):
    other = new_url("postgres")
    for has_store in (False, True):
        with psycopg.connect(other) as connection:
            inside = db.within(connection).repository(NOTEBOOK)
            with pytest.raises(WrongStore, match="another database"):
                inside.execute("s", Write("one"))
            connection.execute("SELECT 1")  # Its transaction is unharmed.
        if not has_store:
            restore(other, back_up(url, tmp_path / "dump"))
    assert sql(other, "SELECT * FROM statekeel.commits") == []


def test_what_a_batch_has_read_stays_so_until_the_host_commits(db, connection):
    def work(batch):
        for stream in ("present", "absent"):
            batch.get(NOTEBOOK, stream)
        batch.execute(NOTEBOOK, "written", Write("one"))

    notebooks = db.repository(NOTEBOOK)
    notebooks.execute("present", Write("one"))
    db.within(connection).atomically(work)
    for stream in ("present", "absent"):
        _, version, stamp, *_ = db._store.read("notebook", stream, 0, 0)
        with pytest.raises(Conflict):
            db._store.append(
                [Append("notebook", stream, version, stamp, receipts=[Receipt("id", b"{}")])]
            )
    connection.commit()
    assert [name for name, _ in notebooks.streams()] == ["present", "written"]


def test_changes_are_seen_while_a_long_transaction_is_open_and_when_it_ends(db, connection):
    slow, store = db.within(connection).repository(NOTEBOOK), db._store
    slow.execute("early", Write("one"))
    cursor = store.changes("").cursor
    db.repository(NOTEBOOK).execute("s", Write("one"))
    cursor, streams = store.changes(cursor)
    assert (streams, list(db.follow())) == ({("notebook", "s")}, [])
    slow.execute("s", Write("two"))  # It takes the txid of a transaction that has ended.
    cursor = store.changes(cursor).cursor
    connection.commit()
    assert store.changes(cursor).streams == {("notebook", "early"), ("notebook", "s")}


def test_the_default_clock_is_the_server_s(url, monkeypatch):
    def server_ms():
        return sql(url, "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint")[0][0]

    monkeypatch.setattr(time, "time_ns", lambda: 10**9)
    with connect(url) as db, connect(url, clock=lambda: 7) as own:
        before = server_ms()
        db.repository(NOTEBOOK).execute("s", Write("one"))
        times = [next(db.repository(NOTEBOOK).history("s")).at_ms, db.now_ms()]
        assert all(before - 5_000 < each < server_ms() + 5_000 for each in times)
        assert own.now_ms() == 7


def test_the_pool_s_size_is_an_option_and_a_url_may_name_the_driver(url):
    named = url.replace("postgresql:", "postgresql+psycopg:")
    with connect(named, pool_size=2) as db, ThreadPoolExecutor(8) as pool:
        query = "SELECT pg_backend_pid(), pg_sleep(0.02)::text"
        assert len({*pool.map(lambda _: db._store._link.query(query, {})[0][0], range(8))}) <= 2
    with pytest.raises(ValueError, match="pool_size"):
        connect(url, pool_size=0)


@pytest.mark.parametrize(
    ("suffix", "cause"),
    [
        ("&pool_size=3", "no connection parameter such as 'pool_size'"),
        ("&password=a&rest=b", "such as one of the URL's parameters"),
        ("&sslmode=maybe", "invalid sslmode"),
        ("&user=nobody_at_all", "does not exist"),
        ("&dbname=nothing_at_all", "does not exist"),
        ("&options=-c%20nonsense%3D1", "unrecognized configuration"),
        ("&connect_timeout=soon", "connect_timeout"),
    ],
)
def test_a_connection_that_can_never_work_is_not_called_busy(url, suffix, cause):
    with pytest.raises(WrongStore, match=cause):
        connect(url + suffix)


def test_nor_is_a_login_that_is_refused_later_on(cluster, tmp_path):
    with database(cluster.url) as url:
        sql(url, "CREATE ROLE dismissed LOGIN SUPERUSER")
        with connect(f"{url}&user=dismissed") as db:
            sql(url, "ALTER ROLE dismissed NOLOGIN")
            db._store._pool._pools.get().renew()
            with pytest.raises(WrongStore, match="not permitted to log in"):
                db.repository(NOTEBOOK).get("s")
    with pytest.raises(Busy):
        connect(f"postgresql://postgres@/postgres?host={tmp_path}")


def test_of_many_streams_in_a_batch_only_the_stale_or_the_locked_are_blamed(db, url, connection):
    def blamed():
        record = Record(2, None, 0, 1, "open", b"1", b"1", 1)
        with pytest.raises(Conflict) as caught:
            db._store.append([Append("notebook", h.stream, 1, h.stamp, [record]) for h in heads])
        return {stream for _, stream in caught.value.streams}

    db.atomically(lambda batch: [batch.execute(NOTEBOOK, name, Write("one")) for name in "abcd"])
    heads = list(all_heads(db._store, "notebook"))
    db.within(connection).repository(NOTEBOOK).execute("c", Write("two"))
    assert blamed() == {"c"}
    connection.commit()
    db.repository(NOTEBOOK).erase("a")
    assert blamed() == {"a", "c"}
    assert [db.repository(NOTEBOOK).load(name)[1] for name in "abcd"] == [0, 1, 2, 1]
