"""Dates, times, zones and places as people write them. Nothing ambiguous is guessed."""

import re
import unicodedata
from datetime import datetime, timedelta
from typing import Final
from zoneinfo import ZoneInfo, available_timezones

from statekeel.drivers.text import MONTHS
from statekeel.rectification import Interval, LocalTime, Place
from statekeel.rectification.window import MAX_OFFSET_MINUTES
from statekeel.store.inputs import InputError

_DIGITS: Final = str.maketrans("〇零一二两三四五六七八九", "001223456789")
# The hours that each word makes plain, and what it adds to them.
_HALVES: Final = {
    "a": (range(1, 13), 0),
    "p": (range(1, 13), 12),
    "凌晨": (range(7), 0),
    "早上": (range(1, 12), 0),
    "上午": (range(1, 12), 0),
    "中午": (range(12, 13), 12),
    "下午": (range(1, 13), 12),
    "晚上": (range(5, 12), 12),
}
_CHINA: Final = ("beijing", "北京", "北京时间", "上海")
_NOT_A_DATE: Final = "write a date such as 2015, 2015-06, June 2015, 2015 Q2 or 2015-06-30"


def plain(text: str) -> str:
    """Without differences of width, letter case or spacing."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("\N{MINUS SIGN}", "-")
    return " ".join(folded.split())


def parse_interval(text: str) -> Interval:
    text = re.sub(r"^(?:in|on) |[.。]$", "", _with_digits(plain(text)))
    if not (when := _interval(text)).exists():
        raise InputError("there is no such date")
    return when


def _interval(text: str) -> Interval:
    if found := re.fullmatch(r"(\d{4}) ?年? ?[-/]?(?:q(\d)|第?(\d)季度)", text):
        return Interval(int(found[1]), quarter=int(found[2] or found[3]))
    if found := re.fullmatch(r"q(\d)[-/ ]?(\d{4})", text):
        return Interval(int(found[2]), quarter=int(found[1]))
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return Interval(*map(int, found.groups()))
    words = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|[-/.,年日号]|月份?", " ", text).split()
    numbers = [word for word in words if re.fullmatch(r"[0-9]{1,2}", word)]
    years = [int(word) for word in words if re.fullmatch(r"[0-9]{4}", word)]
    named = [n for word in words for n, month in enumerate(MONTHS, 1) if _abridges(word, month)]
    if len(years) + len(numbers) + len(named) != len(words) or len(named) > 1 or len(words) > 3:
        raise InputError(_NOT_A_DATE)
    if len(years) != 1:
        raise InputError("give one year, with all four digits" if words else _NOT_A_DATE)
    parts = [*named, *map(int, numbers)]
    if len(parts) == 2 and not named and words[0] in numbers:
        if max(parts) <= 12 and parts[0] != parts[1]:
            one, other = (
                f"{day} {MONTHS[month - 1].title()}" for day, month in (parts, parts[::-1])
            )
            raise InputError(f"that could be {one} or {other}; name the month")
        parts.sort()
    return Interval(years[0], *parts)


def _abridges(word: str, month: str) -> bool:
    return len(word) >= 3 and month.startswith(word)


def _with_digits(text: str) -> str:
    def tens(found: re.Match[str]) -> str:
        return (found[1] or "1") + (found[2] or "0")

    return re.sub(r"(\d?)十(\d?)", tens, text.translate(_DIGITS))


def parse_clock(text: str) -> tuple[int, int]:
    found = re.fullmatch(
        r"(上午|早上|凌晨|中午|下午|晚上)? ?([0-9]{1,2}?)"
        r"(?:[:.点时]?([0-5][0-9])分?|[点时])? ?(?:([ap])\.?m\.?)?",
        re.sub(r"点(\d)分", r"点0\1", _with_digits(plain(text)).replace("点半", "点30")),
    )
    if not found or int(found[2]) > 23:
        raise InputError("write a time such as 08:30 or 8:30 pm")
    half, hour, minute = found[1] or found[4], int(found[2]), int(found[3] or 0)
    if half is None:
        return hour, minute
    hours, added = _HALVES[half]
    if hour not in hours:
        raise InputError("write that on the 24-hour clock, such as 00:30")
    return hour % 12 + added, minute


def parse_zone(text: str, *times: LocalTime) -> tuple[str, int]:
    """A zone's full name, and the minutes by which it was ahead of UTC at those local times."""
    text = plain(text)
    if text in ("utc", "gmt", "z", "0"):
        return "UTC", 0
    if found := re.fullmatch(r"(?:utc|gmt)? ?([+-]) ?([0-9]{1,2}?)(?::?([0-5][0-9]))?", text):
        minutes = int(found[2]) * 60 + int(found[3] or 0)
        if minutes > MAX_OFFSET_MINUTES:
            raise InputError("a UTC offset is at most 16 hours")
        return "UTC", -minutes if found[1] == "-" else minutes
    # Not the abbreviations: CST and IST each mean several zones, and EST ignores summer time.
    wanted = "asia/shanghai" if text in _CHINA else text.replace(" ", "_")
    names = sorted(
        name
        for name in available_timezones()
        if "/" in name and wanted in (name.lower(), name.lower().rpartition("/")[2])
    )
    if not names:
        raise InputError(
            "write a zone such as Asia/Shanghai or New York, or an offset such as +08:00"
        )
    first, *others = sorted(
        {_offset(name, at, fold) for name in names for at in times for fold in (0, 1)}
    )
    if others:
        either = " or ".join(map(offset_text, (first, *others)))
        raise InputError(f"around that time it could mean {either}; give the offset")
    return names[0], first


def _offset(zone: str, at: LocalTime, fold: int) -> int:
    moment = datetime(
        at.date.year,
        at.date.month,
        at.date.day,
        at.hour,
        at.minute,
        fold=fold,
        tzinfo=ZoneInfo(zone),
    )
    return round((moment.utcoffset() or timedelta()) / timedelta(minutes=1))


def offset_text(minutes: int) -> str:
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def place_text(place: Place) -> str:
    angles = ((place.latitude_microdegrees, "NS"), (place.longitude_microdegrees, "EW"))
    return " ".join(f"{abs(angle) / 1e6:g}°{sides[angle < 0]}" for angle, sides in angles)


def parse_place(text: str) -> Place:
    angle = r"(?:([+-]?[0-9]{{1,3}}(?:\.[0-9]+)?)°?|([0-9]{{1,3}}(?:\.[0-9]+)?)°? ?([{}]))"
    found = re.fullmatch(f"{angle.format('ns')}(?: ?, ?| ){angle.format('ew')}", plain(text))
    if not found or re.fullmatch(r"\d+,\d+", plain(text)):  # That may be one decimal number.
        raise InputError("write a latitude and a longitude, such as 31.23, 121.47 or 40.7N 74.0W")
    latitude, longitude = (
        float(signed or size) * (-1 if side in ("s", "w") else 1)
        for signed, size, side in (found.groups()[:3], found.groups()[3:])
    )
    if not (place := Place.of_degrees(latitude, longitude)).exists():
        raise InputError("the latitude comes first, and is within 90°; a longitude is within 180°")
    return place
