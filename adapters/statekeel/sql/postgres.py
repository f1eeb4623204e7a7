"""The store for workers on many hosts. It needs PostgreSQL 13 or later."""

from collections.abc import Sequence
from typing import Final, Self

import msgspec
import psycopg
from psycopg.rows import TupleRow

from statekeel.sql.postgres_link import HostLink, Link, OnLoop, PoolLink, connect_once, translate
from statekeel.sql.postgres_schema import FORMAT, REBASE, SCHEMA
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
from statekeel.store.errors import Conflict, NoStore, WrongStore
from statekeel.store.interface import Append, Entry, Head, Page, Record, Snapshot, check_batch

_SETUP_LOCK: Final = int.from_bytes(b"keel")
_SEQ_BITS: Final = 64

_RECORD: Final = "checksum, c.version, command_id, at_ms, revision, c.phase, command, events"
_NAMED: Final = "name = %(name)s AND machine = %(machine)s"
_READ: Final = f"""
SELECT life, s.version, {_RECORD} FROM statekeel.streams s LEFT JOIN LATERAL (
    SELECT * FROM statekeel.commits WHERE {_NAMED} AND version > %(after)s
    ORDER BY version LIMIT %(limit)s
) c ON true
WHERE s.name = %(name)s AND s.machine = %(machine)s ORDER BY c.version
"""
_FIND: Final = f"SELECT {_RECORD} FROM statekeel.commits c WHERE {_NAMED} AND command_id = %(id)s"
_FOLLOW: Final = f"""
SELECT txid, seq, machine, name, {_RECORD} FROM statekeel.commits c
WHERE (txid, seq) > (%(txid)s, %(seq)s) AND txid < (
    SELECT txid_base + pg_snapshot_xmin(pg_current_snapshot())::text::bigint FROM statekeel.format
)
ORDER BY txid, seq LIMIT %(limit)s
"""
_SAVE_SNAPSHOT: Final = f"""
INSERT INTO statekeel.snapshots
SELECT name, machine, %(checksum)s, life, %(version)s, %(fingerprint)s, %(state)s
FROM statekeel.streams WHERE {_NAMED} AND life = %(life)s FOR KEY SHARE SKIP LOCKED
ON CONFLICT (name, machine) DO UPDATE SET (checksum, life, version, fingerprint, state) =
    (excluded.checksum, excluded.life, excluded.version, excluded.fingerprint, excluded.state)
RETURNING 1
"""


