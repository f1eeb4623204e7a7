"""Waits end in time, and large commits are read in bounded memory."""

import asyncio
import fcntl
import os
import signal
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import apsw
import psycopg
import pytest
from attrs import evolve

from statekeel.host import aio, connect
from statekeel.host.copying import copy
from statekeel.host.urls import local_path
from statekeel.host.verifying import verify
from statekeel.store import Busy, UnknownOutcome, waiting
from tests.bank import BANK, Add
from tests.postgres import database, sql
from tests.samples import wait_until

WAITERS = """
SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


@contextmanager
def held_by_a_stopped_writer(url):
    if url.startswith("sqlite:"):
        with closing(apsw.Connection(local_path(url))) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield
    elif url.startswith("file:"):
        handle = os.open(local_path(url), os.O_RDONLY)
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
        os.close(handle)
    else:
        with psycopg.connect(url) as connection:
            connection.execute("LOCK statekeel.commits, statekeel.streams")  # As VACUUM FULL does.
            yield


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(waiting, "BUSY_SECONDS", 0.4)


def test_many_callers_share_one_time_limit_and_the_store_goes_on(durable_url, monkeypatch):
    # Well above the server's own wait for a lock, whose answer must arrive on a busy machine too.
    monkeypatch.setattr(waiting, "BUSY_SECONDS", 1.5 if durable_url.startswith("post") else 0.4)
    with connect(durable_url, pool_size=2) as db, ThreadPoolExecutor(40) as pool:
        accounts = db.repository(BANK)
        for stream in map(str, range(20)):
            accounts.execute(stream, Add(1))
        with held_by_a_stopped_writer(durable_url):
            began = time.monotonic()
            calls = [pool.submit(accounts.execute, str(n), Add(1)) for n in range(40)]
            assert {type(call.exception(30)) for call in calls} == {Busy}
            assert time.monotonic() - began < 12  # In turn, they would take 16 seconds or more.
            if durable_url.startswith("postgres"):
                wait_until(lambda: not sql(durable_url, WAITERS))
            else:
                assert accounts.get("0").balance == 1
        assert accounts.execute("0", Add(1)).version == 2


def test_a_server_that_is_stopped_is_not_waited_for(cluster, hasty):
    with database(cluster.url) as url, connect(url) as db:
        accounts = db.repository(BANK)
        for call, error in (
            (lambda: accounts.get("x"), Busy),
            (lambda: accounts.execute("x", Add(1), command_id="id"), UnknownOutcome),
        ):
            accounts.execute("x", Add(1))
            ((backend,),) = db._store._link.query("SELECT pg_backend_pid()", {})
            os.kill(backend, signal.SIGSTOP)
            try:
                with pytest.raises(error, match="no answer"):
                    call()
            finally:
                os.kill(backend, signal.SIGCONT)
        assert accounts.execute("x", Add(1), command_id="id").state.balance == 3


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_large_commits_are_read_a_few_at_a_time(new_url, kind):
    async def read_in_asyncio():
        async with aio.connect(url) as db:
            async for _ in db.repository(BANK).history("x"):
                pass

    url, revised = new_url(kind), evolve(BANK, revision=2)
    with connect(url) as db, connect(new_url("sqlite")) as target:
        for _ in range(100):
            db.repository(BANK).execute("x", Add(1, "n" * 2**20))
        for read in (
            lambda: next(db.repository(BANK).history("x")),
            lambda: next(db.follow()),
            lambda: db.repository(revised).get("x", version=100),
            lambda: list(verify(db._store, [BANK])),
            lambda: list(copy(db._store, target._store)),
            lambda: asyncio.run(read_in_asyncio()),
        ):
            tracemalloc.start()
            try:
                read()
                assert tracemalloc.get_traced_memory()[1] < 80 * 2**20  # Of 200 MiB.
            finally:
                tracemalloc.stop()
