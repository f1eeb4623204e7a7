"""A digest of some code and of everything that it can reach, to tell when a rule has changed.

A snapshot is used only by code with the fingerprint that made it. A false difference costs one
replay, and a false match would give a wrong state. So code that reaches anything which can't be
seen through, such as a file or the environment, gets a fingerprint that no other process has.
"""

import logging
import os
import sys
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from types import EllipsisType, FunctionType, NoneType, NotImplementedType
from typing import Final

from statekeel.core.machine import C, E, Machine, S
from statekeel.host.fingerprint.libraries import Opaque
from statekeel.host.fingerprint.objects import Inspector
from statekeel.store.interrupts import is_interrupt

_ATOMS: Final = {NoneType, bool, int, float, complex, str, bytes, EllipsisType, NotImplementedType}

_logger: Final = logging.getLogger("statekeel")


@lru_cache(64)
def fingerprint(machine: Machine[S, C, E]) -> str:
    """The fingerprint of all that turns a machine's stored events into a state."""
    reading = machine.revision, machine.upcasters, machine.shapes.state, machine.shapes.events
    return fingerprint_of(reading, machine.initial, machine.reducer_of)


def fingerprint_of(*roots: object) -> str:
    """The fingerprint of any functions and values. It takes milliseconds, so keep the result."""
    labels, inspector = [repr(sys.version_info)], Inspector()
    seen: dict[int, tuple[int, object]] = {}
    pending: list[tuple[Sequence[object], str]] = [(roots, "a rule")]
    while pending:
        values, user = pending.pop()
        for value in values:
            if (kind := type(value)) in _ATOMS:
                labels.append(sha256(value).hexdigest() if type(value) is bytes else repr(value))
            elif id(value) in seen:
                labels.append(f"as {seen[id(value)][0]}")
            else:
                # Whether two equal tuples are one object is the compiler's choice, and may vary.
                if kind is not tuple:
                    seen[id(value)] = (len(seen), value)  # Keeping it stops its id being reused.
                try:
                    parts = value if type(value) is tuple else tuple(inspector.parts(value))
                except Exception as error:  # Users' objects can do anything when looked at.
                    if is_interrupt(error):
                        raise
                    return _unique(user, error if isinstance(error, Opaque) else kind.__name__)
                labels.append(f"{kind.__name__} of {len(parts)}")
                is_code = isinstance(value, FunctionType | type)
                pending.append((parts, getattr(value, "__qualname__", user) if is_code else user))
    return sha256("\n".join(labels).encode()).hexdigest()


def _unique(user: str, hidden: object) -> str:
    _logger.warning(
        "%s uses %s, which could change unnoticed, so other processes won't trust this one's "
        "snapshots",
        user,
        hidden,
    )
    return os.urandom(32).hex()
