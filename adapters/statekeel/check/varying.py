"""Commands beyond a model's small values, made by editing the JSON of ones that are known.

A shape needs a case in `_edges`, for the values that a guard is likely to turn on, and in `_fresh`.
One that holds other values needs a case in `slots` too.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from itertools import count
from random import Random
from typing import Final, NamedTuple, TypeVar

import msgspec

from statekeel.check.edge_values import KINDS, edge_values, further_on
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import (
    AnyJson,
    Choice,
    Items,
    Map,
    RecordShape,
    Scalar,
    Shape,
    Tuple,
)
from statekeel.core.values import MAX_INT
from statekeel.store import Codec
from statekeel.store.codec.layout import JSON_SHAPES, forms, is_required, member_of, written_order

T = TypeVar("T")

# Text that languages disagree on: what is blank, how long it is, and what an object has already.
_ODD_TEXT: Final = (
    *("", " ", "\t\n", "\x1c", "\x85", "\xa0", "\u2028", "\u3000", "\ufeff", "\u200b", "\0"),
    *("'", '"', "\\", ",", "$&", "0", "null", "__proto__", "constructor", "e\u0301", "ß", "文"),
)
# These sort differently by code point, by UTF-16 unit, by locale and as numbers.
_ODD_ORDER: Final = ("\uff5e", "\U0001f600", "\uff5e", "\U0001f600", "Z", "a", "é", "10", "9", "_")
_HUGE: Final = (2**31, 2**32, 1_800_000_000_000, 2**52, MAX_INT, -MAX_INT)
_LARGE: Final = (1_000, 65_536, -1_000)
_FILLERS: Final = "a\U0001f600"
_MAX_TEXT: Final = 20_000
_MAX_ITEMS: Final = 100

_INT, _STR = Scalar(int), Scalar(str)

_decode: Final = msgspec.json.Decoder().decode
_encode: Final = msgspec.json.Encoder().encode


class Slot(NamedTuple):
    """A place in a JSON document, with the shape of what may stand there."""

    holder: dict[str, object] | list[object]
    key: str | int
    path: str
    kind: Shape
    value: object
    record: RecordShape | None = None
    """The record of which this is a field."""

    def put(self, value: object) -> None:
        if isinstance(self.holder, dict):
            self.holder[str(self.key)] = value
        else:
            self.holder[int(self.key)] = value


class Varier:
    """Takes and gives JSON. What it gives has the right shape, but may be nonsense.

    `constants` are the numbers and texts that the machine's code names, since its limits and
    special cases are among them. `huge` allows the integers at which other languages overflow.
    Without it only a time is ever huge, since a loop over a huge count would never end.
    """

    def __init__(
        self,
        machine: Machine[S, C, E],
        constants: Collection[object],
        chance: Random,
        *,
        huge: bool,
    ) -> None:
        self._state, self._command = machine.shapes.state, machine.shapes.command
        json = Codec(machine).command
        self._tagged, self._defaults = json.tagged, cache(json.defaults)
        self._chance, self._huge = chance, huge
        self._constants = sorted((each for each in constants if type(each) in KINDS), key=repr)
        numbers = {each for each in constants if type(each) is int and abs(each) < MAX_INT}
        self._limits = sorted(numbers | {100})
        self._words = sorted(each for each in constants if type(each) is str and len(each) < 30)
        self._lengths = [limit for limit in self._limits if 0 < limit <= _MAX_TEXT]
        self._large = _HUGE if huge else _LARGE
        self._parts_in = lru_cache(256)(self._collect)
        self._parts: dict[object, list[object]] = {}

    def edit(self, command: bytes, state: bytes) -> bytes:
        """`command` with a few changes, which may borrow from it and from `state`."""
        self._parts = self._parts_of(state, command)
        value = _decode(command)
        for _ in range(self._chance.choice((1, 1, 1, 2, 3))):
            self._edit_within(value, self._command)
        return _encode(value)

    def invent(self) -> bytes:
        """A command of any class, made from nothing but its types."""
        return _encode(self._fresh(self._command))

    def defaulted(self, command: bytes) -> bytes:
        """`command` with most fields at their defaults, such as the limits in real use."""
        value = _decode(command)
        for slot in list(self._slots(value)):
            defaults = self._defaults(slot.record) if slot.record else {}
            if slot.key in defaults and self._chance.random() < 0.7:
                slot.put(defaults[str(slot.key)])
        return _encode(value)

    def switched(self, command: bytes) -> Iterator[bytes]:
        """`command` with each other value of each flag and choice that isn't in a list."""
        value = _decode(command)
        for slot in [each for each in self._slots(value) if "[" not in each.path]:
            for kind in _members(slot.kind):
                if isinstance(kind, Choice) or kind == Scalar(bool):
                    for other in (e for e in self._edges(slot.value, kind) if e != slot.value):
                        slot.put(other)
                        yield _encode(value)
            slot.put(slot.value)

    def shifted(self, command: bytes, by: int, only: int | None = None) -> list[bytes]:
        """`command` with one integer moved by about `by`: any, or one whose value is `only`."""
        value = _decode(command)
        numbers = [
            s for s in self._slots(value) if type(s.value) is int and only in (None, s.value)
        ]
        if only is None and abs(by) > max(_LARGE) and not self._huge:
            numbers = [slot for slot in numbers if slot.path.endswith("_ms")]
        varied = []
        for slot in self._some(numbers, 1):
            assert isinstance(slot.value, int)
            for near in (by - 1, by, by + 1):
                slot.put(slot.value + near)
                varied.append(_encode(value))
        return varied

    def tied(self, command: bytes) -> bytes:
        """`command` with the items of most lists made alike, which shows how ties are broken.

        A list keeps its length. Its items are the same, or the same but for a name or number.
        """
        value, chance = _decode(command), self._chance
        for slot in list(self._slots(value)):
            items, kind = slot.value, member_of(slot.kind, slot.value)
            if isinstance(kind, Items) and isinstance(items, list) and items[1:]:
                first = [chance.choice(items)]
                distinct = self._stretched(first, kind, len(items))
                slot.put(chance.choice((items, first * len(items), distinct, distinct)))
        json = _encode(value)
        return self.rename([json])[0] if chance.random() < 0.5 else json

    def fields(self, command: bytes) -> list[str]:
        """The paths of the places in `command`. The items of a list share one."""
        return list(dict.fromkeys(slot.path for slot in self._slots(_decode(command))))

    def edges(self, command: bytes, path: str, state: bytes) -> Iterator[bytes]:
        """`command` with each value at `path` that a guard is likely to turn on."""
        self._parts = self._parts_of(state, command)
        value = _decode(command)
        slot = self._chance.choice([each for each in self._slots(value) if each.path == path])
        edges = [each for kind in _members(slot.kind) for each in self._edges(slot.value, kind)]
        if slot.record and slot.key in (defaults := self._defaults(slot.record)):
            edges.append(defaults[str(slot.key)])  # Such as a policy of the size that users have.
        if path.endswith("_ms") and isinstance(slot.value, int) and not self._huge:
            edges += _HUGE[:3]
        for edge in edges:
            slot.put(edge)
            yield _encode(value)

    def series(self, command: bytes, path: str) -> Iterator[bytes]:
        """`command` without end, with a new value at `path`, to fill whatever has a cap."""
        value = _decode(command)
        slot = next(each for each in self._slots(value) if each.path == path)
        for number in count(1) if _is_free(slot.kind) else ():
            slot.put(_numbered(slot, number))
            yield _encode(value)

    def cross(self, command: bytes, other: bytes) -> bytes:
        """`command` with some fields from `other`. Two bad ones show which guard comes first."""
        value, theirs = _decode(command), {s.path: s.value for s in self._slots(_decode(other))}
        fields = (slot for slot in self._slots(value) if "[" not in slot.path)
        differing = [slot for slot in fields if theirs.get(slot.path, slot.value) != slot.value]
        for slot in self._some(differing, self._chance.randint(1, 2)):
            slot.put(theirs[slot.path])
        return _encode(value)

    def plainer(self, command: bytes) -> Iterator[bytes]:
        """`command` with each of its values made simpler in turn."""
        value = _decode(command)
        for slot in list(self._slots(value)):
            for plainer in _plainer_values(slot):
                slot.put(plainer)
                yield _encode(value)
            slot.put(slot.value)

    def rename(self, commands: Sequence[bytes]) -> list[bytes]:
        """A trace with some field's texts replaced wherever they occur, so that it still fits."""
        values = [_decode(command) for command in commands]
        found = (slot for value in values for slot in self._slots(value))
        texts = [slot for slot in found if isinstance(slot.value, str) and _STR in forms(slot.kind)]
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
        return slots(command, self._command)

    def _edges(self, old: object, kind: Shape) -> list[object]:
        known = self._some(self._parts.get(_family(kind), ()))
        match kind:
            case Scalar() if kind == _INT:
                bases = [
                    n for n in (0, old, *known, *self._some(self._limits)) if isinstance(n, int)
                ]
                return [*dict.fromkeys(n + by for n in bases for by in (-1, 0, 1)), *self._large]
            case Scalar() if kind == _STR:
                lengths = (n + by for n in self._some(self._lengths, 4) for by in (0, 1))
                long = (self._chance.choice(_FILLERS) * length for length in lengths)
                return ["", " ", *self._some(_ODD_TEXT), *self._some(self._words), *known, *long]
            case Items() if isinstance(old, list):
                shorter, fresh = (old[:0], old[1:], old[:-1]), self._fresh(kind.item)
                repeating = (old + old[:1], old + old[-1:], old[:1] * len(old))
                longer = (self._stretched(old or [fresh], kind, n) for n in self._sizes())
                return [*shorter, old[::-1], *repeating, [*old, fresh], *longer]
            case Scalar() if kind.kind is bool:
                return [True, False]
            case Scalar() if kind.kind in KINDS:
                return self._near(kind.kind, [old, *known[:2]])
            case Map() if isinstance(old, dict):
                fewer = [_without(old, key) for key in self._some([*old], 2)]
                return [{}, *fewer, *(old | self._entry(kind) for _ in range(4))]
            case Choice():
                return [*sorted(kind.values)]
        return [self._fresh(kind)]

    def _near(self, kind: type, jsons: Collection[object]) -> list[object]:
        named = [each for each in self._constants if type(each) is kind]
        constants = [*self._some(named, 4), *self._some(self._limits, 2)]
        return edge_values(kind, jsons, constants, huge=self._huge)

    def _entry(self, kind: Map) -> dict[str, object]:
        return {str(self._fresh(kind.key)): self._fresh(kind.value)}

    def _sizes(self) -> list[int]:
        limits = self._some([limit for limit in self._lengths if limit <= _MAX_ITEMS], 2)
        return [limit + by for limit in limits for by in (0, 1)]

    def _stretched(self, items: list[object], kind: Items, size: int) -> list[object]:
        """`items`, and then copies of the last, made distinct: a record by its first field."""
        stretched = items[:size]
        for number in range(len(stretched), size):
            holder = [_copy(items[-1])]
            free = [slot for slot in slots(holder, kind) if _is_free(slot.kind)]
            for slot in free[:1] if isinstance(items[-1], dict) else free:
                slot.put(_numbered(slot, number))
            stretched += holder
        return stretched

    def _some(self, values: Sequence[T], count: int = 8) -> list[T]:
        return self._chance.sample(values, min(len(values), count))

    def _parts_of(self, state: bytes, command: bytes) -> dict[object, list[object]]:
        first, second = self._parts_in(state, True), self._parts_in(command, False)
        return first | {family: first.get(family, []) + each for family, each in second.items()}

    def _collect(self, json: bytes, is_state: bool) -> dict[object, list[object]]:
        parts = defaultdict[object, list[object]](list)
        for slot in slots(_decode(json), self._state if is_state else self._command):
            parts[_family(member_of(slot.kind, slot.value))].append(slot.value)
        return parts

    def _edit_within(self, value: object, kind: Shape) -> None:
        if found := list(slots(value, kind)):
            slot = self._chance.choice(found)
            slot.put(self._other(slot.value, slot.kind))

    def _other(self, value: object, kind: Shape) -> object:
        chance, own = self._chance, member_of(kind, value)
        if own is kind or chance.random() < 0.7:
            if own == _INT and isinstance(value, int):
                return self._integer(value)
            if own == _STR and isinstance(value, str):
                return self._text(value)
            if isinstance(own, Items) and isinstance(value, list):
                return self._array(value, own.item)
            if isinstance(own, Map) or _is_stepped(own):
                return chance.choice(self._edges(value, own))
        return self._fresh(kind)

    def _fresh(self, kind: Shape) -> object:
        chance = self._chance
        kind = chance.choice(_members(kind))
        if (known := self._parts.get(_family(kind))) and chance.random() < 0.5:
            return _copy(chance.choice(known))
        match kind:
            case RecordShape():
                tag = {"type": kind.kind.__name__} if kind.kind in self._tagged else {}
                wanted = (
                    f for f in written_order(kind.kind) if is_required(f) or chance.random() < 0.5
                )
                return {**tag, **{f.name: self._fresh(kind.fields[f.name]) for f in wanted}}
            case Items():
                return [self._fresh(kind.item) for _ in range(chance.randrange(3))]
            case Tuple():
                return [self._fresh(item) for item in kind.items]
            case Scalar() if kind == _INT:
                return self._integer(1)
            case Scalar() if kind == _STR:
                return self._text("x")
            case Scalar() if kind.kind is bool:
                return chance.random() < 0.5
            case Scalar() if kind.kind in KINDS:
                return chance.choice(self._near(kind.kind, ()))
            case Map():
                return self._entry(kind) if chance.random() < 0.7 else {}
        return chance.choice(sorted(kind.values) if isinstance(kind, Choice) else [None])

    def _integer(self, old: int) -> int:
        chance = self._chance
        known = chance.choice(self._parts.get(int) or [old])
        limit, large = chance.choice(self._limits), chance.choice(self._large)
        bits = chance.randrange(1, 54 if self._huge else 17)
        anywhere = (chance.randrange(101), chance.randrange(2**bits))
        base = chance.choice((old, old, known, known, 0, 2, limit, large, *anywhere))
        assert isinstance(base, int)
        return max(-MAX_INT, min(base + chance.randint(-1, 1), MAX_INT))

    def _text(self, old: str) -> object:
        chance = self._chance
        if chance.random() < 0.05:
            return chance.choice(_FILLERS) * (chance.choice(self._lengths) + chance.randint(0, 1))
        odd, first = chance.choice(_ODD_TEXT), chance.choice(_ODD_ORDER)
        known = chance.choice(self._parts.get(str) or [old])
        return chance.choice((known, known, odd, odd, first, first + old, old + odd, old.upper()))

    def _array(self, items: list[object], kind: Shape) -> list[object]:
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
                copy = _copy(chance.choice(items))
                if isinstance(copy, dict | list):
                    self._edit_within(copy, kind)
                elif roll < 0.9:
                    copy = self._other(copy, kind)
                items.insert(chance.randint(0, len(items)), copy)
        return items


