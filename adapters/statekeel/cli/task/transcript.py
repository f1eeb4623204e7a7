"""Reading a transcript's file."""

import json
import re
from itertools import islice
from typing import Final

from statekeel.inputs import (
    InputError,
    check_shape,
    located,
    name_of,
    numbered_lines,
    read_bytes,
    text_of,
)

MAX_MIB: Final = 64
MAX_MESSAGES: Final = 50_000
MAX_VALUES: Final = 1_000_000


def read_transcript(path: str) -> list[tuple[str, object]]:
    """Each message, with its place. A file that isn't a transcript at all is refused whole."""
    name, data = name_of(path), read_bytes(path, MAX_MIB)
    text = text_of(data, path)
    with located(path):
        check_shape(text, MAX_VALUES)
    lines = list(islice(numbered_lines(data), MAX_MESSAGES + 1))
    if len(lines) > 1 and re.fullmatch(rb"\s*\{.*\}\s*", lines[0][1]):
        messages = [(f"{name}:{n}", _decode(line.decode(), name, n)) for n, line in lines]
    else:
        whole = _decode(text, name, 1) if lines else []
        whole = whole.get("messages", [whole]) if isinstance(whole, dict) else whole
        listed = whole[: MAX_MESSAGES + 1] if isinstance(whole, list) else [whole]
        messages = [(f"{name}: message {n}", each) for n, each in enumerate(listed, 1)]
    if len(messages) > MAX_MESSAGES:
        raise InputError(f"{name}: more messages than the limit of {MAX_MESSAGES:,}")
    if not any(
        isinstance(each, dict) and each.keys() & {"role", "type", "parts"} for _, each in messages
    ):
        raise InputError(f'{name}: no messages; each is an object with "role" and "content"')
    return messages


def _decode(text: str, name: str, line: int) -> object:
    # Not msgspec, which refuses the half of a surrogate pair that a tool's cut output can end in.
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}:{line + error.lineno - 1}: not JSON: {error.msg}") from None
    except ValueError:
        raise InputError(f"{name}:{line}: a number is too long") from None
