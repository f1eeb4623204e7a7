"""What the SQL stores share: from rows to checked values, and a few queries."""

from collections.abc import Iterable, Sequence
from typing import Final, TypeAlias

from statekeel.store.checksums import keyed_checksum, record_checksum, seed, snapshot_checksum
from statekeel.store.errors import Damaged
from statekeel.store.interface import PAGE_BYTES
from statekeel.store.records import (
    NO_STAMP,
    NO_WAKE,
    Head,
    Page,
    Receipt,
    Record,
    Snapshot,
    Wake,
    Waking,
)

Row: TypeAlias = Sequence[object]

# A commit's seal is its checksum plus its stamp and definition. Format 1 had neither, so its rows
# are sealed as they stand, and a migration needn't rewrite them.
STAMP: Final = "coalesce(stamp, seal)"
RECORD: Final = f"""
seal - coalesce(stamp, 0), version, command_id, at_ms, revision, phase, command, events, {STAMP},
definition, work, metadata
"""
HEAD: Final = "name, life, version, stamp, at_ms, phase, wake_ms, busy, tag, note"
ABSENT: Final = Page(NO_STAMP, 0, NO_STAMP, NO_STAMP, ())

CHECKS: Final = {
    "some commits belong to no stream": """
        SELECT 1 FROM {schema}commits c WHERE NOT {erased} AND
        NOT EXISTS (SELECT 1 FROM {schema}streams s WHERE {owns}) LIMIT 1
    """,
    "some attachments are lost": """
        SELECT 1 FROM {schema}streams s
        WHERE s.attachments != (SELECT count(*) FROM {schema}attachments c WHERE {owns}) LIMIT 1
    """,
    "some receipts are lost": """
        SELECT 1 FROM {schema}streams s
        WHERE s.receipts != (SELECT count(*) FROM {schema}receipts c WHERE {owns}) LIMIT 1
    """,
}

# One step down an index for each value, where DISTINCT would read every stream.
DISTINCT: Final = """
WITH RECURSIVE found (value) AS (
    SELECT min({column}) FROM {table} WHERE {where} AND {column} IS NOT NULL
    UNION ALL
    SELECT (SELECT min({column}) FROM {table} WHERE {where} AND {column} > found.value)
    FROM found WHERE value IS NOT NULL
)
SELECT value FROM found WHERE value IS NOT NULL
"""


def seal(seed: int, record: Record) -> int:
    return record_checksum(seed, record) + record.stamp + record.definition


def heads_from(rows: Iterable[Row]) -> list[Head]:
    """From `HEAD` rows. Listings are long, and most streams have nothing to wake for."""
    make, heads = tuple.__new__, []  # `Head(...)` takes twice as long.
    for name, life, version, stamp, at_ms, phase, wake_ms, busy, tag, note in rows:
        wake = NO_WAKE
        if tag or busy or wake_ms is not None or note is not None:
            wake = make(Wake, (wake_ms, bool(busy), tag, note))
        heads.append(make(Head, (name, life, version, stamp, at_ms, phase, wake)))
    return heads


def waking(heads: list[Head], until_ms: int) -> Waking:
    """`heads` are those that are due, in order, and then the next if there is one."""
    last = heads[-1].wake.at_ms if heads else None
    return Waking(heads[:-1], last) if last is not None and last > until_ms else Waking(heads, None)


def intact_snapshots(machine: str, rows: Iterable[Row]) -> dict[str, Snapshot]:
    """Each row is a stream's name and a checksum, then a snapshot's fields."""
    found, room = {}, PAGE_BYTES
    for row in rows:
        stream, snapshot = str(row[0]), tuple.__new__(Snapshot, row[2:])
        if type(snapshot.state) is bytes and (
            snapshot_checksum(seed(machine, stream), snapshot) == row[1]
        ):
            found[stream], room = snapshot, room - len(snapshot.state)
        if room <= 0:
            break
    return found


class Rows:
    """Each method raises `Damaged` for a row that isn't as it was written."""

    def __init__(self, place: str) -> None:
        self._place = place

    def records(
        self, machine: str, stream: str, rows: Iterable[Row], room: int = PAGE_BYTES
    ) -> tuple[list[Record], int]:
        """`RECORD` rows until they fill `room`, and the bytes of it that are left."""
        start, records = seed(machine, stream), []
        for row in rows:
            record = tuple.__new__(Record, row[1:])  # `_make` takes twice as long.
            try:
                intact = record_checksum(start, record) + record.definition == row[0]
                room -= (
                    len(record[5]) + len(record[6]) + len(record[9]) + len(record[10])
                )  # `size_of`
            except TypeError:  # The damage changed a value's type.
                intact = False
            if not intact:
                raise self.damaged(machine, stream, f"commit {record.version} fails its checksum")
            records.append(record)
            if room <= 0:
                break
        return records, room

    def record(self, machine: str, stream: str, row: Row) -> Record:
        return self.records(machine, stream, [row])[0][0]

    def page(
        self,
        wanted: tuple[str, str, int],
        head: Row | None,
        rows: Iterable[Row],
        limit: int,
        room: int,
    ) -> tuple[Page, int]:
        """A page, and what is left of `room`. `head` has the first four fields of a `Page`."""
        machine, stream, after = wanted
        if head is None:
            return ABSENT._replace(continues=None) if after else ABSENT, room
        life, version, stamp, continues = head
        if not (type(life) is type(version) is type(stamp) is int):
            raise self.damaged(machine, stream, "its version is not a number")
        records, last = list[Record](), after
        if room > 0:
            records, room = self.records(machine, stream, rows, room)
            last = after + len(records) if room <= 0 else max(min(version, after + limit), after)
        if len(records) != last - after or (records and records[-1].version != last):
            raise self.damaged(machine, stream, f"commits {after + 1} to {last} are not all there")
        if records and (last > version or (last == version and records[-1].stamp != stamp)):
            raise self.damaged(machine, stream, "its head doesn't match its last commit")
        page = (life, version, stamp, continues if after else NO_STAMP, records)
        return tuple.__new__(Page, page), room

    def attachment(self, machine: str, stream: str, key: str, row: Row) -> bytes:
        """`row` is a checksum and the content."""
        return self._keyed(machine, stream, key, row, "attachment")

    def receipt(self, machine: str, stream: str, command_id: str, row: Row) -> Receipt:
        """`row` is a checksum and the outcome."""
        return Receipt(command_id, self._keyed(machine, stream, command_id, row, "receipt"))

    def damaged(self, machine: str, stream: str, cause: str) -> Damaged:
        return Damaged(f"{self._place}: {machine} stream {stream!r}: {cause}")

    def _keyed(self, machine: str, stream: str, key: str, row: Row, noun: str) -> bytes:
        checksum, content = row
        start = seed(machine, stream)
        if isinstance(content, bytes) and keyed_checksum(start, str(key), content) == checksum:
            return content
        raise self.damaged(machine, stream, f"{noun} {key!r} fails its checksum")
