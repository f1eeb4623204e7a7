"""Every stream of a store, in memory. It takes no lock: the store that owns it does."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Final, Generic, TypeAlias, TypeVar

from attrs import Factory, define, evolve
from sortedcontainers import SortedList

from statekeel.store.errors import Conflict
from statekeel.store.interface import Append, check_batch
from statekeel.store.records import NO_STAMP, NO_WAKE, Head, Key, Receipt, Record, Wake

A = TypeVar("A")
"""An attachment, or the place where it is kept."""

Listing: TypeAlias = tuple[str, str, str]
"""A machine, then what its streams are listed by, then the value that they share."""

_MAX_UNFILED: Final = 64


@define
class IndexedStream(Generic[A]):
    """It has no commit yet if all that it was sent was refused."""

    records: list[Record] = Factory(list)
    positions: list[int] = Factory(list)
    by_id: dict[str, Record | Receipt] = Factory(dict)
    attachments: dict[str, A] = Factory(dict)
    wake: Wake = NO_WAKE
    filed: tuple[str, Wake] | None = None
    """The phase and the wake that it is listed under."""

    @property
    def life(self) -> int:
        return self.records[0].stamp if self.records else NO_STAMP

    def is_at(self, version: int, stamp: int) -> bool:
        records = self.records
        return len(records) == version and (records[-1].stamp if records else NO_STAMP) == stamp

    def head(self, name: str) -> Head:
        last, life = self.records[-1], self.records[0].stamp
        fields = (name, life, last.version, last.stamp, last.at_ms, last.phase, self.wake)
        return tuple.__new__(Head, fields)  # `Head(...)` takes twice as long.


class Index(Generic[A]):
    """An interrupted change can be finished by making it again, and then calling `refile`."""

    def __init__(self, identity: str, migrated: int = 0) -> None:
        self.identity, self.migrated = identity, migrated
        """`migrated` is the last position that format 1 gave out."""
        self.streams: dict[Key, IndexedStream[A]] = {}
        self.log: list[tuple[str, str, Record] | int | None] = [None]
        """What is at each position: a commit, the stamp of an erased one, or nothing."""
        self.last = 0
        """The last position that has something at it."""
        self._absent = IndexedStream[A]()
        self.refile()

    def refile(self) -> None:
        """Make the sorted lists anew."""
        self._names = defaultdict[Listing, SortedList[str]](SortedList)
        self._wakes = defaultdict[tuple[str, bool], SortedList[tuple[int, str]]](SortedList)
        self._receipts = defaultdict[str, SortedList[tuple[str, str]]](SortedList)
        # Sorted lists are slow to change, and most streams pass through several phases before
        # anyone lists them. So changed streams wait here for a while.
        self._unfiled = dict(self.streams)
        for (machine, name), held in self.streams.items():
            held.filed = None
            for first in held.by_id.values():
                if isinstance(first, Receipt):
                    self._receipts[machine].add((name, first.command_id))

    def copy(self) -> "Index[A]":
        """One that later changes don't reach."""
        index = Index[A](self.identity, self.migrated)
        index.log, index.last = self.log.copy(), self.last
        for key, held in self.streams.items():
            lists = (held.records.copy(), held.positions.copy(), held.by_id.copy())
            index.streams[key] = IndexedStream(*lists, held.attachments.copy(), held.wake)
        index.refile()
        return index

    def stream(self, machine: str, name: str) -> IndexedStream[A]:
        return self.streams.get((machine, name), self._absent)

    def admit(self, batch: Sequence[Append]) -> None:
        """Raises `Conflict` unless all of `batch` may be added."""
        check_batch(batch)
        stale = []
        for append in batch:
            held = self.streams.get(key := (append.machine, append.stream), self._absent)
            if not held.is_at(append.version, append.stamp):
                stale.append(key)
            for record in append.records:
                if record.command_id in held.by_id:
                    stale.append(key)
            for receipt in append.receipts:
                if receipt.command_id in held.by_id:
                    stale.append(key)
        if stale:
            raise Conflict(stale)
        self.tidy()

    def tidy(self) -> None:
        """File the changed streams if there are many, so that no listing has much to do."""
        if len(self._unfiled) > _MAX_UNFILED:
            self._file()

    def add(
        self,
        key: Key,
        position: int,
        records: Sequence[Record],
        attachments: Mapping[str, A | None],
        receipts: Iterable[Receipt],
        wake: Wake | None,
    ) -> None:
        """Add to a stream. `records` take the positions from `position` on, and end the log."""
        machine, name = key
        held = self.streams.get(key) or self.streams.setdefault(key, IndexedStream())
        if records:
            if position != len(self.log) or records[0].version != len(held.records) + 1:
                self._make_room(held, position, records[0].version)
            for record in records:
                held.records.append(record)
                held.positions.append(len(self.log))
                self.log.append((machine, name, record))
                if record.command_id is not None:
                    held.by_id[record.command_id] = record
            self.last = len(self.log) - 1
        for receipt in receipts:
            held.by_id[receipt.command_id] = receipt
            self._receipts[machine].add((name, receipt.command_id))
        for attachment, content in attachments.items():
            if content is None:
                held.attachments.pop(attachment, None)
            else:
                held.attachments[attachment] = content
        if wake is not None:
            held.wake = wake
            self._unfiled[key] = held

    def add_erased(self, position: int, stamp: int) -> None:
        self.skip_to(position)
        self.log.append(stamp)
        self.last = position

    def skip_to(self, position: int) -> None:
        self.log += repeat(None, position - len(self.log))

    def remove(self, key: Key) -> None:
        if held := self.streams.get(key):
            for position, record in zip(held.positions, held.records, strict=True):
                self.log[position] = record.stamp
            del self.streams[key]
            self._unfiled[key] = evolve(self._absent, filed=held.filed)
            self._file()
            for command_id in held.by_id:
                self._receipts[key[0]].discard((key[1], command_id))

    def names(self) -> Mapping[Listing, SortedList[str]]:
        """Streams' names by "phase", by "tag", and with the value "", by "name" and "note"."""
        self._file()
        return self._names

    def wakes(self, machine: str, busy: bool) -> SortedList[tuple[int, str]]:
        """Each waking time, with its stream."""
        self._file()
        return self._wakes[machine, busy]

    def receipts(self, machine: str) -> SortedList[tuple[str, str]]:
        """Each receipt's stream and command id."""
        return self._receipts[machine]

    def _make_room(self, held: IndexedStream[A], position: int, version: int) -> None:
        """Skip a gap in the positions, or take back what an interrupted `add` had done."""
        del self.log[position:], held.records[version - 1 :], held.positions[version - 1 :]
        self.skip_to(position)

    def _file(self) -> None:
        added = defaultdict[Listing, list[str]](list)
        try:
            while self._unfiled:
                (machine, name), held = self._unfiled.popitem()
                old, new = held.filed, (held.records[-1].phase, held.wake) if held.records else None
                if old != new:
                    for before, after in zip(_listings(old), _listings(new), strict=True):
                        if before != after and before:
                            self._names[machine, *before].remove(name)
                        if before != after and after:
                            added[machine, *after].append(name)
                    if old and old[1].at_ms is not None:
                        self._wakes[machine, old[1].busy].remove((old[1].at_ms, name))
                    if new and new[1].at_ms is not None:
                        self._wakes[machine, new[1].busy].add((new[1].at_ms, name))
                    held.filed = new
            for listing, names in added.items():
                self._names[listing].update(names)
        except BaseException:
            self.refile()  # A sorted list doesn't survive an interrupt.
            raise


def _listings(filed: tuple[str, Wake] | None) -> tuple[tuple[str, str] | None, ...]:
    if filed is None:
        return (None, None, None, None)
    phase, wake = filed
    note = None if wake.note is None else ("note", "")
    return (("name", ""), ("phase", phase), ("tag", wake.tag), note)
