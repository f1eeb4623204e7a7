"""Messages in the OpenAI and Anthropic chat formats, as records and the kernel's entries.

The two formats never use one key for different things, so one reader takes both.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Final

from attrs import Factory, define, evolve
from msgspec.structs import replace

from statekeel.continuity import Entry, State
from statekeel.continuity.commands import Kind
from statekeel.continuity.identity import record_ids, stem
from statekeel.continuity.queries import is_kept
from statekeel.drivers.continuity.records import Record
from statekeel.drivers.continuity.values import (
    Fields,
    date_of,
    fields_of,
    items_of,
    plain,
    string,
    unescaped,
)

_ROLES: Final[dict[str, Kind]] = {
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
    "function": "tool",
    "system": "system",
    "developer": "system",
}
_MEDIA: Final = (
    "image",
    "image_url",
    "input_image",
    "audio",
    "input_audio",
    "file",
    "container_upload",
)
_DROPPED: Final[dict[str, Kind]] = {
    **dict.fromkeys(_MEDIA, "media"),
    **dict.fromkeys(("thinking", "redacted_thinking", "reasoning"), "reasoning"),
    **dict.fromkeys(
        ("compaction", "fallback", "mcp_tool_listing", "tool_addition", "tool_removal"), "system"
    ),
}
_RECALL_TOOLS: Final = ("history_search", "history_read")
_NAME_CHARS: Final = 64


@define
class Piece:
    entry: Entry
    record: Record | None = None
    identified: bool = False


class History:
    """Consecutive messages. Nothing in them makes this raise: what can't be read is `malformed`."""

    def __init__(self, messages: Iterable[object]) -> None:
        self._pieces: list[Piece] = []
        self._tools: dict[str, str] = {}
        self.malformed: list[tuple[int, str]] = []
        """The position of each such message, from 0, and what is wrong with it."""
        is_list = isinstance(messages, Iterable) and not isinstance(messages, str | bytes | Mapping)
        for position, message in enumerate(messages if is_list else [None]):
            draft = _Message(self._tools)
            draft.read(message)
            self._pieces += draft.pieces
            if draft.problem:
                self._pieces.append(Piece(Entry("malformed")))
                self.malformed.append((position, draft.problem))

    @property
    def entries(self) -> list[Entry]:
        """Each id is only its stem. So they don't depend on the state."""
        return [piece.entry for piece in self._pieces]

    @property
    def stems(self) -> list[tuple[str, bool]]:
        """What `record_ids` needs of the records, and none of their text."""
        return [(piece.entry.id, piece.identified) for piece in self._pieces if piece.record]

    def place(self, state: State) -> list[Piece]:
        """The pieces, with their ids in this task and cut to its limit."""
        ids, most = iter(record_ids(state.archive, self.stems)), state.limits.record_chars
        placed = []
        for piece in self._pieces:
            if record := piece.record:
                cut = max(len(record.text) - most, 0)
                text, echo = record.text[:most], max(record.echo - cut, 0)
                record = replace(record, id=next(ids), text=text, cut=cut, echo=echo)
                piece = Piece(evolve(piece.entry, id=record.id, cut=cut > 0), record)
            placed.append(piece)
        return placed

    def records(self, state: State) -> dict[str, Record]:
        return {piece.record.id: piece.record for piece in self.place(state) if piece.record}


