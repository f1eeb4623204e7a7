"""The SQLite store, on real files and in real processes."""

import os
import resource
import subprocess
import sys
from contextlib import closing

import apsw
import pytest

from statekeel import grade
from statekeel.host import connect
from statekeel.sql import sqlite_file
from statekeel.sql.sqlite import SqliteStore
from statekeel.store import Busy, Damaged, StoreError, WrongStore
from statekeel.store.interface import NO_LIFE, Append, Record, Snapshot


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state.db"


def sql(path, statement):
    with closing(apsw.Connection(str(path))) as connection:
        return connection.execute(statement).get


def fill(path):
    records = [Record(n, f"id{n}", n, 1, "open", b"secret", b"secret") for n in (1, 2, 3)]
    with closing(SqliteStore(str(path))) as store:
        (life,) = store.append([Append("m", "s", NO_LIFE, records, {"key": b"secret" * 9999})])
        store.append([Append("m", "other", NO_LIFE, [Record(1, None, 0, 1, "open", b"", b"")])])
        store.save_snapshot("m", "s", Snapshot(life, 3, "code", b"secret"))


def python(code, *arguments):
    return subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)])


def test_a_new_store_is_private_and_fully_synchronous(tmp_path):
    with closing(SqliteStore(str(tmp_path / "a/b/state.db"))) as store, store._file as connection:
        assert (connection.pragma("synchronous"), connection.pragma("journal_mode")) == (2, "wal")
        modes = {each.name: each.stat().st_mode & 0o777 for each in tmp_path.rglob("*")}
    assert set(modes.values()) == {0o600, 0o700}
    assert len(modes) == 5


@pytest.mark.parametrize("kind", ["text", "another program's", "newer"])
def test_a_file_that_is_not_ours_is_refused_untouched(path, kind):
    if kind == "text":
        path.write_text("These are my notes.\n" * 99)
    elif kind == "newer":
        fill(path)
        sql(path, "PRAGMA user_version = 2")
    else:
        sql(path, "CREATE TABLE streams (x)")
    before = path.read_bytes()
    with pytest.raises(
        WrongStore, match="format 2" if kind == "newer" else "not a statekeel store"
    ):
        SqliteStore(str(path))
    assert (path.read_bytes(), os.listdir(path.parent)) == (before, [path.name])


def test_a_one_byte_file_is_not_taken_for_an_empty_store(path):
    path.write_text("x")
    with pytest.raises(WrongStore):
        SqliteStore(str(path))
    assert path.read_text() == "x"


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("UPDATE commits SET events = x'00' WHERE version = 2", "commit 2 fails its checksum"),
        ("UPDATE commits SET at_ms = 9 WHERE version = 2", "commit 2 fails its checksum"),
        ("DELETE FROM commits WHERE version = 2", "not all there"),
        ("DELETE FROM commits WHERE version = 3", "not all there"),
        ("DELETE FROM commits WHERE life = 1", "not all there"),
        ("UPDATE streams SET version = 2 WHERE life = 1", "not all there"),
    ],
)
def test_damage_is_loud_and_local(path, damage, complaint):
    fill(path)
    sql(path, damage)
    with closing(SqliteStore(str(path))) as store:
        for limit in (3, 99):
            with pytest.raises(Damaged, match=f"m stream 's': .*{complaint}"):
                store.read("m", "s", 0, limit)
        assert store.read("m", "other", 0, 9).version == 1


def test_a_damaged_attachment_is_an_error_and_a_damaged_snapshot_is_dropped(path):
    fill(path)
    sql(path, "UPDATE attachments SET content = x'00'; UPDATE snapshots SET state = x'00'")
    with closing(SqliteStore(str(path))) as store:
        assert store.snapshot("m", "s") is None
        with pytest.raises(Damaged, match="attachment 'key'"):
            store.attachment("m", "s", "key")


def test_erased_content_is_in_no_file(path):
    SqliteStore(str(path)).close()
    with closing(SqliteStore(str(path))) as store:
        store.machines()  # An open connection keeps the log from being folded in.
        fill(path)
        assert b"secret" in path.with_name("state.db-wal").read_bytes()
        store.erase("m", "s")
        found = subprocess.run(["grep", "-rl", "secret", path.parent], capture_output=True)
        assert (found.returncode, found.stdout) == (1, b"")


def test_waiting_for_a_lock_is_bounded_and_a_retry_works(path, monkeypatch):
    monkeypatch.setattr(sqlite_file, "BUSY_SECONDS", 0.05)
    with connect(f"sqlite:///{path}") as db, closing(apsw.Connection(str(path))) as rival:
        documents = db.repository(grade.MACHINE)
        rival.execute("BEGIN IMMEDIATE")
        with pytest.raises(Busy):
            documents.execute("a", grade.SetCap(9))
        rival.execute("ROLLBACK")
        assert documents.execute("a", grade.SetCap(9)).version == 1


def test_a_failed_write_surfaces_and_a_retry_under_its_id_settles_it(path):
    with connect(f"sqlite:///{path}") as db:
        documents = db.repository(grade.MACHINE)
        documents.execute("a", grade.SetCap(1))
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
        try:
            with pytest.raises(StoreError):
                documents.execute("a", grade.SetCap(2), command_id="id")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert documents.get("a").max_failures == 1
        assert documents.execute("a", grade.SetCap(2), command_id="id").version == 2


WRITER = """
import sys
from statekeel import grade
from statekeel.host import connect

with connect(f"sqlite:///{sys.argv[1]}") as db:
    documents = db.repository(grade.MACHINE)
    for number in range(25):
        cap = 100 * int(sys.argv[2]) + number
        documents.execute("shared", grade.SetCap(cap), command_id=str(cap))
"""


def test_eight_processes_create_one_store_and_contend_for_one_stream(path):
    writers = [python(WRITER, path, number) for number in range(1, 9)]
    assert [writer.wait() for writer in writers] == [0] * 8
    with connect(f"sqlite:///{path}") as db:
        caps = [
            each.command.max_failures for each in db.repository(grade.MACHINE).history("shared")
        ]
    assert sorted(caps) == [100 * writer + n for writer in range(1, 9) for n in range(25)]


FORKER = """
import os, sys
from statekeel import grade
from statekeel.host import connect

with connect(f"sqlite:///{sys.argv[1]}") as db:
    documents = db.repository(grade.MACHINE)
    documents.execute("shared", grade.SetCap(1))
    child = os.fork()
    for number in range(50):
        documents.execute("shared", grade.SetCap((100 if child else 200) + number))
    if child:
        assert os.waitpid(child, 0)[1] == 0
        assert documents.execute("shared", grade.SetCap(2)).version == 102
"""


def test_both_sides_of_a_fork_go_on_writing(path):
    assert python(FORKER, path).wait() == 0
    assert sql(path, "PRAGMA integrity_check") == "ok"
