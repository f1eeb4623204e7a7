"""msgspec twins of attrs classes.

msgspec reads attrs classes, but overlooks their unknown fields and can't tell a union of them
apart. It does both for its own `Struct`, so each class gets a twin, and values are copied across.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from types import GenericAlias
from typing import Annotated, Final, NewType, get_args, get_origin

import attrs
import msgspec

from statekeel.core import DefinitionError
from statekeel.core.values import MAX_INT, alternatives, records

_EXACT_INT: Final = Annotated[int, msgspec.Meta(ge=-MAX_INT, le=MAX_INT)]


class _Copier(dict[type, Callable[..., object]]):
    """Copies a value by its type. A type with no entry, such as `int`, is its own copy."""

    def __init__(self) -> None:
        self[tuple] = self._copy_all

    def convert(self, value: object) -> object:
        copy = self.get(type(value))
        return value if copy is None else copy(value)

    def add(
        self, kind: type, build: type, fields: Mapping[str, str], nested: Collection[str]
    ) -> None:
        """`fields` has each name in the order that `build` takes them, and any `keyword=` it needs.

        The copy is compiled, as attrs compiles `__init__`: a loop over fields takes twice as long.
        Only the names of a class's own fields go into it.
        """
        arguments = (
            keyword + (f"convert(value.{name})" if name in nested else f"value.{name}")
            for name, keyword in fields.items()
        )
        names = {"build": build, "convert": self.convert}
        self[kind] = eval(f"lambda value: build({', '.join(arguments)})", names)

    def _copy_all(self, values: tuple[object, ...]) -> tuple[object, ...]:
        copies = []
        for value in values:
            copy = self.get(type(value))
            copies.append(value if copy is None else copy(value))
        return tuple(copies)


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
        nested = [name for name in names if self._structs.keys() & _parts(hints[name])]
        self._structs[record] = struct
        self.to_twin.add(record, struct, dict.fromkeys(names, ""), nested)
        self.from_twin.add(struct, record, _parameters(record), nested)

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


def _parameters(record: type) -> dict[str, str]:
    fields = sorted(attrs.fields(record), key=lambda field: bool(field.kw_only))
    return {field.name: f"{field.alias}=" if field.kw_only else "" for field in fields}
