"""The checksums of the SQL stores' rows. A database checks its pages' structure, not their content.

Each starts from its stream's name, so a row that strays to another stream fails it. A commit of
format 1 has no stamp of its own, and in every store its checksum stands in for one.
"""

from functools import lru_cache
from zlib import crc32

from statekeel.store.records import Record, Snapshot


@lru_cache(16)
def seed(machine: str, stream: str) -> int:
    return crc32(f"{machine} {stream}".encode())


def record_checksum(seed: int, record: Record) -> int:
    """It covers all but the stamp and the definition."""
    version, command_id, at_ms, revision, phase, command, events, _, _, work, metadata = record
    header = f"{version} {at_ms} {revision} {phase} {command_id or ''}"
    return crc32(header.encode() + command + events + work + metadata, seed)


def keyed_checksum(seed: int, key: str, content: bytes) -> int:
    """For an attachment, or a receipt under its command id."""
    return crc32(content, crc32(key.encode(), seed))


def snapshot_checksum(seed: int, snapshot: Snapshot) -> int:
    header = f"{snapshot.life} {snapshot.version} {snapshot.stamp} {snapshot.fingerprint}"
    return crc32(snapshot.state, crc32(header.encode(), seed))
