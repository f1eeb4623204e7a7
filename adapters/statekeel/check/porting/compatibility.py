"""Whether today's definition of a machine reads what an earlier one wrote, and reads it the same.

An upcaster is a function, so comparing schemas couldn't tell whether it does its job. Instead the
saved spec gives samples of all that could have been stored, and each goes the way that stored data
does: through the upcasters and the codec. The saved vectors are then replayed through the reducers.
"""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from attrs import frozen
from msgspec import UNSET

from statekeel.check.porting.comparing import json_differences, shown
from statekeel.check.porting.saved import Sample, Sampler, SavedSpec, Schema, read_spec
from statekeel.check.porting.schemas import schemas
from statekeel.core import fold
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.values import ABSENT
from statekeel.inputs import cause_of, located
from statekeel.store import Codec, InvalidValue
from statekeel.store.codec import Json, RefusedValue
from statekeel.store.codec.upcasting import upcast

T = TypeVar("T")


@frozen
class Incompatibility:
    """What is wrong with reading `subject`, such as `event Added`, and the `fix` for it."""

    subject: str
    problem: str
    fix: str


def incompatibilities(
    machine: Machine[S, C, E], folder: str | os.PathLike[str]
) -> list[Incompatibility]:
    """Why `machine` couldn't safely open what the machine whose spec is in `folder` has stored.

    The list is empty if it could. Raises `InputError` if the folder doesn't hold a spec.
    """
    saved = read_spec(Path(folder))
    comparison = _Comparison(machine, saved)
    if found := list(comparison.of_identity()):
        return found
    found += comparison.of_past()
    for kind in ("command", "event"):
        with located(str(Path(folder, f"{kind}.schema.json"))):
            found += comparison.of_classes(kind)
    return list(dict.fromkeys(found or comparison.of_replay()))


