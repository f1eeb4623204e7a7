"""The types that are written as JSON strings, each with its one exact form.

A reader also takes the other common spellings that lose nothing, such as an upper-case UUID.
"""

import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Final, NamedTuple
from uuid import UUID

from statekeel.store.codec.layout import Unfit

MAX_EXPONENT: Final = 9_999
"""Of a decimal. Without a limit, twelve bytes of input could stand for a billion digits."""

_DATE: Final = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_FRACTION: Final = r"(?:\.[0-9]{1,6})?"
_OFFSET: Final = "(?:Z|[+-][0-9]{2}:[0-5][0-9](?::[0-5][0-9])?)"
_ZONE: Final = r"[A-Za-z0-9_+/-]{1,64}"
_DURATION: Final = (
    "(-?)P(?=.)(?:([0-9]{1,10})D)?"
    f"(?:T(?=.)(?:([0-9]{{1,11}})H)?(?:([0-9]{{1,13}})M)?(?:([0-9]{{1,14}}{_FRACTION})S)?)?"
)


class Text(NamedTuple):
    """`write` raises `Unfit`. `parse` is given only text that matches `pattern`."""

    write: Callable[..., str]
    parse: Callable[[str], object]
    pattern: str
    name: str
    example: str

    def read(self, text: str) -> object:
        """Raises `Unfit`."""
        try:
            if re.fullmatch(self.pattern, text):
                return self.parse(text)
        except (ValueError, ArithmeticError):
            pass
        raise Unfit(f'must be a valid {self.name}, such as "{self.example}"')


def _checked(number: Decimal) -> Decimal:
    if not number.is_finite():
        raise Unfit("must be finite")
    if abs(number.adjusted()) > MAX_EXPONENT:
        raise Unfit(f"has an exponent past the limit of {MAX_EXPONENT}")
    return number


def _write_datetime(time: datetime) -> str:
    zone, offset = time.tzinfo, time.utcoffset()
    if zone is None or offset is None:
        raise Unfit("must have a time zone, such as datetime.UTC")
    if offset.microseconds:
        raise Unfit("must have an offset of whole seconds")
    text = time.isoformat()
    if zone.utcoffset(None) is not None and not hasattr(zone, "key"):
        # A rule could print a name such as CET, and the offset alone wouldn't bring it back.
        if re.fullmatch("(UTC)?([+-][0-9:]+)?", time.tzname() or ""):
            return text if offset else f"{text.removesuffix('+00:00')}Z"
    else:
        from zoneinfo import ZoneInfo  # Few machines need it, and it is slow to import.

        if type(zone) is ZoneInfo and re.fullmatch(_ZONE, zone.key or ""):
            return f"{text}[{zone.key}]"
    raise Unfit("must be in a ZoneInfo zone or at a bare offset: call .astimezone(datetime.UTC)")


def _parse_datetime(text: str) -> datetime:
    stamp, _, key = text.removesuffix("]").partition("[")
    time = datetime.fromisoformat(stamp)
    if not key:
        return time
    from zoneinfo import ZoneInfo

    try:
        zone = ZoneInfo(key)
    except (KeyError, OSError):
        raise Unfit("names a time zone that this system doesn't know; tzdata has them") from None
    # When clocks go back an hour comes twice, and the offset says which was meant.
    for fold in (0, 1):
        if (local := time.replace(tzinfo=zone, fold=fold)).utcoffset() == time.utcoffset():
            return local
    return time.astimezone(zone)  # The zone's rules have changed since. The instant stands.


def _write_timedelta(span: timedelta) -> str:
    seconds, micros = divmod(abs(span // timedelta(microseconds=1)), 1_000_000)
    fraction = f".{micros:06}".rstrip("0") if micros else ""
    return f"{'-' if span.days < 0 else ''}PT{seconds}{fraction}S"


def _parse_timedelta(text: str) -> timedelta:
    match = re.fullmatch(_DURATION, text)
    assert match
    sign, days, hours, minutes, seconds = match.groups("0")
    whole, _, fraction = seconds.partition(".")
    total = ((int(days) * 24 + int(hours)) * 60 + int(minutes)) * 60 + int(whole)
    micros = total * 1_000_000 + int(fraction.ljust(6, "0"))
    return timedelta(microseconds=-micros if sign else micros)


TEXTS: Final[dict[type, Text]] = {
    Decimal: Text(
        lambda number: str(_checked(number)).upper(),  # The case of "E" follows the context.
        lambda text: _checked(Decimal(text)),
        r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?",
        "decimal",
        "12.50",
    ),
    UUID: Text(
        str,
        UUID,
        "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
        "UUID",
        "f81d4fae-7dec-41d0-a765-00a0c91e6bf6",
    ),
    datetime: Text(
        _write_datetime,
        _parse_datetime,
        rf"{_DATE}T(?:[01][0-9]|2[0-3]):[0-9]{{2}}:[0-9]{{2}}{_FRACTION}{_OFFSET}(?:\[{_ZONE}\])?",
        "time with an offset",
        "2025-01-31T09:30:00Z",
    ),
    date: Text(date.isoformat, date.fromisoformat, _DATE, "date", "2025-01-31"),
    timedelta: Text(_write_timedelta, _parse_timedelta, _DURATION, "duration", "PT90.5S"),
    bytes: Text(
        lambda data: b2a_base64(data, newline=False).decode(),
        lambda text: a2b_base64(text, strict_mode=True),
        "[A-Za-z0-9+/]*={0,2}",
        "base64 text",
        "aGk=",
    ),
}
