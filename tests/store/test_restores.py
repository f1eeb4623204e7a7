"""Restores and failovers under hosts that keep running."""

import os
import random
import shutil
import subprocess
import threading
from contextlib import closing, suppress
from pathlib import Path

import psycopg
import pytest

from statekeel.core import Rejected
from statekeel.file import folder
from statekeel.host import connect
from statekeel.host.urls import local_path
from statekeel.host.verifying import verify
from statekeel.store import Busy, Damaged, HistoryChanged, InvalidValue, NoStore, interface
from tests.bank import BANK, Add, logged_balance
from tests.postgres import Cluster, sql
from tests.restoring import back_up, restore
from tests.samples import wait_until


def deposit(db, stream, *amounts):
    db.atomically(lambda batch: [batch.execute(BANK, stream, Add(each)) for each in amounts])


def followed(db, count, after=""):
    wait_until(lambda: len(list(db.follow(after))) >= count)
    return list(db.follow(after))


def diverge(url, save, go_back):
    """The host commits 1,000 as version 63, loses it, and a rival commits -60 in its place."""
    with connect(url) as db:
        accounts = db.repository(BANK)
        for stream in "xyz":
            deposit(db, stream, *[1] * 62)
        kept = followed(db, 186)[-1].position
        save()
        for stream in "xyz":
            deposit(db, stream, 1000)
        lost = followed(db, 3, kept)[0].position
        accounts.save_snapshot("x")
        go_back()
        with connect(url) as rival:
            for stream in "xyz":
                deposit(rival, stream, -60)

        # Each way of using a cached state gets a stream of its own, so that none mends it first.
        assert isinstance(accounts.execute("x", Add(-500)), Rejected)
        assert accounts.get("y").balance == 2
        assert {name: state.balance for name, state in accounts.states()} == dict.fromkeys("xyz", 2)
        accounts.execute("x", Add(1))
        with pytest.raises(HistoryChanged, match="follow again from the start"):
            next(db.follow(lost))
        new = [(each.stream, each.record.version) for each in followed(db, 4, kept)]
        assert new == [("x", 63), ("y", 63), ("z", 63), ("x", 64)]
        assert not any(each.problem for each in verify(db._store, [BANK]))
    with connect(url) as db:
        assert db.repository(BANK).get("x").balance == logged_balance(db.repository(BANK), "x") == 3


def test_a_restore_under_a_host_gives_no_wrong_state_and_tells_the_follower(durable_url, tmp_path):
    backup = tmp_path / "backup"
    diverge(durable_url, lambda: back_up(durable_url, backup), lambda: restore(durable_url, backup))


def test_so_does_a_sqlite_folder_that_is_put_back_whole(tmp_path):
    url, backup = f"sqlite:///{tmp_path}/live/state.db", tmp_path / "backup"

    def go_back():
        shutil.rmtree(tmp_path / "live")
        backup.rename(tmp_path / "live")

    diverge(url, lambda: (backup.mkdir(), back_up(url, backup / "state.db")), go_back)


def test_a_history_that_is_undone_while_it_is_read_is_not_cut_short(
    durable_url, tmp_path, monkeypatch
):
    monkeypatch.setattr(interface, "PAGE", 2)
    with connect(durable_url) as db:
        deposit(db, "x", 1)
        backup = back_up(durable_url, tmp_path / "backup")
        deposit(db, "x", 2, 2, 2)
        history = db.repository(BANK).history("x")
        next(history)
        restore(durable_url, backup)
        deposit(db, "x", 3, 3, 3)
        with pytest.raises(HistoryChanged, match="read it again"):
            list(history)


def test_a_host_waits_while_its_folder_is_swapped_but_not_for_one_that_is_gone(
    new_url, monkeypatch
):
    with connect(url := new_url("file")) as db:
        os.rename(path := local_path(url), f"{path}.new")
        monkeypatch.setattr(folder, "_SWAP_SECONDS", 0.01)
        with pytest.raises(NoStore, match="deleted"):
            deposit(db, "x", 1)
        monkeypatch.setattr(folder, "_SWAP_SECONDS", 60)
        threading.Timer(0.05, os.rename, (f"{path}.new", path)).start()
        deposit(db, "x", 2)
        assert db.repository(BANK).get("x").balance == 2


def test_a_sqlite_file_that_is_replaced_beside_its_old_log_takes_no_commit(new_url, tmp_path):
    with connect(url := new_url("sqlite")) as db:
        backup = back_up(url, tmp_path / "backup")
        deposit(db, "x", 1)
        os.unlink(local_path(url))
        with pytest.raises(NoStore):
            deposit(db, "x", 1)
        os.rename(backup, local_path(url))
        for _ in range(2):
            with pytest.raises(Damaged, match="delete the files that end in -wal"):
                deposit(db, "x", 1)


def test_a_log_that_is_overwritten_and_grows_to_the_same_size_is_read_again(new_url):
    log = Path(local_path(url := new_url("file")), "log.jsonl")
    with connect(url) as db, connect(url) as rival:
        deposit(db, "x", 1)
        backup = log.read_bytes()
        deposit(db, "x", 9)
        size = log.stat().st_size
        log.write_bytes(backup)
        deposit(rival, "x", 2)
        assert (log.stat().st_size, db.repository(BANK).get("x").balance) == (size, 3)


