"""The file store, cut, flipped, and failed at every point."""

import errno
import json
import os
import shutil
import stat
from itertools import count

import pytest

from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect
from statekeel.store import Damaged, StoreError, UnknownOutcome, WrongStore

BEFORE, AFTER = {"a": 2, "b": 1}, {"a": 3, "b": 2, "c": 1}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "store"


def write(folder, streams, text):
    with connect(folder.as_uri()) as db:
        db.atomically(
            lambda batch: [batch.execute(NOTEBOOK, name, Write(text)) for name in streams]
        )


def lines(folder):
    with connect(folder.as_uri(), create=False) as db:
        notebooks = db.repository(NOTEBOOK)
        return {name: notebooks.get(name).lines for name, _ in notebooks.streams()}


@pytest.fixture
def log(folder):
    """The log's path, its bytes, and where its last batch starts."""
    write(folder, "ab", "文書")
    write(folder, "a", "two")
    start = (folder / "log.jsonl").stat().st_size
    write(folder, "abc", "three")
    return folder / "log.jsonl", (folder / "log.jsonl").read_bytes(), start


def test_it_is_private_json_lines_that_a_person_can_read(folder, log):
    path, data, _ = log
    commit = [json.loads(line) for line in data.splitlines()][1]
    assert (commit["stream"], commit["events"]) == ("a", [{"type": "Written", "text": "文書"}])
    assert "文書".encode() in data
    assert (folder.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == (0o700, 0o600)


@pytest.mark.parametrize("tail", ["cut", "zeroed"])
def test_a_last_batch_torn_at_any_byte_leaves_a_whole_prefix_that_can_go_on(folder, log, tail):
    path, data, start = log
    for end in range(start, len(data)):
        path.write_bytes(data[:end].ljust(len(data) if tail == "zeroed" else 0, b"\0"))
        # With only its newline gone, the batch is all there. Some editors save a file so.
        expected = AFTER if (tail, end) == ("cut", len(data) - 1) else BEFORE
        assert lines(folder) == expected
        write(folder, "z", "next")
        assert lines(folder) == expected | {"z": 1}


def test_a_zeroed_sector_is_forgiven_only_in_the_last_batch(folder, log):
    path, data, start = log
    path.write_bytes(data[: start + 9] + bytes(99) + data[start + 108 :])
    assert lines(folder) == BEFORE
    path.write_bytes(data[: start - 108] + bytes(99) + data[start - 9 :])
    with pytest.raises(Damaged, match=r"log\.jsonl:4: "):
        lines(folder)


@pytest.mark.parametrize(
    "flip", [lambda b: b ^ 1, lambda b: b ^ 0x20, lambda b: b ^ 0xFF, lambda b: 0]
)
def test_one_changed_byte_anywhere_is_reported_with_its_line(folder, log, flip):
    path, data, _ = log
    for at in range(len(data) - 1):
        path.write_bytes(data[:at] + bytes([flip(data[at])]) + data[at + 1 :])
        line = data.count(b"\n", 0, at) + 1
        with pytest.raises(Damaged if line > 1 else StoreError, match=rf"log\.jsonl:{line}: "):
            lines(folder)


def test_zeros_that_run_past_the_end_of_their_batch_are_damage(folder, log):
    path, data, start = log
    path.write_bytes(data[: start - 99] + bytes(len(data) - start) + data[-99:])
    with pytest.raises(Damaged, match=r"log\.jsonl:4: "):
        lines(folder)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can write into another's store")
def test_what_root_writes_stays_the_service_s(folder, log):
    os.chown(folder, 1234, 1234)
    with connect(folder.as_uri()) as db:
        db.repository(NOTEBOOK).erase("a")
        db.repository(NOTEBOOK).execute("b", Write("new"), attachments={"key": b""})
    assert [path.stat().st_uid for path in folder.rglob("*")] == [1234] * 3


def test_a_lost_line_is_reported(folder, log):
    path, data, _ = log
    kept = data.splitlines(keepends=True)
    path.write_bytes(b"".join(kept[:3] + kept[4:]))
    with pytest.raises(Damaged, match=r"log\.jsonl:4: "):
        lines(folder)


def test_a_log_that_an_editor_has_saved_reads_the_same(folder, log):
    path, data, _ = log
    path.write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"))
    write(folder, "z", "next")
    assert lines(folder) == AFTER | {"z": 1}


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("notes.txt", "Mine.", "not a statekeel store"),
        ("log.jsonl", '{"level": "info"}\n', "not a statekeel store"),
        ("log.jsonl", '{"statekeel": 3}\n', "format 3"),
    ],
)
def test_a_folder_that_is_not_ours_is_refused_untouched(folder, name, content, complaint):
    folder.mkdir()
    (folder / name).write_text(content)
    with pytest.raises(WrongStore, match=complaint):
        connect(folder.as_uri())
    assert {path.name: path.read_text() for path in folder.iterdir()} == {name: content}


