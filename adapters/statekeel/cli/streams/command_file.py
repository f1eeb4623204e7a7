"""The JSON Lines that `apply` reads."""

import sys
from typing import Final, Generic, NamedTuple, TypeVar

import msgspec

from statekeel.store import InvalidValue
from statekeel.store.codec import Json
from statekeel.store.inputs import (
    InputError,
    numbered_lines,
    read_file,
    read_text,
    refuse_repeated_keys,
)
from statekeel.store.interface import MAX_VALUE_BYTES, check_name

C = TypeVar("C")

_MAX_FILE_MIB: Final = 128


class _Line(msgspec.Struct, forbid_unknown_fields=True):
    stream: str
    command: msgspec.Raw
    id: str | None = None


class Entry(NamedTuple, Generic[C]):
    line: int
    stream: str
    id: str | None
    command: C


def read_commands(path: str, json: Json[C]) -> list[Entry[C]]:
    """One bad line refuses the whole file."""
    name = "<stdin>" if path == "-" else path
    if path == "-":
        text = read_text(sys.stdin.buffer, name, _MAX_FILE_MIB)
    else:
        text = read_file(path, _MAX_FILE_MIB)
    decode, commands = msgspec.json.Decoder(_Line).decode, []
    for number, written in numbered_lines(text):
        try:
            line = decode(written)
            check_name(line.stream, "a stream's name")
            if line.id is not None:
                check_name(line.id, "a command id")
            if len(line.command) > MAX_VALUE_BYTES:
                raise InvalidValue(f"a commit is limited to {MAX_VALUE_BYTES >> 20} MiB")
            commands.append(Entry(number, line.stream, line.id, json.decode(line.command)))
            refuse_repeated_keys(written)
        except RecursionError:
            raise InputError(f"{name}:{number}: nested too deeply") from None
        except (msgspec.MsgspecError, InvalidValue) as error:
            raise InputError(f"{name}:{number}: {error}") from None
    return commands
