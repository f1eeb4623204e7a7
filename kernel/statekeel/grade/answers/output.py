"""A grader's output as a terminal would show it, and what the reader finds in it."""

import re
from collections.abc import Iterator
from typing import Final, Literal

from attrs import frozen

from statekeel.grade.scoring import Viewpoint

MAX_LINES: Final = 200_000
_LONGEST_QUOTE: Final = 1000

_UNSEEN: Final = re.compile(
    r"\x1b\[[0-?]*+[ -/]*+[@-~]|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)"
    r"|[\u200b\u200e\u200f\u2060\ufeff]"
)
# Ollama wraps a line by erasing the start of a word, and printing it again on the next line.
_WRAP: Final = re.compile(r"(?:\x1b\[(\d{1,3})D)?\x1b\[K\n")

_FOLDED: Final = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "【】。、\u2011\u2013\u2014\u2212\u2018\u2019“”\xa0\u202f\u3000", "[].,----''\"\"   "
)
_TAG: Final = r"(?:</?(?:br|p|b|i|em|strong|[uo]l|li|h\d|div|pre|code) ?/?>|<\|\w++\|>|</s>|&nbsp;)"
_MARGINS: Final = re.compile(
    rf"^(?:[ \t]*+(?:[>│┃]|{_TAG}))++|(?:{_TAG}|</(?:finding|message)>){{1,4}} *+$"
    r"|[│┃]$|(?<=[.\]\d])\\$",
    re.M | re.I,
)
_LINE: Final = re.compile(r"\S(?:[^\n]*\S)?")

Role = Literal[
    "message",  # A finding's message, whole.
    "under",  # A remark that belongs to a finding or a level.
    "inside",  # Any other remark within a viewpoint.
    "beside",  # A field of a JSON answer, outside its viewpoints.
    "outside",  # A remark outside the answer.
]


@frozen
class Remark:
    """Free text, and its offset in the output."""

    at: int
    role: Role
    text: str


@frozen
class AnswerPart:
    """A stretch of the output that gives viewpoints."""

    start: int
    end: int
    viewpoints: tuple[Viewpoint, ...]
    form: Literal["block", "viewpoint", "grade"]
    """A block of markers or a JSON viewpoint may be one of a series. A JSON grade is whole."""


class Unreadable(Exception):
    """Why an output is refused. The line at offset `at` is quoted, unless `quote` is given."""

    def __init__(self, at: int, cause: str, quote: str = "") -> None:
        self.at, self.cause, self.quote = at, cause, quote

    def explain(self, text: str) -> str:
        number = text.count("\n", 0, self.at) + 1
        quote = (self.quote or line_at(text, self.at)).strip()[:_LONGEST_QUOTE]
        return f"line {number}: {self.cause}" + (f': "{quote}"' if quote else "")


class Output:
    """The text in which to look for an answer, and the remarks that have been found in it.

    Patterns are matched in `plain`, which has ASCII signs and blank margins. Each character keeps
    its offset, so that a message can be cut from `text` as it was written.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = _MARGINS.sub(lambda margin: blank(margin[0]), fold(text))
        self.remarks: list[Remark] = []

    def lines(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The bounds of each line between two offsets, without its margins."""
        return (line.span() for line in _LINE.finditer(self.plain, start, end))

    def file(self, start: int, end: int, role: Role) -> None:
        self.remarks += (Remark(a, role, self.text[a:b]) for a, b in self.lines(start, end))


def as_shown(printed: str) -> str:
    """`printed` without terminal codes, invisible characters and carriage returns."""
    parts = _WRAP.split(re.sub(r"\r\n?", "\n", printed))
    kept = []
    for before, erased, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        word = before[-int(erased) :] if erased else ""
        # Only what is printed again is taken out, so that a stray code can't erase a finding.
        repeated = word and after.startswith(word)
        kept.append(before.removesuffix(word) if repeated else before + "\n")
    return _UNSEEN.sub("", "".join(kept) + parts[-1])


def fold(text: str) -> str:
    """`text` with full-width and typographic signs as their ASCII forms."""
    return text if text.isascii() else text.translate(_FOLDED)


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def line_at(text: str, position: int) -> str:
    end = text.find("\n", position)
    return text[text.rfind("\n", 0, position) + 1 : None if end < 0 else end]
