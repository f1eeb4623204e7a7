"""For floats, and for the types that are written as text: the values that rules get wrong."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from math import inf, isfinite, nextafter
from typing import Final
from uuid import UUID

from statekeel.store.codec.layout import Unfit
from statekeel.store.codec.texts import TEXTS

_CENT: Final = Decimal("0.01")
_TICKS: Final = (timedelta(microseconds=1), timedelta(hours=1), timedelta(days=1))

# Each is given as its JSON.
_USUAL: Final[dict[type, tuple[object, ...]]] = {
    float: (0.0, -0.0, 1.0, -1.0, 0.1, 0.5, 2.5, 1 / 3),
    Decimal: ("0", "-0", "0.00", "1.0", "1.00", "0.005", "2.675", "-0.01", "1E+3"),
    UUID: (str(UUID(int=0)), str(UUID(int=2**128 - 1))),
    datetime: (
        "1969-12-31T23:59:59.999999Z",
        "2024-02-29T23:30:00-08:00",
        "2024-10-27T02:30:00+02:00[Europe/Berlin]",  # Clocks went back, so this hour came twice.
        "2024-10-27T02:30:00+01:00[Europe/Berlin]",
    ),
    date: ("1969-12-31", "2024-02-29", "2024-12-31", "2025-01-31"),
    timedelta: ("PT0S", "-PT0.000001S", "PT0.5S", "PT86400S", "-PT86400S"),
    bytes: ("", "AA==", "+/8=", "////"),
}
# Where other languages overflow or change their notation. Python's own arithmetic may do so too.
_EXTREME: Final[dict[type, tuple[object, ...]]] = {
    float: (1e-7, 1e20, 1e21, 2.0**53, 5e-324, 1.7976931348623157e308),
    Decimal: ("1E-7", "9007199254740993", "0.1234567890123456789012345678901"),
    datetime: ("0001-01-02T00:00:00Z", "2038-01-19T03:14:08Z", "9999-12-30T00:00:00+05:45"),
    date: ("0001-01-01", "9999-12-31"),
    timedelta: ("PT9007199254.740993S",),
}
KINDS: Final = frozenset(_USUAL)


def edge_values(
    kind: type, near: Collection[object], constants: Collection[object], *, huge: bool
) -> list[object]:
    """JSON for a type's awkward values, and for those at and beside some others.

    `near` has JSON of that type, and `constants` any values that the machine's code names.
    """
    read, write = _conversions(kind)
    centres = [each for each in constants if type(each) is kind]
    if kind is float or kind is Decimal:
        centres += [kind(each) for each in constants if type(each) is int]
    found = [*_USUAL[kind], *(_EXTREME.get(kind, ()) if huge else ())]
    for json in near:
        with suppress(Unfit, TypeError):  # In a union, the old value may be of another member.
            centres.append(read(json))
    for centre in centres:
        with suppress(Unfit, ArithmeticError):
            found += map(write, _around(centre))
    return [each for each in found if not isinstance(each, float) or isfinite(each)]


def further_on(kind: type, json: object, steps: int) -> object:
    """JSON for a value that differs for each number of `steps`."""
    read, write = _conversions(kind)
    with suppress(Unfit, TypeError, ArithmeticError):
        match read(_USUAL[kind][0] if json is None else json):
            case float() | Decimal() as number:
                return write(number + steps)
            case date() | timedelta() as time:
                return write(time + timedelta(days=steps))
            case UUID() as identifier:
                return write(UUID(int=identifier.int ^ steps))
            case bytes() as data:
                return write(data + b"%d" % steps)
    return json


def _conversions(kind: type) -> tuple[Callable[..., object], Callable[..., object]]:
    return (TEXTS[kind].read, TEXTS[kind].write) if kind in TEXTS else (_read_float, float)


def _read_float(json: object) -> float:
    if not isinstance(json, int | float):
        raise Unfit
    return float(json)


def _around(centre: object) -> Iterator[object]:
    yield centre
    match centre:
        case float():
            yield from (nextafter(centre, inf), nextafter(centre, -inf), -centre)
        case Decimal():
            yield from (centre + _CENT, centre - _CENT, -centre, centre * Decimal("1.0"))
        case datetime() | timedelta():
            yield from (centre + sign * tick for tick in _TICKS for sign in (1, -1))
            if isinstance(centre, datetime):  # The same instant, and perhaps on another date.
                yield from map(centre.astimezone, (UTC, timezone(timedelta(hours=14))))
        case date():
            yield from (centre + timedelta(days=days) for days in (1, -1, 31, 366))
        case UUID():
            yield UUID(int=centre.int ^ 1)
        case bytes():
            yield from (centre[:-1], centre + b"\xff")
