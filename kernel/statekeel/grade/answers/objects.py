"""An answer in JSON: an object with `viewpoints`, or the list of them alone.

    {"viewpoints": [{"id": "clarity", "level": 3, "findings": [
      {"severity": "minor", "line": 12, "message": "The term is used before it is defined."}
    ]}]}

Any other field is filed as a remark, in the form `key: value`.
"""

import json
import re
from typing import Final, TypeAlias

from statekeel.grade.answers.fields import LINES, SEVERITIES, first_line, level_of
from statekeel.grade.answers.output import Line, Output, Piece, Role, Unreadable, fold, line_at
from statekeel.grade.scoring import Finding, Viewpoint, repeated

_MAX_DEPTH: Final = 32
_MAX_VALUES: Final = 1_000_000
_MAX_FALSE_STARTS: Final = 100

_OPENER: Final = re.compile(r"(?:\[\s*+)?\{\s*+(?=[\"'/])|\{\s*+(?=viewpoints)")
_OF_A_GRADE: Final = re.compile(r"viewpoints|\"level\"", re.I)

_Value: TypeAlias = "str | bool | list[_Value] | dict[str, _Value] | None"
"""Numbers stay as they were written, so that `3` and `"3"` are read by the same code."""


class JsonFinder:
    """Looks for a grade that starts in a given line, and passes over all other JSON."""

    def __init__(self, output: Output) -> None:
        self._output = output
        # JSON has no line break within a string, unless a terminal has wrapped it.
        self._flat = output.text.replace("\n", " ").replace("\t", " ")
        self._decoder = json.JSONDecoder(
            object_pairs_hook=_fields, parse_int=str, parse_float=str, parse_constant=str
        )
        self._opener = _OPENER.search(self._flat)
        self._false_starts = 0

    def read(self, line: Line) -> list[Viewpoint] | None:
        """The grade's viewpoints, if one starts in `line`. The output then goes on after it."""
        try:
            return self._find(line)
        except RecursionError:
            raise Unreadable(line, "the JSON is nested too deeply") from None

    def _find(self, line: Line) -> list[Viewpoint] | None:
        while self._opener and (start := self._opener.start()) < line.start + len(line.text):
            # An opener before this line was within a block of markers, where it is only text.
            value, end = (None, line.start) if start < line.start else self._decode(line, start)
            self._opener = _OPENER.search(self._flat, end)
            if isinstance(value, list) and _has(value[0], "level") and _has(value[0], "id"):
                value = {"viewpoints": value}
            if isinstance(value, dict) and "viewpoints" in value:
                before = self._output.text[line.start : start]
                self._output.pieces += [Piece(line, "outside", before)] if before.strip() else []
                self._output.move_to(end)
                return _Grade(self._output, start, end).read(value)
        return None

    def _decode(self, line: Line, start: int) -> tuple[_Value, int]:
        """The value at `start`, and where it ends. None for a snippet that is no grade."""
        try:
            return self._decoder.raw_decode(self._flat, start)
        except json.JSONDecodeError as error:
            self._false_starts += 1
            meant = _OF_A_GRADE.search(self._flat, start, error.pos + len('"viewpoints"'))
            if not meant and self._false_starts <= _MAX_FALSE_STARTS:
                return None, error.pos
            if error.msg.startswith("Unterminated") or not self._flat[error.pos :].strip():
                raise Unreadable(line, "the JSON that starts here is cut off") from None
            at = line_at(self._output.text, error.pos)
            cause = f"not valid JSON at column {error.pos - at.start + 1} ({error.msg})"
            raise Unreadable(at, cause) from None
        except ValueError as error:
            raise Unreadable(line, str(error)) from None


