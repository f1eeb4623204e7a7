"""What a store does, and its limits. Stores move bytes, and know no machine.

Every method is atomic and safe to call from any thread, and none returns an open cursor. A method
raises only a `StoreError`, and waits for no rival for longer than `waiting.BUSY_SECONDS`.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from types import MappingProxyType
from typing import Final, Protocol

from attrs import define, field

from statekeel.core.values import MAX_INT
from statekeel.store.errors import HistoryChanged, InvalidValue
from statekeel.store.records import (
    NO_WAKE,
    Changes,
    Entry,
    Head,
    Page,
    Receipt,
    Record,
    Snapshot,
    Wake,
    Waking,
)

# A stream's name and a command id must fit in one PostgreSQL index entry together.
MAX_NAME_BYTES: Final = 1024
MAX_VALUE_BYTES: Final = 16 * 2**20
MAX_BATCH_BYTES: Final = 128 * 2**20
PAGE: Final = 1_000
PAGE_BYTES: Final = 4 * 2**20
"""A read of commits or snapshots ends with the one that brings it to this size."""
SNAPSHOTS_KEPT: Final = 2
"""For each stream. During a deploy, old and new code then have one each."""


@define
class Append:
    """What a batch adds to one stream, provided that it is still at `version` and `stamp`.

    With nothing to add, it is only that condition: the batch has read the stream. An attachment is
    put, or with None deleted. `wake` is stored only if there are `records`.

    Raises `InvalidValue` past a limit, so that every store refuses the same things.
    """

    machine: str
    stream: str
    version: int
    stamp: int
    records: Sequence[Record] = ()
    attachments: Mapping[str, bytes | None] = MappingProxyType({})
    receipts: Sequence[Receipt] = ()
    wake: Wake = NO_WAKE
    size: int = field(init=False, eq=False)
    """Roughly the bytes that it takes to send."""

    def __attrs_post_init__(self) -> None:
        check_name(self.machine, "a machine's name")
        check_name(self.stream, "a stream's name")
        size = 200 * (len(self.records) + len(self.receipts))
        for due, record in enumerate(self.records, self.version + 1):
            version, command_id, at_ms, _, _, command, events, _, _, work, metadata = record
            if version != due or due < 1:
                raise InvalidValue("versions count up from 1, with no gap")
            if type(at_ms) is not int or abs(at_ms) > MAX_INT:
                raise InvalidValue(f"the clock must give whole milliseconds, not {at_ms!r}")
            if command_id is not None:
                check_name(command_id, "a command id")
            size += (content_size := len(command) + len(events) + len(work) + len(metadata))
            if content_size > MAX_VALUE_BYTES:
                raise InvalidValue(f"a commit is limited to {MAX_VALUE_BYTES >> 20} MiB")
        for key, content in self.attachments.items():
            check_name(key, "an attachment's key")
            if not isinstance(content, bytes | None):
                raise InvalidValue(f"an attachment is bytes, not {type(content).__name__}")
            size += (content_size := len(content or b""))
            if content_size > MAX_VALUE_BYTES:
                raise InvalidValue(f"an attachment is limited to {MAX_VALUE_BYTES >> 20} MiB")
        for receipt in self.receipts:
            check_name(receipt.command_id, "a command id")
            size += len(receipt.outcome)
        if len(self.records) + len(self.receipts) > 1 and len({*(ids := self.ids())}) < len(ids):
            raise InvalidValue("an append spends a command id twice")
        if self.wake is not NO_WAKE:
            check_wake(self.wake)
        self.size = size

    @property
    def writes(self) -> bool:
        """Whether it adds anything."""
        return bool(self.records or self.receipts or self.attachments)

    def ids(self) -> list[str]:
        """The command ids that it spends."""
        ids = [record.command_id for record in self.records if record.command_id is not None]
        return ids + [receipt.command_id for receipt in self.receipts] if self.receipts else ids


class Reader(Protocol):
    """The methods of a store that change nothing."""

    def read(self, machine: str, stream: str, after: int, limit: int) -> Page:
        """Up to `limit` commits past version `after`, or fewer once they reach `PAGE_BYTES`."""

    def read_many(self, wanted: Sequence[tuple[str, str, int]], limit: int) -> list[Page]:
        """A page for each machine, stream and version, all at one moment.

        It is for catching up: a stream with more than `limit` commits left gives none of them. The
        pages share `PAGE_BYTES`, so any may be cut short, even to no commits.
        """

    def find(self, wanted: Sequence[tuple[str, str, str]]) -> list[Record | Receipt | None]:
        """For each machine, stream and command id, what spent it."""

    def receipts(
        self, machine: str, after: tuple[str, str], limit: int
    ) -> list[tuple[str, Receipt]]:
        """Up to `limit` receipts with their streams, in order, after a stream and command id."""

    def machines(self) -> list[str]:
        """The machines that anything is stored for, in order."""

    def phases(self, machine: str) -> list[str]:
        """The phases that some stream is in, in order. It doesn't slow down with the streams."""

    def tags(self, machine: str) -> list[str]:
        """The tags that some stream's `Wake` has, in order. It is as quick as `phases`."""

    def counts(self, machine: str) -> dict[str, int]:
        """The number of streams in each phase that has any."""

    def heads(
        self,
        machine: str,
        phase: str | None,
        after: str,
        limit: int,
        *,
        prefix: str = "",
        tag: str | None = None,
        noted: bool = False,
    ) -> list[Head]:
        """Up to `limit` streams named after `after`, in code point order.

        The other arguments keep only those in a phase, those whose names start with `prefix`, and
        those whose `Wake` has that tag or has a note.
        """

    def heads_of(self, machine: str, streams: Sequence[str]) -> dict[str, Head]:
        """By stream. One that has no commit is left out."""

    def waking(
        self, machine: str, busy: bool, until_ms: int, after: tuple[int, str] | None, limit: int
    ) -> Waking:
        """Up to `limit` streams that are `busy` or not, and wake no later than `until_ms`.

        They are in order of waking time and then name, after the pair `after` if it is given.
        """

    def follow(self, after: str, limit: int) -> list[Entry]:
        """Up to `limit` commits past a position or "", or fewer once they reach `PAGE_BYTES`.

        A commit may be held back until no earlier position can still appear. Raises
        `HistoryChanged` unless the store has all that came up to `after`, erasures aside.
        """

    def changes(self, cursor: str) -> Changes:
        """Which streams have had a commit since `cursor` was given out; start with "".

        Unlike `follow`, it holds nothing back and reads no content.
        """

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        """An attachment's content, if the stream has one under that key."""

    def attachment_keys(self, machine: str, stream: str) -> list[str]:
        """The keys of a stream's attachments, in order."""

    def snapshots(
        self, machine: str, streams: Sequence[str], fingerprint: str
    ) -> dict[str, Snapshot]:
        """By stream. Any that is damaged or is past `PAGE_BYTES` in all is left out."""


