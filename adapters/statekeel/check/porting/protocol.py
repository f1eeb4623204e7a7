"""The kernel's side of the JSON Lines protocol. docs/spec/protocol.md is its definition."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from typing import BinaryIO, Final, Generic

import msgspec
from attrs import define

from statekeel.check.failures import Failure, diagnose
from statekeel.check.porting.due import due_json
from statekeel.check.systems.alone import has_work
from statekeel.core import Accepted, Rejected, Violation, step
from statekeel.core.machine import C, E, Machine, S
from statekeel.inputs import cause_of, refuse_repeated_keys
from statekeel.store import Codec, InvalidValue

MAX_LINE_BYTES: Final = 32 * 2**20

# Some languages' line readers split at U+0085 or U+2028, and terminals obey their neighbours.
_UNSAFE: Final = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class _Request(msgspec.Struct, forbid_unknown_fields=True):
    state: msgspec.Raw
    command: msgspec.Raw


@define(eq=False)
class Case(Generic[S, C, E]):
    """A command, the case that it follows, and what the kernel makes of it."""

    before: "Case[S, C, E] | None"
    depth: int
    command: C
    outcome: Accepted[S, E] | Rejected
    state: S
    state_json: bytes
    command_json: bytes
    reply: bytes
    """Without a rejection's message, whose wording is free."""

    @property
    def request(self) -> bytes:
        state = self.before.state_json if self.before else b"null"
        return as_line(b'{"state":%b,"command":%b}' % (state, self.command_json))

    @property
    def moved(self) -> bool:
        return isinstance(self.outcome, Accepted) and bool(self.outcome.events)

    def trace(self) -> "list[Case[S, C, E]]":
        """The cases from the initial state, up to and with this one."""
        cases = [self]
        while before := cases[-1].before:
            cases.append(before)
        return cases[::-1]


class Reference(Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E]) -> None:
        self.machine, self.codec = machine, Codec(machine)

    def state_after(self, case: Case[S, C, E] | None) -> S:
        return case.state if case else self.machine.initial

    def case(self, before: Case[S, C, E] | None, command: C) -> Case[S, C, E]:
        """Raises whatever the machine does, or `InvalidValue` if JSON can't hold the outcome."""
        state, state_json = self.state_after(before), before.state_json if before else b"null"
        depth, command_json = before.depth + 1 if before else 1, self.codec.command.encode(command)
        outcome = step(self.machine, state, command)
        if isinstance(outcome, Rejected):
            reply = b'{"rejected":"%b"}' % outcome.code.encode()
        else:
            state, state_json = outcome.state, self.codec.state.encode(outcome.state)
            reply = self._acceptance(outcome, state_json)
        return Case(before, depth, command, outcome, state, state_json, command_json, reply)

    def failure(self, before: Case[S, C, E] | None, command: C, error: Exception) -> Failure:
        """The story of an `error` that `case` raised."""
        road = [each.command for each in before.trace()] if before else []
        return Failure(self.machine, *diagnose(error), [*road, command])

    def play(self, commands: Iterable[C]) -> Iterator[Case[S, C, E]]:
        case = None
        for command in commands:
            yield (case := self.case(case, command))

    def answer(self, line: bytes) -> bytes:
        """The reply to any line at all."""
        try:
            state, command = self._read(line)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            return _error("invalid_request", cause_of(error))
        try:
            outcome = step(self.machine, state, command)
            if isinstance(outcome, Accepted):
                return self._acceptance(outcome, self.codec.state.encode(outcome.state))
            return msgspec.json.encode({"rejected": outcome.code, "message": outcome.message})
        except (Violation, InvalidValue) as error:
            return _error("step_failed", str(error))
        except Exception as error:
            return _error("step_failed", f"{error!r}; did the state come from an earlier reply?")

    def _read(self, line: bytes) -> tuple[S, C]:
        text = line.decode()
        request = msgspec.json.decode(text, type=_Request)
        is_new = bytes(request.state) == b"null"
        state = self.machine.initial if is_new else self.codec.state.decode(request.state)
        command = self.codec.command.decode(request.command)
        refuse_repeated_keys(text)
        return state, command

    def _acceptance(self, outcome: Accepted[S, E], state_json: bytes) -> bytes:
        fields = b'"events":%b,"state":%b' % (self.codec.events.encode(outcome.events), state_json)
        if has_work(self.machine):
            fields += b',"due":%b' % due_json(self.machine, self.codec, outcome.state)
        return b"{%b}" % fields


def serve(machine: Machine[S, C, E], requests: BinaryIO, replies: BinaryIO) -> None:
    """Answer each line that isn't blank, until the input ends."""
    reference = Reference(machine)
    while line := requests.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = requests.readline(1 << 20)
            reply = _error("invalid_request", f"a line is limited to {MAX_LINE_BYTES >> 20} MiB")
        elif request := line.removeprefix(BOM_UTF8).strip():
            reply = reference.answer(request)
        else:
            continue
        replies.write(as_line(reply))
        replies.flush()


def as_line(json: bytes) -> bytes:
    if not json.isascii() or b"\x7f" in json:
        json = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.decode()).encode()
    return json + b"\n"


def _error(code: str, message: str) -> bytes:
    text = message[:1000].encode(errors="backslashreplace").decode()
    return msgspec.json.encode({"error": code, "message": text})
