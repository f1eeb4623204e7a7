"""What writing, reading and the schemas must agree on: tags, defaults and the order of things."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from datetime import date
from types import NoneType
from typing import Final

import msgspec

from statekeel.core import DefinitionError
from statekeel.core.shapes import (
    AnyJson,
    Choice,
    Custom,
    Items,
    Map,
    OneOf,
    RecordShape,
    Scalar,
    Shape,
    Tuple,
    members,
    records_in,
    walk,
)
from statekeel.core.values import NO_DEFAULT, Field, fields

_JSON_TYPES: Final[dict[type, str]] = {
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
}
JSON_SHAPES: Final[dict[type, Shape]] = {
    **{kind: Scalar(kind) for kind in (str, int, float, bool, NoneType)},
    list: Items(tuple, AnyJson()),
    dict: Map(Scalar(str), AnyJson()),
}
"""What a `JsonValue` may be, by the class of its parsed JSON."""


class Unfit(Exception):
    """A value, or some JSON, doesn't fit its shape. The message never quotes the value."""


def json_type(shape: Shape) -> str:
    """Which of JSON's six types a shape is written as. It is not for a union or a `StoredAs`."""
    match shape:
        case Scalar(kind):
            return _JSON_TYPES.get(kind, "string")
        case Choice(_, values):
            return "string" if isinstance(values[0], str) else "number"
        case Items() | Tuple():
            return "array"
    return "object"


def forms(shape: Shape) -> Iterator[Shape]:
    """What may stand in JSON for a shape, once unions and `StoredAs` are seen through."""
    for member in members(shape):
        if isinstance(member, Custom):
            yield from forms(member.form)
        else:
            yield member


def member_of(shape: Shape, json: object) -> Shape:
    """Which of a shape's `forms` some parsed JSON is of, or else the shape itself."""
    if not isinstance(shape, OneOf | Custom | AnyJson):
        return shape
    parsed = JSON_SHAPES[type(json)]
    for form in forms(shape):
        if isinstance(form, AnyJson):
            return parsed
        if isinstance(form, RecordShape) and isinstance(json, dict):
            if "type" in form.fields or json.get("type") in (None, form.kind.__name__):
                return form
        elif json_type(form) == json_type(parsed):
            return form
    return shape


def is_plain(shape: Shape) -> bool:
    """Whether JSON has such values as they are, with nothing to convert."""
    return isinstance(shape, Scalar | Choice) and (shape.kind is str or shape.kind in _JSON_TYPES)


def tagged_in(roots: Iterable[Shape], always: Set[type]) -> frozenset[type]:
    """The classes that carry their name in `type`: `always`, and those that share a union.

    The name only selects among these classes, so stored data can never cause an import. Raises
    `DefinitionError` if JSON couldn't tell the members of some union apart.
    """
    roots, tagged = list(roots), set(always)
    for union in (shape for shape in walk(*roots) if isinstance(shape, OneOf)):
        _check_union(union)
        if len(kinds := [form.kind for form in forms(union) if isinstance(form, RecordShape)]) > 1:
            tagged.update(kinds)
    for record in records_in(*roots):
        if record.kind in tagged and "type" in record.fields:
            name = record.kind.__name__
            raise DefinitionError(f"{name}.type needs another name: JSON uses that one")
    return frozenset(tagged)


def _check_union(union: OneOf) -> None:
    rivals = defaultdict[str, list[Shape]](list)
    for form in forms(union):
        rivals[json_type(form)].append(form)
    for written_as, shapes in rivals.items():
        names = {shape.kind.__name__ for shape in shapes if isinstance(shape, RecordShape)}
        # Such as `Literal["a"] | Literal["b"]`, where it doesn't matter which one was meant.
        simple = (member for member in union.members if isinstance(member, Scalar | Choice))
        plain = [member.kind for member in simple if json_type(member) == written_as]
        overlap_freely = plain in ([str] * len(shapes), [int] * len(shapes))
        if any(isinstance(shape, AnyJson) for shape in shapes):
            cause = "a JsonValue could be any of the others"
        elif len(shapes) in (1, len(names)) or overlap_freely:
            continue
        else:
            cause = f"more than one is written as a JSON {written_as}"
        raise DefinitionError(
            f"JSON can't hold {describe(union)} unambiguously, since {cause}: "
            "keep one, or wrap each in a class of its own"
        )


def describe(shape: Shape) -> str:
    """A short name for a shape, for messages."""
    match shape:
        case OneOf(several):
            return " | ".join(map(describe, several))
        case Choice(kind, values) if is_plain(shape):
            return " | ".join(map(repr, values))
        case Scalar(kind) | Choice(kind) | Items(kind) | RecordShape(kind) | Custom(kind):
            return "None" if kind is NoneType else kind.__name__
        case Tuple(items):
            return f"tuple of {len(items)}"
        case AnyJson():
            return "JsonValue"
    return "FrozenMap"


def default_of(field: Field) -> object:
    """The one value that an absent field stands for, or else `NO_DEFAULT`.

    A factory such as `uuid4` or `date.today` has none, or history would differ on each reading.
    """
    if field.factory is None or field.takes_self:
        return field.default
    first = field.factory()
    # A clock of whole numbers would pass or fail the comparison by luck, so integers aren't tried.
    is_steady = type(first) is int or (first == field.factory() and not isinstance(first, date))
    return first if is_steady else NO_DEFAULT


def check_omitted(*roots: Shape) -> None:
    """Raises `DefinitionError` if a field that is marked `OmitDefault` has no fixed default."""
    for record in records_in(*roots):
        for field in fields(record.kind):
            if field.name in record.omitted and (field.takes_self or is_required(field)):
                name = f"{record.kind.__name__}.{field.name}"
                raise DefinitionError(f"{name} is marked OmitDefault, and needs a fixed default")


def is_required(field: Field) -> bool:
    """Whether a reader refuses JSON that lacks the field."""
    return not field.takes_self and default_of(field) is NO_DEFAULT


def written_order(kind: type) -> list[Field]:
    """A record's fields, with those that have a default of their own last."""

    def has_default(field: Field) -> bool:
        return not field.takes_self if field.factory else field.default is not NO_DEFAULT

    return sorted(fields(kind), key=has_default)


def set_order(item: object) -> tuple[int, float | str | bytes]:
    """The key that orders the JSON items of a set: numbers, then strings, then the rest."""
    if isinstance(item, int | float) and not isinstance(item, bool):
        return 0, item
    return (1, item) if isinstance(item, str) else (2, msgspec.json.encode(item))
