"""Reading a transcript's file."""

import json
import sys
from typing import Final

from statekeel.store.inputs import InputError, numbered_lines, read_file, read_text

_MAX_MIB: Final = 64


def read_transcript(path: str) -> list[tuple[str, object]]:
    """Each message, with its place. A file that isn't a transcript at all is refused whole."""
    name = "standard input" if path == "-" else path
    text = read_text(sys.stdin.buffer, name, _MAX_MIB) if path == "-" else read_file(path, _MAX_MIB)
    lines = list(numbered_lines(text))
    if len(lines) > 1 and lines[0][1].strip().startswith("{") and lines[0][1].strip().endswith("}"):
        messages = [(f"{name}:{n}", _decode(line, name, n)) for n, line in lines]
    else:
        whole = _decode(text, name, 1) if lines else []
        whole = whole.get("messages", [whole]) if isinstance(whole, dict) else whole
        listed = whole if isinstance(whole, list) else [whole]
        messages = [(f"{name}: message {n}", each) for n, each in enumerate(listed, 1)]
    if not any(isinstance(each, dict) and "role" in each for _, each in messages):
        raise InputError(f'{name}: no messages; each is an object with "role" and "content"')
    return messages


def _decode(text: str, name: str, line: int) -> object:
    # Not msgspec, which refuses the half of a surrogate pair that a tool's cut output can end in.
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}:{line + error.lineno - 1}: not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}:{line}: nested too deeply, or a number is too long") from None
