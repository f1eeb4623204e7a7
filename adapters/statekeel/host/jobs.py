"""How the attempts at a stream's jobs are stored: beside its events, and beside its snapshots."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Final

import msgspec

from statekeel.core import Retry
from statekeel.core.attempts import JobState
from statekeel.core.machine import AnyMachine
from statekeel.host.fingerprint import fingerprint, fingerprint_of
from statekeel.store.interface import MAX_NAME_BYTES
from statekeel.store.records import Record, Wake

NO_COMMAND: Final = b"null"
"""In place of the command of a commit that only changes attempts, such as a claim."""
NO_EVENTS: Final = b"[]"

_SET_ASIDE: Final = Retry(first_ms=1_000, max_ms=3_600_000)
_encode: Final = msgspec.json.Encoder().encode


def encode_jobs(jobs: Iterable[JobState]) -> bytes:
    return _encode(list(jobs))


def decode_jobs(data: bytes) -> list[JobState]:
    """Raises `ValueError` if `data` isn't what `encode_jobs` writes."""
    try:
        return _decoder().decode(data) if data else []
    except msgspec.MsgspecError as error:
        raise ValueError(f"invalid attempts: {error}") from None


def has_command(record: Record) -> bool:
    return record.command != NO_COMMAND


@lru_cache(64)
def wake_tag(machine: AnyMachine) -> str:
    """Names the code that says when a stream wakes, so that other code can work it out again."""
    return f"{machine.revision}:{fingerprint_of(fingerprint(machine), machine.due)[:12]}"


def is_newer(tag: str, machine: AnyMachine) -> bool:
    """Whether the tag is from a later revision of the machine."""
    return int(tag.partition(":")[0] or 0) > machine.revision


def set_aside(machine: AnyMachine, before: Wake, reason: str, at_ms: int, stream: str) -> Wake:
    """The wake of a stream that can't go on. Each time in a row, it waits twice as long."""
    tag = wake_tag(machine)
    times = int(before.note.partition(" ")[0]) + 1 if before.note and before.tag == tag else 1
    note = f"{times} {reason}".encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    return Wake(at_ms + _SET_ASIDE.wait_ms(times, stream), False, tag, note)


def why_set_aside(wake: Wake) -> str:
    return (wake.note or "").partition(" ")[2]


@cache
def _decoder() -> msgspec.json.Decoder[list[JobState]]:
    return msgspec.json.Decoder(list[JobState])
