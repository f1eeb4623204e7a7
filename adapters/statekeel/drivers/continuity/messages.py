"""Messages in the OpenAI and Anthropic chat formats, as records and the kernel's entries.

The two formats never use one key for different things, so one reader takes both.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Final

from attrs import Factory, define, evolve
from msgspec.structs import replace

from statekeel.continuity import Entry, State
from statekeel.continuity.commands import Kind
from statekeel.continuity.identity import record_ids, stem
from statekeel.continuity.queries import is_kept
from statekeel.drivers.continuity.records import Record

_ROLES: Final[dict[str, Kind]] = {
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
    "function": "tool",
    "system": "system",
    "developer": "system",
}
_REASONING: Final = ("thinking", "redacted_thinking", "reasoning")
_MEDIA: Final = ("image", "image_url", "input_image", "input_audio", "file", "container_upload")
_RECALL_TOOLS: Final = ("history_search", "history_read")
_NAME_CHARS: Final = 64
_Fields = Mapping[object, object]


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

    def place(self, state: State) -> list[Piece]:
        """The pieces, with their ids in this task and cut to its limit."""
        kept = [(piece.entry.id, piece.identified) for piece in self._pieces if piece.record]
        ids, most = iter(record_ids(state.archive, kept)), state.limits.record_chars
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
    """What was said and called is one record, and each tool result within it is another."""

    tools: dict[str, str]
    pieces: list[Piece] = Factory(list)
    problem: str | None = None
    _fields: _Fields = Factory(dict)
    _calls: list[tuple[str, str, str]] = Factory(list)

    def read(self, message: object) -> None:
        try:
            self._fields = fields = _fields(message)
            role = _ROLES.get(str(fields.get("role")))
            if role is None:
                raise ValueError(f"its role must be one of {', '.join(_ROLES)}")
            if role == "system":
                self.pieces.append(Piece(Entry("system")))
            elif role == "tool":
                self._result(fields, fields.get("tool_call_id"))
            else:
                self._speech(role, fields)
        except (TypeError, ValueError) as error:
            self.problem = str(error)
        except RecursionError:
            self.problem = "it is nested too deeply"

    def _speech(self, role: Kind, fields: _Fields) -> None:
        if not {"content", "tool_calls", "function_call", "refusal"} & fields.keys():
            raise ValueError("it has no content")
        if fields.get("reasoning_content") or fields.get("reasoning"):
            self.pieces.append(Piece(Entry("reasoning")))
        texts = [*self._texts(fields.get("content")), *self._texts(fields.get("refusal"))]
        for each in (*_items(fields.get("tool_calls")), *_items(fields.get("function_call"))):
            call = _fields(each)
            self._call(call.get("id"), _fields(call.get("function") or call.get("custom") or call))
        texts += [line for _, name, line in self._calls if name not in _RECALL_TOOLS]
        echoes = [line for _, name, line in self._calls if name in _RECALL_TOOLS]
        if text := "\n".join(filter(None, texts + echoes)):
            name, echo = _string(fields.get("name")), len("\n".join(echoes))
            self._keep(Record("", role, text, name, echo=echo), [id_ for id_, _, _ in self._calls])

    def _call(self, id_: object, call: _Fields) -> None:
        name, arguments = _string(call.get("name")), call.get("arguments", call.get("input", ""))
        self.tools[_string(id_)] = name
        self._calls.append((_string(id_), name, f"{name}({_string(arguments)})"))

    def _result(self, result: _Fields, call: object) -> None:
        text = "\n".join(self._texts(result.get("content"), of_tool=True))
        name = _string(result.get("name")) or self.tools.get(_string(call), "")
        failed = bool(result.get("is_error")) or result.get("status") == "error"
        echo = len(text) if name in _RECALL_TOOLS else 0
        self._keep(Record("", "tool", text, name, failed=failed, echo=echo), [_string(call)])

    def _texts(self, content: object, *, of_tool: bool = False) -> Iterator[str]:
        for each in _items(content):
            each = _plain(each)
            block = each if isinstance(each, Mapping) else {}
            kind, source = str(block.get("type")), _plain(block.get("source"))
            if isinstance(each, str):
                yield each
            elif kind in _REASONING or kind in _MEDIA:
                self.pieces.append(Piece(Entry("media" if kind in _MEDIA else "reasoning")))
            elif kind in ("text", "input_text", "output_text", "refusal"):
                yield _string(block.get("text", block.get("refusal")))
            elif kind == "document" and isinstance(source, Mapping):
                if source.get("type") in ("text", "content"):
                    yield from self._texts(source.get("data", source.get("content")))
                else:
                    self.pieces.append(Piece(Entry("media")))
            elif kind == "search_result":
                yield from self._texts([block.get("title") or "", *_items(block.get("content"))])
            elif of_tool:
                yield _string({**block, "encrypted_content": ""} if _is_sealed(block) else each)
            elif kind.endswith("tool_use"):
                self._call(block.get("id"), block)
            elif kind.endswith("tool_result"):
                self._result(block, block.get("tool_use_id"))
            else:
                self.problem = f"its content has a part of unknown type {kind!r:.40}"

    def _keep(self, record: Record, calls: list[str]) -> None:
        fields, text = self._fields, _string(record.text)
        own, date = _string(fields.get("id")), _date(fields.get("timestamp"))
        id_ = stem(record.role, "\n".join([own, date, *calls]), text)
        kind = "clarification" if fields.get("clarification") else _ROLES[record.role]
        entry = Entry(kind, id_, hidden=bool(fields.get("hidden")))
        record = replace(record, text=text, name=record.name[:_NAME_CHARS], date=date)
        self.pieces.append(Piece(entry, record if is_kept(entry) else None, bool(own)))


def _is_sealed(block: _Fields) -> bool:
    """A web search's results carry kilobytes that only the provider can read."""
    return "encrypted_content" in block


def _plain(value: object) -> object:
    """The SDKs return pydantic models, and hosts put those in their history as they are."""
    dump = getattr(value, "model_dump", None)
    return dump() if callable(dump) else value


def _fields(value: object) -> _Fields:
    if not isinstance(plain := _plain(value), Mapping):
        raise TypeError(f"expected an object, and got {type(value).__name__}")
    return plain


def _items(value: object) -> Iterable[object]:
    return () if value is None else value if isinstance(value, list | tuple) else (value,)


def _string(value: object) -> str:
    """Text that can be stored: a lone surrogate, as cutting UTF-16 leaves, becomes `?`."""
    if not isinstance(value, str):
        value = (
            ""
            if value is None
            else json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)
        )
    return value.encode(errors="replace").decode()


def _date(timestamp: object) -> str:
    """To the minute, in the zone it was given in. A message is worth keeping without one."""
    try:
        if isinstance(timestamp, int | float):
            timestamp = datetime.fromtimestamp(timestamp / (1000 if timestamp > 1e11 else 1), UTC)
        elif isinstance(timestamp, str):
            timestamp = datetime.fromisoformat(timestamp)
    except (ValueError, OverflowError, OSError):
        return ""
    return date_of(timestamp) if isinstance(timestamp, datetime) else ""


def date_of(moment: datetime) -> str:
    return moment.isoformat(timespec="minutes").replace("+00:00", "Z")
