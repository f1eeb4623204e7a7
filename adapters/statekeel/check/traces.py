"""Trace files: a header, and then one command a line."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Annotated, Final, Literal, cast

import msgspec

from statekeel.check.failures import Failure
from statekeel.check.laws import LAWS
from statekeel.check.search.exploring import explore
from statekeel.check.search.liveness import failure_after
from statekeel.check.subjects import Checkable, machines_of, subject_of
from statekeel.check.subjects.interface import C, Lines, N, Subject
from statekeel.core.machine import AnyMachine, E, Machine, S
from statekeel.inputs import (
    InputError,
    cause_of,
    located,
    name_of,
    numbered_lines,
    read_bytes,
    refuse_repeated_keys,
)
from statekeel.store import InvalidValue
from statekeel.store.codec.upcasting import upcast

FOLDER: Final = ".statekeel/traces"
MAX_MIB: Final = 16
MAX_COMMANDS: Final = 20_000
_GENERAL: Final = {*LAWS, "transition_table"}


class _Header(msgspec.Struct, forbid_unknown_fields=True):
    trace: Literal[1]
    machine: str
    broke: str | None = None
    after: list[int] | msgspec.UnsetType = msgspec.UNSET
    """In a trace that branches, the number of the command that each follows; 0 for the start."""
    revisions: dict[str, Annotated[int, msgspec.Meta(ge=1)]] = {}
    """Each machine's, which tells an upcaster what shape its commands have."""


def save(
    machine: Checkable, commands: Iterable[object], broke: str | None, path: str | None = None
) -> str | None:
    """Write a trace, by default under `FOLDER`. None if JSON can't hold its commands."""
    return write(subject_of(machine), commands, broke, path)


def write(
    subject: Subject[N, C],
    commands: Iterable[object],
    broke: str | None,
    path: str | None = None,
    after: list[int] | None = None,
) -> str | None:
    try:
        content = encode(subject, commands, broke, after)
    except InvalidValue:
        return None
    if path is None:
        name = re.sub(r"[^\w.-]", "_", f"{subject.name}-{broke or 'port'}.jsonl")
        path = os.path.join(FOLDER, name)
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "wb") as file:
        file.write(content)
    return path


def encode(
    subject: Subject[N, C],
    commands: Iterable[object],
    broke: str | None,
    after: list[int] | None = None,
) -> bytes:
    """What a trace's file holds. Raises `InvalidValue` if JSON can't hold a command."""
    revisions = {name: machine.revision for name, machine in machines_of(subject).items()}
    header = msgspec.json.encode(_Header(1, subject.name, broke, after or msgspec.UNSET, revisions))
    return b"\n".join([header, *map(cast("Lines[object]", subject.json).encode, commands), b""])


def replay(machine: Checkable, path: str | os.PathLike[str], *, store: str | None = None) -> int:
    """Run a trace again, and return its length. Raises `Failure` if it still breaks a rule."""
    return Trace(os.fspath(path)).replay(machine, store)


def read(machine: Machine[S, C, E], path: str) -> tuple[_Header, list[C]]:
    trace = Trace(path)
    return trace.header, trace.commands(subject_of(machine))


