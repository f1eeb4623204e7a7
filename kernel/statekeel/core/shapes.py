"""The types that states, commands and events may be made of.

They are the ones that are immutable, and that have an exact form in JSON. An annotation is read
once, here, into a *shape*: what is left when aliases and other spellings are resolved. The codec,
the schemas and the fuzzers all work from shapes, so they agree on what a value may be.
"""

from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from types import NoneType, UnionType
from typing import (
    Annotated,
    Final,
    Literal,
    NamedTuple,
    NewType,
    TypeAlias,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)
from uuid import UUID

import attrs

from statekeel.core.errors import DefinitionError
from statekeel.core.frozen import FrozenMap, JsonValue
from statekeel.core.values import fields, identical, is_record

_SCALARS: Final = (int, str, bool, NoneType, float, Decimal, UUID, datetime, date, timedelta, bytes)
# Of these, two values that are equal are also identical, and each has an order and a text.
_KEYS: Final = (str, int, UUID, date)
_INSTEAD: Final = {
    "tuple[T, ...]": ("tuple", "list", "deque", "Sequence", "Iterable", "Collection"),
    "frozenset[T]": ("frozenset", "set", "Set"),
    "statekeel.core.FrozenMap[K, V], or JsonValue for any JSON": (
        *("FrozenMap", "dict", "defaultdict", "OrderedDict", "Counter"),
        *("Mapping", "MutableMapping", "mappingproxy"),
    ),
    "statekeel.core.JsonValue": ("object", "Any"),
    "bytes": ("bytearray", "memoryview"),
}
_MUST_BE_FROZEN: Final = "must be an @attrs.frozen class or a frozen dataclass"
_OTHERWISE: Final = "a type that the manual lists, or Annotated[..., StoredAs(...)] for any other"


class StoredAs(NamedTuple):
    """Lets a field hold any other immutable class.

    For example: `Annotated[Fraction, StoredAs(str, str, Fraction)]`.

    `write` turns a value into a `form`, which is any type that a field may hold, and `read` turns
    that back. `read` refuses a form by raising. The value must be hashable, and must come back
    equal, or else it isn't stored.
    """

    form: object
    write: Callable[..., object]
    read: Callable[..., object]


class OmitDefault:
    """Leaves a field out of stored commits while it has its default.

    For example: `note: Annotated[str, OmitDefault] = ""`. Code from before the field was added can
    then read those commits, so the two can share a store during a deploy.
    """


class Scalar(NamedTuple):
    """A value with no parts, such as an `int` or a `Decimal`."""

    kind: type


class AnyJson(NamedTuple):
    """A `JsonValue`."""


class Choice(NamedTuple):
    """A `Literal` or an enum. `kind` is `str`, `int` or the enum's class."""

    kind: type
    values: tuple[str | int, ...]


class Items(NamedTuple):
    """Any number of items. `kind` is `tuple` or `frozenset`."""

    kind: type
    item: "Shape"


class Tuple(NamedTuple):
    """A tuple of a fixed length."""

    items: tuple["Shape", ...]


class Map(NamedTuple):
    """A `FrozenMap`."""

    key: "Shape"
    value: "Shape"


class RecordShape(NamedTuple):
    """A frozen class, with the shape of each field."""

    kind: type
    fields: Mapping[str, "Shape"]
    omitted: tuple[str, ...] = ()
    """The fields that are marked `OmitDefault`."""

    def __hash__(self) -> int:
        return hash(self.kind)


class OneOf(NamedTuple):
    """A union. None of its members is a union."""

    members: tuple["Shape", ...]


class Custom(NamedTuple):
    """A class with a `StoredAs`."""

    kind: type
    form: "Shape"
    write: Callable[..., object]
    read: Callable[..., object]


Shape: TypeAlias = Scalar | AnyJson | Choice | Items | Tuple | Map | RecordShape | OneOf | Custom


