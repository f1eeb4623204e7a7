"""From JSON to values, in two steps.

msgspec parses the JSON and checks its structure. It would overlook the unknown fields of users'
classes, and can't tell a union of them apart, so it parses each record into a `Struct` with the
same fields. Compiled functions then make the users' own values from those.
"""

import re
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from functools import partial, reduce
from operator import or_
from types import GenericAlias
from typing import Annotated, Any, Final, Literal

import msgspec

from statekeel.core.frozen import MAX_JSON_DEPTH, FrozenMap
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
    parts,
)
from statekeel.core.values import MAX_INT, fields
from statekeel.store.codec.compiling import Namespace
from statekeel.store.codec.layout import (
    Unfit,
    default_of,
    describe,
    forms,
    is_plain,
    is_required,
    json_type,
)
from statekeel.store.codec.texts import TEXTS
from statekeel.store.codec.writing import within

Read = Callable[..., object]

INTEGER_KEY: Final = "0|-?[1-9][0-9]{0,15}"

_EXACT_INT: Final = Annotated[int, msgspec.Meta(ge=-MAX_INT, le=MAX_INT)]


class DecoderCompiler:
    """Compiles functions that raise `Unfit`, or whatever a user's class does."""

    def __init__(self, tagged: Set[type]) -> None:
        self._names, self._tagged = Namespace(), tagged
        self._records: dict[type, tuple[type, Read]] = {}

    def parsed_as(self, shape: Shape) -> object:
        """The annotation that msgspec is given for a shape."""
        match shape:
            case Scalar() | Choice():
                return _leaf_annotation(shape)
            case Items(_, item):
                return GenericAlias(tuple, (self.parsed_as(item), ...))
            case Tuple(items):
                return GenericAlias(tuple, tuple(map(self.parsed_as, items)))
            case Map(_, item):
                return GenericAlias(dict, (str, self.parsed_as(item)))
            case RecordShape():
                return self._record(shape)[0]
            case OneOf(several):
                return reduce(or_, map(self.parsed_as, several))
            case Custom(_, form):
                return self.parsed_as(form)
        return Any

    def function(self, shape: Shape, where: str) -> Read:
        """The function that makes a value from what msgspec parsed. `where` names the field."""
        match shape:
            case RecordShape():
                return self._record(shape)[1]
            case Scalar(kind) if kind in TEXTS:
                return partial(_read_text, kind, where)
            case Map(key, item):
                return partial(_read_map, key, where, self.function(item, within(where)))
            case AnyJson():
                return partial(_read_json, where, MAX_JSON_DEPTH)
        return self._names.function("parsed", self._expression(shape, where, "parsed"))

    def _expression(self, shape: Shape, where: str, parsed: str) -> str:
        bind = self._names.bind
        if _is_parsed_whole(shape):
            return parsed
        match shape:
            case Items(kind, item):
                each = self._names.name()
                items = f"[{self._expression(item, within(where), each)} for {each} in {parsed}]"
                return f"{'tuple' if kind is tuple else bind(partial(_read_set, where))}({items})"
            case Tuple(items):
                inner = (
                    self._expression(s, within(where), f"{parsed}[{i}]")
                    for i, s in enumerate(items)
                )
                return f"({', '.join(inner)},)"
            case OneOf(several):
                by_class = {
                    self._parsed_class(form): self.function(member, where)
                    for member in several
                    for form in forms(member)
                }
                return f"{bind(by_class)}[type({parsed})]({parsed})"
            case Custom(_, form, _, read):
                return f"{bind(read)}({self._expression(form, where, parsed)})"
        return f"{bind(self.function(shape, where))}({parsed})"

    def _parsed_class(self, form: Shape) -> type:
        match form:
            case RecordShape():
                return self._record(form)[0]
            case Scalar(kind) | Choice(kind):
                return str if kind in TEXTS else kind
        return tuple if json_type(form) == "array" else dict

    def _record(self, record: RecordShape) -> tuple[type, Read]:
        kind, bind = record.kind, self._names.bind
        if kind in self._records:
            return self._records[kind]
        declared, arguments = [], []
        for field in fields(kind):
            shape, parsed = record.fields[field.name], f"parsed.{field.name}"
            made = self._expression(shape, f"{kind.__name__}.{field.name}", parsed)
            absent: object = msgspec.NODEFAULT
            if not is_required(field):
                # For a `takes_self` default this is `attrs.NOTHING`, which makes attrs compute it.
                absent, default = msgspec.UNSET, default_of(field)
                made = f"{bind(default)} if {parsed} is {bind(absent)} else {made}"
            declared.append((field.name, self.parsed_as(shape), absent))
            arguments.append((field, made))
        struct = msgspec.defstruct(
            kind.__name__,
            declared,
            tag=kind in self._tagged,
            kw_only=True,
            forbid_unknown_fields=True,
        )
        read = self._names.function("parsed", self._names.construction(kind, arguments))
        return self._records.setdefault(kind, (struct, read))


