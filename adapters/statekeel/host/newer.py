"""Telling the commits of newer code from those that this code ought to be able to read.

A change that needs an upcaster raises the machine's revision. Within a revision a machine can only
grow, by a field, a class, a choice or a phase. So each commit stores a count of those, and one with
a higher count than the reader's is from newer code.
"""

from functools import lru_cache

from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import Choice, Shapes, parts, walk
from statekeel.store.errors import WrongStore


class NewerData(WrongStore):
    """One stream has a commit from newer code. The rest of the store may be readable."""


def size_of_definition(machine: Machine[S, C, E]) -> int:
    """What `Record.definition` holds. It is stored, so the way of counting must never change."""
    return _size(machine.shapes) + len(machine.phases) + len(machine.renamed_phases)


@lru_cache(64)
def _size(shapes: Shapes) -> int:
    roots = (*shapes.commands, *shapes.events)
    inner = (shape.values if isinstance(shape, Choice) else parts(shape) for shape in walk(*roots))
    return len(roots) + sum(map(len, inner))
