from collections import defaultdict
from collections.abc import Sequence
from itertools import count, islice
from threading import Lock

from attrs import Factory, define
from sortedcontainers import SortedList

from statekeel.store.errors import Conflict
from statekeel.store.interface import (
    NO_LIFE,
    Append,
    Entry,
    Head,
    Page,
    Record,
    Snapshot,
    check_batch,
)


@define
class _Stream:
    life: int
    records: list[Record] = Factory(list)
    positions: list[int] = Factory(list)
    by_id: dict[str, Record] = Factory(dict)
    attachments: dict[str, bytes] = Factory(dict)
    snapshot: Snapshot | None = None


_ABSENT = _Stream(NO_LIFE)


class MemoryStore:
    """See `Store`. It keeps every promise but durability and sharing between processes."""

    created = False

    def __init__(self) -> None:
        self._lock = Lock()
        self._lives = count(1)
        self._streams: dict[tuple[str, str], _Stream] = {}
        # Names by machine and phase, where the phase None has them all.
        self._names: defaultdict[tuple[str, str | None], SortedList[str]] = defaultdict(SortedList)
        # A position is an index here, so an erased commit leaves a gap.
        self._log: list[tuple[str, str, Record] | None] = [None]

    def append(self, batch: Sequence[Append]) -> list[int]:
        check_batch(batch)
        with self._lock:
            for append in batch:
                self._check(append)
            return [self._write(append) for append in batch]

    def read(self, machine: str, stream: str, after: int, limit: int) -> Page:
        with self._lock:
            held = self._streams.get((machine, stream), _ABSENT)
            return Page(held.life, len(held.records), held.records[after : after + limit])

    def find(self, machine: str, stream: str, command_id: str) -> Record | None:
        with self._lock:
            return self._streams.get((machine, stream), _ABSENT).by_id.get(command_id)

    def machines(self) -> list[str]:
        with self._lock:
            return sorted({machine for (machine, _), names in self._names.items() if names})

    def heads(self, machine: str, phase: str | None, after: str, limit: int) -> list[Head]:
        with self._lock:
            names = self._names[machine, phase].irange(after, inclusive=(False, True))
            found = ((name, self._streams[machine, name]) for name in islice(names, limit))
            return [Head(name, s.life, len(s.records), s.records[-1].phase) for name, s in found]

    def follow(self, after: int, limit: int) -> list[Entry]:
        with self._lock:
            slots = ((at, self._log[at]) for at in range(after + 1, len(self._log)))
            return list(islice((Entry(at, *slot) for at, slot in slots if slot), limit))

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        with self._lock:
            return self._streams.get((machine, stream), _ABSENT).attachments.get(key)

    def attachment_keys(self, machine: str, stream: str) -> list[str]:
        with self._lock:
            return sorted(self._streams.get((machine, stream), _ABSENT).attachments)

    def snapshot(self, machine: str, stream: str) -> Snapshot | None:
        with self._lock:
            return self._streams.get((machine, stream), _ABSENT).snapshot

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        with self._lock:
            held = self._streams.get((machine, stream))
            if held and held.life == snapshot.life:
                held.snapshot = snapshot

    def erase(self, machine: str, stream: str) -> bool:
        with self._lock:
            held = self._streams.pop((machine, stream), None)
            if held is None:
                return False
            for phase in (None, held.records[-1].phase):
                self._names[machine, phase].remove(stream)
            for position in held.positions:
                self._log[position] = None
            return True

    def close(self) -> None:
        pass

    def _check(self, append: Append) -> None:
        held = self._streams.get((append.machine, append.stream), _ABSENT)
        if held.life != append.life or len(held.records) + 1 != append.records[0].version:
            raise Conflict("the stream has moved on")
        ids = [record.command_id for record in append.records if record.command_id is not None]
        if len(set(ids)) < len(ids) or not held.by_id.keys().isdisjoint(ids):
            raise Conflict("the command id is spent")

    def _write(self, append: Append) -> int:
        machine, name, phase = append.machine, append.stream, append.records[-1].phase
        if append.life == NO_LIFE:
            held = self._streams[machine, name] = _Stream(next(self._lives))
            self._names[machine, None].add(name)
            self._names[machine, phase].add(name)
        else:
            held = self._streams[machine, name]
            if held.records[-1].phase != phase:
                self._names[machine, held.records[-1].phase].remove(name)
                self._names[machine, phase].add(name)
        for record in append.records:
            held.records.append(record)
            held.positions.append(len(self._log))
            self._log.append((machine, name, record))
            if record.command_id is not None:
                held.by_id[record.command_id] = record
        for key, content in append.attachments.items():
            if content is None:
                held.attachments.pop(key, None)
            else:
                held.attachments[key] = content
        return held.life
