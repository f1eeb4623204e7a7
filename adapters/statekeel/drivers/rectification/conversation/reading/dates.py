"""The dates in a sentence. A date is never made more exact than it was said, nor guessed.

Libraries that parse dates always answer: they read the school year 2011/12 as December, and choose
between 3 April and 4 March. So these forms are our own.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Final, NamedTuple

from statekeel.drivers.rectification.conversation.meanings import AskAgain, Asked
from statekeel.drivers.rectification.conversation.reading.numbers import (
    HAN_DIGIT,
    SMALL,
    SPELLED_ORDINAL,
    number,
    with_digits,
)
from statekeel.drivers.rectification.conversation.reading.text import split
from statekeel.drivers.text import MONTHS
from statekeel.rectification import Interval


class Dated(NamedTuple):
    """`form` is `date`; or `age`, `short` or `month`, which the words around it must bear out."""

    when: Interval
    form: str = "date"


_PREVIOUS_YEAR: Final = "the previous year|the year before(?! [a-z])|a year earlier|前一年|头一年"
_YEARS: Final = {
    "this year": 0,
    "last year": -1,
    "the year before last": -2,
    "今年": 0,
    "去年": -1,
    "前年": -2,
    "大前年": -3,
}
_SAME_YEAR: Final = "(?:that|the) same year|that year|same year|[同当那]一?年"
_NEXT_YEAR: Final = (
    "the (?:next|following) year|the year after(?: that)?(?! (?!i did|we did|yes)[a-z])"
    "|a year later|次年|第二年|隔年"
)
_RELATIVE: Final = f"{'|'.join(_YEARS)}|{_SAME_YEAR}|{_NEXT_YEAR}|{_PREVIOUS_YEAR}"

_MONTH: Final = "(?P<name>" + "|".join(f"{m[:3]}(?:{m[3:]})?" for m in MONTHS) + r"|sept)\b\.?"
_DAY: Final = rf"(?:the )?(?P<day>[0-9]{{1,2}}(?![0-9:])|{SPELLED_ORDINAL})(?:st|nd|rd|th)?"
_FULL: Final = r"(?P<year>[0-9]{4})"
_YEAR: Final = rf"(?P<year>[0-9]{{4}}|'[0-9]{{2}}|{_RELATIVE})"
_HAN_YEAR: Final = (
    f"(?P<year>(?:[0-9]{{4}}|{HAN_DIGIT}{{4}}) ?年?|(?:[0-9]{{2}}|{HAN_DIGIT}{{2}}) ?年"
    f"|{_RELATIVE})"
)
# Without 日 or 号, a number is the day only if it can't begin the next word, as in "10月一次".
_AFTER_A_DAY: Final = "$|[ ,.;!?)的吧啊]|出?生|[早晚]上|[上中下]午|凌晨"
_HAN_DAY: Final = f"(?P<day>{SMALL})(?: ?[日号]|(?={_AFTER_A_DAY}))"
_HAN_MONTH: Final = rf"(?P<month>{SMALL}) ?月份?(?: ?{_HAN_DAY})?"

# The first form that fits at a place is taken, so each comes before those that it begins with.
_FORMS: Final = (
    rf"{_FULL}(?P<mark>[-/. ])(?P<month>[0-9]{{1,2}})(?P=mark)(?P<day>[0-9]{{1,2}})[日号]?",
    r"(?P<year>[4-9][0-9])(?P<mark>[-/.])(?P<month>[0-9]{1,2})(?P=mark)(?P<day>[0-9]{1,2})",
    rf"(?P<one>[0-9]{{1,2}})[-/. ](?P<other>[0-9]{{1,2}})[-/. ]{_FULL}",
    r"(?P<one>[0-9]{1,2})[-/.](?P<other>[0-9]{1,2})[-/.](?P<year>[0-9]{2})",
    rf"{_FULL}(?P<month>[0-9]{{2}})(?P<day>[0-9]{{2}})",
    rf"{_HAN_YEAR}[ -/的]?(?:q|第?(?=.季度))(?P<quarter>{SMALL})(?:季度)?",
    rf"q(?P<quarter>[0-9])(?: of |[-/ ])?{_YEAR}",
    rf"{_FULL}(?P<mark>[-/.])(?P<month>[0-9]{{1,2}})月?",
    rf"(?P<month>[0-9]{{1,2}})[-/.]{_FULL}",
    rf"{_HAN_YEAR}的?(?:[0-9]{{1,2}}[,~-][0-9]{{1,2}}|{HAN_DIGIT},?{HAN_DIGIT})月份?",
    rf"{_HAN_YEAR}的? ?{_HAN_MONTH}",
    rf"{_DAY}(?: of |[ -])?{_MONTH}(?:,? ?|-| of | in ){_YEAR}",
    rf"{_DAY}(?: of |[ -])?{_MONTH}[ -](?P<year>[4-9][0-9])",
    rf"{_MONTH} ?{_DAY}(?:, ?| | of | in ){_YEAR}",
    rf"(?:{'|'.join(MONTHS)})(?: or |/)(?:{'|'.join(MONTHS)}),? (?:of )?{_YEAR}",
    rf"{_MONTH}(?:,? ?|-| of ){_YEAR}",
    rf"{_FULL} {_MONTH}(?: {_DAY})?(?!,? ?[0-9])",
    r"(?P<ago>[0-9]{1,2}|a) years? (?:ago|back)",
    rf"(?P<ago>{SMALL})年[以之]?前",
    r"(?P<later>[0-9]{1,2}) years? later",
    rf"(?P<later>{SMALL})年[以之]?后",
    r"(?:when i (?:was|turned)|at(?: the)? age(?: of)?|aged?|at) (?P<age>[0-9]{1,2})"
    r"(?: years old)?(?![:.][0-9]| ?[ap]\.?m| [0-9]| in the| at night| oclock)",
    rf"(?P<age>{SMALL})周?岁(?:那一?年)?",
    _HAN_YEAR,
    _YEAR,
    _HAN_MONTH,
    rf"{_DAY}(?: of | ){_MONTH}",
    rf"(?:(?<=in )|(?!may\b)){_MONTH}(?: {_DAY})?",
)
# Other ways to say what those forms read.
_REWORDINGS: Final = (
    (r"(?<=[0-9]{4})-?ish\b", ""),
    (
        r"\b(summer|winter|spring|autumn|fall|early|late|mid|in)( of)? "
        r"(?=(?:[4-9][0-9]|0[0-9])(?:$|[,.;]))",
        r"\1 '",
    ),
    ("christmas day", "25 december"),
    ("christmas eve", "24 december"),
    ("new years day", "1 january"),
    ("new years eve", "31 december"),
    ("valentines day", "14 february"),
    ("halloween", "31 october"),
    ("国庆节?[那当]天", "10月1日"),
    ("元旦[那当]天", "1月1日"),
    ("(?:五一|劳动节)[那当]天", "5月1日"),
    ("圣诞节?[那当]天", "12月25日"),
    ("情人节[那当]?天?", "2月14日"),
)
_LUNAR: Final = re.compile("[农阴旧]历|[正腊冬]月|闰.月|月初[一二三四五六七八九十]|廿|lunar")
_UNITS: Final = "[0-9]|[.:][0-9]| ?(?:[元块万米]|公里|km|miles|dollars|pounds|euros)|'?s\\b"


@cache
def _patterns() -> list[re.Pattern[str]]:
    start, end = "(?<![a-z0-9$£€¥])", f"(?<![a-z0-9](?=[a-z]))(?!(?<=[0-9])(?:{_UNITS}))"
    return [re.compile(f"{start}(?:{form}){end}") for form in _FORMS]


def pieces(text: str, asked: Asked, year: int | None = None) -> Iterator[str | Dated]:
    """The dates in plain text, and the text between them.

    "That year" is the year of the date before it, or at first `year`. Raises `AskAgain` for a date
    that is ambiguous or doesn't exist.
    """
    if "阳历" in text or "公历" in text:  # The same day may be given in both calendars.
        text = re.sub("[(,]?[农阴]历[^,;)阳公]*[,)]?", "", text)
    if _LUNAR.search(text):
        raise AskAgain("lunar")
    text = re.sub("民国([0-9]{1,3})年", lambda era: f"{int(era[1]) + 1911}年", with_digits(text))
    for pattern, replacement in _REWORDINGS:
        text = re.sub(pattern, replacement, text)
    for piece in split(text, _patterns()):
        if isinstance(piece, str):
            yield piece
            continue
        dated = _dated(piece.groupdict(), asked, year)
        if not dated.when.exists():
            raise AskAgain("no_such_date")
        yield dated
        year = dated.when.year


def _dated(parts: dict[str, str | None], asked: Asked, latest: int | None) -> Dated:
    def part(name: str) -> int | None:
        return None if (text := parts.get(name)) is None else 1 if text == "a" else number(text)

    if (ago := part("ago")) is not None:
        return Dated(Interval(asked.today.year - ago))
    if (later := part("later")) is not None:
        return Dated(Interval(_known(latest) + later))
    if (age := part("age")) is not None:
        # A year of life lies in two calendar years. This is the one that has more of it.
        born = _known(asked.born.year + (asked.born.month > 6) if asked.born else None)
        return Dated(Interval(born + age), "age")
    month, day, written = part("month"), part("day"), parts.get("year")
    if name := parts.get("name"):
        month = [each[:3] for each in MONTHS].index(name[:3]) + 1
    if written is None:
        if name and day:  # "June 15" may be a day, or 2015.
            raise AskAgain("which_year")
        return Dated(Interval(_known(latest), month, day), "month")
    year = _year(written, asked, latest)
    if (one := part("one")) is not None and (other := part("other")) is not None:
        if len(written) == 2 and (
            one > 31 or int(written) <= 31
        ):  # Any of the three may be the year.
            raise AskAgain("which_year")
        if one != other and 1 <= min(one, other) <= max(one, other) <= 12:
            raise AskAgain("two_dates", Interval(year, other, one), Interval(year, one, other))
        month, day = sorted((one, other))
    elif day is None and parts.get("mark") in ("-", "/") and month == (year + 1) % 100:
        raise AskAgain("school_year", Interval(year), Interval(year + 1))
    # "15年" is also "15 years". With a month, or a zero in front, it can only be a year.
    is_short = month is None and re.fullmatch("[^0〇零同当那今去前次隔]. ?年", written)
    return Dated(Interval(year, month, day, part("quarter")), "short" if is_short else "date")


def _year(written: str, asked: Asked, latest: int | None) -> int:
    if written in _YEARS:
        return asked.today.year + _YEARS[written]
    for step, words in enumerate((_PREVIOUS_YEAR, _SAME_YEAR, _NEXT_YEAR), -1):
        if re.fullmatch(words, written):
            return _known(latest) + step
    digits = written.strip("' 年")
    if len(digits) == 4:
        return number(digits)
    return asked.today.year - (asked.today.year - number(digits)) % 100


def _known(year: int | None) -> int:
    if year is None:
        raise AskAgain("which_year")
    return year
