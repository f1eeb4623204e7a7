"""From the JSON that an earlier revision of a machine wrote to the JSON of today's."""

from collections.abc import Mapping, Sequence

import msgspec

from statekeel.core.machine import C, E, Machine, S, Upcaster
from statekeel.store.errors import InvalidValue
from statekeel.store.interrupts import is_interrupt


def upcast(machine: Machine[S, C, E], data: bytes, revision: int) -> bytes:
    """`data` is a command, or an array of events. Raises `InvalidValue` if an upcaster fails."""
    for earlier in range(revision, machine.revision):
        if upcaster := machine.upcasters.get(earlier):
            old = msgspec.json.decode(data)
            try:
                data = msgspec.json.encode(_converted(upcaster, old))
            except _BadResult as error:
                raise InvalidValue(f"upcasters[{earlier}] {error}") from None
            except Exception as error:
                if is_interrupt(error):
                    raise
                raise InvalidValue(f"an upcaster raised {error!r}") from error
    return data


class _BadResult(Exception):
    pass


def _converted(upcaster: Upcaster, old: dict[str, object] | list[dict[str, object]]) -> object:
    if isinstance(old, list):
        return [new for event in old for new in _results(upcaster, event)]
    commands = _results(upcaster, old)
    if len(commands) != 1:
        raise _BadResult(f"gave {len(commands)} commands for one; only events can split or go")
    return commands[0]


def _results(upcaster: Upcaster, old: dict[str, object]) -> Sequence[Mapping[str, object]]:
    name, new = old.get("type"), upcaster(old)
    if isinstance(new, Mapping):
        return [new]
    if isinstance(new, list | tuple):
        return new
    # If None dropped an event, a forgotten `return` would lose history without a word.
    raise _BadResult(
        f"gave {type(new).__name__} for {name}: return it to keep it, or [] to drop an event"
    )