class _Grade:
    """Turns one JSON value into viewpoints, and files its messages and its other fields."""

    def __init__(self, output: Output, start: int, end: int) -> None:
        self._pieces = output.pieces
        self._first = line_at(output.text, start)
        if output.text.count(",", start, end) > _MAX_VALUES:
            raise Unreadable(self._first, f"the JSON has more than {_MAX_VALUES:,} values")

    def read(self, fields: dict[str, _Value]) -> list[Viewpoint]:
        self._pieces.append(Piece(self._first, "opening", ""))
        viewpoints = [self._viewpoint(each) for each in self._objects(fields, "viewpoints")]
        if not viewpoints:
            raise Unreadable(self._first, "the JSON has no viewpoint")
        self._file(fields, "outside")
        self._pieces.append(Piece(self._first, "marker", ""))
        return viewpoints

    def _viewpoint(self, fields: dict[str, _Value]) -> Viewpoint:
        name, given = self._text(fields, "id"), self._text(fields, "level")
        if (level := level_of(given)) is None:
            raise self._wrong("level", given, "a whole number from 0 to 4")
        findings = tuple(self._finding(each) for each in self._objects(fields, "findings"))
        self._file(fields, "inside")
        return Viewpoint(name, level, findings)

    def _finding(self, fields: dict[str, _Value]) -> Finding:
        given, message = self._text(fields, "severity"), self._text(fields, "message")
        if (severity := SEVERITIES.get(given.strip().lower())) is None:
            raise self._wrong("severity", given, "blocker, major, minor or note")
        at = fields.pop("line", None) or "none"
        written = ",".join(map(str, at)) if isinstance(at, list) else str(at)
        if (lines := re.fullmatch(LINES, fold(written).strip(), re.I)) is None:
            raise self._wrong("line", at, "a number")
        self._pieces.append(Piece(self._quote("message", message), "message", message))
        self._file(fields, "under")
        return Finding(severity, message, first_line(lines))

    def _text(self, fields: dict[str, _Value], key: str) -> str:
        if key not in fields:
            quote = Line(self._first.number, 0, json.dumps(fields, ensure_ascii=False))
            raise Unreadable(quote, f"the JSON lacks `{key}`")
        if not isinstance(value := fields.pop(key), str):
            raise self._wrong(key, value, "text or a number")
        return value

    def _objects(self, fields: dict[str, _Value], key: str) -> list[dict[str, _Value]]:
        value = fields.pop(key, None) or []
        objects = [e for e in value if isinstance(e, dict)] if isinstance(value, list) else None
        if objects is None or objects != value:
            raise self._wrong(key, value, "a list of objects")
        return objects

    def _file(self, fields: dict[str, _Value], role: Role, depth: int = 0) -> None:
        """File the fields that are left as the lines that they would be beside markers."""
        if depth > _MAX_DEPTH:
            raise Unreadable(self._first, "the JSON is nested too deeply")
        for key, value in fields.items():
            if key in ("viewpoints", "findings", "finding") and (value or key == "finding"):
                raise Unreadable(self._quote(key, value), f"`{key}` is out of place in the JSON")
            label = f"{key.replace('_', ' ')}:"
            if isinstance(value, dict):
                value = [value] if value else None
            if isinstance(value, list):
                texts = [label] if value else []
                texts += ("- " + (each if isinstance(each, str) else "...") for each in value)
                for each in value:
                    if not isinstance(each, str):
                        self._file(each if isinstance(each, dict) else {"": each}, role, depth + 1)
            else:
                texts = f"{label} {value}".split("\n") if value != "" else []
            quote = self._quote(key, value)
            self._pieces += (Piece(quote, role, text) for text in texts)

    def _quote(self, key: str, value: _Value) -> Line:
        """A field as a line to quote, since the real line may be the whole answer."""
        shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return Line(self._first.number, 0, f"{key}: {shown}")

    def _wrong(self, key: str, value: _Value, wanted: str) -> Unreadable:
        return Unreadable(self._quote(key, value), f"`{key}` in the JSON must be {wanted}")


def _fields(pairs: list[tuple[str, _Value]]) -> dict[str, _Value]:
    fields = {key.lower(): value for key, value in pairs}
    if len(fields) < len(pairs):
        # JSON keeps the last of two equal keys, and the first may have held the blocker.
        twice = repeated(key.lower() for key, _ in pairs)
        raise ValueError(f"the JSON key {twice!r} is given twice")
    return fields


def _has(value: _Value, key: str) -> bool:
    return isinstance(value, dict) and key in value
