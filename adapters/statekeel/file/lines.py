"""The file store's format. Released data has this shape: a change needs a migration.

Each line is a JSON object that ends with `"crc"`: the CRC-32 of the bytes before that field,
continued from the line above, so that a line that is lost or moved is noticed too. The first line
is a `Header`, and each other is a `LogLine`. Format 1 had only `CommitLine` lines, with no stamps.
"""

import re
from collections.abc import Sequence
from typing import Annotated, Final, TypeVar
from zlib import crc32

import msgspec

from statekeel.store.records import NO_STAMP, Wake

T = TypeVar("T")

FORMAT: Final = 2
NOTHING: Final = msgspec.Raw(b"")
"""An optional field of JSON that is left out."""
_Position = Annotated[int, msgspec.Meta(ge=1, le=2**31)]  # The index has a slot for each.
_SEAL: Final = b',"crc":"%08x"}'
_SEAL_SIZE: Final = len(_SEAL % 0)


class Header(msgspec.Struct, frozen=True):
    statekeel: int
    """The format."""
    identity: str = ""
    next_position: _Position = 1
    """Erasing may remove the last commits, and their positions must stay spent."""
    migrated: int = 0
    """The last position that format 1 gave out."""


class Blob(msgspec.Struct, frozen=True, array_like=True):
    """An attachment: the file `attachments/POSITION-NUMBER`, and its CRC-32."""

    position: int
    number: int
    checksum: int

    @property
    def name(self) -> str:
        return f"{self.position}-{self.number}"


class LogLine(msgspec.Struct, omit_defaults=True):
    position: _Position
    batch: tuple[int, int, int]
    """The lines that count only together: their first and last positions, and a bound on their
    bytes, which tells a torn write from damage that reaches into later ones."""


class CommitLine(LogLine):
    machine: str
    stream: str
    version: int
    id: str | None
    at_ms: int
    revision: int
    phase: str
    command: msgspec.Raw
    events: msgspec.Raw
    stamp: int = NO_STAMP
    definition: int = 0
    work: msgspec.Raw = NOTHING
    metadata: msgspec.Raw = NOTHING
    attachments: dict[str, Blob | None] = {}
    wake: Wake | None = None


class Amendment(LogLine):
    """A change to a stream that isn't a commit."""

    machine: str
    stream: str = msgspec.field(name="amends")
    receipts: dict[str, msgspec.Raw] = {}
    attachments: dict[str, Blob | None] = {}
    wake: Wake | None = None


class Erased(LogLine):
    """What is left of an erased commit, so that a follower can go on from its position."""

    stamp: int = msgspec.field(name="erased")


class SnapshotLine(msgspec.Struct):
    version: int
    fingerprint: str
    state: msgspec.Raw
    stamp: int = NO_STAMP


HEADER: Final = msgspec.json.Decoder(Header)
SNAPSHOT_LINE: Final = msgspec.json.Decoder(SnapshotLine)
_COMMIT: Final = msgspec.json.Decoder(CommitLine)
_AMENDMENT: Final = msgspec.json.Decoder(Amendment)
_ERASED: Final = msgspec.json.Decoder(Erased)
_encode: Final = msgspec.json.Encoder().encode


def seal(value: msgspec.Struct, previous: int) -> tuple[bytes, int]:
    """`value` as a line, and its checksum."""
    body = _encode(value)[:-1]
    checksum = crc32(body, previous)
    return body + _SEAL % checksum + b"\n", checksum


def measure(batch: Sequence[LogLine]) -> None:
    """Make `batch` one batch."""
    first, last = batch[0].position, batch[-1].position
    for line in batch:
        line.batch = (first, last, 0)
    size = len(_encode(batch)) + len(batch) * _SEAL_SIZE
    span = (first, last, size + len(batch) * len(str(size)))
    for line in batch:
        line.batch = span


def claimed_size(torn: bytes) -> int | None:
    """The bound on a batch's bytes, if the start of one of its lines has survived."""
    match = re.match(rb'\{"position":\d+,"batch":\[\d+,\d+,(\d{1,15})\]', torn)
    return int(match[1]) if match else None


def unseal(line: bytes, previous: int) -> int | None:
    """The checksum of `line`, which has no line ending, if it is intact."""
    checksum = crc32(line[:-_SEAL_SIZE], previous)
    return checksum if line.endswith(_SEAL % checksum) else None


def parse_line(text: bytes) -> LogLine | None:
    return parse(text, _COMMIT) or parse(text, _AMENDMENT) or parse(text, _ERASED)


def parse(line: bytes, decoder: msgspec.json.Decoder[T]) -> T | None:
    try:
        return decoder.decode(line)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        return None
