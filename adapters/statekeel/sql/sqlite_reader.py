"""The queries of the SQLite store."""

from collections.abc import Sequence
from typing import Final

import apsw

from statekeel.sql.rows import (
    DISTINCT,
    HEAD,
    RECORD,
    STAMP,
    Rows,
    heads_from,
    intact_snapshots,
    waking,
)
from statekeel.sql.sqlite_file import SqliteFile
from statekeel.sql.sqlite_indexes import confirm_absent
from statekeel.sql.sqlite_schema import ERASED
from statekeel.store.errors import InvalidValue
from statekeel.store.interface import PAGE, PAGE_BYTES, size_of
from statekeel.store.positions import check_owner, history_changed, numbers_of
from statekeel.store.records import (
    NO_STAMP,
    Changes,
    Entry,
    Head,
    Page,
    Receipt,
    Record,
    Snapshot,
    Waking,
)

NAMED: Final = "machine = ?1 AND name = ?2"
_ID: Final = f"(SELECT id FROM streams WHERE {NAMED})"
_TIP: Final = f"""
SELECT id, life, version, stamp, iif(version = ?3, stamp, (
    SELECT {STAMP} FROM commits WHERE stream = s.id AND version = ?3
)) FROM streams s WHERE {NAMED}
"""
_READ: Final = f"SELECT {RECORD} FROM commits WHERE stream = ? AND version > ? ORDER BY 2 LIMIT ?"
_FIND_COMMIT: Final = f"SELECT {RECORD} FROM commits WHERE stream = ? AND command_id = ?"
_FIND_RECEIPT: Final = "SELECT checksum, outcome FROM receipts WHERE stream = ? AND command_id = ?"
_ATTACHMENT: Final = "SELECT checksum, content FROM attachments WHERE stream = ? AND key = ?"
_RECEIPTS: Final = """
SELECT name, command_id, checksum, outcome FROM streams s CROSS JOIN receipts ON stream = id
WHERE machine = ?1 AND name >= ?2 AND s.receipts > 0 AND command_id > iif(name = ?2, ?3, '')
ORDER BY name, command_id LIMIT ?4
"""
_FOLLOW: Final = f"""
SELECT position, s.machine, s.name, {RECORD} FROM commits c
LEFT JOIN (SELECT id, machine, name FROM streams) s ON s.id = c.stream
WHERE position > ? AND (stream != {ERASED} OR length(events) > 0) ORDER BY position LIMIT ?
"""
_CHANGED: Final = """
SELECT machine, name FROM commits CROSS JOIN streams ON id = stream WHERE position > ?
"""
_WAKING: Final = f"""
SELECT * FROM (
    SELECT {HEAD} FROM streams
    WHERE machine = ?1 AND busy = ?2 AND wake_ms <= ?3 AND (wake_ms, name) > (?4, ?5)
    ORDER BY wake_ms, name LIMIT ?6
) UNION ALL SELECT * FROM (
    SELECT {HEAD} FROM streams WHERE machine = ?1 AND busy = ?2 AND wake_ms > ?3
    ORDER BY wake_ms LIMIT 1
)
"""
_SNAPSHOT: Final = f"""
SELECT name, checksum, life, p.version, p.stamp, fingerprint, state
FROM streams CROSS JOIN snapshots p ON stream = id WHERE {NAMED} AND fingerprint = ?3
"""


