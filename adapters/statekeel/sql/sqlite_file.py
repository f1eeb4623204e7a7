"""One connection to a SQLite file: opening it safely, sharing it, and naming its failures."""

import os
from collections.abc import Callable
from typing import Final, TypeVar

import apsw

from statekeel.sql.sqlite_copy import copy_if_needed
from statekeel.sql.sqlite_locks import InUse, mark_in_use
from statekeel.sql.sqlite_schema import APPLICATION_ID, FORMAT, MIGRATION, SCHEMA
from statekeel.store.disk import FileLock, create_private, make_private
from statekeel.store.errors import (
    Conflict,
    Damaged,
    InvalidValue,
    NoStore,
    StoreError,
    UnknownOutcome,
    WrongStore,
    must_migrate,
)
from statekeel.store.forking import fork_safe_mutex
from statekeel.store.interrupts import is_interrupt
from statekeel.store.waiting import Locked, retry_while_locked

T = TypeVar("T")

_SETTINGS: Final = {
    "synchronous": "FULL",  # NORMAL can lose commits at a power cut.
    "fullfsync": "ON",  # On macOS a plain fsync doesn't reach the disk.
    "secure_delete": "ON",
    "cell_size_check": "ON",  # It finds more damage.
}
_IDENTITY: Final = """
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
FROM pragma_application_id, pragma_user_version
"""
_BLANK: Final = (0, 0, 0)
_NOTHING_CHANGED: Final = (Conflict, InvalidValue, Locked, NoStore)


