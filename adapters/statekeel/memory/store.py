"""The store that lives in one process's memory."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from statekeel.store.forking import fork_safe_mutex
from statekeel.store.index import Index
from statekeel.store.indexed import IndexedReader, within_a_page
from statekeel.store.interface import SNAPSHOTS_KEPT, Append, Reader, check_wake, new_identity
from statekeel.store.interrupts import Arguments
from statekeel.store.records import Head, Key, Snapshot
from statekeel.store.waiting import now_ms

T = TypeVar("T")


class MemoryStore(IndexedReader[bytes]):
    """See `Store`. It keeps every promise but durability and sharing between processes."""

    created = False

    def __init__(self) -> None:
        self._mutex = fork_safe_mutex()
        self._index = Index[bytes](new_identity())
        self._snapshots: dict[Key, list[Snapshot]] = {}

    def append(self, batch: Sequence[Append]) -> None:
        self._mutex.run(self._append, batch)

    def reschedule(self, machine: str, heads: Sequence[Head]) -> list[bool]:
        def reschedule(index: Index[bytes]) -> list[bool]:
            done = [index.stream(machine, h.stream).is_at(h.version, h.stamp) for h in heads]

            def change() -> None:
                for head, is_current in zip(heads, done, strict=True):
                    if is_current:
                        index.add((machine, head.stream), 0, (), {}, (), head.wake)

            self._whole(change)
            return done

        for head in heads:
            check_wake(head.wake)
        return self._with_index(reschedule)

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        return self._with_index(lambda index: index.stream(machine, stream).attachments.get(key))

    def snapshots(
        self, machine: str, streams: Sequence[str], fingerprint: str
    ) -> dict[str, Snapshot]:
        kept = [(s, each) for s in streams for each in self._snapshots.get((machine, s), ())]
        return within_a_page([pair for pair in kept if pair[1].fingerprint == fingerprint])

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        def save(index: Index[bytes]) -> None:
            if index.stream(machine, stream).life == snapshot.life:
                kept = self._snapshots.get((machine, stream), ())
                others = [each for each in kept if each.fingerprint != snapshot.fingerprint]
                self._snapshots[machine, stream] = [snapshot, *others][:SNAPSHOTS_KEPT]

        self._with_index(save)

    def erase(self, machine: str, stream: str) -> bool:
        def erase(index: Index[bytes]) -> bool:
            existed = bool(index.stream(machine, stream).records)
            self._snapshots.pop((machine, stream), None)
            self._whole(index.remove, (machine, stream))
            return existed

        return self._with_index(erase)

    def frozen(self) -> AbstractContextManager[Reader]:
        def freeze(index: Index[bytes]) -> Reader:
            copy = MemoryStore()
            copy._index = index.copy()
            copy._snapshots = self._snapshots.copy()
            return copy

        return nullcontext(self._with_index(freeze))

    def now_ms(self) -> int:
        return now_ms()

    def check(self) -> list[str]:
        return []

    def close(self) -> None:
        pass

    def _with_index(self, work: Callable[[Index[bytes]], T]) -> T:
        return self._mutex.run(work, self._index)

    def _append(self, batch: Sequence[Append]) -> None:
        self._index.admit(batch)
        self._whole(self._add, batch, len(self._index.log))

    def _add(self, batch: Sequence[Append], position: int) -> None:
        for each in batch:
            if each.records or each.writes:
                key, wake = (each.machine, each.stream), each.wake if each.records else None
                self._index.add(key, position, each.records, each.attachments, each.receipts, wake)
                position += len(each.records)

    def _whole(self, change: Callable[[*Arguments], None], *arguments: *Arguments) -> None:
        """Make a change to the index. If that is interrupted, finish it."""
        try:
            change(*arguments)
        except BaseException:
            self._index.refile()
            change(*arguments)
            self._index.refile()
            raise
