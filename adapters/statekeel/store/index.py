"""Every stream of a store, in memory. It takes no lock: the store that owns it does."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import islice, repeat
from typing import Final, Generic, TypeVar

from attrs import Factory, define
from sortedcontainers import SortedList

from statekeel.store.errors import Conflict
from statekeel.store.interface import NO_LIFE, Append, Entry, Head, Page, Record, check_batch

A = TypeVar("A")
"""An attachment, or the place where it is kept."""

_MAX_UNFILED: Final = 64


@define
class Stream(Generic[A]):
    life: int
    """The position of its first commit."""
    records: list[Record] = Factory(list)
    positions: list[int] = Factory(list)
    by_id: dict[str, Record] = Factory(dict)
    attachments: dict[str, A] = Factory(dict)


class Index(Generic[A]):
    def __init__(self) -> None:
        self.streams: dict[tuple[str, str], Stream[A]] = {}
        self._absent = Stream[A](NO_LIFE)
        # Names by machine and phase, where the phase None has them all.
        self._names: defaultdict[tuple[str, str | None], SortedList[str]] = defaultdict(SortedList)
        # Streams whose phase has moved, each with the one it is still filed under. Sorted lists are
        # slow to change, and most streams pass through several phases before anyone lists them.
        self._unfiled: dict[tuple[str, str], str] = {}
        # A position is an index here, so an erased commit leaves a gap.
        self._log: list[tuple[str, str, Record] | None] = [None]

    @property
    def next_position(self) -> int:
        return len(self._log)

    def skip_to(self, position: int) -> None:
        self._log += repeat(None, position - len(self._log))

    def stream(self, machine: str, name: str) -> Stream[A]:
        return self.streams.get((machine, name), self._absent)

    def stream_at(self, position: int) -> Stream[A]:
        slot = self._log[position] if position < len(self._log) else None
        return self.stream(slot[0], slot[1]) if slot else self._absent

    def admit(self, batch: Sequence[Append]) -> None:
        check_batch(batch)
        for append in batch:
            held = self.stream(append.machine, append.stream)
            if held.life != append.life or len(held.records) + 1 != append.records[0].version:
                raise Conflict("the stream has moved on")
            ids = [record.command_id for record in append.records if record.command_id is not None]
            if len(set(ids)) < len(ids) or not held.by_id.keys().isdisjoint(ids):
                raise Conflict("the command id is spent")

    def add(
        self,
        machine: str,
        name: str,
        records: Sequence[Record],
        attachments: Mapping[str, A | None],
    ) -> int:
        """Give `records` the next positions, and return the stream's life."""
        held, phase = self.streams.get((machine, name)), records[-1].phase
        if held is None:
            held = self.streams[machine, name] = Stream(len(self._log))
            self._names[machine, None].add(name)
            self._names[machine, phase].add(name)
        elif held.records[-1].phase != phase:
            if len(self._unfiled) >= _MAX_UNFILED:
                self._file()
            self._unfiled.setdefault((machine, name), held.records[-1].phase)
        for record in records:
            held.records.append(record)
            held.positions.append(len(self._log))
            self._log.append((machine, name, record))
            if record.command_id is not None:
                held.by_id[record.command_id] = record
        for key, content in attachments.items():
            if content is None:
                held.attachments.pop(key, None)
            else:
                held.attachments[key] = content
        return held.life

    def remove(self, machine: str, name: str) -> None:
        self._file()
        held = self.streams.pop((machine, name))
        for phase in (None, held.records[-1].phase):
            self._names[machine, phase].remove(name)
        for position in held.positions:
            self._log[position] = None

    def phases(self) -> list[tuple[str, str]]:
        """Each machine and phase that has a stream."""
        self._file()
        return sorted((m, p) for (m, p), names in self._names.items() if names and p is not None)

    def heads(self, machine: str, phase: str | None, after: str, limit: int) -> list[Head]:
        self._file()
        names = self._names[machine, phase].irange(after, inclusive=(False, True))
        found = ((name, self.streams[machine, name]) for name in islice(names, limit))
        return [Head(n, s.life, len(s.records), phase or s.records[-1].phase) for n, s in found]

    def follow(self, after: int, limit: int) -> list[Entry]:
        slots = ((at, self._log[at]) for at in range(after + 1, len(self._log)))
        return list(islice((Entry(at, *slot) for at, slot in slots if slot), limit))

    def _file(self) -> None:
        while self._unfiled:
            (machine, name), filed = self._unfiled.popitem()
            self._names[machine, filed].remove(name)
            self._names[machine, self.streams[machine, name].records[-1].phase].add(name)


class IndexedReads(ABC, Generic[A]):
    """The reading half of a `Store`, for one that has an index."""

    @abstractmethod
    def _current(self) -> AbstractContextManager[Index[A]]:
        """The index, up to date and held for this thread."""

    def read(self, machine: str, stream: str, after: int, limit: int) -> Page:
        with self._current() as index:
            held = index.stream(machine, stream)
            return Page(held.life, len(held.records), held.records[after : after + limit])

    def find(self, machine: str, stream: str, command_id: str) -> Record | None:
        with self._current() as index:
            return index.stream(machine, stream).by_id.get(command_id)

    def machines(self) -> list[str]:
        with self._current() as index:
            return sorted({machine for machine, _ in index.phases()})

    def phases(self, machine: str) -> list[str]:
        with self._current() as index:
            return [phase for owner, phase in index.phases() if owner == machine]

    def heads(self, machine: str, phase: str | None, after: str, limit: int) -> list[Head]:
        with self._current() as index:
            return index.heads(machine, phase, after, limit)

    def follow(self, after: int, limit: int) -> list[Entry]:
        with self._current() as index:
            return index.follow(after, limit)

    def attachment_keys(self, machine: str, stream: str) -> list[str]:
        with self._current() as index:
            return sorted(index.stream(machine, stream).attachments)
