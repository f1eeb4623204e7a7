"""The JSON shapes of a machine's values, read from the very types that the codec decodes."""

from collections.abc import Iterator
from typing import Final, NamedTuple

import msgspec
from msgspec import inspect as shape

from statekeel.core.machine import C, E, Machine, S
from statekeel.store.codec import twins_of

_SCALARS: Final[dict[type, str]] = {
    shape.StrType: "string",
    shape.BoolType: "boolean",
    shape.NoneType: "null",
}


class Shapes(NamedTuple):
    state: shape.Type
    command: shape.Type
    event: shape.Type


def shapes_of(machine: Machine[S, C, E]) -> Shapes:
    kinds = (type(machine.initial), machine.commands, machine.events)
    roots = map(twins_of(machine).annotation, kinds)
    return Shapes(*shape.multi_type_info(list(roots)))


def members(kind: shape.Type) -> tuple[shape.Type, ...]:
    return kind.types if isinstance(kind, shape.UnionType) else (kind,)


def options(kind: shape.Type) -> list[object]:
    """The values of a `Literal` or an enum, in order; none for any other shape."""
    if isinstance(kind, shape.EnumType):
        return sorted(member.value for member in kind.cls)
    return [*sorted(kind.values, key=str)] if isinstance(kind, shape.LiteralType) else []


def records_in(*kinds: shape.Type) -> dict[str, shape.StructType]:
    """Each record under a name of its own, outermost first."""
    found: dict[str, shape.StructType] = {}
    pending = list(kinds)
    for kind in pending:
        if isinstance(kind, shape.StructType):
            if any(kind.cls is known.cls for known in found.values()):
                continue
            name = kind.cls.__name__
            while name in found:  # Two modules may each have a class of this name.
                name += "_"
            found[name] = kind
        pending += _parts(kind)
    return found


def default_of(field: shape.Field) -> object:
    factory = field.default_factory
    return msgspec.to_builtins(factory() if callable(factory) else field.default)


def json_schema(title: str, root: shape.Type) -> dict[str, object]:
    # Not msgspec's own, whose bytes vary with its version, and which strict validators refuse for
    # its OpenAPI keywords.
    records = records_in(root)
    names = {record.cls: name for name, record in records.items()}

    def of(kind: shape.Type) -> dict[str, object]:
        match kind:
            case shape.StructType():
                return {"$ref": f"#/$defs/{names[kind.cls]}"}
            case shape.UnionType():
                return {"anyOf": [of(member) for member in kind.types]}
            case shape.VarTupleType():
                return {"type": "array", "items": of(kind.item_type)}
            case shape.TupleType():
                items, size = [of(item) for item in kind.item_types], len(kind.item_types)
                prefix = {"prefixItems": items} if items else {}
                return {"type": "array", **prefix, "minItems": size, "maxItems": size}
            case shape.IntType():
                return {"type": "integer", "minimum": kind.ge, "maximum": kind.le}
        return {"enum": options(kind)} if options(kind) else {"type": _SCALARS[type(kind)]}

    def define(record: shape.StructType) -> dict[str, object]:
        tag = {"type": {"const": record.tag}} if record.tag else {}
        fields = {
            field.name: of(field.type) | ({} if field.required else {"default": default_of(field)})
            for field in record.fields
        }
        return {
            "type": "object",
            "properties": {**tag, **fields},
            "required": [*tag, *(field.name for field in record.fields if field.required)],
            "additionalProperties": False,
        }

    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        **of(root),
        "$defs": {name: define(record) for name, record in records.items()},
    }


def _parts(kind: shape.Type) -> Iterator[shape.Type]:
    match kind:
        case shape.StructType():
            yield from (field.type for field in kind.fields)
        case shape.UnionType():
            yield from kind.types
        case shape.VarTupleType():
            yield kind.item_type
        case shape.TupleType():
            yield from kind.item_types
