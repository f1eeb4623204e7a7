"""Slips of the finger, and corrections that a person makes within one reply."""

import re
from typing import Final

from statekeel.drivers.rectification.conversation.reading.numbers import SMALL
from statekeel.drivers.rectification.conversation.reading.phrases import peeled
from statekeel.drivers.rectification.conversation.reading.text import either
from statekeel.drivers.text import MONTHS

# One wrong letter is mended only in words this long, which have few neighbours in English.
_LONG: Final = (
    *("married", "divorced", "graduated", "graduation", "promotion", "relocated", "redundant"),
    *("university", "college", "surgery", "operation", "diagnosed", "hospital", "accident"),
    *("daughter", "husband", "wedding", "pregnant", "inherited", "apartment", "remember"),
    *("morning", "afternoon", "evening", "midnight", "minutes", "continue", "question"),
    *("definitely", "probably", "started", "changed", "finished", "likeliest", "between"),
    *(month for month in MONTHS if len(month) > 5),
)
# In these, only two letters that have changed places.
_SHORT: Final = (
    *("yes", "yeah", "nope", "sure", "know", "dont", "cant", "stop", "undo", "skip", "going"),
    *("moved", "born", "about", "around", "the", "job", "hour", "hours", "first", "second"),
    *("march", "april", "june", "july", "night", "house", "bought", "died", "promoted"),
)
_REAL_WORDS: Final = frozenset(
    (
        *("marries", "marred", "divorce", "divorces", "divorcee", "graduate", "collage"),
        *("graduates", "relocate", "relocates", "diagnose", "diagnoses", "daughters", "husbands"),
        *(
            "weeding",
            "welding",
            "weddings",
            "mourning",
            "mornings",
            "moaning",
            "evenings",
            "minute",
        ),
        *(
            "continued",
            "continues",
            "questions",
            "probable",
            "starved",
            "startled",
            "stared",
            "stated",
        ),
        *("starter", "charged", "chanced", "change", "changes", "chanted", "remembers", "augusta"),
        *(
            "operations",
            "hospitals",
            "accidents",
            "surgeon",
            "apartments",
            "colleges",
            "promotions",
        ),
    )
)
_HAN_SLIPS: Final = {
    "下五": "下午",
    "上五": "上午",
    "中五": "中午",
    "结昏": "结婚",
    "离昏": "离婚",
    "必业": "毕业",
}

_MARKER: Final = re.compile(
    either(r"""
        \b(?:no,? wait|wait,? no|no,? sorry|sorry,? no|i mean|i meant|oops|sorry|scratch that)\b
        \b(?:make that|or rather|actually,? no|no,? actually|correction)\b|(?<=[,.] )no\b|\*
        [啊哦呃]?(?:不对|[打说写记]错了|错了)|(?<=,)不(?=,)|算了(?=还是)
    """)
)
_BEFORE_THE_RIGHT_ONE: Final = re.compile(
    r"^(?:[ ,.!:-]|sorry|oops|i meant?|actually|it was|that was|its|in|the|应该|其实|还?是)+"
    r"|[ .!吧啊的]+$"
)
# A correction that is one of these takes the place of the last of its kind.
_PARTS: Final = (
    "(?:[0-9]{4}|[0-9]{2}(?=年))年?",
    f"{SMALL}月份?",
    f"{SMALL}[日号]",
    "[0-9]{1,2}(?:st|nd|rd|th)",
    rf"\b(?:{'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in MONTHS)}|sept)\b",
    "[0-9]{1,2}:[0-9]{2}",
    r"(?<![a-z])[ap]m\b",
    "[0-9]{1,2}(?::[0-9]{2})? ?[ap]m",
    f"第{SMALL}个",
    "早上|上午|下午|晚上|凌晨",
    f"{SMALL}点(?:半|{SMALL}分?)?",
)


def mended(text: str) -> str:
    """Plain text with its typing slips mended, and as its writer corrected it on the way."""
    text = re.sub("[a-z]{3,14}", lambda word: _spelled(word[0]), text)
    text = re.sub("|".join(_HAN_SLIPS), lambda slip: _HAN_SLIPS[slip[0]], text)
    marker = _MARKER.search(text, 1)
    if marker is None:
        return text
    head, tail = text[: marker.start()].rstrip(" ,.!-"), text[marker.end() :]
    tail = re.sub(r"[,.!] ?(?:fat fingers|typo|my bad|sorry|手滑了?|打错了)\W*$", "", tail)
    right = _BEFORE_THE_RIGHT_ONE.sub("", tail)
    for part in _PARTS:
        if re.fullmatch(part, right) and (wrong := list(re.finditer(part, head))):
            return head[: wrong[-1].start()] + right + head[wrong[-1].end() :]
    # "Yes... wait, no" is a no, but "yes, no" and "no, sorry" correct nothing.
    (first, rest, _), (second, more, _) = peeled(head), peeled(text[marker.start() :])
    is_second_thought = re.search("wait|actually|不对", marker[0]) and not (rest or more)
    if is_second_thought and len(first) == 1 and {first[0], *second[-1:]} == {"yes", "no"}:
        return second[-1]
    return text


def _spelled(word: str) -> str:
    if word in _LONG or word in _REAL_WORDS:
        return word
    swaps = {word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(len(word) - 1)}
    known = [each for each in (*_LONG, *_SHORT) if each in swaps]
    known += [each for each in _LONG if each[0] == word[0] and _is_one_letter_out(word, each)]
    return known[0] if known else word


def _is_one_letter_out(word: str, other: str) -> bool:
    same = next((n for n, (a, b) in enumerate(zip(word, other, strict=False)) if a != b), None)
    if same is None:
        return abs(len(word) - len(other)) == 1
    return any(word[same + a :] == other[same + b :] for a, b in ((1, 1), (1, 0), (0, 1)))
