"""The plain values that go into a store and come out of it."""

import os
from collections.abc import Sequence, Set
from typing import Final, NamedTuple, TypeAlias

Key: TypeAlias = tuple[str, str]
"""A machine's name and a stream's."""

NO_STAMP: Final = 0
"""The stamp, and the life, of a stream that has no commit."""


def new_stamp() -> int:
    """A random number for the commits of one batch. It is exact in JSON, and never `NO_STAMP`.

    A version only tells how long a history is. After a restore, a failover or an erasure, the same
    version comes again with other content. A version and its stamp together name one history, so
    they are what a cache, a snapshot and an append are checked against.
    """
    return 1 << 52 | int.from_bytes(os.urandom(7)) >> 4


class Record(NamedTuple):
    """One commit. Versions count from 1. Each field of bytes is one line of JSON, or empty."""

    version: int
    command_id: str | None
    at_ms: int
    revision: int
    """The machine's revision, which tells an upcaster what shape the command and events have."""
    phase: str
    """The phase afterwards, so that the index of phases can be rebuilt without the machine."""
    command: bytes
    events: bytes
    stamp: int
    """See `new_stamp`."""
    definition: int = 0
    """A number below 2**53 that grows with the machine that wrote it, or 0 if that is unknown.

    With it, a reader that can't decode an intact commit can tell whether newer code wrote it.
    """
    work: bytes = b""
    """Changes to the stream's attempts at jobs."""
    metadata: bytes = b""
    """What the caller said about the command, such as who sent it."""


class Receipt(NamedTuple):
    """A command id that was spent with no commit, on a rejection or a no-op."""

    command_id: str
    outcome: bytes
    """One line of JSON, which the host alone reads."""


class Wake(NamedTuple):
    """When a worker should next look at a stream. Every commit replaces it."""

    at_ms: int | None = None
    busy: bool = False
    """Whether the stream has unfinished jobs, and not only timers."""
    tag: str = ""
    """Names the code that worked this out, so that other code can find it and work it out again."""
    note: str | None = None
    """A few words for an operator, such as why the stream is set aside."""


NO_WAKE: Final = Wake()


class Head(NamedTuple):
    """Where a stream stands. It has at least one commit, and these fields are mostly the last's."""

    stream: str
    life: int
    """The stamp of its first commit. It differs if the stream is erased and begun again."""
    version: int
    stamp: int
    at_ms: int
    phase: str
    wake: Wake


class Page(NamedTuple):
    """Some commits of a stream, and its life, last version and last stamp at the same moment."""

    life: int
    version: int
    stamp: int
    continues: int | None
    """The stamp of the version that the page comes after, or None if there is no such version.

    A reader that has another stamp for that version has read a history that is no longer there.
    """
    records: Sequence[Record]


class Entry(NamedTuple):
    """A commit in the order of the whole store. Only the store can read its `position`."""

    position: str
    machine: str
    stream: str
    record: Record


class Changes(NamedTuple):
    """What `Store.changes` found, and the cursor to give it next time."""

    cursor: str
    streams: Set[Key] | None
    """Every stream that has a new commit, and perhaps a few others. None stands for any stream."""


class Waking(NamedTuple):
    """Streams whose waking time has come, and the earliest waking time that is still to come."""

    heads: Sequence[Head]
    next_ms: int | None


class Snapshot(NamedTuple):
    """A state that was folded up to a commit. `fingerprint` names the code that folded it."""

    life: int
    version: int
    stamp: int
    fingerprint: str
    state: bytes
