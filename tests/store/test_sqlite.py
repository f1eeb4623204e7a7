"""The SQLite store, on real files and in real processes."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import closing
from itertools import product

import apsw
import pytest

from statekeel import grade
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect
from statekeel.host.verifying import verify
from statekeel.sql.sqlite import SqliteStore
from statekeel.store import Append, Busy, Damaged, Record, Snapshot, WrongStore, waiting
from tests.bank import BANK, Add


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


def has(folder, text):
    return any(text in path.read_bytes() for path in folder.iterdir())


def test_so_is_a_replaced_one_once_any_long_reader_has_gone(tmp_path):
    with connect(f"sqlite:///{tmp_path}/a.db") as db:
        notebooks = db.repository(NOTEBOOK)
        for number in range(3):
            notebooks.execute("a", Write(str(number)), attachments={"key": b"secret %d" % number})
        assert [has(tmp_path, b"secret %d" % number) for number in range(3)] == [False, False, True]
        with db._store.frozen() as backup:
            notebooks.execute("a", Write("three"), attachments={"key": b"redacted"})
            assert backup.attachment("notebook", "a", "key") == b"secret 2"
        notebooks.execute("b", Write("one"))
        assert not has(tmp_path, b"secret")


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o666, 0o600), (0o660, 0o660)])
def test_a_file_that_was_made_beforehand_becomes_private(path, before, after):
    path.touch()
    path.chmod(before)
    with connect(f"sqlite:///{path}") as db:
        db.repository(NOTEBOOK).execute("a", Write("one"))
        assert [each.stat().st_mode & 0o777 for each in path.parent.iterdir()] == [after] * 3


def test_a_backup_by_vacuum_into_is_put_back_in_wal_mode(path, tmp_path):
    fill(path)
    sql(path, f"VACUUM INTO '{tmp_path}/backup.db'")
    SqliteStore(f"{tmp_path}/backup.db").close()
    assert sql(tmp_path / "backup.db", "PRAGMA journal_mode") == "wal"


def rival(path, stream):
    """Another process commits and closes. If it believed it was alone, it would delete the log."""
    code = f"""
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect
from statekeel.store import waiting
waiting.BUSY_SECONDS = 0.2
with connect("sqlite:///{path}") as db:
    db.repository(NOTEBOOK).execute("{stream}", Write("one"))
"""
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has locks that outlast it")
def test_copying_its_folder_from_a_connected_process_loses_nothing(tmp_path):
    path, told = tmp_path / "live/state.db", []

    def copy_folder():
        shutil.copytree(path.parent, tmp_path / "copy", dirs_exist_ok=True)

    with connect(f"sqlite:///{path}") as db:
        notebooks = db.repository(NOTEBOOK)
        notebooks.execute("ours", Write("one"))
        connect(f"sqlite:///{path}").close()
        copy_folder()
        assert rival(path, "theirs") == ""
        notebooks.execute("ours", Write("two"))
        # As another thread might, in the middle of a commit.
        db._store._file.write(lambda _: told.append((copy_folder(), rival(path, "late"))[1]))
        assert "Busy" in told[0]
        assert [name for name, _ in notebooks.streams()] == ["ours", "theirs"]
    assert sql(path, "SELECT count(*) FROM commits") == 3
    assert os.listdir(path.parent) == [path.name]


def test_a_process_that_ends_without_closing_leaves_one_whole_file(path):
    code = f"""
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect
notebooks = connect("sqlite:///{path}").repository(NOTEBOOK)
notebooks.execute("s", Write("one"))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stderr, os.listdir(path.parent)) == ("", [path.name])


def answers(path):
    """What the store says, and whether it takes a spent id again."""
    with connect(f"sqlite:///{path}", create=False) as db:
        accounts = db.repository(BANK)
        states = [(accounts.get(s), accounts.attachment(s, "key")) for s in "abc"]
        spent = [accounts.spent(s, f"id {n}") for s in "abc" for n in range(5)]
        again = [accounts.execute(s, Add(n), command_id=f"id {n}") for s in "abc" for n in range(5)]
        return states, spent, again


@pytest.mark.slow
def test_a_flipped_bit_in_an_index_is_nearly_always_noticed_and_else_verify_finds_it(path):
    with connect(f"sqlite:///{path}") as db:
        for stream, n in product("abc", range(5)):
            options = {"command_id": f"id {n}", "attachments": {"key": b"content"}}
            db.repository(BANK).execute(stream, Add(n), **options)
    right, intact, seen = answers(path), path.read_bytes(), Counter()
    indexes = "SELECT rootpage FROM sqlite_schema WHERE type = 'index' AND name NOT LIKE 'streams%'"
    for page in sql(path, indexes):
        start = (page - 1) * 4096
        first_cell = int.from_bytes(intact[start + 5 : start + 7])
        for at in range(start + first_cell, start + 4096):
            path.write_bytes(
                flipped := intact[:at] + bytes([intact[at] ^ 1 << at % 8]) + intact[at + 1 :]
            )
            try:
                seen[outcome := "right" if answers(path) == right else "wrong"] += 1
            except Damaged:
                seen[outcome := "noticed"] += 1
            if outcome == "wrong":
                path.write_bytes(flipped)
                with closing(SqliteStore(str(path))) as store:
                    assert any(each.problem for each in verify(store, []))
    assert seen["noticed"] > 40 * seen["wrong"]


def test_a_spent_id_that_its_index_has_lost_is_not_applied_twice(path):
    with connect(f"sqlite:///{path}") as db:
        db.repository(BANK).execute("a", Add(1), command_id="payment 7")
    start = (
        sql(path, "SELECT rootpage FROM sqlite_schema WHERE name = 'commits_by_id'") - 1
    ) * 4096
    data = path.read_bytes()
    path.write_bytes(data[:start] + data[start:].replace(b"payment 7", b"payment 6", 1))
    with connect(f"sqlite:///{path}") as db, pytest.raises(Damaged, match="index of commits"):
        db.repository(BANK).execute("a", Add(1), command_id="payment 7")
