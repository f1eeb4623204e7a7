"""Trace files: a header, and then one command a line."""

import os
import re
from collections.abc import Iterable
from itertools import islice
from typing import Final, Literal, cast

import msgspec

from statekeel.check.goals import Progress
from statekeel.check.laws import LAWS
from statekeel.check.subject import Bench
from statekeel.core import Trial
from statekeel.core.machine import C, E, Machine, S
from statekeel.store import Codec, InvalidValue
from statekeel.store.codec import Json
from statekeel.store.inputs import (
    InputError,
    cause_of,
    located,
    name_of,
    numbered_lines,
    read_bytes,
    refuse_repeated_keys,
)

FOLDER: Final = ".statekeel/traces"
MAX_MIB: Final = 16
MAX_COMMANDS: Final = 20_000
_GENERAL: Final = {*LAWS, "transition_table"}


class _Header(msgspec.Struct, forbid_unknown_fields=True):
    trace: Literal[1]
    machine: str
    broke: str | None = None


def save(
    machine: Machine[S, C, E],
    commands: Iterable[object],
    broke: str | None,
    path: str | None = None,
) -> str | None:
    """Write a trace, by default under `FOLDER`. None if JSON can't hold its commands."""
    json = cast("Json[object]", Codec(machine).command)
    try:
        lines = [msgspec.json.encode(_Header(1, machine.name, broke))]
        lines += map(json.encode, commands)
    except InvalidValue:
        return None
    if path is None:
        name = re.sub(r"[^\w.-]", "_", f"{machine.name}-{broke or 'port'}.jsonl")
        path = os.path.join(FOLDER, name)
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "wb") as file:
        file.write(b"\n".join(lines) + b"\n")
    return path


def replay(
    machine: Machine[S, C, E], path: str | os.PathLike[str], *, store: str | None = None
) -> int:
    """Run a trace again, and return its length. Raises `Failure` if it still breaks a rule."""
    return Trace(os.fspath(path)).replay(machine, store)


def read(machine: Machine[S, C, E], path: str) -> tuple[_Header, list[C]]:
    trace = Trace(path)
    return trace.header, trace.commands(machine)


class Trace:
    """A file, read once, since it may be a pipe."""

    def __init__(self, path: str) -> None:
        self._name, lines = name_of(path), numbered_lines(read_bytes(path, MAX_MIB))
        number, line = next(lines, (1, b""))
        try:
            self.header = msgspec.json.decode(line.decode(), type=_Header)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            place = f"{self._name}:{number}"
            raise InputError(f"{place}: not a trace's header: {cause_of(error)}") from None
        self._lines = list(islice(lines, MAX_COMMANDS))
        if any(lines):
            raise InputError(f"{self._name}: more commands than the limit of {MAX_COMMANDS:,}")

    def commands(self, machine: Machine[S, C, E]) -> list[C]:
        if (its := self.header.machine) != machine.name:
            raise InputError(f"{self._name}: this is a trace of {its}, not of {machine.name}")
        json, commands = Codec(machine).command, []
        for number, line in self._lines:
            with located(self._name, number):
                commands.append(json.decode(text := line.decode()))
                refuse_repeated_keys(text)
        return commands

    def replay(self, machine: Machine[S, C, E], store: str | None) -> int:
        commands, broke = self.commands(machine), self.header.broke
        known = {rule.name for rule in (*machine.invariants, *machine.goals)} | _GENERAL
        if broke and broke not in known and not re.fullmatch(r"no_[A-Z]\w*", broke):
            # Otherwise renaming or deleting a rule would quietly disarm its test.
            raise InputError(
                f"{self._name}: {machine.name} has no rule {broke!r}; update the header"
            )
        with Bench(machine, store) as bench:
            failure = bench.play(commands)
        goal = next((goal for goal in machine.goals if goal.name == broke), None)
        if goal and not failure:
            trial = Trial.of(machine)
            for command in commands:
                trial, _ = trial.step(command)
            progress = Progress(machine, goal, [trial.state])
            failure = progress.failure(lambda state: commands + progress.path_to(state))
        if failure:
            raise failure
        return len(commands)
