"""What a store does. Stores move bytes, and know no machine.

Every method is atomic and safe to call from any thread, and none returns an open cursor.
"""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Final, NamedTuple, Protocol

from attrs import define

from statekeel.store.errors import InvalidValue

# A stream's name and a command id must fit in one PostgreSQL index entry together.
MAX_NAME_BYTES: Final = 1024
MAX_VALUE_BYTES: Final = 16 * 2**20

NO_LIFE: Final = 0
"""The life of a stream that doesn't exist.

A stream is given a *life*, a number never used before, at its first commit. If it is erased and its
name is used again, the life differs, so a cache can't take the new stream for the old.
"""


class Record(NamedTuple):
    """One commit. Versions count from 1."""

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
        for version, record in enumerate(self.records, max(self.records[0].version, 1)):
            if record.version != version:
                raise InvalidValue("versions count up from 1, with no gap")
            if record.command_id is not None:
                check_name(record.command_id, "a command id")
            if len(record.command) + len(record.events) > MAX_VALUE_BYTES:
                raise InvalidValue(f"a commit is limited to {MAX_VALUE_BYTES >> 20} MiB")
        for key, content in self.attachments.items():
            check_name(key, "an attachment's key")
            if content is not None and len(content) > MAX_VALUE_BYTES:
                raise InvalidValue(f"an attachment is limited to {MAX_VALUE_BYTES >> 20} MiB")


class Store(Protocol):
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

    def heads(self, machine: str, phase: str | None, after: str, limit: int) -> list[Head]:
        """Up to `limit` streams named after `after`, in code point order."""

    def follow(self, after: int, limit: int) -> list[Entry]:
        """Up to `limit` commits past position `after`. Start from 0."""

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None: ...

    def attachment_keys(self, machine: str, stream: str) -> list[str]: ...

    def snapshot(self, machine: str, stream: str) -> Snapshot | None:
        """The stream's snapshot, unless it has none or it is damaged."""

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        """Replace the stream's snapshot. One from an earlier life is dropped."""

    def erase(self, machine: str, stream: str) -> bool:
        """Remove every trace of a stream's content, and tell whether it had any."""

    def close(self) -> None: ...


def check_name(name: str, what: str) -> None:
    try:
        size = len(str.encode(name))
    except (TypeError, UnicodeEncodeError):
        raise InvalidValue(f"{what} must be valid Unicode text, not {name!r:.80}") from None
    if not 0 < size <= MAX_NAME_BYTES:
        raise InvalidValue(f"{what} must take 1 to {MAX_NAME_BYTES} bytes, not {size}")


def check_batch(batch: Sequence[Append]) -> None:
    if len(batch) > 1 and len({(each.machine, each.stream) for each in batch}) < len(batch):
        raise InvalidValue("a batch has one append for each stream")
