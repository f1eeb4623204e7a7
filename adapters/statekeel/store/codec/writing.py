"""From values to the dicts, lists and scalars of their JSON, refusing whatever isn't exact.

Classes are compared exactly. A subclass, a plain string in place of an enum's member, or an `int`
in place of a `float` would read back as something else, and a replay might then take another path.
"""

from collections.abc import Callable, Set
from functools import partial
from math import isfinite
from operator import itemgetter
from types import NoneType
from typing import Final, NoReturn

import attrs

from statekeel.core.frozen import MAX_JSON_DEPTH, FrozenMap, unsorted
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
)
from statekeel.core.values import MAX_INT, differences, fields, identical
from statekeel.store.codec.compiling import Namespace
from statekeel.store.codec.layout import (
    Unfit,
    default_of,
    describe,
    is_plain,
    set_order,
    written_order,
)
from statekeel.store.codec.texts import TEXTS
from statekeel.store.interrupts import is_interrupt

Write = Callable[[object], object]

_JSON_SCALAR: Final = OneOf(tuple(Scalar(kind) for kind in (str, int, float, bool, NoneType)))
_OUT_OF_RANGE: Final[dict[type, str]] = {
    int: f"is past the limit of ±{MAX_INT}",
    float: "must be finite",
    str: "has a lone surrogate",
}


class Writer:
    """Compiles functions that raise `Unfit`. `where` names the field, for the message."""

    def __init__(self, tagged: Set[type], *, omits: bool = False) -> None:
        self.names, self._tagged, self._omits = Namespace(), tagged, omits
        self._records: dict[type, Write] = {}

    def function(self, shape: Shape, where: str) -> Write:
        """The function that writes values of a shape."""
        match shape:
            case Scalar(kind) if kind in TEXTS:
                return partial(_write_text, shape, where)
            case Map(key, value):
                inner = self.function(key, f"a key of {where}"), self.function(value, within(where))
                return partial(_write_map, shape, where, *inner)
            case Custom(_, form):
                return partial(_write_custom, shape, where, self.function(form, where))
            case AnyJson():
                return partial(self.json_function(where), MAX_JSON_DEPTH)
        return self.names.function("value", self.expression(shape, where, "value"))

    def expression(self, shape: Shape, where: str, value: str) -> str:
        """Source text that writes `value`, which is itself source text. It saves a call."""
        bind, refusal = self.names.bind, partial(_refuse, shape, where)
        match shape:
            case Scalar() | Choice() if is_plain(shape):
                written, fits = value, self._test(shape, value)
            case Choice(kind):
                written, fits = f"{value}._value_", f"type({value}) is {bind(kind)}"
            case RecordShape(kind):
                written = f"{bind(self._record(shape))}({value})"
                fits = f"type({value}) is {bind(kind)}"
            case Items(kind, item):
                each = self.names.name()
                written = f"[{self.expression(item, within(where), each)} for {each} in {value}]"
                if kind is frozenset:
                    written = f"sorted({written}, key={bind(set_order)})"
                fits = f"type({value}) is {kind.__name__}"
            case Tuple(items):
                inner = (
                    self.expression(s, within(where), f"{value}[{i}]") for i, s in enumerate(items)
                )
                written = f"[{', '.join(inner)}]"
                fits = f"type({value}) is tuple and len({value}) == {len(items)}"
            case OneOf():
                return self._union(shape, where, value)
            case _:
                return f"{bind(self.function(shape, where))}({value})"
        return f"({written} if {fits} else {bind(refusal)}({value}))"

    def json_function(self, where: str) -> Callable[[int, object], object]:
        """The function that writes a `JsonValue` that may have so many more levels."""
        key = self.function(Scalar(str), f"a key of {where}")
        scalar = self.function(_JSON_SCALAR, f"a value in {where}")

        def write(levels: int, value: object) -> object:
            if type(value) is tuple and levels:
                return [write(levels - 1, item) for item in value]
            if type(value) is FrozenMap and levels:
                return _write_map(AnyJson(), where, key, partial(write, levels - 1), value)
            if type(value) in (tuple, FrozenMap):
                raise Unfit(f"{where} is nested too deeply; the limit is {MAX_JSON_DEPTH} levels")
            if type(value) in (list, dict):
                raise Unfit(f"{where} holds a {type(value).__name__}: use statekeel.core.freeze")
            return scalar(value)

        return write

    def rebuilding(self, kind: type) -> Callable[[object], None] | None:
        """For a class that may alter its arguments, a function that refuses a value it would alter.

        Reading calls the class again, so a converter such as `html.escape` would be applied twice.
        """
        if not runs_own_code(kind):
            return None
        arguments = ((field, f"value.{field.name}") for field in fields(kind))
        rebuild = self.names.function("value", self.names.construction(kind, arguments))

        def check(value: object) -> None:
            try:
                changed = next(differences(value, rebuild(value), kind.__name__), None)
            except Exception as error:
                if is_interrupt(error):
                    raise
                cause = f"raises {type(error).__name__} when it is made again from its own fields"
                raise Unfit(f"{kind.__name__} {cause}") from None
            if changed:
                where = changed[0].partition("{")[0]
                raise Unfit(f"{where} would change when read, as its class converts it again")

        return check

    def _record(self, record: RecordShape) -> Write:
        """The function for a value that is known to be of the record's class."""
        kind, bind = record.kind, self.names.bind
        if kind in self._records:
            return self._records[kind]
        entries = [f"'type': {kind.__name__!r}"] if kind in self._tagged else []
        for field in written_order(kind):
            name, value = field.name, f"value.{field.name}"
            written = self.expression(record.fields[name], f"{kind.__name__}.{name}", value)
            entry = f"{name!r}: {written}"
            if self._omits and name in record.omitted:
                is_default = f"{bind(identical)}({value}, {bind(default_of(field))})"
                entry = f"**({{}} if {is_default} else {{{entry}}})"
            entries.append(entry)
        body = f"{{{', '.join(entries)}}}"
        if rebuilding := self.rebuilding(kind):
            body = f"({body}, {bind(rebuilding)}(value))[0]"
        return self._records.setdefault(kind, self.names.function("value", body))

    def _union(self, union: OneOf, where: str, value: str) -> str:
        tests = [self._test(member, value) for member in union.members if is_plain(member)]
        others = [(each, self._member(each, where)) for each in union.members if not is_plain(each)]
        by_class = {class_of(member): write for member, write in others}

        def otherwise(value: object) -> object:
            for member, write in others:  # Only these take a subclass, as `Path` must.
                if isinstance(member, Custom) and isinstance(value, member.kind):
                    return write(value)
            _refuse(union, where, value)

        bind = self.names.bind
        chosen = f"{bind(by_class)}.get(type({value}), {bind(otherwise)})({value})"
        return f"({value} if {' or '.join(tests)} else {chosen})" if tests else chosen

    def _member(self, member: Shape, where: str) -> Write:
        # The union has chosen by class already, so a record needn't test that again.
        return (
            self._record(member)
            if isinstance(member, RecordShape)
            else self.function(member, where)
        )

    def _test(self, plain: Shape, value: str) -> str:
        assert isinstance(plain, Scalar | Choice)
        if plain.kind is NoneType:
            return f"{value} is None"
        test, bind = f"type({value}) is {plain.kind.__name__}", self.names.bind
        if isinstance(plain, Choice):
            return f"{test} and {value} in {bind(frozenset(plain.values))}"
        if plain.kind is int:
            return f"{test} and {-MAX_INT} <= {value} <= {MAX_INT}"
        if plain.kind is str:
            return f"{test} and ({value}.isascii() or {bind(_is_unicode)}({value}))"
        return f"{test} and {bind(isfinite)}({value})" if plain.kind is float else test