def _leaf_annotation(shape: Scalar | Choice) -> object:
    if isinstance(shape, Choice):
        return Literal.__getitem__(shape.values) if is_plain(shape) else shape.kind
    return _EXACT_INT if shape.kind is int else str if shape.kind in TEXTS else shape.kind


def _is_parsed_whole(shape: Shape) -> bool:
    """Whether what msgspec gives is the value itself."""
    if isinstance(shape, OneOf | Tuple) or (isinstance(shape, Items) and shape.kind is tuple):
        return all(map(_is_parsed_whole, parts(shape)))
    return is_plain(shape) or isinstance(shape, Choice)


def _read_text(kind: type, where: str, text: str) -> object:
    try:
        return TEXTS[kind].read(text)
    except Unfit as error:
        raise Unfit(f"{where} {error}") from None


def _read_set(where: str, items: list[object]) -> frozenset[object]:
    if len(distinct := frozenset(items)) < len(items):
        raise Unfit(f"{where} is a set, and has an item twice")
    return distinct


def _read_map(key: Shape, where: str, item: Read, parsed: Mapping[str, object]) -> object:
    entries = FrozenMap({_read_key(key, where, k): item(v) for k, v in parsed.items()})
    if len(entries) < len(parsed):
        raise Unfit(f"{where} has a key twice")
    return entries


def _read_key(shape: Shape, where: str, text: str) -> object:
    assert isinstance(shape, Scalar | Choice)
    if shape.kind in TEXTS:
        return _read_text(shape.kind, f"a key of {where}", text)
    is_integer = json_type(shape) == "number"
    if not is_integer or (re.fullmatch(INTEGER_KEY, text) and abs(int(text)) <= MAX_INT):
        key = int(text) if is_integer else text
        if isinstance(shape, Scalar):
            return key
        with suppress(msgspec.ValidationError):
            return msgspec.convert(key, _leaf_annotation(shape))
    raise Unfit(f"a key of {where} must be {describe(shape)}")


def _read_json(where: str, levels: int, parsed: object) -> object:
    if isinstance(parsed, list | dict) and not levels:
        raise Unfit(f"{where} is nested too deeply; the limit is {MAX_JSON_DEPTH} levels")
    if isinstance(parsed, list):
        return tuple([_read_json(where, levels - 1, item) for item in parsed])
    if isinstance(parsed, dict):
        return FrozenMap({k: _read_json(where, levels - 1, v) for k, v in parsed.items()})
    if isinstance(parsed, int) and abs(parsed) > MAX_INT:
        # JavaScript writes the float 1e20 with all its zeros. Any other long integer is refused.
        if abs(parsed) < 1e21 and Decimal(repr(float(parsed))) == parsed:
            return float(parsed)
        raise Unfit(f"{where} has an integer past the limit of ±{MAX_INT}")
    return parsed
