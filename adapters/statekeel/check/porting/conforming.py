"""Whether a port gives the kernel's replies."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice, takewhile
from textwrap import indent
from typing import Final, Generic, Literal

import msgspec
from attrs import evolve, frozen

from statekeel.check.failures import Failure
from statekeel.check.porting.comparing import (
    Difference,
    compare_replies,
    json_differences,
    shortened,
    shown,
)
from statekeel.check.porting.fuzzing import Breeder
from statekeel.check.porting.process import Port, PortFailure, excerpt
from statekeel.check.porting.protocol import Case
from statekeel.check.porting.reducing import CaseShrinker
from statekeel.check.porting.vectors import Vectors
from statekeel.core import Rejected
from statekeel.core.machine import C, E, Machine, S
from statekeel.store import Codec

Kind = Literal["difference", "crash", "hang", "rubbish"]

_BATCH: Final = 32
_SHRINK_SECONDS: Final = 10.0
_SHOWN: Final = 8


@frozen
class Mismatch:
    """How a port went wrong, at the last of `commands`. It prints as a story."""

    kind: Kind
    cause: str
    stderr: str
    commands: tuple[object, ...] = ()
    steps: tuple[str, ...] = ()
    request: str | None = None
    differences: tuple[Difference, ...] = ()

    def __str__(self) -> str:
        lines = [f"{self.kind}: {self.cause}", *self.steps]
        for each in self.differences[:_SHOWN]:
            lines += [
                each.field,
                f"  kernel: {shortened(each.kernel)}",
                f"  port:   {shortened(each.port)}",
            ]
        if len(self.differences) > _SHOWN:
            lines.append(f"and {len(self.differences) - _SHOWN} more fields")
        if self.stderr.strip():
            lines.append("the port's standard error:")
            lines += indent(self.stderr.strip("\r\n").expandtabs(), "  ").splitlines()
        return "\n".join(lines)


@frozen
class Conformance:
    """How far a port agreed with the machine, and the first `mismatch` if there was one."""

    vector_steps: int
    fuzzed_steps: int
    skipped: int
    """Commands that weren't sent, because the machine itself fails on them."""
    machine_fault: Failure | None
    """The first of those."""
    missed: list[str]
    """The rows and witnesses that no vector reaches."""
    mismatch: Mismatch | None

    @property
    def ok(self) -> bool:
        """Whether the port gave every reply that the machine does."""
        return self.mismatch is None


def conform(
    machine: Machine[S, C, E],
    command: Sequence[str],
    *,
    seconds: float = 10.0,
    seed: int = 0,
    steps: int | None = None,
    timeout: float = 10.0,
    traces: Iterable[str | os.PathLike[str]] = (),
) -> Conformance:
    """Start a port, run the vectors, and fuzz it for `seconds` or `steps`. A mismatch is shrunk.

    Each reply may take `timeout` seconds. Each of `traces` is run as a vector too.
    """
    vectors = Vectors(machine, traces)
    breeder = Breeder(vectors, seed)
    with closing(_Judge(machine, command, timeout)) as judge:
        # The first goes alone: a port that replies only when its buffer fills is no use.
        cases = list(vectors)
        found = judge.first_fault(cases[:1]) or judge.first_fault(cases[1:])
        vector_steps = judge.agreed
        bred = _until(time.monotonic() + seconds, islice(breeder, steps))
        found = found or judge.first_fault(bred)
        fuzzed_steps = judge.agreed - vector_steps
        mismatch = _shrunk(judge, CaseShrinker(vectors), *found) if found else judge.finish()
    return Conformance(
        vector_steps, fuzzed_steps, breeder.skipped, breeder.fault, vectors.missed, mismatch
    )


