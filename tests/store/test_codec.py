from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import PurePath
from typing import Annotated, Literal, NewType

import pytest
from attrs import field, frozen, make_class, validators
from hypothesis import given
from hypothesis import strategies as st

from statekeel import grade
from statekeel.core import DefinitionError, FrozenMap, JsonValue, StoredAs
from statekeel.store import Codec, InvalidValue
from statekeel.store.codec import json_for
from tests.samples import GOOD, A

CODEC = Codec(grade.MACHINE)
Name = NewType("Name", str)


class Colour(Enum):
    RED = "red"


@frozen
class Circle:
    radius: int = field(validator=validators.ge(0))


@frozen
class Square:
    radius: int


@frozen
class Drawing:
    title: Name = field(default=Name("untitled"), kw_only=True)
    shapes: tuple[Circle | Square, ...]
    _corner: tuple[int, Literal["left", "right"]] | None = None
    colour: Colour = Colour.RED
    main: Circle | Square | None = field(factory=lambda: Square(1))


DRAWING = json_for(Drawing, "drawing")


def test_a_command_is_an_object_that_names_its_class():
    assert CODEC.command.encode(grade.SetCap(5)) == b'{"type":"SetCap","max_failures":5}'
    assert CODEC.command.decode(b'{"max_failures": 5, "type": "SetCap"}') == grade.SetCap(5)


def test_nested_unions_enums_and_defaults_survive():
    drawing = Drawing((Circle(1), Square(1)), (1, "left"), main=Circle(2), title=Name("a"))
    assert DRAWING.decode(DRAWING.encode(drawing)) == drawing
    assert DRAWING.decode(b'{"shapes": []}') == Drawing(())
    with pytest.raises(InvalidValue, match="'radius' must be >= 0"):
        DRAWING.decode(b'{"shapes": [{"type": "Circle", "radius": -1}]}')


@given(st.text(), st.integers(-(2**53) + 1, 2**53 - 1))
def test_any_text_and_exact_integer_survives(text, number):
    command = grade.Fail(number, grade.Source(text, (text,)), "error", text, number)
    assert CODEC.command.decode(CODEC.command.encode(command)) == command


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"type":"SetCap","max_failures":1.0}', "got `float`"),
        ('{"type":"SetCap","max_failures":"1"}', "got `str`"),
        ('{"type":"SetCap","max_failures":true}', "got `bool`"),
        ('{"type":"SetCap","max_failures":null}', "got `null`"),
        ('{"type":"SetCap","max_failures":9007199254740992}', "<= 9007199254740991"),
        ('{"type":"SetCap"}', "missing required field `max_failures`"),
        ('{"type":"Reset","force":true}', "unknown field `force`"),
        ('{"type":"Report","token":1,"source":{"content":"a","x":1}}', r"`x` - at `\$.source"),
        ('{"type":"Release","token":1,"cause":"bored"}', "'bored'"),
        ('{"type":"os.system"}', "'os.system'"),
        ('{"max_failures":1}', "missing required field `type`"),
        ('{"type":"Reset"} x', "trailing"),
        ('{"x":' + "[" * 100_000, "nested too deeply|truncated"),
    ],
    ids=lambda value: value[:40],
)
def test_decoding_never_coerces_or_overlooks(text, complaint):
    with pytest.raises(InvalidValue, match=complaint):
        CODEC.command.decode(text)


@pytest.mark.parametrize(
    "command",
    [
        grade.SetCap(True),
        grade.SetCap(1.0),
        grade.SetCap(2**53),
        grade.SetCap(object()),
        grade.Expire(1, "\ud800", 0),
        grade.Expire(1, b"bytes", 0),
        grade.Report(1, A, list(GOOD), 0),
        grade.Report(1, {"content": "a"}, GOOD, 0),
        grade.RoundCompleted(),
        Circle(1),
    ],
    ids=range(10),
)
def test_a_value_that_would_not_read_back_as_itself_is_not_encoded(command):
    with pytest.raises(InvalidValue):
        CODEC.command.encode(command)


@frozen
class Clash:
    type: str


@pytest.mark.parametrize(
    "kind",
    [
        tuple[int, ...] | tuple[str, ...],
        tuple[int, ...] | tuple[tuple[int, str], ...] | frozenset[int],
        tuple[int | str, ...] | tuple[tuple[int, str], ...],
        int | float,
        str | Decimal,
        str | Colour,
        date | datetime,
        Circle | FrozenMap[str, int],
        Circle | make_class("Circle", {}, frozen=True),
        JsonValue | int,
        str | Annotated[PurePath, StoredAs(str, str, PurePath)],
        Annotated[Fraction, StoredAs(JsonValue, str, Fraction)] | None,
    ],
    ids=range(12),
)
def test_a_union_whose_members_json_cannot_tell_apart_is_refused_up_front(kind):
    with pytest.raises(DefinitionError, match="unambiguously"):
        json_for(kind, "value")


def test_a_class_that_carries_its_name_has_no_field_called_type():
    assert json_for(Clash | None, "value").encode(Clash("a")) == b'{"type":"a"}'
    with pytest.raises(DefinitionError, match=r"Clash\.type"):
        json_for(Clash | Circle, "value")
