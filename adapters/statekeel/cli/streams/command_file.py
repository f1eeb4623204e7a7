"""The JSON Lines that `apply` reads."""

from collections.abc import Iterator
from typing import Final, Generic, NamedTuple, TypeVar

import msgspec

from statekeel.inputs import located, numbered_lines, read_bytes, refuse_repeated_keys
from statekeel.store import InvalidValue
from statekeel.store.codec import Json
from statekeel.store.interface import MAX_VALUE_BYTES, check_name

C = TypeVar("C")

MAX_FILE_MIB: Final = 128


class _Line(msgspec.Struct, forbid_unknown_fields=True):
    stream: str
    command: msgspec.Raw
    id: str | None = None


class NumberedCommand(NamedTuple, Generic[C]):
    line: int
    stream: str
    id: str | None
    command: C
    size: int


def read_commands(path: str, json: Json[C]) -> Iterator[NumberedCommand[C]]:
    """One bad line refuses the whole file, before the first is given out."""
    data = read_bytes(path, MAX_FILE_MIB)
    decode = msgspec.json.Decoder(_Line).decode
    for number, written in numbered_lines(data):
        with located(path, number):
            line = decode(written)
            check_name(line.stream, "a stream's name")
            if line.id is not None:
                check_name(line.id, "a command id")
            if len(line.command) > MAX_VALUE_BYTES:
                raise InvalidValue(f"a commit is limited to {MAX_VALUE_BYTES >> 20} MiB")
            text = written.decode()
            json.decode(line.command)
            refuse_repeated_keys(text)

    # They are decoded again as they are needed: all at once, they take many times the file's size.
    def entries() -> Iterator[NumberedCommand[C]]:
        for number, written in numbered_lines(data):
            line = decode(written)
            yield NumberedCommand(
                number, line.stream, line.id, json.decode(line.command), len(written)
            )

    return entries()
