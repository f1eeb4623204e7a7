"""The queries of the PostgreSQL store."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Final, LiteralString

from psycopg.rows import TupleRow

from statekeel.sql import postgres_arrays as arrays
from statekeel.sql.postgres_link import Link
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
from statekeel.store.interface import PAGE, PAGE_BYTES
from statekeel.store.positions import check_owner, history_changed, numbers_of
from statekeel.store.records import (
    Changes,
    Entry,
    Head,
    Page,
    Receipt,
    Record,
    Snapshot,
    Waking,
)

UNHURRIED_SECONDS: Final = 86_400.0
"""For a statement whose work grows with the store."""
_SEQ_BITS: Final = 64

NAMED: Final = "machine = %(machine)s AND name = %(name)s"
_WANTED: Final = "machine = w.machine AND name = w.name"
_SIZE: Final = """
(octet_length(command) + octet_length(events) + octet_length(work) + octet_length(metadata))
"""
# A subquery with a LIMIT is run once for each row of `w`, and so always goes through the index.
_PAGES: Final = f"""
SELECT w.n, s.*, c.* FROM {{wanted}} CROSS JOIN LATERAL (
    SELECT life, version, stamp, CASE version WHEN w.after THEN stamp ELSE (
        SELECT {STAMP} FROM statekeel.commits WHERE {_WANTED} AND version = w.after AND version > 0
    ) END FROM statekeel.streams WHERE {_WANTED} LIMIT 1
) s LEFT JOIN LATERAL (SELECT {RECORD} FROM {{commits}}) c ON true
"""
_ONE: Final = """
(SELECT 1 n, %(machine)s::text machine, %(name)s::bytea AS name, %(after)s::bigint AS after) w
"""
_MANY: Final = """
unnest(%(machines)s::text[], %(names)s::bytea[], %(afters)s::bigint[])
WITH ORDINALITY w (machine, name, after, n)
"""
_A_PAGE: Final = f"""(
    SELECT *, sum({_SIZE}) OVER (ORDER BY version ROWS UNBOUNDED PRECEDING) AS bytes
    FROM statekeel.commits WHERE {_WANTED} AND version > w.after ORDER BY version LIMIT %(limit)s
) c WHERE bytes - {_SIZE} < {PAGE_BYTES}
"""
# A running total is costly. So these two leave out any commit that is past an equal share.
_SMALL_ONES: Final = f"""(
    SELECT * FROM statekeel.commits WHERE {_WANTED} AND version > w.after
    ORDER BY version LIMIT %(limit)s
) c WHERE {_SIZE} <= %(share)s
"""
_THE_REST: Final = f"""
statekeel.commits WHERE s.version - w.after BETWEEN 1 AND %(limit)s AND {_WANTED}
    AND version > w.after AND {_SIZE} * (s.version - w.after) <= %(share)s
ORDER BY version LIMIT %(limit)s
"""
_READ_SMALL: Final = _PAGES.format(wanted=_ONE, commits=_SMALL_ONES)
_READ: Final = _PAGES.format(wanted=_ONE, commits=_A_PAGE)
_CATCH_UP_ONE: Final = _PAGES.format(wanted=_ONE, commits=_THE_REST)
_CATCH_UP: Final = _PAGES.format(wanted=_MANY, commits=_THE_REST)
_FIND: Final = f"""
SELECT w.n, r.*, c.* FROM unnest(%(machines)s::text[], %(names)s::bytea[], %(ids)s::bytea[])
WITH ORDINALITY w (machine, name, id, n) LEFT JOIN LATERAL (
    SELECT checksum, outcome FROM statekeel.receipts WHERE {_WANTED} AND command_id = w.id LIMIT 1
) r ON true LEFT JOIN LATERAL (
    SELECT {RECORD} FROM statekeel.commits WHERE {_WANTED} AND command_id = w.id LIMIT 1
) c ON true
WHERE outcome IS NOT NULL OR c.version IS NOT NULL
"""
_RECEIPTS: Final = """
SELECT name, command_id, checksum, outcome FROM statekeel.receipts
WHERE machine = %(machine)s AND (name, command_id) > (%(name)s, %(id)s)
ORDER BY name, command_id LIMIT %(limit)s
"""
_HEADS_OF: Final = f"""
SELECT s.* FROM unnest(%(names)s::bytea[]) w (name), LATERAL (
    SELECT {HEAD} FROM statekeel.streams
    WHERE machine = %(machine)s AND name = w.name AND version > 0 LIMIT 1
) s
"""
_WAKES: Final = (
    f"SELECT {HEAD} FROM statekeel.streams WHERE machine = %(machine)s AND busy = %(busy)s"
)
_WAKING: Final = f"""
SELECT * FROM ((
    {_WAKES} AND wake_ms <= %(until)s AND (wake_ms, name) > (%(after)s::bigint, %(name)s)
    ORDER BY wake_ms, name LIMIT %(limit)s
) UNION ALL ({_WAKES} AND wake_ms > %(until)s ORDER BY wake_ms LIMIT 1)) s ORDER BY wake_ms, name
"""
_SNAPSHOTS: Final = f"""
SELECT name, checksum, life, version, stamp, fingerprint, state FROM (
    SELECT p.*, sum(octet_length(state)) OVER (ROWS UNBOUNDED PRECEDING) AS bytes
    FROM unnest(%(names)s::bytea[]) w (name), LATERAL (
        SELECT * FROM statekeel.snapshots
        WHERE machine = %(machine)s AND name = w.name AND fingerprint = %(fingerprint)s LIMIT 1
    ) p
) p WHERE bytes - octet_length(state) < {PAGE_BYTES}
"""

# It changes with any restart, failover or restore, and only then can commits have been lost.
_INCARNATION: Final = """
((extract(epoch FROM pg_postmaster_start_time()) * 1000000)::bigint
    + pg_relation_filenode('statekeel.commits')::bigint)
