"""The little of a Vedic birth chart that the reference engine needs. Signs count from 0, Aries."""

from bisect import bisect_right
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from math import atan2, cos, degrees, radians, sin, tan
from typing import Final

from astronomy import astronomy

from statekeel.rectification import Window

_J2000: Final = datetime(2000, 1, 1, 12, tzinfo=UTC)
_DAYS_A_YEAR: Final = 365.25
_NAKSHATRA: Final = 360 / 27

LORD_OF_SIGN: Final = (
    *("Mars", "Venus", "Mercury", "Moon", "Sun", "Mercury"),
    *("Venus", "Mars", "Jupiter", "Saturn", "Saturn", "Jupiter"),
)
_PERIOD_YEARS: Final = (
    *(("Ketu", 7), ("Venus", 20), ("Sun", 6), ("Moon", 10), ("Mars", 7)),
    *(("Rahu", 18), ("Jupiter", 16), ("Saturn", 19), ("Mercury", 17)),
)
_CYCLE_YEARS: Final = 120
# Each period has all nine lords in turn, from its own, in the proportions of the cycle.
_SUB_PERIODS: Final = [
    (lord, sub_lord, years * sub_years / _CYCLE_YEARS)
    for index, (lord, years) in enumerate(_PERIOD_YEARS)
    for sub_lord, sub_years in _PERIOD_YEARS[index:] + _PERIOD_YEARS[:index]
]
_SUB_LORDS: Final = [(lord, sub_lord) for lord, sub_lord, _ in _SUB_PERIODS]
_SUB_STARTS: Final = list(accumulate((years for _, _, years in _SUB_PERIODS[:-1]), initial=0.0))


def day_of(moment: datetime) -> float:
    """Days since noon UT on 1 January 2000."""
    return (moment - _J2000) / timedelta(days=1)


def day_of_minute(window: Window, minute: int) -> float:
    date, start = window.start.date, window.start
    local = datetime(date.year, date.month, date.day, start.hour, start.minute, tzinfo=UTC)
    return day_of(local + timedelta(minutes=minute - window.utc_offset_minutes))


def positions(day: float, latitude: float, longitude: float) -> tuple[float, float]:
    """The sidereal longitudes of the ascendant and of the Moon, in degrees."""
    time = astronomy.Time(day)
    meridian = radians(15 * astronomy.SiderealTime(time) + longitude)
    (_, _, _), (_, cos_tilt, _), (_, sin_tilt, _) = astronomy.Rotation_EQD_ECT(time).rot
    rising = atan2(cos(meridian), -sin(meridian) * cos_tilt - tan(radians(latitude)) * sin_tilt)
    centuries = time.tt / 36_525
    lahiri = 23.857092 + (5028.796 * centuries + 1.105 * centuries**2) / 3_600
    return (degrees(rising) - lahiri) % 360, (astronomy.EclipticGeoMoon(time).lon - lahiri) % 360


def nakshatra(moon: float) -> int:
    return int(moon / _NAKSHATRA)


def cycle_start(birth_day: float, moon: float) -> float:
    """The day on which a Vimshottari cycle began. The Moon says how far into it the birth is."""
    index, passed = nakshatra(moon) % 9, moon % _NAKSHATRA / _NAKSHATRA
    years = sum(years for _, years in _PERIOD_YEARS[:index]) + passed * _PERIOD_YEARS[index][1]
    return birth_day - years * _DAYS_A_YEAR


def lords_after(days: float) -> tuple[str, str]:
    """The lords of the period and the sub-period, so long after a cycle began."""
    return _SUB_LORDS[bisect_right(_SUB_STARTS, days / _DAYS_A_YEAR % _CYCLE_YEARS) - 1]


def _thirtieth(sign: int, degree: int) -> int:
    """Five unequal parts, which run backwards in the even signs."""
    ends, signs = (5, 10, 18, 25, 30), (0, 10, 8, 2, 6)
    if sign % 2:
        ends, signs = (5, 12, 20, 25, 30), (1, 5, 11, 9, 7)
    return next(each for end, each in zip(ends, signs, strict=True) if degree < end)


# Parashara's rules, from a sign and the index of an equal part of it. An even index is an odd sign.
_DIVISIONS: Final[dict[int, Callable[[int, int], int]]] = {
    1: lambda sign, part: sign,
    2: lambda sign, part: 4 - (sign + part) % 2,
    4: lambda sign, part: sign + 3 * part,
    9: lambda sign, part: 9 * sign + part,
    10: lambda sign, part: sign + 8 * (sign % 2) + part,
    12: lambda sign, part: sign + part,
    24: lambda sign, part: 4 - sign % 2 + part,
    30: _thirtieth,
}


def divisional_sign(longitude: float, division: int) -> int:
    sign, part = divmod(int(longitude * division / 30), division)
    return _DIVISIONS[division](sign, part) % 12