def slots(value: object, kind: Shape, path: str = "") -> Iterator[Slot]:
    """Every place within `value`."""
    match (kind := member_of(kind, value)), value:
        case RecordShape(_, shapes) as record, dict():
            inner = [
                Slot(value, k, f"{path}.{k}", shapes[k], v, record)
                for k, v in value.items()
                if k in shapes
            ]
        case Map(_, AnyJson() as item), dict():  # Each of a tool's arguments has its own rules.
            inner = [Slot(value, key, f"{path}.{key}", item, each) for key, each in value.items()]
        case Map(_, item), dict():
            inner = [Slot(value, key, f"{path}[]", item, each) for key, each in value.items()]
        case Items(_, item), list():
            inner = [Slot(value, i, f"{path}[]", item, each) for i, each in enumerate(value)]
        case Tuple(items), list():
            inner = [Slot(value, i, f"{path}[{i}]", each, value[i]) for i, each in enumerate(items)]
        case _:
            return
    for slot in inner:
        yield slot
        if isinstance(slot.value, dict | list):
            yield from slots(slot.value, slot.kind, slot.path)


def _members(kind: Shape) -> list[Shape]:
    found = [*forms(kind)]
    return [*JSON_SHAPES.values()] if isinstance(found[0], AnyJson) else found