class Store(Reader, Protocol):
    """All that a host needs of a store. `statekeel.check.StoreContract` tests one."""

    created: bool
    """Whether opening the store made it."""

    def append(self, batch: Sequence[Append]) -> None:
        """Commit all of `batch` durably, or none of it.

        Raises `Conflict` if a stream has moved on, or a commit or a receipt has spent one of the
        command ids. No rival changes any of the streams between that check and the commit.
        """

    def reschedule(self, machine: str, heads: Sequence[Head]) -> list[bool]:
        """Store each head's `wake` if its stream is still at that head, and tell which were."""

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        """Keep it in place of the stream's with that fingerprint, unless it is of another life.

        The latest `SNAPSHOTS_KEPT` are kept. It needn't be durable, nor wait for a rival.
        """

    def erase(self, machine: str, stream: str) -> bool:
        """Remove every trace of a stream's content, and tell whether it had a commit."""

    def check(self) -> list[str]:
        """Any damage to the store's own structure, which reading its streams might not meet."""

    def frozen(self) -> AbstractContextManager[Reader]:
        """The store as it is at this moment, whatever is committed while it is being read."""

    def now_ms(self) -> int:
        """UTC milliseconds, by a clock that all who share the store agree on. It never waits."""

    def close(self) -> None:
        """Let go of files and connections."""


def check_name(name: str, what: str) -> None:
    if type(name) is str and name.isascii() and 0 < len(name) <= MAX_NAME_BYTES:
        return
    if type(name) is not str:  # A subclass, such as an enum, may print as other text than it holds.
        raise InvalidValue(f"{what} must be a plain str, not {type(name).__name__}")
    try:
        size = len(name.encode())
    except UnicodeEncodeError:
        raise InvalidValue(f"{what} must be valid Unicode text, not {name!r:.80}") from None
    if not 0 < size <= MAX_NAME_BYTES:
        raise InvalidValue(f"{what} must take 1 to {MAX_NAME_BYTES} bytes, not {size}")


def check_wake(wake: Wake) -> None:
    if wake.at_ms is not None and (type(wake.at_ms) is not int or abs(wake.at_ms) > MAX_INT):
        raise InvalidValue(f"a waking time is whole milliseconds, not {wake.at_ms!r}")
    if len(wake.tag) > 64 or not wake.tag.isprintable():
        raise InvalidValue("a tag is at most 64 printable characters")
    if wake.note is not None:
        check_name(wake.note, "a note")


def check_batch(batch: Sequence[Append]) -> None:
    if len(batch) == 1 and len(batch[0].records) == 1 and not batch[0].attachments:
        return
    if len({(each.machine, each.stream) for each in batch}) < len(batch):
        raise InvalidValue("a batch has one append for each stream")
    if sum([append.size for append in batch]) > MAX_BATCH_BYTES:
        raise InvalidValue(f"a batch is limited to {MAX_BATCH_BYTES >> 20} MiB")


def size_of(record: Record) -> int:
    """The bytes that count towards a page."""
    return len(record.command) + len(record.events) + len(record.work) + len(record.metadata)


def new_identity() -> str:
    return os.urandom(8).hex()


def all_heads(
    store: Reader,
    machine: str,
    phase: str | None = None,
    after: str = "",
    wanted: int | None = None,
) -> Iterator[Head]:
    """`wanted` is how many the caller expects to take, if it knows. Many take only a few."""
    limit = min(wanted or 16, PAGE)
    while heads := store.heads(machine, phase, after, limit):
        yield from heads
        after, limit = heads[-1].stream, min(limit * 4, PAGE)


def all_records(store: Reader, machine: str, stream: str, after: int = 0) -> Iterator[Record]:
    """A stream's commits past version `after`.

    They end early if the stream is erased meanwhile. Raises `HistoryChanged` if a restore undoes
    some that were already read, since the rest would belong to another history.
    """
    page = store.read(machine, stream, after, PAGE)
    while page.records:
        yield from page.records
        last = page.records[-1]
        if last.version == page.version:
            return
        life, page = page.life, store.read(machine, stream, last.version, PAGE)
        if page.life != life:
            return
        if page.continues != last.stamp:
            cause = "lost commits while it was being read, as in a restore or failover"
            raise HistoryChanged(f"{machine} stream {stream!r} {cause}; read it again")


def all_receipts(store: Reader, machine: str) -> Iterator[tuple[str, Receipt]]:
    """Each of a machine's receipts, with its stream."""
    after = ("", "")
    while found := store.receipts(machine, after, PAGE):
        yield from found
        after = (found[-1][0], found[-1][1].command_id)
