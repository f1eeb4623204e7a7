"""The default store: one SQLite file, shared by any number of local processes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Final, cast

import apsw

from statekeel.sql.rows import CHECKS, STAMP, Row, seal
from statekeel.sql.sqlite_file import SqliteFile
from statekeel.sql.sqlite_indexes import confirm_absent
from statekeel.sql.sqlite_reader import NAMED, SqliteReader
from statekeel.sql.sqlite_schema import ERASED
from statekeel.store.checksums import keyed_checksum, seed, snapshot_checksum
from statekeel.store.errors import Conflict, StoreError, UnknownOutcome
from statekeel.store.interface import SNAPSHOTS_KEPT, Append, Reader, check_batch, check_wake
from statekeel.store.interrupts import Ignoring
from statekeel.store.listening import FileListener, Listener
from statekeel.store.records import NO_STAMP, Head, Snapshot
from statekeel.store.waiting import BRIEF_SECONDS, now_ms

_STREAM: Final = f"""
SELECT id, version, stamp, receipts, phase, wake_ms, busy, tag, note FROM streams WHERE {NAMED}
"""
_BEGIN_STREAM: Final = """
INSERT INTO streams (machine, name, life, version, stamp, at_ms, phase, wake_ms, busy, tag, note)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
"""
# SQLite rewrites an index whose column is set, even to the value that it has, and each such page is
# one more to sync. So there is a statement for each set of columns that commonly changes.
_MOVE: Final = "UPDATE streams SET version = ?2, stamp = ?3, at_ms = ?4 {} WHERE id = ?1"
_MOVE_HEAD: Final = _MOVE.format("")
_MOVE_PHASE: Final = _MOVE.format(", phase = ?5")
_SET_WAKE: Final = "UPDATE streams SET wake_ms = ?2, busy = ?3 WHERE id = ?1"
_SET_TAG: Final = "UPDATE streams SET tag = ?2, note = ?3 WHERE id = ?1"
_RESCHEDULE: Final = f"""
UPDATE streams SET wake_ms = ?5, busy = ?6, tag = ?7, note = ?8
WHERE {NAMED} AND version = ?3 AND stamp = ?4
"""
_ADD_COMMIT: Final = "INSERT INTO commits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_HAS_ID: Final = "SELECT 1 FROM {} WHERE stream = ? AND command_id = ?"
_SAVE_SNAPSHOT: Final = f"""
REPLACE INTO snapshots SELECT NULL, id, ?3, ?5, ?6, ?7, ?8 FROM streams WHERE {NAMED} AND life = ?4
"""
_DROP_SNAPSHOTS: Final = f"""
DELETE FROM snapshots WHERE saved IN (
    SELECT saved FROM snapshots WHERE stream = (SELECT id FROM streams WHERE {NAMED})
    ORDER BY saved DESC LIMIT -1 OFFSET {SNAPSHOTS_KEPT}
)
"""
_ERASE_COMMITS: Final = f"""
REPLACE INTO commits (position, stream, seal, version, at_ms, revision, phase, command, events)
SELECT position, {ERASED}, {STAMP}, -position, 0, 0, '', x'', x'' FROM commits WHERE stream = ?
"""


class SqliteStore(SqliteReader):
    """See `Store`."""

    def __init__(self, path: str, *, create: bool = True, as_it_is: bool = False) -> None:
        super().__init__(SqliteFile(path, create=create, as_it_is=as_it_is))
        self.created = self._file.created
        self._log_has_deleted_bytes = False

    def append(self, batch: Sequence[Append]) -> None:
        def append(connection: apsw.Connection) -> None:
            if stale := [each for each in batch if not self._append(connection, each)]:
                raise Conflict([(each.machine, each.stream) for each in stale])

        check_batch(batch)
        was_owed = self._log_has_deleted_bytes
        self._file.write(append)
        if self._log_has_deleted_bytes:
            # The commit stands in any case. A long reader leaves this to a later one.
            self._try_to_empty_the_log(0 if was_owed else BRIEF_SECONDS)

    def reschedule(self, machine: str, heads: Sequence[Head]) -> list[bool]:
        def change(connection: apsw.Connection, head: Head) -> bool:
            connection.execute(
                _RESCHEDULE, (machine, head.stream, head.version, head.stamp, *head.wake)
            )
            return bool(connection.changes())

        for head in heads:
            check_wake(head.wake)
        return self._file.write(lambda connection: [change(connection, head) for head in heads])

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        def save(connection: apsw.Connection) -> None:
            checksum = snapshot_checksum(seed(machine, stream), snapshot)
            connection.execute(_SAVE_SNAPSHOT, (machine, stream, checksum, *snapshot))
            connection.execute(_DROP_SNAPSHOTS, (machine, stream))

        self._file.write(save, sync=False, seconds=BRIEF_SECONDS)

    def erase(self, machine: str, stream: str) -> bool:
        def delete(connection: apsw.Connection) -> bool:
            id_, version, *_ = connection.execute(_STREAM, (machine, stream)).get or (None, 0)
            connection.execute(_ERASE_COMMITS, (id_,))
            for table in ("attachments", "receipts", "snapshots"):
                connection.execute(f"DELETE FROM {table} WHERE stream = ?", (id_,))
            connection.execute("DELETE FROM streams WHERE id = ?", (id_,))
            return bool(version)

        existed = self._file.write(delete)
        try:
            self._file.empty_the_log()  # In any case, so that a retry can finish the job.
        except StoreError as error:
            cause = f"deleted, but still in the log; erase it again: {error}"
            raise UnknownOutcome(cause) from error
        return existed

    def check(self) -> list[str]:
        def check(connection: apsw.Connection) -> list[str]:
            found = [line for (line,) in connection.execute("PRAGMA integrity_check")]
            names = {"schema": "", "owns": "s.id = c.stream", "erased": f"stream = {ERASED}"}
            return found + [
                p for p, query in CHECKS.items() if connection.execute(query.format(**names)).get
            ]

        with closing(self._file.freeze()) as file:
            return [f"{file.path}: {line}" for line in file.run(check) if line != "ok"]

    @contextmanager
    def frozen(self) -> Iterator[Reader]:
        with closing(self._file.freeze()) as file:
            yield SqliteReader(file)

    def listen(self) -> Listener:
        return FileListener(f"{os.path.realpath(self._file.path)}-wal")

    def now_ms(self) -> int:
        return now_ms()

    def close(self) -> None:
        if self._log_has_deleted_bytes:
            self._try_to_empty_the_log(BRIEF_SECONDS)
        self._file.close()

    def _try_to_empty_the_log(self, seconds: float) -> None:
        with Ignoring(StoreError):
            self._file.empty_the_log(seconds)
            self._log_has_deleted_bytes = False

    def _append(self, connection: apsw.Connection, append: Append) -> bool:
        """Tells whether its conditions held. If not, the transaction must be rolled back."""
        row = connection.execute(_STREAM, (append.machine, append.stream)).get
        if (row[1:3] if row else (0, NO_STAMP)) != (append.version, append.stamp):
            return False
        if row is None:
            confirm_absent(connection, "streams", [(append.machine, append.stream)])
        if not append.writes:
            return True
        id_, start = _move_head(connection, append, row), seed(append.machine, append.stream)
        if row and not _are_unspent(connection, append, id_, has_receipts=bool(row[3])):
            return False
        try:
            commits = [(id_, seal(start, record), *record) for record in append.records]
            connection.executemany(_ADD_COMMIT, commits)
        except apsw.ConstraintError as error:
            if not str(error).startswith("UNIQUE"):
                raise
            return False
        if append.receipts:
            receipts = [(id_, i, keyed_checksum(start, i, o), o) for i, o in append.receipts]
            connection.executemany("INSERT INTO receipts VALUES (?, ?, ?, ?)", receipts)
            query = "UPDATE streams SET receipts = receipts + ? WHERE id = ?"
            connection.execute(query, (len(receipts), id_))
        for key, content in append.attachments.items():
            connection.execute("DELETE FROM attachments WHERE stream = ? AND key = ?", (id_, key))
            deleted = connection.changes()
            self._log_has_deleted_bytes |= bool(deleted)
            if content is not None:
                values = (id_, key, keyed_checksum(start, key, content), content)
                connection.execute("INSERT INTO attachments VALUES (?, ?, ?, ?)", values)
            query = "UPDATE streams SET attachments = attachments + ? WHERE id = ?"
            connection.execute(query, ((content is not None) - deleted, id_))
        return True


def _move_head(connection: apsw.Connection, append: Append, row: Row | None) -> int:
    """Make or change the stream's row, which was `row` as `_STREAM` gives it. Returns its id."""
    key, records, wake = (append.machine, append.stream), append.records, append.wake
    if not records:
        if row is None:
            connection.execute("INSERT INTO streams (machine, name) VALUES (?, ?)", key)
        return cast("int", row[0]) if row else connection.last_insert_rowid()
    last = records[-1]
    head = (last.version, last.stamp, last.at_ms)
    if row is None:
        connection.execute(_BEGIN_STREAM, (*key, records[0].stamp, *head, last.phase, *wake))
        return connection.last_insert_rowid()
    id_ = cast("int", row[0])
    if row[4] == last.phase:
        connection.execute(_MOVE_HEAD, (id_, *head))
    else:
        connection.execute(_MOVE_PHASE, (id_, *head, last.phase))
    if row[5:7] != wake[:2]:
        connection.execute(_SET_WAKE, (id_, *wake[:2]))
    if row[7:] != wake[2:]:
        connection.execute(_SET_TAG, (id_, *wake[2:]))
    if append.version == 0:
        connection.execute("UPDATE streams SET life = ? WHERE id = ?", (records[0].stamp, id_))
    return id_


def _are_unspent(
    connection: apsw.Connection, append: Append, stream: int, *, has_receipts: bool
) -> bool:
    """It leaves to the unique index the common case, of a commit's id among the commits."""
    keys = [(stream, command_id) for command_id in append.ids()]
    for table, looks in (("commits", bool(append.receipts)), ("receipts", has_receipts)):
        if looks and connection.executemany(_HAS_ID.format(table), keys).get:
            return False
        if keys and (looks or table == "commits"):
            confirm_absent(connection, table, keys)
    return True
