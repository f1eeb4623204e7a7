"""Times of day: a reading of the clock, a span, a part of the day, and how far off it may be."""

import re
from typing import Final, NamedTuple

from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation.meanings import AskAgain
from statekeel.drivers.rectification.conversation.reading.asides import without_asides
from statekeel.drivers.rectification.conversation.reading.numbers import SMALL, number, with_digits
from statekeel.drivers.rectification.conversation.reading.text import (
    Lexicon,
    either,
    split,
    without_denials,
)
from statekeel.rectification.window import BLOCKS, MINUTES_A_DAY


class ClockTime(NamedTuple):
    hour: int
    minute: int
    is_exact: bool
    """Whether it is on the 24-hour clock, whatever else is said."""


# Each part of the day: its words, its first hour and length when it stands alone, and the hours
# that a reading of the clock can mean beside it.
_PARTS: Final = {
    "am": (r"a\.? ?m", (0, 12), range(12)),
    "pm": (r"p\.? ?m", (12, 12), range(12, 24)),
    "small_hours": ("(small|wee|early) hours( of the morning)?|凌晨", (0, 6), range(7)),
    "before_midnight": ("before midnight|午夜前|前半夜", (23, 1), range(21, 24)),
    "after_midnight": ("(after|past) midnight|午夜后|后半夜", (0, 4), range(5)),
    "whole_night": ("whole night|整夜", BLOCKS["late_night"], range(0)),
    "early_morning": (
        "early (in the )?morning|(before )?(dawn|sunrise)|daybreak|清晨|清早|大?一?大早|黎明|拂晓"
        "|天(刚|快|蒙蒙)亮",
        BLOCKS["early_morning"],
        range(1, 9),
    ),
    "breakfast": ("breakfast( ?time)?|早上|早晨|早饭", (5, 5), range(1, 12)),
    "morning": ("((mid|late)[ -]?)?morning|before (noon|lunch)|上午", BLOCKS["morning"], range(12)),
    "midday": ("lunch ?(time)?|中午|晌午|午饭", (11, 3), range(11, 15)),
    "afternoon": (
        "((early|mid|late)[ -]?(in the )?)?afternoon|after lunch|下午|午后",
        BLOCKS["afternoon"],
        range(12, 20),
    ),
    "dusk": (
        "dusk|sunset|(dinner|supper|tea) ?(time)?|傍晚|黄昏|晚饭|天(刚|快)黑",
        (16, 5),
        range(16, 21),
    ),
    "evening": ("((early|late) (in the )?)?evening|晚上|晚间|晚", BLOCKS["evening"], range(16, 24)),
    "night": (
        "(late (at )?|middle of the )?night( ?time)?|深夜|半夜|夜里|夜间|夜晚",
        None,
        (*range(6), *range(18, 24)),
    ),
}
_WORDS: Final = Lexicon(
    {
        **{name: words for name, (words, _, _) in _PARTS.items()},
        "midnight": "midnight|午夜|子时",
        "exact": "exact|accurate|precise|准确?|精确",
        "onward": "多(一点儿?|点儿?|钟)?|来钟",
        "to": "to|and|till|until|到|至|和",
        "or": "or|或者?",
        "after": "(just|shortly|a (bit|little)|slightly) (after|past|gone)|刚过|出头|过一点儿?",
        "before": "(just|shortly|a (bit|little)|slightly) before|nearly|almost|快|将近|不到",
        "plain": r"""
            [,;.!:]|about|around|round|approx(imately)?|roughly|ish|or so|maybe|probably|exactly
            sharp|precisely|on the dot|some ?time|somewhere|between|from|at|in|the|on|it|its|was|is
            i|think|believe|guess|born|been|told|that|all|know|only|just|um+|uh+|well|oh|so|like
            time|right|pretty|quite|very
            的样子|[很挺比较非常]
            (my )?(mom|mum|mother|dad|father|parents|family)( always)? (says?|said|told me|thinks?)
            (according to|per|from|on)? ?(my|the) (birth certificate|hospital records?|mom|mum)
            (birth )?certificate|says|said|my|birth|local|actually|really|apparently|supposedly
            reckons?|swears|insists|remembers|make it|should be|sorry
            大概|大约|约|差不多|左右|前后|可能|好像|应该|估计|是|在|的|吧|啊|呢|呀|了|整|钟|嗯|哦|我
            出?生|时候|时间|时分|那会儿?|之间|当天|只?(知道|记得)|听|据|其实|就|吃|改[成为]|刚才
            [说打写记]错了?|北京时间|(妈妈?|爸爸?|母亲|父母|家里人?|家人|奶奶|外婆)(说|讲|记得)
            出生证明?上?写?[的着]?
        """,
    }
)
_BRANCHES: Final = "丑寅卯辰巳午未申酉戌亥"  # The two-hour periods from 01:00, which end in 时.
_EITHER_WAY: Final = either(r"""
    give or take|plus(?: or |/)minus|\+/?-|±|within|(?:off|out) by
    (?:误差|偏差|前后|上下|正负|早晚)(?:可能)?差?|相?差
""")
_AT_MOST: Final = (
    "(?:[ 在有了个]|about|around|up to|at most|maybe|最多|大概|也就|不会?超过|顶多|不了)*"
)
_FEWER: Final = "(?:[0-9]{1,2} ?(?:-|~|to|or|到) ?|一(?=两)|[两三](?=[三四五]))?"
_MARGIN: Final = re.compile(
    rf"(?P<lead>{_EITHER_WAY})?{_AT_MOST}{_FEWER}"
    rf"(?P<count>half(?: an?)?|(?:a )?quarter(?: of an)?|a couple(?: of)?|\ban?"
    rf"|[0-9]{{1,3}}|半|{SMALL})"
    r"[来多]?个?(?P<half>半)? ?(?P<unit>min(?:ute)?s?\b|h(?:ou)?rs?\b|[hm]\b|分钟|小时|钟头|刻钟"
    r"|分(?<![点时]...)(?<![点时]..)(?![^,;. ]*点))"
    r"(?P<more> and a half)?"
    r"(?P<tail>(?: or so)? (?:either|each) (?:way|side)| off| out|上下|[以之]?内|的误差)?"
)
_HEDGES: Final = re.compile(
    either("""
        could be|might be|may be|but|though|by|up to|at most|tops|max|accurate to|no more than
        earlier or later|more or less|either (way|side)|at (a push|worst|the outside)|i reckon
        (id|i would) (say|guess|think|imagine)
        最多|顶多|也就|不过|但是?|会|都?有|早晚|提前或者?推[后迟]|不会差太多|[以之]内
    """)
)
# Other ways to say what the forms below read.
_REWORDINGS: Final = (
    (r"(?<=noon)-?ish", ""),
    (r"(?<=[0-9a-z] )(past|after|to) (?:noon|midday)(?<!just after noon)", r"\1 12 lunch"),
    (r"(?<!^before )\b(?:12 )?(?:noon|midday)\b|正午(?:12点|十二点)?|(?<=快)到?中午", " 12 lunch"),
    (r"\bhalf (?=[0-9])", "half past "),
    ("(差.{1,3}分钟?)(早上|上午|中午|下午|晚上|凌晨)", r"\2\1"),
    (r"(?<=[0-9]) ?[-~] ?(?=[0-9])|(?<=[m点])[-~]", " to "),
    ("十一二点", "十一点到十二点"),
    ("(?<![一二]十)([一二两三四五六七八九])(?<!二(?=十))([二三四五六七八九十])点", r"\1点到\2点"),
    (f"(?<![点:0-9十])({SMALL})[到至]", r"\1点到"),
)
_HOUR: Final = "(?P<hour>[0-9]{1,2})"
_MINUTES: Final = "(?: min(?:ute)?s?)?"
_CLOCKS: Final = (
    rf"(?:a )?(?P<past>half|quarter|[0-9]{{1,2}}){_MINUTES} (?:past|after) {_HOUR}",
    # "5 to 6" is a span, but no span runs from 10 to 4.
    r"(?:a )?(?P<to>quarter|20|[12]5|[0-9]{1,2}(?= min)|5(?= to [1-4]\b)|10(?= to [1-9]\b))"
    rf"{_MINUTES} (?:to|till|before) (?P<hour>1[0-2]|[1-9])(?!:)",
    rf"差(?P<to>一刻|{SMALL})分?钟?(?P<hour>{SMALL})点",
    rf"(?P<hour>{SMALL})点差(?P<to>一刻|{SMALL})分?",
    rf"(?P<hour>{SMALL}) ?[点时]钟?"
    rf"(?:(?P<past>半|[一三]刻)|过?(?P<minute>{SMALL})(?![0-9点十]) ?分?)?",
    rf"{_HOUR}(?:[:.h ]| oh |)(?P<minute>[0-5][0-9]|(?<=oh )[0-9])(?::[0-5][0-9])?(?:分| ?hrs)?",
    rf"{_HOUR}(?: ?oclock)?",
)
_CLOCK: Final = [re.compile(f"(?<![0-9:]){form}(?![0-9])") for form in _CLOCKS]
_ONLY_FAIRLY: Final = re.compile("pretty|quite|think|guess|maybe|probably|挺|比较|应该|大概|吧")
_LONGEST: Final = 200
_EXACT_MINUTES: Final = 5  # Even a time on a certificate is rounded.
_FRACTIONS: Final = {"half": 30, "半": 30, "quarter": 15, "一刻": 15, "三刻": 45}
_NEAR_MINUTES: Final = 10  # "Just after eight" is taken for 8:10, with the usual margin around it.


