"""The types that a field may have, and the kernel's own immutable ones."""

import collections
import copy
import dataclasses
import pickle
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Annotated, Any, Final, Literal, NewType, TypeVar
from zoneinfo import ZoneInfo

import attrs
import pytest
from typing_extensions import TypeAliasType

from statekeel.core import (
    DefinitionError,
    FrozenMap,
    JsonValue,
    OmitDefault,
    StoredAs,
    freeze,
    thaw,
)
from statekeel.core.frozen import unsorted
from statekeel.core.shapes import Shapes, parts, records_in, shapes_of
from statekeel.core.values import ABSENT, differences, fields, identical
from tests.every_type import FULL, MACHINE, Address, Drop, Line, Put, Sample, Shelf

T = TypeVar("T")
NOON = datetime(2025, 1, 1, 12, tzinfo=UTC)
TWICE = datetime(2024, 10, 27, 2, 30, tzinfo=ZoneInfo("Europe/Berlin"))


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


def dataclass(*declared, **options):
    return dataclasses.make_dataclass("Made", declared, **{"frozen": True} | options)


def test_a_map_iterates_in_the_order_of_its_keys_however_it_was_built():
    assert [*FrozenMap({"b": 1}) | {"a": 2}] == ["a", "b"]
    assert unsorted(FrozenMap({"b": 1}) | {"a": 2}) == {"a": 2, "b": 1}
    assert [*FrozenMap([(10, 0), (9, 0)])] == [9, 10]
    assert [*FrozenMap(dict.fromkeys(Colour))] == [Colour.BLUE, Colour.RED]
    assert repr(FrozenMap({"b": 1, "a": 2})) == "FrozenMap({'a': 2, 'b': 1})"


def test_a_map_is_a_value_that_nothing_changes():
    source = {"a": 1, "b": 2}
    frozen = FrozenMap(source)
    source.clear()
    assert (frozen | {"a": 3}, frozen.without("a", "z")) == ({"a": 3, "b": 2}, {"b": 2})
    assert (frozen, len(frozen), "a" in frozen, 1 in frozen) == ({"a": 1, "b": 2}, 2, True, False)
    assert len({frozen, FrozenMap({"b": 2, "a": 1}), copy.deepcopy(frozen)}) == 1
    assert pickle.loads(pickle.dumps(frozen)) == frozen
    with pytest.raises(TypeError):
        frozen["a"] = 0


def test_json_is_frozen_all_the_way_down_and_thaws_to_what_it_was():
    parsed = {"a": [1, 1.0, True, None, {"b": []}]}
    assert identical(freeze(parsed), FrozenMap({"a": (1, 1.0, True, None, FrozenMap({"b": ()}))}))
    assert repr(thaw(freeze(parsed))) == repr(parsed)


def test_freezing_refuses_what_json_has_not_got():
    for value, complaint in (([{1}], "can't hold a set"), ({1: 2}, "must be text")):
        with pytest.raises(TypeError, match=complaint):
            freeze(value)
    nested = 0
    for level in range(100):
        nested = [nested] if level % 2 else {"a": nested}
    assert thaw(freeze(nested)) == nested
    with pytest.raises(ValueError, match="limit is 100 levels"):
        freeze([nested])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (1, True),
        (0.0, -0.0),
        (Decimal("1.0"), Decimal("1.00")),
        (NOON, NOON.astimezone(timezone(timedelta(hours=1)))),
        (NOON, NOON.astimezone(ZoneInfo("Europe/London"))),
        (TWICE, TWICE.replace(fold=1)),
        (frozenset({1}), frozenset({True})),
        (FrozenMap({1: 0}), FrozenMap({True: 0})),
        (FrozenMap({1: (0.0,)}), FrozenMap({1: (-0.0,)})),
        (Line(Decimal("1")), Line(Decimal("1.0"))),
        (Address(city="", since=NOON), Address(city="", since=NOON.astimezone(TWICE.tzinfo))),
    ],
    ids=range(11),
)
def test_values_may_be_equal_and_yet_not_identical(first, second):
    assert first == second
    assert not identical(first, second)
    assert identical(first, pickle.loads(pickle.dumps(first)))


