"""Hypothesis strategies for any value that the codec takes."""

from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from functools import cache, partial
from types import NoneType
from typing import Final, TypeVar
from uuid import UUID
from zoneinfo import ZoneInfo, available_timezones

from hypothesis import strategies as st

from statekeel.core import FrozenMap
from statekeel.core.shapes import (
    Choice,
    Custom,
    Items,
    Map,
    OneOf,
    RecordShape,
    Scalar,
    Shape,
    Tuple,
)
from statekeel.core.values import MAX_INT, fields

T = TypeVar("T")
Strategy = st.SearchStrategy[object]

_MAX_ITEMS: Final = 4
# These leave room for a rule's arithmetic, which would otherwise overflow at every turn.
_EARLIEST, _LATEST = datetime(1800, 1, 1), datetime(2200, 1, 1)  # noqa: DTZ001
_LARGEST: Final = 1e15


class Refused:
    """Stands for a value that its class's own validators refused. Its command is skipped."""


def values_of(shape: Shape) -> Strategy:
    """Values of a shape, and `Refused` wherever a class refuses what was drawn for it."""
    match shape:
        case Scalar(kind):
            return _scalars()[kind]
        case Choice(kind, values):
            return st.sampled_from(values).map(kind)
        case OneOf(several):
            any_member = st.one_of([values_of(member) for member in several])
            if Scalar(NoneType) in several:  # So that the rest of the command is still tried.
                return any_member.map(lambda value: None if isinstance(value, Refused) else value)
            return any_member
        case Items(kind, item):
            return st.lists(values_of(item), max_size=_MAX_ITEMS).map(_accepted).map(kind)
        case Tuple(items):
            return st.tuples(*map(values_of, items)).map(partial(_unless_refused, _as_tuple))
        case Map(key, item):
            pairs = st.lists(values_of(Tuple((key, item))), max_size=_MAX_ITEMS)
            return st.builds(FrozenMap, pairs.map(_accepted))
        case RecordShape(kind):
            drawn = {name: values_of(each) for name, each in shape.fields.items()}
            return st.fixed_dictionaries(drawn).map(lambda values: make(kind, values))
        case Custom(_, form, _, read):
            return st.tuples(values_of(form)).map(partial(_unless_refused, read))
    return _json()


def make(kind: type[T], values: Mapping[str, object]) -> T | Refused:
    """A record with these values in its fields."""
    record: type = kind
    keywords = [field.keyword for field in fields(record)]
    given = [values[field.name] for field in fields(record)]
    return _unless_refused(lambda *each: kind(**dict(zip(keywords, each, strict=True))), given)


def _unless_refused(build: Callable[..., T], arguments: Iterable[object]) -> T | Refused:
    if any(isinstance(each, Refused) for each in arguments):
        return Refused()
    try:
        return build(*arguments)
    except Exception:  # Validators may raise anything.
        return Refused()


def _as_tuple(*items: object) -> tuple[object, ...]:
    return items


def _accepted(values: Iterable[object]) -> list[object]:
    return [value for value in values if not isinstance(value, Refused)]


@cache
def _scalars() -> dict[type, Strategy]:
    digits = st.integers(-(10**12), 10**12).map(Decimal)
    decimals = st.builds(Decimal.scaleb, digits, st.integers(-8, 2))
    return {
        int: st.integers(-3, 9) | st.integers(-MAX_INT, MAX_INT),
        str: st.text(max_size=12),
        bool: st.booleans(),
        NoneType: st.none(),
        float: st.floats(-_LARGEST, _LARGEST),
        Decimal: st.sampled_from(["0", "-0", "0.00", "1.0", "1.00"]).map(Decimal) | decimals,
        UUID: st.integers(0, 2**128 - 1).map(lambda number: UUID(int=number)),
        datetime: st.datetimes(_EARLIEST, _LATEST, timezones=st.deferred(_zones)),
        date: st.dates(_EARLIEST.date(), _LATEST.date()),
        timedelta: st.timedeltas(_EARLIEST - _LATEST, _LATEST - _EARLIEST),
        bytes: st.binary(max_size=12),
    }


def _zones() -> st.SearchStrategy[tzinfo]:
    offsets = st.integers(-12 * 4, 14 * 4).map(lambda n: timezone(timedelta(minutes=15 * n)))
    keys = sorted(available_timezones())  # A system may have none.
    return st.just(UTC) | offsets | (st.sampled_from(keys).map(ZoneInfo) if keys else st.nothing())


@cache
def _json() -> Strategy:
    def nested(inner: Strategy) -> Strategy:
        objects = st.dictionaries(st.text(max_size=6), inner, max_size=_MAX_ITEMS)
        return st.lists(inner, max_size=_MAX_ITEMS).map(tuple) | objects.map(FrozenMap)

    leaves = st.one_of([_scalars()[kind] for kind in (NoneType, bool, int, float, str)])
    return st.recursive(leaves, nested, max_leaves=8)
