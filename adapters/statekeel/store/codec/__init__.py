"""Strict JSON for a machine's values. docs/spec/encoding.md defines the form of each type.

Writing is exact and canonical: a value that wouldn't read back as itself is refused, and two values
have the same bytes only if they are `identical`. Reading coerces nothing and overlooks nothing.
"""

from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Final, Generic, TypeVar, cast

import msgspec

from statekeel.core import DefinitionError
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import Items, RecordShape, Shape, Shapes, records_in, shapes_of
from statekeel.core.values import fields, is_record
from statekeel.store.codec.checking import Checker
from statekeel.store.codec.layout import Unfit, check_omitted, default_of, set_order, tagged_in
from statekeel.store.codec.reading import DecoderCompiler
from statekeel.store.codec.writing import Writer
from statekeel.store.errors import InvalidValue
from statekeel.store.interrupts import is_interrupt

T = TypeVar("T")

_encode: Final = msgspec.json.Encoder().encode


class RefusedValue(InvalidValue):
    """The JSON has the right shape, but a class's own validators refused it."""


class Json(Generic[T]):
    """JSON for one shape. `tagged` has the classes whose objects carry their name in `type`.

    Every method raises `InvalidValue`. The code for each direction is compiled on first use.
    """

    def __init__(self, shape: Shape, noun: str, tagged: Set[type], *, omits: bool = False) -> None:
        self.shape, self.tagged, self._noun = shape, tagged, noun
        self._writer = Writer(tagged, omits=omits)

    def encode(self, value: T) -> bytes:
        """Refuses a value that wouldn't read back as itself, so a cache never outruns the store."""
        try:
            return _encode(self._write(value))
        except Unfit as error:
            raise InvalidValue(f"invalid {self._noun}: {error}") from None

    def embed(self, value: T) -> msgspec.Raw:
        """`value`, ready to be part of a larger document."""
        return msgspec.Raw(self.encode(value))

    def check(self, value: T, earlier: T) -> None:
        """Refuses what `encode` would, but skips the objects that are shared with `earlier`."""
        try:
            self._check(value, earlier)
        except Unfit as error:
            raise InvalidValue(f"invalid {self._noun}: {error}") from None

    def decode(self, data: bytes | str | msgspec.Raw) -> T:
        """The value that some JSON stands for."""
        parse, convert = self._read
        try:
            parsed = parse(data)
        except RecursionError:
            raise InvalidValue(f"invalid {self._noun}: nested too deeply") from None
        except (msgspec.MsgspecError, ValueError, TypeError) as error:
            raise InvalidValue(f"invalid {self._noun}: {error}") from None
        try:
            return convert(parsed)
        except Unfit as error:
            raise InvalidValue(f"invalid {self._noun}: {error}") from None
        except Exception as error:  # Validators and converters may raise anything.
            if is_interrupt(error):
                raise
            raise RefusedValue(f"invalid {self._noun}: {error}") from None

    def defaults(self, record: RecordShape) -> dict[str, object]:
        """The JSON of each default that a record's fields have, if it can be written."""
        found = {}
        for field in fields(record.kind):
            with suppress(Unfit):
                write = self._writer.function(record.fields[field.name], field.name)
                found[field.name] = write(default_of(field))
        return found

    @cached_property
    def _write(self) -> Callable[[object], object]:
        return self._writer.function(self.shape, "it")

    @cached_property
    def _check(self) -> Callable[[object, object], object]:
        return Checker(self._writer).function(self.shape, "it")

    @cached_property
    def _read(self) -> tuple[Callable[[bytes | str | msgspec.Raw], object], Callable[[object], T]]:
        reader = DecoderCompiler(self.tagged)
        parse = msgspec.json.Decoder(reader.parsed_as(self.shape)).decode
        return parse, cast("Callable[[object], T]", reader.function(self.shape, "it"))


class Codec(Generic[S, C, E]):
    """A machine's `state`, `command` and tuple of `events`, each with `encode` and `decode`.

    Raises `DefinitionError` if JSON couldn't tell the members of some union apart, or if the
    initial state can't be encoded.
    """

    def __init__(self, machine: Machine[S, C, E]) -> None:
        state, command, events = _jsons(machine.shapes)
        self.state = cast("Json[S]", state)
        self.command = cast("Json[C]", command)
        self.events = cast("Json[tuple[E, ...]]", events)
        try:  # Later states are checked only where they differ from this one.
            self.state.encode(machine.initial)
        except InvalidValue as error:
            raise DefinitionError(f"{machine.name} begins in an {error}") from None


class CommitCodec(Codec[S, C, E]):
    """What a host stores with. Its commands and events leave out what `OmitDefault` lets them."""

    def __init__(self, machine: Machine[S, C, E]) -> None:
        super().__init__(machine)
        self.command, self.events = _omitting(self.command), _omitting(self.events)


@lru_cache(128)
def _omitting(json: Json[T]) -> Json[T]:
    if not any(record.omitted for record in records_in(json.shape)):
        return json
    return Json(json.shape, json._noun, json.tagged, omits=True)


@lru_cache(64)  # Compiling takes milliseconds, and every connection needs the result.
def _jsons(shapes: Shapes) -> tuple[Json[object], Json[object], Json[object]]:
    check_omitted(shapes.command, shapes.event)
    always = {record.kind for record in (*shapes.commands, *shapes.events)}
    tagged = tagged_in([shapes.state, shapes.command, shapes.event], always)
    return (
        Json(shapes.state, "state", tagged),
        Json(shapes.command, "command", tagged),
        Json(Items(tuple, shapes.event), "events", tagged),
    )


@lru_cache(256)
def json_for(kind: object, noun: str = "value", *, named: bool = False) -> Json[object]:
    """JSON for a type that belongs to no machine. Messages call its values `noun`.

    With `named`, a record has its class's name in `type`, even if no union needs that.
    """
    (shape,) = shapes_of(kind)
    always = {kind} if named and isinstance(kind, type) and is_record(kind) else set()
    return Json(shape, noun, tagged_in([shape], always))


def to_json(value: object, kind: object = None) -> object:
    """Any value that a field may hold, as the dicts, lists and scalars of its JSON form.

    `kind` is its type, and by default its class. Give a union, such as a machine's `Event`, for a
    record to say in `type` which member it is; a record in a bare collection always does.

    Raises `InvalidValue` if the value doesn't fit the type, and `DefinitionError` if no field
    could have that type.
    """
    if kind is None and isinstance(value, list | tuple | frozenset | Mapping):
        return _collection_to_json(value)
    return msgspec.json.decode(json_for(kind or type(value)).encode(value))


def _collection_to_json(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(to_json(key)): _collection_to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_collection_to_json(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(_collection_to_json, value), key=set_order)
    kind: object = type(value)
    return msgspec.json.decode(json_for(kind, named=True).encode(value))