def test_a_damaged_attachment_is_an_error_and_a_damaged_snapshot_is_rebuilt(folder):
    with connect(folder.as_uri()) as db:
        for line in range(128):
            db.repository(NOTEBOOK).execute("s", Write(str(line)), attachments={"key": b"content"})
    (attachment,), (snapshot,) = (
        (folder / "attachments").iterdir(),
        (folder / "snapshots").iterdir(),
    )
    intact = snapshot.read_bytes()
    snapshot.write_bytes(intact.replace(b'"lines":128', b'"lines":129'))
    attachment.write_bytes(b"contest")
    assert (lines(folder), snapshot.read_bytes()) == ({"s": 128}, intact)
    with connect(folder.as_uri()) as db, pytest.raises(Damaged, match="attachment 'key'"):
        db.repository(NOTEBOOK).attachment("s", "key")


@pytest.mark.parametrize("kept", [1, 11, 64])
def test_a_lost_tail_that_a_snapshot_gives_away_is_reported(folder, kept):
    with connect(folder.as_uri()) as db:
        for line in range(70):
            db.repository(NOTEBOOK).execute("s", Write(str(line)))
    log = folder / "log.jsonl"
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:kept]))
    with pytest.raises(Damaged, match=r"has lost its end.*delete the folder snapshots"):
        lines(folder)
    shutil.rmtree(folder / "snapshots")
    assert sum(lines(folder).values()) == kept - 1


def test_so_is_one_that_an_attachment_gives_away_but_not_a_crash_before_a_commit(folder):
    log = folder / "log.jsonl"
    with connect(folder.as_uri()) as db:
        db.repository(NOTEBOOK).execute("s", Write("one"), attachments={"key": b"old"})
        before, (old,) = log.read_bytes(), (folder / "attachments").iterdir()
        db.repository(NOTEBOOK).execute("s", Write("two"), attachments={"key": b"new"})
    log.write_bytes(before)
    with pytest.raises(Damaged, match="has lost its end"):
        lines(folder)
    old.write_bytes(b"old")
    assert lines(folder) == {"s": 1}


class Disk:
    """Fails one chosen call, writes in short pieces, and knows what a power cut would leave."""

    def __init__(self, monkeypatch, folder, failing):
        self.folder, self.failing, self.calls = folder, failing, count(1)
        self.contents, self.entries, self.pins, self.failed = {}, {}, [], None
        self.pwrite, self.rename = os.pwrite, os.rename
        monkeypatch.setattr(os, "fsync", self.fsync)
        monkeypatch.setattr(os, "pwrite", self.write_a_little)
        monkeypatch.setattr(os, "rename", lambda *paths: (self.tick("rename"), self.rename(*paths)))

    def tick(self, call):
        if next(self.calls) == self.failing:
            self.failed = call
            raise OSError(errno.EIO, "Input/output error")

    def write_a_little(self, handle, data, offset):
        self.tick("write")
        return self.pwrite(handle, data[:200], offset)

    def fsync(self, handle):
        self.tick("sync")
        status = os.fstat(handle)
        if stat.S_ISDIR(status.st_mode):
            with os.scandir(handle) as entries:
                self.entries[status.st_ino] = {each.name: each.inode() for each in entries}
        else:
            (path,) = (p for p in self.folder.rglob("*") if p.stat().st_ino == status.st_ino)
            self.contents[status.st_ino] = path.read_bytes()
            self.pins.append(os.open(path, os.O_RDONLY))  # So that its inode isn't reused.

    def cut_power(self, into, inode):
        """Only what was synced, in folders whose entries were synced."""
        if inode in self.entries:
            into.mkdir()
            for name, child in self.entries[inode].items():
                self.cut_power(into / name, child)
        elif inode in self.contents:
            into.write_bytes(self.contents[inode])


def test_failing_each_write_and_sync_in_turn_loses_nothing_acknowledged(tmp_path):
    def steps(notebooks):
        for number in range(1, 4):
            options = {"command_id": str(number), "attachments": {"key": b"%d" % number}}
            yield lambda n=number, o=options: notebooks.execute("s", Write(str(n)), **o), number
            yield lambda: notebooks.execute("doomed", Write("x"), command_id="x"), number
            yield lambda: notebooks.erase("doomed"), number

    met = set()
    for failing in count(1):
        folder, survivor = tmp_path / str(failing), tmp_path / "after the power cut"
        with pytest.MonkeyPatch.context() as monkeypatch:
            disk = Disk(monkeypatch, folder, failing)
            try:
                db = connect(folder.as_uri())
            except StoreError:
                db = connect(folder.as_uri())
            for action, acknowledged in steps(db.repository(NOTEBOOK)):
                try:
                    action()
                except StoreError as error:
                    met.add((disk.failed, type(error)))
                    action()
                disk.cut_power(survivor, folder.stat().st_ino)
                with pytest.MonkeyPatch.context() as unfailing:
                    unfailing.setattr(os, "fsync", lambda handle: None)
                    with connect(survivor.as_uri(), create=False) as after:
                        notebooks = after.repository(NOTEBOOK)
                        assert notebooks.get("s").lines == acknowledged
                        assert notebooks.attachment("s", "key") == b"%d" % acknowledged
                shutil.rmtree(survivor)
            db.close()
        for pin in disk.pins:
            os.close(pin)
        assert lines(folder) == {"s": 3}
        if not disk.failed:
            break
    assert met >= {("write", StoreError), ("sync", UnknownOutcome), ("rename", UnknownOutcome)}
