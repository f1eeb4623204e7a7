"""What all stores share: their interface, their errors and the JSON codec."""

from statekeel.store.codec import Codec
from statekeel.store.errors import (
    Busy,
    Damaged,
    InvalidValue,
    NoStore,
    StoreError,
    UnknownOutcome,
    WrongStore,
)

__all__ = [
    "Busy",
    "Codec",
    "Damaged",
    "InvalidValue",
    "NoStore",
    "StoreError",
    "UnknownOutcome",
    "WrongStore",
]
