"""Digests, and the ids of records."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from itertools import compress
from typing import Final, TypeAlias

from statekeel.continuity.state import Archive

is_record_id: Final = re.compile(r"r[0-9a-f]{16}(\.[0-9]{1,9})?(-[0-9]{1,3})?").fullmatch

STEM_CHARS: Final = 17
CONVINCING: Final = 3
"""So many messages in a row don't recur by chance. A "Go on?" and a "yes" well may."""

Stem: TypeAlias = tuple[str, bool]
"""A message's stem, and whether the message has an identity of its own."""


def digest(*parts: str) -> str:
    """128 bits of SHA-256 over the parts, each as its length in UTF-8, a colon, and itself."""
    encoded = map(str.encode, parts)
    return sha256(b"".join([b"%d:%b" % (len(each), each) for each in encoded])).hexdigest()[:32]


def stem(role: str, identity: str, text: str) -> str:
    """A record's id, but for the number that tells repeats apart."""
    return f"r{digest(role, identity, text)[:16]}"


def part_id(first: str, number: int) -> str:
    """A long message is several records: `r…`, `r…-2`, `r…-3`."""
    return first if number == 1 else f"{first}-{number}"


def message_of(record: str) -> str:
    """The id of the first part of the message that `record` is a part of."""
    return record.partition("-")[0]


def numbers_of(archive: Archive) -> dict[str, int]:
    """Each held record's place among all that the task has stored, from 1. It never changes."""
    return {each: number for number, each in enumerate(archive.ids, archive.evicted + 1)}


def is_convincing(messages: Sequence[Stem]) -> bool:
    """Whether meeting these again shows that they are the same, and weren't just said again."""
    return len(messages) >= CONVINCING or any(identified for _, identified in messages)


def record_ids(archive: Archive, messages: Sequence[Stem]) -> list[str]:
    """The ids of consecutive messages.

    Chat formats give most messages no identity, so a second "Done." is a *copy* of the first, and
    is numbered: `r…`, `r….2`. It is the first again only where the messages line up with the
    archive. In doubt it is a copy, since keeping a message twice does less harm than losing one.
    """
    if all(identified for _, identified in messages):
        return [each for each, _ in messages]
    held = _messages_of(archive.ids)
    stems = [each[:STEM_CHARS] for each in held]
    ids, given, copies = [], Counter(each for each, _ in messages), Counter[str]()
    offset = len(held) if given.keys().isdisjoint(stems) else _alignment(archive, stems, messages)
    for each in compress(held, map(given.__contains__, stems)):
        first, _, number = each.partition(".")
        copies[first] = max(copies[first], int(number or 1), 1)
    for position, (each, identified) in enumerate(messages, offset):
        if identified:
            ids.append(each)
        elif position < 0:  # It was evicted, and mustn't be taken for a copy that wasn't.
            ids.append(each if given[each] == 1 else f"{each}.0")
        elif position < len(held):
            ids.append(held[position])
        else:
            copies[each] += 1
            ids.append(each if copies[each] == 1 else f"{each}.{copies[each]}")
    return ids


def _messages_of(ids: Sequence[str]) -> list[str]:
    """One id for each message, however many parts it has."""
    has_parts = "-" in "".join(ids)
    return list(dict.fromkeys(map(message_of, ids)) if has_parts else ids)


def _alignment(archive: Archive, held: list[str], messages: Sequence[Stem]) -> int:
    """The position in `held` at which the messages begin.

    It is negative if they go back past an eviction, and `len(held)` if all of them are new.
    """
    given = [each for each, _ in messages]
    if held and archive.evicted and (found := "".join(given).rfind("".join(held))) >= 0:
        return -(found // STEM_CHARS)
    last_batch = len(_messages_of(archive.batches[-1].ids)) if held else 0
    for at, each in enumerate(held):
        if each != given[0]:
            continue
        rest = len(held) - at
        span = min(rest, len(given))
        if held[at + span - 1] == given[span - 1] and held[at : at + span] == given[:span]:
            is_retry = rest == len(given) and rest >= last_batch
            has_grown = at == 0 and span == rest
            if is_retry or has_grown or is_convincing(messages[:span]):
                return at
    return len(held)
