"""Each type's JSON form, and that nothing inexact gets past the codec."""

import decimal
import html
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Flag
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Annotated, Literal
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statekeel import rectification
from statekeel.check.strategies import Refused, values_of
from statekeel.core import DefinitionError, FrozenMap, JsonValue, StoredAs, freeze
from statekeel.core.values import identical
from statekeel.store import Codec, InvalidValue, to_json
from statekeel.store.codec import json_for
from statekeel.store.codec.texts import TEXTS
from tests.docs.specs import FOLDER
from tests.every_type import (
    FULL,
    MACHINE,
    Address,
    Change,
    Drop,
    Line,
    Ratio,
    Sample,
    Shelf,
    Side,
    StoredAddress,
    Tier,
)
from tests.porting.oracle import vectors_in

BERLIN = ZoneInfo("Europe/Berlin")
NOON = datetime(2025, 1, 1, 12, tzinfo=UTC)
TWICE = datetime(2024, 10, 27, 2, 30, tzinfo=BERLIN)
SAMPLE = json_for(Sample, "sample")
SAMPLES = values_of(SAMPLE.shape).filter(lambda value: not isinstance(value, Refused))


class Access(Flag):
    READ = 1
    WRITE = 2


def nested(levels):
    return (nested(levels - 1),) if levels else 0


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        (float, 1.0, "1.0"),
        (float, -0.0, "-0.0"),
        (Decimal, Decimal("1.00"), '"1.00"'),
        (Decimal, Decimal("-0"), '"-0"'),
        (Decimal, Decimal("0.0000001"), '"1E-7"'),
        (UUID, UUID(int=10), '"00000000-0000-0000-0000-00000000000a"'),
        (datetime, NOON, '"2025-01-01T12:00:00Z"'),
        (datetime, NOON.replace(microsecond=5000), '"2025-01-01T12:00:00.005000Z"'),
        (datetime, NOON.astimezone(timezone(-timedelta(hours=3.5))), '"2025-01-01T08:30:00-03:30"'),
        (datetime, NOON.astimezone(ZoneInfo("UTC")), '"2025-01-01T12:00:00+00:00[UTC]"'),
        (datetime, TWICE, '"2024-10-27T02:30:00+02:00[Europe/Berlin]"'),
        (datetime, TWICE.replace(fold=1), '"2024-10-27T02:30:00+01:00[Europe/Berlin]"'),
        (datetime, TWICE.replace(month=3, day=31), '"2024-03-31T02:30:00+01:00[Europe/Berlin]"'),
        (datetime, TWICE.replace(year=1), '"0001-10-27T02:30:00+00:53:28[Europe/Berlin]"'),
        (date, date(1, 2, 3), '"0001-02-03"'),
        (timedelta, timedelta(days=1), '"PT86400S"'),
        (timedelta, timedelta(milliseconds=-1500), '"-PT1.5S"'),
        (timedelta, timedelta.max, '"PT86399999999999.999999S"'),
        (timedelta, timedelta.min, '"-PT86399999913600S"'),
        (bytes, b"\xfb\xff", '"+/8="'),
        (frozenset[int | str | None], frozenset({None, "b", 10, "a", 9}), '[9,10,"a","b",null]'),
        (FrozenMap[int, bool], FrozenMap({10: True, -1: False}), '{"-1":false,"10":true}'),
        (FrozenMap[Tier, Side], FrozenMap({Tier.PAID: Side.DEBIT}), '{"1":"debit"}'),
        (FrozenMap[Access, int], FrozenMap({Access.READ | Access.WRITE: 1}), '{"3":1}'),
        (FrozenMap[date, int], FrozenMap({date(2025, 1, 1): 1}), '{"2025-01-01":1}'),
        (JsonValue, freeze({"b": [1, 1.0, True], "a": None}), '{"a":null,"b":[1,1.0,true]}'),
        (JsonValue, nested(100), "[" * 100 + "0" + "]" * 100),
        (Ratio | None, Fraction(1, 3), "[1,3]"),
        (Annotated[Path, StoredAs(str, str, Path)] | int, Path("a/b"), '"a/b"'),
        (StoredAddress, Address(city="Oslo"), '{"city":"Oslo","since":null}'),
        (Literal["a"] | Literal["b"] | tuple[()], "b", '"b"'),
    ],
    ids=range(31),
)
def test_each_type_has_one_form_and_reads_back_as_itself(kind, value, text):
    codec = json_for(kind, "value")
    assert codec.encode(value) == text.encode()
    assert identical(codec.decode(text), value)
    assert type(value) is frozenset or repr(codec.decode(text)) == repr(value)
    assert to_json(value, kind) == json.loads(text)


