"""Trace files: a header, and then one command a line."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Final, Literal, cast

import msgspec

from statekeel.check.goals import Progress
from statekeel.check.laws import LAWS
from statekeel.check.subject import Bench
from statekeel.core import Trial
from statekeel.core.machine import C, E, Machine, S
from statekeel.store import Codec, InvalidValue
from statekeel.store.codec import Json
from statekeel.store.inputs import InputError, numbered_lines, read_file, refuse_repeated_keys

FOLDER: Final = ".statekeel/traces"
_MAX_MIB: Final = 64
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
    header, commands = read(machine, os.fspath(path))
    known = {rule.name for rule in (*machine.invariants, *machine.goals)} | _GENERAL
    if (
        header.broke
        and header.broke not in known
        and not re.fullmatch(r"no_[A-Z]\w*", header.broke)
    ):
        # Otherwise renaming or deleting a rule would quietly disarm its test.
        raise InputError(f"{path}: {machine.name} has no rule {header.broke!r}; update the header")
    with Bench(machine, store) as bench:
        failure = bench.play(commands)
    goal = next((goal for goal in machine.goals if goal.name == header.broke), None)
    if goal and not failure:
        trial = Trial.of(machine)
        for command in commands:
            trial, _ = trial.step(command)
        progress = Progress(machine, goal, [trial.state])
        failure = progress.failure(lambda state: commands + progress.path_to(state))
    if failure:
        raise failure
    return len(commands)


def machine_of(path: str) -> str:
    """The name of the machine that a trace is for."""
    return _header(path, numbered_lines(read_file(path, _MAX_MIB))).machine


def read(machine: Machine[S, C, E], path: str) -> tuple[_Header, list[C]]:
    lines = numbered_lines(read_file(path, _MAX_MIB))
    header, json, commands = _header(path, lines), Codec(machine).command, []
    if header.machine != machine.name:
        raise InputError(f"{path}: this is a trace of {header.machine}, not of {machine.name}")
    for number, line in lines:
        try:
            commands.append(json.decode(line))
            refuse_repeated_keys(line)
        except InvalidValue as error:
            raise InputError(f"{path}:{number}: {error}") from None
    return header, commands


def _header(path: str, lines: Iterator[tuple[int, str]]) -> _Header:
    number, line = next(lines, (1, ""))
    try:
        return msgspec.json.decode(line, type=_Header)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"{path}:{number}: not a trace's header: {error}") from None
