"""The SQLite store, on real files and in real processes."""

import os
from contextlib import closing

import apsw
import pytest

from statekeel import grade
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect
from statekeel.sql.sqlite import SqliteStore
from statekeel.store import Append, Busy, Damaged, Record, Snapshot, WrongStore, waiting


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state.db"


def sql(path, statement):
    with closing(apsw.Connection(str(path))) as connection:
        return connection.execute(statement).get


def fill(path):
    records = [Record(n, f"id{n}", n, 1, "open", b"secret", b"secret", 7) for n in (1, 2, 3)]
    with closing(SqliteStore(str(path))) as store:
        store.append([Append("m", "s", 0, 0, records, {"key": b"secret" * 9999})])
        store.append([Append("m", "other", 0, 0, [Record(1, None, 0, 1, "open", b"", b"", 8)])])
        store.save_snapshot("m", "s", Snapshot(7, 3, 7, "code", b"secret"))


def test_a_new_store_is_private_and_fully_synchronous(tmp_path):
    with closing(SqliteStore(str(tmp_path / "a/b/state.db"))) as store:
        settings = store._file.run(lambda c: (c.pragma("synchronous"), c.pragma("journal_mode")))
        assert settings == (2, "wal")
        modes = {each.name: each.stat().st_mode & 0o777 for each in tmp_path.rglob("*")}
    assert set(modes.values()) == {0o600, 0o700}
    assert len(modes) == 5


@pytest.mark.parametrize("kind", ["text", "another program's", "newer"])
def test_a_file_that_is_not_ours_is_refused_untouched(path, kind):
    if kind == "text":
        path.write_text("These are my notes.\n" * 99)
    elif kind == "newer":
        fill(path)
        sql(path, "PRAGMA user_version = 3")
    else:
        sql(path, "CREATE TABLE streams (x)")
    before = path.read_bytes()
    with pytest.raises(
        WrongStore, match="format 3" if kind == "newer" else "not a statekeel store"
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
        ("DELETE FROM commits WHERE stream = 1", "not all there"),
        ("UPDATE streams SET version = 2 WHERE id = 1", "not all there"),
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
        assert store.snapshots("m", ["s"], "code") == {}
        with pytest.raises(Damaged, match="attachment 'key'"):
            store.attachment("m", "s", "key")


def test_waiting_for_a_lock_is_bounded_and_a_retry_works(path, monkeypatch):
    monkeypatch.setattr(waiting, "BUSY_SECONDS", 0.05)
    with connect(f"sqlite:///{path}") as db, closing(apsw.Connection(str(path))) as rival:
        documents = db.repository(grade.MACHINE)
        rival.execute("BEGIN IMMEDIATE")
        with pytest.raises(Busy):
            documents.execute("a", grade.SetCap(9))
        rival.execute("ROLLBACK")
        assert documents.execute("a", grade.SetCap(9)).version == 1


def test_a_deleted_attachment_is_in_no_file_while_the_store_is_still_open(tmp_path):
    with connect(f"sqlite:///{tmp_path}/a.db") as db:
        notebooks = db.repository(NOTEBOOK)
        notebooks.execute("a", Write("one"), attachments={"key": b"a secret text"})
        assert any(b"a secret text" in path.read_bytes() for path in tmp_path.iterdir())
        notebooks.execute("a", Write("two"), attachments={"key": None})
        assert not any(b"a secret text" in path.read_bytes() for path in tmp_path.iterdir())
