"""Numbers that are spelled out, in either language."""

import re
from typing import Final

HAN_DIGIT: Final = "[〇零一二两三四五六七八九]"
SMALL: Final = f"(?:[0-9]{{1,2}}|[一二三四五]?十[一二三四五六七八九]?|零?{HAN_DIGIT})"
"""A number below 100 in digits, or below 60 in Chinese."""

_DIGITS: Final = str.maketrans("〇零一二两三四五六七八九", "001223456789")
_ONES: Final = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS: Final = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
ORDINALS: Final = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth"),
    *("seventeenth", "eighteenth", "nineteenth", "twentieth"),
)
_VALUES: Final = {
    **{word: value for words in (_ONES, ORDINALS) for value, word in enumerate(words, 1)},
    **{word: 10 * tens for tens, word in enumerate(_TENS, 2)},
    "thirtieth": 30,
}
SPELLED: Final = (
    rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_ONES[:9])}))?|{'|'.join(_ONES)})(?![a-z])"
)
SPELLED_ORDINAL: Final = (
    rf"(?:(?:twenty|thirty)[ -](?:{'|'.join(ORDINALS[:9])})|{'|'.join(ORDINALS)}|thirtieth)"
)


def number(text: str) -> int:
    """The value of digits, of Chinese numerals, or of English words for a number below 100."""
    if text[0].isascii() and text[0].isalpha():
        return sum(_VALUES[word] for word in re.split("[ -]", text))
    tens, ten, ones = text.translate(_DIGITS).partition("十")
    return 10 * int(tens or 1) + int(ones or 0) if ten else int(tens)


def with_digits(text: str) -> str:
    """English numbers in digits: "twenty fifteen" is 2015, and "eight thirty" is 8 30."""

    def year(found: re.Match[str]) -> str:
        return str((1900 if found[1] == "nineteen" else 2000) + number(found[2]))

    later = rf"(?!(?:{'|'.join(_ONES[:9])})\b)"  # "Twenty five" is no year.
    text = re.sub(rf"\b(two thousand)(?: and)? ({SPELLED})", year, text)
    text = re.sub(rf"\b(nineteen|twenty) (?:oh |{later})({SPELLED})", year, text)
    return re.sub(rf"\b(?!{SPELLED_ORDINAL}){SPELLED}", lambda found: str(number(found[0])), text)