class _Comparison(Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E], saved: SavedSpec) -> None:
        self._machine, self._codec, self._saved = machine, Codec(machine), saved
        self._revision = saved.definition.revision

    def of_identity(self) -> Iterator[Incompatibility]:
        machine, name = self._machine, self._saved.definition.machine
        if machine.name != name:
            problem = f"streams are stored under the name {name!r}, and it is now {machine.name!r}"
            yield Incompatibility("machine", problem, "Keep the name.")
        elif machine.revision < self._revision:
            problem = f"revision {machine.revision} refuses commits of revision {self._revision}"
            yield Incompatibility("machine", problem, "Never lower the revision.")

    def of_past(self) -> Iterator[Incompatibility]:
        machine, old = self._machine, self._saved.definition
        for phase in (*old.phases, *old.renamed_phases):
            if phase not in machine.phases and phase not in machine.renamed_phases:
                new = [each for each in machine.phases if each not in old.phases]
                target = new[0] if len(new) == 1 else "its new name"
                fix = f"Add {phase!r}: {target!r} to renamed_phases."
                yield Incompatibility(f"phase {phase}", "it is gone, and streams may be in it", fix)
        for revision in old.upcasters:
            if revision not in machine.upcasters:
                problem = "its upcaster is gone, and commits are never rewritten"
                yield Incompatibility(
                    f"revision {revision}", problem, f"Keep upcasters[{revision}]."
                )

    def of_classes(self, kind: str) -> Iterator[Incompatibility]:
        steps, sampler = self._saved.steps, Sampler(self._saved.schemas[kind])
        events = [event for step in steps for event in step.reply.events]
        real = events if kind == "event" else [step.command for step in steps]
        for name, schema in sampler.classes().items():
            examples = [each for each in real if each.get("type") == name]
            problems = (self._try(kind, Sample("", each), is_real=True) for each in examples)
            if found := next(filter(None, problems), None):  # Its variations would only repeat it.
                yield self._needs_upcaster(kind, name, found)
                continue
            for sample in sampler.samples(schema, examples[0] if examples else UNSET, ""):
                if found := self._try(kind, sample, is_real=False):
                    yield self._needs_upcaster(kind, name, found)

    def of_replay(self) -> Iterator[Incompatibility]:
        """The first place where folding the saved events doesn't give the saved state."""
        machine, states = self._machine, dict[str, S]()
        is_upcast = machine.revision > self._saved.definition.revision
        mend = "mend the upcaster or the reducer" if is_upcast else "add a new event"
        fix = f"If stored streams should now read so, save the spec again. If not, {mend}."
        for step in (each for each in self._saved.steps if each.reply.events):
            try:
                events = self._codec.events.decode(self._upcast(step.reply.events))
                state = fold(machine, states.get(step.vector, machine.initial), events)
                change = self._state_change(step.reply.state, state)
            except Exception as error:
                change = f"fails with {type(error).__name__}: {cause_of(error)}"
            if change:
                names = dict.fromkeys(str(event.get("type")) for event in step.reply.events)
                subject = f"event {', '.join(names)}"
                yield Incompatibility(subject, f"replaying vector {step.vector} {change}", fix)
                return
            if step.advance:
                states[step.vector] = state

    def _try(self, kind: str, sample: Sample, *, is_real: bool) -> str | None:
        """What goes wrong when today's code reads a sample, if anything does."""
        stored = [sample.json] if kind == "event" else sample.json
        place, given = sample.path.removeprefix("."), b""
        try:
            given = self._upcast(stored)
            read = self._read(kind, given)
            if sample.in_full is not UNSET:
                in_full = [sample.in_full] if kind == "event" else sample.in_full
                for _, was, now in json_differences(self._read(kind, self._upcast(in_full)), read):
                    return f"the default of {place} was {shown(was)}, and is now {shown(now)}"
        except InvalidValue as error:
            if isinstance(error, RefusedValue) and not is_real:
                return None  # The validators that refuse it may always have.
            if sample.probe is not UNSET and msgspec.json.encode(sample.probe) not in given:
                return None  # An upcaster deals with this value, and knows better what it can be.
            cause = cause_of(error).replace("$[0]", "$")
            lacking = f" without {place}, which had a default" if sample.omits else ""
            return f"it can't be read{lacking}: {cause}"
        return _misreading(stored, msgspec.json.decode(given), read, is_real=is_real)

    def _upcast(self, stored: object) -> bytes:
        return upcast(self._machine, msgspec.json.encode(stored), self._revision)

    def _read(self, kind: str, data: bytes) -> object:
        """The JSON of the value that today's codec makes of `data`."""
        codec = self._codec
        if kind == "event":
            return msgspec.json.decode(_rewritten(codec.events, data))
        return msgspec.json.decode(_rewritten(codec.command, data))

    def _state_change(self, saved: dict[str, object], state: S) -> str | None:
        phase = str(saved.get("phase"))
        saved = saved | {"phase": self._machine.renamed_phases.get(phase, phase)}
        today = msgspec.json.decode(self._codec.state.encode(state))
        for path, was, now in json_differences(saved, today):
            if self._state_is_as_saved or not _is_restructured(path, was, now):
                return f"gave {path} {shown(was)}, and now gives {shown(now)}"
        return None

    @cached_property
    def _state_is_as_saved(self) -> bool:
        today = msgspec.convert(schemas(self._machine)["state"], Schema)
        return today.defs == self._saved.schemas["state"].defs

    def _needs_upcaster(self, kind: str, name: object, problem: str) -> Incompatibility:
        old, today = self._revision, self._machine.revision
        if old == today:
            fix = f"Raise the revision to {old + 1}, and add upcasters[{old}] to convert {name}."
        else:
            fix = f"Make upcasters[{today - 1}] convert {name}."
        return Incompatibility(f"{kind} {name}", problem, fix)


def _is_restructured(path: str, was: object, now: object) -> bool:
    """States aren't history, so their fields may come and go, and change their type."""
    if was is ABSENT or now is ABSENT:
        return not path.endswith("]")
    if was is None or now is None:
        return False
    return type(was) is not type(now) or isinstance(was, dict)


def _rewritten(json: Json[T], data: bytes) -> bytes:
    value = json.decode(data)
    try:
        return json.encode(value)
    except InvalidValue as error:  # It has the right shape, so its class must have altered it.
        raise RefusedValue(str(error)) from None


def _misreading(stored: object, given: object, read: object, *, is_real: bool) -> str | None:
    """How reading changed a value that the upcasters had left alone, if it did."""
    converted = tuple(path for path, _, _ in json_differences(stored, given))
    for path, was, now in json_differences(given, read):
        # A converter may well change a made-up value, as it always would have, but not its type.
        is_changed = is_real or (type(was) is not type(now) and now is not ABSENT)
        if is_changed and was is not ABSENT and not path.startswith(converted):
            place = path.removeprefix("[0].")
            return f"{place} was written as {shown(was)}, and is now read as {shown(now)}"
    return None