def test_differences_are_found_at_their_innermost_places():
    old = Shelf(samples=FrozenMap({"a": FULL, "b": Sample()}))
    changed = dataclasses.replace(FULL, count=2, stock=FULL.stock | {9: (Decimal(0), True)})
    assert [*differences(old, Shelf(samples=FrozenMap({"a": changed})))] == [
        ("samples{a}.count", 1, 2),
        ("samples{a}.stock{9}[1]", False, True),
        ("samples{b}", Sample(), ABSENT),
    ]
    assert [*differences((1,), (1, 2))] == [("", (1,), (1, 2))]


@pytest.mark.parametrize(
    ("spelling", "meaning"),
    [
        (TypeAliasType("Id", int), int),
        (TypeAliasType("Pair", tuple[T, T], type_params=(T,))[str], tuple[str, str]),
        (TypeAliasType("Maybe", int | None) | str | int, int | None | str),
        (Annotated[tuple[Annotated[int, {}], ...], "note"], tuple[int, ...]),
        (Final[NewType("Id", int)], int),
        (JsonValue | None, JsonValue),
        (tuple[None], tuple[type(None)]),
    ],
    ids=range(7),
)
def test_other_spellings_of_a_type_mean_the_same(spelling, meaning):
    assert identical(*shapes_of(spelling, meaning))


def test_a_machine_s_shapes_reach_every_record_once():
    shapes = MACHINE.shapes
    kinds = [each.kind for each in records_in(shapes.state, shapes.command, shapes.event)]
    assert kinds == [Shelf, Put, Drop, Sample, Line]
    assert (shapes.phases, parts(shapes.command)) == (("open",), shapes.commands)
    assert len({shapes, Shapes.of(Shelf, Put | Drop, Put | Drop)}) == 1
    assert fields(int) == ()


def test_a_record_may_be_made_at_run_time_around_another():
    wrapper = attrs.make_class("Wrapper", {"inner": attrs.field(type=Put | Drop)}, frozen=True)
    assert len(records_in(*shapes_of(dataclass(("wrapper", wrapper))))) == 6


@pytest.mark.parametrize(
    ("kind", "complaint"),
    [
        (list[int], r"Made\.value holds list\[int\]: use tuple\[T, \.\.\.\]"),
        (Sequence[int], "use tuple"),
        (set[int], "use frozenset"),
        (dict[str, int], r"use statekeel\.core\.FrozenMap"),
        (Mapping[str, int], "FrozenMap"),
        (FrozenMap, r"FrozenMap\[K, V\]"),
        (Any, "JsonValue"),
        (Address, "StoredAs"),
        (collections.namedtuple("Pair", "a b"), "StoredAs"),
        (T, "StoredAs"),
        (Literal["a", 1], "a type that the manual lists"),
        (FrozenMap[Decimal, int], r"keys of Made\.value must be"),
        (FrozenMap[tuple[int, int], int], "keys of"),
        (Annotated[list[int], StoredAs(tuple[int, ...], tuple, list)], "immutable, hashable"),
        (Annotated[PurePath | None, StoredAs(str, str, PurePath)], "needs one"),
        (dataclass(("a", int), frozen=False), "or a frozen dataclass"),
        (dataclass(("a", int), eq=False), "comparisons"),
        (dataclass(("a", int, dataclasses.field(compare=False))), "comparisons"),
        (dataclass(("a", int, dataclasses.field(init=False))), "argument of __init__"),
        (dataclass(("a", dataclasses.InitVar[int])), "InitVar"),
        (dataclass(("a", "Elsewhere")), "can't be resolved: name 'Elsewhere'"),
    ],
    ids=range(21),
)
def test_a_type_that_cannot_be_stored_is_refused_with_what_to_use(kind, complaint):
    with pytest.raises(DefinitionError, match=complaint):
        shapes_of(dataclass(("value", kind)))


def test_a_field_s_default_may_be_marked_as_omitted_inside_an_alias():
    marked = TypeAliasType("marked", Annotated[int, OmitDefault])

    @attrs.frozen
    class Event:
        old: int = 0
        new: marked = 0

    (shape,) = shapes_of(Event)
    assert set(shape.omitted) == {"new"}