def test_the_form_of_a_decimal_does_not_follow_the_context():
    with decimal.localcontext(prec=2, capitals=0):
        assert to_json(Decimal("1.2345E+9")) == "1.2345E+9"


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (float, "100000000000000000000", 1e20),
        (JsonValue, "100000000000000000000", 1e20),
        (Decimal, '"0.0000001"', Decimal("1E-7")),
        (UUID, '"00000000-0000-0000-0000-00000000000A"', UUID(int=10)),
        (datetime, '"2025-01-01T12:00:00.000+00:00"', NOON),
        (datetime, '"2025-01-01T12:00:00Z[Europe/Berlin]"', NOON.astimezone(BERLIN)),
        (timedelta, '"P1DT2H3M"', timedelta(days=1, hours=2, minutes=3)),
        (frozenset[int], "[2, 1]", frozenset({1, 2})),
        (Line, '{"net": "2.50"}', Line(Decimal("2.50"))),
        (Sample, "{}", Sample()),
    ],
    ids=range(10),
)
def test_a_reader_takes_other_spellings_that_lose_nothing(kind, text, value):
    assert identical(json_for(kind, "value").decode(text), value)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (float, ["1e999", '"1"', "true"]),
        (Decimal, ["1.5", '"NaN"', '"1_0"', '" 1"', '"1\\n"', '"\u0663"', '"1E+10000"', '""']),
        (UUID, ['"0000000000000000000000000000000a"']),
        (datetime, ['"2025-01-01T12:00:00"', '"2025-01-01T12:00:00.1234567Z"', "0"]),
        (datetime, [f'"2025-01-01T12:00:00Z[{key}]"' for key in ("No/Where", "Europe", "/etc/x")]),
        (date, ['"2025-02-30"', '"20250101"', '"2025-01-01T00:00:00Z"']),
        (timedelta, ['"P1M"', '"P"', '"PT"', '"P1DT"', '"P1000000000D"', "1"]),
        (bytes, ['"aGk"', '"a Gk="', '"-_8="']),
        (frozenset[Decimal], ['["1.0", "1.00"]']),
        (FrozenMap[int, int], ['{"01": 0}', '{"-0": 0}', '{"9007199254740992": 0}', "[]"]),
        (FrozenMap[Side, int], ['{"other": 0}']),
        (FrozenMap[UUID, int], [json.dumps({(key := str(UUID(int=10))): 0, key.upper(): 1})]),
        (JsonValue, ["12345678901234567890", "9" * 400, "[" * 101 + "]" * 101, "[" * 100_000]),
        (Ratio, ["[1, 0]"]),
        (StoredAddress, ["{}"]),
    ],
    ids=range(15),
)
def test_a_reader_refuses_whatever_it_would_have_to_guess_at(kind, texts):
    for text in texts:
        with pytest.raises(InvalidValue):
            json_for(kind, "value").decode(text)


@attrs.frozen
class Escaped:
    text: str = attrs.field(converter=html.escape)


@dataclass(frozen=True)
class Doubled:
    number: int

    def __post_init__(self):
        object.__setattr__(self, "number", self.number * 2)


@attrs.frozen(init=False)
class Cents:
    cents: int

    def __init__(self, euros):
        self.__attrs_init__(euros * 100)


class Subclass(Line):
    pass


