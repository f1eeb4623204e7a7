"""Messages in the OpenAI and Anthropic chat formats, into which the other formats are translated.

The two never use one key for different things, so one reader takes both.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from attrs import Factory, define
from msgspec import Struct
from msgspec.structs import replace

from statekeel.continuity import Entry
from statekeel.continuity.commands import Kind
from statekeel.continuity.identity import stem
from statekeel.continuity.queries import is_kept
from statekeel.drivers.continuity.messages import responses
from statekeel.drivers.continuity.messages.binary import (
    decoded,
    payload_key,
    text_in_file,
    without_binary,
)
from statekeel.drivers.continuity.messages.values import (
    Fields,
    date_of,
    fields_of,
    items_of,
    plain,
    string,
    unescaped,
)
from statekeel.drivers.continuity.records import ArchiveRecord

RECALL_TOOLS: Final = ("history_search", "history_read")

_ROLES: Final[dict[str, Kind]] = {
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
    "function": "tool",
    "system": "system",
    "developer": "system",
}
_UNSAID: Final[dict[str, Kind]] = {
    **dict.fromkeys(("thinking", "redacted_thinking", "reasoning"), "reasoning"),
    **dict.fromkeys(
        ("compaction", "fallback", "mcp_tool_listing", "tool_addition", "tool_removal"), "system"
    ),
}
_is_media: Final = re.compile(
    r"(input_|output_)?(image|audio|video|file|media)(_url|_file)?|container_upload"
).fullmatch
_TEXT_PARTS: Final = ("text", "input_text", "output_text", "refusal", "text-plain")
_CONTENT: Final = frozenset(("content", "tool_calls", "function_call", "refusal", "audio"))
_BEYOND_TEXT: Final = (_CONTENT - {"content"}) | {"reasoning", "reasoning_content"}
_UNDERSTOOD: Final = _CONTENT | {"role", "id", "name", "tool_call_id"}
# Other formats have a role and content too, and keep more of the message under keys like these.
_is_foreign: Final = re.compile(
    r"(?i)tool_?(call|invocation|res|use)|function_?(call|res)|^parts$"
).search
_ARGUMENTS: Final = ("arguments", "input", "args")
_NAME_CHARS: Final = 64
_NO_ID: Final = "__fake_id__"  # The Agents SDK gives this to every item of some models.


class MessagePiece(Struct, frozen=True, gc=False):
    entry: Entry
    record: ArchiveRecord | None = None
    identified: bool = False
    orphan_of: str = ""
    """The id of the call that this is the result of, if that call wasn't among the messages."""


