"""Strict JSON for a machine's values: no coercion, no unknown field, no inexact integer."""

from collections.abc import Callable
from functools import lru_cache
from types import GenericAlias
from typing import Final, Generic, TypeVar, cast

import msgspec

from statekeel.core import DefinitionError
from statekeel.core.machine import C, E, Machine, S
from statekeel.store.errors import InvalidValue
from statekeel.store.twins import Twins

T = TypeVar("T")

_encode: Final = msgspec.json.Encoder().encode


class Json(Generic[T]):
    """JSON for one type. Both directions raise `InvalidValue`."""

    def __init__(self, twins: Twins, annotation: object, noun: str) -> None:
        try:
            self._decode = msgspec.json.Decoder(twins.annotation(annotation)).decode
        except TypeError as error:
            raise DefinitionError(f"JSON can't hold the {noun} unambiguously: {error}") from None
        self._to_twin = twins.to_twin.convert
        self._from_twin = cast("Callable[[object], T]", twins.from_twin.convert)
        self._noun = noun

    def encode(self, value: T) -> bytes:
        """Refuses a value that wouldn't read back as itself, so a cache never outruns the store."""
        try:
            twin = self._to_twin(value)
            data = _encode(twin)
            if self._decode(data) == twin:
                return data
            cause = "a field holds another type than it declares, such as a list for a tuple"
        except UnicodeError:
            cause = "its text has a lone surrogate"
        except (msgspec.MsgspecError, TypeError, RecursionError) as error:
            cause = str(error)
        raise InvalidValue(f"invalid {self._noun}: {cause}")

    def embed(self, value: T) -> msgspec.Raw:
        """`value`, ready to be part of a larger document."""
        return msgspec.Raw(self.encode(value))

    def decode(self, data: bytes | str | msgspec.Raw) -> T:
        try:
            return self._from_twin(self._decode(data))
        except RecursionError:
            raise InvalidValue(f"invalid {self._noun}: nested too deeply") from None
        except (msgspec.MsgspecError, ValueError, TypeError) as error:
            # A class's own validators raise the last two.
            raise InvalidValue(f"invalid {self._noun}: {error}") from None


def twins_of(machine: Machine[S, C, E]) -> Twins:
    commands = (row.command for row in machine.table)
    return _twins(type(machine.initial), (*commands, *machine.reducer_of))


@lru_cache(64)  # Making them takes milliseconds, and every connection needs them.
def _twins(state: type, tagged: tuple[type, ...]) -> Twins:
    return Twins([state], tagged)


class Codec(Generic[S, C, E]):
    """A machine's `state`, `command` and tuple of `events`, each with `encode` and `decode`."""

    def __init__(self, machine: Machine[S, C, E]) -> None:
        twins = twins_of(machine)
        self.state = Json[S](twins, type(machine.initial), "state")
        self.command = Json[C](twins, machine.commands, "command")
        self.events = Json[tuple[E, ...]](
            twins, GenericAlias(tuple, (machine.events, ...)), "events"
        )
