"""An answer in JSON: an object with `viewpoints`, a list of viewpoints, or a single one.

    {"viewpoints": [{"id": "clarity", "level": 3, "findings": [
      {"severity": "minor", "line": 12, "message": "The term is used before it is defined."}
    ]}]}

Any other field is filed as a remark, in the form `key: value`, and so is a comment.
"""

import json
import re
from typing import Final, TypeAlias

from statekeel.grade.answers.fields import LINES, NOTHING, SEVERITIES, first_line, level_of
from statekeel.grade.answers.loose_json import Malformed, Parser, Value
from statekeel.grade.answers.output import Line, Output, Piece, Role, Unreadable, fold, line_at
from statekeel.grade.scoring import Finding, Viewpoint

_OPENER: Final = re.compile(r"(?:\[\s*+)?\{\s*+(?=[\"'“/]|\w{1,20}:)")
_OF_A_GRADE: Final = re.compile(r"viewpoints|findings|\"level\"", re.I)
_SPARE_CLOSERS: Final = re.compile(r"(?:\s*+[}\]])*+(?:`(?!`))?")

_NAMES: Final = {
    "id": ("id", "viewpoint", "name"),
    "message": ("message", "description", "text"),
    "line": ("line", "lines", "line_number", "linenumber", "start_line", "line_start", "location"),
}

_Fields: TypeAlias = dict[str, Value]


class JsonFinder:
    """Looks for a grade that starts in a given line, and passes over all other JSON."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._opener = _OPENER.search(output.text)

    def read(self, line: Line) -> list[Viewpoint] | None:
        """The grade's viewpoints, if one starts in `line`. The output then goes on after it."""
        output, text = self._output, self._output.text
        if self._opener and self._opener.start() < line.start:  # It was in a block of markers.
            self._opener = _OPENER.search(text, line.start)
        while self._opener and (start := self._opener.start()) < line.start + len(line.text):
            parser = Parser(text, start)
            grade = _as_a_grade(self._value(parser, line))
            self._opener = _OPENER.search(text, parser.position)
            if grade:
                wrapper, fields = grade
                lead_in = text[line.start : start] + (f" {wrapper}:" if wrapper else "")
                output.pieces += [Piece(line, "outside", lead_in)] if lead_in.strip() else []
                viewpoints = _Grade(output.pieces, line).read(fields, parser.comments)
                spare = _SPARE_CLOSERS.match(text, parser.position)
                output.move_to(spare.end() if spare else parser.position)
                return viewpoints
        return None

    def _value(self, parser: Parser, line: Line) -> Value:
        """None for a snippet that is neither JSON nor meant as a grade."""
        text, start = self._output.text, parser.position
        try:
            return parser.value()
        except Malformed as error:
            if not _OF_A_GRADE.search(text, start, parser.position):
                return None
            if not text[parser.position :].strip():
                raise Unreadable(line, "the JSON that starts here is cut off") from None
            at = line_at(text, parser.position)
            cause = f"not valid JSON at column {parser.position - at.start + 1} ({error})"
            raise Unreadable(at, cause) from None


def _as_a_grade(value: Value) -> tuple[str, _Fields] | None:
    """`value` as an object with `viewpoints`, after the key that wrapped it, if one did."""
    match value:
        case dict() if "viewpoints" in value:
            return "", value
        case {"level": _, "findings": _}:
            return "", {"viewpoints": [value]}
        case [{"level": _, "findings": _} | {"level": _, "id": _}, *_]:
            return "", {"viewpoints": value}
        case [only]:
            return _as_a_grade(only)
        case dict():
            for key, inner in value.items():
                if isinstance(inner, dict) and "viewpoints" in inner:
                    beside = {name: each for name, each in value.items() if name != key}
                    return (key, inner | beside) if beside.keys().isdisjoint(inner) else None
    return None


