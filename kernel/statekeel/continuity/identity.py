"""Digests, and the ids of records."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import Final

from statekeel.continuity.state import Archive

is_record_id: Final = re.compile(r"r[0-9a-f]{16}(\.[0-9]{1,9})?").fullmatch


def digest(*parts: str) -> str:
    """128 bits of SHA-256 over the parts, each as its length in UTF-8, a colon, and itself."""
    encoded = (part.encode() for part in parts)
    return sha256(b"".join([b"%d:%b" % (len(each), each) for each in encoded])).hexdigest()[:32]


def stem(role: str, identity: str, text: str) -> str:
    """A record's id, but for the number that tells twins apart."""
    return f"r{digest(role, identity, text)[:16]}"


def record_ids(archive: Archive, messages: Sequence[tuple[str, bool]]) -> list[str]:
    """The ids of consecutive messages, from each one's stem and whether it has an identity.

    Chat formats give most messages none, so a second "Done." is a *twin* of the first, and is
    numbered: `r…`, `r….2`. It is the first again only where the messages line up with the archive.
    """
    if all(identified for _, identified in messages):
        return [each for each, _ in messages]
    held = archive.ids
    stems = [each[:17] for each in held]
    offset = _alignment(stems, [each for each, _ in messages], evicted=archive.evicted > 0)
    twins = Counter(dict.fromkeys(stems, 1))
    for each in held:
        if len(each) > 17:
            twins[each[:17]] = max(twins[each[:17]], int(each[18:]))
    ids, given = [], Counter(each for each, _ in messages)
    for position, (each, identified) in enumerate(messages, offset):
        if identified:
            ids.append(each)
        elif position < 0:  # It was evicted, and mustn't be taken for a twin that wasn't.
            ids.append(each if given[each] == 1 else f"{each}.0")
        elif position < len(held):
            ids.append(held[position])
        else:
            twins[each] += 1
            ids.append(each if twins[each] == 1 else f"{each}.{twins[each]}")
    return ids


def _alignment(held: list[str], given: list[str], *, evicted: bool) -> int:
    """The first position in `held` from which `given` agrees with it, until either ends.

    It is negative if `given` goes back past an eviction, and `len(held)` if all of it is new.
    """
    if held and evicted and (found := "".join(given).rfind("".join(held))) >= 0:
        return -(found // 17)
    for at, each in enumerate(held):
        if each == given[0]:
            span = min(len(held) - at, len(given))
            if held[at + span - 1] == given[span - 1] and held[at : at + span] == given[:span]:
                return at
    return len(held)
