"""The store for workers on many hosts. It needs PostgreSQL 13 or later."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from operator import attrgetter
from typing import Final, Self, TypeAlias

from psycopg import errors

from statekeel.sql.postgres_arrays import Array, blobs, flags, names, numbers, texts
from statekeel.sql.postgres_link import FrozenLink, HostLink, OnLoop, PoolLink, outrun
from statekeel.sql.postgres_listener import IS_AWAITED, NOTIFY, PostgresListener
from statekeel.sql.postgres_reader import NAMED, UNHURRIED_SECONDS, PostgresReader
from statekeel.sql.postgres_server import Server
from statekeel.sql.postgres_session import Values
from statekeel.sql.rows import CHECKS, seal
from statekeel.store.checksums import keyed_checksum, seed, snapshot_checksum
from statekeel.store.errors import Conflict, StoreError
from statekeel.store.interface import SNAPSHOTS_KEPT, Append, Reader, check_batch, check_wake
from statekeel.store.interrupts import Ignoring
from statekeel.store.listening import Listener
from statekeel.store.records import NO_WAKE, Head, Snapshot

_SECONDS_A_COMMIT: Final = 0.001
"""Far more than the server needs, so that a large batch isn't taken for one that hangs."""

# How each column of a stream, a commit, and an attachment or a receipt is sent to `append`.
_Kinds: TypeAlias = tuple[Callable[..., Array], ...]
_BASE: Final[_Kinds] = (texts, names, numbers, numbers, flags)
_HEAD: Final[_Kinds] = (numbers, numbers, numbers, numbers, texts)
_WAKE: Final[_Kinds] = (numbers, flags, texts, names)
_RECORD: Final[_Kinds] = (numbers, names, numbers, numbers, texts, blobs, blobs)
_RECORD_EXTRAS: Final[_Kinds] = (numbers, numbers, blobs, blobs)
_KEYED: Final[_Kinds] = (numbers, names, numbers, blobs)

_SAVE_SNAPSHOT: Final = f"""
WITH stream AS (
    SELECT machine, name, life FROM statekeel.streams
    WHERE {NAMED} AND life = %(life)s FOR KEY SHARE SKIP LOCKED
), dropped AS (
    DELETE FROM statekeel.snapshots
    WHERE {NAMED} AND EXISTS (SELECT FROM stream) AND fingerprint IN (
        SELECT fingerprint FROM statekeel.snapshots WHERE {NAMED} AND fingerprint <> %(fingerprint)s
        ORDER BY saved DESC OFFSET {SNAPSHOTS_KEPT - 1}
    )
)
INSERT INTO statekeel.snapshots
    (machine, name, life, checksum, version, stamp, fingerprint, state, saved)
SELECT *, %(checksum)s, %(version)s, %(stamp)s, %(fingerprint)s, %(state)s, now() FROM stream
ON CONFLICT (machine, name, fingerprint) DO UPDATE
SET (checksum, life, version, stamp, state, saved) =
    (excluded.checksum, excluded.life, excluded.version, excluded.stamp, excluded.state, now())
"""
# A stream that another transaction holds is about to change, so it is passed over.
_RESCHEDULE: Final = """
UPDATE statekeel.streams s SET (wake_ms, busy, tag, note) = (w.wake_ms, w.busy, w.tag, w.note)
FROM unnest(
    %(p0)s::bytea[], %(p1)s::bigint[], %(p2)s::bigint[],
    %(p3)s::bigint[], %(p4)s::boolean[], %(p5)s::text[], %(p6)s::bytea[]
) WITH ORDINALITY w (name, version, stamp, wake_ms, busy, tag, note, n), LATERAL (
    SELECT name FROM statekeel.streams
    WHERE machine = %(machine)s AND name = w.name AND version = w.version AND stamp = w.stamp
    LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
) held
WHERE s.machine = %(machine)s AND s.name = held.name
RETURNING w.n
"""


def _call(function: str, count: int) -> str:
    return f"SELECT statekeel.{function}({', '.join(f'%(p{n})s' for n in range(count))})"


_HINT: Final = f"CASE WHEN {IS_AWAITED} THEN {NOTIFY} IS NULL END"
_APPEND_ONE: Final = f"{_call('append_one', 19)}, {_HINT}"
_APPEND: Final = f"{_call('append', 36)}, {_HINT}"
# A host's transaction that had notified could no longer be prepared for a two-phase commit.
_APPEND_WITHIN: Final = f"{_call('append', 36)}, {IS_AWAITED}"
_KEYS: Final = [f"p{n}" for n in range(36)]