"""
_FOLLOW: Final = f"""
SELECT identity, txid_migrated, {_INCARNATION},
       (SELECT {STAMP} FROM statekeel.commits WHERE txid = %(txid)s AND seq = %(seq)s), c.*
FROM statekeel.format LEFT JOIN (
    SELECT txid, seq, machine, name, {RECORD} FROM (
        SELECT *, sum({_SIZE}) OVER (ORDER BY txid, seq ROWS UNBOUNDED PRECEDING) AS bytes
        FROM statekeel.commits WHERE (txid, seq) > (%(txid)s, %(seq)s) AND txid < (
            SELECT statekeel.txid_base() + pg_snapshot_xmin(pg_current_snapshot())::text::bigint
        )
        ORDER BY txid, seq LIMIT %(limit)s
    ) c WHERE bytes - {_SIZE} < {PAGE_BYTES}
) c ON true ORDER BY txid, seq
"""
_COUNT: Final = "SELECT count(*) FROM statekeel.commits WHERE (txid, seq) <= (%(txid)s, %(seq)s)"
# A transaction that has ended since the last snapshot was either running then or hadn't begun. Its
# commits have its id or a greater one. One that is still running doesn't count, however old it is.
_CHANGES: Final = f"""
SELECT {_INCARNATION} || ' ' || pg_current_snapshot()::text, c.* FROM (SELECT) one LEFT JOIN (
    SELECT machine, name FROM statekeel.commits WHERE txid >= (
        SELECT statekeel.txid_base() + least(pg_snapshot_xmax(before)::text::bigint, (
            SELECT min(running::text::bigint) FROM pg_snapshot_xip(before) running
            WHERE pg_visible_in_snapshot(running, pg_current_snapshot())
        )) FROM CAST(%(before)s::text AS pg_snapshot) AS before WHERE before IS NOT NULL
    ) ORDER BY txid LIMIT {PAGE + 1}
) c ON true
"""


class PostgresReader:
    """See `Reader`."""

    def __init__(self, link: Link) -> None:
        self._link, self._rows = link, Rows("PostgreSQL")
        self._counts: dict[tuple[int, int], int] = {}

    def read(self, machine: str, stream: str, after: int, limit: int) -> Page:
        values = {"after": after, "limit": limit, "share": PAGE_BYTES // max(limit, 1)}
        rows = self._about(machine, stream, _READ_SMALL, **values)
        due = min(rows[0][2] - after, limit) if rows else 0
        if due > 0 and (len(rows) < due or rows[0][5] is None):
            rows = self._about(machine, stream, _READ, **values)
        return self._page((machine, stream, after), rows, limit)

    def read_many(self, wanted: Sequence[tuple[str, str, int]], limit: int) -> list[Page]:
        if not wanted:
            return []
        limits = {"limit": limit, "share": PAGE_BYTES // len(wanted)}
        if len(wanted) == 1:
            machine, stream, after = wanted[0]
            rows = self._about(machine, stream, _CATCH_UP_ONE, after=after, **limits)
            return [self._page(wanted[0], rows, None)]
        machines, streams, afters = zip(*wanted, strict=True)
        keys = {"machines": arrays.texts(machines), "names": arrays.names(streams)}
        rows = self._link.query(_CATCH_UP, {**keys, "afters": arrays.numbers(afters), **limits})
        rows.sort(key=itemgetter(0))
        found = {number: list(some) for number, some in groupby(rows, itemgetter(0))}
        return [self._page(each, found.get(n, []), None) for n, each in enumerate(wanted, 1)]

    def find(self, wanted: Sequence[tuple[str, str, str]]) -> list[Record | Receipt | None]:
        found: list[Record | Receipt | None] = [None] * len(wanted)
        if wanted:
            machines, streams, ids = zip(*wanted, strict=True)
            keys = {"machines": arrays.texts(machines), "names": arrays.names(streams)}
            for row in self._link.query(_FIND, {**keys, "ids": arrays.names(ids)}):
                machine, stream, id_ = wanted[row[0] - 1]
                if row[3] is None:
                    found[row[0] - 1] = self._rows.receipt(machine, stream, id_, row[1:3])
                else:
                    found[row[0] - 1] = self._rows.record(machine, stream, _record_at(row, 3))
        return found

    def receipts(
        self, machine: str, after: tuple[str, str], limit: int
    ) -> list[tuple[str, Receipt]]:
        rows = self._about(machine, after[0], _RECEIPTS, id=after[1].encode(), limit=limit)
        named = [(_text(name), _text(id_), rest) for name, id_, *rest in rows]
        return [(name, self._rows.receipt(machine, name, id_, rest)) for name, id_, rest in named]

    def machines(self) -> list[str]:
        query = DISTINCT.format(column="machine", table="statekeel.streams", where="true")
        return [machine for (machine,) in self._link.query(query, {})]

    def phases(self, machine: str) -> list[str]:
        return self._distinct(machine, "phase")

    def tags(self, machine: str) -> list[str]:
        return self._distinct(machine, "tag")

    def counts(self, machine: str) -> dict[str, int]:
        query = """
        SELECT phase, count(*) FROM statekeel.streams
        WHERE machine = %(machine)s AND phase IS NOT NULL GROUP BY phase
        """
        return dict(self._link.query(query, {"machine": machine}))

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
        filters: dict[LiteralString, bool] = {
            "name >= %(name)s" if prefix > after else "name > %(name)s": True,
            "name < %(end)s": bool(prefix),
            "version > 0": phase is None and tag is None,
            "phase = %(phase)s": phase is not None,
            "tag = %(tag)s": tag is not None,
            "note IS NOT NULL": noted,
        }
        where = " AND ".join([condition for condition, applies in filters.items() if applies])
        query = f"""
        SELECT {HEAD} FROM statekeel.streams WHERE machine = %(machine)s AND {where}
        ORDER BY name LIMIT %(limit)s
        """
        end = prefix.encode() + b"\xff"  # No UTF-8 has that byte.
        start = max(after, prefix)
        return _heads(
            self._about(machine, start, query, end=end, phase=phase, tag=tag, limit=limit)
        )

    def heads_of(self, machine: str, streams: Sequence[str]) -> dict[str, Head]:
        rows = self._link.query(_HEADS_OF, {"machine": machine, "names": arrays.names(streams)})
        return {head.stream: head for head in _heads(rows)}

    def waking(
        self, machine: str, busy: bool, until_ms: int, after: tuple[int, str] | None, limit: int
    ) -> Waking:
        after_ms, name = after or (-(2**63), "")
        values = {"busy": busy, "until": until_ms, "after": after_ms, "limit": limit}
        return waking(_heads(self._about(machine, name, _WAKING, **values)), until_ms)

    def follow(self, after: str, limit: int) -> list[Entry]:
        """A position also has the count of commits up to it, and the server's incarnation.

        Commits become visible out of order, so a failover may keep the follower's last one and lose
        an earlier one. When the incarnation has changed, they are counted again to find that out.
        """
        entries: list[Entry] = []
        while not entries:
            place, *rest = numbers_of(after)
            txid, seq = divmod(place, 1 << _SEQ_BITS)
            if max(txid, seq) >= 2**63:
                raise history_changed()
            rows = self._link.query(_FOLLOW, {"txid": txid, "seq": seq, "limit": limit})
            identity, migrated, incarnation, stamp = rows[0][:4]
            check_owner(after, identity)
            if rest[0] != stamp if len(rest) == 3 else rest or txid > migrated:
                raise history_changed()
            count = rest[1] if rest and rest[2] == incarnation else self._count(place, incarnation)
            if rest and count != rest[1]:
                raise history_changed()
            if rows[0][4] is None:
                break
            for number, row in enumerate(rows, count + 1):
                txid, seq, machine, name = row[4:8]
                after = f"{identity}:{txid << _SEQ_BITS | seq}:{row[16]}:{number}:{incarnation}"
                if machine:  # Or else it is erased.
                    record = self._rows.record(machine, _text(name), _record_at(row, 8))
                    entries.append(Entry(after, machine, _text(name), record))
        return entries

    def changes(self, cursor: str) -> Changes:
        incarnation, _, snapshot = cursor.partition(" ")
        rows = self._link.query(_CHANGES, {"before": snapshot or None})
        if not rows[0][0].startswith(f"{incarnation} ") or len(rows) > PAGE:
            return Changes(rows[0][0], None)
        return Changes(rows[0][0], {(machine, _text(name)) for _, machine, name in rows if machine})

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        query = (
            f"SELECT checksum, content FROM statekeel.attachments WHERE {NAMED} AND key = %(key)s"
        )
        rows = self._about(machine, stream, query, key=key.encode())
        return self._rows.attachment(machine, stream, key, rows[0]) if rows else None

    def attachment_keys(self, machine: str, stream: str) -> list[str]:
        query = f"SELECT key FROM statekeel.attachments WHERE {NAMED} ORDER BY key"
        return [_text(key) for (key,) in self._about(machine, stream, query)]

    def snapshots(
        self, machine: str, streams: Sequence[str], fingerprint: str
    ) -> dict[str, Snapshot]:
        wanted = {"machine": machine, "fingerprint": fingerprint}
        rows = self._link.query(_SNAPSHOTS, {**wanted, "names": arrays.names(streams)})
        return intact_snapshots(machine, [(_text(row[0]), *row[1:]) for row in rows])

    def _about(
        self, machine: str, stream: str, query: str, **values: bytes | str | int | None
    ) -> list[TupleRow]:
        return self._link.query(query, {"machine": machine, "name": stream.encode(), **values})

    def _distinct(self, machine: str, column: LiteralString) -> list[str]:
        where = "machine = %(machine)s"
        query = DISTINCT.format(column=column, table="statekeel.streams", where=where)
        return [value for (value,) in self._link.query(query, {"machine": machine})]

    def _page(self, wanted: tuple[str, str, int], rows: list[TupleRow], limit: int | None) -> Page:
        """With no `limit`, the rows may lack large commits. A later `read` tells if any is lost."""
        head = rows[0][1:5] if rows else None
        records = [_record_at(row, 5) for row in rows if row[5] is not None]
        records.sort(key=itemgetter(1))
        if limit is None:
            limit = len(records) if head and len(records) == head[1] - wanted[2] else 0
            del records[limit:]
        return self._rows.page(wanted, head, records, limit, PAGE_BYTES)[0]

    def _count(self, place: int, incarnation: int) -> int:
        """The commits up to `place`. It is remembered, since an idle follower keeps asking."""
        if (count := self._counts.get((place, incarnation)) if place else 0) is None:
            txid, seq = divmod(place, 1 << _SEQ_BITS)
            rows = self._link.query(_COUNT, {"txid": txid, "seq": seq}, seconds=UNHURRIED_SECONDS)
            if len(self._counts) >= PAGE:
                self._counts.clear()
            count = self._counts[place, incarnation] = int(rows[0][0])
        return count


def _record_at(row: TupleRow, at: int) -> TupleRow:
    """The `RECORD` row that starts at column `at`."""
    id_ = row[at + 2]
    return row[at:] if id_ is None else (row[at], row[at + 1], _text(id_), *row[at + 3 :])


def _heads(rows: list[TupleRow]) -> list[Head]:
    return heads_from([(_text(row[0]), *row[1:9], row[9] and _text(row[9])) for row in rows])


def _text(name: bytes) -> str:
    return name.decode(errors="replace")  # Damage then fails a checksum, or finds no commits.
