"""`store verify`, `store backup`, `store copy` and `store erase`."""

import os
from contextlib import closing
from itertools import product
from pathlib import Path

import apsw
import pytest

from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect, copying
from statekeel.host.urls import local_path
from statekeel.host.verifying import verify
from statekeel.memory import MemoryStore
from statekeel.store import Append, Record, StoreError, Wake, interface
from statekeel.store.interface import all_heads, all_receipts, all_records
from tests.bank import BANK, Account, Add
from tests.formats.kept import FOLDER, put_in_place
from tests.formats.make import ODD, fill
from tests.postgres import sql
from tests.samples import STORES

MACHINE = "statekeel.check.notebook:NOTEBOOK"


def everything(store):
    receipts = [each for machine in store.machines() for each in all_receipts(store, machine)]
    return receipts, {
        (machine, head): (
            list(all_records(store, machine, head.stream)),
            {
                k: store.attachment(machine, head.stream, k)
                for k in store.attachment_keys(machine, head.stream)
            },
        )
        for machine in store.machines()
        for head in all_heads(store, machine)
    }


@pytest.mark.parametrize(("first", "second"), list(product(STORES, STORES)))
def test_a_copy_cut_short_at_each_write_is_finished_by_the_next(
    new_url, first, second, monkeypatch
):
    monkeypatch.setattr(copying, "_BATCH_BYTES", 2_000)
    with connect(new_url(first)) as db, connect(new_url(second)) as other:
        source, target, append, tries = db._store, other._store, other._store.append, 0
        with monkeypatch.context() as kept_open:
            kept_open.setattr(source, "close", lambda: None)
            fill(source)

        def once(batch):
            append(batch)
            if batch:
                raise StoreError("The connection was lost.")

        target.append = once
        while everything(target) != everything(source):
            tries += 1
            with pytest.raises(StoreError):
                list(copying.copy(source, target))
        assert tries > 4
        assert [each.commits for each in copying.copy(source, target)] == [0, 0, 0]


def test_copying_again_adds_what_is_new_and_overwrites_nothing(
    project, new_url, durable_url, open_again
):
    fill(source := new_url("sqlite"))
    assert (
        project("store", "copy", source, durable_url)
        == "streams: 3, copied commits: 83, problems: 0\n"
    )
    assert "created a store" in project.err
    ours, theirs = (connect(open_again(url)).repository(NOTEBOOK) for url in (source, durable_url))
    ours.execute(ODD, Write("later"), attachments={ODD: None, "new": b""})
    assert project.json("store", "copy", durable_url, "--store", source)[-1]["copied_commits"] == 1
    assert everything(open_again(source)) == everything(open_again(durable_url))

    theirs.execute(ODD, Write("ahead"))
    project("store", "copy", source, durable_url)
    ours.execute(ODD, Write("apart"))
    assert "differs in the target from commit 67" in project(
        "store", "copy", source, durable_url, code=1
    )
    assert theirs.get(ODD).last == "ahead"


def test_a_sound_store_verifies_and_a_stream_can_be_erased(project, durable_url):
    fill(durable_url)
    store = ("--store", durable_url)
    assert project.json("store", "verify", *store, "--machine", MACHINE) == [
        {"ok": True, "streams": 3, "commits": 83, "replayed": 2, "problems": 0}
    ]
    out = project("store", "erase", "grade", "docs/a.md", "docs/typo.md", *store, code=1)
    assert out == "docs/a.md: erased\ndocs/typo.md: no such grade stream\n"
    assert (
        project("store", "verify", *store) == "streams: 2, commits: 68, replayed: 0, problems: 0\n"
    )


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("UPDATE commits SET events = x'00' WHERE version = 40", "commit 40 fails its checksum"),
        ("DELETE FROM attachments", "attachments are lost"),
        ("UPDATE streams SET name = 'other' WHERE machine = 'grade'", "fails its checksum"),
        ("UPDATE attachments SET content = x''", "attachment"),
        ("UPDATE streams SET phase = 'ready' WHERE machine = 'grade'", "listed under ready"),
        ("DELETE FROM streams WHERE machine = 'grade'", "belong to no stream"),
    ],
)
def test_verify_names_the_damage_and_goes_on(project, new_url, damage, complaint):
    fill(url := new_url("sqlite"))
    with closing(apsw.Connection(local_path(url))) as connection:
        connection.execute(damage)
    problem, totals = project.json("store", "verify", "--store", url, code=1)
    assert complaint in problem["problem"]
    if "listed" not in complaint:  # The copy's index is built afresh from the commits.
        assert complaint in project("store", "copy", url, "memory:", code=1)
    assert (totals["ok"], totals["commits"] > 0) == (False, True)


def test_verify_reports_a_file_store_that_does_not_open(project, new_url):
    fill(url := new_url("file"))
    with open(os.path.join(local_path(url), "log.jsonl"), "r+b") as log:
        log.seek(len(log.readline()) + 9)
        log.write(b"?")
    assert "log.jsonl:2: " in project("store", "verify", "--store", url, code=1)


