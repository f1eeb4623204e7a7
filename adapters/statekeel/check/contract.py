"""The promises that every store keeps, as tests that anyone's store can take."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from unittest import TestCase, mock

from attrs import evolve

from statekeel.check.notebook import NOTEBOOK, Notebook, Shut, WasShut, Write, Written
from statekeel.core import Rejected
from statekeel.host import Batch, Committed, Repository, connect
from statekeel.host.fingerprint import fingerprint
from statekeel.memory import MemoryStore
from statekeel.store import (
    NO_STAMP,
    Append,
    Conflict,
    Entry,
    Head,
    HistoryChanged,
    InvalidValue,
    Receipt,
    Record,
    Snapshot,
    Store,
    UnknownOutcome,
    Wake,
    WrongStore,
)
from statekeel.store.interface import PAGE_BYTES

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
    """Its stamp is 100 more than its version."""
    content = (b'{"z":1,"a":"\\u0000"}', b"[]")
    return Record(version, command_id, 1_000 + version, 1, phase, *content, 100 + version)


def _after(
    version: int,
    stream: str,
    *records: Record,
    attachments: Mapping[str, bytes | None] | None = None,
    receipts: Sequence[str] = (),
    wake: Wake | None = None,
) -> Append:
    """An append to a stream of machine "m" that `_record`s have brought to `version`."""
    base = ("m", stream, version, 100 + version if version else NO_STAMP)
    spent = [Receipt(command_id, b"{}") for command_id in receipts]
    return Append(*base, records, attachments or {}, spent, wake or Wake())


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

    def _begin(self, stream: str, *records: Record, **attachments: bytes) -> None:
        self.store.append([_after(0, stream, *records or [_record(1)], attachments=attachments)])

    def _follow(self, after: str, count: int) -> list[Entry]:
        """A store may hold commits back for a while, behind another's transaction."""
        deadline = time.monotonic() + 30
        while (
            len(entries := self.rival.follow(after, 1_000)) < count and time.monotonic() < deadline
        ):
            time.sleep(0.01)
        return entries

    def _names(self, heads: Sequence[Head]) -> list[str]:
        return [head.stream for head in heads]

    def test_what_is_acknowledged_is_there_after_reopening(self) -> None:
        full = _record(3, "c")._replace(definition=2**52, work=b"[1]", metadata=b'{"by":"me"}')
        wake = Wake(-(2**53) + 1, True, "code", "a\0note")
        self._begin("s", _record(1, "a"), _record(2), key=b"\0\xff")
        self.store.append([_after(2, "s", full, receipts=["r"], wake=wake)])
        self.store.close()
        store = self._open()
        pages = {
            0: (0, [_record(1, "a"), _record(2)]),
            2: (102, [full]),
            3: (103, []),
            4: (None, []),
        }
        together = store.read_many([("m", "s", after) for after in pages], 2)
        for (after, (continues, records)), near in zip(pages.items(), together, strict=True):
            page = store.read("m", "s", after, 2)
            self.assertEqual((*page[:4], [*page.records]), (101, 3, 103, continues, records))
            self.assertEqual((near[:4], [*near.records]), (page[:4], records if after else []))
        absent = store.read_many([("other", "s", 0), ("m", "absent", 1)], 2)
        self.assertEqual([page[:4] for page in absent], [(0, 0, 0, 0), (0, 0, 0, None)])
        found = store.find([("m", "s", command_id) for command_id in "bcr"])
        self.assertEqual(found, [None, full, Receipt("r", b"{}")])
        head = Head("s", 101, 3, 103, 1_003, "open", wake)
        self.assertEqual(store.heads_of("m", ["absent", "s"]), {"s": head})
        self.assertEqual(store.attachment("m", "s", "key"), b"\0\xff")
        store.append([])
        self.assertEqual((store.find([]), store.read_many([], 1), store.check()), ([], [], []))
        self.assertLess(abs(store.now_ms() - time.time() * 1000), 3_600_000)

    def test_one_conflict_leaves_nothing_of_a_batch(self) -> None:
        self.store.append([_after(0, "s", _record(1, "spent"), receipts=["refused"])])
        fine = Append("n", "new", 0, NO_STAMP, [_record(1)], {"key": b"content"})
        for stale in (
            _after(0, "s", _record(1)),
            _after(2, "s", _record(3)),
            _after(1, "s", _record(2, "spent")),
            _after(1, "s", _record(2, "refused")),
            _after(1, "s", receipts=["spent"]),
            _after(1, "s", receipts=["refused"]),
            evolve(_after(1, "s", _record(2)), stamp=7),  # The same version of another history.
            evolve(_after(1, "s"), stamp=7),
            _after(0, "s"),
            _after(1, "absent", _record(2)),
            _after(1, "absent"),
        ):
            for batch in ([fine, stale], [stale]):
                with self.assertRaises(Conflict) as caught:
                    self.rival.append(batch)
                self.assertEqual(caught.exception.streams, {("m", stale.stream)})
        self.assertRaises(InvalidValue, self.rival.append, [fine, fine])
        self.rival.append([_after(1, "s"), Append("n", "absent", 0, NO_STAMP)])
        self.assertEqual([entry.stream for entry in self._follow("", 1)], ["s"])
        self.assertEqual(self.store.machines(), ["m"])
        self.assertIsNone(self.store.attachment("n", "new", "key"))

    def test_a_stream_that_has_only_receipts_is_not_listed_and_can_begin(self) -> None:
        self.store.append([_after(0, name, receipts=["a", "b\0"]) for name in "st"])
        listings = (
            self.rival.heads("m", None, "", 9),
            self.rival.phases("m"),
            self.rival.tags("m"),
        )
        self.assertFalse(any(listings) or self.rival.heads_of("m", "s") or self.rival.counts("m"))
        found = self.rival.receipts("m", ("s", "a"), 2)
        self.assertEqual(found, [("s", Receipt("b\0", b"{}")), ("t", Receipt("a", b"{}"))])
        self.assertRaises(Conflict, self.rival.append, [_after(0, "s", _record(1, "a"))])
        self._begin("s")
        self.assertEqual(self.rival.read("m", "s", 1, 1)[:4], (101, 1, 101, 101))
        self.assertEqual([self.rival.erase("m", name) for name in "st"], [True, False])
        self.assertEqual((self.store.receipts("m", ("", ""), 9), self.store.check()), ([], []))

    def test_rival_batches_cannot_break_a_limit_on_two_streams_that_they_read(self) -> None:
        hosts, both_have_read = [connect(self.store), connect(self.rival)], Barrier(2, timeout=30)

        def write_if_both_are_empty(side: int, streams: Sequence[str]) -> None:
            waits = [both_have_read.wait]

            def work(batch: Batch) -> None:
                lines = sum(batch.get(NOTEBOOK, stream).lines for stream in streams)
                while waits:
                    waits.pop()()
                if not lines:
                    batch.execute(NOTEBOOK, streams[side], Write("only one"))

            hosts[side].atomically(work)

        with ThreadPoolExecutor(2) as pool:
            for streams in ("ab", "cd", "ef", "gh"):
                list(pool.map(write_if_both_are_empty, (0, 1), [streams] * 2))
        self.assertEqual(len(list(self._notebooks(self.store).streams())), 4)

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
                seen += self.rival.follow(seen[-1].position if seen else "", 7)
        self.assertTrue(all(isinstance(each.result(), Committed) for each in writes))
        seen += self._follow(seen[-1].position if seen else "", 90 - len(seen))
        for stream in "012":
            versions = [entry.record.version for entry in seen if entry.stream == stream]
            self.assertEqual(versions, list(range(1, 31)))

    def test_an_id_is_spent_once_whatever_its_outcome(self) -> None:
        ours, theirs = self._notebooks(self.store), self._notebooks(self.rival)
        refusal = ours.execute("s", Write(""), command_id="refused")
        ours.execute("s", Write("one", at_ms=1), command_id="id")
        ours.execute("s", Write("one"), command_id="no-op")
        theirs.execute("s", Write("two"))
        repeat = Committed(Notebook("open", 2, "two"), (Written("one"),), 1, repeated=True)
        for host in (ours, theirs):
            self.assertEqual(host.execute("s", Write("one", at_ms=2), command_id="id"), repeat)
            self.assertEqual(host.execute("s", Write(""), command_id="refused"), refusal)
            no_op = host.execute("s", Write("one"), command_id="no-op")
            self.assertEqual(no_op, evolve(repeat, events=()))
            for id_ in ("id", "refused", "no-op"):
                self.assertIsInstance(host.execute("s", Write("other"), command_id=id_), Rejected)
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

    def test_a_stream_is_listed_and_counted_under_its_latest_phase_only(self) -> None:
        self.store.append([_after(0, name, _record(1, phase="zzz")) for name in "stu"])
        self.store.append([_after(1, "s", _record(2, phase="open"))])
        self.store.append([_after(2, "s", _record(3, phase="shut"))])
        self.assertEqual(self.rival.heads("m", "open", "", 9), [])
        self.assertEqual(
            self.rival.heads("m", "shut", "", 9), [("s", 101, 3, 103, 1_003, "shut", Wake())]
        )
        self.assertEqual((self.rival.phases("m"), self.rival.phases("n")), (["shut", "zzz"], []))
        self.assertEqual(self.rival.counts("m"), {"shut": 1, "zzz": 2})

    def test_names_are_searched_by_prefix(self) -> None:
        names = ["a", "a%", "a%\0", "a%\U0010ffff", "a&", "ab", "b"]
        self.store.append([_after(0, name, _record(1)) for name in names])
        for phase in (None, "open"):
            for after, limit, found in (("", 9, names[1:4]), ("a%", 1, ["a%\0"]), ("b", 9, [])):
                heads = self.rival.heads("m", phase, after, limit, prefix="a%")
                self.assertEqual(self._names(heads), found)

    def test_streams_wake_in_order_of_time_and_then_name(self) -> None:
        wakes = {"a": Wake(7), "b": Wake(5), "c": Wake(5), "d": Wake(9), "e": Wake(0, busy=True)}
        self.store.append([_after(0, name, _record(1), wake=wakes.get(name)) for name in "abcdef"])
        for arguments, names, next_ms in (
            ((False, 7, None, 9), "bca", 9),
            ((False, 7, (5, "b"), 1), "c", 9),
            ((False, 4, None, 9), "", 5),
            ((False, 9, (7, "a"), 9), "d", None),
            ((True, 9, None, 9), "e", None),
        ):
            found = self.rival.waking("m", *arguments)
            self.assertEqual((self._names(found.heads), found.next_ms), ([*names], next_ms))
        self.store.append([_after(1, "b", _record(2)), _after(1, "c", receipts=["id"])])
        self.store.erase("m", "a")
        self.assertEqual(self._names(self.rival.waking("m", False, 9, None, 9).heads), ["c", "d"])

    def test_a_stream_is_rescheduled_only_while_its_head_is_unchanged(self) -> None:
        self.store.append([_after(0, name, _record(1), wake=Wake(5, tag="old")) for name in "abcd"])
        aside = Wake(60, True, "new", "set aside")
        heads = [head._replace(wake=aside) for head in self.store.heads("m", None, "", 3)]
        self.rival.append([_after(1, "b", _record(2), wake=Wake(tag="other"))])
        self.rival.erase("m", "c")
        self.assertEqual(self.store.reschedule("m", heads), [True, False, False])
        self.assertEqual(self.store.reschedule("m", []), [])
        store = self._open()
        self.assertEqual(store.tags("m"), ["new", "old", "other"])
        self.assertEqual(self._names(store.heads("m", None, "", 9, tag="old")), ["d"])
        self.assertEqual(store.heads("m", None, "", 9, noted=True), heads[:1])
        self.assertEqual(store.waking("m", True, 60, None, 9).heads, heads[:1])
        store.append([_after(1, "a", _record(2))])
        self.assertEqual(self.rival.heads("m", None, "", 9, noted=True), [])

    def test_changes_name_every_stream_with_a_new_commit(self) -> None:
        cursor, streams = self.rival.changes("")
        self.assertIsNone(streams)
        for names in ("ab", "c"):
            self.store.append([_after(0, name, _record(1)) for name in names])
            cursor, streams = self.rival.changes(cursor)
            self.assertLessEqual({("m", name) for name in names}, streams or set())
        self.assertIsNotNone(self.rival.changes(cursor).streams)

    def test_a_frozen_store_does_not_change(self) -> None:
        self._begin("s", key=b"old")
        with self.rival.frozen() as frozen:
            self.store.append([_after(1, "s", _record(2), attachments={"key": b"new"})])
            self.store.append([_after(0, "t", _record(1), receipts=["id"])])
            self.assertEqual([head.version for head in frozen.heads("m", None, "", 9)], [1])
            self.assertEqual(frozen.attachment("m", "s", "key"), b"old")
            self.assertEqual(frozen.receipts("m", ("", ""), 9), [])

    def test_pages_are_limited_in_bytes(self) -> None:
        large = b'"%b"' % (b"x" * (PAGE_BYTES // 2))
        self._begin("s", *(_record(n)._replace(events=large) for n in (1, 2, 3)))
        self.assertEqual([len(self.rival.read("m", "s", n, 9).records) for n in (0, 2)], [2, 1])
        pages = self.rival.read_many([("m", "s", 0), ("m", "s", 1)], 9)
        self.assertLessEqual(sum(len(page.records) for page in pages), 2)
        self.assertEqual(len(self._follow("", 2)), 2)

    def test_attachments_change_with_their_commit(self) -> None:
        self._begin("s", replaced=b"old", dropped=b"x", empty=b"")
        changes = {"replaced": b"new", "dropped": None, "absent": None}
        self.store.append([_after(1, "s", _record(2), attachments=changes)])
        self.assertEqual(self.rival.check(), [])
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

    def test_erasure_leaves_nothing_and_a_follower_goes_on_from_it(self) -> None:
        self._begin("other")
        self._begin("s", _record(1, "id")._replace(stamp=7), key=b"content")
        snapshot = Snapshot(7, 1, 7, "code", b"{}")
        self.store.save_snapshot("m", "s", snapshot)
        self.assertEqual(self.rival.snapshots("m", ["s"], "code"), {"s": snapshot})
        first, last = self._follow("", 2)
        self.assertEqual([self.rival.erase("m", "s") for _ in range(2)], [True, False])
        self.assertEqual(self._names(self.store.heads("m", "open", "", 9)), ["other"])
        self.assertEqual(self._follow("", 1), [first])

        self._begin("s")
        self.store.save_snapshot("m", "s", snapshot)
        self.assertEqual(self.rival.snapshots("m", ["s"], "code"), {})
        self.assertEqual(self.rival.find([("m", "s", "id")]), [None])
        self.assertEqual(self.rival.attachment_keys("m", "s"), [])
        for position in (first.position, last.position):
            self.assertEqual([entry.record for entry in self._follow(position, 1)], [_record(1)])

    def test_a_position_from_another_store_is_refused(self) -> None:
        other = MemoryStore()
        for store in (other, self.store):
            store.append([_after(0, "s", _record(1))])
        self.assertRaises(HistoryChanged, self.rival.follow, other.follow("", 1)[0].position, 1)
        self.assertRaises(InvalidValue, self.rival.follow, "nonsense", 1)

    def test_snapshots_are_read_together_whatever_their_streams_are_called(self) -> None:
        names = ["a", "a\0b", "NULL", '{"x",y}\\', "é"]
        saved = {name: Snapshot(101, 1, 101, "code", b"%d" % n) for n, name in enumerate(names)}
        for name, snapshot in saved.items():
            self._begin(name)
            self.store.save_snapshot("m", name, snapshot)
        self._begin("unsaved")
        del saved["a"]
        self.assertEqual(self.rival.snapshots("m", [*saved, "unsaved", "absent"], "code"), saved)
        self.assertFalse(
            self.rival.snapshots("n", names, "code") or self.rival.snapshots("m", [], "")
        )

    def test_old_and_new_code_each_keep_a_snapshot(self) -> None:
        self._begin("s")
        for code in ("oldest", "old", "new", "old", "new"):
            self.store.save_snapshot("m", "s", Snapshot(101, 1, 101, code, b"{}"))
        kept = [c for c in ("oldest", "old", "new") if self.rival.snapshots("m", ["s"], c)]
        self.assertEqual(kept, ["old", "new"])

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
        good = self.store.snapshots("notebook", ["s"], fingerprint(NOTEBOOK))["s"]

        def commits_read() -> int:
            read, counts = self.rival.read, []

            def counting(machine: str, stream: str, after: int, limit: int) -> object:
                counts.append(len((page := read(machine, stream, after, limit)).records))
                return page

            with mock.patch.object(self.rival, "read", counting):
                self.assertEqual(self._notebooks(self.rival).get("s").lines, 1_500)
            return sum(counts)

        self.assertLess(commits_read(), 100)
        for bad in (good._replace(state=b"7"), good._replace(stamp=7, state=b"{}")):
            self.store.save_snapshot("notebook", "s", bad)
            self.assertGreaterEqual(commits_read(), 1_500)
            self.assertLess(commits_read(), 100)
