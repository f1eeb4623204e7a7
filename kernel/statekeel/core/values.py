"""Looking inside a machine's values, whether their classes are made by attrs or by dataclasses.

A frozen class of either kind is called a *record*.
"""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import Final, NamedTuple

import attrs

from statekeel.core.frozen import FrozenMap

MAX_INT: Final = 2**53 - 1
"""The largest integer that JavaScript holds exactly."""

NO_DEFAULT: Final = attrs.NOTHING
ABSENT: Final = object()
"""In a difference, what a map has at a key that it lacks."""


class Field(NamedTuple):
    """A field of a record, as its class declares it."""

    name: str
    keyword: str
    """What `__init__` calls it. attrs drops a leading underscore."""
    default: object
    factory: Callable[..., object] | None
    takes_self: bool
    """Whether `factory` computes the default from the other fields."""
    is_argument: bool
    is_keyword_only: bool
    is_compared: bool


def is_record(kind: type) -> bool:
    """Whether attrs or dataclasses made this class."""
    return attrs.has(kind) or hasattr(kind, "__dataclass_fields__")


def fields(kind: type) -> tuple[Field, ...]:
    """The fields of a record's class, in order; none for any other class."""
    return _fields(kind)


@lru_cache(1024)
def _fields(kind: type) -> tuple[Field, ...]:
    if attrs.has(kind):
        return tuple(map(_attrs_field, attrs.fields(kind)))
    return tuple(_dataclass_fields(kind)) if is_record(kind) else ()


def _attrs_field(field: "attrs.Attribute[object]") -> Field:
    factory = getattr(field.default, "factory", None)
    default = NO_DEFAULT if factory else field.default
    takes_self = getattr(field.default, "takes_self", False)
    flags = field.init, bool(field.kw_only), bool(field.eq)
    return Field(field.name, field.alias or field.name, default, factory, takes_self, *flags)


def _dataclass_fields(kind: type) -> Iterator[Field]:
    import dataclasses  # It is slow to import, and by now the class's author has done so.

    for field in dataclasses.fields(kind):
        default = NO_DEFAULT if field.default is dataclasses.MISSING else field.default
        factory = None if field.default_factory is dataclasses.MISSING else field.default_factory
        flags = field.init, field.kw_only is True, field.compare
        yield Field(field.name, field.name, default, factory, False, *flags)


def identical(first: object, second: object) -> bool:
    """Whether two values are the same in every way that a rule could notice.

    `==` is weaker: it takes `1` for `True`, `1.0` for `1.00`, `0.0` for `-0.0`, and an instant in
    one zone for the same instant in another.
    """
    return next(differences(first, second), None) is None


def differences(old: object, new: object, path: str = "") -> Iterator[tuple[str, object, object]]:
    """Each innermost place where two values aren't `identical`, with what each has there.

    A path looks like `orders[0].prices{EUR}`. Only what is in braces, a map's key, is users' data.
    """
    kind: type = type(old)
    if old is new:
        return
    if kind is not type(new):
        yield path, old, new
    elif is_record(kind):
        for name in (field.name for field in fields(kind)):
            inner = f"{path}.{name}" if path else name
            yield from differences(getattr(old, name), getattr(new, name), inner)
    elif isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        for index, (was, now) in enumerate(zip(old, new, strict=True)):
            yield from differences(was, now, f"{path}[{index}]")
    elif isinstance(old, FrozenMap) and isinstance(new, FrozenMap) and _one_class(*old, *new):
        for key in old | new:
            was, now = old.get(key, ABSENT), new.get(key, ABSENT)
            yield from differences(was, now, f"{path}{{{key}}}")
    elif not _alike(old, new):
        yield path, old, new


def _one_class(*keys: object) -> bool:
    return len(set(map(type, keys))) <= 1


def _alike(old: object, new: object) -> bool:
    """For two values of one class that `differences` can't take apart."""
    if isinstance(old, datetime) and isinstance(new, datetime):
        return _moment(old) == _moment(new)
    if isinstance(old, float | Decimal):
        return str(old) == str(new)
    if old != new or isinstance(old, FrozenMap):
        return False
    if isinstance(old, frozenset) and isinstance(new, frozenset):
        equal_to = {item: item for item in new}
        return all(identical(item, equal_to[item]) for item in old)
    # Other classes decide their own equality, but what is equal within them must be identical.
    theirs: Mapping[str, object] = getattr(new, "__dict__", {})
    ours: Mapping[str, object] = getattr(old, "__dict__", {})
    shared = ((ours[name], theirs[name]) for name in ours.keys() & theirs.keys())
    return all(was != now or identical(was, now) for was, now in shared)


def _moment(time: datetime) -> tuple[str, object]:
    return time.isoformat(), getattr(time.tzinfo, "key", None)
