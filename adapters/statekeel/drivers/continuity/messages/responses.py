"""The items of OpenAI's Responses API, which the Agents SDK uses too, as chat messages.

Each tool that the provider runs has a type of its own, and more keep coming. They all end in
`_call` or `_output`, and whatever fields they have are kept.
"""

from typing import Final

from statekeel.drivers.continuity.messages.values import Fields, string

_UNSAID: Final = (
    *("reasoning", "reasoning_deadline", "compaction", "compaction_trigger", "mcp_list_tools"),
    *("additional_tools", "configuration_update", "current_time_reminder"),
)
_ENVELOPE: Final = ("type", "id", "call_id", "name", "status", "index", "provider_data")
_OUTCOME: Final = ("output", "outputs", "result", "results", "error")
# The Agents SDK marks a tool's exception in no other way.
_FAILURE: Final = "An error occurred while running the tool"


def recognizes(item: Fields) -> bool:
    kind = string(item.get("type"))
    return kind in _UNSAID or _is_call(kind) or _is_result(kind)


def as_chat(item: Fields) -> list[Fields]:
    kind = string(item.get("type"))
    if kind in _UNSAID:
        return [{"role": "system"}]
    given = {
        key: value for key, value in item.items() if key not in _ENVELOPE and value is not None
    }
    call = item.get("call_id") or item.get("approval_request_id") or item.get("id")
    failed = bool(item.get("error")) or item.get("status") in ("failed", "error")
    result: dict[object, object] = {
        "role": "tool",
        "id": item.get("id"),
        "tool_call_id": call,
        "is_error": failed,
    }
    if _is_result(kind):
        output = given.get("output", given)
        if isinstance(output, str) and output.startswith(_FAILURE):
            result["is_error"] = True
        return [{**result, "name": item.get("name"), "content": output}]
    outcome = [given.pop(key) for key in _OUTCOME if key in given]
    name = item.get("name") or kind.removesuffix("_call")
    arguments = given.get("arguments", given.get("input", given))
    calls = [{"id": call, "name": name, "arguments": arguments}]
    chat: list[Fields] = [{"role": "assistant", "id": item.get("id"), "tool_calls": calls}]
    return [*chat, {**result, "content": outcome}] if outcome or failed else chat


def _is_call(kind: str) -> bool:
    return kind.endswith("_call") or kind in ("mcp_approval_request", "program")


def _is_result(kind: str) -> bool:
    return kind.endswith("_output") or kind == "mcp_approval_response"
