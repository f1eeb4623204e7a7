"""JSON Schemas for a machine's values, made from the very shapes that the codec works from."""

from collections.abc import Callable, Collection
from typing import Final, Generic

from statekeel.core.machine import C, E, Machine, S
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
    records_in,
)
from statekeel.core.values import MAX_INT
from statekeel.store import Codec
from statekeel.store.codec.layout import JSON_SHAPES, is_required, json_type, written_order
from statekeel.store.codec.reading import INTEGER_KEY
from statekeel.store.codec.texts import TEXTS

Schema = dict[str, object]

KINDS: Final = ("state", "command", "event")
_ANY_JSON: Final = [shape for kind, shape in JSON_SHAPES.items() if kind is not int]


def schemas(machine: Machine[S, C, E]) -> dict[str, Schema]:
    """A schema that stands alone for each of `KINDS`."""
    roots = (machine.shapes.state, machine.shapes.command, machine.shapes.event)
    return {
        kind: _Document(Codec(machine), root).schema(f"{machine.name} {kind}")
        for kind, root in zip(KINDS, roots, strict=True)
    }


def names_of(
    records: list[RecordShape], taken: Collection[str] = (), spell: Callable[[str], str] = str
) -> dict[type, str]:
    """A different name for each record, though two modules may each have a class of one name."""
    names: dict[type, str] = {}
    for record in records:
        name = spell(record.kind.__name__)
        while name in taken or name in names.values():
            name += "_"
        names[record.kind] = name
    return names


class _Document(Generic[S, C, E]):
    # msgspec's own schemas won't do: their bytes vary with its version, and strict validators
    # refuse their OpenAPI keywords.
    def __init__(self, codec: Codec[S, C, E], root: Shape) -> None:
        self._json, self._root, self._records = codec.state, root, records_in(root)
        self._names = names_of(self._records)

    def schema(self, title: str) -> Schema:
        root = self._of(self._root)
        return {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": title,
            # Some generators of code fail on a `$ref` at the root.
            **(root if isinstance(self._root, OneOf) else {"allOf": [root]}),
            "$defs": {self._names[record.kind]: self._define(record) for record in self._records},
        }

    def _of(self, shape: Shape) -> Schema:
        match shape:
            case RecordShape(kind):
                return {"$ref": f"#/$defs/{self._names[kind]}"}
            case OneOf(several):
                return {"anyOf": [self._of(member) for member in several]}
            case Items(kind, item):
                unique = {"uniqueItems": True} if kind is frozenset else {}
                return {"type": "array", "items": self._of(item), **unique}
            case Tuple(items):
                size = {"minItems": len(items), "maxItems": len(items)}
                return {"type": "array", **(self._places(items) if items else {}), **size}
            case Map(key, item):
                names = {} if key == Scalar(str) else {"propertyNames": self._key(key)}
                return {"type": "object", **names, "additionalProperties": self._of(item)}
            case Custom(_, form):
                return self._of(form)
            case Choice(_, values):
                return {"enum": sorted(values)}
            case Scalar(kind) if kind is int:
                return {"type": "integer", "minimum": -MAX_INT, "maximum": MAX_INT}
            case Scalar(kind) if kind in TEXTS:
                text = TEXTS[kind]
                return {
                    "type": "string",
                    "pattern": f"^{text.pattern}$",
                    "examples": [text.example],
                }
            case AnyJson():
                return {"anyOf": [{"type": json_type(each)} for each in _ANY_JSON]}
        return {"type": json_type(shape)}

    def _places(self, items: tuple[Shape, ...]) -> Schema:
        # `items` adds nothing for a validator. It is for tools that don't know `prefixItems`.
        distinct = [each for index, each in enumerate(items) if each not in items[:index]]
        either = self._of(OneOf(tuple(distinct)) if distinct[1:] else items[0])
        return {"prefixItems": [self._of(item) for item in items], "items": either}

    def _key(self, shape: Shape) -> Schema:
        if isinstance(shape, Choice):
            return {"enum": [str(value) for value in sorted(shape.values)]}
        if shape == Scalar(int):
            return {"type": "string", "pattern": f"^(?:{INTEGER_KEY})$", "examples": ["1"]}
        return self._of(shape)

    def _define(self, record: RecordShape) -> Schema:
        kind, defaults = record.kind, self._json.defaults(record)
        properties: Schema = {"type": {"const": kind.__name__}} if kind in self._json.tagged else {}
        required = [*properties]
        for field in written_order(kind):
            default = {"default": defaults[field.name]} if field.name in defaults else {}
            properties[field.name] = self._of(record.fields[field.name]) | default
            if is_required(field):
                required.append(field.name)
        return {
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": False,
        }
