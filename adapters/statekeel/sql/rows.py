"""From rows to checked values. A database checks its pages' structure, not their content."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final
from zlib import crc32

from statekeel.store.errors import Damaged
from statekeel.store.interface import NO_LIFE, Page, Record, Snapshot

CHECKS: Final = {
    "some commits belong to no stream": """
        SELECT 1 FROM {schema}commits c WHERE {kept}
        NOT EXISTS (SELECT 1 FROM {schema}streams s WHERE {owns}) LIMIT 1
    """,
    "some attachments are lost": """
        SELECT 1 FROM {schema}streams s
        WHERE s.attachments != (SELECT count(*) FROM {schema}attachments c WHERE {owns}) LIMIT 1
    """,
}

# One step down the index for each phase, where DISTINCT would read every stream.
PHASES: Final = """
WITH RECURSIVE found (phase) AS (
    SELECT min(phase) FROM {table} WHERE machine = {machine}
    UNION ALL
    SELECT (SELECT min(phase) FROM {table} WHERE machine = {machine} AND phase > found.phase)
    FROM found WHERE phase IS NOT NULL
)
SELECT phase FROM found WHERE phase IS NOT NULL
"""


# Each checksum starts from its stream's name, so a row that strays to another stream fails it.
@lru_cache(16)
def seed(machine: str, stream: str) -> int:
    return crc32(f"{machine} {stream}".encode())


def record_checksum(seed: int, record: Record) -> int:
    version, command_id, at_ms, revision, phase, command, events = record
    header = f"{version} {at_ms} {revision} {phase} {command_id or ''}"
    return crc32(events, crc32(command, crc32(header.encode(), seed)))


def attachment_checksum(seed: int, key: str, content: bytes) -> int:
    return crc32(content, crc32(key.encode(), seed))


def snapshot_checksum(seed: int, snapshot: Snapshot) -> int:
    header = f"{snapshot.life} {snapshot.version} {snapshot.fingerprint}"
    return crc32(snapshot.state, crc32(header.encode(), seed))


def intact_snapshots(machine: str, rows: Iterable[Sequence[object]]) -> dict[str, Snapshot]:
    """Each row is a stream's name and a checksum, then a snapshot's fields."""
    found = {}
    for row in rows:
        stream, snapshot = str(row[0]), tuple.__new__(Snapshot, row[2:])
        if snapshot_checksum(seed(machine, stream), snapshot) == row[1]:
            found[stream] = snapshot
    return found


class Rows:
    def __init__(self, place: str) -> None:
        self._place = place

    def record(self, machine: str, stream: str, row: Sequence[object]) -> Record:
        """`row` is a checksum, then a record's fields."""
        return self._records(machine, stream, [row], 0)[0]

    def page(
        self, machine: str, stream: str, rows: Sequence[Sequence[object]], after: int, limit: int
    ) -> Page:
        """Each row is the stream's life and version, then a record's row, all null if none."""
        if not rows:
            return Page(NO_LIFE, 0, ())
        life, version, checksum = rows[0][:3]
        if not (isinstance(life, int) and isinstance(version, int)):
            raise self._damaged(machine, stream, "its version is not a number")
        records = [] if checksum is None else self._records(machine, stream, rows, 2)
        last = min(version, after + limit)
        if len(records) != max(last - after, 0) or (records and records[-1].version != last):
            raise self._damaged(machine, stream, f"commits {after + 1} to {last} are not all there")
        return Page(life, version, records)

    def attachment(
        self, machine: str, stream: str, key: str, checksum: int, content: bytes
    ) -> bytes:
        if attachment_checksum(seed(machine, stream), key, content) != checksum:
            raise self._damaged(machine, stream, f"attachment {key!r} fails its checksum")
        return content

    def _records(
        self, machine: str, stream: str, rows: Sequence[Sequence[object]], at: int
    ) -> list[Record]:
        """Each row has a checksum at `at`, and then a record's fields."""
        start, records = seed(machine, stream), []
        for row in rows:
            record = tuple.__new__(Record, row[at + 1 :])  # `_make` takes twice as long.
            try:
                intact = record_checksum(start, record) == row[at]
            except TypeError:  # The damage changed a value's type.
                intact = False
            if not intact:
                raise self._damaged(machine, stream, f"commit {record.version} fails its checksum")
            records.append(record)
        return records

    def _damaged(self, machine: str, stream: str, cause: str) -> Damaged:
        return Damaged(f"{self._place}: {machine} stream {stream!r}: {cause}")