class SqliteFile:
    """Gives one thread at a time the connection, and translates its errors.

    A `frozen` one only reads, and stays in the transaction that it began when it was opened. One
    that is opened `as_it_is` is only for reading too, and may be a copy: see `copy_if_needed`.
    """

    def __init__(
        self, path: str, *, create: bool, frozen: bool = False, as_it_is: bool = False
    ) -> None:
        self.path, self._as_it_is = os.path.abspath(path), as_it_is
        self.created = False
        self._refusal: StoreError | None = None
        """Why it may never connect again."""
        self._create, self._frozen = create, frozen
        self._in_use: InUse | None = None  # First, so that it goes first if this is never closed.
        self._connection: apsw.Connection | None = None
        self._real_path = os.path.realpath(path)  # The log lies beside a link's target.
        self._inode = 0
        self._log_inode: int | None = None
        # SQLite's own lock for writers can be dropped as `sqlite_locks` tells, and this one can't.
        self._writing = FileLock(f"{self._real_path}-wal")
        self._mutex = fork_safe_mutex(self)
        try:
            if create:
                create_private(self.path)
            size = os.stat(self.path).st_size
        except OSError as error:
            if is_interrupt(error):
                raise
            raise NoStore(f"no store at {self.path}: {error.strerror}") from None
        if size == 1:  # SQLite would take it for an empty database, and overwrite it.
            raise WrongStore(f"{self.path} is not a statekeel store")
        self.run(lambda connection: None)
        self._create = False

    def run(self, work: Callable[[apsw.Connection], T], seconds: float | None = None) -> T:
        """Call `work`, and again for up to `seconds` while it finds the file locked."""
        return retry_while_locked(lambda: self._mutex.run(self._try, work), self.path, seconds)

    def read(self, work: Callable[[apsw.Connection], T]) -> T:
        """Call `work` in one transaction, so that all of its queries see the same commits."""

        def read(connection: apsw.Connection) -> T:
            with connection:
                result = work(connection)
            return result  # noqa: RET504 (mypy takes the block to swallow errors)

        return self.run(read)

    def write(
        self,
        change: Callable[[apsw.Connection], T],
        *,
        sync: bool = True,
        seconds: float | None = None,
    ) -> T:
        """Run `change` as one transaction. Without `sync`, a power cut may undo it, and no more."""

        def write(connection: apsw.Connection) -> T:
            self._writing.take()
            try:
                if not sync:
                    connection.execute("PRAGMA synchronous = NORMAL")
                # A transaction that starts by reading can't always go on to write.
                connection.execute("BEGIN IMMEDIATE")
                result = change(connection)
                try:
                    connection.execute("COMMIT")
                except apsw.IOError as error:
                    raise UnknownOutcome(f"{self.path}: the commit is in doubt: {error}") from error
                return result
            except (Conflict, InvalidValue):
                connection.execute("ROLLBACK")
                raise
            finally:
                # After any other error the connection is dropped, with its lock and its settings.
                if not connection.in_transaction:
                    if not sync:
                        connection.execute("PRAGMA synchronous = FULL")
                    self._writing.release()

        return self.run(write, seconds)

    def empty_the_log(self, seconds: float | None = None) -> None:
        """The write-ahead log still holds what was deleted. Raises `Busy` while it has readers."""

        def empty(connection: apsw.Connection) -> None:
            self._writing.take()
            try:
                connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
            finally:
                self._writing.release()

        self.run(empty, seconds)

    def freeze(self) -> "SqliteFile":
        """Another connection, which sees the file as it is now. It must be closed."""
        return SqliteFile(self.path, create=False, frozen=True, as_it_is=self._as_it_is)

    def before_fork(self) -> None:
        # A child may neither use nor close an inherited connection, and can't safely open another
        # while it has one. So none is open during a fork, and each side reconnects when it must.
        self._disconnect()

    def close(self) -> None:
        self._refusal = StoreError(f"{self.path}: the store is closed")
        self._mutex.run(self._disconnect)

    def _try(self, work: Callable[[apsw.Connection], T]) -> T:
        try:
            connection = self._connection
            if connection is None or not (self._frozen or self._is_in_place()):
                connection = self._connect()
            try:
                return work(connection)
            except apsw.BusyError:
                if connection.in_transaction:
                    raise
                raise Locked from None
            except apsw.SQLError:
                if connection.execute("PRAGMA user_version").get == FORMAT:
                    raise
                self._disconnect()  # An older backup was restored. The next try migrates it.
                raise Locked from None
        except BaseException as error:
            if isinstance(error, _NOTHING_CHANGED):
                raise
            if not self._frozen:
                # This rolls back too. And after a failed fsync the handle must go: a second fsync
                # can report success for data that was lost.
                self._disconnect()
            if isinstance(error, StoreError) or is_interrupt(error):
                raise
            raise self._translate(error) from error

    def _is_in_place(self) -> bool:
        """A restore may have put another file at the path, where our commits would never show."""
        try:
            return os.stat(self.path).st_ino == self._inode
        except FileNotFoundError:
            raise NoStore(f"no store at {self.path}: it has been deleted") from None

    def _connect(self) -> apsw.Connection:
        inode, log = os.stat(self.path).st_ino, f"{self._real_path}-wal"
        if self._connection and os.access(log, os.F_OK) and os.stat(log).st_ino == self._log_inode:
            self._refusal = Damaged(
                f"{self.path} was replaced, and the former file's log is still beside it. Stop "
                "what uses it, delete the files that end in -wal and -shm, and restore again"
            )
        self._disconnect()
        if self._refusal:
            raise type(self._refusal)(*self._refusal.args)
        connection = copy_if_needed(self._real_path) if self._as_it_is else None
        if connection is None:
            connection = apsw.Connection(self.path, flags=apsw.SQLITE_OPEN_READWRITE)
        try:
            self._prepare(connection)
        except BaseException:
            self._in_use = None
            connection.close(force=True)
            raise
        self._connection, self._inode = connection, inode
        return connection

    def _prepare(self, connection: apsw.Connection) -> None:
        # Or SQLite would plan a query anew each time that it is run, to suit its LIMIT.
        connection.config(apsw.SQLITE_DBCONFIG_ENABLE_QPSG, 1)
        for name, value in _SETTINGS.items():
            connection.execute(f"PRAGMA {name} = {value}")
        self._adopt(connection)
        # A copy has no name, and a read-only backup may have no log.
        if connection.filename and os.access(f"{self._real_path}-shm", os.F_OK):
            self._in_use = mark_in_use(self._real_path)
            self._log_inode = os.stat(f"{self._real_path}-wal").st_ino
        if self._frozen:
            connection.execute("BEGIN; SELECT 1 FROM store").fetchall()

    def _disconnect(self) -> None:
        self._in_use = None  # Or SQLite would think it wasn't the last, and leave its log behind.
        if self._connection:
            self._connection.close(force=True)
            if self._frozen:
                self._refusal = StoreError(f"{self.path}: a fork or a close ended the reading")
        self._connection = None
        self._writing.close()

    def _adopt(self, connection: apsw.Connection) -> None:
        """Make a blank file ours, or migrate. Any other is refused before a byte is written."""
        found = connection.execute(_IDENTITY).get
        if found == _BLANK and not self._create:
            raise NoStore(f"no store at {self.path}: the file is blank")
        if found != _BLANK:
            self._check_format(*found[:2], oldest=1)
        if connection.readonly("main"):
            if found[1] == 1:
                raise must_migrate(self.path, "a user who may write to it")
            if found != _BLANK:
                return
        if found[1] != FORMAT and connection.filename:
            for suffix in ("", "-wal", "-shm"):
                make_private(self._real_path + suffix)
        # A backup that `VACUUM INTO` made has lost this.
        connection.execute("PRAGMA journal_mode = WAL; SELECT 1 FROM sqlite_schema").fetchall()
        if found[1] != FORMAT:
            connection.execute("BEGIN IMMEDIATE")
            found = connection.execute(_IDENTITY).get  # A rival may have been first.
            if found == _BLANK or found[:2] == (APPLICATION_ID, 1):
                connection.execute(SCHEMA if found == _BLANK else MIGRATION).fetchall()
            connection.execute("COMMIT")
            self.created = found == _BLANK
            self._check_format(*connection.execute(_IDENTITY).get[:2], oldest=FORMAT)

    def _check_format(self, application: int, version: int, *, oldest: int) -> None:
        if application != APPLICATION_ID:
            raise WrongStore(f"{self.path} is not a statekeel store")
        if not oldest <= version <= FORMAT:
            raise WrongStore(f"{self.path} has format {version}; this statekeel reads {FORMAT}")

    def _translate(self, error: BaseException) -> BaseException:
        if isinstance(error, apsw.BusyError):
            return Locked()
        if isinstance(error, apsw.NotADBError):
            return WrongStore(f"{self.path} is not a statekeel store")
        if isinstance(error, apsw.CantOpenError):
            return WrongStore(f"{self.path} can't be opened as a store")
        if isinstance(error, apsw.ReadOnlyError):
            return WrongStore(
                f"{self.path} or its folder is read-only, and SQLite must write there"
            )
        if isinstance(error, OSError):
            return StoreError(f"{self.path}: {error.strerror}")
        # A query of ours fails, or gives values of other types, only if the schema is damaged.
        damage = (apsw.CorruptError, apsw.SQLError, ValueError, TypeError, AttributeError)
        return (Damaged if isinstance(error, damage) else StoreError)(f"{self.path}: {error}")