def class_of(shape: Shape) -> type:
    """The class of a shape's values. It is not for a union or a `JsonValue`."""
    assert not isinstance(shape, OneOf | AnyJson)
    return (
        tuple if isinstance(shape, Tuple) else FrozenMap if isinstance(shape, Map) else shape.kind
    )


def runs_own_code(kind: type) -> bool:
    """Whether making a record runs code of its author's that could change what it is given."""
    code = getattr(getattr(kind, "__init__", None), "__code__", None)
    if attrs.has(kind):
        is_generated = code and code.co_filename.startswith("<attrs")
        converts = any(field.converter for field in attrs.fields(kind))
        return not is_generated or converts or hasattr(kind, "__attrs_post_init__")
    is_generated = code and code.co_qualname.startswith("__create_fn__")
    return not is_generated or hasattr(kind, "__post_init__")


def within(where: str) -> str:
    """What a message calls an item of a collection."""
    return f"an item of {where}"


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _refuse(shape: Shape, where: str, value: object) -> NoReturn:
    kind = type(value)
    if Scalar(kind) in members(shape):
        raise Unfit(f"{where} {_OUT_OF_RANGE[kind]}")
    is_expected = any(not isinstance(m, AnyJson) and class_of(m) is kind for m in members(shape))
    found = f"{'another ' * is_expected}{describe(Scalar(kind))}"
    raise Unfit(f"{where} must be {describe(shape)}, not {found}")


def _write_text(shape: Scalar, where: str, value: object) -> str:
    if type(value) is not shape.kind:
        _refuse(shape, where, value)
    try:
        return TEXTS[shape.kind].write(value)
    except Unfit as error:
        raise Unfit(f"{where} {error}") from None


def _write_map(shape: Shape, where: str, key: Write, item: Write, value: object) -> object:
    if type(value) is not FrozenMap:
        _refuse(shape, where, value)
    pairs = sorted([(key(k), item(v)) for k, v in unsorted(value).items()], key=itemgetter(0))
    return {str(name): written for name, written in pairs}


def _write_custom(shape: Custom, where: str, write_form: Write, value: object) -> object:
    if not isinstance(value, shape.kind):
        _refuse(shape, where, value)
    try:
        hash(value)  # A value that holds a list, say, could change while it is in the cache.
        form = shape.write(value)
        survives = identical(shape.read(form), value)
    except Exception as error:
        if is_interrupt(error):
            raise
        cause = f"hashing it, or its StoredAs, raised {type(error).__name__}"
        raise Unfit(f"{where} can't be stored: {cause}") from error
    if not survives:
        raise Unfit(f"{where} doesn't come back from its StoredAs as it went in")
    return write_form(form)
