"""The loosely typed values in a message, as objects, lists, text and dates."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from typing import Final, TypeAlias

Fields: TypeAlias = Mapping[object, object]

# By its opening and not by parsing it, since hosts cut long results, or print a Python dict.
_is_json: Final = re.compile(r"""\s*+(?:[\[{][\s\[{\d,.-]*+["']|"(?:[^"\\\n]|\\.)*+"\s*\Z)""").match
_ALREADY_PLAIN: Final = frozenset((str, dict, list))
_ESCAPES: Final = re.compile(r"\\\\|((?:\\[nrt]|\\u[0-9a-fA-F]{4})++)")
_COLOURS: Final = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]")


def plain(value: object) -> object:
    """The SDKs return pydantic models and dataclasses, and hosts keep those as they are."""
    if type(value) in _ALREADY_PLAIN:
        return value
    if callable(dump := getattr(value, "model_dump", None)):
        return dump()
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name, None) for field in fields(value)}
    return value


def fields_of(value: object) -> Fields:
    if not isinstance(found := plain(value), dict | Mapping):  # A dict is the quicker to check.
        raise TypeError(f"expected an object, and got {type(value).__name__}")
    return found


def items_of(value: object) -> Iterable[object]:
    return () if value is None else value if isinstance(value, list | tuple) else (value,)


def string(value: object) -> str:
    """Text that can be stored: a lone surrogate, as cutting UTF-16 leaves, becomes `?`."""
    if value is None:
        return ""
    if not isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)
    return (
        value if value.isascii() and type(value) is str else value.encode(errors="replace").decode()
    )


def unescaped(text: str) -> str:
    r"""A tool's text without the escapes that hide its words: `\u732b`, `\ncat`, and colours."""
    if _is_json(text):
        text = _ESCAPES.sub(lambda run: json.loads(f'"{run[1]}"') if run[1] else run[0], text)
    return _COLOURS.sub("", text)


def date_of(timestamp: object) -> str:
    """To the minute, in the zone it was given in. A message is worth keeping without one."""
    if timestamp is None:
        return ""
    try:
        if isinstance(timestamp, int | float):
            timestamp = datetime.fromtimestamp(timestamp / (1000 if timestamp > 1e11 else 1), UTC)
        elif isinstance(timestamp, str):
            timestamp = datetime.fromisoformat(timestamp)
    except (ValueError, OverflowError, OSError):
        return ""
    if not isinstance(timestamp, datetime):
        return ""
    return timestamp.isoformat(timespec="minutes").replace("+00:00", "Z")