@pytest.mark.parametrize(
    ("kind", "value", "complaint"),
    [
        (Side, "debit", "must be Side, not str"),
        (str, Side.DEBIT, "must be str, not Side"),
        (Literal["debit"], Side.DEBIT, "not Side"),
        (Literal[1], True, "not bool"),
        (Literal["a"] | None, "secret", r"must be 'a' \| None, not another str"),
        (int | None, 2**53, "past the limit"),
        (float, 1, "must be float, not int"),
        (float, float("nan"), "finite"),
        (Decimal, Decimal("Infinity"), "finite"),
        (Decimal, Decimal("1E-10000"), "exponent"),
        (date, NOON, "must be date, not datetime"),
        (datetime, NOON.replace(tzinfo=None), "must have a time zone"),
        (datetime, NOON.astimezone(timezone(timedelta(hours=1), "CET")), "astimezone"),
        (datetime, NOON.astimezone(timezone(timedelta(microseconds=1))), "whole seconds"),
        (bytes, bytearray(), "not bytearray"),
        (frozenset[int], {1}, "not set"),
        (tuple[int, int], (1,), "tuple of 2, not another tuple"),
        (FrozenMap[str, int], {"secret": 1}, "must be FrozenMap, not dict"),
        (FrozenMap[str, int], FrozenMap({"secret": 1, 2: 2}), "a key of"),
        (JsonValue, FrozenMap({"secret": []}), "holds a list: use statekeel.core.freeze"),
        (JsonValue, (Decimal(1),), "not Decimal"),
        (JsonValue, FrozenMap({"\ud800": 1}), "lone surrogate"),
        (JsonValue, nested(101), "too deeply"),
        (Line, Subclass(Decimal(1)), "must be Line, not Subclass"),
        (Escaped, Escaped("secret&"), r"Escaped\.text would change when read"),
        (Doubled, Doubled(1), r"Doubled\.number would change"),
        (Cents, Cents(1), r"Cents\.cents would change"),
        (Annotated[Fraction, StoredAs(float, float, Fraction)], Fraction(1, 3), "come back"),
        (StoredAddress, Address(city="secret", since=TWICE.replace(day=1)), "come back"),
        (StoredAddress, Address.model_construct(city=["secret"]), "raised TypeError"),
    ],
    ids=range(30),
)
def test_what_would_not_read_back_as_itself_is_refused_without_being_quoted(kind, value, complaint):
    codec = json_for(attrs.make_class("Box", {"item": attrs.field(type=kind)}, frozen=True), "box")
    box = codec.shape.kind
    for attempt in (codec.encode, lambda new: codec.check(new, box(None))):
        with pytest.raises(InvalidValue, match=complaint) as caught:
            attempt(box(value))
        assert "secret" not in str(caught.value)


def test_a_converter_that_has_nothing_left_to_change_is_fine():
    assert to_json(Escaped("plain")) == {"text": "plain"}


def test_a_time_that_pydantic_parsed_is_taken_at_its_offset():
    parsed = Address(city="", since="2025-01-01T12:00:00+02:00").since
    assert to_json(parsed) == "2025-01-01T12:00:00+02:00"


@pytest.mark.parametrize(("kind", "factory"), [(UUID, uuid4), (date, date.today)])
def test_a_default_that_varies_is_never_made_up_for_stored_data(kind, factory):
    stamped = attrs.make_class(
        "Stamped", {"mark": attrs.field(type=kind, factory=factory)}, frozen=True
    )
    with pytest.raises(InvalidValue, match="missing required field `mark`"):
        json_for(stamped, "event").decode("{}")


def test_an_initial_state_that_cannot_be_written_is_a_fault_of_the_definition():
    with pytest.raises(DefinitionError, match=r"Shelf\.samples must be FrozenMap, not dict"):
        Codec(attrs.evolve(MACHINE, initial=Shelf(samples={})))


