"""What a search remembers of a system.

A system has as many states as the product of its streams', but each stream has only a few. A move
reads its own stream and at most one more thing, so it is worked out once for each such pair, and
after that it is a look-up.
"""

from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from statekeel.check.subjects.interface import Outcome
from statekeel.check.systems.moves import Place
from statekeel.check.systems.parts import Node, StreamPart

K = TypeVar("K")
V = TypeVar("V")


class KnownMove(NamedTuple):
    changed: dict[Place, StreamPart]
    receivers: tuple[Place, ...]
    """The streams that the changed ones are to send to."""
    outcome: Outcome
    context: Callable[[Node], Hashable]
    """All that it depends on in a node, besides the stream of its move."""


class Computed(dict[K, V]):
    """A dict that works out what it lacks."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        value = self[key] = self._compute(key)
        return value


class _Known(NamedTuple):
    move: object
    """Keeping it keeps its id from being reused."""
    context: Callable[[Node], Hashable]
    transitions: dict[Hashable, KnownMove]


class Memo:
    """Parts and moves are known by their identity, which is exact and costs no hashing."""

    def __init__(
        self,
        offers: Callable[[StreamPart], list[object]],
        transition: Callable[[Node, object], KnownMove],
        key: Callable[[StreamPart], Hashable],
    ) -> None:
        self.offers, self._transition, self._key = Computed(offers), transition, key
        self._parts: dict[Hashable, StreamPart] = {}
        self._known: dict[tuple[int, StreamPart | None], _Known] = {}
        self.size = 0
        """The number of transitions that it holds."""

    def transition(self, node: Node, place: Place, move: object) -> KnownMove:
        known = self._known.get(at := (id(move), node.get(place)))
        if known and (found := known.transitions.get(known.context(node))):
            return found
        found = self._transition(node, move)
        for each, part in found.changed.items():
            found.changed[each] = self._parts.setdefault(self._key(part), part)
        known = self._known.setdefault(at, _Known(move, found.context, {}))
        known.transitions[known.context(node)] = found
        self.size += 1
        return found
