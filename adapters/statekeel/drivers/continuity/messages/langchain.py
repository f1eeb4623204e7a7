"""LangChain's messages, as chat messages."""

from collections.abc import Mapping
from typing import Final

from statekeel.drivers.continuity.messages.values import Fields, fields_of, items_of, string

_ROLES: Final = {
    "human": "user",
    "ai": "assistant",
    "system": "system",
    "tool": "tool",
    "function": "tool",
    "remove": "system",  # An order to the framework, which nobody said.
    "chat": None,  # It has a role of its own.
}


def recognizes(message: Fields) -> bool:
    return _kind(_unwrapped(message)) in _ROLES


def as_chat(message: Fields) -> list[Fields]:
    fields = _unwrapped(message)
    extra = fields_of(fields.get("additional_kwargs") or {})
    calls = [*items_of(fields.get("tool_calls")), *items_of(fields.get("invalid_tool_calls"))]
    # The provider's own fields, and any of ours that the host has added, are among the extras.
    known = ("refusal", "audio", "function_call", "reasoning", "reasoning_content", "timestamp")
    chat: dict[object, object] = {
        key: extra[key] for key in (*known, "tool_calls") if extra.get(key)
    }
    own = ("content", "id", "name", "tool_call_id", "status", "timestamp")
    chat |= {key: fields[key] for key in own if key in fields}
    if calls:
        chat["tool_calls"] = calls
    marks = {**extra, **fields}
    is_summary = extra.get("lc_source") == "summarization"
    chat["hidden"] = marks.get("hide_from_ui") or marks.get("hidden") or is_summary
    chat["clarification"] = marks.get("clarification") or marks.get("human_input_response")
    chat["role"] = _ROLES[_kind(fields)] or fields.get("role")
    return [chat]


def _unwrapped(message: Fields) -> Fields:
    """`messages_to_dict` puts the fields under `data`, and `dumpd` puts them under `kwargs`."""
    inner = message.get("kwargs" if message.get("type") == "constructor" else "data")
    if isinstance(inner, Mapping) and "content" not in message:
        return {"type": message.get("type"), **inner}
    return message


def _kind(fields: Fields) -> str:
    return string(fields.get("type")).removesuffix("MessageChunk").lower()
