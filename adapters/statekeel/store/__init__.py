"""What all stores share: their interface, their errors and the JSON codec."""

from statekeel.store.codec import Codec, to_json
from statekeel.store.errors import (
    Busy,
    Conflict,
    Damaged,
    InvalidValue,
    NoStore,
    StoreError,
    UnknownOutcome,
    WrongStore,
)
from statekeel.store.interface import NO_LIFE, Append, Entry, Head, Page, Record, Snapshot, Store

__all__ = [
    "NO_LIFE",
    "Append",
    "Busy",
    "Codec",
    "Conflict",
    "Damaged",
    "Entry",
    "Head",
    "InvalidValue",
    "NoStore",
    "Page",
    "Record",
    "Snapshot",
    "Store",
    "StoreError",
    "UnknownOutcome",
    "WrongStore",
    "to_json",
]
