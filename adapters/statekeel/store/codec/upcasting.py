"""From the JSON that an earlier revision of a machine wrote to the JSON of today's."""

import msgspec

from statekeel.core.machine import C, E, Machine, S


def upcast(machine: Machine[S, C, E], data: bytes, revision: int) -> bytes:
    """`data` is a command, or an array of events. Raises whatever an upcaster does."""
    for earlier in range(revision, machine.revision):
        if upcaster := machine.upcasters.get(earlier):
            old = msgspec.json.decode(data)
            new = [*map(upcaster, old)] if isinstance(old, list) else upcaster(old)
            data = msgspec.json.encode(new)
    return data
