"""Streams that are interchangeable.

Two states are alike if exchanging the streams' names turns one into the other. A name is exchanged
wherever it stands as a whole word, so also in what other streams remember of it.
"""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain, permutations, product
from math import factorial, prod
from typing import Final, TypeVar, cast

from statekeel.check.systems.moves import Place
from statekeel.check.systems.parts import Node, StreamPart
from statekeel.core import DefinitionError, FrozenMap
from statekeel.core.values import fields, is_record

T = TypeVar("T")

_MAX_ORDERS: Final = 720


class Symmetry:
    """The names in each of `groups` are exchanged, but for those that are `fixed`.

    `form` gives equal values for parts that behave alike.
    """

    def __init__(
        self,
        groups: Iterable[Sequence[str]],
        fixed: Collection[str],
        form: Callable[[StreamPart], Hashable],
    ) -> None:
        groups = [[name for name in group if name not in fixed] for group in groups]
        groups = [group for group in groups if len(group) > 1]
        if prod(factorial(len(group)) for group in groups) > _MAX_ORDERS:
            raise DefinitionError(f"symmetric streams may have {_MAX_ORDERS} orders, as six have")
        self.names = [*chain(*groups)]
        words = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True))) or "(?!)"
        self._words = re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])")
        orders = product(*map(permutations, groups))
        self._exchanges = [dict(zip(self.names, chain(*each), strict=True)) for each in orders][1:]
        first = {name: group[0] for group in groups for name in group}
        self.role: Callable[[str], str] = lru_cache(4096)(partial(self._renamed, first))
        """Text in which each name is the first of its group, and so the same for all of them."""
        self._form = form
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[StreamPart, tuple[list[StreamPart], list[int]]] = {}

    def key(self, node: Node) -> Hashable:
        """Equal for the nodes that are alike."""
        numbers = [self._of(part)[1] for part in node.values()]
        return tuple(min(map(sorted, zip(*numbers, strict=True))))

    def images(self, node: Node) -> Iterable[Sequence[StreamPart]]:
        """The parts of `node` after each exchange."""
        return zip(*[self._of(part)[0] for part in node.values()], strict=True)

    def _of(self, part: StreamPart) -> tuple[list[StreamPart], list[int]]:
        if (known := self._known.get(part)) is None:
            images = [self._image(part, exchange) for exchange in self._exchanges]
            forms = map(self._form, (part, *images))
            numbers = [self._numbers.setdefault(form, len(self._numbers)) for form in forms]
            known = self._known[part] = images, numbers
        return known

    def _image(self, part: StreamPart, exchange: dict[str, str]) -> StreamPart:
        place = part.place._replace(stream=self._renamed(exchange, part.place.stream))
        state, memories, jobs, calls = self._renamed(
            exchange, (part.state, part.memories, part.jobs, part.calls)
        )
        return StreamPart(place, state, memories, part.due, jobs, calls)

    def _renamed(self, names: dict[str, str], value: T) -> T:
        return cast("T", _with_text(value, partial(self._words.sub, lambda word: names[word[0]])))


def role_of(symmetry: Symmetry, place: Place) -> Place:
    """The first of the streams that are interchangeable with one."""
    return Place(place.machine, symmetry.role(place.stream))


def _with_text(value: object, change: Callable[[str], str]) -> object:
    """`value` with `change` made to every text in it."""
    kind: type = type(value)
    if type(value) is str:
        return change(value)
    if isinstance(value, FrozenMap | dict | tuple | list | frozenset):
        parts = value.items() if isinstance(value, FrozenMap | dict) else value
        items = [_with_text(each, change) for each in parts]
        return kind(*items) if hasattr(kind, "_fields") else kind(items)
    if is_record(kind):
        return kind(**{f.keyword: _with_text(getattr(value, f.name), change) for f in fields(kind)})
    return value