@settings(max_examples=60)
@given(SAMPLES, SAMPLES, st.data())
def test_bytes_are_equal_just_when_values_are_identical(first, second, data):
    name = data.draw(st.sampled_from([*SAMPLE.shape.fields]))
    other = replace(first, **{name: getattr(second, name)})
    assert (SAMPLE.encode(first) == SAMPLE.encode(other)) == identical(first, other)
    assert identical(SAMPLE.decode(SAMPLE.encode(first)), first)
    SAMPLE.check(other, first)


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        (tuple[int, ...], (1, 2), (True, 2)),
        (tuple[int, ...], (1, 2), (1, 2, 2**53)),
        (tuple[int, ...], tuple(range(50)), (*range(1, 50), 1.0)),
        (tuple[int, ...] | None, None, [1]),
        (tuple[int, str], (1, "a"), ("a", 1)),
        (frozenset[int], frozenset({1}), frozenset({True})),
        (FrozenMap[int, int], FrozenMap({1: 1}), FrozenMap({True: 1})),
        (FrozenMap[int, int], FrozenMap({1: 1}), FrozenMap({1: 1.0})),
        (JsonValue, (nested(99),), ((nested(99),),)),
        (JsonValue, freeze({"a": [1]}), FrozenMap({"a": (1, 2**53)})),
        (JsonValue, freeze({"a": 1}), FrozenMap({"a": 1, 2: 1})),
        (Escaped, Escaped("a"), Escaped("&")),
        (Sample, FULL, replace(FULL, side="debit")),
    ],
    ids=range(13),
)
def test_checking_a_change_finds_a_bad_part_even_if_it_equals_the_old_one(kind, old, new):
    with pytest.raises(InvalidValue):
        json_for(kind, "state").check(new, old)


def test_checking_finds_a_bad_item_however_the_others_have_moved():
    chance, codec = Random(0), json_for(tuple[int, ...], "state")
    for _ in range(500):
        old = tuple(chance.choices(range(chance.choice((2, 99))), k=chance.randrange(40)))
        new = [*old] if chance.random() < 0.8 else sorted(old)
        for _ in range(chance.randrange(3)):
            at = chance.randint(0, len(new))
            new[at : at + chance.randrange(12)] = [7] * chance.randrange(12)
        codec.check(tuple(new), old)
        new.insert(chance.randint(0, len(new)), True)
        with pytest.raises(InvalidValue, match="not bool"):
            codec.check(tuple(new), old)


def test_checking_a_change_does_not_look_at_what_stayed_or_only_moved():
    seen = []
    counted = Annotated[Fraction, StoredAs(str, lambda n: seen.append(n) or str(n), Fraction)]
    codec = json_for(
        tuple[tuple[counted, ...], FrozenMap[int, counted], frozenset[counted]], "state"
    )
    many, new = tuple(map(Fraction, range(100))), Fraction(1, 2)
    old = (many, FrozenMap(enumerate(many)), frozenset(many))
    codec.check(((*many[1:], new), old[1].without(0) | {7: new}, old[2] | {new}), old)
    assert seen == [new] * 3


def test_every_view_of_a_rectification_has_json():
    files = {path.name: path.read_bytes() for path in (FOLDER / "rectification").iterdir()}
    states = {json.dumps(state) for state, _ in vectors_in(files)}
    views = (rectification.view(Codec(rectification.MACHINE).state.decode(each)) for each in states)
    kinds = {json.loads(json.dumps(to_json(view)))["kind"] for view in views}
    assert kinds >= {"question", "collect_waiting", "card", "unopened"}


def test_any_value_has_json_without_a_machine():
    waiting = rectification.Waiting("scoring", None)
    assert to_json(waiting) == {"work": "scoring", "deadline_ms": None, "kind": "collect_waiting"}
    assert to_json(Drop("a"), Change) == {"type": "Drop", "name": "a"}
    assert to_json({UUID(int=0): [Drop("a"), frozenset({2.0, Decimal(1)})]}) == {
        str(UUID(int=0)): [{"type": "Drop", "name": "a"}, [2.0, "1"]]
    }


@pytest.mark.parametrize("kind", TEXTS, ids=lambda kind: kind.__name__)
def test_mangled_text_is_refused_or_else_reads_as_a_value_that_can_be_written(kind):
    chance, codec, accepted = Random(0), json_for(kind, "value"), 0
    seeds = [TEXTS[kind].example, "2024-10-27T02:30:00+01:00[Europe/Berlin]", "-P1DT2H3M4S", "1E+9"]
    for _ in range(2_000):
        text = list(chance.choice(seeds))
        for _ in range(chance.randint(0, 3)):
            at = chance.randrange(len(text) + 1)
            text[at : at + chance.randint(0, 2)] = chance.choice(
                "0099-+.:=/ZETP\0"
            ) * chance.choice((1, 1, 20))
        with suppress(InvalidValue):
            value = codec.decode(json.dumps("".join(text)))
            accepted += 1
            assert identical(value, TEXTS[kind].read(TEXTS[kind].write(value)))
    assert accepted > 50
