"""Exact keys, by which a search knows a state again. `==` would take 1 for True."""

from collections.abc import Callable
from dataclasses import is_dataclass
from types import NoneType
from typing import Final, TypeVar

import msgspec

from statekeel.core.shapes import Choice, Items, OneOf, RecordShape, Scalar, Shape, Tuple, walk
from statekeel.store.codec import Json

T = TypeVar("T")

_encode: Final = msgspec.json.Encoder(enc_hook=hash, order="deterministic").encode


def key_maker(json: Json[T]) -> Callable[[T], bytes]:
    """A function that gives two valid values the same bytes only if they are identical.

    That is what the codec does. But it also checks each value, which takes five times as long as
    writing it, so msgspec alone does the writing if it would lose nothing of such a value.
    """
    is_plain = all(map(_is_plain, walk(json.shape)))
    return msgspec.json.Encoder().encode if is_plain else json.encode


def _is_plain(shape: Shape) -> bool:
    match shape:
        case RecordShape(kind, fields):
            # msgspec leaves out private fields, and may put in what an attrs class has cached.
            has_cache = kind.__dictoffset__ or hasattr(kind, "__getattr__")
            is_public = not any(name.startswith("_") for name in fields)
            return is_public and (is_dataclass(kind) or not has_cache)
        case OneOf(members):  # It doesn't write a record's class, so its fields must tell.
            names = [frozenset(each.fields) for each in members if isinstance(each, RecordShape)]
            return len(set(names)) == len(names)
        case Scalar(kind) | Items(kind):
            return kind in (int, str, bool, NoneType, tuple)
    return isinstance(shape, Choice | Tuple)


class Numbering:
    """Numbers for values that no codec describes, such as memories and canonical forms.

    JSON tells 1 from True, and `==` tells apart what JSON doesn't, such as two classes with the
    same fields.
    """

    def __init__(self) -> None:
        self._values: list[object] = []
        self._numbers: dict[bytes | int, list[int]] = {}

    def number(self, value: object) -> int:
        try:
            digest: bytes | int = _encode(value)
        except (TypeError, UnicodeError):  # Such as a set whose items have no order.
            digest = hash(value)
        numbers = self._numbers.setdefault(digest, [])
        for number in numbers:
            if self._values[number] == value:
                return number
        numbers.append(len(self._values))
        self._values.append(value)
        return numbers[-1]
