"""One connection to a SQLite file: opening it safely, sharing it, and naming its failures."""

import os
from collections.abc import Callable
from typing import Final, TypeVar

import apsw

from statekeel.sql.sqlite_schema import APPLICATION_ID, FORMAT, SCHEMA
from statekeel.store.disk import create_private
from statekeel.store.errors import (
    Conflict,
    Damaged,
    NoStore,
    StoreError,
    UnknownOutcome,
    WrongStore,
)
from statekeel.store.forking import fork_safe_lock
from statekeel.store.waiting import Patience, busy, wait_until

T = TypeVar("T")

_SETTINGS: Final = {
    "synchronous": "FULL",  # NORMAL can lose commits at a power cut.
    "fullfsync": "ON",  # On macOS a plain fsync doesn't reach the disk.
    "secure_delete": "ON",
}
_IDENTITY: Final = """
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
FROM pragma_application_id, pragma_user_version
"""
_BLANK: Final = (0, 0, 0)


class SqliteFile:
    """`with file as connection` gives one thread the connection, and translates its errors."""

    def __init__(self, path: str, *, create: bool) -> None:
        self.path = os.path.abspath(path)
        self.created = False
        self._connection: apsw.Connection | None = None
        self._closed = False
        # A child may neither use nor close an inherited connection, and can't safely open another
        # while it has one. So none is open during a fork, and each side reconnects when it must.
        self._lock = fork_safe_lock(self._disconnect)
        try:
            if create:
                create_private(self.path)
            size = os.stat(self.path).st_size
        except OSError as error:
            raise NoStore(f"no store at {self.path}: {error.strerror}") from None
        if size == 1:  # SQLite would take it for an empty database, and overwrite it.
            raise WrongStore(f"{self.path} is not a statekeel store")
        with self as connection:
            self._adopt(connection, create)

    def __enter__(self) -> apsw.Connection:
        self._lock.acquire()
        try:
            return self._connection or self._connect()
        except BaseException as error:
            self.__exit__(None, error, None)
            raise

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if isinstance(error, Conflict) and self._connection:
                self._connection.execute("ROLLBACK")
            elif error is not None:
                # This rolls back too. And after a failed fsync the handle must go: a second fsync
                # can report success for data that was lost.
                self._disconnect()
                if isinstance(error, apsw.Error | UnicodeDecodeError):
                    raise self._translate(error) from error
        finally:
            self._lock.release()

    def write(self, change: Callable[[apsw.Connection], T], *, sync: bool = True) -> T:
        """Run `change` as one transaction. Without `sync`, a power cut may undo it, and no more."""
        with self as connection:
            if not sync:  # After any error the connection is dropped, and this setting with it.
                connection.pragma("synchronous", "NORMAL")
            # A transaction that starts by reading can't always go on to write.
            connection.execute("BEGIN IMMEDIATE")
            result = change(connection)
            try:
                connection.execute("COMMIT")
            except apsw.IOError as error:
                raise UnknownOutcome(f"{self.path}: the commit is in doubt: {error}") from error
            if not sync:
                connection.pragma("synchronous", _SETTINGS["synchronous"])
            return result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._disconnect()

    def _connect(self) -> apsw.Connection:
        if self._closed:
            raise StoreError(f"{self.path}: the store is closed")
        self._connection = apsw.Connection(self.path, flags=apsw.SQLITE_OPEN_READWRITE)
        self._connection.set_busy_handler(Patience())
        for name, value in _SETTINGS.items():
            self._connection.pragma(name, value)
        return self._connection

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close(force=True)

    def _adopt(self, connection: apsw.Connection, create: bool) -> None:
        """Make a blank file ours. Any other that isn't is refused before a byte is written."""
        if connection.execute(_IDENTITY).get == _BLANK:
            if not create:
                raise NoStore(f"no store at {self.path}: the file is blank")
            wait_until(lambda: _switch_to_wal(connection), self.path)
            connection.execute("BEGIN IMMEDIATE")
            self.created = connection.execute(_IDENTITY).get == _BLANK
            if self.created:
                connection.execute(SCHEMA)
            connection.execute("COMMIT")
        application, version, _ = connection.execute(_IDENTITY).get
        if application != APPLICATION_ID:
            raise WrongStore(f"{self.path} is not a statekeel store")
        if version != FORMAT:
            raise WrongStore(f"{self.path} has format {version}; this statekeel reads {FORMAT}")

    def _translate(self, error: Exception) -> StoreError:
        if isinstance(error, apsw.BusyError):
            return busy(self.path)
        if isinstance(error, apsw.NotADBError):
            return WrongStore(f"{self.path} is not a statekeel store")
        if isinstance(error, apsw.CantOpenError):
            return WrongStore(f"{self.path} can't be opened as a store")
        kind = Damaged if isinstance(error, apsw.CorruptError | UnicodeDecodeError) else StoreError
        return kind(f"{self.path}: {error}")


def _switch_to_wal(connection: apsw.Connection) -> bool:
    # When several processes switch at once, SQLite fails without calling the busy handler.
    try:
        connection.pragma("journal_mode", "WAL")
    except apsw.BusyError:
        return False
    return True
