"""Whether a new state could be written, at a cost that follows what a command changed.

Values are immutable, so an object that the earlier state has in the same place is known to be fine.
This module only finds the new objects. The writer judges them.
"""

from collections.abc import Callable, Collection
from functools import partial
from operator import is_not, not_
from typing import Final

from statekeel.core.frozen import MAX_JSON_DEPTH, FrozenMap, unsorted
from statekeel.core.shapes import AnyJson, Items, Map, RecordShape, Shape, Tuple, members
from statekeel.store.codec.writing import Writer, class_of, within

Check = Callable[..., object]
"""Takes a value, and the earlier one in its place. Raises `Unfit`."""

_NOTHING: Final = object()
_FEW: Final = 8


class Checker:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._names = writer, writer.names
        self._records: dict[type, Check] = {}

    def function(self, shape: Shape, where: str) -> Check:
        """The function that checks values of a shape. `where` names the field, for a message."""
        return self._names.function("new, old", self._expression(shape, where, "new", "old"))

    def _expression(self, shape: Shape, where: str, new: str, old: str) -> str:
        """Looks inside two collections or records of one class, and else writes the new value."""
        bind, ways = self._names.bind, []
        if isinstance(shape, AnyJson):
            check = partial(_check_json, self._writer.json_function(where), MAX_JSON_DEPTH)
            return f"{bind(check)}({new}, {old})"
        for member in members(shape):
            if not isinstance(member, RecordShape | Items | Tuple | Map):
                continue
            alike = f"type({new}) is type({old}) is {bind(class_of(member))}"
            if isinstance(member, Tuple):
                alike += f" and len({new}) == len({old})"
            ways.append(f"{bind(self._inside(member, where))}({new}, {old}) if {alike} else ")
        return f"({''.join(ways)}{self._writer.expression(shape, where, new)})"

    def _inside(self, shape: RecordShape | Items | Tuple | Map, where: str) -> Check:
        match shape:
            case Items(_, item):
                return partial(_check_changed, self.function(item, within(where)))
            case Map(key, item):
                inner = self.function(key, f"a key of {where}"), self.function(item, within(where))
                return partial(_check_map, *inner)
            case Tuple(items):
                steps = [self._step(s, within(where), f"[{i}]") for i, s in enumerate(items)]
                return self._names.function("new, old", f"[{', '.join(steps)}]")
        if shape.kind not in self._records:
            name = shape.kind.__name__
            steps = [self._step(s, f"{name}.{f}", f".{f}") for f, s in shape.fields.items()]
            if rebuilding := self._writer.rebuilding(shape.kind):
                steps.append(f"{self._names.bind(rebuilding)}(new)")
            self._records[shape.kind] = self._names.function("new, old", f"[{', '.join(steps)}]")
        return self._records[shape.kind]

    def _step(self, shape: Shape, where: str, access: str) -> str:
        new, old = f"new{access}", f"old{access}"
        return f"{new} is {old} or {self._expression(shape, where, new, old)}"


def _check_map(
    key: Check, item: Check, new: FrozenMap[object, object], old: FrozenMap[object, object]
) -> None:
    _check_changed(key, unsorted(new).keys(), unsorted(old).keys())
    _check_changed(item, unsorted(new).values(), unsorted(old).values())


def _check_json(
    write: Callable[[int, object], object], levels: int, new: object, old: object
) -> None:
    item = partial(_check_json, write, levels - 1)
    if type(new) is tuple and type(old) is tuple:
        _check_changed(item, new, old)
    elif type(new) is FrozenMap and type(old) is FrozenMap:
        _check_map(lambda key, _: write(1, FrozenMap({key: None})), item, new, old)
    else:
        write(levels, new)


def _check_changed(check: Check, new: Collection[object], old: Collection[object]) -> None:
    if len(new) <= _FEW:
        earlier = iter(old)
        for item in new:
            if item is not (before := next(earlier, _NOTHING)):
                check(item, before)
        return
    # Each pass over a long collection stays in C, as the copy that the reducer made did.
    now, was = tuple(new), tuple(old)
    is_new = _new_places(now, was)
    if is_new.count(1) > _FEW:  # Perhaps they have only moved, as when the first is dropped.
        was = _aligned(now, was, is_new.index(1))
        is_new = _new_places(now, was)
    if is_new.count(1) > _FEW:  # Or they have been sorted, say. This finds that too, more slowly.
        is_new = bytes(map(not_, map(set(map(id, was)).__contains__, map(id, now))))
    index = -1
    while (index := is_new.find(1, index + 1)) >= 0:
        check(now[index], was[index] if index < len(was) else _NOTHING)


def _new_places(now: tuple[object, ...], was: tuple[object, ...]) -> bytes:
    return bytes(map(is_not, now, was)).ljust(len(now), b"\1")


def _aligned(now: tuple[object, ...], was: tuple[object, ...], at: int) -> tuple[object, ...]:
    """The earlier items, shifted to make up for a few removed or inserted at one place."""
    for shift in range(1, min(_FEW, len(was) - at)):
        if now[at] is was[at + shift]:
            return was[:at] + was[at + shift :]
        if now[at + shift] is was[at]:
            return was[:at] + (_NOTHING,) * shift + was[at:]
    return was
