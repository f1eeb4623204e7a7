"""The archive's text: one attachment for each batch in the ledger."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from hashlib import sha256
from typing import Final, TypeAlias

import msgspec

from statekeel.continuity import Batch, State
from statekeel.continuity.identity import digest
from statekeel.store import Damaged

Fetch: TypeAlias = Callable[[str], bytes | None]
"""Gives one task's attachment by its key."""


class ArchiveRecord(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    role: str
    text: str
    name: str = ""
    """The speaker's, or the tool's."""
    date: str = ""
    failed: bool = False
    cut: int = 0
    """How many characters of the message were left out after it."""
    echo: int = 0
    """How many at the end are recall's own queries and results, which a search mustn't find."""
    next_id: str = ""
    """The record in which a long message goes on."""
    calls: tuple[tuple[str, str], ...] = ()
    """The id and the tool of each call, for a result that is archived later."""

    @property
    def searchable(self) -> str:
        return self.text[: len(self.text) - self.echo]


_CALLS_WITHIN: Final = 256

# MessagePack, since JSON's escapes could take a full batch past the limit of an attachment.
encode: Final = msgspec.msgpack.Encoder().encode
_split: Final = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode
_decode: Final = msgspec.msgpack.Decoder(list[ArchiveRecord]).decode


def key_of(number: int) -> str:
    return f"batch-{number}"


def vectors_key_of(number: int) -> str:
    return f"vectors-{number}"


def digest_of(encoded: bytes | msgspec.Raw) -> str:
    return sha256(memoryview(encoded)).hexdigest()[:32]


def load(batch: Batch, fetch: Fetch) -> list[ArchiveRecord] | None:
    """A batch's records, unless they are missing or aren't those that the ledger names."""
    try:
        content = fetch(key_of(batch.number))
        if content and digest(*map(digest_of, _split(content))) == batch.digest:
            return _decode(content)
    except (Damaged, msgspec.DecodeError, RecursionError):
        pass
    return None


def find(
    state: State, ids: Iterable[str], fetch: Fetch
) -> tuple[dict[str, ArchiveRecord], tuple[int, ...]]:
    """The records of the batches that hold `ids`, and the numbers of those that are damaged."""
    batches = {batch.number: batch for each in ids if (batch := state.archive.batch_of(each))}
    loaded = {number: load(batch, fetch) for number, batch in batches.items()}
    records = {record.id: record for each in loaded.values() for record in each or ()}
    return records, tuple(number for number, each in loaded.items() if each is None)


def tool_names(state: State, calls: Set[str], fetch: Fetch) -> dict[str, str]:
    """The tools of those of `calls` that are among the latest records."""
    names: dict[str, str] = {}
    looked_at = 0
    for batch in reversed(state.archive.batches):
        if len(names) == len(calls) or looked_at >= _CALLS_WITHIN:
            break
        records = load(batch, fetch) or ()
        names = {id_: tool for each in records for id_, tool in each.calls if id_ in calls} | names
        looked_at += len(batch.ids)
    return names


def check_archive(state: State, keys: Sequence[str], fetch: Fetch) -> Iterator[str]:
    """Each way in which a task's attachments differ from its ledger."""
    stored = set(keys)
    for batch in state.archive.batches:
        if key_of(batch.number) not in stored:
            yield f"the text of batch {batch.number} is missing"
        elif load(batch, fetch) is None:
            yield f"the text of batch {batch.number} is altered"
    held = {key(b.number) for b in state.archive.batches for key in (key_of, vectors_key_of)}
    for key in keys:
        if key.startswith(("batch-", "vectors-")) and key not in held:
            yield f"{key} is not in the ledger, and should have been deleted"