def test_a_missing_source_makes_no_target(project):
    assert "no store at" in project.refuses("store", "copy", "file:gone", "sqlite:///new.db")


def test_a_missing_extra_is_named(project):
    project.write("shadow/psycopg.py", "raise ImportError")
    env = os.environ | {"PYTHONPATH": "shadow", "PYTHONDONTWRITEBYTECODE": "1"}
    line = project.refuses("list", "grade", "--store", "postgresql:///db", env=env)
    assert "statekeel[postgres]" in line


@pytest.mark.parametrize("words", [("store", "verify"), ("apply", "grade"), ("show", "grade")])
def test_a_url_in_the_wrong_place_does_not_give_its_password_away(project, words):
    line = project.refuses(*words, "postgresql://me:hunter2@/db", "--store", "memory:")
    assert "postgresql://..." in line


def test_attachments_too_large_for_one_batch_are_spread_over_several(monkeypatch):
    monkeypatch.setattr(copying, "_BATCH_BYTES", 2_000)
    source, target = MemoryStore(), MemoryStore()
    for line in map(str, range(9)):
        notebooks = connect(source).repository(NOTEBOOK)
        notebooks.execute("s", Write(line), attachments={line: bytes(1_000)})
    monkeypatch.setattr(interface, "MAX_BATCH_BYTES", 4_000)
    assert [each.commits for each in copying.copy(source, target)] == [9]
    assert everything(target) == everything(source)


def test_a_copy_is_of_one_moment_and_keeps_waking_times(url, open_again, monkeypatch):
    monkeypatch.setattr(copying, "PAGE", 1)
    source, target = open_again(url), MemoryStore()
    db = connect(open_again(url))

    def move(amount):
        def work(batch):
            for stream, change in (("a", -amount), ("z", amount)):
                batch.execute(BANK, stream, Add(change), attachments={"last": b"%d" % amount})

        db.atomically(work)

    db.repository(BANK).execute("a", Add(100))
    move(1)
    head = source.heads_of("bank", "z")["z"]
    source.reschedule("bank", [head._replace(wake=Wake(5, True, "code", "set aside"))])
    before = everything(source)
    for _ in copying.copy(source, target):
        move(2)
    assert everything(target) == before


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_a_backup_is_there_whole_or_not_at_all(project, new_url, open_again, kind, tmp_path):
    fill(source := new_url("sqlite"))
    first, second = new_url(kind), new_url(kind)
    project("store", "backup", first, "--store", source)
    assert everything(open_again(first)) == everything(open_again(source))
    project("store", "backup", f"{source}/inside", "--store", source, code=2)
    assert "is not a folder" in project.err
    assert (
        "never replaces"
        in project("store", "backup", first, "--store", source, code=2) + project.err
    )
    with closing(apsw.Connection(local_path(source))) as connection:
        connection.execute("UPDATE commits SET events = x'00' WHERE version = 40")
    assert "commit 40 fails" in project("store", "backup", second, "--store", source, code=1)
    assert list(tmp_path.glob(f"{Path(local_path(second)).name}*")) == []


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_reading_a_store_of_an_older_format_leaves_it_for_older_code(
    project, new_url, open_again, kind
):
    def files():
        path = Path(local_path(old))
        return {
            p: (p.read_bytes(), p.stat().st_mode) for p in [path, *path.rglob("*")] if p.is_file()
        }

    old, backup, copy = put_in_place(FOLDER / "1", new_url(kind)), new_url(kind), new_url(kind)
    before = files()
    assert "problems: 0" in project("store", "verify", "--machine", MACHINE, "--store", old)
    project("store", "backup", backup, "--store", old)
    project("store", "copy", old, copy)
    assert files() == before
    migrated = everything(open_again(old))
    assert everything(open_again(backup)) == everything(open_again(copy)) == migrated


def test_a_backup_does_not_migrate_postgresql(project, new_url):
    old = put_in_place(FOLDER / "1", new_url("postgres"))
    project("store", "backup", new_url("file"), "--store", old, code=2)
    assert "pg_dump" in project.err
    assert sql(old, "SELECT version FROM statekeel.format") == [(1,)]


def test_verify_finds_a_broken_invariant_and_a_snapshot_that_is_no_replay(url, open_again):
    db = connect(store := open_again(url))
    db.repository(BANK).execute("saved", Add(5))
    loader = db._executor.loader(BANK)
    view = loader.load("saved")
    view.state = Account(balance=1005)
    loader.remember("saved", view, snapshot=True)
    records = [
        Record(
            n,
            None,
            0,
            1,
            "open",
            b'{"type":"Add","amount":0}',
            b'[{"type":"Added","amount":%d}]' % amount,
            n,
        )
        for n, amount in enumerate([5, -9, 20], 1)
    ]
    store.append([Append("bank", "overdrawn", 0, 0, records)])
    assert [each.problem for each in verify(store, [BANK])] == [
        "bank stream 'overdrawn' breaks solvent at commit 2: It is never overdrawn.",
        "bank stream 'saved' has a snapshot at commit 1 that differs from a replay",
    ]
