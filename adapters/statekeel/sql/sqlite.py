"""The default store: one SQLite file, shared by any number of local processes."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Final

import apsw

from statekeel.sql.rows import (
    CHECKS,
    PHASES,
    Rows,
    attachment_checksum,
    intact_snapshots,
    record_checksum,
    seed,
    snapshot_checksum,
)
from statekeel.sql.sqlite_file import SqliteFile
from statekeel.store.errors import Conflict, StoreError, UnknownOutcome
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

_RECORD: Final = "checksum, c.version, command_id, at_ms, revision, c.phase, command, events"
_NAMED: Final = "machine = ?1 AND name = ?2"
_READ: Final = f"""
SELECT s.life, s.version, {_RECORD}
FROM streams s LEFT JOIN commits c ON c.life = s.life AND c.version > ?3
WHERE {_NAMED} ORDER BY c.version LIMIT ?4
"""
_FIND: Final = f"""
SELECT {_RECORD} FROM streams JOIN commits c USING (life) WHERE {_NAMED} AND command_id = ?3
"""
_FOLLOW: Final = f"""
SELECT position, machine, name, {_RECORD} FROM commits c CROSS JOIN streams USING (life)
WHERE position > ? ORDER BY position LIMIT ?
"""
_HEADS: Final = """
SELECT name, life, version, phase FROM streams WHERE machine = ?1 AND name > ?3 {}
ORDER BY name LIMIT ?4
"""
_ATTACHMENTS: Final = f"FROM streams JOIN attachments USING (life) WHERE {_NAMED}"
_SNAPSHOTS: Final = """
SELECT name, checksum, life, p.version, fingerprint, state
FROM streams JOIN snapshots p USING (life) WHERE machine = ? AND name IN ({})
"""
# SQLite would reuse the highest position once it was deleted. AUTOINCREMENT prevents that, at the
# price of another page in every commit; an empty row that belongs to no stream is free.
_KEEP_POSITION: Final = f"""
INSERT INTO commits SELECT NULL, {NO_LIFE}, 0, max(position), NULL, 0, 0, '', x'', x'' FROM commits
"""


class SqliteStore:
    """See `Store`."""

    def __init__(self, path: str, *, create: bool = True) -> None:
        self._file = SqliteFile(path, create=create)
        self._rows = Rows(self._file.path)
        self.created = self._file.created
        with self._file as connection:
            self.identity: str = connection.execute("SELECT identity FROM store").get

    def append(self, batch: Sequence[Append]) -> list[int]:
        check_batch(batch)
        lives = self._file.write(lambda connection: [_append(connection, each) for each in batch])
        if any(each.attachments and None in each.attachments.values() for each in batch):
            with suppress(StoreError):  # The commit stands in any case.
                self._empty_the_log()
        return lives

    def read(self, machine: str, stream: str, after: int, limit: int) -> Page:
        with self._file as connection:
            rows = connection.execute(_READ, (machine, stream, after, limit)).fetchall()
        return self._rows.page(machine, stream, rows, after, limit)

    def find(self, machine: str, stream: str, command_id: str) -> Record | None:
        with self._file as connection:
            row = connection.execute(_FIND, (machine, stream, command_id)).get
        return None if row is None else self._rows.record(machine, stream, row)

    def machines(self) -> list[str]:
        with self._file as connection:
            rows = connection.execute("SELECT DISTINCT machine FROM streams ORDER BY machine")
            return [machine for (machine,) in rows]

    def phases(self, machine: str) -> list[str]:
        with self._file as connection:
            return [
                phase
                for (phase,) in connection.execute(
                    PHASES.format(table="streams", machine="?1"), (machine,)
                )
            ]

    def heads(self, machine: str, phase: str | None, after: str, limit: int) -> list[Head]:
        query = _HEADS.format("" if phase is None else "AND phase = ?2")
        with self._file as connection:
            return list(map(Head._make, connection.execute(query, (machine, phase, after, limit))))

    def follow(self, after: int, limit: int) -> list[Entry]:
        with self._file as connection:
            return [
                Entry(row[0], row[1], row[2], self._rows.record(row[1], row[2], row[3:]))
                for row in connection.execute(_FOLLOW, (after, limit))
            ]

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        with self._file as connection:
            query = f"SELECT checksum, content {_ATTACHMENTS} AND key = ?3"
            row = connection.execute(query, (machine, stream, key)).get
        return None if row is None else self._rows.attachment(machine, stream, key, *row)

    def attachment_keys(self, machine: str, stream: str) -> list[str]:
        with self._file as connection:
            rows = connection.execute(f"SELECT key {_ATTACHMENTS} ORDER BY key", (machine, stream))
            return [key for (key,) in rows]

    def snapshots(self, machine: str, streams: Sequence[str]) -> dict[str, Snapshot]:
        query = _SNAPSHOTS.format(", ".join("?" * len(streams)))
        with self._file as connection:
            return intact_snapshots(machine, connection.execute(query, (machine, *streams)))

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        query = f"""
        REPLACE INTO snapshots SELECT life, ?3, ?5, ?6, ?7 FROM streams WHERE {_NAMED} AND life = ?4
        """
        values = (machine, stream, snapshot_checksum(seed(machine, stream), snapshot), *snapshot)
        self._file.write(lambda connection: connection.execute(query, values), sync=False)

    def erase(self, machine: str, stream: str) -> bool:
        def delete(connection: apsw.Connection) -> bool:
            query = f"SELECT life FROM streams WHERE {_NAMED}"
            life = connection.execute(query, (machine, stream)).get
            if life is not None:
                connection.execute(_KEEP_POSITION)
                for table in ("commits", "attachments", "snapshots", "streams"):
                    connection.execute(f"DELETE FROM {table} WHERE life = ?", (life,))
            return life is not None

        existed = self._file.write(delete)
        try:
            self._empty_the_log()  # In any case, so that a retry can finish the job.
        except StoreError as error:
            raise UnknownOutcome(
                f"deleted, but still in the log; erase it again: {error}"
            ) from error
        return existed

    def check(self) -> list[str]:
        with self._file as connection:
            found = [line for (line,) in connection.execute("PRAGMA integrity_check")]
            names = {"schema": "", "owns": "s.life = c.life", "kept": f"life != {NO_LIFE} AND"}
            found += [
                p for p, query in CHECKS.items() if connection.execute(query.format(**names)).get
            ]
        return [f"{self._file.path}: {line}" for line in found if line != "ok"]

    def close(self) -> None:
        self._file.close()

    def _empty_the_log(self) -> None:
        """The write-ahead log still holds whatever has been deleted."""
        with self._file as connection:
            connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)


def _append(connection: apsw.Connection, append: Append) -> int:
    life, expected, last = append.life, append.records[0].version - 1, append.records[-1]
    head = (append.machine, append.stream, last.version, last.phase)
    start = seed(append.machine, append.stream)
    try:
        if life == NO_LIFE and expected == 0:
            connection.execute("INSERT INTO streams VALUES (NULL, ?, ?, ?, ?, 0)", head)
            life = connection.last_insert_rowid()
        else:
            connection.execute(
                "UPDATE streams SET version = ?3, phase = ?4 "
                "WHERE life = ?5 AND version = ?6 AND machine = ?1 AND name = ?2",
                (*head, life, expected),
            )
            if not connection.changes():
                raise Conflict("the stream has moved on")
        connection.executemany(
            "INSERT INTO commits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(life, record_checksum(start, record), *record) for record in append.records],
        )
    except apsw.ConstraintError as error:
        if not str(error).startswith("UNIQUE"):
            raise
        raise Conflict("the stream exists, or the command id is spent") from None
    for key, content in append.attachments.items():
        if content is None:
            connection.execute("DELETE FROM attachments WHERE life = ? AND key = ?", (life, key))
        else:
            row = (life, key, attachment_checksum(start, key, content), content)
            connection.execute("REPLACE INTO attachments VALUES (?, ?, ?, ?)", row)
    if append.attachments:
        count = "SELECT count(*) FROM attachments WHERE life = ?1"
        connection.execute(f"UPDATE streams SET attachments = ({count}) WHERE life = ?1", (life,))
    return life
