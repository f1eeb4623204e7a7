"""Commands beyond a model's small values, made by editing the JSON of ones that are known."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Final, NamedTuple, TypeVar

import msgspec
from msgspec import inspect as shape

from statekeel.check.porting.shapes import members, options, shapes_of
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.values import MAX_INT

T = TypeVar("T")

# Text that languages disagree on: what is blank, how long it is, and what an object has already.
_ODD_TEXT: Final = (
    *("", " ", "\t\n", "\x1c", "\x85", "\xa0", "\u2028", "\u3000", "\ufeff", "\u200b", "\0"),
    *("'", '"', "\\", ",", "$&", "0", "null", "__proto__", "constructor", "e\u0301", "ß", "文"),
)
# These sort differently by code point, by UTF-16 unit, by locale and as numbers.
_ODD_ORDER: Final = ("\uff5e", "\U0001f600", "\uff5e", "\U0001f600", "Z", "a", "é", "10", "9", "_")
_LARGE: Final = (2**31, 2**32, 1_800_000_000_000, 2**52, MAX_INT, -MAX_INT)
_FILLERS: Final = "a\U0001f600"
_MAX_TEXT: Final = 20_000
_SERIES: Final = 70

_decode: Final = msgspec.json.Decoder().decode
_encode: Final = msgspec.json.Encoder().encode


class Slot(NamedTuple):
    """A place in a JSON document, with the shape of what may stand there."""

    holder: dict[str, object] | list[object]
    key: str | int
    path: str
    kind: shape.Type
    value: object

    def put(self, value: object) -> None:
        if isinstance(self.holder, dict):
            self.holder[str(self.key)] = value
        else:
            self.holder[int(self.key)] = value


class Varier:
    """Takes and gives JSON. What it gives has the right shape, but may be nonsense."""

    def __init__(self, machine: Machine[S, C, E], chance: Random) -> None:
        self._shapes, self._chance = shapes_of(machine), chance
        self._limits = _constants(type(machine.initial).__module__)
        self._lengths = [limit for limit in self._limits if 0 < limit <= _MAX_TEXT]
        self._parts_of = lru_cache(64)(self._collect)
        self._parts: dict[object, list[object]] = {}

    def edit(self, command: bytes, state: bytes) -> bytes:
        """`command` with a few changes, which may borrow from it and from `state`."""
        self._parts = self._parts_of(state, command)
        value = _decode(command)
        for _ in range(self._chance.choice((1, 1, 1, 2, 3))):
            self._edit_within(value, self._shapes.command)
        return _encode(value)

    def fields(self, command: bytes) -> list[str]:
        """The paths of the places in `command`. The items of a list share one."""
        return list(dict.fromkeys(slot.path for slot in self._slots(_decode(command))))

    def edges(self, command: bytes, path: str, state: bytes) -> Iterator[bytes]:
        """`command` with each value at `path` that a guard is likely to turn on."""
        self._parts = self._parts_of(state, command)
        value = _decode(command)
        slot = self._chance.choice([each for each in self._slots(value) if each.path == path])
        for edge in [each for kind in members(slot.kind) for each in self._edges(slot.value, kind)]:
            slot.put(edge)
            yield _encode(value)

    def series(self, command: bytes, path: str) -> Iterator[bytes]:
        """`command` again and again, with a new value at `path`, to fill whatever has a cap."""
        value = _decode(command)
        slot = next(each for each in self._slots(value) if each.path == path)
        old, is_text = slot.value, any(isinstance(k, shape.StrType) for k in members(slot.kind))
        for number in range(1, _SERIES) if _is_free(slot.kind) else ():
            if is_text:  # Of the same length, in case it is an id with a format.
                slot.put(f"{str(old or '')[:-2]}{number:02}")
            else:
                slot.put(number + old if isinstance(old, int) else number)
            yield _encode(value)

    def rename(self, commands: Sequence[bytes]) -> list[bytes]:
        """A trace with some field's texts replaced wherever they occur, so that it still fits."""
        values = [_decode(command) for command in commands]
        found = (slot for value in values for slot in self._slots(value))
        texts = [slot for slot in found if isinstance(slot.value, str) and _is_free(slot.kind)]
        path = self._chance.choice(texts).path if texts else None
        names = {
            slot.value: f"{self._chance.choice(_ODD_ORDER)}{slot.value}"
            for slot in texts
            if slot.path == path
        }
        for slot in texts:
            slot.put(names.get(slot.value, slot.value))
        return [_encode(value) for value in values]

    def _slots(self, command: object) -> Iterator[Slot]:
        return slots(command, self._shapes.command)

    def _edges(self, old: object, kind: shape.Type) -> list[object]:
        known = self._some(self._parts.get(_family(kind), ()))
        match kind:
            case shape.IntType():
                bases = [
                    n for n in (0, old, *known, *self._some(self._limits)) if isinstance(n, int)
                ]
                return [*dict.fromkeys(n + by for n in bases for by in (-1, 0, 1)), *_LARGE]
            case shape.StrType():
                lengths = (n + by for n in self._some(self._lengths, 4) for by in (0, 1))
                long = (self._chance.choice(_FILLERS) * length for length in lengths)
                return ["", " ", *self._some(_ODD_TEXT), *known, *long]
            case shape.VarTupleType() if isinstance(old, list):
                return [
                    [],
                    old[1:],
                    old[:-1],
                    old[::-1],
                    old + old[:1],
                    [*old, self._fresh(kind.item_type)],
                ]
            case shape.BoolType():
                return [True, False]
        return options(kind) or [self._fresh(kind)]

    def _some(self, values: Sequence[T], count: int = 8) -> list[T]:
        return self._chance.sample(values, min(len(values), count))

    def _collect(self, state: bytes, command: bytes) -> dict[object, list[object]]:
        parts = defaultdict[object, list[object]](list)
        for json, root in ((state, self._shapes.state), (command, self._shapes.command)):
            for slot in slots(_decode(json), root):
                parts[_family(_member(slot.kind, slot.value))].append(slot.value)
        return parts

    def _edit_within(self, value: object, kind: shape.Type) -> None:
        if found := list(slots(value, kind)):
            slot = self._chance.choice(found)
            slot.put(self._other(slot.value, slot.kind))

    def _other(self, value: object, kind: shape.Type) -> object:
        chance, own = self._chance, _member(kind, value)
        if own is kind or chance.random() < 0.7:
            if isinstance(own, shape.IntType) and isinstance(value, int):
                return self._integer(value)
            if isinstance(own, shape.StrType) and isinstance(value, str):
                return self._text(value)
            if isinstance(own, shape.VarTupleType) and isinstance(value, list):
                return self._array(value, own.item_type)
        return self._fresh(kind)

    def _fresh(self, kind: shape.Type) -> object:
        chance = self._chance
        kind = chance.choice(members(kind))
        if (known := self._parts.get(_family(kind))) and chance.random() < 0.5:
            return _copy(chance.choice(known))
        match kind:
            case shape.StructType():
                tag = {"type": kind.tag} if kind.tag else {}
                wanted = (f for f in kind.fields if f.required or chance.random() < 0.5)
                return {**tag, **{field.name: self._fresh(field.type) for field in wanted}}
            case shape.VarTupleType():
                return [self._fresh(kind.item_type) for _ in range(chance.randrange(3))]
            case shape.TupleType():
                return [self._fresh(item) for item in kind.item_types]
            case shape.IntType():
                return self._integer(1)
            case shape.StrType():
                return self._text("x")
            case shape.BoolType():
                return chance.random() < 0.5
        return chance.choice(options(kind) or [None])

    def _integer(self, old: int) -> int:
        chance = self._chance
        known = chance.choice(self._parts.get(shape.IntType) or [old])
        near = (old, old, known, known, 0, 2, chance.choice(self._limits), chance.choice(_LARGE))
        anywhere = (chance.randrange(101), chance.randrange(2 ** chance.randrange(1, 54)))
        base = chance.choice((*near, *anywhere))
        assert isinstance(base, int)
        return max(-MAX_INT, min(base + chance.randint(-1, 1), MAX_INT))

    def _text(self, old: str) -> object:
        chance = self._chance
        if chance.random() < 0.05:
            return chance.choice(_FILLERS) * (chance.choice(self._lengths) + chance.randint(0, 1))
        odd, first = chance.choice(_ODD_TEXT), chance.choice(_ODD_ORDER)
        known = chance.choice(self._parts.get(shape.StrType) or [old])
        return chance.choice((known, known, odd, odd, first, first + old, old + odd, old.upper()))

    def _array(self, items: list[object], kind: shape.Type) -> list[object]:
        chance, roll = self._chance, self._chance.random()
        if not items or roll < 0.15:
            items.insert(chance.randint(0, len(items)), self._fresh(kind))
        elif roll < 0.35:
            del items[chance.randrange(len(items))]
        elif roll < 0.45:
            chance.shuffle(items)
        elif roll < 0.5:
            items.clear()
        else:
            for _ in range(chance.choice((1, 1, 2, 4))):
                twin = _copy(chance.choice(items))
                if isinstance(twin, dict | list):
                    self._edit_within(twin, kind)
                elif roll < 0.9:
                    twin = self._other(twin, kind)
                items.insert(chance.randint(0, len(items)), twin)
        return items


