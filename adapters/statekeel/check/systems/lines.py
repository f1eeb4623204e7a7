"""Moves as the lines of a trace.

A line names the `machine` and the `stream`, unless that is a machine which is checked alone. Such a
machine's commands stand by themselves, as they do if it has nothing due.
"""

from collections.abc import Collection
from random import Random
from typing import Final

import msgspec
from attrs import asdict, fields_dict

from statekeel.check.systems import moves
from statekeel.check.systems.moves import Execute, Place, Work
from statekeel.check.systems.world import SystemRules
from statekeel.check.varying import Varier
from statekeel.core.machine import AnyMachine
from statekeel.core.shapes import OneOf, RecordShape
from statekeel.store import Codec, InvalidValue

_NAMES: Final[dict[type[Execute | Work], str]] = {
    Execute: "execute",
    moves.Fire: "fire",
    moves.Deliver: "deliver",
    moves.Claim: "claim",
    moves.Act: "act",
    moves.ActLate: "act_late",
    moves.Finish: "finish",
    moves.Fail: "fail",
    moves.RateLimit: "rate_limit",
    moves.Crash: "crash",
    moves.GiveUp: "give_up",
}
_KINDS: Final = {name: kind for kind, name in _NAMES.items()}


class MoveJson:
    """Every method raises `InvalidValue`."""

    def __init__(self, world: SystemRules) -> None:
        self._lone = world.lone
        self._commands = {name: Codec(each).command for name, each in world.machines.items()}

    def encode(self, move: object) -> bytes:
        if not isinstance(move, Execute | Work):
            return self._commands[self._place({}).machine].encode(move)
        line = asdict(move, recurse=False, filter=lambda field, value: value is not field.default)
        place = line.pop("place")
        if "command" in line:
            line["command"] = self._commands[place.machine].embed(line["command"])
        where = {} if place == self._lone else place._asdict()
        return msgspec.json.encode({**where, "move": _NAMES[type(move)], **line})

    def embed(self, move: object) -> msgspec.Raw:
        return msgspec.Raw(self.encode(move))

    def decode(self, data: bytes | str | msgspec.Raw) -> object:
        try:
            line = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
            if "type" in line:
                return self._commands[self._place({}).machine].decode(data)
            command = line.pop("command", None)
            values = {name: msgspec.json.decode(value) for name, value in line.items()}
            return self._move(values, command)
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            raise InvalidValue(f"invalid move: {error}") from None

    def _move(self, values: dict[str, object], command: msgspec.Raw | None) -> object:
        place = self._place(values)
        if (kind := _KINDS.get(str(values.pop("move", "execute")))) is None:
            raise InvalidValue(f"invalid move: `move` must be one of {', '.join(_KINDS)}")
        if command is not None:
            values["command"] = self._commands[place.machine].decode(command)
        if unknown := values.keys() - (fields_dict(kind).keys() - {"place"}):
            raise InvalidValue(f"invalid move: {_NAMES[kind]} has no field {min(unknown)!r:.80}")
        move = msgspec.convert(values | {"place": place}, kind)
        return move.command if isinstance(move, Execute) and place == self._lone else move

    def _place(self, values: dict[str, object]) -> Place:
        machine, stream = values.pop("machine", None), values.pop("stream", None)
        if self._lone and machine is None and stream is None:
            return self._lone
        if not (isinstance(machine, str) and machine in self._commands and isinstance(stream, str)):
            names = ", ".join(self._commands)
            raise InvalidValue(f"invalid move: it needs a `stream`, and a `machine` among {names}")
        return Place(machine, stream)


class MoveVarier(Varier):
    """It varies a machine's commands, whether a client sends them or a job returns them."""

    def __init__(
        self, machine: AnyMachine, constants: Collection[object], chance: Random, *, huge: bool
    ) -> None:
        super().__init__(machine, constants, chance, huge=huge)
        # A line with no `type` is taken for the first member.
        move = RecordShape(object, {"command": machine.shapes.command})
        self._command = OneOf((move, *machine.shapes.commands))