def birth_time(text: str, *, earlier: str = "") -> list[m.Meaning]:
    """What plain text says of the time of birth, or nothing if any of it is unexplained.

    A lone "pm" or "morning" completes the `earlier` reply. Raises `AskAgain` if it is ambiguous.
    """
    if len(text) > _LONGEST:
        return []
    if meanings := _time(text, earlier):
        return meanings
    # The full stop keeps "8:30" from being bare, since what was beside it may have hinted at pm.
    return _time(f"{without_asides(with_digits(text))}.", earlier)


def _time(text: str, earlier: str) -> list[m.Meaning]:
    text, margin = _without_margin(with_digits(without_denials(text)))
    clocks, kinds = _scan(text)
    if margin and not clocks and not kinds:
        return margin
    if kinds == ["exact"]:
        if _ONLY_FAIRLY.search(text):  # Too narrow a window would miss the birth.
            raise AskAgain("how_far")
        return [m.Margin(_EXACT_MINUTES)]
    if earlier and not clocks and len(kinds) == 1 and _scan(with_digits(earlier))[0]:
        return birth_time(f"{earlier} {text}")
    if found := re.fullmatch(f"(.*)([{_BRANCHES}])时(.*)", text):
        first = 1 + 2 * _BRANCHES.index(found[2])
        rest = _scan(f"{found[1]} {found[3]}")
        agrees = all(kind in _PARTS and first + 1 in _PARTS[kind][2] for kind in rest[1])
        return [] if rest[0] or not agrees else [m.BirthSpan(first, 0, 120)]
    if "unknown" in kinds:
        return []
    if clocks and kinds[:2] == ["after", "midnight"]:
        kinds[:2] = ["after_midnight"]
    if not clocks:
        return _part_of_day(kinds)
    joints = [kind for kind in kinds if kind in ("to", "or")]
    if len(clocks) == 2 and len(joints) == 1 and not {"before", "after"} & {*kinds}:
        span = _span(clocks, kinds, kinds.index(joints[0]))
        # "Two or three" is a span, and "8 am or 8 pm" a question still open.
        return [span] if joints == ["to"] or span.minutes <= 121 else []
    if len(clocks) > 1 or joints:
        return []
    is_bare = re.fullmatch(r"[0-9]{1,2}:[0-9]{2}", text)  # The question asks for the 24-hour clock.
    at = _minute_of_day(clocks[0]._replace(is_exact=clocks[0].is_exact or bool(is_bare)), kinds)
    if "onward" in kinds:
        return [m.BirthSpan(*divmod(at, 60), 60 - at % 60)]
    if "midnight" not in kinds:  # In "00:10, just after midnight" the clock says it all.
        at += _NEAR_MINUTES * (("after" in kinds) - ("before" in kinds))
    if not 0 <= at < MINUTES_A_DAY:
        raise AskAgain("midnight")
    return [m.BirthTime(*divmod(at, 60)), *margin]