def slots(value: object, kind: shape.Type, path: str = "") -> Iterator[Slot]:
    """Every place within `value`."""
    kind = _member(kind, value)
    if isinstance(value, dict) and isinstance(kind, shape.StructType):
        given = (each for each in kind.fields if each.name in value)
        inner = [Slot(value, f.name, f"{path}.{f.name}", f.type, value[f.name]) for f in given]
    elif isinstance(value, list) and isinstance(kind, shape.VarTupleType):
        inner = [Slot(value, i, f"{path}[]", kind.item_type, item) for i, item in enumerate(value)]
    elif isinstance(value, list) and isinstance(kind, shape.TupleType):
        inner = [
            Slot(value, i, f"{path}[{i}]", each, value[i]) for i, each in enumerate(kind.item_types)
        ]
    else:
        return
    for slot in inner:
        yield slot
        if isinstance(slot.value, dict | list):
            yield from slots(slot.value, slot.kind, slot.path)


def _member(kind: shape.Type, value: object) -> shape.Type:
    """The member of a union that `value` is of."""
    if not isinstance(kind, shape.UnionType):
        return kind
    for member in kind.types:
        match member, value:
            case shape.StructType(), dict() if member.tag in (None, value.get("type")):
                return member
            case (shape.VarTupleType() | shape.TupleType(), list()) | (shape.StrType(), str()):
                return member
            case shape.IntType(), int() if not isinstance(value, bool):
                return member
    return kind


def _family(kind: shape.Type) -> object:
    """What values must share for one to stand in for another."""
    if isinstance(kind, shape.StructType):
        return kind.cls
    return type(kind) if isinstance(kind, shape.IntType | shape.StrType) else id(kind)


def _is_free(kind: shape.Type) -> bool:
    return any(isinstance(member, shape.IntType | shape.StrType) for member in members(kind))


def _copy(value: object) -> object:
    return _decode(_encode(value))


def _constants(module: str) -> list[int]:
    """The integers that a machine's package names, since its limits are likely among them."""
    package = module.rpartition(".")[0] or module
    modules = [each for name, each in sys.modules.items() if f"{name}.".startswith(f"{package}.")]
    named = {value for each in modules for value in vars(each).values() if type(value) is int}
    return sorted(named | {100})