def _family(kind: Shape) -> object:
    """What values must share for one to stand in for another."""
    return kind.kind if isinstance(kind, RecordShape | Scalar) else id(kind)


def _is_stepped(kind: Shape) -> bool:
    return isinstance(kind, Scalar) and kind.kind in KINDS


def _is_free(kind: Shape) -> bool:
    return any(form in (_INT, _STR) or _is_stepped(form) for form in forms(kind))


def _without(entries: dict[str, object], key: str) -> dict[str, object]:
    return {name: value for name, value in entries.items() if name != key}


def _copy(value: object) -> object:
    return _decode(_encode(value))


def _numbered(slot: Slot, number: int) -> object:
    """The value that is `number` further on in a series."""
    if _STR in forms(slot.kind):
        # It keeps its length, in case it is an id with a format.
        return f"{str(slot.value or '')[:-4]}{number:04}"
    for form in forms(slot.kind):
        if isinstance(form, Scalar) and form.kind in KINDS:
            return further_on(form.kind, slot.value, number)
    return number + slot.value if isinstance(slot.value, int) else number


def _plainer_values(slot: Slot) -> list[object]:
    match value := slot.value:
        case list():
            return [value[:index] + value[index + 1 :] for index in range(len(value))]
        case dict() if not isinstance(member_of(slot.kind, value), RecordShape):
            return [_without(value, key) for key in value]
        case float() if value not in (0, 1):
            return [0.0, 1.0]
        case str() if len(value) > 12 or not value.isascii():
            return ["x", value[: len(value) // 2]]
        case int() if abs(value) > 1:
            return [plain for plain in (0, 1, -1, 100) if abs(plain) < abs(value)]
    return []