class Shapes(NamedTuple):
    """The shapes of a machine's values."""

    state: RecordShape
    commands: tuple[RecordShape, ...]
    events: tuple[RecordShape, ...]

    @staticmethod
    def of(state: type, commands: object, events: object) -> "Shapes":
        """Raises `DefinitionError` unless each is a record, or a union of records."""
        for union in (commands, events):
            if isinstance(union, tuple | list | set):
                raise DefinitionError(f"commands and events are unions such as A | B: {union!r}")
        (of_state,), *unions = map(_records, shapes_of(state, commands, events))
        return Shapes(of_state, *unions)

    @property
    def command(self) -> Shape:
        return _one_of(self.commands)

    @property
    def event(self) -> Shape:
        return _one_of(self.events)

    @property
    def phases(self) -> tuple[str | int, ...]:
        """The values that the state's `phase` may have."""
        phase = self.state.fields.get("phase")
        return phase.values if isinstance(phase, Choice) else ()


def shapes_of(*annotations: object) -> list[Shape]:
    """The shape of each annotation. Raises `DefinitionError` if a field may not hold one."""
    reader = _AnnotationReader()
    return [reader.shape(annotation, "the type", {}) for annotation in annotations]


def members(shape: Shape) -> tuple[Shape, ...]:
    """The members of a union, or else the shape alone."""
    return shape.members if isinstance(shape, OneOf) else (shape,)


def parts(shape: Shape) -> tuple[Shape, ...]:
    """The shapes directly within a shape."""
    match shape:
        case Items(_, inner) | Custom(_, inner):
            return (inner,)
        case Tuple(several) | OneOf(several):
            return several
        case Map(key, value):
            return key, value
        case RecordShape():
            return tuple(shape.fields.values())
    return ()


def walk(*roots: Shape) -> Iterator[Shape]:
    """`roots` and every shape within them, outermost first. Each record comes once."""
    pending, seen = list(roots), set[type]()
    for shape in pending:
        if isinstance(shape, RecordShape):
            if shape.kind in seen:
                continue
            seen.add(shape.kind)
        yield shape
        pending += parts(shape)


def records_in(*roots: Shape) -> list[RecordShape]:
    """The records among and within `roots`, outermost first."""
    return [shape for shape in walk(*roots) if isinstance(shape, RecordShape)]


class _AnnotationReader:
    """`where` names the field for an error, and `bound` has the parameters of a generic alias."""

    def __init__(self) -> None:
        self._records: dict[type, RecordShape] = {}
        self._entered: list[object] = []

    def shape(self, annotation: object, where: str, bound: Mapping[object, Shape]) -> Shape:
        def inner(part: object) -> Shape:
            return self.shape(part, where, bound)

        origin, arguments = get_origin(annotation), get_args(annotation)
        if annotation is None:
            return Scalar(NoneType)
        if annotation is JsonValue:
            return AnyJson()
        if isinstance(annotation, NewType):
            return inner(annotation.__supertype__)
        if isinstance(annotation, TypeVar) and annotation in bound:
            return bound[annotation]
        # By its name, since before Python 3.12 this class comes from typing_extensions.
        if type(alias := origin or annotation).__name__ == "TypeAliasType":
            return self._alias(alias, [*map(inner, arguments)], where)
        if origin in (Annotated, Final):
            hooks = [each for each in arguments[1:] if isinstance(each, StoredAs)]
            if hooks:
                return _custom(arguments[0], inner(hooks[-1].form), hooks[-1], where)
            return inner(arguments[0])
        if origin in (Union, UnionType):
            return _union([member for part in arguments for member in members(inner(part))])
        if origin is tuple and arguments[1:] == (...,):
            return Items(tuple, inner(arguments[0]))
        if origin is tuple:
            return Tuple(tuple(map(inner, arguments)))
        if origin is frozenset and len(arguments) == 1:
            return Items(frozenset, inner(arguments[0]))
        if origin is FrozenMap and len(arguments) == 2:
            return _map(inner(arguments[0]), inner(arguments[1]), where)
        if origin is Literal and (kind := _type_of_all(arguments)):
            return Choice(kind, arguments)
        if isinstance(annotation, type):
            return self._class(annotation, where)
        raise _refusal(annotation, where)

    def _class(self, kind: type, where: str) -> Shape:
        if kind in _SCALARS:
            return Scalar(kind)
        if issubclass(kind, Enum) and _type_of_all(values := tuple(each.value for each in kind)):
            return Choice(kind, values)
        if not is_record(kind):
            raise _refusal(kind, where)
        if kind not in self._records:
            self._enter(kind, where)
            hints = _hints(kind).items()
            shapes = {name: self.shape(hint, f"{kind.__name__}.{name}", {}) for name, hint in hints}
            omitted = tuple(name for name, hint in hints if _omits_default(hint))
            self._records[kind] = RecordShape(kind, shapes, omitted)
            self._entered.pop()
        return self._records[kind]

    def _alias(self, alias: object, arguments: list[Shape], where: str) -> Shape:
        self._enter(alias, where)
        bound = dict(zip(getattr(alias, "__type_params__", ()), arguments, strict=False))
        shape = self.shape(getattr(alias, "__value__", None), where, bound)
        self._entered.pop()
        return shape

    def _enter(self, named: object, where: str) -> None:
        if named in self._entered:
            raise DefinitionError(f"{where} is recursive, so its nesting has no limit")
        self._entered.append(named)