class PostgresStore(PostgresReader):
    """See `Store`. With `host`, its statements join that transaction."""

    def __init__(self, pool: PoolLink, host: HostLink | None = None) -> None:
        super().__init__(host or pool)
        self._pool, self._is_within, self.created = pool, host is not None, False

    @classmethod
    def open(cls, url: str, *, create: bool, pool_size: int, as_it_is: bool = False) -> Self:
        store = cls(pool := PoolLink(Server(url), pool_size, as_it_is=as_it_is))
        try:
            store.created = pool.open(create=create)
        except BaseException:
            pool.close()
            raise
        return store

    def within(self, connection: object, on_loop: OnLoop | None) -> Self:
        return type(self)(self._pool, HostLink(self._pool, connection, on_loop))

    def append(self, batch: Sequence[Append]) -> None:
        check_batch(batch)
        if len(batch) == 1 and not self._is_within:
            (only,) = batch
            if len(only.records) == 1 and not (only.attachments or only.receipts):
                self._append_one(only)
                return
        if not batch:
            return
        # Rivals that lock streams in the same order can't deadlock.
        batch = sorted(batch, key=attrgetter("machine", "stream"))
        # Others may be sharing a commit from the pool, so it gives up soon and is retried alone. A
        # host's waits long enough for the server to find a deadlock between two hosts.
        values = _numbered(["30s" if self._is_within else "250ms", *_arrays(batch)])
        seconds = _SECONDS_A_COMMIT * sum([1 + len(each.records) for each in batch])
        query = _APPEND_WITHIN if self._is_within else _APPEND
        ((stale, is_awaited),) = self._link.query(query, values, writes=True, seconds=seconds)
        if is_awaited and not stale:
            with Ignoring(StoreError):
                self._pool.try_once(f"SELECT {NOTIFY} IS NULL", {})
        if stale and self._is_within:
            ((isolation,),) = self._link.query(
                "SELECT current_setting('transaction_isolation')", {}
            )
            if not isolation.startswith("read"):  # Deciding again would see the same.
                raise outrun()
        if stale:
            raise Conflict([(batch[n - 1].machine, batch[n - 1].stream) for n in stale])

    def reschedule(self, machine: str, heads: Sequence[Head]) -> list[bool]:
        for head in heads:
            check_wake(head.wake)
        rows = [(head.stream, head.version, head.stamp, *head.wake) for head in heads]
        values = {"machine": machine, **_numbered(_columns(rows, names, numbers, numbers, *_WAKE))}
        done = {n for (n,) in self._link.query(_RESCHEDULE, values, writes=True)}
        return [n in done for n in range(1, len(heads) + 1)]

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        checksum = snapshot_checksum(seed(machine, stream), snapshot)
        about: Values = {"machine": machine, "name": stream.encode(), "checksum": checksum}
        self._pool.try_once(_SAVE_SNAPSHOT, {**about, **snapshot._asdict()})

    def erase(self, machine: str, stream: str) -> bool:
        query, values = _call("erase_stream", 2), _numbered([machine, stream.encode()])
        return bool(self._link.query(query, values, writes=True, seconds=UNHURRIED_SECONDS)[0][0])

    def check(self) -> list[str]:
        parts = {
            "schema": "statekeel.",
            "owns": "(s.machine, s.name) = (c.machine, c.name)",
            "erased": "machine = ''",
        }
        with closing(FrozenLink(self._pool.server)) as link:
            return [
                f"PostgreSQL: {problem}"
                for problem, query in CHECKS.items()
                if link.query(query.format(**parts), {}, seconds=UNHURRIED_SECONDS)
            ]

    @contextmanager
    def frozen(self) -> Iterator[Reader]:
        with closing(FrozenLink(self._pool.server)) as link:
            yield PostgresReader(link)

    def listen(self) -> Listener:
        return PostgresListener(self._pool.server)

    def now_ms(self) -> int:
        return self._pool.server.now_ms()

    def close(self) -> None:
        if not self._is_within:
            self._pool.close()

    def _append_one(self, append: Append) -> None:
        machine, stream, (record,) = append.machine, append.stream, append.records
        id_, note = record.command_id, append.wake.note
        base = (machine, stream.encode(), append.stamp, seal(seed(machine, stream), record))
        wake = (*append.wake[:3], note and note.encode())
        values = (*base, record.version, id_ and id_.encode(), *record[2:], *wake)
        try:
            if self._link.query(_APPEND_ONE, _numbered(values), writes=True)[0][0]:
                return
        except StoreError as error:
            if not isinstance(error.__cause__, errors.UniqueViolation | errors.LockNotAvailable):
                raise
        raise Conflict([(machine, stream)])


def _numbered(values: Sequence[bytes | str | int | None]) -> Values:
    return dict(zip(_KEYS, values, strict=False))


def _arrays(batch: Sequence[Append]) -> list[Array]:
    """The arguments of `statekeel.append`, but for the first."""
    streams: list[Sequence[object]] = []
    commits: list[Sequence[object]] = []
    attachments: list[Sequence[object]] = []
    receipts: list[Sequence[object]] = []
    for n, each in enumerate(batch, 1):
        start, records = seed(each.machine, each.stream), each.records
        base = (each.machine, each.stream, each.version, each.stamp, each.writes)
        if records:
            last = records[-1]
            head = (records[0].stamp, last.version, last.stamp, last.at_ms, last.phase)
            streams.append((*base, *head, *each.wake))
        else:
            streams.append((*base, *[None] * 5, *NO_WAKE))
        commits += [(n, seal(start, record), *record) for record in records]
        for key, content in each.attachments.items():
            attachments.append((n, key, keyed_checksum(start, key, content or b""), content))
        for id_, outcome in each.receipts:
            receipts.append((n, id_, keyed_checksum(start, id_, outcome), outcome))
    return [
        *_columns(streams, *_BASE, *_HEAD, *_WAKE),
        *_columns(commits, numbers, numbers, *_RECORD, *_RECORD_EXTRAS),
        *_columns(attachments, *_KEYED),
        *_columns(receipts, *_KEYED),
    ]


def _columns(rows: Sequence[Sequence[object]], *kinds: Callable[..., Array]) -> list[Array]:
    columns = zip(*rows, strict=True) if rows else [()] * len(kinds)
    return [kind(column) for kind, column in zip(kinds, columns, strict=True)]
