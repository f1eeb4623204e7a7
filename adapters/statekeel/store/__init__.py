"""What all stores share: their interface, their errors and the JSON codec."""

from statekeel.store.codec import Codec, to_json
from statekeel.store.errors import (
    Busy,
    Conflict,
    Damaged,
    HistoryChanged,
    InvalidValue,
    NoStore,
    StoreError,
    UnknownOutcome,
    WrongStore,
)
from statekeel.store.interface import Append, Reader, Store
from statekeel.store.records import (
    NO_STAMP,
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

__all__ = [
    "NO_STAMP",
    "Append",
    "Busy",
    "Changes",
    "Codec",
    "Conflict",
    "Damaged",
    "Entry",
    "Head",
    "HistoryChanged",
    "InvalidValue",
    "NoStore",
    "Page",
    "Reader",
    "Receipt",
    "Record",
    "Snapshot",
    "Store",
    "StoreError",
    "UnknownOutcome",
    "Wake",
    "Waking",
    "WrongStore",
    "to_json",
]
