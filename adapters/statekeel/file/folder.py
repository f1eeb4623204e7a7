"""A store's folder as one process knows it: the log, read so far into an index, and its lock."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from sys import intern
from typing import Final, TypeVar

from statekeel.file.extras import Extras
from statekeel.file.lines import FORMAT, Amendment, Blob, CommitLine, Erased, Header, LogLine
from statekeel.file.log import Log, write_log
from statekeel.store.checksums import record_checksum, seed
from statekeel.store.disk import FileLock, create_private, sync_folder
from statekeel.store.errors import (
    Conflict,
    Damaged,
    InvalidValue,
    NoStore,
    StoreError,
    WrongStore,
    must_migrate,
)
from statekeel.store.forking import fork_safe_mutex
from statekeel.store.index import Index
from statekeel.store.interface import new_identity
from statekeel.store.interrupts import is_interrupt
from statekeel.store.records import NO_WAKE, Key, Receipt, Record
from statekeel.store.waiting import Backoff, Locked, retry_while_locked

T = TypeVar("T")

_NOTHING_CHANGED: Final = (Conflict, InvalidValue, Locked)
_SWAP_SECONDS: Final = 2.0
"""How long the folder may be missing, while a restore puts another in its place."""


class Folder:
    """`write` and `erase` are for a function that `run` has called with the lock.

    One that is opened `as_it_is` isn't migrated, and is only for reading.
    """

    def __init__(self, path: str, *, create: bool, as_it_is: bool) -> None:
        self.path, self.extras, self._as_it_is = path, Extras(path), as_it_is
        self.created = self._closed = self._swept = False
        self._log_path = os.path.join(path, "log.jsonl")
        self._log: Log | None = None
        self._index = Index[Blob]("")
        self._lock = FileLock(path)
        self._mutex = fork_safe_mutex(self)
        try:
            if create:
                create_private(path, folder=True)
            retry_while_locked(lambda: self._adopt(create), path)
        except NotADirectoryError:
            raise WrongStore(f"{path} is not a statekeel store's folder") from None
        except OSError as error:
            if is_interrupt(error):
                raise
            raise NoStore(f"no store at {path}: {error.strerror}") from None
        finally:
            self._lock.close()
        self.run(lambda index: None)

    def run(
        self, work: Callable[[Index[Blob]], T], *, lock: bool = False, seconds: float | None = None
    ) -> T:
        """Call `work` with the index, up to date. With `lock`, other processes wait."""
        swap: Backoff | None = None

        def attempt() -> T:
            nonlocal swap
            try:
                return self._mutex.run(self._try, work, lock)
            except NoStore:
                swap = swap or Backoff(_SWAP_SECONDS)
                if swap.sleep():
                    raise Locked from None
                raise

        return retry_while_locked(attempt, self.path, seconds)

    def write(self, lines: Sequence[LogLine]) -> None:
        """Add one batch to the log, durably. The caller then adds it to the index."""
        assert self._log is not None
        self._log.append(lines)

    def sweep_once(self) -> None:
        """It isn't done on opening, since a reader should delete nothing."""
        if not self._swept:
            self._sweep()

    def erase(self, key: Key) -> None:
        """Write the log again without the stream, and delete its files."""

        def kept(lines: Iterator[LogLine]) -> Iterator[LogLine]:
            for line in lines:
                if _owner(line) != key:
                    yield line
                elif isinstance(line, CommitLine):
                    yield Erased(line.position, line.batch, line.stamp)

        if key in self._index.streams:
            self._rewrite(kept, self._index.migrated)
        self._sweep()  # In any case, so that a retry can finish the job.

    def forget(self) -> None:
        """Have the whole log read again when it is next needed."""
        self._mutex.run(self._forget)

    def before_fork(self) -> None:
        self._lock.close()  # Processes that share a handle share its lock.

    def close(self) -> None:
        self._closed = True
        self.forget()

    def _try(self, work: Callable[[Index[Blob]], T], lock: bool) -> T:
        if self._closed:
            raise StoreError(f"{self.path}: the store is closed")
        try:
            if self._log and not lock and self._log.is_current():
                return work(self._index)
            try:
                self._lock_and_catch_up()
                return work(self._index)
            finally:
                self._lock.release()
        except BaseException as error:
            if isinstance(error, _NOTHING_CHANGED):
                raise
            self._forget()  # The index may be ahead of the log, or behind it.
            own = (self.path, self._log_path)
            if isinstance(error, FileNotFoundError) and error.filename in own:
                raise NoStore(f"no store at {self.path}: it has been deleted") from None
            if isinstance(error, OSError) and not is_interrupt(error):
                raise StoreError(f"{self.path}: {error.strerror or error}") from error
            raise

    def _adopt(self, create: bool) -> None:
        if os.access(self._log_path, os.F_OK):
            return
        self._lock.take()
        names = set(os.listdir(self.path))
        if "log.jsonl" in names:
            return
        if names - {"log.jsonl.new", "lost+found"}:
            raise WrongStore(f"{self.path} is not a statekeel store, and is not empty")
        if not create:
            raise NoStore(f"no store at {self.path}: the folder is empty")
        write_log(self._log_path, Header(FORMAT, new_identity()))
        self.created = True

    def _forget(self) -> None:
        self._lock.close()
        log, self._log, self._index = self._log, None, Index("")
        if log:
            log.close()

    def _lock_and_catch_up(self) -> None:
        if self._log:
            self._lock.take()
            if self._log.is_current():
                return
            if not self._log.is_replaced():
                self._read_on(self._log)
                return
        self._forget()  # A restore may have replaced the folder too, and the lock with it.
        self._lock.take()
        if not self._lock.is_in_place():
            raise Locked
        log = self._read_anew()
        self.extras.check_log_is_whole(self._index)
        if log.header.statekeel < FORMAT and log.is_writable and not self._as_it_is:
            try:
                self._rewrite(lambda lines: lines, self._index.migrated)
            except PermissionError:
                raise must_migrate(self.path, "a user who may write in the folder") from None

    def _read_anew(self) -> Log:
        if self._log:
            self._log.close()
        log = self._log = Log(self._log_path)
        sync_folder(self.path)  # Whoever put it there may have died before doing this.
        self._index = Index(log.header.identity, log.header.migrated)
        self._read_on(log)
        if log.header.statekeel < FORMAT:
            self._index.migrated = log.next_position - 1
        return log

    def _read_on(self, log: Log) -> None:
        for batch in _stamped(log):
            for (key, _), run in groupby(batch, lambda line: (_owner(line), type(line))):
                self._add(key, list(run))
        self._index.skip_to(log.next_position)
        self._index.tidy()

    def _add(self, key: Key, lines: Sequence[LogLine]) -> None:
        """Index lines that are of one kind and one stream."""
        index, records, attachments, wake = self._index, list[Record](), {}, None
        version = len(index.stream(*key).records)
        for line in lines:
            if isinstance(line, CommitLine):
                if line.version != (version := version + 1):  # Loading it would never end.
                    cause = f"{key[0]} stream {key[1]!r} has no commit {version}"
                    raise Damaged(f"{self._log_path}: {cause}")
                records.append(_record(line))
                attachments.update(line.attachments)
                wake = line.wake or NO_WAKE
            elif isinstance(line, Amendment):
                receipts = [Receipt(id_, bytes(each)) for id_, each in line.receipts.items()]
                index.add(key, line.position, (), line.attachments, receipts, line.wake)
            elif isinstance(line, Erased):
                index.add_erased(line.position, line.stamp)
        if records:
            index.add((intern(key[0]), key[1]), lines[0].position, records, attachments, (), wake)

    def _rewrite(
        self, change: Callable[[Iterator[LogLine]], Iterator[LogLine]], migrated: int
    ) -> None:
        header = Header(FORMAT, self._index.identity, len(self._index.log), migrated)
        with closing(Log(self._log_path)) as log:
            lines = (line for batch in _stamped(log) for line in batch)
            write_log(self._log_path, header, change(lines))
        self._read_anew()

    def _sweep(self) -> None:
        self.extras.sweep(self._index)
        Path(f"{self._log_path}.new").unlink(missing_ok=True)
        self._swept = True


def _stamped(log: Log) -> Iterator[list[LogLine]]:
    """The log's new batches, with the stamps that format 1 lacks."""
    for batch in log.read():
        for line in batch if log.header.statekeel == 1 else ():
            if isinstance(line, CommitLine):
                line.stamp = record_checksum(seed(line.machine, line.stream), _record(line))
        yield batch


def _owner(line: LogLine) -> Key:
    return (line.machine, line.stream) if isinstance(line, (CommitLine, Amendment)) else ("", "")


def _record(line: CommitLine) -> Record:
    about = (line.version, line.id, line.at_ms, line.revision, intern(line.phase))
    content = (bytes(line.command), bytes(line.events), line.stamp, line.definition)
    return tuple.__new__(Record, (*about, *content, bytes(line.work), bytes(line.metadata)))
