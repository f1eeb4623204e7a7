"""A spec that was saved earlier, and samples of the JSON that its machine could have written."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple, TypeVar

import msgspec
from msgspec import UNSET, field

from statekeel.check.porting.exporting import VERSION
from statekeel.check.porting.schemas import KINDS
from statekeel.inputs import InputError, located, numbered_lines, read_bytes, read_text

T = TypeVar("T")

_MAX_MIB: Final = 64
# For each type: a value that most rules can take, and then some that a narrower type would lack.
_SAMPLES: Final[dict[str | None, tuple[object, ...]]] = {
    "string": ("1", "any text"),
    "integer": (1, 7919),
    "number": (1.0, 0.625),
    "boolean": (True, False),
    "null": (None,),
}


class SavedDefinition(msgspec.Struct):
    """What `machine.json` says of stored data."""

    spec: int
    machine: str
    revision: int
    phases: list[str]
    upcasters: list[int] = []
    renamed_phases: dict[str, str] = {}


class VectorReply(msgspec.Struct):
    events: list[dict[str, object]] = []
    state: dict[str, object] = {}


class VectorStep(msgspec.Struct):
    """A line of `vectors.jsonl`."""

    vector: str
    advance: bool
    command: dict[str, object]
    reply: VectorReply


class Schema(msgspec.Struct, rename="camel"):
    """The keywords that `spec` writes."""

    defs: dict[str, "Schema"] = field(name="$defs", default_factory=dict)
    ref: str | None = field(name="$ref", default=None)
    any_of: list["Schema"] = []
    all_of: list["Schema"] = []
    type: str | None = None
    enum: list[object] = []
    const: str | None = None
    examples: list[object] = []
    default: object = UNSET
    items: "Schema | None" = None
    prefix_items: list["Schema"] = []
    unique_items: bool = False
    properties: dict[str, "Schema"] = {}
    required: list[str] = []
    property_names: "Schema | None" = None
    additional_properties: "Schema | bool" = False


class SavedSpec(NamedTuple):
    definition: SavedDefinition
    schemas: dict[str, Schema]
    steps: list[VectorStep]


def read_spec(folder: Path) -> SavedSpec:
    """Raises `InputError`."""
    definition = _read(folder / "machine.json", SavedDefinition)
    if definition.spec > VERSION:
        raise InputError(f"{folder}: this spec is of version {definition.spec}; upgrade statekeel")
    schemas = {kind: _read(folder / f"{kind}.schema.json", Schema) for kind in KINDS}
    path, steps = str(folder / "vectors.jsonl"), []
    for number, line in numbered_lines(read_bytes(path, _MAX_MIB)):
        with located(path, number):
            steps.append(msgspec.json.decode(line.decode(), type=VectorStep))
    if not steps:
        raise InputError(f"{path}: there are no vectors, so a changed reducer would go unnoticed")
    return SavedSpec(definition, schemas, steps)


def _read(path: Path, kind: type[T]) -> T:
    text = read_text(str(path), _MAX_MIB)
    with located(str(path)):
        return msgspec.json.decode(text, type=kind)


class Sample(NamedTuple):
    """Some JSON that differs from an example at one place, which `path` names."""

    path: str
    json: object
    probe: object = UNSET
    """The value there, if it is an arbitrary one that real data may never have held."""
    omits: bool = False
    """Whether a field that had a default is left out there."""
    in_full: object = UNSET
    """The same JSON with that default written, if the schema gives it."""


class Sampler:
    """Raises `ValueError` or `RecursionError` for a schema that `spec` didn't write."""

    def __init__(self, root: Schema) -> None:
        self._defs, self._root = root.defs, root

    def classes(self) -> dict[object, Schema]:
        """Each command or event, by its `type`."""
        records = map(self._resolved, self._root.any_of or self._root.all_of or [self._root])
        return {record.properties.get("type", record).const: record for record in records}

    def plain(self, schema: Schema) -> object:
        """A simple value that fits."""
        return next(self.samples(schema, UNSET, "")).json

    def samples(self, schema: Schema, example: object, path: str) -> Iterator[Sample]:
        """`example`, or a plain value if it doesn't fit, and then each other kind of value."""
        schema = self._resolved(schema)
        if schema.any_of:
            for member in schema.any_of:
                yield from self.samples(member, example, path)
        elif schema.enum or schema.const:
            values = schema.enum or [schema.const]
            for value in sorted(values, key=lambda value: value != example):
                yield Sample(path, value)
        elif schema.type == "array":
            yield from self._array(schema, example, path)
        elif isinstance(schema.additional_properties, Schema):
            yield from self._map(schema, schema.additional_properties, path)
        elif schema.type == "object":
            yield from self._record(schema, example, path)
        elif schema.type in _SAMPLES:
            first, *others = schema.examples * 2 or _SAMPLES[schema.type]
            yield Sample(path, example if type(example) is type(first) else first)
            yield from (Sample(path, each, probe=each) for each in others)
        else:
            raise ValueError(f"no value has the type {schema.type!r}")

    def _record(self, schema: Schema, example: object, path: str) -> Iterator[Sample]:
        tag = schema.properties.get("type", schema).const
        is_kept = isinstance(example, dict) and (not tag or example.get("type") == tag)
        whole = example if isinstance(example, dict) and is_kept else {}
        whole = {
            name: whole[name] if name in whole else self._usual(each)
            for name, each in schema.properties.items()
        }
        yield Sample(path, whole)
        for name, each in schema.properties.items():
            inner = f"{path}.{name}"
            for sample in self.samples(each, whole[name], inner):
                yield _inside(sample, partial(_with, whole, name))
            if name not in schema.required:
                in_full = UNSET if each.default is UNSET else _with(whole, name, each.default)
                rest = {key: value for key, value in whole.items() if key != name}
                yield Sample(inner, rest, omits=True, in_full=in_full)

    def _usual(self, schema: Schema) -> object:
        return self.plain(schema) if schema.default is UNSET else schema.default

    def _array(self, schema: Schema, example: object, path: str) -> Iterator[Sample]:
        known = example if isinstance(example, list) else []
        if schema.prefix_items or not schema.items:
            is_kept = len(known) == len(schema.prefix_items)
            whole = known if is_kept else [*map(self.plain, schema.prefix_items)]
            yield Sample(path, whole)
            for index, each in enumerate(schema.prefix_items):
                for sample in self.samples(each, whole[index], f"{path}[{index}]"):
                    yield _inside(sample, partial(_with_item, whole, index))
            return
        yield Sample(path, known)
        samples = [*self.samples(schema.items, known[0] if known else UNSET, f"{path}[]")]
        yield from (_inside(sample, lambda item: [item]) for sample in samples)
        if not schema.unique_items:
            twice = [samples[0].json] * 2
            yield Sample(path, twice, probe=twice)

    def _map(self, schema: Schema, item: Schema, path: str) -> Iterator[Sample]:
        keys = [*self.samples(schema.property_names or Schema(type="string"), UNSET, path)]
        yield Sample(path, {})
        yield from (_inside(key, lambda name: {name: self.plain(item)}) for key in keys)
        for sample in self.samples(item, UNSET, f"{path}[]"):
            yield _inside(sample, lambda value: {keys[0].json: value})

    def _resolved(self, schema: Schema) -> Schema:
        name = schema.ref and schema.ref.removeprefix("#/$defs/")
        if name and name not in self._defs:
            raise ValueError(f"nothing defines {schema.ref}")
        return self._defs[name] if name else schema


def _inside(sample: Sample, wrap: Callable[[object], object]) -> Sample:
    in_full = UNSET if sample.in_full is UNSET else wrap(sample.in_full)
    return sample._replace(json=wrap(sample.json), in_full=in_full)


def _with(record: dict[str, object], name: str, value: object) -> object:
    return {**record, name: value}


def _with_item(items: list[object], index: int, value: object) -> object:
    return [*items[:index], value, *items[index + 1 :]]