def test_a_snapshot_of_a_history_that_was_undone_is_not_used(url, open_again):
    store = open_again(url)
    deposit(db := connect(store), "x", *[1] * 70)
    loader = db._executor.loader(BANK)
    undone = loader.load("x")
    undone.stamp, undone.state = undone.stamp + 1, type(undone.state)(balance=1000)
    loader.remember("x", undone, snapshot=True)
    assert connect(store).repository(BANK).get("x").balance == 70
    assert (
        connect(store).atomically(lambda b: (b.prefetch(BANK, "xy"), b.get(BANK, "x")))[1].balance
        == 70
    )


@pytest.fixture
def server(cluster):
    """One that a test may replace. It asks for `cluster` to be skipped where that is."""
    with Cluster() as server:
        yield server


@pytest.mark.slow
def test_so_does_a_failover_to_a_replica_that_lags(server):
    diverge(server.url, server.copy_to_replica, server.fail_over)


@pytest.mark.slow
def test_so_does_a_dump_that_is_restored_into_a_new_cluster(server, tmp_path):
    def move():
        server.start_afresh()
        restore(server.url, tmp_path / "dump")

    server.spend_transaction_ids(2000)
    diverge(server.url, lambda: back_up(server.url, tmp_path / "dump"), move)


@pytest.mark.slow
def test_followers_go_on_in_a_new_cluster_though_no_host_connects_anew(server, tmp_path):
    server.spend_transaction_ids(2000)
    with connect(server.url) as db:
        deposit(db, "old", 1)
        deposit(db, "erased", 1)
        position = followed(db, 2)[-1].position
        db.repository(BANK).erase("erased")
        back_up(server.url, tmp_path / "dump")
        server.start_afresh()
        restore(server.url, tmp_path / "dump")
        assert [each.stream for each in db.follow()] == ["old"]  # Even before the first write.
        for stream in ("new", "old"):
            db.repository(BANK).execute(stream, Add(1))
        assert [each.stream for each in followed(db, 2, position)] == ["new", "old"]


@pytest.mark.slow
def test_a_follower_is_told_of_a_lost_commit_that_came_before_its_last(server):
    with connect(server.url) as db, closing(psycopg.connect(server.url)) as slow:
        deposit(db.within(slow), "first by position", 1)
        deposit(db, "first to commit", 1)
        server.copy_to_replica()
        slow.commit()
        *_, last = followed(db, 2)
        server.crash_and_restart()
        assert (last.stream, list(db.follow(last.position))) == ("first to commit", [])
        server.fail_over()
        with pytest.raises(HistoryChanged):
            next(db.follow(last.position))


@pytest.mark.slow
def test_a_host_goes_on_after_a_switch_by_logical_replication(server):
    sql(server.url, "ALTER SYSTEM SET wal_level = logical")
    server.crash_and_restart()
    server.spend_transaction_ids(2000)
    with connect(server.url) as db, Cluster() as subscriber:
        deposit(db, "x", 1)
        psql = [server.binaries() / "psql", "-q", "-v", "ON_ERROR_STOP=1", subscriber.url]
        subprocess.run(psql, input=server.run("pg_dump", "-s", server.url), check=True)
        sql(server.url, "CREATE PUBLICATION everything FOR ALL TABLES")
        sql(
            subscriber.url,
            f"CREATE SUBSCRIPTION s CONNECTION '{server.url}' PUBLICATION everything",
        )
        deposit(db, "y", 2)
        ready = "SELECT bool_and(srsubstate IN ('r', 's')) FROM pg_subscription_rel"
        wait_until(lambda: sql(subscriber.url, ready) == [(True,)])
        wait_until(lambda: sql(subscriber.url, "SELECT count(*) FROM statekeel.commits") == [(2,)])
        sql(subscriber.url, "DROP SUBSCRIPTION s")
        position = followed(db, 2)[-1].position
        server.take_data_of(subscriber)

        with connect(server.url) as rival:  # Sequences start again here, and must not matter.
            rival.repository(BANK).erase("x")
            deposit(rival, "x", 7)
        assert db.repository(BANK).execute("x", Add(1)).state.balance == 8
        assert [each.stream for each in followed(db, 2, position)] == ["x", "x"]


@pytest.mark.slow
def test_connections_made_while_the_server_was_read_only_are_dropped(server):
    def make_read_only(value):
        with psycopg.connect(server.url, autocommit=True) as connection:
            connection.execute("SET default_transaction_read_only = off")
            connection.execute(
                f"ALTER DATABASE postgres SET default_transaction_read_only = {value}"
            )

    connect(server.url).close()
    make_read_only("on")
    server.crash_and_restart()
    with connect(server.url) as db:
        with pytest.raises(Busy, match="a replica, or is read-only"):
            deposit(db, "x", 1)
        assert (db.repository(BANK).get("x").balance, list(db.follow())) == (0, [])
        make_read_only("off")
        deposit(db, "x", 1)


def test_any_other_position_is_refused_as_such(url):
    chance = random.Random(0)
    with connect(url) as db:
        deposit(db, "x", 1, 2)
        first, second = followed(db, 2)
        for other in (5, first, first.position.encode()):
            with pytest.raises(InvalidValue, match="not a position"):
                next(db.follow(other))
        for _ in range(150):
            parts = first.position.split(":")
            other = chance.choice(
                ["", "0", "-1", "x", "٣", "1\n", str(2**63), "9" * 38, "9" * 9999]
            )
            at = chance.randrange(len(parts))
            parts[at : at + chance.randint(0, 1)] = [other]
            with suppress(InvalidValue):
                assert [each.record for each in db.follow(":".join(parts))] == [second.record]