class PostgresStore:
    """See `Store`."""

    def __init__(self, link: Link, identity: str, *, created: bool = False) -> None:
        self.identity = identity
        self._link, self._rows, self.created = link, Rows("PostgreSQL"), created

    @classmethod
    def open(cls, url: str, *, create: bool = True) -> Self:
        try:
            with connect_once(url) as connection:
                # Whatever the server's default, so that we see what a rival has just created.
                connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
                with connection.transaction():
                    created = _adopt(connection, create)
                    (identity,), *_ = connection.execute("SELECT identity FROM statekeel.format")
        except psycopg.Error as error:
            raise translate(error, broken=isinstance(error, psycopg.OperationalError)) from error
        return cls(PoolLink(url), identity, created=created)

    def within(self, connection: object, on_loop: OnLoop | None) -> Self:
        return type(self)(HostLink(connection, on_loop), self.identity)

    def append(self, batch: Sequence[Append]) -> list[int]:
        check_batch(batch)
        values = {"batch": msgspec.json.encode(list(map(_as_json, batch))).decode()}
        query = f"SELECT statekeel.append(%(batch)s::jsonb, '{self._link.patience}')"
        lives: list[int] | None = self._link.query(query, values, writes=True)[0][0]
        if lives is None:
            self._link.check_retry()
            raise Conflict("the stream has moved on or is locked, or the command id is spent")
        return lives

    def read(self, machine: str, stream: str, after: int, limit: int) -> Page:
        rows = self._about(machine, stream, _READ, after=after, limit=limit)
        return self._rows.page(machine, stream, [_with_id(row, 4) for row in rows], after, limit)

    def find(self, machine: str, stream: str, command_id: str) -> Record | None:
        rows = self._about(machine, stream, _FIND, id=command_id.encode())
        return self._rows.record(machine, stream, _with_id(rows[0], 2)) if rows else None

    def machines(self) -> list[str]:
        query = "SELECT DISTINCT machine FROM statekeel.streams ORDER BY machine"
        return [machine for (machine,) in self._link.query(query, {})]

    def phases(self, machine: str) -> list[str]:
        query = PHASES.format(table="statekeel.streams", machine="%(machine)s")
        return [phase for (phase,) in self._link.query(query, {"machine": machine})]

    def heads(self, machine: str, phase: str | None, after: str, limit: int) -> list[Head]:
        in_phase = "" if phase is None else "AND phase = %(phase)s"
        query = f"""
        SELECT name, life, version, phase FROM statekeel.streams
        WHERE machine = %(machine)s AND name > %(name)s {in_phase}
        ORDER BY name LIMIT %(limit)s
        """
        rows = self._about(machine, after, query, phase=phase, limit=limit)
        return [Head(_text(name), *rest) for name, *rest in rows]

    def follow(self, after: int, limit: int) -> list[Entry]:
        txid, seq = divmod(after, 1 << _SEQ_BITS)
        entries = []
        for row in self._link.query(_FOLLOW, {"txid": txid, "seq": seq, "limit": limit}):
            machine, stream = row[2], _text(row[3])
            record = self._rows.record(machine, stream, _with_id(row[4:], 2))
            entries.append(Entry(row[0] << _SEQ_BITS | row[1], machine, stream, record))
        return entries

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        query = (
            f"SELECT checksum, content FROM statekeel.attachments WHERE {_NAMED} AND key = %(key)s"
        )
        rows = self._about(machine, stream, query, key=key.encode())
        return self._rows.attachment(machine, stream, key, *rows[0]) if rows else None

    def attachment_keys(self, machine: str, stream: str) -> list[str]:
        query = f"SELECT key FROM statekeel.attachments WHERE {_NAMED} ORDER BY key"
        return [_text(key) for (key,) in self._about(machine, stream, query)]

    def snapshots(self, machine: str, streams: Sequence[str]) -> dict[str, Snapshot]:
        query = """
        SELECT name, checksum, life, version, fingerprint, state FROM statekeel.snapshots
        WHERE machine = %(machine)s AND name = ANY (%(names)s::bytea[])
        """
        rows = self._link.query(query, {"machine": machine, "names": [*map(str.encode, streams)]})
        return intact_snapshots(machine, [(_text(row[0]), *row[1:]) for row in rows])

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        checksum = snapshot_checksum(seed(machine, stream), snapshot)
        self._about(machine, stream, _SAVE_SNAPSHOT, checksum=checksum, **snapshot._asdict())

    def erase(self, machine: str, stream: str) -> bool:
        query = "SELECT statekeel.erase(%(name)s, %(machine)s)"
        values = {"name": stream.encode(), "machine": machine}
        return bool(self._link.query(query, values, writes=True)[0][0])

    def check(self) -> list[str]:
        names = {
            "schema": "statekeel.",
            "owns": "(s.machine, s.name) = (c.machine, c.name)",
            "kept": "",
        }
        found = (p for p, query in CHECKS.items() if self._link.query(query.format(**names), {}))
        return [f"PostgreSQL: {problem}" for problem in found]

    def close(self) -> None:
        self._link.close()

    def _about(self, machine: str, stream: str, query: str, **values: object) -> list[TupleRow]:
        return self._link.query(query, {"machine": machine, "name": stream.encode(), **values})


def _adopt(connection: psycopg.Connection[TupleRow], create: bool) -> bool:
    """Check the schema, or make it. Several hosts may try at the same moment."""
    connection.execute("SELECT pg_advisory_xact_lock(%s)", (_SETUP_LOCK,))
    query = """
    SELECT relname FROM pg_namespace n LEFT JOIN pg_class ON relnamespace = n.oid
    WHERE nspname = 'statekeel'
    """
    tables = {name for (name,) in connection.execute(query)}
    blank = tables <= {None}
    if blank and not create:
        raise NoStore(f"no store in the database {connection.info.dbname}")
    if blank:
        # An administrator may have made the schema for a role that isn't allowed to.
        connection.execute(SCHEMA if tables else "CREATE SCHEMA statekeel;" + SCHEMA)
    elif "format" not in tables:
        raise WrongStore("PostgreSQL: the schema called statekeel is not a statekeel store")
    versions = [
        version for (version,) in connection.execute("SELECT version FROM statekeel.format")
    ]
    if versions != [FORMAT]:
        found = max(versions, default=None)
        raise WrongStore(f"PostgreSQL: the store has format {found}; this statekeel reads {FORMAT}")
    if base := connection.execute(REBASE).fetchone():
        connection.execute("UPDATE statekeel.format SET txid_base = %s", base)
    return blank


def _as_json(append: Append) -> tuple[object, ...]:
    """An element of `statekeel.append`'s argument. msgspec writes bytes as base64."""
    first, last = append.records[0], append.records[-1]
    start = seed(append.machine, append.stream)
    records = []
    for record in append.records:
        version, id_, at_ms, revision, phase, command, events = record
        checksum, id_bytes = record_checksum(start, record), id_ and id_.encode()
        records.append((checksum, version, id_bytes, at_ms, revision, phase, command, events))
    attachments = [
        (key.encode(), attachment_checksum(start, key, content or b""), content)
        for key, content in append.attachments.items()
    ]
    head = (append.life, first.version - 1, last.version, last.phase)
    return (append.stream.encode(), append.machine, *head, records, attachments)


def _with_id(row: TupleRow, at: int) -> TupleRow:
    return row if row[at] is None else (*row[:at], _text(row[at]), *row[at + 1 :])


def _text(name: bytes) -> str:
    return name.decode(errors="replace")  # Damage then fails a checksum, or finds no commits.
