"""An answer in JSON.

    {"viewpoints": [{"id": "clarity", "level": 3, "findings": [
      {"severity": "minor", "line": 12, "message": "The term is used before it is defined."}
    ]}]}

A viewpoint is known by its `level`, whatever holds it. A field is taken out of its object when it
is read. Those that are left are filed as remarks, in the form `key: value`, and so are comments.
"""

import json
import re
from collections.abc import Iterator
from typing import Final, TypeAlias

from statekeel.grade.answers.fields import (
    MESSAGE_NAMES,
    NOTHING,
    PLACE,
    SEVERITIES,
    SIGNS,
    head_at,
    id_in,
    level_in,
)
from statekeel.grade.answers.loose_json import Malformed, Parser, Value
from statekeel.grade.answers.output import AnswerPart, Output, Remark, Role, Unreadable, fold
from statekeel.grade.scoring import Finding, Viewpoint

OPENER: Final = re.compile(r"(?:\[\s*+)?\{\{?[\s>│]*+(?=[\"'“/#]|\w{1,20} ?[:=])")
_OF_A_GRADE: Final = re.compile(r"viewpoints|findings|\"level\"", re.I)
_ESCAPED: Final = re.compile(r'\[VIEWPOINT [^\n]{1,200}?\]\\n|\{\s*+\\["n]')
_PLACE: Final = re.compile(rf"{SIGNS}{PLACE}{SIGNS}", re.I)

# What a field may be called, with the likeliest name first.
_NAMES: Final = {
    "id": "id|viewpoint|viewpointid|name",
    "findings": "findings|finding|issues|problems",
    "severity": "severity|type|level|kind",
    "message": MESSAGE_NAMES,
    "line": "line|lines|linenumber|linenumbers|lineno|linerange|startline|linestart|start|from"
    "|location|range",
}

_Fields: TypeAlias = dict[str, Value]


def read_json(output: Output, start: int) -> AnswerPart:
    """The JSON at `start`. It gives no viewpoint if it is some other JSON, or only a snippet."""
    parser, text = Parser(output.text, start), output.text
    try:
        value = parser.value()
    except Malformed as error:
        at = parser.position
        if at == len(text) and "END VIEWPOINT" not in text[start:]:
            raise Unreadable(start, "the JSON that starts here is cut off") from None
        if not _OF_A_GRADE.search(text, start, at):
            return AnswerPart(start, at, (), "grade")
        column = at - text.rfind("\n", 0, at)
        raise Unreadable(at, f"not valid JSON at column {column} ({error})") from None
    found = list(_viewpoints_in(value, ()))
    is_sketch = "..." in text[start : parser.position] and not re.search(r"\d", json.dumps(value))
    if not found or is_sketch:
        return AnswerPart(start, parser.position, (), "grade")
    if len({tuple(key for key in path[:-1] if not key.isdigit()) for path, _ in found}) > 1:
        raise Unreadable(start, "a second answer; give only one, with no draft or example")
    if wrapper := " ".join(key for key in found[0][0][:-1] if not key.isdigit()):
        output.remarks.append(Remark(start, "outside", wrapper.replace("_", " ") + ":"))
    _hand_out_findings(value, [fields for _, fields in found])
    viewpoints = tuple(_viewpoint(output, start, *each) for each in found)
    _file(output, start, "beside", value)
    _file(output, start, "inside", "\n".join(parser.comments))
    return AnswerPart(start, parser.position, viewpoints, "grade" if found[0][0] else "viewpoint")


def unwrapped(text: str) -> str:
    """If `text` is JSON with no grade, its fields as lines, since a string in it may hold one."""
    written = text.strip()
    if "\\" not in text:
        return text
    if _ESCAPED.match(written):
        written = f'"{written}"'
    parser = Parser(written, 0)
    try:
        value = parser.value() if written[0] in '"{[' else None
    except Malformed:
        return text
    is_envelope = parser.position == len(written) and not any(_viewpoints_in(value, ()))
    return "\n".join([*_as_lines(value), *parser.comments]) if value and is_envelope else text


def _viewpoints_in(
    value: Value, path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], _Fields]]:
    """Each viewpoint within `value`, after the keys and indexes that lead to it."""
    if isinstance(value, list):
        for index, each in enumerate(value):
            yield from _viewpoints_in(each, (*path, str(index)))
    elif isinstance(value, dict):
        level = value.get(_key(value, "level"))
        is_listed = (level or len(value) > 1) and "viewpoints" in map(str.lower, path[-2:-1])
        is_named = "id" in value and str(level).isdigit()
        if is_listed or is_named or (level and _key(value, "findings")):
            yield path, value
        else:
            for key, each in value.items():
                yield from _viewpoints_in(each, (*path, key))


