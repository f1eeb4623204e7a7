"""JSON as models write it.

Valid JSON reads as it always does. So do the slips that have only one meaning: other quotation
marks or none, stray or missing commas, doubled braces, comments, the margin of a block quote, and a
bare quote, backslash or line break within a string. Unlike a library that repairs JSON, this never
supplies a missing end, because that would turn an answer that was cut off into a better one.
"""

import json
import re
from typing import Final, TypeAlias

MAX_DEPTH: Final = 32
MAX_VALUES: Final = 1_000_000

Value: TypeAlias = "str | bool | list[Value] | dict[str, Value] | None"
"""Numbers stay as they were written, so that `3` and `"3"` are read alike."""

_GAP: Final = re.compile(r"[\s,，;>│]*+(//[^\n]*+|#[^\n]*+|/\*.*?(?:\*/|\Z))?", re.S)
_COLON: Final = re.compile(r"\s*+(?:[:：]|=>?)")
_WORD: Final = re.compile(r"""[^\s,，:：={}\[\]"'“]++""")
# A quotation mark ends its string only where the structure can go on.
_GOES_ON: Final = r"\s*+(?:[,，:：}\]]|=>)|[ \t]*+(?:\n|\Z|/[/*] |# )"
_STRINGS: Final = {
    opens: re.compile(rf"{opens}((?:[^{closes}\\]++|\\.|{closes}(?!{_GOES_ON}))*+){closes}", re.S)
    for opens, closes in (('"', '"'), ("'", "'"), ("“", "”"))
}
_ESCAPE: Final = re.compile(r"""(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))++|\\(')""")
_CONSTANTS: Final = {"true": True, "false": False, "null": None, "none": None}


class Malformed(Exception):
    """Why the text isn't JSON. The parser's `position` tells where."""


class Parser:
    """Reads one value of `text`, from `position` on, and keeps the comments that it passes."""

    def __init__(self, text: str, position: int) -> None:
        self._text, self.position, self._values = text, position, 0
        self.comments: list[str] = []

    def value(self, depth: int = 0) -> Value:
        self._values += 1
        if depth > MAX_DEPTH or self._values > MAX_VALUES:
            raise Malformed(f"the limits are {MAX_DEPTH} levels and {MAX_VALUES:,} values")
        if self._takes("{"):
            return self._object(depth)
        if self._takes("["):
            members = []
            while not self._takes("]"):
                members.append(self.value(depth + 1))
            return members
        is_word = self._text[self.position] not in _STRINGS
        text = self._scalar()
        return _CONSTANTS.get(text.lower(), text) if is_word else text

    def _object(self, depth: int) -> dict[str, Value]:
        fields: dict[str, Value] = {}
        seen: set[str] = set()
        if depth < MAX_DEPTH and self._takes("{"):  # Doubled, as in a prompt's template.
            fields = self._object(depth + 1)
            seen = {key.lower() for key in fields}
        while not self._takes("}"):
            key = self._scalar()
            if key.lower() in seen:  # JSON keeps the last, and the first may have held a blocker.
                raise Malformed(f"the key {key!r} is given twice")
            if not self._matches(_COLON):
                raise Malformed("expected a colon")
            seen.add(key.lower())
            fields[key] = self.value(depth + 1)
        return fields

    def _scalar(self) -> str:
        if string := _STRINGS.get(self._text[self.position]):
            if match := self._matches(string):
                return _unescaped(match[1])
            self.position = len(self._text)
        elif match := self._matches(_WORD):
            return match[0]
        raise Malformed("expected a value")

    def _takes(self, mark: str) -> bool:
        """Go on to the next token, and past it if it is `mark`."""
        while (gap := self._matches(_GAP)) and gap[1]:
            self.comments.append(gap[1])
        if self.position == len(self._text):
            raise Malformed("expected more")
        found = self._text[self.position] == mark
        self.position += found
        return found

    def _matches(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self.position):
            self.position = match.end()
        return match


def _unescaped(written: str) -> str:
    if "\n" in written:  # A terminal has wrapped it.
        written = " ".join(map(str.strip, written.split("\n")))
    return _ESCAPE.sub(lambda match: match[1] or str(json.loads(f'"{match[0]}"')), written)