@define
class MessageReader:
    """Adds a message to `pieces`. It raises, or sets `problem`, if it can't read all of it.

    Each tool result is a record, and so is all that was said and called between two.
    """

    tools: dict[str, str]
    """The tool of each call so far, by the call's id."""
    pieces: list[MessagePiece]
    problem: str | None = None
    _fields: Fields = Factory(dict)
    _role: Kind = "user"
    _said: list[str] = Factory(list)
    _calls: list[tuple[str, str, str]] = Factory(list)
    _called: set[str] = Factory(set)

    def read(self, fields: Fields) -> None:
        if "role" not in fields:
            raise ValueError("its format is unknown")
        if (role := _ROLES.get(string(fields.get("role")))) is None:
            raise ValueError(f"its role must be one of {', '.join(_ROLES)}")
        self._fields, self._role = fields, role
        if role == "system":
            self._drop("system")
            return
        if _CONTENT.isdisjoint(fields):
            raise ValueError("it has no content, or its format is unknown")
        for key in fields.keys() - _UNDERSTOOD:
            if fields[key] and isinstance(fields[key], list | dict) and _is_foreign(str(key)):
                self.problem = f"it has a field of an unknown format, {key!r:.40}"
        if role == "tool":
            self._result(fields, fields.get("tool_call_id"))
        elif isinstance(content := fields.get("content"), str) and _BEYOND_TEXT.isdisjoint(fields):
            self._say(self._readable(content))  # Most messages are no more than this.
        else:
            self._speech(fields)

    def _speech(self, fields: Fields) -> None:
        if fields.get("reasoning_content") or fields.get("reasoning"):
            self._drop("reasoning")
        parts = [*items_of(fields.get("content")), *items_of(fields.get("refusal"))]
        if audio := fields.get("audio"):
            self._drop("media")
            parts.append(string(fields_of(audio).get("transcript")))
        for text in self._texts(parts):  # A result among them ends what was said before it.
            self._said.append(text)
        in_content = self._called.copy()
        for each in (*items_of(fields.get("tool_calls")), *items_of(fields.get("function_call"))):
            call = fields_of(each)
            # LangChain lists a call both here and in the content.
            if not call.get("id") or string(call["id"]) not in in_content:
                named = fields_of(call.get("function") or call.get("custom") or call)
                self._call(call.get("id"), named)
        self._end_speech()

    def _end_speech(self) -> None:
        said, calls, self._said, self._calls = self._said, self._calls, [], []
        said = [*map(self._readable, said)]
        said += [line for _, name, line in calls if name not in RECALL_TOOLS]
        echoes = [line for _, name, line in calls if name in RECALL_TOOLS]
        text = "\n".join(filter(None, said + echoes))
        self._say(text, len("\n".join(echoes)), [(id_, tool) for id_, tool, _ in calls])

    def _say(self, text: str, echo: int = 0, calls: Sequence[tuple[str, str]] = ()) -> None:
        if text:
            name = string(self._fields.get("name"))
            tools = tuple([(id_, tool[:_NAME_CHARS]) for id_, tool in calls if id_])
            record = ArchiveRecord("", self._role, text, name, echo=echo, calls=tools)
            self._keep(record, [id_ for id_, _ in calls])

    def _call(self, id_: object, call: Fields) -> None:
        key = next((key for key in _ARGUMENTS if key in call), None)
        if not key and ("name" not in call or call.keys() - {"id", "type", "name", "index"}):
            self.problem = "it has a tool call of an unknown format"
            return
        name, arguments = string(call.get("name")), self._legible(call.get(key))
        line = f"{name}({self._readable(unescaped(string(arguments)))})"
        self.tools[string(id_)] = name
        self._called.add(string(id_))
        self._calls.append((string(id_), name, line))

    def _result(self, result: Fields, call: object) -> None:
        content, call = plain(result.get("content", result.get("output"))), string(call)
        text = "\n".join(self._readable(unescaped(t)) for t in self._texts(content, of_tool=True))
        name = string(result.get("name")) or self.tools.get(call, "")
        failed = bool(result.get("is_error")) or result.get("status") == "error"
        if isinstance(content, Mapping):
            failed |= str(content.get("type")).endswith("_error") or content.get("isError") is True
        echo = len(text) if name in RECALL_TOOLS else 0
        record = ArchiveRecord("", "tool", text, name, failed=failed, echo=echo)
        self._keep(record, [call], orphan_of="" if name else call)

    def _texts(self, content: object, *, of_tool: bool = False) -> Iterator[str]:
        for each in map(plain, items_of(content)):
            block = each if isinstance(each, Mapping) else {}
            kind, source = str(block.get("type")), plain(block.get("source"))
            text = block.get("text", block.get("refusal"))
            if isinstance(each, str):
                yield each
            elif kind in _TEXT_PARTS and text is not None:
                yield string(text)
            elif kind == "document" and isinstance(source, Mapping):
                if source.get("type") in ("text", "content"):
                    yield from self._texts(source.get("data", source.get("content")))
                else:
                    self._drop("media")
            elif kind == "search_result":
                yield from self._texts([block.get("title") or "", *items_of(block.get("content"))])
            elif kind == "non_standard":  # LangChain's wrapper for a provider's own block.
                yield from self._texts(block.get("value"), of_tool=of_tool)
            elif of_tool and not _is_attachment(block):
                yield string(self._legible(each))
            elif kind in _UNSAID:
                self._drop(_UNSAID[kind])
            elif isinstance(text, str) and _is_media(kind):
                yield text
            elif (document := text_in_file(block)) is not None:
                yield document
            elif _is_media(kind) or payload_key(block) or isinstance(each, bytes):
                self._drop("media")
            elif kind in ("resource", "resource_link", "text-plain"):
                yield string(self._legible(each))
            else:
                self._tool_block(kind, block)

    def _tool_block(self, kind: str, block: Fields) -> None:
        if kind.endswith(("tool_use", "tool_call", "tool_call_chunk")):
            self._call(block.get("call_id") or block.get("id"), block)
        elif kind.endswith("tool_result"):
            self._end_speech()
            self._result(block, block.get("tool_use_id") or block.get("tool_call_id"))
        elif responses.recognizes(block):  # LangChain puts that API's items in the content.
            for item in responses.as_chat(block):
                for call in map(fields_of, items_of(item.get("tool_calls"))):
                    self._call(call["id"], call)
                if item["role"] == "tool":
                    self._end_speech()
                    self._result(item, item["tool_call_id"])
        elif any(payload_key(each) for each in block.values() if isinstance(each, Mapping)):
            self._drop("media")
        else:
            which = f"of unknown type {kind!r:.40}" if "type" in block else "that has no type"
            self.problem = f"its content has a part {which}"

    def _legible(self, value: object, *, is_served: bool = False) -> object:
        """A tool's data, less its files. What a provider serves also loses ciphertext and nulls."""
        value = plain(value)
        if isinstance(value, bytes | bytearray):
            self._drop("media")
            return f"[binary data, {len(value):,} bytes]"
        if isinstance(value, list | tuple):
            return [self._legible(each, is_served=is_served) for each in value]
        if not isinstance(value, Mapping):
            return value
        is_served |= "_result" in str(value.get("type"))
        fields = dict(value)
        is_file = is_served and value.get("file_type") in ("image", "pdf")
        if key := "content" if is_file else payload_key(value):
            payload = string(fields.pop(key, None))
            if key == "blob" and (text := decoded(payload)):
                fields["text"] = text
            else:
                self._drop("media")
        return {
            key: self._legible(each, is_served=is_served)
            for key, each in fields.items()
            if not (is_served and (each is None or str(key).startswith("encrypted_")))
        }

    def _readable(self, text: str) -> str:
        text, runs = without_binary(string(text))
        for _ in range(runs):
            self._drop("media")
        return text

    def _drop(self, kind: Kind) -> None:
        self.pieces.append(MessagePiece(Entry(kind)))

    def _keep(self, record: ArchiveRecord, calls: list[str], orphan_of: str = "") -> None:
        fields = self._fields
        own, date = string(fields.get("id")), date_of(fields.get("timestamp"))
        id_ = stem(record.role, "\n".join([own, date, *calls]), record.text)
        kind = "clarification" if fields.get("clarification") else _ROLES[record.role]
        entry = Entry(kind, id_, hidden=bool(fields.get("hidden") or fields.get("hide_from_ui")))
        record = replace(record, name=record.name[:_NAME_CHARS], date=date)
        identified = own not in ("", _NO_ID)
        self.pieces.append(
            MessagePiece(entry, record if is_kept(entry) else None, identified, orphan_of)
        )


def _is_attachment(block: Fields) -> bool:
    """A tool may return any data, and `{"type": "file", "path": "a.py"}` is no attachment."""
    kind = str(block.get("type"))
    holders = {kind, "source", "data", "base64", "image_url", "file_data", "file_id", "file_url"}
    return bool(_is_media(kind)) and (len(block) == 1 or not holders.isdisjoint(block))
