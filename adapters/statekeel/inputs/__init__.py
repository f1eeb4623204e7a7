"""Reading what users give us: UTF-8, however it was saved, and never past a limit."""

import json
import re
import sys
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, Final

import msgspec

from statekeel.store.errors import InvalidValue

MAX_DEPTH: Final = 500
"""Of JSON that no type bounds. Python's own limit is deeper, and varies with its version."""
NOT_UTF_8: Final = "not UTF-8 text; save it as UTF-8"
TOO_DEEP: Final = "nested too deeply"

_LINE: Final = re.compile(rb"([^\r\n]*)(?:\r\n?|\n|\Z)")
_NOT_ONE_A_LINE: Final = ("was truncated", "Expected `object`, got `array`", "character (byte 0)")
"""How msgspec's message ends for JSON that is indented, is in an array, or has a comment."""
_STRING_OR_MARK: Final = re.compile(r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?|([\[\]{},])')


class InputError(ValueError):
    """A user's mistake. The message is one line that names the place and the cause."""


def name_of(path: str) -> str:
    return "<stdin>" if path == "-" else path


@contextmanager
def opened(path: str, buffering: int = -1) -> Iterator[BinaryIO]:
    """A file, or for `-` standard input, which is left open."""
    try:
        if path == "-":
            yield sys.stdin.buffer
        else:
            with open(path, "rb", buffering) as file:
                yield file
    except BrokenPipeError:  # From reporting on the file, and no fault of its own.
        raise
    except OSError as error:
        raise InputError(f"{name_of(path)}: {error.strerror}") from error


def read_bytes(path: str, limit_mib: int) -> bytearray:
    # In pieces, because `read(n)` allocates all n bytes however short the file is.
    data = bytearray()
    with opened(path, buffering=0) as file:
        while piece := file.read(1 << 16):
            data += piece
            if len(data) > limit_mib << 20:
                raise InputError(f"{name_of(path)}: larger than the limit of {limit_mib} MiB")
    return data


def read_text(path: str, limit_mib: int, errors: str = "strict") -> str:
    return text_of(read_bytes(path, limit_mib), path, errors)


def text_of(data: bytearray, path: str, errors: str = "strict") -> str:
    try:
        return data.decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name_of(path)}:{line}: {NOT_UTF_8}") from None


def numbered_lines(data: bytes | bytearray) -> Iterator[tuple[int, bytes]]:
    """The lines that aren't blank. Any may have a byte-order mark, as `cat` of two files leaves."""
    for number, match in enumerate(_LINE.finditer(data), 1):
        if (line := bytes(match[1]).removeprefix(BOM_UTF8)).strip():
            yield number, line


@contextmanager
def located(path: str, line: int | None = None) -> Iterator[None]:
    """Turns whatever is wrong with some JSON into one line that says where."""
    try:
        yield
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        place = f"{name_of(path)}:{line}" if line else name_of(path)
        cause = cause_of(error)
        if line and cause.endswith(_NOT_ONE_A_LINE):
            cause += "; each line must be one whole JSON object"
        raise InputError(f"{place}: {cause}") from None


def cause_of(error: Exception, longest: int = 400) -> str:
    if isinstance(error, UnicodeError):
        return NOT_UTF_8
    if isinstance(error, RecursionError):
        return TOO_DEEP
    cause, half = str(error), longest // 2 - 2  # The field comes last, after a value of any length.
    return cause if len(cause) <= longest else f"{cause[:half]}...{cause[-half:]}"


def check_shape(text: str, max_values: int = sys.maxsize) -> None:
    """Refuses JSON that is too deep or has too many values, before any of them is built."""
    depth = values = 0
    for match in _STRING_OR_MARK.finditer(text):
        if (mark := match[1]) in ("]", "}"):
            depth -= 1
        elif mark:
            depth, values = depth + (mark != ","), values + 1
            if depth > MAX_DEPTH:
                raise InvalidValue(f"{TOO_DEEP}; the limit is {MAX_DEPTH} levels")
            if values > max_values:
                raise InvalidValue(f"more JSON values than the limit of {max_values:,}")


def refuse_repeated_keys(valid_json: str) -> None:
    """msgspec keeps the last of two equal keys, and the first may have been the one meant."""

    def check(pairs: list[tuple[str, object]]) -> None:
        if len(dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise InvalidValue(f"the key {key!r} is given twice")

    json.loads(valid_json, object_pairs_hook=check)