class _Judge(Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E], command: Sequence[str], timeout: float) -> None:
        self._machine, self._command, self._timeout = machine, command, timeout
        self._port: Port | None = None
        self.agreed = 0

    def first_fault(self, cases: Iterable[Case[S, C, E]]) -> tuple[Case[S, C, E], Mismatch] | None:
        port = self._port = self._port or Port(self._command, self._timeout)
        cases, sent = iter(cases), list[Case[S, C, E]]()
        while True:
            # The port works on one batch while the next is made.
            batch = list(islice(cases, _BATCH))
            if batch:
                port.send(b"".join(case.request for case in batch))
            for index, case in enumerate(sent):
                if mismatch := self._hear(port, case):
                    self._settle(port, mismatch, len(sent) - index - 1 + len(batch))
                    return case, mismatch
                self.agreed += 1
            if not (sent := batch):
                return None

    def finish(self) -> Mismatch | None:
        assert self._port
        try:
            self._port.finish()
        except PortFailure as broken:
            return Mismatch(broken.kind, broken.cause, self._port.stderr)
        return None

    def close(self) -> None:
        if self._port:
            self._port.close()
        self._port = None

    def _settle(self, port: Port, mismatch: Mismatch, unanswered: int) -> None:
        """Leave the port ready for a new request, or else gone."""
        if mismatch.kind != "difference" or unanswered > _BATCH:
            self.close()
            return
        try:
            for _ in range(unanswered):
                port.receive()
        except PortFailure:
            self.close()

    def _hear(self, port: Port, case: Case[S, C, E]) -> Mismatch | None:
        differences: tuple[Difference, ...] = ()
        kind: Kind = "difference"
        try:
            differences = _compare(self._machine, case.reply, port.receive())
            if not differences:
                return None
            cause = f"the port's reply to step {case.depth} isn't the kernel's"
        except PortFailure as broken:
            kind, cause = broken.kind, broken.cause
        commands = [each.command for each in case.trace()]
        steps = tuple(_story(Codec(self._machine).state.encode(self._machine.initial), case))
        request = case.request.decode().rstrip("\n")
        return Mismatch(kind, cause, port.stderr, tuple(commands), steps, request, differences)


def _until(deadline: float, cases: Iterable[Case[S, C, E]]) -> Iterator[Case[S, C, E]]:
    return takewhile(lambda _: time.monotonic() < deadline, cases)


def _shrunk(
    judge: _Judge[S, C, E], reducer: CaseShrinker[S, C, E], case: Case[S, C, E], mismatch: Mismatch
) -> Mismatch:
    deadline = time.monotonic() + _SHRINK_SECONDS
    # Each try at a hang would cost a whole time-out.
    while mismatch.kind != "hang" and time.monotonic() < deadline:
        found = judge.first_fault(_until(deadline, reducer.candidates(case)))
        if not found or found[1].kind == "hang":
            break
        case, mismatch = found
    judge.close()
    if mismatch.kind != "hang" and not judge.first_fault([case]):
        hint = "a new process gets this request right, so the fault lies in what came before it"
        return evolve(mismatch, cause=f"{mismatch.cause}; {hint}")
    return mismatch


def _compare(machine: Machine[S, C, E], expected: bytes, line: bytes) -> tuple[Difference, ...]:
    try:
        return compare_replies(machine, expected, line)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise PortFailure("rubbish", f"the port printed {excerpt(line)!r}: {error}") from None


def _story(initial: bytes, last: Case[S, C, E]) -> Iterator[str]:
    """Each command and what it changed, in JSON, since a port's author may not read Python."""
    state = msgspec.json.decode(initial)
    for case in last.trace():
        yield f"{case.depth:>3}. {shortened(case.command_json.decode())}"
        if case is last:
            return
        before, state = state, msgspec.json.decode(case.reply).get("state", state)
        changes = [
            f"{at}: {shown(a)} -> {shown(b)}" for at, a, b in json_differences(before, state)
        ]
        if isinstance(case.outcome, Rejected):
            changes = [f"rejected: {case.outcome.code}"]
        yield from (f"       {line}" for line in changes or ["no change"])
