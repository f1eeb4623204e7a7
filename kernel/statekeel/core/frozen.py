"""Immutable stand-ins for `dict` and for parsed JSON, which Python lacks."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import TYPE_CHECKING, Final, NewType, Protocol, TypeAlias, TypeVar, overload

K = TypeVar("K")
V_co = TypeVar("V_co", covariant=True)
V = TypeVar("V")

MAX_JSON_DEPTH: Final = 100
"""How many arrays and objects of a `JsonValue` may lie inside one another."""


class _Ordered(Protocol):
    def __lt__(self, other: object, /) -> bool: ...


class FrozenMap(Mapping[K, V_co]):
    """An immutable, hashable mapping, made from another mapping or from pairs.

    It iterates in the order of its keys, whatever order they were added in, so a rule that loops
    over one does the same before and after the map is stored.
    """

    __slots__ = ("_entries",)

    def __init__(self, entries: Mapping[K, V_co] | Iterable[tuple[K, V_co]] = ()) -> None:
        self._entries: dict[K, V_co] = dict(entries)

    def __getitem__(self, key: K) -> V_co:
        return self._entries[key]

    def __iter__(self) -> Iterator[K]:
        return iter(sorted(self._entries, key=_order))

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __eq__(self, other: object) -> bool:
        return self._entries == (other._entries if isinstance(other, FrozenMap) else other)

    def __hash__(self) -> int:
        return hash(frozenset(self._entries.items()))

    def __repr__(self) -> str:
        return f"FrozenMap({dict(self)!r})"

    def __or__(self, changes: Mapping[K, V]) -> "FrozenMap[K, V_co | V]":
        """A map with these entries added or replaced."""
        changed: FrozenMap[K, V_co | V] = FrozenMap(self._entries)
        changed._entries.update(changes)
        return changed

    def without(self, *keys: K) -> "FrozenMap[K, V_co]":
        """A map without these keys. One that is absent is ignored."""
        changed = FrozenMap(self._entries)
        for key in keys:
            changed._entries.pop(key, None)
        return changed


def unsorted(frozen: FrozenMap[K, V]) -> Mapping[K, V]:
    """The entries in no fixed order, for a caller that needs none and can't afford the sort."""
    return frozen._entries


def _order(key: object) -> _Ordered:
    # The keys that a field may declare all have an order, which their type `K` can't express.
    return key.value if isinstance(key, Enum) else key  # type: ignore[return-value]


if TYPE_CHECKING:
    JsonValue: TypeAlias = (
        "bool | int | float | str | tuple[JsonValue, ...] | FrozenMap[str, JsonValue] | None"
    )
    """Any JSON, with tuples for arrays and `FrozenMap`s for objects. `freeze` makes one."""
else:
    # A recursive alias can't be resolved from a user's module, so at run time it is only a name.
    JsonValue = NewType("JsonValue", object)


@overload
def freeze(value: Mapping[str, object]) -> FrozenMap[str, JsonValue]: ...
@overload
def freeze(value: object) -> JsonValue: ...
def freeze(value: object) -> JsonValue:
    """The `JsonValue` for dicts, lists and scalars, such as `json.loads` returns.

    Raises `TypeError` for anything that JSON hasn't got, and `ValueError` past 100 levels.
    """
    return _freeze(value, MAX_JSON_DEPTH)


def _freeze(value: object, levels: int) -> JsonValue:
    if value is None or isinstance(value, str | int | float):
        return value
    if not levels:
        raise ValueError(f"JSON is nested too deeply; the limit is {MAX_JSON_DEPTH} levels")
    if isinstance(value, list | tuple):
        return tuple([_freeze(item, levels - 1) for item in value])
    if not isinstance(value, Mapping):
        raise TypeError(f"JSON can't hold a {type(value).__name__}")
    if not all(isinstance(key, str) for key in value):
        raise TypeError("the keys of a JSON object must be text")
    return FrozenMap({key: _freeze(item, levels - 1) for key, item in value.items()})


@overload
def thaw(value: FrozenMap[str, JsonValue]) -> dict[str, object]: ...
@overload
def thaw(value: JsonValue) -> object: ...
def thaw(value: JsonValue) -> object:
    """A new copy of a `JsonValue` made of dicts and lists, for code that expects those."""
    if isinstance(value, tuple):
        return [thaw(item) for item in value]
    if isinstance(value, FrozenMap):
        return {key: thaw(item) for key, item in value.items()}
    return value
