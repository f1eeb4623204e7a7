"""pydantic-ai's requests and responses, as chat messages."""

from collections.abc import Mapping
from datetime import datetime
from typing import Final

from statekeel.drivers.continuity.messages.values import Fields, fields_of, items_of, plain, string

_UNSAID: Final = ("system-prompt", "instruction", "compaction", "capability", "retry-feedback")
_FILES: Final = ("binary", "uploaded-file", "image-url", "audio-url", "video-url", "document-url")


def recognizes(message: Fields) -> bool:
    return message.get("kind") in ("request", "response") and "parts" in message


def as_chat(message: Fields) -> list[Fields]:
    """A request's parts each have their own speaker. A response is one message."""
    parts = [*map(fields_of, items_of(message["parts"]))]
    if message["kind"] == "request":
        return [{**_request(part), **_stamp(part)} for part in parts]
    content = [block for part in parts for block in _blocks(part)]
    return [{"role": "assistant", "content": content, **_stamp(message)}]


def _request(part: Fields) -> Fields:
    kind = string(part.get("part_kind"))
    if kind == "user-prompt":
        return {"role": "user", "content": _content(part.get("content"))}
    if kind.endswith("tool-return") or (kind == "retry-prompt" and part.get("tool_name")):
        return {"role": "tool", "tool_call_id": part.get("tool_call_id"), **_result(part)}
    if kind == "retry-prompt" or kind.startswith(_UNSAID) or kind.endswith("-delta"):
        return {"role": "system"}
    return {"role": "user", "content": _blocks(part)}


def _blocks(part: Fields) -> list[object]:
    kind, call = string(part.get("part_kind")), part.get("tool_call_id")
    if kind == "text":
        return [part.get("content")]
    if kind == "speech":
        return [string(part.get("transcript")), {"type": "audio"}]
    if kind.endswith("tool-call"):
        name, arguments = part.get("tool_name"), part.get("args")
        return [{"type": "tool_use", "id": call, "name": name, "input": arguments}]
    if kind.endswith("tool-return"):
        return [{"type": "tool_result", "tool_use_id": call, **_result(part)}]
    return [{"type": kind}]  # The chat reader knows thinking, files and compactions by these names.


def _result(part: Fields) -> Fields:
    failed = part.get("outcome", "success") != "success" or part["part_kind"] == "retry-prompt"
    content = _content(part.get("content"))
    return {"name": part.get("tool_name"), "content": content, "is_error": failed}


def _content(content: object) -> list[object]:
    found: list[object] = []
    for each in map(plain, items_of(content)):
        fields = each if isinstance(each, Mapping) else {}
        if fields.get("kind") in _FILES and fields.keys() & {"data", "url", "file_id"}:
            found.append({**fields, "type": "file"} if "data" in fields else {"type": "file"})
        elif fields.get("kind") in ("text-content", "structured-content"):
            found.append(fields.get("content"))
        elif fields.get("kind") != "cache-point":
            found.append(each)
    return found


def _stamp(fields: Fields) -> Fields:
    """There are no ids, but a time to the microsecond tells messages apart as well as one."""
    time = fields.get("timestamp")
    time = datetime.fromisoformat(time) if isinstance(time, str) else time
    return {"timestamp": time, "id": time.timestamp()} if isinstance(time, datetime) else {}
