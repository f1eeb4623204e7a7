"""What a store does. Stores move bytes, and know no machine.

Every method is atomic and safe to call from any thread, and none returns an open cursor.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Final, NamedTuple, Protocol

from attrs import define

from statekeel.core.values import MAX_INT
from statekeel.store.errors import InvalidValue

# A stream's name and a command id must fit in one PostgreSQL index entry together.
MAX_NAME_BYTES: Final = 1024
MAX_VALUE_BYTES: Final = 16 * 2**20
MAX_BATCH_BYTES: Final = 128 * 2**20  # In base64, it must fit in one PostgreSQL value.
PAGE: Final = 1_000

NO_LIFE: Final = 0
"""The life of a stream that doesn't exist.

A stream is given a *life*, a number never used before, at its first commit. If it is erased and its
name is used again, the life differs, so a cache can't take the new stream for the old.
"""


class Record(NamedTuple):
    """One commit. Versions count from 1, and the command and events are each one line of JSON."""

    version: int
    command_id: str | None
    at_ms: int
    revision: int
    """The machine's revision, which tells an upcaster what shape the command and events have."""
    phase: str
    """The phase afterwards, so that the index of phases can be rebuilt without the machine."""
    command: bytes
    events: bytes


class Head(NamedTuple):
    stream: str
    life: int
    version: int
    phase: str


class Page(NamedTuple):
    """Some commits of a stream, and the life and last version that it had at the same moment."""

    life: int
    version: int
    records: Sequence[Record]


class Entry(NamedTuple):
    """A commit in the order of the whole store. Positions rise, and are never reused."""

    position: int
    machine: str
    stream: str
    record: Record


class Snapshot(NamedTuple):
    """A folded state. `fingerprint` names the code that folded it."""

    life: int
    version: int
    fingerprint: str
    state: bytes


@define
class Append:
    """Commits that continue one life of a stream, and attachments to put or (with None) delete.

    The limits are checked here, so that every store refuses the same things before it writes.
    """

    machine: str
    stream: str
    life: int
    records: Sequence[Record]
    attachments: Mapping[str, bytes | None] = MappingProxyType({})

    def __attrs_post_init__(self) -> None:
        check_name(self.machine, "a machine's name")
        check_name(self.stream, "a stream's name")
        if not self.records:
            raise InvalidValue("an append needs a commit")
        for due, record in enumerate(self.records, max(self.records[0].version, 1)):
            version, command_id, at_ms, _, _, command, events = record
            if version != due:
                raise InvalidValue("versions count up from 1, with no gap")
            if type(at_ms) is not int or abs(at_ms) > MAX_INT:
                raise InvalidValue(f"the clock must give whole milliseconds, not {at_ms!r}")
            if command_id is not None:
                check_name(command_id, "a command id")
            if len(command) + len(events) > MAX_VALUE_BYTES:
                raise InvalidValue(f"a commit is limited to {MAX_VALUE_BYTES >> 20} MiB")
        for key, content in self.attachments.items():
            check_name(key, "an attachment's key")
            if not isinstance(content, bytes | None):
                raise InvalidValue(f"an attachment is bytes, not {type(content).__name__}")
            if content is not None and len(content) > MAX_VALUE_BYTES:
                raise InvalidValue(f"an attachment is limited to {MAX_VALUE_BYTES >> 20} MiB")

    def size(self) -> int:
        """Roughly the bytes that it takes to send."""
        size = sum([len(r.command) + len(r.events) + len(r.command_id or "") for r in self.records])
        return (
            size + 200 * len(self.records) + sum(map(len, filter(None, self.attachments.values())))
        )


class Store(Protocol):
    identity: str
    """Random, and fixed when the store is made, so that a position can't be taken to another."""
    created: bool
    """Whether opening the store made it."""

    def append(self, batch: Sequence[Append]) -> list[int]:
        """Commit all of `batch` durably, or none of it, and return each stream's life.

        Raises `Conflict` if a life or version isn't the stream's, or a command id is spent.
        """

    def read(self, machine: str, stream: str, after: int, limit: int) -> Page:
        """Up to `limit` commits past version `after`."""

    def find(self, machine: str, stream: str, command_id: str) -> Record | None: ...

    def machines(self) -> list[str]: ...

    def phases(self, machine: str) -> list[str]:
        """The phases that some stream is in."""

    def heads(self, machine: str, phase: str | None, after: str, limit: int) -> list[Head]:
        """Up to `limit` streams named after `after`, in code point order."""

    def follow(self, after: int, limit: int) -> list[Entry]:
        """Up to `limit` commits past position `after`, which starts at 0.

        A commit may be held back until no earlier position can still appear.
        """

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None: ...

    def attachment_keys(self, machine: str, stream: str) -> list[str]: ...

    def snapshots(self, machine: str, streams: Sequence[str]) -> dict[str, Snapshot]:
        """By stream. One that has no snapshot, or a damaged one, is left out."""

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        """Replace the stream's snapshot, unless it is of an earlier life. It needn't be durable."""

    def erase(self, machine: str, stream: str) -> bool:
        """Remove every trace of a stream's content, and tell whether it had any."""

    def check(self) -> list[str]:
        """Any damage to the store's own structure, which reading its streams might not meet."""

    def close(self) -> None: ...


def check_name(name: str, what: str) -> None:
    if type(name) is not str:  # A subclass, such as an enum, may print as other text than it holds.
        raise InvalidValue(f"{what} must be a plain str, not {type(name).__name__}")
    try:
        size = len(name if name.isascii() else name.encode())
    except UnicodeEncodeError:
        raise InvalidValue(f"{what} must be valid Unicode text, not {name!r:.80}") from None
    if not 0 < size <= MAX_NAME_BYTES:
        raise InvalidValue(f"{what} must take 1 to {MAX_NAME_BYTES} bytes, not {size}")


def check_batch(batch: Sequence[Append]) -> None:
    if len(batch) > 1 and len({(each.machine, each.stream) for each in batch}) < len(batch):
        raise InvalidValue("a batch has one append for each stream")
    alone = len(batch) == 1 and len(batch[0].records) == 1 and not batch[0].attachments
    if not alone and sum(append.size() for append in batch) > MAX_BATCH_BYTES:
        raise InvalidValue(f"a batch is limited to {MAX_BATCH_BYTES >> 20} MiB")


def new_identity() -> str:
    return os.urandom(8).hex()


def all_heads(
    store: Store, machine: str, phase: str | None = None, after: str = "", wanted: int | None = None
) -> Iterator[Head]:
    """`wanted` is how many the caller expects to take, if it knows. Many take only a few."""
    limit = min(wanted or 16, PAGE)
    while heads := store.heads(machine, phase, after, limit):
        yield from heads
        after, limit = heads[-1].stream, min(limit * 4, PAGE)


def all_records(store: Store, machine: str, stream: str, after: int = 0) -> Iterator[Record]:
    """A stream's commits past version `after`. They end early if it is erased meanwhile."""
    page = store.read(machine, stream, after, PAGE)
    life = page.life
    while page.records and page.life == life:
        yield from page.records
        if page.records[-1].version == page.version:
            return
        page = store.read(machine, stream, page.records[-1].version, PAGE)