def picked_time(text: str) -> m.PickTime | None:
    """The one reading of the clock that plain text is, if it is one."""
    clocks, kinds = _scan(with_digits(text))
    if len(clocks) != 1 or not set(kinds) <= {*_PARTS, "clock"}:
        return None
    if clocks[0].is_exact or set(kinds) & set(_PARTS):
        return m.PickTime(*divmod(_minute_of_day(clocks[0], kinds), 60))
    return m.PickTime(clocks[0].hour % 12, clocks[0].minute, either_half=True)


def minutes_in(text: str) -> int | None:
    """The length of time that plain text is, such as "half an hour"."""
    found = _MARGIN.fullmatch(with_digits(text))
    return found and _minutes(found)


def _without_margin(text: str) -> tuple[str, list[m.Meaning]]:
    text = re.sub(r"(?<![a-z0-9] )\bhour and", "an hour and", text.replace("俩", "两个"))
    for found in _MARGIN.finditer(text):
        rest = _HEDGES.sub(" ", f"{text[: found.start()]} {text[found.end() :]}")
        is_alone = _scan(rest) == ([], [])
        if is_alone or (found["lead"] not in (None, "差") or found["tail"]):
            minutes = _minutes(found)
            if 0 < minutes <= MINUTES_A_DAY:
                return rest if is_alone else rest.strip(" ,"), [m.Margin(minutes)]
    return text, []


