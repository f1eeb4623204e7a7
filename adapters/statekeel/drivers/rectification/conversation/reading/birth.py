"""Replies to the questions that open a case: the date, the time and the place of birth."""

import re
from itertools import chain
from typing import Final

from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation.meanings import AskAgain, Asked, Meaning
from statekeel.drivers.rectification.conversation.reading.asides import without_asides
from statekeel.drivers.rectification.conversation.reading.dates import Dated, pieces
from statekeel.drivers.rectification.conversation.reading.numbers import with_digits
from statekeel.drivers.rectification.conversation.reading.text import either, without_denials
from statekeel.drivers.rectification.conversation.reading.times import birth_time
from statekeel.rectification.window import MAX_OFFSET_MINUTES

_AROUND_A_DATE: Final = re.compile(
    either(r"""
        \b(a(?!\.)|i|was|born|on|the|my|is|its|it|actually|should be)\b
        \b(birthday|birth ?date|date of birth|dob)\b
        \b((mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thur?s?|fri|sat|sun)\b
        [公阳新]历|出?生(日期?|于)?|(星期|周)[一二三四五六日天]|身份证上?写?|属[鼠牛虎兔龙蛇马羊猴鸡狗猪]|[我是的在啊呀吧哈哦呢啦()]|:(?![0-9])
    """)
)
_AROUND_A_PLACE: Final = re.compile(
    r"^(?:(?:i was|i am|im|it was|its|born|in|at|from|near|just outside|outside|home"
    r"|the city of|a hospital|a (?:small |little |tiny )?(?:town|village)) )+"
    r"|^我?(?:老家|出生地)?是?(?:出?生[在于]|在)?"
    r"|(?:出?生的?|人|附近|那边|的?一?[家个]?医院|市区|郊区|乡下|(?:下面|下属|底下)的?一?个?小?[镇县村]子?上?)?[的啊呀吧]?$"
    r"|(?<=..)的(?=..)"
)
_AFTERWARDS: Final = re.compile(
    r" ?\(.*?\)|,? (?:but|though|and) (?:i |we )?(?:was )?(?:grew up|raised|moved|live).*"
    r"|,(?:但是?|不过)?(?:后来|然后|从小|现在|在.{2,6}长大).*"
)
_ANGLE: Final = r"([+-]?[0-9]{{1,3}}(?:\.[0-9]+)?) ?[°度]? ?([{}])?"
_COORDINATES: Final = re.compile(
    rf"\(?(?:lat(?:itude)?:? ?)?{_ANGLE.format('ns')}(?: ?, ?| )"
    rf"(?:lo?ng?(?:itude)?:? ?)?{_ANGLE.format('ew')}\)?"
)
_OFFSET: Final = re.compile(r"(?:utc|gmt)? ?([+-]) ?([0-9]{1,2}?)(?::?([0-5][0-9]))?")
_LONGEST_NAME: Final = 200


def birth_date(text: str, asked: Asked) -> list[Meaning]:
    """The date that plain text gives, with any time beside it."""
    return _date(text, asked) or _date(without_asides(with_digits(text)), asked)


def _date(text: str, asked: Asked) -> list[Meaning]:
    parts = list(pieces(text, asked))
    dates = [part.when for part in parts if isinstance(part, Dated)]
    if len(dates) != 1:
        return []
    if dates[0].day is None:
        raise AskAgain("which_day")
    rest = " ".join(part for part in parts if isinstance(part, str))
    rest, *place = re.split(r" in (?!the )", rest, maxsplit=1)
    rest = _AROUND_A_DATE.sub(" ", rest).strip(" ,.")
    if rest and not re.search("[0-9][:.h][0-9]|[a-z]|[^ -~]", rest):  # A bare number isn't a time.
        return []
    more = [birth_time(rest)] if rest else []
    more += map(birthplace, place)
    return [m.BirthDate(dates[0].first), *chain(*more)] if all(more) else []


def position(text: str) -> list[Meaning]:
    """The coordinates or the UTC offset that plain text is."""
    if text in ("utc", "gmt", "z", "0"):
        return [m.Offset(0)]
    if found := _OFFSET.fullmatch(text):
        minutes = int(found[2]) * 60 + int(found[3] or 0)
        if minutes > MAX_OFFSET_MINUTES:
            raise AskAgain("no_such_offset")
        return [m.Offset(-minutes if found[1] == "-" else minutes)]
    text = re.sub(
        "([北南东西])[纬经] ?([0-9.]+)[°度]?[, ]*",
        lambda side: f"{side[2]}{'nsew'['北南东西'.index(side[1])]} ",
        text,
    ).strip()
    found = _COORDINATES.fullmatch(text)
    if not found or re.fullmatch(r"\d+,\d+", text):  # That may be one number with a decimal comma.
        return []
    angles = []
    for size, side in (found.groups()[:2], found.groups()[2:]):
        if side and size[0] in "+-":
            return []
        angles.append(-float(size) if side in ("s", "w") else float(size))
    if abs(angles[0]) > 90 or abs(angles[1]) > 180:
        raise AskAgain("no_such_place")
    return [m.Coordinates(*angles)]


def birthplace(text: str) -> list[Meaning]:
    """Coordinates, an offset, or else a name that is still to be looked up."""
    name = _AROUND_A_PLACE.sub("", _AFTERWARDS.sub("", without_denials(text))).strip()
    is_name = len(name) <= _LONGEST_NAME and re.fullmatch(r"[^\W\d_][^\d?]*", name)
    beside = re.fullmatch(
        r"[^\d]+?[, ]+((?:[北南]纬|[+-]?[0-9]).*)", text
    )  # A name, and then numbers.
    return (
        position(name)
        or (position(beside[1]) if beside else [])
        or ([m.Birthplace(name)] if is_name else [])
    )
