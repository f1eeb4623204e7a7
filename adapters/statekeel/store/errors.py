"""Every failure of a store, whichever library lies beneath it."""

from collections.abc import Iterable


class StoreError(Exception):
    """The store failed. Unless this is an `UnknownOutcome`, nothing was written."""


class InvalidValue(StoreError, ValueError):
    """A name or a value can't be stored, or JSON isn't of the type that was asked for."""


class HistoryChanged(InvalidValue):
    """A saved position, or what was just read, is no longer in the store. Start again."""


class WrongStore(StoreError):
    """What the URL names can't be used: it is another program's, or of a newer format."""


class NoStore(WrongStore):
    """There is no store at the URL, and making one wasn't asked for."""


class Damaged(StoreError):
    """Stored data isn't as it was written, or no longer fits the machine."""


class Busy(StoreError):
    """The store is locked or out of reach, or other writers kept winning. Try again later."""


class UnknownOutcome(StoreError):
    """A commit may have landed, or an erasure begun. Repeating it, under its id, settles that."""


class Conflict(StoreError):
    """A stream isn't as the writer last saw it. The host handles this by deciding again.

    `streams` has the machine and name of one or more of those at fault.
    """

    def __init__(self, streams: Iterable[tuple[str, str]] = ()) -> None:
        self.streams = frozenset(streams)
        super().__init__(self.streams)

    def __str__(self) -> str:
        return "a stream has moved on or is locked, or a command id is spent"


def must_migrate(place: str, who: str) -> WrongStore:
    """The error for a store of format 1 that this process may not change."""
    return WrongStore(
        f"{place}: the store has format 1, and must be migrated once by {who}: "
        "run `statekeel store migrate --store URL`"
    )
