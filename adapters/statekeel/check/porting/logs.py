"""Whether the replies that a port has recorded are the kernel's."""

import os
from typing import Final

import msgspec
from attrs import frozen

from statekeel.check.porting.comparing import compare_replies
from statekeel.check.porting.conforming import Mismatch
from statekeel.check.porting.protocol import Reference
from statekeel.core.machine import C, E, Machine, S
from statekeel.inputs import InputError, located, name_of, numbered_lines, read_bytes

MAX_MIB: Final = 256
_KEPT: Final = 20


class _Line(msgspec.Struct):
    """A log may have other fields, such as a time."""

    state: msgspec.Raw
    command: msgspec.Raw
    reply: msgspec.Raw


@frozen
class LogConformance:
    """Of a log's `steps`, `wrong` ones differ. `mismatches` has the first 20, by line number."""

    steps: int
    wrong: int
    mismatches: dict[int, Mismatch]

    @property
    def ok(self) -> bool:
        """Whether every reply is the kernel's."""
        return not self.wrong


def conform_log(machine: Machine[S, C, E], path: str | os.PathLike[str]) -> LogConformance:
    """Check a file of `{state, command, reply}` lines, each on its own, against the kernel.

    Raises `InputError` if the file has no line, or one that isn't such an object.
    """
    reference, path = Reference(machine), os.fspath(path)
    steps, wrong, mismatches = 0, 0, dict[int, Mismatch]()
    for number, text in numbered_lines(read_bytes(path, MAX_MIB)):
        with located(path, number):
            line = msgspec.json.decode(text.decode(), type=_Line)
            request = b'{"state":%b,"command":%b}' % (bytes(line.state), bytes(line.command))
            expected = reference.answer(request)
            differences = compare_replies(machine, expected, bytes(line.reply))
        steps, wrong = steps + 1, wrong + bool(differences)
        if differences and len(mismatches) < _KEPT:
            cause = f"the reply on line {number} isn't the kernel's"
            if "error" in (reply := msgspec.json.decode(expected)):
                cause = f"the kernel has no outcome for line {number}: {reply['message']}"
            mismatches[number] = Mismatch(
                "difference", cause, "", request=request.decode(), differences=differences
            )
    if not steps:
        raise InputError(f"{name_of(path)}: the log is empty, so there is nothing to check")
    return LogConformance(steps, wrong, mismatches)
