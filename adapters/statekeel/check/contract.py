"""The promises that every store keeps, as tests that anyone's store can take."""

import time
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from unittest import TestCase, mock

from attrs import evolve

from statekeel.check.notebook import NOTEBOOK, Notebook, Shut, WasShut, Write, Written
from statekeel.core import Rejected
from statekeel.host import Batch, Committed, Repository, connect
from statekeel.store import (
    NO_LIFE,
    Append,
    Conflict,
    Entry,
    InvalidValue,
    Record,
    Snapshot,
    Store,
    UnknownOutcome,
    WrongStore,
)

_NAMES = (
    "a\0b",
    "a\0c",
    "a",
    "A",
    "../x",
    "CON",
    "🙂",
    "\uffff",
    "文書",
    "'; --",
    "%s\\\n",
    "é" * 512,
)


def _record(version: int, command_id: str | None = None, phase: str = "open") -> Record:
    return Record(version, command_id, 1_000 + version, 1, phase, b'{"z":1,"a":"\\u0000"}', b"[]")


class StoreContract(TestCase, ABC):
    """Subclass this with an `open` method, and run it with pytest or unittest."""

    @abstractmethod
    def open(self) -> Store:
        """Another connection to this test's store, which starts empty."""

    def setUp(self) -> None:
        self.store, self.rival = self._open(), self._open()

    def _open(self) -> Store:
        store = self.open()
        self.addCleanup(store.close)
        return store

    def _notebooks(self, store: Store) -> Repository[Notebook, Write | Shut, Written | WasShut]:
        return connect(store).repository(NOTEBOOK)

    def _begin(self, stream: str, *records: Record, **attachments: bytes) -> int:
        append = Append("m", stream, NO_LIFE, records or [_record(1)], attachments)
        return self.store.append([append])[0]

    def _follow(self, after: int, count: int) -> list[Entry]:
        """A store may hold commits back for a while, behind another's transaction."""
        deadline = time.monotonic() + 30
        while (
            len(entries := self.rival.follow(after, 1_000)) < count and time.monotonic() < deadline
        ):
            time.sleep(0.01)
        return entries

    def test_what_is_acknowledged_is_there_after_reopening(self) -> None:
        life = self._begin("s", _record(1, "a"), _record(2), key=b"\0\xff")
        self.store.append([Append("m", "s", life, [_record(3, "c")])])
        self.store.close()
        store = self._open()
        for after, records in ((0, [_record(1, "a"), _record(2)]), (2, [_record(3, "c")]), (3, [])):
            page = store.read("m", "s", after, 2)
            self.assertEqual((page.life, page.version, list(page.records)), (life, 3, records))
        self.assertEqual(store.read("other", "s", 0, 2)[:2], (NO_LIFE, 0))
        self.assertEqual([store.find("m", "s", id_) for id_ in "bc"], [None, _record(3, "c")])
        self.assertEqual(store.attachment("m", "s", "key"), b"\0\xff")
        self.assertEqual((store.append([]), store.check()), ([], []))
        self.assertEqual(store.identity, self.rival.identity)

    def test_one_conflict_leaves_nothing_of_a_batch(self) -> None:
        life = self._begin("s", _record(1, "spent"))
        fine = Append("n", "new", NO_LIFE, [_record(1)], {"key": b"content"})
        for stale in (
            Append("m", "s", life, [_record(1)]),
            Append("m", "s", life, [_record(3)]),
            Append("m", "s", life, [_record(2, "spent")]),
            Append("m", "s", life, [_record(2, "twice"), _record(3, "twice")]),
            Append("m", "s", life + 9, [_record(2)]),
            Append("m", "s", NO_LIFE, [_record(1)]),
            Append("m", "absent", life, [_record(2)]),
            Append("m", "absent", NO_LIFE, [_record(2)]),
        ):
            self.assertRaises(Conflict, self.rival.append, [fine, stale])
        self.assertRaises(InvalidValue, self.rival.append, [fine, fine])
        self.assertEqual([entry.stream for entry in self._follow(0, 1)], ["s"])
        self.assertEqual(self.store.machines(), ["m"])
        self.assertIsNone(self.store.attachment("n", "new", "key"))

    def test_a_batch_spans_streams_and_machines(self) -> None:
        other = evolve(NOTEBOOK, name="other")

        def work(batch: Batch) -> None:
            for machine, stream, text in (
                (NOTEBOOK, "a", "1"),
                (other, "a", "2"),
                (NOTEBOOK, "a", "3"),
            ):
                batch.execute(machine, stream, Write(text))

        connect(self.store).atomically(work)
        rival = connect(self.rival)
        states = [rival.repository(machine).get("a") for machine in (NOTEBOOK, other)]
        self.assertEqual(states, [Notebook("open", 2, "3"), Notebook("open", 1, "2")])

    def test_of_racing_writers_each_commits_once_and_a_follower_misses_none(self) -> None:
        hosts = [self._notebooks(store) for store in (self.store, self.rival)]
        seen: list[Entry] = []

        def write(number: int) -> object:
            return hosts[number % 2].execute(str(number % 3), Write(str(number)))

        with ThreadPoolExecutor(6) as pool:
            writes = [pool.submit(write, number) for number in range(90)]
            while not all(each.done() for each in writes):
                seen += self.rival.follow(seen[-1].position if seen else 0, 7)
        self.assertTrue(all(isinstance(each.result(), Committed) for each in writes))
        seen += self._follow(seen[-1].position if seen else 0, 90 - len(seen))
        for stream in "012":
            versions = [entry.record.version for entry in seen if entry.stream == stream]
            self.assertEqual(versions, list(range(1, 31)))

    def test_an_id_is_spent_once_and_only_by_a_commit(self) -> None:
        ours, theirs = self._notebooks(self.store), self._notebooks(self.rival)
        self.assertIsInstance(ours.execute("s", Write(""), command_id="id"), Rejected)
        ours.execute("s", Write("one", at_ms=1), command_id="id")
        theirs.execute("s", Write("two"))
        repeat = Committed(Notebook("open", 2, "two"), (Written("one"),), 1, repeated=True)
        for host in (ours, theirs):
            self.assertEqual(host.execute("s", Write("one", at_ms=2), command_id="id"), repeat)
            self.assertIsInstance(host.execute("s", Write("other"), command_id="id"), Rejected)
        ours.execute("elsewhere", Write("other"), command_id="id")
        self.assertEqual([theirs.load(name)[1] for name in ("s", "elsewhere")], [2, 1])

    def test_a_retry_settles_an_unknown_outcome(self) -> None:
        notebooks, append = self._notebooks(self.store), self.store.append

        def land_unheard(batch: list[Append]) -> None:
            append(batch)
            raise UnknownOutcome

        with (
            mock.patch.object(self.store, "append", land_unheard),
            self.assertRaises(UnknownOutcome),
        ):
            notebooks.execute("s", Write("one"), command_id="id")
        settled = Committed(Notebook("open", 1, "one"), (Written("one"),), 1, repeated=True)
        self.assertEqual(notebooks.execute("s", Write("one"), command_id="id"), settled)

    def test_reads_rejections_and_no_ops_are_never_stale(self) -> None:
        ours, theirs = self._notebooks(self.store), self._notebooks(self.rival)
        ours.execute("s", Write("one"))
        theirs.execute("s", Write("two"))
        ours.execute("s", Write("one"))
        self.assertEqual(theirs.get("s").lines, 3)
        theirs.execute("s", Shut())
        self.assertIsInstance(ours.execute("s", Write("one")), Rejected)

    def test_any_text_is_kept_exactly_and_listed_in_code_point_order(self) -> None:
        ours, theirs = self._notebooks(self.store), self._notebooks(self.rival)
        for name in _NAMES:
            ours.execute(name, Write(name), command_id=name, attachments={name: name.encode()})
        self.assertEqual([name for name, _ in theirs.streams()], sorted(_NAMES))
        page = theirs.streams("open", after="a", limit=2)
        self.assertEqual(list(page), [("a\0b", "open"), ("a\0c", "open")])
        for name in _NAMES:
            self.assertEqual([c.command_id for c in theirs.history(name)], [name])
            self.assertEqual((theirs.get(name).last, theirs.attachment_keys(name)), (name, [name]))
            self.assertEqual(theirs.attachment(name, name), name.encode())
        for bad in ("", "\ud800", "é" * 513):
            self.assertRaises(InvalidValue, ours.execute, bad, Write("text"))

    def test_a_stream_is_listed_under_its_latest_phase_only(self) -> None:
        life = self._begin("s")
        self._begin("t", _record(1, phase="zzz"))
        self.store.append([Append("m", "s", life, [_record(2, phase="shut")])])
        self.assertEqual(self.rival.heads("m", "open", "", 9), [])
        self.assertEqual(self.rival.heads("m", "shut", "", 9), [("s", life, 2, "shut")])
        self.assertEqual((self.rival.phases("m"), self.rival.phases("n")), (["shut", "zzz"], []))

    def test_attachments_change_with_their_commit(self) -> None:
        life = self._begin("s", replaced=b"old", dropped=b"x", empty=b"")
        changes = {"replaced": b"new", "dropped": None, "absent": None}
        self.store.append([Append("m", "s", life, [_record(2)], changes)])
        self.assertEqual(self.rival.attachment_keys("m", "s"), ["empty", "replaced"])
        contents = [
            self.rival.attachment("m", "s", key) for key in ("replaced", "empty", "dropped")
        ]
        self.assertEqual(contents, [b"new", b"", None])

    def test_old_commits_are_upcast_and_newer_ones_refused(self) -> None:
        self._notebooks(self.store).execute("s", Write("old"))
        newer = evolve(NOTEBOOK, revision=2, upcasters={1: lambda old: old | {"text": "upcast"}})
        notebooks = connect(self.rival).repository(newer)
        self.assertEqual(notebooks.get("s").last, "upcast")
        notebooks.execute("s", Write("new"))
        self.assertRaises(WrongStore, self._notebooks(self.store).get, "s")

    def test_erasure_leaves_nothing_and_spares_no_life_or_position_for_reuse(self) -> None:
        self._begin("other")
        life = self._begin("s", _record(1, "id"), key=b"content")
        snapshot = Snapshot(life, 1, "code", b"{}")
        self.store.save_snapshot("m", "s", snapshot)
        self.assertEqual(self.rival.snapshots("m", ["s"]), {"s": snapshot})
        first, last = self._follow(0, 2)
        self.assertEqual([self.rival.erase("m", "s") for _ in range(2)], [True, False])
        self.assertEqual([head.stream for head in self.store.heads("m", "open", "", 9)], ["other"])
        self.assertEqual(self._follow(0, 1), [first])

        self.assertNotEqual(self._begin("s"), life)
        self.store.save_snapshot("m", "s", snapshot)
        self.assertFalse(self.rival.find("m", "s", "id") or self.rival.snapshots("m", ["s"]))
        self.assertEqual(self.rival.attachment_keys("m", "s"), [])
        self.assertEqual([entry.record for entry in self._follow(last.position, 1)], [_record(1)])
        self.assertRaises(Conflict, self.rival.append, [Append("m", "s", life, [_record(2)])])

    def test_snapshots_are_read_together_whatever_their_streams_are_called(self) -> None:
        names = ["a", "a\0b", "NULL", '{"x",y}\\', "é"]
        saved = {name: Snapshot(self._begin(name), 1, "code", b"{}") for name in names}
        for name, snapshot in saved.items():
            self.store.save_snapshot("m", name, snapshot)
        self._begin("unsaved")
        del saved["a"]
        self.assertEqual(self.rival.snapshots("m", [*saved, "unsaved", "absent"]), saved)
        self.assertEqual(self.rival.snapshots("other", names) | self.rival.snapshots("m", []), {})

    def test_no_cache_brings_back_an_erased_stream(self) -> None:
        ours, theirs = self._notebooks(self.store), self._notebooks(self.rival)
        ours.execute("s", Write("private"))
        theirs.erase("s")
        theirs.execute("s", Write("new"))
        ours.execute("s", Shut())
        self.assertEqual(ours.get("s"), Notebook("shut", 1, "new"))

    def test_a_long_stream_loads_from_a_snapshot_and_a_bad_one_is_rebuilt(self) -> None:
        connect(self.store).atomically(
            lambda batch: [batch.execute(NOTEBOOK, "s", Write(str(n))) for n in range(1_500)]
        )
        good = self.store.snapshots("notebook", ["s"])["s"]

        def commits_read() -> int:
            read, counts = self.rival.read, []

            def counting(machine: str, stream: str, after: int, limit: int) -> object:
                counts.append(len((page := read(machine, stream, after, limit)).records))
                return page

            with mock.patch.object(self.rival, "read", counting):
                self.assertEqual(self._notebooks(self.rival).get("s").lines, 1_500)
            return sum(counts)

        self.assertLess(commits_read(), 100)
        for bad in (good._replace(state=b"7"), good._replace(fingerprint="other", state=b"{}")):
            self.store.save_snapshot("notebook", "s", bad)
            self.assertGreaterEqual(commits_read(), 1_500)
            self.assertLess(commits_read(), 100)
