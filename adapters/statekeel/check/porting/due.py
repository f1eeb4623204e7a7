"""What is due, as a reply carries it. docs/spec/protocol.md is its definition."""

from collections.abc import Iterator
from typing import Final, cast

import msgspec
from attrs import asdict

from statekeel.core import DefinitionError, Job, JobFailure, Send, Timer
from statekeel.core.agenda import due_in
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import RecordShape, Shape, shapes_of
from statekeel.core.values import is_record
from statekeel.store import Codec, InvalidValue
from statekeel.store.codec import to_json

_DOUBTS: Final = {"certain": False, "in_doubt": True}


def due_json(machine: Machine[S, C, E], codec: Codec[S, C, E], state: S) -> bytes:
    """An object with an entry for each key. Raises `InvalidValue` if JSON can't hold it."""
    try:
        return msgspec.json.encode(dict(_entries(machine, codec, state)))
    except DefinitionError as error:
        raise InvalidValue(f"invalid due: {error}") from None


def _entries(
    machine: Machine[S, C, E], codec: Codec[S, C, E], state: S
) -> Iterator[tuple[str, dict[str, object]]]:
    embed = codec.command.embed
    for key, item in due_in(machine, state).items():
        if isinstance(item, Timer):
            yield key, {"kind": "timer", "at_ms": item.at_ms, "command": embed(item.command)}
        elif isinstance(item, Send):
            address = {"machine": item.machine.name, "stream": item.stream}
            command = Codec(item.machine).command.embed(item.command)
            yield key, {"kind": "send", **address, "command": command}
        elif isinstance(item, Job):
            # A function has no JSON, so `gave_up` is shown by what it makes of two failures.
            gave_up = {
                name: embed(item.gave_up(JobFailure("failed", doubt, item.retry.attempts, 0)))
                for name, doubt in _DOUBTS.items()
            }
            limits = {"retry": asdict(item.retry), "timeout_ms": item.timeout_ms}
            (request,) = cast("list[object]", to_json([item.request]))  # In a list it has `type`.
            yield key, {"kind": "job", "request": request, **limits, "gave_up": gave_up}


def due_shape(machine: Machine[S, C, E], state: S) -> Shape:
    """The shape of `due_json`, as far as a comparison needs it to find sets and floats."""
    shapes, own = dict[str, Shape](), machine.shapes.command
    for key, item in due_in(machine, state).items():
        fields = {"command": item.machine.shapes.command if isinstance(item, Send) else own}
        fields["gave_up"] = RecordShape(object, dict.fromkeys(_DOUBTS, own))
        if isinstance(item, Job) and is_record(kind := type(item.request)):
            (fields["request"],) = shapes_of(kind)
        shapes[key] = RecordShape(object, fields)
    return RecordShape(object, shapes)
