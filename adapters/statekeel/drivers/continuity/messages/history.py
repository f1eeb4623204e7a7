"""Consecutive messages, as records and the kernel's entries."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Final

from msgspec.structs import replace

from statekeel.continuity import Entry, State
from statekeel.continuity.identity import Stem, part_id, record_ids
from statekeel.drivers.continuity.messages import langchain, pydantic_ai, responses
from statekeel.drivers.continuity.messages.chat import RECALL_TOOLS, MessagePiece, MessageReader
from statekeel.drivers.continuity.messages.values import Fields, fields_of, plain
from statekeel.drivers.continuity.records import ArchiveRecord, Fetch, tool_names

MAX_PARTS: Final = 256
_UP_TO_A_BREAK: Final = re.compile(r"(?s).*\n|.*\s|.*[^\w./-]")


class History:
    """Nothing in the messages makes this raise: what can't be read is `malformed`."""

    def __init__(self, messages: Iterable[object]) -> None:
        self._pieces: list[MessagePiece] = []
        self.malformed: list[tuple[int, str]] = []
        """The position of each such message, from 0, and what is wrong with it."""
        tools: dict[str, str] = {}
        if isinstance(plain(messages), Mapping):  # It is one message.
            messages = [messages]
        elif isinstance(messages, str | bytes) or not isinstance(messages, Iterable):
            self._refuse(0, f"expected a list of messages, and got {type(messages).__name__}")
            return
        for position, message in enumerate(messages):
            reader = MessageReader(tools, self._pieces)
            try:
                for chat in _as_chat(message):
                    reader.read(chat)
            except (TypeError, ValueError, OverflowError) as error:
                reader.problem = str(error)
            except RecursionError:
                reader.problem = "it is nested too deeply"
            if reader.problem:
                self._refuse(position, reader.problem)

    @property
    def entries(self) -> list[Entry]:
        """Each id is only its stem. So they don't depend on the state."""
        return [piece.entry for piece in self._pieces]

    @property
    def stems(self) -> list[Stem]:
        """What `record_ids` needs of the records, and none of their text."""
        return [(piece.entry.id, piece.identified) for piece in self._pieces if piece.record]

    def place(self, state: State, fetch: Fetch) -> Iterator[tuple[Entry, ArchiveRecord | None]]:
        """Each entry as it was read, and its records: with their ids here, and split to fit."""
        ids = iter(record_ids(state.archive, self.stems))
        names = tool_names(state, {each.orphan_of for each in self._pieces} - {""}, fetch)
        for piece in self._pieces:
            if not (record := piece.record):
                yield piece.entry, None
                continue
            if name := names.get(piece.orphan_of):
                record = replace(record, name=name, echo=len(record.text) * (name in RECALL_TOOLS))
            for part in _parts(replace(record, id=next(ids)), state.limits.record_chars):
                yield piece.entry, part

    def records(self, state: State, fetch: Fetch) -> dict[str, ArchiveRecord]:
        return {record.id: record for _, record in self.place(state, fetch) if record}

    def _refuse(self, position: int, problem: str) -> None:
        self._pieces.append(MessagePiece(Entry("malformed")))
        self.malformed.append((position, problem))


def _as_chat(message: object) -> list[Fields]:
    # The Agents SDK wraps each item. A request for approval only repeats the call that it is for.
    if getattr(message, "type", None) == "tool_approval_item":
        return [{"role": "system"}]
    fields = fields_of(getattr(message, "raw_item", message))
    if "role" in fields and fields.get("type") in (None, "message"):
        return [fields]
    for framework in (langchain, pydantic_ai, responses):
        if framework.recognizes(fields):
            return list(framework.as_chat(fields))
    return [fields]


def _parts(record: ArchiveRecord, chars: int) -> Iterator[ArchiveRecord]:
    """Of a message that is too long even for this, the middle is left out."""
    text = record.text
    if len(text) <= chars:
        yield record
        return
    half, spoken = MAX_PARTS // 2, len(text) - record.echo
    spans = list(pairwise(_breaks(text, chars, 0, MAX_PARTS)))
    if spans[-1][1] < len(text):
        # No part is shorter than nine tenths of the limit, so these reach the end.
        tail = max(len(text) - half * (chars - chars // 10), spans[half][0])
        spans[half:] = pairwise(_breaks(text, chars, tail, half))
    for number, (start, end) in enumerate(spans, 1):
        is_last = number == len(spans)
        yield replace(
            record,
            id=part_id(record.id, number),
            text=text[start:end],
            next_id="" if is_last else part_id(record.id, number + 1),
            cut=0 if is_last else spans[number][0] - end,
            echo=max(end - max(spoken, start), 0),
            calls=record.calls if is_last else (),
        )


def _breaks(text: str, chars: int, start: int, most: int) -> Iterator[int]:
    """`start`, and the ends of up to `most` parts: after a line or a word, if one is near."""
    yield start
    for _ in range(most):
        if (end := start + chars) >= len(text):
            yield len(text)
            return
        found = _UP_TO_A_BREAK.match(text, end - chars // 10, end)
        yield (start := found.end() if found else end)