class Trace:
    """A file, read once, since it may be a pipe."""

    def __init__(self, path: str) -> None:
        self._name, data = name_of(path), read_bytes(path, MAX_MIB)
        if b'"simulation"' in data[:256].partition(b":")[0]:
            advice = "give it to `simulate --replay` or `inspect --trace`"
            raise InputError(f"{self._name}: this is a saved simulation; {advice}")
        lines = numbered_lines(data)
        number, line = next(lines, (1, b""))
        try:
            self.header = msgspec.json.decode(line.decode(), type=_Header)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            place = f"{self._name}:{number}"
            raise InputError(f"{place}: not a trace's header: {cause_of(error)}") from None
        self._lines = list(islice(lines, MAX_COMMANDS))
        if any(lines):
            raise InputError(f"{self._name}: more commands than the limit of {MAX_COMMANDS:,}")

    def commands(self, subject: Subject[N, C]) -> list[C]:
        if (its := self.header.machine) != subject.name:
            raise InputError(f"{self._name}: this is a trace of {its}, not of {subject.name}")
        try:
            return self._decoded(subject, self.header.revisions)
        except InputError:
            # If the header doesn't say, take the latest revision that every command fits.
            machine = None if self.header.revisions else machines_of(subject).get(subject.name)
            for earlier in sorted(machine.upcasters if machine else (), reverse=True):
                with suppress(InputError):
                    return self._decoded(subject, {subject.name: earlier})
            raise

    def _decoded(self, subject: Subject[N, C], revisions: Mapping[str, int]) -> list[C]:
        older, commands = {}, []
        for name, machine in machines_of(subject).items():
            if (saved := revisions.get(name, machine.revision)) > machine.revision:
                cause = f"it is of revision {saved} of {name}, and this code has {machine.revision}"
                raise InputError(f"{self._name}: {cause}")
            if saved < machine.revision:
                older[name] = (machine, saved)
        for number, line in self._lines:
            with located(self._name, number):
                text = line.decode()
                data = _upcast_line(line, subject.name, older) if older else text
                commands.append(subject.json.decode(data))
                refuse_repeated_keys(text)
        return commands

    def parents(self) -> list[int]:
        """For each command, the number of the one that it follows; 0 for the start."""
        after = self.header.after
        if isinstance(after, msgspec.UnsetType):
            return list(range(len(self._lines)))
        if len(after) != len(self._lines) or any(not 0 <= n <= at for at, n in enumerate(after)):
            raise InputError(f"{self._name}: `after` must name an earlier command for each one")
        return after

    def branches(self, subject: Subject[N, C]) -> list[list[C]]:
        """Each way from the start to an end. Most traces have only one."""
        commands, parents, found = self.commands(subject), self.parents(), []
        for number in sorted({*range(len(commands) + 1)} - {*parents}):
            backwards = []
            while number:
                backwards.append(commands[number - 1])
                number = parents[number - 1]
            found.append(backwards[::-1])
        return found

    def replay(self, machine: Checkable, store: str | None) -> int:
        subject = subject_of(machine)
        branches, broke = self.branches(subject), self.header.broke or ""
        is_known = broke in subject.rules | _GENERAL or re.fullmatch(r"no_[A-Z]\w*", broke)
        if broke and not is_known:
            # Otherwise renaming or deleting a rule would quietly disarm its test.
            raise InputError(
                f"{self._name}: {subject.name} has no rule {broke!r}; update the header"
            )
        for commands in branches:
            if failure := _failure_of(subject, commands, broke, store):
                raise failure
        # It takes two traces to show that one, so the search has to find them again.
        is_of_form = broke == "canonical_form_keeps_behaviour"
        if is_of_form and (failure := explore(machine, model_only=True).failure):
            raise failure
        return len(self._lines)


def _upcast_line(line: bytes, own: str, older: Mapping[str, tuple[AnyMachine, int]]) -> bytes:
    """A line is a command of the machine `own`, or a system's move, which may hold a command."""
    move = msgspec.json.decode(line, type=dict[str, msgspec.Raw])
    is_bare, name = "type" in move, own
    if not is_bare and "machine" in move:
        name = msgspec.json.decode(move["machine"], type=str)
    if name not in older or not (is_bare or "command" in move):
        return line
    machine, revision = older[name]
    command = upcast(machine, line if is_bare else bytes(move["command"]), revision)
    return command if is_bare else msgspec.json.encode(move | {"command": msgspec.Raw(command)})


def _failure_of(
    subject: Subject[N, C], commands: list[C], broke: str, store: str | None
) -> Failure | None:
    failure = subject.play(commands)
    if store is not None and not failure:
        with subject.mirror(store) as mirror:
            failure = mirror.play(commands)
    for goal in subject.goals:
        if goal.name == broke:
            failure = failure or failure_after(subject, goal, commands)
    return failure