class SqliteReader:
    """See `Reader`."""

    def __init__(self, file: SqliteFile) -> None:
        self._file, self._rows = file, Rows(file.path)

    def read(self, machine: str, stream: str, after: int, limit: int) -> Page:
        wanted = (machine, stream, after)
        return self._file.read(lambda c: self._page(c, wanted, limit, PAGE_BYTES, False)[0])

    def read_many(self, wanted: Sequence[tuple[str, str, int]], limit: int) -> list[Page]:
        def read(connection: apsw.Connection) -> list[Page]:
            pages, room = [], PAGE_BYTES
            for each in wanted:
                page, room = self._page(connection, each, limit, room, True)
                pages.append(page)
            return pages

        return self._file.read(read)

    def find(self, wanted: Sequence[tuple[str, str, str]]) -> list[Record | Receipt | None]:
        return self._file.read(lambda connection: [self._find(connection, *key) for key in wanted])

    def receipts(
        self, machine: str, after: tuple[str, str], limit: int
    ) -> list[tuple[str, Receipt]]:
        return self._file.run(
            lambda connection: [
                (row[0], self._rows.receipt(machine, row[0], row[1], row[2:]))
                for row in connection.execute(_RECEIPTS, (machine, *after, limit))
            ]
        )

    def machines(self) -> list[str]:
        return self._column(DISTINCT.format(column="machine", table="streams", where="true"))

    def phases(self, machine: str) -> list[str]:
        query = DISTINCT.format(column="phase", table="streams", where="machine = ?1")
        return self._column(query, machine)

    def tags(self, machine: str) -> list[str]:
        query = DISTINCT.format(column="tag", table="streams", where="machine = ?1")
        return self._column(query, machine)

    def counts(self, machine: str) -> dict[str, int]:
        query = "SELECT count(*) FROM streams WHERE machine = ? AND phase = ?"
        phases = DISTINCT.format(column="phase", table="streams", where="machine = ?1")
        return self._file.read(
            lambda connection: {
                str(phase): connection.execute(query, (machine, phase)).get
                for (phase,) in connection.execute(phases, (machine,)).fetchall()
            }
        )

    def heads(
        self,
        machine: str,
        phase: str | None,
        after: str,
        limit: int,
        *,
        prefix: str = "",
        tag: str | None = None,
        noted: bool = False,
    ) -> list[Head]:
        filters = {
            "name >= ?2" if prefix > after else "name > ?2": True,
            "name < CAST(?3 AS TEXT)": bool(prefix),
            "phase = ?4": phase is not None,
            "tag = ?5": tag is not None,
            "note IS NOT NULL": noted,
        }
        index = "INDEXED BY streams_with_notes" if noted else ""
        where = " AND ".join([condition for condition, applies in filters.items() if applies])
        query = f"""
        SELECT {HEAD} FROM streams {index} WHERE machine = ?1 AND version > 0 AND {where}
        ORDER BY name LIMIT ?6
        """
        end = prefix.encode() + b"\xff"  # No UTF-8 has that byte.
        values = (machine, max(after, prefix), end, phase, tag, limit)
        return self._file.run(lambda connection: heads_from(connection.execute(query, values)))

    def heads_of(self, machine: str, streams: Sequence[str]) -> dict[str, Head]:
        query = f"SELECT {HEAD} FROM streams WHERE {NAMED} AND version > 0"
        keys = [(machine, stream) for stream in streams]
        heads = self._file.read(lambda connection: heads_from(connection.executemany(query, keys)))
        return {head.stream: head for head in heads}

    def waking(
        self, machine: str, busy: bool, until_ms: int, after: tuple[int, str] | None, limit: int
    ) -> Waking:
        values = (machine, busy, until_ms, *(after or (-(2**63), "")), limit)
        return waking(self._file.run(lambda c: heads_from(c.execute(_WAKING, values))), until_ms)

    def follow(self, after: str, limit: int) -> list[Entry]:
        def read(connection: apsw.Connection) -> list[Entry]:
            identity, place = _place_of(connection, after)
            entries, room, rows = [], PAGE_BYTES, connection.execute(_FOLLOW, (place, limit))
            for row in rows:
                record = self._rows.record(row[1], row[2], row[3:])
                entries.append(Entry(f"{identity}:{row[0]}:{record.stamp}", row[1], row[2], record))
                if (room := room - size_of(record)) <= 0:
                    break
            rows.close(force=True)
            return entries

        return self._file.read(read)

    def changes(self, cursor: str) -> Changes:
        def read(connection: apsw.Connection) -> Changes:
            query = f"SELECT position, {STAMP} FROM commits ORDER BY position DESC LIMIT 1"
            last, stamp = connection.execute(query).get or (0, NO_STAMP)
            latest = f"{connection.execute('SELECT identity FROM store').get}:{last}:{stamp}"
            if latest == cursor:
                return Changes(latest, set())
            try:
                _, place = _place_of(connection, cursor)
            except InvalidValue:
                return Changes(latest, None)
            if not cursor or last - place > PAGE:
                return Changes(latest, None)
            return Changes(
                latest, {(m, name) for m, name in connection.execute(_CHANGED, (place,))}
            )

        return self._file.read(read)

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        def read(connection: apsw.Connection) -> bytes | None:
            if (id_ := _id_of(connection, machine, stream)) is None:
                return None
            if row := connection.execute(_ATTACHMENT, (id_, key)).get:
                return self._rows.attachment(machine, stream, key, row)
            confirm_absent(connection, "attachments", [(id_, key)])
            return None

        return self._file.read(read)

    def attachment_keys(self, machine: str, stream: str) -> list[str]:
        query = f"SELECT key FROM attachments WHERE stream = {_ID} ORDER BY key"
        return self._column(query, machine, stream)

    def snapshots(
        self, machine: str, streams: Sequence[str], fingerprint: str
    ) -> dict[str, Snapshot]:
        def read(connection: apsw.Connection) -> dict[str, Snapshot]:
            rows = connection.executemany(_SNAPSHOT, [(machine, s, fingerprint) for s in streams])
            found = intact_snapshots(machine, rows)
            rows.close(force=True)
            return found

        return self._file.read(read)

    def _column(self, query: str, *values: str) -> list[str]:
        return self._file.run(lambda c: [value for (value,) in c.execute(query, values)])

    def _find(
        self, connection: apsw.Connection, machine: str, stream: str, command_id: str
    ) -> Record | Receipt | None:
        if (id_ := _id_of(connection, machine, stream)) is None:
            return None
        if row := connection.execute(_FIND_COMMIT, (id_, command_id)).get:
            return self._rows.record(machine, stream, row)
        if row := connection.execute(_FIND_RECEIPT, (id_, command_id)).get:
            return self._rows.receipt(machine, stream, command_id, row)
        for table in ("commits", "receipts"):
            confirm_absent(connection, table, [(id_, command_id)])
        return None

    def _page(
        self,
        connection: apsw.Connection,
        wanted: tuple[str, str, int],
        limit: int,
        room: int,
        if_near: bool,
    ) -> tuple[Page, int]:
        tip, after = connection.execute(_TIP, wanted).get, wanted[2]
        if tip is None:
            confirm_absent(connection, "streams", [wanted[:2]])
            return self._rows.page(wanted, None, (), limit, room)
        if if_near and tip[2] - after > limit:
            limit = 0
        rows = connection.execute(_READ, (tip[0], after, limit))
        found = self._rows.page(wanted, tip[1:], rows, limit, room)
        rows.close(force=True)
        return found


def _id_of(connection: apsw.Connection, machine: str, stream: str) -> int | None:
    id_: int | None = connection.execute(f"SELECT {_ID}", (machine, stream)).get
    if id_ is None:
        confirm_absent(connection, "streams", [(machine, stream)])
    return id_


def _place_of(connection: apsw.Connection, position: str) -> tuple[str, int]:
    """The store's identity, and the place in it that `position` stands for."""
    identity, migrated = connection.execute("SELECT identity, migrated FROM store").get
    place, *stamp = numbers_of(position)
    check_owner(position, identity)
    query = f"SELECT {STAMP} FROM commits WHERE position = ?"
    found = connection.execute(query, (min(place, 2**63 - 1),)).get if place else NO_STAMP
    if stamp == [found] if stamp else place <= migrated:
        return identity, place
    raise history_changed()
