"""The file store: `log.jsonl` is the truth, and each process keeps an index of it in memory."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Final, TypeVar

from msgspec import Raw

from statekeel.file.folder import Folder
from statekeel.file.lines import Amendment, Blob, CommitLine, LogLine
from statekeel.store.errors import Damaged, UnknownOutcome
from statekeel.store.index import Index
from statekeel.store.indexed import IndexedReader, within_a_page
from statekeel.store.interface import Append, Reader, check_wake
from statekeel.store.interrupts import Ignoring, is_interrupt
from statekeel.store.listening import FileListener, Listener
from statekeel.store.records import NO_WAKE, Head, Snapshot
from statekeel.store.waiting import BRIEF_SECONDS, now_ms

T = TypeVar("T")

_UNMEASURED: Final = (0, 0, 0)


class FileStore(IndexedReader[Blob]):
    """See `Store`. Any number of local processes may share one.

    With `as_it_is`, an older format isn't migrated, and the caller must only read.
    """

    def __init__(self, path: str, *, create: bool = True, as_it_is: bool = False) -> None:
        self._folder = Folder(os.path.abspath(path), create=create, as_it_is=as_it_is)
        self._extras, self.created = self._folder.extras, self._folder.created

    def append(self, batch: Sequence[Append]) -> None:
        self._folder.run(lambda index: self._append(index, batch), lock=True)

    def reschedule(self, machine: str, heads: Sequence[Head]) -> list[bool]:
        def reschedule(index: Index[Blob]) -> list[bool]:
            done = [index.stream(machine, h.stream).is_at(h.version, h.stamp) for h in heads]
            current = [head for head, is_current in zip(heads, done, strict=True) if is_current]
            lines = [
                Amendment(position, _UNMEASURED, machine, head.stream, wake=head.wake)
                for position, head in enumerate(current, len(index.log))
            ]
            if lines:
                self._folder.write(lines)
            for line in lines:
                index.add((machine, line.stream), line.position, (), {}, (), line.wake)
                index.skip_to(line.position + 1)
            return done

        for head in heads:
            check_wake(head.wake)
        return self._folder.run(reschedule, lock=True)

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        def read(index: Index[Blob]) -> tuple[Blob | None, bytes | None]:
            blob = index.stream(machine, stream).attachments.get(key)
            return blob, None if blob is None else self._extras.get(blob)

        blob, content = self._folder.run(read, lock=True)
        if blob is not None and content is None:
            raise self._extras.lost(machine, stream, key, blob)
        return content

    def snapshots(
        self, machine: str, streams: Sequence[str], fingerprint: str
    ) -> dict[str, Snapshot]:
        def read(index: Index[Blob]) -> dict[str, Snapshot]:
            found = (
                (stream, self._extras.snapshot(index.stream(machine, stream), fingerprint))
                for stream in streams
            )
            return within_a_page((stream, saved) for stream, saved in found if saved)

        return self._folder.run(read)  # One that is being written fails its checksum.

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        def save(index: Index[Blob]) -> None:
            held = index.stream(machine, stream)
            # One from a history that a restore has undone would pass for proof of damage.
            commit = held.records[snapshot.version - 1 : snapshot.version]
            if held.life == snapshot.life and commit:
                with Ignoring(OSError):  # An error would have the whole log read again.
                    self._extras.save_snapshot(held, snapshot)

        self._folder.run(save, lock=True, seconds=BRIEF_SECONDS)

    def erase(self, machine: str, stream: str) -> bool:
        def erase(index: Index[Blob]) -> bool:
            existed = bool(index.stream(machine, stream).records)
            try:
                self._folder.erase((machine, stream))
            except OSError as error:
                if is_interrupt(error):
                    raise
                cause = f"erase it again: {error.strerror}"
                raise UnknownOutcome(f"{self._folder.path}: {cause}") from error
            return existed

        return self._folder.run(erase, lock=True)

    def check(self) -> list[str]:
        self._folder.forget()
        try:
            return self._folder.run(lambda index: [])
        except Damaged as damage:
            return [str(damage)]

    @contextmanager
    def frozen(self) -> Iterator[Reader]:
        from tempfile import TemporaryFile  # It is slow to import.

        with TemporaryFile() as spool:
            yield self._folder.run(lambda index: _Frozen(self, index, spool), lock=True)

    def listen(self) -> Listener:
        return FileListener(os.path.join(self._folder.path, "log.jsonl"))

    def now_ms(self) -> int:
        return now_ms()

    def close(self) -> None:
        self._folder.close()

    def _with_index(self, work: Callable[[Index[Blob]], T]) -> T:
        return self._folder.run(work)

    def _append(self, index: Index[Blob], batch: Sequence[Append]) -> None:
        index.admit(batch)
        self._folder.sweep_once()
        lines: list[LogLine] = []
        parts, has_blobs = [], False
        for each in batch:
            if each.records or each.writes:
                position = len(index.log) + len(lines)
                blobs = self._put(position, each.attachments) if each.attachments else {}
                has_blobs = has_blobs or any(blobs.values())
                lines += _lines(position, each, blobs)
                parts.append((each, position, blobs))
        if not lines:
            return
        if has_blobs:
            self._extras.settle()
        self._folder.write(lines)
        for each, position, blobs in parts:
            key, wake = (each.machine, each.stream), each.wake if each.records else None
            if blobs:
                self._extras.discard(filter(None, map(index.stream(*key).attachments.get, blobs)))
            index.add(key, position, each.records, blobs, each.receipts, wake)
        index.skip_to(lines[-1].position + 1)

    def _put(self, position: int, changes: Mapping[str, bytes | None]) -> dict[str, Blob | None]:
        """Attachments go to disk before the line that refers to them."""
        return {
            key: None if content is None else self._extras.put(position, number, content)
            for number, (key, content) in enumerate(changes.items())
        }


class _Frozen(IndexedReader[Blob]):
    """A copy of the index. Writers delete attachments, so those are copied to a nameless file."""

    def __init__(self, store: FileStore, index: Index[Blob], spool: IO[bytes]) -> None:
        self._store, self._index, self._spool = store, index.copy(), spool
        self._spans: dict[Blob, tuple[int, int]] = {}
        for held in index.streams.values():
            for blob in held.attachments.values():
                if (content := store._extras.get(blob)) is not None:
                    self._spans[blob] = (len(content), spool.tell())
                    spool.write(content)
        spool.flush()

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        blob = self._index.stream(machine, stream).attachments.get(key)
        if blob is not None and blob not in self._spans:
            raise self._store._extras.lost(machine, stream, key, blob)
        return None if blob is None else os.pread(self._spool.fileno(), *self._spans[blob])

    def snapshots(
        self, machine: str, streams: Sequence[str], fingerprint: str
    ) -> dict[str, Snapshot]:
        return self._store.snapshots(machine, streams, fingerprint)  # Each names its own commit.

    def _with_index(self, work: Callable[[Index[Blob]], T]) -> T:
        return work(self._index)


def _lines(first: int, append: Append, blobs: dict[str, Blob | None]) -> Sequence[LogLine]:
    """The lines for `append`, from position `first`. The last one carries its attachments."""
    lines: list[CommitLine | Amendment] = []
    owner = (_UNMEASURED, append.machine, append.stream)
    for position, record in enumerate(append.records, first):
        about = (position, *owner, *record[:5])
        line = CommitLine(*about, Raw(record.command), Raw(record.events))
        line.stamp, line.definition = record.stamp, record.definition
        if record.work:
            line.work = Raw(record.work)
        if record.metadata:
            line.metadata = Raw(record.metadata)
        lines.append(line)
    if lines and append.wake != NO_WAKE:
        lines[-1].wake = append.wake
    if append.receipts or not lines:
        receipts = {id_: Raw(outcome) for id_, outcome in append.receipts}
        lines.append(Amendment(first + len(lines), *owner, receipts))
    lines[-1].attachments = blobs
    return lines