def _omits_default(annotation: object) -> bool:
    if annotation is OmitDefault or isinstance(annotation, OmitDefault):
        return True
    return any(map(_omits_default, get_args(getattr(annotation, "__value__", annotation))))


def _records(union: Shape) -> tuple[RecordShape, ...]:
    records = tuple(member for member in members(union) if isinstance(member, RecordShape))
    if len(records) < len(members(union)):
        raise DefinitionError(f"a state, a command or an event {_MUST_BE_FROZEN}")
    return records


def _type_of_all(values: tuple[object, ...]) -> type | None:
    kinds = {type(value) for value in values}
    return kinds.pop() if kinds in ({str}, {int}) else None


def _union(given: list[Shape]) -> Shape:
    distinct: list[Shape] = []
    for shape in given:
        if not any(identical(shape, earlier) for earlier in distinct):
            distinct.append(shape)
    if AnyJson() in distinct:  # It has None already, so `JsonValue | None` means the same.
        distinct = [shape for shape in distinct if shape != Scalar(NoneType)]
    return _one_of(tuple(distinct))


def _one_of(distinct: tuple[Shape, ...]) -> Shape:
    return OneOf(distinct) if len(distinct) > 1 else distinct[0]


def _map(key: Shape, value: Shape, where: str) -> Map:
    if not (isinstance(key, Choice) or (isinstance(key, Scalar) and key.kind in _KEYS)):
        raise DefinitionError(f"the keys of {where} must be str, int, UUID, date, Literal or enum")
    return Map(key, value)


def _custom(annotation: object, form: Shape, hook: StoredAs, where: str) -> Custom:
    kind = get_origin(annotation) or annotation
    if not isinstance(kind, type) or kind in (Union, UnionType) or kind.__hash__ is None:
        raise DefinitionError(f"StoredAs needs one immutable, hashable class, and {where} isn't")
    return Custom(kind, form, hook.write, hook.read)


def _hints(kind: type) -> dict[str, object]:
    name = kind.__name__
    if attrs.has(kind):
        is_frozen = attrs.inspect(kind).is_frozen
    else:
        is_frozen = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
    if not is_frozen:
        raise DefinitionError(f"{name} {_MUST_BE_FROZEN}")
    try:
        hints = get_type_hints(kind, include_extras=True)
    except NameError as error:
        raise DefinitionError(f"an annotation of {name} can't be resolved: {error}") from None
    if any(type(hint).__name__ == "InitVar" for hint in hints.values()):
        raise DefinitionError(f"{name} has an InitVar, whose value would not be stored")
    compares_by_identity = not any("__eq__" in vars(base) for base in kind.__mro__[:-1])
    for field in fields(kind):
        if not field.is_compared or compares_by_identity:
            raise DefinitionError(f"{name}.{field.name} must count in comparisons (eq)")
        if not field.is_argument or field.name not in hints:
            raise DefinitionError(f"{name}.{field.name} must be an annotated argument of __init__")
    return {field.name: hints[field.name] for field in fields(kind)}


def _refusal(annotation: object, where: str) -> DefinitionError:
    name = getattr(get_origin(annotation) or annotation, "__name__", "")
    instead = next((use for use, names in _INSTEAD.items() if name in names), _OTHERWISE)
    return DefinitionError(f"{where} holds {annotation!r}: use {instead}")