def _hand_out_findings(grade: Value, viewpoints: list[_Fields]) -> None:
    """Move findings that are listed beside the viewpoints, if each names its own, into them."""
    by_id = {str(each.get("id")): each for each in viewpoints}
    match grade:
        case {"viewpoints": _, "findings": list(findings)} if isinstance(grade, dict):
            for each in findings:
                owner = by_id.get(str(each.get("viewpoint"))) if isinstance(each, dict) else None
                if owner is not None and isinstance(own := owner.setdefault("findings", []), list):
                    own.append(each)


def _viewpoint(output: Output, at: int, path: tuple[str, ...], fields: _Fields) -> Viewpoint:
    if path and not path[-1].isdigit() and not _key(fields, "id"):
        fields["id"] = path[-1]
    name, given = _text(at, fields, "id"), _text(at, fields, "level")
    if (level := level_in(given)) is None:
        raise _wrong(at, "level", given, "a whole number from 0 to 4")
    listed = _findings_in(fields.pop(_key(fields, "findings"), None))
    findings = tuple(read_finding(output, at, each) for each in listed)
    _file(output, at, "under", given.strip("0123456789"))
    _file(output, at, "inside", fields)
    fields.clear()
    return Viewpoint(id_in(name), level, findings)


def _findings_in(value: Value) -> Iterator[Value]:
    """The findings in a list, in lists by severity, or alone."""
    if isinstance(value, dict) and all(key.lower().rstrip("s") in SEVERITIES for key in value):
        for key, group in value.items():
            for each in _findings_in(group):
                fields: _Fields = each if isinstance(each, dict) else {"message": each}
                # Beside a severity of its own, the group's is only a remark.
                fields["group" if _key(fields, "severity") else "severity"] = key.rstrip("sS")
                yield fields
        return
    for each in value if isinstance(value, list) else [value]:
        if each and not re.fullmatch(rf"{NOTHING}\.?", str(each), re.I):
            yield each


def read_finding(output: Output, at: int, given: Value) -> Finding:
    """The finding in an object, or in a string that is written as in markers."""
    if isinstance(given, list):
        given = " | ".join(map(str, given))
    if isinstance(given, dict):
        word, message = _text(at, given, "severity"), _text(at, given, "message")
        if (severity := SEVERITIES.get(re.sub(r"[\W_]", "", word).lower())) is None:
            raise _wrong(at, "severity", word, "blocker, major, minor or note")
        finding = Finding(severity, message, _line(at, given.pop(_key(given, "line"), None)))
        _file(output, at, "under", given)
        given.clear()
    elif isinstance(given, str) and (head := head_at(fold(f"[{given}"), 0, len(given) + 1)):
        finding = Finding(head.severity, given[head.end - 1 :].strip(), head.line)
    else:
        raise _wrong(at, "findings", given, "a list of objects")
    output.remarks.append(Remark(at, "message", finding.message))
    return finding


def _line(at: int, given: Value) -> int | None:
    """The first line that is given. Models say 0, or a word, for the document as a whole."""
    if isinstance(given, dict) and (key := _key(given, "line")):
        return _line(at, given[key])
    written = fold(",".join(map(str, given)) if isinstance(given, list) else str(given))
    if place := _PLACE.fullmatch(f"line {written}") or _PLACE.fullmatch(written):
        return None if written.startswith("-") else int(place["line"]) or None
    if re.search(r"\d", written):
        raise _wrong(at, "line", given, "a number")
    return None


def _key(fields: _Fields, name: str) -> str:
    """The key under which `fields` has what a grade calls `name`, or the empty string."""
    if name in fields:
        return name
    keys = {re.sub(r"[\W_]", "", key).lower(): key for key in fields}
    return next((keys[each] for each in _NAMES.get(name, name).split("|") if each in keys), "")


def _text(at: int, fields: _Fields, name: str) -> str:
    if not (key := _key(fields, name)):
        raise Unreadable(at, f"`{name}` is missing", json.dumps(fields, ensure_ascii=False))
    if not isinstance(value := fields.pop(key), str):
        raise _wrong(at, key, value, "text or a number")
    return value


def _wrong(at: int, key: str, value: Value, wanted: str) -> Unreadable:
    shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return Unreadable(at, f"`{key}` must be {wanted}", f"{key}: {shown}")


def _file(output: Output, at: int, role: Role, value: Value) -> None:
    lines = (line for text in _as_lines(value) for line in text.split("\n"))
    output.remarks += (Remark(at, role, line) for line in lines if line.strip())


def _as_lines(value: Value, label: str = "") -> list[str]:
    """`value` as it would be written beside markers. What is empty is left out."""
    if isinstance(value, dict):
        members = [(key.replace("_", " ") + ": ", each) for key, each in value.items()]
    elif isinstance(value, list):
        members = [("- ", each) for each in value]
    else:
        return [] if value in (None, "") else [f"{label}{value}"]
    lines = [line for key, each in members for line in _as_lines(each, key)]
    return [label, *lines] if lines else []