def _minutes(found: re.Match[str]) -> int:
    unit = 1 if found["unit"][0] in "m分" else 15 if found["unit"] == "刻钟" else 60
    words = {"half": 0.5, "半": 0.5, "quarter": 0.25, "couple": 2.0, "a": 1.0}
    count = next((value for word, value in words.items() if word in found["count"]), None)
    half = 0.5 if found["half"] or found["more"] else 0
    return round(((number(found["count"]) if count is None else count) + half) * unit)


def _scan(text: str) -> tuple[list[ClockTime], list[str]]:
    """The readings of the clock, and the kind of each phrase that isn't plain, in order."""
    for pattern, replacement in _REWORDINGS:
        text = re.sub(pattern, replacement, text)
    clocks, kinds = list[ClockTime](), list[str]()
    for piece in split(text, _CLOCK):
        if isinstance(piece, str):
            kinds += (kind for kind, _ in _WORDS.phrases(piece) if kind != "plain")
        else:
            clocks.append(_clock(piece.groupdict()))
            kinds.append("clock")
    return clocks, kinds


def _clock(parts: dict[str, str | None]) -> ClockTime:
    def minutes(name: str) -> int:
        text = parts.get(name) or "0"
        return _FRACTIONS.get(text) or number(text)

    written = parts["hour"] or ""
    hour, minute = number(written), minutes("minute") + minutes("past")
    if hour > 23 or max(minute, minutes("to")) > 59:
        raise AskAgain("no_such_time")
    is_exact = hour > 12 or written[0] in "0零"
    if before := minutes("to"):
        hour, minute = (hour - 1) % 24 or (0 if is_exact else 12), 60 - before
    return ClockTime(hour, minute, is_exact)


def _minute_of_day(clock: ClockTime, kinds: list[str]) -> int:
    hours = {clock.hour} if clock.is_exact else {clock.hour % 12, clock.hour % 12 + 12}
    for kind in kinds:
        if kind in _PARTS:
            hours &= set(_PARTS[kind][2])
    # "Twelve at night" may be the start of that date or its end.
    is_dark = "midnight" in kinds or (clock.hour == 12 and {"night", "evening"} & {*kinds})
    if is_dark and "am" not in kinds and not clock.is_exact:
        raise AskAgain("midnight")
    if len(hours) != 1:
        raise AskAgain("which_half" if hours else "no_such_time")
    return hours.pop() * 60 + clock.minute


def _span(clocks: list[ClockTime], kinds: list[str], joint: int) -> m.BirthSpan:
    before, after = kinds[:joint], kinds[joint:]
    own = [[kind for kind in side if kind in _PARTS] for side in (before, after)]
    first, last = (
        _minute_of_day(clock, parts or [*own[0], *own[1]])
        for clock, parts in zip(clocks, own, strict=True)
    )
    if last <= first:
        raise AskAgain("midnight" if own[0] and own[1] else "which_half")
    return m.BirthSpan(*divmod(first, 60), last - first + 1)


def _part_of_day(kinds: list[str]) -> list[m.Meaning]:
    if kinds in (["after", "midnight"], ["before", "midnight"]):
        return [m.BirthSpan(0 if kinds[0] == "after" else 23, 0, 60)]
    if "midnight" in kinds:
        raise AskAgain("midnight")
    if len(kinds) != 1 or kinds[0] not in _PARTS:
        return []
    if (hours := _PARTS[kinds[0]][1]) is None:
        raise AskAgain("late_night")
    return [m.BirthSpan(hours[0], 0, hours[1] * 60)]
