"""The file store's format. Released data has this shape: a change needs a migration.

Each line is a JSON object that ends with `"crc"`: the CRC-32 of the bytes before that field,
continued from the line above, so that a line that is lost or moved is noticed too. The first line
is a `Header`, and each other is a `Line`.
"""

from typing import Final, TypeVar
from zlib import crc32

import msgspec

T = TypeVar("T")

FORMAT: Final = 1
_SEAL: Final = b',"crc":"%08x"}'
_SEAL_SIZE: Final = len(_SEAL % 0)


class Header(msgspec.Struct, frozen=True):
    statekeel: int
    """The format."""
    next_position: int = 1
    """Erasing may remove the last commits, and their positions must stay spent."""


class Blob(msgspec.Struct, frozen=True, array_like=True):
    """An attachment: the file `attachments/POSITION-NUMBER`, and its CRC-32."""

    position: int
    number: int
    checksum: int

    @property
    def name(self) -> str:
        return f"{self.position}-{self.number}"


class Line(msgspec.Struct, omit_defaults=True):
    """One commit."""

    position: int
    batch: tuple[int, int]
    """The first and last positions of the commits that count only if they are all there."""
    machine: str
    stream: str
    version: int
    id: str | None
    at_ms: int
    revision: int
    phase: str
    command: msgspec.Raw
    events: msgspec.Raw
    attachments: dict[str, Blob | None] = {}


class SnapshotFile(msgspec.Struct):
    version: int
    fingerprint: str
    state: msgspec.Raw


_encode: Final = msgspec.json.Encoder().encode


def seal(value: msgspec.Struct, previous: int) -> tuple[bytes, int]:
    """`value` as a line, and its checksum."""
    body = _encode(value)[:-1]
    checksum = crc32(body, previous)
    return body + _SEAL % checksum + b"\n", checksum


def unseal(line: bytes, previous: int) -> int | None:
    """The checksum of `line`, which has no line ending, if it is intact."""
    checksum = crc32(line[:-_SEAL_SIZE], previous)
    return checksum if line.endswith(_SEAL % checksum) else None


def parse(line: bytes, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(line, type=kind)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        return None
