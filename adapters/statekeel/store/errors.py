"""Every failure of a store, whichever library lies beneath it."""


class StoreError(Exception):
    """The store failed. Unless this is an `UnknownOutcome`, nothing was written."""


class InvalidValue(StoreError, ValueError):
    """A name or a value can't be stored, or JSON isn't of the type that was asked for."""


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
    """The stream isn't as the writer last saw it. The host handles this by deciding again."""
