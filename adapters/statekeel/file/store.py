"""The file store: `log.jsonl` is the truth, and each process keeps an index of it in memory."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from sys import intern
from typing import Final

from msgspec import Raw

from statekeel.file.extras import Extras
from statekeel.file.lines import Blob, Line
from statekeel.file.lock import FolderLock
from statekeel.file.log import Log, write_log
from statekeel.store.disk import create_private, sync_folder
from statekeel.store.errors import (
    Busy,
    Conflict,
    Damaged,
    InvalidValue,
    NoStore,
    StoreError,
    UnknownOutcome,
    WrongStore,
)
from statekeel.store.forking import fork_safe_lock
from statekeel.store.index import Index, IndexedReads
from statekeel.store.interface import NO_LIFE, Append, Record, Snapshot, new_identity

_OWNER: Final = attrgetter("machine", "stream")


class FileStore(IndexedReads[Blob]):
    """See `Store`. Any number of local processes may share one."""

    def __init__(self, path: str, *, create: bool = True) -> None:
        self._folder = os.path.abspath(path)
        self._path = os.path.join(self._folder, "log.jsonl")
        self._extras, self._swept = Extras(self._folder), False
        self._index, self._closed, self.created = Index[Blob](), False, False
        self._log: Log | None = None
        self._folder_lock = FolderLock(self._folder)
        # Processes that share a handle share its lock, so none is carried through a fork.
        self._lock = fork_safe_lock(self._folder_lock.close)
        try:
            if create:
                create_private(self._folder, folder=True)
            with self._folder_lock:
                self._adopt(create)
                self.identity = self._catch_up().identity
        except BaseException as error:
            self.close()
            if isinstance(error, NotADirectoryError):
                raise WrongStore(f"{self._folder} is not a statekeel store's folder") from None
            if isinstance(error, OSError):
                raise NoStore(f"no store at {self._folder}: {error.strerror}") from None
            raise

    def append(self, batch: Sequence[Append]) -> list[int]:
        with self._current(locked=True) as index:
            index.admit(batch)
            if not self._swept:  # Not on opening: a reader should delete nothing.
                self._sweep()
            if not batch:
                return []
            lines = self._lines(batch)
            obsolete = [
                blob
                for append in batch
                for key in append.attachments
                if (blob := index.stream(append.machine, append.stream).attachments.get(key))
            ]
            assert self._log is not None
            self._log.append(lines)
            lives, end = [], 0
            for append in batch:
                end += len(append.records)
                blobs = lines[end - 1].attachments
                lives.append(index.add(append.machine, append.stream, append.records, blobs))
            if obsolete:
                self._extras.discard(obsolete)
            return lives

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        with self._current(locked=True) as index:
            blob = index.stream(machine, stream).attachments.get(key)
            content = None if blob is None else self._extras.get(blob)
        if blob is not None and content is None:
            place = f"{self._folder}: {machine} stream {stream!r}"
            raise Damaged(f"{place}: attachment {key!r} ({blob.name}) is lost or altered")
        return content

    def snapshots(self, machine: str, streams: Sequence[str]) -> dict[str, Snapshot]:
        with self._current(locked=True) as index:
            found = ((s, self._extras.snapshot(index.stream(machine, s).life)) for s in streams)
            return {stream: saved for stream, saved in found if saved}

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        # Not worth an error here, which would have the whole log read again.
        with self._current(locked=True) as index, suppress(OSError):
            if index.stream(machine, stream).life == snapshot.life:
                self._extras.save_snapshot(snapshot)

    def erase(self, machine: str, stream: str) -> bool:
        with self._current(locked=True) as index:
            existed = index.stream(machine, stream).life != NO_LIFE
            try:
                if existed:
                    kept = self._lines_without(machine, stream)
                    write_log(self._path, self.identity, index.next_position, kept)
                    self._catch_up()
                self._sweep()  # In any case, so that a retry can finish the job.
            except OSError as error:
                raise UnknownOutcome(f"{self._folder}: erase it again: {error.strerror}") from error
            return existed

    def check(self) -> list[str]:
        with self._lock:
            self._forget()
        try:
            with self._current():
                return []
        except Damaged as damage:
            return [str(damage)]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._forget()
            self._folder_lock.close()

    @contextmanager
    def _current(self, *, locked: bool = False) -> Iterator[Index[Blob]]:
        with self._lock:
            if self._closed:
                raise StoreError(f"{self._folder}: the store is closed")
            try:
                if self._log and not locked and self._log.is_current():
                    yield self._index
                else:
                    with self._folder_lock:
                        self._catch_up()
                        yield self._index
            except (Conflict, Busy, InvalidValue):
                raise
            except BaseException as error:
                self._forget()  # The index may be ahead of the log, or behind it.
                if isinstance(error, OSError):
                    raise StoreError(f"{self._folder}: {error.strerror or error}") from error
                raise

    def _adopt(self, create: bool) -> None:
        if os.path.exists(self._path):
            return
        if set(os.listdir(self._folder)) - {"log.jsonl.new", "lost+found"}:
            raise WrongStore(f"{self._folder} is not a statekeel store, and is not empty")
        if not create:
            raise NoStore(f"no store at {self._folder}: the folder is empty")
        write_log(self._path, new_identity(), 1)
        self.created = True

    def _forget(self) -> None:
        if self._log:
            self._log.close()
        self._log, self._index = None, Index()

    def _catch_up(self) -> Log:
        if self._log and self._log.is_current():
            return self._log
        if self._log is None or self._log.is_replaced():
            self._forget()
            self._log = Log(self._path)
            sync_folder(self._folder)  # Whoever put it there may have died before doing this.
        for batch in self._log.read():
            self._apply(batch)
        self._index.skip_to(self._log.next_position)
        return self._log

    def _apply(self, lines: Sequence[Line]) -> None:
        """Index one batch, whose positions have no gap."""
        self._index.skip_to(lines[0].position)
        for (machine, stream), run in groupby(lines, _OWNER):
            records, attachments = [], {}
            for version, line in enumerate(
                run, len(self._index.stream(machine, stream).records) + 1
            ):
                if line.version != version:  # Loading it would never end.
                    raise Damaged(
                        f"{self._path}: {machine} stream {stream!r} has no commit {version}"
                    )
                about = (line.version, line.id, line.at_ms, line.revision, intern(line.phase))
                records.append(Record(*about, bytes(line.command), bytes(line.events)))
                attachments.update(line.attachments)
            self._index.add(intern(machine), stream, records, attachments)

    def _lines(self, batch: Sequence[Append]) -> list[Line]:
        """The lines for `batch`. The attachments that they refer to go to disk first."""
        lines: list[Line] = []
        first, has_blobs = self._index.next_position, False
        for append in batch:
            for version, id_, at_ms, revision, phase, command, events in append.records:
                place = (first + len(lines), (0, 0, 0), append.machine, append.stream)
                about = (*place, version, id_, at_ms, revision, phase)
                lines.append(Line(*about, Raw(command), Raw(events)))
            for number, (key, content) in enumerate(append.attachments.items()):
                blob = None
                if content is not None:
                    blob, has_blobs = self._extras.put(lines[-1].position, number, content), True
                lines[-1].attachments[key] = blob
        if has_blobs:
            self._extras.settle()
        return lines

    def _lines_without(self, machine: str, stream: str) -> Iterator[Line]:
        with closing(Log(self._path)) as log:
            for batch in log.read():
                yield from (
                    each for each in batch if (each.machine, each.stream) != (machine, stream)
                )

    def _sweep(self) -> None:
        self._extras.sweep(self._index)
        Path(f"{self._path}.new").unlink(missing_ok=True)
        self._swept = True
