"""Whether a new state could be written, at a cost that follows what a command changed.

Values are immutable, so an object that the earlier state has in the same place is known to be fine.
This only finds the new objects. The writer judges them.
"""

from collections.abc import Callable, Collection
from functools import partial
from itertools import compress, count
from operator import is_not, not_
from typing import Final

from statekeel.core.frozen import MAX_JSON_DEPTH, FrozenMap, unsorted
from statekeel.core.shapes import AnyJson, Items, Map, OneOf, Record, Shape, Tuple, members
from statekeel.store.codec.writing import Write, Writer, class_of, within

Check = Callable[[object, object], object]
"""Takes a value, and the earlier one in its place or else `_NOTHING`. Raises `Unfit`."""

_NOTHING: Final = object()
_CONTAINERS: Final = (Record, Items, Tuple, Map)
_FEW: Final = 8


class Checker:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._names = writer, writer.names
        self._records: dict[type, Check] = {}

    def function(self, shape: Shape, where: str) -> Check:
        """The function that checks values of a shape. `where` names the field, for a message."""
        if isinstance(shape, Record) and shape.kind in self._records:
            return self._records[shape.kind]
        write = self._writer.function(shape, where)
        match shape:
            case Record(kind):
                return self._records.setdefault(kind, self._record(shape, write))
            case Items(kind, item):
                return partial(_check_items, write, kind, self.function(item, within(where)))
            case Tuple(items):
                return partial(
                    _check_tuple, write, [self.function(s, within(where)) for s in items]
                )
            case Map(key, item):
                inner = self.function(key, f"a key of {where}"), self.function(item, within(where))
                return partial(_check_map, write, *inner)
            case OneOf(several):
                containers = (member for member in several if isinstance(member, _CONTAINERS))
                checks = {class_of(member): self.function(member, where) for member in containers}
                return partial(_check_member, write, checks)
            case AnyJson():
                return partial(_check_json, self._writer.json_function(where), MAX_JSON_DEPTH)
        return lambda new, old: write(new)

    def _record(self, record: Record, write: Write) -> Check:
        bind, steps = self._names.bind, []
        for name, shape in record.fields.items():
            where, new, old = f"{record.kind.__name__}.{name}", f"new.{name}", f"old.{name}"
            if any(isinstance(member, (*_CONTAINERS, AnyJson)) for member in members(shape)):
                check = f"{bind(self.function(shape, where))}({new}, {old})"
            else:
                check = self._writer.expression(shape, where, new)
            steps.append(f"{new} is {old} or {check}")
        if rebuilding := self._writer.rebuilding(record.kind):
            steps.append(f"{bind(rebuilding)}(new)")
        is_comparable = f"type(new) is type(old) is {bind(record.kind)}"
        body = f"[{', '.join(steps)}] if {is_comparable} else {bind(write)}(new)"
        return self._names.function("new, old", body)


def _check_member(write: Write, checks: dict[type, Check], new: object, old: object) -> object:
    check = checks.get(type(new))
    return check(new, old) if check else write(new)


def _check_items(write: Write, kind: type, check: Check, new: object, old: object) -> None:
    if type(new) is type(old) is kind:
        assert isinstance(new, Collection)
        assert isinstance(old, Collection)
        _check_changed(check, new, old)
    else:
        write(new)


def _check_tuple(write: Write, checks: list[Check], new: object, old: object) -> None:
    if type(new) is tuple and type(old) is tuple and len(new) == len(old):
        for check, now, was in zip(checks, new, old, strict=True):
            if now is not was:
                check(now, was)
    else:
        write(new)


def _check_map(write: Write, key: Check, item: Check, new: object, old: object) -> None:
    if type(new) is FrozenMap and type(old) is FrozenMap:
        _check_changed(key, unsorted(new).keys(), unsorted(old).keys())
        _check_changed(item, unsorted(new).values(), unsorted(old).values())
    else:
        write(new)


def _check_json(
    write: Callable[[int, object], object], levels: int, new: object, old: object
) -> None:
    whole, item = partial(write, levels), partial(_check_json, write, levels - 1)
    if type(new) is tuple:
        _check_items(whole, tuple, item, new, old)
    else:
        _check_map(whole, lambda key, _: whole(FrozenMap({key: None})), item, new, old)


def _check_changed(check: Check, new: Collection[object], old: Collection[object]) -> None:
    """Each pass over the whole collection stays in C, as the copy that the reducer made did."""
    now, was = tuple(new), tuple(old)
    changed = [*compress(count(), map(is_not, now, was)), *range(len(was), len(now))]
    if len(changed) > _FEW:  # Perhaps they have only moved, as when the first is dropped.
        known = set(map(id, was))
        changed = [*compress(count(), map(not_, map(known.__contains__, map(id, now))))]
    for index in changed:
        check(now[index], was[index] if index < len(was) else _NOTHING)
