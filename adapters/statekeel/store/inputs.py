"""Reading what users give us."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO

from statekeel.store.errors import InvalidValue


class InputError(ValueError):
    """A user's mistake. The message is one line that names the place and the cause."""


def read_file(path: str, limit_mib: int, errors: str = "strict") -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return read_text(file, path, limit_mib, errors)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(file: BinaryIO, name: str, limit_mib: int, errors: str = "strict") -> str:
    # In pieces, because `read(n)` allocates all n bytes however short the file is.
    data = bytearray()
    while piece := file.read(1 << 16):
        data += piece
        if len(data) > limit_mib << 20:
            raise InputError(f"{name}: larger than the limit of {limit_mib} MiB")
    try:
        return data.decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: not UTF-8 text; save it as UTF-8") from None


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that aren't blank. `splitlines` would also split at characters within JSON text."""
    for number, match in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text), 1):
        if match[1].strip():
            yield number, match[1]


def refuse_repeated_keys(valid_json: str) -> None:
    """msgspec keeps the last of two equal keys, and the first may have been the one meant."""

    def check(pairs: list[tuple[str, object]]) -> None:
        if len(dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise InvalidValue(f"the key {key!r} is given twice")

    json.loads(valid_json, object_pairs_hook=check)
