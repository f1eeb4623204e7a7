"""The few strings that a caller stores with a commit, and the trace context among them.

A *trace* is a W3C `traceparent`, then a space and the `tracestate` if there is one. It is what a
job keeps of the command that made it due.
"""

import re
from collections.abc import Mapping
from typing import Final, NamedTuple

import msgspec

from statekeel.core import FrozenMap
from statekeel.store.errors import InvalidValue

MAX_METADATA_BYTES: Final = 8 * 2**10
_MAX_TRACESTATE: Final = 512
_TRACEPARENT: Final = r"[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}"


class Stored(NamedTuple):
    """Metadata as a commit holds it, and the trace that it names."""

    json: bytes = b""
    trace: str = ""


NO_METADATA: Final = Stored()
EMPTY: Final = FrozenMap[str, str]()


def stored(metadata: Mapping[str, str] | None, trace: str = "") -> Stored:
    """The caller's `metadata`, with `trace` unless it has one of its own. Raises `InvalidValue`."""
    if metadata is not None and not isinstance(metadata, Mapping):
        raise InvalidValue(f"metadata is a mapping of strings, not {type(metadata).__name__}")
    given = dict(metadata or {})
    for text in (*given, *given.values()):
        if not isinstance(text, str):
            raise InvalidValue(f"metadata holds only strings, not {type(text).__name__}")
    try:
        json = msgspec.json.encode(given) if given else b""
    except (UnicodeEncodeError, TypeError):
        raise InvalidValue("metadata must be plain strings of valid Unicode text") from None
    if len(json) > MAX_METADATA_BYTES:
        raise InvalidValue(f"metadata is limited to {MAX_METADATA_BYTES >> 10} KiB, as JSON")
    if own := trace_in(given):
        return Stored(json, own)
    return Stored(msgspec.json.encode(given | headers_of(trace)), trace) if trace else Stored(json)


def read_metadata(json: bytes) -> FrozenMap[str, str]:
    """Raises `ValueError` if it isn't what `stored` writes."""
    try:
        return FrozenMap(msgspec.json.decode(json, type=dict[str, str])) if json else EMPTY
    except msgspec.MsgspecError as error:
        raise ValueError(f"invalid metadata: {error}") from None


def trace_in(headers: Mapping[str, str]) -> str:
    """The trace that some metadata names, or "" if it has no valid one."""
    parent, state = headers.get("traceparent", ""), headers.get("tracestate", "")
    if not re.fullmatch(_TRACEPARENT, parent):
        return ""
    return f"{parent} {state}" if 0 < len(state) <= _MAX_TRACESTATE else parent


def headers_of(trace: str) -> dict[str, str]:
    parent, _, state = trace.partition(" ")
    return {"traceparent": parent, "tracestate": state} if state else {"traceparent": parent}
