"""msgspec twins of attrs classes.

msgspec reads attrs classes, but overlooks their unknown fields and can't tell a union of them
apart. It does both for its own `Struct`, so each class gets a twin, and values are copied across.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import attrgetter, or_
from types import GenericAlias
from typing import Annotated, Final, NewType, get_args, get_origin

import attrs
import msgspec
from msgspec.structs import astuple

from statekeel.core import DefinitionError
from statekeel.core.values import MAX_INT, alternatives, records

_EXACT_INT: Final = Annotated[int, msgspec.Meta(ge=-MAX_INT, le=MAX_INT)]


class _Copier(dict[type, Callable[..., object]]):
    """Copies a value by its type. A type with no entry, such as `int`, is its own copy."""

    def __init__(self) -> None:
        self[tuple] = lambda values: tuple(map(self.convert, values))

    def convert(self, value: object) -> object:
        copy = self.get(type(value))
        return value if copy is None else copy(value)

    def add(
        self,
        kind: type,
        read: Callable[..., Sequence[object]],
        nested: Sequence[int],
        build: Callable[..., object],
    ) -> None:
        def copy(value: object) -> object:
            fields = list(read(value))
            for index in nested:
                fields[index] = self.convert(fields[index])
            return build(*fields)

        self[kind] = copy if nested else lambda value: build(*read(value))


class Twins:
    """Twins for some classes and all within them.

    Those in `tagged`, and those that share a union, carry their name in a `type` field. That name
    only selects among these classes, so stored data can never cause an import.
    """

    def __init__(self, plain: Sequence[type], tagged: Sequence[type] = ()) -> None:
        self._structs: dict[object, type[msgspec.Struct]] = {}
        self.to_twin, self.from_twin = _Copier(), _Copier()
        found = records(*plain, *tagged)
        named: set[object] = set(tagged)
        for hints in found.values():
            for part in _parts(*hints.values()):
                if len(members := found.keys() & alternatives(part)) > 1:
                    named |= members
        for record, hints in found.items():
            self._add(record, hints, tagged=record in named)

    def annotation(self, annotation: object) -> object:
        """`annotation`, with twins in place of classes and bounds on its integers."""
        if isinstance(annotation, NewType):
            return self.annotation(annotation.__supertype__)
        if get_origin(annotation) is tuple:
            return GenericAlias(tuple, tuple(map(self.annotation, get_args(annotation))))
        if len(members := alternatives(annotation)) > 1:
            return reduce(or_, map(self.annotation, members))
        return _EXACT_INT if annotation is int else self._structs.get(annotation, annotation)

    def _add(self, record: type, hints: dict[str, object], *, tagged: bool) -> None:
        if tagged and "type" in hints:
            raise DefinitionError(f"{record.__name__}.type needs another name: JSON uses that one")
        defaults = {field.name: self._default(field.default) for field in attrs.fields(record)}
        names = sorted(hints, key=lambda name: defaults[name] is not msgspec.NODEFAULT)
        struct = msgspec.defstruct(
            record.__name__,
            [(name, self.annotation(hints[name]), defaults[name]) for name in names],
            tag=tagged,
            frozen=True,
            forbid_unknown_fields=True,
        )
        nested = [
            index
            for index, name in enumerate(names)
            if any(get_origin(p) is tuple or p in self._structs for p in _parts(hints[name]))
        ]
        self._structs[record] = struct
        self.to_twin.add(record, _reader(names), nested, struct)
        self.from_twin.add(struct, astuple, nested, _builder(record, names))

    def _default(self, default: object) -> object:
        if default is attrs.NOTHING or getattr(default, "takes_self", False):
            return msgspec.NODEFAULT
        factory = getattr(default, "factory", None)
        return self.to_twin.convert(factory() if callable(factory) else default)


def _parts(*annotations: object) -> Iterator[object]:
    for annotation in annotations:
        yield annotation
        if isinstance(annotation, NewType):
            yield from _parts(annotation.__supertype__)
        yield from _parts(*get_args(annotation))


def _reader(names: Sequence[str]) -> Callable[[object], Sequence[object]]:
    if len(names) > 1:
        return attrgetter(*names)
    return lambda value: [getattr(value, name) for name in names]


def _builder(record: type, names: Sequence[str]) -> Callable[..., object]:
    fields = attrs.fields_dict(record)
    if list(names) == [name for name, field in fields.items() if not field.kw_only]:
        return record
    keywords = [fields[name].alias or name for name in names]
    return lambda *values: record(**dict(zip(keywords, values, strict=True)))