class _Grade:
    """Turns one JSON value into viewpoints. Each field that is read is taken out of its object."""

    def __init__(self, pieces: list[Piece], first: Line) -> None:
        self._pieces, self._first = pieces, first

    def read(self, fields: _Fields, comments: list[str]) -> list[Viewpoint]:
        self._pieces.append(Piece(self._first, "opening", ""))
        if isinstance(by_id := fields["viewpoints"], dict):
            fields["viewpoints"] = [
                {"id": key, **each} if isinstance(each, dict) else each
                for key, each in by_id.items()
            ]
        viewpoints = [self._viewpoint(each) for each in self._objects(fields, "viewpoints")]
        if not viewpoints:
            raise Unreadable(self._first, "the JSON has no viewpoint")
        self._file(fields, "outside")
        for comment in comments:
            self._file({"comment": "\n" + comment}, "inside")
        self._pieces.append(Piece(self._first, "closing", ""))
        return viewpoints

    def _viewpoint(self, fields: _Fields) -> Viewpoint:
        name, given = self._text(fields, "id"), self._text(fields, "level")
        if (level := level_of(given)) is None:
            raise self._wrong("level", given, "a whole number from 0 to 4")
        findings = tuple(self._finding(each) for each in self._objects(fields, "findings"))
        self._file(fields, "inside")
        return Viewpoint(name.strip(), level, findings)

    def _finding(self, fields: _Fields) -> Finding:
        given, message = self._text(fields, "severity"), self._text(fields, "message")
        if (severity := SEVERITIES.get(re.sub(r"[\W_]", "", given).lower())) is None:
            raise self._wrong("severity", given, "blocker, major, minor or note")
        line = self._line(fields.pop(_key(fields, "line"), None))
        self._pieces.append(Piece(self._quote("message", message), "message", message))
        self._file(fields, "under")
        return Finding(severity, message, line)

    def _line(self, given: Value) -> int | None:
        written = fold(",".join(map(str, given)) if isinstance(given, list) else str(given)).strip()
        if lines := re.fullmatch(rf"(?:lines? ?)?{LINES}", written, re.I):
            return first_line(lines)
        if re.search(r"\d", written) or isinstance(given, dict):
            raise self._wrong("line", given, "a number")
        return None

    def _text(self, fields: _Fields, name: str) -> str:
        if (key := _key(fields, name)) not in fields:
            raise Unreadable(self._quote("object", fields), f"the JSON lacks `{name}`")
        if not isinstance(value := fields.pop(key), str):
            raise self._wrong(key, value, "text or a number")
        return value

    def _objects(self, fields: _Fields, key: str) -> list[_Fields]:
        value = fields.pop(key, None)
        if not value or (isinstance(value, str) and re.fullmatch(NOTHING, value, re.I)):
            return []
        members = value if isinstance(value, list) else [value]
        objects = [each for each in members if isinstance(each, dict)]
        if len(objects) < len(members):
            raise self._wrong(key, value, "a list of objects")
        return objects

    def _file(self, fields: _Fields, role: Role) -> None:
        """File the fields that are left as the lines that they would be beside markers."""
        for key, value in fields.items():
            quote, label = self._quote(key, value), key.replace("_", " ") + ":"
            if key == "finding" or (value and key in ("viewpoints", "findings")):
                raise Unreadable(quote, f"`{key}` is out of place in the JSON")
            if value in ("", [], {}):
                continue
            if not isinstance(value, list | dict):
                self._pieces += (Piece(quote, role, t) for t in f"{label} {value}".split("\n"))
                continue
            self._pieces.append(Piece(quote, role, label))
            for member in value if isinstance(value, list) else [value]:
                is_text = isinstance(member, str)
                self._pieces.append(Piece(quote, role, f"- {member if is_text else 'item'}"))
                if not is_text:
                    self._file(member if isinstance(member, dict) else {"item": member}, role)

    def _quote(self, key: str, value: Value) -> Line:
        """A field as a line to quote, since the real line may be the whole answer."""
        shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return Line(self._first.number, self._first.start, f"{key}: {shown}")

    def _wrong(self, key: str, value: Value, wanted: str) -> Unreadable:
        return Unreadable(self._quote(key, value), f"`{key}` in the JSON must be {wanted}")


def _key(fields: _Fields, name: str) -> str:
    """The key under which `fields` has what a grade calls `name`."""
    return next((key for key in _NAMES.get(name, ()) if key in fields), name)
