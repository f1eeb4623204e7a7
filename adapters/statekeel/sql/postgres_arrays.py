"""Arrays in PostgreSQL's binary form, for sending a batch column by column.

psycopg's own dumper for lists takes longer over each element than the server does.
"""

from collections.abc import Sequence
from struct import Struct, pack
from typing import Final

from psycopg.adapt import Dumper
from psycopg.pq import Format

_BOOL, _BYTEA, _INT8, _TEXT = 16, 17, 20, 25
_HEADER: Final = Struct(">5i").pack
_SIZE: Final = Struct(">i").pack
_NUMBER: Final = Struct(">iq").pack
_NULL: Final = _SIZE(-1)


class Array(bytes):
    """A parameter that is sent as it is, and whose type the server infers."""


class ArrayDumper(Dumper):
    format = Format.BINARY

    def dump(self, obj: bytes) -> bytes:
        return obj


def numbers(values: Sequence[int | None]) -> Array:
    if None in values:
        return _array(_INT8, values, [_NULL if v is None else _NUMBER(8, v) for v in values])
    sized: list[int | None] = [8] * (2 * len(values))
    sized[1::2] = values
    return _array(_INT8, values, [pack(">" + "iq" * len(values), *sized)])


def flags(values: Sequence[bool]) -> Array:
    return _array(_BOOL, values, [b"\0\0\0\1\1" if v else b"\0\0\0\1\0" for v in values])


def blobs(values: Sequence[bytes | None], kind: int = _BYTEA) -> Array:
    return _array(kind, values, [_NULL if v is None else _SIZE(len(v)) + v for v in values])


def names(values: Sequence[str | None]) -> Array:
    """Text as `bytea`."""
    return blobs([None if v is None else v.encode() for v in values])


def texts(values: Sequence[str | None]) -> Array:
    return blobs([None if v is None else v.encode() for v in values], _TEXT)


def _array(kind: int, values: Sequence[object], parts: list[bytes]) -> Array:
    # One dimension, which may have nulls, and whose subscripts count from 1.
    return Array(b"".join([_HEADER(1, 1, kind, len(values), 1), *parts]))
