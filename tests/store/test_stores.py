"""What every store does alike."""

import pytest

from statekeel.host.urls import open_store
from statekeel.store import InvalidValue
from statekeel.store.errors import Conflict
from statekeel.store.interface import MAX_VALUE_BYTES, NO_LIFE, Append, Record, Snapshot


@pytest.fixture
def store(url):
    store = open_store(url, create=True)
    yield store
    store.close()


def record(version, command_id=None, phase="open"):
    return Record(version, command_id, 1_000 + version, 1, phase, b"command", b"events")


def begin(store, stream, *records, machine="m", **attachments):
    return store.append([Append(machine, stream, NO_LIFE, records or [record(1)], attachments)])[0]


def test_commits_are_read_back_in_pages_and_found_by_id(store):
    life = begin(store, "s", record(1, "a"), record(2))
    store.append([Append("m", "s", life, [record(3, "c")])])
    assert store.read("m", "s", 0, 2) == (life, 3, [record(1, "a"), record(2)])
    assert store.read("m", "s", 2, 2) == (life, 3, [record(3, "c")])
    assert store.read("m", "s", 3, 2) == (life, 3, [])
    assert store.read("other", "s", 0, 2)[:2] == (NO_LIFE, 0)
    assert (store.find("m", "s", "c"), store.find("m", "s", "b")) == (record(3, "c"), None)


@pytest.mark.parametrize(
    ("stream", "life_offset", "records"),
    [
        ("s", 0, [record(1)]),
        ("s", 0, [record(3)]),
        ("s", 0, [record(2, "spent")]),
        ("s", 0, [record(2, "twice"), record(3, "twice")]),
        ("s", 9, [record(2)]),
        ("s", None, [record(1)]),
        ("absent", 0, [record(2)]),
        ("absent", None, [record(2)]),
    ],
)
def test_one_conflict_leaves_nothing_of_the_batch(store, stream, life_offset, records):
    life = begin(store, "s", record(1, "spent"))
    fine = Append("n", "new", NO_LIFE, [record(1)], {"key": b"content"})
    stale = Append("m", stream, NO_LIFE if life_offset is None else life + life_offset, records)
    with pytest.raises(Conflict):
        store.append([fine, stale])
    assert [entry.stream for entry in store.follow(0, 9)] == ["s"]
    assert (store.machines(), store.attachment("n", "new", "key")) == (["m"], None)


def test_names_are_kept_exactly_and_listed_in_code_point_order(store):
    names = ["a\0b", "a\0c", "a", "A", "../x", "CON", "🙂", "\uffff", "文書", "'; --", "é" * 512]
    for name in names:
        begin(store, name, record(1, name))
    assert [head.stream for head in store.heads("m", None, "", 99)] == sorted(names)
    assert [head.stream for head in store.heads("m", "open", "a", 2)] == ["a\0b", "a\0c"]
    assert [store.find("m", name, name).command_id for name in names] == names


def test_a_stream_is_listed_under_its_latest_phase_only(store):
    life = begin(store, "s")
    store.append([Append("m", "s", life, [record(2, phase="shut")])])
    assert store.heads("m", "open", "", 9) == []
    assert store.heads("m", "shut", "", 9) == [("s", life, 2, "shut")]


@pytest.mark.parametrize(
    "arguments",
    [
        ("", [record(1)]),
        ("\ud800", [record(1)]),
        ("é" * 513, [record(1)]),
        ("s", []),
        ("s", [record(0)]),
        ("s", [record(1), record(3)]),
        ("s", [record(1, "")]),
        ("s", [record(1)._replace(events=bytes(MAX_VALUE_BYTES))]),
        ("s", [record(1)], {"key": bytes(MAX_VALUE_BYTES + 1)}),
    ],
    ids=range(9),
)
def test_what_some_store_could_not_hold_never_reaches_any(arguments):
    with pytest.raises(InvalidValue):
        Append("m", arguments[0], NO_LIFE, *arguments[1:])


def test_attachments_change_with_their_commit(store):
    life = begin(store, "s", kept=b"\0\xff", dropped=b"x", empty=b"")
    store.append([Append("m", "s", life, [record(2)], {"dropped": None, "absent": None})])
    assert store.attachment_keys("m", "s") == ["empty", "kept"]
    contents = [store.attachment("m", "s", key) for key in ("kept", "empty", "dropped")]
    assert contents == [b"\0\xff", b"", None]


def test_an_erased_stream_leaves_nothing_and_its_life_and_position_are_not_reused(store):
    begin(store, "other")
    life = begin(store, "s", record(1, "id"), key=b"content")
    snapshot = Snapshot(life, 1, "code", b"state")
    store.save_snapshot("m", "s", snapshot)
    assert store.snapshot("m", "s") == snapshot
    position = store.follow(0, 9)[-1].position

    assert [store.erase("m", "s"), store.erase("m", "s")] == [True, False]
    assert [head.stream for head in store.heads("m", "open", "", 9)] == ["other"]
    assert [entry.stream for entry in store.follow(0, 9)] == ["other"]

    assert begin(store, "s") != life
    store.save_snapshot("m", "s", snapshot)
    assert store.find("m", "s", "id") is store.snapshot("m", "s") is None
    assert store.attachment_keys("m", "s") == []
    assert [entry.record for entry in store.follow(position, 9)] == [record(1)]
    with pytest.raises(Conflict):
        store.append([Append("m", "s", life, [record(2)])])