@define
class _Message:
    """Each tool result is a record, and so is all that was said and called between two."""

    tools: dict[str, str]
    pieces: list[Piece] = Factory(list)
    problem: str | None = None
    _fields: Fields = Factory(dict)
    _role: Kind = "user"
    _said: list[str] = Factory(list)
    _calls: list[tuple[str, str, str]] = Factory(list)

    def read(self, message: object) -> None:
        try:
            self._fields = fields = fields_of(message)
            if (role := _ROLES.get(string(fields.get("role")))) is None:
                raise ValueError(f"its role must be one of {', '.join(_ROLES)}")
            self._role = role
            if role == "system":
                self._drop("system")
            elif role == "tool":
                self._result(fields, fields.get("tool_call_id"))
            else:
                self._speech(fields)
        except (TypeError, ValueError) as error:
            self.problem = str(error)
        except RecursionError:
            self.problem = "it is nested too deeply"

    def _speech(self, fields: Fields) -> None:
        if not {"content", "tool_calls", "function_call", "refusal", "audio"} & fields.keys():
            raise ValueError("it has no content")
        if fields.get("reasoning_content") or fields.get("reasoning"):
            self._drop("reasoning")
        parts = [*items_of(fields.get("content")), *items_of(fields.get("refusal"))]
        if audio := fields.get("audio"):
            self._drop("media")
            parts.append(string(fields_of(audio).get("transcript")))
        for text in self._texts(parts):  # A result among them ends what was said before it.
            self._said.append(text)
        for each in (*items_of(fields.get("tool_calls")), *items_of(fields.get("function_call"))):
            call = fields_of(each)
            self._call(
                call.get("id"), fields_of(call.get("function") or call.get("custom") or call)
            )
        self._end_speech()

    def _end_speech(self) -> None:
        said, calls, self._said, self._calls = self._said, self._calls, [], []
        said += [line for _, name, line in calls if name not in _RECALL_TOOLS]
        echoes = [line for _, name, line in calls if name in _RECALL_TOOLS]
        if text := "\n".join(filter(None, said + echoes)):
            name, echo = string(self._fields.get("name")), len("\n".join(echoes))
            self._keep(Record("", self._role, text, name, echo=echo), [id_ for id_, _, _ in calls])

    def _call(self, id_: object, call: Fields) -> None:
        name, arguments = string(call.get("name")), call.get("arguments", call.get("input", ""))
        self.tools[string(id_)] = name
        self._calls.append((string(id_), name, f"{name}({unescaped(string(arguments))})"))

    def _result(self, result: Fields, call: object) -> None:
        content = plain(result.get("content"))
        text = "\n".join(map(unescaped, self._texts(content, of_tool=True)))
        name = string(result.get("name")) or self.tools.get(string(call), "")
        failed = bool(result.get("is_error")) or result.get("status") == "error"
        failed |= isinstance(content, Mapping) and str(content.get("type")).endswith("_error")
        echo = len(text) if name in _RECALL_TOOLS else 0
        self._keep(Record("", "tool", text, name, failed=failed, echo=echo), [string(call)])

    def _texts(self, content: object, *, of_tool: bool = False) -> Iterator[str]:
        for each in map(plain, items_of(content)):
            block = each if isinstance(each, Mapping) else {}
            kind, source = str(block.get("type")), plain(block.get("source"))
            if isinstance(each, str):
                yield each
            elif kind in _DROPPED:
                self._drop(_DROPPED[kind])
            elif kind in ("text", "input_text", "output_text", "refusal"):
                yield string(block.get("text", block.get("refusal")))
            elif kind == "document" and isinstance(source, Mapping):
                if source.get("type") in ("text", "content"):
                    yield from self._texts(source.get("data", source.get("content")))
                else:
                    self._drop("media")
            elif kind == "search_result":
                yield from self._texts([block.get("title") or "", *items_of(block.get("content"))])
            elif of_tool:
                yield string(self._legible(block) if "_result" in kind else each)
            elif kind.endswith("tool_use"):
                self._call(block.get("id"), block)
            elif kind.endswith("tool_result"):
                self._end_speech()
                self._result(block, block.get("tool_use_id"))
            else:
                self.problem = f"its content has a part of unknown type {kind!r:.40}"

    def _legible(self, value: object) -> object:
        """A result of the provider's own tool, less its files, ciphertext and the SDK's nulls."""
        if not isinstance(value, Mapping):
            return [*map(self._legible, value)] if isinstance(value, list) else value
        if value.get("type") == "base64" or value.get("file_type") in ("image", "pdf"):
            self._drop("media")
            value = {**value, "data": None, "content": None}
        return {
            key: self._legible(each)
            for key, each in value.items()
            if each is not None and not str(key).startswith("encrypted_")
        }

    def _drop(self, kind: Kind) -> None:
        self.pieces.append(Piece(Entry(kind)))

    def _keep(self, record: Record, calls: list[str]) -> None:
        fields, text = self._fields, string(record.text)
        own, date = string(fields.get("id")), date_of(fields.get("timestamp"))
        id_ = stem(record.role, "\n".join([own, date, *calls]), text)
        kind = "clarification" if fields.get("clarification") else _ROLES[record.role]
        entry = Entry(kind, id_, hidden=bool(fields.get("hidden")))
        record = replace(record, text=text, name=record.name[:_NAME_CHARS], date=date)
        self.pieces.append(Piece(entry, record if is_kept(entry) else None, bool(own)))
